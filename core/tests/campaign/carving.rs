//! Many `sub` brushes, against carving every piece with each in turn.

use fastrand::Rng;
use glam::Vec3;
use ozforge_core::Project;
use ozforge_core::check::Report;
use ozforge_core::ozone::{World, collision};
use ozforge_core::space::Bounds;

fn project(text: &str) -> Project {
    Project::in_memory([("World.ozone", text)]).unwrap()
}

fn world(project: &Project) -> &World {
    project.files().iter().next().unwrap().1.world().unwrap()
}

fn without(mut rest: Bounds, hole: Bounds) -> Vec<Bounds> {
    let mut pieces = Vec::new();
    for axis in 0..3 {
        let [mut below, mut above] = [rest; 2];
        below.max[axis] = hole.min[axis];
        above.min[axis] = hole.max[axis];
        pieces.extend([below, above]);
        rest.min[axis] = hole.min[axis];
        rest.max[axis] = hole.max[axis];
    }
    pieces.retain(|piece| piece.size().min_element() > 1e-3);
    pieces
}

/// As the engine does it: a `sub` cuts earlier solids, until it has added over 4,096 boxes.
fn carved_in_turn(world: &World) -> Vec<Bounds> {
    let mut solids = Vec::new();
    for entry in world.entries() {
        let brush = entry.item.collision_box().unwrap();
        if !entry.item.carves() {
            solids.push(brush);
            continue;
        }
        let mut gain = 0;
        for solid in std::mem::take(&mut solids) {
            let pieces = match collision::overlap(solid, brush) {
                Some(hole) if gain <= 4096 => without(solid, hole),
                _ => vec![solid],
            };
            gain += pieces.len() as isize - 1;
            solids.extend(pieces);
        }
    }
    solids
}

#[test]
fn random_pits_and_trenches_leave_the_same_pieces() {
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let mut text = "add box 0 0 0 60 4 60\n".to_owned();
        for _ in 0..80 {
            let operation = if random.u8(..8) == 0 { "add" } else { "sub" };
            let Vec3 { x, y, z } =
                Vec3::from([30, 30, 3].map(|reach| random.i32(-reach..reach) as f32));
            let [width, height, depth] = [(); 3].map(|()| random.choice([1, 2, 5, 70]).unwrap());
            text += &format!("{operation} box {x} {y} {z} {width} {height} {depth}\n");
        }
        let project = project(&text);
        assert_eq!(
            collision::solids(world(&project)),
            carved_in_turn(world(&project)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_sub_stops_once_it_has_added_too_many_boxes() {
    let posts: String = (0..4200)
        .map(|n| format!("add box {} 0 0 1 1 9\n", n * 2))
        .collect();
    let project = project(&format!(
        "{posts}sub box 4200 0 0 9000 2 1\nsub box 8300 0 0 9 2 3\n"
    ));
    let solids = collision::solids(world(&project));
    assert_eq!(solids, carved_in_turn(world(&project)));
    // The first splits 4,097 posts in two, and the second five that the first left whole.
    assert_eq!(solids.len(), 4200 + 4097 + 5);
}

#[test]
fn a_pickup_is_found_in_each_piece_of_a_floor_and_in_no_pit() {
    let mut text = "add box 40 40 0 100 2 100\n".to_owned();
    for n in 0..400 {
        let (x, y) = (n % 20 * 4, n / 20 * 4);
        text += &format!(
            "sub box {x} {y} 0 2 4 2\npickup In {} {} 0\npickup Out {x} {y} 0\n",
            x + 2,
            y + 2
        );
    }
    let report = Report::of(project(&text).files());
    let buried = report
        .all()
        .iter()
        .filter(|it| it.problem.rule.name == "entity-in-solid");
    let messages: Vec<&str> = buried.map(|it| it.problem.message.as_str()).collect();
    assert_eq!(messages, ["Pickup In is inside a brush"; 400]);
}
