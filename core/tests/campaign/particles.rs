//! Emitters and weather, as they are previewed.

use glam::{Vec3, vec3};
use ozforge_core::ozone::Item;
use ozforge_core::ozone::effects::{Particle, Particles};

fn particles(lines: &str, secs: f32, eye: Vec3) -> Vec<Particle> {
    let items: Vec<Item> = lines
        .lines()
        .filter_map(|line| Item::read(line.as_bytes()))
        .collect();
    Particles::of(items.iter()).at(secs, eye)
}

#[test]
fn a_particle_flies_falls_shrinks_and_changes_colour() {
    let line = "ParticleEmitter a 1 2 3 rate=1 life=2 speed=4 spread=0 sizeStart=1 sizeEnd=0.2 \
                r=255 g=0 b=0 rEnd=0 gEnd=0 bEnd=255 gravity=8";
    let [old, young] = particles(line, 10.5, Vec3::ZERO)[..] else {
        panic!("one a second, for two seconds each")
    };
    // With no direction it blows along +Y. After 1.5 s it has flown 6 and fallen 8 × 1.5² / 2.
    assert!(
        old.position.abs_diff_eq(vec3(1.0, 8.0, -6.0), 1e-4),
        "{old:?}"
    );
    assert!(
        young.position.abs_diff_eq(vec3(1.0, 4.0, 2.0), 1e-4),
        "{young:?}"
    );
    assert!((young.size - 0.8).abs() < 1e-4);
    assert!(
        young
            .color
            .truncate()
            .abs_diff_eq(vec3(0.75, 0.0, 0.25), 1e-4)
    );
}

#[test]
fn the_spread_is_a_half_angle_and_a_moment_always_looks_the_same() {
    let line = "ParticleEmitter a 0 0 0 rate=500 spread=30 dirY=0 dirZ=1";
    let all = particles(line, 3.001, Vec3::ZERO);
    let angles = all
        .iter()
        .map(|it| it.position.angle_between(Vec3::Z).to_degrees());
    let widest = angles.fold(0.0, f32::max);
    assert!((29.0..30.1).contains(&widest), "{widest}");
    assert_eq!(all.len(), 500);
    assert_eq!(all, particles(line, 3.001, Vec3::ZERO));
}

#[test]
fn absurd_numbers_are_bounded_and_starve_no_other_emitter() {
    let modest = "ParticleEmitter a 900 0 0 rate=40";
    for numbers in [
        "rate=1e30",
        "life=1e30",
        "rate=inf life=1e-30",
        "rate=nan",
        "speed=inf",
        "life=-1",
    ] {
        let all = particles(
            &format!("ParticleEmitter b 0 0 0 {numbers}\n{modest}"),
            999.0,
            Vec3::ZERO,
        );
        assert!(all.len() <= 4096, "{numbers}");
        assert!(all.iter().all(|it| it.position.is_finite()), "{numbers}");
        assert!(
            all.iter().filter(|it| it.position.x > 800.0).count() > 30,
            "{numbers}"
        );
    }
    assert_eq!(
        particles("particles rain 1e30 1 9 9 9 0 0", 1.0, Vec3::ZERO).len(),
        3000
    );
}

#[test]
fn weather_falls_with_the_wind_around_the_eye() {
    let eye = vec3(500.0, -300.0, 40.0);
    let [before, after] =
        [2.0, 2.001].map(|secs| particles("particles rain 10 1 255 0 0 0.5 0", secs, eye));
    assert!(before.iter().all(|it| it.position.distance(eye) < 35.0));
    let goes_down_and_east = |(before, after): &(&Particle, &Particle)| {
        after.position.z < before.position.z && after.position.x > before.position.x
    };
    // A few have just left the box, and come in again at its other side.
    assert!(before.iter().zip(&after).filter(goes_down_and_east).count() > before.len() * 9 / 10);

    for none in ["none", "0", "Rain"] {
        assert_eq!(
            particles(&format!("particles {none} 10 1 9 9 9 0 0"), 2.0, eye),
            []
        );
    }
}
