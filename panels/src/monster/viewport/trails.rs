//! Motion trails of what is selected, drawn through the body.

use std::collections::BTreeSet;

use egui::{Color32, Pos2, Rect, Vec2};
use ozforge_core::FileId;
use ozforge_core::monster::{Element, LimbKind, MonsterRig};
use ozforge_viewport::monster::{Dot, Tracer, Trails};

use super::Scene;
use crate::theme::hue;
use crate::{View, kind_icons};

/// More trails than this are only a tangle.
const MAX_TRAILS: usize = 6;
/// Keys of many limbs are a whole pose, which is selected for its timing and not its paths.
const MAX_TRAILS_OF_KEYS: usize = 2;
/// A point that stays within this many metres of where it starts has no trail.
const MIN_TRAVEL: f32 = 0.002;
const OUTLINE_COLOR: Color32 = Color32::from_gray(20);

#[derive(Default)]
pub(super) struct MotionTrails {
    trails: Trails,
    tracers: Vec<Tracer>,
    /// The file and the selection that the tracers are for.
    followed: Option<(FileId, Vec<Element>)>,
}

impl MotionTrails {
    pub fn show(&mut self, scene: &Scene<'_>, view: &View<'_>) {
        self.follow(scene);
        let Some(reel) = scene.stage.reel() else {
            return;
        };
        if !scene.options.shows_trails || self.tracers.is_empty() {
            return;
        }

        let playhead = view.playhead();
        let rig = &scene.stage.rig;
        let trails = self.trails.at(
            rig,
            reel,
            &self.tracers,
            playhead.micros,
            playhead.frames_per_second,
        );
        for (&tracer, dots) in self.tracers.iter().zip(trails.iter()) {
            if dots
                .iter()
                .any(|dot| dot.position.distance(dots[0].position) > MIN_TRAVEL)
            {
                paint(scene, tracer, dots);
            }
        }
    }

    fn follow(&mut self, scene: &Scene<'_>) {
        let Scene {
            stage, selected, ..
        } = *scene;
        let followed = self.followed.as_ref();
        if followed.is_some_and(|(file, old)| *file == stage.file && old == selected) {
            return;
        }
        self.followed = Some((stage.file, selected.to_vec()));

        // A socket's trail stays while the keys that shape it are edited.
        let has_keys = selected.iter().any(|it| matches!(it, Element::Key(..)));
        if !(has_keys && matches!(self.tracers[..], [Tracer::Socket(_), ..])) {
            self.tracers = tracers_of(&stage.rig, selected);
            let limit = if has_keys {
                MAX_TRAILS_OF_KEYS
            } else {
                MAX_TRAILS
            };
            if self.tracers.len() > limit {
                self.tracers.clear();
            }
        }
    }
}

fn tracers_of(rig: &MonsterRig, selected: &[Element]) -> Vec<Tracer> {
    let monster = rig.monster();
    let mut tracers = BTreeSet::new();
    let mut joints = BTreeSet::new();
    for &element in selected {
        match element {
            Element::Socket(socket) => _ = tracers.insert(Tracer::Socket(socket)),
            Element::Joint(_) | Element::Key(..) => joints.extend(monster.joint_of(element)),
            _ => {}
        }
    }

    let limbs = rig.limbs();
    for joint in joints.into_iter().filter_map(|id| monster.joint_index(id)) {
        let limb = limbs
            .iter()
            .position(|it| it.kind != LimbKind::Trunk && it.joints.contains(&joint));
        tracers.insert(limb.map_or(Tracer::Joint(joint), Tracer::Tip));
    }
    tracers.into_iter().collect()
}

fn paint(scene: &Scene<'_>, tracer: Tracer, dots: &[Dot]) {
    let Scene { ui, view3d, .. } = *scene;
    let rig = &scene.stage.rig;
    for pair in dots.windows(2) {
        let color = kind_icons::of_state(pair[0].state);
        view3d.line(pair[0].position, pair[1].position, (1.5, color));
    }

    let mut bounds = Rect::NOTHING;
    let mut previous = Pos2::new(f32::MIN, f32::MIN);
    for dot in dots {
        let Some(at) = view3d.project(dot.position) else {
            continue;
        };
        // Outlines would blacken a run of dots that lie on each other.
        let outline = if at.distance(previous) > 4.0 {
            0.6
        } else {
            0.0
        };
        let color = kind_icons::of_state(dot.state);
        view3d
            .painter
            .circle(at, 2.2, color, (outline, OUTLINE_COLOR));
        bounds.extend_with(at);
        previous = at;
    }

    let title = match tracer {
        Tracer::Socket(socket) => rig.monster().title_of(Element::Socket(socket)),
        Tracer::Joint(joint) => rig.monster().title_of(Element::Joint(joint)),
        Tracer::Tip(limb) => rig.limbs()[limb].name.clone(),
    };
    if bounds.is_finite() {
        view3d.name(ui, bounds, &format!("Trail of {title}"));
    }
    if let Some(at) = tracer.position(rig).and_then(|it| view3d.project(it)) {
        view3d.painter.circle_stroke(at, 7.0, (3.5, OUTLINE_COLOR));
        view3d.painter.circle_stroke(at, 7.0, (1.8, hue::YELLOW));
        let ring = Rect::from_center_size(at, Vec2::splat(14.0));
        view3d.name(ui, ring, &format!("Playhead on the trail of {title}"));
    }
}
