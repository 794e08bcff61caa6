//! Lines that the engine reads without complaint, and that do not do what they seem to say.

use super::{brush_traps, entity_traps};
use crate::base::text::{self, Splice};
use crate::format::ozone::scan::Token;
use crate::format::ozone::{Entry, Item, Kind};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};
use crate::world::costs::{SERVER_REACH, reach};

impl Entry {
    /// `bytes` is the whole file.
    pub(crate) fn traps(&self, bytes: &[u8], found: &mut Vec<Problem>) {
        let Some(kind) = self.item.kind() else { return };
        found.extend(read_comment(self, bytes));
        if kind.schema().is_brush() {
            brush_traps::check(self, kind, found);
        } else {
            found.extend(entity_traps::first(self, kind));
        }
        if reach(&self.item) > SERVER_REACH {
            let message = format!("it reaches over {SERVER_REACH} from the origin");
            found.push(self.problem(&rules::BEYOND_SERVER_GRID, message));
        }
    }
}

fn read_comment(entry: &Entry, bytes: &[u8]) -> Option<Problem> {
    let start = comment_that_is_read(&entry.item)?.span().start;
    let (code, comment) = entry.item.line.split_at(start);
    let message = format!("the game reads values from `{}`", excerpt(comment));
    let problem = entry.problem(&rules::COMMENT_IS_READ, message);

    let line_ending = text::line_ending(bytes).as_bytes();
    let two_lines = [comment, line_ending, code.trim_ascii_end()].concat();
    let splice = Splice::replace(entry.span(), two_lines);
    Some(problem.fixed_by_splices("Move the comment to its own line", vec![splice]))
}

/// The first word of the line's comment, if the engine takes any value from that comment.
fn comment_that_is_read(item: &Item) -> Option<Token> {
    let scan = &item.scan;
    if item.kind() == Some(Kind::LevelInfo) {
        let mut sky_paths = scan.words.iter().copied().take(2);
        return sky_paths.find(|&word| item.bytes(word).starts_with(b"#"));
    }

    let comment = scan.stop?;
    let numbers = scan.numbers.iter().map(|number| number.token);
    let kwargs = scan.kwargs.iter().map(|kwarg| kwarg.token);
    let reads_past_end = numbers
        .chain(kwargs)
        .any(|token| token.span().start >= scan.end);
    if !reads_past_end {
        return None;
    }
    let without_comment = Item::read(&item.line[..comment.span().start])?;
    (values_of(&without_comment) != values_of(item)).then_some(comment)
}

fn values_of(item: &Item) -> Vec<Option<String>> {
    let properties = item.properties().into_iter();
    properties.map(|property| property.value).collect()
}
