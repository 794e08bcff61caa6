//! What could be typed at a place in a file.

use bstr::ByteSlice;

use super::Files;
use super::clips::Animated;
use super::script_offers::ScriptSpot;
use crate::base::ItemId;
use crate::base::number::{shortest, snap};
use crate::base::text::{self, Span};
use crate::format::highlight::{self, Role};
use crate::format::ozls::{BODY, Block, Def, Topic, def_key};
use crate::format::ozone::{Item, KINDS, LineKind};
use crate::format::{Document, Format, material, pawn};
use crate::media::asset::Asset;
use crate::schema::field::{Field, IMAGE, ValueKind};
use crate::schema::{DefType, NameKind};

const MAX_OFFERS: usize = 200;

/// Words that may stand in place of `span`, each with a note, best first.
#[derive(Debug, Default, PartialEq)]
pub struct Completions {
    pub span: Span,
    pub offers: Vec<(String, String)>,
}

pub(crate) type Offers = Vec<(String, String)>;

pub(super) fn noted<S: Into<String>>(words: impl IntoIterator<Item = S>, note: &str) -> Offers {
    words
        .into_iter()
        .map(|word| (word.into(), note.to_owned()))
        .collect()
}

fn keys<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Offers {
    fields
        .into_iter()
        .map(|field| (field.key.to_owned(), field.label.to_owned()))
        .collect()
}

/// The names that a value of `kind` in `document` can take.
pub fn values(files: &Files, document: &Document, kind: ValueKind) -> Offers {
    match kind {
        ValueKind::Choice(choices) => noted(choices.iter().copied(), ""),
        ValueKind::Reference(kind) => noted(files.index().names(kind, Some(document)), ""),
        ValueKind::List(&kind) => values(files, document, kind),
        ValueKind::Asset(extensions) => {
            let paths = files.iter().map(|(_, document)| document.path());
            let fitting = paths.filter(|path| extensions.iter().any(|it| path.has_extension(it)));
            let mut offers = noted(fitting.map(ToString::to_string), "");
            offers.extend(packed_assets(files, extensions));
            offers
        }
        ValueKind::Clip => clips(files, document, None),
        _ => Vec::new(),
    }
}

/// Those that have no loose copy, by the names that lead to them.
fn packed_assets(files: &Files, extensions: &[&str]) -> Offers {
    let fitting = files.only_packed().filter(|(_, document)| {
        let path = document.path();
        extensions.iter().any(|it| path.has_extension(it))
    });
    let mut offers = noted(fitting.map(|(_, it)| it.path().as_written()), "packed");
    offers.sort();
    offers
}

/// The clips that the file, or its line `item`, can play. It decodes the file that holds them.
pub fn clips(files: &Files, document: &Document, item: Option<ItemId>) -> Offers {
    let animated = Animated::of(document, item);
    let file = animated.and_then(|it| files.find_asset(document, it.source_of_clips()?));
    let length = |secs: f32| format!("{} s", shortest(snap(secs, 0.01)));
    match file.and_then(|file| files.load(file).ok()) {
        Some(Asset::Model(model)) => {
            let clips = model.clips.iter();
            clips
                .map(|clip| (clip.name.clone(), length(clip.length_secs)))
                .collect()
        }
        Some(Asset::Clips(file)) => {
            let clips = file.clips.iter();
            clips
                .map(|clip| (clip.name.clone(), length(clip.length_secs())))
                .collect()
        }
        Some(Asset::Picture(_)) | None => Vec::new(),
    }
}

pub fn at(files: &Files, document: &Document, offset: usize) -> Completions {
    let bytes = document.bytes();
    let line_start = text::line_start(bytes, offset);
    let line_so_far = &bytes[line_start..offset];
    let roles = highlight::line(document.format(), line_so_far);
    if roles.last().is_some_and(|(_, role)| *role == Role::Comment) {
        return Completions::default();
    }

    let is_word = |byte: &&u8| !byte.is_ascii_whitespace() && !b"={}:,()[]\"".contains(byte);
    let start = offset - line_so_far.iter().rev().take_while(is_word).count();
    let end = offset + bytes[offset..].iter().take_while(is_word).count();
    let typed = bytes[start..offset].to_str_lossy().to_lowercase();
    let before = bytes[line_start..start].to_str_lossy();

    let mut offers = all_offers(files, document, offset, &before);
    offers.retain(|(word, _)| word.to_lowercase().contains(&typed));
    // The word that is there already comes first, then those that begin with what is typed.
    offers.sort_by_key(|(word, _)| {
        let is_written = *word.as_bytes() == bytes[start..end];
        let is_begun = word.to_lowercase().starts_with(&typed);
        (!is_written, !is_begun)
    });
    offers.truncate(MAX_OFFERS);
    Completions {
        span: start..end,
        offers,
    }
}

/// `before` is the line up to the word that is being typed.
fn all_offers(files: &Files, document: &Document, offset: usize, before: &str) -> Offers {
    match document.format() {
        Format::Def => match document.def() {
            Some(def) => in_def(files, document, def, offset, before),
            None => Vec::new(),
        },
        Format::Pawn => match key_being_set(before) {
            Some(key) => values(files, document, pawn::field_of(key).kind),
            None => keys(pawn::FIELDS),
        },
        Format::World => in_world(files, document, offset, before),
        Format::Monster => in_monster(files, document, before),
        Format::Material => in_material(files, document, before),
        Format::Settings | Format::Asset | Format::Package => Vec::new(),
    }
}

/// The key whose value is being typed.
fn key_being_set(before: &str) -> Option<&str> {
    let (left, value) = before.rsplit_once('=')?;
    if value.trim_start().contains(' ') {
        return None;
    }
    left.split_whitespace().last()
}

fn in_def(files: &Files, document: &Document, def: &Def, offset: usize, before: &str) -> Offers {
    let mut scripts = def.actions().iter().map(|action| &action.body);
    if scripts.any(|script| (script.start..=script.end).contains(&offset)) {
        let spot = ScriptSpot {
            files,
            document,
            def,
            offset,
        };
        return spot.offers_after(before);
    }

    let is_in = |block: Option<Block>| {
        block.is_some_and(|block| {
            block.open < offset && block.close.is_none_or(|close| offset <= close)
        })
    };
    let schema = def.def_type().map(DefType::schema);
    match key_being_set(before) {
        Some(key) if key == def_key::TOPIC.name() => noted(Topic::names(), "topic"),
        Some(key) => values(files, document, def.field(key).0.kind),
        None if before.trim_end().ends_with(':') => noted(
            DefType::all().map(|def_type| def_type.schema().keyword),
            "type",
        ),
        None if is_in(def.stats_block) => keys(schema.map_or(&[][..], |schema| schema.stats)),
        None if is_in(def.actions_block) || before.trim().starts_with("on_") => {
            def.possible_actions()
        }
        None if is_in(def.body_block) && !before.contains('"') => {
            [noted(["stats", "actions", "variants"], "block"), keys(BODY)].concat()
        }
        None => Vec::new(),
    }
}

fn keyword_offer(kind: &LineKind) -> (String, String) {
    let words = format!("{} {}", kind.keyword, kind.variant);
    (words.trim_end().to_owned(), kind.label.to_owned())
}

fn in_world(files: &Files, document: &Document, offset: usize, before: &str) -> Offers {
    let words: Vec<&str> = before.split_whitespace().collect();
    match words[..] {
        [] => {
            let mut offers = noted(["add"], "brush");
            offers.extend(KINDS.iter().map(keyword_offer));
            offers
        }
        ["add" | "sub" | "intersect" | "deresc"] => {
            let brushes = KINDS.iter().filter(|kind| kind.is_brush());
            brushes.map(keyword_offer).collect()
        }
        ["light"] => noted(["point", "spot", "directional"], ""),
        _ => after_keyword(files, document, offset, before),
    }
}

fn after_keyword(files: &Files, document: &Document, offset: usize, before: &str) -> Offers {
    // A stand-in for the word being typed shows which field it would belong to.
    let Some(item) = Item::read(format!("{before}_").as_bytes()) else {
        return Vec::new();
    };
    let field = item
        .words()
        .find(|(_, span)| span.end == before.len() + 1)
        .map(|(field, _)| field.kind);
    match (field, item.schema()) {
        (Some(ValueKind::Clip), _) => clips(files, document, document.item_at(offset)),
        (Some(kind), _) => values(files, document, kind),
        (None, Some(schema)) if item.kind().is_some() => schema
            .named_words()
            .map(|(word, label)| (word, label.to_owned()))
            .collect(),
        _ => Vec::new(),
    }
}

fn in_material(files: &Files, document: &Document, before: &str) -> Offers {
    let nodes = || {
        let nodes = document.material().into_iter().flat_map(|it| &it.nodes);
        noted(nodes.map(|node| &node.id.text), "node")
    };
    let words: Vec<&str> = before.trim_end_matches('"').split_whitespace().collect();
    match words[..] {
        [] => material::KEYWORDS
            .iter()
            .map(|&(keyword, usage)| (keyword.to_owned(), usage.to_owned()))
            .collect(),
        ["output"] => noted(material::GATES, "gate"),
        ["node", _] => noted(material::NODE_TYPES, "type"),
        ["node", _, "texture"] | ["baked", ..] => values(files, document, IMAGE),
        ["node", _, "multiply" | "normal"] | ["node", _, "multiply", _] => nodes(),
        ["output", _] | ["pos"] => nodes(),
        _ => Vec::new(),
    }
}

fn in_monster(files: &Files, document: &Document, before: &str) -> Offers {
    let key = before.strip_suffix('"').and_then(|rest| {
        rest.trim_end()
            .strip_suffix(':')?
            .rsplit([' ', '(', ',', '\t'])
            .next()
    });
    let kind = match key {
        Some("joint" | "parent") => NameKind::Joint,
        Some("base") => NameKind::Monster,
        Some("socket") => NameKind::Socket,
        Some("material") => NameKind::Material,
        Some("attack" | "attackId") => NameKind::Attack,
        _ => return Vec::new(),
    };
    values(files, document, ValueKind::Reference(kind))
}
