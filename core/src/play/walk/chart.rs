//! A world as a small graph: the areas within which a player moves freely, and the passages between them.

use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{Ending, Stance, Trace};
use super::flood::{End, Flood, Passage};
use super::moves::{Climb, DIRECTIONS};
use super::spreading::floating_height;
use super::{Body, Move, Search, Trap, Wiring};
use crate::base::Refusal;
use crate::base::job::Progress;

pub(crate) struct Area {
    /// The sensors that hold the eye of a player who is in it.
    pub inside: Vec<usize>,
    /// Those that begin in it, as indexes into [`Chart::passages`].
    pub passages: Vec<usize>,
}

/// It knows nothing of what scripts do, so it also holds areas that they keep the player out of.
pub(crate) struct Chart<'a> {
    pub areas: Vec<Area>,
    /// No two do the same.
    pub passages: Vec<Passage>,
    /// For each teleport's landing, its place.
    pub landings: Vec<usize>,
    /// Whether the search ended for want of places to go, and not at its limit.
    pub is_whole: bool,
    flood: Flood<'a>,
    /// By place.
    area_of: Vec<usize>,
}

/// A move that is worth trying.
pub(crate) struct Lead {
    pub by: Move,
    /// Where it probably ends, if it is a plain step.
    pub likely_place: Option<usize>,
}

impl<'a> Chart<'a> {
    /// The place at which the player arrives.
    pub const START: usize = 0;

    pub fn of(
        search: &'a Search<'a>,
        wiring: &'a Wiring,
        cell: f32,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let mut flood = Flood::new(search, wiring, cell, true);
        flood.put_down(search.start);
        let mut is_whole = flood.spread_fully(progress)?;

        let mut landings = Vec::new();
        for &eye in &wiring.landings {
            landings.push(flood.put_down(search.level.teleport(Body::at(Vec3::ZERO), eye)));
            is_whole &= flood.spread_fully(progress)?;
        }

        let mut chart = Self {
            areas: Vec::new(),
            passages: Vec::new(),
            landings,
            is_whole,
            flood,
            area_of: Vec::new(),
        };
        chart.gather_areas();
        chart.gather_passages();
        Ok(chart)
    }

    /// Regions that lead to each other past no sensor, such as a floor and its crates, make one area.
    fn gather_areas(&mut self) {
        let flood = &mut self.flood;
        let mut graph = DiGraph::<usize, ()>::new();
        let mut node_of_region: FxHashMap<usize, NodeIndex> = FxHashMap::default();
        let mut node_of = Vec::with_capacity(flood.places.len());
        for place in 0..flood.places.len() {
            let node = node_of_region.entry(flood.regions.of(place));
            node_of.push(*node.or_insert_with(|| graph.add_node(place)));
        }
        for passage in &flood.passages {
            if let End::Place(to) = passage.end
                && passage.crossings.is_empty()
            {
                graph.add_edge(node_of[passage.from], node_of[to], ());
            }
        }

        let mut area_of_node = vec![0; graph.node_count()];
        for nodes in kosaraju_scc(&graph) {
            for node in &nodes {
                area_of_node[node.index()] = self.areas.len();
            }
            let place = &flood.places[graph[nodes[0]]];
            self.areas.push(Area {
                inside: flood.insides[place.inside].clone(),
                passages: Vec::new(),
            });
        }
        self.area_of = node_of.iter().map(|it| area_of_node[it.index()]).collect();
    }

    fn gather_passages(&mut self) {
        let mut known = FxHashSet::default();
        for passage in &self.flood.passages {
            let from = self.area_of[passage.from];
            let end_by_area = match passage.end {
                End::Place(place) => End::Place(self.area_of[place]),
                End::Goal(_) | End::Away | End::Fall | End::Nowhere => passage.end,
            };
            let does_nothing = end_by_area == End::Place(from) && passage.crossings.is_empty();
            if !does_nothing && known.insert((from, &passage.crossings, end_by_area)) {
                self.areas[from].passages.push(self.passages.len());
                self.passages.push(passage.clone());
            }
        }
    }

    pub fn area_of(&self, place: usize) -> usize {
        self.area_of[place]
    }

    pub fn landing_area(&self, landing: usize) -> usize {
        self.area_of[self.landings[landing]]
    }

    /// That of the start, and that in which a player who starts in the air comes to rest.
    pub fn is_home(&self, area: usize) -> bool {
        let resting = self.flood.places.get(1).filter(|it| it.from.is_some());
        area == self.area_of[Self::START] || resting.is_some() && area == self.area_of[1]
    }

    pub fn stance(&self, place: usize) -> Stance {
        self.flood.places[place].stance
    }

    pub fn feet(&self, place: usize) -> Vec3 {
        self.flood.body(place).feet
    }

    /// Those to which a move leads.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.area_of.len()).filter(|&place| self.flood.places[place].from.is_some())
    }

    /// The moves by which the search first got to the place, unless it came by a teleport.
    pub fn moves_from_start(&self, mut place: usize) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        while let Some((before, by)) = self.flood.places[place].from {
            moves.push(by);
            place = before;
        }
        moves.reverse();
        (place == Self::START).then_some(moves)
    }

    /// For a player who is at the place or near it.
    pub fn leads(&self, place: usize, stance: &Stance) -> Vec<Lead> {
        let flood = &self.flood;
        let body = stance.body;
        let here = body.feet.truncate();
        let climb = if body.is_floating() {
            Climb::To(floating_height(&body))
        } else {
            Climb::Level
        };

        let mut leads = Vec::new();
        for direction in DIRECTIONS {
            let to = ((here / flood.cell).round() + direction) * flood.cell;
            let cell = flood.standing_cell(to.extend(body.feet.z));
            leads.push(Lead {
                by: Move::new(to, climb),
                likely_place: flood.place_in(cell, flood.places[place].inside),
            });
        }
        let settling = stance.was_put.then(|| Move::new(here, Climb::Level));
        let feats = flood.feats.get(&place).into_iter().flatten().copied();
        leads.extend(feats.chain(settling).map(|by| Lead {
            by,
            likely_place: None,
        }));
        leads
    }

    pub fn trace(&self, from: Stance, by: Move) -> Trace {
        let here = from.body.feet.truncate();
        let course = &self.flood.course;
        let around = course.surroundings(here.min(by.to) - 1.0, here.max(by.to) + 1.0);
        course.trace(from, by, &around)
    }

    /// Where a move comes to rest, if the search has been there.
    pub fn place_after(&self, trace: &Trace) -> Option<(usize, Stance)> {
        let Ending::Settled(stance) = trace.ending else {
            return None;
        };
        let cell = self.flood.cell_of(&stance.body);
        let inside = self.flood.insides.get_index_of(&trace.inside)?;
        Some((self.flood.place_in(cell, inside)?, stance))
    }

    pub fn teleported(&self, stance: Stance, landing: usize) -> Stance {
        let eye = self.flood.course.wiring.landings[landing];
        Stance {
            body: self.flood.search.level.teleport(stance.body, eye),
            was_put: true,
            ..stance
        }
    }

    /// Both lists are by area. `falls` are the passages down which the player can fall off the world.
    pub fn traps(mut self, is_reached: &[bool], is_safe: &[bool], falls: &[usize]) -> Vec<Trap> {
        for &fall in falls {
            let passage = &self.passages[fall];
            self.flood.falls.push((passage.from, passage.by.to));
        }
        let areas = || self.area_of.iter().copied();
        let is_trapped: Vec<bool> = areas().map(|it| is_reached[it] && !is_safe[it]).collect();
        let is_safe: Vec<bool> = areas().map(|it| is_safe[it]).collect();

        let mut traps = self.flood.dead_ends(&is_trapped);
        traps.extend(self.flood.edges_of_the_world(&is_safe));
        traps
    }
}
