//! Lines that the engine reads without complaint, and that do not do what they seem to say.

use glam::Vec3;

use crate::base::number::joined;
use crate::base::text::{self, Splice};
use crate::format::ozone::flags::{GLOW, MASKED, NO_COLLISION, PAN_U, PAN_V};
use crate::format::ozone::kinds::ENVIRONMENT;
use crate::format::ozone::{Entry, Item, Kind, line_key};
use crate::schema::field::ValueKind;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, Rule, rules};
use crate::world::costs::{SERVER_REACH, draw_calls, reach};

/// Each surface value that needs a flag, with the flag's bit and name.
const GATED: [(&str, i32, &str); 4] = [
    ("panU", PAN_U, "Pan U"),
    ("panV", PAN_V, "Pan V"),
    ("glow", GLOW, "Glow"),
    ("cutoff", MASKED, "Masked"),
];

impl Entry {
    pub(crate) fn problem(&self, rule: &'static Rule, message: impl Into<String>) -> Problem {
        Problem {
            item: Some(self.id),
            ..Problem::new(rule, self.span(), message)
        }
    }

    fn mended(
        &self,
        rule: &'static Rule,
        message: impl Into<String>,
        label: &str,
        key: &'static str,
        value: Option<&str>,
    ) -> Problem {
        self.problem(rule, message)
            .fixed_by_setting(label, key, value.map(str::to_owned))
    }

    /// `bytes` is the whole file.
    pub(crate) fn traps(&self, bytes: &[u8], found: &mut Vec<Problem>) {
        let Some(kind) = self.item.kind() else { return };
        found.extend(self.read_comment(bytes));
        if kind.schema().is_brush() {
            self.shape_traps(kind, found);
            self.surface_traps(kind, found);
        } else {
            found.extend(self.entity_trap(kind));
        }
        if reach(&self.item) > SERVER_REACH {
            found.push(self.problem(
                &rules::BEYOND_SERVER_GRID,
                format!("it reaches over {SERVER_REACH} from the origin"),
            ));
        }
    }

    fn read_comment(&self, bytes: &[u8]) -> Option<Problem> {
        let item = &self.item;
        let scan = &self.item.scan;
        let comment = match item.kind()? {
            Kind::LevelInfo => scan
                .words
                .iter()
                .take(2)
                .find(|word| item.bytes(**word).starts_with(b"#"))?,
            _ => {
                let read = scan
                    .numbers
                    .iter()
                    .map(|number| number.token)
                    .chain(scan.kwargs.iter().map(|kwarg| kwarg.token));
                let bare = Item::read(&item.line[..scan.stop?.span().start])?;
                let is_read = read.into_iter().any(|token| token.span().start >= scan.end);
                scan.stop
                    .as_ref()
                    .filter(|_| is_read && !bare.has_values_of(item))?
            }
        };
        let (code, note) = item.line.split_at(comment.span().start);
        let moved = [
            note,
            text::line_ending(bytes).as_bytes(),
            code.trim_ascii_end(),
        ]
        .concat();
        let problem = self.problem(
            &rules::COMMENT_IS_READ,
            format!("the game reads values from `{}`", excerpt(note)),
        );
        Some(problem.fixed_by_splices(
            "Move the comment to its own line",
            vec![Splice::replace(self.span(), moved)],
        ))
    }

    fn shape_traps(&self, kind: Kind, found: &mut Vec<Problem>) {
        let (item, Some(brush)) = (&self.item, self.item.brush()) else {
            return;
        };
        let flags = item.get(line_key::FLAGS);
        let size = brush.local_bounds().size();
        let collides = flags & NO_COLLISION == 0;
        match item.get(line_key::OP).as_deref() {
            Some("sub" | "deresc") => found.push(self.problem(
                &rules::CARVES_COLLISION_ONLY,
                "the brush is drawn whole, and cuts earlier solids",
            )),
            Some("intersect") => found.push(self.problem(
                &rules::INTERSECT_ERASES,
                "the brush keeps only the collision inside it",
            )),
            _ => {}
        }
        if collides && brush.turn_degrees % 90.0 != 0.0 {
            let message = format!(
                "turned by {}°, it collides as the box around it",
                brush.turn_degrees
            );
            found.push(self.problem(&rules::TURNED_COLLISION, message));
        }
        if kind == Kind::Plane && collides {
            let flags = (flags | NO_COLLISION).to_string();
            found.push(self.mended(
                &rules::SOLID_PLANE,
                "the plane has collision",
                "Switch its collision off",
                "flags",
                Some(&flags),
            ));
        } else if kind != Kind::Plane && size.min_element() == 0.0 {
            found.push(self.problem(&rules::ZERO_SIZE, "the brush has no thickness"));
        }
        if matches!(kind, Kind::Cylinder | Kind::Pyramid)
            && brush.anchor.z == 0.0
            && size.z > size.x / 2.0
        {
            let raised = joined(&brush.anchor.with_z(size.z).to_array());
            let message = "its position is its top, so it hangs below the ground";
            found.push(self.mended(
                &rules::HANGS_UNDERGROUND,
                message,
                "Stand it on the ground",
                "position",
                Some(&raised),
            ));
        }
    }

    fn surface_traps(&self, kind: Kind, found: &mut Vec<Problem>) {
        let item = &self.item;
        let kwargs = &self.item.scan.kwargs;
        if kwargs.is_empty() {
            return;
        }
        let flags = item.get(line_key::FLAGS);
        let numbers = |key| {
            item.slot(key)
                .map(|slot| item.numbers_of(slot))
                .unwrap_or_default()
        };
        for (index, (key, bit, flag)) in GATED.into_iter().enumerate() {
            let has_value = numbers(key)
                .iter()
                .chain(numbers("pan").get(index))
                .any(|&value| value != 0.0);
            // A material or a face may supply the other half.
            let is_supplied = kwargs
                .iter()
                .any(|kwarg| kwarg.face.is_some() || kwarg.field.field.key == "material");
            if has_value && flags & bit == 0 && !is_supplied {
                let message = format!("`{key}` needs the {flag} flag");
                let flags = (flags | bit).to_string();
                found.push(self.mended(
                    &rules::INERT_SURFACE_VALUE,
                    message,
                    "Set the flag",
                    "flags",
                    Some(&flags),
                ));
            } else if !has_value && flags & bit != 0 && !is_supplied {
                found.push(self.problem(
                    &rules::INERT_SURFACE_VALUE,
                    format!("the {flag} flag needs a `{key}`"),
                ));
            }
        }
        if let Some(late) = kwargs
            .iter()
            .skip_while(|kwarg| kwarg.face.is_none())
            .find(|kwarg| kwarg.face.is_none())
        {
            let message = format!(
                "`{}` comes after a face's value",
                excerpt(item.bytes(late.token))
            );
            found.push(self.problem(&rules::BRUSH_KEY_AFTER_FACE, message));
        }
        for kwarg in kwargs
            .iter()
            .filter(|kwarg| kwarg.face.is_none() && kwarg.name == 1)
        {
            if let key @ ("alpha" | "cutoff" | "glowScale") = kwarg.field.field.key {
                let name = self.start + kwarg.token.span().start
                    ..self.start + kwarg.value.span().start - 1;
                let problem = self.problem(
                    &rules::NEWER_KEY_NAME,
                    format!("every build reads this value as `{key}`"),
                );
                found.push(
                    problem.fixed_by_splices(
                        format!("Write `{key}`"),
                        vec![Splice::replace(name, key)],
                    ),
                );
            }
        }
        if item.is_on(line_key::TEX_SLOT.name()) && draw_calls(item) == 1.0 {
            found.push(self.problem(
                &rules::SLOT_KEY_ON_PLAIN_BRUSH,
                "`texSlot=` stands on a brush with no other surface values",
            ));
        }
        if kind == Kind::Box
            && item
                .get(line_key::UV_SCALE_U)
                .max(item.get(line_key::UV_SCALE_V))
                >= 10.0
        {
            found.push(self.problem(
                &rules::TEXTURE_REPEATS,
                "the UV scale multiplies a box's own 8 or 16 repeats",
            ));
        }
    }

    fn entity_trap(&self, kind: Kind) -> Option<Problem> {
        let item = &self.item;
        let count = self.item.scan.numbers.len();
        let is_beyond = |key, most: f32| {
            item.vector(key)
                .is_some_and(|value| value.min_element() < 0.0 || value.max_element() > most)
        };
        let position = item.get(line_key::POSITION).unwrap_or(Vec3::ZERO);
        Some(match kind {
            Kind::Zone => return self.zone_trap(),
            Kind::Trigger if item.is_on(line_key::TEAM.name()) => self.mended(
                &rules::TEAM_IGNORED,
                "the trigger names a team",
                "Remove the team",
                "team",
                None,
            ),
            Kind::Portal if count < 9 => self.problem(
                &rules::PORTAL_WITHOUT_ARRIVAL,
                "the portal has no arrival point",
            ),
            Kind::Portal if count == 9 => self.problem(
                &rules::PORTAL_TWO_WAY_UNSAID,
                "the line says neither `bidir` nor `0` after its arrival point",
            ),
            Kind::Sun if position.length() < 1.0 => self.problem(
                &rules::SUN_PLACE,
                "the sun is at the origin, so it has no direction",
            ),
            Kind::Sun if position.z <= 0.0 => {
                self.problem(&rules::SUN_PLACE, "the sun is not above the ground")
            }
            Kind::PointLight | Kind::SpotLight if item.get(line_key::RADIUS) <= 0.0 => self.mended(
                &rules::LIGHT_WITHOUT_RADIUS,
                "the light has no radius",
                "Give it a radius of 12",
                "radius",
                Some("12"),
            ),
            Kind::SpotLight
                if item
                    .get(line_key::INNER)
                    .abs()
                    .max(item.get(line_key::OUTER).abs())
                    > 1.0 =>
            {
                self.problem(
                    &rules::LIGHT_VALUE_RANGE,
                    "a cone is a cosine, from -1 to 1, not an angle",
                )
            }
            Kind::PointLight | Kind::SpotLight | Kind::Sun if is_beyond("color", 255.0) => {
                self.problem(&rules::LIGHT_VALUE_RANGE, "the colour is outside 0 to 255")
            }
            Kind::StaticMesh | Kind::SkeletalMesh => return self.mesh_trap(),
            Kind::WindZone if item.get(line_key::STRENGTH) > 2.0 => self.problem(
                &rules::STRONG_WIND,
                "the strength is far over the usual 0.5",
            ),
            Kind::ParticleEmitter if !item.is_written(line_key::DIRECTION.name()) => self.mended(
                &rules::EMITTER_WITHOUT_DIRECTION,
                "the emitter has no direction",
                "Aim it up",
                "direction",
                Some("0,0,1"),
            ),
            _ => return None,
        })
    }

    fn zone_trap(&self) -> Option<Problem> {
        let item = &self.item;
        let word = self.item.get(line_key::TYPE)?.to_ascii_lowercase();
        let is_known = matches!(item.slot("type")?.field.field.kind, ValueKind::Choice(types) if types.contains(&word.as_str()));
        Some(if !is_known {
            self.problem(
                &rules::UNKNOWN_ZONE_TYPE,
                format!("`{}` is not a zone type", excerpt(word.as_bytes())),
            )
        } else if (ENVIRONMENT.start + 1..ENVIRONMENT.end).contains(&item.scan.numbers.len()) {
            self.problem(
                &rules::ZONE_ENVIRONMENT_SHORT,
                format!("the zone has {} numbers, not 17", item.scan.numbers.len()),
            )
        } else if item.get(line_key::APPLY_FOG) && item.get(line_key::FOG_DENSITY) >= 0.5 {
            self.mended(
                &rules::OPAQUE_FOG,
                "the fog's density is usually 0.002 to 0.007",
                "Write 0.004",
                "fogDensity",
                Some("0.004"),
            )
        } else {
            return None;
        })
    }

    fn mesh_trap(&self) -> Option<Problem> {
        let item = &self.item;
        let yaw = self.item.scan.numbers.get(3)?.token.span();
        let says_no_wind = item
            .scan
            .kwargs
            .iter()
            .any(|kwarg| matches!(item.bytes(kwarg.token), b"wind=0" | b"wind=false"));
        Some(if item.line[..yaw.start].ends_with(b"scale=") {
            let at = self.start + yaw.start - "scale=".len();
            (self.problem(
                &rules::MESH_WITHOUT_YAW,
                "`scale=` stands where the yaw should",
            ))
            .fixed_by_splices("Add a yaw of 0", vec![Splice::replace(at..at, "0 ")])
        } else if item.get(line_key::SCALE) <= 0.0 {
            self.mended(
                &rules::MESH_SCALE,
                "the scale is not above 0",
                "Write 1",
                "scale",
                Some("1"),
            )
        } else if says_no_wind {
            self.mended(
                &rules::WIND_ALWAYS_ON,
                "any `wind=` switches the wind on",
                "Remove it",
                "wind",
                Some("false"),
            )
        } else {
            return None;
        })
    }
}

impl Item {
    fn has_values_of(&self, other: &Self) -> bool {
        let values = |item: &Self| {
            item.properties()
                .into_iter()
                .map(|property| property.value)
                .collect::<Vec<_>>()
        };
        values(self) == values(other)
    }
}
