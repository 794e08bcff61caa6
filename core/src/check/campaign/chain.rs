//! The rules about the whole chain of missions. They run after every edit, so they walk file ids
//! that each file's own check has resolved, and read text only to word a problem.

use crate::base::FileId;
use crate::check::context::Context;
use crate::format::ozls::def_key;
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
        let def = context
            .document
            .def()
            .filter(|_| context.document.path().is_in_game())?;
        let (key, kind) = match def.def_type()? {
            DefType::Game => ("start_sector", DefType::Sector),
            DefType::Campaign => ("sectors", DefType::Sector),
            DefType::Sector => ("missions", DefType::Mission),
            DefType::Mission => ("next", DefType::Mission),
            _ => return None,
        };
        let names: Vec<&str> = if key == "next" {
            Vec::from_iter(def.text(key))
        } else {
            def.list(key).collect()
        };
        let targets = names
            .iter()
            .filter_map(|name| Some(context.resolve(NameKind::Def(kind), name)?.0))
            .collect();
        Some(Self {
            is_written: !names.is_empty(),
            targets,
        })
    }
}

struct Walk<'a, L> {
    files: &'a Files,
    links: L,
    found: Vec<(FileId, Problem)>,
}

pub(crate) fn check<'a>(
    files: &'a Files,
    links: impl Fn(FileId) -> Option<&'a Links>,
) -> Vec<(FileId, Problem)> {
    let mut walk = Walk {
        files,
        links,
        found: Vec::new(),
    };
    let all = |def_type| {
        files
            .index()
            .defs_of(def_type)
            .map(|(_, file)| file)
            .filter(|&file| (walk.links)(file).is_some())
            .collect::<Vec<_>>()
    };
    let [games, campaigns, missions] =
        [DefType::Game, DefType::Campaign, DefType::Mission].map(all);
    let anywhere = games.first().or(campaigns.first()).or(missions.first());
    for (word, _) in [("game", &games), ("campaign", &campaigns)]
        .into_iter()
        .filter(|(_, defs)| defs.is_empty())
    {
        if let Some(&file) = anywhere {
            walk.report(
                file,
                &rules::GAME_COUNT,
                "",
                format!("the project has no `{word}` def"),
            );
        }
    }
    let sectors = campaigns
        .last()
        .map_or(&[][..], |&campaign| walk.targets(campaign));
    let listed: Vec<FileId> = sectors
        .iter()
        .flat_map(|&sector| walk.targets(sector))
        .copied()
        .collect();
    let start = games
        .last()
        .and_then(|&game| walk.targets(game).first())
        .or(sectors.first());
    let first = start.and_then(|&sector| walk.targets(sector).first().copied());
    walk.cycles_and_reach(first, &missions);
    walk.order(&listed, &missions);
    walk.found
}

impl<'a, L: Fn(FileId) -> Option<&'a Links>> Walk<'a, L> {
    fn targets(&self, file: FileId) -> &'a [FileId] {
        (self.links)(file).map_or(&[], |links| &links.targets)
    }

    fn next(&self, mission: FileId) -> Option<FileId> {
        self.targets(mission).first().copied()
    }

    fn name(&self, file: FileId) -> &'a str {
        def_of(self.files, file).map_or("", |def| def.name())
    }

    fn report(&mut self, file: FileId, rule: &'static Rule, key: &str, message: String) {
        self.found
            .extend(def_of(self.files, file).map(|def| (file, def.problem(rule, key, message))));
    }

    /// Follows `next` from the first mission, then from each that was not reached.
    fn cycles_and_reach(&mut self, first: Option<FileId>, missions: &[FileId]) {
        let mut walked_in: Vec<Option<usize>> = vec![None; self.files.id_count()];
        for (walk, &start) in first.iter().chain(missions).enumerate() {
            let mut before = start;
            let mut here = Some(start);
            while let Some(mission) = here.filter(|mission| walked_in[mission.0].is_none()) {
                walked_in[mission.0] = Some(walk);
                (before, here) = (mission, self.next(mission));
            }
            if let Some(again) = here.filter(|mission| walked_in[mission.0] == Some(walk)) {
                let message = format!(
                    "`next` leads back to `{}`, so the campaign never ends",
                    self.name(again)
                );
                self.report(before, &rules::NEXT_CYCLE, "next", message);
            }
        }
        let Some(first) = first else { return };
        // Only where a cut-off stretch begins is it reported, or one break would flag all that follows.
        let mut is_led_to = vec![false; self.files.id_count()];
        for next in missions.iter().filter_map(|&mission| self.next(mission)) {
            is_led_to[next.0] = true;
        }
        for &mission in missions
            .iter()
            .filter(|mission| walked_in[mission.0] != Some(0) && !is_led_to[mission.0])
        {
            let following =
                std::iter::successors(self.next(mission), |&mission| self.next(mission))
                    .take(missions.len());
            let after = match following
                .take_while(|later| walked_in[later.0] != Some(0))
                .count()
            {
                0 => String::new(),
                count => format!(", nor can the {count} after it"),
            };
            let message = format!(
                "`{}` cannot be reached from `{}`{after}",
                self.name(mission),
                self.name(first)
            );
            self.report(mission, &rules::UNREACHABLE_MISSION, "", message);
        }
    }

    /// Holds each `next` against the mission that the lists put after it.
    fn order(&mut self, listed: &[FileId], missions: &[FileId]) {
        let mut listed_next: Vec<Option<Option<FileId>>> = vec![None; self.files.id_count()];
        for (place, mission) in listed.iter().enumerate() {
            listed_next[mission.0].get_or_insert(listed.get(place + 1).copied());
        }
        let is_ending = |walk: &Self, mission: FileId| {
            (walk.links)(mission).is_some_and(|links| !links.is_written)
        };
        let endings = missions
            .iter()
            .filter(|&&mission| is_ending(self, mission))
            .count();
        for &mission in missions {
            let (rule, wanted) = match (listed_next[mission.0], self.next(mission)) {
                (wanted, _) if is_ending(self, mission) && endings > 1 && wanted != Some(None) => {
                    (&rules::EXTRA_ENDING, wanted.flatten())
                }
                (Some(wanted), next)
                    if next != wanted && (next.is_some() || is_ending(self, mission)) =>
                {
                    (&rules::NEXT_OUT_OF_ORDER, wanted)
                }
                _ => continue,
            };
            let (Some(def), wanted) = (
                def_of(self.files, mission),
                wanted.map(|wanted| self.name(wanted)),
            ) else {
                continue;
            };
            let problem = def.problem(
                rule,
                "next",
                match (def.get(def_key::NEXT), wanted) {
                    (None, _) => format!(
                        "`{}` has no `next`, though it is not the last mission",
                        def.name()
                    ),
                    (Some(next), Some(wanted)) => {
                        format!("`next` is `{next}`, but the sectors list `{wanted}` next")
                    }
                    (Some(next), None) => {
                        format!("`next` is `{next}`, but the sectors list this mission last")
                    }
                },
            );
            self.found.push((
                mission,
                match wanted {
                    Some(wanted) => problem.fixed_by_setting(
                        format!("Set `next` to `{wanted}`"),
                        "next",
                        Some(wanted.to_owned()),
                    ),
                    None if def.get(def_key::NEXT).is_some() => {
                        problem.fixed_by_setting("Remove `next`", "next", None)
                    }
                    None => problem,
                },
            ));
        }
    }
}
