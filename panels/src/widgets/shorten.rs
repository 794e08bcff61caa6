//! Shortens a value that is too long for its place. Paths and names tend to differ at their ends,
//! so it is the middle that goes.

use std::borrow::Cow;

use egui::{Color32, FontId, Painter};

/// No box has room for more letters, so a longer text need not be measured whole.
const MAX_LETTERS: usize = 400;

/// `text` if it fits into `width`, or else as much of its two ends as does.
pub fn cut_in_middle<'a>(
    painter: &Painter,
    text: &'a str,
    font: &FontId,
    width: f32,
) -> Cow<'a, str> {
    let fits = |text: &str| {
        let galley = painter.layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER);
        galley.size().x <= width
    };
    cut_until(text, fits)
}

fn cut_until(text: &str, fits: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= MAX_LETTERS && fits(text) {
        return text.into();
    }

    let letters: Vec<char> = text.chars().collect();
    let keeping = |count: usize| -> String {
        let start = &letters[..count / 2];
        let end = &letters[length - count.div_ceil(2)..];
        start.iter().chain(&['…']).chain(end).collect()
    };
    let counts: Vec<usize> = (1..length.min(MAX_LETTERS)).collect();
    keeping(counts.partition_point(|&count| fits(&keeping(count)))).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str, room: usize) -> Cow<'_, str> {
        cut_until(text, |text| text.chars().count() <= room)
    }

    #[test]
    fn both_ends_stay() {
        assert_eq!(cut("Models/crate.glb", 16), "Models/crate.glb");
        assert_eq!(cut("Models/crate.glb", 15), "Models/…ate.glb");
        assert_eq!(cut("éléphant.png", 8), "élé….png");
        assert_eq!(cut("crate", 0), "…");
        assert_eq!(cut(&"ab".repeat(100_000), 5), "ab…ab");
    }
}
