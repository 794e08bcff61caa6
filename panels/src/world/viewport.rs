//! The world in 3D.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use egui::Ui;
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::ozone::collision;
use ozforge_core::space::{Bounds, to_file, to_view};
use ozforge_core::{FileId, ItemId};
use ozforge_viewport::Camera;
use ozforge_viewport::world::{Collision, Scene};

use super::pointer::Pointer;
use super::stage::Stage;
use super::tools::{Tool, Tools};
use super::{commands, looks, overlay};
use crate::theme::{self, AXES};
use crate::view3d::{self, View3d};
use crate::{Command, View, widgets};

/// Each with its camera's yaw and pitch.
const FLAT_VIEWS: [(Command, f32, f32); 3] =
    [(Command::TopView, 0.0, FRAC_PI_2), (Command::FrontView, 0.0, 0.0), (Command::SideView, FRAC_PI_2, 0.0)];

#[derive(Default)]
pub struct WorldViewport {
    scene: Option<(FileId, Scene)>,
    /// With the revision that it was built from, while something needs it.
    collision: Option<(u64, Collision)>,
    cameras: HashMap<FileId, Camera>,
    textures: super::textures::Textures,
    tools: Tools,
    pointer: Pointer,
    /// The count of openings that the camera has followed.
    openings: u64,
}

impl WorldViewport {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((file, document)) = view.state.world_document(view.files) else {
            return widgets::empty_state(ui, icon::CUBE, "No world", "Open a World.ozone from the project.");
        };
        let Some(world) = document.world() else {
            let reason = widgets::sentence(document.why_locked().unwrap_or_default());
            return widgets::empty_state(ui, icon::FILE_LOCK, "This world cannot be shown", &reason);
        };
        let selected: Vec<ItemId> = view.state.selected_items(file).collect();
        self.tools.ui(ui, view, file, document);
        let needs_collision = self.tools.shows_collision || matches!(self.tools.tool, Tool::Arrival { .. });
        self.collision.take_if(|(built, _)| *built != document.revision());
        let collision = needs_collision.then(|| {
            &self
                .collision
                .get_or_insert_with(|| (document.revision(), Collision::new(collision::solids(world))))
                .1
        });
        let collision = collision.cloned();

        let fresh = || {
            Scene::new(view.state.hidden.clone(), |kind| {
                let color = looks::of(kind).color;
                [color.r(), color.g(), color.b()]
            })
        };
        let mut scene = self
            .scene
            .take()
            .filter(|(shown, scene)| *shown == file && scene.hidden == view.state.hidden)
            .map_or_else(fresh, |(_, scene)| scene);
        let preview = view.state.preview.as_ref().filter(|preview| preview.file == file);
        self.textures.update(ui, view.files, document, world);
        scene.use_pictures(&self.textures.pictures);
        scene.update(world, document.revision(), preview.map(|preview| &preview.change));

        let mut camera = self.framed_camera(ui, view, file, &scene, &selected);
        let view3d = View3d::new(ui, "World viewport", &mut camera, |ray| {
            scene.surface(ray.map(to_file)).map(|hit| to_view(hit.point))
        });
        self.cameras.insert(file, camera);
        let reach = 3.0 * camera.distance.max(camera.eye().y.abs()) + 120.0;
        let mut batches = scene.batches(&selected, view3d::rgb(theme::hue::YELLOW));
        if let Some(collision) = collision.as_ref().filter(|_| self.tools.shows_collision) {
            batches[0] = collision.batch();
        }
        view3d.draw(ui, batches, self.tools.grid(), reach, [AXES[0], AXES[1]], false);

        let icons = overlay::icons(&view3d, &scene);
        let stage = Stage { file, world, scene: &scene, view3d: &view3d, icons: &icons, selected: &selected };
        stage.paint_guides(ui, view);
        overlay::paint_problems(ui, &view3d, &scene, view.report.in_file(file));
        overlay::paint_icons(ui, &view3d, &scene, &icons, &selected);
        if let Some((_, bounds)) = stage.resizable().filter(|_| self.tools.tool == Tool::Select) {
            overlay::paint_handles(ui, &view3d, bounds);
        }
        view3d.compass(Vec3::AXES.map(to_view));
        view3d.hint(ui, self.pointer.hint(&stage, self.tools.tool));
        let mut corner = view3d.response.rect.left_top() + egui::vec2(8.0, 8.0);
        for failure in self.textures.failures.iter().take(3) {
            corner.y =
                view3d.tag(ui, corner, egui::Align2::LEFT_TOP, failure, theme::tokens(ui).warning).bottom()
                    + 2.0;
        }
        commands::run(ui, view, &stage, self.tools.grid());
        let solids = collision.as_ref().map_or(&[][..], |collision| &collision.solids);
        self.pointer.handle(ui, view, &stage, &mut self.tools, solids);
        self.scene = Some((file, scene));
    }

    /// This world's camera: on the selection if asked, or if an item was just opened.
    fn framed_camera(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        file: FileId,
        scene: &Scene,
        selected: &[ItemId],
    ) -> Camera {
        let is_opened = std::mem::replace(&mut self.openings, view.state.openings) != view.state.openings;
        let mut camera = self.cameras.get(&file).copied().unwrap_or_default();
        if let Some(&(_, yaw, pitch)) = FLAT_VIEWS.iter().find(|(command, ..)| view.fired(*command)) {
            camera = Camera { yaw_radians: yaw, pitch_radians: pitch, is_flat: true, ..camera };
        } else if view.fired(Command::PerspectiveView) && camera.is_flat {
            camera = Camera { pivot: camera.pivot, distance: camera.distance, ..Camera::default() };
        }
        let around = |id: &ItemId| {
            let item = scene.item(*id)?;
            let bounds = item.bounds().or(item.location().map(|point| Bounds::between(point, point)))?;
            Some(Bounds::centred(bounds.centre(), bounds.size() * 1.6 + 8.0))
        };
        let wants_selection = view.fired(Command::Frame) || is_opened;
        let selection = selected.iter().filter(|_| wants_selection).filter_map(around).reduce(Bounds::union);
        let wants_all = view.fired(Command::Frame) || !self.cameras.contains_key(&file);
        if let Some(bounds) = selection.or_else(|| wants_all.then(|| scene.bounds()).flatten()) {
            camera.frame(bounds.map(to_view), View3d::size_in(ui));
        }
        camera
    }
}
