//! The frame and the row of buttons that every dialog has.

use egui::{Align, Frame, Key, Layout, Ui};

use super::primary_button;

pub fn dialog_frame(ctx: &egui::Context) -> Frame {
    Frame::window(&ctx.global_style())
}

/// Returns which button was pressed. The first is the default: Enter presses it too, if `is_ready`.
pub fn dialog_buttons(ui: &mut Ui, labels: &[&str], is_ready: bool) -> Option<usize> {
    ui.add_space(12.0);
    let mut pressed = None;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
            for (index, &label) in labels.iter().enumerate() {
                let button = if index == 0 {
                    ui.add_enabled(is_ready, |ui: &mut Ui| primary_button(ui, label))
                } else {
                    ui.button(label)
                };
                if button.clicked() {
                    pressed = Some(index);
                }
            }
        });
    });

    if pressed.is_none() && is_ready && ui.input(|input| input.key_pressed(Key::Enter)) {
        return Some(0);
    }
    pressed
}

/// What an export leaves behind. It shows nothing if there is nothing.
pub fn list_losses(ui: &mut Ui, losses: &[String]) {
    if losses.is_empty() {
        return;
    }
    ui.add_space(6.0);
    ui.label("Not carried over:");
    let muted = crate::theme::tokens(ui).muted;
    egui::ScrollArea::vertical()
        .max_height(ui.content_rect().height() * 0.2)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for loss in losses {
                ui.horizontal_top(|ui| {
                    ui.colored_label(muted, "•");
                    let loss = egui::RichText::new(super::with_quotes(loss));
                    ui.add(egui::Label::new(loss.color(muted)).wrap());
                });
            }
        });
}

/// A dialog's text field. One that `leads` has the focus, with its text selected, while nothing else has.
pub fn labelled_text(ui: &mut Ui, label: &str, text: &mut String, leads: bool) -> egui::Response {
    let row = ui.horizontal(|ui| {
        ui.colored_label(crate::theme::tokens(ui).muted, label);
        let mut output = egui::TextEdit::singleline(text)
            .margin(egui::Margin::symmetric(6, 3))
            .desired_width(f32::INFINITY)
            .show(ui);
        let response = output.response.response;
        ui.ctx()
            .accesskit_node_builder(response.id, |node| node.set_label(label));

        if leads
            && !ui.is_sizing_pass()
            && ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.pointer.any_down())
            && !egui::Popup::is_any_open(ui)
        {
            response.request_focus();
            let whole_text = egui::text::CCursorRange::select_all(&output.galley);
            output.state.cursor.set_char_range(Some(whole_text));
            output.state.store(ui.ctx(), response.id);
        }
        response
    });
    row.inner
}
