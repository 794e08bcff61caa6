//! Paints the graph's frames, nodes and wires.

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Mission, Sector};
use ozforge_core::{FileId, Target};

use crate::theme::{self, tokens};
use crate::{View, widgets};

/// Text smaller than this is left out, which also keeps a far view cheap.
const SMALLEST_TEXT: f32 = 5.0;

pub(super) struct Canvas<'a> {
    pub ui: &'a Ui,
    pub to_screen: TSTransform,
}

fn is_selected(view: &View<'_>, file: Option<FileId>) -> bool {
    file.is_some_and(|file| view.state.selection.contains(&Target::file(file)))
}

impl Canvas<'_> {
    pub fn shows(&self, rect: Rect) -> bool {
        self.ui.clip_rect().intersects(self.to_screen * rect)
    }

    fn text(&self, at: Pos2, text: &str, font: FontId, color: Color32, width: f32) {
        // Half-point steps, so that zooming does not fill the glyph cache with sizes.
        let size = (font.size * self.to_screen.scaling * 2.0).floor() / 2.0;
        if size >= SMALLEST_TEXT {
            let (at, width) = (self.to_screen * at, width * self.to_screen.scaling);
            widgets::paint_text(
                self.ui.painter(),
                at,
                Align2::LEFT_CENTER,
                text,
                FontId { size, ..font },
                color,
                width,
            );
        }
    }

    fn card(&self, rect: Rect, fill: Color32, outline: Stroke) {
        self.ui.painter().rect(
            self.to_screen * rect,
            8.0 * self.to_screen.scaling,
            fill,
            outline,
            StrokeKind::Inside,
        );
    }

    fn outline(&self, view: &View<'_>, file: Option<FileId>, is_hovered: bool) -> Stroke {
        let tokens = tokens(self.ui);
        match file {
            _ if is_selected(view, file) => Stroke::new(2.0, tokens.accent),
            Some(_) if is_hovered => Stroke::new(1.0, tokens.faint),
            _ => Stroke::new(1.0, tokens.line),
        }
    }

    pub fn sector(&self, view: &View<'_>, sector: &Sector, frame: Rect, is_hovered: bool) {
        let tokens = tokens(self.ui);
        self.card(frame, tokens.panel, self.outline(view, sector.file, is_hovered));
        let def = sector.file.and_then(|file| view.files.get(file)?.def());
        let (title, note, color) = match def {
            None if sector.name.is_empty() => {
                ("In no sector", "No sector lists these".to_owned(), tokens.warning)
            }
            None => (sector.name.as_str(), "No such sector".to_owned(), tokens.error),
            Some(_) if !sector.in_campaign => {
                (sector.name.as_str(), "Not in the campaign".to_owned(), tokens.warning)
            }
            Some(def) => {
                let words: Vec<&str> = ["theme", "role"].iter().filter_map(|key| def.text(key)).collect();
                (sector.name.as_str(), words.join(" · "), tokens.faint)
            }
        };
        self.text(
            frame.min + vec2(12.0, 16.0),
            title,
            theme::strong(14.0),
            tokens.muted,
            frame.width() - 20.0,
        );
        self.text(
            frame.min + vec2(12.0, 33.0),
            &note,
            FontId::proportional(12.5),
            color,
            frame.width() - 20.0,
        );
    }

    pub fn mission(&self, view: &View<'_>, mission: &Mission, node: Rect, is_first: bool, is_hovered: bool) {
        let tokens = tokens(self.ui);
        let width = node.width() - 16.0;
        let Some((file, def)) = mission.file.and_then(|file| Some((file, view.files.get(file)?.def()?)))
        else {
            self.card(node, tokens.sunken, Stroke::new(1.0, tokens.error));
            self.text(node.min + vec2(10.0, 18.0), &mission.name, theme::strong(14.0), tokens.error, width);
            return self.text(
                node.min + vec2(10.0, 42.0),
                "No such mission",
                theme::body(),
                tokens.faint,
                width,
            );
        };
        self.card(node, tokens.raised, self.outline(view, mission.file, is_hovered));
        self.text(node.min + vec2(10.0, 18.0), &mission.name, theme::strong(14.0), tokens.text, width);
        let mode = def.text("mode").unwrap_or("no mode");
        let lines = [
            (
                if is_first { icon::PLAY } else { icon::FLAG },
                if is_first { format!("{mode} · start") } else { mode.to_owned() },
            ),
            (icon::TARGET, widgets::counted(def.list("objectives").count(), "objective")),
        ];
        for (row, (glyph, text)) in lines.iter().enumerate() {
            let at = node.min + vec2(10.0, 44.0 + 21.0 * row as f32);
            self.text(at, glyph, theme::icon_font(15.0), tokens.faint, 20.0);
            self.text(at + vec2(21.0, 0.0), text, FontId::proportional(13.5), tokens.muted, width - 21.0);
        }
        if view.files.is_unsaved(file) {
            self.ui.painter().circle_filled(
                self.to_screen * (node.max - vec2(12.0, 12.0)),
                3.5,
                tokens.accent,
            );
        }
    }

    pub fn wire(&self, points: [Pos2; 4]) {
        if !self.shows(Rect::from_points(&points).expand(8.0)) {
            return;
        }
        let (color, scale) = (tokens(self.ui).muted, self.to_screen.scaling.max(0.4));
        let [start, out, back, tip] = points.map(|point| self.to_screen * point);
        let along = (tip - back).normalized() * 9.0 * scale;
        let curve = CubicBezierShape::from_points_stroke(
            [start, out, back, tip - along],
            false,
            Color32::TRANSPARENT,
            (1.8 * scale, color),
        );
        let head = vec![tip, tip - along + along.rot90() * 0.55, tip - along - along.rot90() * 0.55];
        self.ui.painter().extend([curve.into(), Shape::convex_polygon(head, color, Stroke::NONE)]);
    }
}
