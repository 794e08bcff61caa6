//! The event bus, which runs scripts and counts toward objectives.

use super::Play;
use super::script::{Interpreter, Run};
use crate::base::text::Span;
use crate::base::{FileId, Target};
use crate::format::ozls::{Goal, PLAYER_NAME, Topic, def_key};
use crate::format::ozone::Kind;
use crate::project::Files;
use crate::project::lookup::{def_named, def_of};
use crate::schema::{DefType, Namespace};

/// The most script lines that run for one event, and for a hook that the engine calls directly.
const MAX_EVENT_STEPS: usize = 50;
const MAX_HOOK_STEPS: usize = 30;
const TICK_TOPIC: &str = "tick";
pub(super) const TICK_ACTION: &str = "on_tick";
/// More than these from scripts in one step means that they are setting each other off.
const MAX_CHAINED: usize = 200;
const GAME_OVER_DEATHS: u32 = 2;
const MAX_LOGGED: usize = 5000;

#[derive(Clone)]
pub(super) struct Event {
    topic: String,
    /// The name of the def that it is addressed to.
    subject: String,
    cause: Option<Target>,
    /// The action that the engine calls directly, before it sends the event.
    hook: Option<&'static str>,
}

impl Event {
    fn new(topic: &str, subject: &str, cause: Option<Target>) -> Self {
        Self {
            topic: topic.to_owned(),
            subject: subject.to_owned(),
            cause,
            hook: None,
        }
    }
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

impl Logged {
    fn new(step: u64, topic: String, subject: String, target: Option<Target>) -> Self {
        Self {
            step,
            topic,
            subject,
            target,
            lines: Vec::new(),
            is_trouble: false,
        }
    }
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
        self.waiting.push_back(Event {
            hook: topic.direct_hook(),
            ..Event::new(topic.name(), subject, cause)
        });
    }

    /// A script may make up a topic of its own.
    pub(super) fn emit_named(&mut self, topic: &str, subject: &str, cause: Option<Target>) {
        self.waiting.push_back(Event::new(topic, subject, cause));
    }

    /// Whether this line of a world has set off an event in the last step.
    pub(super) fn has_just_logged(&self, line: Target) -> bool {
        let latest_first = self.log.iter().rev();
        let mut last_step = latest_first.take_while(|logged| logged.step == self.steps);
        last_step.any(|logged| logged.target == Some(line))
    }

    fn record(&mut self, logged: Logged) {
        while self.log.len() >= MAX_LOGGED {
            self.log.pop_front();
        }
        self.log.push_back(logged);
    }

    pub(super) fn note(&mut self, topic: &str, subject: &str, is_trouble: bool) {
        let logged = Logged::new(self.steps, topic.to_owned(), subject.to_owned(), None);
        self.record(Logged {
            is_trouble,
            ..logged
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

    /// A player who dies is refilled on the spot, the first time.
    pub(super) fn change_health(&mut self, by: f32) {
        let max_health = self.memory.stat("max_health");
        let health = self.health() + by;
        let is_dead = health <= 0.0;
        if is_dead {
            self.memory.stats.insert("health", max_health);
            self.deaths += 1;
        } else {
            self.memory.stats.insert("health", health.min(max_health));
        }

        if by < 0.0 {
            let topic = if is_dead {
                Topic::PlayerDeath
            } else {
                Topic::PlayerHurt
            };
            self.emit(topic, PLAYER_NAME, None);
        }
        if is_dead && self.deaths == GAME_OVER_DEATHS {
            self.end("game over: the player has died twice".to_owned());
        }
    }

    /// Delivers the waiting events, and those that they set off.
    pub(super) fn dispatch(&mut self, files: &Files) {
        let mut left = self.waiting.len() + MAX_CHAINED;
        while let Some(event) = self.waiting.pop_front() {
            if left == 0 {
                self.waiting.clear();
                let Event { topic, subject, .. } = event;
                self.end(format!(
                    "scripts keep setting each other off, through `{topic}` of `{subject}`"
                ));
                return;
            }
            left -= 1;
            self.deliver(files, event);
        }
    }

    fn deliver(&mut self, files: &Files, event: Event) {
        let Event {
            topic,
            subject,
            cause,
            hook,
        } = event;
        let def_file = self.def_in_scope(files, &subject);
        let actions = Topic::actions_of(&topic);
        let target = cause
            .filter(|&cause| files.holds(cause))
            .or(def_file.map(Target::file));

        // A zone's keys apply before its script runs.
        if topic == Topic::ZoneEnter.name()
            && let Some(def) = def_file.and_then(|file| def_of(files, file))
            && def.def_type() == Some(DefType::SkyZone)
        {
            self.atmosphere.enter_zone(def);
        }
        if let (Some(file), Some(hook)) = (def_file, hook)
            && def_of(files, file).is_some_and(|def| def.action(hook).is_some())
        {
            let logged = Logged::new(self.steps, hook.to_owned(), subject.clone(), target);
            self.run(files, file, &[hook.to_owned()], MAX_HOOK_STEPS, logged);
        }

        let logged = Logged::new(self.steps, topic, subject, target);
        match def_file {
            Some(file) => self.run(files, file, &actions, MAX_EVENT_STEPS, logged),
            None => self.record(logged),
        }
    }

    /// The last def of this name that is global or belongs to this world.
    pub(super) fn def_in_scope(&self, files: &Files, name: &str) -> Option<FileId> {
        let here = files
            .get(self.visit.file)
            .and_then(|world| world.path().world_folder());
        let mut defs = files.index().definitions(Namespace::Def, name).iter();
        let def = defs.rfind(|def| def.scope().is_none_or(|world| Some(world) == here))?;
        Some(def.file)
    }

    pub(super) fn tick_scripts(&mut self, files: &Files) {
        let live: Vec<FileId> = self.memory.live.keys().copied().collect();
        for file in live {
            let Some(document) = files.get(file) else {
                continue;
            };
            let subject = document.title().to_owned();
            let target = Some(Target::file(file));
            let logged = Logged::new(self.steps, TICK_TOPIC.to_owned(), subject, target);
            let actions = [TICK_ACTION.to_owned()];
            self.run(files, file, &actions, MAX_HOOK_STEPS, logged);
        }
    }

    /// Runs the first of the actions that the def has.
    fn run(
        &mut self,
        files: &Files,
        file: FileId,
        actions: &[String],
        max_steps: usize,
        mut logged: Logged,
    ) {
        let Some((text, def)) = files.get(file).and_then(|it| Some((it.bytes(), it.def()?))) else {
            return;
        };

        let mut instance = self.memory.live.remove(&file).unwrap_or_default();
        let mut interpreter = Interpreter {
            def,
            text,
            instance: &mut instance,
            memory: &mut self.memory,
        };
        let run = match actions.iter().find_map(|name| def.action(name)) {
            Some(action) => interpreter.run(action, max_steps),
            None => Run::default(),
        };
        if def.action(TICK_ACTION).is_some() {
            self.memory.live.insert(file, instance);
        }

        let line = |(span, remark): (Span, _)| Line {
            file,
            text: String::from_utf8_lossy(&text[span.clone()]).into_owned(),
            span,
            remark,
        };
        logged.lines = run.lines.into_iter().map(line).collect();
        // A tick that changes nothing outside its script would flood the log.
        if logged.topic != TICK_TOPIC || !run.effects.is_empty() {
            self.record(logged);
        }

        if run.was_cut_off {
            let warning = format!(
                "`{}` was cut off after {max_steps} steps; does it loop?",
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
