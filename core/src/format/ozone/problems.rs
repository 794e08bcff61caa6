//! What the engine would skip, drop or misread on one line.

use bstr::ByteSlice;

use super::item::unquote;
use super::kinds::{Place, Tail};
use super::scan::Kwarg;
use super::{Item, Kind};
use crate::base::number::{float_prefix, integer_prefix, whole_float};
use crate::base::text::{Span, Splice};
use crate::schema::field::ValueKind;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, Rule, rules};

impl Item {
    /// `offset` is where the line starts in its file.
    pub(crate) fn problems(&self, offset: usize, problems: &mut Vec<Problem>) {
        let problem = |rule: &'static Rule, span: Span, message: String| {
            Problem::new(rule, span.start + offset..span.end + offset, message)
        };
        let scan = &self.scan;
        let keyword = self.scan.keyword.span();
        let word = |span: &Span| excerpt(&self.line[span.clone()]);
        let Some(schema) = self.schema else {
            problems.push(if self.line.trim_ascii_start().starts_with(b"#") {
                let indent = offset..offset + self.line.len() - self.line.trim_ascii_start().len();
                problem(
                    &rules::INDENTED_COMMENT,
                    keyword,
                    "a comment should start in the first column".to_owned(),
                )
                .fixed_by_splices("Remove the indentation", vec![Splice::remove(indent)])
            } else {
                problem(
                    &rules::UNKNOWN_KEYWORD,
                    keyword.clone(),
                    format!(
                        "`{}` is not a keyword, so the line is skipped",
                        word(&keyword)
                    ),
                )
            });
            return;
        };
        let stop = scan
            .stop
            .map(|token| token.span())
            .filter(|span| self.line[span.start] != b'#');
        if self.kind().is_none() {
            let is_box = matches!(schema.kind, Kind::Trigger | Kind::Portal);
            let cause = stop.map_or(String::new(), |span| format!(" before `{}`", word(&span)));
            let message = format!(
                "`{}` needs {}{} numbers but has {}{cause}, so the line is dropped",
                schema.keyword,
                ["", "a name and ", "two paths and "][schema.words],
                schema.least_numbers,
                scan.numbers.len(),
            );
            problems.push(problem(
                if is_box {
                    &rules::BOUNDS_MISSING
                } else {
                    &rules::TOO_FEW_NUMBERS
                },
                keyword.start..self.line.len(),
                message,
            ));
            return;
        }
        if let Some(span) = stop {
            let message = format!(
                "`{}` is not understood here, so the rest of the line is ignored",
                word(&span)
            );
            problems.push(problem(&rules::LINE_CUT_SHORT, span, message));
        }
        if let Some(span) = scan.skipped.first().map(|token| token.span()) {
            let message = format!(
                "`{}` means nothing on a `{}` line and is passed over",
                word(&span),
                schema.keyword
            );
            problems.push(problem(&rules::IGNORED_WORD, span, message));
        }
        let stands_for_one = |span: &Span| {
            (schema.own_fields.iter()).any(|field| matches!(field.place, Place::One(_, name) if self.line[span.clone()] == *name.as_bytes()))
        };
        let misread = scan
            .numbers
            .iter()
            .filter(|number| number.token.span().start < scan.end)
            .find_map(|number| {
                let span = number.token.span();
                let read = float_prefix(&self.line[span.clone()]).map(|(_, len)| len);
                if !number.value.is_finite() {
                    Some(problem(
                        &rules::NOT_FINITE,
                        span.clone(),
                        format!("`{}` reads as {}", word(&span), number.value),
                    ))
                } else if read != Some(span.len())
                    && !stands_for_one(&span)
                    && (read.is_some() || schema.tail == Tail::LevelInfo)
                {
                    Some(problem(
                        &rules::PARTIAL_NUMBER,
                        span.clone(),
                        format!("`{}` reads as {}", word(&span), number.value),
                    ))
                } else {
                    None
                }
            });
        problems.extend(misread.or_else(|| {
            let span = scan
                .kwargs
                .iter()
                .find(|kwarg| !self.is_read_whole(kwarg))?
                .token
                .span();
            let message = format!(
                "the value of `{}` is not read as it is written",
                word(&span)
            );
            (span.start < scan.end).then(|| problem(&rules::PARTIAL_NUMBER, span, message))
        }));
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
