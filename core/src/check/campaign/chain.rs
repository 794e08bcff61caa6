//! The rules about the whole chain of missions. They run after every edit, so they walk file ids
//! that each file's own check has resolved, and read text only to word a problem.

use crate::base::FileId;
use crate::check::context::Context;
use crate::format::ozls::{Def, def_key};
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::{DefType, NameKind, Problem, Rule, rules};

/// Where a game, campaign, sector or mission leads.
pub(crate) struct Links {
    /// Whether it names anything, found or not.
    is_written: bool,
    targets: Vec<FileId>,
}

impl Links {
    pub fn of(context: &Context<'_>) -> Option<Self> {
        if !context.is_in_project() {
            return None;
        }
        let (def, def_type) = context.typed_def()?;
        let (target_type, names): (DefType, Vec<&str>) = match def_type {
            DefType::Game => (
                DefType::Sector,
                def.list(def_key::START_SECTOR.name()).collect(),
            ),
            DefType::Campaign => (DefType::Sector, def.get(def_key::SECTORS).collect()),
            DefType::Sector => (DefType::Mission, def.get(def_key::MISSIONS).collect()),
            DefType::Mission => (DefType::Mission, Vec::from_iter(def.get(def_key::NEXT))),
            DefType::Objective
            | DefType::Trigger
            | DefType::Event
            | DefType::Weapon
            | DefType::Armor
            | DefType::Consumable
            | DefType::Upgrade
            | DefType::Pickup
            | DefType::Spell
            | DefType::Skill
            | DefType::Pawn
            | DefType::SkyZone
            | DefType::Light
            | DefType::StaticMesh
            | DefType::SkeletalMesh
            | DefType::ParticleEmitter
            | DefType::WindZone
            | DefType::GameUi
            | DefType::GameType
            | DefType::Projectile => return None,
        };

        let targets = names
            .iter()
            .filter_map(|name| context.resolve(NameKind::Def(target_type), name))
            .map(|(file, _)| file)
            .collect();
        Some(Self {
            is_written: !names.is_empty(),
            targets,
        })
    }
}

/// What the sectors' lists put after a mission.
#[derive(Clone, Copy, PartialEq)]
enum Listed {
    Nowhere,
    Last,
    Before(FileId),
}

struct Chain<'a, L> {
    files: &'a Files,
    links: L,
    found: Vec<(FileId, Problem)>,
}

pub(crate) fn check<'a>(
    files: &'a Files,
    links: impl Fn(FileId) -> Option<&'a Links>,
) -> Vec<(FileId, Problem)> {
    let mut chain = Chain {
        files,
        links,
        found: Vec::new(),
    };
    let games = chain.all(DefType::Game);
    let campaigns = chain.all(DefType::Campaign);
    let missions = chain.all(DefType::Mission);

    // A missing def has no file, so its problem goes to the nearest def that there is.
    if let Some(&file) = games.first().or(campaigns.first()).or(missions.first()) {
        for (keyword, defs) in [("game", &games), ("campaign", &campaigns)] {
            if defs.is_empty() {
                let message = format!("the project has no `{keyword}` def");
                chain.report(file, |def| def.problem_at_name(&rules::GAME_COUNT, message));
            }
        }
    }

    let sectors = campaigns
        .last()
        .map_or(&[][..], |&campaign| chain.targets(campaign));
    let listed: Vec<FileId> = sectors
        .iter()
        .flat_map(|&sector| chain.targets(sector))
        .copied()
        .collect();
    let start_sector = games
        .last()
        .and_then(|&game| chain.targets(game).first())
        .or(sectors.first());
    let first = start_sector.and_then(|&sector| chain.targets(sector).first().copied());

    let walk_of = chain.cycles(first, &missions);
    if let Some(first) = first {
        chain.unreachable(first, &missions, |mission| walk_of[mission.0] == Some(0));
    }
    chain.order(&listed, &missions);
    chain.found
}

impl<'a, L: Fn(FileId) -> Option<&'a Links>> Chain<'a, L> {
    /// The defs of this type that are part of the game.
    fn all(&self, def_type: DefType) -> Vec<FileId> {
        let defs = self.files.index().defs_of(def_type);
        defs.map(|(_, file)| file)
            .filter(|&file| (self.links)(file).is_some())
            .collect()
    }

    fn targets(&self, file: FileId) -> &'a [FileId] {
        (self.links)(file).map_or(&[], |links| &links.targets)
    }

    fn next(&self, mission: FileId) -> Option<FileId> {
        self.targets(mission).first().copied()
    }

    /// Whether the mission writes no `next` at all.
    fn is_ending(&self, mission: FileId) -> bool {
        (self.links)(mission).is_some_and(|links| !links.is_written)
    }

    fn name(&self, file: FileId) -> &'a str {
        def_of(self.files, file).map_or("", |def| def.name())
    }

    fn report(&mut self, file: FileId, problem_of: impl FnOnce(&Def) -> Problem) {
        if let Some(def) = def_of(self.files, file) {
            self.found.push((file, problem_of(def)));
        }
    }

    /// Walks along `next` from the first mission, then from each that was not reached, and reports a walk
    /// that meets itself. Returns, by file id, the number of the walk that reached each mission.
    fn cycles(&mut self, first: Option<FileId>, missions: &[FileId]) -> Vec<Option<usize>> {
        let mut walk_of = vec![None; self.files.id_count()];
        for (walk, &start) in first.iter().chain(missions).enumerate() {
            let mut previous = start;
            let mut current = Some(start);
            while let Some(mission) = current
                && walk_of[mission.0].is_none()
            {
                walk_of[mission.0] = Some(walk);
                previous = mission;
                current = self.next(mission);
            }

            if let Some(again) = current
                && walk_of[again.0] == Some(walk)
            {
                let again = self.name(again);
                let message = format!("`next` leads back to `{again}`, so the campaign never ends");
                self.report(previous, |def| {
                    def.problem(&rules::NEXT_CYCLE, def_key::NEXT, message)
                });
            }
        }
        walk_of
    }

    /// Reports only where a cut-off stretch begins, or one break would flag all that follows.
    fn unreachable(
        &mut self,
        first: FileId,
        missions: &[FileId],
        is_reached: impl Fn(FileId) -> bool,
    ) {
        let mut is_led_to = vec![false; self.files.id_count()];
        for next in missions.iter().filter_map(|&mission| self.next(mission)) {
            is_led_to[next.0] = true;
        }

        let stretches = self.stretches(missions, &is_reached);
        for &mission in missions {
            if is_reached(mission) || is_led_to[mission.0] {
                continue;
            }
            let cut_off_count = stretches[mission.0] - 1;
            let after = match cut_off_count {
                0 => String::new(),
                count => format!(", nor can the {count} after it"),
            };
            let message = format!(
                "`{}` cannot be reached from `{}`{after}",
                self.name(mission),
                self.name(first)
            );
            self.report(mission, |def| {
                def.problem_at_name(&rules::UNREACHABLE_MISSION, message)
            });
        }
    }

    /// By file id, how many missions that are not reached lie along `next` from there, itself included.
    fn stretches(&self, missions: &[FileId], is_reached: impl Fn(FileId) -> bool) -> Vec<usize> {
        let mut lengths = vec![0; self.files.id_count()];
        let mut is_seen = vec![false; self.files.id_count()];
        for &start in missions {
            let mut way = Vec::new();
            let mut current = Some(start);
            while let Some(mission) = current
                && !is_reached(mission)
                && !is_seen[mission.0]
            {
                is_seen[mission.0] = true;
                way.push(mission);
                current = self.next(mission);
            }

            // From anywhere in a cycle, all of it follows.
            if let Some(cycle_start) = way.iter().position(|&it| Some(it) == current) {
                let cycle = way.split_off(cycle_start);
                for mission in &cycle {
                    lengths[mission.0] = cycle.len();
                }
            }
            let beyond = current.map_or(0, |it| lengths[it.0]);
            for (later, mission) in way.iter().rev().enumerate() {
                lengths[mission.0] = beyond + later + 1;
            }
        }
        lengths
    }

    /// Compares each `next` with the mission that the lists put after it.
    fn order(&mut self, listed: &[FileId], missions: &[FileId]) {
        let mut listings = vec![Listed::Nowhere; self.files.id_count()];
        for (place, mission) in listed.iter().enumerate() {
            // Of a mission that is listed twice, the first place counts.
            if listings[mission.0] == Listed::Nowhere {
                listings[mission.0] = match listed.get(place + 1) {
                    Some(&next) => Listed::Before(next),
                    None => Listed::Last,
                };
            }
        }
        let ending_count = missions.iter().filter(|&&it| self.is_ending(it)).count();

        for &mission in missions {
            let listing = listings[mission.0];
            let wanted = match listing {
                Listed::Before(next) => Some(next),
                Listed::Nowhere | Listed::Last => None,
            };
            let next = self.next(mission);
            let is_ending = self.is_ending(mission);
            // A `next` that leads nowhere is reported as a dangling reference.
            let is_dangling = next.is_none() && !is_ending;

            let rule = if is_ending && ending_count > 1 && listing != Listed::Last {
                &rules::EXTRA_ENDING
            } else if listing != Listed::Nowhere && next != wanted && !is_dangling {
                &rules::NEXT_OUT_OF_ORDER
            } else {
                continue;
            };
            let wanted = wanted.map(|wanted| self.name(wanted));
            self.report(mission, |def| wrong_next(def, rule, wanted));
        }
    }
}

/// The problem of a mission whose `next` should be `wanted`.
fn wrong_next(def: &Def, rule: &'static Rule, wanted: Option<&str>) -> Problem {
    let next = def.get(def_key::NEXT);
    let message = match (next, wanted) {
        (None, _) => format!(
            "`{}` has no `next`, though it is not the last mission",
            def.name()
        ),
        (Some(next), Some(wanted)) => {
            format!("`next` is `{next}`, but the sectors list `{wanted}` next")
        }
        (Some(next), None) => format!("`next` is `{next}`, but the sectors list this mission last"),
    };

    let problem = def.problem(rule, def_key::NEXT, message);
    let key = def_key::NEXT.name();
    match wanted {
        Some(wanted) => {
            let label = format!("Set `next` to `{wanted}`");
            problem.fixed_by_setting(label, key, Some(wanted.to_owned()))
        }
        None if next.is_some() => problem.fixed_by_setting("Remove `next`", key, None),
        None => problem,
    }
}
