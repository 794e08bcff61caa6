//! Brushes whose shape or surface is not what their line seems to say.

use crate::base::number::joined;
use crate::base::text::Splice;
use crate::format::ozone::flags::{GLOW, MASKED, NO_COLLISION, PAN_U, PAN_V};
use crate::format::ozone::{Entry, Kind, line_key};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};
use crate::world::costs::draw_calls;

/// A surface value that does nothing without its flag, nor the flag without it.
struct GatedValue {
    key: &'static str,
    /// The component of `pan=` that gives the same value.
    pan_axis: Option<usize>,
    flag: i32,
    flag_name: &'static str,
}

#[rustfmt::skip]
const GATED_VALUES: [GatedValue; 4] = [
    GatedValue { key: line_key::PAN_U.name(), pan_axis: Some(0), flag: PAN_U, flag_name: "Pan U" },
    GatedValue { key: line_key::PAN_V.name(), pan_axis: Some(1), flag: PAN_V, flag_name: "Pan V" },
    GatedValue { key: line_key::GLOW.name(), pan_axis: None, flag: GLOW, flag_name: "Glow" },
    GatedValue { key: line_key::CUTOFF.name(), pan_axis: None, flag: MASKED, flag_name: "Masked" },
];

/// The keys whose second name only newer builds of the game read.
const KEYS_WITH_NEWER_NAME: [&str; 3] = [
    line_key::ALPHA.name(),
    line_key::CUTOFF.name(),
    line_key::GLOW_SCALE.name(),
];

/// A UV scale this large on a box was likely meant as the number of repeats.
const LARGE_UV_SCALE: f32 = 10.0;

pub(super) fn check(entry: &Entry, kind: Kind, found: &mut Vec<Problem>) {
    shape(entry, kind, found);

    // Every surface value is a kwarg, and most brushes have none.
    if !entry.item.scan.kwargs.is_empty() {
        gated_values(entry, found);
        found.extend(key_after_face(entry));
        newer_key_names(entry, found);
        texture(entry, kind, found);
    }
}

fn shape(entry: &Entry, kind: Kind, found: &mut Vec<Problem>) {
    let item = &entry.item;
    let Some(brush) = item.brush() else { return };
    let flags = item.get(line_key::FLAGS);
    let size = brush.local_bounds().size();
    let collides = flags & NO_COLLISION == 0;

    match item.get(line_key::OP).as_deref() {
        Some("sub" | "deresc") => found.push(entry.problem(
            &rules::CARVES_COLLISION_ONLY,
            "the brush is drawn whole, and cuts earlier solids",
        )),
        Some("intersect") => found.push(entry.problem(
            &rules::INTERSECT_ERASES,
            "the brush keeps only the collision inside it",
        )),
        _ => {}
    }

    let degrees = brush.turn_degrees;
    if collides && degrees % 90.0 != 0.0 {
        let message = format!("turned by {degrees}°, it collides as the box around it");
        found.push(entry.problem(&rules::TURNED_COLLISION, message));
    }

    if kind == Kind::Plane && collides {
        found.push(entry.fixable_problem(
            &rules::SOLID_PLANE,
            "the plane has collision",
            "Switch its collision off",
            line_key::FLAGS,
            Some(&(flags | NO_COLLISION).to_string()),
        ));
    } else if kind != Kind::Plane && size.min_element() == 0.0 {
        found.push(entry.problem(&rules::ZERO_SIZE, "the brush has no thickness"));
    }

    let hangs = matches!(kind, Kind::Cylinder | Kind::Pyramid);
    let is_tall = size.z > size.x / 2.0;
    if hangs && is_tall && brush.anchor.z == 0.0 {
        let raised = joined(&brush.anchor.with_z(size.z).to_array());
        found.push(entry.fixable_problem(
            &rules::HANGS_UNDERGROUND,
            "its position is its top, so it hangs below the ground",
            "Stand it on the ground",
            line_key::POSITION,
            Some(&raised),
        ));
    }
}

fn gated_values(entry: &Entry, found: &mut Vec<Problem>) {
    let item = &entry.item;
    // A material or a face may supply the missing value or flag.
    let mut kwargs = item.scan.kwargs.iter();
    if kwargs.any(|it| it.face.is_some() || it.field.field.key == line_key::MATERIAL.name()) {
        return;
    }

    let numbers = |key| {
        item.slot(key)
            .map(|slot| item.numbers_of(slot))
            .unwrap_or_default()
    };
    let pan = numbers("pan");
    let flags = item.get(line_key::FLAGS);
    for gated in GATED_VALUES {
        let GatedValue {
            key,
            pan_axis,
            flag,
            flag_name,
        } = gated;
        let from_pan = pan_axis.and_then(|axis| pan.get(axis));
        let has_value = numbers(key).iter().chain(from_pan).any(|&it| it != 0.0);
        let has_flag = flags & flag != 0;

        if has_value && !has_flag {
            found.push(entry.fixable_problem(
                &rules::INERT_SURFACE_VALUE,
                format!("`{key}` needs the {flag_name} flag"),
                "Set the flag",
                line_key::FLAGS,
                Some(&(flags | flag).to_string()),
            ));
        } else if has_flag && !has_value {
            let message = format!("the {flag_name} flag needs a `{key}`");
            found.push(entry.problem(&rules::INERT_SURFACE_VALUE, message));
        }
    }
}

fn key_after_face(entry: &Entry) -> Option<Problem> {
    let kwargs = entry.item.scan.kwargs.iter();
    let mut from_first_face = kwargs.skip_while(|kwarg| kwarg.face.is_none());
    let late = from_first_face.find(|kwarg| kwarg.face.is_none())?;

    let written = excerpt(entry.item.bytes(late.token));
    let message = format!("`{written}` comes after a face's value");
    Some(entry.problem(&rules::BRUSH_KEY_AFTER_FACE, message))
}

fn newer_key_names(entry: &Entry, found: &mut Vec<Problem>) {
    for kwarg in &entry.item.scan.kwargs {
        let key = kwarg.field.field.key;
        let uses_second_name = kwarg.name == 1;
        if kwarg.face.is_some() || !uses_second_name || !KEYS_WITH_NEWER_NAME.contains(&key) {
            continue;
        }

        let message = format!("every build reads this value as `{key}`");
        let problem = entry.problem(&rules::NEWER_KEY_NAME, message);
        let name_start = entry.start + kwarg.token.span().start;
        let name_end = entry.start + kwarg.value.span().start - "=".len();
        let splice = Splice::replace(name_start..name_end, key);
        found.push(problem.fixed_by_splices(format!("Write `{key}`"), vec![splice]));
    }
}

fn texture(entry: &Entry, kind: Kind, found: &mut Vec<Problem>) {
    let item = &entry.item;
    if item.is_on(line_key::TEX_SLOT.name()) && draw_calls(item) == 1.0 {
        found.push(entry.problem(
            &rules::SLOT_KEY_ON_PLAIN_BRUSH,
            "`texSlot=` stands on a brush with no other surface values",
        ));
    }

    if kind == Kind::Box {
        let scale_u = item.get(line_key::UV_SCALE_U);
        let scale_v = item.get(line_key::UV_SCALE_V);
        if scale_u.max(scale_v) >= LARGE_UV_SCALE {
            found.push(entry.problem(
                &rules::TEXTURE_REPEATS,
                "the UV scale multiplies a box's own 8 or 16 repeats",
            ));
        }
    }
}
