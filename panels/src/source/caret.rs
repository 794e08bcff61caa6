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
    pub goal_column: Option<usize>,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Where the run of such bytes ends that begins at `at`.
fn run_end(text: &[u8], at: usize, belongs: fn(u8) -> bool) -> usize {
    at + text[at..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// Where the run of such bytes begins that ends at `at`.
fn run_start(text: &[u8], at: usize, belongs: fn(u8) -> bool) -> usize {
    let backward = text[..at].iter().rev();
    at - backward.take_while(|&&byte| belongs(byte)).count()
}

/// One character on; CRLF counts as one.
fn after(text: &[u8], at: usize) -> usize {
    let next = text[at..].grapheme_indices().next();
    at + next.map_or(0, |(_, end, _)| end)
}

fn before(text: &[u8], at: usize) -> usize {
    let first = text::body_start(text).min(at);
    let previous = text[first..at].grapheme_indices().next_back();
    first + previous.map_or(0, |(start, _, _)| start)
}

/// Past any blanks and the word after them, and at least one character on.
fn word_after(text: &[u8], at: usize) -> usize {
    let start = run_end(text, at, is_blank);
    run_end(text, start, is_word).max(after(text, at))
}

fn word_before(text: &[u8], at: usize) -> usize {
    let end = run_start(text, at, is_blank);
    let start = run_start(text, end, is_word).min(before(text, at));
    start.max(text::body_start(text))
}

/// The line's first character after its indentation, or from there the line's very start.
fn home(text: &[u8], at: usize) -> usize {
    let line = text::line_start(text, at);
    let first = line + text::indentation(text, at).len();
    if at == first { line } else { first }
}

/// The offset of `column`, or of the line's end, so many `lines` up or down from `at`.
fn lines_away(text: &[u8], at: usize, lines: usize, is_up: bool, column: usize) -> usize {
    let mut start = text::line_start(text, at);
    for _ in 0..lines {
        let neighbour = if is_up {
            before(text, start)
        } else {
            text::next_line_start(text, start)
        };
        start = text::line_start(text, neighbour);
    }

    let line = &text[start..text::line_end(text, start)];
    let character = line.char_indices().nth(column);
    start + character.map_or(line.len(), |(offset, _, _)| offset)
}

impl Caret {
    pub fn at(offset: usize) -> Self {
        Self::over(offset..offset)
    }

    pub fn over(span: Span) -> Self {
        Self {
            anchor: span.start,
            head: span.end,
            goal_column: None,
        }
    }

    pub fn word_at(text: &[u8], at: usize) -> Self {
        let start = run_start(text, at, is_word).max(text::body_start(text));
        Self::over(start..run_end(text, at, is_word))
    }

    pub fn span(self) -> Span {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    /// Moves or extends the selection if `key` is one that does. `page` is in lines.
    pub fn navigate(&mut self, text: &[u8], key: Key, modifiers: Modifiers, page: usize) -> bool {
        let span = self.span();
        let head = self.head;
        let mut goal_column = None;
        let mut vertical = |lines: usize, is_up: bool| {
            let own_column = || text[text::line_start(text, head)..head].chars().count();
            let column = self.goal_column.unwrap_or_else(own_column);
            goal_column = Some(column);
            lines_away(text, head, lines, is_up, column)
        };

        let collapses = !span.is_empty() && !modifiers.shift;
        let head = match key {
            Key::A if modifiers.command => {
                *self = Self::over(text::body_start(text)..text.len());
                return true;
            }
            Key::ArrowLeft if modifiers.command => word_before(text, head),
            Key::ArrowRight if modifiers.command => word_after(text, head),
            Key::ArrowLeft if collapses => span.start,
            Key::ArrowRight if collapses => span.end,
            Key::ArrowLeft => before(text, head),
            Key::ArrowRight => after(text, head),
            Key::ArrowUp | Key::ArrowDown => vertical(1, key == Key::ArrowUp),
            Key::PageUp | Key::PageDown => vertical(page, key == Key::PageUp),
            Key::Home if modifiers.command => text::body_start(text),
            Key::End if modifiers.command => text.len(),
            Key::Home => home(text, head),
            Key::End => text::line_end(text, head),
            _ => return false,
        };
        *self = Self {
            anchor: if modifiers.shift { self.anchor } else { head },
            head,
            goal_column,
        };
        true
    }

    /// Replaces the selection with typed or pasted text, in the file's own line endings.
    pub fn typing(self, text: &[u8], typed: &str) -> Splice {
        let with_lf = typed.replace("\r\n", "\n");
        Splice::replace(self.span(), with_lf.replace('\n', text::line_ending(text)))
    }

    /// What an editing key does, if `key` is one.
    pub fn editing(self, text: &[u8], key: Key, modifiers: Modifiers) -> Option<Splice> {
        let span = self.span();
        let head = self.head;
        Some(match key {
            Key::Backspace | Key::Delete if !span.is_empty() => Splice::remove(span),
            Key::Backspace if modifiers.command => Splice::remove(word_before(text, head)..head),
            Key::Backspace => Splice::remove(before(text, head)..head),
            Key::Delete if modifiers.command => Splice::remove(head..word_after(text, head)),
            Key::Delete => Splice::remove(head..after(text, head)),
            Key::Enter => new_line(text, span),
            Key::Tab if modifiers.shift || text[span.clone()].contains(&b'\n') => {
                shift_lines(text, span, modifiers.shift)
            }
            Key::Tab => Splice::replace(span, text::indent_unit(text)),
            _ => return None,
        })
    }
}

/// Keeps the line's indentation, and adds a level after an opening bracket.
fn new_line(text: &[u8], span: Span) -> Splice {
    let before_caret = &text[text::line_start(text, span.start)..span.start];
    let indent = text::indentation(text, span.start);
    let kept = &indent[..indent.len().min(before_caret.len())];

    let mut bytes = [text::line_ending(text).as_bytes(), kept].concat();
    let last = before_caret.trim_ascii_end().last();
    if matches!(last, Some(b'{' | b'[' | b'(')) {
        bytes.extend(text::indent_unit(text));
    }
    Splice::replace(span, bytes)
}

/// Indents each line that `span` touches by one level, or takes one off.
fn shift_lines(text: &[u8], span: Span, is_outdent: bool) -> Splice {
    let unit = text::indent_unit(text);
    let lines = text::line_start(text, span.start)..span.end;
    let mut bytes: Vec<u8> = Vec::new();
    for line in text[lines.clone()].lines_with_terminator() {
        if is_outdent {
            bytes.extend(line.strip_prefix(unit).unwrap_or(line));
        } else {
            bytes.extend(unit);
            bytes.extend(line);
        }
    }
    Splice::replace(lines, bytes)
}
