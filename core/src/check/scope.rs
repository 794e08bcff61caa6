//! Which problems belong to one world, or to one mission.

use std::collections::HashSet;

use super::Finding;
use crate::base::{FileId, Target};
use crate::campaign::structure::world_of;
use crate::format::ozone::{Kind, line_key};
use crate::project::Files;
use crate::project::lookup::{def_of, mission_in};
use crate::schema::{DefType, NameKind, folders};

#[derive(Debug, Default)]
pub struct Scope {
    /// That of the world or the mission.
    pub name: String,
    files: HashSet<FileId>,
    /// Portals of other worlds.
    ways_in: HashSet<Target>,
}

impl Scope {
    /// The world's folder, and the defs and NPC types that its lines name. `place` is the world, or a
    /// mission that is played in it.
    pub fn of_world(files: &Files, place: FileId) -> Option<Self> {
        let world = world_of(files, place).unwrap_or(place);
        let document = files.get(world).filter(|it| it.world().is_some())?;
        let mut scope = Self {
            name: document.title().to_owned(),
            ..Self::default()
        };

        scope.add_with_names(files, world, |kind| kind != NameKind::World);
        if let Some(name) = document.path().world_folder() {
            let folder = format!("{}/", folders::world(name));
            scope
                .files
                .extend(files.under(&folder).map(|(file, _)| file));
        }
        Some(scope)
    }

    /// The mission, its objectives, its world, and the portals that lead there: a bad arrival spoils this
    /// mission, though its line is in the world before. `place` is the mission or its world.
    pub fn of_mission(files: &Files, place: FileId) -> Option<Self> {
        let mission = match def_of(files, place) {
            Some(_) => place,
            None => mission_in(files, files.get(place)?.path().world_folder()?)?,
        };
        let mut scope = Self::of_world(files, mission).unwrap_or_default();
        scope.add_ways_in(files);

        def_of(files, mission)?.name().clone_into(&mut scope.name);
        let is_objective = |kind| kind == NameKind::Def(DefType::Objective);
        scope.add_with_names(files, mission, is_objective);
        Some(scope)
    }

    pub fn holds(&self, finding: &Finding) -> bool {
        self.files.contains(&finding.file) || self.ways_in.contains(&finding.target())
    }

    fn add_with_names(&mut self, files: &Files, file: FileId, follows: impl Fn(NameKind) -> bool) {
        self.files.insert(file);
        let Some(document) = files.get(file) else {
            return;
        };
        for reference in document.references().iter().filter(|it| follows(it.kind)) {
            let named = files
                .index()
                .resolve(reference.kind, &reference.name, Some(document));
            self.files.extend(named);
        }
    }

    /// Call it while `name` is the world's.
    fn add_ways_in(&mut self, files: &Files) {
        for file in files.index().mentioning(&self.name) {
            let world = files.get(file).and_then(|document| document.world());
            for portal in world.into_iter().flat_map(|it| it.of_kind(Kind::Portal)) {
                if portal.item.get(line_key::WORLD).as_deref() == Some(&self.name) {
                    self.ways_in.insert(Target::item(file, portal.id));
                }
            }
        }
    }
}
