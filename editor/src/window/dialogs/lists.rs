//! A short list of paths.

use egui::{Ui, WidgetInfo, WidgetType};
use ozforge_core::folders;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::widgets;

pub(crate) fn list_paths<'a>(ui: &mut Ui, mut paths: impl ExactSizeIterator<Item = &'a str>) {
    const MAX_LISTED: usize = 10;
    for path in paths.by_ref().take(MAX_LISTED) {
        let path = folders::shortened(path);
        let shown =
            widgets::cut_in_middle(ui.painter(), path, &theme::body(), ui.available_width());
        let label = ui.colored_label(tokens(ui).muted, shown);
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, path));
    }
    if paths.len() > 0 {
        ui.weak(format!("and {} more", paths.len()));
    }
}
