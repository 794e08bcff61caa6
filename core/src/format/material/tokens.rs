//! Splits a material's line into tokens.

use bstr::ByteSlice;

use super::Word;
use crate::base::text::Span;

/// No line has use for more.
const MAX_TOKENS: usize = 7;

/// Empty for a comment or a blank line.
pub(super) fn of_line(text: &[u8], line: Span) -> Vec<Word> {
    let trimmed = text[line.clone()].trim_ascii_start();
    if matches!(trimmed, [b';' | b'#', ..] | [b'/', b'/', ..]) {
        return Vec::new();
    }
    let mut at = line.end - trimmed.len();
    // The game cuts a line here even inside quotes.
    let end = at + trimmed.find(" //").unwrap_or(trimmed.len());
    let end = at + text[at..end].trim_ascii_end().len();

    let mut words = Vec::new();
    while words.len() < MAX_TOKENS {
        let rest = text[at..end].trim_ascii_start();
        let start = end - rest.len();
        let span = match rest {
            [] => break,
            [b'"', quoted @ ..] => {
                let len = quoted.find_byte(b'"').unwrap_or(quoted.len());
                at = end.min(start + len + 2);
                start + 1..start + 1 + len
            }
            _ => {
                let len = rest.iter().position(u8::is_ascii_whitespace);
                at = start + len.unwrap_or(rest.len());
                start..at
            }
        };
        words.push(Word {
            text: text[span.clone()].to_str_lossy().into_owned(),
            span,
        });
    }
    words
}
