//! The headings that authors give the parts of a world, read from their comments.

use bstr::ByteSlice;

use super::markers::Marker;
use super::{Item, World};
use crate::base::text::{self, Span};

const MAX_TITLE_CHARS: usize = 80;

/// A run of comment lines.
#[derive(Clone, Debug)]
pub struct Heading {
    pub span: Span,
    pub title: String,
    /// Whether it is set off by rows of `=`, `-` or the like.
    pub is_banner: bool,
}

fn is_ornament(letter: char) -> bool {
    letter.is_whitespace() || "#=-*_~─═━".contains(letter)
}

/// The words up to the first colon or full stop, which is where prose names its subject.
fn title_of(words: &str) -> String {
    let subject = words.split(": ").next().unwrap_or(words);
    let sentence = subject.split(". ").next().unwrap_or(subject);
    let sentence = sentence.trim_end_matches(['.', ':', ',']);
    sentence
        .chars()
        .filter(|it| !it.is_control())
        .take(MAX_TITLE_CHARS)
        .collect()
}

fn comment_lines(bytes: &[u8]) -> impl Iterator<Item = Span> {
    let starts_line = |&at: &usize| at == text::body_start(bytes) || bytes[at - 1] == b'\n';
    let starts = memchr::memchr_iter(b'#', bytes).filter(starts_line);
    starts.map(|start| start..text::line_end(bytes, start))
}

impl World {
    /// In file order. `bytes` are those that the world was read from.
    pub fn headings(&self, bytes: &[u8]) -> Vec<Heading> {
        let mut headings: Vec<Heading> = Vec::new();
        let mut goes_on = false;
        let mut is_ruled = false;
        let mut next_line = 0;
        for span in comment_lines(bytes) {
            let line = &bytes[span.clone()];
            if span.start != next_line {
                goes_on = false;
                is_ruled = false;
            }
            next_line = text::next_line_start(bytes, span.end);
            if Marker::read(line).is_some() {
                goes_on = false;
                is_ruled = false;
                continue;
            }

            let comment = line.to_str_lossy();
            let words = comment.trim_matches(is_ornament);
            let has_ornament =
                comment.contains("--") || comment.contains("==") || comment.contains("**");
            let is_inline_banner = has_ornament && !comment[1..].trim_start().starts_with(words);
            let is_disabled_item = Item::read(words.as_bytes())
                .is_some_and(|it| it.scan.numbers.len() >= 3 && it.kind().is_some());
            if words.is_empty() || is_disabled_item {
                is_ruled |= words.is_empty() && has_ornament;
            } else if let Some(last) = headings.last_mut().filter(|_| goes_on && !is_inline_banner)
            {
                last.span.end = span.end;
            } else {
                headings.push(Heading {
                    title: title_of(words),
                    is_banner: is_ruled || is_inline_banner,
                    span,
                });
                goes_on = true;
            }
        }
        headings
    }
}
