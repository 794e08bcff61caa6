//! Where a world's things stand against its brushes.

use glam::Vec3;

use super::brushes::Brushes;
use super::passage;
use super::survey::{Grounds, Survey};
use crate::base::boxes::unless_crowded;
use crate::base::number::joined;
use crate::base::space::Bounds;
use crate::check::context::Context;
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::schema::{Problem, rules};
use crate::world::solids::{MAX_CUTS, Solids};

pub(crate) fn check(context: &mut Context<'_>, world: &World) {
    let solids = world.solids();
    let grounds = Grounds {
        world,
        solids: &solids,
        player: context.settings().player,
    };
    let survey = context.memory.recall(
        world,
        || Survey::of(grounds),
        |survey, changes| survey.follow(grounds, changes),
    );

    let mut found = misplaced_entities(grounds, &survey.brushes);
    found.extend(survey.problems(grounds));
    for trigger in world.of_kind(Kind::Trigger) {
        found.extend(passage::stray_cube(grounds, trigger));
    }
    if solids.is_unfinished() {
        let message = format!(
            "its `sub` brushes make {MAX_CUTS} cuts or more; checks and plays leave out the rest"
        );
        found.push(Problem::new(&rules::WORLD_OVER_BUDGET, 0..0, message));
    }
    for problem in found {
        context.report(problem);
    }
}

fn misplaced_entities(grounds: Grounds<'_>, brushes: &Brushes) -> Vec<Problem> {
    let Grounds {
        world,
        solids,
        player,
    } = grounds;
    let all_zones = world
        .of_kind(Kind::Zone)
        .filter_map(|zone| zone.item.bounds())
        .reduce(Bounds::union);
    let places_of = |kind| Bounds::around(world.of_kind(kind).filter_map(|it| it.item.location()));
    let walking_heights = places_of(Kind::Npc).or_else(|| places_of(Kind::PlayerStart));

    let mut found = Vec::new();
    for entry in world.entities() {
        let (Some(kind), Some(position)) = (entry.item.kind(), entry.item.location()) else {
            continue;
        };
        let inside = |is_inside: bool, rule| {
            let message = || format!("{} is inside a brush", entry.item.title());
            is_inside.then(|| entry.problem(rule, message()))
        };
        let problem = match kind {
            Kind::PlayerStart => inside(brushes.blocks(position), &rules::START_IN_SOLID),
            Kind::PointLight | Kind::SpotLight => {
                inside(brushes.blocks(position), &rules::LIGHT_IN_SOLID)
            }
            Kind::Npc | Kind::Pickup => inside(solids.holds(position), &rules::ENTITY_IN_SOLID),
            Kind::PathNode => {
                walking_heights.and_then(|heights| walled_node(entry, position, solids, heights))
            }
            Kind::Trigger => low_trigger(entry, solids, player.eye),
            Kind::StaticMesh => all_zones.and_then(|zones| stray_mesh(entry, position, zones)),
            Kind::Box
            | Kind::Cylinder
            | Kind::Sphere
            | Kind::Pyramid
            | Kind::Plane
            | Kind::Skybox
            | Kind::Heightmap
            | Kind::Portal
            | Kind::Zone
            | Kind::Sun
            | Kind::SkeletalMesh
            | Kind::LevelInfo
            | Kind::Weather
            | Kind::ParticleEmitter
            | Kind::WindZone
            | Kind::SoundEmitter
            | Kind::Door => None,
        };
        found.extend(problem);
    }
    found
}

/// NPCs ignore a node's height, and have arrived once they are near its radius. So a node is lost
/// only if one solid covers all of that, at every height that the world's NPCs start at.
fn walled_node(entry: &Entry, position: Vec3, solids: &Solids, npcs: Bounds) -> Option<Problem> {
    const ARRIVAL_MARGIN: f32 = 0.25;
    const NPC_STEP: f32 = 1.0;
    const NPC_HEIGHT: f32 = 1.8;
    let reach = entry.item.get(line_key::RADIUS).max(0.0) + ARRIVAL_MARGIN;
    let low_corner = (position - reach).with_z(npcs.min.z + NPC_HEIGHT);
    // A node on top of a solid is meant to be reached up there.
    let high_corner = (position + reach).with_z(position.z.max(npcs.max.z + NPC_STEP));

    let covers =
        |solid: Bounds| solid.min.cmplt(low_corner).all() && solid.max.cmpgt(high_corner).all();
    let near = solids.near(Bounds::between(
        position.with_z(low_corner.z),
        position.with_z(high_corner.z),
    ));
    let message = format!("{} is inside a brush", entry.item.title());
    near.into_iter()
        .any(covers)
        .then(|| entry.problem(&rules::ENTITY_IN_SOLID, message))
}

fn stray_mesh(entry: &Entry, position: Vec3, all_zones: Bounds) -> Option<Problem> {
    let overshoot = (all_zones.min - position).max(position - all_zones.max);
    // `worldcheck` compares only X and height.
    let is_outside = overshoot.with_y(0.0).max_element() > 1.0;
    let message = "the mesh is outside the box around all zones";
    is_outside.then(|| entry.problem(&rules::MESH_OUTSIDE_ZONES, message))
}

fn low_trigger(entry: &Entry, solids: &Solids, eye_height: f32) -> Option<Problem> {
    let volume = entry.item.corners()?;
    let within_reach = Bounds {
        min: volume.min - Vec3::Z * eye_height,
        ..volume
    };
    let middle = volume.centre();
    let under_middle = Bounds::between(
        middle.with_z(within_reach.min.z),
        middle.with_z(volume.max.z),
    );
    let near =
        unless_crowded(solids.touching(within_reach)).unwrap_or_else(|| solids.near(under_middle));

    // The lowest floor gives the player's eye the best chance to be in the box.
    let floor = near
        .into_iter()
        .filter(|&solid| Some(solid) != entry.item.stray_cube())
        .map(|solid| solid.max.z)
        .filter(|&top| top <= volume.max.z)
        .reduce(f32::min)?;
    let eye = floor + eye_height;
    let is_too_low = volume.max.z < eye;
    if !is_too_low {
        return None;
    }

    let message = format!(
        "the trigger ends at {}, and a standing player's eye is at {eye}",
        volume.max.z
    );
    let problem = entry.problem(&rules::TRIGGER_TOO_LOW, message);
    let raised = joined(&volume.max.with_z(floor + 2.0 * eye_height).to_array());
    Some(problem.fixed_by_setting("Raise its top", line_key::MAX.name(), Some(raised)))
}
