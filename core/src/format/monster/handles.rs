//! A key's nine numbers as channels, and the handles that shape a channel's curve.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Easing, Key};
use crate::base::number::tidy;

named_enum!(
    /// One of the numbers in a key.
    Channel {
        PositionX "positionX", PositionY "positionY", PositionZ "positionZ",
        RotationX "rotationX", RotationY "rotationY", RotationZ "rotationZ",
        ScaleX "scaleX", ScaleY "scaleY", ScaleZ "scaleZ",
    }
);

impl Channel {
    /// 0 for X, 1 for Y and 2 for Z.
    pub fn axis(self) -> usize {
        self as usize % 3
    }

    pub fn is_scale(self) -> bool {
        self >= Self::ScaleX
    }

    /// Which of a position, a rotation and a scale it is part of.
    pub(crate) fn vector<T>(self, position: T, rotation: T, scale: T) -> T {
        match self as usize / 3 {
            0 => position,
            1 => rotation,
            _ => scale,
        }
    }
}

/// The Bézier handles of one channel of a key. Each is a time and a value, counted from the key's
/// own. One whose time is 0 leaves its side to the easing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
pub struct Handles {
    pub before: Vec2,
    pub after: Vec2,
}

impl From<[f32; 4]> for Handles {
    fn from(numbers: [f32; 4]) -> Self {
        Self {
            before: Vec2::from_slice(&numbers[..2]),
            after: Vec2::from_slice(&numbers[2..]),
        }
    }
}

impl From<Handles> for [f32; 4] {
    fn from(Handles { before, after }: Handles) -> Self {
        [before.x, before.y, after.x, after.y]
    }
}

/// One side's handles for X, Y and Z, with their slopes changed as a vector.
fn carried(handles: [Vec2; 3], change: impl Fn(Vec3) -> Vec3) -> [Vec2; 3] {
    let slopes = handles.map(|it| if it.x == 0.0 { 0.0 } else { it.y / it.x });
    let slopes = change(Vec3::from(slopes));
    let any_time = handles.iter().map(|it| it.x).find(|&time| time != 0.0);
    [0, 1, 2].map(|axis| {
        let mut time = handles[axis].x;
        if time == 0.0 && tidy(slopes[axis]) != 0.0 {
            time = any_time.unwrap_or(0.0);
        }
        Vec2::new(time, tidy(slopes[axis] * time))
    })
}

impl Key {
    /// A smooth key that holds the joint at rest.
    pub fn new(joint: impl Into<String>, time: f32) -> Self {
        Self {
            joint: joint.into(),
            time,
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            easing: Easing::Smooth,
            handles: Default::default(),
        }
    }

    pub fn value(&self, channel: Channel) -> f32 {
        channel.vector(self.position, self.rotation, self.scale)[channel.axis()]
    }

    pub fn set_value(&mut self, channel: Channel, value: f32) {
        let vector = channel.vector(&mut self.position, &mut self.rotation, &mut self.scale);
        vector[channel.axis()] = value;
    }

    /// Takes the handles of the position along with a linear change of it, such as a resizing.
    pub(crate) fn carry_position_handles(&mut self, change: impl Fn(Vec3) -> Vec3) {
        let channels = &Channel::ALL[..3];
        let old = [0, 1, 2].map(|axis| self.handles.remove(&channels[axis]).unwrap_or_default());
        let before = carried(old.map(|it| it.before), &change);
        let after = carried(old.map(|it| it.after), &change);
        for (axis, &channel) in channels.iter().enumerate() {
            let handles = Handles {
                before: before[axis],
                after: after[axis],
            };
            if handles != Handles::default() {
                self.handles.insert(channel, handles);
            }
        }
    }

    /// Sets the easing, and drops the handles that would overrule it.
    pub fn ease(&mut self, easing: Easing) {
        self.easing = easing;
        self.handles.retain(|_, handles| {
            handles.before = Vec2::ZERO;
            handles.after.x != 0.0
        });
    }
}
