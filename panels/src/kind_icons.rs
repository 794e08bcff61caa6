//! The icon and colour that stand for each kind of file, everywhere.

use egui::Color32;
use egui_phosphor::regular as icon;
use ozforge_core::ozls::DefType;
use ozforge_core::{Document, Format, Severity};

use crate::theme::hue;

pub fn of_def(def_type: DefType) -> (&'static str, Color32) {
    match def_type {
        DefType::Game => (icon::GAME_CONTROLLER, hue::ORANGE),
        DefType::Campaign => (icon::GRAPH, hue::ORANGE),
        DefType::Sector => (icon::MAP_TRIFOLD, hue::ORANGE),
        DefType::Mission => (icon::FLAG, hue::ORANGE),
        DefType::Objective => (icon::TARGET, hue::GREEN),
        DefType::Trigger => (icon::LIGHTNING, hue::ORANGE),
        DefType::Event => (icon::BROADCAST, hue::GREY),
        DefType::Weapon => (icon::SWORD, hue::GREEN),
        DefType::Pawn => (icon::SCROLL, hue::VERMILION),
        DefType::SkyZone => (icon::CLOUD, hue::SKY),
        _ if def_type.is_item() => (icon::COINS, hue::GREEN),
        _ => (icon::SCROLL, hue::GREY),
    }
}

pub fn of_file(document: &Document) -> (&'static str, Color32) {
    match document.format() {
        _ if document.why_locked().is_some() => (icon::FILE_LOCK, hue::GREY),
        Format::World => (icon::CUBE, hue::SKY),
        Format::Monster => (icon::SKULL, hue::PURPLE),
        Format::Pawn => (icon::PERSON_SIMPLE_WALK, hue::VERMILION),
        Format::Def => {
            document.def().and_then(|def| def.def_type()).map_or((icon::SCROLL, hue::GREY), of_def)
        }
        _ => (icon::FILE, hue::GREY),
    }
}

/// Each has its own shape, so colour is not the only sign.
pub fn of_severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => icon::X_CIRCLE,
        Severity::Warning => icon::WARNING,
        Severity::Info => icon::INFO,
    }
}
