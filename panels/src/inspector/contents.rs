//! What a file that has no keys holds: a material's pictures, a clip file's clips, a package's entries.

use egui::{Align2, RichText, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::clips::ClipFile;
use ozforge_core::job::Job;
use ozforge_core::material::SurfaceMaterial;
use ozforge_core::package::Package;
use ozforge_core::{Document, FileId, Format, Target};

use super::sound;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::thumbnails::Thumbnails;
use crate::widgets::{self, Row};
use crate::{View, kind_icons, loader};

const PICTURE_SIDE: f32 = 96.0;
const BAKED_PICTURES: [&str; 3] = ["Diffuse", "Normal", "Emissive"];
/// A longer list scrolls by itself.
const MAX_ROWS: usize = 24;

#[derive(Default)]
pub(super) struct Contents {
    thumbnails: Thumbnails,
    decoding: Option<Job<()>>,
}

impl Contents {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document) {
        let path = document.path();
        if let Some(material) = document.material() {
            self.material(ui, view, document, material);
        } else if let Some(package) = document.package() {
            Self::package(ui, view, file, package);
        } else if path.is_clip_file() {
            self.clip_file(ui, view, file);
        } else if path.is_sound() {
            sound::button(ui, view, file, path.file_name(), true);
        } else if path.is_picture() || path.is_model() {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(PICTURE_SIDE), Sense::hover());
            if let Some(cause) = self.thumbnails.paint(ui, view.files, file, rect) {
                widgets::refusal(ui, &cause);
            }
        }

        if document.format() == Format::Asset && !path.is_packed() {
            ui.add_space(4.0);
            ui.weak("An asset: files refer to it by its path, and the editor never changes it.");
        }
        self.thumbnails.make_wanted(ui, view.files);
    }

    fn material(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        document: &Document,
        material: &SurfaceMaterial,
    ) {
        heading(ui, "Baked pictures");
        let gaps = 2.0 * ui.spacing().item_spacing.x;
        let side = PICTURE_SIDE.min((ui.available_width() - gaps) / 3.0);
        ui.horizontal(|ui| {
            for (label, path) in BAKED_PICTURES.into_iter().zip(material.baked_paths()) {
                let picture = path.map(|path| view.files.find_asset(document, path));
                self.baked_picture(ui, view, label, picture, side);
            }
        });

        if let [_, Some(_), _] = material.baked_paths() {
            let strength = widgets::decimals(material.normal_strength().into(), 3);
            ui.label(format!("Normal strength: {strength}"));
        }
        ui.add_space(4.0);
        ui.weak(
            "The game draws only these pictures. The graph that they are baked from is in Source, \
             and the game's own editor bakes it.",
        );
    }

    /// `picture` is `None` if the material names none, and `Some(None)` if the one it names is missing.
    fn baked_picture(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        label: &str,
        picture: Option<Option<FileId>>,
        side: f32,
    ) {
        let tokens = tokens(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + 18.0), Sense::click());
        let square = rect.with_max_y(rect.top() + side);
        widgets::name(&response, format!("{label} picture"));
        let say = |text, color| {
            let painter = ui.painter();
            painter.rect_filled(square, 2, tokens.sunken);
            let centre = Align2::CENTER_CENTER;
            painter.text(square.center(), centre, text, theme::small(), color);
        };
        match picture {
            None => say("none", tokens.faint),
            Some(None) => say("missing", tokens.error),
            Some(Some(file)) => {
                let cause = self.thumbnails.paint(ui, view.files, file, square);
                let tooltip = cause.unwrap_or_else(|| "Go to the picture".to_owned());
                if response.on_hover_text(tooltip).clicked() {
                    view.open(Target::file(file));
                }
            }
        }
        ui.painter().text(
            rect.center_bottom(),
            Align2::CENTER_BOTTOM,
            label,
            theme::small(),
            tokens.muted,
        );
    }

    fn clip_file(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId) {
        Job::finish(&mut self.decoding);
        match view.files.loaded(file) {
            Some(Ok(asset)) => {
                if let Some(clips) = asset.clips() {
                    clip_rows(ui, clips);
                }
            }
            // A loose file has a problem that says so.
            Some(Err(cause)) if view.report.in_file(file).is_empty() => {
                widgets::refusal(ui, &cause.0);
            }
            Some(Err(_)) => {}
            None => {
                if self.decoding.is_none() {
                    let files = view.files.clone();
                    self.decoding = Some(loader::job(ui, move |_| loader::decode(&files, file)));
                }
                loader::note_waiting(ui);
                ui.weak("Reading the clips…");
            }
        }
    }

    fn package(ui: &mut Ui, view: &mut View<'_>, file: FileId, package: &Package) {
        let entries: Vec<_> = package.listing().collect();
        heading(ui, &widgets::counted(entries.len(), "file"));
        let mut opened = None;
        list(ui, entries.len(), |ui, index| {
            let (name, size) = entries[index];
            let found = view.files.entry_named(file, name);
            let document = found.and_then(|packed| view.files.get(packed));
            let plain = (icon::FILE, tokens(ui).faint);
            let row = Row {
                text: name,
                trailing: &in_units(size),
                icon: Some(document.map_or(plain, |it| kind_icons::of_file(it))),
                ..Row::default()
            };
            if row.show(ui).clicked() {
                opened = found;
            }
        });
        if let Some(packed) = opened {
            view.open(Target::file(packed));
        }
        ui.weak("The game looks here for what it does not find loose. The editor never changes a package.");
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    let text = RichText::new(text).font(theme::strong(12.0));
    ui.label(text.color(tokens(ui).muted));
}

fn list(ui: &mut Ui, count: usize, row: impl FnMut(&mut Ui, usize)) {
    let height = count.min(MAX_ROWS) as f32 * ROW_HEIGHT;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
        ui.set_height(height);
        widgets::rows(ui, "contents", count, None, row);
    });
}

fn clip_rows(ui: &mut Ui, file: &ClipFile) {
    heading(ui, &widgets::counted(file.clips.len(), "clip"));
    list(ui, file.clips.len(), |ui, index| {
        let clip = &file.clips[index];
        let length = widgets::decimals(clip.length_secs().into(), 3);
        let trailing = format!("{length} s, {}", if clip.loops { "loops" } else { "once" });
        let row = Row {
            text: &clip.name,
            detail: &widgets::counted(clip.key_count(), "key"),
            trailing: &trailing,
            icon: Some((icon::FILM_STRIP, theme::hue::ORANGE)),
            label: Some(&format!("Clip {}: {trailing}", clip.name)),
            ..Row::default()
        };
        row.show(ui);
    });
}

fn in_units(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{} KiB", widgets::decimals(bytes as f64 / 1024.0, 1)),
        _ => format!("{} MiB", widgets::decimals(bytes as f64 / 1_048_576.0, 1)),
    }
}
