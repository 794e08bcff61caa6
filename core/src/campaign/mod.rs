//! The campaign as a whole: its sectors in order, and the missions in each.

pub(crate) mod draft;
pub(crate) mod placing;
pub(crate) mod portals;
pub(crate) mod refactor;
pub mod structure;

use std::collections::{HashMap, HashSet};

pub use crate::format::ozls::Goal;
pub use crate::format::ozls::goal::census;

use crate::base::FileId;
use crate::format::ozls::def_key;
use crate::project::Files;
use crate::project::lookup::{def_named, def_of};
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

impl Campaign {
    pub fn of(files: &Files) -> Self {
        let index = files.index();
        let last_of = |def_type| index.defs_of(def_type).last().map(|(_, file)| file);
        let def = |file: Option<FileId>| file.and_then(|file| def_of(files, file));
        let find = |def_type, name| (name, index.resolve(NameKind::Def(def_type), name, None));
        let mut campaign = Self {
            game: last_of(DefType::Game),
            campaign: last_of(DefType::Campaign),
            ..Self::default()
        };
        let listed: Vec<_> = def(campaign.campaign)
            .into_iter()
            .flat_map(|def| def.get(def_key::SECTORS))
            .map(|name| find(DefType::Sector, name))
            .collect();
        let defined = |def_type| {
            index
                .defs_of(def_type)
                .map(|(name, file)| (name, Some(file)))
        };
        let mut seen_sectors = HashSet::new();
        let mut seen_missions = HashSet::new();
        for (place, (name, file)) in listed
            .iter()
            .copied()
            .chain(defined(DefType::Sector))
            .enumerate()
        {
            if seen_sectors.insert((name, file)) {
                let missions = def(file)
                    .into_iter()
                    .flat_map(|def| def.get(def_key::MISSIONS))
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
            .filter_map(|(_, file)| def(file)?.get(def_key::NEXT))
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
        let place_of = |name| {
            places
                .get(&(str::to_owned(name), find(DefType::Mission, name).1))
                .copied()
        };
        for mission in &mut campaign.missions {
            mission.next = def(mission.file)
                .and_then(|def| def.get(def_key::NEXT))
                .and_then(place_of);
        }
        let start = def(campaign.game)
            .and_then(|game| def_named(files, DefType::Sector, game.get(def_key::START_SECTOR)?));
        let sector = start.or_else(|| def(listed.first()?.1));
        campaign.first = sector
            .and_then(|sector| sector.get(def_key::MISSIONS).next())
            .and_then(place_of);
        campaign.first = campaign.first.or(campaign
            .missions
            .iter()
            .position(|mission| mission.file.is_some()));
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
        let mut chain = self
            .first
            .map(|first| self.chain_from(first))
            .unwrap_or_default();
        let left = chain.split_off(
            chain
                .iter()
                .position(|&mission| mission == start)
                .unwrap_or(0),
        );
        let has_objectives = |&it: &usize| {
            self.missions[it]
                .file
                .and_then(|file| def_of(files, file)?.get(def_key::OBJECTIVES).next())
                .is_some()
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
