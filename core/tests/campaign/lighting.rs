//! A world's lights, ambient light and fog, as the engine works them out.

use glam::{Vec3, vec3, vec4};
use ozforge_core::Project;
use ozforge_core::ozone::lighting::{Lighting, WorldLights};

const WORLD: &str = "GameData/Worlds/Hall/World.ozone";

/// `defs` are the name, type and body of each of the world's own defs.
fn lighting(lines: &str, defs: &[(&str, &str, &str)], eye: Vec3, secs: f32) -> Lighting {
    let def_file = |(name, def_type, body): &(&str, &str, &str)| {
        let text = format!("entity \"{name}\" : {def_type} {{\n{body}\n}}\n");
        (format!("GameData/Worlds/Hall/{name}.ozls"), text)
    };
    let mut texts: Vec<(String, String)> = defs.iter().map(def_file).collect();
    texts.push((WORLD.to_owned(), lines.to_owned()));

    let project = Project::in_memory(
        texts
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str())),
    )
    .unwrap();
    let files = project.files();
    let document = files.get(files.find(WORLD).unwrap()).unwrap();
    WorldLights::of(files, document, document.world().unwrap(), |_| None).seen_from(
        eye,
        Vec3::X,
        secs,
    )
}

/// Of a white light whose line ends in `tail`, with these stats in its def.
fn color(tail: &str, stats: &str, secs: f32) -> Vec3 {
    let line = format!("light point 0 0 0 255 255 255 1 9 {tail} name=Lamp");
    let def = ("Lamp", "light", &*format!("stats {{\n{stats}\n}}"));
    lighting(&line, &[def], Vec3::ZERO, secs).lights[0].color
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}

#[test]
fn each_effect_has_its_tint_and_flicker() {
    // The flickers at 0.25 periods.
    for (effect, tint, flicker) in [
        (0, Vec3::ONE, 1.0),
        (1, vec3(0.8, 0.9, 1.2), 0.9682),
        (2, vec3(1.0, 0.85, 0.6), 0.9835),
        (3, vec3(1.4, 0.7, 0.3), 0.8591),
        (4, vec3(1.1, 0.9, 0.7), 0.9955),
    ] {
        assert_near(
            color(&format!("effect={effect}"), "period = 2", 0.5),
            tint * flicker,
        );
    }
}

#[test]
fn a_light_is_steady_with_no_period_or_if_it_is_static() {
    let watery = vec3(0.8, 0.9, 1.2);
    assert_near(color("effect=1", "period = 0", 0.5), watery * 0.9);
    assert_near(color("effect=1", "is_static = 1", 0.5), watery);
}

#[test]
fn a_def_gives_way_to_a_kwarg_but_not_to_a_bare_number_or_a_cone() {
    let stats = "effect = 2\nis_static = 1";
    assert_near(color("effect=0", stats, 0.0), Vec3::ONE);
    assert_near(color("1", stats, 0.0), vec3(1.0, 0.85, 0.6));

    let def = (
        "Beam",
        "light",
        "stats {\ninner_cone = 0.5\nflare = 1\ncorona = 1\n}",
    );
    let line = "light spot 0 0 4 0 0 0 255 0 0 2 200 0.9 0.3 corona=0 name=Beam";
    let lighting = lighting(line, &[def], Vec3::ZERO, 0.0);
    assert_eq!(lighting.lights[0].cones, [0.5, 0.3]);
    let [flare] = lighting.flares[..] else {
        panic!("{:?}", lighting.flares)
    };
    assert_eq!(
        (flare.size, flare.color),
        (8.0, vec4(1.0, 0.0, 0.0, 160.0 / 255.0))
    );
}

#[test]
fn a_sun_aims_at_the_origin_and_from_there_it_lights_from_below() {
    let lines = "light directional 0 3 4 255 255 255 -2\nlight directional 0 0 0.005 255 255 255 1";
    let lights = lighting(lines, &[], Vec3::ZERO, 0.0).lights;
    assert_eq!(lights[0].direction, Vec3::Z);
    assert_near(lights[1].direction, vec3(0.0, -0.6, -0.8));
    assert_eq!(
        lights[1].color,
        Vec3::ZERO,
        "an intensity below 0 counts as 0"
    );
}

#[test]
fn lights_are_ranked_by_class_and_then_by_distance() {
    let point = |x: i32, radius: i32| format!("light point {x} 0 0 9 9 9 1 {radius}\n");
    let mut lines: String = (100..200).rev().map(|x| point(x, 1)).collect();
    lines += &[point(2, 1), point(700, 0), point(300, 400), point(800, 900)].concat();
    lines += "light directional 999 0 0 9 9 9 1";

    let lights = lighting(&lines, &[], Vec3::ZERO, 0.0).lights;
    let places: Vec<i32> = lights.iter().map(|light| light.position.x as i32).collect();
    let expected: Vec<i32> = [999, 300, 700, 800, 2]
        .into_iter()
        .chain(100..159)
        .collect();
    assert_eq!(places, expected);
}

#[test]
fn a_skyzone_def_sets_the_fog_and_its_enter_action_wins() {
    let keys = "fog_color = (1, 0, 0)\nambient_light = (0.2, 0.2, 0.2)";
    let at_origin = |body: &str| {
        let def = ("zone_sky_0", "skyzone", body);
        lighting("zone sky -9 -9 -9 9 9 9", &[def], Vec3::ZERO, 0.0)
    };
    let plain = at_origin(keys);
    assert_eq!(
        (plain.fog, plain.fog_range),
        (vec4(1.0, 0.0, 0.0, 0.3), [10.0, 100.0])
    );
    assert_eq!(plain.ambient, Vec3::splat(0.2));

    let script =
        "set_fog 0 1 0 0.5\nset_ambient 0.4 0.5 0.6\nif ($health < 5)\nset_fog 0 0 1 1\nendif";
    let scripted = at_origin(&format!(
        "{keys}\nactions {{\non_enter {{\n{script}\n}}\n}}"
    ));
    assert_eq!(
        (scripted.fog, scripted.ambient),
        (vec4(0.0, 1.0, 0.0, 0.5), vec3(0.4, 0.5, 0.6))
    );
}

#[test]
fn smaller_zones_override_larger_ones_and_only_one_sky_counts() {
    let lines = "zone reverb -2 -2 -2 2 2 2 1 0 0 255 0.2 3 30 255 0 0 1 applyAmbient=0\n\
                 zone water -5 -5 -5 5 5 5 1 0 255 0 0.1 1 50 255 255 0 0.5\n\
                 zone sky -20 -20 -20 20 20 20\n\
                 zone sky -40 -40 -40 40 40 40 1 255 255 255 0.4 0 9 0 0 255 1\n";
    let at = |x: f32| {
        let lighting = lighting(lines, &[], Vec3::X * x, 0.0);
        (lighting.ambient, lighting.fog, lighting.fog_range)
    };
    let start_up = (Vec3::splat(0.1), vec4(0.7, 0.7, 0.8, 1.0), [10.0, 100.0]);
    assert_eq!(
        at(0.0),
        (vec3(0.5, 0.5, 0.0), vec4(0.0, 0.0, 1.0, 0.2), [3.0, 30.0])
    );
    assert_eq!(at(5.5).2, [1.0, 50.0], "the body touches the water");
    assert_eq!(at(10.0), start_up);
    assert_eq!(at(30.0), (Vec3::Z, vec4(1.0, 1.0, 1.0, 0.4), [0.0, 9.0]));
    assert_eq!(at(50.0), start_up);
}

#[test]
fn outside_every_zone_the_view_keeps_what_the_player_starts_in() {
    let lines = "playerstart 0 0 0\nzone sky -9 -9 -9 9 9 9 1 name=Day";
    let def = ("Day", "skyzone", "ambient_light = (0.5, 0.5, 0.5)");
    assert_eq!(
        lighting(lines, &[def], Vec3::Z * 80.0, 0.0).ambient,
        Vec3::splat(0.5)
    );
}
