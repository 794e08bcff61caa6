//! Asks for a new monster's id, and which template or monster to start from.

use std::sync::Arc;

use egui::{Id, Modal, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::folders;
use ozforge_core::index::unused_name;
use ozforge_core::monster::templates;
use ozforge_core::{Files, Refusal};

use crate::widgets::{self, Row};
use crate::{Command, View, theme};

const TEMPLATES: [(&str, &str, &str); 4] = [
    (
        "Biped",
        "Two arms, two legs, and the contract's full chains",
        icon::PERSON,
    ),
    ("Quadruped", "Four legs, a jaw and a tail", icon::DOG),
    (
        "Winged",
        "Hovers on two wings, with talons and a tail",
        icon::BIRD,
    ),
    (
        "Tentacled",
        "A floating mantle with six swaying arms",
        icon::ALIEN,
    ),
];

#[derive(Default)]
pub struct NewMonster(Option<Form>);

struct Form {
    id: String,
    /// The title, description, icon and text of each thing to start from.
    sources: Vec<(String, &'static str, &'static str, Arc<[u8]>)>,
    chosen: usize,
    /// `None` until the id and the choice have been tried.
    outcome: Option<Result<(), Refusal>>,
}

impl NewMonster {
    pub fn run(&mut self, command: Command, view: &View<'_>) {
        if matches!(command, Command::NewMonster | Command::NewVariant) {
            self.0 = Some(Form::new(view, command == Command::NewVariant));
        }
    }

    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(form) = &mut self.0 else { return };
        let modal = Modal::new(Id::new("new monster"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view.files));
        if modal.inner == Some(0) {
            let id = form.id.clone();
            let source = form.sources[form.chosen].3.clone();
            view.edit_and_open("New monster", move |edit| {
                templates::create(edit, &id, &source).map(drop)
            });
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
        }
    }
}

impl Form {
    fn new(view: &View<'_>, is_variant: bool) -> Self {
        let template = |(anatomy, (title, about, glyph)): (_, (&str, _, _))| {
            (
                title.to_owned(),
                about,
                glyph,
                templates::text(anatomy).as_bytes().into(),
            )
        };
        let mut sources: Vec<_> = templates::ANATOMIES
            .into_iter()
            .zip(TEMPLATES)
            .map(template)
            .collect();
        let mut chosen = 0;
        let mut stem = "new-monster";
        let latest = view
            .state
            .subject_of(view.files, crate::Workspace::Monster)
            .file();
        if let Some(document) = latest.and_then(|file| view.files.get(file)) {
            sources.push((
                format!("A variant of {}", document.title()),
                "A copy, comments and all",
                icon::COPY,
                document.bytes().into(),
            ));
            if is_variant {
                (chosen, stem) = (sources.len() - 1, document.path().stem());
            }
        }
        let id = unused_name(stem, "-", |id| {
            view.files.find(&folders::monster_file(id)).is_some()
        });
        Self {
            id,
            sources,
            chosen,
            outcome: None,
        }
    }

    fn ui(&mut self, ui: &mut Ui, files: &Files) -> Option<usize> {
        ui.set_width(440.0);
        ui.heading("New monster");
        if widgets::labelled_text(ui, "Monster id", &mut self.id, true).changed() {
            self.outcome = None;
        }
        ui.add_space(4.0);
        for (index, (title, detail, glyph, _)) in self.sources.iter().enumerate() {
            let row = Row {
                text: title,
                detail,
                icon: Some((glyph, theme::hue::PURPLE)),
                selected: index == self.chosen,
                ..Row::default()
            };
            if row.show(ui).clicked() {
                (self.chosen, self.outcome) = (index, None);
            }
        }
        let attempt = || {
            files
                .after(|edit| {
                    templates::create(edit, &self.id, &self.sources[self.chosen].3).map(drop)
                })
                .map(drop)
        };
        let outcome = self.outcome.clone().unwrap_or_else(attempt);
        if let Err(refusal) = &outcome {
            widgets::refusal(ui, &refusal.0);
        }
        widgets::dialog_buttons(
            ui,
            &["Create", "Cancel"],
            self.outcome.insert(outcome).is_ok(),
        )
    }
}
