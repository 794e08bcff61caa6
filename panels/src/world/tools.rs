//! The tool that is in hand, and the switches of the world viewport.

use ozforge_core::ozone::{Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Target};

use super::arrays::ArrayOptions;
use super::building::{BuildOptions, Shape};
use super::recipes::{RecipeKind, RecipeTool};
use super::scatter::ScatterOptions;
use super::terrain::TerrainOptions;
use crate::state::{Change, DocumentTab, PlacesChange, Proved};
use crate::{Command, View};

pub(super) const GRID_SIZES: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// The tools of the rail, in groups: each with its command and its name.
pub(super) const RAIL: [&[(Command, &str, Tool)]; 6] = [
    &[(Command::SelectTool, "Select", Tool::Select)],
    &[
        (
            Command::BoxTool,
            "Box",
            Tool::Build(Shape::Brush(Kind::Box)),
        ),
        (Command::RoomTool, "Room", Tool::Build(Shape::Room)),
        (
            Command::CorridorTool,
            "Corridor",
            Tool::Build(Shape::Corridor),
        ),
        (Command::OpeningTool, "Opening", Tool::Build(Shape::Opening)),
        (Command::StairsTool, "Stairs", Tool::Build(Shape::Stairs)),
        (Command::WaterTool, "Water", Tool::Build(Shape::Water)),
        (Command::LadderTool, "Ladder", Tool::Build(Shape::Ladder)),
    ],
    &[
        (Command::PushTool, "Push or pull", Tool::Push),
        (Command::SplitTool, "Split", Tool::Build(Shape::Split)),
        (Command::ArrayTool, "Array", Tool::Array),
    ],
    &[
        (Command::TerrainTool, "Terrain", Tool::Terrain),
        (Command::ScatterTool, "Scatter", Tool::Scatter),
    ],
    &[
        (Command::TriggerTool, "Trigger", Tool::Place(Kind::Trigger)),
        (Command::PortalTool, "Portal", Tool::Place(Kind::Portal)),
        (Command::LinkTool, "Link", Tool::Link),
    ],
    RECIPES,
];

#[rustfmt::skip]
pub(super) const RECIPES: &[(Command, &str, Tool)] = &[
    (Command::MessageRecipe, "Message", Tool::Recipe(RecipeKind::Message)),
    (Command::AmbushRecipe, "Ambush", Tool::Recipe(RecipeKind::Ambush)),
    (Command::DestinationRecipe, "Place to reach", Tool::Recipe(RecipeKind::Destination)),
    (Command::SecretRecipe, "Secret", Tool::Recipe(RecipeKind::Secret)),
    (Command::KeyGateRecipe, "Gate with a key", Tool::Recipe(RecipeKind::KeyGate)),
    (Command::FightGateRecipe, "Gate after a fight", Tool::Recipe(RecipeKind::FightGate)),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    /// Adds one entity or volume, and is then put down.
    Place(Kind),
    /// Stays in hand.
    Build(Shape),
    /// Drags any face of any box.
    Push,
    /// Repeats the selection.
    Array,
    /// Drags out a heightmap, and then shapes and paints it.
    Terrain,
    /// Strews a model over a surface.
    Scatter,
    /// Drags from one path node to the next.
    Link,
    /// Takes the places of a piece of story, and then asks the rest.
    Recipe(RecipeKind),
    /// Picks, in the world `within`, where a portal of another world lets the player out.
    Arrival {
        portal: Target,
        within: FileId,
    },
}

impl Tool {
    /// The tool that adds a line of this kind.
    pub fn for_kind(kind: Kind) -> Self {
        if kind.schema().is_brush() && placing::is_drawn(kind) {
            Self::Build(Shape::Brush(kind))
        } else if kind == Kind::Heightmap {
            Self::Terrain
        } else {
            Self::Place(kind)
        }
    }
}

pub struct Tools {
    pub(super) tool: Tool,
    /// The def, world or type that was chosen for what is being placed.
    pub name: Option<String>,
    pub shows_collision: bool,
    /// By the world's own lights, while editing.
    pub is_lit: bool,
    /// A play has a switch of its own, since it starts as the game looks.
    pub is_play_lit: bool,
    pub is_graded: bool,
    pub is_animated: bool,
    /// Volumes, outlines, icons and routes.
    pub shows_marks_in_play: bool,
    pub hides_routes: bool,
    pub(super) building: BuildOptions,
    pub(super) array: ArrayOptions,
    pub(super) question: Option<super::asking::AssetQuestion>,
    pub(super) copied: Option<super::pasting::Copied>,
    pub(super) terrain: TerrainOptions,
    pub(super) scatter: ScatterOptions,
    pub(super) recipe: RecipeTool,
    pub(super) snaps: bool,
    /// An index into [`GRID_SIZES`].
    pub(super) grid: usize,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            name: None,
            shows_collision: false,
            is_lit: false,
            is_play_lit: true,
            is_graded: true,
            is_animated: false,
            shows_marks_in_play: false,
            hides_routes: false,
            building: BuildOptions::default(),
            array: ArrayOptions::default(),
            question: None,
            copied: None,
            terrain: TerrainOptions::default(),
            scatter: ScatterOptions::default(),
            recipe: RecipeTool::default(),
            snaps: true,
            grid: 3,
        }
    }
}

impl Tools {
    pub fn grid(&self) -> f32 {
        GRID_SIZES[self.grid]
    }

    /// 0 with snapping off.
    pub fn snap(&self) -> f32 {
        if self.snaps { self.grid() } else { 0.0 }
    }

    pub(super) fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.name = None;
        self.recipe = RecipeTool::default();
    }

    /// Stops picking an arrival, and goes back to the portal's own world.
    pub(super) fn end_arrival(&mut self, view: &mut View<'_>, portal: Target) {
        self.choose(Tool::Select);
        view.change(Change::Focus(DocumentTab::World(portal.file)));
    }

    /// Whether Esc has a tool or a held asset to put down, before it deselects.
    pub fn is_in_use(&self, view: &View<'_>) -> bool {
        self.tool != Tool::Select
            || view.state.held_asset.is_some()
            || view.state.paints.is_sampling
            || view.state.places.awaited.is_some()
    }

    /// The proof that is drawn into the world.
    pub(super) fn shown_proof<'a>(&self, view: &View<'a>, world: FileId) -> Option<&'a Proved> {
        view.state
            .proofs
            .of_world(world)
            .filter(|_| !self.hides_routes)
    }

    /// `None` for a command that is no switch.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::Snap => Some(self.snaps),
            Command::ShowCollision => Some(self.shows_collision),
            Command::ShowRoutes => Some(!self.hides_routes),
            Command::WorldLights => Some(self.is_lit),
            Command::GradeColours => Some(self.is_graded),
            Command::MarksInPlay => Some(self.shows_marks_in_play),
            Command::AnimateSurfaces => Some(self.is_animated),
            _ => None,
        }
    }

    /// Whether lines of this kind stand somewhere in the world.
    pub fn has_place(kind: Kind) -> bool {
        !matches!(kind, Kind::LevelInfo | Kind::Weather)
    }

    pub fn run(&mut self, command: Command, view: &mut View<'_>) {
        let mut on_the_rail = RAIL.into_iter().flatten();
        if let Some(&(.., tool)) = on_the_rail.find(|(own, ..)| *own == command) {
            view.change(Change::HoldAsset(None));
            view.change(Change::Places(PlacesChange::Await(None)));
            return self.choose(tool);
        }
        match command {
            Command::Copy | Command::Cut => {
                self.copied = super::pasting::Copied::of_selection(view)
            }
            Command::Snap => self.snaps = !self.snaps,
            Command::ShowCollision => self.shows_collision = !self.shows_collision,
            Command::ShowRoutes => self.hides_routes = !self.hides_routes,
            Command::WorldLights if view.state.is_first_person() => {
                self.is_play_lit = !self.is_play_lit
            }
            Command::GradeColours => self.is_graded = !self.is_graded,
            Command::MarksInPlay => self.shows_marks_in_play = !self.shows_marks_in_play,
            Command::WorldLights => self.is_lit = !self.is_lit,
            Command::AnimateSurfaces => self.is_animated = !self.is_animated,
            Command::CoarserGrid => self.grid = (self.grid + 1).min(GRID_SIZES.len() - 1),
            Command::FinerGrid => self.grid = self.grid.saturating_sub(1),
            Command::Deselect => {
                view.change(Change::HoldAsset(None));
                match self.tool {
                    Tool::Arrival { portal, .. } => self.end_arrival(view, portal),
                    _ => self.choose(Tool::Select),
                }
            }
            _ => {}
        }
    }

    /// Adds an item, and a def for a trigger that has none yet.
    pub fn place(&mut self, view: &mut View<'_>, file: FileId, kind: Kind, place: Bounds) {
        let name = self.name.take();
        self.question = super::asking::AssetQuestion::about(file, kind, place);
        if self.question.is_some() {
            return self.choose(Tool::Select);
        }
        if kind == Kind::Trigger && super::new_trigger::is_wanted(view, file, name.as_deref()) {
            super::new_trigger::ask(view, file, place);
            return self.choose(Tool::Select);
        }
        view.edit(format!("Add {}", kind.schema().keyword), move |edit| {
            placing::place(edit, file, kind, name.as_deref(), place)
        });
        self.choose(Tool::Select);
    }
}
