//! Breaks each rule of the checklist in turn, and mends it where a fix is offered.

use glam::Vec3;
use ozforge_core::check::Report;
use ozforge_core::monster::{
    Anatomy, ColliderLayer, Conformance, Element, Exception, Monster, MonsterRig, State, Tier,
    Verdict, templates,
};
use ozforge_core::{Project, starter};

use super::Open;

fn rules(open: &Open) -> Vec<&'static str> {
    let mut rules: Vec<_> = Report::of(open.project.files())
        .all()
        .iter()
        .map(|finding| finding.problem.rule.name)
        .collect();
    rules.dedup();
    rules
}

fn verdict(open: &Open) -> Verdict {
    Conformance::of(&MonsterRig::new(open.monster())).verdict
}

fn biped() -> Open {
    Open::new(templates::text(Anatomy::Biped))
}

/// Takes a joint out, and hangs what it carried on its parent.
fn dissolve(monster: &mut Monster, id: &str) {
    let parent = monster
        .rig
        .joints
        .remove(monster.joint_index(id).unwrap())
        .parent
        .unwrap();
    for animation in &mut monster.rig.animations {
        animation.keys.retain(|key| key.joint != id);
    }
    for joint in monster
        .references_mut(ozforge_core::index::NameKind::Joint)
        .into_iter()
        .filter(|joint| *joint == id)
    {
        joint.clone_from(&parent);
    }
}

#[test]
fn every_template_and_starter_monster_conforms() {
    for anatomy in templates::ANATOMIES.into_iter().chain([Anatomy::Other]) {
        let open = Open::new(templates::text(anatomy));
        assert_eq!(
            (rules(&open), verdict(&open), open.monster().rig.anatomy),
            (vec![], Verdict::Conforms, anatomy)
        );
    }
    let game = Project::in_memory(
        starter::game()
            .into_iter()
            .filter(|(path, _)| path.folder().ends_with("Monsters"))
            .map(|(path, bytes)| (path.to_string(), bytes)),
    )
    .unwrap();
    assert_eq!(game.files().iter().count(), 5);
    let files: Vec<_> = game.files().iter().map(|(file, _)| file).collect();
    let mut open = Open {
        project: game,
        file: files[0],
    };
    for file in files {
        open.file = file;
        assert_eq!(
            (rules(&open), verdict(&open)),
            (vec![], Verdict::Conforms),
            "{}",
            open.document().path()
        );
        assert!(
            open.monster().definition.attacks.len() >= 3
                && open.monster().definition.movesets.len() >= 2
        );
    }
}

#[test]
fn each_broken_rule_is_caught_and_each_fix_mends_it() {
    type Damage = fn(&mut Monster);
    let cases: [(&str, bool, Damage); 18] = [
        ("missing-joint", true, |monster| dissolve(monster, "body")),
        ("missing-joint", false, |monster| dissolve(monster, "neck")),
        ("broken-chain", true, |monster| {
            monster
                .reparent(Element::Joint(monster.joint_index("head").unwrap()), 3)
                .unwrap()
        }),
        ("missing-socket", true, |monster| {
            monster.rig.sockets.retain(|socket| socket.id != "vfx-hit")
        }),
        ("unstable-socket", true, |monster| {
            monster.rig.sockets[0].joint = "foot-l".into()
        }),
        ("attack-socket-name", true, |monster| {
            *monster = monster
                .with("rig.sockets.attack-weapon.id", Some("tip"))
                .unwrap()
        }),
        ("missing-layer", true, |monster| {
            monster
                .rig
                .colliders
                .retain(|collider| collider.layer != ColliderLayer::Solid)
        }),
        ("missing-layer", true, |monster| {
            monster
                .rig
                .colliders
                .retain(|collider| collider.layer != ColliderLayer::Hurt)
        }),
        ("missing-layer", true, |monster| {
            monster
                .rig
                .colliders
                .retain(|collider| collider.layer != ColliderLayer::Trigger)
        }),
        ("missing-state", true, |monster| {
            monster
                .rig
                .animations
                .retain(|animation| animation.state != State::Stagger)
        }),
        ("unreachable-attack", true, |monster| {
            _ = monster.definition.movesets[0].steps.pop()
        }),
        ("missing-moveset", true, |monster| {
            monster.definition.movesets.clear();
            monster.rig.fixtures.push("strike".into());
        }),
        ("empty-contact", false, |monster| {
            (
                monster.definition.attacks[0].contact.size[0],
                monster.definition.attacks[0].range,
            ) = (0.0, [1.5, 2.6])
        }),
        ("empty-tier", false, |monster| {
            monster
                .rig
                .parts
                .iter_mut()
                .for_each(|part| part.tiers = vec![Tier::Near, Tier::Mid])
        }),
        ("over-budget", false, |monster| {
            monster.definition.budgets.max_draw_calls = 2
        }),
        ("budget-needs-tag", true, |monster| {
            monster.definition.budgets.near_triangles = 50_001
        }),
        ("unsound-pose", false, |monster| {
            // Each scale is within the limit, but their product is not finite.
            let mut tip = Element::Joint(monster.joint_index("head").unwrap());
            for _ in 0..12 {
                tip = monster
                    .add(&ozforge_core::monster::Addition::Joint, Some(tip))
                    .unwrap();
                let Element::Joint(joint) = tip else {
                    unreachable!()
                };
                monster.rig.joints[joint].scale = Vec3::splat(1e4);
            }
        }),
        ("dangling-id", false, |monster| {
            monster.rig.parts[0].material = Some("none".into())
        }),
    ];
    for (rule, has_fix, damage) in cases {
        let mut open = biped();
        open.change(damage);
        assert_eq!(
            (rules(&open), verdict(&open)),
            (vec![rule], Verdict::DoesNotConform)
        );
        let fix = Report::of(open.project.files()).all()[0]
            .problem
            .fix
            .clone();
        let file = open.file;
        assert_eq!(fix.is_some(), has_fix, "{rule}");
        if let Some(fix) = fix {
            open.project
                .edit("Fix", &[], |edit| fix.apply(edit, file))
                .unwrap();
            assert_eq!(rules(&open), [""; 0], "after mending {rule}");
        }
    }
}

#[test]
fn an_exception_excuses_a_missing_joint_and_only_bipeds_owe_the_chains() {
    let mut open = biped();
    open.change(|monster| {
        dissolve(monster, "neck");
        monster.rig.exceptions.push(Exception {
            id: "neck".into(),
            reason: "Its head sits in its chest.".into(),
        });
    });
    assert_eq!(
        (rules(&open), verdict(&open)),
        (vec![], Verdict::ConformsWithExceptions)
    );
    open.change(|monster| {
        (monster.rig.anatomy, monster.rig.exceptions) = (Anatomy::Other, Vec::new())
    });
    assert_eq!(verdict(&open), Verdict::Conforms);
}

#[test]
fn attacks_that_will_not_land_warn_without_changing_the_verdict() {
    for (key, value, expected) in [
        ("range", "1,9", &["attack-short-of-range"][..]),
        ("active", "0.049", &["active-under-one-step"]),
        ("active", "0.05", &[]),
    ] {
        let mut open = biped();
        open.set(&format!("attacks.strike.{key}"), Some(value))
            .unwrap();
        assert_eq!(
            (&rules(&open)[..], verdict(&open)),
            (expected, Verdict::Conforms)
        );
    }
}
