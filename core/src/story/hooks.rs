//! Adding to what a def does when an event reaches it.

use crate::base::{FileId, Refusal};
use crate::format::ozls::{Action, Def, Topic};
use crate::project::Edit;
use crate::project::lookup::def_of;
use crate::values::actions::set_action;

/// The action that the event of `topic` runs: the one of the long name, or else that of the short.
pub(crate) fn action_for(def: &Def, topic: Topic) -> Option<&Action> {
    let names = Topic::actions_of(topic.name());
    names.iter().find_map(|name| def.action(name))
}

/// Makes `script` run once whenever the event reaches the def. It goes first, where no `stop` can skip it.
pub(crate) fn run_on(
    edit: &mut Edit<'_>,
    file: FileId,
    topic: Topic,
    script: &str,
) -> Result<(), Refusal> {
    let [long_name, short_name] = Topic::actions_of(topic.name());
    let has_long_name = def_of(edit, file).is_some_and(|def| def.action(&long_name).is_some());
    // The short name of a direct hook would run twice.
    let name = if has_long_name || topic.direct_hook().is_some() {
        long_name
    } else {
        short_name
    };

    let document = edit.require(file)?;
    let action = document.def().and_then(|def| def.action(&name));
    let old = action.map(|action| action.script(document.bytes()));
    if old.is_none() {
        set_action(edit, file, &name, Some(""))?;
    }
    let joined = format!("{script}\n{}", old.unwrap_or_default());
    set_action(edit, file, &name, Some(&joined))
}
