//! What a panel can ask for.

use ozforge_core::check::Finding;
use ozforge_core::draft::Draft;
use ozforge_core::{Direction, Edit, FileId, PreparedEdit, Refusal};

use crate::Command;
use crate::state::{Change, DocumentTab};

type Build = Box<dyn FnOnce(&mut Edit<'_>) -> Result<(), Refusal>>;

/// Carried out in order, after every panel has been drawn.
pub enum Action {
    /// One undo step. It is built when it is applied, so it sees the actions before it.
    Edit {
        label: String,
        build: Build,
    },
    /// An edit that a dialog has worked out already.
    Commit(Box<PreparedEdit>),
    /// Applies the problem's quick fix.
    Fix(Box<Finding>),
    /// Takes this many steps of the history.
    UndoOrRedo(Direction, usize),
    /// Changes what is open, selected, playing or previewed; never a file.
    Change(DocumentTab, Change),
    /// What the box that has the focus now holds.
    Type(Draft),
    Run(Command),
    /// Plays the sound, or stops it if it is playing.
    ToggleSound(FileId),
    /// Shows a message in the status bar.
    Say(String),
    /// Tells the person why something was not done.
    Refuse(Refusal),
}
