//! Paints the graph's frames, nodes and wires.

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Goal, Mission, Sector};
use ozforge_core::index::NameKind;
use ozforge_core::ozls::{Def, DefType, def_key};
use ozforge_core::{FileId, Severity, Target};

use super::model::Node;
use super::thumbnail::Thumbnails;
use crate::theme::{self, hue, tokens};
use crate::{View, kind_icons, widgets};

/// Text smaller than this is left out, which also keeps a far view cheap.
const SMALLEST_TEXT: f32 = 5.0;
const THUMBNAIL_SIDE: f32 = 72.0;

pub(super) struct Canvas<'a> {
    pub ui: &'a Ui,
    pub to_screen: TSTransform,
}

/// How many errors and warnings the files have, and the worst of them.
pub(super) fn problem_count(
    view: &View<'_>,
    files: &[Option<FileId>],
) -> Option<(usize, Severity)> {
    let findings = files
        .iter()
        .flatten()
        .flat_map(|&file| view.report.in_file(file));
    let severities = findings
        .map(|finding| finding.problem.rule.severity)
        .filter(|&severity| severity != Severity::Info);
    Some((severities.clone().count(), severities.min()?))
}

impl Canvas<'_> {
    pub fn shows(&self, rect: Rect) -> bool {
        self.ui.clip_rect().intersects(self.to_screen * rect)
    }

    fn text(&self, at: Pos2, text: &str, font: FontId, color: Color32, width: f32) {
        // Half-point steps, so that zooming does not fill the glyph cache with sizes.
        let size = (font.size * self.to_screen.scaling * 2.0).floor() / 2.0;
        if size >= SMALLEST_TEXT {
            let at = self.to_screen * at;
            let width = width * self.to_screen.scaling;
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

    fn outline(
        &self,
        view: &View<'_>,
        file: Option<FileId>,
        is_lit: bool,
        is_wrong: bool,
    ) -> Stroke {
        let tokens = tokens(self.ui);
        match file {
            Some(file) if view.selection().contains(&Target::file(file)) => {
                Stroke::new(2.0, tokens.accent)
            }
            Some(_) if is_lit => Stroke::new(1.5, tokens.muted),
            _ => Stroke::new(1.0, if is_wrong { tokens.error } else { tokens.line }),
        }
    }

    /// A pill that sits on the top right corner of `rect`.
    fn badge(&self, rect: Rect, count: Option<(usize, Severity)>) {
        let Some((count, severity)) = count else {
            return;
        };
        let color = tokens(self.ui).severity(severity);
        let text = count.to_string();
        let pill = Rect::from_center_size(
            rect.right_top() + vec2(-22.0, -2.0),
            vec2(30.0 + 8.5 * text.len() as f32, 20.0),
        );
        self.card(pill, tokens(self.ui).sunken, Stroke::new(1.0, color));
        self.text(
            pill.left_center() + vec2(6.0, 0.0),
            kind_icons::of_severity(severity),
            theme::icon_font(15.0),
            color,
            20.0,
        );
        self.text(
            pill.left_center() + vec2(24.0, 0.0),
            &text,
            theme::strong(13.0),
            color,
            60.0,
        );
    }

    pub fn sector(&self, view: &View<'_>, sector: &Sector, frame: Rect, is_lit: bool) {
        let tokens = tokens(self.ui);
        let def = sector.file.and_then(|file| view.files.get(file)?.def());
        self.card(
            frame,
            tokens.panel,
            self.outline(
                view,
                sector.file,
                is_lit,
                def.is_none() && !sector.name.is_empty(),
            ),
        );
        let (title, note, color) = match def {
            None if sector.name.is_empty() => (
                "In no sector",
                "No sector lists these".to_owned(),
                tokens.warning,
            ),
            None => (
                sector.name.as_str(),
                "No such sector".to_owned(),
                tokens.error,
            ),
            Some(_) if !sector.in_campaign => (
                sector.name.as_str(),
                "Not in the campaign".to_owned(),
                tokens.warning,
            ),
            Some(def) => {
                let words: Vec<&str> = ["theme", "role"]
                    .iter()
                    .filter_map(|key| def.text(key))
                    .collect();
                (sector.name.as_str(), words.join(" · "), tokens.faint)
            }
        };
        self.text(
            frame.min + vec2(12.0, 16.0),
            title,
            theme::strong(14.5),
            tokens.muted,
            frame.width() - 18.0,
        );
        self.text(
            frame.min + vec2(12.0, 33.0),
            &note,
            FontId::proportional(13.0),
            color,
            frame.width() - 56.0,
        );
        self.badge(frame, problem_count(view, &[sector.file]));
    }

    pub fn mission(
        &self,
        view: &View<'_>,
        mission: &Mission,
        node: &Node,
        rect: Rect,
        is_lit: bool,
        thumbnails: &mut Thumbnails,
    ) {
        let tokens = tokens(self.ui);
        let width = rect.width() - 14.0;
        let Some((file, def)) = mission
            .file
            .and_then(|file| Some((file, view.files.get(file)?.def()?)))
        else {
            self.card(rect, tokens.sunken, Stroke::new(1.0, tokens.error));
            self.text(
                rect.min + vec2(9.0, 18.0),
                &mission.name,
                theme::strong(14.5),
                tokens.error,
                width,
            );
            return self.text(
                rect.min + vec2(9.0, 42.0),
                "No such mission",
                theme::body(),
                tokens.faint,
                width,
            );
        };
        self.card(
            rect,
            tokens.raised,
            self.outline(
                view,
                mission.file,
                is_lit,
                node.is_duplicate || node.is_in_cycle,
            ),
        );
        self.text(
            rect.min + vec2(9.0, 18.0),
            &mission.name,
            theme::strong(14.5),
            if node.is_duplicate {
                tokens.error
            } else {
                tokens.text
            },
            width,
        );
        self.badge(rect, problem_count(view, &[mission.file, node.world]));
        if let Some(proof) = view
            .state
            .proofs
            .missions
            .iter()
            .find(|proof| proof.mission == mission.file)
        {
            let ((glyph, color), is_stale) = (
                crate::playtest::glyph(self.ui, proof),
                view.state.proofs.revision != view.files.revision(),
            );
            let pill = Rect::from_min_size(rect.left_bottom() + vec2(10.0, -9.0), vec2(80.0, 20.0));
            let color = if is_stale {
                color.gamma_multiply(0.55)
            } else {
                color
            };
            self.card(pill, tokens.sunken, Stroke::new(1.0, color));
            self.text(
                pill.left_center() + vec2(6.0, 0.0),
                glyph,
                theme::icon_font(15.0),
                color,
                20.0,
            );
            let verdict = if proof.failure.is_some() {
                "Broken"
            } else {
                "Proved"
            };
            self.text(
                pill.left_center() + vec2(24.0, 0.0),
                verdict,
                theme::strong(13.0),
                color,
                54.0,
            );
        }
        if self.to_screen.scaling < 0.25 {
            return;
        }
        let square = Rect::from_min_size(rect.min + vec2(8.0, 32.0), Vec2::splat(THUMBNAIL_SIDE));
        self.ui
            .painter()
            .rect_filled(self.to_screen * square, 3, tokens.sunken);
        match node.world.and_then(|world| {
            thumbnails.in_square(world, view.files.get(world)?, self.to_screen * square)
        }) {
            Some(mesh) => _ = self.ui.painter().add(mesh),
            None => self.text(
                square.left_center() + vec2(7.0, 0.0),
                "No world",
                theme::body(),
                tokens.error,
                THUMBNAIL_SIDE,
            ),
        }
        for (row, (glyph, text, color)) in facts(self.ui, view, def, node)
            .into_iter()
            .take(4)
            .enumerate()
        {
            let at = square.right_top() + vec2(7.0, 9.0 + 18.0 * row as f32);
            self.text(at, glyph, theme::icon_font(14.0), color, 20.0);
            self.text(
                at + vec2(17.0, 0.0),
                &text,
                FontId::proportional(13.0),
                color,
                rect.right() - at.x - 19.0,
            );
        }
        if view.state.is_unsaved(view.files, file) {
            self.ui.painter().circle_filled(
                self.to_screen * (rect.max - vec2(9.0, 9.0)),
                3.0,
                tokens.accent,
            );
        }
    }

    /// Marks where play begins.
    pub fn start(&self, rect: Rect) {
        let tip = self.to_screen * (rect.left_top() + vec2(2.0, 18.0));
        let size = 8.0 * self.to_screen.scaling;
        self.ui.painter().add(Shape::convex_polygon(
            vec![
                tip,
                tip + vec2(-1.5, 1.0) * size,
                tip + vec2(-1.5, -1.0) * size,
            ],
            tokens(self.ui).good,
            Stroke::NONE,
        ));
    }

    pub fn wire(&self, points: [Pos2; 4], color: Color32, is_dashed: bool) {
        if !self.shows(Rect::from_points(&points).expand(8.0)) {
            return;
        }
        let scale = self.to_screen.scaling.max(0.4);
        let [start, out, back, tip] = points.map(|point| self.to_screen * point);
        let along = (tip - back).normalized() * 10.0 * scale;
        let stroke = Stroke::new(2.0 * scale, color);
        let curve = CubicBezierShape::from_points_stroke(
            [start, out, back, tip - along],
            false,
            Color32::TRANSPARENT,
            stroke,
        );
        // Dashes along a wire that runs far out of view would cost more than they tell.
        if is_dashed && start.distance(tip) < 3000.0 {
            self.ui.painter().extend(Shape::dashed_line(
                &curve.flatten(Some(0.5)),
                stroke,
                5.0 * scale,
                4.0 * scale,
            ));
        } else {
            self.ui.painter().add(curve);
        }
        self.ui.painter().add(Shape::convex_polygon(
            vec![
                tip,
                tip - along + along.rot90() * 0.55,
                tip - along - along.rot90() * 0.55,
            ],
            color,
            Stroke::NONE,
        ));
    }
}

/// The lines beside a node's thumbnail, what is wrong first.
fn facts(ui: &Ui, view: &View<'_>, def: &Def, node: &Node) -> Vec<(&'static str, String, Color32)> {
    let tokens = tokens(ui);
    let world = node.world.and_then(|world| view.files.get(world)?.world());
    let mut facts = Vec::new();
    facts.extend(
        node.is_duplicate
            .then(|| (icon::COPY, "Duplicate name".to_owned(), tokens.error)),
    );
    facts.extend(node.is_in_cycle.then(|| {
        (
            icon::ARROWS_CLOCKWISE,
            "In a cycle".to_owned(),
            tokens.error,
        )
    }));
    facts.extend(node.other_portals.iter().map(|(world, exists)| {
        (
            icon::SIGN_IN,
            world.clone(),
            if *exists { hue::PURPLE } else { tokens.error },
        )
    }));
    facts.push((
        icon::USERS,
        def.get(def_key::MODE).unwrap_or("no mode").to_owned(),
        tokens.faint,
    ));
    facts.extend(def.get(def_key::OBJECTIVES).take(4).map(|name| {
        let objective = view
            .files
            .index()
            .resolve(NameKind::Def(DefType::Objective), name, None)
            .and_then(|file| view.files.get(file)?.def());
        match objective.and_then(Goal::of).zip(world) {
            Some((goal, world)) => (
                icon::TARGET,
                goal.against(world),
                if goal.placed_in(world) < goal.count {
                    tokens.warning
                } else {
                    tokens.muted
                },
            ),
            None => (
                icon::TARGET,
                name.to_owned(),
                if objective.is_some() {
                    tokens.muted
                } else {
                    tokens.error
                },
            ),
        }
    }));
    let hidden =
        facts.len().saturating_sub(3) + def.get(def_key::OBJECTIVES).count().saturating_sub(4);
    if hidden > 1 {
        facts[3] = (icon::DOTS_THREE, format!("{hidden} more"), tokens.faint);
    }
    facts
}
