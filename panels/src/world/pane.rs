//! One view of a world: the scene, what is painted over it, and the pointer's work in it.

use std::collections::HashSet;

use egui::{Align2, Ui, vec2};
use glam::Vec3;
use ozforge_core::ozone::World;
use ozforge_core::space::{to_file, to_view};
use ozforge_core::{FileId, ItemId, Problem};
use ozforge_viewport::world::{Scene, flare_batch};

use super::stage::Stage;
use super::tools::{Tool, Tools};
use super::viewport::WorldViewport;
use super::{arrival, cameras, first_person, held_asset, overlay, rulers, script_markers};
use crate::state::Change;
use crate::theme::{self, AXES, tokens};
use crate::view3d::{self, View3d};
use crate::{View, widgets};

pub(super) struct Pane<'a> {
    pub index: usize,
    pub file: FileId,
    pub world: &'a World,
    pub scene: &'a mut Scene,
    pub selected: &'a [ItemId],
}

impl WorldViewport {
    pub(super) fn show_pane(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        tools: &mut Tools,
        mut pane: Pane<'_>,
    ) {
        let view3d = self.draw_scene(ui, view, tools, &mut pane);
        if self.comparison.is_shown() {
            return;
        }

        view3d.keep_labels_apart();
        let icons = overlay::icons(&view3d, pane.scene, pane.selected);
        let stage = Stage {
            file: pane.file,
            world: pane.world,
            scene: pane.scene,
            view3d: &view3d,
            icons: &icons,
            selected: pane.selected,
        };

        let live_problems = stage.live_problems(view);
        paint_overlays(ui, view, tools, &stage, &live_problems);
        crate::compass::show(ui, view, stage.view3d, Vec3::AXES.map(to_view));
        self.threads.paint(ui, view, &stage);
        if pane.index == 0 {
            self.note_encounter(view, &stage);
            self.paint_status(ui, view, tools, &stage, &live_problems);
        } else {
            paint_caption(ui, &view3d, cameras::title(pane.index), tokens(ui).muted);
        }

        if view.is_focused() && pane.index == self.active_pane {
            self.take_pointer(ui, view, tools, &stage);
        }

        // These get what room the tool has left.
        if let Some(proved) = tools.shown_proof(view, stage.file) {
            stage.paint_route_marks(ui, &proved.proof);
        }
        if stage.is_flat() {
            stage.paint_rulers(ui, tools.grid());
        }
    }

    fn draw_scene(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        tools: &Tools,
        pane: &mut Pane<'_>,
    ) -> View3d {
        let scene = &mut *pane.scene;
        let camera = &mut self.cameras.all[pane.index];
        let mut view3d = View3d::new(ui, cameras::title(pane.index), camera, |ray| {
            let hit = scene.surface(ray.map(to_file))?;
            Some(to_view(hit.point))
        });

        let lens = view3d.lens;
        view3d.clock_secs = scene.clock_secs.unwrap_or(0.0);
        // Beside the game's picture, ours shows only what the game draws.
        let is_compared = self.comparison.is_shown();
        view3d.is_graded = tools.is_graded && !is_compared;

        let selected = if is_compared { &[] } else { pane.selected };
        let mut batches = scene.batches(selected, view3d::rgb(theme::hue::YELLOW), &lens);
        if let Some((_, collision)) = &self.collision
            && tools.shows_collision
        {
            batches[0] = collision.batch();
        } else if (tools.is_lit || tools.is_animated) && !camera.is_flat {
            let lighting = self.lights.seen_through(&lens, view3d.clock_secs);
            batches.extend(
                lighting
                    .as_ref()
                    .and_then(|it| flare_batch(&it.flares, &lens)),
            );
            view3d.lighting = lighting.filter(|_| tools.is_lit);
        }
        if camera.is_flat {
            let ink = view3d::rgb(tokens(ui).text);
            for batch in batches.iter_mut().take(Scene::BRUSH_BATCHES) {
                *batch = batch.clone().into_wireframe(ink);
            }
        }
        if is_compared {
            batches.retain(|batch| !batch.pass.is_mark());
            view3d.draw(ui, batches, None, false);
            return view3d;
        }
        if let Some(proved) = tools.shown_proof(view, pane.file) {
            batches.extend(self.shading.batches(&proved.proof, tools.is_lit));
        }

        let reach = 3.0 * camera.distance.max(camera.eye().y.abs()) + 120.0;
        let grid = view3d.grid(ui, tools.grid(), reach, [AXES[0], AXES[2], AXES[1]]);
        let grid = if camera.is_flat {
            rulers::flat_grid(grid, &lens)
        } else {
            grid
        };
        view3d.draw(ui, batches, Some(grid), false);
        view3d
    }

    fn note_encounter(&mut self, view: &mut View<'_>, stage: &Stage<'_>) {
        let encounter = self.costs.in_view(view.files, &self.scenery.scenery, stage);
        if encounter != view.tab_state().encounter {
            view.change(Change::NoteEncounter(encounter));
        }
    }

    /// The corner shows the most urgent of: what is wrong with the drag, loading, a paused play, and
    /// pictures that there was no room for.
    fn paint_status(
        &self,
        ui: &Ui,
        view: &View<'_>,
        tools: &Tools,
        stage: &Stage<'_>,
        live_problems: &[Problem],
    ) {
        let tokens = tokens(ui);
        let play = view.state.playing.as_ref().map(|playing| &playing.play);

        if let Some(problem) = live_problems.first() {
            let text = widgets::sentence(&problem.message);
            paint_caption(
                ui,
                stage.view3d,
                &text,
                tokens.severity(problem.rule.severity),
            );
        } else if self.scenery.is_loading() {
            paint_caption(ui, stage.view3d, "Loading assets…", tokens.muted);
        } else if let Some(play) = play.filter(|play| play.visit.file == stage.file) {
            let player = play.level().player;
            stage.figure(player, play.body.feet + Vec3::Z * player.eye, tokens.accent);
            first_person::paint_status(ui, stage.view3d, play);
        } else if tools
            .shown_proof(view, stage.file)
            .is_some_and(|it| view.state.proofs.is_stale(it))
        {
            let text =
                "Routes and traps from before the latest edits · Shift+F8 proves this world again";
            paint_caption(ui, stage.view3d, text, tokens.muted);
        } else if let count @ 1.. = self.scenery.scenery.textures.reduced_count() {
            let text = format!("Pictures drawn small, to save memory: {count}");
            paint_caption(ui, stage.view3d, &text, tokens.muted);
        }
    }

    fn take_pointer(&mut self, ui: &Ui, view: &mut View<'_>, tools: &mut Tools, stage: &Stage<'_>) {
        self.note_pointed(ui, stage);
        if !matches!(tools.tool, Tool::Build(_)) {
            self.builder.cancel(view);
        }
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if is_escaped || tools.tool != Tool::Terrain {
            self.sculptor.cancel();
        }
        if is_escaped || tools.tool != Tool::Scatter {
            self.scatterer.cancel();
        }
        if let Some(hint) = held_asset::handle(ui, view, stage, tools.snap()) {
            return stage.view3d.hint(ui, hint);
        }
        if script_markers::is_placing(view, stage.file) {
            let solids = self
                .collision
                .as_ref()
                .map_or(&[][..], |(_, it)| &it.solids);
            return script_markers::place(ui, view, stage, tools.snap(), solids);
        }
        if tools.tool != Tool::Select && stage.view3d.response.hovered() {
            ui.set_cursor_icon(egui::CursorIcon::Crosshair);
        }

        if tools.tool == Tool::Select {
            arrival::pins(ui, view, stage, tools.snap());
            script_markers::pins(ui, view, stage, tools.snap());
        }
        match tools.tool {
            Tool::Build(shape) => self.builder.handle(ui, view, stage, tools, shape),
            Tool::Terrain => self.sculptor.handle(ui, view, stage, tools),
            Tool::Scatter => self.scatterer.handle(ui, view, stage, &mut tools.scatter),
            Tool::Recipe(kind) => {
                let grid = tools.snap();
                tools.recipe.handle(ui, view, stage, kind, grid);
            }
            Tool::Array if !stage.selected.is_empty() => {
                self.pointer.array.handle(ui, view, stage, tools);
            }
            Tool::Arrival { portal, within } if within == stage.file => {
                let solids = self
                    .collision
                    .as_ref()
                    .map_or(&[][..], |(_, it)| &it.solids);
                stage
                    .view3d
                    .hint(ui, "Click where the player arrives · Esc goes back");
                arrival::pick(ui, view, stage, portal, tools, solids);
            }
            Tool::Arrival { .. } => tools.choose(Tool::Select),
            Tool::Select | Tool::Place(_) | Tool::Push | Tool::Link | Tool::Array => {
                self.pointer
                    .handle(ui, view, stage, tools, &mut self.habits);
            }
        }
    }
}

fn paint_overlays(
    ui: &Ui,
    view: &View<'_>,
    tools: &Tools,
    stage: &Stage<'_>,
    live_problems: &[Problem],
) {
    stage.paint_guides(ui, view);
    if let Some(proved) = tools.shown_proof(view, stage.file) {
        stage.paint_routes(ui, &proved.proof);
    }

    // What is being dragged has live problems in place of the file's.
    let dragged: HashSet<_> = stage.scene.previewed().iter().collect();
    let is_at_rest = |id| !dragged.contains(&id);
    let findings = view.report.in_file(stage.file).iter();
    let filed_problems = findings
        .map(|finding| &finding.problem)
        .filter(|problem| problem.item.is_some_and(is_at_rest));
    let problems = live_problems.iter().chain(filed_problems);
    overlay::paint_problems(
        ui,
        stage.view3d,
        stage.scene,
        stage.icons,
        stage.selected,
        problems,
    );

    overlay::paint_icons(ui, stage.view3d, stage.scene, stage.icons, stage.selected);
    stage.paint_arrivals(ui, view);
    stage.paint_script_markers(ui, view);
}

fn paint_caption(ui: &Ui, view3d: &View3d, text: &str, color: egui::Color32) {
    let corner = view3d.response.rect.left_top() + vec2(8.0, 8.0);
    let plate = view3d.pinned_tag(ui, corner, Align2::LEFT_TOP, text, color);
    view3d.name(ui, plate, text);
}
