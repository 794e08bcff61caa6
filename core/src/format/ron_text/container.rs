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
    let mut end = at;
    let mut depth = 0;
    loop {
        match &text[end..] {
            [b'/', b'*', ..] => (end, depth) = (end + 2, depth + 1),
            _ if depth == 0 => return (end > at).then_some(end),
            [b'*', b'/', ..] if depth == 1 => return Some(end + 2),
            [b'*', b'/', ..] => (end, depth) = (end + 2, depth - 1),
            [] => return Some(end),
            _ => end += 1,
        }
    }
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
        if bytes.is_empty() {
            return;
        }
        if std::mem::take(&mut self.in_comment) && !matches!(bytes[0], b'\r' | b'\n') {
            self.bytes.extend(self.line_break.bytes());
            self.bytes.extend(bytes.trim_ascii_start());
        } else {
            self.bytes.extend(bytes);
        }
    }

    fn push_comments(&mut self, bytes: &[u8]) {
        self.push(bytes);
        self.in_comment |= bytes.contains_str("//");
    }

    /// Writes what outlives a removed entry: its comments, and the blank lines above it.
    fn push_remains(&mut self, text: &[u8], piece: &Piece, value: &Node) {
        let lead = &text[piece.lead.clone()];
        let above = match lead.rfind_byte(b'\n') {
            Some(at) if lead[at..].trim_ascii().is_empty() => {
                at - usize::from(lead[..at].ends_with(b"\r"))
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
    let mut end = start;
    (written.entries.iter())
        .map(|entry| {
            let tail = tail_from(text, entry.comma.map_or(entry.span.end, |comma| comma + 1));
            let lead = std::mem::replace(&mut end, tail.end)..entry.span.start;
            Piece {
                lead,
                body: entry.span.start..entry.comma.unwrap_or(entry.span.end),
                tail,
            }
        })
        .collect()
}

/// The splices that give a written container these entries.
pub(super) fn rearranged(
    text: &[u8],
    style: &Style,
    written: &Node,
    new: &Node,
    slots: Vec<Slot>,
) -> Vec<Splice> {
    let index_of = |slot: &Slot| {
        if let Slot::Kept { index, .. } = slot {
            Some(*index)
        } else {
            None
        }
    };
    if slots
        .iter()
        .map(index_of)
        .eq((0..written.entries.len()).map(Some))
    {
        let inner = |slot| {
            if let Slot::Kept { inner, .. } = slot {
                inner
            } else {
                Vec::new()
            }
        };
        return slots.into_iter().flat_map(inner).collect();
    }
    let inside = written.inside..written.span.end - 1;
    let opening = tail_from(text, inside.start);
    let pieces = pieces(text, written, opening.end);
    let closing = &text[pieces.last().map_or(opening.end, |piece| piece.tail.end)..inside.end];
    let own_indent = text::indentation(text, written.span.start).to_str_lossy();
    let on_own_line = pieces
        .iter()
        .find(|piece| text[piece.lead.clone()].contains(&b'\n'));
    let is_block = on_own_line.is_some() || (pieces.is_empty() && layout::is_block(new));
    let indent = match on_own_line {
        Some(piece) => text::indentation(text, piece.body.start)
            .to_str_lossy()
            .into_owned(),
        None if is_block => format!("{own_indent}{}", style.indent_unit),
        None => own_indent.to_string(),
    };
    let ends_in_comma = written
        .entries
        .last()
        .map_or(is_block, |entry| entry.comma.is_some());

    let mut removed = vec![true; pieces.len()];
    for index in slots.iter().filter_map(index_of) {
        removed[index] = false;
    }
    let push_removed_from = |out: &mut Writer, first: usize| {
        for index in (first..pieces.len()).take_while(|&index| removed[index]) {
            out.push_remains(text, &pieces[index], &written.entries[index].value);
        }
    };
    let line_break = format!("{}{indent}", style.line_ending);
    let mut out = Writer {
        bytes: Vec::new(),
        line_break: line_break.clone(),
        in_comment: false,
    };
    out.push_comments(&text[opening]);
    push_removed_from(&mut out, 0);
    let count = slots.len();
    for (place, slot) in slots.into_iter().enumerate() {
        let comma: &[u8] = if place + 1 < count || ends_in_comma {
            b","
        } else {
            b""
        };
        let gap: &[u8] = if place == 0 { b"" } else { b" " };
        match slot {
            Slot::New(entry) => {
                out.push(if is_block { line_break.as_bytes() } else { gap });
                out.push(&[style.entry(entry, &indent).as_bytes(), comma].concat());
            }
            Slot::Kept { index, mut inner } => {
                let Piece { lead, body, tail } = &pieces[index];
                let lead = &text[lead.clone()];
                let is_spacing = lead.iter().all(|byte| matches!(byte, b' ' | b'\t'));
                out.push(if is_spacing && (place == 0) != (index == 0) {
                    gap
                } else {
                    lead
                });
                for Splice { span, .. } in &mut inner {
                    *span = span.start - body.start..span.end - body.start;
                }
                out.push(&[&text::spliced(&text[body.clone()], inner), comma].concat());
                out.push_comments(&text[tail.clone()]);
                push_removed_from(&mut out, index + 1);
            }
        }
    }
    if pieces.is_empty() && is_block && !closing.contains(&b'\n') {
        out.push(format!("{}{own_indent}", style.line_ending).as_bytes());
    }
    if count > 0 || !out.bytes.is_empty() || !closing.trim_ascii().is_empty() {
        out.push(closing);
    }
    if out.in_comment {
        out.push(format!("{}{own_indent}", style.line_ending).as_bytes());
    }
    vec![Splice::between(inside.start, &text[inside], &out.bytes)]
}
