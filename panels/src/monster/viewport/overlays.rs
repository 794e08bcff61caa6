//! Which marks are drawn over the body: those that are switched on, and those that the task needs.

use egui::Rect;
use ozforge_core::monster::{Element, Layer};

use super::Scene;

/// How far around the skeleton, in points, the pointer counts as being over the monster.
const HOVER_MARGIN: f32 = 36.0;

pub(super) struct Overlays {
    pub joints: bool,
    pub sockets: bool,
    pub socket_labels: bool,
    /// In the order of [`Layer::ALL`].
    pub layers: [bool; 5],
}

impl Overlays {
    pub fn of(scene: &Scene<'_>) -> Self {
        let options = scene.options;
        let mut shown = Self {
            joints: options.shows_bones || options.poses,
            sockets: options.shows_sockets,
            socket_labels: options.shows_sockets,
            layers: options.layers,
        };
        if is_hovered(scene) {
            shown.joints = true;
            shown.sockets |= !options.poses;
        }

        let colliders = &scene.stage.monster().rig.colliders;
        for &element in scene.selected {
            match element {
                Element::Joint(_) => shown.joints = true,
                Element::Socket(_) => {
                    shown.sockets = true;
                    shown.socket_labels = true;
                }
                Element::Collider(index) if let Some(collider) = colliders.get(index) => {
                    shown.layers[Layer::from(collider.layer) as usize] = true;
                }
                _ => {}
            }
        }
        shown
    }
}

fn is_hovered(scene: &Scene<'_>) -> bool {
    let view3d = scene.view3d;
    let joints = scene.stage.rig.joint_matrices().iter();
    let points: Vec<_> = joints
        .filter_map(|joint| view3d.project(joint.w_axis.truncate()))
        .collect();
    let area = Rect::from_points(&points).expand(HOVER_MARGIN);
    scene.ui.rect_contains_pointer(area)
}
