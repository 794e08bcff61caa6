//! Paints the lines of a file that are in view, with their numbers, marks and problems.

use std::sync::Arc;

use egui::{Align2, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, pos2, vec2};
use ozforge_core::check::Finding;
use ozforge_core::{Document, text};

use super::caret::Caret;
use super::find::Find;
use super::line::{LINE_HEIGHT, Line};
use crate::theme::{self, Tokens, tokens};

const TOP_MARGIN: f32 = 4.0;
const MIN_SQUIGGLE_WIDTH: f32 = 8.0;

pub(super) struct Page<'a> {
    pub document: &'a Document,
    /// The top left corner of the whole text, which may be scrolled out of view.
    pub origin: Pos2,
    pub visible: Rect,
}

/// What painting a page found out.
pub(super) struct Painted<'a> {
    /// Of the widest line in view, with the gutter.
    pub width: f32,
    /// The problems under the pointer.
    pub pointed: Vec<&'a Finding>,
}

impl Page<'_> {
    pub fn gutter_width(&self) -> f32 {
        let digits = self.document.lines().count().ilog10().max(1) + 1;
        digits as f32 * 7.5 + 22.0
    }

    pub fn height(&self) -> f32 {
        (self.document.lines().count() + 1) as f32 * LINE_HEIGHT
    }

    /// Counted from 1, and never past the last.
    fn number_at(&self, y: f32) -> usize {
        let index = ((y - self.origin.y - TOP_MARGIN) / LINE_HEIGHT) as usize;
        (index + 1).min(self.document.lines().count())
    }

    fn line(&self, ui: &Ui, number: usize) -> Line<'_> {
        let span = self
            .document
            .lines()
            .span(self.document.bytes(), number)
            .unwrap_or_default();
        let origin = self.origin
            + vec2(
                self.gutter_width(),
                TOP_MARGIN + (number - 1) as f32 * LINE_HEIGHT,
            );
        Line::new(ui, self.document, span, origin)
    }

    pub fn offset_at(&self, ui: &Ui, point: Pos2) -> usize {
        self.line(ui, self.number_at(point.y)).offset_at(point.x)
    }

    pub fn caret_rect(&self, ui: &Ui, offset: usize) -> Rect {
        let line = self.line(ui, self.document.lines().line_of(offset));
        Rect::from_min_size(
            pos2(line.x_of(offset), line.origin.y),
            vec2(1.5, LINE_HEIGHT),
        )
    }

    /// Moves the caret by clicks and drags, which also take the focus. Returns whether the selection was extended.
    pub fn follow_pointer(&self, ui: &Ui, response: &Response, caret: &mut Caret) -> bool {
        let Some(point) = response.interact_pointer_pos() else {
            return false;
        };
        let bytes = self.document.bytes();
        let offset = self.offset_at(ui, point);
        let is_press = ui.input(|input| input.pointer.any_pressed());
        let extends = ui.input(|input| input.modifiers.shift);

        response.request_focus();
        if response.triple_clicked() {
            *caret =
                Caret::over(text::line_start(bytes, offset)..text::next_line_start(bytes, offset));
        } else if response.double_clicked() {
            *caret = Caret::word_at(bytes, offset);
        } else if is_press && !extends {
            *caret = Caret::at(offset);
        } else if is_press || response.dragged() {
            caret.head = offset;
            return true;
        }
        false
    }

    pub fn paint<'f>(
        &self,
        ui: &Ui,
        caret: Caret,
        find: &Find,
        findings: &'f [Arc<Finding>],
        pointer: Option<Pos2>,
    ) -> Painted<'f> {
        let tokens = tokens(ui);
        let gutter = self
            .visible
            .with_max_x(self.visible.left() + self.gutter_width() - 6.0);
        let text_painter = ui
            .painter()
            .with_clip_rect(self.visible.with_min_x(gutter.right()));

        let mut widest = 0.0_f32;
        let mut pointed = Vec::new();
        for number in self.number_at(self.visible.top())..=self.number_at(self.visible.bottom()) {
            let line = self.line(ui, number);
            let is_current = (line.span.start..=line.span.end).contains(&caret.head);
            if is_current {
                let row = Rect::from_x_y_ranges(self.visible.x_range(), line.y_range());
                ui.painter()
                    .rect_filled(row, 0, tokens.hover.gamma_multiply(0.45));
            }
            paint_text(&text_painter, tokens, &line, caret, find);
            widest = widest.max(line.galley.size().x);

            let on_line = findings_on(findings, number);
            let is_number_pointed =
                pointer.is_some_and(|it| gutter.contains(it) && line.y_range().contains(it.y));
            for finding in on_line {
                let Some(rect) = line.rect_of(&finding.problem.span) else {
                    continue;
                };
                let rect = rect.with_max_x(rect.right().max(rect.left() + MIN_SQUIGGLE_WIDTH));
                let color = tokens.severity(finding.problem.rule.severity);
                text_painter.add(squiggle(rect, Stroke::new(1.0, color)));
                if is_number_pointed || pointer.is_some_and(|it| rect.contains(it)) {
                    pointed.push(&**finding);
                }
            }

            let worst = on_line.iter().map(|it| it.problem.rule.severity).min();
            let color = match worst {
                Some(severity) => tokens.severity(severity),
                None if is_current => tokens.muted,
                None => tokens.faint.gamma_multiply(0.8),
            };
            let at = pos2(gutter.right() - 6.0, line.y_range().center());
            ui.painter()
                .text(at, Align2::RIGHT_CENTER, number, theme::mono(), color);
        }
        Painted {
            width: widest + self.gutter_width(),
            pointed,
        }
    }
}

/// The line's text, over its search matches and its part of the selection.
fn paint_text(painter: &Painter, tokens: &Tokens, line: &Line<'_>, caret: Caret, find: &Find) {
    for found in find.within(&line.span) {
        if let Some(rect) = line.rect_of(found) {
            painter.rect_filled(rect, 2, tokens.info.gamma_multiply(0.25));
        }
    }
    if let Some(selected) = line.rect_of(&caret.span()) {
        painter.rect_filled(selected, 2, tokens.accent.gamma_multiply(0.3));
    }
    let corner = line.origin + vec2(0.0, (LINE_HEIGHT - line.galley.size().y) / 2.0);
    painter.galley(corner, line.galley.clone(), tokens.text);
}

/// `findings` are in the order of their lines.
fn findings_on(findings: &[Arc<Finding>], line: usize) -> &[Arc<Finding>] {
    let start = findings.partition_point(|finding| finding.line < line);
    let end = findings.partition_point(|finding| finding.line <= line);
    &findings[start..end]
}

fn squiggle(under: Rect, stroke: Stroke) -> Shape {
    let point = |step: usize| {
        pos2(
            under.left() + 2.0 * step as f32,
            under.bottom() - 0.5 - 2.0 * (step % 2) as f32,
        )
    };
    Shape::line(
        (0..=(under.width() / 2.0) as usize).map(point).collect(),
        stroke,
    )
}
