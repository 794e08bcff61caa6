//! The panels of the window, with the widgets and the theme that they share. A panel reads the
//! project through a [`View`] and asks for changes with [`Action`]s; it never touches the disk or
//! another panel.

mod action;
mod asset_chooser;
mod asset_list;
mod changes;
mod command;
mod documents;
mod fix_all;
mod game_output;
mod graph;
mod guard;
mod history;
mod inspector;
mod keys;
mod kind_icons;
mod label_layout;
mod loader;
mod logic;
mod monster;
mod naming;
mod palette;
mod panels;
mod playtest;
mod problems;
mod project_tree;
mod rehearsal;
mod replace_texture;
mod source;
mod state;
mod surfacing;
mod table;
mod table_choice;
mod tabs;
mod tally;
pub mod theme;
mod thumbnails;
mod uses;
mod view;
mod view3d;
pub mod widgets;
mod world;

pub use action::Action;
pub use command::{Command, GESTURES, Menu};
pub use documents::{Documents, Viewpoint};
pub use guard::Guarded;
pub use inspector::script_has_focus;
pub use keys::{Keymap, note_held_keys};
pub use loader::{decode, finish_job, is_waiting, job, note_waiting, take_job_fault};
pub use palette::Palette;
pub use panels::Panels;
pub use rehearsal::MOMENT_SECS;
pub use source::has_focus as source_has_focus;
pub use state::{Change, DocumentTab, GameCamera, GameShot, Showing, State, Way, Workspace};
pub use tabs::{Layout, Tab};
pub use view::View;
