//! Monsters with any number of legs, and a measure of how their feet slide that knows nothing of limbs.

use glam::Vec3;
use ozforge_core::monster::{MonsterRig, PoseContext, State};

/// Up to four legs hang under the body, and more stand out to the sides. Each foot has `foot-` in its id.
pub fn walker(legs: usize, speed: f32) -> String {
    let rows = legs / 2;
    let [knee, foot] = if legs > 4 {
        [[0.45, 0.15, 0.0], [0.25, -0.9, 0.0]]
    } else {
        [[0.0, -0.38, 0.1], [0.0, -0.37, -0.1]]
    };
    let mut joints = String::new();
    let mut parts = String::new();
    for row in 0..rows {
        let z = 0.7 * (row as f32 - (rows - 1) as f32 / 2.0);
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            let chain = [("hip", [0.2, 0.0, z]), ("knee", knee), ("foot", foot)];
            let mut parent = "spine".to_owned();
            for (name, [x, y, z]) in chain {
                let id = format!("{name}-{row}-{side}");
                joints += &format!(
                    "(id: \"{id}\", parent: \"{parent}\", position: ({}, {y}, {z})),\n",
                    x * sign
                );
                parts += &format!(
                    "(id: \"{id}\", joint: \"{id}\", shape: box, size: (0.2, 0.1, 0.2)),\n"
                );
                parent = id;
            }
        }
    }
    let length = 0.7 * rows as f32;
    format!(
        r#"(version: 1, definition: (id: "walker-{legs}", stats: (moveSpeed: {speed})), rig: (anatomy: other,
joints: [(id: "root"), (id: "motion", parent: "root"), (id: "spine", parent: "motion", position: (0, 0.8, 0)),
{joints}],
parts: [(id: "trunk", joint: "spine", shape: box, size: (0.4, 0.3, {length})),
{parts}],
animations: []))"#
    )
}

/// In metres, the most that any foot moves over the ground in one stay within 5 mm of its height at rest.
pub fn worst_slide(rig: &mut MonsterRig) -> f32 {
    const STEPS: usize = 400;
    let monster = rig.monster().clone();
    let period_secs =
        monster.rig.animations[monster.animation_for(State::Pursue, None).unwrap()].length;
    let place = |rig: &MonsterRig, id: &str| rig.joint(id).unwrap().w_axis.truncate();

    let mut worst = 0.0_f32;
    for foot in monster
        .rig
        .joints
        .iter()
        .filter(|it| it.id.contains("foot-"))
    {
        rig.reset_pose();
        let floor = place(rig, &foot.id).y;
        let mut stay: Vec<Vec3> = Vec::new();
        let mut planted_count = 0;
        for step in 0..STEPS {
            let secs = 2.0 * period_secs * step as f32 / STEPS as f32;
            rig.set_state(State::Pursue, secs.into(), &PoseContext::default());
            let at =
                place(rig, &foot.id) + Vec3::Z * monster.definition.stats.move_speed as f32 * secs;
            if at.y > floor + 0.005 {
                stay.clear();
                continue;
            }
            planted_count += 1;
            worst = stay.iter().map(|it| it.distance(at)).fold(worst, f32::max);
            stay.push(at);
        }
        assert!(
            planted_count > STEPS / 6,
            "{} hardly touches the ground",
            foot.id
        );
    }
    worst
}
