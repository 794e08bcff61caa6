//! The keys that a reel plays, sorted into rows, so that a frame costs only as much as it shows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ozforge_core::monster::{Clip, Element, Monster, Reel, Strip};

use crate::state::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Row {
    All,
    /// By its index among the rig's limbs.
    Limb(usize),
    Joint(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: Element,
    /// On the strip's track.
    pub time: f32,
    is_selected: bool,
    /// How many of the row's earlier entries are selected.
    selected_before: usize,
}

/// How many of some neighbouring entries of one row are selected.
pub(super) fn count_selected(entries: &[Entry]) -> usize {
    match (entries.first(), entries.last()) {
        (Some(first), Some(last)) => {
            last.selected_before + usize::from(last.is_selected) - first.selected_before
        }
        _ => 0,
    }
}

/// Each row's entries, in order of time.
type Track = HashMap<Row, Vec<Entry>>;

pub(super) struct Sheet {
    monster: Arc<Monster>,
    clip: Clip,
    selected: Vec<Element>,
    lead_strip: usize,
    pub strips: Vec<Strip>,
    /// For each strip. Those that play the same keys share one.
    tracks: Vec<Arc<Track>>,
    /// When the first and the last selected key play.
    pub selected_secs: Option<[f64; 2]>,
}

impl Sheet {
    /// `old`, unless what it was made from has changed.
    pub fn settle(
        old: Option<Self>,
        stage: &Stage,
        reel: &Reel,
        selected: &[Element],
        lead_strip: usize,
    ) -> Self {
        let monster = stage.monster();
        if let Some(old) = old
            && Arc::ptr_eq(&old.monster, monster)
            && (old.clip, old.lead_strip) == (reel.clip, lead_strip)
            && old.selected == selected
        {
            return old;
        }

        let strips = reel.strips(monster);
        let selection: HashSet<Element> = selected.iter().copied().collect();
        let mut built = HashMap::new();
        let mut tracks = Vec::new();
        for strip in &strips {
            let track = built.entry(strip.track());
            tracks.push(
                track
                    .or_insert_with(|| Arc::new(track_of(stage, strip, &selection)))
                    .clone(),
            );
        }

        Self {
            monster: monster.clone(),
            clip: reel.clip,
            selected: selected.to_vec(),
            lead_strip,
            selected_secs: monster.key_extent(&led_by(&strips, lead_strip), selected),
            strips,
            tracks,
        }
    }

    pub fn entries(&self, strip: usize, row: Row) -> &[Entry] {
        self.tracks[strip].get(&row).map_or(&[], Vec::as_slice)
    }

    pub fn has_keys(&self, row: Row) -> bool {
        self.tracks.iter().any(|track| track.contains_key(&row))
    }

    /// All the keys of some rows, each once.
    pub fn keys_of(&self, rows: &[Row]) -> Vec<Element> {
        let mut seen = HashSet::new();
        let mut keys = Vec::new();
        for (index, strip) in self.strips.iter().enumerate() {
            if seen.insert(strip.track()) {
                let entries = rows.iter().flat_map(|&row| self.entries(index, row));
                keys.extend(entries.map(|entry| entry.key));
            }
        }
        keys
    }
}

/// The strips with one of them in front, so that a key which plays twice counts as being in that one.
pub(super) fn led_by(strips: &[Strip], lead: usize) -> Vec<Strip> {
    strips
        .get(lead)
        .into_iter()
        .chain(strips)
        .cloned()
        .collect()
}

fn track_of(stage: &Stage, strip: &Strip, selection: &HashSet<Element>) -> Track {
    let monster = stage.monster();
    let mut rows_of_joints = HashMap::new();
    for (index, limb) in stage.rig.limbs().iter().enumerate() {
        for &joint in &limb.joints {
            let id = monster.rig.joints[joint].id.as_str();
            rows_of_joints.insert(id, [Row::Limb(index), Row::Joint(joint)]);
        }
    }

    let mut keys = strip.keys(monster);
    keys.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let mut track = Track::new();
    for (key, time) in keys {
        let is_selected = selection.contains(&key);
        let own_rows = monster.joint_of(key).and_then(|id| rows_of_joints.get(id));
        for &row in own_rows.into_iter().flatten().chain(&[Row::All]) {
            let entries = track.entry(row).or_default();
            let selected_before = count_selected(entries);
            entries.push(Entry {
                key,
                time,
                is_selected,
                selected_before,
            });
        }
    }
    track
}
