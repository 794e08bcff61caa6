//! All that a player can set off in one mission, and all that scripts may add to that.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use indexmap::{IndexMap, IndexSet};

use super::role::{Fact, Role};
use super::trial::Trial;
use crate::base::ItemId;
use crate::base::number::spelled;
use crate::base::space::Bounds;
use crate::format::ozls::{Opcode, Topic};
use crate::format::ozone::{Item, Kind, line_key};
use crate::play::effects::{point_in, spawned_by};
use crate::play::things::{PICKUP_SIZE, Thing, ZoneRole, respawn_secs};
use crate::play::walk::Goal;
use crate::play::{Mood, Objective};
use crate::schema::DefType;

/// From how near an NPC that is in sight can be defeated.
const NPC_REACH: Vec3 = Vec3::new(8.0, 8.0, 14.0);
/// The player may hold these, and use them anywhere.
const ITEM_TYPES: [DefType; 6] = [
    DefType::Weapon,
    DefType::Spell,
    DefType::Skill,
    DefType::Consumable,
    DefType::Armor,
    DefType::Upgrade,
];

/// A trigger, zone, pickup, NPC or portal.
pub(super) struct Cause {
    pub kind: Kind,
    pub role: usize,
    /// `None` for what a script spawns.
    pub line: Option<ItemId>,
    /// As in "Pickup Key on line 9".
    pub described: String,
    pub place: Vec3,
    pub goal: Goal,
    /// Whether it is there at first, and unspent.
    pub is_present: bool,
    /// Whether setting it off uses it up.
    pub is_single_use: bool,
    /// How long a pickup is gone for.
    pub respawn_secs: f32,
    /// Whether the designer is told if it is out of reach.
    pub is_listed: bool,
    /// A portal to the next mission.
    pub leads_on: bool,
}

#[derive(Default)]
pub(super) struct Cast {
    pub roles: Vec<Role>,
    /// In file order for each kind. They are also the search's goals.
    pub causes: Vec<Cause>,
    /// Where teleports put the eye, by their arguments.
    pub landings: IndexMap<String, Vec3>,
    /// The cause that each spawning statement makes, by whether it is an NPC and by its arguments.
    spawn_sites: HashMap<(bool, String), usize>,
    role_keys: IndexSet<(Option<Kind>, String)>,
}

/// The events that the search sends to a line's def: for setting it off, and for leaving it.
pub(super) fn topics_of(kind: Kind) -> &'static [Topic] {
    if kind == Kind::Trigger {
        &[Topic::TriggerEnter, Topic::TriggerExit]
    } else if kind == Kind::Zone {
        &[Topic::ZoneEnter, Topic::ZoneExit]
    } else if kind == Kind::Pickup {
        &[Topic::PickupCollect]
    } else {
        &[Topic::EntityDeath]
    }
}

impl Cast {
    pub fn of(trial: &Trial<'_>) -> Self {
        let visit = &trial.play.visit;
        let mut cast = Self::default();
        for thing in visit.things.iter() {
            cast.add_thing(trial, thing);
        }
        for npc in visit.npcs.iter().filter(|npc| npc.mood != Mood::Defeated) {
            let role = cast.role_of_line(trial, Kind::Npc, &npc.name);
            let cause = Cause::npc(role, npc.home, &npc.name);
            cast.causes.push(cause.named_for(trial, npc.id));
        }
        cast.add_roles_without_lines(trial);

        // Each role may bring in more.
        let mut next = 0;
        while next < cast.roles.len() {
            cast.add_what_follows_from(trial, next);
            next += 1;
        }
        cast.add_counting(trial);
        cast
    }

    pub fn role_of_objective(&self, name: &str) -> Option<usize> {
        self.role_keys.get_index_of(&(None, name.to_owned()))
    }

    pub fn spawn_site(&self, opcode: Opcode, arguments: String) -> Option<usize> {
        let key = (opcode == Opcode::SpawnPawn, arguments);
        self.spawn_sites.get(&key).copied()
    }

    pub fn role(&self, cause: usize) -> &Role {
        &self.roles[self.causes[cause].role]
    }

    fn add_role(
        &mut self,
        trial: &Trial<'_>,
        kind: Option<Kind>,
        name: &str,
        topics: &[Topic],
    ) -> usize {
        let (index, is_new) = self.role_keys.insert_full((kind, name.to_owned()));
        if is_new {
            let file = trial.play.def_in_scope(trial.files, name);
            let file = file.filter(|_| kind != Some(Kind::Portal));
            self.roles.push(Role::of(trial.files, name, file, topics));
        }
        index
    }

    fn role_of_line(&mut self, trial: &Trial<'_>, kind: Kind, name: &str) -> usize {
        self.add_role(trial, Some(kind), name, topics_of(kind))
    }

    fn add_objective(&mut self, trial: &Trial<'_>, name: &str) {
        let topics = [Topic::ObjectiveProgress, Topic::ObjectiveComplete];
        let role = self.add_role(trial, None, name, &topics);
        let fact = Fact::Objective(name.to_owned());
        self.roles[role].reads.insert(fact);
    }

    fn add_roles_without_lines(&mut self, trial: &Trial<'_>) {
        for objective in &trial.play.objectives {
            self.add_objective(trial, &objective.id);
        }
        for def_type in ITEM_TYPES {
            for (name, _) in trial.files.index().defs_of(def_type) {
                self.add_role(trial, None, name, &[Topic::PickupCollect]);
            }
        }

        // These have had their events on arriving, and go on ticking.
        let arrival_topics = [Topic::WorldLoad, Topic::MissionStart];
        for &file in trial.play.memory.live.keys() {
            if let Some(def) = trial.files.get(file).and_then(|it| it.def())
                && def.def_type() == Some(DefType::Mission)
            {
                self.add_role(trial, None, def.name(), &arrival_topics);
            }
        }
    }

    fn add_thing(&mut self, trial: &Trial<'_>, thing: &Thing) {
        let Some(kind) = thing.item.kind() else {
            return;
        };
        let is_sound = kind == Kind::Zone && ZoneRole::of(thing) == ZoneRole::Sound;
        let role = self.role_of_line(trial, kind, &thing.name);
        if is_sound || kind == Kind::Zone && !self.roles[role].has_effects {
            return;
        }
        let Some(mut cause) = Cause::of_item(trial, role, &thing.item) else {
            return;
        };

        if kind == Kind::Zone && ZoneRole::of(thing) == ZoneRole::Sky {
            cause.goal.eye_in = thing.item.bounds().unwrap_or(cause.goal.eye_in);
        }
        let visit = &trial.play.visit;
        let has_been_used = visit.spent.contains(&thing.id) || visit.taken.contains_key(&thing.id);
        cause.is_present = !(cause.is_single_use && has_been_used);
        self.causes.push(cause.named_for(trial, thing.id));
    }

    fn add_what_follows_from(&mut self, trial: &Trial<'_>, role: usize) {
        for arguments in self.roles[role].teleports.clone() {
            let eye = point_in(&arguments, 0);
            self.landings.insert(arguments, eye);
        }
        for fact in self.roles[role].writes.clone() {
            if let Fact::Objective(name) = fact {
                self.add_objective(trial, &name);
            }
        }
        for (opcode, arguments) in self.roles[role].spawns.clone() {
            self.add_spawn_site(trial, opcode, arguments);
        }
    }

    fn add_spawn_site(&mut self, trial: &Trial<'_>, opcode: Opcode, arguments: String) {
        let item = spawned_by(opcode, &arguments);
        let key = (opcode == Opcode::SpawnPawn, arguments);
        let Some((item, kind)) = item.as_ref().and_then(|it| Some((it, it.kind()?))) else {
            return;
        };
        if self.spawn_sites.contains_key(&key) {
            return;
        }

        let name = item.get(line_key::TYPE).unwrap_or_default().into_owned();
        let role = self.role_of_line(trial, kind, &name);
        self.roles[role].reads.insert(Fact::Spawned(name));
        if let Some(cause) = Cause::of_item(trial, role, item) {
            self.spawn_sites.insert(key, self.causes.len());
            self.causes.push(Cause {
                is_present: false,
                ..cause
            });
        }
    }

    /// A kill or a pickup changes each objective that counts it.
    fn add_counting(&mut self, trial: &Trial<'_>) {
        let facts = self.roles.iter().flat_map(|role| &role.reads);
        let names: BTreeSet<&str> = facts.filter_map(Fact::objective).collect();
        let named = |name| Objective::named(trial.files, name);
        let objectives: Vec<Objective> = names.into_iter().map(named).collect();

        for ((kind, name), role) in self.role_keys.iter().zip(&mut self.roles) {
            for objective in &objectives {
                if kind.is_some_and(|kind| objective.is_advanced_by(kind, name)) {
                    role.writes.insert(Fact::Objective(objective.id.clone()));
                }
            }
        }
        for cause in self.causes.iter_mut().filter(|it| it.kind == Kind::Npc) {
            let name = &self.roles[cause.role].name;
            let mut listed = trial.play.objectives.iter();
            cause.is_listed &= listed.any(|it| it.is_advanced_by(Kind::Npc, name));
        }
    }
}

impl Fact {
    pub fn objective(&self) -> Option<&str> {
        match self {
            Self::Objective(name) => Some(name),
            Self::Flag(_) | Self::Stat(_) | Self::Spawned(_) => None,
        }
    }
}

impl Cause {
    fn new(kind: Kind, role: usize, title: String, place: Vec3, goal: Goal) -> Self {
        Self {
            kind,
            role,
            line: None,
            described: format!("{title} (spawned at {})", spelled(place)),
            place,
            goal,
            is_present: true,
            is_single_use: false,
            respawn_secs: 0.0,
            is_listed: false,
            leads_on: false,
        }
    }

    fn npc(role: usize, place: Vec3, name: &str) -> Self {
        let goal = Goal {
            eye_in: Bounds::centred(place, NPC_REACH),
            is_exit: false,
        };
        let title = format!("{} {name}", Kind::Npc.schema().label);
        Self {
            is_single_use: true,
            ..Self::new(Kind::Npc, role, title, place, goal)
        }
    }

    fn of_item(trial: &Trial<'_>, role: usize, item: &Item) -> Option<Self> {
        let player = trial.play.level().player;
        let kind = item.kind()?;
        if kind == Kind::Npc {
            return Some(Self::npc(role, item.location()?, &item.name()?));
        }

        let bounds = if kind == Kind::Pickup {
            Bounds::centred(item.location()?, PICKUP_SIZE)
        } else {
            item.bounds()?
        };
        let goal = Goal::touching(bounds, player, kind == Kind::Portal);
        let mut cause = Self::new(kind, role, item.title(), bounds.centre(), goal);
        cause.leads_on = trial.leads_on(item);
        if kind == Kind::Trigger {
            cause.goal.eye_in = bounds;
            cause.is_single_use = item.get(line_key::ONCE);
        } else if kind == Kind::Pickup {
            cause.respawn_secs = respawn_secs(trial.files, item);
            cause.is_single_use = cause.respawn_secs <= 0.0;
        }
        Some(cause)
    }

    /// Ties it to the world's line with this id, if there is one.
    fn named_for(mut self, trial: &Trial<'_>, id: ItemId) -> Self {
        if let Some(entry) = trial.document.world().and_then(|world| world.entry(id)) {
            self.line = Some(id);
            self.described = trial.described(entry);
            self.is_listed = self.kind != Kind::Zone;
        }
        self
    }
}
