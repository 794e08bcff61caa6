//! A pawn's `.cfg`: the stats and looks of one NPC type, as `key=value` lines.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use crate::base::text::{self, Span, Splice};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Field, IMAGE, MODEL, Property, SOUND, Value, ValueKind};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

const fn clip(key: &'static str, label: &'static str) -> Field {
    Field::text(key, label).group("Animation")
}

pub(crate) const FIELDS: &[Field] = &[
    Field::text("name", "Name")
        .required()
        .help("What `npc` lines call this type, in exact case."),
    Field::number("maxHealth", "Health", "100"),
    Field::number("speed", "Speed", "1.5").unit("/s"),
    Field::number("aggroRange", "Aggro range", "6"),
    Field::number("attackRange", "Attack range", "1.5"),
    Field::number("damage", "Damage", "10"),
    Field::new("model_path", "Model", MODEL).group("Looks"),
    Field::new("model_texture", "Texture", IMAGE)
        .group("Looks")
        .help("Leave it out if the model embeds its own."),
    Field::number("model_scale", "Scale", "1").group("Looks"),
    Field::number("model_y_offset", "Height offset", "0").group("Looks"),
    Field::new(
        "mesh_type",
        "Model type",
        ValueKind::Choice(&["static", "skeletal"]),
    )
    .or("static")
    .group("Looks"),
    Field::new("sprite_path", "Sprite", IMAGE)
        .group("Looks")
        .help("Shown when no model loads. Unless written: Pawn/Pawns/<name>.png."),
    Field::new("scream_path", "Scream", SOUND)
        .group("Looks")
        .help("Unless written: Pawn/Pawns/<name>.wav or .mp3."),
    Field::toggle("hover", "Hovers", false).group("Hovering"),
    Field::number("hover_amplitude", "Amplitude", "0.35").group("Hovering"),
    Field::number("hover_speed", "Hover speed", "1.6").group("Hovering"),
    Field::new("animfile", "Clip file", ValueKind::Asset(&[".ozanim"]))
        .group("Animation")
        .help("Ignored for a skeletal model."),
    clip("anim_idle", "Idle clip"),
    clip("anim_patrol", "Patrol clip"),
    clip("anim_chase", "Chase clip"),
    clip("anim_return", "Return clip"),
    clip("anim_death", "Death clip"),
    Field::number("anim_speed", "Clip speed", "1").group("Animation"),
];

#[derive(Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub value: String,
    pub key_span: Span,
    pub value_span: Span,
}

#[derive(Debug)]
pub struct Pawn {
    pub(crate) entries: Vec<Entry>,
    pub(crate) problems: Vec<Problem>,
}

fn trimmed(text: &[u8], span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_ascii_start().len();
    start..start + text[span].trim_ascii().len()
}

fn canonical(key: &str) -> &str {
    if key == "anim_file" { "animfile" } else { key }
}

pub(crate) fn field_of(key: &str) -> Field {
    FIELDS
        .iter()
        .copied()
        .find(|field| field.key == canonical(key))
        .unwrap_or(Field::PLAIN.ignored())
}

impl Pawn {
    pub(crate) fn read(text: &[u8]) -> Self {
        let mut pawn = Self {
            entries: Vec::new(),
            problems: Vec::new(),
        };
        for line in text::lines(text).map(|line| trimmed(text, line)) {
            if matches!(text[line.clone()].first(), None | Some(b';' | b'#')) {
                continue;
            }
            let Some(equals) = text[line.clone()]
                .find_byte(b'=')
                .map(|found| line.start + found)
            else {
                let message = format!(
                    "`{}` has no `=`, so the line is skipped",
                    excerpt(&text[line.clone()])
                );
                pawn.problems
                    .push(Problem::new(&rules::UNKNOWN_KEY, line, message));
                continue;
            };
            let key_span = trimmed(text, line.start..equals);
            let value_span = trimmed(text, equals + 1..line.end);
            let string = |span: &Span| text[span.clone()].to_str_lossy().into_owned();
            let entry = Entry {
                key: string(&key_span),
                value: string(&value_span),
                key_span,
                value_span,
            };
            pawn.problems.extend(
                key_problem(&entry)
                    .or_else(|| number_problem(&entry))
                    .or_else(|| word_problem(&entry)),
            );
            pawn.entries.push(entry);
        }
        // Other programs' settings end in `.cfg` too, and need no name.
        if pawn.name().is_none()
            && let Some(entry) = pawn
                .entries
                .iter()
                .find(|entry| !field_of(&entry.key).key.is_empty())
        {
            let message = "the NPC type has no `name`";
            pawn.problems.push(Problem::new(
                &rules::PAWN_WITHOUT_NAME,
                entry.key_span.clone(),
                message,
            ));
        }
        let start = text::body_start(text);
        if start > 0
            && pawn
                .entries
                .first()
                .is_some_and(|entry| text::line_start(text, entry.key_span.start) == start)
        {
            pawn.problems.insert(
                0,
                Problem::byte_order_mark(
                    "a byte order mark spoils the first key, so the game ignores it",
                ),
            );
        }
        pawn
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries
            .iter()
            .rfind(|entry| canonical(&entry.key) == canonical(key))
    }

    pub fn name(&self) -> Option<&str> {
        self.entry("name")
            .map(|entry| entry.value.as_str())
            .filter(|name| !name.is_empty())
    }

    pub(crate) fn properties(&self) -> Vec<Property> {
        let last: HashMap<&str, &Entry> = self
            .entries
            .iter()
            .map(|entry| (canonical(&entry.key), entry))
            .collect();
        let mut seen = HashSet::new();
        (FIELDS
            .iter()
            .map(|field| field.key)
            .chain(self.entries.iter().map(|entry| canonical(&entry.key))))
        .filter(|key| seen.insert(*key))
        .map(|key| {
            let field = field_of(key);
            let value = last.get(key).map(|entry| match field.kind {
                ValueKind::Toggle => is_on(&entry.value).to_string(),
                _ => entry.value.clone(),
            });
            Property {
                key: key.to_owned(),
                ..Property::new(field, value)
            }
        })
        .collect()
    }

    /// The splices that set `key` to `value`, or remove it for `None`. `text` is the pawn's file.
    pub(crate) fn set(
        &self,
        text: &[u8],
        key: &str,
        value: Option<&str>,
    ) -> Result<Vec<Splice>, Refusal> {
        let field = field_of(key);
        let Some(value) = value else {
            if field.required {
                refuse!("`{key}` cannot be left out");
            }
            let all = self
                .entries
                .iter()
                .filter(|entry| canonical(&entry.key) == canonical(key));
            return Ok(text::remove_entries(
                text,
                all.map(|entry| entry.key_span.start..entry.value_span.end),
            ));
        };
        let old = self.entry(key);
        let old_value = old.map_or("", |entry| entry.value.as_str());
        let word = match field.kind.parse(value)? {
            Value::Numbers(numbers)
                if number::whole_float(old_value.as_bytes()) == Some(numbers[0] as f32) =>
            {
                return Ok(Vec::new());
            }
            Value::Numbers(numbers) => field.kind.spell(&numbers, ""),
            Value::Toggle(on) if old.is_some() && on == is_on(old_value) => return Ok(Vec::new()),
            Value::Toggle(on) => u8::from(on).to_string(),
            _ if key == "name" && (value.is_empty() || value.contains(char::is_whitespace)) => {
                refuse!("an NPC's name is one word, or no `npc` line can name it")
            }
            _ if let ValueKind::Choice(choices) = field.kind
                && !choices.contains(&value) =>
            {
                refuse!("`{key}` is {}", choices.join(" or "))
            }
            // Bytes that are not UTF-8 would not survive being written back.
            _ if old.is_some() && value == old_value => return Ok(Vec::new()),
            _ => value.trim().to_owned(),
        };
        if let Some(entry) = old {
            return Ok(vec![Splice::replace(entry.value_span.clone(), word)]);
        }
        if key.trim().is_empty() {
            refuse!("a key cannot be empty");
        }
        if key.contains(|c: char| c == '=' || c.is_whitespace() || c.is_control())
            || key.starts_with([';', '#'])
        {
            refuse!("a key cannot hold `=` or a space, or start like a comment");
        }
        let kin = self
            .entries
            .iter()
            .rfind(|entry| field_of(&entry.key).group == field.group)
            .or(self.entries.last());
        Ok(vec![match kin {
            Some(kin) => {
                let indent = text::indentation(text, kin.key_span.start);
                let equals = &text[kin.key_span.end..kin.value_span.start];
                text::insert_line_after(
                    text,
                    kin.key_span.start,
                    &[indent, key.as_bytes(), equals, word.as_bytes()].concat(),
                )
            }
            None => text::append_line(text, format!("{key}={word}").as_bytes()),
        }])
    }
}

pub(crate) fn is_on(value: &str) -> bool {
    matches!(value, "1" | "true" | "True" | "yes")
}

fn key_problem(entry: &Entry) -> Option<Problem> {
    let meant = FIELDS
        .iter()
        .find(|field| field.key != entry.key && field.key.eq_ignore_ascii_case(&entry.key))?
        .key;
    let message = format!(
        "keys are case-sensitive, so the game ignores `{}`",
        entry.key
    );
    let rename = vec![Splice::replace(entry.key_span.clone(), meant)];
    Some(
        Problem::new(&rules::UNKNOWN_KEY, entry.key_span.clone(), message)
            .fixed_by_splices(format!("Write `{meant}`"), rename),
    )
}

fn word_problem(entry: &Entry) -> Option<Problem> {
    let field = field_of(&entry.key);
    let value = entry.value.as_str();
    let why = match field.kind {
        _ if field.key.is_empty() || value.is_empty() => return None,
        _ if value
            .split_whitespace()
            .skip(1)
            .any(|word| word.starts_with([';', '#'])) =>
        {
            "includes what looks like a comment; a comment needs a line of its own".to_owned()
        }
        _ if matches!(value.as_bytes(), [b'"', .., b'"']) => "keeps its quotes".to_owned(),
        ValueKind::Choice(choices) if !choices.contains(&value) => {
            format!("is not {}", choices.join(" or "))
        }
        ValueKind::Toggle
            if !is_on(value) && field.kind.parse(value) != Ok(Value::Toggle(false)) =>
        {
            "reads as off; on is 1, true, True or yes".to_owned()
        }
        _ => return None,
    };
    let message = format!("`{}` {why}", excerpt(value.as_bytes()));
    Some(Problem::new(
        &rules::CFG_MISREAD_VALUE,
        entry.value_span.clone(),
        message,
    ))
}

fn number_problem(entry: &Entry) -> Option<Problem> {
    let value = entry.value.as_bytes();
    let span = entry.value_span.clone();
    match (field_of(&entry.key).kind, number::float_prefix(value)) {
        (ValueKind::Number, None) => {
            let message = format!("`{}` must be a number, not `{}`", entry.key, excerpt(value));
            Some(Problem::new(&rules::CFG_NOT_A_NUMBER, span, message))
        }
        (ValueKind::Number, Some((number, len))) if len < value.len() || !number.is_finite() => {
            Some(Problem::new(
                &rules::PARTIAL_NUMBER,
                span,
                format!("`{}` reads as {number}", excerpt(value)),
            ))
        }
        _ => None,
    }
}
