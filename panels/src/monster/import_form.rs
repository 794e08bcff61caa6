//! Shows how a model would become a monster, for a person to correct.

use std::sync::Arc;

use egui::{ColorImage, Grid, Id, Modal, ScrollArea, TextureHandle, Ui};
use ozforge_core::folders;
use ozforge_core::index::unused_name;
use ozforge_core::job::Job;
use ozforge_core::monster::import::{Plan, Source, joints_of};
use ozforge_core::monster::{Anatomy, MeshRole, ModelFit, State, templates};
use ozforge_core::picture::Pixels;

use super::model_widgets::{heading, mesh_roles, optional_name};
use crate::theme::tokens;
use crate::{View, loader, widgets};

const PREVIEW: usize = 190;

#[derive(Default)]
pub struct ImportForm(Option<Form>);

struct Form {
    source: Arc<Source>,
    plan: Plan,
    preview: Option<TextureHandle>,
    /// What the preview shows, or will once it is drawn.
    previewed: Option<ModelFit>,
    drawing: Option<Job<Pixels>>,
}

impl ImportForm {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Some(source) = view.state.importing.clone() {
            let mut plan =
                Plan::propose(&source.model, source.file_name()).choose_meshes(&source.model);
            plan.id = unused_name(&plan.id, "-", |id| {
                view.files
                    .under(&format!("{}/{id}.", folders::MONSTERS))
                    .next()
                    .is_some()
            });
            self.0 = Some(Form {
                source,
                plan,
                preview: None,
                previewed: None,
                drawing: None,
            });
            view.change(crate::Change::EndImport);
        }
        let Some(form) = &mut self.0 else { return };
        let modal = Modal::new(Id::new("import"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view));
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
    fn ui(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<usize> {
        ui.set_width(ui.content_rect().width().min(940.0) - 60.0);
        ui.heading(format!("Import {}", self.source.file_name()));
        let height = (ui.content_rect().height() - 170.0).min(560.0);
        let parts: [fn(&mut Self, &mut Ui); 3] =
            [Self::basics, Self::bones, Self::clips_and_meshes];
        ui.columns(3, |columns| {
            for (index, (column, part)) in columns.iter_mut().zip(parts).enumerate() {
                let area = ScrollArea::vertical()
                    .id_salt(index)
                    .max_height(height)
                    .min_scrolled_height(height);
                area.auto_shrink(false).show(column, |ui| {
                    ui.vertical(|ui| widgets::padded(ui, |ui| part(self, ui)))
                });
            }
        });
        let model = &self.source.model;
        let is_bare = model
            .mesh_nodes()
            .iter()
            .all(|&node| self.plan.fit.role_of(&model.nodes[node].name) != MeshRole::Shown);
        let obstacle = templates::check_free(view.files, &self.plan.id)
            .err()
            .map(|refusal| refusal.0);
        let obstacle = obstacle.or(is_bare.then(|| "no mesh is shown".to_owned()));
        if let Some(obstacle) = &obstacle {
            widgets::refusal(ui, obstacle);
        }
        widgets::dialog_buttons(
            ui,
            &["Import", "Cancel"],
            obstacle.is_none() && !egui::Popup::is_any_open(ui),
        )
    }

    fn preview(&mut self, ui: &mut Ui) {
        if let Some(pixels) = loader::finish_job(ui, &mut self.drawing) {
            let image = ColorImage::from_rgba_unmultiplied([2 * PREVIEW; 2], pixels.as_flattened());
            self.preview = Some(ui.load_texture("import preview", image, Default::default()));
        }
        if self.previewed.as_ref() != Some(&self.plan.fit) {
            let model = self.source.model.clone();
            let fit = self.previewed.insert(self.plan.fit.clone()).clone();
            let is_shown = move |fit: &ModelFit, name: &str| fit.role_of(name) == MeshRole::Shown;
            self.drawing = Some(loader::job(ui, move |_| {
                model.thumbnail(2 * PREVIEW, fit.yaw, |name| is_shown(&fit, name))
            }));
        }
        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width() - 8.0, PREVIEW as f32));
        ui.painter()
            .rect_filled(rect, crate::theme::RADIUS, tokens(ui).sunken);
        let square = egui::Rect::from_center_size(rect.center(), egui::Vec2::splat(PREVIEW as f32));
        if let Some(texture) = &self.preview {
            egui::Image::new(texture).paint_at(ui, square);
        }
    }

    fn basics(&mut self, ui: &mut Ui) {
        self.preview(ui);
        let plan = &mut self.plan;
        let model = &self.source.model;
        ui.weak("It should look toward you and to your left.");
        Grid::new("basics").num_columns(2).show(ui, |ui| {
            for (label, text) in [
                ("Monster id", &mut plan.id),
                ("Licence", &mut plan.license),
                ("Provenance", &mut plan.provenance),
            ] {
                let label = ui.colored_label(tokens(ui).muted, label);
                ui.add(egui::TextEdit::singleline(text).desired_width(ui.available_width() - 14.0))
                    .labelled_by(label.id);
                ui.end_row();
            }
            let tall = model
                .bounds()
                .map_or(1.0, |bounds| bounds.size().y.max(1e-6));
            let mut metres = tall * plan.metres_per_unit;
            ui.colored_label(tokens(ui).muted, "Height");
            let height = ui.add(
                widgets::number_box(&mut metres)
                    .range(0.01..=1000.0)
                    .clamp_existing_to_range(false)
                    .speed(0.01)
                    .max_decimals(2)
                    .suffix(" m"),
            );
            widgets::name(&height, "Height");
            if height.changed() {
                plan.metres_per_unit = format!("{:.3e}", metres / tall)
                    .parse()
                    .unwrap_or(plan.metres_per_unit);
            }
            ui.end_row();
            ui.colored_label(tokens(ui).muted, "Scale");
            ui.label(format!("{} m a unit", plan.metres_per_unit));
            ui.end_row();
            ui.colored_label(tokens(ui).muted, "File faces");
            let facings = [(0.0, "+Z"), (180.0, "-Z"), (270.0, "+X"), (90.0, "-X")]
                .map(|(yaw, axis)| (yaw, axis.to_owned()));
            plan.fit.yaw = widgets::menu_choice(ui, "Facing", plan.fit.yaw, facings, 120.0)
                .unwrap_or(plan.fit.yaw);
            ui.end_row();
            ui.colored_label(tokens(ui).muted, "Anatomy");
            let anatomies = Anatomy::ALL.map(|anatomy| (anatomy, anatomy.name().to_owned()));
            plan.anatomy = widgets::menu_choice(ui, "Anatomy", plan.anatomy, anatomies, 120.0)
                .unwrap_or(plan.anatomy);
            ui.end_row();
        });
    }

    fn bones(&mut self, ui: &mut Ui) {
        heading(
            ui,
            "Joints",
            "A joint that a biped lacks is recorded as an exception.",
        );
        let names = || {
            self.source
                .model
                .nodes
                .iter()
                .map(|node| node.name.as_str())
        };
        for id in joints_of(self.plan.anatomy).0 {
            match optional_name(
                ui,
                id,
                &format!("Bone of {id}"),
                self.plan.bones.get(id).copied(),
                names(),
            ) {
                Some(Some(node)) => _ = self.plan.bones.insert(id, node),
                Some(None) => _ = self.plan.bones.remove(id),
                None => {}
            }
        }
    }

    fn clips_and_meshes(&mut self, ui: &mut Ui) {
        let model = &self.source.model;
        heading(
            ui,
            "Clips",
            "The attack's clip also plays in windup and recover. A state with none gets a keyed pose.",
        );
        for state in State::ALL
            .into_iter()
            .filter(|state| !matches!(state, State::Windup | State::Recover))
        {
            let label = format!("Clip of {}", state.name());
            let names = model.clips.iter().map(|clip| clip.name.as_str());
            match optional_name(
                ui,
                state.name(),
                &label,
                self.plan.clips.get(&state).copied(),
                names,
            ) {
                Some(Some(clip)) => _ = self.plan.clips.insert(state, clip),
                Some(None) => _ = self.plan.clips.remove(&state),
                None => {}
            }
        }
        ui.add_space(6.0);
        heading(ui, "Meshes", "A tier with no mesh of its own is generated.");
        if let Some((mesh, role)) = mesh_roles(ui, model, &self.plan.fit) {
            self.plan.fit.set_role(&mesh, role);
        }
    }
}
