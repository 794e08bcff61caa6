//! The move, rotate and scale gizmo, in this crate's terms.

use glam::{DQuat, DVec3, Mat4, Vec2};
use transform_gizmo::math::{Pos2, Transform};
use transform_gizmo::{
    Color32, GizmoConfig, GizmoInteraction, GizmoOrientation, GizmoVisuals, Rect,
};

use crate::Lens;

const SIZE_POINTS: f32 = 68.0;
const STROKE_POINTS: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GizmoMode {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GizmoSetup {
    pub mode: GizmoMode,
    pub is_local: bool,
    /// To 5 cm, 15 degrees and a tenth.
    pub snaps: bool,
}

/// Triangles in the view's points, with linear premultiplied colours.
pub type GizmoShape = transform_gizmo::GizmoDrawData;

#[derive(Default)]
pub struct Gizmo {
    inner: transform_gizmo::Gizmo,
    /// Where the drag has taken the frame so far.
    dragged: Option<Transform>,
}

impl Gizmo {
    /// The radius of the outer ring, in points.
    pub const RADIUS: f32 = SIZE_POINTS + STROKE_POINTS + 5.0;

    pub fn set_up(&mut self, setup: GizmoSetup, lens: &Lens, axis_colors: [[u8; 3]; 3]) {
        use transform_gizmo::GizmoMode as Handle;
        let rows = |matrix: Mat4| matrix.transpose().as_dmat4().to_cols_array_2d().into();
        let [x_color, y_color, z_color] =
            axis_colors.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
        self.inner.update_config(GizmoConfig {
            view_matrix: rows(lens.view),
            projection_matrix: rows(lens.projection),
            viewport: Rect::from_min_max(Pos2::ZERO, Pos2::new(lens.size.x, lens.size.y)),
            modes: match setup.mode {
                GizmoMode::Move => Handle::all_translate(),
                GizmoMode::Rotate => Handle::all_rotate(),
                GizmoMode::Scale => {
                    Handle::ScaleX | Handle::ScaleY | Handle::ScaleZ | Handle::ScaleUniform
                }
            },
            // A frame can only be scaled along its own axes.
            orientation: if setup.is_local || setup.mode == GizmoMode::Scale {
                GizmoOrientation::Local
            } else {
                GizmoOrientation::Global
            },
            snapping: setup.snaps,
            snap_distance: 0.05,
            snap_angle: 15_f32.to_radians(),
            snap_scale: 0.1,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 0.85,
                stroke_width: STROKE_POINTS,
                gizmo_size: SIZE_POINTS,
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        });
    }

    fn interact(
        &mut self,
        target: Transform,
        cursor: Vec2,
        drag_started: bool,
        dragging: bool,
    ) -> Option<Transform> {
        let interaction = GizmoInteraction {
            cursor_pos: cursor.into(),
            hovered: true,
            drag_started,
            dragging,
        };
        let (_, mut moved) = self.inner.update(interaction, &[target])?;
        moved.pop()
    }

    /// Stands the gizmo on `frame`, ending any drag. Returns whether `cursor` is on a handle.
    pub fn rest(&mut self, frame: Mat4, cursor: Vec2) -> bool {
        self.dragged = None;
        // The first call lets go of a handle, and the second finds the one under the cursor.
        for _ in 0..2 {
            self.interact(transform(frame), cursor, false, false);
        }
        self.inner.is_focused()
    }

    /// Takes hold of the handle under `cursor`, if there is one.
    pub fn begin(&mut self, frame: Mat4, cursor: Vec2) -> bool {
        let is_on_handle = self.rest(frame, cursor);
        if is_on_handle {
            let start = transform(frame);
            let moved = self.interact(start, cursor, true, true);
            self.dragged = Some(moved.unwrap_or(start));
        }
        is_on_handle
    }

    /// Where the frame is with the cursor here.
    pub fn drag(&mut self, cursor: Vec2) -> Option<Mat4> {
        let last = self.dragged?;
        let moved = self.interact(last, cursor, false, true).unwrap_or(last);
        self.dragged = Some(moved);

        let frame = Mat4::from_scale_rotation_translation(
            DVec3::from_array(moved.scale.into()).as_vec3(),
            DQuat::from_array(moved.rotation.into()).as_quat(),
            DVec3::from_array(moved.translation.into()).as_vec3(),
        );
        frame.is_finite().then_some(frame)
    }

    pub fn shape(&self) -> GizmoShape {
        self.inner.draw()
    }
}

fn transform(frame: Mat4) -> Transform {
    let (scale, rotation, translation) = frame.as_dmat4().to_scale_rotation_translation();
    Transform::from_scale_rotation_translation(
        scale.to_array(),
        rotation.normalize().to_array(),
        translation.to_array(),
    )
}
