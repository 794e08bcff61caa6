//! The widget for each kind of value.

use egui::{Color32, Id, Popup, PopupCloseBehavior, RichText, Ui, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;
use ozforge_core::field::{Property, ValueKind};
use ozforge_core::index::NameKind;
use ozforge_core::ozls::DefType;
use ozforge_core::{Document, ItemId, Target, complete, number};

use super::{objectives, sound};
use crate::View;
use crate::theme::{AXES, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input, Picker, ValueBox};

const GAP: f32 = 3.0;
/// What an icon button beside a value takes from its width.
const BUTTON_WIDTH: f32 = ROW_HEIGHT + 2.0 + GAP;

pub(super) struct Editor<'a> {
    pub id: Id,
    pub property: &'a Property,
    pub document: &'a Document,
    pub item: Option<ItemId>,
    pub width: f32,
}

impl Editor<'_> {
    pub fn show(&self, ui: &mut Ui, view: &mut View<'_>) -> Option<Input> {
        ui.horizontal(|ui| self.control(ui, view)).inner
    }

    fn control(&self, ui: &mut Ui, view: &mut View<'_>) -> Option<Input> {
        let field = &self.property.field;
        let value = self.property.effective();
        match field.kind {
            ValueKind::Number if field.unit == "s" && self.document.monster().is_some() => {
                self.duration(ui, view.playhead().frames_per_second)
            }
            ValueKind::Number => self.number(ui, self.step()),
            ValueKind::Integer => self.number(ui, 1.0),
            ValueKind::Vector(labels) => self.vector(ui, labels, self.step(), self.width),
            ValueKind::Color(max) => self.color(ui, max),
            ValueKind::Toggle => self.toggle(ui),
            ValueKind::Bits(bits) => self.bits(ui, bits),
            ValueKind::Numbered(names) => {
                let index = value.parse::<usize>().ok();
                let shown = index.and_then(|index| names.get(index)).unwrap_or(&value);
                self.picker(ui, view, ValueKind::Choice(names), shown, self.width)
            }
            ValueKind::Choice(_) => self.picker(ui, view, field.kind, value, self.width),
            ValueKind::Reference(kind) => self.reference(ui, view, kind),
            ValueKind::Asset(_) | ValueKind::Clip => self.typed_or_picked(ui, view),
            _ => self.value_box().show(ui, self.id, self.width),
        }
    }

    fn value_box(&self) -> ValueBox<'_> {
        ValueBox {
            label: self.property.label(),
            unit: self.property.field.unit,
            value: self.property.effective(),
            is_default: self.property.value.is_none(),
            keeps_operator: true,
            ..ValueBox::default()
        }
    }

    fn number(&self, ui: &mut Ui, step: f32) -> Option<Input> {
        let value_box = ValueBox {
            step,
            ..self.value_box()
        };
        value_box.show(ui, self.id, self.width)
    }

    /// Shows frames beside seconds, and takes either: `0.4` or `24f`.
    fn duration(&self, ui: &mut Ui, frames_per_second: u32) -> Option<Input> {
        let secs = self.property.effective().parse().unwrap_or(0.0);
        let unit = format!("s · {}", widgets::frames(secs, frames_per_second));
        let value_box = ValueBox {
            step: 0.01,
            unit: &unit,
            ..self.value_box()
        };
        let input = value_box.show(ui, self.id, self.width)?;
        Some(input.map(|text| match text.split_once('=') {
            Some((sign @ ("+" | "-"), amount)) => {
                format!("{sign}={}", in_secs(amount, frames_per_second))
            }
            _ => in_secs(&text, frames_per_second),
        }))
    }

    /// A path or a clip's name. A sound can be heard beside its box, and in its list.
    fn typed_or_picked(&self, ui: &mut Ui, view: &mut View<'_>) -> Option<Input> {
        let property = self.property;
        let kind = property.field.kind;
        let files = view.files;
        let sound_at = |path: &str| {
            let file = files.find_asset(self.document, path.trim_matches('"'))?;
            files.get(file)?.path().is_sound().then_some(file)
        };

        let current_sound = sound_at(property.effective());
        let buttons = if current_sound.is_some() { 2.0 } else { 1.0 };
        let width = self.width - buttons * BUTTON_WIDTH;
        let typed = self.value_box().show(ui, self.id, width);
        if let Some(file) = current_sound {
            sound::button(ui, view, file, property.label(), false);
        }

        let glyph = if kind == ValueKind::Clip {
            icon::FILM_STRIP
        } else {
            icon::FOLDER_OPEN
        };
        let label = format!("Choose {}", property.label());
        let browse = widgets::icon_button(ui, glyph, &label, false);
        let options = browse.clicked().then(|| self.options(view, kind));
        let mut play_button = |ui: &mut Ui, path: &str| {
            if let Some(file) = sound_at(path) {
                sound::button(ui, view, file, path, false);
            }
        };
        let picker = Picker {
            current: property.effective(),
            takes_any: false,
            row_button: kind.is_sound().then_some(&mut play_button),
        };
        let picked = picker.show(&browse, || options.unwrap_or_default());
        typed.or(picked.map(Input::Commit))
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
        let value = self.property.effective().trim_matches(['(', ')']);
        let written = value
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        written
            .chain(std::iter::repeat("0"))
            .take(self.property.field.kind.width())
            .collect()
    }

    /// Each part's place in the value, and its tag. Lines give sizes in several orders, and all show as X, Y, Z.
    fn in_axis_order<'a>(&self, labels: &[&'a str]) -> Vec<(usize, &'a str)> {
        let place_of = |tag| labels.iter().position(|&it| it == tag);
        match ["W", "D", "H"].map(place_of) {
            [Some(x), Some(y), Some(z)] if self.document.world().is_some() => {
                vec![(x, "X"), (y, "Y"), (z, "Z")]
            }
            _ => labels.iter().copied().enumerate().collect(),
        }
    }

    /// More than three boxes would be too narrow to read, so those stand two to a line.
    fn vector(&self, ui: &mut Ui, labels: &[&str], step: f32, width: f32) -> Option<Input> {
        let tags = self.in_axis_order(labels);
        if tags.len() <= 3 {
            return self.boxes(ui, &tags, step, width);
        }
        let mut input = None;
        ui.vertical(|ui| {
            for pair in tags.chunks(2) {
                let line = ui.horizontal(|ui| self.boxes(ui, pair, step, width));
                input = input.take().or(line.inner);
            }
        });
        input
    }

    /// Some of a vector's parts, each given by its index and its tag.
    fn boxes(&self, ui: &mut Ui, tags: &[(usize, &str)], step: f32, width: f32) -> Option<Input> {
        let parts = self.components();
        let width = ((width + GAP) / tags.len() as f32 - GAP).floor();
        let mut input = None;
        for &(index, tag) in tags {
            let label = format!("{} {tag}", self.property.label());
            let part = ValueBox {
                label: &label,
                value: parts[index],
                unit: "",
                step,
                tag: Some((tag, tag_color(ui, tag))),
                ..self.value_box()
            };
            let whole_value = |text: String| {
                let mut parts = parts.clone();
                parts[index] = &text;
                parts.join(",")
            };
            let part_input = part.show(ui, self.id.with(index), width);
            input = input.or(part_input.map(|it| it.map(whole_value)));
        }
        input
    }

    /// The swatch previews while its wheel is dragged, and commits when the button is let go.
    /// `max` is the value that the file gives a channel at full brightness.
    fn color(&self, ui: &mut Ui, max: f32) -> Option<Input> {
        let to_byte = |part: &str| (part.parse::<f32>().unwrap_or(0.0) / max * 255.0).round() as u8;
        let to_channel = |byte: u8| number::snap(f32::from(byte) / 255.0 * max, 0.001);
        let spell = |rgb: [u8; 3]| number::joined(&rgb.map(to_channel));

        let pending_id = self.id.with("pending");
        let mut pending = ui.data(|data| data.get_temp::<[u8; 3]>(pending_id));
        let parts = self.components();
        let written = [parts[0], parts[1], parts[2]].map(to_byte);
        let mut rgb = pending.unwrap_or(written);
        let swatch = ui.color_edit_button_srgb(&mut rgb);
        widgets::name(&swatch, self.property.label());

        let mut from_swatch = None;
        if swatch.changed() {
            pending = Some(rgb);
            ui.data_mut(|data| data.insert_temp(pending_id, rgb));
            from_swatch = Some(Input::Dragging(spell(rgb)));
        }
        if let Some(rgb) = pending
            && !ui.input(|input| input.pointer.any_down())
        {
            ui.data_mut(|data| data.remove::<[u8; 3]>(pending_id));
            from_swatch = Some(Input::Commit(spell(rgb)));
        }

        let step = if max > 1.0 { 1.0 } else { 0.01 };
        let width = self.width - swatch.rect.width() - GAP;
        let from_boxes = self.vector(ui, &["R", "G", "B"], step, width);
        from_swatch.or(from_boxes)
    }

    fn toggle(&self, ui: &mut Ui) -> Option<Input> {
        let mut is_on = self.property.effective() == "true";
        let text = match self.property.effective() {
            "true" => "On",
            "false" => "Off",
            "" => "not set",
            unreadable => unreadable,
        };
        let color = match self.property.value {
            Some(_) => tokens(ui).text,
            None => tokens(ui).faint,
        };

        let response = ui.checkbox(&mut is_on, RichText::new(text).color(color));
        let label = self.property.label();
        response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, label));
        response.changed().then(|| Input::Commit(is_on.to_string()))
    }

    fn bits(&self, ui: &mut Ui, bits: &[(i32, &str)]) -> Option<Input> {
        let value: i32 = self.property.effective().parse().unwrap_or(0);
        let names = names_of_bits(value, bits);
        let (text, color) = if names.is_empty() {
            ("none".to_owned(), tokens(ui).faint)
        } else {
            (names.join(", "), tokens(ui).text)
        };
        let button = widgets::picker_button(ui, self.property.label(), &text, color, self.width);

        let mut flipped = 0;
        let popup = Popup::from_toggle_button_response(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &(bit, name) in bits {
                let mut is_set = value & bit != 0;
                if ui
                    .checkbox(&mut is_set, name)
                    .on_hover_text(format!("{}={bit}", self.property.key))
                    .changed()
                {
                    flipped = bit;
                }
            }
        });
        (flipped != 0).then(|| Input::Commit((value ^ flipped).to_string()))
    }

    fn reference(&self, ui: &mut Ui, view: &mut View<'_>, kind: NameKind) -> Option<Input> {
        let name = self.property.effective();
        let file = view.files.index().resolve(kind, name, Some(self.document));
        let width = match file {
            Some(_) => self.width - BUTTON_WIDTH,
            None => self.width,
        };
        let input = self.picker(ui, view, ValueKind::Reference(kind), name, width);

        if let Some(file) = file {
            let label = format!("Go to {name}");
            if widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &label, false).clicked() {
                view.open(Target::file(file));
            }
        }
        input
    }

    /// Whether `name` is a reference that leads nowhere.
    pub fn dangles(&self, view: &View<'_>, kind: ValueKind, name: &str) -> bool {
        let ValueKind::Reference(kind) = kind else {
            return false;
        };
        // A water or ladder zone, for one, works without the def that its name could pick.
        let is_needed = !self.property.field.is_optional_name();
        is_needed && !name.is_empty() && !view.files.index().knows(kind, name, Some(self.document))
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
        let text = match current {
            "" => self.matched_npc(view).unwrap_or_else(|| "none".to_owned()),
            name => name.to_owned(),
        };
        let button = widgets::picker_button(ui, self.property.label(), &text, color, width);
        widgets::pick_from(&button, current, true, || self.options(view, kind)).map(Input::Commit)
    }

    /// A monster that names no NPC type has the one that is named like it.
    fn matched_npc(&self, view: &View<'_>) -> Option<String> {
        if self.property.key != "rig.npc" {
            return None;
        }
        let monster = self.document.monster()?.monster()?;
        let (name, _) = ozforge_core::monster::export::pawn_of(view.files, monster)?;
        Some(format!("{name} (by name)"))
    }

    /// The names that a value of `kind` can take, each with a note.
    pub fn options(&self, view: &View<'_>, kind: ValueKind) -> Vec<(String, String)> {
        if kind == ValueKind::Clip {
            return complete::clips(view.files, self.document, self.item);
        }
        let all = || complete::values(view.files, self.document, kind);
        let (ValueKind::Reference(name_kind), Some(def)) = (kind, self.document.def()) else {
            return all();
        };
        if name_kind == NameKind::ObjectiveTarget {
            return objectives::targets(view.files, def).unwrap_or_else(all);
        }

        let mut options = all();
        if name_kind == NameKind::Def(DefType::Objective) {
            for (name, note) in &mut options {
                *note = objectives::note(view.files, def, name).unwrap_or_default();
            }
        }
        options
    }
}

/// Spells a typed duration as seconds with no unit.
fn in_secs(typed: &str, frames_per_second: u32) -> String {
    if let Some(frames) = typed.trim().strip_suffix('f')
        && let Ok(frames) = number::typed(frames)
    {
        return widgets::decimals(frames / f64::from(frames_per_second), 6);
    }
    typed.trim_end_matches([' ', 's']).to_owned()
}

/// X, Y and Z share their colours with R, G and B.
fn tag_color(ui: &Ui, tag: &str) -> Color32 {
    let axis = ["XR", "YG", "ZB"].iter().position(|it| it.contains(tag));
    axis.map_or(tokens(ui).faint, |axis| AXES[axis])
}

/// The names of the bits that are set, and then those that have no name, as one number.
fn names_of_bits(value: i32, bits: &[(i32, &str)]) -> Vec<String> {
    let mut names = Vec::new();
    let mut unnamed = value;
    for &(bit, name) in bits {
        if value & bit != 0 {
            names.push(name.to_owned());
        }
        unnamed &= !bit;
    }
    if unnamed != 0 {
        names.push(unnamed.to_string());
    }
    names
}
