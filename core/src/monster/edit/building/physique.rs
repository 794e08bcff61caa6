//! The measures of a body at rest, by which new limbs are placed and sized.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::sketch::Anchor;
use crate::base::space::Bounds;
use crate::format::monster::{Element, Monster, Part};
use crate::monster::animate::MonsterRig;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::body::outline::Outline;
use crate::monster::edit::mirror::side_of;
use crate::monster::frames::frame;

/// The thickness, in metres, of a body that has nothing to measure.
const USUAL_GIRTH: f32 = 0.5;
/// What grows on a thin joint is sized as if that had this share of the body's girth.
const MIN_GIRTH_SHARE: f32 = 0.35;

/// A place on the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub joint: usize,
    /// On the surface, at rest. Without it, a piece goes where it suits the joint.
    pub point: Option<Vec3>,
    /// The part that was taken hold of.
    pub part: Option<usize>,
}

impl Site {
    pub fn on(joint: usize) -> Self {
        Self {
            joint,
            point: None,
            part: None,
        }
    }
}

/// It is measured once, and serves for as long as a drag lasts.
#[derive(Debug)]
pub struct Physique {
    pub(super) rest: MonsterRig,
    /// By joint, the outermost points of what it carries, in the monster's space.
    pub(super) flesh: Vec<Vec<Vec3>>,
}

impl Physique {
    pub fn of(rig: &MonsterRig) -> Self {
        let rest = rig.at_rest();
        let frames = rest.skeleton().matrices(&rest.skeleton().rest);
        let mut flesh = Vec::new();
        for pieces in Outline::of(&rest).by_joint {
            let mut points = Vec::new();
            for piece in pieces {
                let frame = frames[piece.frame];
                points.extend(piece.points.iter().map(|&it| frame.transform_point3(it)));
            }
            flesh.push(points);
        }
        Self { rest, flesh }
    }

    /// With a [`MonsterRig`] at hand, [`Self::of`] saves building the meshes.
    pub fn of_monster(monster: &Monster) -> Self {
        Self::of(&MonsterRig::new(Arc::new(monster.clone())))
    }

    /// The place at rest of a point on an element of the same body in some pose.
    pub fn site_at(&self, posed: &MonsterRig, element: Element, point: Vec3) -> Option<Site> {
        let monster = self.rest.monster();
        let joint = monster.joint_index(monster.joint_of(element)?)?;
        let to_rest = self.frame(joint) * posed.joint_matrices().get(joint)?.inverse();
        let part = match element {
            Element::Part(part) => Some(part),
            _ => None,
        };
        Some(Site {
            joint,
            point: Some(to_rest.transform_point3(point)),
            part,
        })
    }

    pub(super) fn frame(&self, joint: usize) -> Mat4 {
        self.rest.joint_matrices()[joint]
    }

    pub(super) fn position(&self, joint: usize) -> Vec3 {
        self.frame(joint).w_axis.truncate()
    }

    pub(super) fn id(&self, joint: usize) -> &str {
        &self.rest.monster().rig.joints[joint].id
    }

    pub(super) fn anchor(&self, joint: usize) -> Anchor {
        Anchor {
            id: self.id(joint).to_owned(),
            frame: self.frame(joint),
        }
    }

    /// 1 for a joint whose id says left, and -1 for right.
    pub(super) fn side(&self, joint: usize) -> Option<f32> {
        side_of(self.id(joint)).map(|side| if side == "l" { 1.0 } else { -1.0 })
    }

    pub(super) fn limb(&self, kind: LimbKind) -> Option<&Limb> {
        self.rest.limbs().iter().find(|limb| limb.kind == kind)
    }

    pub(super) fn kind_at(&self, joint: usize) -> Option<LimbKind> {
        self.rest.limb_of(joint).map(|limb| limb.kind)
    }

    fn largest_part(&self, joint: usize) -> Option<&Part> {
        let parts = self.rest.monster().rig.parts.iter();
        parts
            .filter(|part| part.joint == self.id(joint))
            .max_by(|a, b| {
                a.size
                    .element_product()
                    .total_cmp(&b.size.element_product())
            })
    }

    /// The box around the main mass on a joint, without its spikes and plates.
    pub(super) fn bulk(&self, joint: usize) -> Option<Bounds> {
        let is_bound = self.rest.monster().bone_of(joint).is_some();
        let Some(part) = self.largest_part(joint).filter(|_| !is_bound) else {
            return Bounds::around(self.flesh[joint].iter().copied());
        };
        let placed = self.frame(joint) * frame(part.position, part.rotation);
        let axes = Vec3::AXES.map(|axis| placed.transform_vector3(axis * part.size));
        let squares: Vec3 = axes.iter().map(|&axis| axis * axis).sum();
        let centre = placed.w_axis.truncate();
        Some(Bounds::centred(centre, squares.map(f32::sqrt)))
    }

    pub(super) fn bulk_or_point(&self, joint: usize) -> Bounds {
        let speck = Bounds::centred(self.position(joint), Vec3::splat(0.01));
        self.bulk(joint).unwrap_or(speck)
    }

    /// The trunk's joints that carry something.
    pub(super) fn trunk(&self) -> impl Iterator<Item = (usize, Bounds)> {
        let joints = self.limb(LimbKind::Trunk).map_or(&[][..], |it| &it.joints);
        joints.iter().filter_map(|&it| Some((it, self.bulk(it)?)))
    }

    /// The thickness of the trunk.
    pub(super) fn girth(&self) -> f32 {
        let girths = self.trunk().map(|(_, bulk)| middle_extent(bulk));
        girths.reduce(f32::max).unwrap_or(USUAL_GIRTH)
    }

    /// The thickness by which to size what grows on this joint.
    pub(super) fn girth_at(&self, joint: usize) -> f32 {
        let whole = self.girth();
        match self.bulk(joint) {
            Some(bulk) if self.kind_at(joint) != Some(LimbKind::Trunk) => {
                middle_extent(bulk).max(whole * MIN_GIRTH_SHARE)
            }
            _ => whole,
        }
    }

    /// Where the joint's mass ends in this direction, taking it for an egg.
    pub(super) fn surface(&self, joint: usize, direction: Vec3) -> Vec3 {
        let bulk = self.bulk_or_point(joint);
        bulk.centre() + bulk.size() / 2.0 * direction.normalize_or(Vec3::Y)
    }

    /// The inverse of [`Self::surface`].
    pub(super) fn bearing(&self, joint: usize, point: Vec3) -> Vec3 {
        let bulk = self.bulk_or_point(joint);
        ((point - bulk.centre()) / bulk.size()).normalize_or(Vec3::Y)
    }

    /// Which way the surface faces at a point.
    pub(super) fn outward(&self, joint: usize, point: Vec3) -> Vec3 {
        (self.bearing(joint, point) / self.bulk_or_point(joint).size()).normalize_or(Vec3::Y)
    }

    /// That of the part that was taken hold of, or else of the joint's or the body's main part.
    pub(super) fn material_at(&self, site: &Site) -> Option<String> {
        let parts = &self.rest.monster().rig.parts;
        let held = site.part.and_then(|part| parts.get(part));
        let part = held.or(self.largest_part(site.joint)).or(parts.first());
        part?.material.clone()
    }
}

pub(super) fn middle_extent(bounds: Bounds) -> f32 {
    let size = bounds.size();
    size.element_sum() - size.min_element() - size.max_element()
}
