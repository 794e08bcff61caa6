//! Asks for a new monster's id, and which template or monster to start from.

use std::sync::Arc;

use egui::{Id, Modal, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::folders;
use ozforge_core::index::unused_name;
use ozforge_core::monster::variants;
use ozforge_core::monster::{Anatomy, templates};
use ozforge_core::{Files, Refusal};

use crate::state::Change;
use crate::widgets::{self, Row};
use crate::{Command, View, Workspace, theme};

/// The title, description and icon of each of [`templates::ANATOMIES`], and then of the bare body.
const TEMPLATES: [(&str, &str, &str); 5] = [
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
    (
        "Bare body",
        "A trunk and a head, to grow your own limbs on",
        icon::BUG,
    ),
];

#[derive(Default)]
pub struct NewMonster(Option<Form>);

struct Form {
    id: String,
    sources: Vec<Source>,
    chosen: usize,
    /// `None` until the id and the choice have been tried.
    outcome: Option<Result<(), Refusal>>,
}

/// A template or a monster to start from.
struct Source {
    title: String,
    description: &'static str,
    glyph: &'static str,
    text: Arc<[u8]>,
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
            let text = form.sources[form.chosen].text.clone();
            view.edit_and_open("New monster", move |edit| {
                templates::create(edit, &id, &text).map(drop)
            });
            if matches!(form.outcome, Some(Ok(()))) {
                view.change(Change::BeginBuilding);
            }
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
        }
    }
}

impl Form {
    fn new(view: &View<'_>, is_variant: bool) -> Self {
        let mut sources = Vec::new();
        for (anatomy, (title, description, glyph)) in templates::ANATOMIES
            .into_iter()
            .chain([Anatomy::Other])
            .zip(TEMPLATES)
        {
            sources.push(Source {
                title: title.to_owned(),
                description,
                glyph,
                text: templates::text(anatomy).as_bytes().into(),
            });
        }

        let mut chosen = 0;
        let mut stem = "new-monster";
        let latest = view.state.subject_of(view.files, Workspace::Monster).file();
        if let Some(document) = latest.and_then(|file| view.files.get(file)) {
            sources.push(Source {
                title: format!("A copy of {}", document.title()),
                description: "Comments and all",
                glyph: icon::COPY,
                text: document.bytes().into(),
            });
            let monster = document.monster().and_then(|file| file.monster());
            if let Some(Ok(text)) = monster.map(|base| variants::source(&base.definition.id)) {
                sources.push(Source {
                    title: format!("A variant of {}", document.title()),
                    description: "Follows it, and holds only what differs",
                    glyph: icon::GIT_BRANCH,
                    text: text.as_bytes().into(),
                });
            }
            if is_variant {
                chosen = sources.len() - 1;
                stem = document.path().stem();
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

    /// Returns the index of the button that was pressed.
    fn ui(&mut self, ui: &mut Ui, files: &Files) -> Option<usize> {
        ui.set_width(440.0);
        ui.heading("New monster");
        if widgets::labelled_text(ui, "Monster id", &mut self.id, true).changed() {
            self.outcome = None;
        }

        ui.add_space(4.0);
        for (index, source) in self.sources.iter().enumerate() {
            let row = Row {
                text: &source.title,
                detail: source.description,
                icon: Some((source.glyph, theme::hue::PURPLE)),
                selected: index == self.chosen,
                ..Row::default()
            };
            if row.show(ui).clicked() {
                self.chosen = index;
                self.outcome = None;
            }
        }

        let outcome = self.outcome.get_or_insert_with(|| {
            let text = &self.sources[self.chosen].text;
            files.after(|edit| templates::create(edit, &self.id, text).map(drop))?;
            Ok(())
        });
        if let Err(refusal) = outcome {
            widgets::refusal(ui, &refusal.0);
        }
        widgets::dialog_buttons(ui, &["Create", "Cancel"], outcome.is_ok())
    }
}
