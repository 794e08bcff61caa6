//! Every command, declared once. Menus, the palette, tooltips and the shortcut list all read this.

use egui::{Key, KeyboardShortcut, Modifiers};
use egui_phosphor::regular as icon;

use crate::View;
use crate::state::{DocumentTab, Way, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    View,
    Monster,
    Campaign,
    World,
    Build,
    Surface,
    Organise,
    Play,
    Help,
}

impl Menu {
    pub const ALL: [Self; 11] = [
        Self::File,
        Self::Edit,
        Self::View,
        Self::Monster,
        Self::Campaign,
        Self::World,
        Self::Build,
        Self::Surface,
        Self::Organise,
        Self::Play,
        Self::Help,
    ];

    /// A workspace's own menu, and its commands, exist only in that workspace.
    pub fn shows_in(self, workspace: Workspace) -> bool {
        match self {
            Self::Monster => workspace == Workspace::Monster,
            Self::Campaign => workspace == Workspace::Campaign,
            Self::World | Self::Build | Self::Surface | Self::Organise => {
                workspace == Workspace::World
            }
            Self::Play => workspace != Workspace::Monster,
            _ => true,
        }
    }
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The group of the commands that would only clutter a menu.
const KEYS_ONLY: u8 = 9;

macro_rules! commands {
    ($($menu:ident { $($group:literal $name:ident $label:literal $icon:ident [$($modifiers:ident $key:ident),*])* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Command { $($($name,)*)* }

        impl Command {
            /// In menu order.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// Saved key bindings hold this, so it never changes.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$name => stringify!($name),)*)* }
            }

            pub fn label(self) -> &'static str {
                match self { $($(Self::$name => $label,)*)* }
            }

            pub fn icon(self) -> &'static str {
                match self { $($(Self::$name => icon::$icon,)*)* }
            }

            /// Its menu, and which group between separators it is in.
            pub fn place(self) -> (Menu, u8) {
                match self { $($(Self::$name => (Menu::$menu, $group),)*)* }
            }

            /// The first is the one that menus and tooltips show.
            pub fn default_shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $($(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)*)* }
            }
        }
    };
}

commands! {
    File {
        0 NewProject "New project…" FOLDER_PLUS [CTRL N]
        0 OpenProject "Open folder…" FOLDER_OPEN [CTRL O]
        1 NewDef "New def or world…" FILE_PLUS [CTRL_SHIFT N]
        1 NewLevel "New level…" HOUSE_LINE []
        1 NewMonster "New monster…" SKULL []
        1 Import "Import a model…" DOWNLOAD_SIMPLE [CTRL I]
        1 ImportAssets "Import an asset…" TRAY_ARROW_DOWN []
        1 ProjectSettings "Project settings" GEAR []
        2 Save "Save" FLOPPY_DISK [CTRL S]
        2 SaveAs "Save as…" FLOPPY_DISK_BACK []
        3 CloseTab "Close tab" X [CTRL W]
        3 Quit "Quit" SIGN_OUT [CTRL Q]
    }
    Edit {
        0 Undo "Undo" ARROW_U_UP_LEFT [CTRL Z]
        0 Redo "Redo" ARROW_U_UP_RIGHT [CTRL_SHIFT Z, CTRL Y]
        0 TakeBack "Take back the outside change" CLOCK_COUNTER_CLOCKWISE []
        1 Cut "Cut" SCISSORS [CTRL X]
        1 Copy "Copy" COPY_SIMPLE [CTRL C]
        1 Paste "Paste" CLIPBOARD [CTRL V]
        1 Duplicate "Duplicate" COPY [CTRL D]
        1 Delete "Delete" TRASH [NONE Delete]
        1 Deselect "Deselect" SELECTION_SLASH [NONE Escape]
        2 Rename "Rename" PENCIL_SIMPLE [NONE F2]
        2 GoToDefinition "Go to definition" ARROW_SQUARE_OUT [NONE F12]
        2 FindUses "Find uses" LINK [SHIFT F12]
        2 Find "Find in the source" MAGNIFYING_GLASS [CTRL F]
        2 Palette "Find file or command…" MAGNIFYING_GLASS [CTRL P]
    }
    View {
        0 MonsterWorkspace "Monster workspace" SKULL [CTRL Num1]
        0 CampaignWorkspace "Campaign workspace" GRAPH [CTRL Num2]
        0 WorldWorkspace "World workspace" CUBE [CTRL Num3]
        1 GoBack "Go back" ARROW_LEFT [ALT ArrowLeft]
        1 GoForward "Go forward" ARROW_RIGHT [ALT ArrowRight]
        1 NextTab "Next tab" CARET_RIGHT [CTRL Tab]
        1 PreviousTab "Previous tab" CARET_LEFT [CTRL_SHIFT Tab]
        1 MoveTabAside "Move the tab to the side" COLUMNS [CTRL Backslash]
        1 Maximise "Maximise or restore the pane" ARROWS_OUT [CTRL M]
        2 Frame "Frame selection" CORNERS_OUT [NONE F]
        2 ShowProblems "Show problems" WARNING_CIRCLE [CTRL_SHIFT M]
        2 ShowSource "Show source" CODE [CTRL U]
        2 OpenSource "Open the source in a tab" FILE_CODE [CTRL_SHIFT U]
        2 OpenTable "Open as a table" TABLE [CTRL_SHIFT T]
        2 OpenBestiary "Open the bestiary" SCALES [CTRL_SHIFT B]
        3 SwitchTheme "Switch theme" CIRCLE_HALF []
        3 ResetLayout "Reset layout" LAYOUT []
    }
    Monster {
        0 MoveTool "Move" ARROWS_OUT_CARDINAL [NONE W]
        0 RotateTool "Rotate" ARROWS_CLOCKWISE [NONE E]
        0 ScaleTool "Scale" RESIZE [NONE R]
        0 Mirror "Mirror to the other side" FLIP_HORIZONTAL [NONE M]
        0 Symmetry "Live symmetry" BUTTERFLY [NONE X]
        0 Shelf "Limbs and pieces" PUZZLE_PIECE [NONE B]
        0 FitColliders "Fit colliders to the body" BOUNDING_BOX []
        1 PoseMode "Pose mode" PERSON_SIMPLE_RUN [NONE P]
        1 PinFeet "Pin the feet while the body is posed" PUSH_PIN [SHIFT P]
        1 ShowGenerate "Generate a walk, an attack or a death" MAGIC_WAND [NONE G]
        1 SetKey "Key the selected joints, or the whole pose" KEY [NONE K]
        1 CopyPose "Copy pose" COPY_SIMPLE [SHIFT C]
        1 PastePose "Paste pose" CLIPBOARD [SHIFT V]
        1 MirrorPose "Mirror pose" ARROWS_LEFT_RIGHT [SHIFT M]
        2 Play "Play or pause" PLAY_PAUSE [NONE Space]
        2 PreviousFrame "Previous frame" CARET_LEFT [NONE Comma]
        2 NextFrame "Next frame" CARET_RIGHT [NONE Period]
        9 PreviousBoundary "Previous boundary" SKIP_BACK [NONE OpenBracket]
        9 NextBoundary "Next boundary" SKIP_FORWARD [NONE CloseBracket]
        9 BeforeBoundary "Just before the nearest boundary" ARROW_LINE_RIGHT []
        9 AtBoundary "At the nearest boundary" LINE_VERTICAL []
        9 AfterBoundary "Just after the nearest boundary" ARROW_LINE_LEFT []
        3 AttachModel "Attach a model from a file…" PAPERCLIP []
        3 EscapeMap "Show where the attack can be escaped" SNEAKER_MOVE [NONE V]
        3 ShowArena "Open the arena" SWORD []
        3 BorrowClips "Borrow clips from a file…" FILM_SLATE []
        3 NewVariant "New variant of this monster…" GIT_BRANCH []
        4 ExportToWeb "Export for the web…" GLOBE []
        4 ExportToGame "Export to the game…" GAME_CONTROLLER []
    }
    Campaign {
        0 InsertMission "Insert a mission after…" ROWS_PLUS_BOTTOM [NONE I]
        1 MonsterFromPawn "Make a monster of this NPC type" SKULL []
    }
    World {
        0 SelectTool "Select tool" CURSOR [NONE Q]
        0 TriggerTool "Trigger tool" LIGHTNING [NONE T]
        0 PortalTool "Portal tool" SIGN_IN [NONE P]
        0 LinkTool "Link path nodes" PATH [NONE L]
        1 Snap "Snap to the grid" MAGNET [NONE G]
        1 FinerGrid "Finer grid" GRID_NINE [NONE OpenBracket]
        1 CoarserGrid "Coarser grid" GRID_FOUR [NONE CloseBracket]
        1 ShowCollision "Show collision" WALL [NONE C]
        1 WorldLights "Use the world's own lights" SUN_DIM [NONE K]
        1 GradeColours "Apply the game's colour grade" PALETTE []
        1 AnimateSurfaces "Animate the world" WAVES [NONE N]
        1 MarksInPlay "Show the editor's marks in a playtest" EYE []
        1 ShowRoutes "Show proved routes and traps" FOOTPRINTS [NONE V]
        2 SelectAll "Select all" SELECTION_ALL [CTRL A]
        2 TurnQuarter "Turn by 90°" ARROW_COUNTER_CLOCKWISE [NONE R]
        2 TurnLeft "Turn left by 15°" ARROW_ARC_LEFT [NONE Comma]
        2 TurnRight "Turn right by 15°" ARROW_ARC_RIGHT [NONE Period]
        2 DropToFloor "Drop to the floor" ARROW_LINE_DOWN [NONE End]
        2 FitCollision "Fit a collision box to the mesh" BOUNDING_BOX []
        2 ShapeCollision "Give the mesh collision in its own shape" STACK [SHIFT C]
        2 PickArrival "Pick the portal's arrival point" MAP_PIN [NONE A]
        3 PerspectiveView "Perspective view" PERSPECTIVE [NONE Num1]
        3 TopView "Top view" ARROW_DOWN [NONE Num2]
        3 FrontView "Front view" ARROW_UP_RIGHT [NONE Num3]
        3 SideView "Side view" ARROW_RIGHT [NONE Num4]
        3 FourViews "Four views" SQUARES_FOUR [NONE Num5]
        9 NudgeLeft "Nudge left" ARROW_LEFT [NONE ArrowLeft]
        9 NudgeRight "Nudge right" ARROW_RIGHT [NONE ArrowRight]
        9 NudgeAway "Nudge away" ARROW_UP [NONE ArrowUp]
        9 NudgeNearer "Nudge nearer" ARROW_DOWN [NONE ArrowDown]
        9 NudgeUp "Nudge up" CARET_DOUBLE_UP [NONE PageUp]
        9 NudgeDown "Nudge down" CARET_DOUBLE_DOWN [NONE PageDown]
    }
    Build {
        0 BoxTool "Box tool" CUBE [NONE B]
        0 RoomTool "Room tool" HOUSE_LINE [NONE O]
        0 CorridorTool "Corridor tool" ARROW_ELBOW_UP_RIGHT [NONE H]
        0 OpeningTool "Doorway, window or hole tool" DOOR_OPEN [NONE D]
        0 StairsTool "Stairs tool" STAIRS [NONE S]
        0 WaterTool "Water tool" SWIMMING_POOL [NONE W]
        0 LadderTool "Ladder tool" LADDER_SIMPLE [NONE Y]
        1 PushTool "Push or pull tool" ARROWS_OUT_LINE_HORIZONTAL [NONE U]
        1 SplitTool "Split tool" KNIFE [NONE X]
        1 ArrayTool "Array tool" DOTS_NINE [NONE M]
        1 TerrainTool "Terrain tool" MOUNTAINS [NONE E]
        1 ScatterTool "Scatter tool" TREE_EVERGREEN [NONE Z]
        2 Hollow "Hollow" SQUARE_LOGO [SHIFT H]
        2 Merge "Merge" UNITE_SQUARE [NONE J]
        2 MirrorX "Mirror along X" FLIP_HORIZONTAL [SHIFT X]
        2 MirrorY "Mirror along Y" FLIP_VERTICAL [SHIFT Y]
        3 MessageRecipe "Recipe: a message" CHAT_TEXT []
        3 AmbushRecipe "Recipe: an ambush" SKULL []
        3 DestinationRecipe "Recipe: a place to reach" FLAG_CHECKERED []
        3 SecretRecipe "Recipe: a secret" TREASURE_CHEST []
        3 KeyGateRecipe "Recipe: a gate with a key" KEY []
        3 FightGateRecipe "Recipe: a gate after a fight" SWORD []
        9 AlignMinX "Line up at the least X" ALIGN_LEFT_SIMPLE []
        9 AlignCentreX "Line up at the middle X" ALIGN_CENTER_HORIZONTAL_SIMPLE []
        9 AlignMaxX "Line up at the greatest X" ALIGN_RIGHT_SIMPLE []
        9 DistributeX "Space out evenly along X" COLUMNS []
        9 AlignMinY "Line up at the least Y" ALIGN_TOP_SIMPLE []
        9 AlignCentreY "Line up at the middle Y" ALIGN_CENTER_VERTICAL_SIMPLE []
        9 AlignMaxY "Line up at the greatest Y" ALIGN_BOTTOM_SIMPLE []
        9 DistributeY "Space out evenly along Y" ROWS []
        9 AlignMinZ "Line up the bottoms" ALIGN_BOTTOM_SIMPLE []
        9 AlignCentreZ "Line up at the middle height" ALIGN_CENTER_VERTICAL_SIMPLE []
        9 AlignMaxZ "Line up the tops" ALIGN_TOP_SIMPLE []
        9 DistributeZ "Space out evenly in height" ROWS []
    }
    Organise {
        0 Group "Group…" FOLDER_SIMPLE_PLUS [CTRL G]
        0 Ungroup "Ungroup" FOLDER_SIMPLE_MINUS [CTRL_SHIFT G]
        0 LeaveGroup "Move out of the group" ARROW_BEND_UP_LEFT []
        1 SavePrefab "Save as a prefab…" STAMP []
        1 UpdatePrefab "Update all instances…" ARROWS_CLOCKWISE []
        2 Hide "Hide or show" EYE_SLASH [CTRL H]
        2 Isolate "Hide all else" CROSSHAIR_SIMPLE [CTRL J]
        2 ShowAll "Show all" EYE [CTRL_SHIFT H]
        2 Lock "Lock or unlock" LOCK_SIMPLE [CTRL L]
        2 UnlockAll "Unlock all" LOCK_SIMPLE_OPEN [CTRL_SHIFT L]
    }
    Surface {
        0 Eyedropper "Pick a texture from a face" EYEDROPPER [NONE I]
        0 ReplaceTexture "Replace a texture everywhere…" SWAP [CTRL R]
        0 StartTileset "Add the starting tiles" SQUARES_FOUR []
        1 PaintSelection "Paint the selection" PAINT_BUCKET [SHIFT P]
        2 AlignTexture "Align the texture" GRID_FOUR [SHIFT T]
        2 AlignEveryFace "Align the texture on every face" CUBE []
        2 AlignMainFace "Align the texture on the main face only" WALL []
        2 FitTexture "Fit the texture" FRAME_CORNERS [SHIFT F]
        3 LargerTexture "Larger texture" MAGNIFYING_GLASS_PLUS [NONE Equals]
        3 SmallerTexture "Smaller texture" MAGNIFYING_GLASS_MINUS [NONE Minus]
        3 TextureLeft "Nudge the texture left" ARROW_LEFT [SHIFT ArrowLeft]
        3 TextureRight "Nudge the texture right" ARROW_RIGHT [SHIFT ArrowRight]
        3 TextureUp "Nudge the texture up" ARROW_UP [SHIFT ArrowUp]
        3 TextureDown "Nudge the texture down" ARROW_DOWN [SHIFT ArrowDown]
    }
    Play {
        0 Playtest "Play from the start" PLAY [NONE F5]
        0 PlayFromCamera "Play from the camera" PERSON_SIMPLE_WALK [CTRL F5]
        0 Pause "Pause or go on" PAUSE [NONE F6]
        0 Step "Take one step" SKIP_FORWARD [NONE F7]
        0 StopPlaying "Stop playing" STOP [SHIFT F5]
        1 Prove "Prove the campaign" PATH [NONE F8]
        1 ProveWorld "Prove this world" MAP_TRIFOLD [SHIFT F8]
        1 WatchRoute "Watch the proved route" EYE [CTRL F8]
        1 ShowRouteList "Show the Routes panel" LIST_CHECKS []
        1 ShowLogic "Show the Logic panel" FLOW_ARROW []
        1 CancelProof "Cancel the proof" X []
        2 RunGame "Save and run in the game" GAME_CONTROLLER [NONE F9]
        2 RunGameFromCamera "Save and run in the game from the camera" VIDEO_CAMERA [CTRL F9]
        2 CompareWithGame "Compare with the game" SQUARE_SPLIT_HORIZONTAL []
        2 StopGame "Stop the game" STOP [SHIFT F9]
        2 ChooseGame "Choose the game's program…" GEAR []
    }
    Help {
        0 Welcome "Welcome" HAND_WAVING []
        0 Shortcuts "Shortcuts" KEYBOARD [NONE F1]
        1 About "About Ozforge" INFO []
    }
}

/// What the mouse does, for the shortcut list.
pub const GESTURES: &[(&str, &str)] = &[
    ("Look around", "Right-drag"),
    ("Fly", "Right-drag with W, A, S, D, Q, E"),
    ("Orbit", "Middle-drag or Alt+drag"),
    ("Pan", "Shift+middle-drag"),
    ("Zoom to the cursor", "Wheel"),
    ("Add to the selection", "Ctrl+click"),
    ("Select a range in a list", "Shift+click"),
    ("Open a viewport's menu", "Right-click"),
    ("Maximise a pane", "Double-click its tab"),
    ("Select missions in a box", "Shift+drag"),
    ("Duplicate keys in the timeline", "Alt+drag"),
    ("Complete a word in the source", "Ctrl+Space"),
    ("Change a number", "Drag its box sideways"),
    ("Cancel a drag", "Esc"),
];

impl Command {
    /// What can be done to anything that has a name.
    pub const ON_NAMES: [Self; 4] = [Self::Rename, Self::FindUses, Self::Duplicate, Self::Delete];

    /// What the menu of any viewport offers.
    pub const ON_SELECTION: [Self; 5] = [
        Self::Cut,
        Self::Copy,
        Self::Paste,
        Self::Duplicate,
        Self::Delete,
    ];

    pub fn is_in_menu(self, menu: Menu) -> bool {
        let (own_menu, group) = self.place();
        own_menu == menu && group != KEYS_ONLY
    }

    /// Whether some workspace offers both, so that they cannot have the same shortcut.
    pub(crate) fn shares_keys_with(self, other: Self) -> bool {
        Workspace::ALL.into_iter().any(|workspace| {
            self.place().0.shows_in(workspace) && other.place().0.shows_in(workspace)
        })
    }

    pub fn to_workspace(workspace: Workspace) -> Self {
        match workspace {
            Workspace::Monster => Self::MonsterWorkspace,
            Workspace::Campaign => Self::CampaignWorkspace,
            Workspace::World => Self::WorldWorkspace,
        }
    }

    /// Whether it has anything to act on in the tab that `view` is about.
    pub fn applies(self, view: &View<'_>) -> bool {
        let state = view.state;
        let (menu, group) = self.place();
        if state.is_first_person() && self.yields_to_the_player() {
            return false;
        }

        let is_world = matches!(view.tab, DocumentTab::World(_));
        let is_monster = view.stage().is_some();
        let has_items = view.selection().iter().any(|target| target.item.is_some());
        let is_source = matches!(view.tab, DocumentTab::Source(_));
        match self {
            Self::CloseTab => view.tab != DocumentTab::Graph,
            Self::GoBack => state.can_go(Way::Back),
            Self::GoForward => state.can_go(Way::Forward),
            Self::NextTab | Self::PreviousTab | Self::MoveTabAside => state.tabs().len() > 1,
            Self::Pause | Self::Step | Self::StopPlaying => state.playing.is_some(),
            Self::CancelProof => state.proving.is_some(),
            Self::StopGame => state.game.is_running,
            Self::PlayFromCamera | Self::RunGameFromCamera | Self::CompareWithGame => is_world,
            Self::Playtest if is_world => true,
            // With no mesh selected, it says what it needs.
            Self::ShapeCollision => is_world,
            Self::Cut | Self::Copy => (is_world || is_monster) && !is_source && has_items,
            Self::Paste => (is_world || is_monster) && !is_source,
            Self::Duplicate | Self::Delete => !view.selection().is_empty(),
            Self::TurnQuarter
            | Self::TurnLeft
            | Self::TurnRight
            | Self::DropToFloor
            | Self::FitCollision
            | Self::PickArrival => is_world && has_items,
            Self::Rename | Self::GoToDefinition | Self::FindUses => view.inspected().is_some(),
            Self::OpenSource => {
                let document = view.inspected().and_then(|it| view.files.get(it.file));
                !is_source && document.is_some_and(|document| document.is_text())
            }
            Self::InsertMission | Self::MonsterFromPawn => {
                view.tab == DocumentTab::Graph && !view.selection().is_empty()
            }
            Self::AttachModel => view.stage().is_some_and(|stage| {
                let element = view.inspected().and_then(|it| stage.element(it));
                element.is_some_and(|it| stage.monster().joint_of(it).is_some())
            }),
            Self::MoveTool
            | Self::RotateTool
            | Self::ScaleTool
            | Self::PoseMode
            | Self::EscapeMap => {
                matches!(view.tab, DocumentTab::Monster(_))
            }
            Self::PerspectiveView | Self::TopView | Self::FrontView | Self::SideView => {
                is_world || matches!(view.tab, DocumentTab::Monster(_))
            }
            _ if menu == Menu::World => is_world && (has_items || group != KEYS_ONLY),
            // The tools, which come first in their menu, and the recipes need no selection.
            _ if menu == Menu::Build => is_world && (has_items || matches!(group, 0 | 1 | 3)),
            Self::ShowAll | Self::UnlockAll => is_world,
            _ if menu == Menu::Organise => is_world && has_items,
            _ if menu == Menu::Surface => is_world && (has_items || group == 0),
            _ if menu == Menu::Monster => is_monster,
            _ => menu.shows_in(state.workspace),
        }
    }

    /// In a play, the letters, the arrows and Esc steer the player.
    fn yields_to_the_player(self) -> bool {
        match self {
            Self::WorldLights | Self::GradeColours | Self::MarksInPlay => false,
            Self::Frame | Self::Deselect | Self::Cut | Self::Copy | Self::Paste => true,
            _ => matches!(
                self.place().0,
                Menu::World | Menu::Build | Menu::Surface | Menu::Organise
            ),
        }
    }

    /// Whether it runs again while its key is held. A letter that flew the camera must not go on to pick a tool.
    pub fn repeats(self) -> bool {
        self.place().0 != Menu::Build && !matches!(self, Self::SelectTool | Self::PickArrival)
    }

    /// Whether its shortcut also works while text is being typed.
    pub fn interrupts_typing(self) -> bool {
        self.place().0 == Menu::File
            || matches!(
                self,
                Self::Palette
                    | Self::Find
                    | Self::MonsterWorkspace
                    | Self::CampaignWorkspace
                    | Self::WorldWorkspace
                    | Self::NextTab
                    | Self::PreviousTab
                    | Self::MoveTabAside
                    | Self::Maximise
                    | Self::OpenSource
            )
    }
}
