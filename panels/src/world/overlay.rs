//! What is painted over a world: entity icons, problem marks and sizes.

use egui::{Align2, Color32, ImageSource, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use glam::Vec3;
use ozforge_core::space::{to_file, to_view};
use ozforge_core::{ItemId, Problem, Severity};
use ozforge_viewport::Ray;
use ozforge_viewport::world::{Marker, Scene};

use super::looks;
use crate::theme::tokens;
use crate::view3d::View3d;
use crate::{kind_icons, widgets};

/// Only the nearest are drawn; more would hide the level.
const MAX_ICONS: usize = 400;

pub(super) struct Icon {
    pub marker: Marker,
    at: Pos2,
    radius: f32,
    pub is_behind_wall: bool,
}

/// The icons in view, farthest first.
pub(super) fn icons(view: &View3d, scene: &Scene) -> Vec<Icon> {
    let eye = to_file(view.lens.eye);
    let mut seen = Vec::new();
    for &marker in scene.markers() {
        if let Some(at) = view.project(to_view(marker.position))
            && view.response.rect.contains(at)
        {
            seen.push((marker.position.distance(eye), marker, at));
        }
    }
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));

    let icon = |&(distance, marker, at): &(f32, Marker, Pos2)| {
        let ray = Ray {
            origin: eye,
            direction: (marker.position - eye).normalize_or(Vec3::Z),
        };
        // Things stand on floors and hang on walls, so what is just in front does not hide them.
        let is_behind_wall = scene
            .surface(ray)
            .is_some_and(|hit| hit.distance < distance - 1.0);
        let radius = if is_behind_wall {
            5.5
        } else {
            let max_radius = if marker.has_figure { 6.0 } else { 13.0 };
            (1.1 / view.lens.scale_at(to_view(marker.position))).clamp(6.0, max_radius)
        };
        Icon {
            marker,
            at,
            radius,
            is_behind_wall,
        }
    };
    seen.iter().take(MAX_ICONS).rev().map(icon).collect()
}

/// The icon under `pointer`; one in plain sight goes before one behind a wall.
pub(super) fn icon_at(icons: &[Icon], pointer: Pos2) -> Option<&Icon> {
    icons
        .iter()
        .filter(|icon| icon.at.distance(pointer) <= icon.radius + 1.0)
        .max_by_key(|icon| !icon.is_behind_wall)
}

pub(super) fn paint_icons(
    ui: &Ui,
    view: &View3d,
    scene: &Scene,
    icons: &[Icon],
    selected: &[ItemId],
) {
    let pointed = view
        .response
        .hover_pos()
        .and_then(|pointer| icon_at(icons, pointer))
        .map(|icon| icon.marker.id);

    let mut captions = Vec::new();
    for icon in icons {
        let id = icon.marker.id;
        let looks = looks::of(icon.marker.kind);
        let is_marked = selected.contains(&id) || pointed == Some(id);
        let is_faded = icon.is_behind_wall && !is_marked;
        let opacity = if is_faded { 0.35 } else { 1.0 };
        let radius = if is_marked {
            icon.radius.max(10.0)
        } else {
            icon.radius
        };
        let ink = Color32::from_gray(18).gamma_multiply(opacity);
        let ring = if selected.contains(&id) {
            Stroke::new(2.0, Color32::WHITE)
        } else {
            Stroke::new(1.0, ink)
        };
        view.painter
            .circle(icon.at, radius, looks.color.gamma_multiply(opacity), ring);

        paint_image(ui, view, looks.image, icon.at, radius * 1.45, ink);

        let title = || scene.item(id).map(|item| item.title()).unwrap_or_default();
        let spot = ui.interact(
            Rect::from_center_size(icon.at, Vec2::splat(2.0 * radius)),
            ui.id().with(id),
            Sense::hover(),
        );
        spot.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("{} icon", title()))
        });
        if pointed == Some(id) && !view.response.dragged() {
            captions.push((icon.at + vec2(0.0, radius + 4.0), title()));
        }
    }

    for (at, title) in captions {
        view.tag(ui, at, Align2::CENTER_TOP, &title, tokens(ui).text);
    }
}

fn paint_image(
    ui: &Ui,
    view: &View3d,
    image: ImageSource<'_>,
    centre: Pos2,
    side: f32,
    tint: Color32,
) {
    // It is loaded at one size, so that zooming does not rasterise it again and again.
    let loaded = egui::Image::new(image).load_for_size(ui, Vec2::splat(20.0));
    if let Ok(egui::load::TexturePoll::Ready { texture }) = loaded {
        let area = Rect::from_center_size(centre, Vec2::splat(side));
        let whole = Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
        view.painter.image(texture.id, area, whole, tint);
    }
}

/// A mark beside each item with an error or a warning, which names the problem when pointed at.
pub(super) fn paint_problems<'a>(
    ui: &Ui,
    view: &View3d,
    scene: &Scene,
    problems: impl Iterator<Item = &'a Problem>,
) {
    let serious = problems.filter(|problem| problem.rule.severity != Severity::Info);
    let placed = serious.filter_map(|problem| {
        let location = scene.item(problem.item?)?.location()?;
        let at = view.project(to_view(location))? + vec2(11.0, -11.0);
        view.response.rect.contains(at).then_some((problem, at))
    });

    let mut pointed = None;
    for (problem, at) in placed.take(MAX_ICONS) {
        let color = tokens(ui).severity(problem.rule.severity);
        let glyph = kind_icons::of_severity(problem.rule.severity);
        view.painter
            .circle_filled(at, 7.0, tokens(ui).chrome.gamma_multiply(0.8));
        widgets::paint_icon(&view.painter, at, glyph, 10.0, color);
        if view
            .response
            .hover_pos()
            .is_some_and(|pointer| pointer.distance(at) < 7.0)
        {
            pointed = Some((problem, at, color));
        }
    }

    if let Some((problem, at, color)) = pointed {
        view.tag(
            ui,
            at - vec2(0.0, 10.0),
            Align2::CENTER_BOTTOM,
            &widgets::sentence(&problem.message),
            color,
        );
    }
}

/// What a drag has done so far, beside the pointer.
pub(super) fn paint_measure(ui: &Ui, view: &View3d, measure: &str) {
    if let Some(pointer) = ui.pointer_latest_pos() {
        view.tag(
            ui,
            pointer + vec2(16.0, 16.0),
            Align2::LEFT_TOP,
            measure,
            tokens(ui).text,
        );
    }
}
