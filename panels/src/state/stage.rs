//! The open monster as all its panels see it: posed at the playhead, with any drag laid over it.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ozforge_core::monster::borrow::Loan;
use ozforge_core::monster::{
    Agility, Attack, BORROWED_CLIP, Clip, Dummy, Element, Flight, KeySpot, Monster, MonsterRig,
    Phase, Reel, State as MonsterState, Swing, Threat,
};
use ozforge_core::preview::{Pending, Preview};
use ozforge_core::settings::Settings;
use ozforge_core::{Document, FileId, Files, Refusal, Target};

use super::{Playhead, Showing};

/// An attack's swing, and the distances at which it touches the dummy.
pub struct Measured {
    pub swing: Swing,
    pub reach: Option<[f32; 2]>,
}

pub struct Stage {
    pub file: FileId,
    pub rig: MonsterRig,
    /// `Ok(None)` at rest; an error if the moveset cannot be sampled.
    pub reel: Result<Option<Reel>, String>,
    pub dummy: Dummy,
    /// Whether a preview of one side of the body is mirrored to the other.
    pub is_symmetric: bool,
    document: Arc<Document>,
    /// The monster as it was read or previewed, before its model was linked in.
    unlinked: Arc<Monster>,
    /// Stands for the revisions of all its models' files.
    pub model_revision: u64,
    /// The clip that the monster can play as its borrowed one.
    loan: Option<Loan>,
    /// Why it cannot.
    pub loan_failure: Option<Refusal>,
    playhead: Playhead,
    /// The selection that the timeline last followed.
    followed: Option<Target>,
    /// By attack. Each is measured when it is first asked for.
    measured: Vec<OnceCell<Measured>>,
}

impl Stage {
    /// Brings `old` up to date, redoing only what its inputs have changed.
    pub(crate) fn settle(
        old: Option<Self>,
        files: &Files,
        file: FileId,
        preview: Option<&Preview>,
        loan: Option<&Loan>,
        selected: Option<Target>,
        playhead: &mut Playhead,
    ) -> Option<Self> {
        let document = files.get(file)?.clone();
        let dummy = Dummy::of(files.settings());
        let read = preview
            .and_then(|preview| preview.monster(file))
            .or(document.monster()?.monster())?;
        let mut hasher = DefaultHasher::new();
        for model in read.model_files(files, &document) {
            files.get(model).map(|it| it.revision()).hash(&mut hasher);
        }
        let model_revision = hasher.finish();

        let old = old.filter(|stage| stage.file == file);
        // Fitting a clip costs too much to do in every frame of a drag that does not show it.
        let loan = loan.filter(|_| playhead.showing == Showing::OfModel(BORROWED_CLIP));
        let monster = match &old {
            Some(stage)
                if Arc::ptr_eq(&stage.unlinked, read)
                    && stage.model_revision == model_revision
                    && stage.loan.as_ref() == loan =>
            {
                stage.monster().clone()
            }
            _ => read.linked(files, &document),
        };
        let is_new = old.is_none();
        let mut stage = old.unwrap_or_else(|| Self {
            file,
            rig: MonsterRig::new(monster.clone()),
            reel: Ok(None),
            dummy,
            is_symmetric: false,
            document: document.clone(),
            unlinked: read.clone(),
            model_revision,
            loan: None,
            loan_failure: None,
            playhead: *playhead,
            // A selection leads the timeline, unless that has already been told what to show.
            followed: if playhead.showing == Showing::Default {
                None
            } else {
                selected
            },
            measured: Vec::new(),
        });
        stage.unlinked = read.clone();

        let is_changed =
            is_new || !Arc::ptr_eq(stage.monster(), &monster) || stage.loan.as_ref() != loan;
        if is_changed
            || stage.dummy != dummy
            || stage.playhead.frames_per_second != playhead.frames_per_second
        {
            stage.measured.clear();
            let attack_count = monster.definition.attacks.len();
            stage.measured.resize_with(attack_count, OnceCell::new);
            stage.dummy = dummy;
        }
        stage.model_revision = model_revision;
        stage.document = document;

        stage.rig.update(&monster);
        if is_changed {
            stage.try_on(loan);
        }
        stage.pose(is_changed, selected, playhead);
        Some(stage)
    }

    fn try_on(&mut self, loan: Option<&Loan>) {
        self.loan = loan.cloned();
        self.loan_failure = None;
        match loan.map(|loan| loan.shown_on(&self.rig)) {
            Some(Ok(monster)) => self.rig.update(&Arc::new(monster)),
            Some(Err(refusal)) => self.loan_failure = Some(refusal),
            None => {}
        }
    }

    /// Poses the rig at the playhead, which a new selection may move first.
    fn pose(&mut self, is_changed: bool, selected: Option<Target>, playhead: &mut Playhead) {
        if is_changed || self.playhead.showing != playhead.showing {
            self.load(playhead.showing);
        }
        if self.followed != selected {
            self.followed = selected;
            if let Some(element) = selected.and_then(|target| self.element(target)) {
                self.follow(element, playhead);
            }
        }

        if is_changed || self.playhead != *playhead {
            match &self.reel {
                Ok(Some(reel)) => reel.pose(&mut self.rig, playhead.micros),
                _ => self.rig.reset_pose(),
            }
        }
        self.playhead = *playhead;
    }

    fn load(&mut self, showing: Showing) {
        let first = if self.monster().definition.movesets.is_empty() {
            Clip::State(MonsterState::Idle)
        } else {
            Clip::MoveSet(0)
        };
        let clip = match showing {
            Showing::Rest => None,
            Showing::State(state) => Some(Clip::State(state)),
            Showing::OfModel(clip) => Some(Clip::OfModel(clip)),
            Showing::Default => Some(first),
            Showing::Item(item) => Some(match self.element(Target::item(self.file, item)) {
                Some(Element::MoveSet(index)) => Clip::MoveSet(index),
                Some(Element::Attack(index)) => Clip::Attack(index),
                _ => first,
            }),
        };
        self.reel = clip
            .map(|clip| Reel::new(self.monster(), clip))
            .transpose()
            .map_err(|error| error.to_string());
    }

    /// Shows what has just been selected, unless the timeline already does.
    fn follow(&mut self, element: Element, playhead: &mut Playhead) {
        if let Some(showing) = self.showing_for(element) {
            playhead.showing = showing;
            playhead.micros = 0;
            self.load(showing);
        }
    }

    /// What the timeline must show for the element to be seen; `None` if it can stay as it is.
    fn showing_for(&self, element: Element) -> Option<Showing> {
        let monster = self.monster();
        let phases = self.reel().map_or(&[][..], |reel| reel.phases());
        let of_item = |element: Element| self.target(element)?.item.map(Showing::Item);

        match element.parent().unwrap_or(element) {
            Element::MoveSet(index) => {
                let is_shown = self
                    .reel()
                    .is_some_and(|reel| reel.clip == Clip::MoveSet(index));
                if is_shown {
                    return None;
                }
                of_item(Element::MoveSet(index))
            }
            Element::Attack(_) => {
                let id = monster.id_of(element);
                if phases.iter().any(|phase| phase.attack_id.as_deref() == id) {
                    return None;
                }
                of_item(element)
            }
            Element::Animation(index) => {
                let is_shown = phases.iter().any(|phase| {
                    monster.animation_for(phase.state, phase.attack_id.as_deref()) == Some(index)
                });
                if is_shown {
                    return None;
                }
                let animation = &monster.rig.animations[index];
                self.showing_of(animation.state, animation.attack.as_deref())
            }
            Element::Cue(index) => {
                let cue = monster.rig.cues.get(index)?;
                let is_shown = phases
                    .iter()
                    .any(|it| cue.comes_in(it.state, it.attack_id.as_deref()));
                if is_shown {
                    return None;
                }
                self.showing_of(cue.state, cue.attack.as_deref())
            }
            _ => None,
        }
    }

    fn showing_of(&self, state: MonsterState, attack: Option<&str>) -> Option<Showing> {
        let Some(id) = attack else {
            return Some(Showing::State(state));
        };
        let attacks = &self.monster().definition.attacks;
        let element = Element::Attack(attacks.iter().position(|it| it.id == id)?);
        self.target(element)?.item.map(Showing::Item)
    }

    /// Of the monster's file. No two files share one.
    pub fn revision(&self) -> u64 {
        self.document.revision()
    }

    pub fn monster(&self) -> &Arc<Monster> {
        self.rig.monster()
    }

    /// The monster without the drag's changes, from which a drag computes them. `None` while the
    /// text does not parse, when what is shown is the last that did.
    pub fn filed(&self) -> Option<&Arc<Monster>> {
        self.document.monster()?.current().ok()
    }

    /// The file of the model on a socket.
    pub fn attached_file(&self, files: &Files, socket: usize) -> Option<FileId> {
        let attachment = self
            .monster()
            .rig
            .sockets
            .get(socket)?
            .attachment
            .as_ref()?;
        files.find_asset(&self.document, &attachment.model)
    }

    pub fn reel(&self) -> Option<&Reel> {
        self.reel.as_ref().ok()?.as_ref()
    }

    /// Where a key set now would go.
    pub fn key_spot(&self) -> Option<KeySpot> {
        let reel = self.reel()?;
        if matches!(reel.clip, Clip::OfModel(_)) {
            return None;
        }
        Some(reel.key_spot(self.monster(), self.playhead.micros))
    }

    pub fn element(&self, target: Target) -> Option<Element> {
        if target.file != self.file {
            return None;
        }
        self.document.monster()?.element(target.item?)
    }

    pub fn elements(&self, targets: &[Target]) -> Vec<Element> {
        targets
            .iter()
            .filter_map(|&target| self.element(target))
            .collect()
    }

    pub fn target(&self, element: Element) -> Option<Target> {
        let item = self.document.monster()?.item(element)?;
        Some(Target::item(self.file, item))
    }

    /// A preview of the filed monster as `change` leaves it.
    pub fn preview(&self, change: impl FnOnce(&mut Monster)) -> Option<Preview> {
        let mut monster = Monster::clone(self.filed()?);
        change(&mut monster);
        if self.is_symmetric {
            monster.mirror_changes(self.filed()?);
        }
        Some(Preview {
            file: self.file,
            change: Pending::Monster(Arc::new(monster)),
        })
    }

    /// A preview that was made elsewhere, with its mirror image if live symmetry is on.
    pub fn mirrored(&self, preview: Preview) -> Preview {
        let changed = preview.monster(self.file);
        let mirrored = changed.and_then(|changed| self.preview(|it| it.clone_from(changed)));
        mirrored.unwrap_or(preview)
    }

    pub fn threat(&self, attack: usize, settings: &Settings) -> Threat {
        let monster = self.monster();
        let swing = &self.measured(attack).swing;
        let attack = &monster.definition.attacks[attack];
        Threat::new(monster, attack, swing, self.dummy, Agility::of(settings))
    }

    /// Each active phase of the reel in which projectiles leave, with its attack and their flights.
    pub fn volleys(&self) -> impl Iterator<Item = (&Phase, &Attack, &[Flight])> {
        let phases = self.reel().into_iter().flat_map(Reel::phases);
        let releases = phases.filter(|phase| phase.state == MonsterState::Attack);
        releases.filter_map(|phase| {
            let mut attacks = self.monster().definition.attacks.iter().enumerate();
            let (index, attack) =
                attacks.find(|(_, it)| phase.attack_id.as_deref() == Some(&it.id))?;
            attack.projectile?;
            Some((phase, attack, &*self.measured(index).swing.flights))
        })
    }

    pub fn measured(&self, attack: usize) -> &Measured {
        self.measured[attack].get_or_init(|| {
            let attack = &self.monster().definition.attacks[attack];
            let swing = Swing::of(&self.rig, attack, self.playhead.frames_per_second);
            Measured {
                reach: swing.reach(self.dummy),
                swing,
            }
        })
    }
}
