//! The keys of an entity's body, and the numbers and vectors that the engine takes.

use bstr::ByteSlice;

use super::Parser;
use crate::base::number;
use crate::base::text::Span;
use crate::format::ozls::cursor::Token;
use crate::format::ozls::{BODY, Reading};
use crate::schema::field::ValueKind;
use crate::schema::rules;

impl Parser<'_> {
    pub(super) fn body_key(&mut self, key: Token) -> Option<()> {
        let word = self.cursor.word(&key);
        let field = BODY.iter().find(|field| field.key.as_bytes() == word);
        if field.is_none() {
            let name = self.shown(&key.span);
            let message =
                format!("`{name}` is not a key of an entity's body; custom values go in `stats`");
            self.report(&rules::UNKNOWN_KEY, key.span.clone(), message);
            if self.cursor.skip_trivia()? != b'=' {
                return Some(());
            }
        }

        self.expect(b'=')?;
        let (span, reading) = match field.map(|field| field.kind) {
            Some(ValueKind::Color(_)) => {
                self.cursor.skip_trivia()?;
                self.vector()
            }
            Some(ValueKind::Number) => self.body_number()?,
            _ => {
                let value = self.cursor.token()?;
                let reading = Reading::Text(self.string(&value));
                (value.span, reading)
            }
        };
        self.def.entries.push(self.entry(key, span, reading, false));
        Some(())
    }

    fn body_number(&mut self) -> Option<(Span, Reading)> {
        let value = self.cursor.token()?;
        if let Some(number) = plain_number(self.cursor.word(&value)) {
            return Some((value.span, Reading::Number(number)));
        }

        let word = self.shown(&value.span);
        let message = format!("`{word}` is not a plain number of digits, `-` and one `.`");
        self.report(&rules::BAD_NUMBER, value.span.clone(), message);
        Some((value.span, Reading::Dropped))
    }

    /// Reads up to the closing parenthesis, or else to the end of the line or the block.
    pub(super) fn vector(&mut self) -> (Span, Reading) {
        let start = self.cursor.at;
        let rest = &self.cursor.text[start..];
        let written = match rest.find_byteset(b")}\n") {
            Some(end) if rest[end] == b')' => &rest[..=end],
            Some(end) => &rest[..end],
            None => rest,
        };
        let span = start..start + written.trim_ascii_end().len();
        self.cursor.at = span.end;

        let inner: &[u8] = if let [b'(', inner @ .., b')'] = written {
            inner
        } else {
            &[]
        };
        let parts: Vec<&[u8]> = inner.split(|byte| matches!(byte, b',' | b';')).collect();
        let Some(vector) = first_three_numbers(&parts) else {
            let word = self.shown(&span);
            let message = format!(
                "`{word}` is not three plain numbers like (1, 2.5, -3), so the key is dropped"
            );
            self.report(&rules::BAD_VECTOR, span.clone(), message);
            return (span, Reading::Dropped);
        };

        if parts.len() > 3 {
            let message = "a vector holds three numbers; the rest is misread as a key";
            self.report(&rules::BAD_VECTOR, span.clone(), message);
            // The engine goes on after the separator that follows the third number.
            let taken: usize = parts[..3].iter().map(|part| part.len() + 1).sum();
            self.cursor.at = start + 1 + taken;
        }
        (span, Reading::Vector(vector))
    }
}

fn first_three_numbers(parts: &[&[u8]]) -> Option<[f32; 3]> {
    let [x, y, z] = parts.first_chunk()?.map(|it| plain_number(it.trim_ascii()));
    Some([x?, y?, z?])
}

/// Digits, `-` and one `.`: all that the engine takes in body numbers and vectors.
fn plain_number(word: &[u8]) -> Option<f32> {
    let is_plain = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'-' | b'.');
    if !word.iter().all(is_plain) {
        return None;
    }
    number::whole_float(word)
}
