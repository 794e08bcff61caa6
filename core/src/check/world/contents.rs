//! What a world's lines come to together: how many there are, and the names between them.

use std::collections::{HashMap, HashSet};

use crate::base::naming::unused_name;
use crate::check::context::Context;
use crate::format::ozone::flags::BACKDROP;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::schema::DefType;
use crate::schema::{NameKind, Namespace, Problem, rules};
use crate::world::{costs, texturing};

/// An NPC on a node nearer than this to the start attacks at once.
const SAFE_DISTANCE: f32 = 10.0;

pub(crate) fn check(context: &mut Context<'_>, world: &World) {
    let mut found = Vec::new();
    for entry in world.entries() {
        entry.traps(context.document.bytes(), &mut found);
    }
    counts(world, &mut found);
    zones(context, world, &mut found);
    path_nodes(context, world, &mut found);
    tileset(context, world, &mut found);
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
        let message = format!("an earlier line is also a `{}`", kind.schema().keyword);
        found.extend(
            world
                .of_kind(kind)
                .skip(1)
                .map(|entry| entry.problem(rule, &message)),
        );
    }
    for meter in world
        .meters()
        .iter()
        .filter(|meter| meter.is_over() && meter.name != costs::SERVER_GRID)
    {
        let message = format!("{}: {} of {}", meter.label, meter.value, meter.limit);
        found.push(Problem::new(&rules::WORLD_OVER_BUDGET, 0..0, message));
    }
}

fn zones(context: &Context<'_>, world: &World, found: &mut Vec<Problem>) {
    let mut names = HashSet::new();
    let mut has_sky = false;
    let taken: HashSet<_> = world
        .of_kind(Kind::Zone)
        .filter_map(|zone| zone.item.get(line_key::NAME))
        .collect();
    let implicit_names: HashMap<_, _> = world
        .unnamed_zones()
        .into_iter()
        .map(|(zone, name)| (zone.id, name))
        .collect();
    for zone in world.of_kind(Kind::Zone) {
        has_sky |= zone
            .item
            .get(line_key::TYPE)
            .is_some_and(|word| word.eq_ignore_ascii_case("sky"));
        found.extend(match zone.item.get(line_key::NAME) {
            None => {
                // It keeps the name that the game gives it, unless another zone has that and no def is lost by it.
                let implicit = &implicit_names[&zone.id];
                let has_def = |name: &str| !context.definitions(Namespace::Def, name).is_empty();
                let name = if has_def(implicit) {
                    implicit.clone()
                } else {
                    unused_name(implicit, "_", |name| taken.contains(name) || has_def(name))
                };
                let problem = zone.problem(&rules::ZONE_WITHOUT_NAME, "the zone has no `name=`");
                Some(problem.fixed_by_setting(format!("Name it `{name}`"), "name", Some(name)))
            }
            Some(name) if !names.insert(name.clone()) => Some(zone.problem(
                &rules::ZONE_NAME_REPEATED,
                format!("an earlier zone is also called `{name}`"),
            )),
            Some(name)
                if context.is_in_project()
                    && context.definitions(Namespace::Def, &name).is_empty() =>
            {
                Some(zone.problem(
                    &rules::ZONE_WITHOUT_DEF,
                    format!("there is no def `{name}`"),
                ))
            }
            Some(name) if is_scripted_sound(context, &zone.item, &name) => Some(zone.problem(
                &rules::SOUND_ZONE_SCRIPT,
                format!("`{name}` has actions, and this is a sound zone"),
            )),
            Some(_) => None,
        });
    }
    let backdrops = world
        .entries()
        .iter()
        .filter(|entry| !has_sky && entry.item.get(line_key::FLAGS) & BACKDROP != 0);
    found.extend(backdrops.map(|entry| {
        entry.problem(
            &rules::BACKDROP_WITHOUT_SKY,
            "the world has no sky zone for this backdrop",
        )
    }));
}

fn is_scripted_sound(context: &Context<'_>, zone: &Item, name: &str) -> bool {
    zone.get(line_key::TYPE).is_some_and(|word| {
        matches!(
            word.to_ascii_lowercase().as_str(),
            "sound" | "gameplay_sound"
        )
    }) && context
        .def_named(DefType::SkyZone, name)
        .is_some_and(|def| !def.actions().is_empty())
}

fn path_nodes(context: &Context<'_>, world: &World, found: &mut Vec<Problem>) {
    let start = world
        .of_kind(Kind::PlayerStart)
        .next()
        .and_then(|entry| entry.item.location());
    let mut names = HashSet::new();
    for node in world.of_kind(Kind::PathNode) {
        let name = node.item.get(line_key::NAME).unwrap_or_default();
        if !names.insert(name.clone()) {
            found.push(node.problem(
                &rules::PATH_NODE_REPEATED,
                format!("an earlier node is also called `{name}`"),
            ));
        }
        if start
            .zip(node.item.location())
            .is_some_and(|(start, at)| start.distance(at) < SAFE_DISTANCE)
        {
            found.push(node.problem(
                &rules::PATROL_AT_START,
                format!("`{name}` is within {SAFE_DISTANCE} of the player start"),
            ));
        }
    }
    let links = context
        .document
        .references()
        .iter()
        .filter(|link| link.kind == NameKind::PathNode);
    let dangling = links.filter(|link| !names.contains(link.name.as_str()));
    found.extend(dangling.map(|link| {
        link.problem(
            &rules::MISSING_PATH_NODE,
            format!("there is no path node `{}`", link.name),
        )
    }));
}

fn tileset(context: &Context<'_>, world: &World, found: &mut Vec<Problem>) {
    let count = texturing::tileset(context.catalogue(), context.document).len();
    // With no tileset at all the pictures are likely kept elsewhere, and every brush would be flagged.
    for entry in world.entries().iter().filter(|_| count > 0) {
        let slot = entry
            .item
            .get(line_key::SLOT)
            .max(entry.item.get(line_key::TEX_SLOT));
        if usize::try_from(slot).is_ok_and(|slot| slot > count) {
            found.push(entry.problem(
                &rules::SLOT_BEYOND_TILESET,
                format!("the slot is {slot}, and the tileset has {count}"),
            ));
        }
    }
}
