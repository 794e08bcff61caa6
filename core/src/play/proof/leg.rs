//! Finds the moves of one leg of a walk, which sets off nothing on the way that would change the story.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::rehearsal::{Carry, Rehearsal};
use crate::base::space::Bounds;
use crate::play::walk::{Move, Stance, Trace};

/// A little over 1, so that of ways that are as short as each other only one is tried.
const HASTE: f32 = 1.02;
const RANKS_A_UNIT: f32 = 100.0;

/// Where a player is, exactly, and which of the chart's places stands for that.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub stance: Stance,
    pub place: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub by: Move,
    pub end: Footing,
}

pub(super) enum Aim {
    /// To be in this situation, in one of these areas.
    State(usize, FxHashSet<usize>),
    /// To get to a cause, where the walk ends.
    Visit(usize),
    /// To touch a cause from an area, and be able to go on. It may teleport the player to a landing.
    SetOff {
        cause: usize,
        area: usize,
        landing: Option<usize>,
    },
    Place(usize),
}

pub(super) struct Leg<'r, 'a> {
    pub rehearsal: &'r mut Rehearsal<'a>,
    pub situation: usize,
    pub aim: Aim,
    /// Roughly where the aim is.
    pub toward: Bounds,
}

enum Tried {
    OnTheWay(Stride),
    There(Stride),
}

struct Stop {
    footing: Footing,
    effort: f32,
    /// The stop before it, and the move from there.
    from: Option<(usize, Move)>,
}

impl Leg<'_, '_> {
    /// `None` unless these moves get there.
    pub fn along(&mut self, mut footing: Footing, moves: &[Move]) -> Option<Vec<Stride>> {
        let mut strides = Vec::new();
        for &by in moves {
            match self.try_move(footing, by)? {
                Tried::OnTheWay(stride) => {
                    footing = stride.end;
                    strides.push(stride);
                }
                Tried::There(stride) => {
                    strides.push(stride);
                    return Some(strides);
                }
            }
        }
        None
    }

    /// An A* search, which simulates a move only when its turn comes.
    pub fn search(&mut self, start: Footing) -> Option<Vec<Stride>> {
        let chart = self.rehearsal.stage.chart;
        let mut stops = vec![Stop {
            footing: start,
            effort: 0.0,
            from: None,
        }];
        let mut visited = FxHashSet::default();
        let mut leads = Vec::new();
        let mut open = BinaryHeap::new();

        loop {
            let newest = stops.len() - 1;
            let Footing { stance, place } = stops[newest].footing;
            for lead in chart.leads(place, &stance) {
                let effort = stops[newest].effort + lead.by.effort_from(stance.body.feet);
                let left = self.length_left(lead.by.to.extend(0.0));
                let rank = ((effort + HASTE * left) * RANKS_A_UNIT) as u64;
                open.push(Reverse((rank, leads.len())));
                leads.push((newest, effort, lead));
            }

            while stops.len() - 1 == newest {
                let Reverse((_, index)) = open.pop()?;
                let (stop, effort, ref lead) = leads[index];
                if lead.likely_place.is_some_and(|it| visited.contains(&it)) {
                    continue;
                }
                match self.try_move(stops[stop].footing, lead.by) {
                    Some(Tried::There(last)) => return Some(strides_to(&stops, stop, last)),
                    Some(Tried::OnTheWay(stride)) if visited.insert(stride.end.place) => {
                        stops.push(Stop {
                            footing: stride.end,
                            effort,
                            from: Some((stop, stride.by)),
                        });
                    }
                    Some(Tried::OnTheWay(_)) | None => {}
                }
            }
        }
    }

    /// Level, and in the eight directions of the grid.
    fn length_left(&self, from: Vec3) -> f32 {
        let nearest = from.max(self.toward.min).min(self.toward.max);
        let gap = (nearest - from).truncate().abs();
        gap.max_element() + (std::f32::consts::SQRT_2 - 1.0) * gap.min_element()
    }

    fn try_move(&mut self, from: Footing, by: Move) -> Option<Tried> {
        let chart = self.rehearsal.stage.chart;
        let trace = chart.trace(from.stance, by);
        if let Some(stride) = self.touch(from, by, &trace) {
            return Some(Tried::There(stride));
        }

        let inside = &chart.areas[chart.area_of(from.place)].inside;
        let upshot = self
            .rehearsal
            .cross(self.situation, inside, &trace.crossings);
        let stride = match upshot.carry {
            Some(Carry::To(landing)) => {
                let moment = trace.moments[upshot.crossings - 1];
                Stride {
                    by: by.cut_at(moment.steps),
                    end: self.landed(moment.stance, landing),
                }
            }
            Some(Carry::AnotherWorld | Carry::Nowhere) => return None,
            None => {
                let (place, stance) = chart.place_after(&trace)?;
                let end = Footing { stance, place };
                Stride { by, end }
            }
        };

        let is_unchanged = upshot.situation == self.situation;
        let is_there = match &self.aim {
            Aim::State(situation, areas) => {
                upshot.situation == *situation && areas.contains(&chart.area_of(stride.end.place))
            }
            Aim::Place(place) => is_unchanged && stride.end.place == *place,
            Aim::Visit(_) | Aim::SetOff { .. } => false,
        };
        if is_there {
            Some(Tried::There(stride))
        } else {
            is_unchanged.then_some(Tried::OnTheWay(stride))
        }
    }

    /// The stride that ends the leg, if the move touches the cause that it aims at.
    fn touch(&mut self, from: Footing, by: Move, trace: &Trace) -> Option<Stride> {
        let chart = self.rehearsal.stage.chart;
        let (Aim::Visit(cause) | Aim::SetOff { cause, .. }) = self.aim else {
            return None;
        };
        let touch = trace.touches.iter().find(|it| it.goal == cause)?;
        let here = chart.area_of(from.place);
        let cut_short = Stride {
            by: by.cut_at(touch.moment.steps),
            end: Footing {
                stance: Stance {
                    was_put: true,
                    ..touch.moment.stance
                },
                ..from
            },
        };

        let Aim::SetOff { area, landing, .. } = self.aim else {
            let crossings = &trace.crossings[..touch.crossings];
            let inside = &chart.areas[here].inside;
            let upshot = self.rehearsal.cross(self.situation, inside, crossings);
            return upshot.carry.is_none().then_some(Stride { by, ..cut_short });
        };
        if here != area || touch.crossings > 0 {
            return None;
        }
        if let Some(landing) = landing {
            let end = self.landed(touch.moment.stance, landing);
            return Some(Stride { end, ..cut_short });
        }
        match chart.place_after(trace) {
            Some((place, stance)) if chart.area_of(place) == area && trace.crossings.is_empty() => {
                let end = Footing { stance, place };
                Some(Stride { by, end })
            }
            Some(_) | None => Some(cut_short),
        }
    }

    fn landed(&self, stance: Stance, landing: usize) -> Footing {
        let chart = self.rehearsal.stage.chart;
        Footing {
            stance: chart.teleported(stance, landing),
            place: chart.landings[landing],
        }
    }
}

fn strides_to(stops: &[Stop], mut stop: usize, last: Stride) -> Vec<Stride> {
    let mut strides = vec![last];
    while let Some((before, by)) = stops[stop].from {
        let end = stops[stop].footing;
        strides.push(Stride { by, end });
        stop = before;
    }
    strides.reverse();
    strides
}
