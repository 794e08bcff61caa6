//! One number of a joint's pose, as the inspector shows and keys it.

use glam::Vec3;

use super::Posing;
use crate::format::monster::{Monster, named_enum};
use crate::monster::animate::pose::Offset;
use crate::monster::animate::{KeySpot, MonsterRig};

named_enum!(PoseChannel { Position "position", Rotation "rotation", Scale "scale" });

impl PoseChannel {
    fn of(self, offset: &mut Offset) -> &mut Vec3 {
        match self {
            Self::Position => &mut offset.position,
            Self::Rotation => &mut offset.degrees,
            Self::Scale => &mut offset.scale,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PoseValue {
    pub spot: KeySpot,
    /// By id.
    pub joints: Vec<String>,
    pub channel: PoseChannel,
    pub axis: usize,
    pub pins_feet: bool,
}

impl PoseValue {
    /// Keys each joint with this one number changed.
    pub fn set(&self, monster: &mut Monster, value: f32) {
        let begin = || Posing::begin(&MonsterRig::new(monster.clone().into()), self.spot.clone());
        let posing = self.pins_feet.then(begin);

        let mut keyed = Vec::new();
        for id in &self.joints {
            if let Some(joint) = monster.joint_index(id) {
                let mut offset = monster.keyed_offset(&self.spot, joint);
                self.channel.of(&mut offset)[self.axis] = value;
                monster.set_key(&self.spot, id, offset);
                keyed.push(joint);
            }
        }
        if let Some(posing) = posing {
            posing.pin_feet(monster, &keyed);
        }
    }
}

impl Monster {
    /// What a joint's keys give at `spot`, as an offset from rest.
    pub fn keyed_value(&self, spot: &KeySpot, joint: usize, channel: PoseChannel) -> Vec3 {
        *channel.of(&mut self.keyed_offset(spot, joint))
    }
}
