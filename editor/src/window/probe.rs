//! Lets a test that drives the real window see where its widgets are.

use std::path::PathBuf;

use egui::accesskit::{Node, Toggled};
use serde_json::{Value, json};

/// Rewrites a JSON file with the accessibility tree after every frame.
pub(super) struct Probe {
    file: PathBuf,
    frame: u64,
}

impl Probe {
    pub fn new(file: PathBuf) -> Self {
        Self { file, frame: 0 }
    }
}

fn widget(node: &Node, scale: f64) -> Option<Value> {
    let rect = node.bounds()?;
    let label = node.label();
    let value = node.value();
    if node.role() == egui::accesskit::Role::TextRun {
        return None;
    }
    Some(json!({
        "label": label.or(value)?,
        "value": value.unwrap_or_default(),
        "role": format!("{:?}", node.role()),
        "rect": ([rect.x0, rect.y0, rect.x1, rect.y1].map(|edge| edge * scale)),
        "enabled": !node.is_disabled(),
        "selected": node.toggled() == Some(Toggled::True) || node.is_selected() == Some(true),
    }))
}

impl egui::Plugin for Probe {
    fn debug_name(&self) -> &'static str {
        "probe"
    }

    fn setup(&mut self, ctx: &egui::Context) {
        ctx.enable_accesskit();
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let Some(update) = &output.platform_output.accesskit_update else {
            return;
        };
        self.frame += 1;
        let widgets: Vec<Value> = update
            .nodes
            .iter()
            .filter_map(|(_, node)| widget(node, output.pixels_per_point.into()))
            .collect();
        let is_idle = output
            .viewport_output
            .values()
            .all(|viewport| !viewport.repaint_delay.is_zero());
        let aside = self.file.with_extension("next");
        let text = json!({ "frame": self.frame, "idle": is_idle, "widgets": widgets }).to_string();
        if let Err(error) =
            std::fs::write(&aside, text).and_then(|()| std::fs::rename(&aside, &self.file))
        {
            eprintln!("{}: {error}", self.file.display());
        }
    }
}
