//! The welcome of a first run: a card with the three jobs and the recent projects. It blocks nothing,
//! and goes as soon as anything else is done.

use std::path::{Path, PathBuf};

use egui::{
    Align, Align2, Area, Color32, Id, Layout, Order, RichText, Sense, StrokeKind, Ui, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::{Target, folders};
use ozforge_panels::theme::{self, hue, tokens};
use ozforge_panels::{Command, Workspace, widgets};

use super::Editor;
use super::dialogs::{Departure, recent_projects};
use super::session::Session;

const WIDTH: f32 = 660.0;
const JOB_HEIGHT: f32 = 76.0;
const JOB_GAP: f32 = 10.0;
const JOB_PADDING: f32 = 12.0;
/// Keeps the card above the status bar.
const BOTTOM_GAP: f32 = 40.0;
const MAX_RECENT: usize = 4;
/// The starter game's monster that a first run has ready in a tab.
const SHOWN_MONSTER: &str = "skitterer";

struct Job {
    title: &'static str,
    about: &'static str,
    glyph: &'static str,
    color: Color32,
    command: Command,
}

const JOBS: [Job; 3] = [
    Job {
        title: "Make a monster",
        about: "Give it limbs, generate its motion, and fight it.",
        glyph: icon::SKULL,
        color: hue::PURPLE,
        command: Command::NewMonster,
    },
    Job {
        title: "Build a level",
        about: "Draw rooms, lock a gate, and prove that it can be finished.",
        glyph: icon::HOUSE_LINE,
        color: hue::SKY,
        command: Command::NewLevel,
    },
    Job {
        title: "Open your game",
        about: "Check and edit your own GameData folder.",
        glyph: icon::FOLDER_OPEN,
        color: hue::ORANGE,
        command: Command::OpenProject,
    },
];

enum Choice {
    Run(Command),
    Open(PathBuf),
    Close,
}

impl Session {
    /// Opens the starter game's first world, with a monster in the tab beside it.
    pub(super) fn open_showpieces(&mut self) {
        let monster = folders::monster_file(SHOWN_MONSTER);
        if let Some(file) = self.project.files().find(&monster) {
            self.open_target(Target::file(file));
            self.settle();
        }
        self.switch_to(Workspace::World);
        self.settle();
    }
}

impl Editor {
    pub(super) fn welcome_ui(&mut self, ctx: &egui::Context) {
        if !self.shows_welcome || self.dialog.is_some() {
            return;
        }
        let recent = self.settings.recent.iter().map(PathBuf::as_path);
        let others: Vec<&Path> = recent
            .filter(|&path| path != self.session.path)
            .take(MAX_RECENT)
            .collect();
        let name = self.session.name();

        let shown = Area::new(Id::new("welcome"))
            .order(Order::Middle)
            .anchor(Align2::CENTER_BOTTOM, [0.0, -BOTTOM_GAP])
            .show(ctx, |ui| {
                let frame = widgets::dialog_frame(ctx).stroke((1.0, tokens(ui).accent));
                frame.show(ui, |ui| card(ui, &name, &others)).inner
            });

        // A drag leaves it up, so that one can look around first.
        let is_left = shown.response.clicked_elsewhere()
            || ctx.input(|input| input.key_pressed(egui::Key::Escape));
        let Some(choice) = shown.inner.or(is_left.then_some(Choice::Close)) else {
            return;
        };
        self.shows_welcome = false;
        ctx.request_repaint();
        match choice {
            Choice::Run(command) => self.run(ctx, command),
            Choice::Open(path) => self.depart(ctx, Departure::Open(path)),
            Choice::Close => {}
        }
    }
}

fn card(ui: &mut Ui, project: &str, recent: &[&Path]) -> Option<Choice> {
    let width = WIDTH.min(ui.content_rect().width() - 2.0 * BOTTOM_GAP);
    ui.set_width(width);
    let mut choice = header(ui, project).then_some(Choice::Close);
    ui.add_space(8.0);

    let job_width = (width - 2.0 * JOB_GAP) / 3.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = JOB_GAP;
        for job in &JOBS {
            if job_button(ui, job, job_width) {
                choice = Some(Choice::Run(job.command));
            }
        }
    });

    if !recent.is_empty()
        && let Some(path) = recent_projects(ui, recent.iter().copied())
    {
        choice = Some(Choice::Open(path));
    }
    choice
}

/// Returns whether its close button was clicked.
fn header(ui: &mut Ui, project: &str) -> bool {
    let row = ui.horizontal_top(|ui| {
        let logo = egui::Image::new(egui::include_image!("../../../icons/app.svg"));
        ui.add(logo.fit_to_exact_size(egui::Vec2::splat(40.0)));
        ui.add_space(4.0);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let close = widgets::icon_button(ui, icon::X, "Close the welcome", false);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new("Welcome to Ozforge").font(theme::strong(18.0)));
                let advice = format!(
                    "{project} is open, and yours to change. Help > Welcome brings this back."
                );
                ui.colored_label(tokens(ui).muted, advice);
            });
            close.clicked()
        })
    });
    row.inner.inner
}

/// Returns whether it was clicked.
fn job_button(ui: &mut Ui, job: &Job, width: f32) -> bool {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(width, JOB_HEIGHT), Sense::click());
    widgets::name(&response, job.title);

    let color = theme::legible(ui, job.color);
    let is_lit = response.hovered() || response.has_focus();
    let (tint, outline) = if is_lit { (0.2, 1.0) } else { (0.08, 0.35) };
    let fill = tokens.raised.lerp_to_gamma(color, tint);
    let stroke = (1.0, color.gamma_multiply(outline));
    let painter = ui.painter();
    painter.rect(rect, 6, fill, stroke, StrokeKind::Inside);

    let inside = rect.shrink(JOB_PADDING);
    widgets::paint_icon(painter, inside.min + vec2(9.0, 7.0), job.glyph, 20.0, color);
    let title_at = inside.min + vec2(26.0, 7.0);
    let font = theme::strong(14.0);
    painter.text(title_at, Align2::LEFT_CENTER, job.title, font, tokens.text);
    let about = job.about.to_owned();
    let about = painter.layout(about, theme::small(), tokens.muted, inside.width());
    painter.galley(inside.min + vec2(0.0, 24.0), about, tokens.muted);

    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    response.clicked()
}
