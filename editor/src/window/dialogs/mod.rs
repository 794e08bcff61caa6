//! The questions and messages that take over the window. A dialog draws itself and returns the
//! answer; it knows nothing of the editor, which acts on the answer in `asking.rs`.

mod about;
mod assets;
mod conflicts;
mod folder;
mod game;
mod lists;
mod next_steps;
mod path_field;
mod recovery;
mod refused_draft;
mod saving;
mod shortcuts;
mod system_picker;
mod transfer;
mod web_export;

use ozforge_core::recovery::Abandoned;
use ozforge_panels::Command;

pub(crate) use about::About;
pub(crate) use conflicts::{ClashingStep, Conflicts};
pub(crate) use folder::{FolderDialog, recent_projects};
pub(crate) use game::ask_for_program;
pub(crate) use lists::list_paths;
pub(crate) use next_steps::{Afterwards, Departure, Interrupted};
pub(crate) use path_field::PathField;
pub(crate) use recovery::{Recover, offer_recovery};
pub(crate) use refused_draft::{DraftChoice, RefusedDraft};
pub(crate) use saving::{FailedSave, Move, NewHome, Remedy};
pub(crate) use shortcuts::ShortcutList;
pub(crate) use system_picker::own_pickers;
pub(crate) use transfer::{Outcome, Transfer};
pub(crate) use web_export::WebExport;

pub(crate) enum Dialog {
    Unsaved(Departure),
    RefusedDraft(RefusedDraft),
    FailedSave(FailedSave),
    NewHome(NewHome),
    Conflicts(Conflicts),
    ClashingStep(ClashingStep),
    Recovery(Abandoned),
    Folder(FolderDialog),
    Failure {
        title: &'static str,
        cause: String,
    },
    Transfer(Transfer),
    Shortcuts(ShortcutList),
    About(About),
    /// With the command that was waiting for it.
    GameProgram(PathField, Option<Command>),
}
