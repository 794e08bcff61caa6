//! The caret and selection in a file's bytes, and what keys do to them.

use bstr::ByteSlice;
use egui::{Key, Modifiers};
use ozforge_core::text::{self, Span, Splice};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Caret {
    /// Where the selection began.
    pub anchor: usize,
    pub head: usize,
    /// The column to return to after passing through a shorter line.
    pub goal: Option<usize>,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// One character on; CRLF counts as one.
fn after(text: &[u8], at: usize) -> usize {
    at + text[at..]
        .grapheme_indices()
        .next()
        .map_or(0, |(_, end, _)| end)
}

fn before(text: &[u8], at: usize) -> usize {
    let first = text::body_start(text).min(at);
    first
        + text[first..at]
            .grapheme_indices()
            .next_back()
            .map_or(0, |(start, _, _)| start)
}

fn word_after(text: &[u8], at: usize) -> usize {
    let start = at
        + text[at..]
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
    (start
        + text[start..]
            .iter()
            .take_while(|&&byte| is_word(byte))
            .count())
    .max(after(text, at))
}

fn word_before(text: &[u8], at: usize) -> usize {
    let end = at
        - text[..at]
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
    (end - text[..end]
        .iter()
        .rev()
        .take_while(|&&byte| is_word(byte))
        .count())
    .min(before(text, at))
    .max(text::body_start(text))
}

impl Caret {
    pub fn at(offset: usize) -> Self {
        Self::over(offset..offset)
    }

    pub fn over(span: Span) -> Self {
        Self {
            anchor: span.start,
            head: span.end,
            goal: None,
        }
    }

    pub fn word_at(text: &[u8], at: usize) -> Self {
        let start = at
            - text[..at]
                .iter()
                .rev()
                .take_while(|&&byte| is_word(byte))
                .count();
        Self::over(
            start.max(text::body_start(text))
                ..at + text[at..].iter().take_while(|&&byte| is_word(byte)).count(),
        )
    }

    pub fn span(self) -> Span {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    /// Moves or extends the selection if `key` is one that does. `page` is in lines.
    pub fn navigate(&mut self, text: &[u8], key: Key, modifiers: Modifiers, page: usize) -> bool {
        let span = self.span();
        let head = self.head;
        let line = text::line_start(text, head);
        let mut goal = None;
        let mut vertical = |lines: usize, is_up: bool| {
            let column = *goal.insert(
                self.goal
                    .unwrap_or_else(|| text[line..head].chars().count()),
            );
            let step = |start: usize| {
                if is_up {
                    before(text, start)
                } else {
                    text::next_line_start(text, start)
                }
            };
            let start = (0..lines).fold(line, |start, _| text::line_start(text, step(start)));
            let row = &text[start..text::line_end(text, start)];
            start
                + row
                    .char_indices()
                    .nth(column)
                    .map_or(row.len(), |(offset, _, _)| offset)
        };
        let collapses = !span.is_empty() && !modifiers.shift;
        let head = match key {
            Key::A if modifiers.command => {
                *self = Self::over(text::body_start(text)..text.len());
                return true;
            }
            Key::ArrowLeft if modifiers.command => word_before(text, head),
            Key::ArrowRight if modifiers.command => word_after(text, head),
            Key::ArrowLeft => {
                if collapses {
                    span.start
                } else {
                    before(text, head)
                }
            }
            Key::ArrowRight => {
                if collapses {
                    span.end
                } else {
                    after(text, head)
                }
            }
            Key::ArrowUp | Key::ArrowDown => vertical(1, key == Key::ArrowUp),
            Key::PageUp | Key::PageDown => vertical(page, key == Key::PageUp),
            Key::Home if modifiers.command => text::body_start(text),
            Key::End if modifiers.command => text.len(),
            Key::Home => Some(line + text::indentation(text, head).len())
                .filter(|&first| first != head)
                .unwrap_or(line),
            Key::End => text::line_end(text, head),
            _ => return false,
        };
        *self = Self {
            anchor: if modifiers.shift { self.anchor } else { head },
            head,
            goal,
        };
        true
    }

    /// Replaces the selection with typed or pasted text, in the file's own line endings.
    pub fn typing(self, text: &[u8], typed: &str) -> Splice {
        Splice::replace(
            self.span(),
            typed
                .replace("\r\n", "\n")
                .replace('\n', text::line_ending(text)),
        )
    }

    /// What an editing key does, if `key` is one.
    pub fn editing(self, text: &[u8], key: Key, modifiers: Modifiers) -> Option<Splice> {
        let span = self.span();
        let head = self.head;
        let line = text::line_start(text, span.start);
        let unit = text::indent_unit(text);
        Some(match key {
            Key::Backspace | Key::Delete if !span.is_empty() => Splice::remove(span),
            Key::Backspace => Splice::remove(
                if modifiers.command {
                    word_before(text, head)
                } else {
                    before(text, head)
                }..head,
            ),
            Key::Delete => Splice::remove(
                head..if modifiers.command {
                    word_after(text, head)
                } else {
                    after(text, head)
                },
            ),
            Key::Enter => {
                let indent = text::indentation(text, span.start);
                let opens = matches!(
                    text[line..span.start].trim_ascii_end().last(),
                    Some(b'{' | b'[' | b'(')
                );
                let kept = &indent[..indent.len().min(span.start - line)];
                Splice::replace(
                    span,
                    [
                        text::line_ending(text).as_bytes(),
                        kept,
                        if opens { unit } else { b"" },
                    ]
                    .concat(),
                )
            }
            Key::Tab if modifiers.shift || text[span.clone()].contains(&b'\n') => {
                let shift = |row: &[u8]| {
                    if modifiers.shift {
                        row.strip_prefix(unit).unwrap_or(row).to_vec()
                    } else {
                        [unit, row].concat()
                    }
                };
                Splice::replace(
                    line..span.end,
                    text[line..span.end]
                        .lines_with_terminator()
                        .flat_map(shift)
                        .collect::<Vec<u8>>(),
                )
            }
            Key::Tab => Splice::replace(span, unit),
            _ => return None,
        })
    }
}
