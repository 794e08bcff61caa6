//! Reads a def the way the engine does, and says where that is not what the author meant.

mod stats;
mod values;

use bstr::ByteSlice;

use super::cursor::{Cursor, Token};
use super::{Action, Block, Def, Entry, Reading, script_problems};
use crate::base::text::{self, Span};
use crate::schema::problem::excerpt;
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

        if parser.header().is_some() {
            let is_closed = parser.body().is_some();
            if is_closed {
                parser.check_rest_of_file();
            } else {
                parser.report_early_end();
            }
        }
        parser.check_line_endings();

        let mut def = parser.def;
        script_problems::check(text, &def.actions, &mut def.problems);
        def.index_entries();
        def
    }

    fn index_entries(&mut self) {
        for (index, entry) in self.entries.iter().enumerate() {
            if entry.erased {
                continue;
            }
            let last = self.last_entries.entry(entry.key.clone()).or_default();
            if entry.in_stats {
                last.in_stats = Some(index);
            } else {
                last.in_body = Some(index);
            }
        }
    }
}

/// What comes next in a block.
enum Next {
    Key(Token),
    /// The position of the block's closing brace.
    Close(usize),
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

impl Parser<'_> {
    fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) {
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
        let name_start = name.span.start + 1;
        self.def.name_span = name_start..name_start + self.cursor.word(&name).len();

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

    fn next_in_block(&mut self) -> Option<Next> {
        let token = self.cursor.token()?;
        if self.cursor.is(&token, b'}') {
            Some(Next::Close(token.span.start))
        } else {
            Some(Next::Key(token))
        }
    }

    fn body(&mut self) -> Option<()> {
        let open = self.expect(b'{')?;
        self.def.body_block = Some(Block { open, close: None });
        let close = loop {
            let key = match self.next_in_block()? {
                Next::Key(key) => key,
                Next::Close(close) => break close,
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
        Some(())
    }

    fn report_early_end(&mut self) {
        let end = self.cursor.text.trim_ascii_end().len();
        let message = "the file ends before the entity's closing brace";
        self.quiet_until = 0;
        self.report(&rules::ENDS_EARLY, end.saturating_sub(1)..end, message);
    }

    /// Reports anything but comments after the entity's closing brace.
    fn check_rest_of_file(&mut self) {
        let Some(token) = self.cursor.token() else {
            return;
        };
        self.quiet_until = 0;
        if self.cursor.word(&token) == b"entity" {
            let message = "a file holds one entity, so the game ignores this one";
            self.report(&rules::SECOND_ENTITY, token.span, message);
        } else {
            let word = self.shown(&token.span);
            let message =
                format!("the entity is already closed, so `{word}` and all after it is ignored");
            self.report(&rules::TEXT_AFTER_ENTITY, token.span, message);
        }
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

    fn actions(&mut self) -> Option<()> {
        let open = self.expect(b'{')?;
        loop {
            let name = match self.next_in_block()? {
                Next::Key(name) => name,
                Next::Close(close) => {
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
            if !is_closed {
                return None;
            }
        }
    }

    fn variants(&mut self) -> Option<()> {
        self.expect(b'{')?;
        while let Next::Key(name) = self.next_in_block()? {
            self.expect(b'{')?;
            let mut overrides = Vec::new();
            while let Next::Key(key) = self.next_in_block()? {
                self.expect(b'=')?;
                let value = self.cursor.token()?;
                let reading = Reading::Text(self.string(&value));
                overrides.push(self.entry(key, value.span, reading, false));
            }
            self.def.variants.push((self.string(&name), overrides));
        }
        Some(())
    }
}
