//! Panning and zooming the graph.

use egui::emath::TSTransform;
use egui::{Rect, Ui, Vec2};

const ZOOM_RANGE: std::ops::RangeInclusive<f32> = 0.04..=2.0;
/// A campaign that would be smaller than this to fit is shown from its start instead.
const LEGIBLE_ZOOM: f32 = 0.45;
const MARGIN: f32 = 16.0;

/// From the graph to the panel's top left corner. Until it is moved, it follows the panel's size.
#[derive(Default)]
pub(super) struct Camera(Option<TSTransform>);

fn fitting(content: Rect, size: Vec2) -> TSTransform {
    let scaling = ((size - Vec2::splat(2.0 * MARGIN)) / content.size())
        .min_elem()
        .clamp(*ZOOM_RANGE.start(), 1.0);
    TSTransform::new(size / 2.0 - content.center().to_vec2() * scaling, scaling)
}

impl Camera {
    pub fn frame(&mut self, content: Rect, size: Vec2) {
        self.0 = Some(fitting(content, size));
    }

    /// Applies the wheel and `pan`; returns the way from the graph to the screen.
    pub fn steer(&mut self, ui: &Ui, rect: Rect, whole: Rect, pan: Vec2) -> TSTransform {
        let from_start = TSTransform::new(Vec2::splat(MARGIN) - whole.min.to_vec2() * 0.7, 0.7);
        let before = self
            .0
            .or(Some(fitting(whole, rect.size())).filter(|fit| fit.scaling >= LEGIBLE_ZOOM))
            .unwrap_or(from_start);
        let mut camera = TSTransform::from_translation(pan) * before;
        if let Some(pointer) = ui
            .pointer_latest_pos()
            .filter(|_| ui.rect_contains_pointer(rect))
        {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
            let scaling = (camera.scaling * factor).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
            if scaling != camera.scaling {
                let anchor = pointer - rect.min;
                camera = TSTransform::new(
                    anchor - (anchor - camera.translation) * scaling / camera.scaling,
                    scaling,
                );
            }
        }
        if camera != before {
            self.0 = Some(camera);
        }
        TSTransform::from_translation(rect.min.to_vec2()) * camera
    }
}
