//! Runs `tests/raylib/play.py`, and compares what it saw with our own rig.

use std::path::{Path, PathBuf};

use glam::{Mat4, Vec3};
use ozforge_core::monster::{MonsterRig, PoseContext, State};
use ozforge_tests::{Scratch, Screen, Tool, raylib_folder, require};
use serde_json::Value;

use crate::command::ozforge;
use crate::imports::rig_of;

pub const VERSIONS: [&str; 2] = ozforge_tests::RAYLIB_VERSIONS;
const STATES: [(&str, State); 5] = [
    ("Idle", State::Idle),
    ("Patrol", State::Investigate),
    ("Chase", State::Pursue),
    ("Return", State::Reposition),
    ("Death", State::Defeated),
];

pub struct Run {
    pub has_crashed: bool,
    pub warnings: Vec<String>,
    /// For each model that it got through.
    pub seen: Vec<Value>,
    pub stderr: String,
}

pub fn play(screen: &Screen, version: &str, options: &[&str], models: &[&Path]) -> Run {
    require(&[Tool::Raylib]);
    let output = screen
        .command("python3")
        .env("PYTHONPATH", raylib_folder(version).unwrap())
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/raylib/play.py"))
        .args(options)
        .args(models)
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let starting = |start| stdout.lines().filter(move |it| it.starts_with(start));
    Run {
        has_crashed: !output.status.success(),
        warnings: starting("WARNING")
            .chain(starting("ERROR"))
            .map(str::to_owned)
            .collect(),
        seen: starting("{")
            .map(|it| serde_json::from_str(it).unwrap())
            .collect(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

pub struct Export {
    pub rig: MonsterRig,
    pub glb: PathBuf,
    /// What the command printed.
    pub printed: String,
}

impl Export {
    pub fn of(scratch: &Scratch, id: &str) -> Self {
        let path = format!("GameData/Monsters/{id}.monster.ron");
        let printed = ozforge(scratch, &["export", &path, "--to", "engine"])
            .exits(0)
            .stdout
            .clone();
        let rig = rig_of(scratch, &path);
        let name = rig.monster().npc_name();
        let glb = scratch.path(format!("GameData/Pawn/Pawns/{name}_monster.glb"));
        Self { rig, glb, printed }
    }

    /// Imports `art/ID.gltf` first.
    pub fn of_art(scratch: &Scratch, id: &str) -> Self {
        let source = format!("art/{id}.gltf");
        ozforge(scratch, &["import", &source, "--into", ".", "--id", id]).exits(0);
        Self::of(scratch, id)
    }
}

/// Both versions load each export with no warning, and pose it within 1% of its size from our rig
/// in every frame. Returns what 6.0 saw.
pub fn assert_play_as_ours(exports: &[Export]) -> Vec<Value> {
    let screen = Screen::start();
    let models: Vec<&Path> = exports.iter().map(|it| it.glb.as_path()).collect();
    let [_, newer] = VERSIONS.map(|version| {
        let run = play(&screen, version, &[], &models);
        assert!(!run.has_crashed, "{version}: {}", run.stderr);
        assert_eq!(run.warnings, [""; 0], "{version}");
        assert_eq!(run.seen.len(), exports.len());
        for (export, seen) in exports.iter().zip(&run.seen) {
            assert_same_poses(export.rig.clone(), seen, version);
        }
        run.seen
    });
    newer
}

pub fn points(list: &Value) -> Vec<Vec3> {
    let point = |it: &Value| Vec3::from([0, 1, 2].map(|axis| it[axis].as_f64().unwrap() as f32));
    list.as_array().unwrap().iter().map(point).collect()
}

/// A mesh of the body, and one of its vertices.
type Vertex = (usize, usize);

fn place(rig: &MonsterRig, bones: &[Mat4], (mesh, vertex): Vertex) -> Vec3 {
    let mesh = &rig.body().meshes[mesh].mesh;
    mesh.skinning(vertex, bones)
        .transform_point3(mesh.positions[vertex])
}

/// The clips after the five states' are those of the attacks that have an animation.
fn pose(rig: &mut MonsterRig, clip: usize, secs: f64) {
    let mut context = PoseContext {
        clock_secs: secs,
        ..PoseContext::default()
    };
    if let Some(&(_, state)) = STATES.get(clip) {
        return rig.set_state(state, secs, &context);
    }

    let monster = rig.monster().clone();
    let attacks = monster.definition.attacks.iter();
    let mut animated =
        attacks.filter(|it| rig.animation_hook(State::Attack, Some(&it.id)).is_some());
    let attack = animated.nth(clip - STATES.len()).unwrap();
    context.attack = Some(&attack.id);
    let phases = [
        (State::Recover, attack.startup + attack.active),
        (State::Attack, attack.startup),
        (State::Windup, f64::NEG_INFINITY),
    ];
    let (state, start) = phases.into_iter().find(|it| it.1 <= secs).unwrap();
    rig.set_state(state, secs - start.max(0.0), &context);
}

fn assert_same_poses(mut rig: MonsterRig, seen: &Value, version: &str) {
    let id = rig.monster().definition.id.clone();
    let clips = seen["clips"].as_array().unwrap();
    let names: Vec<&str> = clips
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(names[..STATES.len()], STATES.map(|it| it.0));

    let (size, twins) = twins_of(&mut rig, &points(&clips[0]["frames"][0]));
    let secs_a_frame = seen["secsAFrame"].as_f64().unwrap();
    for (index, (clip, name)) in clips.iter().zip(names).enumerate() {
        let frames = clip["frames"].as_array().unwrap();
        for (number, frame) in frames.iter().enumerate() {
            let theirs = points(frame);
            let secs = number as f64 * secs_a_frame;
            let mut share_off_at = |secs: f64| {
                pose(&mut rig, index, secs);
                let bones = rig.bone_matrices();
                let miss = |(&at, twins): (&Vec3, &Vec<Vertex>)| {
                    let distances = twins.iter().map(|&it| place(&rig, &bones, it).distance(at));
                    distances.fold(f32::INFINITY, f32::min)
                };
                theirs.iter().zip(&twins).map(miss).fold(0.0, f32::max) / size
            };

            // A frame that falls on a jump may be on either side of it.
            let is_near = [secs + 1e-5, (secs - 1e-5).max(0.0)]
                .into_iter()
                .any(|it| share_off_at(it) < 0.01);
            assert!(
                is_near,
                "{id} in {version}: frame {number} of {name} is off by {} of its size",
                share_off_at(secs)
            );
            if name == "Death" && number == frames.len() - 1 {
                assert!(
                    share_off_at(1e4) < 0.01,
                    "{id} in {version} does not stay down"
                );
            }
        }
    }
}

/// The body's longest side at rest; and for each of raylib's vertices at the start of `Idle`, ours that
/// are nearest to it. An export may reorder and repeat vertices, and several may be in one place.
fn twins_of(rig: &mut MonsterRig, theirs: &[Vec3]) -> (f32, Vec<Vec<Vertex>>) {
    let all_places = |rig: &MonsterRig| {
        let bones = rig.bone_matrices();
        let mut all = Vec::new();
        for (index, part) in rig.body().meshes.iter().enumerate() {
            all.extend(
                part.mesh
                    .skinned(&bones)
                    .zip((0..).map(|vertex| (index, vertex))),
            );
        }
        all
    };
    let at_rest = all_places(rig).into_iter().map(|it| it.0);
    let size = at_rest.clone().reduce(Vec3::max).unwrap() - at_rest.reduce(Vec3::min).unwrap();
    let size = size.max_element();

    pose(rig, 0, 0.0);
    let mut ours: Vec<(Vec3, Vertex)> = all_places(rig);
    ours.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let twins = |&at: &Vec3| {
        let [low, high] =
            [-0.01, 0.01].map(|side| ours.partition_point(|it| it.0.y < at.y + side * size));
        let distances = ours[low..high].iter().map(|it| (it.0.distance(at), it.1));
        let least = distances
            .clone()
            .map(|it| it.0)
            .fold(f32::INFINITY, f32::min);
        let nearest = distances.filter(|it| it.0 <= 2.0 * least + 1e-5 * size);
        nearest.map(|it| it.1).collect()
    };
    assert!(!theirs.is_empty());
    (size, theirs.iter().map(twins).collect())
}
