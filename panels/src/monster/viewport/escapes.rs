//! Can it be escaped? The ground is coloured by how long a player has to react there, and an arrow shows the way out.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, Sense, Stroke, vec2};
use glam::{Vec2, Vec3, vec3};
use ozforge_core::job::Job;
use ozforge_core::monster::{Escape, EscapeMap, Monster};
use ozforge_core::settings::Settings;
use ozforge_viewport::{Batch, Geometry, Look, Pass, Vertex};

use super::Scene;
use crate::loader::{self, finish_job};
use crate::monster::translucent;
use crate::theme::{hue, tokens};
use crate::{View, widgets};

/// In metres. The map lies just above the declared range.
const HEIGHT: f32 = 0.01;
const ARROW_LENGTH: f32 = 1.2;
/// The colours, by how many reaction times the margin is under.
const BANDS: [(f32, Color32, &str); 3] = [
    (1.0, hue::VERMILION, "Unfair: under"),
    (2.0, hue::YELLOW, "Tight: under"),
    (f32::INFINITY, hue::BLUE, "Easy"),
];

/// What a map is of.
#[derive(Clone)]
struct Subject {
    monster: Arc<Monster>,
    attack: usize,
    settings: Settings,
    frames_per_second: u32,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.monster, &other.monster)
            && (self.attack, self.frames_per_second) == (other.attack, other.frames_per_second)
            && self.settings == other.settings
    }
}

#[derive(Default)]
pub(super) struct Escapes {
    /// Of the map that is shown or is being made.
    subject: Option<Subject>,
    job: Option<Job<Option<EscapeMap>>>,
    ground: Geometry,
    /// From where the dummy stands, and what that is of or is being found for.
    escape: Option<Escape>,
    escape_subject: Option<(Subject, Vec2)>,
    escape_job: Option<Job<Option<Escape>>>,
    /// Of the map that is shown: how many places are hit, and how many of those are unfair.
    counts: Option<[usize; 2]>,
}

impl Escapes {
    /// `dummy_at` is where the dummy stands, if it is shown.
    pub fn show(
        &mut self,
        scene: &Scene<'_>,
        view: &View<'_>,
        attack: usize,
        dummy_at: Option<Vec2>,
    ) -> Batch {
        let settings = view.files.settings();
        let subject = Subject {
            monster: scene.stage.monster().clone(),
            attack,
            settings: settings.clone(),
            frames_per_second: view.playhead().frames_per_second,
        };
        self.follow(scene, subject.clone());

        let reaction_secs = settings.dummy.reaction_time;
        self.legend(scene, reaction_secs);
        if let Some(escape) = dummy_at.and_then(|place| self.escape_from(scene, subject, place)) {
            way_out(scene, &escape, reaction_secs);
        }
        let look = Look {
            glow: 1.0,
            ..Look::default()
        };
        Batch::new(&self.ground, Pass::Glass, look)
    }

    /// A map is finished before the next is begun, so that a drag is followed a little late and never starves it.
    fn follow(&mut self, scene: &Scene<'_>, subject: Subject) {
        if self
            .subject
            .as_ref()
            .is_some_and(|it| it.attack != subject.attack)
        {
            *self = Self::default();
        }
        if let Some(map) = finish_job(scene.ui, &mut self.job).flatten() {
            let reaction_secs = subject.settings.dummy.reaction_time;
            let is_unfair = |it: &&Escape| it.margin_secs() < reaction_secs;
            self.counts = Some([
                map.escapes.len(),
                map.escapes.iter().filter(is_unfair).count(),
            ]);
            self.ground.pages = vec![squares(&map, reaction_secs).into()];
        }
        if self.job.is_none() && self.subject.as_ref() != Some(&subject) {
            let threat = scene.stage.threat(subject.attack, &subject.settings);
            self.job = Some(loader::job(scene.ui, move |progress| {
                threat.map(progress).ok()
            }));
            self.subject = Some(subject);
        }
    }

    /// It has a job of its own, so that it follows the dummy without waiting for a map.
    fn escape_from(&mut self, scene: &Scene<'_>, subject: Subject, place: Vec2) -> Option<Escape> {
        if let Some(escape) = finish_job(scene.ui, &mut self.escape_job) {
            self.escape = escape;
        }
        let wanted = (subject, place);
        if self.escape_job.is_none() && self.escape_subject.as_ref() != Some(&wanted) {
            let threat = scene.stage.threat(wanted.0.attack, &wanted.0.settings);
            self.escape_job = Some(loader::job(scene.ui, move |_| threat.escape_from(place)));
            self.escape_subject = Some(wanted);
        }
        self.escape
    }

    fn legend(&self, scene: &Scene<'_>, reaction_secs: f32) {
        let Scene { ui, view3d, .. } = *scene;
        // A drag is always a little ahead of the map, and the words would only flicker.
        let is_behind = self.job.is_some() && !scene.ui.input(|input| input.pointer.any_down());
        let summary = match self.counts.filter(|_| !is_behind) {
            None => "Working out the escapes…".to_owned(),
            Some([0, _]) => "It hits a standing player nowhere".to_owned(),
            Some([_, 0]) => "Fair wherever it hits".to_owned(),
            Some([hit, unfair]) => format!(
                "Unfair on {}% of where it hits",
                (100 * unfair).div_ceil(hit)
            ),
        };
        let mut at = view3d.response.rect.left_top() + vec2(8.0, 34.0);
        let plate = view3d.tag(ui, at, Align2::LEFT_TOP, &summary, tokens(ui).text);
        let response = ui.interact(plate, ui.id().with("escapes"), Sense::hover());
        widgets::name(&response, format!("Escape map: {summary}"));

        for (reactions, color, words) in BANDS {
            at.y += 21.0;
            let text = match reactions * reaction_secs {
                secs if secs.is_finite() => {
                    format!("{words} {} s to react", widgets::decimals(secs.into(), 2))
                }
                _ => words.to_owned(),
            };
            let swatch = Rect::from_min_size(at + vec2(1.0, 3.0), vec2(12.0, 12.0));
            view3d.painter.rect_filled(swatch, 2, color);
            view3d.tag(
                ui,
                at + vec2(18.0, 0.0),
                Align2::LEFT_TOP,
                &text,
                tokens(ui).muted,
            );
        }
    }
}

fn color_of(escape: &Escape, reaction_secs: f32) -> Color32 {
    let mut bands = BANDS.into_iter();
    let band = bands.find(|(reactions, ..)| escape.margin_secs() < reactions * reaction_secs);
    band.map_or(hue::BLUE, |(_, color, _)| color)
}

fn squares(map: &EscapeMap, reaction_secs: f32) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for escape in &map.escapes {
        let color = translucent(color_of(escape, reaction_secs), 110);
        let [a, b, c, d] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|corner| {
            let place = escape.place + Vec2::from(corner) * 0.46 * map.cell;
            Vertex::new(on_ground(place), Vec3::Y, color)
        });
        vertices.extend([a, b, c, a, c, d]);
    }
    vertices
}

fn on_ground(place: Vec2) -> Vec3 {
    vec3(place.x, HEIGHT, place.y)
}

/// An arrow from the dummy's feet, and what to do by when.
fn way_out(scene: &Scene<'_>, escape: &Escape, reaction_secs: f32) {
    let Scene { ui, view3d, .. } = *scene;
    let from = on_ground(escape.place);
    let mut to = from;
    let mut text = "No escape from here".to_owned();
    if let Some(way) = escape.way_out {
        to = match way.direction {
            Vec2::ZERO => from + Vec3::Y * ARROW_LENGTH,
            direction => on_ground(escape.place + direction * ARROW_LENGTH),
        };
        let secs = widgets::decimals(way.start_secs.into(), 2);
        text = format!("{} within {secs} s", widgets::sentence(way.evasion.name()));
    }
    let (Some(from), Some(to)) = (view3d.project(from), view3d.project(to)) else {
        return;
    };

    let is_unfair = escape.margin_secs() < reaction_secs;
    let color = if is_unfair {
        tokens(ui).error
    } else {
        tokens(ui).good
    };
    view3d
        .painter
        .arrow(from, to - from, Stroke::new(2.5, color));
    let plate = view3d.tag(ui, from + vec2(0.0, 10.0), Align2::CENTER_TOP, &text, color);
    let response = ui.interact(plate, ui.id().with("way out"), Sense::hover());
    widgets::name(&response, format!("Way out: {text}"));
}
