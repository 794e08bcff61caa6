//! The problems of a whole project. After an edit, only the files that looked at what changed are
//! checked again.

mod assets;
mod baseline;
mod campaign;
mod clips;
mod context;
mod exports;
mod file;
mod fix_all;
mod fixes;
mod folders;
mod game_models;
mod hooks;
mod known;
pub mod live;
mod materials;
pub(crate) mod monster;
mod names;
mod namesakes;
mod never_runs;
mod references;
mod report;
mod scope;
pub(crate) mod scripts;
mod stats;
mod world;

use std::sync::Arc;

pub use baseline::{Baseline, BaselineError};
pub use fix_all::{fix_all, fix_all_with};
pub use report::Report;
pub use scope::Scope;

use crate::base::{FileId, Target};
use crate::format::Document;
use crate::schema::Problem;

/// A problem, and where in the project it is.
#[derive(Clone, Debug)]
pub struct Finding {
    pub file: FileId,
    /// Counted from 1.
    pub line: usize,
    pub problem: Problem,
}

impl Finding {
    fn new(file: FileId, document: &Document, problem: Problem) -> Arc<Self> {
        Arc::new(Self {
            file,
            line: problem.line_in(document),
            problem,
        })
    }

    pub fn target(&self) -> Target {
        Target {
            file: self.file,
            item: self.problem.item,
        }
    }
}

impl Problem {
    /// Counted from 1. `document` is the file that it was found in.
    pub fn line_in(&self, document: &Document) -> usize {
        match self.line {
            Some(line) => line as usize,
            None => document.lines().line_of(self.span.start),
        }
    }
}
