//! Silences one problem or a whole rule, and lists what is silenced so that it can be reported again.

use egui::{Button, Popup, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::settings::{self, Settings};
use ozforge_core::{Rule, folders};

use crate::{View, widgets};

const MENU_WIDTH: f32 = 520.0;
const MENU_HEIGHT: f32 = 320.0;

fn change(view: &mut View<'_>, label: String, change: impl FnOnce(&mut Settings) + 'static) {
    view.edit(label, move |edit| settings::change(edit, change).map(drop));
}

/// Returns whether it was clicked. In a menu it shows its label.
fn button(ui: &mut Ui, label: &str) -> bool {
    let response = if egui::containers::menu::is_in_menu(ui) {
        widgets::text_button(ui, icon::BELL_SLASH, label)
    } else {
        widgets::icon_button(ui, icon::BELL_SLASH, label, false)
    };
    response.clicked()
}

pub(super) fn rule_button(ui: &mut Ui, view: &mut View<'_>, rule: &'static Rule) {
    let label = format!("Silence {} in this project", rule.name);
    if button(ui, &label) {
        change(view, label, |it| it.silenced.push(rule.name.to_owned()));
    }
}

pub(super) fn problem_button(ui: &mut Ui, view: &mut View<'_>, finding: &Finding) {
    if button(ui, "Silence this problem")
        && let Some(problem) = view.report.to_silence(finding)
    {
        // The list may be a check behind, and a second click must not silence a twin as well.
        let earlier = view.report.silenced_problems().iter();
        let earlier = earlier.filter(|other| **other == problem).count();
        change(view, format!("Silence one {}", problem.rule), move |it| {
            let same = it
                .silenced_problems
                .iter()
                .filter(|other| **other == problem);
            if same.count() <= earlier {
                it.silenced_problems.push(problem);
            }
        });
    }
}

pub(super) fn menu(ui: &mut Ui, view: &mut View<'_>) {
    let settings = view.files.settings();
    let count = settings.silenced.len() + settings.silenced_problems.len();
    if count == 0 {
        return;
    }
    let button = widgets::toggle_button(ui, icon::BELL_SLASH, &format!("{count} silenced"), false);
    Popup::menu(&button).show(|ui| {
        ui.set_max_width(MENU_WIDTH);
        ScrollArea::vertical()
            .max_height(MENU_HEIGHT)
            .show(ui, |ui| {
                rules(ui, view, settings);
                problems(ui, view, settings);
            });
    });
}

fn rules(ui: &mut Ui, view: &mut View<'_>, settings: &Settings) {
    for rule in &settings.silenced {
        if ui.button(format!("Report {rule} again")).clicked() {
            let rule = rule.clone();
            change(view, format!("Report {rule}"), move |it| {
                it.silenced.retain(|other| *other != rule)
            });
        }
    }
}

fn problems(ui: &mut Ui, view: &mut View<'_>, settings: &Settings) {
    for problem in &settings.silenced_problems {
        let file = folders::shortened(&problem.file);
        let document = view
            .files
            .find(&problem.file)
            .and_then(|it| view.files.get(it));
        let title = document.map_or(file, |document| document.title());
        let item = Button::new(format!(
            "Report again in {title}: {}",
            crate::widgets::with_quotes(&problem.message)
        ))
        .truncate();
        let place = format!("{} in {file}\n{}", problem.rule, problem.source);
        if ui.add(item).on_hover_text(place).clicked() {
            let problem = problem.clone();
            change(view, format!("Report one {}", problem.rule), move |it| {
                let place = it.silenced_problems.iter().position(|it| *it == problem);
                if let Some(place) = place {
                    it.silenced_problems.remove(place);
                }
            });
        }
    }
}
