//! Putting many keys in their places at once. A key takes the place of any that it lands on.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::keying::SAME_TIME;
use super::ops::insert_among;
use crate::format::monster::{Animation, Element, Key, Monster, State};
use crate::monster::animate::strip::track_time;

/// A key's time has four decimals.
const TICKS_PER_PHASE: f32 = 1e4;
const SAME_TICKS: i32 = (SAME_TIME * TICKS_PER_PHASE) as i32 - 1;

/// A key, and the animation that it is to be in.
pub(super) struct Landing {
    /// The key that it was, unless it is new.
    pub from: Option<Element>,
    pub state: State,
    pub attack: Option<String>,
    pub key: Key,
}

/// One joint's keys in a state, or through the three phases of an attack.
type Track<'a> = (State, Option<&'a str>, &'a str);

fn place_of<'a>(state: State, attack: Option<&'a str>, key: &'a Key) -> (Track<'a>, i32) {
    let first_state = match state.attack_phase() {
        Some(_) => State::Windup,
        None => state,
    };
    let ticks = (track_time(state, key.time) * TICKS_PER_PHASE).round() as i32;
    ((first_state, attack, &key.joint), ticks)
}

/// A key of an animation that is being put together.
struct Slot {
    key: Key,
    /// Its index among the landings, if it is one.
    landing: Option<usize>,
}

impl Monster {
    /// Returns the keys that have landed, in the order given. Of two with one place, the later stays.
    pub(super) fn land(&mut self, landings: &[Landing]) -> Vec<Element> {
        let mut places = BTreeMap::new();
        for (index, it) in landings.iter().enumerate() {
            places.insert(place_of(it.state, it.attack.as_deref(), &it.key), index);
        }
        let mut waiting: HashSet<usize> = places.values().copied().collect();
        let mut slots = self.staying_keys(landings, &places, &mut waiting);

        let mut arrivals: BTreeMap<_, Vec<Slot>> = BTreeMap::new();
        for &index in places.values().filter(|index| waiting.contains(index)) {
            let it = &landings[index];
            arrivals
                .entry((&it.attack, it.state))
                .or_default()
                .push(Slot {
                    key: it.key.clone(),
                    landing: Some(index),
                });
        }
        let animations = &mut self.rig.animations;
        for ((attack, state), arrivals) in arrivals {
            let is_it = |it: &Animation| it.state == state && it.attack == *attack;
            let index = animations.iter().position(is_it).unwrap_or_else(|| {
                let new = Animation::new(state, attack.clone());
                let index = insert_among(animations, new, |it| {
                    it.attack == *attack && it.state < state
                });
                slots.insert(index, Vec::new());
                index
            });
            slots[index] = interleaved(std::mem::take(&mut slots[index]), arrivals);
        }

        let mut landed = BTreeMap::new();
        for (index, slots) in slots.into_iter().enumerate() {
            animations[index].keys.clear();
            for (place, slot) in slots.into_iter().enumerate() {
                landed.extend(slot.landing.map(|it| (it, Element::Key(index, place))));
                animations[index].keys.push(slot.key);
            }
        }
        landed.into_values().collect()
    }

    /// For each animation, the keys that stay in it. One that only moves within it keeps its line,
    /// with its comments, and is taken out of `waiting`.
    fn staying_keys(
        &self,
        landings: &[Landing],
        places: &BTreeMap<(Track<'_>, i32), usize>,
        waiting: &mut HashSet<usize>,
    ) -> Vec<Vec<Slot>> {
        let sources = landings.iter().enumerate();
        let moved: HashMap<Element, usize> = sources
            .filter_map(|(index, it)| Some((it.from?, index)))
            .collect();

        let mut all = Vec::new();
        for (index, animation) in self.rig.animations.iter().enumerate() {
            let mut slots = Vec::new();
            for (place, key) in animation.keys.iter().enumerate() {
                let landing = moved.get(&Element::Key(index, place)).copied();
                let stays = match landing {
                    Some(it) => landings[it].state == animation.state && waiting.remove(&it),
                    None => {
                        let (track, ticks) =
                            place_of(animation.state, animation.attack.as_deref(), key);
                        let near = (track, ticks.saturating_sub(SAME_TICKS))
                            ..=(track, ticks.saturating_add(SAME_TICKS));
                        places.range(near).next().is_none()
                    }
                };
                if stays {
                    let key = landing.map_or(key, |it| &landings[it].key).clone();
                    slots.push(Slot { key, landing });
                }
            }
            all.push(slots);
        }
        all
    }
}

/// Puts each arrival after its joint's latest earlier key, else before the joint's first, else last.
fn interleaved(staying: Vec<Slot>, arrivals: Vec<Slot>) -> Vec<Slot> {
    let mut by_joint: HashMap<&str, Vec<(f32, usize)>> = HashMap::new();
    for (index, Slot { key, .. }) in staying.iter().enumerate() {
        by_joint
            .entry(&key.joint)
            .or_default()
            .push((key.time, index));
    }
    for keys in by_joint.values_mut() {
        keys.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    }

    let mut ranked = Vec::new();
    for slot in arrivals {
        let rank = match by_joint.get(slot.key.joint.as_str()) {
            None => (staying.len(), 0),
            Some(keys) => match keys.partition_point(|&(time, _)| time < slot.key.time) {
                0 => (keys[0].1, -1),
                earlier => (keys[earlier - 1].1, 1),
            },
        };
        ranked.push((rank, slot));
    }
    for (index, slot) in staying.into_iter().enumerate() {
        ranked.push(((index, 0), slot));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, slot)| slot).collect()
}
