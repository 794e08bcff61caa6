//! Lines that show what a number means: reach, facing, patrol routes, eye height and arrivals.

use std::collections::HashMap;

use egui::{Align2, Color32, Ui};
use glam::{Vec2, Vec3, vec3};
use ozforge_core::Document;
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::settings::Player;
use ozforge_core::space::{Bounds, to_view};

use super::looks;
use super::stage::Stage;
use crate::View;
use crate::theme::tokens;

/// More selected items than this get no guides; they would hide the level.
const MAX_GUIDED: usize = 32;
const RING_SEGMENTS: u8 = 48;
/// An arrival says where it comes from while the pointer is within this many points of it.
const ARRIVAL_LABEL_REACH: f32 = 40.0;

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
            let out = Vec2::from_angle(
                f32::from(step) * std::f32::consts::TAU / f32::from(RING_SEGMENTS),
            );
            centre + across * out.x + up * out.y
        };
        for step in 0..RING_SEGMENTS {
            self.line(at(step), at(step + 1), color);
        }
    }

    fn level_outline(&self, bounds: Bounds, z: f32, color: Color32) {
        let Bounds { min, max } = bounds;
        let corners = [
            vec3(min.x, min.y, z),
            vec3(max.x, min.y, z),
            vec3(max.x, max.y, z),
            vec3(min.x, max.y, z),
        ];
        for side in 0..4 {
            self.line(corners[side], corners[(side + 1) % 4], color);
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
        self.paint_start_facing();
        self.paint_patrol_routes();
        let player = view.files.settings().player;
        for item in self.selected_items().take(MAX_GUIDED) {
            self.paint_reach(ui, item, player);
        }
    }

    /// Each with its position.
    fn entities_of(&self, kind: Kind) -> impl Iterator<Item = (&Item, Vec3)> {
        let markers = self.scene.markers().filter(move |it| it.kind == kind);
        markers.filter_map(|marker| Some((&**self.scene.item(marker.id)?, marker.position)))
    }

    fn paint_start_facing(&self) {
        if let Some((start, feet)) = self.entities_of(Kind::PlayerStart).next() {
            let (sin, cos) = start.get(line_key::YAW).to_radians().sin_cos();
            let tip = feet + vec3(sin, -cos, 0.0) * 4.0;
            self.arrow(feet, tip, looks::of(Kind::PlayerStart).color);
        }
    }

    fn paint_patrol_routes(&self) {
        let mut positions = HashMap::new();
        for (node, at) in self.entities_of(Kind::PathNode) {
            positions
                .entry(node.name().unwrap_or_default())
                .or_insert(at);
        }

        for (node, from) in self.entities_of(Kind::PathNode) {
            let next = node.get(line_key::NEXT).unwrap_or_default();
            for &to in next.split(',').filter_map(|name| positions.get(name)) {
                self.arrow(from, from.lerp(to, 0.9), looks::of(Kind::PathNode).color);
            }
        }
    }

    fn paint_reach(&self, ui: &Ui, item: &Item, player: Player) {
        let Some(kind) = item.kind() else { return };
        let Some(centre) = item.location() else {
            return;
        };
        let color = looks::of(kind).color;
        let [x, y, z] = Vec3::AXES.map(|axis| axis * item.get(line_key::RADIUS));

        match kind {
            Kind::PointLight => {
                for axes in [[x, y], [x, z], [y, z]] {
                    self.ring(centre, axes, color.gamma_multiply(0.6));
                }
            }
            Kind::SpotLight => {
                if let Some(target) = item.get(line_key::TARGET) {
                    let beam_end = centre + (centre - target);
                    self.line(centre, target, color.gamma_multiply(0.4));
                    self.arrow(centre, beam_end, color);
                    self.label(ui, beam_end, "The game shines it this way", color);
                }
            }
            Kind::Sun => self.arrow(centre, centre * 0.7, color),
            Kind::PathNode => self.ring(centre, [x, y], color),
            Kind::PlayerStart => self.figure(player, centre + Vec3::Z * player.eye, color),
            Kind::Trigger => {
                if let Some(volume) = item.corners() {
                    self.paint_eye_height(ui, volume, centre, player);
                }
            }
            Kind::Box
            | Kind::Cylinder
            | Kind::Sphere
            | Kind::Pyramid
            | Kind::Plane
            | Kind::Skybox
            | Kind::Heightmap
            | Kind::Npc
            | Kind::Pickup
            | Kind::Portal
            | Kind::Zone
            | Kind::StaticMesh
            | Kind::SkeletalMesh
            | Kind::LevelInfo
            | Kind::Weather
            | Kind::ParticleEmitter
            | Kind::WindZone
            | Kind::SoundEmitter
            | Kind::Door => {}
        }
    }

    /// Shows whether the eye of a player who stands under `centre` is inside a trigger's volume.
    fn paint_eye_height(&self, ui: &Ui, volume: Bounds, centre: Vec3, player: Player) {
        let Some(floor) = self.scene.floor_under(centre, &[]) else {
            return;
        };
        let eye = floor + player.eye;
        if (volume.min.z..=volume.max.z).contains(&eye) {
            self.level_outline(volume, eye, tokens(ui).good);
        } else {
            let color = tokens(ui).error;
            self.level_outline(volume, eye, color);
            let text = "A standing player's eye misses it";
            self.label(ui, volume.min.with_z(eye), text, color);
        }
    }

    /// A figure wherever a portal that leads to this world lets the player out.
    pub fn paint_arrivals(&self, ui: &Ui, view: &View<'_>) {
        for arrival in super::arrival::into(view.files, self.file) {
            self.paint_arrival(ui, view.files.settings().player, arrival.eye, arrival.from);
        }
    }

    fn paint_arrival(&self, ui: &Ui, player: Player, eye: Vec3, from: &Document) {
        let color = looks::of(Kind::Portal).color;
        self.figure(player, eye, color);
        if let Some(pointer) = self.view3d.response.hover_pos()
            && let Some(at) = self.project(eye)
            && pointer.distance(at) < ARRIVAL_LABEL_REACH
        {
            let text = format!("Arrival from {}", from.title());
            self.label(ui, eye + Vec3::Z * 1.5, &text, color);
        }
    }
}
