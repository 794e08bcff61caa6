//! The open monster as all its panels see it: posed at the playhead, with any drag laid over it.

use std::cell::OnceCell;
use std::sync::Arc;

use ozforge_core::monster::{
    Clip, Conformance, Dummy, Element, KeySpot, Monster, MonsterRig, Reel, State as MonsterState,
    Swing,
};
use ozforge_core::preview::{Pending, Preview};
use ozforge_core::{Document, FileId, Files, Target};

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
    document: Arc<Document>,
    /// The monster as it was read or previewed, and the revision of its model's file.
    source: (Arc<Monster>, Option<u64>),
    playhead: Playhead,
    followed: Option<Target>,
    measured: OnceCell<Vec<Measured>>,
    conformance: OnceCell<Conformance>,
}

impl Stage {
    /// Brings `old` up to date, redoing only what its inputs have changed.
    pub(crate) fn settle(
        old: Option<Self>,
        files: &Files,
        file: FileId,
        preview: Option<&Preview>,
        selected: Option<Target>,
        playhead: &mut Playhead,
    ) -> Option<Self> {
        let document = files.get(file)?.clone();
        let dummy = Dummy::of(files.settings());
        let read = preview
            .and_then(|preview| preview.monster(file))
            .or(document.monster()?.monster())?;
        let source = (
            read.clone(),
            read.model_file(files, &document)
                .and_then(|it| files.get(it))
                .map(|it| it.revision()),
        );
        let old = old.filter(|stage| stage.file == file);
        let kept = old
            .as_ref()
            .filter(|stage| Arc::ptr_eq(&stage.source.0, read) && stage.source.1 == source.1);
        let monster = kept.map_or_else(
            || read.linked(files, &document),
            |stage| stage.monster().clone(),
        );
        let is_new = old.is_none();
        let mut stage = old.unwrap_or_else(|| {
            let (rig, (measured, conformance)) =
                (MonsterRig::new(monster.clone()), Default::default());
            Self {
                file,
                rig,
                reel: Ok(None),
                dummy,
                document: document.clone(),
                source: source.clone(),
                playhead: *playhead,
                followed: selected.filter(|_| playhead.showing != Showing::Default),
                measured,
                conformance,
            }
        });
        let is_changed = is_new || !Arc::ptr_eq(stage.monster(), &monster);
        if is_changed
            || stage.dummy != dummy
            || stage.playhead.frames_per_second != playhead.frames_per_second
        {
            (stage.measured, stage.dummy) = (OnceCell::new(), dummy);
        }
        // The checklist is too slow to follow a drag, and waits for its end.
        if std::mem::replace(&mut stage.source, source).1 != stage.source.1
            || stage.document.revision() != document.revision()
        {
            (stage.conformance, stage.document) = (OnceCell::new(), document);
        }
        stage.rig.update(&monster);
        if is_changed || stage.playhead.showing != playhead.showing {
            stage.load(playhead.showing);
        }
        if std::mem::replace(&mut stage.followed, selected) != selected
            && let Some(element) = selected.and_then(|target| stage.element(target))
        {
            stage.follow(element, playhead);
        }
        if is_changed || stage.playhead != *playhead {
            match &stage.reel {
                Ok(Some(reel)) => reel.pose(&mut stage.rig, playhead.micros),
                _ => stage.rig.reset_pose(),
            }
        }
        stage.playhead = *playhead;
        Some(stage)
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
        let monster = self.monster().clone();
        let attack_named = |id: &str| {
            monster
                .definition
                .attacks
                .iter()
                .position(|attack| attack.id == id)
                .map(Element::Attack)
        };
        let plays = |wanted: &dyn Fn(&ozforge_core::monster::Phase) -> bool| {
            self.reel()
                .is_some_and(|reel| reel.phases().iter().any(wanted))
        };
        let of_item = |element: Option<Element>| self.target(element?)?.item.map(Showing::Item);
        let showing = match element.parent().unwrap_or(element) {
            Element::MoveSet(index)
                if self
                    .reel()
                    .is_none_or(|reel| reel.clip != Clip::MoveSet(index)) =>
            {
                of_item(Some(Element::MoveSet(index)))
            }
            Element::Attack(_)
                if !plays(&|phase| phase.attack_id.as_deref() == monster.id_of(element)) =>
            {
                of_item(Some(element))
            }
            Element::Animation(index)
                if !plays(&|phase| {
                    monster.animation_for(phase.state, phase.attack_id.as_deref()) == Some(index)
                }) =>
            {
                let animation = &monster.rig.animations[index];
                animation
                    .attack
                    .as_deref()
                    .map_or(Some(Showing::State(animation.state)), |attack| {
                        of_item(attack_named(attack))
                    })
            }
            _ => None,
        };
        if let Some(showing) = showing {
            (playhead.showing, playhead.micros) = (showing, 0);
            self.load(showing);
        }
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

    pub fn reel(&self) -> Option<&Reel> {
        self.reel.as_ref().ok()?.as_ref()
    }

    /// Where a key set now would go.
    pub fn key_spot(&self) -> Option<KeySpot> {
        Some(
            self.reel()
                .filter(|reel| !matches!(reel.clip, Clip::OfModel(_)))?
                .key_spot(self.monster(), self.playhead.micros),
        )
    }

    pub fn element(&self, target: Target) -> Option<Element> {
        self.document
            .monster()?
            .element(target.item.filter(|_| target.file == self.file)?)
    }

    pub fn elements(&self, targets: &[Target]) -> Vec<Element> {
        targets
            .iter()
            .filter_map(|&target| self.element(target))
            .collect()
    }

    pub fn target(&self, element: Element) -> Option<Target> {
        Some(Target::item(
            self.file,
            self.document.monster()?.item(element)?,
        ))
    }

    /// A preview of the filed monster as `change` leaves it.
    pub fn preview(&self, change: impl FnOnce(&mut Monster)) -> Option<Preview> {
        let mut monster = Monster::clone(self.filed()?);
        change(&mut monster);
        Some(Preview {
            file: self.file,
            change: Pending::Monster(Arc::new(monster)),
        })
    }

    /// One for each attack.
    pub fn measured(&self) -> &[Measured] {
        self.measured.get_or_init(|| {
            let swings = self
                .monster()
                .definition
                .attacks
                .iter()
                .map(|attack| Swing::of(&self.rig, attack, self.playhead.frames_per_second));
            swings
                .map(|swing| Measured {
                    reach: swing.reach(self.dummy),
                    swing,
                })
                .collect()
        })
    }

    pub fn conformance(&self) -> &Conformance {
        self.conformance.get_or_init(|| Conformance::of(&self.rig))
    }
}
