//! The campaign as a whole: its sectors in order, and the missions in each.

pub(crate) mod draft;
pub(crate) mod library;
pub mod name_pattern;
pub(crate) mod new_items;
pub(crate) mod new_world;
pub(crate) mod painting;
pub(crate) mod placing;
pub(crate) mod portals;
pub(crate) mod refactor;
pub(crate) mod scripting;
pub mod structure;
pub mod table;
pub(crate) mod tileset;

use std::collections::{HashMap, HashSet};

pub use crate::format::ozls::Goal;
pub use crate::format::ozls::goal::census;

use crate::base::FileId;
use crate::format::ozls::{Def, def_key};
use crate::project::Files;
use crate::project::lookup::{def_named, def_of};
use crate::schema::key::{Key, List};
use crate::schema::{DefType, NameKind};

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

/// A name, and the file that defines it if any does.
type Named<'a> = (&'a str, Option<FileId>);

fn resolve<'a>(files: &Files, def_type: DefType, name: &'a str) -> Named<'a> {
    let file = files.index().resolve(NameKind::Def(def_type), name, None);
    (name, file)
}

fn all_defined(files: &Files, def_type: DefType) -> impl Iterator<Item = Named<'_>> {
    let defs = files.index().defs_of(def_type);
    defs.map(|(name, file)| (name, Some(file)))
}

fn def_in(files: &Files, file: Option<FileId>) -> Option<&Def> {
    def_of(files, file?)
}

/// The defs of one type that the def in `file` lists under `key`.
fn listed(
    files: &Files,
    file: Option<FileId>,
    key: Key<Def, List>,
    def_type: DefType,
) -> Vec<Named<'_>> {
    let Some(def) = def_in(files, file) else {
        return Vec::new();
    };
    def.get(key)
        .map(|name| resolve(files, def_type, name))
        .collect()
}

impl Campaign {
    pub fn of(files: &Files) -> Self {
        let last_of = |def_type| files.index().defs_of(def_type).last().map(|(_, file)| file);
        let mut campaign = Self {
            game: last_of(DefType::Game),
            campaign: last_of(DefType::Campaign),
            ..Self::default()
        };

        let listed_sectors = listed(files, campaign.campaign, def_key::SECTORS, DefType::Sector);
        campaign.add_sectors(files, &listed_sectors);
        campaign.link_missions(files, &listed_sectors);
        campaign
    }

    fn add_sectors<'a>(&mut self, files: &'a Files, listed_sectors: &[Named<'a>]) {
        let mut seen_sectors = HashSet::new();
        let mut seen_missions = HashSet::new();
        let sectors = listed_sectors
            .iter()
            .copied()
            .chain(all_defined(files, DefType::Sector));
        for (place, (name, file)) in sectors.enumerate() {
            if !seen_sectors.insert((name, file)) {
                continue;
            }
            let mut missions = listed(files, file, def_key::MISSIONS, DefType::Mission);
            missions.retain(|mission| seen_missions.insert(*mission));
            let in_campaign = place < listed_sectors.len();
            self.add_sector(name, file, in_campaign, missions);
        }

        // A mission that only a `next` names is shown too, even if nothing defines it.
        let named_by_next = all_defined(files, DefType::Mission)
            .filter_map(|(_, file)| def_in(files, file)?.get(def_key::NEXT))
            .map(|name| resolve(files, DefType::Mission, name));
        let mut unlisted: Vec<_> = all_defined(files, DefType::Mission)
            .chain(named_by_next)
            .collect();
        unlisted.retain(|mission| seen_missions.insert(*mission));
        if !unlisted.is_empty() {
            self.add_sector("", None, false, unlisted);
        }
    }

    /// Fills in each mission's `next`, and the first mission.
    fn link_missions(&mut self, files: &Files, listed_sectors: &[Named<'_>]) {
        let places: HashMap<_, _> = self
            .missions
            .iter()
            .enumerate()
            .map(|(place, mission)| ((mission.name.clone(), mission.file), place))
            .collect();
        let place_of = |name: &str| {
            let (_, file) = resolve(files, DefType::Mission, name);
            places.get(&(name.to_owned(), file)).copied()
        };
        for mission in &mut self.missions {
            let next = def_in(files, mission.file).and_then(|def| def.get(def_key::NEXT));
            mission.next = next.and_then(place_of);
        }

        let start_name = def_in(files, self.game).and_then(|game| game.get(def_key::START_SECTOR));
        let start_sector = start_name
            .and_then(|name| def_named(files, DefType::Sector, name))
            .or_else(|| def_in(files, listed_sectors.first()?.1));
        let first_name = start_sector.and_then(|sector| sector.get(def_key::MISSIONS).next());
        let first_defined = self.missions.iter().position(|it| it.file.is_some());
        self.first = first_name.and_then(place_of).or(first_defined);
    }

    /// The missions that `next` leads through from one, each once.
    pub fn chain_from(&self, first: usize) -> Vec<usize> {
        let mut chain = Vec::new();
        let mut seen = HashSet::new();
        let mut next = Some(first);
        while let Some(mission) = next {
            if !seen.insert(mission) {
                break;
            }
            chain.push(mission);
            next = self.missions[mission].next;
        }
        chain
    }

    /// For a server that starts at a mission: those that it skips, and the one where a joiner lands,
    /// which is the first that is left with objectives.
    pub fn co_op_from(&self, files: &Files, start: usize) -> (Vec<usize>, Option<usize>) {
        let chain = self
            .first
            .map(|first| self.chain_from(first))
            .unwrap_or_default();
        let start_place = chain.iter().position(|&mission| mission == start);
        let (skipped, left) = chain.split_at(start_place.unwrap_or(0));

        let has_objectives = |&mission: &usize| {
            let def = def_in(files, self.missions[mission].file);
            def.is_some_and(|def| def.get(def_key::OBJECTIVES).next().is_some())
        };
        (skipped.to_vec(), left.iter().copied().find(has_objectives))
    }

    fn add_sector(
        &mut self,
        name: &str,
        file: Option<FileId>,
        in_campaign: bool,
        missions: Vec<Named<'_>>,
    ) {
        let start = self.missions.len();
        for (name, file) in missions {
            self.missions.push(Mission {
                name: name.to_owned(),
                file,
                next: None,
            });
        }
        self.sectors.push(Sector {
            name: name.to_owned(),
            file,
            in_campaign,
            missions: start..self.missions.len(),
        });
    }
}
