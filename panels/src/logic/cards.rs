//! How the logic's cards and wires look.

use egui::{Color32, Rect, Stroke, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::story::logic::{Link, Node, NodeKind};

use crate::graph::canvas::{Canvas, WireStyle};
use crate::theme::{self, hue, tokens};

const TEXT_LEFT: f32 = 28.0;
const NOTE_WIDTH: f32 = 46.0;

/// Its icon, its colour and its word.
fn looks(kind: NodeKind) -> (&'static str, Color32, &'static str) {
    match kind {
        NodeKind::Start => (icon::PLAY, hue::SKY, "World loads"),
        NodeKind::Trigger => (icon::LIGHTNING, hue::ORANGE, "Trigger"),
        NodeKind::Zone => (icon::BOUNDING_BOX, hue::SKY, "Zone"),
        NodeKind::Pickup => (icon::COINS, hue::GREEN, "Collect"),
        NodeKind::Kill => (icon::SWORD, hue::VERMILION, "Defeat"),
        NodeKind::Npc => (icon::SKULL, hue::VERMILION, "NPC"),
        NodeKind::Flag => (icon::FLAG, hue::YELLOW, "Flag"),
        NodeKind::Objective => (icon::TARGET, hue::SKY, "Objective"),
        NodeKind::SpawnedNpc => (icon::SKULL, hue::VERMILION, "Spawn"),
        NodeKind::SpawnedPickup => (icon::GIFT, hue::GREEN, "Spawn"),
        NodeKind::Teleport => (icon::MAP_PIN, hue::PURPLE, "Teleport to"),
        NodeKind::Exit => (icon::SIGN_IN, hue::PURPLE, "Exit to"),
    }
}

/// What it is and what it is called, as in "Flag Vault_Open".
pub(super) fn label(node: &Node) -> String {
    let (_, _, word) = looks(node.kind);
    match node.kind {
        NodeKind::Start => word.to_owned(),
        _ => format!("{word} {}", node.name),
    }
}

pub(super) struct Card<'a> {
    pub node: &'a Node,
    pub rect: Rect,
    pub is_marked: bool,
    /// Whether it has happened, and where it stands. `None` outside a play.
    pub live: Option<(bool, &'a str)>,
}

impl Card<'_> {
    pub fn paint(&self, canvas: &Canvas<'_>) {
        let tokens = tokens(canvas.ui);
        let Self { node, rect, .. } = *self;
        let (glyph, color, word) = looks(node.kind);
        let (is_lit, note) = self.live.unwrap_or_default();

        let fill = if is_lit {
            tokens.raised.lerp_to_gamma(tokens.good, 0.3)
        } else {
            tokens.raised
        };
        let outline = match (self.is_marked, is_lit) {
            (true, _) => Stroke::new(1.5, tokens.accent),
            (false, true) => Stroke::new(1.5, tokens.good),
            (false, false) => Stroke::new(1.0, tokens.line),
        };
        canvas.card(rect, fill, outline);
        let color = theme::legible(canvas.ui, color);
        canvas.text(
            rect.left_center() + vec2(7.0, 0.0),
            glyph,
            theme::icon_font(16.0),
            color,
            20.0,
        );

        // A name that the designer gave needs all the room, so its kind goes to the second line.
        let is_own_name = matches!(
            node.kind,
            NodeKind::Trigger | NodeKind::Zone | NodeKind::Flag | NodeKind::Objective
        );
        let title = if is_own_name {
            // The icon says as much.
            let short = node
                .name
                .strip_prefix("Trigger_")
                .filter(|it| !it.is_empty());
            short.unwrap_or(&node.name).to_owned()
        } else {
            label(node)
        };
        let detail = if is_own_name && node.detail.is_empty() {
            word
        } else {
            &node.detail
        };
        let has_second_line = !detail.is_empty() || !note.is_empty();

        let width = rect.width() - TEXT_LEFT - 5.0;
        let line = |down: f32| rect.left_center() + vec2(TEXT_LEFT, down);
        let title_at = line(if has_second_line { -8.0 } else { 0.0 });
        canvas.text(title_at, &title, theme::strong(12.5), tokens.text, width);
        let note_width = if note.is_empty() { 0.0 } else { NOTE_WIDTH };
        canvas.text(
            line(8.0),
            note,
            theme::strong(11.5),
            tokens.text,
            note_width,
        );
        let detail_at = line(8.0) + vec2(note_width, 0.0);
        canvas.text(
            detail_at,
            detail,
            theme::small(),
            tokens.muted,
            width - note_width,
        );
    }
}

pub(super) fn paint_wire(canvas: &Canvas<'_>, link: &Link, cards: &[Rect], color: Color32) {
    let from = cards[link.from].right_center();
    let to = cards[link.to].left_center();
    // One that leads back swings out under the cards between.
    let pull = if to.x > from.x {
        vec2((to.x - from.x) / 2.0, 0.0)
    } else {
        vec2(70.0, 50.0)
    };
    let style = if link.is_reading {
        WireStyle::Dashed
    } else {
        WireStyle::Solid
    };
    canvas.wire(
        [from, from + pull, to + vec2(-pull.x, pull.y), to],
        color,
        style,
    );
}
