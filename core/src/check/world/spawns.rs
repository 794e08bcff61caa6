//! A world's triggers and portals, against where players appear in it.

use std::sync::Arc;

use glam::Vec3;

use super::passage;
use crate::base::space::Bounds;
use crate::check::context::Context;
use crate::format::ozls::def_key;
use crate::format::ozone::{Kind, World, line_key};
use crate::schema::{DefType, NameKind, rules};
use crate::world::ops;

const START: &str = "the player start";

pub(crate) fn check(context: &mut Context<'_>) {
    let Some(world) = context.document.world() else {
        return;
    };
    check_among(context, world);
    passage::arrivals(context, world);
}

pub(crate) fn check_among(context: &mut Context<'_>, world: &World) {
    let spawns = spawns(context, world);
    let player = context.settings().player;
    for entry in world.entries() {
        let (Some(kind @ (Kind::Trigger | Kind::Portal)), Some(volume)) =
            (entry.item.kind(), entry.item.corners())
        else {
            continue;
        };
        let name = entry.item.name().unwrap_or_default();
        // A trigger tests the eye, and a portal the whole body.
        let (rule, reach) = match kind {
            Kind::Trigger if entry.item.get(line_key::ONCE) => (
                &rules::ONCE_TRIGGER_HOLDS_SPAWN,
                Bounds::between(Vec3::ZERO, Vec3::ZERO),
            ),
            Kind::Trigger => {
                if context
                    .def_named(DefType::Trigger, &name)
                    .is_some_and(|def| def.get(def_key::ONCE).is_some_and(|once| once != 0.0))
                {
                    let problem = entry.problem(
                        &rules::ONCE_NOT_ON_LINE,
                        format!("`{name}` says `once = 1`, but this line does not say `once`"),
                    );
                    context.report(problem.fixed_by_setting(
                        "Add `once` to the line",
                        "once",
                        Some("true".to_owned()),
                    ));
                }
                if spawns
                    .first()
                    .is_some_and(|(eye, what)| what == START && volume.contains(*eye))
                {
                    context.report(entry.problem(
                        &rules::TRIGGER_HOLDS_START,
                        format!("the trigger `{name}` holds {START}"),
                    ));
                }
                continue;
            }
            _ => (&rules::PORTAL_HOLDS_SPAWN, player.body_at(Vec3::ZERO)),
        };
        if let Some((eye, what)) = spawns
            .iter()
            .find(|(eye, _)| volume.touches(reach.map(|corner| corner + *eye)))
        {
            let message = format!(
                "the {} `{name}` holds {what}",
                if kind == Kind::Trigger {
                    "`once` trigger"
                } else {
                    "portal to"
                }
            );
            let id = entry.id;
            let shift = way_out(volume, *eye, reach.max.x + 1.0);
            context.report(entry.problem(rule, message).fixed_by(
                "Move it clear",
                move |edit, file| {
                    let moved = ops::entry_of(edit.require(file)?, id)?.item.moved(shift)?;
                    ops::replace(edit, file, &[(id, Arc::new(moved))])
                },
            ));
        }
    }
}

/// The shortest level move, in whole units, that leaves `clearance` between the volume and `point`.
fn way_out(volume: Bounds, point: Vec3, clearance: f32) -> Vec3 {
    let moves = [0, 1].into_iter().flat_map(|axis| {
        [
            (point[axis] + clearance - volume.min[axis]).ceil(),
            (point[axis] - clearance - volume.max[axis]).floor(),
        ]
        .map(|by| Vec3::AXES[axis] * by)
    });
    moves
        .min_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap_or_default()
}

/// Where a player's eye is on appearing in the world, each with what puts it there.
fn spawns(context: &Context<'_>, world: &World) -> Vec<(Vec3, String)> {
    let start = world
        .of_kind(Kind::PlayerStart)
        .next()
        .and_then(|entry| entry.item.location());
    let start = start.map(|feet| {
        (
            feet + Vec3::Z * context.settings().player.eye,
            START.to_owned(),
        )
    });
    start.into_iter().chain(arrivals(context, world)).collect()
}

/// The spawns that other worlds' portals lead to.
fn arrivals(context: &Context<'_>, world: &World) -> Vec<(Vec3, String)> {
    let eye_height = context.settings().player.eye;
    let mut arrivals: Vec<_> = (context.document.path().world_folder().into_iter())
        .flat_map(|name| context.uses(NameKind::World, name))
        .filter_map(|(_, from, reference)| {
            let portal = &from
                .world()?
                .entry(reference.item?)
                .filter(|entry| entry.item.kind() == Some(Kind::Portal))?
                .item;
            Some((
                standing(world, portal.get(line_key::SPAWN)?, eye_height),
                format!("the arrival from `{}`", from.title()),
            ))
        })
        .collect();
    arrivals.sort_by(|a, b| a.1.cmp(&b.1));
    arrivals
}

/// An arrival is often written at floor height; the player then stands on that floor.
fn standing(world: &World, eye: Vec3, eye_height: f32) -> Vec3 {
    let is_underfoot = |bounds: &Bounds| {
        bounds.contains(eye.with_z(bounds.max.z))
            && (eye.z - eye_height..=eye.z).contains(&bounds.max.z)
    };
    let floors = world
        .entries()
        .iter()
        .filter_map(|entry| entry.item.brush())
        .map(|brush| brush.bounds())
        .filter(is_underfoot);
    eye.with_z(
        floors
            .map(|floor| floor.max.z + eye_height)
            .fold(eye.z, f32::max),
    )
}
