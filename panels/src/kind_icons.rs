//! The icon and colour that stand for each kind of file, element, layer and state, everywhere.

use egui::Color32;
use egui_phosphor::regular as icon;
use ozforge_core::monster::{CueKind, Element, Layer, Monster, State};
use ozforge_core::ozls::DefType;
use ozforge_core::{Document, FilePath, Format, Severity};

use crate::theme::{hue, tokens};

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
        DefType::Armor => (icon::SHIELD, hue::GREEN),
        DefType::Spell => (icon::MAGIC_WAND, hue::GREEN),
        DefType::Consumable | DefType::Upgrade | DefType::Pickup => (icon::COINS, hue::GREEN),
        DefType::Skill => (icon::TREE_STRUCTURE, hue::GREEN),
        DefType::Light => (icon::LIGHTBULB, hue::GREY),
        DefType::GameUi => (icon::LAYOUT, hue::GREY),
        DefType::GameType => (icon::TROPHY, hue::GREY),
        DefType::StaticMesh
        | DefType::SkeletalMesh
        | DefType::ParticleEmitter
        | DefType::WindZone
        | DefType::Projectile => (icon::SCROLL, hue::GREY),
    }
}

pub fn of_file(document: &Document) -> (&'static str, Color32) {
    if document.why_locked().is_some() {
        return (icon::FILE_LOCK, hue::GREY);
    }
    match document.format() {
        Format::World => (icon::CUBE, hue::SKY),
        Format::Monster => (icon::SKULL, hue::PURPLE),
        Format::Settings => (icon::GEAR, hue::GREY),
        Format::Pawn if document.pawn().is_some_and(|it| !it.has_npc_keys()) => {
            (icon::GEAR, hue::GREY)
        }
        Format::Pawn => (icon::PERSON_SIMPLE_WALK, hue::VERMILION),
        Format::Def => document
            .def()
            .and_then(|def| def.def_type())
            .map_or((icon::SCROLL, hue::GREY), of_def),
        Format::Material => (icon::SPHERE, hue::SKY),
        Format::Package => (icon::PACKAGE, hue::ORANGE),
        Format::Asset => (of_asset(document.path()), hue::GREY),
    }
}

fn of_asset(path: &FilePath) -> &'static str {
    if path.is_picture() {
        icon::IMAGE
    } else if path.is_model() {
        icon::CUBE_TRANSPARENT
    } else if path.is_sound() {
        icon::SPEAKER_HIGH
    } else if path.is_clip_file() {
        icon::FILM_STRIP
    } else {
        icon::FILE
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

/// The severity's icon in its colour.
pub(crate) fn severity_badge(ui: &egui::Ui, severity: Severity) -> (&'static str, Color32) {
    (of_severity(severity), tokens(ui).severity(severity))
}

pub fn of_layer(layer: Layer) -> (&'static str, Color32) {
    match layer {
        Layer::Solid => (icon::WALL, hue::GREY),
        Layer::Navigation => (icon::FOOTPRINTS, hue::SKY),
        Layer::Hurt => (icon::HEART, hue::GREEN),
        Layer::Attack => (icon::SWORD, hue::VERMILION),
        Layer::Trigger => (icon::EYE, hue::PURPLE),
    }
}

pub fn of_state(state: State) -> Color32 {
    match state {
        State::Windup => hue::ORANGE,
        State::Attack => hue::VERMILION,
        State::Recover => hue::SKY,
        State::Stagger | State::Defeated => hue::PURPLE,
        _ => hue::GREY,
    }
}

pub fn of_cue(kind: CueKind) -> (&'static str, Color32) {
    match kind {
        CueKind::Sound => (icon::SPEAKER_HIGH, hue::GREEN),
        CueKind::Effect => (icon::SPARKLE, hue::PURPLE),
        CueKind::Footstep => (icon::FOOTPRINTS, hue::SKY),
    }
}

pub fn of_element(monster: &Monster, element: Element) -> (&'static str, Color32) {
    let rig = &monster.rig;
    match element {
        Element::Attack(_) => of_layer(Layer::Attack),
        Element::MoveSet(_) => (icon::LIST_NUMBERS, hue::ORANGE),
        Element::Step(..) => (icon::ARROW_ELBOW_DOWN_RIGHT, hue::GREY),
        Element::Joint(_) => (icon::BONE, hue::GREY),
        Element::Socket(_) => (icon::MAP_PIN, hue::SKY),
        Element::Collider(index) if let Some(collider) = rig.colliders.get(index) => {
            of_layer(collider.layer.into())
        }
        Element::Material(index) if let Some(material) = rig.materials.get(index) => {
            let [red, green, blue] = material.color;
            let color = Color32::from_rgb(red, green, blue);
            (icon::PALETTE, color.lerp_to_gamma(hue::GREY, 0.25))
        }
        Element::Animation(index) if let Some(animation) = rig.animations.get(index) => {
            (icon::FILM_STRIP, of_state(animation.state))
        }
        Element::Cue(index) if let Some(cue) = rig.cues.get(index) => of_cue(cue.kind),
        Element::Key(..) => (icon::DIAMOND, hue::ORANGE),
        _ => (icon::SHAPES, hue::GREY),
    }
}
