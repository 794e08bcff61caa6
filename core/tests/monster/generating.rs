//! Generated motions, measured by playing them as a runtime would.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use ozforge_core::monster::{
    Anatomy, Conformance, Dummy, Element, LimbKind, Monster, MonsterRig, Motion, PoseContext,
    State, Strike, StrikeKind, Style, Swing, Tier, Verdict, templates,
};

use crate::Open;
use crate::walkers::{walker, worst_slide};

const DUMMY: Dummy = Dummy {
    size: vec3(0.6, 1.8, 0.6),
};

fn rig_of(text: &str) -> MonsterRig {
    MonsterRig::new(Open::new(text).monster())
}

fn generated(rig: &MonsterRig, motions: &[Motion], style: Style) -> MonsterRig {
    MonsterRig::new(Arc::new(rig.generated(motions, style).unwrap().0))
}

fn all_rigs() -> Vec<MonsterRig> {
    let walkers = [2, 6].map(|legs| rig_of(&walker(legs, 2.5)));
    let templates = templates::ANATOMIES.map(|it| rig_of(templates::text(it)));
    walkers.into_iter().chain(templates).collect()
}

fn heights(rig: &MonsterRig) -> [f32; 2] {
    let bones = rig.bone_matrices();
    let meshes = &rig.lods().body(Tier::Near).meshes;
    let points = meshes.iter().flat_map(|it| it.mesh.skinned(&bones));
    points.fold([f32::MAX, f32::MIN], |[low, high], it| {
        [low.min(it.y), high.max(it.y)]
    })
}

fn rules_broken(monster: &Monster, text: &str) -> Vec<String> {
    let mut open = Open::new(text);
    open.change(|old| *old = monster.clone());
    let report = ozforge_core::check::Report::of(open.project.files());
    let described = |it: &Arc<ozforge_core::check::Finding>| {
        format!("{}: {}", it.problem.rule.name, it.problem.message)
    };
    report.all().iter().map(described).collect()
}

#[test]
fn the_templates_are_divided_into_the_limbs_that_one_sees() {
    let kinds = |anatomy, kind| {
        let rig = rig_of(templates::text(anatomy));
        let limbs = rig.limbs().iter().filter(|it| it.kind == kind);
        limbs
            .map(|it| (it.joints.len(), it.stands))
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds(Anatomy::Biped, LimbKind::Leg), [(4, true); 2]);
    assert_eq!(kinds(Anatomy::Biped, LimbKind::Arm), [(4, false); 2]);
    assert_eq!(
        kinds(Anatomy::Quadruped, LimbKind::Leg),
        [(3, true), (3, true), (4, true), (4, true)]
    );
    assert_eq!(kinds(Anatomy::Quadruped, LimbKind::Tail), [(3, false)]);
    assert_eq!(kinds(Anatomy::Winged, LimbKind::Wing), [(3, false); 2]);
    assert_eq!(kinds(Anatomy::Winged, LimbKind::Leg), [(3, false); 2]);
    assert_eq!(
        kinds(Anatomy::Tentacled, LimbKind::Tentacle),
        [(3, false); 6]
    );
}

#[test]
fn planted_feet_slide_under_2_cm_on_any_number_of_legs_at_any_setting() {
    let mut random = fastrand::Rng::with_seed(17);
    for legs in [2, 4, 6, 8] {
        for motion in [Motion::Walk(State::Pursue), Motion::Run(State::Pursue)] {
            for _ in 0..2 {
                let speed = 0.5 + 5.0 * random.f32();
                let style = Style {
                    size: random.f32(),
                    bounce: random.f32(),
                    weight: random.f32(),
                };
                let mut rig = generated(
                    &rig_of(&walker(legs, speed)),
                    std::slice::from_ref(&motion),
                    style,
                );
                let slide = worst_slide(&mut rig);
                assert!(
                    slide < 0.02,
                    "{legs} legs, {motion:?} at {speed}, {style:?}: {slide}"
                );

                let pursue = rig.monster().animation_for(State::Pursue, None).unwrap();
                let keys = rig.monster().rig.animations[pursue].keys.len();
                assert!(
                    keys <= 30 + 45 * legs,
                    "{legs} legs, {motion:?}: {keys} keys"
                );
            }
        }
    }
}

#[test]
fn a_death_ends_lying_on_the_floor() {
    for rig in all_rigs() {
        let id = &rig.monster().definition.id;
        let [_, standing] = heights(&rig);
        let mut dead = generated(&rig, &[Motion::Death], Style::default());
        dead.set_state(State::Defeated, 100.0, &PoseContext::default());
        let [bottom, top] = heights(&dead);
        assert!(bottom.abs() < 0.06, "{id} lies at {bottom}");
        assert!(top < 0.75 * standing, "{id} is {top} high, of {standing}");
    }
}

#[test]
fn all_generated_states_conform_and_pass_the_checks_of_motion() {
    for anatomy in templates::ANATOMIES {
        let text = templates::text(anatomy);
        let rig = generated(&rig_of(text), &Motion::OF_STATES, Style::default());
        assert_eq!(Conformance::of(&rig).verdict, Verdict::Conforms);
        assert_eq!(rules_broken(rig.monster(), text), [""; 0], "{anatomy:?}");
    }
}

#[test]
fn each_kind_of_strike_with_each_kind_of_limb_hits_the_dummy_where_it_stands() {
    for rig in all_rigs() {
        let mut limbs: Vec<_> = rig.limbs().iter().collect();
        limbs.retain(|it| !matches!(it.kind, LimbKind::Trunk | LimbKind::Branch));
        limbs.dedup_by_key(|it| it.kind);
        for (index, limb) in limbs.into_iter().enumerate() {
            for kind in [
                StrikeKind::Swing,
                StrikeKind::Thrust,
                StrikeKind::Bite,
                StrikeKind::Slam,
            ] {
                let target = [Vec2::Y * 1.5, Vec2::new(-0.9, 1.2)][index % 2];
                let strike = Strike {
                    kind,
                    joint: rig.monster().rig.joints[limb.first()].id.clone(),
                    replaces: None,
                    dummy: DUMMY,
                    target: Some(target),
                };
                let armed = generated(&rig, &[Motion::Strike(strike)], Style::default());
                let attack = armed.monster().definition.attacks.last().unwrap();
                let hit = Swing::of(&armed, attack, 60).first_contact(DUMMY, target);
                let id = &rig.monster().definition.id;
                assert!(hit.is_some(), "{id}: {kind:?} with {}", limb.name);
            }
        }
    }
}

#[test]
fn a_wind_up_draws_back_and_is_held_and_a_blank_attack_has_no_keys() {
    let rig = rig_of(templates::text(Anatomy::Biped));
    let strike = |kind, replaces: Option<&str>| {
        Motion::Strike(Strike {
            kind,
            joint: "elbow-l".into(),
            replaces: replaces.map(str::to_owned),
            dummy: DUMMY,
            target: None,
        })
    };
    let mut armed = generated(&rig, &[strike(StrikeKind::Slam, None)], Style::default());
    let mut hand_at = |state, normalized| {
        let context = PoseContext {
            attack: Some("slam"),
            normalized: Some(normalized),
            ..PoseContext::default()
        };
        armed.set_state(state, 0.0, &context);
        armed.joint("hand-l").unwrap().transform_point3(Vec3::ZERO)
    };
    let raised = hand_at(State::Windup, 0.7);
    assert!(raised.y > 2.0, "{raised}");
    assert!(raised.distance(hand_at(State::Windup, 1.0)) < 0.2);
    assert!(hand_at(State::Attack, 1.0).y < 1.3);

    let (blank, made) = armed
        .generated(&[strike(StrikeKind::Blank, Some("slam"))], Style::default())
        .unwrap();
    assert_eq!(made, Some(Element::Attack(1)));
    let own = blank
        .rig
        .animations
        .iter()
        .filter(|it| it.attack.as_deref() == Some("slam"));
    assert_eq!(own.map(|it| it.keys.len()).collect::<Vec<_>>(), [0; 3]);
}

#[test]
fn what_cannot_be_generated_is_refused_with_the_reason() {
    let refusal = |text: &str, motion| {
        rig_of(text)
            .generated(&[motion], Style::default())
            .unwrap_err()
            .0
    };
    assert!(refusal(crate::SMALL, Motion::Idle).contains("no body"));
    assert!(refusal(&walker(2, 0.0), Motion::Run(State::Pursue)).contains("`moveSpeed`"));
}

/// The rules of motion that a two-legged walker with these animations breaks.
fn flaws_of(animations: &str) -> Vec<String> {
    let text = walker(2, 2.0).replace("animations: []", &format!("animations: [{animations}]"));
    let mut flaws = rules_broken(&Open::new(&text).monster(), &text);
    flaws.retain(|it| {
        ["foot-slide", "through-the", "loop-pops"]
            .iter()
            .any(|rule| it.starts_with(rule))
    });
    flaws
}

#[test]
fn the_checks_measure_sliding_sinking_and_popping() {
    // Standing still for 1.5 cycles of 0.5 s at 2 m/s, less the last of 100 samples.
    let [slide] = &flaws_of("(state: pursue, length: 0.5, loop: true)")[..] else {
        panic!("one flaw")
    };
    assert!(slide.contains("slides 149 cm a step at 2 m/s"), "{slide}");

    let sunk =
        flaws_of(r#"(state: stagger, keys: [(joint: "motion", time: 1, position: (0, -0.3, 0))])"#);
    assert!(
        sunk.len() == 1 && sunk[0].ends_with("goes 30 cm through the floor at 1"),
        "{sunk:?}"
    );

    let keys = r#"(joint: "motion", time: 0), (joint: "motion", time: 1, position: (0, 0.4, 0))"#;
    let popped = flaws_of(&format!("(state: idle, loop: true, keys: [{keys}])"));
    assert!(
        popped.len() == 1 && popped[0].contains("jumps 40 cm"),
        "{popped:?}"
    );
    let closed = keys.replace("time: 1", "time: 0.5");
    assert_eq!(
        flaws_of(&format!("(state: idle, loop: true, keys: [{closed}])")),
        [""; 0]
    );
}
