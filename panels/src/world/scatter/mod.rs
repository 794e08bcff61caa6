//! The scatter tool: strews a model over a floor or terrain, or rubs it out again.

mod options;

use egui::Ui;
use glam::{Vec2, Vec3};
use ozforge_core::ozone::props::{self, Scatter};
use ozforge_core::space::Bounds;
use ozforge_core::{ItemId, Refusal};

use super::aiming::Footing;
use super::stage::Stage;
use super::{ghost, overlay};
use crate::theme::{hue, tokens};
use crate::{Action, View, widgets};
use options::Mode;
pub(super) use options::ScatterOptions;

/// A floor this much higher or lower than the one under the pointer is another floor.
const SAME_FLOOR: f32 = 0.5;
/// How much room a model needs over its foot, so as not to be inside a brush.
const CLEARANCE: f32 = 0.3;
/// Nothing is put on terrain that rises more than this for each unit.
const MAX_SLOPE: f32 = 1.2;
/// Bounds the work when the pointer jumps toward the horizon.
const MAX_STEPS_PER_MOVE: f32 = 32.0;

enum Gesture {
    Brush(Scatter),
    Area {
        empty: Scatter,
        filled: Scatter,
    },
    RubOut {
        standing: Vec<(ItemId, Vec3)>,
        rubbed: Vec<ItemId>,
    },
}

#[derive(Default)]
pub(super) struct Scatterer {
    /// With where the brush last was, or where the rectangle began.
    gesture: Option<(Gesture, Footing)>,
}

impl Scatterer {
    /// Drops what is half done.
    pub fn cancel(&mut self) {
        self.gesture = None;
    }

    pub fn handle(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        options: &mut ScatterOptions,
    ) {
        let mode = if ui.input(|input| input.modifiers.command) {
            Mode::RubOut
        } else {
            options.mode
        };
        let hint = match mode {
            _ if stage.is_elevation() => "Scatter from above, or in perspective · Esc leaves",
            Mode::Brush => "Brush over a floor or terrain · Ctrl rubs out · Esc leaves",
            Mode::Area => "Drag a rectangle over a floor or terrain · Ctrl rubs out · Esc leaves",
            Mode::RubOut => "Brush over copies of the model to remove them · Esc leaves",
        };
        stage.view3d.hint(ui, hint);

        let floor_at = |pointer| {
            stage
                .footing(pointer)
                .filter(|it| it.on.is_some() && it.normal.z > 0.7)
        };
        if let Some(pointer) = stage.press(ui) {
            match begin(view, stage, options, mode, floor_at(pointer)) {
                Ok(gesture) => self.gesture = Some(gesture),
                Err(refusal) => view.refuse(refusal),
            }
        }

        let response = &stage.view3d.response;
        let pointer = ui
            .pointer_latest_pos()
            .filter(|_| self.gesture.is_some() || response.hovered());
        let floor = pointer.and_then(floor_at);
        if let Some((gesture, last)) = &mut self.gesture {
            if let Gesture::Area { empty, filled } = gesture {
                let on_plane = || stage.ray(pointer?).meet_plane(last.point, Vec3::Z);
                let on_same = floor.filter(|it| it.on == last.on).map(|it| it.point);
                if let Some(opposite) = on_same.or_else(on_plane) {
                    *filled = empty.clone();
                    fill_area(stage, filled, last, opposite.truncate());
                }
            } else if let Some(floor) = floor {
                gesture.sweep(stage, last.point.truncate(), &floor, options.radius());
                *last = floor;
            }
            gesture.paint(ui, stage);
        }
        if let Some(floor) = floor.filter(|_| mode != Mode::Area) {
            let color = if mode == Mode::RubOut {
                tokens(ui).error
            } else {
                hue::GREEN
            };
            stage.paint_ring(floor.point.truncate(), options.radius(), color, |at| {
                level_of(stage, &floor, at)
            });
        }

        if let Some((gesture, _)) = self
            .gesture
            .take_if(|_| !ui.input(|it| it.pointer.primary_down()))
        {
            gesture.commit(view, stage);
        }
    }
}

fn begin(
    view: &View<'_>,
    stage: &Stage<'_>,
    options: &mut ScatterOptions,
    mode: Mode,
    floor: Option<Footing>,
) -> Result<(Gesture, Footing), Refusal> {
    let refusal = |reason: &str| Refusal(reason.to_owned());
    let model = options.model(view, stage.file);
    let model = model.ok_or_else(|| refusal("the project has no model to scatter"))?;
    let floor = floor.ok_or_else(|| refusal("begin on a floor or on terrain"))?;
    options.keep(model);

    let scatter = || Scatter::begin(view.files, stage.file, model, options.settings);
    let gesture = match mode {
        Mode::Brush => Gesture::Brush(scatter()?),
        Mode::Area => Gesture::Area {
            empty: scatter()?,
            filled: scatter()?,
        },
        Mode::RubOut => {
            let mut standing = props::meshes_showing(view.files, stage.file, model);
            standing
                .retain(|&(id, _)| stage.scene.item(id).is_some() && !stage.scene.is_locked(id));
            Gesture::RubOut {
                standing,
                rubbed: Vec::new(),
            }
        }
    };
    Ok((gesture, floor))
}

/// The height of the floor or the terrain, as if it went on to `at`.
fn level_of(stage: &Stage<'_>, floor: &Footing, at: Vec2) -> f32 {
    let ground = floor.on.and_then(|id| stage.scene.ground(id));
    ground.map_or(floor.point.z, |ground| ground.height_near(at))
}

/// The height to stand on at `at`, if the floor or the terrain goes on there, is not too steep, and is clear.
fn standing_height(stage: &Stage<'_>, floor: &Footing, at: Vec2) -> Option<f32> {
    let ground = floor.on.and_then(|id| stage.scene.ground(id));
    let height = match ground {
        Some(ground) => ground
            .height_at(at)
            .filter(|_| ground.slope_at(at) <= MAX_SLOPE)?,
        None => {
            let found = stage
                .scene
                .floor_under(at.extend(floor.point.z + SAME_FLOOR), &[])?;
            Some(found).filter(|it| (it - floor.point.z).abs() <= SAME_FLOOR)?
        }
    };

    let foot = Bounds::between(at.extend(height + 0.05), at.extend(height + CLEARANCE));
    let near = stage.scene.touching(foot);
    let mut brushes = near.iter().filter_map(|(_, item)| item.brush());
    (!brushes.any(|brush| brush.bounds().touches(foot))).then_some(height)
}

fn fill_area(stage: &Stage<'_>, scatter: &mut Scatter, from: &Footing, opposite: Vec2) {
    const PIECES_OF_A_SIDE: u8 = 16;
    let start = from.point.truncate();
    scatter.cover([start, opposite], |at| standing_height(stage, from, at));

    let corners = [
        start,
        start.with_x(opposite.x),
        opposite,
        start.with_y(opposite.y),
        start,
    ];
    for side in corners.windows(2) {
        let point = |piece: u8| {
            let at = side[0].lerp(side[1], f32::from(piece) / f32::from(PIECES_OF_A_SIDE));
            ozforge_core::space::to_view(at.extend(level_of(stage, from, at)))
        };
        for piece in 0..PIECES_OF_A_SIDE {
            stage
                .view3d
                .line(point(piece), point(piece + 1), (1.75, hue::GREEN));
        }
    }
}

impl Gesture {
    /// Takes the brush from `from` to the floor's point.
    fn sweep(&mut self, stage: &Stage<'_>, from: Vec2, floor: &Footing, radius: f32) {
        let to = floor.point.truncate();
        let steps = (4.0 * from.distance(to) / radius).clamp(1.0, MAX_STEPS_PER_MOVE) as u8;
        for step in 0..=steps {
            let centre = from.lerp(to, f32::from(step) / f32::from(steps));
            let is_inside = |at: &Vec2| at.distance(centre) <= radius;
            match self {
                Self::Brush(scatter) => scatter.cover([centre - radius, centre + radius], |at| {
                    standing_height(stage, floor, Some(at).filter(is_inside)?)
                }),
                Self::RubOut { standing, rubbed } => {
                    let is_rubbed = |(id, origin): &mut (ItemId, Vec3)| {
                        let at = origin.truncate();
                        let level = level_of(stage, floor, at);
                        let heights = stage
                            .scene
                            .bounds_of(*id)
                            .map(|it| it.min.z - SAME_FLOOR..=it.max.z);
                        is_inside(&at) && heights.is_some_and(|it| it.contains(&level))
                    };
                    rubbed.extend(standing.extract_if(.., is_rubbed).map(|(id, _)| id));
                }
                Self::Area { .. } => {}
            }
        }
    }

    fn paint(&self, ui: &Ui, stage: &Stage<'_>) {
        let measure = match self {
            Self::Brush(scatter)
            | Self::Area {
                filled: scatter, ..
            } => {
                ghost::boxes(stage, &scatter.boxes(), hue::GREEN);
                let count = widgets::counted(scatter.count(), "model");
                format!("{count}, with room for {} more", scatter.spare())
            }
            Self::RubOut { rubbed, .. } => {
                let boxes: Vec<Bounds> = rubbed
                    .iter()
                    .filter_map(|&id| stage.scene.bounds_of(id))
                    .collect();
                ghost::boxes(stage, &boxes, tokens(ui).error);
                format!("Rub out {}", widgets::counted(rubbed.len(), "model"))
            }
        };
        overlay::paint_measure(ui, stage.view3d, &measure);
    }

    fn commit(self, view: &mut View<'_>, stage: &Stage<'_>) {
        let file = stage.file;
        match self {
            Self::Brush(scatter)
            | Self::Area {
                filled: scatter, ..
            } => {
                let has_run_out = scatter.has_run_out();
                // Selected, the models would be lost behind their own boxes.
                view.edit("Scatter", move |edit| {
                    edit.keeping_selection(|edit| scatter.commit(edit))
                });
                if has_run_out {
                    let note = "The world now has all the meshes of its budget, so some spots stayed empty";
                    view.actions.push(Action::Say(note.to_owned()));
                }
            }
            Self::RubOut { rubbed, .. } if rubbed.is_empty() => {
                view.refuse(Refusal(
                    "no copy of the chosen model stands there".to_owned(),
                ));
            }
            Self::RubOut { rubbed, .. } => {
                view.edit("Rub out", move |edit| props::rub_out(edit, file, &rubbed))
            }
        }
    }
}
