//! Turns what was done to a row into a draft, a preview or an edit.

use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::Property;
use ozforge_core::{Target, alike};

use crate::View;
use crate::widgets::Input;

/// What a row asks for.
pub(super) enum Request {
    Set(Input),
    Remove,
}

/// The format could not hold the value that was last given for `key`.
pub(super) struct Refused {
    pub key: String,
    pub reason: String,
}

/// The rest of the selection.
pub(super) fn peers<'a>(view: &View<'a>, target: Target) -> impl Iterator<Item = Target> + use<'a> {
    let selection = view.selection().iter().copied();
    selection.filter(move |&other| other != target)
}

impl Request {
    pub fn carry_out(
        self,
        view: &mut View<'_>,
        target: Target,
        property: &Property,
    ) -> Option<Refused> {
        let key = property.key.clone();
        let peers: Vec<Target> = peers(view, target).collect();
        let slot = DraftSlot::Value {
            key: key.clone(),
            label: property.label().to_owned(),
            peers: peers.clone(),
        };
        let draft_of = |text| Draft { target, slot, text };

        let typed = match &self {
            Self::Set(Input::Cancel) => {
                view.take_input(Input::Cancel, draft_of);
                view.preview(None);
                return None;
            }
            Self::Set(Input::Typing(text) | Input::Dragging(text) | Input::Commit(text)) => {
                Some(text)
            }
            Self::Remove => None,
        };
        let value = typed
            .map(|typed| alike::resolve(property, typed))
            .transpose();
        let outcome = value
            .and_then(|value| alike::preview_typed(view.files, target, &key, value.as_deref()));
        let refused = outcome.as_ref().err().map(|refusal| Refused {
            key: key.clone(),
            reason: refusal.to_string(),
        });

        match (self, outcome) {
            (Self::Set(Input::Typing(text)), _) => view.type_draft(draft_of(text)),
            (Self::Set(Input::Dragging(_)), Ok(preview)) => match view.stage() {
                Some(stage) => view.preview(Some(stage.mirrored(preview))),
                None => view.preview(Some(preview)),
            },
            (Self::Set(Input::Dragging(_)), Err(_)) => {}
            (_, Err(_)) => {
                view.take_input(Input::Cancel, draft_of);
                view.preview(None);
            }
            (Self::Set(input), Ok(_)) => {
                view.take_input(input, draft_of);
                view.preview(None);
            }
            (Self::Remove, Ok(_)) => {
                let label = format!("Reset {}", property.label().to_lowercase());
                let reset = view.state.with_symmetry(target.file, move |edit| {
                    alike::set_on_peers(edit, target, &peers, &key, None)?;
                    alike::preview_typed(edit, target, &key, None)?.commit(edit)
                });
                view.edit(label, reset);
                view.preview(None);
            }
        }
        refused
    }
}
