//! Shows and edits the selected target's properties, whatever its format, from their schema.

mod actions;
mod editors;
mod header;
mod list;
mod monster;
mod new_key;
mod objectives;

use std::collections::HashSet;

use egui::{Align, Align2, Id, Layout, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::{Property, ValueKind};
use ozforge_core::{Document, Target, alike, properties};

pub use actions::has_focus as script_has_focus;

use crate::View;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input};

/// Only so many of a large selection are searched for values that differ.
const MAX_COMPARED: usize = 200;

#[derive(Default)]
pub struct Inspector {
    /// The target and revision that `properties` were read from.
    shown: Option<(Target, u64)>,
    properties: Vec<Property>,
    /// The keys whose value is not the same across the selection.
    differing: HashSet<String>,
    /// The project's revision and the selection's size when `differing` was found.
    compared: Option<(u64, usize)>,
    /// The key whose last value the format could not hold, and why.
    refused: Option<(String, String)>,
    new_key: new_key::NewKey,
}

/// What a row asks for.
enum Request {
    Set(Input),
    Remove,
}

impl Inspector {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((target, document)) = view
            .inspected()
            .and_then(|target| Some((target, view.files.get(target.file)?)))
        else {
            return widgets::empty_state(
                ui,
                icon::CURSOR_CLICK,
                "Nothing selected",
                "Click a mission in the graph, or a file in the project.",
            );
        };
        self.refresh(view, target, document);
        ScrollArea::vertical()
            .id_salt(target)
            .auto_shrink(false)
            .show(ui, |ui| {
                widgets::padded(ui, |ui| {
                    header::show(ui, view, target, document);
                    self.groups(ui, view, target, document);
                    monster::extras(ui, view, target);
                    if let Some(def) = document.def() {
                        objectives::show(ui, view, target.file, def);
                    }
                    if document.def().is_some() || document.pawn().is_some() {
                        self.new_key.ui(ui, view, target, &self.properties);
                    }
                    if let Some(def) = document.def() {
                        actions::show(ui, view, target.file, document, def);
                    }
                });
            });
    }

    fn refresh(&mut self, view: &View<'_>, target: Target, document: &Document) {
        let preview = view.state.preview.as_ref();
        // A preview has no revision, so what it shows is read again in every frame of the drag.
        let shown = (
            target,
            if preview.is_some() {
                ozforge_core::unique()
            } else {
                document.revision()
            },
        );
        if self.shown != Some(shown) {
            if self.shown.is_none_or(|(old, _)| old != target) {
                self.new_key = new_key::NewKey::default();
            }
            self.shown = Some(shown);
            self.refused = None;
            self.compared = None;
            self.properties = properties::of(view.files, target, preview);
        }

        let now = Some((view.files.revision(), view.selection().len()));
        if self.compared != now && preview.is_none() {
            self.compared = now;
            self.differing = differing_keys(view, target, &self.properties);
        }
    }

    fn groups(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
        let mut groups: Vec<&str> = Vec::new();
        for property in &self.properties {
            if !groups.contains(&property.field.group) {
                groups.push(property.field.group);
            }
        }
        for group in groups {
            let members = || {
                self.properties
                    .iter()
                    .filter(|property| property.field.group == group)
            };
            let is_used = members().any(|property| property.value.is_some());
            if !group.is_empty()
                && !heading(
                    ui,
                    Id::new((document.format(), group, is_used)),
                    group,
                    is_used,
                )
            {
                continue;
            }
            for property in members() {
                // A list's entries follow one another, each from its first field on.
                if let Some(index) = property
                    .key
                    .strip_suffix(".shape")
                    .and_then(|path| path.rsplit_once(".shapes.")?.1.parse::<usize>().ok())
                {
                    ui.weak(format!("Shape {}", index + 1));
                }
                let differs = self.differing.contains(&property.key);
                if let Some(request) = row(ui, view, target, document, property, differs) {
                    self.refused = carry_out(view, target, property, request);
                }
                if let Some((_, reason)) = self
                    .refused
                    .as_ref()
                    .filter(|(key, _)| *key == property.key)
                {
                    widgets::refusal(ui, reason);
                }
            }
        }
    }
}

/// The rest of the selection.
fn peers<'a>(view: &View<'a>, target: Target) -> impl Iterator<Item = Target> + use<'a> {
    view.selection()
        .iter()
        .copied()
        .filter(move |&other| other != target)
}

/// The keys for which some of the selection has another value than `target`.
fn differing_keys(view: &View<'_>, target: Target, properties: &[Property]) -> HashSet<String> {
    let mut keys = HashSet::new();
    for peer in peers(view, target).take(MAX_COMPARED) {
        for (led, own) in alike::counterparts(view.files, target, properties, peer) {
            if own.effective() != led.effective() {
                keys.insert(led.key.clone());
            }
        }
    }
    keys
}

/// Returns the key and the reason if the format cannot hold the value.
fn carry_out(
    view: &mut View<'_>,
    target: Target,
    property: &Property,
    request: Request,
) -> Option<(String, String)> {
    let key = property.key.clone();
    let peers: Vec<Target> = peers(view, target).collect();
    let slot = DraftSlot::Value {
        key: key.clone(),
        label: property.label().to_owned(),
        peers: peers.clone(),
    };
    let draft_of = |text| Draft { target, slot, text };
    let value = match &request {
        Request::Set(Input::Cancel) => {
            view.take_input(Input::Cancel, draft_of);
            view.preview(None);
            return None;
        }
        Request::Set(Input::Typing(value) | Input::Dragging(value) | Input::Commit(value)) => {
            Some(value.as_str())
        }
        Request::Remove => None,
    };

    let outcome = value
        .map(|typed| alike::resolve(property, typed))
        .transpose()
        .and_then(|value| properties::preview(view.files, target, &key, value.as_deref()));
    let reason = outcome
        .as_ref()
        .err()
        .map(|refusal| (key.clone(), refusal.to_string()));
    match (request, outcome) {
        (Request::Set(Input::Typing(text)), _) => view.type_draft(draft_of(text)),
        (Request::Set(Input::Dragging(_)), Ok(preview)) => view.preview(Some(preview)),
        (Request::Set(Input::Dragging(_)), Err(_)) => {}
        (_, Err(_)) => {
            view.take_input(Input::Cancel, draft_of);
            view.preview(None);
        }
        (Request::Set(input), Ok(_)) => {
            view.take_input(input, draft_of);
            view.preview(None);
        }
        (Request::Remove, Ok(_)) => {
            view.edit(
                format!("Reset {}", property.label().to_lowercase()),
                move |edit| {
                    alike::set_on_peers(edit, target, &peers, &key, None)?;
                    properties::set(edit, target, &key, None)
                },
            );
            view.preview(None);
        }
    }
    reason
}

/// A heading that folds its group away. Returns whether the group is open.
fn heading(ui: &mut Ui, id: Id, title: &str, open_at_first: bool) -> bool {
    ui.add_space(4.0);
    let tokens = tokens(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    widgets::name(&response, format!("{title} section"));
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(open_at_first) ^ response.clicked();
    ui.data_mut(|data| data.insert_temp(id, open));
    let painter = ui.painter();
    let color = if response.hovered() {
        tokens.text
    } else {
        tokens.muted
    };
    widgets::paint_icon(
        painter,
        rect.left_center() + vec2(5.0, 0.0),
        if open {
            icon::CARET_DOWN
        } else {
            icon::CARET_RIGHT
        },
        11.0,
        color,
    );
    let text = painter.text(
        rect.left_center() + vec2(15.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        theme::strong(12.0),
        color,
    );
    painter.hline(
        text.right() + 8.0..=rect.right(),
        rect.center().y.round() + 0.5,
        (1.0, tokens.line),
    );
    open
}

fn label_width(ui: &Ui) -> f32 {
    (ui.available_width() * 0.3).clamp(76.0, 150.0)
}

fn row(
    ui: &mut Ui,
    view: &mut View<'_>,
    target: Target,
    document: &Document,
    property: &Property,
    differs: bool,
) -> Option<Request> {
    let tokens = tokens(ui);
    let field = &property.field;
    let label_width = label_width(ui);
    let id = Id::new((target, &property.key));
    let mut request = None;
    // An id of its own keeps an open picker open when a message appears above the row.
    let builder = UiBuilder::new()
        .id(id.with("row"))
        .layout(Layout::left_to_right(Align::Min));
    ui.scope_builder(builder, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (rect, label) = ui.allocate_exact_size(vec2(label_width, ROW_HEIGHT), Sense::hover());
        let named = widgets::paint_text(
            ui.painter(),
            rect.left_center(),
            Align2::LEFT_CENTER,
            property.label(),
            theme::body(),
            tokens.muted,
            label_width - 2.0,
        );
        // A vector's boxes have no room for its unit.
        if field.kind.width() > 1 && named.right() + 16.0 < rect.right() {
            ui.painter().text(
                rect.right_center() - vec2(3.0, 0.0),
                Align2::RIGHT_CENTER,
                field.unit,
                theme::small(),
                tokens.faint,
            );
        }
        label.on_hover_ui(|ui| explain(ui, property));
        let width = ui.available_width() - ROW_HEIGHT - 5.0;
        ui.vertical(|ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 2.0;
            let editor = editors::Editor {
                id,
                property,
                document,
                width,
            };
            request = match field.kind {
                ValueKind::List(&item_kind) => list::show(ui, view, &editor, item_kind),
                _ => editor.show(ui, view).map(Request::Set),
            };
            if differs {
                let note = RichText::new("Differs in the selection").font(theme::small());
                ui.label(note.color(tokens.faint));
            }
            if field.ignored {
                ui.label(
                    RichText::new("The game ignores this key")
                        .font(theme::small())
                        .color(tokens.faint),
                );
            }
        });
        if property.value.is_some() && !field.required {
            let (glyph, verb) = if property.default.is_empty() {
                (icon::X, "Remove")
            } else {
                (icon::ARROW_COUNTER_CLOCKWISE, "Reset")
            };
            // Dimmed until the row is pointed at, so that a column of these does not shout.
            ui.set_opacity(
                if ui.rect_contains_pointer(ui.max_rect().with_max_y(rect.bottom())) {
                    1.0
                } else {
                    0.35
                },
            );
            if widgets::icon_button(ui, glyph, &format!("{verb} {}", property.label()), false)
                .clicked()
            {
                request = Some(Request::Remove);
            }
        }
    });
    request
}

fn explain(ui: &mut Ui, property: &Property) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(property.label()).font(theme::strong(13.0)));
        ui.label(
            RichText::new(&property.key)
                .monospace()
                .color(tokens(ui).faint),
        );
    });
    if !property.field.help.is_empty() {
        ui.label(property.field.help);
    }
    if !property.default.is_empty() && !property.field.required {
        ui.weak(format!("Default: {}", property.default));
    }
}
