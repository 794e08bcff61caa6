//! The ready pieces of the palette, and where on a body each of them goes.

use glam::{Mat4, Vec3, vec3};

use super::physique::middle_extent;
use super::sketch::{Anchor, Sketch, space_at};
use super::{Growth, Physique, Site, heads, weapons, wings};
use crate::base::Refusal;
use crate::base::naming::words;
use crate::format::monster::{Anatomy, Element, Monster};
use crate::monster::body::limbs::LimbKind;
use crate::monster::edit::templates::template;
use crate::refuse;

/// A horn that is dropped this near the middle, in girths of its joint, is a single one.
const MIDDLE_SHARE: f32 = 0.12;
/// A place is taken if a limb starts this near to it, in girths.
const CROWDED_SHARE: f32 = 0.25;
const FLANK: Vec3 = vec3(1.0, -0.2, 0.0);
const RUMP: Vec3 = vec3(0.0, 0.1, -1.0);
const BELLY: Vec3 = vec3(1.0, -0.5, 0.0);
const SHOULDER_BLADE: Vec3 = vec3(0.6, 0.8, 0.0);
const BACK: Vec3 = Vec3::Y;
const TEMPLE: Vec3 = vec3(0.7, 0.75, 0.0);

type Draw = fn(&mut Sketch<'_>, &Anchor);

#[derive(Clone, Copy, Debug)]
enum Recipe {
    /// It starts in this direction from its joint, and reaches so many girths. A leg's reach is in heights.
    Limb(Growth, Vec3, Vec3),
    Head(heads::Draw),
    Wing(Draw),
    /// It stands on the surface, in this direction from its joint.
    Horn(Draw, Vec3),
    /// It goes on the end of a limb, by preference of this kind.
    Tip(Draw, LimbKind),
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub name: &'static str,
    /// What its ids begin with.
    word: &'static str,
    recipe: Recipe,
}

const fn piece(name: &'static str, word: &'static str, recipe: Recipe) -> Piece {
    Piece { name, word, recipe }
}

impl Piece {
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        piece("insect leg", "leg", Recipe::Limb(Growth::Leg, FLANK, vec3(1.35, -1.0, 0.0))),
        piece("beast leg", "leg", Recipe::Limb(Growth::Leg, BELLY, vec3(0.08, -1.0, 0.0))),
        piece("arm", "arm", Recipe::Limb(Growth::Arm, vec3(0.7, 0.15, 0.85), vec3(0.55, -0.1, 1.25))),
        piece("tail", "tail", Recipe::Limb(Growth::Tail, RUMP, vec3(0.0, -0.4, -2.4))),
        piece("curled tail", "tail", Recipe::Limb(Growth::Tail, RUMP, vec3(0.0, 1.85, 0.85))),
        piece("tentacle", "tentacle", Recipe::Limb(Growth::Tentacle, vec3(1.0, 0.3, 0.0), vec3(2.0, 0.4, 0.8))),
        piece("beast head", "head", Recipe::Head(heads::beast)),
        piece("insect head", "head", Recipe::Head(heads::insect)),
        piece("drake head", "head", Recipe::Head(heads::drake)),
        piece("bat wing", "wing", Recipe::Wing(wings::bat)),
        piece("bird wing", "wing", Recipe::Wing(wings::feathered)),
        piece("insect wing", "wing", Recipe::Wing(wings::insect)),
        piece("horn", "horn", Recipe::Horn(weapons::curved_horn, TEMPLE)),
        piece("ram horn", "horn", Recipe::Horn(weapons::ram_horn, TEMPLE)),
        piece("spines", "spines", Recipe::Horn(weapons::spines, BACK)),
        piece("claws", "claws", Recipe::Tip(weapons::claws, LimbKind::Arm)),
        piece("pincer", "pincer", Recipe::Tip(weapons::pincer, LimbKind::Arm)),
        piece("stinger", "stinger", Recipe::Tip(weapons::stinger, LimbKind::Tail)),
    ];

    /// Each piece, with a monster that shows nothing else.
    pub fn specimens() -> Result<Vec<(Self, Monster)>, Refusal> {
        let bare = template(Anatomy::Other)?;
        let physique = Physique::of_monster(&bare);
        let mut specimens = Vec::new();
        for piece in Self::ALL {
            let mut monster = bare.clone();
            physique.attach(&mut monster, piece, None)?;
            monster.rig.parts.retain(|it| !bare.rig.parts.contains(it));
            // Dark plates would be lost in a small picture.
            for material in monster
                .rig
                .materials
                .iter_mut()
                .filter(|it| it.id == "plate")
            {
                material.color = [120, 132, 160];
            }
            specimens.push((piece, monster));
        }
        Ok(specimens)
    }
}

impl Physique {
    /// Puts a piece on the monster that was measured: at `site`, or else where it suits the body.
    /// Returns the piece's first joint, or the joint that it is on.
    pub fn attach(
        &self,
        monster: &mut Monster,
        piece: Piece,
        site: Option<Site>,
    ) -> Result<Element, Refusal> {
        let site = match site {
            Some(site) if site.point.is_some() => site,
            _ => Site::on(self.host_for(piece.recipe, site.map(|it| it.joint))),
        };
        if site.joint >= self.flesh.len() {
            refuse!("the rig has no joint to put it on; add one first");
        }

        match piece.recipe {
            Recipe::Limb(growth, bearing, reach) => {
                self.attach_limb(monster, growth, &site, bearing, reach)
            }
            Recipe::Head(draw) => Ok(self.attach_head(monster, &site, draw)),
            Recipe::Wing(draw) => {
                let first = Element::Joint(monster.rig.joints.len());
                let point = self.point_of(&site, SHOULDER_BLADE);
                let side = self.side(site.joint).unwrap_or(point.x.signum());
                let scale = 2.6 * self.girth_at(site.joint);
                let mut sketch = Sketch::new(monster, piece.word, side, self.material_at(&site));
                sketch.space = space_at(point, Vec3::Z, Vec3::Y, scale, side);
                draw(&mut sketch, &self.anchor(site.joint));
                Ok(first)
            }
            Recipe::Horn(draw, bearing) => {
                Ok(self.attach_to_surface(monster, piece.word, &site, bearing, draw))
            }
            Recipe::Tip(draw, kind) => Ok(self.attach_tip(monster, piece.word, &site, kind, draw)),
        }
    }

    /// The joint for a piece that was given no point. Whole limbs never go on other limbs by accident.
    fn host_for(&self, recipe: Recipe, chosen: Option<usize>) -> usize {
        let chosen = chosen.filter(|&joint| joint < self.flesh.len());
        let is_fleshy = |&joint: &usize| self.bulk(joint).is_some();
        let upward = std::iter::successors(chosen, |&joint| self.rest.parent_of(joint));
        let on_trunk = upward
            .take(self.flesh.len())
            .find(|&joint| self.kind_at(joint) == Some(LimbKind::Trunk))
            .filter(is_fleshy);
        let end_of = |kind| {
            let mut limbs = self.rest.limbs().iter();
            Some(limbs.rfind(|limb| limb.kind == kind)?.last())
        };
        let best_by = |merit: fn(Vec3, Vec3) -> f32| {
            let merits = self
                .trunk()
                .map(|(it, bulk)| (it, merit(bulk.centre(), bulk.size())));
            merits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
        };
        let largest = best_by(|_, size| size.element_product());
        let is_chosen = |kind| chosen.is_some_and(|joint| self.kind_at(joint) == Some(kind));

        let host = match recipe {
            Recipe::Limb(Growth::Tail, ..) if is_chosen(LimbKind::Trunk) => on_trunk,
            Recipe::Limb(Growth::Tail, ..) => best_by(|centre, _| -centre.z - centre.y),
            Recipe::Limb(..) | Recipe::Wing(_) => on_trunk,
            Recipe::Head(_) if is_chosen(LimbKind::Trunk) => on_trunk,
            Recipe::Head(_) if is_chosen(LimbKind::Head) => {
                chosen.and_then(|joint| Some(self.rest.limb_of(joint)?.last()))
            }
            Recipe::Head(_) => end_of(LimbKind::Head),
            Recipe::Horn(_, bearing) if bearing == BACK => chosen.filter(is_fleshy),
            Recipe::Horn(..) => chosen.filter(is_fleshy).or(end_of(LimbKind::Head)),
            Recipe::Tip(_, kind) => {
                let kinds = [kind, LimbKind::Tentacle, LimbKind::Tail, LimbKind::Arm];
                chosen
                    .filter(is_fleshy)
                    .or(kinds.into_iter().find_map(end_of))
            }
        };
        host.or(largest).or(chosen).unwrap_or(0)
    }

    /// The site's own point, or else the first along the joint's side where no limb starts yet.
    fn point_of(&self, site: &Site, bearing: Vec3) -> Vec3 {
        if let Some(point) = site.point {
            return point;
        }
        let side = self.side(site.joint).unwrap_or(1.0);
        let size = self.bulk_or_point(site.joint).size();
        let lengthwise = if size.y > size.z { Vec3::Y } else { Vec3::Z };
        // Legs under a long body start at its ends, and all else from the middle.
        let shifts = if bearing == BELLY && lengthwise == Vec3::Z {
            [1.0, -1.8, -0.2, 2.5, -0.8]
        } else {
            [0.0, 0.6, -0.6, 1.5, -1.5]
        };
        let candidates = shifts.map(|shift| {
            let direction = bearing * vec3(side, 1.0, 1.0) + lengthwise * shift;
            self.surface(site.joint, direction)
        });

        let room = CROWDED_SHARE * self.girth_at(site.joint);
        let limbs = self.rest.limbs();
        let is_free = |point: &Vec3| {
            let mut starts = limbs.iter().map(|limb| self.position(limb.first()));
            starts.all(|start| start.distance(*point) > room)
        };
        candidates
            .into_iter()
            .find(is_free)
            .unwrap_or(candidates[0])
    }

    fn attach_limb(
        &self,
        monster: &mut Monster,
        growth: Growth,
        site: &Site,
        bearing: Vec3,
        reach: Vec3,
    ) -> Result<Element, Refusal> {
        let start = self.point_of(site, bearing);
        let site = Site {
            point: Some(start),
            ..*site
        };
        let mut reach = reach * vec3(start.x.signum(), 1.0, 1.0);
        if growth == Growth::Leg {
            // Sprawling legs fan out, the front ones forward and the hind ones back.
            let fan = self.bearing(site.joint, start).z;
            reach = vec3(
                reach.x * (1.0 - 0.3 * fan.abs()),
                reach.y,
                reach.x.abs() * fan,
            ) * start.y;
        } else {
            reach *= self.girth_at(site.joint);
        }
        self.grow(monster, growth, &site, start + reach)
    }

    /// On a head that is there already, it takes the place of the old one's parts.
    fn attach_head(&self, monster: &mut Monster, site: &Site, draw: heads::Draw) -> Element {
        let is_called =
            |joint: usize, word: &str| words(self.id(joint)).iter().any(|it| it == word);
        let parent = self.rest.parent_of(site.joint);
        let old_head = match parent {
            Some(parent) if is_called(site.joint, "jaw") => parent,
            _ => site.joint,
        };
        if !is_called(old_head, "head") {
            return self.attach_new_head(monster, site, draw);
        }

        let old_jaw = (0..self.flesh.len())
            .find(|&it| self.rest.parent_of(it) == Some(old_head) && is_called(it, "jaw"));
        let is_old =
            |id: &str| id == self.id(old_head) || old_jaw.is_some_and(|it| self.id(it) == id);
        monster.rig.parts.retain(|part| !is_old(&part.joint));

        let width = self.bulk(old_head).map(|bulk| bulk.size().x);
        let scale = width.unwrap_or(0.5 * self.girth()) / heads::WIDTH;
        let side = self.side(old_head).unwrap_or(0.0);
        let skin = self.material_at(&Site::on(old_head));
        let mut sketch = Sketch::new(monster, "face", side, skin);
        sketch.space = space_at(self.position(old_head), Vec3::Z, Vec3::Y, scale, side);
        let head = self.anchor(old_head);
        let jaw = match old_jaw {
            Some(jaw) => self.anchor(jaw),
            None => sketch.joint_called("jaw", &head, heads::JAW_HINGE),
        };
        draw(&mut sketch, &head, &jaw);
        Element::Joint(old_head)
    }

    fn attach_new_head(&self, monster: &mut Monster, site: &Site, draw: heads::Draw) -> Element {
        let girth = self.girth_at(site.joint);
        let (point, side) = self.settled(site, self.point_of(site, vec3(0.0, 0.4, 1.0)));
        let rise = (self.outward(site.joint, point) + vec3(0.0, 0.4, 0.5)).normalize_or(Vec3::Z);
        let scale = 0.85 * girth;

        let first = Element::Joint(monster.rig.joints.len());
        let mut sketch = Sketch::new(monster, "head", side, self.material_at(site));
        let nape = point + rise * 0.45 * girth;
        let base = point - rise * 0.1 * girth;
        let neck = sketch.joint_called("neck", &self.anchor(site.joint), base);
        sketch.segment("neck", &neck, [base, nape], [0.23 * girth, 0.17 * girth]);

        sketch.space = space_at(nape, Vec3::Z, Vec3::Y, scale, side);
        let head = sketch.joint("", &neck, Vec3::ZERO);
        let jaw = sketch.joint_called("jaw", &head, heads::JAW_HINGE);
        sketch.hurt("", &head, [Vec3::Z * 0.1, Vec3::Z * 0.55], 0.27);
        draw(&mut sketch, &head, &jaw);
        first
    }

    /// The point, moved to the middle if it is nearly there, and its side.
    fn settled(&self, site: &Site, point: Vec3) -> (Vec3, f32) {
        match self.side(site.joint) {
            Some(side) => (point, side),
            None if point.x.abs() < MIDDLE_SHARE * self.girth_at(site.joint) => {
                (point.with_x(0.0), 0.0)
            }
            None => (point, point.x.signum()),
        }
    }

    fn attach_to_surface(
        &self,
        monster: &mut Monster,
        word: &str,
        site: &Site,
        bearing: Vec3,
        draw: Draw,
    ) -> Element {
        let (point, side) = self.settled(site, self.point_of(site, bearing));
        let outward = self.outward(site.joint, point);
        let up = if outward.z.abs() > 0.8 {
            Vec3::Y
        } else {
            Vec3::Z
        };
        let mut sketch = Sketch::new(monster, word, side, self.material_at(site));
        sketch.space = space_at(point, outward, up, self.girth_at(site.joint), side);
        draw(&mut sketch, &self.anchor(site.joint));
        Element::Joint(site.joint)
    }

    /// Anywhere on a limb stands for its end.
    fn attach_tip(
        &self,
        monster: &mut Monster,
        word: &str,
        site: &Site,
        usual: LimbKind,
        draw: Draw,
    ) -> Element {
        let has_end = |kind| !matches!(kind, LimbKind::Trunk | LimbKind::Head | LimbKind::Branch);
        let Some(limb) = self.rest.limb_of(site.joint).filter(|it| has_end(it.kind)) else {
            let bearing = if usual == LimbKind::Tail {
                RUMP
            } else {
                Vec3::Z
            };
            return self.attach_to_surface(monster, word, site, bearing, draw);
        };

        let last = limb.last();
        let wrist = self.position(last);
        let tip = self.frame(last).transform_point3(limb.tip);
        let above = self
            .rest
            .parent_of(last)
            .map_or(Vec3::ZERO, |it| self.position(it));
        let forward = (tip - wrist).try_normalize().unwrap_or(wrist - above);
        // It covers a hand, and carries on from the end of anything else.
        let is_hand = matches!(limb.kind, LimbKind::Arm | LimbKind::Leg);
        let origin = wrist.lerp(tip, if is_hand { 0.1 } else { 0.72 });
        let thickness = self.bulk(last).map_or(0.0, middle_extent);
        let scale = (2.8 * thickness).clamp(0.55 * self.girth(), 0.9 * self.girth());

        let side = self.side(last).unwrap_or(0.0);
        let mut sketch = Sketch::new(monster, word, side, self.material_at(&Site::on(last)));
        sketch.space = tip_space(origin, forward, scale, side);
        draw(&mut sketch, &self.anchor(last));
        Element::Joint(last)
    }
}

fn tip_space(origin: Vec3, forward: Vec3, scale: f32, side: f32) -> Mat4 {
    // The back of a hanging hand faces forward.
    let is_hanging = forward.normalize_or_zero().y < -0.8;
    let up = if is_hanging { Vec3::Z } else { Vec3::Y };
    space_at(origin, forward, up, scale, side)
}
