//! One line of source, laid out: between bytes and points on screen.

use std::sync::Arc;

use bstr::ByteSlice;
use egui::text::{CCursor, LayoutJob};
use egui::{Color32, Galley, Pos2, Rangef, Rect, TextFormat, Ui};
use ozforge_core::Document;
use ozforge_core::highlight::{self, Role};
use ozforge_core::text::Span;

use crate::theme::{self, Tokens, tokens};

pub(super) const LINE_HEIGHT: f32 = 18.0;
/// The rest of a longer line is kept but not shown.
const MAX_BYTES_SHOWN: usize = 4000;

pub(super) struct Line<'a> {
    pub span: Span,
    shown: &'a [u8],
    pub galley: Arc<Galley>,
    /// The top left corner of its text.
    pub origin: Pos2,
}

fn color(tokens: &Tokens, role: Option<Role>) -> Color32 {
    match role {
        Some(Role::Comment) => tokens.faint,
        Some(Role::Keyword) => tokens.accent,
        Some(Role::Key) => tokens.info,
        Some(Role::Number) => tokens.number,
        Some(Role::Quoted) => tokens.good,
        Some(Role::Punctuation) => tokens.muted,
        None => tokens.text,
    }
}

impl<'a> Line<'a> {
    pub fn new(ui: &Ui, document: &'a Document, span: Span, origin: Pos2) -> Self {
        let shown = &document.bytes()[span.start..span.end.min(span.start + MAX_BYTES_SHOWN)];
        let mut job = LayoutJob::default();
        let mut add = |part: Span, role| {
            let visible = |character: char| {
                if character.is_control() && character != '\t' {
                    '·'
                } else {
                    character
                }
            };
            let text: String = shown[part].chars().map(visible).collect();
            job.append(
                &text,
                0.0,
                TextFormat::simple(theme::mono(), color(tokens(ui), role)),
            );
        };

        let mut done = 0;
        for (part, role) in highlight::line(document.format(), shown) {
            add(done..part.start, None);
            done = part.end;
            add(part, Some(role));
        }
        add(done..shown.len(), None);
        Self {
            span,
            shown,
            galley: ui.painter().layout_job(job),
            origin,
        }
    }

    pub fn x_of(&self, offset: usize) -> f32 {
        let before = &self.shown[..offset.saturating_sub(self.span.start).min(self.shown.len())];
        let cursor = CCursor::new(before.chars().count());
        self.origin.x + self.galley.pos_from_cursor(cursor).left()
    }

    pub fn offset_at(&self, x: f32) -> usize {
        let column = self
            .galley
            .cursor_from_pos(egui::vec2(x - self.origin.x, LINE_HEIGHT / 2.0))
            .index;
        let character = self.shown.char_indices().nth(column.into());
        self.span.start + character.map_or(self.shown.len(), |(offset, _, _)| offset)
    }

    pub fn y_range(&self) -> Rangef {
        Rangef::new(self.origin.y, self.origin.y + LINE_HEIGHT)
    }

    /// The part of `span` that lies on this line. A line ending inside it shows as a little more.
    pub fn rect_of(&self, span: &Span) -> Option<Rect> {
        let touches = span.start <= self.span.end
            && (span.end > self.span.start || span.start == self.span.start);
        let ending = if span.end > self.span.end { 6.0 } else { 0.0 };
        touches.then(|| {
            Rect::from_x_y_ranges(
                self.x_of(span.start)..=self.x_of(span.end) + ending,
                self.y_range(),
            )
        })
    }
}
