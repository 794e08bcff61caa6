//! One revision of a `.monster.ron`: its monster, its problems and the ids of its elements.

use std::collections::HashMap;
use std::sync::Arc;

use super::element::address_of;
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
    problems: Vec<Problem>,
    ids: HashMap<Element, ItemId>,
    elements: HashMap<ItemId, Element>,
}

/// A problem, and the element that it is in.
type Located = (Problem, Option<Element>);

/// The monster and its tree, if it can be used, and the problems.
fn parse(bytes: &[u8]) -> (Option<(Monster, Node)>, Vec<Located>) {
    let Reading {
        value,
        problems,
        tree,
    } = ron_text::read::<Monster>(bytes);
    let mut problems: Vec<_> = problems
        .into_iter()
        .map(|problem| (problem, None))
        .collect();
    let Some(tree) = tree else {
        return (None, problems);
    };
    if let Some(version) = tree
        .number("version")
        .filter(|&version| version > f64::from(VERSION))
    {
        let message =
            format!("the file is version {version}, and this editor reads up to version {VERSION}");
        return (
            None,
            vec![(
                Problem::new(&rules::NEWER_VERSION, tree.span_of("version"), message),
                None,
            )],
        );
    }
    let non_finite = tree.non_finite_numbers();
    let mut is_usable = non_finite.is_empty();
    let not_finite = |span| {
        (
            Problem::new(&rules::BAD_VALUE, span, "a number must be finite"),
            None,
        )
    };
    problems.extend(non_finite.into_iter().map(not_finite));
    if let Some(monster) = &value {
        let too_many = validate::limits(monster);
        is_usable &= too_many.is_empty();
        let flaws = if too_many.is_empty() {
            validate::monster(monster)
        } else {
            too_many
        };
        problems.extend(flaws.into_iter().map(|flaw| {
            (
                Problem::new(flaw.rule, tree.span_of(&flaw.address()), flaw.message),
                flaw.element,
            )
        }));
    }
    (value.filter(|_| is_usable).zip(Some(tree)), problems)
}

impl MonsterFile {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        Self::default().reread(bytes, &mut None)
    }

    /// The revision after this one. `ids` is as in `Document::spliced`.
    pub(crate) fn reread(&self, bytes: &[u8], ids: &mut Option<Vec<ItemId>>) -> Self {
        let own_elements = self.monster.iter().flat_map(|monster| monster.elements());
        let restored = ids.replace(
            own_elements
                .filter_map(|element| self.item(element))
                .collect(),
        );
        let (read, problems) = parse(bytes);
        let (read, tree) = read.unzip();
        let ids = read.as_ref().map_or_else(
            || self.ids.clone(),
            |monster| self.ids_for(monster, restored),
        );
        let in_item = |(problem, element): (Problem, Option<Element>)| Problem {
            item: element
                .filter(|_| read.is_some())
                .and_then(|element| ids.get(&element).copied()),
            ..problem
        };
        Self {
            problems: problems.into_iter().map(in_item).collect(),
            tree,
            monster: read.map(Arc::new).or_else(|| self.monster.clone()),
            elements: ids.iter().map(|(&element, &id)| (id, element)).collect(),
            ids,
        }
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
        match &self.monster {
            Some(monster) if self.tree.is_some() => Ok(monster),
            _ => refuse!("the file cannot be read as a monster; mend its problems first"),
        }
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
        let path = element
            .map(Element::indexed_path)
            .into_iter()
            .chain((!key.is_empty()).then(|| key.to_owned()));
        Some(
            self.tree
                .as_ref()?
                .span_of(&address_of(&path.collect::<Vec<_>>().join("."))),
        )
    }

    pub(crate) fn span_of(&self, item: ItemId) -> Option<Span> {
        self.span_in(Some(self.element(item)?), "")
    }

    /// The model and the NPC type that the monster names.
    pub(crate) fn references(&self) -> Vec<Reference> {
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
        model.into_iter().chain([npc]).collect()
    }

    /// The innermost element whose text holds `offset`.
    pub(crate) fn item_at(&self, offset: usize) -> Option<ItemId> {
        let holds = |&(&element, _): &(&Element, &ItemId)| {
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
        match item.map(|item| self.element(item)) {
            Some(None) => Vec::new(),
            element => monster.properties(element.flatten()),
        }
    }
}
