//! Turns a monster's failures into the problems of its file.

use super::{Failure, failures};
use crate::format::Document;
use crate::format::monster::MonsterFile;
use crate::monster::change;
use crate::project::Files;
use crate::schema::Problem;

impl MonsterFile {
    /// Where the monster falls short of the contract, or of what it declares.
    pub(crate) fn shortcomings(&self, files: &Files, own: &Document) -> Vec<Problem> {
        let Ok(monster) = self.current() else {
            return Vec::new();
        };
        let failures = failures(&monster.linked(files, own), files.settings());
        failures
            .into_iter()
            .map(|failure| self.problem_of(failure))
            .collect()
    }

    fn problem_of(&self, failure: Failure) -> Problem {
        let span = self
            .span_in(failure.element, failure.key)
            .unwrap_or_default();
        let problem = Problem {
            item: failure.element.and_then(|element| self.item(element)),
            ..Problem::new(failure.rule, span, failure.message)
        };
        match failure.fix {
            Some((label, mend)) => problem.fixed_by(label, move |edit, file| {
                change(edit, file, |monster| mend(monster).map(|()| None))
            }),
            None => problem,
        }
    }
}
