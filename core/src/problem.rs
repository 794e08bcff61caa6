//! What is wrong in a file, where, and how to mend it.

use std::fmt;
use std::sync::Arc;

use crate::text::{Span, Splice};
use crate::{Edit, FileId, ItemId, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Info];

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One kind of problem. Its name never changes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// What happens in the game if the problem stays.
    pub effect: &'static str,
}

type Mend = dyn Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync;

/// A quick fix. It holds for the revision of the file that its problem was found in.
#[derive(Clone)]
pub struct Fix {
    pub label: String,
    mend: Arc<Mend>,
}

impl Fix {
    /// Mends the problem that was found in `file`.
    pub fn apply(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        (self.mend)(edit, file)
    }
}

impl fmt::Debug for Fix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.label)
    }
}

/// A problem within one file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: &'static Rule,
    pub span: Span,
    pub message: String,
    pub item: Option<ItemId>,
    pub fix: Option<Fix>,
}

impl Problem {
    pub(crate) fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self { rule, span, message: message.into(), item: None, fix: None }
    }

    pub(crate) fn fixed_by(
        mut self,
        label: impl Into<String>,
        mend: impl Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        self.fix = Some(Fix { label: label.into(), mend: Arc::new(mend) });
        self
    }

    pub(crate) fn fixed_by_splices(self, label: impl Into<String>, splices: Vec<Splice>) -> Self {
        self.fixed_by(label, move |edit, file| edit.splice(file, splices.clone()))
    }

    pub(crate) fn byte_order_mark(message: &str) -> Self {
        let mark = 0..crate::text::BOM.len();
        Self::new(&crate::rules::BYTE_ORDER_MARK, mark.clone(), message)
            .fixed_by_splices("Remove the byte order mark", vec![Splice::remove(mark)])
    }
}

/// File text for a message: lossy, on one line, and cut short.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const MOST_CHARS: usize = 48;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_CHARS * 4 + 4)]);
    let mut shown: String =
        text.chars().take(MOST_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().count() > MOST_CHARS {
        shown.push('…');
    }
    shown
}

/// The one name that `typed` is most likely a slip for, if any is that close.
pub(crate) fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (typed, mut best, mut is_tied) = (typed.to_lowercase(), None, false);
    let most = typed.len().div_ceil(5).min(2);
    for name in names.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= most) {
        let distance = strsim::osa_distance(&typed, &name.to_lowercase());
        match best {
            Some((least, _)) if distance > least => {}
            Some((least, other)) if distance == least => is_tied |= other != name,
            _ => (best, is_tied) = (Some((distance, name)), false),
        }
    }
    best.filter(|&(distance, _)| distance <= most && !is_tied).map(|(_, name)| name)
}
