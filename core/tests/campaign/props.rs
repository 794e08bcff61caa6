//! Scattering models, and collision in a model's shape.

use glam::{Vec2, Vec3, vec3};
use ozforge_core::ozone::props::{self, Scatter, ScatterSettings};
use ozforge_core::ozone::{World, collision};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Project};

const WORLD: &str = "GameData/Worlds/Moor/World.ozone";
const MODEL: &str = "GameData/Environment/thing.obj";
const MESH: &str = "Mesh.Static GameData/Environment/thing.obj 0 0 0 0\n";

fn block(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds::between(min.into(), max.into())
}

/// A model of boxes that are given in a world's axes.
fn obj(blocks: &[Bounds]) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        for Vec3 { x, y, z } in block.corners() {
            text += &format!("v {x} {z} {y}\n");
        }
        for face in [
            [1, 2, 4, 3],
            [5, 6, 8, 7],
            [1, 2, 6, 5],
            [3, 4, 8, 7],
            [1, 3, 7, 5],
            [2, 4, 8, 6],
        ] {
            let [a, b, c, d] = face.map(|corner| corner + 8 * index);
            text += &format!("f {a} {b} {c} {d}\n");
        }
    }
    text
}

fn project_of(lines: &str, blocks: &[Bounds]) -> (Project, FileId) {
    let project = Project::in_memory([(WORLD, lines), (MODEL, &obj(blocks))]).unwrap();
    let file = project.files().find(WORLD).unwrap();
    (project, file)
}

fn world(project: &Project, file: FileId) -> &World {
    project.files().get(file).unwrap().world().unwrap()
}

fn give_collision(project: &mut Project, file: FileId) -> Vec<Bounds> {
    let ids: Vec<_> = world(project, file)
        .entries()
        .iter()
        .map(|it| it.id)
        .collect();
    project
        .edit("Collision", &[], |edit| {
            props::shape_collision(edit, file, &ids)
        })
        .unwrap();
    collision::solids(world(project, file))
}

fn is_blocked(solids: &[Bounds], point: Vec3) -> bool {
    let holds = |it: &Bounds| Bounds::between(it.min - 0.02, it.max + 0.02).contains(point);
    solids.iter().any(holds)
}

#[test]
fn an_arch_a_tree_and_a_table_keep_their_open_parts() {
    let arch = vec![
        block([-5.0, -1.0, 0.0], [-2.0, 1.0, 6.0]),
        block([2.0, -1.0, 0.0], [5.0, 1.0, 6.0]),
        block([-5.0, -1.0, 6.0], [5.0, 1.0, 8.0]),
    ];
    let tree = vec![
        block([-0.5, -0.5, 0.0], [0.5, 0.5, 6.0]),
        block([-4.0, -4.0, 6.0], [4.0, 4.0, 12.0]),
    ];
    let leg = |(x, y): (f32, f32)| block([x - 0.15, y - 0.15, 0.0], [x + 0.15, y + 0.15, 2.0]);
    let mut table = [(-2.5, -1.5), (2.5, -1.5), (-2.5, 1.5), (2.5, 1.5)]
        .map(leg)
        .to_vec();
    table.push(block([-3.0, -2.0, 2.0], [3.0, 2.0, 2.3]));

    let cases = [
        (arch, [vec3(1.5, 0.0, 5.5), vec3(-1.5, 0.0, 0.5)]),
        (tree, [vec3(1.2, 0.0, 5.3), vec3(-1.0, -1.0, 0.5)]),
        (table, [vec3(0.0, 1.5, 1.0), vec3(2.5, 0.0, 1.7)]),
    ];
    for (blocks, open) in cases {
        let (mut project, file) = project_of(MESH, &blocks);
        let solids = give_collision(&mut project, file);
        assert_eq!(solids.len(), blocks.len(), "{solids:?}");
        assert!(
            !open.iter().any(|&it| is_blocked(&solids, it)),
            "{solids:?}"
        );
    }
}

#[test]
fn any_shape_lies_inside_at_most_eight_boxes_which_a_second_go_replaces() {
    let mut random = fastrand::Rng::with_seed(5);
    for count in [1, 2, 3, 6, 12] {
        let mut point = || vec3(random.f32(), random.f32(), random.f32());
        let blocks: Vec<Bounds> = (0..count)
            .map(|_| Bounds::centred(point() * 8.0, point() * 4.0 + 0.3))
            .collect();
        let (mut project, file) = project_of(MESH, &blocks);
        let solids = give_collision(&mut project, file);
        assert!(solids.len() <= 8);
        for corner in blocks.iter().flat_map(|it| it.corners()) {
            assert!(is_blocked(&solids, corner), "{corner} of {blocks:?}");
        }
        assert_eq!(give_collision(&mut project, file), solids);
        assert_eq!(world(&project, file).groups().len(), 1);
    }
}

const SETTINGS: ScatterSettings = ScatterSettings {
    density: 4.0,
    spacing: 3.0,
    turns: true,
    scale: 2.0,
    scale_spread: 0.25,
    seed: 1,
};

/// Over a square of `side` at Z 5. The model's origin is in its middle, 1 over its bottom.
fn scattered(lines: &str, side: f32, settings: ScatterSettings) -> (Project, FileId) {
    let (mut project, file) = project_of(lines, &[block([-1.0; 3], [1.0; 3])]);
    let model = project.files().find(MODEL).unwrap();
    let mut scatter = Scatter::begin(project.files(), file, model, settings).unwrap();
    for _ in 0..2 {
        scatter.cover([Vec2::ZERO, Vec2::splat(side)], |_| Some(5.0));
    }
    project
        .edit("Scatter", &[], |edit| scatter.commit(edit))
        .unwrap();
    (project, file)
}

#[test]
fn scattered_models_keep_their_distance_stand_on_the_surface_and_follow_the_seed() {
    let text = |seed| {
        let (project, file) = scattered("", 30.0, ScatterSettings { seed, ..SETTINGS });
        let entries = world(&project, file).entries();
        assert!(
            (18..=36).contains(&entries.len()),
            "4 to a square of 9, less the crowded"
        );
        let origins: Vec<Vec3> = entries
            .iter()
            .map(|it| it.item.location().unwrap())
            .collect();
        for (index, entry) in entries.iter().enumerate() {
            let scale = entry.item.number("scale");
            assert!((1.5..=2.5).contains(&scale) && (origins[index].z - scale - 5.0).abs() < 0.011);
            assert!(
                origins[..index]
                    .iter()
                    .all(|it| it.truncate().distance(origins[index].truncate()) >= 3.0)
            );
        }
        project.files().get(file).unwrap().bytes().to_vec()
    };
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}

#[test]
fn scattering_stops_at_the_hundredth_mesh() {
    let (project, file) = scattered(&MESH.repeat(90), 1e6, SETTINGS);
    assert_eq!(world(&project, file).entries().len(), 100);
    let model = project.files().find(MODEL).unwrap();
    assert!(Scatter::begin(project.files(), file, model, SETTINGS).is_err());
}

#[test]
fn rubbing_out_takes_a_meshs_collision_and_an_emptied_group_along() {
    let (mut project, file) = scattered("", 8.0, SETTINGS);
    let meshes: Vec<_> = world(&project, file)
        .entries()
        .iter()
        .map(|it| it.id)
        .collect();
    give_collision(&mut project, file);
    project
        .edit("Rub out", &[], |edit| props::rub_out(edit, file, &meshes))
        .unwrap();
    assert_eq!(project.files().get(file).unwrap().bytes(), b"");
}

#[test]
fn the_collision_of_scattered_props_nests_in_their_group() {
    let (mut project, file) = scattered("", 15.0, SETTINGS);
    let count = world(&project, file).entries().len();
    assert!(count > 1);
    for _ in 0..2 {
        give_collision(&mut project, file);
        let world = world(&project, file);
        let (outer, inner) = world.groups().split_first().unwrap();
        assert_eq!(outer.places, 0..world.entries().len());
        assert_eq!(inner.len(), count);
        assert!(
            inner
                .iter()
                .all(|it| it.parent == Some(0) && it.places.len() > 1)
        );
    }
}
