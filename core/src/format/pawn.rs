//! A pawn's `.cfg`: the stats and looks of one NPC type, as `key=value` lines.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::pawn_key;
use crate::base::naming::distinct;
use crate::base::text::{self, Span, Splice};
use crate::base::{FilePath, Refusal, number};
use crate::refuse;
use crate::schema::field::{CLIP_FILE, Field, IMAGE, MODEL, Property, SOUND, Value, ValueKind};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, folders, rules};

const fn clip(key: &'static str, label: &'static str) -> Field {
    Field::clip(key, label).group("Animation")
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
    Field::new("animfile", "Clip file", CLIP_FILE)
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
    role: Role,
}

/// What a `.cfg` is to the game.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    NpcType,
    /// It reads like an NPC type, but lies where the game looks for none.
    Misplaced,
    /// It lists the characters that a player can choose, each with keys of its own.
    Roster,
    /// Some other settings, of which we know nothing.
    Other,
}

fn trimmed(text: &[u8], span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_ascii_start().len();
    start..start + text[span].trim_ascii().len()
}

/// The game takes one key under two spellings.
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
            role: Role::NpcType,
        };
        for line in text::lines(text) {
            pawn.read_line(text, trimmed(text, line));
        }
        pawn.check_name();
        pawn.check_byte_order_mark(text);
        pawn
    }

    fn read_line(&mut self, text: &[u8], line: Span) {
        let bytes = &text[line.clone()];
        if matches!(bytes.first(), None | Some(b';' | b'#')) {
            return;
        }
        let Some(key_len) = bytes.find_byte(b'=') else {
            let message = format!("`{}` has no `=`, so the line is skipped", excerpt(bytes));
            self.problems
                .push(Problem::new(&rules::UNKNOWN_KEY, line, message));
            return;
        };

        let equals = line.start + key_len;
        let key_span = trimmed(text, line.start..equals);
        let value_span = trimmed(text, equals + 1..line.end);
        let string = |span: &Span| text[span.clone()].to_str_lossy().into_owned();
        let entry = Entry {
            key: string(&key_span),
            value: string(&value_span),
            key_span,
            value_span,
        };

        let problem = key_problem(&entry)
            .or_else(|| number_problem(&entry))
            .or_else(|| word_problem(&entry));
        self.problems.extend(problem);
        self.entries.push(entry);
    }

    fn check_name(&mut self) {
        // Other programs' settings end in `.cfg` too. A file with none of our keys needs no name.
        let is_known = |entry: &&Entry| !field_of(&entry.key).key.is_empty();
        if self.name().is_none()
            && let Some(entry) = self.entries.iter().find(is_known)
        {
            let span = entry.key_span.clone();
            let message = "the NPC type has no `name`";
            self.problems
                .push(Problem::new(&rules::PAWN_WITHOUT_NAME, span, message));
        }
    }

    fn check_byte_order_mark(&mut self, text: &[u8]) {
        let start = text::body_start(text);
        let is_on_first_line =
            |entry: &Entry| text::line_start(text, entry.key_span.start) == start;
        if start > 0 && self.entries.first().is_some_and(is_on_first_line) {
            let message = "a byte order mark spoils the first key, so the game ignores it";
            self.problems.insert(0, Problem::byte_order_mark(message));
        }
    }

    /// The same text, as the game takes it in a file at this path.
    pub(crate) fn in_file(mut self, path: &FilePath, text: &[u8]) -> Self {
        let is_heading = |line: Span| text[line].trim_ascii_start().starts_with(b"[");
        let has_name = self.entry(pawn_key::NAME.name()).is_some();
        // Nothing tells where a file that was opened by itself belongs.
        self.role = if path.file_name().eq_ignore_ascii_case("characters.cfg") {
            Role::Roster
        } else if path.folder() == folders::NPC_TYPES || !path.is_in_game() {
            Role::NpcType
        } else if has_name && !text::lines(text).any(is_heading) {
            Role::Misplaced
        } else {
            Role::Other
        };
        if !self.has_npc_keys() {
            self.problems.clear();
        }
        self
    }

    pub fn is_roster(&self) -> bool {
        self.role == Role::Roster
    }

    /// Whether its keys are an NPC type's, even if the game does not read them where it lies.
    pub fn has_npc_keys(&self) -> bool {
        matches!(self.role, Role::NpcType | Role::Misplaced)
    }

    pub fn is_misplaced(&self) -> bool {
        self.role == Role::Misplaced
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries
            .iter()
            .rfind(|entry| canonical(&entry.key) == canonical(key))
    }

    pub fn name(&self) -> Option<&str> {
        if self.role != Role::NpcType {
            return None;
        }
        self.get(pawn_key::NAME).filter(|name| !name.is_empty())
    }

    pub(crate) fn properties(&self) -> Vec<Property> {
        let last: HashMap<&str, &Entry> = self
            .entries
            .iter()
            .map(|entry| (canonical(&entry.key), entry))
            .collect();
        let known = FIELDS.iter().map(|field| field.key);
        let written = self.entries.iter().map(|entry| canonical(&entry.key));

        let mut properties = Vec::new();
        for key in distinct(known.chain(written)) {
            let field = field_of(key);
            let value = last.get(key).map(|entry| match field.kind {
                ValueKind::Toggle => is_on(&entry.value).to_string(),
                _ => entry.value.clone(),
            });
            properties.push(Property {
                key: key.to_owned(),
                ..Property::new(field, value)
            });
        }
        properties
    }

    /// The splices that set `key` to `value`, or remove it for `None`. `text` is the pawn's file.
    pub(crate) fn set(
        &self,
        text: &[u8],
        key: &str,
        value: Option<&str>,
    ) -> Result<Vec<Splice>, Refusal> {
        let Some(value) = value else {
            return self.remove(text, key);
        };
        let old = self.entry(key);
        let Some(word) = spell_change(key, old, value)? else {
            return Ok(Vec::new());
        };

        let splice = match old {
            Some(entry) => Splice::replace(entry.value_span.clone(), word),
            None => self.insert(text, key, &word)?,
        };
        Ok(vec![splice])
    }

    fn remove(&self, text: &[u8], key: &str) -> Result<Vec<Splice>, Refusal> {
        if field_of(key).required {
            refuse!("`{key}` cannot be left out");
        }
        let all = self
            .entries
            .iter()
            .filter(|entry| canonical(&entry.key) == canonical(key));
        let spans = all.map(|entry| entry.key_span.start..entry.value_span.end);
        Ok(text::remove_entries(text, spans))
    }

    /// Adds a line after the last key of its group, laid out as that one is.
    fn insert(&self, text: &[u8], key: &str, word: &str) -> Result<Splice, Refusal> {
        if key.trim().is_empty() {
            refuse!("a key cannot be empty");
        }
        if key.contains(|c: char| c == '=' || c.is_whitespace() || c.is_control())
            || key.starts_with([';', '#'])
        {
            refuse!("a key cannot hold `=` or a space, or start like a comment");
        }

        let group = field_of(key).group;
        let last_of_group = self
            .entries
            .iter()
            .rfind(|entry| field_of(&entry.key).group == group);
        let Some(above) = last_of_group.or(self.entries.last()) else {
            return Ok(text::append_line(text, format!("{key}={word}").as_bytes()));
        };

        let indent = text::indentation(text, above.key_span.start);
        let equals = &text[above.key_span.end..above.value_span.start];
        let line = [indent, key.as_bytes(), equals, word.as_bytes()].concat();
        Ok(text::insert_line_after(text, above.key_span.start, &line))
    }
}

/// What to write for `value`; `None` if the old entry already says that.
fn spell_change(key: &str, old: Option<&Entry>, value: &str) -> Result<Option<String>, Refusal> {
    let kind = field_of(key).kind;
    let old = old.map(|entry| entry.value.as_str());
    match kind.parse(value)? {
        Value::Numbers(numbers) => {
            let old_number = old.and_then(|old| number::whole_float(old.as_bytes()));
            let is_new = old_number != Some(numbers[0] as f32);
            Ok(is_new.then(|| kind.spell(&numbers, "")))
        }
        Value::Toggle(on) => {
            let is_new = old.map(is_on) != Some(on);
            Ok(is_new.then(|| u8::from(on).to_string()))
        }
        Value::Text(_) | Value::List(_) => {
            let is_one_word = !value.is_empty() && !value.contains(char::is_whitespace);
            if key == pawn_key::NAME.name() && !is_one_word {
                refuse!("an NPC's name is one word, or no `npc` line can name it");
            }
            if let ValueKind::Choice(choices) = kind
                && !choices.contains(&value)
            {
                refuse!("`{key}` is {}", choices.join(" or "));
            }
            // An equal value is left alone: bytes that are not UTF-8 would not survive being written back.
            let is_new = old != Some(value);
            Ok(is_new.then(|| value.trim().to_owned()))
        }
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
    if field.key.is_empty() || value.is_empty() {
        return None;
    }

    let mut later_words = value.split_whitespace().skip(1);
    let has_comment = later_words.any(|word| word.starts_with([';', '#']));
    let why = match field.kind {
        _ if has_comment => {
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
