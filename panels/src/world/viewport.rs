//! A world's tab: its scene, kept up to date, in one pane or four.

use egui::{Ui, UiBuilder};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::ozone::{Kind, World, collision};
use ozforge_core::space::to_file;
use ozforge_core::{Document, FileId};
use ozforge_viewport::world::{Collision, Scene};

use super::arranging::Habits;
use super::building::Builder;
use super::cameras::Cameras;
use super::commands::Selected;
use super::pane::Pane;
use super::pointer::Pointer;
use super::scatter::Scatterer;
use super::scenery::LoadedScenery;
use super::terrain::Sculptor;
use super::tools::{Tool, Tools};
use super::{arrival, first_person, locking, looks, organising, script_markers};
use crate::{Command, View, playtest, widgets};

/// The clock starts again after this, before its fractions grow too coarse.
const CLOCK_PERIOD_SECS: f64 = 1000.0;

#[derive(Default)]
pub struct WorldViewport {
    pub cameras: Cameras,
    pub(super) scene: Option<Scene>,
    pub(super) comparison: super::comparison::Comparison,
    /// With the revision that it was built from, while something needs it.
    pub(super) collision: Option<(u64, Collision)>,
    /// The pane that gets the drag, and that nudges are relative to.
    pub(super) active_pane: usize,
    pub(super) scenery: LoadedScenery,
    pub(super) lights: super::lights::Lights,
    pub(super) costs: super::encounter::Costs,
    pub(super) shading: super::routes::Shading,
    pub(super) threads: super::threads::Threads,
    pub(super) pointer: Pointer,
    pub(super) builder: Builder,
    pub(super) sculptor: Sculptor,
    pub(super) scatterer: Scatterer,
    pub(super) habits: Habits,
    /// The surface that the pointer is over, or was when a menu opened.
    pub(super) pointed: Option<Vec3>,
}

impl WorldViewport {
    pub fn run(
        &mut self,
        ctx: &egui::Context,
        command: Command,
        view: &mut View<'_>,
        tools: &mut Tools,
    ) {
        let Some((file, document)) = view.document() else {
            return;
        };
        let Some(world) = document.world() else {
            return;
        };
        // Esc first drops what is half drawn, and only then the tool.
        if command == Command::Deselect && self.builder.cancel(view) {
            return;
        }
        if script_markers::run(command, view) {
            return;
        }
        tools.run(command, view);
        crate::surfacing::run(command, view, file, tools.grid());
        self.cameras.run(command);
        match command {
            Command::PickArrival => arrival::begin(view, file, world, tools),
            Command::PlayFromCamera => {
                let camera = self.cameras.all[0];
                let pose = playtest::Pose {
                    eye: to_file(camera.eye()),
                    yaw_degrees: -camera.yaw_radians.to_degrees(),
                };
                playtest::start(view, file, Some(pose));
            }
            _ => {}
        }

        let scene = self.take_scene(ctx, view, file, document, world);
        let selected = Selected {
            file,
            world,
            scene: &scene,
            ids: view.selected_items(file).collect(),
            camera: self.cameras.all[self.active_pane],
            grid: tools.grid(),
            snap: tools.snap(),
        };
        selected.run(ctx, command, view, &mut self.habits);
        selected.arrange(command, view);
        locking::run(command, view, world, &selected.ids);
        if let Err(refusal) = organising::run(command, view, file, document, &selected.ids) {
            view.refuse(refusal);
        }
        self.scene = Some(scene);
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, tools: &mut Tools) {
        let Some((file, document)) = view.document() else {
            return;
        };
        let Some(world) = document.world() else {
            let reason = widgets::sentence(document.why_locked().unwrap_or_default());
            let title = "This world cannot be shown";
            return widgets::empty_state(ui, icon::FILE_LOCK, title, &reason);
        };
        if tools.tool == Tool::Terrain && world.of_kind(Kind::Heightmap).next().is_some() {
            tools.terrain.load_held_picture(view);
        }
        tools.ui(ui, view, file, document);
        tools.question = tools.question.take().and_then(|it| it.show(ui, view));
        tools.ask_about_recipe(ui, view);
        self.update_collision(view, tools, document, world);

        let mut scene = self.take_scene(ui, view, file, document, world);
        let is_first_person = view.is_focused() && view.state.is_first_person();
        if is_first_person || tools.is_lit || tools.is_animated {
            let is_dragging = view
                .state
                .preview
                .as_ref()
                .is_some_and(|it| it.file == file);
            self.lights
                .update(view.files, document, world, &scene, is_dragging);
        }
        // A play has its own clock, which stops when it is paused.
        if scene.clock_secs.is_none() && tools.is_animated {
            scene.clock_secs = Some(ui.input(|input| input.time % CLOCK_PERIOD_SECS) as f32);
            ui.request_repaint();
        }

        match &view.state.playing {
            Some(playing) if is_first_person => {
                self.show_play(ui, view, tools, world, &mut scene, playing)
            }
            _ => self.show_panes(ui, view, tools, file, world, &mut scene),
        }
        self.scene = Some(scene);
    }

    fn update_collision(
        &mut self,
        view: &View<'_>,
        tools: &Tools,
        document: &Document,
        world: &World,
    ) {
        let revision = document.revision();
        self.collision.take_if(|(built, _)| *built != revision);

        let is_needed = tools.shows_collision
            || matches!(tools.tool, Tool::Arrival { .. })
            || view.state.places.awaited.is_some();
        if is_needed && self.collision.is_none() {
            self.collision = Some((revision, Collision::new(collision::solids(world))));
        }
    }

    /// Brings the scene up to date with the file, the drag and the play. The caller puts it back.
    fn take_scene(
        &mut self,
        ctx: &egui::Context,
        view: &View<'_>,
        file: FileId,
        document: &Document,
        world: &World,
    ) -> Scene {
        let hidden = &view.tab_state().hidden;
        let new_scene = || Scene::new(hidden.clone(), looks::color_of);
        let mut scene = self.scene.take().unwrap_or_else(new_scene);
        if scene.hidden != *hidden {
            scene.set_hidden(hidden.clone());
            self.builder.forget_site();
        }
        let play = view.state.playing.as_ref().map(|playing| &playing.play);
        let play = play.filter(|play| play.visit.file == file);
        let spawned = play.map_or(&[][..], |play| &play.visit.spawned);
        self.scenery
            .update(ctx, view.files, document, world, spawned);
        scene.use_scenery(&self.scenery.scenery);
        let mut grounds = self.scenery.grounds.clone();
        self.sculptor.show_on(&mut grounds);
        scene.show_grounds(grounds);

        let preview = view.state.preview.as_ref().filter(|it| it.file == file);
        let spawned = play.map(first_person::spawned);
        let pending = preview.map(|preview| &preview.change).or(spawned.as_ref());
        scene.update(world, document.revision(), pending);
        scene.cast = play.map(first_person::cast).unwrap_or_default();
        scene.clock_secs = play.map(first_person::clock_secs);
        scene
    }

    fn show_panes(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        tools: &mut Tools,
        file: FileId,
        world: &World,
        scene: &mut Scene,
    ) {
        let selected: Vec<_> = view.selected_items(file).collect();
        let beside_rail = tools.rail(ui, view, ui.available_rect_before_wrap());
        let area = self.comparison.show(ui, view, beside_rail);
        let panes = self.cameras.panes(area);
        let has_flown = self.cameras.aim(view, scene, &selected, &panes);
        // A place is opened to see what a proof has found there.
        if has_flown && view.tab_state().opened_place.is_some() {
            tools.hides_routes = false;
        }

        // A drag stays with the pane that it began in.
        let is_dragging = ui.input(|it| it.pointer.any_down() || it.pointer.any_released());
        let is_carrying = egui::DragAndDrop::has_any_payload(ui);
        let pointed = panes.iter().position(|&it| ui.rect_contains_pointer(it));
        if let Some(pointed) = pointed
            && (!is_dragging || is_carrying)
        {
            self.active_pane = pointed;
        }
        self.active_pane = self.active_pane.min(panes.len() - 1);

        for (index, &rect) in panes.iter().enumerate() {
            let pane = Pane {
                index,
                file,
                world,
                scene,
                selected: &selected,
            };
            let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect));
            self.show_pane(&mut ui, view, tools, pane);
        }
    }
}
