//! The system's own dialogs for picking a file or a folder.

use std::path::PathBuf;

use egui::Id;
use rfd::FileDialog;

#[derive(Clone, Copy)]
pub(crate) enum Pick {
    Folder,
    File,
    Model,
}

/// From now on a picker belongs to `window`: it stays in front of it, and has no place of its own in the task bar.
pub(crate) fn own_pickers(window: &eframe::CreationContext<'_>) {
    let owned = FileDialog::new().set_parent(window);
    window
        .egui_ctx
        .data_mut(|data| data.insert_temp(Id::NULL, owned));
}

impl Pick {
    /// What it returns shows the picker and waits for it, on any thread.
    pub(super) fn prepare(self, ctx: &egui::Context) -> impl FnOnce() -> Option<PathBuf> + use<> {
        let dialog: FileDialog = ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default();
        move || match self {
            Self::Folder => dialog.pick_folder(),
            Self::File => dialog.pick_file(),
            Self::Model => dialog
                .add_filter("glTF or FBX", &["glb", "gltf", "fbx"].map(in_any_case))
                .pick_file(),
        }
    }
}

/// Linux's pickers match patterns that mind letter case. The others ignore case, and know no patterns.
fn in_any_case(extension: &str) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return extension.to_owned();
    }
    let either_case = |letter: char| format!("[{letter}{}]", letter.to_ascii_uppercase());
    extension.chars().map(either_case).collect()
}
