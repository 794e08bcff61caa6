//! Proposes a free name that is spelled like those that the project already has.
//!
//! A name is read as a prefix, a number or a tag for the place, its own words, and a last number,
//! of which only the words must be there: `Sektor_03_Yard`, `Trigger_S02_Gate`, `rifle_01`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::structure::{sectors_of, world_of};
use crate::base::FileId;
use crate::base::naming::words;
use crate::base::path::check_file_name;
use crate::format::ozls::{PLAYER_NAME, check_name, def_key};
use crate::project::Files;
use crate::project::lookup::{def_of, mission_in};
use crate::schema::names::{MAX_OBJECTIVE_BYTES, SERVER_ITEMS};
use crate::schema::{DefType, NameKind, Namespace};

/// The words to give when nothing is known of what a name is for.
pub const UNTITLED: &str = "Untitled";
/// The game's network field holds this many bytes of a mission's name. Others are kept as short.
const MAX_BYTES: usize = 39;
/// A longer prefix or tag would leave an objective's words no room.
const MAX_LEAD_BYTES: usize = 10;
/// Objectives often begin with these, which say nothing of the place.
const VERBS: [&str; 2] = ["kill", "collect"];

/// A free name for a def, made of `words`, such as "gate message".
pub fn propose(files: &Files, def_type: DefType, words: &str) -> String {
    propose_near(files, NameKind::Def(def_type), words, None)
}

/// A free name for a def, a world or an NPC type. `near` is the world, mission or sector that it is
/// for, whose own names may have a tag or a numbering.
pub fn propose_near(files: &Files, kind: NameKind, text: &str, near: Option<FileId>) -> String {
    let mut pattern = Pattern::of(&names_of(files, kind));
    if let Some(near) = near {
        let neighbours = Pattern::of(&missions_beside(files, kind, near));
        if neighbours.prefix.is_some() {
            pattern = neighbours;
        }
        pattern.tag = tag_of(files, kind, near);
    }

    let mut own_words = words(text);
    own_words.retain(|word| !pattern.leads_with(word));
    // Such as no words at all, a number, or a name that Windows keeps for itself.
    let plain = pattern.spell(&own_words, 1, MAX_BYTES);
    if own_words.is_empty() || check_name(&plain).is_err() || check_file_name(&plain).is_err() {
        own_words.insert(0, "new".to_owned());
    }
    if pattern.is_wordless && text == UNTITLED {
        own_words.clear();
    }

    first_free(files, |attempt| {
        pattern.spell(&own_words, attempt, max_bytes(kind))
    })
}

/// A free name for a copy: the original's, with a number at its end or with the next such number.
pub fn propose_copy(files: &Files, kind: NameKind, original: &str) -> String {
    let numbered = original.rsplit_once('_').filter(|(_, it)| is_number(it));
    let (stem, number) = numbered.unwrap_or((original, "1"));
    let digits = number.len();
    let number: usize = number.parse().unwrap_or(1);
    first_free(files, |attempt| {
        let ending = format!("_{:0digits$}", number + attempt);
        let end = stem.floor_char_boundary(max_bytes(kind).saturating_sub(ending.len()));
        format!("{}{ending}", &stem[..end])
    })
}

fn max_bytes(kind: NameKind) -> usize {
    if kind == NameKind::Def(DefType::Objective) {
        MAX_OBJECTIVE_BYTES
    } else {
        MAX_BYTES
    }
}

/// `spell` must give another name for each attempt, from 1.
fn first_free(files: &Files, spell: impl Fn(usize) -> String) -> String {
    let taken = taken_names(files);
    // A monster mentions the NPC type that it will export to, which is no reason to avoid the name.
    let is_monster = |file| files.get(file).is_some_and(|it| it.monster().is_some());
    // A name that something mentions would give that a meaning which nobody asked for.
    let is_free = |name: &String| {
        !taken.contains(&name.to_lowercase())
            && files.index().mentioning(name).all(is_monster)
            && files.named(&format!("{name}.ozls")).next().is_none()
    };
    (1..).map(spell).find(is_free).unwrap_or_default()
}

/// In lower case, since names become file names and Windows ignores case.
fn taken_names(files: &Files) -> HashSet<String> {
    [Namespace::Def, Namespace::World, Namespace::Npc]
        .into_iter()
        .flat_map(|namespace| files.index().all(namespace))
        .map(|(name, _)| name)
        .chain(SERVER_ITEMS)
        .chain([PLAYER_NAME])
        .map(str::to_lowercase)
        .collect()
}

fn names_of(files: &Files, kind: NameKind) -> Vec<&str> {
    let index = files.index();
    if let NameKind::Def(def_type) = kind {
        return index.defs_of(def_type).map(|(name, _)| name).collect();
    }
    let namespace = if kind == NameKind::World {
        Namespace::World
    } else {
        Namespace::Npc
    };
    index.all(namespace).map(|(name, _)| name).collect()
}

/// For a new mission, those of the sector that `near` is, or is in.
fn missions_beside(files: &Files, kind: NameKind, near: FileId) -> Vec<&str> {
    let Some(def) = def_of(files, near).filter(|_| kind == NameKind::Def(DefType::Mission)) else {
        return Vec::new();
    };
    let sector = sectors_of(files, def.name()).first().copied();
    let sector = sector.and_then(|file| def_of(files, file)).unwrap_or(def);
    sector.get(def_key::MISSIONS).collect()
}

/// What the triggers and objectives of a world have in their names to say that they belong there.
fn tag_of(files: &Files, kind: NameKind, near: FileId) -> Option<String> {
    let kinds = [DefType::Trigger, DefType::Objective].map(NameKind::Def);
    if !kinds.contains(&kind) {
        return None;
    }
    let world = world_of(files, near).unwrap_or(near);
    let world_name = files.get(world)?.path().world_folder()?;
    let documents = [Some(world), mission_in(files, world_name)];
    let references = documents
        .into_iter()
        .filter_map(|file| files.get(file?))
        .flat_map(|document| document.references());

    let used: Vec<_> = references.filter(|it| kinds.contains(&it.kind)).collect();
    let mut tags = Vec::new();
    for used_kind in kinds {
        let pattern = Pattern::of(&names_of(files, used_kind));
        let of_kind = used.iter().filter(|it| it.kind == used_kind);
        let names: BTreeSet<&str> = of_kind.map(|it| it.name.as_str()).collect();
        tags.extend(names.into_iter().filter_map(|name| pattern.tag_in(name)));
    }

    let (tag, count) = commonest(tags)?;
    let folded = tag.to_lowercase();
    let names_the_place = count > 1
        || world_name.to_lowercase().contains(&folded)
        || tag.contains(|letter: char| letter.is_ascii_digit());
    (names_the_place && !VERBS.contains(&folded.as_str())).then(|| tag.to_owned())
}

fn commonest<'a>(all: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for text in all {
        *counts.entry(text).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}

fn segments(name: &str) -> Vec<&str> {
    name.split(['_', '-']).collect()
}

fn is_number(segment: &str) -> bool {
    segment.len() <= 4 && segment.parse::<u32>().is_ok()
}

fn is_fit_to_lead(segment: &str) -> bool {
    segment.len() <= MAX_LEAD_BYTES
        && segment.starts_with(char::is_alphabetic)
        && segment.chars().all(char::is_alphanumeric)
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Lower,
    Upper,
    Capitalised,
}

impl Case {
    /// `word` is in lower case.
    fn apply(self, word: &str) -> String {
        match self {
            Self::Lower => word.to_owned(),
            Self::Upper => word.to_uppercase(),
            Self::Capitalised => {
                let mut letters = word.chars();
                let first = letters.next().into_iter().flat_map(char::to_uppercase);
                first.chain(letters).collect()
            }
        }
    }
}

struct Pattern {
    prefix: Option<String>,
    /// The next of the numbers that follow the prefix, with their leading zeros.
    serial: Option<String>,
    /// Whether all names are only the prefix and a number, as `Level_02` is.
    is_wordless: bool,
    tag: Option<String>,
    case: Case,
    separator: &'static str,
    /// Whether words are run together, as in `GorgeWatch`.
    joins_words: bool,
    /// Whether most names have more than one segment.
    is_segmented: bool,
    /// The digits of the number that most names end with.
    ending_digits: Option<usize>,
}

impl Pattern {
    fn of(names: &[&str]) -> Self {
        let count = |test: &dyn Fn(&str) -> bool| names.iter().filter(|it| test(it)).count();
        let is_most = |count: usize| count * 2 > names.len();

        let case = if is_most(count(&|name| !name.contains(char::is_uppercase))) {
            Case::Lower
        } else if is_most(count(&|name| !name.contains(char::is_lowercase))) {
            Case::Upper
        } else {
            Case::Capitalised
        };
        let has_hyphens = count(&|name| name.contains('-')) > count(&|name| name.contains('_'));

        let split: Vec<Vec<&str>> = names.iter().map(|name| segments(name)).collect();
        let segmented: Vec<&[&str]> = split
            .iter()
            .map(Vec::as_slice)
            .filter(|it| it.len() > 1)
            .collect();
        let is_word_and_number = |name: &[&str]| matches!(name, [_, number] if is_number(number));
        let is_wordless = split
            .iter()
            .all(|it| is_word_and_number(it) && it[0] == split[0][0]);
        // In `rifle_01` beside `smg_01`, the first segment is the name's own word.
        let may_have_prefix = segmented
            .iter()
            .filter(|it| is_wordless || !is_word_and_number(it));
        let prefix = commonest(may_have_prefix.map(|it| it[0]))
            .filter(|&(first, count)| is_most(count) && (count > 1 || names_a_type(first)))
            .map(|(first, _)| first)
            .filter(|first| is_fit_to_lead(first))
            .filter(|first| !VERBS.contains(&first.to_lowercase().as_str()));

        let with_prefix = segmented.iter().filter(|it| Some(it[0]) == prefix);
        let serials: Vec<&str> = with_prefix
            .map(|it| it[1])
            .filter(|it| is_number(it))
            .collect();
        let serial = is_most(serials.len()).then(|| next_serial(&serials));
        let endings: Vec<&str> = segmented
            .iter()
            .filter_map(|it| it.last().copied().filter(|it| is_number(it)))
            .collect();
        // Half is enough, since a thing of which there is only one often goes without a number.
        let is_numbered = serial.is_none() && endings.len() > 1 && endings.len() * 2 >= names.len();
        let ending_digits = endings.iter().map(|it| it.len()).min();

        let own_segments = |name: &str| segments(name).len() - usize::from(prefix.is_some());
        let run_together = count(&|name| segments(name).into_iter().any(has_inner_capital));
        let kept_apart = count(&|name| own_segments(name) > 1);
        Self {
            prefix: prefix.map(str::to_owned),
            is_wordless: is_wordless && serial.is_some(),
            serial,
            tag: None,
            case,
            separator: if has_hyphens { "-" } else { "_" },
            joins_words: case == Case::Capitalised && (run_together > 0 || kept_apart == 0),
            is_segmented: is_most(segmented.len()),
            ending_digits: ending_digits.filter(|_| is_numbered),
        }
    }

    /// The segment between the prefix and the name's own words.
    fn tag_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let mut segments = segments(name);
        if segments.first().copied() == self.prefix.as_deref() {
            segments.remove(0);
        }
        let [tag, words, ..] = segments[..] else {
            return None;
        };
        (is_fit_to_lead(tag) && !is_number(words)).then_some(tag)
    }

    fn leads_with(&self, word: &str) -> bool {
        let mut leads = self.prefix.iter().chain(&self.tag);
        leads.any(|lead| lead.to_lowercase() == word)
    }

    /// Each attempt after the first gives another name.
    fn spell(&self, words: &[String], attempt: usize, max_bytes: usize) -> String {
        // With one world's names alone to go by, its tag passes for the prefix.
        let tag = self.tag.as_ref().filter(|_| self.tag != self.prefix);
        let leads = self.prefix.iter().chain(&self.serial).chain(tag);
        let mut segments: Vec<String> = leads.cloned().collect();

        let mut words: Vec<String> = words.iter().map(|it| self.case.apply(it)).collect();
        if segments.is_empty() && self.is_segmented && words.len() > 1 {
            segments.push(words.remove(0));
        }
        segments.push(words.join(if self.joins_words { "" } else { self.separator }));

        let ending = match self.ending_digits {
            Some(digits) => format!("{}{attempt:0digits$}", self.separator),
            None if attempt > 1 => format!("{}{attempt}", self.separator),
            None => String::new(),
        };
        let name = segments.join(self.separator);
        let end = name.floor_char_boundary(max_bytes.saturating_sub(ending.len()));
        format!("{}{ending}", name[..end].trim_end_matches(self.separator))
    }
}

fn names_a_type(segment: &str) -> bool {
    DefType::all().any(|it| it.schema().keyword.eq_ignore_ascii_case(segment))
}

fn has_inner_capital(segment: &str) -> bool {
    let mut pairs = segment.chars().zip(segment.chars().skip(1));
    pairs.any(|(before, letter)| before.is_lowercase() && letter.is_uppercase())
}

fn next_serial(serials: &[&str]) -> String {
    let highest = serials.iter().filter_map(|it| it.parse::<u32>().ok()).max();
    let digits = serials.iter().map(|it| it.len()).min().unwrap_or(1);
    format!("{:0digits$}", highest.unwrap_or(0) + 1)
}
