//! The panels of the window, with the widgets and the theme that they share. A panel reads the
//! project through a [`View`] and asks for changes with [`Action`]s; it never touches the disk or
//! another panel.

mod action;
mod changes;
mod command;
mod drafts;
mod fix_all;
mod graph;
mod guard;
mod inspector;
mod kind_icons;
mod loader;
mod monster;
mod naming;
mod palette;
mod playtest;
mod problems;
mod project_tree;
mod source;
mod stage;
mod state;
mod tabs;
pub mod theme;
mod uses;
mod view3d;
pub mod widgets;
mod world;

pub use action::{Action, View};
pub use command::{Command, GESTURES, Menu};
pub use guard::Guarded;
pub use inspector::script_has_focus;
pub use loader::{finish_job, job, take_job_fault};
pub use palette::Palette;
pub use source::has_focus as source_has_focus;
pub use state::{State, Workspace};
pub use tabs::{Layout, Panels, Tab};
