//! A `stats` block, whose values are bare words that end at a space.

use bstr::ByteSlice;

use super::{Next, Parser};
use crate::base::number;
use crate::base::text::{self, Span, Splice};
use crate::format::ozls::cursor::Token;
use crate::format::ozls::{Block, Entry, Reading};
use crate::schema::problem::{Remedy, excerpt};
use crate::schema::{Problem, rules};

impl Parser<'_> {
    pub(super) fn stats(&mut self, keyword: &Token) -> Option<()> {
        self.erase_earlier_stats(keyword);
        let open = self.expect(b'{')?;
        self.def.stats_block = Some(Block { open, close: None });

        let close = loop {
            let key = match self.next_in_block()? {
                Next::Key(key) => key,
                Next::Close(close) => break Some(close),
            };
            let equals = self.cursor.token()?;
            if !self.cursor.is(&equals, b'=') {
                self.report_missing_equals(key);
                break self.cursor.is(&equals, b'}').then_some(equals.span.start);
            }
            self.stat(key, equals.span.end)?;
        };
        self.def.stats_block = Some(Block { open, close });
        Some(())
    }

    /// Each `stats` block makes the engine forget the stats that it had so far.
    fn erase_earlier_stats(&mut self, keyword: &Token) {
        let mut first_erased = None;
        for entry in &mut self.def.entries[self.first_unerased..] {
            if entry.counts_as_stat() {
                entry.erased = true;
                first_erased.get_or_insert_with(|| excerpt(entry.key.as_bytes()));
            }
        }
        self.first_unerased = self.def.entries.len();

        if let Some(key) = first_erased {
            let message =
                format!("this block erases the stats written before it, `{key}` among them");
            self.report(&rules::STATS_ERASED, keyword.span.clone(), message);
        }
    }

    fn report_missing_equals(&mut self, key: Token) {
        let word = self.shown(&key.span);
        let message = if text::starts_line(self.cursor.text, key.span.start) {
            format!("`{word}` has no `=`, so the stats end here")
        } else {
            format!("a stat's value ends at a space, so `{word}` is read as a key without `=`")
        };
        self.report(&rules::STAT_WITHOUT_EQUALS, key.span, message);
    }

    fn stat(&mut self, key: Token, after_equals: usize) -> Option<()> {
        let text = self.cursor.text;
        let first = self.cursor.skip_trivia()?;
        let may_report = key.span.start >= self.quiet_until;
        if may_report && (first == b'}' || text[after_equals..self.cursor.at].contains(&b'\n')) {
            self.report_missing_value(&key, after_equals);
        }

        let (span, reading) = match first {
            b'(' => self.vector(),
            b'}' => (after_equals..after_equals, Reading::Number(0.0)),
            _ => {
                let span = self.cursor.raw_value();
                let word = &text[span.clone()];
                if may_report
                    && let [b'"', inner @ .., b'"'] = word
                    && !self.is_quotable(&key)
                {
                    self.report_quotes(key.span.start..span.end, &span, inner);
                }
                let reading = match number::whole_float(word) {
                    Some(number) => Reading::Number(number),
                    None => Reading::Text(word.to_str_lossy().into_owned()),
                };
                (span, reading)
            }
        };
        self.def.entries.push(self.entry(key, span, reading, true));
        Some(())
    }

    fn is_quotable(&self, key: &Token) -> bool {
        let key = &self.cursor.text[key.span.clone()];
        let mut fields = self.def.stat_fields();
        fields.any(|field| field.is_quotable && field.key.as_bytes() == key)
    }

    fn report_missing_value(&mut self, key: &Token, after_equals: usize) {
        let text = self.cursor.text;
        let span = key.span.start..after_equals;
        let message = format!("`{}` has no value", self.shown(&key.span));
        let mut problem = Problem::new(&rules::STAT_WITHOUT_VALUE, span.clone(), message);

        let rest_of_line = &text[after_equals..text::line_end(text, after_equals)];
        if rest_of_line.trim_ascii().is_empty() {
            let removal = text::remove_entry(text, span);
            problem = problem.fixed_by_splices("Remove the key", vec![removal]);
        }
        self.report_problem(problem);
    }

    fn report_quotes(&mut self, entry: Span, value: &Span, inner: &[u8]) {
        let message = format!("the game reads {} with its quotes", self.shown(value));
        let problem = Problem::new(&rules::QUOTED_STAT, value.clone(), message);
        let problem = match inner {
            [] => {
                let removal = text::remove_entry(self.cursor.text, entry);
                problem.fixed_by_splices("Remove the key", vec![removal])
            }
            // Without its quotes, this would start a comment or a vector.
            [b'#' | b'(', ..] | [b'/', b'/', ..] => problem,
            _ => {
                let bare = Splice::replace(value.clone(), inner);
                problem.fixed_by_splices("Remove the quotes", vec![bare])
            }
        };
        self.report_problem(problem);
    }

    pub(super) fn check_line_endings(&mut self) {
        let text = self.cursor.text;
        let is_spoiled = |entry: &&Entry| {
            entry.in_stats
                && matches!(entry.reading, Reading::Number(_) | Reading::Text(_))
                && text.get(entry.value_span.end) == Some(&b'\r')
        };
        if let Some(entry) = self.def.entries.iter().find(is_spoiled) {
            let message = "lines end in CRLF, and the game takes the carriage return as part of each stat's value";
            let problem = Problem::new(&rules::CRLF_STATS, entry.value_span.clone(), message);
            let without_returns = |bytes: &[u8]| {
                bytes
                    .find_iter("\r\n")
                    .map(|at| Splice::remove(at..at + 1))
                    .collect()
            };
            self.def.problems.push(problem.with_remedy(
                "Change the line endings to LF",
                Remedy::Rewrite(without_returns),
            ));
        }
    }
}
