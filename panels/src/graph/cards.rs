//! What a sector's frame and a mission's card show.

use egui::{Color32, FontId, Rect, Stroke, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Goal, Mission, Sector};
use ozforge_core::index::NameKind;
use ozforge_core::ozls::{Def, DefType, def_key};
use ozforge_core::ozone::World;
use ozforge_core::play::proof::Proof;
use ozforge_core::{FileId, Severity, Target};

use super::canvas::Canvas;
use super::model::Node;
use super::thumbnail::Thumbnails;
use crate::playtest::wording::Badge;
use crate::tally::Tally;
use crate::theme::{self, hue, tokens};
use crate::{View, kind_icons};

const THUMBNAIL_SIDE: f32 = 72.0;
/// From further away, a card shows only its name and its pills.
const MIN_ZOOM_FOR_DETAIL: f32 = 0.25;
/// How many lines fit beside the thumbnail.
const MAX_FACTS: usize = 4;

/// The errors and warnings in the files.
pub(super) fn problem_count(view: &View<'_>, files: &[Option<FileId>]) -> Tally {
    let files = files.iter().flatten();
    let severities = files
        .flat_map(|&file| view.report.in_file(file))
        .map(|finding| finding.problem.rule.severity);
    Tally::of(severities.filter(|&severity| severity != Severity::Info))
}

impl Canvas<'_> {
    pub fn sector(&self, view: &View<'_>, sector: &Sector, frame: Rect, is_lit: bool) {
        let tokens = tokens(self.ui);
        let def = sector.file.and_then(|file| view.files.get(file)?.def());
        let is_missing = def.is_none() && !sector.name.is_empty();
        let outline = self.outline(view, sector.file, is_lit, is_missing);
        self.card(frame, tokens.panel, outline);

        let title = if def.is_none() && !is_missing {
            "In no sector"
        } else {
            &sector.name
        };
        let at = frame.min + vec2(12.0, 16.0);
        let width = frame.width() - 18.0;
        self.text(at, title, theme::strong(14.5), tokens.muted, width);

        let (note, color) = match def {
            None if is_missing => ("No such sector".to_owned(), tokens.error),
            None => ("No sector lists these".to_owned(), tokens.warning),
            Some(_) if !sector.in_campaign => ("Not in the campaign".to_owned(), tokens.warning),
            Some(def) => {
                let words = [def.get(def_key::THEME), def.get(def_key::ROLE)];
                let words: Vec<&str> = words.into_iter().flatten().collect();
                (words.join(" · "), tokens.faint)
            }
        };
        let at = frame.min + vec2(12.0, 33.0);
        let width = frame.width() - 56.0;
        self.text(at, &note, FontId::proportional(13.0), color, width);

        self.problem_pill(view, frame, &[sector.file]);
    }

    pub(super) fn mission(
        &self,
        view: &View<'_>,
        mission: &Mission,
        node: &Node,
        rect: Rect,
        is_lit: bool,
        thumbnails: &mut Thumbnails,
    ) {
        let tokens = tokens(self.ui);
        let def = mission.file.and_then(|file| view.files.get(file)?.def());
        let (Some(file), Some(def)) = (mission.file, def) else {
            return self.missing_mission(rect, &mission.name);
        };

        let is_wrong = node.is_duplicate || node.is_in_cycle;
        let outline = self.outline(view, mission.file, is_lit, is_wrong);
        self.card(rect, tokens.raised, outline);
        let color = if node.is_duplicate {
            tokens.error
        } else {
            tokens.text
        };
        self.mission_name(rect, &mission.name, color);

        self.problem_pill(view, rect, &[mission.file, node.world]);
        let proofs = &view.state.proofs;
        if let Some(proved) = proofs
            .missions
            .iter()
            .find(|it| it.proof.mission == mission.file)
        {
            self.proof_pill(rect, &proved.proof, proofs.is_stale(proved));
        }
        if self.to_screen.scaling < MIN_ZOOM_FOR_DETAIL {
            return;
        }

        let square = Rect::from_min_size(rect.min + vec2(8.0, 32.0), Vec2::splat(THUMBNAIL_SIDE));
        self.thumbnail(view, node.world, square, thumbnails);
        let facts = facts(self.ui, view, def, node);
        for (row, fact) in facts.iter().take(MAX_FACTS).enumerate() {
            let glyph_at = square.right_top() + vec2(7.0, 9.0 + 18.0 * row as f32);
            let text_at = glyph_at + vec2(17.0, 0.0);
            let width = rect.right() - glyph_at.x - 19.0;
            self.text(
                glyph_at,
                fact.glyph,
                theme::icon_font(14.0),
                fact.color,
                20.0,
            );
            self.text(
                text_at,
                &fact.text,
                FontId::proportional(13.0),
                fact.color,
                width,
            );
        }

        if view.state.is_unsaved(view.files, file) {
            let corner = self.to_screen * (rect.max - vec2(9.0, 9.0));
            self.ui.painter().circle_filled(corner, 3.0, tokens.accent);
        }
    }

    fn missing_mission(&self, rect: Rect, name: &str) {
        let tokens = tokens(self.ui);
        self.card(rect, tokens.sunken, Stroke::new(1.0, tokens.error));
        self.mission_name(rect, name, tokens.error);

        let at = rect.min + vec2(9.0, 42.0);
        let width = rect.width() - 14.0;
        self.text(at, "No such mission", theme::body(), tokens.faint, width);
    }

    fn mission_name(&self, rect: Rect, name: &str, color: Color32) {
        let at = rect.min + vec2(9.0, 18.0);
        self.text(at, name, theme::strong(14.5), color, rect.width() - 14.0);
    }

    fn outline(
        &self,
        view: &View<'_>,
        file: Option<FileId>,
        is_lit: bool,
        is_wrong: bool,
    ) -> Stroke {
        let tokens = tokens(self.ui);
        let is_selected = file.is_some_and(|file| view.selection().contains(&Target::file(file)));
        if is_selected {
            Stroke::new(2.0, tokens.accent)
        } else if is_lit && file.is_some() {
            Stroke::new(1.5, tokens.muted)
        } else if is_wrong {
            Stroke::new(1.0, tokens.error)
        } else {
            Stroke::new(1.0, tokens.line)
        }
    }

    /// Counts the files' worst problems on the top right corner of `card`. If those are errors, the warnings
    /// are counted on the corner below.
    fn problem_pill(&self, view: &View<'_>, card: Rect, files: &[Option<FileId>]) {
        let corners = [
            card.right_top() - vec2(3.0, 2.0),
            card.right_bottom() - vec2(3.0, 0.0),
        ];
        for ((severity, count), corner) in problem_count(view, files).counts().zip(corners) {
            let text = count.to_string();
            let size = vec2(30.0 + 8.5 * text.len() as f32, 20.0);
            let rect = egui::Align2::RIGHT_CENTER.anchor_size(corner, size);
            let color = tokens(self.ui).severity(severity);
            self.pill(rect, kind_icons::of_severity(severity), &text, color, 60.0);
        }
    }

    /// Gives the proof's verdict on the bottom left corner of `card`.
    fn proof_pill(&self, card: Rect, proof: &Proof, is_stale: bool) {
        let mut badge = Badge::of(self.ui, proof);
        if is_stale {
            badge.color = badge.color.gamma_multiply(0.55);
        }
        let text_width = 9.0 * badge.word.len() as f32;
        let size = vec2(26.0 + text_width, 20.0);
        let rect = Rect::from_min_size(card.left_bottom() + vec2(10.0, -9.0), size);
        self.pill(rect, badge.glyph, badge.word, badge.color, text_width);
    }

    fn thumbnail(
        &self,
        view: &View<'_>,
        world: Option<FileId>,
        square: Rect,
        thumbnails: &mut Thumbnails,
    ) {
        let tokens = tokens(self.ui);
        let on_screen = self.to_screen * square;
        self.ui.painter().rect_filled(on_screen, 3, tokens.sunken);

        let mesh = world.and_then(|it| thumbnails.in_square(it, view.files.get(it)?, on_screen));
        if let Some(mesh) = mesh {
            self.ui.painter().add(mesh);
        } else {
            let at = square.left_center() + vec2(7.0, 0.0);
            self.text(at, "No world", theme::body(), tokens.error, THUMBNAIL_SIDE);
        }
    }
}

/// A line beside a node's thumbnail.
struct Fact {
    glyph: &'static str,
    text: String,
    color: Color32,
}

impl Fact {
    fn new(glyph: &'static str, text: impl Into<String>, color: Color32) -> Self {
        let text = text.into();
        Self { glyph, text, color }
    }
}

/// What is wrong comes first. If there are too many, the last line that fits counts the rest.
fn facts(ui: &Ui, view: &View<'_>, mission: &Def, node: &Node) -> Vec<Fact> {
    let tokens = tokens(ui);
    let mut facts = Vec::new();
    if node.is_duplicate {
        facts.push(Fact::new(icon::COPY, "Duplicate name", tokens.error));
    }
    if node.is_in_cycle {
        facts.push(Fact::new(
            icon::ARROWS_CLOCKWISE,
            "In a cycle",
            tokens.error,
        ));
    }
    for portal in &node.other_portals {
        let color = if portal.exists {
            hue::PURPLE
        } else {
            tokens.error
        };
        facts.push(Fact::new(icon::SIGN_IN, &portal.world, color));
    }
    let mode = mission.get(def_key::MODE).unwrap_or("no mode");
    facts.push(Fact::new(icon::USERS, mode, tokens.faint));

    let world = node.world.and_then(|world| view.files.get(world)?.world());
    for name in mission.get(def_key::OBJECTIVES).take(MAX_FACTS) {
        facts.push(objective_fact(ui, view, name, world));
    }

    let objective_count = mission.get(def_key::OBJECTIVES).count();
    let total = facts.len() + objective_count.saturating_sub(MAX_FACTS);
    if total > MAX_FACTS {
        let last = MAX_FACTS - 1;
        let text = format!("{} more", total - last);
        facts[last] = Fact::new(icon::DOTS_THREE, text, tokens.faint);
    }
    facts
}

fn objective_fact(ui: &Ui, view: &View<'_>, name: &str, world: Option<&World>) -> Fact {
    let tokens = tokens(ui);
    let kind = NameKind::Def(DefType::Objective);
    let file = view.files.index().resolve(kind, name, None);
    let Some(objective) = file.and_then(|file| view.files.get(file)?.def()) else {
        return Fact::new(icon::TARGET, name, tokens.error);
    };
    let (Some(goal), Some(world)) = (Goal::of(objective), world) else {
        return Fact::new(icon::TARGET, name, tokens.muted);
    };

    let has_too_few = goal.supply_in(view.files, world) < goal.count;
    let color = if has_too_few {
        tokens.warning
    } else {
        tokens.muted
    };
    Fact::new(icon::TARGET, goal.against_supply(view.files, world), color)
}
