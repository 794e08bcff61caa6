//! Shows and edits the selected target's properties, whatever its format, from their schema.

mod actions;
mod bound_def;
mod contents;
mod editors;
mod header;
mod list;
mod monster;
mod new_key;
mod objectives;
mod pose;
mod request;
mod row;
mod script_guide;
mod script_places;
mod script_problems;
mod sound;
mod texture;
mod variant;

use std::collections::HashSet;

use egui::style::ScrollAnimation;
use egui::{Id, Rect, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::field::Property;
use ozforge_core::{Document, Target, alike, properties};

pub use actions::has_focus as script_has_focus;

use crate::{View, widgets};
use request::{Refused, Request, peers};

/// Only so many of a large selection are searched for values that differ.
const MAX_COMPARED: usize = 200;
/// The groups of a monster and its elements that nearly always get filled in, and so start open.
const STAPLE_GROUPS: [&str; 8] = [
    "Projectile",
    "Ground area",
    "Stats",
    "Locomotion",
    "Timing",
    "Effect",
    "Transform",
    "Offset from rest",
];

#[derive(Default)]
pub struct Inspector {
    /// The target and revision that `properties` were read from.
    shown: Option<(Target, u64)>,
    properties: Vec<Property>,
    /// The keys whose value is not the same across the selection.
    differing: HashSet<String>,
    /// The project's revision and the selection's size when `differing` was found.
    compared: Option<(u64, usize)>,
    header_height: Option<(Target, f32)>,
    refused: Option<Refused>,
    new_key: new_key::NewKey,
    contents: contents::Contents,
    actions: actions::Actions,
    textures: crate::asset_chooser::AssetChooser,
}

impl Inspector {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let target = view.inspected();
        let document = target.and_then(|target| view.files.get(target.file));
        let (Some(target), Some(document)) = (target, document) else {
            let advice = "Click a mission in the graph, or a file in the project.";
            return widgets::empty_state(ui, icon::CURSOR_CLICK, "Nothing selected", advice);
        };

        self.refresh(view, target, document);
        let area = ScrollArea::vertical().id_salt(target).auto_shrink(false);
        area.show(ui, |ui| {
            widgets::padded(ui, |ui| self.sections(ui, view, target, document));
        });
    }

    fn refresh(&mut self, view: &View<'_>, target: Target, document: &Document) {
        let preview = view.state.preview.as_ref();
        // A preview has no revision, so what it shows is read again in every frame of the drag.
        let revision = match preview {
            Some(_) => ozforge_core::unique(),
            None => document.revision(),
        };
        if self.shown != Some((target, revision)) {
            if self.shown.is_none_or(|(old, _)| old != target) {
                self.new_key = new_key::NewKey::default();
            }
            self.shown = Some((target, revision));
            self.refused = None;
            self.compared = None;
            self.properties = properties::of(view.files, target, preview);
            put_height_last(&mut self.properties);
            put_delivery_first(&mut self.properties);
        }

        let now = Some((view.files.revision(), view.selection().len()));
        if self.compared != now && preview.is_none() {
            self.compared = now;
            self.differing = differing_keys(view, target, &self.properties);
        }
    }

    /// Once the panel is scrolled, a problem that comes or goes at its top must not move the fields under the pointer.
    fn keep_fields_still(&mut self, ui: &Ui, target: Target, header: Rect) {
        if let Some((old_target, old_height)) =
            self.header_height.replace((target, header.height()))
            && old_target == target
            && old_height != header.height()
            && header.top() < ui.clip_rect().top()
        {
            ui.scroll_with_delta_animation(
                vec2(0.0, old_height - header.height()),
                ScrollAnimation::none(),
            );
        }
    }

    fn sections(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
        let header = ui.scope(|ui| header::show(ui, view, target, document));
        self.keep_fields_still(ui, target, header.response.rect);
        monster::delivery(ui, view, target);
        self.contents.ui(ui, view, target.file, document);
        self.groups(ui, view, target, document);
        if target.item.is_some() {
            variant::show(ui, view, target, document);
        }
        if document.path().is_packed() {
            ui.disable();
        }
        monster::extras(ui, view, target);
        if let Some(def) = document.def() {
            objectives::show(ui, view, target.file, def);
        }
        if document.def().is_some() || document.pawn().is_some_and(|it| it.has_npc_keys()) {
            self.new_key.ui(ui, view, target, &self.properties);
        }
        if let Some(def) = document.def() {
            self.actions.ui(ui, view, target.file, def);
        }
        bound_def::show(ui, view, target, &mut self.actions);
    }

    fn groups(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
        let is_posed = pose::show(ui, view, target);
        for group in group_names(&self.properties) {
            let members = self.properties.iter().filter(|it| it.field.group == group);
            let members = members.filter(|it| !is_posed || !pose::stands_in_for(&it.key));
            if !group.is_empty() && members.clone().next().is_some() {
                let is_staple = document.monster().is_some() && STAPLE_GROUPS.contains(&group);
                let is_used = is_staple || members.clone().any(|it| it.value.is_some());
                let id = Id::new((document.format(), group, is_used));
                let is_open = row::heading(ui, id, group, is_used);
                if !is_open {
                    continue;
                }
            }

            for property in members {
                if let Some(index) = shape_begun_by(&property.key) {
                    ui.weak(format!("Shape {}", index + 1));
                }
                let differs = self.differing.contains(&property.key);
                let inherited = variant::Inherited::of(document, property);
                let shown = inherited.as_ref().map_or(property, |it| &it.shown);
                match (
                    row::show(ui, view, target, document, shown, differs),
                    inherited,
                ) {
                    (Some(Request::Remove), Some(inherited)) => inherited.revert(view, target),
                    (Some(request), _) => self.refused = request.carry_out(view, target, property),
                    (None, _) => {}
                }
                if let Some(refused) = &self.refused
                    && refused.key == property.key
                {
                    widgets::refusal(ui, &refused.reason);
                }
            }
            if group.is_empty() {
                texture::show(ui, view, target, document, &mut self.textures);
            } else if group == variant::GROUP {
                variant::show(ui, view, target, document);
            }
        }
    }
}

/// A heightmap's line has its height between its two widths.
fn put_height_last(properties: &mut [Property]) {
    let is_pair = |pair: &[Property]| pair[0].key == "height" && pair[1].key == "sizeY";
    if let Some(at) = properties.windows(2).position(is_pair) {
        properties.swap(at, at + 1);
    }
}

/// In the order in which they first appear.
fn group_names(properties: &[Property]) -> Vec<&str> {
    let mut names = Vec::new();
    for property in properties {
        if !names.contains(&property.field.group) {
            names.push(property.field.group);
        }
    }
    names
}

/// The index of the collider's shape whose first field has this key, as in `….shapes.2.shape`.
fn shape_begun_by(key: &str) -> Option<usize> {
    let (_, index) = key.strip_suffix(".shape")?.rsplit_once(".shapes.")?;
    index.parse().ok()
}

/// The keys for which some of the selection has another value than `target`.
fn differing_keys(view: &View<'_>, target: Target, properties: &[Property]) -> HashSet<String> {
    let mut keys = HashSet::new();
    for peer in peers(view, target).take(MAX_COMPARED) {
        for (of_target, of_peer) in alike::counterparts(view.files, target, properties, peer) {
            if of_peer.effective() != of_target.effective() {
                keys.insert(of_target.key.clone());
            }
        }
    }
    keys
}

/// The fields of a projectile or an area stand near the button that brings them.
fn put_delivery_first(properties: &mut [Property]) {
    let is_of_delivery = |it: &Property| matches!(it.field.group, "Projectile" | "Ground area");
    if properties.iter().any(|it| it.field.key == "contact.socket") {
        properties.sort_by_key(|it| (!it.field.group.is_empty(), !is_of_delivery(it)));
    }
}
