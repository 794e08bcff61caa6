//! Shows how a model would become a monster, for a person to correct.

use std::sync::Arc;

use egui::{
    ColorImage, Grid, Id, Image, Modal, Popup, Rect, ScrollArea, TextEdit, TextureHandle, Ui, Vec2,
    vec2,
};
use ozforge_core::index::unused_name;
use ozforge_core::job::Job;
use ozforge_core::model::Model;
use ozforge_core::monster::import::{Plan, Source, joints_of};
use ozforge_core::monster::{Anatomy, Dummy, MeshRole, ModelFit, State, templates};
use ozforge_core::picture::Pixels;
use ozforge_core::{Files, folders};

use super::import_notes::Notes;
use super::model_widgets::{heading, mesh_roles, optional_name};
use crate::theme::{RADIUS, tokens};
use crate::{Change, View, loader, widgets};

/// In points.
const PREVIEW_SIDE: usize = 220;
/// Two to a point, so that it is sharp on a dense screen.
const PREVIEW_PIXELS: usize = 2 * PREVIEW_SIDE;
/// The axis that a model may face, and the yaw in degrees that turns it to +Z.
const FACINGS: [(f32, &str); 4] = [(0.0, "+Z"), (180.0, "-Z"), (270.0, "+X"), (90.0, "-X")];

#[derive(Default)]
pub struct ImportForm(Option<Form>);

struct Form {
    source: Arc<Source>,
    plan: Plan,
    notes: Notes,
    player: Dummy,
    /// The joints that had a bone at first. The others are folded away, unless they are required.
    proposed: Vec<&'static str>,
    preview: Option<TextureHandle>,
    /// The fit and the scale that the preview shows, or will once it is drawn.
    previewed: Option<(ModelFit, f32)>,
    drawing: Option<Job<Pixels>>,
}

impl ImportForm {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Some(source) = view.state.importing.clone() {
            self.0 = Some(Form::new(source, view.files));
            view.change(Change::EndImport);
        }

        let Some(form) = &mut self.0 else { return };
        let modal = Modal::new(Id::new("import"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view.files));
        if modal.inner == Some(0) {
            let source = form.source.clone();
            let plan = form.plan.clone();
            view.edit_and_open("Import a model", move |edit| {
                source.import(edit, &plan).map(drop)
            });
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
        }
    }
}

impl Form {
    fn new(source: Arc<Source>, files: &Files) -> Self {
        let mut plan =
            Plan::propose(&source.model, source.file_name()).choose_meshes(&source.model);
        plan.id = unused_name(&plan.id, "-", |id| {
            let prefix = format!("{}/{id}.", folders::MONSTERS);
            files.under(&prefix).next().is_some()
        });
        Self {
            source,
            player: Dummy::of(files.settings()),
            proposed: plan.bones.keys().copied().collect(),
            plan,
            notes: Notes::default(),
            preview: None,
            previewed: None,
            drawing: None,
        }
    }

    /// Returns the index of the button that was pressed.
    fn ui(&mut self, ui: &mut Ui, files: &Files) -> Option<usize> {
        ui.set_width(ui.content_rect().width().min(940.0) - 60.0);
        ui.heading(format!("Import {}", self.source.file_name()));
        let height =
            (ui.content_rect().height() - 170.0 - Notes::room_for(&self.source)).min(560.0);
        ui.columns(3, |columns| {
            column(&mut columns[0], 0, height, |ui| self.basics(ui));
            column(&mut columns[1], 1, height, |ui| self.bones(ui));
            column(&mut columns[2], 2, height, |ui| self.clips_and_meshes(ui));
        });

        if let Some(source) = self.notes.ui(ui, &self.source) {
            self.source = Arc::new(source);
            self.previewed = None;
        }
        let obstacle = self.obstacle(files);
        if let Some(obstacle) = &obstacle {
            widgets::refusal(ui, obstacle);
        }
        let is_ready = obstacle.is_none() && !Popup::is_any_open(ui);
        widgets::dialog_buttons(ui, &["Import", "Cancel"], is_ready)
    }

    /// Why the plan cannot be imported as it stands.
    fn obstacle(&self, files: &Files) -> Option<String> {
        if let Err(refusal) = templates::check_free(files, &self.plan.id) {
            return Some(refusal.0);
        }
        let model = &self.source.model;
        let is_shown =
            |&node: &usize| self.plan.fit.role_of(&model.nodes[node].name) == MeshRole::Shown;
        if !model.mesh_nodes().iter().any(is_shown) {
            return Some("no mesh is shown".to_owned());
        }
        None
    }

    fn preview(&mut self, ui: &mut Ui) {
        if let Some(pixels) = loader::finish_job(ui, &mut self.drawing) {
            let image =
                ColorImage::from_rgba_unmultiplied([PREVIEW_PIXELS; 2], pixels.as_flattened());
            self.preview = Some(ui.load_texture("import preview", image, Default::default()));
        }
        let wanted = Some((self.plan.fit.clone(), self.plan.metres_per_unit));
        // While the height is dragged, one picture is finished before the next is begun.
        if self.previewed != wanted && self.drawing.is_none() {
            let model = self.source.model.clone();
            let plan = self.plan.clone();
            let player = self.player;
            self.previewed = wanted;
            self.drawing = Some(loader::job(ui, move |_| {
                plan.preview(&model, player, PREVIEW_PIXELS)
            }));
        }

        let side = PREVIEW_SIDE as f32;
        let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 8.0, side));
        ui.painter().rect_filled(rect, RADIUS, tokens(ui).sunken);
        if let Some(texture) = &self.preview {
            let square = Rect::from_center_size(rect.center(), Vec2::splat(side));
            Image::new(texture).paint_at(ui, square);
        }
    }

    fn basics(&mut self, ui: &mut Ui) {
        self.preview(ui);
        ui.weak(format!(
            "It should look toward you and to your left. The player is {:.2} m tall.",
            self.player.size.y
        ));

        let plan = &mut self.plan;
        let muted = tokens(ui).muted;
        Grid::new("basics").num_columns(2).show(ui, |ui| {
            for (label, text) in [
                ("Monster id", &mut plan.id),
                ("Licence", &mut plan.license),
                ("Provenance", &mut plan.provenance),
            ] {
                let label = ui.colored_label(muted, label);
                let edit = TextEdit::singleline(text).desired_width(ui.available_width() - 14.0);
                ui.add(edit).labelled_by(label.id);
                ui.end_row();
            }

            ui.colored_label(muted, "Height");
            height_box(ui, &self.source.model, &mut plan.metres_per_unit);
            ui.end_row();

            ui.colored_label(muted, "Scale");
            ui.label(format!("{} m a unit", plan.metres_per_unit));
            ui.end_row();

            ui.colored_label(muted, "File faces");
            let facings = FACINGS.map(|(yaw, axis)| (yaw, axis.to_owned()));
            if let Some(yaw) = widgets::menu_choice(ui, "Facing", plan.fit.yaw, facings, 120.0) {
                plan.fit.yaw = yaw;
            }
            ui.end_row();

            ui.colored_label(muted, "Anatomy");
            let choices = Anatomy::ALL.map(|anatomy| (anatomy, anatomy.name().to_owned()));
            if let Some(chosen) = widgets::menu_choice(ui, "Anatomy", plan.anatomy, choices, 120.0)
            {
                plan.anatomy = chosen;
            }
            ui.end_row();
        });
    }

    fn bones(&mut self, ui: &mut Ui) {
        let advice = if self.plan.anatomy == Anatomy::Biped {
            "A joint that a biped lacks is recorded as an exception."
        } else {
            "Each joint follows the model's bone that is chosen for it."
        };
        heading(ui, "Joints", advice);
        let (ids, required_count) = joints_of(self.plan.anatomy);
        let is_listed =
            |id: &&str| ids[..required_count].contains(id) || self.proposed.contains(id);
        let (listed, others): (Vec<_>, Vec<_>) = ids.iter().copied().partition(is_listed);
        for id in listed {
            self.bone(ui, id);
        }
        if !others.is_empty() {
            ui.collapsing("More joints", |ui| {
                for id in others {
                    self.bone(ui, id);
                }
            });
        }
    }

    fn bone(&mut self, ui: &mut Ui, id: &'static str) {
        let label = format!("Bone of {id}");
        let current = self.plan.bones.get(id).copied();
        let names = self.source.model.nodes.iter().map(|it| it.name.as_str());
        if let Some(choice) = optional_name(ui, id, &label, current, names) {
            match choice {
                Some(node) => self.plan.bones.insert(id, node),
                None => self.plan.bones.remove(id),
            };
        }
    }

    fn clips_and_meshes(&mut self, ui: &mut Ui) {
        let model = &self.source.model;
        heading(
            ui,
            "Clips",
            "The attack's clip also plays in windup and recover. A state with none is generated from the idle pose.",
        );
        for state in State::ALL {
            if matches!(state, State::Windup | State::Recover) {
                continue;
            }
            let label = format!("Clip of {}", state.name());
            let current = self.plan.clips.get(&state).copied();
            let names = model.clips.iter().map(|clip| clip.name.as_str());
            if let Some(choice) = optional_name(ui, state.name(), &label, current, names) {
                match choice {
                    Some(clip) => self.plan.clips.insert(state, clip),
                    None => self.plan.clips.remove(&state),
                };
            }
        }

        ui.add_space(6.0);
        heading(ui, "Meshes", "A tier with no mesh of its own is generated.");
        if let Some((mesh, role)) = mesh_roles(ui, model, &self.plan.fit) {
            self.plan.fit.set_role(&mesh, role);
        }
    }
}

fn column(ui: &mut Ui, index: usize, height: f32, content: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical()
        .id_salt(index)
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false);
    area.show(ui, |ui| ui.vertical(|ui| widgets::padded(ui, content)));
}

/// Sets the scale by way of the height that it gives the model.
fn height_box(ui: &mut Ui, model: &Model, metres_per_unit: &mut f32) {
    let height_units = model.bounds().map_or(1.0, |it| it.size().y.max(1e-6));
    let mut height_metres = height_units * *metres_per_unit;
    let number_box = widgets::number_box(&mut height_metres)
        .range(0.01..=1000.0)
        .clamp_existing_to_range(false)
        .speed(0.01)
        .max_decimals(2)
        .suffix(" m");
    if widgets::add_number_box(ui, "Height", number_box).changed() {
        // Four significant digits keep the number short in the file.
        let rounded = format!("{:.3e}", height_metres / height_units);
        *metres_per_unit = rounded.parse().unwrap_or(*metres_per_unit);
    }
}
