//! Pictures that a model names outside its own folder. They are never read from there: a copy below the folder stands in.

use std::sync::Arc;

use super::{Beside, Model};
use crate::base::Refusal;

const COPIES: &str = "copied";

fn names_in(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|&name| name != ".")
}

fn leads_out(name: &str) -> bool {
    matches!(name, "" | "..") || name.contains(':')
}

pub(super) fn leaves_folder(path: &str) -> bool {
    names_in(path).any(leads_out)
}

/// Where the copy of a picture lies, from the model's folder.
pub(crate) fn place_of_copy(path: &str) -> String {
    let names = names_in(path).filter(|it| !leads_out(it));
    std::iter::once(COPIES)
        .chain(names)
        .collect::<Vec<_>>()
        .join("/")
}

/// Refuses a path that is not beside the model or below its folder.
pub(super) fn read_beside(beside: Beside<'_>, path: &str) -> Result<Arc<[u8]>, Refusal> {
    if leaves_folder(path) {
        return Err(leaving(path));
    }
    let names: Vec<&str> = names_in(path).collect();
    beside(&names.join("/")).map_err(|cause| Refusal(format!("`{path}` cannot be read: {cause}")))
}

fn leaving(path: &str) -> Refusal {
    Refusal(format!("the path `{path}` leaves the model's folder"))
}

impl Model {
    /// With no copy, the picture is listed as outside.
    pub(super) fn copied_picture(&mut self, path: &str, beside: Beside<'_>) -> Option<Arc<[u8]>> {
        let copy = beside(&place_of_copy(path)).ok();
        if copy.is_none() {
            self.outside_pictures.push(path.to_owned());
            self.missing_pictures.push(leaving(path));
        }
        copy
    }
}
