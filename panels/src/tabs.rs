//! The panels around the documents, and where each workspace puts them.

use egui::Ui;
use egui_phosphor::regular as icon;
use serde::{Deserialize, Serialize};

use crate::state::{DocumentTab, Workspace};
use crate::{
    Guarded, View, changes, history, inspector, monster, playtest, problems, project_tree,
};
use crate::{source, uses, world};

/// Which document a panel is about.
enum Subject {
    Focused,
    LatestWorld,
    LatestMonster,
}

impl Subject {
    fn tab(self, view: &View<'_>) -> DocumentTab {
        match self {
            Self::Focused => view.state.focused(),
            Self::LatestWorld => view.state.subject_of(view.files, Workspace::World),
            Self::LatestMonster => view.state.subject_of(view.files, Workspace::Monster),
        }
    }
}

macro_rules! tabs {
    ($($tab:ident $title:literal $icon:ident $subject:ident $field:ident: $panel:ty,)*) => {
        /// Saved layouts hold these names, so a name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Tab {
            /// The place of the document tabs. Older layouts have a viewport or the graph there.
            #[serde(alias = "Graph", alias = "World", alias = "Monster")]
            Documents,
            $($tab,)*
        }

        impl Tab {
            pub fn title(self) -> &'static str {
                match self { Self::Documents => "Documents", $(Self::$tab => $title,)* }
            }

            pub fn icon(self) -> &'static str {
                match self { Self::Documents => icon::FILES, $(Self::$tab => icon::$icon,)* }
            }
        }

        /// Each panel's own state, such as its search.
        #[derive(Default)]
        pub struct SidePanels { $(pub(crate) $field: Guarded<$panel>,)* }

        impl SidePanels {
            /// The documents are not among these: the window docks them itself.
            pub fn show(&mut self, tab: Tab, ui: &mut Ui, view: &mut View<'_>) {
                match tab {
                    Tab::Documents => {}
                    $(Tab::$tab => view.about(Subject::$subject.tab(view), |view| {
                        self.$field.show(ui, |panel, ui| panel.ui(ui, view));
                    }),)*
                }
            }
        }
    };
}

tabs! {
    Project "Project" FOLDERS Focused project: project_tree::ProjectTree,
    Inspector "Inspector" SLIDERS_HORIZONTAL Focused inspector: inspector::Inspector,
    Problems "Problems" WARNING_CIRCLE Focused problems: problems::Problems,
    Source "Source" CODE Focused source: source::Source,
    Uses "Uses" LINK Focused uses: uses::Uses,
    Changes "Changes" GIT_DIFF Focused changes: changes::Changes,
    History "History" CLOCK_COUNTER_CLOCKWISE Focused history: history::History,
    Events "Events" LIGHTNING Focused events: playtest::Events,
    Routes "Routes" PATH Focused routes: playtest::Routes,
    Logic "Logic" FLOW_ARROW Focused logic: crate::logic::LogicPanel,
    Game "Game" GAME_CONTROLLER Focused game: crate::game_output::GameOutput,
    Outliner "Outliner" LIST_BULLETS LatestWorld outliner: world::Outliner,
    WorldBudgets "Budgets" GAUGE LatestWorld world_budgets: world::Budgets,
    Assets "Assets" IMAGES LatestWorld assets: world::Assets,
    Rig "Rig" BONE LatestMonster rig: monster::RigTree,
    Timeline "Timeline" FILM_STRIP LatestMonster timeline: monster::Timeline,
    Clips "Clips" FILM_SLATE LatestMonster clips: monster::Clips,
    Generate "Generate" MAGIC_WAND LatestMonster generate: monster::Generate,
    Meshes "LOD" POLYGON LatestMonster meshes: monster::Meshes,
    FrameData "Frame data" TABLE LatestMonster frame_data: monster::FrameData,
    MonsterBudgets "Budgets" GAUGE LatestMonster monster_budgets: monster::Budgets,
    Conformance "Conformance" SEAL_CHECK LatestMonster conformance: monster::ConformancePanel,
}

/// A workspace's panels before anyone moves them. Each inner list is one group of tabs, and
/// the groups of a side are stacked.
pub struct Layout {
    pub left: &'static [&'static [Tab]],
    pub right: &'static [&'static [Tab]],
    /// Its groups stand side by side.
    pub bottom: &'static [&'static [Tab]],
    /// The share of the height that the bottom takes.
    pub bottom_share: f32,
}

impl Layout {
    pub fn tabs(&self) -> impl Iterator<Item = Tab> {
        let groups = self.left.iter().chain(self.right).chain(self.bottom);
        groups.flat_map(|group| group.iter().copied())
    }
}

impl Workspace {
    pub fn layout(self) -> Layout {
        match self {
            Self::Monster => Layout {
                left: &[&[Tab::Project], &[Tab::Rig]],
                right: &[
                    &[Tab::Inspector, Tab::Generate, Tab::Meshes],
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
                    Tab::History,
                ]],
                bottom_share: 0.32,
            },
            Self::Campaign => Layout {
                left: &[&[Tab::Project]],
                right: &[&[Tab::Inspector]],
                bottom: &[
                    &[
                        Tab::Problems,
                        Tab::Routes,
                        Tab::Logic,
                        Tab::Game,
                        Tab::Uses,
                        Tab::Changes,
                        Tab::History,
                    ],
                    &[Tab::Source],
                ],
                bottom_share: 0.38,
            },
            Self::World => Layout {
                left: &[&[Tab::Project], &[Tab::Outliner]],
                right: &[&[Tab::Inspector, Tab::WorldBudgets]],
                bottom: &[&[
                    Tab::Problems,
                    Tab::Assets,
                    Tab::Events,
                    Tab::Routes,
                    Tab::Logic,
                    Tab::Game,
                    Tab::Source,
                    Tab::Uses,
                    Tab::Changes,
                    Tab::History,
                ]],
                bottom_share: 0.22,
            },
        }
    }
}
