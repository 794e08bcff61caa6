//! Byte-level text: splices, lines and line endings.

use std::ops::Range;

use bstr::ByteSlice;

/// A range of bytes in a document or a line.
pub type Span = Range<usize>;

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Replaces `span` with `bytes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub bytes: Vec<u8>,
}

impl Splice {
    pub fn replace(span: Span, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            span,
            bytes: bytes.into(),
        }
    }

    pub fn insert(at: usize, bytes: impl Into<Vec<u8>>) -> Self {
        Self::replace(at..at, bytes)
    }

    pub fn remove(span: Span) -> Self {
        Self::replace(span, Vec::new())
    }

    /// The smallest single splice that turns `old`, which starts at `offset`, into `new`.
    pub fn between(offset: usize, old: &[u8], new: &[u8]) -> Self {
        let head = common_prefix_len(old, new);
        let tail = common_suffix_len(&old[head..], &new[head..]);
        let span = offset + head..offset + old.len() - tail;
        Self::replace(span, &new[head..new.len() - tail])
    }
}

pub(crate) fn common_prefix_len<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

pub(crate) fn common_suffix_len<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    let from_the_end = one.iter().rev().zip(other.iter().rev());
    from_the_end.take_while(|(a, b)| a == b).count()
}

/// Puts splices in text order. Insertions at one place keep the order they were given in.
pub(crate) fn sort(splices: &mut [Splice]) {
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
}

/// Whether sorted splices lie inside a text of `len` bytes without overlapping.
pub(crate) fn fit(splices: &[Splice], len: usize) -> bool {
    let is_inside = |Splice { span, .. }: &Splice| span.start <= span.end && span.end <= len;
    let is_apart = |pair: &[Splice]| pair[0].span.end <= pair[1].span.start;
    splices.iter().all(is_inside) && splices.windows(2).all(is_apart)
}

/// Applies sorted splices that [`fit`]; returns the new text and the splices that undo them.
pub(crate) fn apply(text: &[u8], splices: &[Splice]) -> (Vec<u8>, Vec<Splice>) {
    let added: usize = splices.iter().map(|splice| splice.bytes.len()).sum();
    let mut result = Vec::with_capacity(text.len() + added);
    let mut inverse = Vec::with_capacity(splices.len());
    let mut copied = 0;
    for splice in splices {
        result.extend_from_slice(&text[copied..splice.span.start]);
        let start = result.len();
        result.extend_from_slice(&splice.bytes);
        inverse.push(Splice::replace(
            start..result.len(),
            &text[splice.span.clone()],
        ));
        copied = splice.span.end;
    }
    result.extend_from_slice(&text[copied..]);
    (result, inverse)
}

/// The text with `splices` applied, given in any order.
pub(crate) fn spliced(text: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    sort(&mut splices);
    apply(text, &splices).0
}

/// Where the text proper starts: after a byte order mark, if there is one.
pub fn body_start(text: &[u8]) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

/// Why the game does not find the lines of this text, if it does not.
pub(crate) fn why_not_lines(text: &[u8]) -> Option<&'static str> {
    match text {
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=255, 0, 1..=255, 0, ..]
        | [0, 1..=255, 0, 1..=255, ..] => {
            Some("the file is UTF-16, which the game cannot read; save it as UTF-8")
        }
        _ if text.contains(&b'\r') && !text.contains(&b'\n') => Some(
            "lines end in a lone carriage return, so the game sees one line; save it with LF line endings",
        ),
        _ => None,
    }
}

/// The line ending that new lines take: that of the first line.
pub fn line_ending(text: &[u8]) -> &'static str {
    match text.find_byte(b'\n') {
        Some(at) if text[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    text[..at]
        .rfind_byte(b'\n')
        .map_or(body_start(text).min(at), |newline| newline + 1)
}

/// The end of the line that holds `at`, before its line ending.
pub fn line_end(text: &[u8], at: usize) -> usize {
    match text[at..].find_byte(b'\n') {
        Some(found) if found > 0 && text[at + found - 1] == b'\r' => at + found - 1,
        Some(found) => at + found,
        None => text.len(),
    }
}

pub fn next_line_start(text: &[u8], at: usize) -> usize {
    text[at..]
        .find_byte(b'\n')
        .map_or(text.len(), |found| at + found + 1)
}

/// The spaces and tabs that begin the line holding `at`.
pub fn indentation(text: &[u8], at: usize) -> &[u8] {
    let line = &text[line_start(text, at)..];
    let blanks = line.iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
    &line[..blanks.count()]
}

/// One level of indentation, as the text's first indented line has it.
pub fn indent_unit(text: &[u8]) -> &[u8] {
    lines(text)
        .filter(|line| !text[line.clone()].trim_ascii().is_empty())
        .map(|line| indentation(text, line.start))
        .find(|indent| !indent.is_empty())
        .unwrap_or(b"    ")
}

/// Whether only white space stands before `at` on its line.
pub(crate) fn starts_line(text: &[u8], at: usize) -> bool {
    let before = &text[body_start(text).min(at)..at];
    before
        .iter()
        .rfind(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace())
        .is_none_or(|&byte| byte == b'\n')
}

/// Each line's span, without the byte order mark and line endings.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Span> + '_ {
    lines_in(text, body_start(text)..text.len())
}

pub(crate) fn lines_in(text: &[u8], region: Span) -> impl Iterator<Item = Span> + '_ {
    let mut start = region.start;
    text[region].lines_with_terminator().map(move |line| {
        let bare = line
            .strip_suffix(b"\n")
            .map_or(line, |rest| rest.strip_suffix(b"\r").unwrap_or(rest));
        let span = start..start + bare.len();
        start += line.len();
        span
    })
}

/// Adds `line` below the line that holds `at`. A missing final newline stays missing.
pub(crate) fn insert_line_after(text: &[u8], at: usize, line: &[u8]) -> Splice {
    Splice::insert(
        line_end(text, at),
        [line_ending(text).as_bytes(), line].concat(),
    )
}

/// Adds `line` as the last line of the text.
pub(crate) fn append_line(text: &[u8], line: &[u8]) -> Splice {
    if text.len() == body_start(text) || text.ends_with(b"\n") {
        Splice::insert(text.len(), [line, line_ending(text).as_bytes()].concat())
    } else {
        insert_line_after(text, text.len(), line)
    }
}

/// Removes the lines that `span` touches. A missing final newline stays missing.
pub(crate) fn remove_lines(text: &[u8], span: Span) -> Splice {
    let start = line_start(text, span.start);
    let end = next_line_start(text, span.end);
    if text[..end].ends_with(b"\n") && end > span.end {
        return Splice::remove(start..end);
    }

    // The last line has no ending of its own, so the one before it goes instead.
    let before = &text[..start];
    let without_ending = before
        .strip_suffix(b"\r\n")
        .or(before.strip_suffix(b"\n"))
        .unwrap_or(before);
    Splice::remove(without_ending.len()..end)
}

/// Removes `span`: with its line if it stands alone there, else with the spaces before it.
pub(crate) fn remove_entry(text: &[u8], span: Span) -> Splice {
    if !starts_line(text, span.start) {
        let start = text[..span.start].trim_ascii_end().len();
        return Splice::remove(start..span.end);
    }

    let end = line_end(text, span.end);
    let rest = text[span.end..end].trim_ascii_start();
    if rest.is_empty() {
        remove_lines(text, span)
    } else {
        Splice::remove(span.start..end - rest.len())
    }
}

/// [`remove_entry`] for spans in text order; those with only a line break or spaces between go as one.
pub(crate) fn remove_entries(text: &[u8], spans: impl Iterator<Item = Span>) -> Vec<Splice> {
    let is_slight = |gap: &[u8]| gap.trim_ascii().is_empty() && gap.find_iter("\n").count() <= 1;
    let mut runs: Vec<Span> = Vec::new();
    for span in spans {
        match runs.last_mut() {
            Some(run) if is_slight(&text[run.end..span.start]) => run.end = span.end,
            _ => runs.push(span),
        }
    }
    runs.into_iter()
        .map(|run| remove_entry(text, run))
        .collect()
}

/// Turns byte offsets into line numbers.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
}

impl LineIndex {
    pub(crate) fn new(text: &[u8]) -> Self {
        let later = memchr::memchr_iter(b'\n', text).map(|newline| newline + 1);
        Self {
            starts: std::iter::once(body_start(text)).chain(later).collect(),
        }
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).max(1)
    }

    /// How many lines there are, counting the empty one after a final newline.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Line `line` of `text`, counted from 1, without its ending.
    pub fn span(&self, text: &[u8], line: usize) -> Option<Span> {
        let start = *self.starts.get(line.checked_sub(1)?)?;
        Some(start..line_end(text, start))
    }
}
