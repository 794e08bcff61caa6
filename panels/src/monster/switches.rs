//! Can a switch of tiers be seen? Each tier's silhouette error, and the distances that would hide it.

use egui::{Grid, RichText, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::job::Job;
use ozforge_core::monster::{Lineup, Lod, Screen, SilhouetteErrors, Tier};
use ozforge_viewport::GAME_FIELD_OF_VIEW;

use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, loader, widgets};

const SCREEN_HEIGHTS: [u16; 4] = [720, 1080, 1440, 2160];

pub(super) struct Switches {
    screen: Screen,
    /// What `errors` are of, or are being measured for.
    lineup: Option<Lineup>,
    job: Option<Job<Option<SilhouetteErrors>>>,
    errors: Option<SilhouetteErrors>,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            screen: Screen {
                height_pixels: 1080.0,
                field_of_view_degrees: GAME_FIELD_OF_VIEW.to_degrees().round(),
            },
            lineup: None,
            job: None,
            errors: None,
        }
    }
}

impl Switches {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        self.follow(ui, stage);
        self.table(ui, stage);
        ui.add_space(4.0);
        self.screen_row(ui);
        ui.add_space(4.0);
        self.proposal(ui, view, stage.monster().rig.lod);
    }

    fn follow(&mut self, ui: &Ui, stage: &Stage) {
        let lineup = Lineup::of(&stage.rig);
        if self.lineup.as_ref() != Some(&lineup) {
            self.lineup = Some(lineup.clone());
            self.errors = None;
            self.job = Some(loader::job(ui, move |progress| {
                lineup.measure(progress).ok()
            }));
        }
        if self.job.is_some() {
            loader::note_waiting(ui);
            self.errors = loader::finish_job(ui, &mut self.job).flatten();
        }
    }

    fn table(&self, ui: &mut Ui, stage: &Stage) {
        let lod = stage.monster().rig.lod;
        let grid = Grid::new("tiers").min_col_width(0.0).spacing([10.0, 2.0]);
        grid.show(ui, |ui| {
            for (title, help) in [
                ("Tier", "A level of detail"),
                ("From", "The camera's distance at which it takes over"),
                ("Triangles", "Of the parts, the model and the attachments"),
                ("Calls", "Draw calls"),
                (
                    "Error",
                    "How far its silhouette strays from the near tier's, at that distance",
                ),
            ] {
                let title = RichText::new(title).font(theme::small());
                ui.label(title.color(tokens(ui).muted)).on_hover_text(help);
            }
            ui.end_row();

            for (tier, distance) in Tier::ALL.into_iter().zip([0.0, lod.mid, lod.far]) {
                let body = stage.rig.lods().body(tier);
                let name = widgets::sentence(tier.name());
                ui.label(&name);
                for (what, text) in [
                    (
                        "from",
                        format!("{} m", widgets::decimals(distance.into(), 1)),
                    ),
                    ("triangles", body.triangle_count().to_string()),
                    ("draw calls", body.meshes.len().to_string()),
                ] {
                    widgets::name(&ui.label(&text), format!("{name} {what}: {text}"));
                }
                if tier != Tier::Near {
                    self.error_cell(ui, tier, distance);
                }
                ui.end_row();
            }
        });
    }

    fn error_cell(&self, ui: &mut Ui, tier: Tier, distance: f32) {
        let Some(errors) = &self.errors else {
            ui.weak("…");
            return;
        };
        let metres = errors.metres(tier);
        let pixels = self.screen.pixels(metres, distance.max(0.01));
        let (color, verdict) = if pixels <= Screen::UNSEEN_PIXELS {
            (tokens(ui).text, "cannot be seen")
        } else {
            (tokens(ui).warning, "can be seen")
        };
        let (text, help) = if metres.is_finite() {
            let help = format!("Off by up to {:.0} mm; the switch {verdict}", metres * 1e3);
            (format!("{pixels:.1} px"), help)
        } else {
            (
                "empty".to_owned(),
                "It or the near tier shows nothing".to_owned(),
            )
        };

        let cell = ui.colored_label(color, &text).on_hover_text(help);
        let name = widgets::sentence(tier.name());
        widgets::name(&cell, format!("{name} silhouette error: {text}"));
    }

    fn screen_row(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let muted = tokens(ui).muted;
            ui.colored_label(muted, "Screen");
            let heights = SCREEN_HEIGHTS.map(|height| (f32::from(height), format!("{height}p")));
            let current = self.screen.height_pixels;
            if let Some(height) = widgets::menu_choice(ui, "Screen height", current, heights, 72.0)
            {
                self.screen.height_pixels = height;
            }

            ui.colored_label(muted, "FOV");
            let degrees = widgets::number_box(&mut self.screen.field_of_view_degrees);
            let degrees = degrees.range(10.0..=140.0).max_decimals(0).suffix("°");
            widgets::add_number_box(ui, "Field of view", degrees)
                .on_hover_text("The field of view, from top to bottom");
        });
    }

    fn proposal(&self, ui: &mut Ui, view: &mut View<'_>, lod: Lod) {
        let Some(errors) = &self.errors else {
            if self.job.is_some() {
                ui.weak("Measuring the silhouettes…");
            }
            return;
        };
        let Some(proposed) = errors.unseen_switches(lod, self.screen) else {
            return widgets::refusal(ui, "a tier shows nothing, so no distance hides its switch");
        };

        let muted = tokens(ui).muted;
        if proposed == lod {
            let text = "These are the nearest distances at which no switch can be seen.";
            return widgets::notice(ui, icon::CHECK_CIRCLE, muted, text);
        }
        let text = format!("Switch at {} m and {} m", proposed.mid, proposed.far);
        if widgets::text_button(ui, icon::MAGIC_WAND, &text).clicked() {
            view.change_monster("Set the tiers' distances", move |monster| {
                monster.rig.lod = proposed;
                Ok(None)
            });
        }
        let advice = RichText::new("The nearest at which an error is within a pixel.");
        ui.label(advice.font(theme::small()).color(tokens(ui).faint));
    }
}
