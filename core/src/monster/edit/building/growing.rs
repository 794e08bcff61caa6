//! Limbs that run from a place on the body to a point that is dragged.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::sketch::{Anchor, Form, Sketch, Tissue};
use super::{Physique, Site};
use crate::base::Refusal;
use crate::format::monster::{Element, Monster};
use crate::refuse;

/// A limb is at least this long, and at most this long, in girths of the body.
const LENGTHS: [f32; 2] = [0.4, 12.0];
/// A tentacle that starts this near the middle, in girths, is on it.
const MIDDLE_SHARE: f32 = 0.12;
/// A leg sprawls like an insect's if its foot is further to the side than this share of its height.
const SPRAWL_SHARE: f32 = 0.35;
/// A tail that rises more steeply than this is jointed like a scorpion's.
const CURL_SINE: f32 = 0.55;
const MIN_HIP_HEIGHT: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Leg,
    Arm,
    Tail,
    Tentacle,
}

impl Growth {
    pub const ALL: [Self; 4] = [Self::Leg, Self::Arm, Self::Tail, Self::Tentacle];

    pub fn name(self) -> &'static str {
        match self {
            Self::Leg => "leg",
            Self::Arm => "arm",
            Self::Tail => "tail",
            Self::Tentacle => "tentacle",
        }
    }
}

/// Where a limb runs, in the monster's space.
struct Course {
    host: Anchor,
    start: Vec3,
    outward: Vec3,
    end: Vec3,
    side: f32,
    girth: f32,
}

impl Physique {
    /// Whether such a limb would be a single one, in the plane between left and right.
    pub fn grows_in_the_middle(&self, growth: Growth, site: &Site) -> bool {
        let is_near = |point: Vec3| point.x.abs() < MIDDLE_SHARE * self.girth();
        let is_single = match growth {
            Growth::Leg | Growth::Arm => false,
            Growth::Tail => true,
            Growth::Tentacle => site.point.is_none_or(is_near),
        };
        is_single && is_near(self.position(site.joint)) && self.side(site.joint).is_none()
    }

    /// Adds a limb from `site` to `end`, to the monster that was measured. A leg ends on the floor
    /// under `end`. Returns the limb's first joint.
    pub fn grow(
        &self,
        monster: &mut Monster,
        growth: Growth,
        site: &Site,
        end: Vec3,
    ) -> Result<Element, Refusal> {
        if site.joint >= self.flesh.len() || !end.is_finite() {
            refuse!("a limb needs a joint to grow on, and a point to end at");
        }
        let course = self.course(growth, site, end);
        if growth == Growth::Leg && course.start.y < MIN_HIP_HEIGHT {
            refuse!("there is no room for a leg so near the floor");
        }

        let first = Element::Joint(monster.rig.joints.len());
        let mut sketch = Sketch::new(monster, growth.name(), course.side, self.material_at(site));
        let sprawls = (course.end.x - course.start.x).abs() > SPRAWL_SHARE * course.start.y;
        match growth {
            Growth::Leg if sprawls => sprawling_leg(&mut sketch, &course),
            Growth::Leg => upright_leg(&mut sketch, &course),
            Growth::Arm => arm(&mut sketch, &course),
            Growth::Tail => tail(&mut sketch, &course),
            Growth::Tentacle => tentacle(&mut sketch, &course),
        }
        Ok(first)
    }

    fn course(&self, growth: Growth, site: &Site, mut end: Vec3) -> Course {
        let joint = site.joint;
        let girth = self.girth_at(joint);
        let toward_end = self.surface(joint, self.bearing(joint, end));
        let mut start = site.point.unwrap_or(toward_end);

        let side = if self.grows_in_the_middle(growth, site) {
            // The middle of a flank says little of where on the spine was meant, so a tail leans back.
            let bearing = self.bearing(joint, start);
            let lean = Vec3::NEG_Z * bearing.x.abs();
            start = self.surface(joint, bearing.with_x(0.0) + lean).with_x(0.0);
            end.x = 0.0;
            0.0
        } else {
            let leading = if start.x == 0.0 { end.x } else { start.x };
            self.side(joint).unwrap_or(leading.signum())
        };
        let outward = self.outward(joint, start);
        start -= outward * 0.06 * girth;

        let [shortest, longest] = LENGTHS.map(|girths| girths * girth);
        let reach = (end - start).length().clamp(shortest, longest);
        if growth == Growth::Leg {
            end = start + (end - start).with_y(0.0).clamp_length_max(longest);
            end.y = 0.0;
            // A foot stays on its own side.
            end.x = side * (side * end.x).max(side * start.x);
        } else {
            end = start + (end - start).normalize_or(outward) * reach;
        }
        Course {
            host: self.anchor(joint),
            start,
            outward,
            end,
            side,
            girth,
        }
    }
}

impl Course {
    fn length(&self) -> f32 {
        self.start.distance(self.end)
    }

    /// This share of the body's girth, but never stubby.
    fn radius(&self, share: f32) -> f32 {
        (share * self.girth).min(0.16 * self.length())
    }

    /// Evenly spaced points on a curve that leaves the body squarely and bends round to the end.
    fn curve(&self, segments: usize) -> Vec<Vec3> {
        const STEPS: usize = 96;
        let chord = (self.end - self.start).normalize_or(self.outward);
        let turn = (1.0 - chord.dot(self.outward)).min(1.4);
        let handle = self.outward * self.length() * (0.3 + 0.3 * turn);
        let controls = [
            self.start,
            self.start + handle,
            self.end + handle * turn,
            self.end,
        ];
        let at = |step: usize| {
            let share = step as f32 / STEPS as f32;
            let [a, b, c] = [0, 1, 2].map(|it| controls[it].lerp(controls[it + 1], share));
            a.lerp(b, share).lerp(b.lerp(c, share), share)
        };

        let mut distances = vec![0.0];
        for step in 0..STEPS {
            distances.push(distances[step] + at(step).distance(at(step + 1)));
        }
        let point = |index: usize| {
            let wanted = distances[STEPS] * index as f32 / segments as f32;
            at(distances.partition_point(|&it| it < wanted).min(STEPS))
        };
        (0..=segments).map(point).collect()
    }
}

fn sprawling_leg(sketch: &mut Sketch<'_>, course: &Course) {
    let radius = course.radius(0.115);
    let hip = course.start;
    let spread = (course.end - hip).with_y(0.0);
    let knee = hip + spread * 0.56 + Vec3::Y * 0.26 * course.length();
    let ankle = course.end - spread * 0.03 + Vec3::Y * 0.2 * hip.y;

    let upper = sketch.joint("", &course.host, hip);
    sketch.part("hip", &upper, Tissue::Plate, Form::ball(hip, 1.35 * radius));
    sketch.segment("thigh", &upper, [hip, knee], [radius, 0.72 * radius]);

    let lower = sketch.joint("knee", &upper, knee);
    let up_the_shin = (knee - ankle).normalize_or(Vec3::Y);
    let guard = Form::egg(
        knee + up_the_shin * 1.3 * radius,
        knee.lerp(ankle, 0.6),
        0.95 * radius,
    );
    let spur = Form::spike(knee, knee + up_the_shin * 3.2 * radius, 0.6 * radius);
    sketch.segment(
        "shin",
        &lower,
        [knee, ankle],
        [0.72 * radius, 0.42 * radius],
    );
    sketch.part("guard", &lower, Tissue::Plate, guard.tapered(0.8));
    sketch.part("spur", &lower, Tissue::Bone, spur);

    let foot = sketch.joint("foot", &lower, ankle);
    let claw = Form::spike(ankle, course.end, 0.46 * radius);
    sketch.part("foot", &foot, Tissue::Bone, claw);
}

fn upright_leg(sketch: &mut Sketch<'_>, course: &Course) {
    let radius = course.radius(0.21);
    let hip = course.start;
    let height = (0.62 * radius).min(0.2 * hip.y);
    let ankle = course.end.with_y(height);
    let knee = hip.lerp(ankle, 0.48) + Vec3::Z * 0.17 * course.length();

    let upper = sketch.joint("", &course.host, hip);
    sketch.segment("thigh", &upper, [hip, knee], [1.15 * radius, 0.62 * radius]);
    let lower = sketch.joint("knee", &upper, knee);
    let above_ankle = ankle + Vec3::Y * 0.2 * radius;
    sketch.segment(
        "shin",
        &lower,
        [knee, above_ankle],
        [0.66 * radius, 0.44 * radius],
    );

    let foot = sketch.joint("foot", &lower, ankle);
    let sole = Form::egg(
        ankle - Vec3::Z * 0.7 * radius,
        ankle + Vec3::Z * 1.6 * radius,
        0.8 * radius,
    );
    sketch.part(
        "foot",
        &foot,
        Tissue::Skin,
        sole.flattened(height / (0.8 * radius)),
    );
    for (index, spread) in [-0.4, 0.0, 0.4].into_iter().enumerate() {
        let base = ankle + vec3(spread, 0.0, 1.1) * radius;
        let tip = course.end + vec3(1.4 * spread * radius, 0.3 * height, 2.1 * radius);
        let claw = Form::spike(base, tip, 0.36 * height);
        sketch.part(&format!("claw{}", index + 1), &foot, Tissue::Bone, claw);
    }
}

fn arm(sketch: &mut Sketch<'_>, course: &Course) {
    let radius = course.radius(0.15);
    let shoulder = course.start;
    let chord = (course.end - shoulder).normalize_or(course.outward);
    let bend = vec3(course.side, -0.35, -0.6).reject_from(chord);
    let elbow =
        shoulder.lerp(course.end, 0.42) + bend.normalize_or(Vec3::NEG_Y) * 0.24 * course.length();
    let forward = (course.end - elbow).normalize_or(chord);
    let wrist = course.end - forward * 1.6 * radius;

    let upper = sketch.joint("", &course.host, shoulder);
    sketch.part(
        "shoulder",
        &upper,
        Tissue::Plate,
        Form::ball(shoulder, 1.3 * radius),
    );
    sketch.segment("upper", &upper, [shoulder, elbow], [radius, 0.7 * radius]);

    let lower = sketch.joint("elbow", &upper, elbow);
    sketch.part(
        "elbow",
        &lower,
        Tissue::Plate,
        Form::ball(elbow, 0.92 * radius),
    );
    sketch.segment(
        "forearm",
        &lower,
        [elbow, wrist],
        [0.85 * radius, 0.6 * radius],
    );

    let hand = sketch.joint("hand", &lower, wrist);
    let fist = Form::egg(wrist - forward * 0.4 * radius, course.end, 0.88 * radius);
    sketch.part("hand", &hand, Tissue::Skin, fist);
    sketch.hurt(
        "hand",
        &hand,
        [wrist, wrist.midpoint(course.end)],
        0.88 * radius,
    );
}

fn tail(sketch: &mut Sketch<'_>, course: &Course) {
    const SEGMENTS: usize = 5;
    let is_curled = course.end.y - course.start.y > CURL_SINE * course.length();
    let radius = course.radius(0.22);
    let (end_share, sway_degrees) = if is_curled { (0.55, 1.5) } else { (0.2, 5.0) };
    let radius_at =
        |index: usize| radius * (1.0 + (end_share - 1.0) * index as f32 / SEGMENTS as f32);

    let mut parent = course.host.clone();
    for (index, ends) in course.curve(SEGMENTS).windows(2).enumerate() {
        let name = (index + 1).to_string();
        let ends = [ends[0], ends[1]];
        let radii = [radius_at(index), radius_at(index + 1)];
        let joint = sketch.joint(&name, &parent, ends[0]);
        sketch.sway(Vec3::Y * sway_degrees, 0.5, 0.12 * index as f32);
        if is_curled {
            sketch.segment(&name, &joint, ends, radii.map(|it| 0.82 * it));
            armour(sketch, &name, &joint, ends, radii[0]);
        } else {
            sketch.segment(&name, &joint, ends, radii);
        }
        parent = joint;
    }
}

/// A bulging plate around a segment of a curled tail, with a spine on the outside of the curl.
fn armour(sketch: &mut Sketch<'_>, name: &str, on: &Anchor, [from, to]: [Vec3; 2], radius: f32) {
    let along = (to - from).normalize_or(Vec3::Y);
    let shell = Form::egg(from.lerp(to, -0.06), from.lerp(to, 1.06), 1.05 * radius);
    sketch.part(
        &format!("{name}-shell"),
        on,
        Tissue::Plate,
        shell.tapered(1.1),
    );

    let outside = along.cross(Vec3::X).normalize_or(Vec3::NEG_Z);
    let base = from.lerp(to, 0.55) + outside * 0.8 * radius;
    let spine = Form::spike(base, base + (outside + along * 0.6) * radius, 0.36 * radius);
    sketch.part(&format!("{name}-spine"), on, Tissue::Bone, spine);
}

fn tentacle(sketch: &mut Sketch<'_>, course: &Course) {
    const SEGMENTS: usize = 7;
    let radius = course.radius(0.15);
    let radius_at = |index: usize| radius * (1.0 - 0.84 * index as f32 / SEGMENTS as f32);
    let chord = (course.end - course.start).normalize_or(course.outward);
    let wave = vec3(0.0, 1.0, 0.3).reject_from(chord).normalize_or(Vec3::Z);
    let mut points = course.curve(SEGMENTS);
    for (index, point) in points.iter_mut().enumerate() {
        *point += wave * 0.08 * course.length() * (TAU * index as f32 / SEGMENTS as f32).sin();
    }

    let mut parent = course.host.clone();
    for (index, ends) in points.windows(2).enumerate() {
        let name = (index + 1).to_string();
        let radii = [radius_at(index), radius_at(index + 1)];
        let joint = sketch.joint(&name, &parent, ends[0]);
        sketch.sway(vec3(4.0, 3.0, 4.0), 0.45, 0.14 * index as f32);
        sketch.segment(&name, &joint, [ends[0], ends[1]], radii);
        parent = joint;
    }
}
