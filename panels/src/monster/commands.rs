//! What keys and menus do to a monster, whichever of its tabs has the focus.

use std::mem::discriminant;

use ozforge_core::monster::{self, Element, KeySpot, Pose};
use ozforge_core::{Refusal, Target};

use super::timeline::key_commands;
use crate::state::{Change, DocumentTab, Stage};
use crate::{Command, View};

#[derive(Default)]
pub struct Commands {
    copied_pose: Option<Pose>,
}

impl Commands {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        let Some(stage) = view.stage() else { return };
        if let Some(reel) = stage.reel()
            && let Some(playhead) = view.playhead().after(command, reel)
        {
            return view.set_playhead(playhead);
        }

        let selected = stage.elements(view.selection());
        match command {
            Command::ShowArena => view.change(Change::Focus(DocumentTab::Arena(stage.file))),
            Command::Mirror => mirror(view, selected.last().copied()),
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

fn joints_among(elements: &[Element]) -> Vec<usize> {
    let joint_of = |element: &Element| match *element {
        Element::Joint(joint) => Some(joint),
        _ => None,
    };
    elements.iter().filter_map(joint_of).collect()
}

/// With nothing selected, mirrors the whole body.
fn mirror(view: &mut View<'_>, selected: Option<Element>) {
    view.change_monster(Command::Mirror.label(), move |monster| {
        let hierarchy = monster.rig.hierarchy();
        let root = hierarchy.first().map(|&(root, _)| Element::Joint(root));
        if let Some(element) = selected.or(root) {
            monster.mirror(element)?;
        }
        Ok(None)
    });
}

fn edit_selection(
    ctx: &egui::Context,
    command: Command,
    view: &mut View<'_>,
    stage: &Stage,
    selected: Vec<Element>,
) {
    let Some(&last) = selected.last() else { return };
    if matches!(command, Command::Copy | Command::Cut) {
        match stage.monster().copied(&selected) {
            Ok(text) => view.copy(ctx, text, selected.len()),
            Err(refusal) => return view.refuse(refusal),
        }
    }

    match command {
        Command::Delete | Command::Cut => view.change_monster(command.label(), move |monster| {
            monster.delete(&selected)?;
            Ok(None)
        }),
        Command::Duplicate => view.change_monster(command.label(), move |monster| {
            monster.duplicate(last).map(Some)
        }),
        _ => {}
    }
}

/// Pastes onto the selected joint.
pub fn paste(view: &mut View<'_>, text: String) {
    let Some(stage) = view.stage() else { return };
    if monster::Monster::is_copied_keys(&text) {
        return key_commands::paste(view, stage, text);
    }
    let near = stage.elements(view.selection()).last().copied();
    let file = stage.file;
    let revision = stage.revision();

    view.edit("Paste", move |edit| {
        edit.require_revision(file, revision)?;
        let mut pasted = Vec::new();
        monster::change(edit, file, |monster| {
            pasted = monster.paste(&text, near)?;
            Ok(None)
        })?;

        // What came along with a joint or a moveset is not selected.
        let kind = pasted.first().map(discriminant);
        pasted.retain(|element| Some(discriminant(element)) == kind);
        let document = edit.require(file)?.clone();
        let items = pasted
            .into_iter()
            .filter_map(|element| document.monster()?.item(element));
        edit.select(items.map(|item| Target::item(file, item)));
        Ok(())
    });
}
