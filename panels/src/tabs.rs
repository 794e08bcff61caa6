//! The list of panels, and which workspace puts each where.

use egui::Ui;
use egui_phosphor::regular as icon;
use serde::{Deserialize, Serialize};

use crate::{Guarded, View, Workspace, graph, inspector, problems, project_tree};

macro_rules! tabs {
    ($($tab:ident $title:literal $icon:ident $field:ident: $panel:ty,)*) => {
        /// Saved layouts hold these names, so a name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Tab { $($tab,)* }

        impl Tab {
            pub fn title(self) -> &'static str {
                match self { $(Self::$tab => $title,)* }
            }

            pub fn icon(self) -> &'static str {
                match self { $(Self::$tab => icon::$icon,)* }
            }
        }

        /// Each panel's own state, such as its camera or its search. It lasts as long as the project.
        #[derive(Default)]
        pub struct Panels { $($field: Guarded<$panel>,)* tabless: Tabless }

        impl Panels {
            pub fn show(&mut self, tab: Tab, ui: &mut Ui, view: &mut View<'_>) {
                match tab { $(Tab::$tab => self.$field.show(ui, |panel, ui| panel.ui(ui, view)),)* }
            }
        }
    };
}

tabs! {
    Project "Project" FOLDERS project: project_tree::ProjectTree,
    Inspector "Inspector" SLIDERS_HORIZONTAL inspector: inspector::Inspector,
    Problems "Problems" WARNING_CIRCLE problems: problems::Problems,
    Source "Source" CODE source: crate::source::Source,
    Uses "Uses" LINK uses: crate::uses::Uses,
    Changes "Changes" GIT_DIFF changes: crate::changes::Changes,
    Graph "Graph" GRAPH graph: graph::Graph,
    World "Viewport" CUBE world: crate::world::WorldViewport,
    Outliner "Outliner" LIST_BULLETS outliner: crate::world::Outliner,
    WorldBudgets "Budgets" GAUGE world_budgets: crate::world::Budgets,
    Assets "Assets" IMAGES assets: crate::world::Assets,
    Events "Events" LIGHTNING events: crate::playtest::Events,
    Routes "Routes" PATH routes: crate::playtest::Routes,
    Arena "Arena" SWORD arena: crate::monster::ArenaPanel,
    Monster "Viewport" SKULL monster: crate::monster::MonsterViewport,
    Rig "Rig" BONE rig: crate::monster::RigTree,
    Timeline "Timeline" FILM_STRIP timeline: crate::monster::Timeline,
    Clips "Clips" FILM_SLATE clips: crate::monster::Clips,
    Meshes "Meshes" POLYGON meshes: crate::monster::Meshes,
    FrameData "Frame data" TABLE frame_data: crate::monster::FrameData,
    MonsterBudgets "Budgets" GAUGE monster_budgets: crate::monster::Budgets,
    Conformance "Conformance" SEAL_CHECK conformance: crate::monster::ConformancePanel,
}

/// What works whichever tabs are showing.
#[derive(Default)]
struct Tabless {
    monster_commands: crate::monster::Commands,
    new_monster: crate::monster::NewMonster,
    import_form: crate::monster::ImportForm,
    pawns: crate::monster::Pawns,
    play_commands: crate::playtest::Commands,
    naming: crate::naming::Naming,
    fix_all: crate::fix_all::FixAll,
}

impl Panels {
    /// Shows the dialogs, and carries out the commands that belong to no one tab.
    pub fn show_tabless(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Err(fault) = ozforge_core::job::contain(|| self.tabless.show(ctx, view)) {
            self.tabless = Tabless::default();
            view.refuse(fault);
            view.update(|state| {
                state.importing = None;
                state.fixing = None;
            });
        }
    }
}

impl Tabless {
    fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        self.monster_commands.run(ctx, view);
        self.new_monster.show(ctx, view);
        self.import_form.show(ctx, view);
        self.pawns.show(ctx, view);
        self.play_commands.run(ctx, view);
        self.naming.show(ctx, view);
        self.fix_all.show(ctx, view);
        if view.fired(crate::Command::ProjectSettings) {
            view.edit_and_open("Open the project settings", |edit| {
                ozforge_core::settings::change(edit, |_| {})
                    .map(|file| edit.select([ozforge_core::Target::file(file)]))
            });
        }
    }
}

/// A workspace's layout before anyone changes it. Each inner list is one group of tabs, and
/// the groups of a side are stacked.
pub struct Layout {
    pub left: &'static [&'static [Tab]],
    pub centre: &'static [Tab],
    pub right: &'static [&'static [Tab]],
    /// Its groups stand side by side.
    pub bottom: &'static [&'static [Tab]],
    /// The share of the height that the bottom takes.
    pub bottom_share: f32,
}

impl Layout {
    pub fn tabs(&self) -> impl Iterator<Item = Tab> {
        (self
            .left
            .iter()
            .chain([&self.centre])
            .chain(self.right)
            .chain(self.bottom))
        .flat_map(|group| group.iter().copied())
    }
}

impl Workspace {
    pub fn layout(self) -> Layout {
        match self {
            Self::Monster => Layout {
                left: &[&[Tab::Project], &[Tab::Rig]],
                centre: &[Tab::Monster, Tab::Arena],
                right: &[
                    &[Tab::Inspector, Tab::Meshes],
                    &[Tab::MonsterBudgets, Tab::Conformance],
                ],
                bottom: &[&[
                    Tab::Timeline,
                    Tab::Clips,
                    Tab::FrameData,
                    Tab::Problems,
                    Tab::Source,
                    Tab::Uses,
                    Tab::Changes,
                ]],
                bottom_share: 0.29,
            },
            Self::Campaign => Layout {
                left: &[&[Tab::Project]],
                centre: &[Tab::Graph],
                right: &[&[Tab::Inspector]],
                bottom: &[
                    &[Tab::Problems, Tab::Routes, Tab::Uses, Tab::Changes],
                    &[Tab::Source],
                ],
                bottom_share: 0.38,
            },
            Self::World => Layout {
                left: &[&[Tab::Project], &[Tab::Outliner]],
                centre: &[Tab::World],
                right: &[&[Tab::Inspector, Tab::WorldBudgets]],
                bottom: &[&[
                    Tab::Problems,
                    Tab::Assets,
                    Tab::Events,
                    Tab::Routes,
                    Tab::Source,
                    Tab::Uses,
                    Tab::Changes,
                ]],
                bottom_share: 0.22,
            },
        }
    }
}
