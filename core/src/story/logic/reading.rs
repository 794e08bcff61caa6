//! Builds a world's logic: first what its lines place, and then whatever their scripts reach.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use glam::Vec3;

use super::{Link, Logic, Node, NodeKind, Source};
use crate::base::FileId;
use crate::base::number::float_prefix;
use crate::base::space::to_file;
use crate::format::Document;
use crate::format::ozls::{Action, Def, Goal, Opcode, Statement, Topic, def_key};
use crate::format::ozone::{Kind, World, line_key};
use crate::project::Files;
use crate::project::lookup::{def_of, mission_in, next_world};
use crate::schema::{DefType, NameKind};
use crate::story::hooks::action_for;
use crate::world::building::spaced;

impl Logic {
    /// `None` unless the file is a world that can be read.
    pub fn of(files: &Files, world: FileId) -> Option<Self> {
        let document = files.get(world)?;
        let mut reader = Reader {
            files,
            document,
            logic: Self {
                world,
                mission: mission_in(files, document.title()),
                nodes: Vec::new(),
                links: Vec::new(),
            },
            named: HashMap::new(),
            linked: HashMap::new(),
            scripted: HashSet::new(),
        };
        reader.node(NodeKind::Start, document.title());
        reader.read_lines(document.world()?);
        reader.read_scripts();
        reader.link_counts();
        Some(reader.finish())
    }
}

struct Reader<'a> {
    files: &'a Files,
    /// The world's.
    document: &'a Document,
    logic: Logic,
    /// The indexes of nodes and of links.
    named: HashMap<(NodeKind, String), usize>,
    linked: HashMap<(usize, usize), usize>,
    /// The nodes that run a statement which matters to the story.
    scripted: HashSet<usize>,
}

/// The events that run the def of a node.
fn topics_of(kind: NodeKind) -> &'static [Topic] {
    match kind {
        NodeKind::Start => &[Topic::WorldLoad],
        NodeKind::Trigger => &[Topic::TriggerEnter, Topic::TriggerExit],
        NodeKind::Zone => &[Topic::ZoneEnter, Topic::ZoneExit],
        NodeKind::Pickup => &[Topic::PickupCollect],
        NodeKind::Kill => &[Topic::EntityDeath],
        NodeKind::Npc => &[Topic::EntityPatrol, Topic::EntityChase, Topic::EntityReturn],
        NodeKind::Objective => &[Topic::ObjectiveProgress, Topic::ObjectiveComplete],
        NodeKind::Flag
        | NodeKind::SpawnedNpc
        | NodeKind::SpawnedPickup
        | NodeKind::Teleport
        | NodeKind::Exit => &[],
    }
}

fn only_sets_the_mood(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::Say
            | Opcode::PlaySound
            | Opcode::SetFog
            | Opcode::SetAmbient
            | Opcode::SetSkybox
            | Opcode::RestoreFog
            | Opcode::RestoreAmbient
            | Opcode::RestoreSkybox
    )
}

fn actions_on<'a>(def: &'a Def, topics: &[Topic]) -> Vec<&'a Action> {
    let mut actions = Vec::new();
    for &topic in topics {
        actions.extend(topic.direct_hook().and_then(|hook| def.action(hook)));
        actions.extend(action_for(def, topic));
    }
    actions.dedup_by(|a, b| a.name == b.name);
    actions
}

impl<'a> Reader<'a> {
    fn add(&mut self, kind: NodeKind, name: &str) -> usize {
        let has_def = !topics_of(kind).is_empty();
        let def = has_def.then(|| self.files.index().any_def(name, self.document));
        self.logic.nodes.push(Node {
            kind,
            name: name.to_owned(),
            detail: String::new(),
            items: Vec::new(),
            place: None,
            def: def.flatten(),
            source: None,
        });
        self.logic.nodes.len() - 1
    }

    /// The one node of this kind and name, which is added if need be.
    fn node(&mut self, kind: NodeKind, name: &str) -> usize {
        let key = (kind, name.to_owned());
        if let Some(&index) = self.named.get(&key) {
            return index;
        }
        let index = self.add(kind, name);
        self.named.insert(key, index);
        index
    }

    fn link(&mut self, from: usize, to: usize, source: Option<Source>) {
        let links = &mut self.logic.links;
        let index = *self.linked.entry((from, to)).or_insert(links.len());
        if index == links.len() {
            links.push(Link {
                from,
                to,
                is_reading: self.logic.nodes[from].kind == NodeKind::Flag,
                sources: Vec::new(),
            });
        }
        links[index].sources.extend(source);
    }

    fn read_lines(&mut self, world: &World) {
        let implicit_names: HashMap<_, _> = (world.unnamed_zones().into_iter())
            .map(|(zone, name)| (zone.id, name))
            .collect();
        let kinds = [
            (Kind::Trigger, line_key::DEF, NodeKind::Trigger),
            (Kind::Zone, line_key::NAME, NodeKind::Zone),
            (Kind::Pickup, line_key::TYPE, NodeKind::Pickup),
            (Kind::Npc, line_key::TYPE, NodeKind::Kill),
            (Kind::Npc, line_key::TYPE, NodeKind::Npc),
            (Kind::Portal, line_key::WORLD, NodeKind::Exit),
        ];
        for (kind, name_key, node_kind) in kinds {
            for entry in world.of_kind(kind) {
                let zone_type = entry.item.get(line_key::TYPE).unwrap_or_default();
                let is_sound = ["sound", "gameplay_sound"].contains(&&*zone_type.to_lowercase());
                let implicit = implicit_names.get(&entry.id).map(Into::into);
                if let Some(name) = entry.item.get(name_key).or(implicit)
                    && !(kind == Kind::Zone && is_sound)
                {
                    let node = self.node(node_kind, &name);
                    self.logic.nodes[node].items.push(entry.id);
                }
            }
        }

        let mission = self.logic.mission.and_then(|it| def_of(self.files, it));
        for name in mission
            .into_iter()
            .flat_map(|it| it.get(def_key::OBJECTIVES))
        {
            self.node(NodeKind::Objective, name);
        }
    }

    /// A script adds the nodes that it reaches, whose own scripts are read in their turn.
    fn read_scripts(&mut self) {
        self.read_mission();
        let mut index = 0;
        while let Some(&Node { kind, def, .. }) = self.logic.nodes.get(index) {
            if let Some(file) = def {
                self.read_def(index, file, topics_of(kind));
            }
            index += 1;
        }
    }

    fn read_mission(&mut self) {
        let Some((file, def)) = self
            .logic
            .mission
            .and_then(|it| Some((it, def_of(self.files, it)?)))
        else {
            return;
        };
        let world = self.document.title();

        // `on_start` does not run for a player who comes through a portal.
        let leads_here = |other| def_of(self.files, other)?.get(def_key::NEXT);
        let mut others = self.files.index().mentioning(def.name());
        if !others.any(|other| leads_here(other) == Some(def.name())) {
            let start = self.node(NodeKind::Start, world);
            self.read_def(start, file, &[Topic::MissionStart]);
        }

        let onward = next_world(self.files, world).map(|name| (NodeKind::Exit, name));
        if let Some(&exit) = onward.and_then(|key| self.named.get(&key)) {
            self.logic.nodes[exit].detail = "Completes the mission".to_owned();
            self.read_def(exit, file, &[Topic::MissionComplete]);
        }
    }

    fn read_def(&mut self, node: usize, file: FileId, topics: &[Topic]) {
        let Some((text, def)) = self
            .files
            .get(file)
            .and_then(|it| Some((it.bytes(), it.def()?)))
        else {
            return;
        };
        let mut actions = actions_on(def, topics);
        if self.logic.nodes[node].kind == NodeKind::Pickup {
            actions.extend(
                ["on_use", "on_equip"]
                    .into_iter()
                    .filter_map(|it| def.action(it)),
            );
        }
        if self.logic.nodes[node].kind != NodeKind::Kill {
            actions.extend(def.action("on_tick"));
        }

        for span in actions
            .into_iter()
            .flat_map(|action| action.statements(text))
        {
            let statement = Statement::read(text, span);
            if !statement.opcode.is_some_and(only_sets_the_mood) {
                self.scripted.insert(node);
            }
            self.read_statement(node, file, text, &statement);
        }
    }

    fn read_statement(&mut self, node: usize, file: FileId, text: &[u8], statement: &Statement) {
        let (Some(opcode), Some(first)) = (statement.opcode, statement.arguments.first()) else {
            return;
        };
        let id = text[first.clone()].to_str_lossy();
        let name = id.trim_matches('"');
        let source = Source {
            file,
            span: statement.span.clone(),
        };
        let place_from = |start: usize| {
            let number = |axis: usize| {
                let word = &text[statement.arguments.get(start + axis)?.clone()];
                Some(float_prefix(word)?.0).filter(|it| it.is_finite())
            };
            to_file(Vec3::from(
                [0, 1, 2].map(|axis| number(axis).unwrap_or(0.0)),
            ))
        };

        let effect = match opcode {
            Opcode::Msg if self.logic.nodes[node].detail.is_empty() => {
                let message = text[first.start..statement.span.end].to_str_lossy();
                self.logic.nodes[node].detail = format!("“{}”", message.trim_matches('"'));
                return;
            }
            Opcode::GetWorldFlag => {
                let flag = self.node(NodeKind::Flag, &id);
                return self.link(flag, node, Some(source));
            }
            Opcode::SetWorldFlag => self.node(NodeKind::Flag, &id),
            Opcode::Objective => self.node(NodeKind::Objective, &id),
            Opcode::ChangeWorld => self.node(NodeKind::Exit, name),
            Opcode::Teleport => {
                let place = place_from(0);
                self.placed(NodeKind::Teleport, &spaced(place), place)
            }
            Opcode::SpawnPawn => {
                self.node(NodeKind::Npc, name);
                self.spawned(NodeKind::SpawnedNpc, NodeKind::Kill, name, place_from(1))
            }
            Opcode::SpawnPickup => self.spawned(
                NodeKind::SpawnedPickup,
                NodeKind::Pickup,
                name,
                place_from(1),
            ),
            _ => return,
        };
        self.logic.nodes[effect]
            .source
            .get_or_insert(source.clone());
        self.link(node, effect, Some(source));
    }

    fn placed(&mut self, kind: NodeKind, name: &str, place: Vec3) -> usize {
        let node = self.add(kind, name);
        self.logic.nodes[node].place = Some(place);
        node
    }

    /// What is spawned leads on to being defeated or collected.
    fn spawned(&mut self, kind: NodeKind, fate: NodeKind, name: &str, place: Vec3) -> usize {
        let node = self.placed(kind, name, place);
        self.logic.nodes[node].detail = format!("at {}", spaced(place));
        let fate = self.node(fate, name);
        self.link(node, fate, None);
        node
    }

    /// Links each objective to the kills or the pickups that it counts.
    fn link_counts(&mut self) {
        let files = self.files;
        let nodes = self.logic.nodes.clone();
        let of_kind = |kind| {
            nodes
                .iter()
                .enumerate()
                .filter(move |(_, it)| it.kind == kind)
        };
        for (objective, node) in of_kind(NodeKind::Objective) {
            let file = files
                .index()
                .resolve(NameKind::Def(DefType::Objective), &node.name, None);
            let Some(goal) = file.and_then(|file| Goal::of(def_of(files, file)?)) else {
                continue;
            };
            let (kind, verb) = match goal.kind {
                Kind::Npc => (NodeKind::Kill, "Defeat"),
                _ => (NodeKind::Pickup, "Collect"),
            };
            self.logic.nodes[objective].detail = format!("{verb} {} {}", goal.count, goal.noun());

            let counted: Vec<usize> = match goal.target {
                Some(target) => Vec::from_iter(self.named.get(&(kind, target.to_owned())).copied()),
                None => of_kind(kind).map(|(index, _)| index).collect(),
            };
            for from in counted {
                self.link(from, objective, None);
            }
        }
    }

    /// Leaves out what takes no part in the story, such as a pickup with no script that nothing counts.
    fn finish(self) -> Logic {
        let mut logic = self.logic;
        let causes: HashSet<usize> = logic.links.iter().map(|link| link.from).collect();
        for link in logic.links.iter().filter(|link| link.is_reading) {
            let flag = &mut logic.nodes[link.from];
            if flag.source.is_none() {
                flag.source = link.sources.first().cloned();
                flag.detail = "Nothing here sets it".to_owned();
            }
        }

        let mut new_indexes = Vec::new();
        let mut kept = Vec::new();
        for (index, mut node) in logic.nodes.into_iter().enumerate() {
            use NodeKind::{Kill, Npc, Pickup, Start, Zone};
            let needs_a_part = matches!(node.kind, Start | Zone | Pickup | Kill | Npc);
            let is_kept =
                !needs_a_part || causes.contains(&index) || self.scripted.contains(&index);
            new_indexes.push(is_kept.then_some(kept.len()));

            if node.kind == NodeKind::Flag && !causes.contains(&index) {
                node.detail = "Nothing here reads it".to_owned();
            } else if matches!(node.kind, Pickup | Kill) && !node.items.is_empty() {
                node.detail = format!("{} in this world", node.items.len());
            }
            if is_kept {
                kept.push(node);
            }
        }

        let renumbered = |link: Link| {
            Some(Link {
                from: new_indexes[link.from]?,
                to: new_indexes[link.to]?,
                ..link
            })
        };
        Logic {
            nodes: kept,
            links: logic.links.into_iter().filter_map(renumbered).collect(),
            ..logic
        }
    }
}
