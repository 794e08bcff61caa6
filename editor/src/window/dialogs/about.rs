//! The version, and the licences of all that the program embeds.

use egui::{Align, Frame, Label, Layout, RichText, ScrollArea, Ui, Vec2, vec2};
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::widgets::{self, Row};

use crate::licences::{self, Work};

/// Room for a licence's 80 columns beside the list.
const WIDTH: f32 = 890.0;
const LIST_WIDTH: f32 = 250.0;
const MAX_LIST_HEIGHT: f32 = 420.0;
/// The heading, the button and the margins.
const OTHER_HEIGHT: f32 = 190.0;

pub(crate) struct About {
    works: Vec<Work>,
    shown: usize,
    query: String,
}

impl About {
    pub fn new() -> Self {
        Self {
            works: licences::works(),
            shown: 0,
            query: String::new(),
        }
    }

    /// Returns whether it was closed.
    pub fn ui(&mut self, ui: &mut Ui) -> bool {
        let screen = ui.content_rect();
        ui.set_width(WIDTH.min(screen.width() - 64.0));
        heading(ui);
        ui.separator();

        let height = (screen.height() - OTHER_HEIGHT).clamp(80.0, MAX_LIST_HEIGHT);
        let column = Layout::top_down(Align::Min);
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), column, |ui| self.list(ui));
            ui.add_space(theme::PADDING.into());
            ui.allocate_ui_with_layout(vec2(ui.available_width(), height), column, |ui| {
                licence(ui, &self.works[self.shown], self.shown)
            });
        });
        widgets::dialog_buttons(ui, &["Close"], true).is_some()
    }

    fn list(&mut self, ui: &mut Ui) {
        widgets::search_box(ui, &mut self.query, "Search licences", LIST_WIDTH);
        let query = self.query.trim().to_lowercase();
        let fits = |text: &str| text.to_lowercase().contains(&query);
        let found: Vec<usize> = (0..self.works.len())
            .filter(|&index| fits(self.works[index].name) || fits(self.works[index].licence))
            .collect();
        if found.is_empty() {
            ui.weak("Nothing has that name or licence.");
        }

        widgets::rows(ui, "works", found.len(), None, |ui, row| {
            let index = found[row];
            let work = &self.works[index];
            let mut listings = self.works.iter().filter(|other| other.name == work.name);
            let has_several_licences = listings.nth(1).is_some();
            let row = Row {
                text: work.name,
                detail: if has_several_licences {
                    work.licence
                } else {
                    ""
                },
                selected: index == self.shown,
                ..Row::default()
            };
            if row.show(ui).clicked() {
                self.shown = index;
            }
        });
    }
}

fn heading(ui: &mut Ui) {
    ui.horizontal(|ui| {
        let logo = egui::Image::new(egui::include_image!("../../../../icons/app.svg"));
        ui.add(logo.fit_to_exact_size(Vec2::splat(44.0)));
        ui.vertical(|ui| {
            ui.heading(concat!("Ozforge ", env!("CARGO_PKG_VERSION")));
            let advice = "An editor for monsters, campaigns and worlds, made with the libraries and fonts below.";
            ui.colored_label(tokens(ui).muted, advice);
        });
    });
}

/// Each `index` is scrolled by itself, so that another work's text starts at its top.
fn licence(ui: &mut Ui, work: &Work, index: usize) {
    let title = format!("{}: {}", work.name, work.licence);
    ui.add(Label::new(RichText::new(title).font(theme::strong(13.0))).truncate());
    ui.add(Label::new(RichText::new(work.origin).color(tokens(ui).muted)).truncate());

    let page = Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .corner_radius(theme::RADIUS)
        .inner_margin(theme::PADDING);
    page.show(ui, |ui| {
        let area = ScrollArea::vertical().id_salt(index).auto_shrink(false);
        area.show(ui, |ui| {
            let text = RichText::new(work.text).font(theme::mono());
            ui.add(Label::new(text).wrap().selectable(true));
        });
    });
}
