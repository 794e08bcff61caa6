//! What a rename changes in the game although every reference follows it.

use super::SymbolKind;
use super::rename::{has_twin, npc_of_script};
use crate::format::ozls::MODES;
use crate::format::{Document, Format};
use crate::project::Files;
use crate::project::index::Symbol;
use crate::schema::names::SERVER_ITEMS;
use crate::schema::{DefType, Namespace};

/// Sentences for whoever is about to rename `symbol`. `after` is the project with the rename made.
pub fn side_effects_of_rename(before: &Files, after: &Files, symbol: &Symbol) -> Vec<String> {
    let old = npc_of_script(before, symbol).unwrap_or(symbol.clone());
    let Some(new) = Symbol::defined_at(after, old.target).filter(|new| new.name != old.name) else {
        return Vec::new();
    };
    let Ok(kind) = SymbolKind::of(before, &old) else {
        return Vec::new();
    };

    let mut effects = Vec::new();
    let mut followed = old.uses(before).len();
    if has_twin(before, &old) {
        followed = 0;
        effects.push(format!(
            "Another file also defines `{}`, and every reference stays with that one.",
            old.name
        ));
    }
    let captured = new.uses(after).len().saturating_sub(followed);
    if captured > 0 {
        effects.push(format!(
            "`{}` is already named in {captured} other place(s), which will now lead here.",
            new.name
        ));
    }

    if let SymbolKind::Def(def_type) = kind {
        if let Some(role) = known_to_the_game(def_type, &old.name) {
            effects.push(format!("It will no longer be {role}."));
        }
        if let Some(role) = known_to_the_game(def_type, &new.name) {
            effects.push(format!("It will become {role}."));
        }
    }
    if kind == SymbolKind::Def(DefType::Mission) {
        effects.push(
            "Players' saves hold their mission's name, so a save at this one will not find it."
                .to_owned(),
        );
    }
    if matches!(kind, SymbolKind::World | SymbolKind::Def(_)) {
        let ran_before = runs_on_world_load(before, &old.name);
        let runs_after = runs_on_world_load(after, &new.name);
        if ran_before && !runs_after {
            effects.push(format!(
                "The `on_world_load` of `{}` will stop running: the game runs it only in a def that is named like the world.",
                old.name
            ));
        } else if runs_after && !ran_before {
            effects.push(format!(
                "The `on_world_load` of `{0}` will start running when the world `{0}` loads.",
                new.name
            ));
        }
    }

    if kind != SymbolKind::PathNode {
        for (_, document) in before.iter() {
            if hides_its_references(document) {
                let path = document.path();
                effects.push(format!(
                    "{path} cannot be read, so no reference in it follows."
                ));
            }
        }
    }
    effects.extend(effects_of_packages(before, after, &old));
    effects
}

/// Packages are never changed, so they are out of date until the game is packed again.
fn effects_of_packages(before: &Files, after: &Files, old: &Symbol) -> Vec<String> {
    let mut effects = Vec::new();
    for (user, _) in old.uses(before) {
        if let Some(document) = before.get(user).filter(|it| it.path().is_packed()) {
            let path = document.path();
            effects.push(format!(
                "{path} is packed, so it goes on naming `{}`.",
                old.name
            ));
        }
    }
    effects.dedup();

    for (file, document) in after.packed() {
        if before.get(file).is_none() {
            let path = document.path();
            effects.push(format!(
                "No loose file will hide {path}, so the game reads that too until it is packed again."
            ));
        }
    }
    effects
}

/// What a def is to the game by its name alone.
fn known_to_the_game(def_type: DefType, name: &str) -> Option<String> {
    if def_type == DefType::Upgrade && name == "Player" {
        Some("the def that sets the player's speed and stats".to_owned())
    } else if def_type == DefType::GameUi && name == "GameUI" {
        Some("the def that lays out the hotbar".to_owned())
    } else if def_type == DefType::GameType && MODES.contains(&name) {
        Some(format!("the rules of the mode `{name}`"))
    } else if def_type.is_item() && SERVER_ITEMS.contains(&name) {
        Some(format!("the server's own item `{name}`"))
    } else {
        None
    }
}

fn runs_on_world_load(files: &Files, name: &str) -> bool {
    let has_action = |document: &Document| {
        let mut actions = document.def().into_iter().flat_map(|def| def.actions());
        actions.any(|action| matches!(action.name.as_str(), "on_world_load" | "on_load"))
    };
    let mut defs = files
        .index()
        .definitions(Namespace::Def, name)
        .iter()
        .filter_map(|def| files.get(def.file));
    let names_a_world = !files.index().definitions(Namespace::World, name).is_empty();
    names_a_world && defs.any(|def| has_action(def))
}

fn hides_its_references(document: &Document) -> bool {
    match document.monster() {
        Some(monster) => monster.current().is_err(),
        None => {
            !matches!(document.format(), Format::Asset | Format::Package) && !document.is_text()
        }
    }
}
