//! Runs every rule on one file.

use std::sync::Arc;

use super::campaign::{chain, hierarchy, missions, objectives};
use super::context::{Context, Dependency};
use super::scripts;
use super::world::{arrivals, contents, space, spawns};
use super::{
    Finding, assets, clips, exports, folders, game_models, hooks, materials, names, namesakes,
    never_runs, references, stats,
};
use crate::base::{FileId, Refusal, job};
use crate::format::Document;
use crate::format::document::Content;
use crate::format::ozone::Memory;
use crate::project::Files;
use crate::schema::{Problem, rules};

type Check = fn(&mut Context<'_>);

const TEXT_RULES: &[Check] = &[check_text, check_monster];

/// The rules that need the rest of the project, each group in a file with its fixes.
const PROJECT_RULES: &[Check] = &[
    names::check,
    references::check,
    stats::check,
    hooks::check,
    scripts::check,
    scripts::places::check,
    never_runs::check,
    hierarchy::check,
    missions::check,
    objectives::check,
    spawns::check,
    arrivals::check,
    assets::check,
    game_models::check,
    clips::check,
    exports::check,
    materials::check,
    folders::check,
];

/// The rules for a file that is not held as text.
const ASSET_RULES: &[Check] = &[
    clips::check_file,
    game_models::check_file,
    namesakes::check_asset,
];

const WORLD_RULES: &[Check] = &[check_world_contents, check_world_space];

pub(super) const RULES_A_FILE: usize =
    TEXT_RULES.len() + PROJECT_RULES.len() + ASSET_RULES.len() + WORLD_RULES.len();

pub(super) struct Checked {
    pub document: Arc<Document>,
    pub findings: Vec<Arc<Finding>>,
    /// What the rules asked of the rest of the project.
    pub dependencies: Vec<Dependency>,
    pub links: Option<chain::Links>,
}

fn check_world_contents(context: &mut Context<'_>) {
    if let Some(world) = context.document.world() {
        contents::check(context, world);
    }
}

fn check_world_space(context: &mut Context<'_>) {
    if let Some(world) = context.document.world() {
        space::check(context, world);
    }
}

fn check_text(context: &mut Context<'_>) {
    for problem in context.document.problems() {
        context.report(problem);
    }
}

fn check_monster(context: &mut Context<'_>) {
    let document = context.document;
    let Some(file) = document.monster() else {
        return;
    };
    // Asking for a model notes that the monster depends on it.
    if let Some(monster) = file.monster() {
        for model in monster.model_files(context.catalogue(), document) {
            context.asset(model);
        }
    }
    for problem in file.shortcomings(context.catalogue(), document) {
        context.report(problem);
    }
}

/// A rule that panics costs its own findings and no others.
fn run_rule(context: &mut Context<'_>, rule: Check) {
    if let Err(fault) = job::contain(|| rule(context)) {
        context.report(Problem::new(&rules::CHECK_FAILED, 0..0, fault.0));
    }
}

/// Calls `note_rule` before each rule, and stops if that refuses.
pub(super) fn check_file(
    files: &Files,
    file: FileId,
    document: &Arc<Document>,
    memory: Option<&Memory>,
    decodes_assets: bool,
    note_rule: impl Fn() -> Result<(), Refusal>,
) -> Result<Checked, Refusal> {
    let mut context = Context::new(files, file, document, decodes_assets);
    if let Some(memory) = memory {
        context.memory = memory.clone();
    }
    // A file outside the game's folders has no project to be checked against.
    let has_project = context.is_in_project() && document.is_text();
    // Nothing in a package can be mended here, so all that is said of one is that it cannot be read.
    let is_packed = document.path().is_packed();
    let is_asset = matches!(document.content(), Content::Asset);
    for (rules, applies) in [
        (TEXT_RULES, !is_packed || !document.is_text()),
        (PROJECT_RULES, has_project),
        (ASSET_RULES, is_asset && !is_packed),
        (WORLD_RULES, true),
    ] {
        for &rule in rules {
            note_rule()?;
            if applies {
                run_rule(&mut context, rule);
            }
        }
    }

    let links = job::contain(|| chain::Links::of(&context)).unwrap_or_default();
    let (problems, dependencies) = context.finish();
    let findings = problems
        .into_iter()
        .map(|problem| Finding::new(file, document, problem))
        .collect();
    Ok(Checked {
        document: document.clone(),
        findings,
        dependencies,
        links,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_panics_becomes_a_problem_and_the_next_still_runs() {
        let project = crate::project::Project::in_memory([("World.ozone", "nonsense\n")]).unwrap();
        let (file, document) = project.files().iter().next().unwrap();
        let mut context = Context::new(project.files(), file, document, false);

        run_rule(&mut context, |_| panic!("out of {}", "range"));
        run_rule(&mut context, check_text);

        let problems = context.finish().0;
        assert_eq!(
            problems.iter().map(|it| it.rule.name).collect::<Vec<_>>(),
            ["check-failed", "unknown-keyword"]
        );
        assert!(problems[0].message.ends_with("out of range"));
    }
}
