//! The campaign as a whole: its sectors in order, and the missions in each.

mod goal;
pub(crate) mod portals;
pub mod structure;

use std::collections::{HashMap, HashSet};

use glam::Vec3;

pub use goal::{Goal, census};

use crate::index::NameKind;
use crate::ozls::{Def, DefType};
use crate::ozone::{Kind, World};
use crate::{FileId, Files};

#[derive(Clone, Debug, Default)]
pub struct Campaign {
    pub game: Option<FileId>,
    pub campaign: Option<FileId>,
    /// The campaign's sectors in order, then any others, then one without a name for the missions
    /// that no sector lists.
    pub sectors: Vec<Sector>,
    /// Each mission once, sector by sector.
    pub missions: Vec<Mission>,
    /// Where play begins, as an index into `missions`.
    pub first: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Sector {
    pub name: String,
    /// `None` if nothing defines the name.
    pub file: Option<FileId>,
    pub in_campaign: bool,
    pub missions: std::ops::Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Mission {
    pub name: String,
    /// `None` if something refers to the name and nothing defines it.
    pub file: Option<FileId>,
    /// An index into the campaign's `missions`.
    pub next: Option<usize>,
}

pub(crate) fn def_of(files: &Files, file: FileId) -> Option<&Def> {
    files.get(file)?.def()
}

pub(crate) fn def_named<'a>(files: &'a Files, def_type: DefType, name: &str) -> Option<&'a Def> {
    def_of(files, files.index().resolve(NameKind::Def(def_type), name, None)?)
}

pub(crate) fn world_named<'a>(files: &'a Files, name: &str) -> Option<&'a World> {
    files.get(files.index().resolve(NameKind::World, name, None)?)?.world()
}

/// The folder under which the game's defs lie by convention.
pub(crate) fn game_folder(files: &Files) -> String {
    let game = files.index().defs_of(DefType::Game).last();
    let placed = game.and_then(|(_, file)| {
        files.get(file)?.path().folder().strip_prefix("GameData/Game/")?.split('/').next()
    });
    format!("GameData/Game/{}", placed.or(game.map(|(name, _)| name)).unwrap_or("Game"))
}

/// The first mission that is played in `world`.
pub(crate) fn mission_in(files: &Files, world: &str) -> Option<FileId> {
    let is_there = |def: &Def| def.def_type() == Some(DefType::Mission) && def.text("world") == Some(world);
    files.index().mentioning(world).find(|&file| def_of(files, file).is_some_and(is_there))
}

/// The world that the mission played in `world` leads on to.
pub(crate) fn next_world(files: &Files, world: &str) -> Option<String> {
    let next = def_of(files, mission_in(files, world)?)?.text("next")?;
    Some(def_named(files, DefType::Mission, next)?.text("world")?.to_owned())
}

/// Where the eye of a player at the world's start is.
pub(crate) fn start_eye(files: &Files, world: &str) -> Vec3 {
    let start =
        world_named(files, world).and_then(|world| world.of_kind(Kind::PlayerStart).next()?.item.location());
    (start.unwrap_or_default() + Vec3::Z * files.settings().player.eye).map(crate::number::tidy)
}

impl Campaign {
    pub fn of(files: &Files) -> Self {
        let index = files.index();
        let last_of = |def_type| index.defs_of(def_type).last().map(|(_, file)| file);
        let def = |file: Option<FileId>| file.and_then(|file| def_of(files, file));
        let find = |def_type, name| (name, index.resolve(NameKind::Def(def_type), name, None));
        let mut campaign =
            Self { game: last_of(DefType::Game), campaign: last_of(DefType::Campaign), ..Self::default() };
        let listed: Vec<_> = def(campaign.campaign)
            .into_iter()
            .flat_map(|def| def.list("sectors"))
            .map(|name| find(DefType::Sector, name))
            .collect();
        let defined = |def_type| index.defs_of(def_type).map(|(name, file)| (name, Some(file)));
        let (mut seen_sectors, mut seen_missions) = (HashSet::new(), HashSet::new());
        for (place, (name, file)) in listed.iter().copied().chain(defined(DefType::Sector)).enumerate() {
            if seen_sectors.insert((name, file)) {
                let missions = def(file)
                    .into_iter()
                    .flat_map(|def| def.list("missions"))
                    .map(|name| find(DefType::Mission, name));
                campaign.add_sector(
                    name,
                    file,
                    place < listed.len(),
                    missions.filter(|mission| seen_missions.insert(*mission)),
                );
            }
        }
        let dangling = defined(DefType::Mission)
            .filter_map(|(_, file)| def(file)?.text("next"))
            .map(|name| find(DefType::Mission, name));
        let strays: Vec<_> = defined(DefType::Mission)
            .chain(dangling)
            .filter(|mission| seen_missions.insert(*mission))
            .collect();
        if !strays.is_empty() {
            campaign.add_sector("", None, false, strays.into_iter());
        }
        let places: HashMap<_, _> = campaign
            .missions
            .iter()
            .enumerate()
            .map(|(place, mission)| ((mission.name.clone(), mission.file), place))
            .collect();
        let place_of = |name| places.get(&(str::to_owned(name), find(DefType::Mission, name).1)).copied();
        for mission in &mut campaign.missions {
            mission.next = def(mission.file).and_then(|def| def.text("next")).and_then(place_of);
        }
        let start =
            def(campaign.game).and_then(|game| def_named(files, DefType::Sector, game.text("start_sector")?));
        let sector = start.or_else(|| def(listed.first()?.1));
        campaign.first = sector.and_then(|sector| sector.list("missions").next()).and_then(place_of);
        campaign.first =
            campaign.first.or(campaign.missions.iter().position(|mission| mission.file.is_some()));
        campaign
    }

    /// The missions that `next` leads through from one, each once.
    pub fn chain_from(&self, first: usize) -> Vec<usize> {
        let mut seen = HashSet::new();
        std::iter::successors(Some(first), |&mission| self.missions[mission].next)
            .take_while(|&it| seen.insert(it))
            .collect()
    }

    /// For a server that starts at a mission: those that it skips, and the one where a joiner lands,
    /// which is the first that is left with objectives.
    pub fn co_op_from(&self, files: &Files, start: usize) -> (Vec<usize>, Option<usize>) {
        let mut chain = self.first.map(|first| self.chain_from(first)).unwrap_or_default();
        let left = chain.split_off(chain.iter().position(|&mission| mission == start).unwrap_or(0));
        let has_objectives = |&it: &usize| {
            self.missions[it].file.and_then(|file| def_of(files, file)?.list("objectives").next()).is_some()
        };
        (chain, left.into_iter().find(has_objectives))
    }

    fn add_sector<'a>(
        &mut self,
        name: &str,
        file: Option<FileId>,
        in_campaign: bool,
        missions: impl Iterator<Item = (&'a str, Option<FileId>)>,
    ) {
        let start = self.missions.len();
        self.missions.extend(missions.map(|(name, file)| Mission {
            name: name.to_owned(),
            file,
            next: None,
        }));
        self.sectors.push(Sector {
            name: name.to_owned(),
            file,
            in_campaign,
            missions: start..self.missions.len(),
        });
    }
}
