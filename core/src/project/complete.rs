//! What could be typed at a place in a file.

use bstr::ByteSlice;

use super::Files;
use crate::base::text::{self, Span};
use crate::format::highlight::{Role, line};
use crate::format::ozls::{BODY, Block, Def, Opcode, Topic};
use crate::format::ozone::{Item, KINDS};
use crate::format::{Document, Format, pawn};
use crate::schema::field::{Field, SOUND, ValueKind};
use crate::schema::{DefType, NameKind};

const MAX_OFFERS: usize = 200;

/// Words that may stand in place of `span`, each with a note, best first.
#[derive(Debug, Default, PartialEq)]
pub struct Completions {
    pub span: Span,
    pub offers: Vec<(String, String)>,
}

type Offers = Vec<(String, String)>;

fn noted<S: Into<String>>(words: impl IntoIterator<Item = S>, note: &str) -> Offers {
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
            noted(
                paths
                    .filter(|path| {
                        extensions
                            .iter()
                            .any(|extension| path.has_extension(extension))
                    })
                    .map(ToString::to_string),
                "",
            )
        }
        _ => Vec::new(),
    }
}

pub fn at(files: &Files, document: &Document, offset: usize) -> Completions {
    let bytes = document.bytes();
    let is_word = |byte: &&u8| !byte.is_ascii_whitespace() && !b"={}:,()[]\"".contains(byte);
    let line_start = text::line_start(bytes, offset);
    let start = offset
        - bytes[line_start..offset]
            .iter()
            .rev()
            .take_while(is_word)
            .count();
    let typed = bytes[start..offset].to_str_lossy().to_lowercase();
    let before = bytes[line_start..start].to_str_lossy();
    let roles = line(document.format(), &bytes[line_start..offset]);
    if roles.last().is_some_and(|(_, role)| *role == Role::Comment) {
        return Completions::default();
    }
    // The key whose value is being typed.
    let key = before
        .rsplit_once('=')
        .filter(|(_, value)| !value.trim_start().contains(' '))
        .and_then(|(key, _)| key.split_whitespace().last());
    let mut offers = match (document.def(), document.format(), key) {
        (Some(def), ..) => in_def(files, document, def, offset, &before, key),
        (_, Format::Pawn, Some(key)) => values(files, document, pawn::field_of(key).kind),
        (_, Format::Pawn, None) => keys(pawn::FIELDS),
        (_, Format::World, _) => in_world(files, document, &before),
        (_, Format::Monster, _) => in_monster(files, document, &before),
        _ => Vec::new(),
    };
    let span = start..offset + bytes[offset..].iter().take_while(is_word).count();
    offers.retain(|(word, _)| word.to_lowercase().contains(&typed));
    offers.sort_by_key(|(word, _)| {
        (
            *word.as_bytes() != bytes[span.clone()],
            !word.to_lowercase().starts_with(&typed),
        )
    });
    offers.truncate(MAX_OFFERS);
    Completions { span, offers }
}

fn in_def(
    files: &Files,
    document: &Document,
    def: &Def,
    offset: usize,
    before: &str,
    key: Option<&str>,
) -> Offers {
    let is_in = |block: Option<Block>| {
        block.is_some_and(|block| {
            block.open < offset && block.close.is_none_or(|close| offset <= close)
        })
    };
    let schema = def.def_type().map(DefType::schema);
    if def
        .actions()
        .iter()
        .any(|action| (action.body.start..=action.body.end).contains(&offset))
    {
        let words: Vec<&str> = before
            .rsplit('{')
            .next()
            .unwrap_or_default()
            .trim_end_matches('"')
            .split_whitespace()
            .collect();
        return match words[..] {
            [] => Opcode::ALL
                .iter()
                .map(|opcode| (opcode.name().to_owned(), opcode.usage().to_owned()))
                .collect(),
            [head] if head == Opcode::EmitEvent.name() => noted(Topic::names(), "topic"),
            [head] => match Opcode::named(head.as_bytes()).and_then(Opcode::refers_to) {
                Some(NameKind::Asset) => values(files, document, SOUND),
                kind => kind.map_or_else(Vec::new, |kind| {
                    values(files, document, ValueKind::Reference(kind))
                }),
            },
            _ => Vec::new(),
        };
    }
    match key {
        Some("topic") => noted(Topic::names(), "topic"),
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

fn in_world(files: &Files, document: &Document, before: &str) -> Offers {
    let words: Vec<&str> = before.split_whitespace().collect();
    let keywords = |brushes_only: bool| {
        KINDS
            .iter()
            .filter(move |kind| kind.is_brush() || !brushes_only)
            .map(|kind| {
                (
                    format!("{} {}", kind.keyword, kind.variant)
                        .trim_end()
                        .to_owned(),
                    kind.label.to_owned(),
                )
            })
    };
    match words[..] {
        [] => {
            return noted(["add"], "brush")
                .into_iter()
                .chain(keywords(false))
                .collect();
        }
        ["add" | "sub" | "intersect" | "deresc"] => return keywords(true).collect(),
        ["light"] => return noted(["point", "spot", "directional"], ""),
        _ => {}
    }
    // A stand-in for the word being typed shows which field it would belong to.
    let Some(item) = Item::read(format!("{before}_").as_bytes()) else {
        return Vec::new();
    };
    let field = item
        .words()
        .find(|(_, span)| span.end == before.len() + 1)
        .map(|(field, _)| field.kind);
    match (field, item.schema()) {
        (Some(kind), _) => values(files, document, kind),
        (None, Some(schema)) if item.kind().is_some() => schema
            .named_words()
            .map(|(word, label)| (word, label.to_owned()))
            .collect(),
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
        Some("socket") => NameKind::Socket,
        Some("material") => NameKind::Material,
        Some("attack" | "attackId") => NameKind::Attack,
        _ => return Vec::new(),
    };
    values(files, document, ValueKind::Reference(kind))
}
