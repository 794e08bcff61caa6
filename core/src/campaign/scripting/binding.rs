//! The def whose actions a world's line runs, and making one where there is none.

use crate::base::{FileId, FilePath, Refusal, Target};
use crate::campaign::structure::{self, check_new_name};
use crate::format::ozone::zone_names::type_of;
use crate::format::ozone::{Kind, line_key};
use crate::project::{Edit, Files};
use crate::schema::{DefType, Namespace};
use crate::values::actions::set_action;

/// What the game sends a trigger's, a zone's, an NPC's or a pickup's events to.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    /// The type that a def for this kind of line has.
    pub def_type: DefType,
    /// `None` while no def has the name.
    pub def: Option<FileId>,
    /// A sound zone gets no events, whatever def it names.
    pub gets_events: bool,
    world: FileId,
}

impl Binding {
    /// `None` for a line that can have no script.
    pub fn of(files: &Files, line: Target) -> Option<Self> {
        let document = files.get(line.file)?;
        let world = document.world()?;
        let entry = world.entry(line.item?)?;
        let kind = entry.item.kind()?;
        let (def_type, key) = [
            (Kind::Trigger, DefType::Trigger, line_key::DEF),
            (Kind::Zone, DefType::SkyZone, line_key::NAME),
            (Kind::Npc, DefType::Pawn, line_key::TYPE),
            (Kind::Pickup, DefType::Pickup, line_key::TYPE),
        ]
        .into_iter()
        .find_map(|(scripted, def_type, key)| (scripted == kind).then_some((def_type, key)))?;

        let name = match entry.item.get(key) {
            Some(name) => name.into_owned(),
            None => {
                let mut unnamed = world.unnamed_zones().into_iter();
                unnamed.find(|(zone, _)| zone.id == entry.id)?.1
            }
        };
        let is_sound_zone =
            kind == Kind::Zone && matches!(type_of(entry).as_str(), "sound" | "gameplay_sound");
        Some(Self {
            def: files.index().any_def(&name, document),
            name,
            def_type,
            gets_events: !is_sound_zone,
            world: line.file,
        })
    }

    /// Makes the def, with its most usual action left empty. The line and the selection stay as they are.
    pub fn create_def(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let file = if self.def_type == DefType::SkyZone {
            self.create_zone_def(edit)?
        } else {
            edit.keeping_selection(|edit| structure::create_def(edit, self.def_type, &self.name))?
        };
        let action = if self.def_type == DefType::Pawn {
            "on_entity_death"
        } else if self.def_type == DefType::Pickup {
            "on_pickup_collect"
        } else {
            "on_enter"
        };
        set_action(edit, file, action, Some(""))
    }

    /// It lies with its world, since other worlds may have a zone of the same name.
    fn create_zone_def(&self, edit: &mut Edit<'_>) -> Result<FileId, Refusal> {
        let name = &self.name;
        let world = edit.require(self.world)?.clone();
        let scope = world.path().world_folder();
        check_new_name(edit, Namespace::Def, Some(self.def_type), scope, name)?;

        // A packaged game reads only one file of each name.
        let stem = if name.starts_with(world.title()) {
            name.clone()
        } else {
            format!("{}_{name}", world.title())
        };
        let path = FilePath::named(world.path().folder(), &format!("{stem}.ozls"))?;
        let keyword = self.def_type.schema().keyword;
        edit.create(
            path,
            format!("entity \"{name}\" : {keyword} {{\n}}\n").as_bytes(),
        )
    }
}
