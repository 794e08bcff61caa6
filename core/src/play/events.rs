//! The event bus, objectives, and what scripts do to the world.

use std::sync::Arc;

use glam::Vec3;

use super::Play;
use super::script::{self, Interpreter};
use super::walk::Body;
use crate::base::space::to_file;
use crate::base::text::Span;
use crate::base::{FileId, ItemId, Target};
use crate::format::ozls::Goal;
use crate::format::ozone::{Item, Kind};
use crate::project::Files;
use crate::project::lookup::def_named;
use crate::schema::{DefType, Namespace};

const EVENT_STEPS: usize = 50;
const HOOK_STEPS: usize = 30;
/// More than these from scripts in one step means that they are setting each other off.
const MOST_CHAINED: usize = 200;
const MOST_LOGGED: usize = 5000;
const MOST_SPAWNED: usize = 512;

#[derive(Clone)]
pub(super) struct Event {
    topic: String,
    /// The name of the def that it is addressed to.
    subject: String,
    cause: Option<Target>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    pub step: u64,
    pub topic: String,
    pub subject: String,
    /// The world's line that set it off, or else the def.
    pub target: Option<Target>,
    pub lines: Vec<Line>,
    pub is_trouble: bool,
}

/// A script line that ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub file: FileId,
    pub span: Span,
    pub text: String,
    pub remark: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Objective {
    pub id: String,
    pub progress: i32,
    pub count: i32,
    /// The kind of line that it counts, and the name that those must have.
    counts: Option<(Kind, Option<String>)>,
}

impl Objective {
    /// One with no def still appears, with a count of 1.
    pub(super) fn named(files: &Files, id: &str) -> Self {
        let def = def_named(files, DefType::Objective, id);
        let counts = def
            .and_then(Goal::of)
            .map(|goal| (goal.kind, goal.target.map(str::to_owned)));
        Self {
            id: id.to_owned(),
            progress: 0,
            count: def
                .and_then(|def| def.number("count"))
                .map_or(1, |count| count as i32),
            counts,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.count >= 1 && self.progress >= self.count
    }

    pub(super) fn is_advanced_by(&self, kind: Kind, name: &str) -> bool {
        self.counts.as_ref().is_some_and(|(wanted, target)| {
            *wanted == kind && target.as_ref().is_none_or(|it| it == name)
        })
    }
}

impl Play {
    pub(super) fn emit(&mut self, topic: &str, subject: &str, cause: Option<Target>) {
        self.waiting.push_back(Event {
            topic: topic.to_owned(),
            subject: subject.to_owned(),
            cause,
        });
    }

    fn record(&mut self, logged: Logged) {
        self.log
            .drain(..self.log.len().saturating_sub(MOST_LOGGED - 1));
        self.log.push_back(logged);
    }

    pub(super) fn note(&mut self, topic: &str, subject: &str, is_trouble: bool) {
        let (topic, subject) = (topic.to_owned(), subject.to_owned());
        self.record(Logged {
            step: self.steps,
            topic,
            subject,
            target: None,
            lines: Vec::new(),
            is_trouble,
        });
    }

    /// Counts a kill or a pickup toward each objective that wants it.
    pub(super) fn count(&mut self, kind: Kind, name: &str) {
        for index in 0..self.objectives.len() {
            if self.objectives[index].is_advanced_by(kind, name) {
                self.advance(index, self.objectives[index].progress.saturating_add(1));
            }
        }
    }

    fn advance(&mut self, index: usize, progress: i32) {
        let objective = &mut self.objectives[index];
        if !objective.is_complete()
            && std::mem::replace(&mut objective.progress, progress) != progress
        {
            let (id, is_complete) = (objective.id.clone(), objective.is_complete());
            ["objective.progress", "objective.complete"][..1 + usize::from(is_complete)]
                .iter()
                .for_each(|topic| self.emit(topic, &id, None));
        }
    }

    /// A player who dies starts again where the world was entered.
    pub(super) fn change_health(&mut self, by: f32) {
        let (most, health) = (self.memory.stat("max_health"), self.health() + by);
        self.memory.stats.insert(
            "health",
            if health <= 0.0 {
                most
            } else {
                health.min(most)
            },
        );
        if by < 0.0 {
            self.emit(
                if health <= 0.0 {
                    "player.death"
                } else {
                    "player.hurt"
                },
                "Player",
                None,
            );
        }
        if health <= 0.0 {
            self.body = self.visit.entered_as;
        }
    }

    pub(super) fn dispatch(&mut self, files: &Files) {
        let mut left = self.waiting.len() + MOST_CHAINED;
        while let Some(Event {
            topic,
            subject,
            cause,
        }) = self.waiting.pop_front()
        {
            let Some(fewer) = left.checked_sub(1) else {
                self.waiting.clear();
                return self.end(format!(
                    "scripts keep setting each other off, through `{topic}` of `{subject}`"
                ));
            };
            left = fewer;
            let here = files
                .get(self.visit.file)
                .and_then(|world| world.path().world_folder());
            let defs = files.index().definitions(Namespace::Def, &subject).iter();
            let file = defs
                .filter(|def| def.scope().is_none_or(|world| Some(world) == here))
                .map(|def| def.file)
                .next_back();
            let names = [
                format!("on_{}", topic.replace('.', "_")),
                format!("on_{}", topic.rsplit('.').next().unwrap_or_default()),
            ];
            let target = cause
                .filter(|&cause| files.holds(cause))
                .or(file.map(Target::file));
            let logged = Logged {
                step: self.steps,
                topic,
                subject,
                target,
                lines: Vec::new(),
                is_trouble: false,
            };
            match file {
                Some(file) => self.run(files, file, &names, EVENT_STEPS, logged),
                None => self.record(logged),
            }
        }
    }

    pub(super) fn tick_scripts(&mut self, files: &Files) {
        for (file, name) in self
            .memory
            .live
            .keys()
            .filter_map(|&file| Some((file, files.get(file)?.title())))
            .collect::<Vec<_>>()
        {
            let (topic, subject, target) =
                ("tick".to_owned(), name.to_owned(), Some(Target::file(file)));
            self.run(
                files,
                file,
                &["on_tick".to_owned()],
                HOOK_STEPS,
                Logged {
                    step: self.steps,
                    topic,
                    subject,
                    target,
                    lines: Vec::new(),
                    is_trouble: false,
                },
            );
        }
    }

    /// Runs the first of the actions that the def has.
    fn run(
        &mut self,
        files: &Files,
        file: FileId,
        names: &[String],
        most_steps: usize,
        mut logged: Logged,
    ) {
        let Some((text, def)) = files.get(file).and_then(|it| Some((it.bytes(), it.def()?))) else {
            return;
        };
        let named = |name: &str| def.actions().iter().find(|action| action.name == name);
        let mut instance = self.memory.live.remove(&file).unwrap_or_default();
        let mut interpreter = Interpreter {
            def,
            text,
            instance: &mut instance,
            memory: &mut self.memory,
        };
        let run = names
            .iter()
            .find_map(|name| named(name))
            .map(|action| interpreter.run(action, most_steps))
            .unwrap_or_default();
        self.memory
            .live
            .extend(named("on_tick").map(|_| (file, instance)));
        let line = |(span, remark): (Span, _)| Line {
            file,
            text: String::from_utf8_lossy(&text[span.clone()]).into_owned(),
            span,
            remark,
        };
        logged.lines = run.lines.into_iter().map(line).collect();
        // A tick that changes nothing outside its script would flood the log.
        if logged.topic != "tick" || !run.effects.is_empty() {
            self.record(logged);
        }
        if run.was_cut_off {
            let warning = format!(
                "`{}` was cut off after {most_steps} steps; does it loop?",
                def.name()
            );
            self.note("script", &warning, true);
            self.messages.push((self.steps, warning));
        }
        run.effects
            .into_iter()
            .for_each(|(opcode, rest)| self.carry_out(files, opcode, &rest));
    }

    /// The opcodes that are not here affect only sound, looks or items, and their line in the log is all they do.
    fn carry_out(&mut self, files: &Files, opcode: &str, rest: &str) {
        let words: Vec<&str> = rest.split_whitespace().collect();
        let word = |at: usize| words.get(at).map_or("", |word| word.trim_matches('"'));
        let number = |at: usize| script::number(word(at));
        let point = |first: usize| to_file(Vec3::from([0, 1, 2].map(|axis| number(first + axis))));
        match opcode {
            "msg" => self
                .messages
                .push((self.steps, rest.trim_matches('"').to_owned())),
            "heal" => self.change_health(number(0)),
            "damage" => self.change_health(-number(0)),
            "give_xp" => {
                _ = self
                    .memory
                    .stats
                    .insert("xp", self.memory.stat("xp") + number(0))
            }
            "emit_event" => self.emit(word(0), "", None),
            "change_world" => self.change_world(files, word(0), None),
            "teleport" => {
                self.body = Body {
                    rise: 0.0,
                    ..self.level().arrive(point(0))
                }
            }
            "objective" => {
                let known = self
                    .objectives
                    .iter()
                    .position(|objective| objective.id == word(0));
                self.objectives
                    .extend(known.is_none().then(|| Objective::named(files, word(0))));
                let index = known.unwrap_or(self.objectives.len() - 1);
                self.advance(
                    index,
                    script::apply(
                        word(1),
                        self.objectives[index].progress as f32,
                        number(2).trunc(),
                    ) as i32,
                );
            }
            "apply_area_damage" => {
                for index in 0..self.visit.npcs.len() {
                    let npc = &mut self.visit.npcs[index];
                    npc.health -= if npc.body.feet.distance(self.body.feet) <= number(0) {
                        number(1)
                    } else {
                        0.0
                    };
                    if npc.health <= 0.0 {
                        self.defeat(index);
                    }
                }
            }
            "spawn_pawn" | "spawn_pickup" if self.visit.spawned.len() < MOST_SPAWNED => {
                let (keyword, Vec3 { x, y, z }) = (
                    if opcode == "spawn_pawn" {
                        "npc"
                    } else {
                        "pickup"
                    },
                    point(1),
                );
                let line = format!("{keyword} {} {x} {y} {z} {}", word(0), word(4));
                self.visit.spawned.extend(
                    Item::read(line.as_bytes()).map(|item| (ItemId::fresh(), Arc::new(item))),
                );
                self.visit.refresh(files);
            }
            _ => {}
        }
        self.messages.drain(..self.messages.len().saturating_sub(8));
    }
}
