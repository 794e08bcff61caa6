//! Sets of numbered places that grow by joining.

use ena::unify::{InPlaceUnificationTable, UnifyKey};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Member(u32);

impl UnifyKey for Member {
    type Value = ();

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index)
    }

    fn tag() -> &'static str {
        "place"
    }
}

#[derive(Default)]
pub(super) struct Regions(InPlaceUnificationTable<Member>);

impl Regions {
    /// Adds the next place, in a region of its own.
    pub fn add(&mut self) {
        self.0.new_key(());
    }

    pub fn join(&mut self, a: usize, b: usize) {
        self.0.union(Member(a as u32), Member(b as u32));
    }

    /// The place that stands for the region of `place`, until the next join.
    pub fn of(&mut self, place: usize) -> usize {
        self.0.find(Member(place as u32)).0 as usize
    }
}
