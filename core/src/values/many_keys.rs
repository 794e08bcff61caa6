//! One typed value, given to any number of a monster's keys with one change of its text.

use super::alike::value_for;
use crate::base::{Refusal, Target};
use crate::format::monster::{Animation, Element, Monster, Rig, State};
use crate::monster;
use crate::project::Edit;
use crate::schema::field::Property;

const ONLY_KEY: Element = Element::Key(0, 0);

/// If the leader is a key, sets the field on the keys among `peers`. Returns the peers that are left.
pub(super) fn set(
    edit: &mut Edit<'_>,
    leader: Target,
    peers: &[Target],
    leading: &Property,
    typed: Option<&str>,
) -> Result<Vec<Target>, Refusal> {
    let document = edit.require(leader.file)?.clone();
    let as_key = |target: Target| {
        let element = document.monster()?.element(target.item?)?;
        (target.file == leader.file && matches!(element, Element::Key(..))).then_some(element)
    };
    if as_key(leader).is_none() {
        return Ok(peers.to_vec());
    }

    monster::change(edit, leader.file, |monster| {
        let mut stand_in = stand_in_for(monster);
        for element in peers.iter().filter_map(|&peer| as_key(peer)) {
            stand_in.rig.animations[0].keys = Vec::from_iter(monster.key(element).cloned());
            let mut properties = stand_in.properties(Some(ONLY_KEY)).into_iter();
            let Some(own) = properties.find(|own| own.field.key == leading.field.key) else {
                continue;
            };
            let value = typed
                .map(|typed| value_for(&own, leading, typed))
                .transpose()?;
            if let Some(new) = stand_in.with(&own.key, value.as_deref())?.key(ONLY_KEY) {
                monster.change_keys(&[element], |key| key.clone_from(new));
            }
        }
        Ok(None)
    })?;
    Ok(peers
        .iter()
        .copied()
        .filter(|&peer| as_key(peer).is_none())
        .collect())
}

/// Just enough of a monster to hold one key, since setting a field costs as much as all of it.
fn stand_in_for(monster: &Monster) -> Monster {
    Monster {
        rig: Rig {
            joints: monster.rig.joints.clone(),
            animations: vec![Animation::new(State::Idle, None)],
            ..Rig::default()
        },
        ..monster.clone()
    }
}
