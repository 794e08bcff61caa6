//! Poses a monster at a time: the sampler, the skeleton, and the volumes that they carry.

mod cues;
mod curve;
mod ik;
pub(crate) mod pose;
pub(crate) mod puppet;
pub(crate) mod reel;
mod runtime;
mod sampler;
mod skeleton;
pub(crate) mod strip;
pub(crate) mod volumes;

pub use cues::CueEvent;
pub use pose::{AnimationHook, Moment, PoseContext};
pub use reel::{Clip, KeySpot, Reel};
pub use runtime::MonsterRig;
pub(crate) use runtime::PlacedContact;
pub use sampler::{ActionId, Phase, Sample, SampleError, Sampler};
pub use volumes::{Layer, Volume, VolumeShape};
