//! Finds a font of the system for each character that ours lack, when one is first drawn.
//! Loading them all at the start would cost seconds and hundreds of megabytes.

use std::collections::HashSet;
use std::thread::{self, JoinHandle};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily, FullOutput, Plugin, Shape, Ui};
use skrifa::{FontRef, MetadataProvider};

/// Unicode's private use area.
const ICONS: std::ops::RangeInclusive<char> = '\u{E000}'..='\u{F8FF}';

#[derive(Default)]
pub(super) struct SystemFonts {
    seen: HashSet<char>,
    /// Drawn for the first time since the last search began.
    unchecked: Vec<char>,
    search: Option<JoinHandle<()>>,
}

struct Found {
    name: String,
    data: FontData,
}

impl Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, ctx: &egui::Context, output: &mut FullOutput) {
        for clipped in &output.shapes {
            self.note_characters(&clipped.shape);
        }
        if !self.unchecked.is_empty() {
            ctx.request_repaint_after_secs(0.05);
        }
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        self.search.take_if(|search| search.is_finished());
        if self.search.is_some() || self.unchecked.is_empty() {
            return;
        }

        let mut missing = std::mem::take(&mut self.unchecked);
        ui.fonts(|fonts| {
            let is_in = |family, character| is_in_family(fonts.definitions(), family, character);
            missing.retain(|&character| {
                !is_in(FontFamily::Proportional, character)
                    || !is_in(FontFamily::Monospace, character)
            });
        });
        if !missing.is_empty() {
            let ctx = ui.ctx().clone();
            self.search = Some(thread::spawn(move || {
                for font in search(missing) {
                    install(&ctx, font);
                }
            }));
        }
    }
}

impl SystemFonts {
    fn note_characters(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.note_characters(shape);
                }
            }
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                for character in text.galley.text().chars() {
                    if !character.is_ascii()
                        && !ICONS.contains(&character)
                        && self.seen.insert(character)
                    {
                        self.unchecked.push(character);
                    }
                }
            }
            _ => {}
        }
    }
}

fn is_in_family(fonts: &FontDefinitions, family: FontFamily, character: char) -> bool {
    let names = fonts.families.get(&family).into_iter().flatten();
    let mut members = names.filter_map(|name| fonts.font_data.get(name));
    members.any(|font| has(&font.font, font.index, character))
}

fn has(font: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(font, index).is_ok_and(|font| font.charmap().map(character).is_some())
}

/// egui draws outlines only, which a font of coloured pictures does not have.
fn has_outlines(font: &[u8], index: u32) -> bool {
    FontRef::from_index(font, index).is_ok_and(|font| font.outline_glyphs().format().is_some())
}

/// Few fonts that between them have all of the characters that any font has.
fn search(mut missing: Vec<char>) -> Vec<Found> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        let is_slanted = face.style != fontdb::Style::Normal;
        let is_sans = face.post_script_name.contains("Sans");
        (
            is_slanted,
            face.weight.0.abs_diff(fontdb::Weight::NORMAL.0),
            face.monospaced,
            !is_sans,
        )
    });

    let mut found = Vec::new();
    for face in faces {
        if missing.is_empty() {
            break;
        }
        database.with_face_data(face.id, |font, index| {
            let is_useful = missing.iter().any(|&character| has(font, index, character));
            if is_useful && has_outlines(font, index) {
                missing.retain(|&character| !has(font, index, character));
                let data = FontData {
                    index,
                    ..FontData::from_owned(font.to_vec())
                };
                found.push(Found {
                    name: face.post_script_name.clone(),
                    data,
                });
            }
        });
    }
    found
}

fn install(ctx: &egui::Context, font: Found) {
    let last_in = |family| InsertFontFamily {
        family,
        priority: FontPriority::Lowest,
    };
    let families = ctx.fonts(|fonts| fonts.families()).into_iter().map(last_in);
    ctx.add_font(FontInsert::new(&font.name, font.data, families.collect()));
    ctx.request_repaint();
}
