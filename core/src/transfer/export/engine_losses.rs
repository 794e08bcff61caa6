//! What an export to the game leaves behind, in words.

use glam::Vec3;
use indexmap::{IndexMap, IndexSet};

use super::engine_glb::{PAWN_CLIPS, attack_clips};
use crate::format::monster::{Joint, State};
use crate::media::model::ModelMaterial;
use crate::monster::animate::MonsterRig;

/// A line names so many things, and counts the rest.
const MAX_NAMES: usize = 6;
/// A sway that ends a loop within this share of a swing from where it began does not jump.
const SEAMLESS_SWING: f32 = 0.02;

/// Each line's words, and the names that follow them.
#[derive(Default)]
pub(super) struct Losses(IndexMap<String, IndexSet<String>>);

impl Losses {
    pub fn add(&mut self, line: impl Into<String>) {
        self.0.entry(line.into()).or_default();
    }

    pub fn add_to(&mut self, words: &str, name: &str) {
        let name = match name {
            "" => "the default material".to_owned(),
            name => format!("`{name}`"),
        };
        self.0.entry(words.to_owned()).or_default().insert(name);
    }

    pub fn into_lines(self) -> Vec<String> {
        let line = |(words, names): (String, IndexSet<String>)| {
            let shown: Vec<&str> = names.iter().take(MAX_NAMES).map(String::as_str).collect();
            match names.len() {
                0 => words,
                1..=MAX_NAMES => format!("{words} {}", shown.join(", ")),
                count => format!(
                    "{words} {} and {} more",
                    shown.join(", "),
                    count - MAX_NAMES
                ),
            }
        };
        self.0.into_iter().map(line).collect()
    }

    pub fn add_material(&mut self, material: &ModelMaterial) {
        let pbr = material.pbr.unwrap_or_default();
        let glows = material.glow > 0.0 || pbr.emissive != Vec3::ZERO;
        let has_maps = pbr.normal_image.is_some() || pbr.occlusion_image.is_some();
        let shines = material.metal > 0.0 || pbr.metal_roughness_image.is_some();
        for (is_lost, words) in [
            (glows, "The glow, now only a brighter colour, of"),
            (pbr.is_unlit, "The unlit look of"),
            (pbr.is_blended && pbr.alpha < 1.0, "The transparency of"),
            (has_maps, "The normal and occlusion maps of"),
            (shines, "The metal and roughness of"),
        ] {
            if is_lost {
                self.add_to(words, &material.name);
            }
        }
    }

    /// All that is no part of the GLB or the `.cfg`.
    pub fn add_behaviour(&mut self, rig: &MonsterRig) {
        let monster = rig.monster();
        self.add_attacks(rig);
        for moveset in &monster.definition.movesets {
            self.add(format!("The moveset `{}`", moveset.id));
        }

        self.add("Posture, stagger and turn rate");
        self.add("Sockets and colliders");
        if !monster.rig.cues.is_empty() {
            self.add("Cues");
        }
        self.add("The mid and far tiers");
        if monster.rig.crossfade > 0.0 {
            self.add("Crossfades between states");
        }

        for animation in &monster.rig.animations {
            let state = animation.state;
            if state.attack_phase().is_none() && PAWN_CLIPS.iter().all(|it| it.2 != state) {
                self.add_to("The animation of", state.name());
            }
        }
        for joint in monster.rig.joints.iter().filter(|it| sway_jumps(rig, it)) {
            self.add_to(
                "The smooth sway, which now restarts with each loop, of",
                &joint.id,
            );
        }
    }

    fn add_attacks(&mut self, rig: &MonsterRig) {
        let clips = attack_clips(rig);
        for (index, attack) in rig.monster().definition.attacks.iter().enumerate() {
            let id = &attack.id;
            let mut line = if index == 0 {
                format!("The timing and contact of `{id}`; its damage and range are the NPC's")
            } else {
                format!("The attack `{id}`")
            };
            if let Some((_, clip)) = clips.iter().find(|it| it.0.id == *id) {
                line += &format!("; `play_clip {clip}` shows its animation");
            }
            self.add(line);
        }
    }
}

fn sway_jumps(rig: &MonsterRig, joint: &Joint) -> bool {
    let jumps_in = |state: State| {
        let length = rig
            .animation_hook(state, None)
            .map_or(1.0, |it| it.length_secs);
        let swings = length * joint.sway.hertz;
        state != State::Defeated && (swings - swings.round()).abs() > SEAMLESS_SWING
    };
    joint.sway.degrees != Vec3::ZERO && PAWN_CLIPS.iter().any(|it| jumps_in(it.2))
}
