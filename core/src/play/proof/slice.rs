//! The part of a mission's logic that one question depends on. The rest never multiplies the search.

use std::collections::BTreeSet;

use super::cast::Cast;
use super::role::Fact;

pub(super) struct Slice {
    pub facts: BTreeSet<Fact>,
    /// By role.
    pub has_role: Vec<bool>,
}

impl Slice {
    /// All that decides where the player can go, and whether `also` comes about.
    pub fn of_movement(cast: &Cast, also: Option<Fact>) -> Self {
        let movers = (0..cast.roles.len()).filter(|&role| cast.roles[role].moves_the_player);
        Self::behind(cast, movers.collect(), also.into_iter().collect())
    }

    /// These roles and facts, with all that they depend on.
    pub fn behind(cast: &Cast, mut roles: Vec<usize>, mut facts: Vec<Fact>) -> Self {
        let mut slice = Self {
            facts: BTreeSet::new(),
            has_role: vec![false; cast.roles.len()],
        };
        loop {
            if let Some(role) = roles.pop() {
                if !slice.has_role[role] {
                    slice.has_role[role] = true;
                    facts.extend(cast.roles[role].reads.iter().cloned());
                }
            } else if let Some(fact) = facts.pop() {
                if slice.facts.insert(fact.clone()) {
                    let writes_it = |&role: &usize| cast.roles[role].writes.contains(&fact);
                    roles.extend((0..cast.roles.len()).filter(writes_it));
                }
            } else {
                return slice;
            }
        }
    }

    pub fn has_cause(&self, cast: &Cast, cause: usize) -> bool {
        self.has_role[cast.causes[cause].role]
    }

    /// Something that it depends on and that the search does not follow.
    pub fn doubt<'a>(&self, cast: &'a Cast) -> Option<&'a str> {
        let roles = cast.roles.iter().zip(&self.has_role);
        let mut kept = roles.filter(|(_, is_kept)| **is_kept);
        kept.find_map(|(role, _)| role.doubt.as_deref())
    }
}
