//! Keeps each variant resolved against its base. A variant gets a new revision when its base does,
//! so whatever follows revisions follows the base too.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::Files;
use crate::base::FileId;
use crate::format::monster::MonsterFile;
use crate::format::monster::variant::{Link, Variant};
use crate::schema::problem::excerpt;
use crate::schema::{NameKind, rules};

/// How many bases may lie above a variant.
const MAX_BASES: usize = 16;

impl Files {
    fn monster_file(&self, file: FileId) -> Option<&MonsterFile> {
        self.get(file)?.monster()
    }

    pub(crate) fn variant(&self, file: FileId) -> Option<&Variant> {
        self.monster_file(file)?.variant()
    }

    pub(super) fn monster_id(&self, file: FileId) -> Option<&str> {
        self.monster_file(file)?.id()
    }

    fn variants_naming(&self, id: &str) -> impl Iterator<Item = FileId> {
        let names_it = move |file: &FileId| self.variant(*file).is_some_and(|it| it.base() == id);
        self.index().mentioning(id).filter(names_it)
    }

    /// The variants whose base is the monster in `file`.
    pub(crate) fn variants_of(&self, file: FileId) -> Vec<FileId> {
        let is_meant = |id: &&str| self.index().resolve(NameKind::Monster, id, None) == Some(file);
        let id = self.monster_id(file).filter(is_meant);
        id.into_iter()
            .flat_map(|id| self.variants_naming(id))
            .collect()
    }

    /// What the variant in `file` would have, if it named `base`.
    pub(crate) fn link_to(&self, file: FileId, base: &str) -> Link {
        let find = |id: &str| self.index().resolve(NameKind::Monster, id, None);
        let Some(base_file) = find(base) else {
            return Link::missing(base);
        };

        let mut chain = vec![file];
        let mut next = Some(base_file);
        while let Some(above) = next.filter(|it| !chain.contains(it)) {
            if chain.len() > MAX_BASES {
                let message = format!("a variant has at most {MAX_BASES} bases above it");
                return Link::Broken(&rules::MISSING_BASE, message);
            }
            chain.push(above);
            next = self.variant(above).and_then(|it| find(it.base()));
        }
        if next == Some(file) {
            let ids = chain
                .iter()
                .chain([&file])
                .filter_map(|&it| self.monster_id(it));
            let ids: Vec<String> = ids
                .map(|id| format!("`{}`", excerpt(id.as_bytes())))
                .collect();
            let message = format!("the variants form a cycle: {}", ids.join(" > "));
            return Link::Broken(&rules::VARIANT_CYCLE, message);
        }

        match self.monster_file(base_file).map(MonsterFile::current) {
            Some(Ok(monster)) => Link::To(monster.clone()),
            _ => {
                let base = excerpt(base.as_bytes());
                let message = format!("the base `{base}` cannot be read; mend its problems first");
                Link::Broken(&rules::MISSING_BASE, message)
            }
        }
    }

    /// Resolves anew the variants that depend on a file which has changed, and which had `old_id`.
    pub(super) fn follow_base(&mut self, changed: FileId, old_id: Option<&str>) {
        if old_id.is_none() && self.monster_file(changed).is_none() {
            return;
        }
        let mut waiting = VecDeque::from([changed]);
        waiting.extend(old_id.into_iter().flat_map(|id| self.variants_naming(id)));

        // A variant has one base, so this order reaches it after that.
        let mut seen = HashSet::new();
        while let Some(file) = waiting.pop_front() {
            if seen.insert(file) {
                self.relink(file);
                let id = self.monster_id(file);
                waiting.extend(id.into_iter().flat_map(|id| self.variants_naming(id)));
            }
        }
    }

    fn relink(&mut self, file: FileId) {
        let Some(variant) = self.variant(file) else {
            return;
        };
        let link = self.link_to(file, variant.base());
        if !link.is_same_as(&variant.link) {
            self.update_alone(file, |slot| {
                slot.document = Arc::new(slot.document.linked_to(link));
            });
        }
    }
}
