//! Moving, scaling, duplicating, copying and pasting keys, in a timeline's seconds.
//!
//! A moveset may play a key more than once. Each key counts as being in the first strip that plays it.

use serde::{Deserialize, Serialize};

use super::landing::Landing;
use super::mirror::{opposite, reflect};
use crate::base::Refusal;
use crate::base::number::tidy;
use crate::format::monster::{Channel, Element, Key, Monster, State};
use crate::monster::animate::strip::{SAME_SECS, Strip, track_time};
use crate::refuse;

const MAX_PASTED_BYTES: usize = 16 << 20;
/// What the clipboard's text starts with when it holds keys.
const COPIED_START: &str = "(keys:";
/// Pasted keys are not squeezed into less than this share of their length.
const MIN_SQUEEZE: f64 = 0.1;

/// What to do to the times of some keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyMove {
    /// By these seconds, or as far as all can go. In a loop, keys of several times go round instead.
    Shift(f64),
    /// The same, but the keys also stay where they were.
    Duplicate(f64),
    Scale {
        about_secs: f64,
        factor: f64,
    },
}

/// The times of its keys and their handles are in seconds, from the first key.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Copied {
    keys: Vec<Key>,
}

/// A key where a timeline shows it.
struct Shown<'a> {
    element: Element,
    key: &'a Key,
    state: State,
    strip: &'a Strip,
    secs: f64,
}

impl Shown<'_> {
    /// With its handles' times in seconds.
    fn key_in_secs(&self) -> Key {
        let time = track_time(self.state, self.key.time);
        with_handle_times(self.key, |offset| {
            self.strip.secs_at(time + offset) - self.secs
        })
    }
}

fn with_handle_times(key: &Key, convert: impl Fn(f32) -> f64) -> Key {
    let mut key = key.clone();
    for handles in key.handles.values_mut() {
        for handle in [&mut handles.before, &mut handles.after] {
            if handle.x != 0.0 {
                handle.x = tidy(convert(handle.x) as f32);
            }
        }
    }
    key
}

/// Puts a key whose handles are in seconds at a time of the strip, with those stretched by `factor`.
fn landing(strip: &Strip, key: &Key, secs: f64, factor: f64) -> Landing {
    let secs = secs.clamp(strip.start_secs(), strip.last_secs());
    let (state, time) = strip.place_at(secs);
    let mut key = with_handle_times(key, |offset| {
        f64::from(strip.time_at(secs + f64::from(offset) * factor) - track_time(state, time))
    });
    key.time = tidy(time.clamp(0.0, 1.0));
    Landing {
        from: None,
        state,
        attack: strip.owner.clone(),
        key,
    }
}

fn extent(times: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let spans = times.map(|secs| [secs, secs]);
    spans.reduce(|[first, last], [secs, _]| [first.min(secs), last.max(secs)])
}

/// As much of a shift as keeps all of the keys in their strips.
fn limited<'a>(keys: impl Iterator<Item = &'a Shown<'a>>, mut secs: f64) -> f64 {
    for it in keys {
        secs = secs
            .max(it.strip.start_secs() - it.secs)
            .min(it.strip.last_secs() - it.secs);
    }
    secs
}

/// Brings a time that has left a loop in at its other end.
fn wrapped(strip: &Strip, secs: f64) -> f64 {
    let start = strip.start_secs();
    if (start - SAME_SECS..=strip.last_secs() + SAME_SECS).contains(&secs) {
        return secs;
    }
    start + (secs - start).rem_euclid(strip.last_secs() - start)
}

impl Monster {
    fn shown<'a>(&'a self, strips: &'a [Strip], keys: &[Element]) -> Vec<Shown<'a>> {
        let animations = &self.rig.animations;
        let strips: Vec<Option<&Strip>> = animations
            .iter()
            .map(|animation| strips.iter().find(|strip| strip.plays(animation)))
            .collect();
        let show = |&element: &Element| {
            let key = self.key(element)?;
            let Element::Animation(animation) = element.parent()? else {
                return None;
            };
            let strip = strips[animation]?;
            let state = animations[animation].state;
            Some(Shown {
                element,
                key,
                state,
                strip,
                secs: strip.secs_at(track_time(state, key.time.clamp(0.0, 1.0))),
            })
        };
        keys.iter().filter_map(show).collect()
    }

    /// Those of the keys that one of the strips plays.
    pub fn playing_keys(&self, strips: &[Strip], keys: &[Element]) -> Vec<Element> {
        let shown = self.shown(strips, keys);
        shown.iter().map(|it| it.element).collect()
    }

    /// When the first and the last of the keys play. `None` if none of them does.
    pub fn key_extent(&self, strips: &[Strip], keys: &[Element]) -> Option<[f64; 2]> {
        extent(self.shown(strips, keys).iter().map(|it| it.secs))
    }

    /// Keys cross the boundaries between an attack's phases, and replace those that they land on.
    /// Returns where they are now.
    pub fn move_keys(&mut self, strips: &[Strip], keys: &[Element], how: KeyMove) -> Vec<Element> {
        let shown = self.shown(strips, keys);
        let Some([first, last]) = extent(shown.iter().map(|it| it.secs)) else {
            return Vec::new();
        };
        let goes_round = |it: &Shown<'_>| it.strip.is_loop && last - first > SAME_SECS;
        let (factor, shift) = match how {
            KeyMove::Shift(secs) | KeyMove::Duplicate(secs) => (
                1.0,
                limited(shown.iter().filter(|it| !goes_round(it)), secs),
            ),
            KeyMove::Scale { about_secs, factor } => {
                let factor = factor.max(0.0);
                (factor, about_secs * (1.0 - factor))
            }
        };
        let is_still = factor == 1.0 && shift.abs() < SAME_SECS;
        if is_still || !shift.is_finite() {
            return shown.iter().map(|it| it.element).collect();
        }

        let mut landings = Vec::new();
        for it in &shown {
            let mut secs = it.secs * factor + shift;
            if goes_round(it) && !matches!(how, KeyMove::Scale { .. }) {
                secs = wrapped(it.strip, secs);
            }
            landings.push(Landing {
                from: (!matches!(how, KeyMove::Duplicate(_))).then_some(it.element),
                ..landing(it.strip, &it.key_in_secs(), secs, factor)
            });
        }
        self.land(&landings)
    }

    /// The keys as text for [`Self::paste_keys`].
    pub fn copied_keys(&self, strips: &[Strip], keys: &[Element]) -> Result<String, Refusal> {
        let shown = self.shown(strips, keys);
        let Some([first, _]) = extent(shown.iter().map(|it| it.secs)) else {
            refuse!("the timeline shows none of the selected keys");
        };
        let copy = |it: &Shown<'_>| Key {
            time: (it.secs - first) as f32,
            ..it.key_in_secs()
        };
        let keys = shown.iter().map(copy).collect();
        ron::to_string(&Copied { keys }).map_err(|error| Refusal(error.to_string()))
    }

    /// Whether the text is for [`Self::paste_keys`] rather than for [`Self::paste`].
    pub fn is_copied_keys(text: &str) -> bool {
        text.trim_start().starts_with(COPIED_START)
    }

    /// Puts the first key at `secs`, and squeezes the rest if they would pass the strip's end. Keys
    /// that are all of one joint go to the joint `onto`, if there is one, and keys of its twin's
    /// limb are mirrored onto its own. Returns the new keys.
    pub fn paste_keys(
        &mut self,
        strip: &Strip,
        secs: f64,
        text: &str,
        onto: Option<&str>,
    ) -> Result<Vec<Element>, Refusal> {
        let mut keys = read_copied(text)?;
        let has_keys = |joint: &str| keys.iter().any(|key| key.joint == joint);
        if onto.is_some_and(|onto| !has_keys(onto) && has_keys(&opposite(onto))) {
            for key in &mut keys {
                mirror(key);
            }
        } else if let Some(onto) = onto
            && keys.iter().all(|key| key.joint == keys[0].joint)
        {
            for key in &mut keys {
                key.joint = onto.to_owned();
            }
        }
        let joints = self.rig.joint_indexes();
        keys.retain(|key| joints.contains_key(key.joint.as_str()));
        let Some([_, length]) = extent(keys.iter().map(|key| f64::from(key.time))) else {
            refuse!("this monster has none of the copied keys' joints");
        };

        let room = (strip.last_secs() - secs).max(0.0);
        let factor = if length > room + SAME_SECS {
            room / length
        } else {
            1.0
        };
        if factor < MIN_SQUEEZE {
            refuse!(
                "the keys last {length:.2} s, and only {room:.2} s are left after the playhead"
            );
        }

        // As with any new key, an attack first gets its own copy of the animations that it shares.
        let mut strip = strip.clone();
        if let Some(attack) = &strip.attack
            && strip.owner.is_none()
        {
            self.copy_animations(None, attack);
            strip.owner = Some(attack.clone());
        }
        let land = |key: &Key| landing(&strip, key, secs + f64::from(key.time) * factor, factor);
        Ok(self.land(&keys.iter().map(land).collect::<Vec<_>>()))
    }
}

fn mirror(key: &mut Key) {
    key.joint = opposite(&key.joint);
    reflect(&mut key.position, &mut key.rotation);
    for channel in [Channel::PositionX, Channel::RotationY, Channel::RotationZ] {
        if let Some(handles) = key.handles.get_mut(&channel) {
            handles.before.y = -handles.before.y;
            handles.after.y = -handles.after.y;
        }
    }
}

fn read_copied(text: &str) -> Result<Vec<Key>, Refusal> {
    if text.len() > MAX_PASTED_BYTES {
        let limit = MAX_PASTED_BYTES >> 20;
        refuse!("the clipboard holds more than the limit of {limit} MiB");
    }
    let keys = match ron::from_str::<Copied>(text) {
        Ok(copied) => copied.keys,
        Err(error) => refuse!("the keys on the clipboard cannot be read: {error}"),
    };
    if keys.iter().any(|key| !(0.0..f32::MAX).contains(&key.time)) {
        refuse!("a key on the clipboard has a time that is negative or not finite");
    }
    Ok(keys)
}
