//! A swing poses only the joints that carry its contact, and lands where the whole rig does.

use ozforge_core::Project;
use ozforge_core::monster::{MonsterRig, PoseContext, State, Swing};

use crate::WARDEN;

#[test]
fn each_touch_is_where_posing_the_whole_rig_puts_the_contact() {
    let spine = "(id: \"spine\", parent: \"pelvis\",";
    assert!(WARDEN.contains(spine));
    let swaying = WARDEN.replace(spine, &format!("{spine} sway: (degrees: (9, 20, 0)),"));
    let project = Project::in_memory([("warden.monster.ron", swaying)]).unwrap();
    let (_, document) = project.files().iter().next().unwrap();
    let monster = document.monster().unwrap().current().unwrap();
    let mut rig = MonsterRig::new(monster.clone());

    for attack in &monster.definition.attacks {
        let touches = Swing::of(&rig, attack, 60).touches;
        assert!(touches.len() > 5);
        for touch in touches {
            let clock_secs = touch.micros as f64 / 1e6;
            let context = PoseContext {
                attack: Some(&attack.id),
                clock_secs,
                ..PoseContext::default()
            };
            rig.set_state(State::Attack, clock_secs - attack.startup, &context);
            let volume = rig.attack_volumes().find(|it| it.enabled).unwrap();
            let (placement, _) = rig.placed(volume).next().unwrap();
            assert!(
                touch.placement.abs_diff_eq(placement, 1e-4),
                "{}",
                attack.id
            );
        }
    }
}
