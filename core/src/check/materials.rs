//! Materials whose pictures are missing or out of date.

use super::context::Context;
use crate::schema::{Problem, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    let document = context.document;
    let Some(material) = document.material().filter(|it| !it.is_rejected()) else {
        return;
    };

    if material.baked.iter().all(Option::is_none) {
        let span = material.name.as_ref().map(|name| name.span.clone());
        let message = "the material names no baked picture; bake it in the game's own editor";
        let problem = Problem::new(
            &rules::MATERIAL_NOT_BAKED,
            span.unwrap_or_default(),
            message,
        );
        context.report(problem);
    } else if let Some(written) = &material.hash
        && !material.has_current_hash(document.path())
    {
        let hash = material.hash_as(document.title());
        let message = format!(
            "the graph has changed since it was baked, and its hash is now {hash}; \
             bake it again in the game's own editor"
        );
        let problem = Problem::new(&rules::STALE_MATERIAL, written.span.clone(), message);
        context.report(problem);
    }
}
