//! Collects flaws, with a test for each sort of value.

use std::collections::HashSet;

use glam::Vec3;

use super::{Flaw, MAX_MAGNITUDE};
use crate::format::monster::Element;
use crate::schema::problem::excerpt;
use crate::schema::{Rule, rules};

#[derive(Default)]
pub(super) struct Checker {
    pub flaws: Vec<Flaw>,
    /// The element that is being checked; `None` for the monster's own fields.
    element: Option<Element>,
}

pub(super) type Ids<'a> = HashSet<&'a str>;

impl Checker {
    pub fn flag(&mut self, rule: &'static Rule, key: &str, message: String) {
        self.flaws.push(Flaw {
            rule,
            element: self.element,
            key: key.to_owned(),
            message,
        });
    }

    pub fn require(&mut self, holds: bool, key: &str, demand: &str) {
        if !holds {
            let name = key.rsplit('.').next().unwrap_or(key);
            self.flag(&rules::BAD_VALUE, key, format!("`{name}` {demand}"));
        }
    }

    // Numbers that are not finite pass these: the reader reports them.
    pub fn not_negative(&mut self, key: &str, value: impl Into<f64>) {
        let value = value.into();
        self.require(
            value >= 0.0 || !value.is_finite(),
            key,
            "cannot be negative",
        );
    }

    pub fn positive(&mut self, key: &str, value: impl Into<f64>) {
        let value = value.into();
        self.require(value > 0.0 || !value.is_finite(), key, "must be above 0");
    }

    pub fn up_to(&mut self, key: &str, value: impl Into<f64>, max: f64) {
        let value = value.into();
        self.not_negative(key, value);
        if value > max && value.is_finite() {
            self.require(false, key, &format!("cannot be above {max}"));
        }
    }

    pub fn extents(&mut self, key: &str, size: Vec3) {
        self.positive(key, size.min_element());
        self.bounded(key, size.max_element().max(0.0));
    }

    /// Far larger numbers overflow when they are multiplied, or swamp the small ones beside them.
    pub fn bounded(&mut self, key: &str, value: impl Into<f64>) {
        self.up_to(key, value.into().abs(), MAX_MAGNITUDE);
    }

    pub fn frame(&mut self, prefix: &str, position: Vec3, degrees: Vec3) {
        self.bounded(&format!("{prefix}position"), position.abs().max_element());
        self.bounded(&format!("{prefix}rotation"), degrees.abs().max_element());
    }

    pub fn range(&mut self, [near, far]: [f64; 2]) {
        self.not_negative("range", near.min(far));
        self.require(
            near <= far || !(near + far).is_finite(),
            "range",
            "must give the nearer distance first",
        );
    }

    pub fn refers(&mut self, key: &str, id: &str, known: &Ids, kind: &str) {
        if !known.contains(id) {
            self.flag(
                &rules::DANGLING_ID,
                key,
                format!("there is no {kind} `{}`", excerpt(id.as_bytes())),
            );
        }
    }

    /// Checks each item of a list as its element.
    pub fn each<'a, T>(
        &mut self,
        items: &'a [T],
        element: impl Fn(usize) -> Element,
        mut check: impl FnMut(&mut Self, usize, &'a T),
    ) {
        let outer = self.element;
        for (index, item) in items.iter().enumerate() {
            self.element = Some(element(index));
            check(self, index, item);
        }
        self.element = outer;
    }

    /// Checks that the ids of a list are there and differ, and returns them.
    pub fn ids<'a, T>(
        &mut self,
        items: &'a [T],
        element: fn(usize) -> Element,
        id_of: fn(&T) -> &String,
    ) -> Ids<'a> {
        let mut seen = Ids::new();
        self.each(items, element, |checker, index, item| {
            let id = id_of(item);
            checker.require(!id.is_empty(), "id", "cannot be empty");
            if !seen.insert(id) {
                let kind = element(index).kind_label().to_lowercase();
                let id = excerpt(id.as_bytes());
                let message = format!("another {kind} is already called `{id}`");
                checker.flag(&rules::DUPLICATE_ID, "id", message);
            }
        });
        seen
    }
}
