//! What the engine would skip, drop or misread on one line.

use bstr::ByteSlice;

use super::item::unquote;
use super::line_kind::{Place, Tail};
use super::scan::{Kwarg, Number};
use super::{Item, Kind, LineKind};
use crate::base::number::{float_prefix, integer_prefix, whole_float};
use crate::base::text::{Span, Splice};
use crate::schema::field::ValueKind;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, Rule, rules};

impl Item {
    /// `offset` is where the line starts in its file.
    pub(crate) fn problems(&self, offset: usize, problems: &mut Vec<Problem>) {
        let line = Line { item: self, offset };
        let Some(schema) = self.schema else {
            problems.push(line.unknown_keyword());
            return;
        };
        if self.kind().is_none() {
            problems.push(line.too_few_numbers(schema));
            return;
        }

        problems.extend(line.cut_short());
        problems.extend(line.ignored_word(schema));
        problems.extend(line.misread_number(schema).or_else(|| line.misread_kwarg()));
    }

    /// Whether a kwarg that takes numbers holds as many as it should, and nothing else.
    fn is_read_whole(&self, kwarg: &Kwarg) -> bool {
        let kind = kwarg.field.field.kind;
        let value = unquote(self.bytes(kwarg.value));
        match (kind, kwarg.field.place) {
            _ if kind.width() == 0 => true,
            (ValueKind::Integer | ValueKind::Bits(_), _) => integer_prefix(value)
                .is_some_and(|(whole, _)| whole_float(value) == Some(whole as f32)),
            (_, Place::NumbersOrKwargs(..)) => whole_float(value).is_some(),
            _ => {
                let mut parts = value
                    .trim_with(|c| matches!(c, '(' | ')'))
                    .split(|&byte| byte == b',');
                parts.clone().count() == kind.width()
                    && parts.all(|part| whole_float(part).is_some())
            }
        }
    }
}

/// An item at its place in a file.
struct Line<'a> {
    item: &'a Item,
    offset: usize,
}

impl Line<'_> {
    /// `span` is within the line.
    fn problem(&self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Problem {
        Problem::new(
            rule,
            self.offset + span.start..self.offset + span.end,
            message,
        )
    }

    fn shown(&self, span: &Span) -> String {
        excerpt(&self.item.line[span.clone()])
    }

    /// The word at which the engine stops reading, unless it starts a comment.
    fn stopping_word(&self) -> Option<Span> {
        let span = self.item.scan.stop?.span();
        (self.item.line[span.start] != b'#').then_some(span)
    }

    fn unknown_keyword(&self) -> Problem {
        let keyword = self.item.scan.keyword.span();
        let unindented = self.item.line.trim_ascii_start();
        if unindented.starts_with(b"#") {
            let indent = self.offset..self.offset + self.item.line.len() - unindented.len();
            let message = "a comment should start in the first column";
            return self
                .problem(&rules::INDENTED_COMMENT, keyword, message)
                .fixed_by_splices("Remove the indentation", vec![Splice::remove(indent)]);
        }

        let word = self.shown(&keyword);
        let message = format!("`{word}` is not a keyword, so the line is skipped");
        self.problem(&rules::UNKNOWN_KEYWORD, keyword, message)
    }

    fn too_few_numbers(&self, schema: &LineKind) -> Problem {
        let scan = &self.item.scan;
        let rule = if matches!(schema.kind, Kind::Trigger | Kind::Portal) {
            &rules::BOUNDS_MISSING
        } else {
            &rules::TOO_FEW_NUMBERS
        };
        let words = ["", "a name and ", "two paths and "][schema.words];
        let cause = match self.stopping_word() {
            Some(span) => format!(" before `{}`", self.shown(&span)),
            None => String::new(),
        };
        let message = format!(
            "`{}` needs {words}{} numbers but has {}{cause}, so the line is dropped",
            schema.keyword,
            schema.min_numbers,
            scan.numbers.len(),
        );
        let span = scan.keyword.span().start..self.item.line.len();
        self.problem(rule, span, message)
    }

    fn cut_short(&self) -> Option<Problem> {
        let span = self.stopping_word()?;
        let word = self.shown(&span);
        let message =
            format!("`{word}` is not understood here, so the rest of the line is ignored");
        Some(self.problem(&rules::LINE_CUT_SHORT, span, message))
    }

    fn ignored_word(&self, schema: &LineKind) -> Option<Problem> {
        let span = self.item.scan.skipped.first()?.span();
        let word = self.shown(&span);
        let keyword = schema.keyword;
        let message = format!("`{word}` means nothing on a `{keyword}` line and is passed over");
        Some(self.problem(&rules::IGNORED_WORD, span, message))
    }

    /// The first number outside a comment that is not finite, or not read as it is written.
    fn misread_number(&self, schema: &LineKind) -> Option<Problem> {
        let scan = &self.item.scan;
        for number in &scan.numbers {
            let span = number.token.span();
            if span.start >= scan.end {
                continue;
            }
            let rule = if !number.value.is_finite() {
                &rules::NOT_FINITE
            } else if self.is_read_in_part(schema, number) {
                &rules::PARTIAL_NUMBER
            } else {
                continue;
            };
            let message = format!("`{}` reads as {}", self.shown(&span), number.value);
            return Some(self.problem(rule, span, message));
        }
        None
    }

    fn is_read_in_part(&self, schema: &LineKind, number: &Number) -> bool {
        let word = self.item.bytes(number.token);
        let is_partial = match float_prefix(word) {
            Some((_, len)) => len != word.len(),
            None => schema.tail == Tail::LevelInfo,
        };
        let is_this_word = |place| matches!(place, Place::One(_, name) if word == name.as_bytes());
        is_partial
            && !schema
                .own_fields
                .iter()
                .any(|field| is_this_word(field.place))
    }

    fn misread_kwarg(&self) -> Option<Problem> {
        let scan = &self.item.scan;
        let kwarg = scan
            .kwargs
            .iter()
            .find(|kwarg| !self.item.is_read_whole(kwarg))?;
        let span = kwarg.token.span();
        let is_in_comment = span.start >= scan.end;
        if is_in_comment {
            return None;
        }

        let word = self.shown(&span);
        let message = format!("the value of `{word}` is not read as it is written");
        Some(self.problem(&rules::PARTIAL_NUMBER, span, message))
    }
}
