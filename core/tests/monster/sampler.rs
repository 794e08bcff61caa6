use ozforge_core::monster::{Definition, SampleError, Sampler, State, Step};

use super::{Open, SMALL};

/// Pursue for 0.1 s, then an attack of 0.2, 0.1 and 0.4 s, then a loop delay of 0.2 s.
fn definition(change: impl FnOnce(&mut Definition)) -> Definition {
    let mut definition = Open::new(SMALL).monster().definition.clone();
    change(&mut definition);
    definition
}

fn sampler(change: impl FnOnce(&mut Definition)) -> Sampler {
    Sampler::new(&definition(change), "m").unwrap()
}

#[test]
fn every_boundary_belongs_to_the_phase_that_starts_there() {
    let sampler = sampler(|_| {});
    let phases = [
        (State::Pursue, 0.0, 0.1, true),
        (State::Windup, 0.1, 0.2, true),
        (State::Attack, 0.3, 0.1, false),
        (State::Recover, 0.4, 0.4, false),
        (State::Idle, 0.8, 0.2, true),
    ];
    for cycle in [0, 1, 1000] {
        for (index, (state, start, length, interruptible)) in phases.into_iter().enumerate() {
            // At its start, just after that, and just before the next one's.
            for into in [0.0, 1e-6, length - 1e-6] {
                let sample = sampler.sample(cycle as f64 + start + into).unwrap();
                let in_attack = (1..=3).contains(&index);
                assert_eq!(
                    (sample.state, sample.phase_index, sample.cycle),
                    (state, index, cycle)
                );
                assert_eq!(
                    (sample.active, sample.interruptible),
                    (index == 2, interruptible)
                );
                assert_eq!(sample.attack_id, in_attack.then_some("jab"));
                assert_eq!(
                    sample.action_id.map(|id| id.to_string()),
                    in_attack.then(|| format!("m:{cycle}:1"))
                );
                assert!(
                    (sample.normalized - into / length).abs() < 1e-12,
                    "{sample:?}"
                );
            }
        }
    }
}

#[test]
fn a_sample_serialises_as_the_contracts_eight_fields() {
    assert_eq!(
        serde_json::to_string(&sampler(|_| {}).sample(1.35).unwrap()).unwrap(),
        r#"{"state":"attack","attackId":"jab","normalized":0.5,"active":true,"interruptible":false,"phaseIndex":2,"cycle":1,"actionId":"m:1:1"}"#
    );
}

#[test]
fn times_round_to_microseconds_and_start_at_zero() {
    let sampler = sampler(|_| {});
    assert_eq!(sampler.sample(0.1 + 0.2).unwrap().normalized, 0.0);
    assert!(sampler.sample(0.299_999_6).unwrap().active);
    assert!(!sampler.sample(0.299_999_4).unwrap().active);
    assert_eq!(sampler.sample(-5.0), sampler.sample(0.0));
    for time in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(sampler.sample(time), Err(SampleError::BadTime));
    }
}

#[test]
fn a_moveset_that_does_not_loop_ends_idle_without_its_delay() {
    let sampler = sampler(|definition| definition.movesets[0].looping = false);
    assert_eq!(sampler.sample(0.799_999).unwrap().state, State::Recover);
    for time in [0.8, 0.800_001, 99.0] {
        let end = sampler.sample(time).unwrap();
        assert_eq!(
            (end.state, end.normalized, end.phase_index, end.cycle),
            (State::Idle, 1.0, 4, 0)
        );
        assert_eq!(
            (end.interruptible, end.attack_id, end.action_id),
            (true, None, None)
        );
    }
}

#[test]
fn an_empty_phase_keeps_its_index_and_extra_recovery_lengthens_recover() {
    let sampler = sampler(|definition| {
        definition.attacks[0].startup = 0.0;
        definition.movesets[0].steps[1] = Step::Attack {
            label: String::new(),
            attack_id: "jab".into(),
            recovery_extra: 0.6,
        };
    });
    assert_eq!(
        [0.099_999, 0.1, 1.199_999, 1.2].map(|at| sampler.sample(at).unwrap().phase_index),
        [0, 2, 3, 4]
    );
}

#[test]
fn what_cannot_be_sampled_is_an_error() {
    let error = |change: fn(&mut Definition)| Sampler::new(&definition(change), "m").unwrap_err();
    assert_eq!(
        error(|it| it.movesets.clear()),
        SampleError::UnknownMoveSet("m".into())
    );
    assert_eq!(
        error(|it| it.attacks.clear()),
        SampleError::UnknownAttack("jab".into())
    );
    assert_eq!(
        error(|it| it.attacks[0].active = 0.0),
        SampleError::NeverActive("jab".into())
    );
    assert!(matches!(
        error(|it| it.attacks[0].recovery = -0.1),
        SampleError::BadDuration { .. }
    ));
    let empty = error(|it| (it.movesets[0].steps, it.movesets[0].loop_delay) = (Vec::new(), 0.0));
    assert_eq!(empty, SampleError::NoLength("m".into()));
}
