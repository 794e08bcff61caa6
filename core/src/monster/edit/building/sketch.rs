//! Adds joints, parts and hurt capsules to a monster, from points in a space of the caller's choosing.

use glam::{Mat3, Mat4, Quat, Vec3, vec3};

use crate::base::naming::unused_name;
use crate::base::number::snap;
use crate::format::monster::{
    Collider, ColliderLayer, Element, Joint, Material, Monster, Part, PartShape, Primitive,
    PrimitiveShape, Sway, Tier,
};
use crate::monster::frames::{degrees_near, frame};

const MILLIMETRE: f32 = 0.001;
/// A hurt capsule is this much thicker than the limb in it.
const HURT_MARGIN: f32 = 1.2;

/// A joint that things can be put on.
#[derive(Clone)]
pub(super) struct Anchor {
    pub id: String,
    /// In the monster's space.
    pub frame: Mat4,
}

/// What a part is made of. Each monster has its own material for it.
#[derive(Clone, Copy)]
pub(super) enum Tissue {
    Skin,
    Plate,
    Bone,
    Glow,
}

/// A part, as the stretch between two points.
#[derive(Clone, Copy)]
pub(super) struct Form {
    shape: PartShape,
    from: Vec3,
    to: Vec3,
    width: f32,
    depth: f32,
    taper: f32,
    /// Roughly the direction of its width.
    across: Vec3,
}

impl Form {
    fn new(shape: PartShape, from: Vec3, to: Vec3, radius: f32) -> Self {
        Self {
            shape,
            from,
            to,
            width: 2.0 * radius,
            depth: 2.0 * radius,
            taper: 1.0,
            across: Vec3::X,
        }
    }

    /// Its round ends are centred on the points, so that rods in a chain meet without a gap.
    pub fn rod(from: Vec3, to: Vec3, [first_radius, last_radius]: [f32; 2]) -> Self {
        let along = (to - from).normalize_or(Vec3::Y);
        let start = from - along * first_radius;
        let end = to + along * first_radius;
        Self::new(PartShape::Capsule, start, end, first_radius).tapered(last_radius / first_radius)
    }

    pub fn spike(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::new(PartShape::Cone, from, to, radius)
    }

    pub fn egg(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::new(PartShape::Sphere, from, to, radius)
    }

    pub fn block(from: Vec3, to: Vec3, half_width: f32) -> Self {
        Self::new(PartShape::Box, from, to, half_width)
    }

    pub fn ball(centre: Vec3, radius: f32) -> Self {
        Self::egg(centre - Vec3::Y * radius, centre + Vec3::Y * radius, radius)
    }

    pub fn tapered(self, taper: f32) -> Self {
        Self { taper, ..self }
    }

    /// With this share of its width as its depth.
    pub fn flattened(self, share: f32) -> Self {
        let depth = self.width * share;
        Self { depth, ..self }
    }

    pub fn across(self, across: Vec3) -> Self {
        Self { across, ..self }
    }

    fn transformed(self, by: Mat4) -> Self {
        let scale = by.x_axis.length();
        Self {
            from: by.transform_point3(self.from),
            to: by.transform_point3(self.to),
            width: self.width * scale,
            depth: self.depth * scale,
            across: by.transform_vector3(self.across),
            ..self
        }
    }

    fn centre(self) -> Vec3 {
        rounded(self.from.midpoint(self.to))
    }

    fn degrees(self) -> Vec3 {
        let y = (self.to - self.from).normalize_or(Vec3::Y);
        let x = self.across.reject_from(y);
        let x = x.normalize_or(y.any_orthonormal_vector());
        degrees_of(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))
    }
}

pub(super) fn rounded(metres: Vec3) -> Vec3 {
    metres.map(|it| snap(it, MILLIMETRE))
}

fn degrees_of(rotation: Quat) -> Vec3 {
    degrees_near(rotation, Vec3::ZERO).map(|it| snap(it, 0.1))
}

/// A capsule whose caps are centred on the points.
pub(super) fn capsule(from: Vec3, to: Vec3, radius: f32) -> Primitive {
    let form = Form::egg(from, to, radius);
    Primitive {
        radius: snap(radius, MILLIMETRE).max(MILLIMETRE),
        length: snap(from.distance(to), MILLIMETRE),
        position: form.centre(),
        rotation: form.degrees(),
        ..Primitive::new(PrimitiveShape::Capsule)
    }
}

/// One limb or piece in the making. All its ids begin with one word that was free, and end in its side.
pub(super) struct Sketch<'a> {
    pub monster: &'a mut Monster,
    /// From the space that points are given in to the monster's. It may mirror, and scales evenly.
    pub space: Mat4,
    stem: String,
    suffix: &'static str,
    skin: Option<String>,
}

impl<'a> Sketch<'a> {
    /// `side` is 1 for the left, -1 for the right, and 0 for the middle.
    pub fn new(monster: &'a mut Monster, word: &str, side: f32, skin: Option<String>) -> Self {
        let suffix = match side {
            0.0 => "",
            ..0.0 => "-r",
            _ => "-l",
        };
        Self {
            stem: free_word(monster, word),
            monster,
            space: Mat4::IDENTITY,
            suffix,
            skin,
        }
    }

    fn id(&self, name: &str) -> String {
        let hyphen = if name.is_empty() { "" } else { "-" };
        format!("{}{hyphen}{name}{}", self.stem, self.suffix)
    }

    /// A joint with the monster's own axes and scale, whatever its parent has.
    pub fn joint(&mut self, name: &str, parent: &Anchor, point: Vec3) -> Anchor {
        self.joint_with_id(self.id(name), parent, point)
    }

    /// A joint whose id is a word of its own, such as `jaw`.
    pub fn joint_called(&mut self, word: &str, parent: &Anchor, point: Vec3) -> Anchor {
        let is_taken = |id: &str| self.monster.joint_index(id).is_some();
        let id = unused_name(&format!("{word}{}", self.suffix), "-", is_taken);
        self.joint_with_id(id, parent, point)
    }

    fn joint_with_id(&mut self, id: String, parent: &Anchor, point: Vec3) -> Anchor {
        let wanted = Mat4::from_translation(self.space.transform_point3(point));
        let (scale, rotation, position) =
            (parent.frame.inverse() * wanted).to_scale_rotation_translation();
        let joint = Joint {
            rotation: degrees_of(rotation),
            scale: rounded(scale).max(Vec3::splat(MILLIMETRE)),
            ..Joint::new(id.clone(), Some(parent.id.clone()), rounded(position))
        };

        let local = frame(joint.position, joint.rotation) * Mat4::from_scale(joint.scale);
        self.monster.rig.joints.push(joint);
        let frame = parent.frame * local;
        Anchor { id, frame }
    }

    /// Makes the latest joint swing by itself.
    pub fn sway(&mut self, degrees: Vec3, hertz: f32, lag: f32) {
        if let Some(joint) = self.monster.rig.joints.last_mut() {
            joint.sway = Sway {
                degrees,
                hertz,
                lag: snap(lag, 0.01),
            };
        }
    }

    pub fn part(&mut self, name: &str, on: &Anchor, tissue: Tissue, form: Form) {
        let form = form.transformed(on.frame.inverse() * self.space);
        let size = vec3(form.width, form.from.distance(form.to), form.depth);
        let mut rotation = form.degrees();
        // A ball looks the same however it is turned, and its line is shorter without the angles.
        if form.shape == PartShape::Sphere && size.max_element() - size.min_element() < MILLIMETRE {
            rotation = Vec3::ZERO;
        }

        let part = Part {
            id: self.monster.free_id(&self.id(name), Element::Part),
            joint: on.id.clone(),
            shape: form.shape,
            size: rounded(size).max(Vec3::splat(MILLIMETRE)),
            position: form.centre(),
            rotation,
            taper: snap(form.taper, 0.01),
            material: self.material_for(tissue),
            tiers: Tier::ALL.to_vec(),
        };
        self.monster.rig.parts.push(part);
    }

    /// A part, and its image across the middle of the sketch's space.
    pub fn pair(&mut self, name: &str, on: &Anchor, tissue: Tissue, form: Form) {
        let image = form.transformed(Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
        self.part(&format!("{name}-l"), on, tissue, form);
        self.part(&format!("{name}-r"), on, tissue, image);
    }

    pub fn hurt(&mut self, name: &str, on: &Anchor, [from, to]: [Vec3; 2], radius: f32) {
        let form = Form::egg(from, to, radius).transformed(on.frame.inverse() * self.space);
        let collider = Collider {
            id: self.monster.free_id(&self.id(name), Element::Collider),
            layer: ColliderLayer::Hurt,
            joint: on.id.clone(),
            part: self.id(""),
            shapes: vec![capsule(form.from, form.to, form.width / 2.0 * HURT_MARGIN)],
        };
        self.monster.rig.colliders.push(collider);
    }

    /// A tapered rod of skin with its hurt capsule.
    pub fn segment(&mut self, name: &str, on: &Anchor, ends: [Vec3; 2], radii: [f32; 2]) {
        self.part(name, on, Tissue::Skin, Form::rod(ends[0], ends[1], radii));
        self.hurt(name, on, ends, radii[0].max(radii[1]));
    }

    /// The material is added if the monster has none that suits.
    fn material_for(&mut self, tissue: Tissue) -> Option<String> {
        let materials = &self.monster.rig.materials;
        let named = |ids: &[&str]| materials.iter().find(|it| ids.contains(&&*it.id));
        let (found, id, color, metal, glow) = match tissue {
            Tissue::Skin => return self.skin.clone(),
            Tissue::Plate => (named(&["plate", "shell"]), "plate", [74, 70, 82], 0.4, 0.0),
            Tissue::Bone => (named(&["bone", "horn"]), "bone", [226, 214, 186], 0.0, 0.0),
            Tissue::Glow => {
                let glowing = materials.iter().find(|it| it.glow > 0.0);
                (glowing, "ember", [255, 170, 60], 0.0, 1.0)
            }
        };
        if let Some(material) = found {
            return Some(material.id.clone());
        }

        let id = self.monster.free_id(id, Element::Material);
        self.monster.rig.materials.push(Material {
            id: id.clone(),
            color,
            metal,
            glow,
        });
        Some(id)
    }
}

/// The pieces of a horn that runs through these points and ends in a tip, each with a name.
pub(super) fn horn(name: &str, points: &[Vec3], radius: f32) -> Vec<(String, Form)> {
    let count = points.len() - 1;
    let radius_at = |index: usize| radius * (1.0 - index as f32 / count as f32).powf(0.7);
    let mut forms = Vec::new();
    for (index, ends) in points.windows(2).enumerate() {
        let form = if index + 1 == count {
            Form::spike(ends[0], ends[1], radius_at(index))
        } else {
            Form::rod(ends[0], ends[1], [radius_at(index), radius_at(index + 1)])
        };
        forms.push((format!("{name}{}", index + 1), form));
    }
    forms
}

/// A space at `origin` whose +Z is `forward` and whose +Y is near `up`. On the right side it is mirrored.
pub(super) fn space_at(origin: Vec3, forward: Vec3, up: Vec3, scale: f32, side: f32) -> Mat4 {
    let z = forward.normalize_or(Vec3::Z);
    let x = up.cross(z).normalize_or(Vec3::X);
    let axes = Mat3::from_cols(x * side.signum(), z.cross(x), z) * scale;
    Mat4::from_translation(origin) * Mat4::from_mat3(axes)
}

/// `leg`, or else `leg2` and so on, such that no id begins with it.
fn free_word(monster: &Monster, word: &str) -> String {
    let elements = monster.lists().into_iter().flatten();
    let of_body = elements.filter(|&it| monster.joint_of(it).is_some());
    let ids = of_body.filter_map(|it| monster.id_of(it));
    let taken: Vec<&str> = ids.filter_map(|id| id.split('-').next()).collect();
    unused_name(word, "", |name| taken.contains(&name))
}
