//! Every change that a panel can ask of the shared state.

use std::collections::HashSet;
use std::sync::Arc;

use ozforge_core::draft::Draft;
use ozforge_core::index::Symbol;
use ozforge_core::monster::borrow::{Lender, Loan};
use ozforge_core::play::Play;
use ozforge_core::play::proof::Guide;
use ozforge_core::preview::Preview;
use ozforge_core::space::Bounds;
use ozforge_core::text::Span;
use ozforge_core::{FileId, Files, Rule, Target};
use ozforge_viewport::world::Hidden;

use super::{Building, DocumentTab, Driver, Encounter, Playhead, Proved, Showing, State, Steering};
use crate::world::GroupRequest;

/// It is made in the tab that the panel is about. None of them changes a file.
pub enum Change {
    Select(Vec<Target>),
    Click(Click),
    /// Selects the target in the tab that shows it.
    Open(Target),
    /// Like `Open`, with the source's caret on the span.
    OpenAt(Target, Span),
    /// Opens a world, and looks at this part of it.
    OpenPlace(FileId, Bounds),
    /// Opens what the edit before it has selected.
    OpenSelection,
    /// Goes to a file, as it was left.
    Visit(FileId),
    Focus(DocumentTab),
    Close(DocumentTab),
    PlaceCaret(Option<(Target, usize)>),
    /// Shows a drag in progress, or drops it.
    Preview(Option<Preview>),
    /// Drops whatever was typed in the box that the draft is from.
    ForgetDraft(Draft),
    SetPlayhead(Playhead),
    SetBuilding(Building),
    /// Readies the focused monster, which has just been made: at rest, with the shelf out.
    BeginBuilding,
    Hide(Hidden),
    AskOfGroup(Option<GroupRequest>),
    AskName(Option<super::NameRequest>),
    NoteEncounter(Encounter),
    HoldAsset(Option<FileId>),
    Paints(super::PaintChange),
    ListUses(Symbol),
    AskToRename(Option<Symbol>),
    Places(super::PlacesChange),
    /// Opens the dialog that fixes all of a rule's problems, or closes it.
    OfferFixes(Option<&'static Rule>),
    EndImport,
    /// Lists this file's clips for the monster, or its own for `None`.
    BorrowFrom(Option<Arc<Lender>>),
    TryLoan(Loan),
    /// For the player of all bouts. `None` is the settings' own blow.
    ChooseWeapon(Option<FileId>),
    AskForReplay(Option<(FileId, u64)>),
    StartPlay(Box<Play>),
    /// Starts a play that the guide steers.
    WatchWalk(Box<Play>, Guide),
    SteerPlay(Steering),
    PauseOrResumePlay,
    StepPlay,
    StopPlay,
    CloseGameShot,
    NoteProving(Option<f32>),
    /// Of the whole campaign.
    KeepProofs(Vec<Proved>),
    /// Of one world.
    KeepProof(Proved),
}

/// What a click does to the selection.
pub enum Click {
    Only(Target),
    /// Adds it, or takes it out.
    Toggle(Target),
    /// Adds these. The clicked one is last.
    Range(Vec<Target>),
}

impl State {
    pub fn apply(&mut self, files: &Files, tab: DocumentTab, change: Change) {
        match change {
            Change::Select(selection) => {
                self.focus(files, tab);
                self.select(selection);
            }
            Change::Click(click) => {
                self.focus(files, tab);
                let document = self.document_mut(tab);
                document.caret = None;
                click.apply(&mut document.selection);
            }
            Change::Open(target) => self.open(files, target),
            Change::OpenAt(target, span) => {
                self.open(files, target);
                self.document_mut(self.focused()).opened_span = Some(span);
            }
            Change::OpenPlace(world, place) => {
                self.open(files, Target::file(world));
                self.document_mut(self.focused()).opened_place = Some(place);
            }
            Change::OpenSelection => self.open_selection(files),
            Change::Visit(file) => self.visit(files, file),
            Change::Focus(other) => self.focus(files, other),
            Change::Close(other) => self.close(files, other),
            Change::PlaceCaret(caret) => self.document_mut(tab).caret = caret,
            Change::Preview(preview) => self.preview = preview,
            Change::ForgetDraft(draft) => self.drafts.forget(&draft),
            Change::SetPlayhead(playhead) => self.document_mut(tab).playhead = playhead,
            Change::SetBuilding(building) => self.document_mut(tab).building = building,
            Change::BeginBuilding => {
                let document = self.document_mut(self.focused());
                document.playhead.showing = Showing::Rest;
                document.building.shows_shelf = true;
            }
            Change::Hide(hidden) => self.document_mut(tab).hidden = hidden,
            Change::AskOfGroup(request) => self.group_request = request,
            Change::AskName(request) => self.name_request = request,
            Change::NoteEncounter(encounter) => self.document_mut(tab).encounter = encounter,
            Change::HoldAsset(asset) => self.hold_asset(files, asset),
            Change::Paints(change) => self.change_paints(tab.file(), change),
            Change::ListUses(symbol) => self.uses_of = Some(symbol),
            Change::AskToRename(symbol) => self.rename_request = symbol,
            Change::Places(change) => self.places.apply(change),
            Change::OfferFixes(rule) => self.fixing = rule,
            Change::EndImport => self.importing = None,
            Change::BorrowFrom(lender) => self.document_mut(tab).borrow_from(lender),
            Change::TryLoan(loan) => self.document_mut(tab).loan = Some(loan),
            Change::ChooseWeapon(weapon) => self.sparring.weapon = weapon,
            Change::AskForReplay(replay) => self.sparring.replay = replay,
            Change::StartPlay(play) => self.start_play(files, *play, Driver::Person),
            Change::WatchWalk(play, guide) => self.start_play(files, *play, Driver::Guide(guide)),
            Change::SteerPlay(steering) => self.change_play(files, |it| it.steer(files, steering)),
            Change::PauseOrResumePlay => self.change_play(files, |it| it.is_paused ^= true),
            Change::StepPlay => self.change_play(files, |it| it.step(files)),
            Change::CloseGameShot => self.game.shot = None,
            Change::StopPlay => self.playing = None,
            Change::NoteProving(share) => self.proving = share,
            Change::KeepProofs(proofs) => self.proofs.missions = proofs,
            Change::KeepProof(proved) => self.proofs.keep(proved),
        }
    }

    fn open_selection(&mut self, files: &Files) {
        let Some(&target) = self.selection().last() else {
            return;
        };
        // What the edit made belongs to the tab that it opens in, not to this one.
        self.select(Vec::new());
        self.open(files, target);
    }
}

impl Click {
    fn apply(self, selection: &mut Vec<Target>) {
        // Files and items are never selected together.
        let mut keep_alike = |target: Target| {
            selection.retain(|other| other.item.is_some() == target.item.is_some());
        };
        match self {
            Self::Only(target) => *selection = vec![target],
            Self::Toggle(target) => {
                keep_alike(target);
                match selection.iter().position(|&other| other == target) {
                    Some(index) => _ = selection.remove(index),
                    None => selection.push(target),
                }
            }
            Self::Range(range) => {
                if let Some(&target) = range.last() {
                    keep_alike(target);
                }
                let added: HashSet<&Target> = range.iter().collect();
                selection.retain(|other| !added.contains(other));
                selection.extend(range);
            }
        }
    }
}
