//! The engine's tokens.

use bstr::ByteSlice;

use crate::base::text::Span;

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// With its quotes, if it has any.
    pub span: Span,
    pub quoted: bool,
}

pub(super) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'=' | b':')
}

impl<'a> Cursor<'a> {
    fn advance_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        self.at += self.text[self.at..]
            .iter()
            .take_while(|&&byte| goes_on(byte))
            .count();
    }

    /// Skips whitespace and comments, and returns the byte that follows them.
    pub fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            self.advance_while(is_space);
            match &self.text[self.at..] {
                [b'#', ..] | [b'/', b'/', ..] => self.advance_while(|byte| byte != b'\n'),
                rest => return rest.first().copied(),
            }
        }
    }

    pub fn token(&mut self) -> Option<Token> {
        let first = self.skip_trivia()?;
        let start = self.at;
        match first {
            b'"' => {
                self.at = self.text[start + 1..]
                    .find_byte(b'"')
                    .map_or(self.text.len(), |end| start + end + 2)
            }
            _ if is_punctuation(first) => self.at += 1,
            _ => self.advance_while(|byte| !is_space(byte) && !is_punctuation(byte)),
        }
        Some(Token {
            span: start..self.at,
            quoted: first == b'"',
        })
    }

    /// A stat's value: everything up to whitespace or `}`.
    pub fn raw_value(&mut self) -> Span {
        self.skip_trivia();
        let start = self.at;
        self.advance_while(|byte| !is_space(byte) && byte != b'}');
        start..self.at
    }

    /// The token's text, without quotes.
    pub fn word(&self, token: &Token) -> &'a [u8] {
        let word = &self.text[token.span.clone()];
        if token.quoted {
            word[1..].strip_suffix(b"\"").unwrap_or(&word[1..])
        } else {
            word
        }
    }

    pub fn is(&self, token: &Token, punctuation: u8) -> bool {
        self.text[token.span.clone()] == [punctuation]
    }

    /// Goes past the `}` that matches the `{` just read, counting every brace, as the engine does.
    /// Returns the text between them, and whether the file held that `}`.
    pub fn block(&mut self) -> (Span, bool) {
        let start = self.at;
        let mut depth = 1_usize;
        for found in memchr::memchr2_iter(b'{', b'}', &self.text[start..]) {
            if self.text[start + found] == b'{' {
                depth += 1;
            } else {
                depth -= 1;
            }
            if depth == 0 {
                self.at = start + found + 1;
                return (start..start + found, true);
            }
        }
        self.at = self.text.len();
        (start..self.at, false)
    }
}
