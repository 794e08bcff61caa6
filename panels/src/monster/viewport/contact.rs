//! Does it hit? The live attack volume, the space that it sweeps, the declared range, and the dummy.

use egui::{Align2, CursorIcon, Rect, Sense, Stroke, vec2};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use ozforge_core::monster::{Attack, Element, Layer, VolumeShape, frames_before};
use ozforge_core::number;
use ozforge_core::space::Bounds;
use ozforge_viewport::monster::fill;
use ozforge_viewport::{Batch, Geometry, Look, Pass};

use super::Scene;
use super::skeleton::wire;
use crate::theme::{hue, tokens};
use crate::{View, kind_icons, widgets};

/// How many of a swing's poses are drawn.
const MAX_GHOSTS: usize = 40;

#[derive(Default)]
pub(super) struct Contact {
    /// X and Z. Until it is moved, it stands well within the attack's range.
    dummy: Option<Vec2>,
    /// Where the dummy was drawn, on the ground and on screen.
    shown: Option<(Vec2, Rect)>,
    /// During a drag: where it was taken hold of, and where it stood.
    grip: Option<(Vec3, Vec2)>,
    volumes: Geometry,
}

/// The selected attack, else the one that is playing, else the clip's first.
fn attack_in_focus(scene: &Scene<'_>, view: &View<'_>) -> Option<usize> {
    let selected = scene.selected.iter().find_map(|&element| {
        if let Element::Attack(index) = element {
            Some(index)
        } else {
            None
        }
    });
    selected.or_else(|| {
        let reel = scene.stage.reel()?;
        let id = std::iter::once(reel.phase_at(view.playhead().micros))
            .chain(reel.phases())
            .find_map(|phase| phase.attack_id.as_deref())?;
        scene
            .stage
            .monster()
            .definition
            .attacks
            .iter()
            .position(|attack| attack.id == id)
    })
}

impl Contact {
    pub fn show(&mut self, scene: &Scene<'_>, view: &View<'_>) -> Option<Batch> {
        let rig = &scene.stage.rig;
        let color = kind_icons::of_layer(Layer::Attack).1;
        let tinted = |color: egui::Color32, alpha| [color.r(), color.g(), color.b(), alpha];
        let mut vertices = Vec::new();
        let shows_attacks = scene.options.layers[Layer::Attack as usize];
        for volume in rig
            .attack_volumes()
            .filter(|volume| volume.enabled && shows_attacks)
        {
            for (frame, shape) in rig.placed(volume) {
                fill(frame, shape, tinted(color, 80), &mut vertices);
                let ends: Vec<_> = wire(scene, frame, shape, Stroke::new(1.5, color)).concat();
                let spot = scene.ui.interact(
                    Rect::from_points(&ends).intersect(scene.view3d.response.rect),
                    scene.ui.id().with(&volume.id),
                    Sense::hover(),
                );
                widgets::name(&spot, format!("Attack volume of {}", volume.id));
            }
        }
        self.shown = None;
        if let Some(index) = attack_in_focus(scene, view) {
            let attack = &scene.stage.monster().definition.attacks[index];
            let touches = &scene.stage.measured()[index].swing.touches;
            // The sweep is for judging one attack, and would hide the body otherwise.
            let is_studied = scene.selected.contains(&Element::Attack(index))
                || scene
                    .stage
                    .key_spot()
                    .is_some_and(|spot| spot.attack.is_some());
            for touch in touches
                .iter()
                .step_by(touches.len().div_ceil(MAX_GHOSTS).max(1))
                .chain(touches.last())
                .filter(|_| shows_attacks && is_studied)
            {
                fill(
                    touch.placement,
                    touch.shape,
                    tinted(hue::ORANGE, 5),
                    &mut vertices,
                );
            }
            if scene.options.shows_dummy {
                declared_range(scene, attack);
                let (frame, shape, is_struck) = self.dummy(scene, view, index, attack);
                fill(
                    frame,
                    shape,
                    tinted(
                        if is_struck { color } else { hue::GREY },
                        if is_struck { 60 } else { 22 },
                    ),
                    &mut vertices,
                );
            }
        }
        // An equal page is kept, so that the renderer sees that nothing changed.
        if self
            .volumes
            .pages
            .first()
            .is_none_or(|page| **page != *vertices)
        {
            self.volumes.pages = vec![vertices.into()];
        }
        Some(Batch::new(
            &self.volumes,
            Pass::Glass,
            Look {
                glow: 1.0,
                ..Look::default()
            },
        ))
    }

    /// Paints the dummy and its verdict. Returns its shape, and whether it has been struck by now.
    fn dummy(
        &mut self,
        scene: &Scene<'_>,
        view: &View<'_>,
        index: usize,
        attack: &Attack,
    ) -> (Mat4, VolumeShape, bool) {
        let dummy = scene.stage.dummy;
        let playhead = view.playhead();
        let tokens = tokens(scene.ui);
        let ground = self
            .dummy
            .unwrap_or(Vec2::Y * (0.15 * attack.range[0] + 0.85 * attack.range[1]).max(1.0) as f32);
        let (centre, facing) = dummy.frame_at(ground);
        let frame = Mat4::from_rotation_translation(facing, centre);
        let shape = VolumeShape::Box { size: dummy.size };
        let contact = scene.stage.measured()[index]
            .swing
            .first_contact(dummy, ground);
        let frame_now = scene.stage.reel().and_then(|reel| {
            let phase = Some(reel.phase_at(playhead.micros))
                .filter(|phase| phase.attack_id.as_deref() == Some(&attack.id))?;
            let start = reel
                .phases()
                .iter()
                .find(|first| first.step == phase.step)?
                .start_micros;
            Some(
                frames_before(
                    reel.within(playhead.micros) - start,
                    playhead.frames_per_second,
                ) + 1,
            )
        });
        wire(
            scene,
            frame,
            shape,
            Stroke::new(1.0, tokens.muted.gamma_multiply(0.7)),
        );
        let corners: Option<Vec<_>> = Bounds::centred(Vec3::ZERO, dummy.size)
            .corners()
            .iter()
            .map(|&corner| scene.view3d.project(frame.transform_point3(corner)))
            .collect();
        if let Some(rect) = corners.map(|corners| Rect::from_points(&corners)) {
            let distance = widgets::decimals(ground.length().into(), 2);
            let (text, color) = match contact {
                Some(frame) => (
                    format!("{} hits on frame {frame} at {distance} m", attack.id),
                    tokens.good,
                ),
                None => (
                    format!("{} misses at {distance} m", attack.id),
                    tokens.warning,
                ),
            };
            scene.view3d.tag(
                scene.ui,
                rect.center_top() - vec2(0.0, 4.0),
                Align2::CENTER_BOTTOM,
                &text,
                color,
            );
            widgets::name(
                &scene
                    .ui
                    .interact(rect, scene.ui.id().with("dummy"), Sense::hover()),
                format!("Dummy: {text}"),
            );
            self.shown = Some((ground, rect));
        }
        (
            frame,
            shape,
            contact
                .zip(frame_now)
                .is_some_and(|(contact, now)| now >= contact),
        )
    }

    /// Returns whether the dummy is being dragged.
    pub fn drag_dummy(&mut self, scene: &Scene<'_>) -> bool {
        let (view3d, Some((ground, rect))) = (scene.view3d, self.shown) else {
            return false;
        };
        // An upright plane through the dummy finds the height at which it was taken hold of.
        let held = |ray: ozforge_viewport::Ray| {
            ray.meet_plane(
                vec3(ground.x, 0.0, ground.y),
                ray.direction.with_y(0.0).normalize_or(Vec3::Z),
            )
        };
        if let Some(origin) = view3d.drag_start().filter(|&origin| rect.contains(origin)) {
            self.grip = held(view3d.ray(origin)).map(|point| (point, ground));
        }
        if view3d
            .response
            .hover_pos()
            .is_some_and(|pointer| rect.contains(pointer))
        {
            scene.ui.set_cursor_icon(CursorIcon::Grab);
        }
        self.grip.take_if(|_| !view3d.response.dragged());
        let (Some((grip, stood)), Some(pointer)) = (self.grip, scene.ui.pointer_latest_pos())
        else {
            return false;
        };
        // Followed on the ground, since a plane at eye level would send it to the horizon.
        let foot = view3d
            .project(grip.with_y(0.0))
            .zip(view3d.project(grip))
            .map(|(foot, hand)| pointer + (foot - hand));
        if let Some(reached) =
            foot.and_then(|foot| view3d.ray(foot).meet_plane(Vec3::ZERO, Vec3::Y))
        {
            self.dummy = Some(
                (stood + reached.xz() - grip.xz())
                    .clamp_length_max(100.0)
                    .map(|metres| number::snap(metres, 0.05)),
            );
            scene.ui.request_repaint();
        }
        true
    }
}

/// The ring sector on the ground within which the attack says it hits.
fn declared_range(scene: &Scene<'_>, attack: &Attack) {
    const SEGMENTS: u8 = 32;
    let stroke = Stroke::new(1.5, hue::ORANGE.gamma_multiply(0.8));
    let point = |metres: f64, step: u8| {
        let bearing = (attack.arc_degrees as f32).to_radians()
            * (f32::from(step) / f32::from(SEGMENTS) - 0.5);
        vec3(bearing.sin(), 0.0, bearing.cos()) * metres as f32
    };
    for step in 0..SEGMENTS {
        for &metres in &attack.range {
            scene
                .view3d
                .line(point(metres, step), point(metres, step + 1), stroke);
        }
    }
    for step in [0, SEGMENTS] {
        scene.view3d.line(
            point(attack.range[0], step),
            point(attack.range[1], step),
            stroke,
        );
    }
}
