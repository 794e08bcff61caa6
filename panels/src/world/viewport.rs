//! The world in 3D, and the tools that work in it.

use std::collections::HashMap;

use egui::{CursorIcon, Key, Pos2, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::ozone::{Kind, World, ops};
use ozforge_core::space::{Bounds, to_file, to_view};
use ozforge_core::{Document, FileId, ItemId, Target};
use ozforge_viewport::Camera;
use ozforge_viewport::world::{DrawBox, Move, Resize, Scene};

use super::gestures::{Aim, Drag};
use super::{looks, overlay};
use crate::theme::{self, AXES};
use crate::view3d::{self, View3d};
use crate::{Command, View, widgets};

const GRID_SIZES: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Each tool, with the kind of volume that it draws.
const TOOLS: [(Command, &str, Option<Kind>); 3] = [
    (Command::SelectTool, "Select", None),
    (Command::TriggerTool, "Trigger", Some(Kind::Trigger)),
    (Command::PortalTool, "Portal", Some(Kind::Portal)),
];

pub struct WorldViewport {
    scene: Option<(FileId, Scene)>,
    cameras: HashMap<FileId, Camera>,
    draws: Option<Kind>,
    snaps: bool,
    /// An index into [`GRID_SIZES`].
    grid: usize,
    drag: Option<Drag>,
    /// The count of openings that the camera has followed.
    openings: u64,
}

impl Default for WorldViewport {
    fn default() -> Self {
        Self {
            scene: None,
            cameras: HashMap::new(),
            draws: None,
            snaps: true,
            grid: 3,
            drag: None,
            openings: 0,
        }
    }
}

/// What one frame's input acts on.
struct Stage<'a> {
    file: FileId,
    world: &'a World,
    scene: &'a Scene,
    view3d: &'a View3d,
    icons: &'a [overlay::Icon],
    selected: &'a [ItemId],
}

impl Stage<'_> {
    fn ray(&self, pointer: Pos2) -> ozforge_viewport::Ray {
        self.view3d.ray(pointer).map(to_file)
    }

    /// The item under the pointer, and the point at which it would be held.
    fn pick(&self, pointer: Pos2) -> Option<(ItemId, Vec3)> {
        let ray = self.ray(pointer);
        let icon = overlay::icon_at(self.icons, pointer)
            .map(|icon| (icon.marker.id, ray.at(icon.marker.position.distance(ray.origin))));
        icon.or_else(|| self.scene.pick(ray).map(|hit| (hit.id, hit.point)))
    }

    /// The one selected volume, which has handles.
    fn volume(&self) -> Option<(ItemId, Bounds)> {
        let &[id] = self.selected else { return None };
        Some((id, self.scene.item(id).filter(|item| item.bounds().is_some())?.corners()?))
    }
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
        self.commands(view, file, &selected);
        self.toolbar(ui, view, document);

        let fresh = || {
            Scene::new(|kind| {
                let color = looks::of(kind).color;
                [color.r(), color.g(), color.b()]
            })
        };
        let mut scene =
            self.scene.take().filter(|(shown, _)| *shown == file).map_or_else(fresh, |(_, scene)| scene);
        let preview = view.state.preview.as_ref().filter(|preview| preview.file == file);
        scene.update(world, document.revision(), preview.map(|preview| &preview.change));

        let mut camera = self.framed_camera(ui, view, file, &scene, &selected);
        let view3d = View3d::new(ui, "World viewport", &mut camera, |ray| {
            scene.surface(ray.map(to_file)).map(|hit| to_view(hit.point))
        });
        self.cameras.insert(file, camera);
        let reach = 3.0 * camera.distance.max(camera.eye().y.abs()) + 120.0;
        view3d.draw(
            ui,
            scene.batches(&selected, view3d::rgb(theme::hue::YELLOW)),
            GRID_SIZES[self.grid],
            reach,
            [AXES[0], AXES[1]],
            false,
        );

        let icons = overlay::icons(&view3d, &scene);
        let stage = Stage { file, world, scene: &scene, view3d: &view3d, icons: &icons, selected: &selected };
        overlay::paint_icons(ui, &view3d, &scene, &icons, &selected);
        if let Some((_, bounds)) = stage.volume().filter(|_| self.draws.is_none()) {
            overlay::paint_handles(ui, &view3d, bounds);
        }
        view3d.compass(Vec3::AXES.map(to_view));
        view3d.hint(ui, self.hint(&stage));
        self.pointer(ui, view, &stage);
        self.scene = Some((file, scene));
    }

    fn commands(&mut self, view: &mut View<'_>, file: FileId, selected: &[ItemId]) {
        if let Some(&(_, _, draws)) = TOOLS.iter().find(|(command, ..)| view.fired(*command)) {
            self.draws = draws;
        }
        self.snaps ^= view.fired(Command::Snap);
        self.grid = (self.grid + usize::from(view.fired(Command::CoarserGrid)))
            .saturating_sub(usize::from(view.fired(Command::FinerGrid)))
            .min(GRID_SIZES.len() - 1);
        if view.fired(Command::Duplicate) && !selected.is_empty() {
            let (ids, offset) =
                (selected.to_vec(), Vec3::new(1.0, 1.0, 0.0) * GRID_SIZES[self.grid].max(1.0));
            view.edit("Duplicate", move |edit| ops::duplicate(edit, file, &ids, offset));
        }
        if view.fired(Command::Delete) && !selected.is_empty() {
            let ids = selected.to_vec();
            view.edit("Delete", move |edit| ops::delete(edit, file, &ids));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>, document: &Document) {
        widgets::toolbar(ui, |ui| {
            ui.add_space(4.0);
            ui.label(egui::RichText::new(document.title()).font(theme::strong(13.0)));
            widgets::divider(ui);
            for (command, text, draws) in TOOLS {
                widgets::command_button(ui, view, command, text, self.draws == draws);
            }
            widgets::divider(ui);
            widgets::command_button(ui, view, Command::Snap, "Snap", self.snaps);
            let sizes = GRID_SIZES.iter().enumerate().map(|(index, size)| (index, format!("Grid {size}")));
            self.grid = widgets::menu_choice(ui, "Grid size", self.grid, sizes, 88.0).unwrap_or(self.grid);
            widgets::divider(ui);
            for command in [Command::Frame, Command::Duplicate, Command::Delete] {
                widgets::command_button(ui, view, command, "", false);
            }
        });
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

    fn hint(&self, stage: &Stage<'_>) -> &'static str {
        match (&self.drag, self.draws) {
            (Some(Drag::Move(..)), _) => "Hold Shift to move up and down · Esc cancels",
            (Some(_), _) => "Esc cancels",
            (None, Some(_)) => "Drag on a floor or a wall to draw the box · Esc leaves the tool",
            _ if stage.volume().is_some() => {
                "Drag a handle to resize · drag the box to move it, with Shift up and down"
            }
            _ if !stage.selected.is_empty() => {
                "Drag the selection to move it, with Shift up and down · F frames it"
            }
            _ => "Click to select · right-drag and WASD to fly · Alt+drag to orbit",
        }
    }

    fn pointer(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
        let response = &stage.view3d.response;
        if self.draws.is_some() && response.hovered() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            match self.drag.take() {
                Some(_) => view.preview(None),
                None => self.draws = None,
            }
        }
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.clicked() && self.draws.is_none())
        {
            match stage.pick(pointer) {
                Some((id, _)) => view.click_select(ui, Target::item(stage.file, id)),
                None => view.select([]),
            }
        }
        if let Some(origin) = stage.view3d.drag_start() {
            self.drag = self.begin(view, stage, origin);
        }
        self.follow(ui, view, stage);
    }

    fn begin(&self, view: &mut View<'_>, stage: &Stage<'_>, origin: Pos2) -> Option<Drag> {
        let ray = stage.ray(origin);
        if let Some(kind) = self.draws {
            let ground = || Some((ray.meet_plane(Vec3::ZERO, Vec3::Z)?, Vec3::Z));
            let (point, normal) =
                stage.scene.surface(ray).map(|hit| (hit.point, hit.normal)).or_else(ground)?;
            return Some(Drag::Draw(kind, DrawBox::begin(point, normal)));
        }
        if let Some((id, bounds)) = stage.volume()
            && let Some(face) = overlay::handle_at(stage.view3d, bounds, origin)
        {
            return Some(Drag::Resize(id, Resize::begin(bounds, face, ray)));
        }
        let (id, point) = stage.pick(origin)?;
        if stage.selected.contains(&id) {
            return Some(Drag::Move(stage.selected.to_vec(), Move::begin(point)));
        }
        // A brush must be selected first, or every stray drag would shift the floor.
        stage.scene.item(id)?.brush().is_none().then(|| {
            view.select([Target::item(stage.file, id)]);
            Drag::Move(vec![id], Move::begin(point))
        })
    }

    fn follow(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
        let Some(drag) = &self.drag else { return };
        let aim = ui.pointer_latest_pos().map(|pointer| Aim {
            ray: stage.ray(pointer),
            grid: if self.snaps { GRID_SIZES[self.grid] } else { 0.0 },
            is_vertical: ui.input(|input| input.modifiers.shift),
        });
        let latest = match aim.and_then(|aim| drag.progress(view.files, stage.file, stage.world, &aim)) {
            Some(Ok(progress)) => {
                overlay::paint_measure(ui, stage.view3d, progress.measure.0, progress.measure.1);
                Some(progress.preview)
            }
            Some(Err(refusal)) => {
                view.refuse(refusal);
                None
            }
            None => view.state.preview.clone(),
        };
        if stage.view3d.response.dragged() {
            return view.preview(latest);
        }
        match latest {
            Some(preview) => view.commit(drag.label(), preview),
            None => view.preview(None),
        }
        (self.drag, self.draws) = (None, None);
    }
}
