//! Making and applying quick fixes.

use std::sync::Arc;

use crate::base::{FileId, Refusal, Target};
use crate::project::Edit;
use crate::refuse;
use crate::schema::problem::Remedy;
use crate::schema::{Fix, Problem};
use crate::values::properties;

type Mend = Box<dyn Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync>;

impl Fix {
    /// Mends the problem that was found in `file`.
    pub fn apply(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        match &self.remedy {
            Remedy::Splices(splices) => edit.splice(file, splices.clone()),
            Remedy::Rewrite(splices_for) => {
                edit.splice(file, splices_for(edit.require(file)?.bytes()))
            }
            Remedy::Edit(mend) => match mend.downcast_ref::<Mend>() {
                Some(mend) => mend(edit, file),
                None => refuse!("the fix `{}` was not made by `fixed_by`", self.label),
            },
        }
    }
}

impl Problem {
    pub(crate) fn fixed_by(
        self,
        label: impl Into<String>,
        mend: impl Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        let mend: Mend = Box::new(mend);
        self.with_remedy(label, Remedy::Edit(Arc::new(mend)))
    }

    /// Mended by setting a key of the problem's own file or item, or removing it for `None`.
    pub(crate) fn fixed_by_setting(
        self,
        label: impl Into<String>,
        key: &'static str,
        value: Option<String>,
    ) -> Self {
        let item = self.item;
        self.fixed_by(label, move |edit, file| {
            properties::set(edit, Target { file, item }, key, value.as_deref())
        })
    }
}
