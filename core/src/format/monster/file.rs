//! One revision of a `.monster.ron`: its monster, its problems and the ids of its elements.

use std::collections::HashMap;
use std::sync::Arc;

use super::attachment::MODEL_KEY;
use super::element::address_of;
use super::variant::{Difference, Link, Variant};
use super::{Element, Monster, VERSION, validate};
use crate::base::text::Span;
use crate::base::{ItemId, Refusal};
use crate::format::Reference;
use crate::format::ron_text::{self, Node, Reading};
use crate::refuse;
use crate::schema::field::Property;
use crate::schema::{NameKind, Problem, rules};

#[derive(Debug, Default)]
pub struct MonsterFile {
    monster: Option<Arc<Monster>>,
    /// `None` unless `monster` is what the text holds now.
    tree: Option<Node>,
    /// If the text is a variant's. `monster` is then the resolved one.
    variant: Option<Box<Variant>>,
    problems: Vec<Problem>,
    ids: HashMap<Element, ItemId>,
    elements: HashMap<ItemId, Element>,
}

/// What a text holds, before its elements have ids.
#[derive(Default)]
struct Parsed {
    /// The monster and its tree, if it can be used.
    usable: Option<(Monster, Node)>,
    variant: Option<Box<Variant>>,
    /// Each with the element that it is in.
    problems: Vec<(Problem, Option<Element>)>,
}

/// `link_for` gives what is known of a variant's base, by its id.
fn parse(bytes: &[u8], link_for: impl FnOnce(&str) -> Link) -> Parsed {
    let Reading {
        mut value,
        mut problems,
        tree,
    } = ron_text::read::<Monster>(bytes);
    let mut parsed = Parsed::default();
    if let Some(problem) = tree.as_ref().and_then(newer_version) {
        // A newer format's other problems would be only our misreading of it.
        parsed.problems.push((problem, None));
        return parsed;
    }
    if tree.as_ref().is_some_and(Variant::is_written_in) {
        problems.clear();
        parsed.variant = Variant::read(bytes, &mut problems).map(Box::new);
        value = parsed.variant.as_mut().and_then(|variant| {
            variant.link = link_for(variant.base());
            variant.resolve(&mut problems)
        });
    }
    for problem in problems {
        parsed.problems.push((problem, None));
    }
    let Some(tree) = tree else {
        return parsed;
    };

    let non_finite = tree.non_finite_numbers();
    let is_finite = non_finite.is_empty();
    for span in non_finite {
        let problem = Problem::new(&rules::BAD_VALUE, span, "a number must be finite");
        parsed.problems.push((problem, None));
    }
    let Some(monster) = value else {
        return parsed;
    };

    let over_limits = validate::limits(&monster);
    let is_within_limits = over_limits.is_empty();
    let flaws = if is_within_limits {
        validate::monster(&monster)
    } else {
        over_limits
    };
    for flaw in flaws {
        let span = span_of(&tree, parsed.variant.as_deref(), &flaw.address());
        let problem = Problem::new(flaw.rule, span, flaw.message);
        parsed.problems.push((problem, flaw.element));
    }

    if is_finite && is_within_limits {
        parsed.usable = Some((monster, tree));
    }
    parsed
}

fn span_of(tree: &Node, variant: Option<&Variant>, address: &str) -> Span {
    match variant {
        Some(variant) => variant.span_of(address),
        None => tree.span_of(address),
    }
}

fn newer_version(tree: &Node) -> Option<Problem> {
    let version = tree
        .number("version")
        .filter(|&version| version > f64::from(VERSION))?;
    let span = tree.span_of("version");
    let message =
        format!("the file is version {version}, and this editor reads up to version {VERSION}");
    Some(Problem::new(&rules::NEWER_VERSION, span, message))
}

fn key_counts(monster: &Monster) -> impl Iterator<Item = usize> {
    monster.rig.animations.iter().map(|it| it.keys.len())
}

impl MonsterFile {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        Self::default().reread(bytes, &mut None)
    }

    /// The revision after this one. `ids` is as in `Document::spliced`.
    pub(crate) fn reread(&self, bytes: &[u8], ids: &mut Option<Vec<ItemId>>) -> Self {
        self.read_next(bytes, ids, |base| match self.variant() {
            Some(variant) if variant.base() == base => variant.link.clone(),
            _ => Link::missing(base),
        })
    }

    /// The same text, which is a variant's, over another revision of its base.
    pub(crate) fn linked_to(&self, bytes: &[u8], link: Link) -> Self {
        self.read_next(bytes, &mut None, |_| link)
    }

    fn read_next(
        &self,
        bytes: &[u8],
        ids: &mut Option<Vec<ItemId>>,
        link_for: impl FnOnce(&str) -> Link,
    ) -> Self {
        let restored = ids.take();
        *ids = Some(self.items_in_file_order());

        let Parsed {
            usable,
            variant,
            problems,
        } = parse(bytes, link_for);
        let Some((monster, tree)) = usable else {
            // The last usable monster stays, with its ids, until the text can be read again.
            return Self {
                monster: self.monster.clone(),
                tree: None,
                variant,
                problems: problems.into_iter().map(|(problem, _)| problem).collect(),
                ids: self.ids.clone(),
                elements: self.elements.clone(),
            };
        };

        let ids = self.ids_for(&monster, restored);
        let in_item = |(problem, element): (Problem, Option<Element>)| Problem {
            item: element.and_then(|element| ids.get(&element).copied()),
            ..problem
        };
        Self {
            monster: Some(Arc::new(monster)),
            tree: Some(tree),
            variant,
            problems: problems.into_iter().map(in_item).collect(),
            elements: ids.iter().map(|(&element, &id)| (id, element)).collect(),
            ids,
        }
    }

    fn items_in_file_order(&self) -> Vec<ItemId> {
        let elements = self.monster.iter().flat_map(|monster| monster.elements());
        elements.filter_map(|element| self.item(element)).collect()
    }

    fn ids_for(
        &self,
        monster: &Monster,
        restored: Option<Vec<ItemId>>,
    ) -> HashMap<Element, ItemId> {
        let elements = monster.elements();
        if let Some(restored) = restored.filter(|ids| ids.len() == elements.len()) {
            return elements.into_iter().zip(restored).collect();
        }

        let pairs = self
            .monster
            .iter()
            .flat_map(|old| monster.continued_from(old));
        let mut ids: HashMap<_, _> = pairs
            .filter_map(|(now, then)| Some((now, self.item(then)?)))
            .collect();
        for element in elements {
            ids.entry(element).or_insert_with(ItemId::fresh);
        }
        ids
    }

    /// While the text cannot be read, this is the last monster that could.
    pub fn monster(&self) -> Option<&Arc<Monster>> {
        self.monster.as_ref()
    }

    /// The monster that the text holds now, or why it holds none.
    pub fn current(&self) -> Result<&Arc<Monster>, Refusal> {
        Ok(self.current_with_tree()?.0)
    }

    pub(super) fn current_with_tree(&self) -> Result<(&Arc<Monster>, &Node), Refusal> {
        match (&self.monster, &self.tree) {
            (Some(monster), Some(tree)) => Ok((monster, tree)),
            _ => refuse!("the file cannot be read as a monster; mend its problems first"),
        }
    }

    pub(crate) fn variant(&self) -> Option<&Variant> {
        self.variant.as_deref()
    }

    /// A variant has one even while its base is missing.
    pub(crate) fn id(&self) -> Option<&str> {
        match self.variant() {
            Some(variant) => Some(variant.id()),
            None => Some(&self.monster()?.definition.id),
        }
    }

    /// The id of the monster that this one is a variant of.
    pub fn base(&self) -> Option<&str> {
        self.variant().map(Variant::base)
    }

    /// What a variant changes in its base, besides its factors.
    pub fn differences(&self) -> &[Difference] {
        self.variant().map_or(&[], |variant| &variant.differences)
    }

    pub fn element(&self, item: ItemId) -> Option<Element> {
        self.elements.get(&item).copied()
    }

    pub fn item(&self, element: Element) -> Option<ItemId> {
        self.ids.get(&element).copied()
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub(crate) fn span_in(&self, element: Option<Element>, key: &str) -> Option<Span> {
        let tree = self.tree.as_ref()?;
        let path = match element {
            Some(element) if key.is_empty() => element.indexed_path(),
            Some(element) => format!("{}.{key}", element.indexed_path()),
            None => key.to_owned(),
        };
        Some(span_of(tree, self.variant(), &address_of(&path)))
    }

    pub(crate) fn span_of(&self, item: ItemId) -> Option<Span> {
        self.span_in(Some(self.element(item)?), "")
    }

    /// What a variant inherits is named by its base, and not by it.
    pub(crate) fn references(&self) -> Vec<Reference> {
        let mut references = self.resolved_references();
        if let Some(variant) = self.variant() {
            references.retain(|reference| !variant.is_inherited(&reference.span));
            references.insert(0, variant.reference());
        }
        references
    }

    /// The models and the NPC type that the monster names.
    fn resolved_references(&self) -> Vec<Reference> {
        let Ok(monster) = self.current() else {
            return Vec::new();
        };
        let reference = |kind, key, name: String| Reference {
            kind,
            name,
            span: self.span_in(None, key).unwrap_or_default(),
            item: None,
            key,
            is_implicit: false,
            when_missing: None,
        };

        let mut npc = reference(NameKind::Npc, "rig.npc", monster.npc_name());
        if monster.rig.npc.is_none() {
            let id_start = self.span_in(None, "id").unwrap_or_default().start;
            npc = Reference {
                span: id_start..id_start,
                is_implicit: true,
                ..npc
            };
        }
        let source = &monster.definition.asset.source;
        let model = (!source.is_empty())
            .then(|| reference(NameKind::Asset, "asset.source", source.clone()));
        let attached = monster.attachments().map(|(index, attachment)| {
            let socket = Element::Socket(index);
            Reference {
                span: self.span_in(Some(socket), MODEL_KEY).unwrap_or_default(),
                item: self.item(socket),
                ..reference(NameKind::Asset, MODEL_KEY, attachment.model.clone())
            }
        });
        model.into_iter().chain(attached).chain([npc]).collect()
    }

    /// The innermost element whose text holds `offset`.
    pub(crate) fn item_at(&self, offset: usize) -> Option<ItemId> {
        let holds = |&(&element, _): &(&Element, &ItemId)| {
            if let Some(variant) = self.variant() {
                return variant
                    .difference_at(offset)
                    .is_some_and(|it| it.is_in(element));
            }
            self.span_in(Some(element), "")
                .is_some_and(|span| (span.start..=span.end).contains(&offset))
        };
        self.ids
            .iter()
            .filter(holds)
            .max_by_key(|(element, _)| element.parent().is_some())
            .map(|(_, &item)| item)
    }

    /// `monster` is this file's, or a preview of it.
    pub(crate) fn properties(&self, monster: &Monster, item: Option<ItemId>) -> Vec<Property> {
        let Some(item) = item else {
            return monster.properties(None);
        };
        match self.element(item) {
            // A preview in which keys have come or gone has another key in this one's place.
            Some(key @ Element::Key(..))
                if let Some(filed) = &self.monster
                    && !key_counts(filed).eq(key_counts(monster)) =>
            {
                filed.properties(Some(key))
            }
            Some(element) => monster.properties(Some(element)),
            None => Vec::new(),
        }
    }
}
