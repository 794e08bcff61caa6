//! Panning and zooming the graph.

use egui::emath::TSTransform;
use egui::{Rect, Ui, Vec2};

const ZOOM_RANGE: std::ops::RangeInclusive<f32> = 0.04..=2.0;
/// A campaign that would be smaller than this to fit is shown from its start instead.
const LEGIBLE_ZOOM: f32 = 0.45;
/// The zoom of a campaign that is shown from its start.
pub(crate) const START_ZOOM: f32 = 0.7;
const ZOOM_PER_SCROLL_POINT: f32 = 0.003;
const MARGIN: f32 = 16.0;

/// From the graph to the panel's top left corner. Until it is moved, it follows the panel's size.
#[derive(Default)]
pub(crate) struct Camera {
    moved: Option<TSTransform>,
    /// Takes the place of [`LEGIBLE_ZOOM`], for a graph whose text is smaller.
    pub legible_zoom: Option<f32>,
}

/// A low panel cannot spare the whole margin.
fn margin_in(size: Vec2) -> Vec2 {
    (size / 20.0).min(Vec2::splat(MARGIN))
}

/// What a panel of this size has for its graph.
pub(crate) fn room_in(size: Vec2) -> Vec2 {
    size - 2.0 * margin_in(size)
}

fn fitting(content: Rect, size: Vec2) -> TSTransform {
    let scaling = (room_in(size) / content.size())
        .min_elem()
        .clamp(*ZOOM_RANGE.start(), 1.0);
    TSTransform::new(size / 2.0 - content.center().to_vec2() * scaling, scaling)
}

/// The view of a camera that has not been moved.
fn initial(bounds: Rect, size: Vec2, legible_zoom: f32) -> TSTransform {
    let fit = fitting(bounds, size);
    if fit.scaling >= legible_zoom {
        return fit;
    }
    let translation = margin_in(size) - bounds.min.to_vec2() * START_ZOOM;
    TSTransform::new(translation, START_ZOOM)
}

impl Camera {
    pub fn frame(&mut self, content: Rect, size: Vec2) {
        self.moved = Some(fitting(content, size));
    }

    /// Applies the wheel and `pan`, and returns the transform from the graph to the screen.
    pub fn steer(&mut self, ui: &Ui, rect: Rect, bounds: Rect, pan: Vec2) -> TSTransform {
        let legible_zoom = self.legible_zoom.unwrap_or(LEGIBLE_ZOOM);
        let before = self
            .moved
            .unwrap_or_else(|| initial(bounds, rect.size(), legible_zoom));
        let mut camera = TSTransform::from_translation(pan) * before;
        if let Some(pointer) = ui.pointer_latest_pos()
            && ui.rect_contains_pointer(rect)
        {
            let pinch = ui.input(|input| input.zoom_delta());
            let scroll = ui.input(|input| input.smooth_scroll_delta.y);
            let factor = pinch * (scroll * ZOOM_PER_SCROLL_POINT).exp();
            let scaling = (camera.scaling * factor).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
            if scaling != camera.scaling {
                // What is under the pointer stays there.
                let anchor = pointer - rect.min;
                let translation = anchor - (anchor - camera.translation) * scaling / camera.scaling;
                camera = TSTransform::new(translation, scaling);
            }
        }

        if camera != before {
            self.moved = Some(camera);
        }
        TSTransform::from_translation(rect.min.to_vec2()) * camera
    }
}
