//! The flaws of a definition: its stats, attacks and movesets.

use super::checker::{Checker, Ids};
use crate::format::monster::definition::FORWARD_AXIS;
use crate::format::monster::delivery::{
    Area, MAX_LIFETIME_SECS, MAX_PROJECTILES, MAX_SPEED, Projectile,
};
use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::{Attack, Contact, ContactShape, Definition, Element, MoveSet, Step};

impl Checker {
    /// Returns the ids of the attacks.
    pub fn definition<'a>(&mut self, definition: &'a Definition) -> Ids<'a> {
        let Definition {
            attacks, movesets, ..
        } = definition;
        self.own_fields(definition);
        let attack_ids = self.ids(attacks, Element::Attack, |attack| &attack.id);
        self.ids(movesets, Element::MoveSet, |moveset| &moveset.id);

        self.each(attacks, Element::Attack, |checker, _, attack| {
            checker.attack(attack);
        });
        self.each(movesets, Element::MoveSet, |checker, index, moveset| {
            checker.moveset(index, moveset, &attack_ids);
        });
        attack_ids
    }

    fn own_fields(&mut self, definition: &Definition) {
        let Definition {
            asset,
            stats,
            locomotion,
            ..
        } = definition;
        self.require(!definition.id.is_empty(), "id", "cannot be empty");
        self.positive("asset.metersPerUnit", asset.meters_per_unit);
        let faces_forward = asset.forward_axis == FORWARD_AXIS;
        self.require(faces_forward, "asset.forwardAxis", "must be \"+Z\"");

        self.positive("stats.maxHealth", stats.max_health);
        self.not_negative("stats.posture", stats.posture);
        self.not_negative("stats.moveSpeed", stats.move_speed);
        self.not_negative("stats.turnRate", stats.turn_rate);
        self.positive("locomotion.radius", locomotion.radius);
        self.positive("locomotion.height", locomotion.height);
        self.not_negative("locomotion.stepHeight", locomotion.step_height);

        self.bounded("asset.metersPerUnit", asset.meters_per_unit);
        self.bounded("stats.moveSpeed", stats.move_speed);
        self.bounded("locomotion.radius", locomotion.radius);
        self.bounded("locomotion.height", locomotion.height);
        self.bounded("locomotion.stepHeight", locomotion.step_height);
    }

    fn attack(&mut self, attack: &Attack) {
        self.up_to("startup", attack.startup, MAX_SECS);
        self.up_to("active", attack.active, MAX_SECS);
        self.up_to("recovery", attack.recovery, MAX_SECS);
        self.up_to("cooldown", attack.cooldown, MAX_SECS);
        let rounds_to_nothing = attack.active >= 0.0 && micros(attack.active) == 0;
        self.require(!rounds_to_nothing, "active", "must be above 0");

        self.range(attack.range);
        self.up_to("arcDegrees", attack.arc_degrees, 360.0);
        self.not_negative("damage", attack.damage);
        self.not_negative("postureDamage", attack.posture_damage);
        self.bounded(
            "advance",
            glam::DVec3::from(attack.advance).abs().max_element(),
        );
        self.contact(&attack.contact);
        if let Some(projectile) = attack.projectile {
            self.require(
                attack.area.is_none(),
                "area",
                "cannot go with a `projectile`",
            );
            self.projectile(projectile);
        }
        if let Some(area) = attack.area {
            self.area(area);
        }
    }

    fn projectile(&mut self, projectile: Projectile) {
        self.up_to("projectile.speed", projectile.speed, MAX_SPEED);
        self.up_to("projectile.gravity", projectile.gravity, MAX_SPEED);
        self.positive("projectile.lifetime", projectile.lifetime);
        self.up_to(
            "projectile.lifetime",
            projectile.lifetime.max(0.0),
            MAX_LIFETIME_SECS,
        );
        self.positive("projectile.count", projectile.count);
        self.up_to("projectile.count", projectile.count, MAX_PROJECTILES.into());
        self.up_to("projectile.spread", projectile.spread, 360.0);
    }

    fn area(&mut self, area: Area) {
        for (key, metres) in [("area.radius", area.radius), ("area.height", area.height)] {
            self.positive(key, metres);
            self.bounded(key, metres.max(0.0));
        }
        self.not_negative("area.innerRadius", area.inner_radius);
        let has_width = area.inner_radius < area.radius || area.radius <= 0.0;
        self.require(
            has_width,
            "area.innerRadius",
            "must be less than the radius",
        );
    }

    fn contact(&mut self, contact: &Contact) {
        self.bounded("contact.size", contact.size.into_iter().fold(0.0, f64::max));

        // Only the numbers that the shape reads are judged.
        let smallest = match (contact.shape, contact.size) {
            (ContactShape::Box, [x, y, z]) => x.min(y).min(z),
            (ContactShape::Sphere, [radius, ..]) => radius,
            (ContactShape::Capsule | ContactShape::Sweep, [radius, length, _]) => {
                radius.min(length)
            }
        };
        self.not_negative("contact.size", smallest);
    }

    fn moveset(&mut self, index: usize, moveset: &MoveSet, attacks: &Ids) {
        self.range(moveset.range);
        self.up_to("loopDelay", moveset.loop_delay, MAX_SECS);
        let element = |step| Element::Step(index, step);
        self.each(&moveset.steps, element, |checker, _, step| {
            checker.step(step, attacks);
        });

        let has_delay = moveset.looping && micros(moveset.loop_delay) > 0;
        let has_length = has_delay || moveset.steps.iter().any(takes_time);
        self.require(has_length, "steps", "must take some time");
    }

    fn step(&mut self, step: &Step, attacks: &Ids) {
        match step {
            Step::Intent {
                state, duration, ..
            } => {
                let demand = "must be idle, investigate, pursue or reposition";
                self.require(state.is_intent(), "state", demand);
                self.up_to("duration", *duration, MAX_SECS);
            }
            Step::Attack {
                attack_id,
                recovery_extra,
                ..
            } => {
                self.refers("attackId", attack_id, attacks, "attack");
                self.up_to("recoveryExtra", *recovery_extra, MAX_SECS);
            }
        }
    }
}

/// A negative duration counts, since it is a flaw of its own.
fn takes_time(step: &Step) -> bool {
    match step {
        Step::Intent { duration, .. } => micros(duration.abs()) > 0,
        Step::Attack { .. } => true,
    }
}
