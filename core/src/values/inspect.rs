//! What a file means, as JSON that is the same however the file is spaced.

use bstr::ByteSlice;
use serde_json::{Map, Value, json};

use crate::base::{FilePath, number};
use crate::format::Document;
use crate::format::document::Content;
use crate::format::material::SurfaceMaterial;
use crate::format::ozls::{Def, Entry, Reading};
use crate::format::ozone::{Item, World};
use crate::format::pawn::{self, Pawn};
use crate::media::vertex_clips::{ClipFile, VertexClip};
use crate::schema::field::{ValueKind, list_items};
use crate::schema::{Problem, Severity, rules};

/// The problem that leaves nothing of the file to read, if there is one.
pub fn blocker(document: &Document) -> Option<Problem> {
    let is_blocked = match document.content() {
        Content::World(world) => is_all_unknown(world),
        Content::Def(def) => def.type_word.is_empty(),
        Content::Pawn(pawn) => pawn.entries.is_empty(),
        Content::Monster(file) => file.current().is_err(),
        Content::Settings(file) => file.settings.is_none(),
        Content::Material(material) => material.is_rejected(),
        Content::Package(_) => false,
        Content::Foreign(_) | Content::Asset | Content::FolderLink => true,
    };
    if !is_blocked {
        return None;
    }

    // The gravest problem is the likeliest cause, and a byte order mark the least likely of its severity.
    let rank = |problem: &Problem| {
        let is_byte_order_mark = problem.rule == &rules::BYTE_ORDER_MARK;
        (problem.rule.severity, is_byte_order_mark)
    };
    document.problems().into_iter().min_by_key(rank)
}

/// Whether the world has more than comments, and yet no line of a known kind.
fn is_all_unknown(world: &World) -> bool {
    let items = || world.entries().iter().map(|entry| &entry.item);
    let is_comment = |item: &Item| item.line().trim_ascii_start().starts_with(b"#");
    items().all(|item| item.schema().is_none()) && items().any(|item| !is_comment(item))
}

/// The problems that make [`meaning`] differ from what the file's author meant.
pub fn losses(document: &Document) -> impl Iterator<Item = Problem> {
    let read_as_meant = [&rules::BYTE_ORDER_MARK, &rules::CRLF_STATS];
    let of_clips = decoded_clips(document).and_then(ClipFile::problem);
    document
        .problems()
        .into_iter()
        .chain(of_clips)
        .filter(move |problem| {
            problem.rule.severity != Severity::Info && !read_as_meant.contains(&problem.rule)
        })
}

/// What the game reads from the file; `None` for one that does not parse, and for any asset but a
/// clip file that has been [loaded](crate::Files::load).
pub fn meaning(document: &Document) -> Option<Value> {
    match document.content() {
        Content::World(world) => {
            let items = world.entries().iter().filter_map(|entry| {
                let line = document.lines().line_of(entry.start);
                let mut item = world_item(&entry.item, line)?;
                if let Some(group) = world.groups_at(entry.start).next() {
                    item["group"] = world.groups()[group].opening.name().into();
                }
                Some(item)
            });
            Some(Value::from_iter([("items", Value::from_iter(items))]))
        }
        Content::Def(def) => Some(of_def(def, document.bytes())),
        Content::Pawn(pawn) => Some(of_pawn(pawn)),
        Content::Monster(file) => Some(file.current().ok()?.to_exported_json()),
        Content::Settings(file) => {
            // Going through text keeps each `f32` as short as it is written.
            let text = serde_json::to_string(file.settings.as_ref()?).ok()?;
            serde_json::from_str(&text).ok()
        }
        Content::Material(material) => of_material(material, document.path()),
        Content::Package(package) => {
            let entry = |(name, size)| json!({ "name": name, "size": size });
            Some(json!({ "entries": Value::from_iter(package.listing().map(entry)) }))
        }
        Content::Asset => decoded_clips(document).map(of_clips),
        Content::Foreign(_) | Content::FolderLink => None,
    }
}

/// JSON has no infinity or NaN, so those stay words.
fn of_number(value: f32) -> Value {
    let wide = number::widen(value);
    let whole = wide as i32;
    if !wide.is_finite() {
        value.to_string().into()
    } else if f64::from(whole) == wide {
        whole.into()
    } else {
        wide.into()
    }
}

/// A property's text as the JSON type that its kind calls for.
fn typed(kind: ValueKind, text: &str) -> Value {
    let number = |text: &str| match text.parse::<i32>() {
        Ok(whole) => whole.into(),
        Err(_) => text.parse().map_or(text.into(), of_number),
    };
    match (kind, kind.width()) {
        (ValueKind::Toggle, _) => (text == "true").into(),
        (ValueKind::List(_), _) => list_items(text).collect(),
        (_, 0) => text.into(),
        (_, 1) => number(text),
        _ => text.split(',').map(number).collect(),
    }
}

/// A kind's main fields appear with their defaults; those under a heading only when written.
fn world_item(item: &Item, line: usize) -> Option<Value> {
    let schema = item.kind()?.schema();
    let mut fields = Map::new();
    if !schema.variant.is_empty() {
        fields.insert("type".to_owned(), schema.variant.into());
    }
    for property in item.properties() {
        let has_main_default = property.field.group.is_empty() && !property.default.is_empty();
        if property.value.is_some() || has_main_default {
            let value = typed(property.field.kind, property.effective());
            fields.insert(property.key.clone(), value);
        }
    }

    // A brush's bounds are computed, so they carry rounding noise; a volume's are as written.
    let coordinate = |value| {
        if schema.is_brush() {
            of_number(number::tidy(value))
        } else {
            of_number(value)
        }
    };
    let bounds = item
        .bounds()
        .map(|bounds| [bounds.min, bounds.max].map(|at| at.to_array().map(coordinate)));
    Some(json!({ "line": line, "kind": schema.keyword, "bounds": bounds, "fields": fields }))
}

fn of_entries<'a>(entries: impl Iterator<Item = &'a Entry>) -> Value {
    let pair = |entry: &Entry| {
        let value = match &entry.reading {
            Reading::Number(value) => of_number(*value),
            Reading::Text(text) => text.as_str().into(),
            Reading::Vector(values) => values.iter().copied().map(of_number).collect(),
            Reading::Dropped => return None,
        };
        Some((entry.key.clone(), value))
    };
    entries.filter_map(pair).collect()
}

/// A statement with one space between its words. Text in quotes keeps its own spacing.
fn respaced(statement: &[u8]) -> String {
    let mut result = String::new();
    let mut in_quotes = false;
    for character in statement.chars() {
        if character == '"' {
            in_quotes = !in_quotes;
        }
        if in_quotes || !character.is_ascii_whitespace() {
            result.push(character);
        } else if !result.ends_with(' ') {
            result.push(' ');
        }
    }
    result
}

fn of_def(def: &Def, text: &[u8]) -> Value {
    let body = def
        .entries
        .iter()
        .filter(|entry| entry.counts_as_body_key());
    let actions = def.actions.iter().map(|action| {
        let statements = action.statements(text).map(|span| respaced(&text[span]));
        (action.name.as_str(), Value::from_iter(statements))
    });
    let variants = def
        .variants
        .iter()
        .map(|(name, entries)| (name.as_str(), of_entries(entries.iter())));
    json!({
        "name": def.name,
        "type": def.type_word,
        "stats": of_entries(def.entries.iter().filter(|entry| entry.counts_as_stat())),
        "body": of_entries(body),
        "actions": Value::from_iter(actions),
        "variants": Value::from_iter(variants),
    })
}

fn of_pawn(pawn: &Pawn) -> Value {
    let pair = |entry: &pawn::Entry| {
        let kind = pawn::field_of(&entry.key).kind;
        let leading_number = number::float_prefix(entry.value.as_bytes());
        let value = match (kind, leading_number) {
            (ValueKind::Number, Some((value, _))) => of_number(value),
            (ValueKind::Toggle, _) => pawn::is_on(&entry.value).into(),
            _ => entry.value.as_str().into(),
        };
        (entry.key.clone(), value)
    };
    pawn.entries.iter().map(pair).collect()
}

fn of_material(material: &SurfaceMaterial, path: &FilePath) -> Option<Value> {
    if material.is_rejected() {
        return None;
    }
    let [diffuse, normal, emissive] = material.baked_paths();
    Some(json!({
        "name": material.name(path),
        "baked": { "diffuse": diffuse, "normal": normal, "emissive": emissive },
        "normalStrength": of_number(material.normal_strength()),
    }))
}

fn decoded_clips(document: &Document) -> Option<&ClipFile> {
    Some(document.asset.get()?.as_ref().ok()?.clips()?)
}

fn of_clips(file: &ClipFile) -> Value {
    let clip = |clip: &VertexClip| {
        json!({
            "name": clip.name,
            "length": of_number(clip.length_secs()),
            "loop": clip.loops,
            "keys": clip.key_count(),
        })
    };
    json!({ "clips": Value::from_iter(file.clips.iter().map(clip)) })
}
