//! Pulling a limb, and generated walks.

#[path = "../../../core/tests/common/walkers.rs"]
mod walkers;

use std::sync::Arc;

use egui::{Event, Key, PointerButton, vec2};
use ozforge_core::Project;
use ozforge_core::monster::{MonsterRig, Motion, State, Style};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

const FILE: &str = "GameData/Monsters/walker.monster.ron";

/// A walker with 21 joints for its trunk and six legs, and the rest in tentacles of up to five, each with a part.
fn with_joints(count: usize) -> String {
    let mut joints = String::new();
    let mut parts = String::new();
    for index in 0..count - 21 {
        let parent = match index % 5 {
            0 => "spine".to_owned(),
            _ => format!("tentacle-{}", index - 1),
        };
        let lean = (index / 5) as f32 * 0.01 - 0.2;
        let id = format!("tentacle-{index}");
        joints += &format!("(id: \"{id}\", parent: \"{parent}\", position: (0, 0.2, {lean})),\n");
        parts +=
            &format!("(id: \"{id}\", joint: \"{id}\", shape: box, size: (0.05, 0.2, 0.05)),\n");
    }
    walkers::walker(6, 2.0).replace("],\nparts: [", &format!("{joints}],\nparts: [{parts}"))
}

fn pull_secs(joints: usize) -> f64 {
    let scratch = Scratch::with_files(&[(FILE, with_joints(joints))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    editor.press(Key::P);
    let from = editor.find("End of leg hip-2-l").centre();
    editor.begin_drag(PointerButton::Primary, from, from - vec2(0.0, 30.0));
    assert!(editor.find("End of leg hip-2-l").centre().y < from.y - 20.0);

    let mut places = [20.0, 30.0]
        .map(|up| from - vec2(0.0, up))
        .into_iter()
        .cycle();
    secs(|| editor.frame_with(Event::PointerMoved(places.next().unwrap())))
}

fn slide_centimetres(legs: usize, motion: Motion) -> f64 {
    let project = Project::in_memory([(FILE, walkers::walker(legs, 3.0))]).unwrap();
    let (_, document) = project.files().iter().next().unwrap();
    let rig = MonsterRig::new(document.monster().unwrap().current().unwrap().clone());
    let (walking, _) = rig.generated(&[motion], Style::default()).unwrap();
    100.0
        * f64::from(walkers::worst_slide(&mut MonsterRig::new(Arc::new(
            walking,
        ))))
}

pub fn run(table: &mut Table) {
    table.at_most(
        "A frame of an IK drag with 256 joints, over 25",
        pull_secs(256) / pull_secs(25),
        3.0,
    );
    for legs in [2, 4, 6, 8] {
        let [walk, run] =
            [Motion::Walk, Motion::Run].map(|gait| slide_centimetres(legs, gait(State::Pursue)));
        table.at_most(
            &format!("Centimetres that a planted foot slides, on {legs} legs"),
            walk.max(run),
            2.0,
        );
    }
}
