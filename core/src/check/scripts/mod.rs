//! The rules of scripts that need the rest of the project, and a script as it is being typed.

mod flags;
mod guide;
mod names;
pub(super) mod places;
mod typed;

pub use guide::{Argument, Guide};
pub use typed::TypedScript;

use super::context::Context;

pub(super) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.document.def() {
        flags::check(context);
        names::check(context, def);
    }
}
