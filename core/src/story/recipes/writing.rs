//! The defs, lines and additions that a recipe comes to, and making them.

use bstr::ByteSlice;
use glam::Vec3;

use super::{Area, key};
use crate::base::naming::unused_name;
use crate::base::space::{Bounds, to_view};
use crate::base::{FileId, FilePath, Refusal};
use crate::campaign::name_pattern;
use crate::campaign::new_items::new_item;
use crate::campaign::structure::{self, check_new_name};
use crate::format::ozls::{Topic, def_key};
use crate::format::ozone::{Item, Kind, Opening};
use crate::project::lookup::mission_in;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::names::MAX_OBJECTIVE_BYTES;
use crate::schema::{DefType, NameKind, Namespace};
use crate::story::hooks;
use crate::world::building::{Site, spaced};
use crate::world::{grouping, ops};

struct NewDef {
    def_type: DefType,
    name: String,
    body: String,
}

pub struct Writing {
    pub(super) file: FileId,
    group: String,
    defs: Vec<NewDef>,
    /// The lines of the group, after the barrier's.
    lines: Vec<Item>,
    pub(super) barrier: Option<Bounds>,
    /// It stays out of the group, so that it can be moved by itself.
    pub(super) key_line: Option<Item>,
    /// The mission, with an objective that it is to list.
    listed: Option<(FileId, String)>,
    /// A statement for a def that exists, with the event on which it runs.
    pub(super) hook: Option<(FileId, Topic, String)>,
}

/// A place as a script has it, with Y up.
pub(super) fn script_place(point: Vec3) -> String {
    spaced(to_view(point))
}

/// The name without a leading word that only says that it is a trigger's.
pub(super) fn stem_of(name: &str) -> &str {
    let lead = name.get(.."trigger".len());
    match lead.filter(|lead| lead.eq_ignore_ascii_case("trigger")) {
        Some(lead) => {
            let rest = name[lead.len()..].trim_start_matches(['_', '-']);
            if rest.starts_with(char::is_alphabetic) {
                rest
            } else {
                name
            }
        }
        None => name,
    }
}

/// In the project's own pattern, for the world in `file`.
pub(super) fn proposed_name(files: &Files, file: FileId, def_type: DefType, words: &str) -> String {
    name_pattern::propose_near(files, NameKind::Def(def_type), words, Some(file))
}

pub(super) fn read_line(line: &str) -> Result<Item, Refusal> {
    match Item::read(line.as_bytes()) {
        Some(item) if item.location().is_some_and(Vec3::is_finite) => Ok(item),
        Some(_) | None => refuse!("that is too far from the origin"),
    }
}

/// `name { ... }` with one line for each of `lines`. Nothing, if there are none.
pub(super) fn block(name: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut inner = String::new();
    for piece in lines {
        for line in piece.as_ref().lines() {
            inner += &format!("    {line}\n");
        }
    }
    if inner.is_empty() {
        return inner;
    }
    format!("{name} {{\n{inner}}}\n")
}

pub(super) fn actions(name: &str, script: impl IntoIterator<Item = String>) -> String {
    block("actions", [block(name, script)])
}

impl Writing {
    pub(super) fn new(
        files: &Files,
        file: FileId,
        def_type: DefType,
        name: &str,
    ) -> Result<Self, Refusal> {
        let document = files.require(file)?;
        if !document.path().is_in_game() {
            refuse!("a recipe writes defs, so its world must be part of a project");
        }
        grouping::sound_world(document)?;
        check_new_name(files, Namespace::Def, Some(def_type), None, name)?;

        let group = stem_of(name).replace('_', " ");
        Opening::named(&group)?;
        Ok(Self {
            file,
            group,
            defs: Vec::new(),
            lines: Vec::new(),
            barrier: None,
            key_line: None,
            listed: None,
            hook: None,
        })
    }

    /// The name of the group that its lines make.
    pub fn group(&self) -> &str {
        &self.group
    }

    pub fn new_defs(&self) -> impl Iterator<Item = (DefType, &str)> {
        self.defs.iter().map(|def| (def.def_type, &*def.name))
    }

    /// The def that exists and is added to, if any is.
    pub fn changed_def(&self) -> Option<FileId> {
        let mission = self.listed.as_ref().map(|(file, _)| *file);
        mission.or(self.hook.as_ref().map(|(file, ..)| *file))
    }

    pub(super) fn free_name(&self, files: &Files, wanted: &str) -> String {
        unused_name(wanted, "_", |name| {
            !files.index().definitions(Namespace::Def, name).is_empty()
                || self.defs.iter().any(|def| def.name == name)
        })
    }

    /// Like [`Self::free_name`], with `stem` cut short so that the game can send the name.
    pub(super) fn free_objective_name(&self, files: &Files, stem: &str, ending: &str) -> String {
        const ROOM_FOR_NUMBER: usize = "_999".len();
        let room = MAX_OBJECTIVE_BYTES - ending.len() - ROOM_FOR_NUMBER;
        let stem = &stem[..stem.floor_char_boundary(room)];
        self.free_name(files, &format!("{stem}{ending}"))
    }

    pub(super) fn add_def(&mut self, def_type: DefType, name: &str, body: String) {
        self.defs.push(NewDef {
            def_type,
            name: name.to_owned(),
            body,
        });
    }

    pub(super) fn add_trigger(
        &mut self,
        name: &str,
        area: &Area,
        is_once: bool,
        script: impl IntoIterator<Item = String>,
    ) -> Result<(), Refusal> {
        let [first, second] = area.corners().map(spaced);
        let once = if is_once { " once" } else { "" };
        let line = format!("trigger {name} {first} {second}{once}");
        self.lines.push(read_line(&line)?);
        self.add_def(DefType::Trigger, name, actions("on_enter", script));
        Ok(())
    }

    /// `script` runs when it is complete.
    pub(super) fn add_objective(
        &mut self,
        files: &Files,
        name: &str,
        stats: &[&str],
        script: impl IntoIterator<Item = String>,
    ) -> Result<(), Refusal> {
        let world = files.require(self.file)?.title();
        let Some(mission) = mission_in(files, world) else {
            refuse!("no mission is played in `{world}`, so nothing would list the objective")
        };
        self.listed = Some((mission, name.to_owned()));
        let body = block("stats", stats) + &actions("on_complete", script);
        self.add_def(DefType::Objective, name, body);
        Ok(())
    }

    pub(super) fn check_names(&self, files: &Files) -> Result<(), Refusal> {
        for def in &self.defs {
            check_new_name(files, Namespace::Def, Some(def.def_type), None, &def.name)?;
            if let Some(other) = files.find_in_any_case(def.path(files)?.as_str()) {
                refuse!("{other} already exists");
            }
        }
        Ok(())
    }

    pub(super) fn commit(self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        for def in &self.defs {
            let keyword = def.def_type.schema().keyword;
            let text = block(&format!("entity \"{}\" : {keyword}", def.name), [&def.body]);
            edit.create(def.path(edit)?, text.as_bytes())?;
        }
        if let Some((mission, objective)) = &self.listed {
            structure::change_list(edit, *mission, def_key::OBJECTIVES.name(), |list| {
                list.push(objective.clone())
            })?;
        }
        if let Some((file, topic, statement)) = &self.hook {
            hooks::run_on(edit, *file, *topic, statement)?;
        }
        if let Some(line) = &self.key_line {
            key::add_model(edit)?;
            ops::add(edit, self.file, std::slice::from_ref(line))?;
        }

        let barrier = self
            .barrier
            .map(|bounds| barrier_line(edit, self.file, bounds));
        let lines: Vec<Item> = barrier.transpose()?.into_iter().chain(self.lines).collect();
        grouping::add_group(edit, self.file, &self.group, &lines)
    }
}

impl NewDef {
    fn path(&self, files: &Files) -> Result<FilePath, Refusal> {
        let folder = structure::folder_of(files, self.def_type, &self.name);
        FilePath::named(&folder, &format!("{}.ozls", self.name))
    }
}

/// It shows the floors' picture, so that it stands out from the walls beside it.
fn barrier_line(files: &Files, file: FileId, bounds: Bounds) -> Result<Item, Refusal> {
    let document = files.require(file)?;
    let mut site = Site::of(files, document, grouping::sound_world(document)?, |_| false);
    site.wall_picture = site.floor_picture.clone();
    site.dressed(&new_item(files, file, Kind::Box, None, bounds)?)
}

/// A flag that no def mentions. It is unconfirmed whether a portal clears flags, so it is new to the whole project.
pub(super) fn free_flag(files: &Files, wanted: &str) -> String {
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() {
            letter
        } else {
            '_'
        }
    };
    let wanted: String = wanted.chars().map(plain).collect();
    unused_name(&wanted, "_", |flag| {
        let mut defs = files.iter().filter(|(_, it)| it.def().is_some());
        defs.any(|(_, document)| document.bytes().contains_str(flag))
    })
}
