//! What keys and menus do to a monster, whichever of its tabs has the focus.

use std::mem::discriminant;

use ozforge_core::Refusal;
use ozforge_core::monster::{Element, KeySpot, Monster, Pose, State};

use super::timeline::key_commands;
use crate::state::{Change, DocumentTab, Playhead, Showing, Stage};
use crate::{Command, View};

#[derive(Default)]
pub struct Commands {
    copied_pose: Option<Pose>,
}

impl Commands {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        let Some(stage) = view.stage() else { return };
        // In the arena, these run the bout, and the timeline follows.
        let runs_bout = matches!(
            command,
            Command::Play | Command::PreviousFrame | Command::NextFrame
        );
        if runs_bout && matches!(view.tab, DocumentTab::Arena(_)) {
            return;
        }
        if let Some(reel) = stage.reel()
            && let Some(playhead) = view.playhead().after(command, reel)
        {
            return view.set_playhead(playhead);
        }

        let selected = stage.elements(view.selection());
        match command {
            Command::ShowArena => view.change(Change::Focus(DocumentTab::Arena(stage.file))),
            Command::Mirror => mirror(view, selected),
            Command::Symmetry | Command::Shelf => {
                let mut building = view.tab_state().building;
                match command {
                    Command::Symmetry => building.is_symmetric = !building.is_symmetric,
                    _ => building.shows_shelf = !building.shows_shelf,
                }
                view.change(Change::SetBuilding(building));
            }
            Command::FitColliders => view.change_monster_exactly("Fit colliders", move |monster| {
                monster.fit_colliders(&selected)?;
                Ok(Vec::new())
            }),
            Command::PoseMode => switch_pose_mode(view, stage),
            Command::PinFeet => view.set_playhead(Playhead {
                pins_feet: !view.playhead().pins_feet,
                ..view.playhead()
            }),
            Command::SetKey | Command::CopyPose | Command::PastePose | Command::MirrorPose => {
                match stage.key_spot() {
                    Some(spot) => self.pose(command, view, stage, spot, &selected),
                    None => {
                        let advice = "choose a state or an attack in the timeline";
                        view.refuse(Refusal(format!("the rest pose has no keys; {advice}")));
                    }
                }
            }
            _ if key_commands::takes(command, &selected) => {
                key_commands::run(ctx, command, view, stage, selected);
            }
            _ => edit_selection(ctx, command, view, stage, selected),
        }
    }

    fn pose(
        &mut self,
        command: Command,
        view: &mut View<'_>,
        stage: &Stage,
        spot: KeySpot,
        selected: &[Element],
    ) {
        let joints = joints_among(selected);
        if command == Command::SetKey && !joints.is_empty() {
            return view.change_monster(command.label(), move |monster| {
                for joint in joints {
                    monster.key_joint(&spot, joint, None);
                }
                Ok(None)
            });
        }

        let here = stage.monster().pose_at(&spot);
        let pose = match command {
            Command::CopyPose => {
                self.copied_pose = Some(here);
                return;
            }
            Command::PastePose => match &self.copied_pose {
                Some(copied) => copied.clone(),
                None => return view.refuse(Refusal("copy a pose first".to_owned())),
            },
            Command::MirrorPose => here.mirrored(),
            _ => here,
        };
        view.change_monster(command.label(), move |monster| {
            monster.key_pose(&spot, &pose);
            Ok(None)
        });
    }
}

/// The rest pose has no keys, so posing begins in idle.
fn switch_pose_mode(view: &mut View<'_>, stage: &Stage) {
    let mut playhead = view.playhead();
    playhead.is_posing = !playhead.is_posing;
    if playhead.is_posing && stage.key_spot().is_none() {
        playhead.showing = Showing::State(State::Idle);
        playhead.micros = 0;
    }
    view.set_playhead(playhead);
}

fn joints_among(elements: &[Element]) -> Vec<usize> {
    let joint_of = |element: &Element| match *element {
        Element::Joint(joint) => Some(joint),
        _ => None,
    };
    elements.iter().filter_map(joint_of).collect()
}

/// With nothing selected, mirrors the whole body.
fn mirror(view: &mut View<'_>, mut selected: Vec<Element>) {
    view.change_monster_exactly(Command::Mirror.label(), move |monster| {
        if selected.is_empty() {
            let hierarchy = monster.rig.hierarchy();
            selected.extend(hierarchy.first().map(|&(root, _)| Element::Joint(root)));
        }
        monster.mirror_all(&selected)?;
        Ok(Vec::new())
    });
}

/// Under live symmetry the twins are duplicated too, each with its own keys. Their copies are not selected.
fn duplicate(view: &mut View<'_>, stage: &Stage, selected: Vec<Element>) {
    let is_symmetric = stage.is_symmetric;
    view.change_monster_exactly(Command::Duplicate.label(), move |monster| {
        let own = monster.outermost(&selected);
        let mut all = own.clone();
        if is_symmetric {
            all.extend(own.iter().filter_map(|&it| monster.twin_of(it)));
        }
        let mut copies = monster.duplicate_all(&all)?;
        copies.truncate(own.len());
        Ok(copies)
    });
}

fn edit_selection(
    ctx: &egui::Context,
    command: Command,
    view: &mut View<'_>,
    stage: &Stage,
    selected: Vec<Element>,
) {
    if selected.is_empty() {
        return;
    }
    if matches!(command, Command::Copy | Command::Cut) {
        match stage.monster().copied(&selected) {
            Ok(text) => view.copy(ctx, text, selected.len()),
            Err(refusal) => return view.refuse(refusal),
        }
    }

    match command {
        Command::Delete => view.change_monster(command.label(), move |monster| {
            monster.delete(&selected)?;
            Ok(None)
        }),
        // Only what is on the clipboard may go.
        Command::Cut => view.change_monster_exactly(command.label(), move |monster| {
            monster.delete(&selected)?;
            Ok(Vec::new())
        }),
        Command::Duplicate => duplicate(view, stage, selected),
        _ => {}
    }
}

/// Pastes onto the selected joint.
pub fn paste(view: &mut View<'_>, text: String) {
    let Some(stage) = view.stage() else { return };
    if Monster::is_copied_keys(&text) {
        return key_commands::paste(view, stage, text);
    }
    let near = stage.elements(view.selection()).last().copied();
    view.change_monster_exactly("Paste", move |monster| {
        let mut pasted = monster.paste(&text, near)?;
        // What came along with a joint or a moveset is not selected.
        let kind = pasted.first().map(discriminant);
        pasted.retain(|element| Some(discriminant(element)) == kind);
        Ok(pasted)
    });
}
