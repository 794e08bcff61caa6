//! A monster's file that names a base and holds only its factors and its changes.

mod factors;
mod writing;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::factors::Factors;
pub(crate) use self::factors::resize;
use super::{Element, Monster, VERSION, element::address_of, is_default};
use crate::base::Refusal;
use crate::base::text::Span;
use crate::format::Reference;
use crate::format::ron_text::patch::{Patch, Paths};
use crate::format::ron_text::{self, Node, tree_of};
use crate::schema::field::{Field, Property};
use crate::schema::problem::excerpt;
use crate::schema::{NameKind, Problem, Rule, rules};

const CHANGES: &str = "changes";
const MAX_CHANGES: usize = 4096;

const BASE: Field = Field::reference("base", "Base", NameKind::Monster)
    .required()
    .group("Variant")
    .help("The monster that this one follows in all that it does not change.");

const PATHS: Paths = Paths {
    name_of,
    implied: "definition",
};

/// An element goes by its id, a key as `head@0.5`, and an animation as `idle` or `cleave/windup`.
fn name_of(entry: &Node) -> Option<String> {
    if let Some(id) = entry.text("id") {
        return Some(id.into_owned());
    }
    if let Some((joint, time)) = entry.text("joint").zip(entry.text("time")) {
        return Some(format!("{joint}@{time}"));
    }
    let state = entry.text("state")?;
    Some(match entry.text("attack") {
        Some(attack) => format!("{attack}/{state}"),
        None => state.into_owned(),
    })
}

/// All of the file but its changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Header {
    version: u32,
    id: String,
    base: String,
    #[serde(default, skip_serializing_if = "is_default")]
    factors: Factors,
}

/// What the project has for a variant's base.
#[derive(Clone, Debug)]
pub(crate) enum Link {
    To(Arc<Monster>),
    Broken(&'static Rule, String),
}

impl Link {
    pub fn missing(base: &str) -> Self {
        let base = excerpt(base.as_bytes());
        let message = format!("there is no monster `{base}` in the project");
        Self::Broken(&rules::MISSING_BASE, message)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::To(own), Self::To(other)) => Arc::ptr_eq(own, other),
            (Self::Broken(_, own), Self::Broken(_, other)) => own == other,
            _ => false,
        }
    }
}

/// One of a variant's changes.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: String,
    /// Such as `40, not 28`, or `added`.
    pub summary: String,
    /// In the resolved monster, with lists by index.
    address: String,
    span: Span,
}

impl Difference {
    /// Whether it changes this element of the resolved monster, or something in it.
    pub fn concerns(&self, element: Element) -> bool {
        self.overlaps(&address_of(&element.indexed_path()))
    }

    pub(super) fn is_in(&self, element: Element) -> bool {
        is_within(&self.address, &address_of(&element.indexed_path()))
    }

    fn overlaps(&self, address: &str) -> bool {
        is_within(address, &self.address) || is_within(&self.address, address)
    }
}

fn is_within(address: &str, outer: &str) -> bool {
    let rest = address.strip_prefix(outer);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn summary(patch: &Patch, inherited: Option<&Node>) -> String {
    let short = |node: &Node| {
        node.spelled()
            .map(|text| excerpt(text.as_bytes()).to_string())
    };
    let Some(value) = patch.value() else {
        return match inherited.and_then(short) {
            Some(inherited) => format!("the default, not {inherited}"),
            None => "removed".to_owned(),
        };
    };
    match (short(value), inherited.map(short)) {
        (Some(value), Some(Some(inherited))) => format!("{value}, not {inherited}"),
        (Some(value), _) => value,
        (None, Some(_)) => "replaced".to_owned(),
        (None, None) => "added".to_owned(),
    }
}

#[derive(Debug)]
pub(crate) struct Variant {
    header: Header,
    patches: Vec<Patch>,
    pub link: Link,
    /// One for each patch, once it has been resolved.
    pub differences: Vec<Difference>,
    id_span: Span,
    base_span: Span,
    /// Of the base's name, without its quotes; `None` if it is spelled with escapes.
    base_name_span: Option<Span>,
}

impl Variant {
    pub fn is_written_in(tree: &Node) -> bool {
        tree.has(BASE.key) && !tree.has(PATHS.implied)
    }

    /// The text of a variant that differs in nothing, and has yet to be given an id.
    pub fn blank_text(base: &str) -> Result<String, Refusal> {
        ron_text::write(&Header {
            version: VERSION,
            id: String::new(),
            base: base.to_owned(),
            factors: Factors::default(),
        })
    }

    /// Its base is missing until it is linked. `None` if it cannot be used.
    pub fn read(bytes: &[u8], problems: &mut Vec<Problem>) -> Option<Self> {
        let reading = ron_text::read::<Header>(bytes);
        let tree = reading.tree?;
        let changes_span = tree.span_of(CHANGES);
        let is_about_changes =
            |it: &Problem| it.rule == &rules::UNKNOWN_KEY && it.span == changes_span;
        problems.extend(
            reading
                .problems
                .into_iter()
                .filter(|it| !is_about_changes(it)),
        );
        let header = reading.value?;

        let patches = Patch::all_in(&tree, CHANGES);
        let flaw = match &patches {
            None => Some((CHANGES, "`changes` must be a map, in braces".to_owned())),
            Some(patches) if patches.len() > MAX_CHANGES => Some((
                CHANGES,
                format!("a variant holds at most {MAX_CHANGES} changes"),
            )),
            Some(_) => header.factors.flaw(),
        };
        if let Some((key, message)) = flaw {
            problems.push(Problem::new(&rules::BAD_VALUE, tree.span_of(key), message));
            return None;
        }

        let base_span = tree.span_of(BASE.key);
        let quoted = format!("\"{}\"", header.base);
        let is_plain = bytes[base_span.clone()].ends_with(quoted.as_bytes());
        Some(Self {
            link: Link::missing(&header.base),
            patches: patches?,
            differences: Vec::new(),
            id_span: tree.span_of("id"),
            base_name_span: is_plain.then(|| base_span.end + 1 - quoted.len()..base_span.end - 1),
            base_span,
            header,
        })
    }

    pub fn id(&self) -> &str {
        &self.header.id
    }

    pub fn base(&self) -> &str {
        &self.header.base
    }

    /// What it would be without its changes. It has no NPC type, or an export would overwrite the base's.
    pub fn inherited(&self, base: &Monster) -> Monster {
        let mut monster = base.clone();
        self.header.factors.apply(&mut monster);
        monster.definition.id.clone_from(&self.header.id);
        monster.rig.npc = None;
        monster
    }

    /// The base with the factors applied, and then the changes.
    pub fn resolve(&mut self, problems: &mut Vec<Problem>) -> Option<Monster> {
        let inherited = match &self.link {
            Link::To(base) => self.inherited(base),
            Link::Broken(rule, message) => {
                problems.push(Problem::new(rule, self.base_span.clone(), message.clone()));
                return None;
            }
        };
        if self.patches.is_empty() {
            return Some(inherited);
        }

        let base_tree = tree_of(&inherited).ok()?;
        let mut tree = base_tree.clone();
        let applied = PATHS.apply(&mut tree, &self.patches);
        for (patch, is_applied) in self.patches.iter().zip(applied) {
            let path = patch.path();
            let summary = if is_applied {
                summary(patch, PATHS.get(&base_tree, &path))
            } else {
                problems.push(self.stale_change(patch));
                "not in the base".to_owned()
            };
            self.differences.push(Difference {
                summary,
                address: PATHS.address(&tree, &path),
                span: patch.span.clone(),
                path,
            });
        }

        let mut unknown = Vec::new();
        let monster = tree.to_value::<Monster>(&mut unknown);
        for address in unknown {
            let key = excerpt(address.rsplit('.').next().unwrap_or_default().as_bytes());
            let message = format!("`{key}` is not a key here");
            problems.push(Problem::new(
                &rules::UNKNOWN_KEY,
                self.span_of(&address),
                message,
            ));
        }
        match monster {
            Ok(mut monster) => {
                monster.definition.id = inherited.definition.id;
                Some(monster)
            }
            Err((address, message)) => {
                problems.push(Problem::new(
                    &rules::BAD_VALUE,
                    self.span_of(&address),
                    message,
                ));
                None
            }
        }
    }

    fn stale_change(&self, patch: &Patch) -> Problem {
        let path = patch.path();
        let base = excerpt(self.base().as_bytes());
        let message = format!("`{base}` has no `{}` to change", excerpt(path.as_bytes()));
        Problem::new(&rules::STALE_CHANGE, patch.span.clone(), message)
    }

    /// The change that gives the resolved monster what it has at `address`, if one does.
    pub fn own_span_of(&self, address: &str) -> Option<Span> {
        let mut latest_first = self.differences.iter().rev();
        Some(latest_first.find(|it| it.overlaps(address))?.span.clone())
    }

    /// What is inherited is written on the line that names the base.
    pub fn span_of(&self, address: &str) -> Span {
        if address == address_of("id") {
            return self.id_span.clone();
        }
        self.own_span_of(address).unwrap_or(self.base_span.clone())
    }

    pub fn is_inherited(&self, span: &Span) -> bool {
        *span == self.base_span
    }

    /// The change whose text holds `offset`.
    pub fn difference_at(&self, offset: usize) -> Option<&Difference> {
        let mut differences = self.differences.iter();
        differences.find(|it| (it.span.start..=it.span.end).contains(&offset))
    }

    pub fn reference(&self) -> Reference {
        let start = self.base_span.start;
        Reference {
            kind: NameKind::Monster,
            name: self.header.base.clone(),
            span: self.base_name_span.clone().unwrap_or(start..start),
            item: None,
            key: BASE.key,
            is_implicit: self.base_name_span.is_none(),
            when_missing: None,
        }
    }

    /// The base and the factors.
    pub fn properties(&self) -> Vec<Property> {
        let mut properties = vec![Property::new(BASE, Some(self.header.base.clone()))];
        for (field, factor) in factors::FIELDS.into_iter().zip(self.header.factors.all()) {
            properties.push(Property::new(
                field,
                (factor != 1.0).then(|| factor.to_string()),
            ));
        }
        properties
    }

    pub fn is_own_key(key: &str) -> bool {
        key == BASE.key || factors::FIELDS.iter().any(|field| field.key == key)
    }
}
