//! Actions that the engine runs twice: once directly, and again as the fallback of an event.

use super::context::Context;
use crate::base::text::Splice;
use crate::format::ozls::Topic;
use crate::schema::{DefType, Problem, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    let Some((def, def_type)) = context.typed_def() else {
        return;
    };
    for action in def.actions() {
        let Some(topic) = Topic::after_hook(&action.name) else {
            continue;
        };
        let is_sent = if topic == Topic::PickupCollect {
            def_type.is_item()
        } else {
            def_type == DefType::Pawn
        };
        let [long_name, _] = Topic::actions_of(topic.name());
        let is_empty = action.statements(context.document.bytes()).next().is_none();
        if !is_sent || is_empty || def.action(&long_name).is_some() {
            continue;
        }

        let message = format!(
            "by the engine's source `{}` runs twice, and `{long_name}` once",
            action.name
        );
        let label = format!("Rename it to `{long_name}`");
        let rename = Splice::replace(action.name_span.clone(), long_name);
        let problem = Problem::new(&rules::HOOK_RUNS_TWICE, action.name_span.clone(), message);
        context.report(problem.fixed_by_splices(label, vec![rename]));
    }
}
