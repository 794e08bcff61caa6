//! Merges two sets of changes to one text, line by line.
//!
//! The game's files hold one key or one item to a line, so unlike a merge of source code, this one
//! takes changes to neighbouring lines as independent.

use bstr::ByteSlice;

use super::line_diff::LineDiff;
use super::text::{self, Span, Splice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// `None` if both sides changed the same line, or added lines at the same place.
pub(crate) fn three_ways(base: &[u8], mine: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let merged = merge(Side::Mine, base, mine, theirs);
    (!merged.has_clash).then_some(merged.bytes)
}

/// Takes one side of each clash.
pub(crate) fn favouring(side: Side, base: &[u8], mine: &[u8], theirs: &[u8]) -> Vec<u8> {
    merge(side, base, mine, theirs).bytes
}

struct Merged {
    bytes: Vec<u8>,
    has_clash: bool,
}

fn merge(winner: Side, base: &[u8], mine: &[u8], theirs: &[u8]) -> Merged {
    if mine == base || mine == theirs {
        return Merged {
            bytes: theirs.to_vec(),
            has_clash: false,
        };
    }
    if theirs == base {
        return Merged {
            bytes: mine.to_vec(),
            has_clash: false,
        };
    }

    // With a final newline on each, adding a line at the end is no change to the one before it.
    let ending = text::line_ending(mine).as_bytes();
    let is_ended = |text: &[u8]| text.ends_with(b"\n") || text.is_empty();
    let stays_ended = if is_ended(mine) == is_ended(base) {
        is_ended(theirs)
    } else {
        is_ended(mine)
    };
    let [base, mine, theirs] =
        [base, mine, theirs].map(|text| [text, if is_ended(text) { b"" } else { ending }].concat());

    let (won, lost) = if winner == Side::Mine {
        (&mine, &theirs)
    } else {
        (&theirs, &mine)
    };
    let winning = hunks(&base, won);
    let mut splices = winning.clone();
    let mut has_clash = false;
    for hunk in hunks(&base, lost) {
        let first_near = winning.partition_point(|other| other.span.end < hunk.span.start);
        let mut near = winning[first_near..]
            .iter()
            .take_while(|other| other.span.start <= hunk.span.end);
        match near.find(|other| collide(&other.span, &hunk.span)) {
            // Both sides made the same change.
            Some(other) if *other == hunk => {}
            Some(_) => has_clash = true,
            None => splices.push(hunk),
        }
    }

    let mut bytes = text::spliced(&base, splices);
    if !stays_ended && bytes.ends_with(ending) {
        bytes.truncate(bytes.len() - ending.len());
    }
    Merged { bytes, has_clash }
}

/// Two insertions at one place collide too, since neither is known to go first.
fn collide(one: &Span, other: &Span) -> bool {
    one == other || (one.start < other.end && other.start < one.end)
}

/// The changes from `old` to `new`, in order. Lines that were each changed in place are a hunk each.
fn hunks(old: &[u8], new: &[u8]) -> Vec<Splice> {
    let mut hunks = Vec::new();
    for splice in splices_between(old, new) {
        let removed: Vec<&[u8]> = old[splice.span.clone()].lines_with_terminator().collect();
        let added: Vec<&[u8]> = splice.bytes.lines_with_terminator().collect();
        if removed.len() != added.len() {
            hunks.push(splice);
            continue;
        }
        let mut start = splice.span.start;
        for (old_line, new_line) in removed.into_iter().zip(added) {
            hunks.push(Splice::replace(start..start + old_line.len(), new_line));
            start += old_line.len();
        }
    }
    hunks
}

/// Whole lines, so that the items on all other lines keep their ids.
pub(crate) fn splices_between(old: &[u8], new: &[u8]) -> Vec<Splice> {
    let diff = LineDiff::between(old, new);
    let mut splices = Vec::<Splice>::new();
    let mut at = 0;
    for (tag, removed, added) in diff.ops.iter().map(similar::DiffOp::as_tag_tuple) {
        let removed_lines = &diff.old[removed];
        let len: usize = removed_lines.iter().map(|line| line.len()).sum();
        if tag != similar::DiffTag::Equal {
            let bytes = diff.new[added].concat();
            splices.push(Splice::replace(at..at + len, bytes));
        }
        at += len;
    }
    splices
}

/// The lines with which a version control tool opens or closes a conflict, one for each conflict.
pub(crate) fn conflict_markers(bytes: &[u8]) -> impl Iterator<Item = Span> {
    let lines_starting = |marker: &'static str| {
        let starts = bytes
            .find_iter(marker)
            .filter(|&at| at == text::body_start(bytes) || bytes[at - 1] == b'\n');
        starts.map(|start| start..text::line_end(bytes, start))
    };
    let opening_count = lines_starting("<<<<<<<").count();
    lines_starting("<<<<<<<").chain(lines_starting(">>>>>>>").skip(opening_count))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a line.
    fn merged(base: &str, mine: &str, theirs: &str) -> [String; 3] {
        let [base, mine, theirs] = [base, mine, theirs]
            .map(|text| Vec::from_iter(text.bytes().flat_map(|line| [line, b'\n'])));
        let letters = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().replace('\n', "");
        let clean = three_ways(&base, &mine, &theirs).map_or("clash".to_owned(), letters);
        let [if_mine, if_theirs] =
            [Side::Mine, Side::Theirs].map(|side| letters(favouring(side, &base, &mine, &theirs)));
        [clean, if_mine, if_theirs]
    }

    #[test]
    fn changes_to_different_lines_merge_even_side_by_side() {
        assert_eq!(merged("abc", "aXc", "abY"), ["aXY"; 3]);
        assert_eq!(merged("abc", "aXbc", "aYc"), ["aXYc"; 3]);
        assert_eq!(merged("abc", "ac", "abYc"), ["aYc"; 3]);
        assert_eq!(merged("abc", "XYc", "aYZ"), ["XYZ"; 3]);
    }

    #[test]
    fn only_the_lines_that_both_changed_go_to_the_winner() {
        assert_eq!(merged("abc", "XYc", "aZW"), ["clash", "XYW", "XZW"]);
        assert_eq!(merged("ab", "aXb", "aYb"), ["clash", "aXb", "aYb"]);
        assert_eq!(merged("abcd", "ad", "abXcd"), ["clash", "ad", "abXcd"]);
    }

    #[test]
    fn a_line_added_after_a_last_line_with_no_newline_merges_with_a_change_to_that() {
        assert_eq!(
            three_ways(b"a\r\nb", b"a\r\nX", b"a\r\nb\r\nY").unwrap(),
            b"a\r\nX\r\nY"
        );
    }
}
