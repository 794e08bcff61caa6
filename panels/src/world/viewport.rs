//! The world in 3D.

use egui::{Align2, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::ozone::lighting::Lighting;
use ozforge_core::ozone::{World, collision};
use ozforge_core::space::{to_file, to_view};
use ozforge_core::{FileId, ItemId};
use ozforge_viewport::world::{Collision, Scene};

use super::cameras::{self, Cameras};
use super::pointer::Pointer;
use super::scenery::LoadedScenery;
use super::stage::Stage;
use super::tools::{Tool, Tools};
use super::{commands, first_person, held_asset, looks, overlay};
use crate::theme::{self, AXES, tokens};
use crate::view3d::{self, View3d};
use crate::{Command, View, playtest, widgets};

#[derive(Default)]
pub struct WorldViewport {
    scene: Option<(FileId, Scene)>,
    /// With the revision that it was built from, while something needs it.
    collision: Option<(u64, Collision)>,
    cameras: Cameras,
    /// The pane that gets the keys and the drag.
    active_pane: usize,
    scenery: LoadedScenery,
    costs: super::encounter::Costs,
    shading: super::routes::Shading,
    tools: Tools,
    pointer: Pointer,
}

/// What every pane shows.
struct Shown<'a> {
    file: FileId,
    world: &'a World,
    scene: Scene,
    selected: Vec<ItemId>,
}

impl WorldViewport {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((file, document)) = view.state.world_document(view.files) else {
            return widgets::empty_state(
                ui,
                icon::CUBE,
                "No world",
                "Open a World.ozone from the project.",
            );
        };
        let Some(world) = document.world() else {
            let reason = widgets::sentence(document.why_locked().unwrap_or_default());
            return widgets::empty_state(
                ui,
                icon::FILE_LOCK,
                "This world cannot be shown",
                &reason,
            );
        };
        self.tools.ui(ui, view, file, document);
        self.collision
            .take_if(|(built, _)| *built != document.revision());
        if self.tools.shows_collision || matches!(self.tools.tool, Tool::Arrival { .. }) {
            self.collision.get_or_insert_with(|| {
                (
                    document.revision(),
                    Collision::new(collision::solids(world)),
                )
            });
        }
        let kept = self
            .scene
            .take()
            .filter(|(shown, scene)| *shown == file && scene.hidden == view.state.hidden);
        let mut scene = kept.map_or_else(
            || Scene::new(view.state.hidden.clone(), looks::color_of),
            |(_, scene)| scene,
        );
        let preview = view
            .state
            .preview
            .as_ref()
            .filter(|preview| preview.file == file);
        self.scenery.update(ui, view.files, document, world);
        scene.use_scenery(&self.scenery.scenery);
        let playing = view
            .state
            .playing
            .as_ref()
            .filter(|playing| playing.play.visit.file == file);
        let spawned = playing.map(|playing| first_person::spawned(&playing.play));
        scene.update(
            world,
            document.revision(),
            preview.map(|preview| &preview.change).or(spawned.as_ref()),
        );
        scene.moved = playing
            .map(|playing| first_person::npc_frames(&playing.play))
            .unwrap_or_default();
        if let Some(playing) = playing.filter(|_| view.state.is_first_person()) {
            first_person::show(ui, view, &mut scene, playing, self.tools.is_lit);
            return self.scene = Some((file, scene));
        }

        let mut shown = Shown {
            file,
            world,
            scene,
            selected: view.state.selected_items(file).collect(),
        };
        let panes = self.cameras.arrange(
            view,
            file,
            &shown.scene,
            &shown.selected,
            ui.available_rect_before_wrap(),
        );
        let is_free = !ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let pointed = panes
            .iter()
            .position(|&pane| ui.rect_contains_pointer(pane));
        let is_carrying = egui::DragAndDrop::has_any_payload(ui);
        self.active_pane = pointed
            .filter(|_| is_free || is_carrying)
            .unwrap_or(self.active_pane)
            .min(panes.len() - 1);
        for (pane, &rect) in panes.iter().enumerate() {
            self.pane(
                &mut ui.new_child(UiBuilder::new().id_salt(pane).max_rect(rect)),
                view,
                &mut shown,
                pane,
            );
        }
        self.scene = Some((file, shown.scene));
    }

    fn pane(&mut self, ui: &mut Ui, view: &mut View<'_>, shown: &mut Shown<'_>, pane: usize) {
        let Shown {
            file,
            world,
            scene,
            selected,
        } = shown;
        let camera = self.cameras.all.entry((*file, pane)).or_default();
        let mut view3d = View3d::new(ui, cameras::title(pane), camera, |ray| {
            scene
                .surface(ray.map(to_file))
                .map(|hit| to_view(hit.point))
        });
        let reach = 3.0 * camera.distance.max(camera.eye().y.abs()) + 120.0;
        let mut batches = scene.batches(selected, view3d::rgb(theme::hue::YELLOW), &view3d.lens);
        let collision = self.collision.as_ref().map(|(_, collision)| collision);
        if let Some(collision) = collision.filter(|_| self.tools.shows_collision) {
            batches[0] = collision.batch();
        } else if self.tools.is_lit && !camera.is_flat {
            let entities = scene
                .markers()
                .filter_map(|marker| Some(&**scene.item(marker.id)?));
            view3d.lighting = Some(Lighting::of(view.files, entities, to_file(view3d.lens.eye)));
        }
        let proof = view
            .state
            .proof_of(view.files, *file)
            .filter(|_| !self.tools.hides_routes);
        batches.extend(proof.map(|proof| self.shading.batch(view.state.proofs.0, proof)));
        if pane == 0 && view.fired(Command::PlayFromCamera) {
            playtest::start(
                view,
                *file,
                Some((to_file(camera.eye()), -camera.yaw_radians.to_degrees())),
            );
        }
        if self.tools.is_animated {
            view3d.clock_secs = ui.input(|input| input.time % 1000.0) as f32;
            ui.request_repaint();
        }
        view3d.draw(
            ui,
            batches,
            Some(view3d.grid(ui, self.tools.grid(), reach, [AXES[0], AXES[2], AXES[1]])),
            false,
        );

        let icons = overlay::icons(&view3d, scene);
        let stage = Stage {
            file: *file,
            world,
            scene,
            view3d: &view3d,
            icons: &icons,
            selected,
        };
        let encounter = (pane == 0).then(|| {
            self.costs
                .in_view(view.files, &self.scenery.scenery, &stage)
        });
        if let Some(encounter) = encounter.filter(|encounter| *encounter != view.state.encounter) {
            view.update(|state| state.encounter = encounter);
        }
        stage.paint_guides(ui, view);
        if let Some(proof) = proof {
            stage.paint_routes(ui, proof);
        }
        let live = stage.live_problems(view);
        let filed = view
            .report
            .in_file(*file)
            .iter()
            .map(|finding| &finding.problem);
        let filed = filed.filter(|problem| {
            problem
                .item
                .is_some_and(|id| !scene.previewed().contains(&id))
        });
        overlay::paint_problems(ui, &view3d, scene, live.iter().chain(filed));
        overlay::paint_icons(ui, &view3d, scene, &icons, selected);
        stage.paint_arrivals(ui, view);
        view3d.compass(Vec3::AXES.map(to_view));
        let corner = view3d.response.rect.left_top() + vec2(8.0, 8.0);
        let note = match live.first() {
            _ if pane > 0 => Some((cameras::title(pane).to_owned(), tokens(ui).muted)),
            Some(problem) => Some((
                widgets::sentence(&problem.message),
                tokens(ui).severity(problem.rule.severity),
            )),
            None => self
                .scenery
                .is_loading()
                .then(|| ("Loading assets…".to_owned(), tokens(ui).muted)),
        };
        if let Some(play) = view
            .state
            .playing
            .as_ref()
            .map(|it| &it.play)
            .filter(|it| it.visit.file == *file && pane == 0 && note.is_none())
        {
            stage.figure(
                play.level().player,
                play.body.feet + Vec3::Z * play.level().player.eye,
                tokens(ui).accent,
            );
            first_person::paint_status(ui, &view3d, play);
        }
        if let Some((text, color)) = note {
            view3d.caption(ui, corner, Align2::LEFT_TOP, &text, color);
        }
        if pane != self.active_pane {
            return;
        }
        commands::run(ui, view, &stage, self.tools.grid());
        if let Some(hint) = held_asset::handle(ui, view, &stage, self.tools.snap()) {
            return view3d.hint(ui, hint);
        }
        if self.tools.tool == Tool::Select {
            stage.paint_handles(ui);
        }
        view3d.hint(ui, self.pointer.hint(&stage, self.tools.tool));
        let solids = collision.map_or(&[][..], |collision| &collision.solids);
        self.pointer
            .handle(ui, view, &stage, &mut self.tools, solids);
    }
}
