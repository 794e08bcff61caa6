//! Mends an animation that goes through the floor, by adding keys where it is deepest.

use super::build::Build;
use crate::base::Refusal;
use crate::format::monster::Monster;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};

const SAMPLES: u8 = 20;
const MAX_ROUNDS: usize = 16;
/// In metres.
const SHALLOW: f32 = 0.025;

impl Monster {
    pub(crate) fn lift_out_of_floor(&mut self, animation: usize) -> Result<(), Refusal> {
        let original = MonsterRig::new(self.clone().into());
        let build = Build::of(&original)?;
        let joints = 0..self.rig.joints.len();
        let depth_of = |puppet: &Puppet| {
            let lowest = joints
                .clone()
                .map(|joint| puppet.lowest(&build.outline, joint));
            build.floor() - lowest.fold(f32::MAX, f32::min)
        };
        let animation = &self.rig.animations[animation];
        let mut spots: Vec<KeySpot> = (0..=SAMPLES)
            .map(|step| KeySpot {
                state: animation.state,
                attack: animation.attack.clone(),
                time: f32::from(step) / f32::from(SAMPLES),
            })
            .collect();

        let mut rig = original.clone();
        for _ in 0..MAX_ROUNDS {
            let depths = spots.iter().map(|spot| depth_of(&Puppet::at(&rig, spot)));
            let deepest = depths.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
            let Some((index, _)) = deepest.filter(|&(_, depth)| depth > SHALLOW) else {
                break;
            };

            let spot = spots.remove(index);
            let sunk = Puppet::at(&rig, &spot);
            let mut lifted = sunk.clone();
            build.keep_all_above_floor(&mut lifted);
            // What no limb can turn out of the floor takes the whole body up.
            lifted.shift(build.core, glam::Vec3::Y * depth_of(&lifted).max(0.0));
            self.key_changes(&spot, &sunk, &lifted);
            rig.update(&self.clone().into());
        }
        Ok(())
    }
}
