//! Narrows the list to the world or the mission that is being worked on.

use egui::Ui;
use ozforge_core::FileId;
use ozforge_core::check::Scope;
use ozforge_core::ozls::DefType;

use crate::{View, widgets};

#[derive(Clone, Copy, Default, PartialEq)]
enum Extent {
    #[default]
    Project,
    World,
    Mission,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Focus {
    extent: Extent,
    /// The latest world or mission. It stays while other things are selected, as a click on a problem does.
    place: Option<FileId>,
}

impl Focus {
    pub fn follow(&mut self, view: &View<'_>) {
        let document = |file| view.files.get(file);
        let is_world = |&file: &FileId| document(file).is_some_and(|it| it.world().is_some());
        let is_mission = |&file: &FileId| {
            document(file).and_then(|it| it.def()?.def_type()) == Some(DefType::Mission)
        };
        let world = view.tab.file().filter(is_world);
        let mission = view.inspected().map(|it| it.file).filter(is_mission);
        let earlier = self.place.filter(|&file| document(file).is_some());
        self.place = world.or(mission).or(earlier);
    }

    /// Whether going elsewhere changes the list.
    pub fn is_narrow(self) -> bool {
        self.extent != Extent::Project
    }

    /// `None` if it is narrow and there is no such world or mission, or if it is not narrow.
    pub fn scope(self, view: &View<'_>) -> Option<Scope> {
        match self.extent {
            Extent::Project => None,
            Extent::World => Scope::of_world(view.files, self.place?),
            Extent::Mission => Scope::of_mission(view.files, self.place?),
        }
    }

    pub fn menu(&mut self, ui: &mut Ui) {
        let extents = [
            (Extent::Project, "Whole project"),
            (Extent::World, "This world"),
            (Extent::Mission, "This mission"),
        ]
        .map(|(extent, text)| (extent, text.to_owned()));
        if let Some(extent) = widgets::menu_choice(ui, "Problems of", self.extent, extents, 116.0) {
            self.extent = extent;
        }
    }
}
