//! A skeleton at rest, turned to face +Z, with its middle on X = 0 and its lowest bone on Y = 0.

use glam::{Quat, Vec3};

use super::names::NamedBone;
use super::yaw_of_leftward;
use crate::base::space::Bounds;
use crate::media::model::Model;

/// A bone within this share of the figure's size from a place is at that place.
const NEAR_SHARE: f32 = 0.015;
/// Bones that only steer others.
const HELPER_WORDS: &[&str] = &["pole", "target", "ctrl", "control", "mch", "org", "tweak"];
const MIDDLE_WORDS: &[&str] = &["tail", "spine", "neck", "head", "torso", "chest", "hips"];

pub(super) struct Figure<'a> {
    pub model: &'a Model,
    /// The nodes that are bones and no helpers, parents first.
    pub bones: Vec<usize>,
    /// The longest side of the box around them.
    pub size: f32,
    // The rest are by node.
    pub places: Vec<Vec3>,
    /// 0 for the left, 1 for the right, and `None` for the middle.
    pub sides: Vec<Option<usize>>,
    names: Vec<Option<&'a NamedBone>>,
    children: Vec<Vec<usize>>,
}

impl<'a> Figure<'a> {
    pub fn of(model: &'a Model, named: &'a [NamedBone], places: &[Vec3]) -> Self {
        let count = model.nodes.len();
        let mut figure = Self {
            model,
            bones: Vec::new(),
            size: 0.0,
            places: places.to_vec(),
            sides: vec![None; count],
            names: vec![None; count],
            children: vec![Vec::new(); count],
        };
        for bone in named.iter().filter(|it| !it.has_any(HELPER_WORDS)) {
            figure.bones.push(bone.node);
            figure.names[bone.node] = Some(bone);
        }
        for (index, node) in model.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                figure.children[parent].push(index);
            }
        }
        let bounds = Bounds::around(figure.bones.iter().map(|&it| places[it]));
        figure.size = bounds.map_or(0.0, |it| it.size().max_element());

        if let [Some(left), Some(right)] = [0, 1].map(|side| figure.mean_of(Some(side))) {
            figure.turn(yaw_of_leftward(left - right), left.midpoint(right));
            figure.find_sides();
        } else {
            figure.orient_by_shape();
        }
        figure
    }

    pub fn is_called(&self, node: usize, words: &[&str]) -> bool {
        self.names[node].is_some_and(|name| name.has_any(words))
    }

    /// The parent, if that is a bone.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.model.nodes[node]
            .parent
            .filter(|&it| self.names[it].is_some())
    }

    /// The node, and then each bone above it.
    pub fn upward(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| self.parent(it))
    }

    pub fn child_bones(&self, node: usize) -> impl Iterator<Item = usize> {
        self.children[node]
            .iter()
            .copied()
            .filter(|&it| self.names[it].is_some())
    }

    /// The empty node with which some exporters mark where a last bone ends.
    pub fn end_of(&self, node: usize) -> Option<usize> {
        let is_end = |&it: &usize| self.model.nodes[it].name.to_lowercase().ends_with("end");
        self.children[node].iter().copied().find(is_end)
    }

    /// Whether it only twists or bends a part of the bone above it. Rigify halves each bone of a limb.
    pub fn is_segment(&self, node: usize) -> bool {
        let [own, above] = [Some(node), self.parent(node)].map(|it| self.names[it?]);
        let is_second_half = own
            .zip(above)
            .is_some_and(|(own, above)| own.is_named_like(above));
        self.is_called(node, &["twist", "roll"]) || (is_second_half && self.is_rigify(node))
    }

    pub fn is_rigify(&self, node: usize) -> bool {
        self.model.nodes[node].name.starts_with("DEF-")
    }

    fn named_side(&self, node: usize) -> Option<usize> {
        self.names[node]?.side
    }

    fn mean_of(&self, named_side: Option<usize>) -> Option<Vec3> {
        let bones = self
            .bones
            .iter()
            .filter(|&&it| self.named_side(it) == named_side);
        let places: Vec<Vec3> = bones.map(|&it| self.places[it]).collect();
        (!places.is_empty()).then(|| places.iter().sum::<Vec3>() / places.len() as f32)
    }

    /// Turns about `centre`, which becomes the origin, and puts the lowest bone on the ground.
    fn turn(&mut self, yaw_degrees: f32, centre: Vec3) {
        let with_ends = self
            .bones
            .iter()
            .flat_map(|&it| [Some(it), self.end_of(it)])
            .flatten();
        let floor = with_ends
            .map(|it| self.places[it].y)
            .fold(f32::MAX, f32::min);
        let turn = Quat::from_rotation_y(yaw_degrees.to_radians());
        for place in &mut self.places {
            *place = turn * (*place - centre.with_y(floor));
        }
    }

    /// With no sides named, a body is mirrored across its middle, and its toes and head point ahead.
    fn orient_by_shape(&mut self) {
        let Some(centre) = self.mean_of(None) else {
            return;
        };
        self.turn(0.0, centre);
        let twin_count = |figure: &Self| {
            figure
                .bones
                .iter()
                .filter(|&&it| figure.has_twin(it, 0.1))
                .count()
        };
        let across_x = twin_count(self);
        self.turn(90.0, Vec3::ZERO);
        if twin_count(self) <= across_x {
            self.turn(-90.0, Vec3::ZERO);
        }
        self.find_sides();

        if self.forwardness() < -NEAR_SHARE * self.size {
            self.turn(180.0, Vec3::ZERO);
            self.find_sides();
        }
    }

    fn forwardness(&self) -> f32 {
        let height = |&node: &usize| self.places[node].y;
        let middle = || {
            self.bones
                .iter()
                .copied()
                .filter(|&it| self.sides[it].is_none())
        };
        if let Some(tail) = middle().rfind(|&it| self.is_called(it, &["tail"])) {
            return -self.places[tail].z;
        }
        let highest = middle().max_by(|a, b| height(a).total_cmp(&height(b)));
        let head = middle()
            .find(|&it| self.is_called(it, &["head"]))
            .or(highest);

        let is_toe = |&node: &usize| {
            self.sides[node].is_some()
                && self.child_bones(node).next().is_none()
                && height(&node) < 0.1 * self.size
        };
        let toes = self.bones.iter().copied().filter(is_toe);
        let pointing =
            toes.filter_map(|toe| Some(self.places[toe].z - self.places[self.parent(toe)?].z));
        pointing.sum::<f32>() + head.map_or(0.0, |it| self.places[it].z)
    }

    /// Whether another bone, as deep in the tree, mirrors it to within a share of its way from the middle.
    fn has_twin(&self, node: usize, share: f32) -> bool {
        let place = self.places[node];
        let mirrored = place.with_x(-place.x);
        let is_twin = |&other: &usize| {
            self.places[other].distance(mirrored) < share * place.x.abs()
                && self.named_side(other).is_none()
                && self.upward(other).count() == self.upward(node).count()
        };
        place.x.abs() > NEAR_SHARE * self.size && self.bones.iter().any(is_twin)
    }

    /// Where a name and a place disagree on the side, the place is right.
    fn find_sides(&mut self) {
        for index in 0..self.bones.len() {
            let node = self.bones[index];
            let x = self.places[node].x;
            let by_place = (x.abs() > NEAR_SHARE * self.size).then_some(usize::from(x < 0.0));
            let inherited = self.parent(node).and_then(|it| self.sides[it]);
            self.sides[node] = inherited.or_else(|| match self.named_side(node) {
                Some(named) => by_place.or(Some(named)),
                None if self.is_called(node, MIDDLE_WORDS) => None,
                None => by_place.filter(|_| self.has_twin(node, 0.6)),
            });
        }
    }
}
