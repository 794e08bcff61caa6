//! Inserts, removes and moves the entries between two brackets, with their commas and comments.

use bstr::ByteSlice;

use super::Node;
use super::layout::{self, Style};
use super::tree::Entry;
use crate::base::text::{self, Span, Splice};

/// One entry of a container as it is to become.
pub(super) enum Slot<'a> {
    /// The written entry at `index`, with these changes inside its value.
    Kept {
        index: usize,
        inner: Vec<Splice>,
    },
    New(&'a Entry),
}

impl Slot<'_> {
    fn kept_index(&self) -> Option<usize> {
        match self {
            Self::Kept { index, .. } => Some(*index),
            Self::New(_) => None,
        }
    }
}

/// The text that belongs to a written entry and travels with it.
struct Piece {
    /// From the end of the piece before: line breaks, indentation and the comments above.
    lead: Span,
    /// Up to its comma.
    body: Span,
    /// After its comma: the comments that end its line.
    tail: Span,
}

/// The end of the comment that starts at `at`, if one does.
fn comment_end(text: &[u8], at: usize) -> Option<usize> {
    if text[at..].starts_with(b"//") {
        return Some(text::line_end(text, at));
    }
    if !text[at..].starts_with(b"/*") {
        return None;
    }

    // Block comments nest.
    let mut end = at + 2;
    let mut depth = 1;
    while depth > 0 && end < text.len() {
        if text[end..].starts_with(b"/*") {
            depth += 1;
            end += 2;
        } else if text[end..].starts_with(b"*/") {
            depth -= 1;
            end += 2;
        } else {
            end += 1;
        }
    }
    Some(end)
}

/// The blanks and comments from `start` to the end of its line; empty if anything else follows.
fn tail_from(text: &[u8], start: usize) -> Span {
    let mut at = start;
    loop {
        at = match text.get(at) {
            Some(b' ' | b'\t') => at + 1,
            Some(b'\r' | b'\n') | None => return start..at,
            _ if let Some(end) = comment_end(text, at) => end,
            _ => return start..start,
        };
    }
}

/// The comments in `span`, where the only strings are those of `node`.
fn comments<'a>(text: &'a [u8], span: Span, node: &Node) -> Vec<&'a [u8]> {
    let mut leaves = Vec::new();
    node.for_each_leaf(&mut |leaf| leaves.push(leaf.span.clone()));
    let mut leaves = leaves.into_iter().peekable();
    let mut found = Vec::new();
    let mut at = span.start;
    while at < span.end {
        at = if let Some(leaf) = leaves.next_if(|leaf| leaf.start <= at) {
            leaf.end.max(at)
        } else if let Some(end) = comment_end(text, at) {
            found.push(&text[at..end]);
            end
        } else {
            at + 1
        };
    }
    found
}

/// Puts `new` in place of a written value. Comments inside the old one move in front of it.
pub(super) fn replaced(text: &[u8], style: &Style, written: &Node, new: &Node) -> Splice {
    let indent = text::indentation(text, written.span.start).to_str_lossy();
    let mut result = Vec::new();
    for comment in comments(text, written.span.clone(), written) {
        result.extend([comment, style.line_ending.as_bytes(), indent.as_bytes()].concat());
    }
    result.extend(style.value(new, &indent).bytes());
    Splice::replace(written.span.clone(), result)
}

/// Output in which nothing can end up inside a line comment.
struct Writer {
    bytes: Vec<u8>,
    /// A line ending and the entries' indentation.
    line_break: String,
    in_comment: bool,
}

impl Writer {
    fn push(&mut self, bytes: &[u8]) {
        let Some(first) = bytes.first() else {
            return;
        };
        if self.in_comment && !matches!(first, b'\r' | b'\n') {
            self.bytes.extend(self.line_break.bytes());
            self.bytes.extend(bytes.trim_ascii_start());
        } else {
            self.bytes.extend(bytes);
        }
        self.in_comment = false;
    }

    fn push_comments(&mut self, bytes: &[u8]) {
        self.push(bytes);
        self.in_comment |= bytes.contains_str("//");
    }

    /// Writes what outlives a removed entry: its comments, and the blank lines above it.
    fn push_remains(&mut self, text: &[u8], piece: &Piece, value: &Node) {
        let lead = &text[piece.lead.clone()];
        // How much of the lead lies above the entry's own line, without the last line ending.
        let above = match lead.rfind_byte(b'\n') {
            Some(at) if lead[at..].trim_ascii().is_empty() => {
                if lead[..at].ends_with(b"\r") {
                    at - 1
                } else {
                    at
                }
            }
            _ => 0,
        };
        self.push_comments(&lead[..above]);
        for comment in comments(text, piece.lead.start + above..piece.tail.end, value) {
            let gap = if lead.contains(&b'\n') {
                self.line_break.as_bytes()
            } else {
                b" "
            };
            self.push_comments(&[gap, comment].concat());
        }
    }
}

fn pieces(text: &[u8], written: &Node, start: usize) -> Vec<Piece> {
    let mut pieces = Vec::with_capacity(written.entries.len());
    let mut lead_start = start;
    for entry in &written.entries {
        let lead = lead_start..entry.span.start;
        let body = entry.span.start..entry.comma.unwrap_or(entry.span.end);
        let tail = tail_from(text, entry.comma.map_or(entry.span.end, |comma| comma + 1));
        lead_start = tail.end;
        pieces.push(Piece { lead, body, tail });
    }
    pieces
}

/// The splices that give a written container these entries.
pub(super) fn rearranged(
    text: &[u8],
    style: &Style,
    written: &Node,
    new: &Node,
    slots: Vec<Slot>,
) -> Vec<Splice> {
    let is_in_place = slots
        .iter()
        .map(Slot::kept_index)
        .eq((0..written.entries.len()).map(Some));
    if is_in_place {
        let mut splices = Vec::new();
        for slot in slots {
            if let Slot::Kept { inner, .. } = slot {
                splices.extend(inner);
            }
        }
        return splices;
    }

    let inside = written.inside..written.span.end - 1;
    let rewritten = Container::new(text, style, written, new, &slots).write(slots);
    vec![Splice::between(inside.start, &text[inside], &rewritten)]
}

/// A written container, cut into the pieces from which its new inside is put together.
struct Container<'a> {
    text: &'a [u8],
    style: &'a Style<'a>,
    written: &'a Node,
    /// The comments that end the line of the opening bracket.
    opening: Span,
    pieces: Vec<Piece>,
    /// For each piece, whether its entry goes.
    removed: Vec<bool>,
    /// Whether each entry has a line of its own.
    is_block: bool,
    /// The indentation of the entries.
    indent: String,
}

impl<'a> Container<'a> {
    fn new(
        text: &'a [u8],
        style: &'a Style,
        written: &'a Node,
        new: &Node,
        slots: &[Slot],
    ) -> Self {
        let opening = tail_from(text, written.inside);
        let pieces = pieces(text, written, opening.end);
        let mut removed = vec![true; pieces.len()];
        for index in slots.iter().filter_map(Slot::kept_index) {
            removed[index] = false;
        }

        let indent_at = |at| text::indentation(text, at).to_str_lossy().into_owned();
        let on_own_line = pieces
            .iter()
            .find(|piece| text[piece.lead.clone()].contains(&b'\n'));
        let is_block = on_own_line.is_some() || (pieces.is_empty() && layout::is_block(new));
        let indent = match on_own_line {
            Some(piece) => indent_at(piece.body.start),
            None if is_block => indent_at(written.span.start) + &style.indent_unit,
            None => indent_at(written.span.start),
        };
        Self {
            text,
            style,
            written,
            opening,
            pieces,
            removed,
            is_block,
            indent,
        }
    }

    /// All that is to stand between the brackets.
    fn write(&self, slots: Vec<Slot>) -> Vec<u8> {
        let line_break = format!("{}{}", self.style.line_ending, self.indent);
        let mut out = Writer {
            bytes: Vec::new(),
            line_break: line_break.clone(),
            in_comment: false,
        };
        out.push_comments(&self.text[self.opening.clone()]);
        self.write_removed_from(&mut out, 0);

        let last_written = self.written.entries.last();
        let ends_in_comma = last_written.map_or(self.is_block, |entry| entry.comma.is_some());
        let count = slots.len();
        for (place, slot) in slots.into_iter().enumerate() {
            let has_comma = place + 1 < count || ends_in_comma;
            let comma = if has_comma { "," } else { "" };
            let gap = if place == 0 { "" } else { " " };
            match slot {
                Slot::New(entry) => {
                    let lead = if self.is_block { &line_break } else { gap };
                    out.push(lead.as_bytes());
                    out.push((self.style.entry(entry, &self.indent) + comma).as_bytes());
                }
                Slot::Kept { index, inner } => {
                    let piece = &self.pieces[index];
                    let lead = &self.text[piece.lead.clone()];
                    // Within one line, only the first entry has no space before it.
                    let is_spacing = lead.iter().all(|byte| matches!(byte, b' ' | b'\t'));
                    let needs_new_gap = is_spacing && (place == 0) != (index == 0);
                    out.push(if needs_new_gap { gap.as_bytes() } else { lead });
                    out.push(&[&self.changed_body(piece, inner), comma.as_bytes()].concat());
                    out.push_comments(&self.text[piece.tail.clone()]);
                    self.write_removed_from(&mut out, index + 1);
                }
            }
        }

        self.write_closing(&mut out, count > 0);
        out.bytes
    }

    /// `inner` has its spans in the whole text.
    fn changed_body(&self, piece: &Piece, mut inner: Vec<Splice>) -> Vec<u8> {
        let start = piece.body.start;
        for Splice { span, .. } in &mut inner {
            *span = span.start - start..span.end - start;
        }
        text::spliced(&self.text[piece.body.clone()], inner)
    }

    /// Writes the remains of the run of removed entries that starts at `first`.
    fn write_removed_from(&self, out: &mut Writer, first: usize) {
        for index in (first..self.pieces.len()).take_while(|&index| self.removed[index]) {
            let value = &self.written.entries[index].value;
            out.push_remains(self.text, &self.pieces[index], value);
        }
    }

    /// Writes what stands between the last entry and the closing bracket.
    fn write_closing(&self, out: &mut Writer, has_entries: bool) {
        let last_tail = self.pieces.last().map_or(&self.opening, |it| &it.tail);
        let closing = &self.text[last_tail.end..self.written.span.end - 1];
        let own_indent = text::indentation(self.text, self.written.span.start).to_str_lossy();
        let line_break = format!("{}{own_indent}", self.style.line_ending);

        if self.pieces.is_empty() && self.is_block && !closing.contains(&b'\n') {
            out.push(line_break.as_bytes());
        }
        // An emptied container with no comments closes up to `[]`.
        let is_bare = !has_entries && out.bytes.is_empty() && closing.trim_ascii().is_empty();
        if !is_bare {
            out.push(closing);
        }
        if out.in_comment {
            out.push(line_break.as_bytes());
        }
    }
}
