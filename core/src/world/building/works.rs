//! A plan while it is being drawn up: boxes are cut and added as plain geometry, and become lines at the end.

use glam::Vec3;

use super::Plan;
use super::boxes::{self, SAME, grown, subtract, tidied};
use super::site::{Site, Standing};
use crate::base::Refusal;
use crate::base::number::{shortest, tidy};
use crate::base::space::Bounds;
use crate::format::ozone::flags::UNDRAWN;
use crate::format::ozone::{Item, line_key};
use crate::refuse;
use crate::world::alignment::{Coverage, Layout, Mapping, faces_of};
use crate::world::collision::overlap;
use crate::world::costs::draw_calls;
use crate::world::texturing::Picture;

/// No builder makes a box thinner than this.
pub(super) const MIN_THICKNESS: f32 = 0.1;
/// Cutting more brushes at once would be a slip of the hand.
const MAX_CUT: usize = 200;

/// What a new box is, which decides its picture and the faces that it looks right on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Floor,
    /// It is seen from this side.
    Wall(Vec3),
    Ceiling,
    Step,
    Rung,
}

struct Cut<'a> {
    original: &'a Standing,
    pieces: Vec<Bounds>,
}

pub(super) struct Works<'a> {
    pub site: &'a Site,
    cuts: Vec<Cut<'a>>,
    new_boxes: Vec<(Bounds, Part)>,
    plan: Plan,
    spare_per_face: usize,
}

impl<'a> Works<'a> {
    pub fn on(site: &'a Site) -> Self {
        Self {
            site,
            cuts: Vec::new(),
            new_boxes: Vec::new(),
            plan: Plan::default(),
            spare_per_face: site.spare_per_face,
        }
    }

    fn cut_of(&mut self, standing: &'a Standing) -> Result<&mut Cut<'a>, Refusal> {
        standing.require_plain()?;
        let known = self
            .cuts
            .iter()
            .position(|it| it.original.id == standing.id);
        if known.is_none() && self.cuts.len() == MAX_CUT {
            refuse!("that would change more than {MAX_CUT} brushes at once");
        }

        let index = known.unwrap_or_else(|| {
            self.cuts.push(Cut {
                original: standing,
                pieces: vec![standing.bounds],
            });
            self.cuts.len() - 1
        });
        Ok(&mut self.cuts[index])
    }

    /// Takes `hole` out of each of the brushes.
    pub fn cut(&mut self, brushes: &[&'a Standing], hole: Bounds) -> Result<(), Refusal> {
        let hole = tidied(hole);
        let mut opening = None;
        for &standing in brushes {
            let Some(removed) = overlap(standing.bounds, hole) else {
                continue;
            };
            let cut = self.cut_of(standing)?;
            let pieces = cut.pieces.iter().flat_map(|&it| subtract(it, hole));
            cut.pieces = boxes::joined(pieces.collect());
            opening = Some(removed.union(opening.unwrap_or(removed)));
        }
        self.plan.openings.extend(opening);
        Ok(())
    }

    pub fn is_cut(&self, standing: &Standing) -> bool {
        self.cuts.iter().any(|cut| cut.original.id == standing.id)
    }

    /// Marks a space whose sides show, so that they get the texture right.
    pub fn note_opening(&mut self, opening: Bounds) {
        self.plan.openings.push(opening);
    }

    /// Puts other boxes in the brush's place.
    pub fn reshape(&mut self, standing: &'a Standing, pieces: Vec<Bounds>) -> Result<(), Refusal> {
        self.cut_of(standing)?.pieces = pieces;
        Ok(())
    }

    /// The plain solid boxes that touch `area`, as the plan leaves them so far.
    pub fn solids(&self, area: Bounds) -> Vec<Bounds> {
        let mut solids = Vec::new();
        for standing in self.site.touching(area) {
            let is_drawn = standing.item.get(line_key::FLAGS) & UNDRAWN == 0;
            match self.cuts.iter().find(|it| it.original.id == standing.id) {
                Some(cut) => solids.extend(&cut.pieces),
                None if standing.is_plain() && standing.is_solid() && is_drawn => {
                    solids.push(standing.bounds);
                }
                None => {}
            }
        }
        solids.extend(self.new_boxes.iter().map(|(bounds, _)| bounds));
        solids.retain(|solid| solid.touches(area));
        solids
    }

    /// Slivers are left out.
    pub fn add(&mut self, pieces: impl IntoIterator<Item = Bounds>, part: Part) {
        for piece in pieces {
            if piece.size().min_element() > MIN_THICKNESS - SAME {
                self.new_boxes.push((tidied(piece), part));
            }
        }
    }

    pub fn add_line(&mut self, line: &str) -> Result<(), Refusal> {
        self.plan.added.push(read(line)?);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Plan, Refusal> {
        self.join_across_cuts();
        for cut in std::mem::take(&mut self.cuts) {
            let pieces = cut.pieces.iter().map(|&it| self.piece(cut.original, it));
            let pieces = pieces.collect::<Result<_, _>>()?;
            self.plan.replaced.push((cut.original.id, pieces));
        }

        let mut added = Vec::new();
        for (bounds, part) in std::mem::take(&mut self.new_boxes) {
            added.push(self.new_box(bounds, part)?);
        }
        self.plan.added.splice(..0, added);
        Ok(self.plan)
    }

    /// An opening across the seam of two like boxes needs only one lintel.
    fn join_across_cuts(&mut self) {
        for later in 1..self.cuts.len() {
            let (earlier, rest) = self.cuts.split_at_mut(later);
            let later = &mut rest[0];
            for cut in earlier.iter_mut() {
                if !look_alike(&cut.original.item, &later.original.item) {
                    continue;
                }
                later
                    .pieces
                    .retain(|&piece| !join_into(&mut cut.pieces, piece));
            }
        }
    }

    /// A copy of the original's line, with the texture lying where it lay.
    fn piece(&mut self, original: &Standing, bounds: Bounds) -> Result<Item, Refusal> {
        let is_cut_thin = |axis: usize| {
            let size = bounds.size()[axis];
            size < MIN_THICKNESS - SAME && size < original.bounds.size()[axis] - SAME
        };
        if let Some(axis) = (0..3).find(|&axis| is_cut_thin(axis)) {
            let thickness = shortest(tidy(bounds.size()[axis]));
            refuse!(
                "that would leave a sliver {thickness} thick; go right to the edge, or stay {MIN_THICKNESS} from it"
            );
        }

        let mut piece = original.item.resized(tidied(bounds))?;
        let Some(layout) = self.layout_of_piece(original, &piece) else {
            return Ok(piece);
        };
        // The game picks a picture by a box's height, unless the line names one.
        if let (Some(old), Some(new)) = (picture_of(&original.item), picture_of(&piece))
            && old != new
        {
            piece = with_picture(&piece, &old)?;
        }
        self.textured(&piece, &layout)
    }

    /// `None` if the original shows no texture.
    fn layout_of_piece(&self, original: &Standing, piece: &Item) -> Option<Layout> {
        let item = &original.item;
        let is_textured = self.site.has_tileset
            || item.is_written(line_key::SLOT.name())
            || !item.scan.kwargs.is_empty();
        if !is_textured || item.get(line_key::FLAGS) & UNDRAWN != 0 {
            return None;
        }

        let old_layout = item.layout()?;
        let old_mappings = item.mappings()?;
        let old_faces = faces_of(&item.brush()?)?;
        let faces = faces_of(&piece.brush()?)?;

        let mut layout = Layout::of(old_layout.base);
        for (index, face) in faces.iter().enumerate() {
            let old = old_faces[index];
            let has_stayed = (face.centre - old.centre).dot(face.normal).abs() < SAME;
            let outside = face.centre + face.normal * 2.0 * SAME;
            if has_stayed && self.shows(old.is_broad(), original, face.normal) {
                layout.exact[index] = Some(old_mappings[index]);
            } else if has_stayed {
                layout.exact[index] = old_layout.exact[index];
            } else if self.borders_an_opening(outside, piece, face.normal) {
                layout.exact[index] = Some(old_layout.base);
            }
        }
        Some(layout)
    }

    /// The underside of a floor is not worth the draw calls. That of a ceiling is.
    fn shows(&self, is_broad: bool, original: &Standing, normal: Vec3) -> bool {
        let underside = original.bounds.centre().with_z(original.bounds.min.z - 1.0);
        is_broad && (normal.z > -0.5 || self.site.floor_under(underside).is_some())
    }

    /// Whether part of a face, just outside which `outside` lies, is bared by an opening.
    fn borders_an_opening(&self, outside: Vec3, piece: &Item, normal: Vec3) -> bool {
        let Some(bounds) = piece.bounds() else {
            return false;
        };
        let axis = normal.abs().max_position();
        let skin = boxes::spanning(
            bounds,
            axis,
            outside[axis],
            outside[axis] + normal[axis] * 0.01,
        );
        self.plan
            .openings
            .iter()
            .any(|&it| overlap(it, skin).is_some())
    }

    fn new_box(&mut self, bounds: Bounds, part: Part) -> Result<Item, Refusal> {
        let picture = match part {
            Part::Floor | Part::Step | Part::Rung => &self.site.floor_picture,
            Part::Wall(_) | Part::Ceiling => &self.site.wall_picture,
        };
        let Some(picture) = picture else {
            return box_line(bounds, 0);
        };

        // Only a box's +X or +Y side can be its main face, so a wall that faces the other way is turned round.
        let is_turned = matches!(part, Part::Wall(facing) if facing.element_sum() < 0.0);
        let item = with_picture(&box_line(bounds, if is_turned { 180 } else { 0 })?, picture)?;
        let mapping = Mapping::square(self.site.tile);
        let mut layout = Layout::of(mapping);
        if part == Part::Step
            && let Some(faces) = item.brush().as_ref().and_then(faces_of)
        {
            layout.exact = faces.map(|face| (face.normal.z > -0.5).then_some(mapping));
        }
        self.textured(&item, &layout)
    }

    /// Gives single faces their own values while the budget allows.
    fn textured(&mut self, item: &Item, layout: &Layout) -> Result<Item, Refusal> {
        let exact = item.with_layout(layout, Coverage::BroadFaces)?;
        if draw_calls(&exact) <= 1.0 {
            return Ok(exact);
        }
        if self.spare_per_face > 0 {
            self.spare_per_face -= 1;
            return Ok(exact);
        }
        self.plan.is_over_budget = true;
        item.with_layout(layout, Coverage::MainFace)
    }
}

/// Returns whether `piece` could be made one with any of the others.
fn join_into(others: &mut [Bounds], piece: Bounds) -> bool {
    for other in others {
        if let Some(both) = boxes::join(*other, piece) {
            *other = both;
            return true;
        }
    }
    false
}

fn look_alike(a: &Item, b: &Item) -> bool {
    picture_of(a) == picture_of(b)
        && a.finish(None) == b.finish(None)
        && a.get(line_key::MATERIAL) == b.get(line_key::MATERIAL)
}

fn picture_of(item: &Item) -> Option<Picture> {
    Some(item.skin(item.brush()?.solid, None)?.picture)
}

fn with_picture(item: &Item, picture: &Picture) -> Result<Item, Refusal> {
    match picture {
        Picture::Slot(slot) => item.with(line_key::SLOT.name(), Some(&slot.to_string())),
        Picture::Path(path) => item.with(line_key::TEX.name(), Some(path)),
        Picture::Material(name) => item.with(line_key::MATERIAL.name(), Some(name)),
    }
}

fn read(line: &str) -> Result<Item, Refusal> {
    match Item::read(line.as_bytes()) {
        Some(item) if item.bounds().is_some() => Ok(item),
        Some(_) | None => refuse!("that is too far from the origin"),
    }
}

/// Numbers for a line, with spaces between them.
pub(crate) fn spaced(point: Vec3) -> String {
    point.to_array().map(|it| shortest(tidy(it))).join(" ")
}

pub(super) fn box_text(bounds: Bounds, turn_degrees: u16) -> String {
    let size = bounds.size();
    let height_before_depth = Vec3::new(size.x, size.z, size.y);
    format!(
        "add box {} {} {turn_degrees}",
        spaced(bounds.centre()),
        spaced(height_before_depth)
    )
}

fn box_line(bounds: Bounds, turn_degrees: u16) -> Result<Item, Refusal> {
    read(&box_text(bounds, turn_degrees))
}

impl Site {
    /// A new brush with the picture for its place, at the size of all textures and in line with the world.
    pub fn dressed(&self, brush: &Item) -> Result<Item, Refusal> {
        let is_slab = brush
            .bounds()
            .is_some_and(|it| it.size().z <= self.measures.thickness);
        let picture = if is_slab {
            &self.floor_picture
        } else {
            &self.wall_picture
        };
        let Some(picture) = picture else {
            return Ok(brush.clone());
        };
        let coverage = if self.spare_per_face > 0 {
            Coverage::BroadFaces
        } else {
            Coverage::MainFace
        };
        with_picture(brush, picture)?.aligned(self.tile, coverage)
    }
}

/// `area`, a hair larger, to find what only touches it.
pub(super) fn around(area: Bounds) -> Bounds {
    grown(area, Vec3::splat(2.0 * SAME))
}
