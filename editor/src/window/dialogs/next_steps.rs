//! What the editor was about to do when it had to ask, and goes on with afterwards.

use std::path::PathBuf;

/// A way of leaving the open project.
#[derive(Clone)]
pub(crate) enum Departure {
    Quit,
    Open(PathBuf),
    Create { folder: PathBuf, is_empty: bool },
}

/// What was being done when a draft stood in the way.
pub(crate) enum Interrupted {
    Save(Option<Departure>),
    Depart(Departure),
}

/// What goes on once the last conflict is resolved.
#[derive(Clone)]
pub(crate) enum Afterwards {
    Nothing,
    /// With the departure that was to follow the save.
    Save(Option<Departure>),
}
