//! Edits of variants, and what an edit of a base does to them.

use crate::base::merge::splices_between;
use crate::base::text::Splice;
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::monster::variant::{Link, Variant};
use crate::format::monster::{Monster, MonsterFile};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::Namespace;

/// The source from which [`create`](super::templates::create) makes a variant of the monster `base`.
pub fn source(base: &str) -> Result<String, Refusal> {
    Variant::blank_text(base)
}

fn parts_of(document: &Document) -> Result<(&MonsterFile, &Variant), Refusal> {
    match document.monster().and_then(|it| Some((it, it.variant()?))) {
        Some(parts) => Ok(parts),
        None => refuse!("{} is not a variant", document.path()),
    }
}

/// Takes out one of a variant's differences, so that it has its base's value there. Refuses if
/// that would add an error.
pub fn revert(edit: &mut Edit<'_>, file: FileId, path: &str) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let (read, variant) = parts_of(&document)?;
    let old = read.current()?;
    let text = variant.text_without(document.bytes(), old, path)?;
    edit.splice(file, splices_between(document.bytes(), &text))?;
    old.admits(parts_of(edit.require(file)?)?.0.current()?)
}

/// The splices that set a variant's base or one of its factors.
pub(crate) fn set(
    files: &Files,
    file: FileId,
    key: &str,
    value: Option<&str>,
) -> Result<Vec<Splice>, Refusal> {
    let document = files.require(file)?;
    let (read, variant) = parts_of(document)?;
    let bytes = document.bytes();
    let text = match value.filter(|_| key == variant.reference().key) {
        Some(base) => match files.link_to(file, base) {
            Link::To(_) => variant.text_with_base(bytes, base)?,
            Link::Broken(_, message) => return Err(Refusal(message)),
        },
        None => {
            let resolved = read.current().ok().map(|it| &**it);
            variant.text_with_factor(bytes, resolved, key, value)?
        }
    };
    Ok(splices_between(bytes, &text))
}

/// An element that has a new id.
struct Rename {
    /// By its old id.
    path: String,
    id: String,
}

fn renames(old: &Monster, new: &Monster) -> Vec<Rename> {
    let has = |monster: &Monster, path: &str| monster.has_element_at(path);
    let mut renames = Vec::new();
    for (now, then) in new.continued_from(old) {
        if let Some(id) = new.id_of(now).filter(|&id| old.id_of(then) != Some(id)) {
            let path = old.path_of(then);
            if !has(new, &path) && !has(old, &new.path_of(now)) {
                let id = id.to_owned();
                renames.push(Rename { path, id });
            }
        }
    }
    renames
}

impl Monster {
    fn has_element_at(&self, path: &str) -> bool {
        let last_step = |id: &str| path.strip_suffix(id).is_some_and(|it| it.ends_with('.'));
        let elements = self.lists().into_iter().flatten();
        let mut namesakes = elements.filter(|&it| self.id_of(it).is_some_and(last_step));
        namesakes.any(|element| self.path_of(element) == path)
    }

    fn renamed(&self, renames: &[Rename]) -> Result<Self, Refusal> {
        let mut monster = self.clone();
        for Rename { path, id } in renames {
            if monster.has_element_at(path) {
                monster = monster.with(&format!("{path}.id"), Some(id))?;
            }
        }
        Ok(monster)
    }
}

/// The splices by which the variants below `file` follow the ids that differ in its `new` monster.
pub(super) fn follow_renames(
    files: &Files,
    file: FileId,
    old: &Monster,
    new: &Monster,
) -> Result<Vec<(FileId, Vec<Splice>)>, Refusal> {
    let direct = files.variants_of(file);
    if direct.is_empty() {
        return Ok(Vec::new());
    }
    let renames = renames(old, new);
    // Where another file has the old id too, the variants stay with that one.
    let has_twin = files
        .index()
        .definitions(Namespace::Monster, &old.definition.id)
        .len()
        > 1;
    let has_new_id = old.definition.id != new.definition.id && !has_twin;

    let mut all_splices = Vec::new();
    let mut waiting = direct.clone();
    while let Some(below) = waiting.pop() {
        let document = files.require(below)?;
        let (read, variant) = parts_of(document)?;
        let in_file = |cause| Refusal(format!("{}: {cause}", document.path()));
        let mut text = document.bytes().to_vec();

        // One that resolves is in no cycle, so this walk ends.
        if let Ok(resolved) = read.current()
            && !renames.is_empty()
        {
            let renamed = resolved.renamed(&renames).map_err(in_file)?;
            let base = variant.linked_base()?.renamed(&renames).map_err(in_file)?;
            text = variant
                .text_for(&text, resolved, &renamed, &base)
                .map_err(in_file)?;
            waiting.extend(files.variants_of(below));
        }
        if has_new_id && direct.contains(&below) {
            text = variant.text_with_base(&text, &new.definition.id)?;
        }
        all_splices.push((below, splices_between(document.bytes(), &text)));
    }
    Ok(all_splices)
}
