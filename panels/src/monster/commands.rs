//! Playback, and the monster commands that belong to no one panel, so that they work whichever are shown.

use ozforge_core::Refusal;
use ozforge_core::monster::{Element, Pose, Reel, frames_before, frames_to_micros};

use crate::stage::{Playhead, Stage};
use crate::{Command, View, Workspace};

#[derive(Default)]
pub struct Commands {
    copied: Option<Pose>,
}

impl Commands {
    pub fn run(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(stage) = view
            .state
            .stage
            .as_ref()
            .filter(|_| view.state.workspace == Workspace::Monster)
        else {
            return;
        };
        if let Some(reel) = stage.reel() {
            let mut playhead = view.state.playhead;
            for &command in view.commands {
                transport(command, reel, &mut playhead);
            }
            if view.state.playhead.is_playing && playhead.is_playing {
                advance(
                    reel,
                    &mut playhead,
                    ctx.input(|input| input.stable_dt).min(0.25),
                );
                ctx.request_repaint();
            }
            if playhead != view.state.playhead {
                // A panel may have moved the playhead in this same frame, and then that counts.
                let before = view.state.playhead;
                view.update(move |state| {
                    state.playhead = if state.playhead == before {
                        playhead
                    } else {
                        state.playhead
                    }
                });
            }
        }
        for &command in view.commands {
            self.edit(command, view, stage);
        }
    }

    fn edit(&mut self, command: Command, view: &mut View<'_>, stage: &Stage) {
        let selected = stage.elements(&view.state.selection);
        let label = command.label();
        let last = selected.last().copied();
        match (command, stage.key_spot()) {
            (Command::Delete, _) if last.is_some() => view.change_monster(label, move |monster| {
                monster.delete(&selected).map(|()| None)
            }),
            (Command::Duplicate, _) if let Some(last) = last => {
                view.change_monster(label, move |monster| monster.duplicate(last).map(Some))
            }
            (Command::Mirror, _) => view.change_monster(label, move |monster| {
                let whole = monster
                    .rig
                    .hierarchy()
                    .first()
                    .map(|&(root, _)| Element::Joint(root));
                last.or(whole)
                    .map_or(Ok(()), |element| monster.mirror(element))
                    .map(|()| None)
            }),
            (Command::CopyPose, Some(spot)) => self.copied = Some(stage.monster().pose_at(&spot)),
            (Command::SetKey | Command::PastePose | Command::MirrorPose, Some(spot)) => {
                let here = stage.monster().pose_at(&spot);
                let joints: Vec<usize> = selected
                    .iter()
                    .filter_map(|&element| {
                        if let Element::Joint(joint) = element {
                            Some(joint)
                        } else {
                            None
                        }
                    })
                    .collect();
                let pose = match (command, &self.copied) {
                    (Command::PastePose, None) => {
                        return view.refuse(Refusal("copy a pose first".to_owned()));
                    }
                    (Command::PastePose, Some(copied)) => copied.clone(),
                    (Command::MirrorPose, _) => here.mirrored(),
                    _ => here,
                };
                view.change_monster(label, move |monster| {
                    if command == Command::SetKey && !joints.is_empty() {
                        for &joint in &joints {
                            monster.key_joint(&spot, joint, None);
                        }
                    } else {
                        monster.key_pose(&spot, &pose);
                    }
                    Ok(None)
                });
            }
            (
                Command::SetKey | Command::CopyPose | Command::PastePose | Command::MirrorPose,
                None,
            ) => {
                view.refuse(Refusal(
                    "the rest pose has no keys; choose a state or an attack in the timeline"
                        .to_owned(),
                ));
            }
            _ => {}
        }
    }
}

fn advance(reel: &Reel, playhead: &mut Playhead, secs: f32) {
    let length = reel.length_micros();
    let before = playhead.micros;
    playhead.micros += (secs * playhead.speed * 1e6) as u64;
    let pass_end = before - reel.within(before) + length;
    if playhead.micros >= pass_end && !playhead.loops {
        (playhead.micros, playhead.is_playing) = (pass_end - u64::from(reel.is_looping()), false);
    } else if !reel.is_looping() {
        playhead.micros %= length;
    }
}

fn transport(command: Command, reel: &Reel, playhead: &mut Playhead) {
    let at = reel.within(playhead.micros);
    let length = reel.length_micros();
    let rate = playhead.frames_per_second;
    let boundaries =
        || std::iter::once(0).chain(reel.phases().iter().map(|phase| phase.end_micros));
    let nearest = boundaries()
        .min_by_key(|boundary| boundary.abs_diff(at))
        .unwrap_or(0);
    let to = match command {
        Command::Play => {
            playhead.is_playing ^= true;
            if playhead.is_playing && at + 1 >= length {
                playhead.micros = 0;
            }
            return;
        }
        Command::PreviousFrame => frames_to_micros(frames_before(at.saturating_sub(1), rate), rate),
        Command::NextFrame => frames_to_micros(frames_before(at, rate) + 1, rate),
        // A microsecond either side of a boundary counts as being on it.
        Command::PreviousBoundary => boundaries()
            .rfind(|&boundary| boundary + 1 < at)
            .unwrap_or(0),
        Command::NextBoundary => boundaries()
            .find(|&boundary| boundary > at + 1)
            .unwrap_or(length),
        Command::BeforeBoundary => nearest.saturating_sub(1),
        Command::AtBoundary => nearest,
        Command::AfterBoundary => nearest + 1,
        _ => return,
    };
    (playhead.micros, playhead.is_playing) = (to.min(length + 1), false);
}
