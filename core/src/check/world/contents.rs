//! What a world's lines come to together: how many there are, and the names between them.

use std::collections::{HashMap, HashSet};

use super::suspects::{Suspects, slot_of};
use crate::base::naming::unused_name;
use crate::check::context::Context;
use crate::format::ozone::{Entry, Item, Kind, World, line_key};
use crate::schema::{DefType, NameKind, Namespace, Problem, rules};
use crate::world::{costs, texturing};

/// An NPC on a node nearer than this to the start attacks at once.
const SAFE_DISTANCE: f32 = 10.0;

pub(crate) fn check(context: &mut Context<'_>, world: &World) {
    let suspects = context
        .memory
        .recall(world, || Suspects::of(world), Suspects::follow);
    let mut found = Vec::new();
    for entry in world.in_file_order(&suspects.trapped) {
        entry.traps(context.document.bytes(), &mut found);
    }
    counts(world, &mut found);
    let alike = world.in_file_order(suspects.alike());
    super::twins::check(context.document, &alike, &mut found);
    zone_names(context, world, &mut found);
    backdrops(world, &suspects, &mut found);
    path_nodes(context, world, &mut found);
    tileset(context, world, &suspects, &mut found);
    for problem in found {
        context.report(problem);
    }
}

fn counts(world: &World, found: &mut Vec<Problem>) {
    let lacks = |kind| world.of_kind(kind).next().is_none();
    if lacks(Kind::PlayerStart) {
        found.push(Problem::new(
            &rules::WORLD_WITHOUT_START,
            0..0,
            "the world has no `playerstart`",
        ));
    }
    if lacks(Kind::Npc) && lacks(Kind::Pickup) {
        found.push(Problem::new(
            &rules::NOTHING_PLACED,
            0..0,
            "the world has no NPC and no pickup",
        ));
    }

    for (kind, rule) in [
        (Kind::PlayerStart, &rules::EXTRA_START),
        (Kind::LevelInfo, &rules::EXTRA_LEVELINFO),
    ] {
        for extra in world.of_kind(kind).skip(1) {
            let message = format!("an earlier line is also a `{}`", kind.schema().keyword);
            found.push(extra.problem(rule, message));
        }
    }

    for meter in world.meters() {
        if meter.is_over() && meter.name != costs::SERVER_GRID {
            let message = format!("{}: {} of {}", meter.label, meter.value, meter.limit);
            found.push(Problem::new(&rules::WORLD_OVER_BUDGET, 0..0, message));
        }
    }
}

fn has_def(context: &Context<'_>, name: &str) -> bool {
    !context.definitions(Namespace::Def, name).is_empty()
}

fn zone_names(context: &Context<'_>, world: &World, found: &mut Vec<Problem>) {
    let taken: HashSet<_> = world
        .of_kind(Kind::Zone)
        .filter_map(|zone| zone.item.get(line_key::NAME))
        .collect();
    let implicit_names: HashMap<_, _> = world
        .unnamed_zones()
        .into_iter()
        .map(|(zone, name)| (zone.id, name))
        .collect();

    let mut seen = HashSet::new();
    for zone in world.of_kind(Kind::Zone) {
        let Some(name) = zone.item.get(line_key::NAME) else {
            let is_taken = |name: &str| taken.contains(name);
            found.push(unnamed_zone(
                context,
                zone,
                &implicit_names[&zone.id],
                is_taken,
            ));
            continue;
        };

        let is_repeat = !seen.insert(name.clone());
        if is_repeat {
            let message = format!("an earlier zone is also called `{name}`");
            found.push(zone.problem(&rules::ZONE_NAME_REPEATED, message));
        } else if context.is_in_project() && has_type(&zone.item, "sky") && !has_def(context, &name)
        {
            let message = format!("there is no def `{name}`");
            found.push(zone.problem(&rules::ZONE_WITHOUT_DEF, message));
        } else if is_scripted_sound(context, &zone.item, &name) {
            let message = format!("`{name}` has actions, and this is a sound zone");
            found.push(zone.problem(&rules::SOUND_ZONE_SCRIPT, message));
        }
    }
}

/// `implicit` is the name that the game gives the zone. The fix writes it out if it leads to a def, and
/// otherwise writes the nearest name that no zone or def has.
fn unnamed_zone(
    context: &Context<'_>,
    zone: &Entry,
    implicit: &str,
    is_taken: impl Fn(&str) -> bool,
) -> Problem {
    let name = if has_def(context, implicit) {
        implicit.to_owned()
    } else {
        unused_name(implicit, "_", |it| is_taken(it) || has_def(context, it))
    };
    let problem = zone.problem(&rules::ZONE_WITHOUT_NAME, "the zone has no `name=`");
    let label = format!("Name it `{name}`");
    problem.fixed_by_setting(label, line_key::NAME.name(), Some(name))
}

fn has_type(zone: &Item, zone_type: &str) -> bool {
    zone.get(line_key::TYPE)
        .is_some_and(|word| word.eq_ignore_ascii_case(zone_type))
}

fn is_scripted_sound(context: &Context<'_>, zone: &Item, name: &str) -> bool {
    if !has_type(zone, "sound") && !has_type(zone, "gameplay_sound") {
        return false;
    }
    let def = context.def_named(DefType::SkyZone, name);
    def.is_some_and(|def| !def.actions().is_empty())
}

fn backdrops(world: &World, suspects: &Suspects, found: &mut Vec<Problem>) {
    let has_sky = world
        .of_kind(Kind::Zone)
        .any(|it| has_type(&it.item, "sky"));
    if has_sky {
        return;
    }
    for entry in world.in_file_order(&suspects.backdrops) {
        let message = "the world has no sky zone for this backdrop";
        found.push(entry.problem(&rules::BACKDROP_WITHOUT_SKY, message));
    }
}

fn path_nodes(context: &Context<'_>, world: &World, found: &mut Vec<Problem>) {
    let first_start = world.of_kind(Kind::PlayerStart).next();
    let start = first_start.and_then(|entry| entry.item.location());

    let mut names = HashSet::new();
    for node in world.of_kind(Kind::PathNode) {
        let name = node.item.get(line_key::NAME).unwrap_or_default();
        let is_repeat = !names.insert(name.clone());
        if is_repeat {
            let message = format!("an earlier node is also called `{name}`");
            found.push(node.problem(&rules::PATH_NODE_REPEATED, message));
        }
        if let Some(start) = start
            && let Some(position) = node.item.location()
            && start.distance(position) < SAFE_DISTANCE
        {
            let message = format!("`{name}` is within {SAFE_DISTANCE} of the player start");
            found.push(node.problem(&rules::PATROL_AT_START, message));
        }
    }

    for link in context.document.references() {
        if link.kind == NameKind::PathNode && !names.contains(link.name.as_str()) {
            let message = format!("there is no path node `{}`", link.name);
            found.push(link.problem(&rules::MISSING_PATH_NODE, message));
        }
    }
}

fn tileset(context: &Context<'_>, world: &World, suspects: &Suspects, found: &mut Vec<Problem>) {
    let count = texturing::tileset(context.catalogue(), context.document).len();
    // With no tileset at all the pictures are likely kept elsewhere, and every brush would be flagged.
    if count == 0 {
        return;
    }
    for entry in world.in_file_order(suspects.with_slot_over(count)) {
        let slot = slot_of(&entry.item);
        let message = format!("the slot is {slot}, and the tileset has {count}");
        found.push(entry.problem(&rules::SLOT_BEYOND_TILESET, message));
    }
}
