//! Lines other than brushes that do not do what they seem to say.

use glam::Vec3;

use crate::base::text::Splice;
use crate::format::ozone::kinds::ENVIRONMENT;
use crate::format::ozone::{Entry, Kind, line_key};
use crate::schema::field::ValueKind;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// Two corners and an arrival point.
const PORTAL_NUMBERS: usize = 9;
/// A mesh's yaw follows the three numbers of its position.
const MESH_YAW_INDEX: usize = 3;
const MAX_WIND_STRENGTH: f32 = 2.0;
const OPAQUE_FOG_DENSITY: f32 = 0.5;

/// The first trap that the line falls into.
pub(super) fn first(entry: &Entry, kind: Kind) -> Option<Problem> {
    match kind {
        Kind::Zone => zone(entry),
        Kind::Trigger => trigger(entry),
        Kind::Portal => portal(entry),
        Kind::Sun => sun_place(entry).or_else(|| light_color(entry)),
        Kind::PointLight => light_radius(entry).or_else(|| light_color(entry)),
        Kind::SpotLight => light_radius(entry)
            .or_else(|| light_cones(entry))
            .or_else(|| light_color(entry)),
        Kind::StaticMesh | Kind::SkeletalMesh => mesh(entry),
        Kind::WindZone => wind_zone(entry),
        Kind::ParticleEmitter => particle_emitter(entry),
        Kind::Box
        | Kind::Cylinder
        | Kind::Sphere
        | Kind::Pyramid
        | Kind::Plane
        | Kind::Skybox
        | Kind::Heightmap
        | Kind::PlayerStart
        | Kind::Npc
        | Kind::Pickup
        | Kind::PathNode
        | Kind::LevelInfo
        | Kind::Weather
        | Kind::SoundEmitter
        | Kind::Door => None,
    }
}

fn zone(entry: &Entry) -> Option<Problem> {
    let item = &entry.item;
    let word = item.get(line_key::TYPE)?.to_ascii_lowercase();
    let choices = item.slot(line_key::TYPE.name())?.field.field.kind;
    let is_known = matches!(choices, ValueKind::Choice(types) if types.contains(&word.as_str()));
    if !is_known {
        let message = format!("`{}` is not a zone type", excerpt(word.as_bytes()));
        return Some(entry.problem(&rules::UNKNOWN_ZONE_TYPE, message));
    }

    let count = item.scan.numbers.len();
    if count > ENVIRONMENT.start && count < ENVIRONMENT.end {
        let message = format!("the zone has {count} numbers, not {}", ENVIRONMENT.end);
        return Some(entry.problem(&rules::ZONE_ENVIRONMENT_SHORT, message));
    }

    if item.get(line_key::APPLY_FOG) && item.get(line_key::FOG_DENSITY) >= OPAQUE_FOG_DENSITY {
        return Some(entry.fixable_problem(
            &rules::OPAQUE_FOG,
            "the fog's density is usually 0.002 to 0.007",
            "Write 0.004",
            line_key::FOG_DENSITY,
            Some("0.004"),
        ));
    }
    None
}

fn trigger(entry: &Entry) -> Option<Problem> {
    let names_team = entry.item.is_on(line_key::TEAM.name());
    names_team.then(|| {
        entry.fixable_problem(
            &rules::TEAM_IGNORED,
            "the trigger names a team",
            "Remove the team",
            line_key::TEAM,
            None,
        )
    })
}

fn portal(entry: &Entry) -> Option<Problem> {
    let count = entry.item.scan.numbers.len();
    if count < PORTAL_NUMBERS {
        let message = "the portal has no arrival point";
        Some(entry.problem(&rules::PORTAL_WITHOUT_ARRIVAL, message))
    } else if count == PORTAL_NUMBERS {
        let message = "the line says neither `bidir` nor `0` after its arrival point";
        Some(entry.problem(&rules::PORTAL_TWO_WAY_UNSAID, message))
    } else {
        None
    }
}

fn sun_place(entry: &Entry) -> Option<Problem> {
    let position = entry.item.get(line_key::POSITION).unwrap_or(Vec3::ZERO);
    let message = if position.length() < 1.0 {
        "the sun is at the origin, so it has no direction"
    } else if position.z <= 0.0 {
        "the sun is not above the ground"
    } else {
        return None;
    };
    Some(entry.problem(&rules::SUN_PLACE, message))
}

fn light_radius(entry: &Entry) -> Option<Problem> {
    let lacks_radius = entry.item.get(line_key::RADIUS) <= 0.0;
    lacks_radius.then(|| {
        entry.fixable_problem(
            &rules::LIGHT_WITHOUT_RADIUS,
            "the light has no radius",
            "Give it a radius of 12",
            line_key::RADIUS,
            Some("12"),
        )
    })
}

fn light_cones(entry: &Entry) -> Option<Problem> {
    let inner = entry.item.get(line_key::INNER);
    let outer = entry.item.get(line_key::OUTER);
    let is_out_of_range = inner.abs().max(outer.abs()) > 1.0;
    let message = "a cone is a cosine, from -1 to 1, not an angle";
    is_out_of_range.then(|| entry.problem(&rules::LIGHT_VALUE_RANGE, message))
}

fn light_color(entry: &Entry) -> Option<Problem> {
    let color = entry.item.get(line_key::COLOR)?;
    let is_out_of_range = color.min_element() < 0.0 || color.max_element() > 255.0;
    let message = "the colour is outside 0 to 255";
    is_out_of_range.then(|| entry.problem(&rules::LIGHT_VALUE_RANGE, message))
}

fn mesh(entry: &Entry) -> Option<Problem> {
    let item = &entry.item;
    let yaw = item.scan.numbers.get(MESH_YAW_INDEX)?.token.span();
    if let Some(before_scale) = item.line[..yaw.start].strip_suffix(b"scale=") {
        let message = "`scale=` stands where the yaw should";
        let problem = entry.problem(&rules::MESH_WITHOUT_YAW, message);
        let at = entry.start + before_scale.len();
        let splice = Splice::replace(at..at, "0 ");
        return Some(problem.fixed_by_splices("Add a yaw of 0", vec![splice]));
    }

    if item.get(line_key::SCALE) <= 0.0 {
        return Some(entry.fixable_problem(
            &rules::MESH_SCALE,
            "the scale is not above 0",
            "Write 1",
            line_key::SCALE,
            Some("1"),
        ));
    }

    let mut kwargs = item.scan.kwargs.iter().map(|it| item.bytes(it.token));
    let says_no_wind = kwargs.any(|kwarg| matches!(kwarg, b"wind=0" | b"wind=false"));
    says_no_wind.then(|| {
        entry.fixable_problem(
            &rules::WIND_ALWAYS_ON,
            "any `wind=` switches the wind on",
            "Remove it",
            line_key::WIND,
            Some("false"),
        )
    })
}

fn wind_zone(entry: &Entry) -> Option<Problem> {
    let is_too_strong = entry.item.get(line_key::STRENGTH) > MAX_WIND_STRENGTH;
    let message = "the strength is far over the usual 0.5";
    is_too_strong.then(|| entry.problem(&rules::STRONG_WIND, message))
}

fn particle_emitter(entry: &Entry) -> Option<Problem> {
    if entry.item.is_written(line_key::DIRECTION.name()) {
        return None;
    }
    Some(entry.fixable_problem(
        &rules::EMITTER_WITHOUT_DIRECTION,
        "the emitter has no direction",
        "Aim it up",
        line_key::DIRECTION,
        Some("0,0,1"),
    ))
}
