//! Reads a def the way the engine does, and says where that is not what the author meant.

use bstr::ByteSlice;

use super::cursor::{Cursor, Token};
use super::script_problems::check;
use super::{Action, BODY, Block, Def, Entry, Reading};
use crate::base::number;
use crate::base::text::{self, Span, Splice};
use crate::schema::field::ValueKind;
use crate::schema::problem::{Remedy, excerpt};
use crate::schema::{DefType, Problem, Rule, rules};

impl Def {
    pub(crate) fn read(text: &[u8]) -> Self {
        let mut parser = Parser {
            cursor: Cursor {
                text,
                at: text::body_start(text),
            },
            def: Self::default(),
            quiet_until: 0,
            first_unerased: 0,
        };
        if text::body_start(text) > 0 {
            parser.def.problems.push(Problem::byte_order_mark(
                "a byte order mark spoils the word `entity`, so the game drops this file",
            ));
        }
        if parser.header().is_some() && parser.body().is_none() {
            let end = text.trim_ascii_end().len();
            parser.quiet_until = 0;
            parser.report(
                &rules::ENDS_EARLY,
                end.saturating_sub(1)..end,
                "the file ends before the entity's closing brace".to_owned(),
            );
        }
        parser.check_line_endings();
        check(text, &parser.def.actions, &mut parser.def.problems);
        let mut def = parser.def;
        for (index, entry) in def
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| !entry.erased)
        {
            def.last_entries.entry(entry.key.clone()).or_default()[usize::from(entry.in_stats)] =
                Some(index);
        }
        def
    }
}

/// Its methods return `None` when the file ends under them.
struct Parser<'a> {
    cursor: Cursor<'a>,
    def: Def,
    /// One fault on a line makes the engine misread the rest of it; only the first is reported.
    quiet_until: usize,
    /// The first entry that no `stats` block has gone over yet.
    first_unerased: usize,
}

/// Digits, `-` and one `.`: all that the engine takes in body numbers and vectors.
fn plain_number(word: &[u8]) -> Option<f32> {
    word.iter()
        .all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'.'))
        .then(|| number::whole_float(word))?
}

impl Parser<'_> {
    fn report(&mut self, rule: &'static Rule, span: Span, message: String) {
        self.report_problem(Problem::new(rule, span, message));
    }

    fn report_problem(&mut self, problem: Problem) {
        if problem.span.start >= self.quiet_until {
            self.quiet_until = text::next_line_start(self.cursor.text, problem.span.start);
            self.def.problems.push(problem);
        }
    }

    fn shown(&self, span: &Span) -> String {
        excerpt(&self.cursor.text[span.clone()])
    }

    fn string(&self, token: &Token) -> String {
        self.cursor.word(token).to_str_lossy().into_owned()
    }

    fn header_token(
        &mut self,
        expected: &str,
        fits: impl Fn(&Token, &[u8]) -> bool,
    ) -> Option<Token> {
        let (span, found) = match self.cursor.token() {
            Some(token) if fits(&token, self.cursor.word(&token)) => return Some(token),
            Some(token) => (token.span.clone(), format!("`{}`", self.shown(&token.span))),
            None => (0..0, "the end of the file".to_owned()),
        };
        self.report(
            &rules::BAD_HEADER,
            span,
            format!("expected {expected} but found {found}"),
        );
        None
    }

    fn header(&mut self) -> Option<()> {
        self.header_token("`entity`", |_, word| word == b"entity")?;
        let name = self.header_token("a name in quotes", |token, word| {
            token.quoted && !word.is_empty()
        })?;
        self.def.name = self.string(&name);
        self.def.name_span =
            name.span.start + 1..name.span.start + 1 + self.cursor.word(&name).len();
        self.header_token("`:`", |_, word| word == b":")?;
        let type_token = self.header_token("a type", |_, word| word != b"{")?;
        self.def.type_word = self.string(&type_token);
        self.def.def_type = DefType::named(&self.def.type_word);
        if self.def.def_type.is_none() {
            let message = format!("`{}` is not a type of def", self.shown(&type_token.span));
            self.report(&rules::BAD_HEADER, type_token.span.clone(), message);
        }
        self.def.type_span = type_token.span;
        Some(())
    }

    /// Eats one token whatever it is, and returns where it starts.
    fn expect(&mut self, punctuation: u8) -> Option<usize> {
        let token = self.cursor.token()?;
        if !self.cursor.is(&token, punctuation) {
            let message = format!(
                "expected `{}` but found `{}`",
                punctuation as char,
                self.shown(&token.span)
            );
            self.report(&rules::UNEXPECTED_TOKEN, token.span.clone(), message);
        }
        Some(token.span.start)
    }

    /// The next key of a block, or the position of its closing brace.
    fn key(&mut self) -> Option<Result<Token, usize>> {
        let token = self.cursor.token()?;
        Some(if self.cursor.is(&token, b'}') {
            Err(token.span.start)
        } else {
            Ok(token)
        })
    }

    fn body(&mut self) -> Option<()> {
        let open = self.expect(b'{')?;
        self.def.body_block = Some(Block { open, close: None });
        let close = loop {
            let key = match self.key()? {
                Ok(key) => key,
                Err(close) => break close,
            };
            match self.cursor.word(&key) {
                b"stats" => self.stats(&key)?,
                b"actions" => self.actions()?,
                b"variants" => self.variants()?,
                _ => self.body_key(key)?,
            }
        };
        self.def.body_block = Some(Block {
            open,
            close: Some(close),
        });
        if let Some(token) = self.cursor.token() {
            self.quiet_until = 0;
            if self.cursor.word(&token) == b"entity" {
                self.report(
                    &rules::SECOND_ENTITY,
                    token.span,
                    "a file holds one entity, so the game ignores this one".to_owned(),
                );
            } else {
                let message = format!(
                    "the entity is already closed, so `{}` and all after it is ignored",
                    self.shown(&token.span)
                );
                self.report(&rules::TEXT_AFTER_ENTITY, token.span, message);
            }
        }
        Some(())
    }

    fn entry(&self, key: Token, value_span: Span, reading: Reading, in_stats: bool) -> Entry {
        Entry {
            key: self.string(&key),
            key_span: key.span,
            value_span,
            reading,
            in_stats,
            erased: false,
        }
    }

    fn body_key(&mut self, key: Token) -> Option<()> {
        let kind = BODY
            .iter()
            .find(|field| field.key.as_bytes() == self.cursor.word(&key))
            .map(|field| field.kind);
        if kind.is_none() {
            let message = format!(
                "`{}` is not a key of an entity's body; custom values go in `stats`",
                self.shown(&key.span)
            );
            self.report(&rules::UNKNOWN_KEY, key.span.clone(), message);
            if self.cursor.skip_trivia()? != b'=' {
                return Some(());
            }
        }
        self.expect(b'=')?;
        let (span, reading) = if matches!(kind, Some(ValueKind::Color(_))) {
            self.cursor.skip_trivia()?;
            self.vector()
        } else {
            let value = self.cursor.token()?;
            let reading = match kind {
                Some(ValueKind::Number) => {
                    plain_number(self.cursor.word(&value)).map_or(Reading::Dropped, Reading::Number)
                }
                _ => Reading::Text(self.string(&value)),
            };
            if reading == Reading::Dropped {
                let message = format!(
                    "`{}` is not a plain number of digits, `-` and one `.`",
                    self.shown(&value.span)
                );
                self.report(&rules::BAD_NUMBER, value.span.clone(), message);
            }
            (value.span, reading)
        };
        self.def.entries.push(self.entry(key, span, reading, false));
        Some(())
    }

    fn vector(&mut self) -> (Span, Reading) {
        let text = self.cursor.text;
        let start = self.cursor.at;
        let rest = &text[start..];
        let end = rest
            .find_byteset(b")}\n")
            .map_or(rest.len(), |found| found + usize::from(rest[found] == b')'));
        let span = start..start + rest[..end].trim_ascii_end().len();
        let inner = rest[..end]
            .strip_prefix(b"(")
            .and_then(|inner| inner.strip_suffix(b")"))
            .unwrap_or_default();
        let parts: Vec<&[u8]> = inner.split(|byte| matches!(byte, b',' | b';')).collect();
        let numbers: Option<Vec<f32>> = parts
            .iter()
            .take(3)
            .map(|part| plain_number(part.trim_ascii()))
            .collect();
        let reading = numbers
            .and_then(|numbers| numbers.try_into().ok())
            .map_or(Reading::Dropped, Reading::Vector);
        self.cursor.at = span.end;
        if reading == Reading::Dropped {
            let message = format!(
                "`{}` is not three plain numbers like (1, 2.5, -3), so the key is dropped",
                self.shown(&span)
            );
            self.report(&rules::BAD_VECTOR, span.clone(), message);
        } else if parts.len() > 3 {
            self.report(
                &rules::BAD_VECTOR,
                span.clone(),
                "a vector holds three numbers; the rest is misread as a key".to_owned(),
            );
            self.cursor.at =
                start + 1 + parts[..3].iter().map(|part| part.len() + 1).sum::<usize>();
        }
        (span, reading)
    }

    fn stats(&mut self, keyword: &Token) -> Option<()> {
        let from = std::mem::replace(&mut self.first_unerased, self.def.entries.len());
        let mut first_erased = None;
        for entry in self.def.entries[from..]
            .iter_mut()
            .filter(|entry| entry.counts_as_stat())
        {
            entry.erased = true;
            first_erased.get_or_insert_with(|| entry.key.clone());
        }
        if let Some(first) = first_erased {
            let message = format!(
                "this block erases the stats written before it, `{}` among them",
                excerpt(first.as_bytes())
            );
            self.report(&rules::STATS_ERASED, keyword.span.clone(), message);
        }
        let open = self.expect(b'{')?;
        self.def.stats_block = Some(Block { open, close: None });
        loop {
            let key = match self.key()? {
                Ok(key) => key,
                Err(close) => {
                    self.def.stats_block = Some(Block {
                        open,
                        close: Some(close),
                    });
                    return Some(());
                }
            };
            let equals = self.cursor.token()?;
            if !self.cursor.is(&equals, b'=') {
                let close = self.cursor.is(&equals, b'}').then_some(equals.span.start);
                self.def.stats_block = Some(Block { open, close });
                let message = if text::starts_line(self.cursor.text, key.span.start) {
                    format!(
                        "`{}` has no `=`, so the stats end here",
                        self.shown(&key.span)
                    )
                } else {
                    format!(
                        "a stat's value ends at a space, so `{}` is read as a key without `=`",
                        self.shown(&key.span)
                    )
                };
                self.report(&rules::STAT_WITHOUT_EQUALS, key.span, message);
                return Some(());
            }
            self.stat(key, equals.span.end)?;
        }
    }

    fn stat(&mut self, key: Token, after_equals: usize) -> Option<()> {
        let text = self.cursor.text;
        let first = self.cursor.skip_trivia()?;
        let is_reported = key.span.start >= self.quiet_until;
        if is_reported && (first == b'}' || text[after_equals..self.cursor.at].contains(&b'\n')) {
            let message = format!("`{}` has no value", self.shown(&key.span));
            let mut problem = Problem::new(
                &rules::STAT_WITHOUT_VALUE,
                key.span.start..after_equals,
                message,
            );
            if text[after_equals..text::line_end(text, after_equals)]
                .trim_ascii()
                .is_empty()
            {
                problem = problem.fixed_by_splices(
                    "Remove the key",
                    vec![text::remove_entry(text, key.span.start..after_equals)],
                );
            }
            self.report_problem(problem);
        }
        let (span, reading) = match first {
            b'(' => self.vector(),
            b'}' => (after_equals..after_equals, Reading::Number(0.0)),
            _ => {
                let span = self.cursor.raw_value();
                let word = &text[span.clone()];
                if is_reported && let [b'"', inner @ .., b'"'] = word {
                    self.quoted_stat(key.span.start..span.end, &span, inner);
                }
                (
                    span,
                    number::whole_float(word).map_or_else(
                        || Reading::Text(word.to_str_lossy().into_owned()),
                        Reading::Number,
                    ),
                )
            }
        };
        self.def.entries.push(self.entry(key, span, reading, true));
        Some(())
    }

    fn quoted_stat(&mut self, entry: Span, value: &Span, inner: &[u8]) {
        let message = format!("the game reads {} with its quotes", self.shown(value));
        let problem = Problem::new(&rules::QUOTED_STAT, value.clone(), message);
        self.report_problem(match inner {
            [] => problem.fixed_by_splices(
                "Remove the key",
                vec![text::remove_entry(self.cursor.text, entry)],
            ),
            [b'#' | b'(', ..] | [b'/', b'/', ..] => problem,
            _ => problem.fixed_by_splices(
                "Remove the quotes",
                vec![Splice::replace(value.clone(), inner)],
            ),
        });
    }

    fn actions(&mut self) -> Option<()> {
        let open = self.expect(b'{')?;
        loop {
            let name = match self.key()? {
                Ok(name) => name,
                Err(close) => {
                    self.def.actions_block = Some(Block {
                        open,
                        close: Some(close),
                    });
                    return Some(());
                }
            };
            self.expect(b'{')?;
            let (body, is_closed) = self.cursor.block();
            self.def.actions.push(Action {
                name: self.string(&name),
                name_span: name.span,
                body,
            });
            is_closed.then_some(())?;
        }
    }

    fn variants(&mut self) -> Option<()> {
        self.expect(b'{')?;
        while let Ok(name) = self.key()? {
            self.expect(b'{')?;
            let mut overrides = Vec::new();
            while let Ok(key) = self.key()? {
                self.expect(b'=')?;
                let value = self.cursor.token()?;
                overrides.push(self.entry(
                    key,
                    value.span.clone(),
                    Reading::Text(self.string(&value)),
                    false,
                ));
            }
            self.def.variants.push((self.string(&name), overrides));
        }
        Some(())
    }

    fn check_line_endings(&mut self) {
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
