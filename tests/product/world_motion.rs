//! Where a scene puts models as its clock runs: clips, hovering, wind, and what a play has done.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use ozforge_core::job::Progress;
use ozforge_core::monster::export;
use ozforge_core::ozone::scenery::{Activity, Scenery};
use ozforge_core::space::{Bounds, to_file};
use ozforge_core::{ItemId, Project};
use ozforge_tests::models::Column;
use ozforge_viewport::world::{Actor, Scene};
use ozforge_viewport::{Batch, Camera, Pass, Vertex};

const WORLD: &str = "GameData/Worlds/Yard/World.ozone";
/// One triangle, from 1 below its origin to 1 above, whose tip points along +Z.
const DART: &str = "v 0 -1 0\nv 0 1 0\nv 0 0 3\nf 1 2 3\n";
/// Each clip moves the tip.
const CLIPS: &str = "clip Rest\nclip \"Slow idle\"\nkey 0\nkey 2\nv 2 8 0 0\n\
                     clip Run\nkey 0\nkey 1\nv 2 0 0 4\nclip Fall\nkey 0\nkey 1\nv 2 0 -5 0\n";

/// A world whose first line is the one that is watched.
struct Yard {
    scene: Scene,
    id: ItemId,
}

impl Yard {
    /// `cfg` is the rest of the NPC type `Imp`.
    fn of(lines: &str, cfg: &str) -> Self {
        let column = Column::new(4);
        let project = Project::in_memory([
            (WORLD, lines.into()),
            (
                "GameData/Pawn/PawnDefs/Imp.cfg",
                format!("name=Imp\n{cfg}").into_bytes(),
            ),
            ("GameData/dart.obj", DART.into()),
            ("GameData/dart.ozanim", CLIPS.into()),
            ("GameData/column.gltf", column.json.to_string().into_bytes()),
            ("GameData/column data.bin", column.buffer),
        ])
        .unwrap();
        Self::in_project(&project)
    }

    fn in_project(project: &Project) -> Self {
        let files = project.files();
        let document = files.get(files.find(WORLD).unwrap()).unwrap();
        let world = document.world().unwrap();
        Scenery::of(files, document, world).load(files, &Progress::default());

        let mut scene = Scene::new(Default::default(), |_| [0; 3]);
        scene.use_scenery(&Arc::new(Scenery::of(files, document, world)));
        scene.update(world, document.revision(), None);
        let id = world.entries()[0].id;
        Self { scene, id }
    }

    fn props(&mut self, secs: Option<f32>) -> Vec<Batch> {
        let seeing_all = Camera {
            distance: 2000.0,
            ..Camera::default()
        };
        self.props_seen_by(seeing_all, secs)
    }

    fn props_seen_by(&mut self, camera: Camera, secs: Option<f32>) -> Vec<Batch> {
        self.scene.clock_secs = secs;
        let lens = camera.lens(Vec2::splat(1000.0));
        let mut batches = self.scene.batches(&[], Vec3::ONE, &lens);
        batches.retain(|batch| batch.pass == Pass::Solid && batch.geometry.vertices().count() > 0);
        batches
    }

    /// Where the GPU would put the first prop's vertices, in the file's space.
    fn points(&mut self, secs: Option<f32>) -> Vec<Vec3> {
        let Some(batch) = self.props(secs).into_iter().next() else {
            return Vec::new();
        };
        let place = |vertex: &Vertex| {
            let heaviest = (0..4).max_by_key(|&index| vertex.weights[index]).unwrap();
            let joint = batch.joints.get(usize::from(vertex.joints[heaviest]));
            let frame = batch.place * joint.copied().unwrap_or_default();
            to_file(frame.transform_point3(vertex.position))
        };
        batch.geometry.vertices().map(place).collect()
    }

    #[track_caller]
    fn assert_tip(&mut self, secs: Option<f32>, expected: Vec3) {
        let tip = self.points(secs)[2];
        assert!(tip.abs_diff_eq(expected, 1e-3), "{tip} is not {expected}");
    }

    fn act(&mut self, activity: Activity, activity_secs: f32) {
        let actor = Actor {
            feet: vec3(20.0, 0.0, 0.0),
            facing: Vec2::X,
            activity,
            activity_secs,
        };
        self.scene.cast.actors.insert(self.id, actor);
    }
}

const DART_NPC: &str = "model_path=GameData/dart.obj\nanimfile=GameData/dart.ozanim\n";

#[test]
fn an_npc_stands_on_its_lowest_point_unless_it_has_an_offset() {
    let cfg = "model_path=GameData/dart.obj\nmodel_scale=2\n";
    Yard::of("npc Imp 5 0 10", cfg).assert_tip(None, vec3(5.0, 6.0, 12.0));
    let offset = format!("{cfg}model_y_offset=0.5\n");
    Yard::of("npc Imp 5 0 10", &offset).assert_tip(None, vec3(5.0, 6.0, 10.5));
}

#[test]
fn a_hovering_npc_bobs_while_the_clock_runs() {
    let cfg = "model_path=GameData/dart.obj\nhover=1\nhover_amplitude=0.5\nhover_speed=2\n";
    let mut yard = Yard::of("npc Imp 0 0 0", cfg);
    yard.assert_tip(None, vec3(0.0, 3.0, 1.0));
    yard.assert_tip(Some(PI / 4.0), vec3(0.0, 3.0, 1.5));
}

#[test]
fn an_npc_idles_by_its_clip_file_at_its_own_speed() {
    // No idle clip is named, so the first that holds the word plays. It loops after 2 seconds of its own.
    let mut yard = Yard::of("npc Imp 0 0 0", &format!("{DART_NPC}anim_speed=2\n"));
    yard.assert_tip(None, vec3(0.0, 3.0, 1.0));
    yard.assert_tip(Some(1.25), vec3(2.0, 3.0, 1.0));

    let mut skeletal = Yard::of("npc Imp 0 0 0", &format!("{DART_NPC}mesh_type=skeletal\n"));
    skeletal.assert_tip(Some(1.25), vec3(0.0, 3.0, 1.0));
}

#[test]
fn in_a_play_a_clip_starts_with_its_state_unless_it_is_playing_already() {
    let mut yard = Yard::of(
        "npc Imp 0 0 0",
        &format!("{DART_NPC}anim_chase=run\nanim_return=Run\n"),
    );
    yard.act(Activity::Chase, 0.25);
    yard.assert_tip(Some(10.1), vec3(24.0, 0.0, 1.0));
    yard.act(Activity::Return, 0.0);
    yard.assert_tip(Some(10.35), vec3(25.0, 0.0, 1.0));
}

#[test]
fn a_defeated_npc_stays_down_only_if_it_has_a_death_clip() {
    let mut yard = Yard::of("npc Imp 0 0 0", &format!("{DART_NPC}anim_death=Fall\n"));
    yard.act(Activity::Death, 7.5);
    yard.assert_tip(Some(20.0), vec3(23.0, 0.0, -4.0));

    let mut yard = Yard::of("npc Imp 0 0 0", &format!("{DART_NPC}anim_death=Perish\n"));
    yard.act(Activity::Death, 0.0);
    assert_eq!(yard.points(Some(20.0)), []);
}

#[test]
fn a_skeletal_mesh_plays_its_models_clip_unless_it_names_a_clip_file() {
    let height = |line: &str, secs: f32| {
        let points = Yard::of(line, "").points(Some(secs));
        Bounds::around(points).unwrap().max.z.round()
    };
    // Bowed at the middle of its 200, the column is higher than that only by its radius.
    let line = "Mesh.Skeletal GameData/column.gltf 0 0 0 0 anim=attack speed=2";
    assert_eq!(height(line, 0.1), 200.0);
    assert!((128.0..=132.0).contains(&height(line, 0.4)));
    assert_eq!(height(line, 0.6), 200.0, "it loops");
    assert_eq!(height(&format!("{line} animfile=none.ozanim"), 0.4), 200.0);
    assert_eq!(
        height("Mesh.Static GameData/column.gltf 0 0 0 0", 0.8),
        200.0
    );

    let line = "Mesh.Skeletal GameData/dart.obj 0 0 0 0 scale=2 anim=Run animfile=GameData/dart.ozanim speed=0";
    Yard::of(line, "").assert_tip(Some(0.5), vec3(0.0, 10.0, 0.0));
}

#[test]
fn only_marked_meshes_inside_a_wind_zone_sway() {
    let top = |mesh: &str, secs| {
        let lines = format!(
            "Mesh.Static GameData/dart.obj {mesh}\nWindZone -9 -9 -9 9 9 9 2 0 0 0.75 0.5\n"
        );
        Yard::of(&lines, "").points(secs)[1]
    };
    // At the height of a gust it leans 0.75 for each 1 up, and keeps its length.
    assert!(top("0 0 0 0 wind", Some(0.5)).abs_diff_eq(vec3(0.6, 0.0, 0.8), 1e-4));
    assert!(top("0 0 0 0 wind", Some(1.5)).abs_diff_eq(Vec3::Z, 1e-4));
    assert_eq!(top("0 0 0 0 wind", None), Vec3::Z);
    assert_eq!(top("0 0 0 0", Some(0.5)), Vec3::Z);
    assert_eq!(top("20 0 0 0 wind", Some(0.5)), vec3(20.0, 0.0, 1.0));
}

#[test]
fn a_pickup_is_gone_while_it_is_taken() {
    let mut yard = Yard::of("pickup Coin 0 0 0", "");
    assert_eq!(yard.props(Some(0.0)).len(), 1);
    yard.scene.cast.taken.insert(yard.id);
    assert_eq!(yard.props(Some(0.0)).len(), 0);
}

fn copies(batches: &[Batch]) -> Vec<usize> {
    batches.iter().map(|it| it.places().count()).collect()
}

#[test]
fn a_crowd_in_step_is_one_posed_batch_of_those_in_view() {
    let near = (0..500).map(|n| format!("npc Imp {} {} 0\n", n % 25, n / 25));
    let beside_the_view = (0..300).map(|n| format!("npc Imp 9000 {n} 0\n"));
    let lines: String = near.chain(beside_the_view).collect();
    let props = Yard::of(&lines, DART_NPC).props(Some(1.0));
    assert_eq!(copies(&props), [500]);
    assert!(!props[0].joints.is_empty());
}

#[test]
fn of_many_different_poses_only_the_nearest_are_worked_out() {
    let line = |n: u16| {
        let speed = 1.0 + f32::from(n) / 1000.0;
        format!(
            "Mesh.Skeletal GameData/dart.obj 0 0 {n} 0 animfile=GameData/dart.ozanim anim=Run speed={speed}\n"
        )
    };
    let props = Yard::of(&(0..200).map(line).collect::<String>(), "").props(Some(0.5));
    assert_eq!(copies(&props), [vec![72], vec![1; 128]].concat());
    assert!(props[0].joints.is_empty());
    // The eye is above them all.
    assert!(props[0].places().all(|place| place.w_axis.y < 72.0));
}

/// A ball of radius 1, in 3,200 triangles.
fn ball() -> String {
    let mut obj = String::new();
    for ring in 0..=40_u8 {
        for step in 0..40_u8 {
            let (width, y) = (PI * f32::from(ring) / 40.0).sin_cos();
            let (x, z) = (PI * f32::from(step) / 20.0).sin_cos();
            obj += &format!("v {} {y} {}\n", x * width, z * width);
        }
    }
    for index in 0..1600 {
        let next = index / 40 * 40 + (index + 1) % 40;
        obj += &format!(
            "f {} {} {} {}\n",
            index + 1,
            index + 41,
            next + 41,
            next + 1
        );
    }
    obj
}

#[test]
fn only_a_crowd_is_simplified_and_only_by_what_cannot_be_seen() {
    let balls = |count: u16, distance: f32| {
        let line = |n| {
            format!(
                "Mesh.Static GameData/ball.obj 0 0 {} 0\n",
                f32::from(n) / 1000.0
            )
        };
        let lines: String = (0..count).map(line).collect();
        let project = Project::in_memory([(WORLD, lines), ("GameData/ball.obj", ball())]).unwrap();
        let camera = Camera {
            distance,
            ..Camera::default()
        };
        let props = Yard::in_project(&project).props_seen_by(camera, None);
        let corners = props[0].geometry.vertices().map(|it| it.position);
        corners.collect::<Vec<Vec3>>()
    };
    assert_eq!(balls(10, 100.0).len(), 3 * 3200);

    for (distance, most_triangles) in [(10.0, 3200), (100.0, 3200 / 5)] {
        let corners = balls(100, distance);
        assert!(corners.len() <= 3 * most_triangles, "{}", corners.len());
        // The view is 1,000 points and 50° high.
        let points_per_unit = 500.0 / (distance * 25_f32.to_radians().tan());
        let sag = |[a, b, c]: &[Vec3; 3]| 1.0 - ((a + b + c) / 3.0).length();
        let worst = corners.as_chunks().0.iter().map(sag).fold(0.0, f32::max);
        assert!(worst * points_per_unit < 2.0, "{}", worst * points_per_unit);
    }
}

#[test]
fn an_exported_monster_plays_the_animation_of_each_state() {
    // Each state slides a block sideways by a number of metres of its own, over 2 seconds.
    let states = ["idle", "investigate", "pursue", "reposition", "defeated"];
    let mut animations = String::new();
    for (metres, state) in (1..).zip(states) {
        let end = format!("(joint: \"root\", time: 1, position: (0, 0, {metres}), easing: linear)");
        let keys = format!("(joint: \"root\", time: 0), {end}");
        animations += &format!("(state: {state}, length: 2, keys: [{keys}]),");
    }
    let body = r#"joints: [(id: "root")], parts: [(id: "block", joint: "root", shape: box, size: (1, 1, 1))]"#;
    let monster = format!(
        "(version: 1, definition: (id: \"imp\"), rig: ({body}, animations: [{animations}]))"
    );
    let path = "GameData/Monsters/imp.monster.ron";
    let mut project = Project::in_memory([(WORLD, "npc Imp 0 0 0"), (path, &monster)]).unwrap();
    let file = project.files().find(path).unwrap();
    let exporting = project.edit("Export", &[], |edit| {
        export::to_engine(edit, file).map(drop)
    });
    exporting.unwrap();

    // The NPC stands at X = 20 and faces +X, and a metre is 1.55 units. The dead hold their last pose.
    for (activity, secs, metres) in [
        (Activity::Idle, 1.0, 0.5),
        (Activity::Patrol, 1.0, 1.0),
        (Activity::Chase, 1.0, 1.5),
        (Activity::Return, 3.0, 2.0),
        (Activity::Death, 9.0, 5.0),
    ] {
        let mut yard = Yard::in_project(&project);
        yard.act(activity, secs);
        let centre = Bounds::around(yard.points(Some(10.0))).unwrap().centre();
        assert!(
            (centre.x - 20.0 - 1.55 * metres).abs() < 0.01,
            "{activity:?}: {centre}"
        );
    }
}
