//! What is painted over a world: entity icons, problem marks and sizes.

use std::collections::{HashMap, HashSet};

use egui::{Align2, Color32, ImageSource, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use glam::Vec3;
use ozforge_core::ozone::Kind;
use ozforge_core::space::{to_file, to_view};
use ozforge_core::{ItemId, Problem, Severity};
use ozforge_viewport::Ray;
use ozforge_viewport::world::{Marker, Scene};

use super::looks;
use crate::tally::Tally;
use crate::theme::tokens;
use crate::view3d::View3d;
use crate::{kind_icons, widgets};

/// Only the nearest are drawn; more would hide the level.
const MAX_ICONS: usize = 400;
/// An icon is as large as this many units would look, within limits.
const RADIUS_IN_UNITS: f32 = 1.1;
const MIN_RADIUS: f32 = 6.0;
const MAX_RADIUS: f32 = 13.0;
/// Of one that is selected or pointed at.
const MARKED_RADIUS: f32 = 10.0;
/// A larger selection would be lost behind its own icons.
const MAX_ENLARGED: usize = 4;
const DOT_RADIUS: f32 = 2.5;
/// One that would be smaller than this is far enough to be a dot.
const FAR_RADIUS: f32 = 2.5;
/// A model speaks for itself, so its icon is a dot from nearer by.
const FAR_RADIUS_OF_MODEL: f32 = 7.0;
const FAR_RADIUS_OF_BADGE: f32 = 4.0;
const BADGE_RADIUS: f32 = 7.0;

pub(super) struct Icon {
    pub marker: Marker,
    at: Pos2,
    /// How far from its middle a click still means it.
    reach: f32,
    /// As it is drawn. `None` if there is no room even for a dot.
    radius: Option<f32>,
    /// What its distance would give it.
    wanted_radius: f32,
    pub is_behind_wall: bool,
}

fn square(centre: Pos2, radius: f32) -> Rect {
    Rect::from_center_size(centre, Vec2::splat(2.0 * radius))
}

/// The icons in view, each with its room. What is pointed at is served first, then what is selected,
/// then what is in plain sight, nearest first.
pub(super) fn icons(view: &View3d, scene: &Scene, selected: &[ItemId]) -> Vec<Icon> {
    let selected: HashSet<&ItemId> = selected.iter().collect();
    let mut seen = Vec::new();
    for &marker in scene.markers() {
        if let Some(at) = view.project(to_view(marker.position))
            && view.response.rect.contains(at)
        {
            let is_unselected = !selected.contains(&marker.id);
            seen.push((
                is_unselected,
                view.lens.depth(to_view(marker.position)),
                marker,
                at,
            ));
        }
    }
    seen.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    seen.truncate(MAX_ICONS);

    let unplaced = |(_, _, marker, at)| Icon::unplaced(view, scene, marker, at);
    let mut icons: Vec<Icon> = seen.into_iter().map(unplaced).collect();
    let pointed = pointed(view, &icons);
    icons.sort_by_key(|icon| {
        let id = icon.marker.id;
        let is_crowd = icon.wanted_radius <= DOT_RADIUS;
        (
            pointed != Some(id),
            !selected.contains(&id),
            icon.is_behind_wall,
            is_crowd,
        )
    });

    for icon in &mut icons {
        let is_marked = pointed == Some(icon.marker.id)
            || (selected.len() <= MAX_ENLARGED && selected.contains(&icon.marker.id));
        let wanted = if is_marked {
            icon.wanted_radius.max(MARKED_RADIUS)
        } else {
            icon.wanted_radius
        };
        let sizes = [wanted, wanted.min(MIN_RADIUS), DOT_RADIUS];
        icon.radius = sizes
            .into_iter()
            .find(|&it| view.take_room(square(icon.at, it)));
    }
    icons
}

impl Icon {
    fn unplaced(view: &View3d, scene: &Scene, marker: Marker, at: Pos2) -> Self {
        let is_behind_wall =
            !view.lens.camera.is_flat && is_behind_wall(view, scene, marker.position);
        let natural = RADIUS_IN_UNITS / view.lens.scale_at(to_view(marker.position));
        let size = if is_behind_wall || marker.has_figure {
            MIN_RADIUS
        } else {
            natural.clamp(MIN_RADIUS, MAX_RADIUS)
        };
        let is_model = marker.kind == Kind::StaticMesh;
        let far = if is_model && marker.has_figure {
            FAR_RADIUS_OF_MODEL
        } else if is_behind_wall {
            2.0 * FAR_RADIUS
        } else {
            FAR_RADIUS
        };
        Self {
            marker,
            at,
            reach: size + 1.0,
            radius: None,
            wanted_radius: if natural < far { DOT_RADIUS } else { size },
            is_behind_wall,
        }
    }

    fn is_under(&self, pointer: Pos2) -> bool {
        self.at.distance(pointer) <= self.reach
    }
}

fn is_behind_wall(view: &View3d, scene: &Scene, point: Vec3) -> bool {
    let eye = to_file(view.lens.eye);
    let ray = Ray {
        origin: eye,
        direction: (point - eye).normalize_or(Vec3::Z),
    };
    // Things stand on floors and hang on walls, so what is just in front does not hide them.
    let hit = scene.surface(ray);
    hit.is_some_and(|hit| hit.distance < point.distance(eye) - 1.0)
}

/// The icon under `pointer`, whether or not there was room to draw it.
pub(super) fn icon_at(icons: &[Icon], pointer: Pos2) -> Option<&Icon> {
    icon_among(icons, pointer, |_| true)
}

/// One in plain sight goes before one behind a wall, and then the one whose middle is nearest.
pub(super) fn icon_among(
    icons: &[Icon],
    pointer: Pos2,
    counts: impl Fn(ItemId) -> bool,
) -> Option<&Icon> {
    icons
        .iter()
        .filter(|icon| icon.is_under(pointer) && counts(icon.marker.id))
        .min_by_key(|icon| {
            (
                icon.is_behind_wall,
                icon.at.distance(pointer).round() as u32,
            )
        })
}

fn pointed(view: &View3d, icons: &[Icon]) -> Option<ItemId> {
    let pointer = view
        .response
        .hover_pos()
        .filter(|_| !view.response.dragged());
    Some(icon_at(icons, pointer?)?.marker.id)
}

pub(super) fn paint_icons(
    ui: &Ui,
    view: &View3d,
    scene: &Scene,
    icons: &[Icon],
    selected: &[ItemId],
) {
    let pointed = pointed(view, icons);
    let title = |id| scene.item(id).map(|item| item.title()).unwrap_or_default();
    for icon in icons {
        let id = icon.marker.id;
        if let Some(radius) = icon.radius {
            paint_icon(
                ui,
                view,
                icon,
                radius,
                selected.contains(&id),
                pointed == Some(id),
            );
        }

        // A screen reader finds even those that there was no room for.
        let area = square(icon.at, icon.radius.unwrap_or(0.0));
        let spot = ui.interact(area, ui.id().with(id), Sense::hover());
        spot.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("{} icon", title(id)))
        });
    }

    if let Some(icon) = icons.iter().find(|icon| Some(icon.marker.id) == pointed)
        && let Some(pointer) = view.response.hover_pos()
    {
        let text = match icons.iter().filter(|it| it.is_under(pointer)).count() {
            ..=1 => title(icon.marker.id),
            count => format!(
                "{} · click again for {} more",
                title(icon.marker.id),
                count - 1
            ),
        };
        let under = icon.at + vec2(0.0, icon.radius.unwrap_or(0.0) + 4.0);
        view.tag(ui, under, Align2::CENTER_TOP, &text, tokens(ui).text);
    }
}

fn paint_icon(
    ui: &Ui,
    view: &View3d,
    icon: &Icon,
    radius: f32,
    is_selected: bool,
    is_pointed: bool,
) {
    let looks = looks::of(icon.marker.kind);
    let is_faded = icon.is_behind_wall && !is_selected && !is_pointed;
    let opacity = if is_faded { 0.35 } else { 1.0 };
    let ink = Color32::from_gray(18).gamma_multiply(opacity);
    let ring = if is_selected {
        Stroke::new(2.0, Color32::WHITE)
    } else {
        Stroke::new(1.0, ink)
    };
    // The ring is drawn outside the circle.
    let fill = looks.color.gamma_multiply(opacity);
    view.painter
        .circle(icon.at, radius - ring.width / 2.0, fill, ring);
    if radius > DOT_RADIUS {
        paint_image(ui, view, looks.image, icon.at, radius * 1.4, ink);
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

/// The errors and warnings of one item.
struct Badge<'a> {
    id: ItemId,
    worst: &'a Problem,
    tally: Tally,
    location: Vec3,
    at: Pos2,
}

fn badges<'a>(
    view: &View3d,
    scene: &Scene,
    problems: impl Iterator<Item = &'a Problem>,
) -> Vec<Badge<'a>> {
    let mut badges: Vec<Badge<'_>> = Vec::new();
    let mut index_of: HashMap<ItemId, usize> = HashMap::new();
    for problem in problems.filter(|problem| problem.rule.severity != Severity::Info) {
        let Some(id) = problem.item else { continue };
        if let Some(&index) = index_of.get(&id) {
            let badge = &mut badges[index];
            badge.tally.add(problem.rule.severity);
            if is_error(problem) && !is_error(badge.worst) {
                badge.worst = problem;
            }
        } else if let Some(location) = scene.item(id).and_then(|item| item.location())
            && let Some(at) = view.project(to_view(location))
            && view.response.rect.contains(at)
        {
            index_of.insert(id, badges.len());
            badges.push(Badge {
                id,
                worst: problem,
                tally: Tally::of([problem.rule.severity]),
                location,
                at,
            });
        }
        if badges.len() == MAX_ICONS {
            break;
        }
    }
    badges
}

fn is_error(problem: &Problem) -> bool {
    problem.rule.severity == Severity::Error
}

/// A mark beside each item with an error or a warning, which names the problem when pointed at.
/// The selection's are served first, then errors, nearest first.
pub(super) fn paint_problems<'a>(
    ui: &Ui,
    view: &View3d,
    scene: &Scene,
    icons: &[Icon],
    selected: &[ItemId],
    problems: impl Iterator<Item = &'a Problem>,
) {
    let pointed = pointed(view, icons);
    let is_marked = |id| pointed == Some(id) || selected.contains(&id);
    let mut badges = badges(view, scene, problems);
    badges.sort_by_cached_key(|badge| {
        let depth = view.lens.depth(to_view(badge.location));
        (!is_marked(badge.id), !is_error(badge.worst), depth as u32)
    });

    let mut explained = None;
    for badge in &badges {
        let icon = icons.iter().find(|icon| icon.marker.id == badge.id);
        let is_far =
            RADIUS_IN_UNITS / view.lens.scale_at(to_view(badge.location)) < FAR_RADIUS_OF_BADGE;
        let largest = if is_far && !is_marked(badge.id) {
            DOT_RADIUS
        } else {
            BADGE_RADIUS
        };
        let clearance = icon.and_then(|icon| icon.radius).unwrap_or(0.0);
        let Some(area) = room_beside(view, badge.at, clearance, largest) else {
            continue;
        };
        paint_badge(ui, view, scene, badge, area);
        if view
            .response
            .hover_pos()
            .is_some_and(|it| area.expand(2.0).contains(it))
        {
            explained = Some((badge, area));
        }
    }

    if let Some((badge, area)) = explained {
        let mut text = widgets::sentence(&badge.worst.message);
        if badge.tally.total() > 1 {
            text += &format!(" ({} here)", badge.tally);
        }
        let color = tokens(ui).severity(badge.worst.rule.severity);
        view.tag(
            ui,
            area.center_top() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            &text,
            color,
        );
    }
}

/// Takes room at a corner of what is at `at`, for a full mark or else for a dot.
fn room_beside(view: &View3d, at: Pos2, clearance: f32, largest: f32) -> Option<Rect> {
    let corners = [
        vec2(1.0, -0.6),
        vec2(-1.0, -0.6),
        vec2(1.0, 0.6),
        vec2(-1.0, 0.6),
    ];
    let places =
        |radius: f32| corners.map(|it| square(at + it * (clearance + radius + 0.5), radius));
    let mut places = [largest, DOT_RADIUS].into_iter().flat_map(places);
    places.find(|&place| view.take_room(place))
}

fn paint_badge(ui: &Ui, view: &View3d, scene: &Scene, badge: &Badge<'_>, area: Rect) {
    let severity = badge.worst.rule.severity;
    let color = tokens(ui).severity(severity);
    if area.width() > BADGE_RADIUS {
        let plate = tokens(ui).chrome.gamma_multiply(0.8);
        view.painter
            .circle_filled(area.center(), BADGE_RADIUS, plate);
        let glyph = kind_icons::of_severity(severity);
        widgets::paint_icon(&view.painter, area.center(), glyph, 10.0, color);
    } else {
        // Square, so that it is not taken for a far icon.
        view.painter.rect_filled(area, 0, color);
    }

    let spot = ui.interact(area, ui.id().with((badge.id, "badge")), Sense::hover());
    spot.widget_info(|| {
        let title = scene
            .item(badge.id)
            .map(|it| it.title())
            .unwrap_or_default();
        egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Badge of {title}"))
    });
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
