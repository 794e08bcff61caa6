//! Keys and values of any target, in any format: what the inspector shows and `set` changes.

use std::sync::Arc;

use super::preview::{Pending, Preview};
use crate::base::text::{self, Span};
use crate::base::{Refusal, Target};
use crate::format::Document;
use crate::format::document::Content;
use crate::format::monster::MonsterFile;
use crate::format::monster::variant::Variant;
use crate::format::ron_text::{self, Node, rewrite};
use crate::monster::edit::variants;
use crate::project::{Edit, Files, check_writable};
use crate::refuse;
use crate::schema::field::Property;
use crate::world::ops;

/// The target's properties, as they stand in `preview` if it covers the target.
pub fn of(files: &Files, target: Target, preview: Option<&Preview>) -> Vec<Property> {
    let Some(document) = files.get(target.file) else {
        return Vec::new();
    };
    let spliced = preview.and_then(|preview| spliced(document, target, preview));
    let document = spliced.as_ref().unwrap_or(document);

    let properties = match document.content() {
        Content::Def(def) => Some(def.properties(document.bytes())),
        Content::Pawn(pawn) if !pawn.has_npc_keys() => None,
        Content::Pawn(pawn) => Some(pawn.properties()),
        Content::Settings(file) => file.settings.as_ref().map(|settings| settings.properties()),
        Content::World(world) => target.item.and_then(|id| {
            let previewed = preview.and_then(|preview| preview.item(target.file, id));
            Some(previewed.unwrap_or(&world.entry(id)?.item).properties())
        }),
        Content::Monster(file) => {
            let previewed = preview.and_then(|preview| preview.monster(target.file));
            let monster = previewed.or(file.monster());
            let of_monster = monster.map(|monster| file.properties(monster, target.item));
            let mut properties = of_monster.unwrap_or_default();
            if let Some(variant) = file.variant().filter(|_| target.item.is_none()) {
                let first_group = properties
                    .iter()
                    .take_while(|it| it.field.group.is_empty())
                    .count();
                properties.splice(first_group..first_group, variant.properties());
            }
            Some(properties)
        }
        Content::Material(_)
        | Content::Package(_)
        | Content::Asset
        | Content::Foreign(_)
        | Content::FolderLink => None,
    };
    properties.unwrap_or_default()
}

/// The target's document as it would be, if `preview` holds splices for it.
fn spliced(document: &Document, target: Target, preview: &Preview) -> Option<Document> {
    let Pending::Splices(splices) = &preview.change else {
        return None;
    };
    if preview.file != target.file {
        return None;
    }
    if document.monster().is_some() {
        // A variant that was read afresh would have no base.
        return Some(document.spliced(splices, &mut None).0);
    }
    let bytes = text::spliced(document.bytes(), splices.clone());
    Some(Document::read(document.path().clone(), bytes.into()))
}

/// The line on which a def, a pawn or a monster writes `key`.
pub fn line_of(document: &Document, key: &str) -> Option<usize> {
    let span = match document.content() {
        Content::Def(def) => {
            let (_, in_stats) = def.field(key);
            &def.entry(key, in_stats)?.key_span
        }
        Content::Pawn(pawn) => &pawn.entry(key)?.key_span,
        Content::Monster(file) => &monster_span(file, document.bytes(), key)?,
        Content::World(_)
        | Content::Settings(_)
        | Content::Material(_)
        | Content::Package(_)
        | Content::Asset
        | Content::Foreign(_)
        | Content::FolderLink => return None,
    };
    Some(document.lines().line_of(span.start))
}

/// Where the text holds the value at `path`.
///
/// A path may leave out `definition`, and may name a list's entry by its id. The text is addressed in
/// full and by index, so the path is translated first.
fn monster_span(file: &MonsterFile, text: &[u8], path: &str) -> Option<Span> {
    let root = serde_json::to_value(&**file.monster()?).ok()?;
    let mut steps: Vec<&str> = path.split('.').collect();
    if root.get(*steps.first()?).is_none() {
        steps.insert(0, "definition");
    }

    let mut node = &root;
    let mut address = Vec::new();
    for step in steps {
        let index = node.as_array().and_then(|list| {
            let by_id = list.iter().position(|entry| entry["id"] == step);
            by_id.or_else(|| step.parse().ok())
        });
        if let Some(index) = index {
            node = &node[index];
            address.push(index.to_string());
        } else {
            node = &node[step];
            address.push(step.to_owned());
        }
    }

    if let Some(variant) = file.variant() {
        return Some(variant.span_of(&address.join(".")));
    }
    let tree = Node::parse(&ron_text::masked(text).0).ok()?;
    Some(tree.span_of(&address.join(".")))
}

/// What setting `key` would do, or why the format cannot hold it. `None` removes the key.
pub fn preview(
    files: &Files,
    target: Target,
    key: &str,
    value: Option<&str>,
) -> Result<Preview, Refusal> {
    let document = files.require(target.file)?;
    check_writable(document.path())?;
    let change = match document.content() {
        Content::Def(def) => Pending::Splices(def.set(document.bytes(), key, value)?),
        Content::Pawn(pawn) => Pending::Splices(pawn.set(document.bytes(), key, value)?),
        Content::World(_) => {
            let Some(id) = target.item else {
                refuse!("a world's values belong to its lines; choose one")
            };
            Pending::Items(ops::with_value(document, id, key, value)?)
        }
        Content::Settings(file) => {
            let Some(settings) = &file.settings else {
                refuse!("the file has problems; mend them first")
            };
            Pending::Splices(rewrite(document.bytes(), &settings.with(key, value)?)?)
        }
        Content::Monster(file) if file.variant().is_some() && Variant::is_own_key(key) => {
            Pending::Splices(variants::set(files, target.file, key, value)?)
        }
        Content::Monster(file) => Pending::Monster(Arc::new(file.current()?.with(key, value)?)),
        Content::Material(_) => refuse!("a material has no keys to set; edit its text"),
        Content::Asset | Content::Package(_) | Content::Foreign(_) | Content::FolderLink => {
            let reason = document.why_locked();
            refuse!("{}", reason.unwrap_or("an asset has no values to set"))
        }
    };
    Ok(Preview {
        file: target.file,
        change,
    })
}

/// Sets `key` on the target, or removes it for `None`.
pub fn set(
    edit: &mut Edit<'_>,
    target: Target,
    key: &str,
    value: Option<&str>,
) -> Result<(), Refusal> {
    preview(edit, target, key, value)?.commit(edit)
}
