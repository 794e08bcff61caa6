//! The widget for each kind of value.

use egui::{Id, Popup, PopupCloseBehavior, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::field::{Property, ValueKind};
use ozforge_core::index::NameKind;
use ozforge_core::{Document, Target, number};

use super::objectives;
use crate::View;
use crate::theme::{AXES, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input, ValueBox};
use ozforge_core::ozls::DefType;

const GAP: f32 = 3.0;
/// What an icon button beside a value takes from its width.
const BUTTON_WIDTH: f32 = ROW_HEIGHT + 2.0 + GAP;

pub(super) struct Editor<'a> {
    pub id: Id,
    pub property: &'a Property,
    pub document: &'a Document,
    pub width: f32,
}

impl Editor<'_> {
    pub fn show(&self, ui: &mut Ui, view: &mut View<'_>) -> Option<Input> {
        let property = self.property;
        let value = self.property.effective();
        let row = ui.horizontal(|ui| match property.field.kind {
            ValueKind::Number
                if property.field.unit == "s" && self.document.monster().is_some() =>
            {
                self.duration(ui, view.playhead().frames_per_second)
            }
            ValueKind::Number => ValueBox {
                step: self.step(),
                ..self.value_box()
            }
            .show(ui, self.id, self.width),
            ValueKind::Integer => ValueBox {
                step: 1.0,
                ..self.value_box()
            }
            .show(ui, self.id, self.width),
            ValueKind::Vector(labels) => self.vector(ui, labels, self.step(), self.width),
            ValueKind::Color(most) => self.color(ui, most),
            ValueKind::Toggle => self.toggle(ui),
            ValueKind::Bits(bits) => self.bits(ui, bits),
            ValueKind::Numbered(names) => {
                let shown = value
                    .parse::<usize>()
                    .ok()
                    .and_then(|index| names.get(index))
                    .unwrap_or(&value);
                self.picker(ui, view, ValueKind::Choice(names), shown, self.width)
            }
            ValueKind::Choice(_) => self.picker(ui, view, property.field.kind, value, self.width),
            ValueKind::Reference(kind) => self.reference(ui, view, kind),
            ValueKind::Asset(_) => {
                let typed = self
                    .value_box()
                    .show(ui, self.id, self.width - BUTTON_WIDTH);
                let browse = widgets::icon_button(
                    ui,
                    icon::FOLDER_OPEN,
                    &format!("Choose {}", property.label()),
                    false,
                );
                typed.or(widgets::pick_from(&browse, value, false, || {
                    self.options(view, property.field.kind)
                })
                .map(Input::Commit))
            }
            _ => self.value_box().show(ui, self.id, self.width),
        });
        row.inner
    }

    fn value_box(&self) -> ValueBox<'_> {
        let property = self.property;
        let label = property.label();
        let unit = property.field.unit;
        ValueBox {
            label,
            unit,
            value: property.effective(),
            is_default: property.value.is_none(),
            keeps_operator: true,
            ..ValueBox::default()
        }
    }

    /// Shows frames beside seconds, and takes either: `0.4` or `24f`.
    fn duration(&self, ui: &mut Ui, frames_per_second: u32) -> Option<Input> {
        let unit = format!(
            "s · {}",
            widgets::frames(
                self.property.effective().parse().unwrap_or(0.0),
                frames_per_second
            )
        );
        let in_secs = |text: String| match text
            .trim()
            .strip_suffix('f')
            .and_then(|frames| number::typed(frames).ok())
        {
            Some(frames) => widgets::decimals(frames / f64::from(frames_per_second), 6),
            None => text.trim_end_matches([' ', 's']).to_owned(),
        };
        Some(
            ValueBox {
                step: 0.01,
                unit: &unit,
                ..self.value_box()
            }
            .show(ui, self.id, self.width)?
            .map(in_secs),
        )
    }

    fn step(&self) -> f32 {
        match self.property.field.unit {
            "°" => 1.0,
            "m" | "s" => 0.01,
            _ if self.document.monster().is_some() => 0.01,
            _ => 0.1,
        }
    }

    /// The value's components, as many as the field has.
    fn components(&self) -> Vec<&str> {
        let written = self
            .property
            .effective()
            .trim_matches(['(', ')'])
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        written
            .chain(std::iter::repeat("0"))
            .take(self.property.field.kind.width())
            .collect()
    }

    fn vector(&self, ui: &mut Ui, labels: &[&str], step: f32, width: f32) -> Option<Input> {
        let parts = self.components();
        let width = ((width + GAP) / labels.len() as f32 - GAP).floor();
        let mut input = None;
        for (index, &tag) in labels.iter().enumerate() {
            let axis = ["XR", "YG", "ZB"]
                .iter()
                .position(|letters| letters.contains(tag));
            let color = axis.map_or(tokens(ui).faint, |axis| AXES[axis]);
            let label = format!("{} {tag}", self.property.label());
            let part = ValueBox {
                label: &label,
                value: parts[index],
                unit: "",
                step,
                tag: Some((tag, color)),
                ..self.value_box()
            };
            let whole = |text: String| {
                let mut parts = parts.clone();
                parts[index] = &text;
                parts.join(",")
            };
            input = input.or(part
                .show(ui, self.id.with(index), width)
                .map(|input| input.map(whole)));
        }
        input
    }

    /// The swatch previews while its wheel is dragged, and commits when the button is let go.
    fn color(&self, ui: &mut Ui, most: f32) -> Option<Input> {
        let pending_id = self.id.with("pending");
        let mut pending = ui.data(|data| data.get_temp::<[u8; 3]>(pending_id));
        let parts = self.components();
        let written = [0, 1, 2]
            .map(|index| (parts[index].parse::<f32>().unwrap_or(0.0) / most * 255.0).round() as u8);
        let spell = |rgb: [u8; 3]| {
            number::joined(&rgb.map(|part| number::snap(f32::from(part) / 255.0 * most, 0.001)))
        };
        let mut rgb = pending.unwrap_or(written);
        let swatch = ui.color_edit_button_srgb(&mut rgb);
        widgets::name(&swatch, self.property.label());
        let mut input = None;
        if swatch.changed() {
            (pending, input) = (Some(rgb), Some(Input::Dragging(spell(rgb))));
            ui.data_mut(|data| data.insert_temp(pending_id, rgb));
        }
        if let Some(rgb) = pending.filter(|_| !ui.input(|input| input.pointer.any_down())) {
            ui.data_mut(|data| data.remove::<[u8; 3]>(pending_id));
            input = Some(Input::Commit(spell(rgb)));
        }
        let step = if most > 1.0 { 1.0 } else { 0.01 };
        input.or(self.vector(
            ui,
            &["R", "G", "B"],
            step,
            self.width - swatch.rect.width() - GAP,
        ))
    }

    fn toggle(&self, ui: &mut Ui) -> Option<Input> {
        let mut on = self.property.effective() == "true";
        let is_default = self.property.value.is_none();
        let text = match self.property.effective() {
            "true" => "On",
            "false" => "Off",
            unreadable => unreadable,
        };
        let response = ui.checkbox(
            &mut on,
            egui::RichText::new(text).color(if is_default {
                tokens(ui).faint
            } else {
                tokens(ui).text
            }),
        );
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, on, self.property.label())
        });
        response.changed().then(|| Input::Commit(on.to_string()))
    }

    fn bits(&self, ui: &mut Ui, bits: &[(i32, &str)]) -> Option<Input> {
        let value: i32 = self.property.effective().parse().unwrap_or(0);
        let mut names: Vec<String> = bits
            .iter()
            .filter(|(bit, _)| value & bit != 0)
            .map(|(_, name)| (*name).to_owned())
            .collect();
        let unknown = bits.iter().fold(value, |rest, (bit, _)| rest & !bit);
        names.extend((unknown != 0).then(|| unknown.to_string()));
        let (text, color) = if names.is_empty() {
            ("none".to_owned(), tokens(ui).faint)
        } else {
            (names.join(", "), tokens(ui).text)
        };
        let button = widgets::picker_button(ui, self.property.label(), &text, color, self.width);
        let popup = Popup::from_toggle_button_response(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let flipped = popup.show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            bits.iter().fold(0, |flipped, &(bit, name)| {
                if ui.checkbox(&mut (value & bit != 0), name).changed() {
                    bit
                } else {
                    flipped
                }
            })
        });
        flipped
            .map(|shown| shown.inner)
            .filter(|&bit| bit != 0)
            .map(|bit| Input::Commit((value ^ bit).to_string()))
    }

    fn reference(&self, ui: &mut Ui, view: &mut View<'_>, kind: NameKind) -> Option<Input> {
        let name = self.property.effective();
        let file = view.files.index().resolve(kind, name, Some(self.document));
        let input = self.picker(
            ui,
            view,
            ValueKind::Reference(kind),
            name,
            self.width - file.map_or(0.0, |_| BUTTON_WIDTH),
        );
        if let Some(file) = file
            && widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &format!("Go to {name}"), false)
                .clicked()
        {
            view.open(Target::file(file));
        }
        input
    }

    /// Whether `name` is a reference that leads nowhere.
    pub fn dangles(&self, view: &View<'_>, kind: ValueKind, name: &str) -> bool {
        matches!(kind, ValueKind::Reference(kind) if !name.is_empty() && !view.files.index().knows(kind, name, Some(self.document)))
    }

    fn picker(
        &self,
        ui: &mut Ui,
        view: &View<'_>,
        kind: ValueKind,
        current: &str,
        width: f32,
    ) -> Option<Input> {
        let color = match self.property.value {
            None => tokens(ui).faint,
            Some(_) if self.dangles(view, kind, current) => tokens(ui).error,
            Some(_) => tokens(ui).text,
        };
        let button = widgets::picker_button(
            ui,
            self.property.label(),
            if current.is_empty() { "none" } else { current },
            color,
            width,
        );
        widgets::pick_from(&button, current, true, || self.options(view, kind)).map(Input::Commit)
    }

    /// The names that a value of `kind` can take, each with a note.
    pub fn options(&self, view: &View<'_>, kind: ValueKind) -> Vec<(String, String)> {
        let all = || ozforge_core::complete::values(view.files, self.document, kind);
        match (kind, self.document.def()) {
            (ValueKind::Reference(NameKind::ObjectiveTarget), Some(def)) => {
                objectives::targets(view.files, def).unwrap_or_else(all)
            }
            (ValueKind::Reference(NameKind::Def(DefType::Objective)), Some(def)) => all()
                .into_iter()
                .map(|(name, _)| {
                    (
                        name.clone(),
                        objectives::note(view.files, def, &name).unwrap_or_default(),
                    )
                })
                .collect(),
            _ => all(),
        }
    }
}
