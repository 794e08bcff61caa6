//! More than one copy of the monster: its three tiers side by side, or a crowd.

use egui::{Align2, vec2};
use glam::{Vec3, vec3};
use ozforge_core::monster::{MonsterRig, Tier};
use ozforge_viewport::monster::Bodies;
use ozforge_viewport::{Batch, Lens};

use super::Scene;
use super::options::Lod;
use crate::theme::tokens;
use crate::view3d::View3d;
use crate::widgets;

#[derive(Default)]
pub(super) struct Crowd {
    /// Each copy's tier in the frame before, for hysteresis. The monster in the middle is not here.
    tiers: Vec<Tier>,
    /// What was drawn last, so that one more frame can show how long it took.
    drawn: Option<(Lens, usize)>,
}

/// How far apart copies stand.
pub(super) fn spacing(rig: &MonsterRig) -> f32 {
    super::body_bounds(&rig.at_rest()).size().x + 0.5
}

/// What it takes to draw one copy at each of `tiers`.
fn cost(rig: &MonsterRig, tiers: &[Tier], separator: &str) -> String {
    let bodies = || tiers.iter().map(|&tier| rig.lods().body(tier));
    let triangles = bodies().map(|body| body.triangle_count()).sum();
    let calls = bodies().map(|body| body.meshes.len()).sum();
    format!(
        "{}{separator}{}",
        widgets::counted(triangles, "triangle"),
        widgets::counted(calls, "draw call")
    )
}

fn caption(scene: &Scene<'_>, text: &str) {
    let at = scene.view3d.response.rect.left_top() + vec2(8.0, 8.0);
    let color = tokens(scene.ui).text;
    scene
        .view3d
        .caption(scene.ui, at, Align2::LEFT_TOP, text, color);
}

/// Labels each tier, and returns the tier and offset of those beside the monster itself.
fn side_by_side(scene: &Scene<'_>) -> Vec<(Tier, Vec3)> {
    let rig = &scene.stage.rig;
    let view3d = scene.view3d;
    let color = tokens(scene.ui).text;
    let spacing = spacing(rig);
    let copies = Tier::ALL.map(|tier| (tier, Vec3::X * spacing * f32::from(tier as u8)));
    for (tier, offset) in copies {
        if let Some(in_front) = view3d.project(offset + Vec3::Z * 0.8) {
            let name = widgets::sentence(tier.name());
            let text = format!("{name}\n{}", cost(rig, &[tier], "\n"));
            let at = in_front + vec2(0.0, 10.0);
            view3d.tag(scene.ui, at, Align2::CENTER_TOP, &text, color);
        }
    }
    copies[1..].to_vec()
}

impl Crowd {
    /// Labels the copies, and returns the batches of all but the one in the middle.
    pub fn show(&mut self, scene: &Scene<'_>, bodies: &mut Bodies) -> Vec<Batch> {
        let rig = &scene.stage.rig;
        let copies = match scene.options.lod {
            Lod::SideBySide => side_by_side(scene),
            Lod::Crowd => self.crowd(scene),
            Lod::ByDistance | Lod::Fixed(_) => {
                let name = widgets::sentence(scene.tier.name());
                let distance = scene.view3d.lens.camera.eye().length();
                let cost = cost(rig, &[scene.tier], " · ");
                caption(scene, &format!("{name} at {distance:.0} m · {cost}"));
                Vec::new()
            }
        };
        copies
            .into_iter()
            .flat_map(|(tier, offset)| bodies.batches(rig, tier, offset))
            .collect()
    }

    /// Captions the crowd, and returns each copy's tier and offset.
    fn crowd(&mut self, scene: &Scene<'_>) -> Vec<(Tier, Vec3)> {
        let copies = self.arrange(scene);
        let tiers: Vec<Tier> = self.tiers.iter().copied().chain([scene.tier]).collect();
        let counts = Tier::ALL.map(|tier| {
            let count = tiers.iter().filter(|&&other| other == tier).count();
            format!("{count} {}", tier.name())
        });
        let cost = cost(&scene.stage.rig, &tiers, " · ");
        let mut text = format!("{}\n{cost}", counts.join(", "));
        if let Some(secs) = View3d::draw_secs() {
            text += &format!(" · {:.1} ms to draw", secs * 1e3);
        }
        caption(scene, &text);

        let drawn = Some((scene.view3d.lens, copies.len()));
        if self.drawn != drawn {
            self.drawn = drawn;
            scene.ui.request_repaint();
        }
        copies
    }

    /// Fans the copies out behind the monster, evenly from next to it to past where the far tier starts.
    fn arrange(&mut self, scene: &Scene<'_>) -> Vec<(Tier, Vec3)> {
        const GOLDEN_RATIO: f32 = 0.618_034;
        let count = scene.options.crowd_size - 1;
        let lod = scene.stage.monster().rig.lod;
        let spacing = spacing(&scene.stage.rig);
        self.tiers.resize(count, Tier::Near);

        let mut copies = Vec::with_capacity(count);
        for (index, tier) in self.tiers.iter_mut().enumerate() {
            let distance = 1.5 * spacing + 1.25 * lod.far * index as f32 / count as f32;
            let bearing = -1.0 + ((index as f32 * GOLDEN_RATIO).fract() - 0.5) * 1.2;
            let offset = -vec3(bearing.sin(), 0.0, bearing.cos()) * distance;
            *tier = lod.tier_at(offset.distance(scene.view3d.lens.camera.eye()), *tier);
            copies.push((*tier, offset));
        }
        copies
    }
}
