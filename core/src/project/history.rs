//! The steps that can be undone and redone.
//!
//! Only what was done in the editor is a step. When another program changes a file, the steps stay,
//! and each is fitted to the file as it now is when its turn comes.

use std::collections::{HashMap, VecDeque};

use super::Files;
use super::change::{Change, roll_back};
use super::replay::{Expected, Replay};
use crate::base::merge::Side;
use crate::base::{FileId, FilePath, Target};

/// How many steps can be undone.
const MAX_STEPS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Why a step was not taken: it would revert what another program did to these files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    pub paths: Vec<FilePath>,
}

pub(super) struct Step {
    pub label: String,
    /// The inverses of what was last applied, in the order that it was applied.
    pub changes: Vec<Change>,
    pub selection_before: Vec<Target>,
    pub selection_after: Vec<Target>,
    pub run: Option<u64>,
    /// What `changes` were made for, in the files that another program has changed since.
    pub expected: HashMap<FileId, Expected>,
}

#[derive(Default)]
pub(super) struct History {
    /// In both, the step that comes next is last.
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
}

impl History {
    pub fn push(&mut self, mut step: Step) {
        self.redo.clear();
        if let Some(last) = self.undo.back_mut()
            && last.run.is_some()
            && last.run == step.run
            && last.expected.is_empty()
        {
            last.changes.append(&mut step.changes);
            last.selection_after = step.selection_after;
            return;
        }

        if self.undo.len() == MAX_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(step);
    }

    pub fn labels(&self, direction: Direction) -> impl ExactSizeIterator<Item = &str> {
        let steps = match direction {
            Direction::Undo => &self.undo,
            Direction::Redo => &self.redo,
        };
        steps.iter().rev().map(|step| step.label.as_str())
    }

    /// Notes what files held before another program changed them.
    pub fn note_outside_changes(&mut self, before: HashMap<FileId, Expected>) {
        hand_to_next_users(&mut self.undo, before.clone());
        hand_to_next_users(&mut self.redo, before);
    }

    /// See [`super::Project::undo_or_redo`].
    pub fn take_step(
        &mut self,
        files: &mut Files,
        direction: Direction,
        winner: Option<Side>,
    ) -> Result<Option<Vec<Target>>, Clash> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let Some(mut step) = from.pop_back() else {
            return Ok(None);
        };

        let replay = Replay::of(&step, files, direction, winner.unwrap_or(Side::Theirs));
        if winner.is_none() && !replay.clashes.is_empty() {
            roll_back(replay.applied, files);
            from.push_back(step);
            return Err(Clash {
                paths: replay.clashes.into_iter().collect(),
            });
        }

        hand_to_next_users(from, replay.expected_next);
        step.changes = replay.applied;
        step.expected.clear();
        let selection = match direction {
            Direction::Undo => step.selection_before.clone(),
            Direction::Redo => step.selection_after.clone(),
        };
        to.push_back(step);
        Ok(Some(selection))
    }
}

/// Gives each file's entry to the first step that will touch the file, unless that step knows better.
fn hand_to_next_users(steps: &mut VecDeque<Step>, mut entries: HashMap<FileId, Expected>) {
    for step in steps.iter_mut().rev() {
        if entries.is_empty() {
            return;
        }
        for change in &step.changes {
            if let Some(expected) = entries.remove(&change.file()) {
                step.expected.entry(change.file()).or_insert(expected);
            }
        }
    }
}
