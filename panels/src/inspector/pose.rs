//! In Pose mode, a joint's pose at the playhead. A value that is set here becomes a key.

use egui::{Align2, Id, Sense, Ui, vec2};
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::{Element, KeySpot, PoseChannel, PoseValue};
use ozforge_core::{Target, number};

use super::row;
use crate::View;
use crate::state::Stage;
use crate::theme::{self, AXES, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input, ValueBox};

const GAP: f32 = 3.0;

/// The keys of the rest transform, whose rows these take the place of.
pub(super) fn stands_in_for(key: &str) -> bool {
    let last = key.rsplit('.').next().unwrap_or(key);
    PoseChannel::NAMES.contains(&last)
}

/// Returns whether the target is being posed.
pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, target: Target) -> bool {
    let Some(stage) = view.stage().filter(|_| view.playhead().is_posing) else {
        return false;
    };
    let (Some(Element::Joint(joint)), Some(spot)) = (stage.element(target), stage.key_spot())
    else {
        return false;
    };

    let animation = match &spot.attack {
        Some(attack) => format!("{attack} {}", spot.state.name()),
        None => spot.state.name().to_owned(),
    };
    let title = format!(
        "Pose at {} of {animation}",
        widgets::decimals(spot.time.into(), 2)
    );
    if row::heading(ui, Id::new("pose"), &title, true) {
        for channel in PoseChannel::ALL {
            let row = Row {
                stage,
                target,
                spot: &spot,
                channel,
            };
            row.show(ui, view, joint);
        }
    }
    ui.separator();
    true
}

struct Row<'a> {
    stage: &'a Stage,
    target: Target,
    spot: &'a KeySpot,
    channel: PoseChannel,
}

impl Row<'_> {
    fn show(&self, ui: &mut Ui, view: &mut View<'_>, joint: usize) {
        let title = widgets::sentence(self.channel.name());
        let values = self
            .stage
            .monster()
            .keyed_value(self.spot, joint, self.channel);
        let (step, places) = match self.channel {
            PoseChannel::Rotation => (1.0, 1),
            PoseChannel::Position | PoseChannel::Scale => (0.01, 3),
        };

        let label_size = vec2(row::label_width(ui), ROW_HEIGHT);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let (label, _) = ui.allocate_exact_size(label_size, Sense::hover());
            let color = tokens(ui).accent;
            ui.painter().text(
                label.left_center(),
                Align2::LEFT_CENTER,
                &title,
                theme::body(),
                color,
            );

            let width = ((ui.available_width() - 2.0 * GAP) / 3.0).floor();
            for (axis, tag) in ["X", "Y", "Z"].into_iter().enumerate() {
                let value_box = ValueBox {
                    label: &format!("{title} {tag}"),
                    value: &widgets::decimals(values[axis].into(), places),
                    step,
                    tag: Some((tag, AXES[axis])),
                    ..ValueBox::default()
                };
                let id = Id::new((self.target, "pose", self.channel, axis));
                if let Some(input) = value_box.show(ui, id, width) {
                    self.take(view, axis, input);
                }
            }
        });
    }

    fn take(&self, view: &mut View<'_>, axis: usize, input: Input) {
        let monster = self.stage.monster();
        let selected = self.stage.elements(view.selection()).into_iter();
        let joints = selected.filter(|it| matches!(it, Element::Joint(_)));
        let value = PoseValue {
            spot: self.spot.clone(),
            joints: joints
                .filter_map(|it| monster.id_of(it))
                .map(str::to_owned)
                .collect(),
            channel: self.channel,
            axis,
            pins_feet: view.playhead().pins_feet,
        };

        let mut preview = None;
        if let Input::Dragging(text) = &input
            && let Ok(number) = number::typed(text)
        {
            preview = self.stage.preview(|filed| {
                filed.model = monster.model.clone();
                value.set(filed, number as f32);
            });
        }
        view.preview(preview);
        // A key would be set at a time that has since gone by.
        if view.playhead().is_playing {
            view.seek(view.playhead().micros);
        }
        view.take_input(input, |text| Draft {
            target: self.target,
            slot: DraftSlot::Pose(value),
            text,
        });
    }
}
