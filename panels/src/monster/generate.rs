//! The Generate panel: a click makes a motion and plays it, and the sliders make it again.

use egui::{Align2, RichText, ScrollArea, Sense, Slider, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::FileId;
use ozforge_core::monster::{Element, Limb, LimbKind, Motion, State, Strike, StrikeKind, Style};
use ozforge_core::preview::Preview;

use crate::state::{Playhead, Showing, Stage};
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::{View, widgets};

const LABEL_WIDTH: f32 = 98.0;
/// In a narrow panel the labels give way, so that the controls keep this much.
const CONTROLS_WIDTH: f32 = 150.0;

/// What is offered for each state, by the names of its buttons.
const OFFERS: [(&str, &[(&str, Motion)]); 4] = [
    (
        "Pursue",
        &[
            ("Walk", Motion::Walk(State::Pursue)),
            ("Run", Motion::Run(State::Pursue)),
        ],
    ),
    (
        "Slowly",
        &[
            ("Prowl", Motion::Walk(State::Investigate)),
            ("Sidestep", Motion::Walk(State::Reposition)),
        ],
    ),
    ("Standing", &[("Idle", Motion::Idle)]),
    (
        "When hit",
        &[("Stagger", Motion::Stagger), ("Death", Motion::Death)],
    ),
];

/// What the sliders make again.
struct Latest {
    file: FileId,
    title: String,
    motions: Vec<Motion>,
    style: Style,
}

#[derive(Default)]
pub struct Generate {
    latest: Option<Latest>,
    /// The name of the limb that was chosen from the list, and the selection at that time.
    chosen: Option<(String, Option<Element>)>,
}

impl Generate {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                ui.add_enabled_ui(stage.filed().is_some(), |ui| {
                    self.states(ui, view, stage);
                    self.attacks(ui, view, stage);
                    self.sliders(ui, view, stage);
                });
            });
        });
    }

    fn states(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        ui.horizontal(|ui| {
            heading(ui, "States");
            let all = widgets::text_button(ui, icon::MAGIC_WAND, "Generate all")
                .on_hover_text("Replaces the animation of every state, and leaves the attacks");
            if all.clicked() {
                self.generate(view, stage, "all states", Motion::OF_STATES.to_vec());
            }
        });
        for (label, offers) in OFFERS {
            row(ui, label, |ui| {
                for (name, motion) in offers {
                    let state = motion.state().map_or("", State::name);
                    let button = ui
                        .button(*name)
                        .on_hover_text(format!("Replaces the animation of {state}"));
                    widgets::name(&button, format!("Generate {}", name.to_lowercase()));
                    if button.clicked() {
                        self.generate(view, stage, &name.to_lowercase(), vec![motion.clone()]);
                    }
                }
            });
        }
    }

    fn attacks(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        ui.add_space(6.0);
        heading(ui, "New attack");
        let Some(limb) = self.limb_picker(ui, view, stage) else {
            ui.weak("An attack needs a limb or a head to strike with.");
            return;
        };

        ui.horizontal_wrapped(|ui| {
            for kind in StrikeKind::ALL {
                let button = ui
                    .button(widgets::sentence(kind.name()))
                    .on_hover_text(help_for(kind));
                widgets::name(&button, format!("Generate {}", kind.name()));
                if button.clicked() {
                    let strike = Strike {
                        kind,
                        joint: stage.monster().rig.joints[limb.first()].id.clone(),
                        replaces: None,
                        dummy: stage.dummy,
                        target: view.playhead().dummy_at,
                    };
                    self.generate(view, stage, kind.name(), vec![Motion::Strike(strike)]);
                }
            }
        });
    }

    /// The limb that was chosen or selected last, or else the likeliest.
    fn limb_picker<'a>(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        stage: &'a Stage,
    ) -> Option<&'a Limb> {
        let monster = stage.monster();
        let can_strike = |limb: &&Limb| !matches!(limb.kind, LimbKind::Trunk | LimbKind::Branch);
        let limbs: Vec<&Limb> = stage.rig.limbs().iter().filter(can_strike).collect();

        let selected = stage.elements(view.selection()).last().copied();
        let joint = selected.and_then(|it| monster.joint_index(monster.joint_of(it)?));
        let above = std::iter::successors(joint, |&it| stage.rig.parent_of(it));
        let mut above = above.take(monster.rig.joints.len());
        let of_selection = above.find_map(|it| stage.rig.limb_of(it).filter(can_strike));
        if let Some(limb) = of_selection
            && self
                .chosen
                .as_ref()
                .is_none_or(|(_, then)| *then != selected)
        {
            self.chosen = Some((limb.name.clone(), selected));
        }

        let chosen = limbs.iter().find(|it| {
            self.chosen
                .as_ref()
                .is_some_and(|(name, _)| *name == it.name)
        });
        // A cape hangs from the trunk as an arm does.
        let is_cloth = |limb: &Limb| limb.name.contains("cape") || limb.name.contains("cloak");
        let likeliest = [LimbKind::Arm, LimbKind::Head, LimbKind::Tail]
            .into_iter()
            .find_map(|kind| limbs.iter().rfind(|it| it.kind == kind && !is_cloth(it)));
        let limb = *chosen.or(likeliest).or(limbs.first())?;

        row(ui, "With", |ui| {
            let width = ui.available_width();
            let button = widgets::picker_button(
                ui,
                "Limb to strike with",
                &limb.name,
                tokens(ui).text,
                width,
            );
            let options = || {
                limbs
                    .iter()
                    .map(|it| (it.name.clone(), String::new()))
                    .collect()
            };
            if let Some(name) = widgets::pick_from(&button, &limb.name, false, options) {
                self.chosen = Some((name, selected));
            }
        });
        Some(limb)
    }

    fn generate(
        &mut self,
        view: &mut View<'_>,
        stage: &Stage,
        title: &str,
        mut motions: Vec<Motion>,
    ) {
        let style = Style::default();
        let (generated, made) = match stage.rig.generated(&motions, style) {
            Ok(outcome) => outcome,
            Err(refusal) => return view.refuse(refusal),
        };

        let mut playhead = Playhead {
            micros: 0,
            is_playing: true,
            ..view.playhead()
        };
        let attack = made.filter(|it| matches!(it, Element::Attack(_)));
        match &mut motions[..] {
            [Motion::Strike(strike)] => {
                strike.replaces = attack.and_then(|it| generated.id_of(it)).map(str::to_owned);
                playhead.is_playing = strike.kind != StrikeKind::Blank;
                // The selection then leads the timeline to the attack alone.
                playhead.showing = Showing::Rest;
            }
            [only] => playhead.showing = only.state().map_or(Showing::Default, Showing::State),
            _ => playhead.showing = Showing::State(State::Pursue),
        }
        view.set_playhead(playhead);
        view.change_monster_exactly(format!("Generate {title}"), move |monster| {
            *monster = generated;
            Ok(Vec::from_iter(attack))
        });
        self.latest = Some(Latest {
            file: stage.file,
            title: title.to_owned(),
            motions,
            style,
        });
    }

    fn sliders(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        ui.add_space(6.0);
        let Some(latest) = self
            .latest
            .as_mut()
            .filter(|it| it.file == stage.file && !it.is_for_a_lost_attack(stage))
        else {
            ui.weak("The result is ordinary keys, which you can edit. Sliders for it appear here.");
            return;
        };

        heading(
            ui,
            &format!("Tune the {}", latest.title.trim_start_matches("all ")),
        );
        let names = latest.slider_names();
        let Style {
            size,
            bounce,
            weight,
        } = &mut latest.style;
        let mut is_changed = false;
        let mut is_held = false;
        let mut is_let_go = false;
        for (name, value) in names.into_iter().zip([size, bounce, weight]) {
            let slider = row(ui, name, |ui| {
                ui.spacing_mut().slider_width = ui.available_width() - 4.0;
                ui.add(
                    Slider::new(value, 0.0..=1.0)
                        .step_by(0.05)
                        .show_value(false)
                        .trailing_fill(true),
                )
            });
            widgets::name(&slider, name);
            is_changed |= slider.changed();
            is_held |= slider.dragged();
            is_let_go |= slider.drag_stopped();
        }
        ui.weak("A slider makes the keys anew, so tune before you edit them.");

        if (is_changed || is_let_go)
            && let Some(preview) = latest.preview(stage)
        {
            if is_held {
                view.preview(Some(preview));
            } else {
                view.commit(format!("Tune the {}", latest.title), preview);
            }
        }
    }
}

impl Latest {
    fn preview(&self, stage: &Stage) -> Option<Preview> {
        let (generated, _) = stage.rig.generated(&self.motions, self.style).ok()?;
        stage.preview(|monster| *monster = generated)
    }

    /// It has been undone, deleted or renamed.
    fn is_for_a_lost_attack(&self, stage: &Stage) -> bool {
        let [
            Motion::Strike(Strike {
                replaces: Some(id), ..
            }),
        ] = &self.motions[..]
        else {
            return false;
        };
        stage.monster().definition.attack(id).is_none()
    }

    fn slider_names(&self) -> [&'static str; 3] {
        match self.motions[..] {
            [Motion::Idle] => ["Sway", "Breath", "Weight"],
            [Motion::Stagger | Motion::Death] => ["Recoil", "Rebound", "Weight"],
            [Motion::Strike(_)] => ["Wind-up", "Follow-through", "Weight"],
            _ => ["Stride", "Bounce", "Weight"],
        }
    }
}

fn help_for(kind: StrikeKind) -> &'static str {
    match kind {
        StrikeKind::Swing => {
            "From the side and across the dummy. A tail whips round with the whole body"
        }
        StrikeKind::Thrust => "Straight at the dummy. A tail stings over the back",
        StrikeKind::Bite => "A lunge with open jaws or pincers",
        StrikeKind::Slam => "From above and down",
        StrikeKind::Blank => "A contact at the limb's tip, and no keys",
    }
}

fn label_width(ui: &Ui) -> f32 {
    (ui.available_width() - CONTROLS_WIDTH).clamp(0.0, LABEL_WIDTH)
}

fn heading(ui: &mut Ui, title: &str) {
    let text = RichText::new(title).font(theme::strong(12.0));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let width = label_width(ui);
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_min_width(width);
        ui.label(text);
    });
}

fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let content = |ui: &mut Ui| {
        let color = tokens(ui).muted;
        let text = ui
            .painter()
            .layout_no_wrap(label.to_owned(), theme::body(), color);
        let width = label_width(ui).max(text.size().x);
        let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
        let at = Align2::LEFT_CENTER.anchor_size(rect.left_center(), text.size());
        ui.painter().galley(at.min, text, color);
        controls(ui)
    };
    ui.horizontal(content).inner
}
