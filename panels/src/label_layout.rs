//! Shares out the room in a 3D view, so that its icons and labels never print over each other.
//! What asks first is served first.

use egui::{Rect, vec2};

/// How many rows up or down a label looks for room.
const MAX_ROWS_AWAY: u8 = 4;
const GAP: f32 = 2.0;

pub(crate) struct Layout {
    view: Rect,
    labels: Vec<Rect>,
    /// Icons, badges and handles.
    marks: Vec<Rect>,
}

fn overlaps_any(rect: Rect, others: &[Rect]) -> bool {
    others
        .iter()
        .any(|other| other.intersect(rect).is_positive())
}

impl Layout {
    /// `pinned` are the labels that never give way.
    pub fn new(view: Rect, pinned: Vec<Rect>) -> Self {
        Self {
            view,
            labels: pinned,
            marks: Vec::new(),
        }
    }

    /// Whether it is in view whole, and over nothing.
    pub fn is_free(&self, rect: Rect) -> bool {
        self.view.contains_rect(rect)
            && !overlaps_any(rect, &self.labels)
            && !overlaps_any(rect, &self.marks)
    }

    pub fn take_for_mark(&mut self, rect: Rect) {
        self.marks.push(rect);
    }

    /// Takes the free place nearest to `wanted`, at most `rows` away.
    pub fn take_for_label(&mut self, wanted: Rect, rows: u8) -> Option<Rect> {
        let place = self.around(wanted, rows).find(|&it| self.is_free(it))?;
        self.labels.push(place);
        Some(place)
    }

    /// For a label that must show. In a crowd it hides icons, but no other label.
    pub fn insist_on_label(&mut self, wanted: Rect) -> Rect {
        // The label of something that is out of view stays out of it.
        if !self.view.intersects(wanted) {
            return wanted;
        }
        self.take_for_label(wanted, MAX_ROWS_AWAY)
            .unwrap_or_else(|| {
                let is_clear = |it: &Rect| !overlaps_any(*it, &self.labels);
                let place = self
                    .around(wanted, u8::MAX)
                    .find(is_clear)
                    .unwrap_or(wanted);
                self.labels.push(place);
                place
            })
    }

    /// `wanted`, then the places in view above and below it by half a row at a time.
    fn around(&self, wanted: Rect, rows: u8) -> impl Iterator<Item = Rect> + use<> {
        let view = self.view;
        let step = (wanted.height() + GAP) / 2.0;
        let offsets = (1..=2 * u16::from(rows)).flat_map(|it| [-f32::from(it), f32::from(it)]);
        let moved = offsets.map(move |steps| wanted.translate(vec2(0.0, steps * step)));
        let in_view =
            moved.filter(move |it| view.top() <= it.top() && it.bottom() <= view.bottom());
        std::iter::once(wanted).chain(in_view)
    }
}
