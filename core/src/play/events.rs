//! The event bus, which runs scripts and counts toward objectives.

use super::Play;
use super::script::Interpreter;
use crate::base::text::Span;
use crate::base::{FileId, Target};
use crate::format::ozls::{Goal, Topic, def_key};
use crate::format::ozone::Kind;
use crate::project::Files;
use crate::project::lookup::def_named;
use crate::schema::{DefType, Namespace};

const EVENT_STEPS: usize = 50;
const HOOK_STEPS: usize = 30;
/// More than these from scripts in one step means that they are setting each other off.
const MAX_CHAINED: usize = 200;
const MAX_LOGGED: usize = 5000;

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
                .and_then(|def| def.get(def_key::COUNT))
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
    pub(super) fn emit(&mut self, topic: Topic, subject: &str, cause: Option<Target>) {
        self.emit_named(topic.name(), subject, cause);
    }

    /// A script may make up a topic of its own.
    pub(super) fn emit_named(&mut self, topic: &str, subject: &str, cause: Option<Target>) {
        self.waiting.push_back(Event {
            topic: topic.to_owned(),
            subject: subject.to_owned(),
            cause,
        });
    }

    fn record(&mut self, logged: Logged) {
        self.log
            .drain(..self.log.len().saturating_sub(MAX_LOGGED - 1));
        self.log.push_back(logged);
    }

    pub(super) fn note(&mut self, topic: &str, subject: &str, is_trouble: bool) {
        let topic = topic.to_owned();
        let subject = subject.to_owned();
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

    pub(super) fn advance(&mut self, index: usize, progress: i32) {
        let objective = &mut self.objectives[index];
        if objective.is_complete() || objective.progress == progress {
            return;
        }
        objective.progress = progress;
        let id = objective.id.clone();
        let is_complete = objective.is_complete();

        self.emit(Topic::ObjectiveProgress, &id, None);
        if is_complete {
            self.emit(Topic::ObjectiveComplete, &id, None);
        }
    }

    /// A player who dies starts again where the world was entered.
    pub(super) fn change_health(&mut self, by: f32) {
        let max_health = self.memory.stat("max_health");
        let health = self.health() + by;
        let is_dead = health <= 0.0;
        if is_dead {
            self.memory.stats.insert("health", max_health);
            self.body = self.visit.entered_as;
        } else {
            self.memory.stats.insert("health", health.min(max_health));
        }

        if by < 0.0 {
            let topic = if is_dead {
                Topic::PlayerDeath
            } else {
                Topic::PlayerHurt
            };
            self.emit(topic, "Player", None);
        }
    }

    pub(super) fn dispatch(&mut self, files: &Files) {
        let mut left = self.waiting.len() + MAX_CHAINED;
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
            let topic = "tick".to_owned();
            let subject = name.to_owned();
            let target = Some(Target::file(file));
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
        for (opcode, rest) in run.effects {
            self.carry_out(files, opcode, &rest);
        }
    }
}
