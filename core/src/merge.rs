//! Merges two sets of changes to one text, line by line.

use bstr::ByteSlice;
use diffy::{ConflictStyle, MergeOptions};

use crate::changes::splices_between;
use crate::text::{self, Span};

/// Longer than git's, so that markers which are already in the text are not taken for ours.
const MARKER_LENGTH: usize = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// The error holds both sides of each clash, between markers.
pub(crate) fn three_ways(base: &[u8], mine: &[u8], theirs: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
    merge(None, [base, mine, theirs])
}

/// Like [`three_ways`], but changes to neighbouring lines are no clash. `None` if there is one.
pub(crate) fn line_by_line(base: &[u8], mine: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let mut splices = splices_between(base, mine);
    splices.extend(splices_between(base, theirs));
    text::sort(&mut splices);
    splices.dedup();

    // Of two insertions at one place, neither is known to go first.
    let is_ambiguous = splices.windows(2).any(|pair| pair[0].span == pair[1].span);
    if is_ambiguous || !text::fit(&splices, base.len()) {
        return None;
    }
    Some(text::apply(base, &splices).0)
}

/// The lines with which a version control tool opens or closes a conflict, one for each conflict.
pub(crate) fn conflict_markers(bytes: &[u8]) -> impl Iterator<Item = Span> {
    let lines_starting = |marker: &'static str| {
        let starts =
            bytes.find_iter(marker).filter(|&at| at == text::body_start(bytes) || bytes[at - 1] == b'\n');
        starts.map(|start| start..text::line_end(bytes, start))
    };
    let opening_count = lines_starting("<<<<<<<").count();
    lines_starting("<<<<<<<").chain(lines_starting(">>>>>>>").skip(opening_count))
}

/// Takes one side of each clash.
pub(crate) fn favouring(side: Side, base: &[u8], mine: &[u8], theirs: &[u8]) -> Vec<u8> {
    merge(Some(side), [base, mine, theirs]).unwrap_or_else(|marked| marked)
}

fn merge(favoured: Option<Side>, texts @ [base, mine, theirs]: [&[u8]; 3]) -> Result<Vec<u8>, Vec<u8>> {
    if mine == base || mine == theirs {
        return Ok(theirs.to_vec());
    }
    // Merged with a final newline, or a marker would run on from the last line.
    let (ends, ending) =
        (|text: &[u8]| text.ends_with(b"\n") || text.is_empty(), text::line_ending(mine).as_bytes());
    let keeps_newline = ends(if ends(mine) == ends(base) { theirs } else { mine });
    let [base, mine, theirs] = texts.map(|text| [text, if ends(text) { b"" } else { ending }].concat());
    let mut options = MergeOptions::new();
    options.set_conflict_style(ConflictStyle::Merge).set_conflict_marker_length(MARKER_LENGTH);
    let merged = options
        .merge_bytes(&base, &mine, &theirs)
        .or_else(|marked| favoured.map(|side| one_side(side, &marked)).ok_or(marked))?;
    Ok(merged.strip_suffix(ending).filter(|_| !keeps_newline).unwrap_or(&merged).to_vec())
}

fn one_side(side: Side, marked: &[u8]) -> Vec<u8> {
    let mut within = None;
    let is_kept = |line: &&[u8]| {
        let markers = [(b'<', Some(Side::Mine)), (b'=', Some(Side::Theirs)), (b'>', None)];
        let marker = markers.into_iter().find(|(letter, _)| line.starts_with(&[*letter; MARKER_LENGTH]));
        within = marker.map_or(within, |(_, next)| next);
        marker.is_none() && within.is_none_or(|within| within == side)
    };
    marked.lines_with_terminator().filter(is_kept).flatten().copied().collect()
}
