//! Lines that show what a number means: reach, facing, patrol routes, eye height and arrivals.

use std::collections::HashMap;

use egui::{Align2, Color32, Ui};
use glam::{Vec2, Vec3, vec3};
use ozforge_core::index::NameKind;
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::settings::Player;
use ozforge_core::space::{Bounds, to_view};

use super::looks;
use super::stage::Stage;
use crate::View;

/// More selected items than this get no guides; they would hide the level.
const MAX_GUIDED: usize = 32;

impl Stage<'_> {
    fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        self.view3d.line(to_view(from), to_view(to), (1.5, color));
    }

    fn arrow(&self, from: Vec3, to: Vec3, color: Color32) {
        let back = (from - to).normalize_or_zero() * 0.7;
        self.line(from, to, color);
        for side in [0.5, -0.5] {
            self.line(to, to + back + back.cross(Vec3::Z) * side, color);
        }
    }

    fn ring(&self, centre: Vec3, [across, up]: [Vec3; 2], color: Color32) {
        let at = |step: u8| {
            let out = Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 48.0);
            centre + across * out.x + up * out.y
        };
        for step in 0..48 {
            self.line(at(step), at(step + 1), color);
        }
    }

    fn level_outline(&self, bounds: Bounds, z: f32, color: Color32) {
        let Bounds { min, max } = bounds;
        let corners = [
            (min.x, min.y),
            (max.x, min.y),
            (max.x, max.y),
            (min.x, max.y),
            (min.x, min.y),
        ];
        for side in corners.windows(2) {
            self.line(
                vec3(side[0].0, side[0].1, z),
                vec3(side[1].0, side[1].1, z),
                color,
            );
        }
    }

    /// The outline of a player whose eye is at `eye`.
    pub fn figure(&self, player: Player, eye: Vec3, color: Color32) {
        let body = player.body_at(eye);
        for z in [body.min.z, eye.z, body.max.z] {
            self.level_outline(body, z, color);
        }
        let feet = body
            .corners()
            .into_iter()
            .filter(|corner| corner.z == body.min.z);
        for foot in feet {
            self.line(foot, foot.with_z(body.max.z), color);
        }
    }

    fn label(&self, ui: &Ui, point: Vec3, text: &str, color: Color32) {
        if let Some(at) = self.project(point) {
            self.view3d.tag(ui, at, Align2::CENTER_BOTTOM, text, color);
        }
    }

    pub fn paint_guides(&self, ui: &Ui, view: &View<'_>) {
        let player = view.files.settings().player;
        let of_kind = |kind| {
            let markers = self
                .scene
                .markers()
                .filter(move |marker| marker.kind == kind);
            markers.filter_map(|marker| Some((self.scene.item(marker.id)?, marker.position)))
        };
        if let Some((start, feet)) = of_kind(Kind::PlayerStart).next() {
            let (sin, cos) = start.get(line_key::YAW).to_radians().sin_cos();
            self.arrow(
                feet,
                feet + vec3(sin, -cos, 0.0) * 4.0,
                looks::of(Kind::PlayerStart).color,
            );
        }
        let mut nodes = HashMap::new();
        for (node, at) in of_kind(Kind::PathNode) {
            nodes.entry(node.name().unwrap_or_default()).or_insert(at);
        }
        for (node, from) in of_kind(Kind::PathNode) {
            for &to in node
                .get(line_key::NEXT)
                .unwrap_or_default()
                .split(',')
                .filter_map(|name| nodes.get(name))
            {
                self.arrow(from, from.lerp(to, 0.9), looks::of(Kind::PathNode).color);
            }
        }
        for item in self.selected_items().take(MAX_GUIDED) {
            self.paint_reach(ui, item, player);
        }
    }

    fn paint_reach(&self, ui: &Ui, item: &Item, player: Player) {
        let (Some(kind), Some(centre)) = (item.kind(), item.location()) else {
            return;
        };
        let (color, [x, y, z]) = (
            looks::of(kind).color,
            Vec3::AXES.map(|axis| axis * item.get(line_key::RADIUS)),
        );
        match (kind, item.corners(), item.get(line_key::TARGET)) {
            (Kind::PointLight, ..) => {
                for axes in [[x, y], [x, z], [y, z]] {
                    self.ring(centre, axes, color.gamma_multiply(0.6));
                }
            }
            (Kind::SpotLight, _, Some(target)) => self.arrow(centre, target, color),
            (Kind::Sun, ..) => self.arrow(centre, centre * 0.7, color),
            (Kind::PathNode, ..) => self.ring(centre, [x, y], color),
            (Kind::PlayerStart, ..) => self.figure(player, centre + Vec3::Z * player.eye, color),
            (Kind::Trigger, Some(volume), _) => {
                let Some(floor) = self.scene.floor_under(centre, &[]) else {
                    return;
                };
                let eye = floor + player.eye;
                let is_inside = (volume.min.z..=volume.max.z).contains(&eye);
                let color = if is_inside {
                    crate::theme::tokens(ui).good
                } else {
                    crate::theme::tokens(ui).error
                };
                self.level_outline(volume, eye, color);
                if !is_inside {
                    self.label(
                        ui,
                        volume.min.with_z(eye),
                        "A standing player's eye misses it",
                        color,
                    );
                }
            }
            _ => {}
        }
    }

    pub fn paint_arrivals(&self, ui: &Ui, view: &View<'_>) {
        let player = view.files.settings().player;
        let Some(here) = view
            .files
            .get(self.file)
            .and_then(|document| document.path().world_folder())
        else {
            return;
        };
        for from in view
            .files
            .index()
            .mentioning(here)
            .filter_map(|file| view.files.get(file))
        {
            let leads_here = from
                .references()
                .iter()
                .filter(|it| it.kind == NameKind::World && it.name == here);
            for eye in
                leads_here.filter_map(|it| from.world()?.entry(it.item?)?.item.get(line_key::SPAWN))
            {
                let color = looks::of(Kind::Portal).color;
                self.figure(player, eye, color);
                let pointer = self.view3d.response.hover_pos();
                if pointer
                    .zip(self.project(eye))
                    .is_some_and(|(pointer, at)| pointer.distance(at) < 40.0)
                {
                    self.label(
                        ui,
                        eye + Vec3::Z * 1.5,
                        &format!("Arrival from {}", from.title()),
                        color,
                    );
                }
            }
        }
    }
}
