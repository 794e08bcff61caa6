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

fn cost(rig: &MonsterRig, tiers: &[Tier]) -> String {
    let bodies = || tiers.iter().map(|&tier| rig.lods().body(tier));
    let triangles = bodies().map(|body| body.triangle_count()).sum();
    let calls = bodies().map(|body| body.meshes.len()).sum();
    format!(
        "{} · {}",
        widgets::counted(triangles, "triangle"),
        widgets::counted(calls, "draw call")
    )
}

impl Crowd {
    /// Labels the copies, and returns the batches of all but the one in the middle.
    pub fn show(&mut self, scene: &Scene<'_>, bodies: &mut Bodies) -> Vec<Batch> {
        let rig = &scene.stage.rig;
        let view3d = scene.view3d;
        let color = tokens(scene.ui).text;
        let caption = |text: &str| {
            view3d.caption(
                scene.ui,
                view3d.response.rect.left_top() + vec2(8.0, 8.0),
                Align2::LEFT_TOP,
                text,
                color,
            );
        };
        let copies: Vec<(Tier, Vec3)> = match scene.options.lod {
            Lod::SideBySide => {
                let spacing = spacing(rig);
                let copies =
                    Tier::ALL.map(|tier| (tier, Vec3::X * spacing * f32::from(tier as u8)));
                for (tier, at) in copies.into_iter().filter_map(|(tier, offset)| {
                    Some((tier, view3d.project(offset + Vec3::Z * 0.8)?))
                }) {
                    view3d.tag(
                        scene.ui,
                        at + vec2(0.0, 10.0),
                        Align2::CENTER_TOP,
                        &format!(
                            "{}\n{}",
                            widgets::sentence(tier.name()),
                            cost(rig, &[tier]).replace(" · ", "\n")
                        ),
                        color,
                    );
                }
                copies[1..].to_vec()
            }
            Lod::Crowd => {
                let copies = self.arrange(scene);
                let tiers: Vec<Tier> = self.tiers.iter().copied().chain([scene.tier]).collect();
                let counts = Tier::ALL.map(|tier| {
                    format!(
                        "{} {}",
                        tiers.iter().filter(|&&other| other == tier).count(),
                        tier.name()
                    )
                });
                let time = View3d::draw_secs().map_or(String::new(), |secs| {
                    format!(" · {:.1} ms to draw", secs * 1e3)
                });
                caption(&format!(
                    "{}\n{}{time}",
                    counts.join(", "),
                    cost(rig, &tiers)
                ));
                if self.drawn.replace((view3d.lens, copies.len())) != self.drawn {
                    scene.ui.request_repaint();
                }
                copies
            }
            _ => {
                caption(&format!(
                    "{} at {:.0} m · {}",
                    widgets::sentence(scene.tier.name()),
                    view3d.lens.eye.length(),
                    cost(rig, &[scene.tier])
                ));
                Vec::new()
            }
        };
        copies
            .into_iter()
            .flat_map(|(tier, offset)| bodies.batches(rig, tier, offset))
            .collect()
    }

    /// Fans the copies out behind the monster, evenly from next to it to past where the far tier starts.
    fn arrange(&mut self, scene: &Scene<'_>) -> Vec<(Tier, Vec3)> {
        const GOLDEN_RATIO: f32 = 0.618_034;
        let count = scene.options.crowd_size - 1;
        let lod = scene.stage.monster().rig.lod;
        let spacing = spacing(&scene.stage.rig);
        self.tiers.resize(count, Tier::Near);
        let place = |(index, tier): (usize, &mut Tier)| {
            let distance = 1.5 * spacing + 1.25 * lod.far * index as f32 / count as f32;
            let bearing = -1.0 + ((index as f32 * GOLDEN_RATIO).fract() - 0.5) * 1.2;
            let offset = -vec3(bearing.sin(), 0.0, bearing.cos()) * distance;
            *tier = lod.tier_at(offset.distance(scene.view3d.lens.eye), *tier);
            (*tier, offset)
        };
        self.tiers.iter_mut().enumerate().map(place).collect()
    }
}
