//! All monsters side by side, with how each fares against the bot.

mod bouts;
mod plot;
mod survey;
mod table;

use egui::{Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_core::FileId;
use ozforge_core::monster::arena::Spar;

use super::arena::settings::{PlayerSettings, weapon_choice};
use crate::thumbnails::Thumbnails;
use crate::{View, widgets};
use survey::Survey;

const BOUT_COUNTS: [usize; 3] = [Spar::USUAL_BOUTS, 100, 500];
/// The least share of the tab's height that the plot and the bouts have. They also get what the table does not need.
const LOWER_SHARE: f32 = 0.38;
const BOUTS_WIDTH: f32 = 240.0;

#[derive(Default)]
pub struct Bestiary {
    survey: Survey,
    table: table::Table,
    pictures: Thumbnails,
    settings: PlayerSettings,
    /// Into [`BOUT_COUNTS`].
    bout_count: usize,
}

impl Bestiary {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.survey.follow(ui, view, BOUT_COUNTS[self.bout_count]);
        let rows = self.table.sorted(self.survey.rows(view));
        if rows.is_empty() {
            let advice = "File > New monster starts one from a template.";
            return widgets::empty_state(ui, icon::SKULL, "No monsters", advice);
        }
        self.toolbar(ui, view);

        let whole = ui.available_rect_before_wrap();
        let lower_height =
            (whole.height() * LOWER_SHARE).max(whole.height() - table::height_of(rows.len()));
        let (upper, lower) = whole.split_top_bottom_at_y(whole.bottom() - lower_height);
        let (left, right) =
            lower.split_left_right_at_x(lower.right() - BOUTS_WIDTH.min(lower.width() / 2.0));
        let mut part = |name: &str, rect| {
            let mut child = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
            child.shrink_clip_rect(rect);
            child
        };

        self.table
            .ui(&mut part("table", upper), view, &rows, &mut self.pictures);
        plot::ui(&mut part("plot", left), view, &rows);
        let chosen = rows.iter().find(|row| is_selected(view, row.file));
        bouts::ui(&mut part("bouts", right), view, chosen);
        self.pictures.make_wanted(ui, view.files);
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let properties = view.files.settings().properties();
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                let counts = BOUT_COUNTS
                    .iter()
                    .map(|&it| widgets::counted(it, "bout"))
                    .enumerate();
                let picked = widgets::menu_choice(
                    ui,
                    "Bouts for each monster",
                    self.bout_count,
                    counts,
                    100.0,
                );
                self.bout_count = picked.unwrap_or(self.bout_count);
            });
            bar.group(|ui| weapon_choice(ui, view, 130.0));
            for key in ["dummy.botSkill", "dummy.reactionTime"] {
                for property in properties.iter().filter(|it| it.key == key) {
                    bar.section(|ui| {
                        ui.weak(property.label()).on_hover_text(property.field.help);
                        self.settings.value(ui, view, property, 64.0);
                    });
                }
            }
            if self.survey.waiting() > 0 {
                bar.section(|ui| _ = ui.weak(format!("Sparring: {} to go", self.survey.waiting())));
            }
        });
    }
}

fn is_selected(view: &View<'_>, file: FileId) -> bool {
    view.selection().iter().any(|it| it.file == file)
}
