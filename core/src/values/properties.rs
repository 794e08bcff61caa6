//! Keys and values of any target, in any format: what the inspector shows and `set` changes.

use std::sync::Arc;

use super::preview::{Pending, Preview};
use crate::base::text::{self, Span};
use crate::base::{Refusal, Target};
use crate::format::Document;
use crate::format::document::Content;
use crate::format::monster::Monster;
use crate::format::ron_text::{self, Node, rewrite};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::field::Property;
use crate::world::ops;

/// The target's properties, as they stand in `preview` if it covers the target.
pub fn of(files: &Files, target: Target, preview: Option<&Preview>) -> Vec<Property> {
    let Some(document) = files.get(target.file) else {
        return Vec::new();
    };
    let spliced = match preview {
        Some(Preview {
            file,
            change: Pending::Splices(splices),
        }) if *file == target.file => Some(Document::read(
            document.path().clone(),
            text::spliced(document.bytes(), splices.clone()).into(),
        )),
        _ => None,
    };
    let document = spliced.as_ref().unwrap_or(document);
    let properties = match document.content() {
        Content::Def(def) => Some(def.properties(document.bytes())),
        Content::Pawn(pawn) => Some(pawn.properties()),
        Content::Settings(file) => file.settings.as_ref().map(|settings| settings.properties()),
        Content::World(world) => target.item.and_then(|id| {
            let previewed = preview.and_then(|preview| preview.item(target.file, id));
            Some(previewed.unwrap_or(&world.entry(id)?.item).properties())
        }),
        Content::Monster(file) => (preview
            .and_then(|preview| preview.monster(target.file))
            .or(file.monster()))
        .map(|monster| file.properties(monster, target.item)),
        _ => None,
    };
    properties.unwrap_or_default()
}

/// The line on which a def, a pawn or a monster writes `key`.
pub fn line_of(document: &Document, key: &str) -> Option<usize> {
    let span = match document.content() {
        Content::Def(def) => &def.entry(key, def.field(key).1)?.key_span,
        Content::Pawn(pawn) => &pawn.entry(key)?.key_span,
        Content::Monster(file) => &monster_span(file.monster()?, document.bytes(), key)?,
        _ => return None,
    };
    Some(document.lines().line_of(span.start))
}

/// A path names a list's entries by id and may leave out `definition`; the text has neither habit.
fn monster_span(monster: &Monster, text: &[u8], path: &str) -> Option<Span> {
    let root = serde_json::to_value(monster).ok()?;
    let implied = root
        .get(path.split('.').next()?)
        .is_none()
        .then_some("definition");
    let mut node = &root;
    let mut address = Vec::new();
    for step in implied.into_iter().chain(path.split('.')) {
        let index = node.as_array().and_then(|list| {
            list.iter()
                .position(|entry| entry["id"] == step)
                .or_else(|| step.parse().ok())
        });
        node = index.map_or(&node[step], |index| &node[index]);
        address.push(index.map_or(step.to_owned(), |index| index.to_string()));
    }
    Some(
        Node::parse(&ron_text::masked(text).0)
            .ok()?
            .span_of(&address.join(".")),
    )
}

/// What setting `key` would do, or why the format cannot hold it. `None` removes the key.
pub fn preview(
    files: &Files,
    target: Target,
    key: &str,
    value: Option<&str>,
) -> Result<Preview, Refusal> {
    let document = files.require(target.file)?;
    let change = match (document.content(), target.item) {
        (Content::Def(def), _) => Pending::Splices(def.set(document.bytes(), key, value)?),
        (Content::Pawn(pawn), _) => Pending::Splices(pawn.set(document.bytes(), key, value)?),
        (Content::World(_), Some(id)) => Pending::Items(ops::with_value(document, id, key, value)?),
        (Content::Settings(file), _) if let Some(settings) = &file.settings => {
            Pending::Splices(rewrite(document.bytes(), &settings.with(key, value)?)?)
        }
        (Content::Settings(_), _) => refuse!("the file has problems; mend them first"),
        (Content::World(_), None) => refuse!("a world's values belong to its lines; choose one"),
        (Content::Monster(file), _) => {
            Pending::Monster(Arc::new(file.current()?.with(key, value)?))
        }
        _ => refuse!(
            "{}",
            document
                .why_locked()
                .unwrap_or("an asset has no values to set")
        ),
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
