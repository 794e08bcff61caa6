//! Splitting, hollowing and merging boxes.

use glam::Vec3;

use super::boxes::{self, SAME, grown, spanning, subtract, subtract_all};
use super::works::Works;
use super::{Plan, Site};
use crate::base::space::Bounds;
use crate::base::{ItemId, Refusal};
use crate::refuse;

/// Finding the fewest boxes for more than this at once would take too long.
const MAX_MERGED: usize = 200;

impl Site {
    /// Makes two boxes of one, which meet at `at` along the axis.
    pub fn split(&self, brush: ItemId, axis: usize, at: f32) -> Result<Plan, Refusal> {
        let standing = self.brush(brush)?;
        standing.require_plain()?;
        let whole = standing.bounds;
        if at < whole.min[axis] + SAME || at > whole.max[axis] - SAME {
            refuse!("that is the edge of the box");
        }

        let halves = [whole.min[axis], whole.max[axis]].map(|end| spanning(whole, axis, end, at));
        let mut works = Works::on(self);
        works.reshape(standing, halves.to_vec())?;
        works.finish()
    }

    /// Makes each box a closed shell with the same outside.
    pub fn hollow(&self, brushes: &[ItemId]) -> Result<Plan, Refusal> {
        let thickness = self.measures.thickness;
        let mut works = Works::on(self);
        for standing in self.selected(brushes)? {
            standing.require_plain()?;
            if standing.bounds.size().min_element() <= 2.0 * thickness + SAME {
                refuse!(
                    "a box must be over {} each way to have an inside",
                    2.0 * thickness
                );
            }

            // Floor and ceiling come first, so that they run under and over the walls.
            let outside = standing.bounds;
            let inside = grown(outside, Vec3::splat(-thickness));
            let mut pieces = vec![
                spanning(outside, 2, outside.min.z, inside.min.z),
                spanning(outside, 2, inside.max.z, outside.max.z),
            ];
            pieces.extend(subtract(
                spanning(outside, 2, inside.min.z, inside.max.z),
                inside,
            ));
            works.reshape(standing, pieces)?;
            works.note_opening(inside);
        }
        works.finish()
    }

    /// Fills the same volume with fewer boxes, which look like the largest of them.
    pub fn merge(&self, brushes: &[ItemId]) -> Result<Plan, Refusal> {
        let selected = self.selected(brushes)?;
        if selected.len() > MAX_MERGED {
            refuse!("select at most {MAX_MERGED} boxes to merge");
        }
        for standing in &selected {
            standing.require_plain()?;
        }

        let all: Vec<Bounds> = selected.iter().map(|it| it.bounds).collect();
        let whole = all.iter().copied().fold(all[0], Bounds::union);
        let merged = if subtract_all(whole, all.iter().copied()).is_empty() {
            vec![whole]
        } else {
            boxes::joined(all.clone())
        };
        if merged.len() == all.len() {
            refuse!("no two of these boxes fill one box together");
        }

        let volume = |bounds: Bounds| bounds.size().element_product();
        let mut works = Works::on(self);
        for piece in merged
            .into_iter()
            .filter(|piece| !all.contains(piece) || *piece == whole)
        {
            let is_within = |bounds: Bounds| (0..3).all(|axis| boxes::spans(piece, bounds, axis));
            let mut parts: Vec<_> = selected.iter().filter(|it| is_within(it.bounds)).collect();
            parts.sort_by(|a, b| volume(b.bounds).total_cmp(&volume(a.bounds)));
            for (index, part) in parts.into_iter().enumerate() {
                let pieces = if index == 0 { vec![piece] } else { Vec::new() };
                works.reshape(part, pieces)?;
            }
        }
        works.finish()
    }

    fn selected(&self, ids: &[ItemId]) -> Result<Vec<&super::site::Standing>, Refusal> {
        let brushes = self.brushes_among(ids);
        if brushes.is_empty() {
            refuse!("select a box first");
        }
        Ok(brushes)
    }
}
