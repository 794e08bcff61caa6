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
        let problem = |Failure {
                           rule,
                           message,
                           element,
                           key,
                           fix,
                           ..
                       }| {
            let problem = Problem::new(
                rule,
                self.span_in(element, key).unwrap_or_default(),
                message,
            );
            let problem = Problem {
                item: element.and_then(|element| self.item(element)),
                ..problem
            };
            match fix {
                Some((label, mend)) => problem.fixed_by(label, move |edit, file| {
                    change(edit, file, |monster| mend(monster).map(|()| None))
                }),
                None => problem,
            }
        };
        failures(&monster.linked(files, own), files.settings())
            .into_iter()
            .map(problem)
            .collect()
    }
}
