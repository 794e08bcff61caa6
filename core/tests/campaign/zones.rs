//! Which zones and hooks run their scripts, and what those do to the player and the air.

use glam::Vec3;

use crate::Game;
use crate::playing::Run;

fn with_lines(lines: &str, defs: &[&str]) -> Run {
    let world = format!("Worlds/Gate: trigger Alarm -> {lines}\ntrigger Alarm");
    Run::new("heal 1", &[&[&*world], defs].concat())
}

fn def_file(name: &str, def_type: &str, body: &str) -> String {
    format!("+Game/Saga/{name}.ozls: entity \"{name}\" : {def_type} {{\n{body}\n}}\n")
}

#[test]
fn only_the_smallest_zone_that_is_touched_is_entered() {
    let zones = "zone reverb -9 -9 0 40 9 9 name=Hall\nzone reverb 2 -1 0 3 1 3 name=Nook\n\
                 zone sound 6 -1 0 7 1 3 name=Hum";
    let events = with_lines(zones, &[]).walk(9.0).events(&["zone"]);
    let expected = [
        "enter Hall",
        "exit Hall",
        "enter Nook",
        "exit Nook",
        "enter Hall",
        "exit Hall",
        "enter Hall",
    ];
    assert_eq!(events, expected.map(|it| format!("zone.{it}")));
}

#[test]
fn the_smallest_sky_zone_that_holds_the_eye_is_entered_apart_from_the_others() {
    let zones = "zone sky -9 -9 0 40 9 9 name=Day\nzone sky 4 -9 0 40 9 9 name=Dusk\n\
                 zone reverb -2 -1 0 9 1 3 name=Path";
    // At 3.5 the body is in Dusk, and the eye is not.
    let run = with_lines(zones, &[]).walk(3.5);
    assert_eq!(run.events(&["zone"]), ["zone.enter Day", "zone.enter Path"]);
    assert_eq!(
        run.walk(1.0).events(&["zone"])[2..],
        ["zone.exit Day", "zone.enter Dusk"]
    );
}

#[test]
fn a_pickup_is_a_box_of_side_one() {
    let collected = |y: f32| {
        let run = with_lines(&format!("pickup Coin 3 {y} 0"), &[]).walk(6.0);
        run.events(&["pickup"]).len()
    };
    assert_eq!([collected(1.24), collected(1.26)], [1, 0]);
}

#[test]
fn a_short_hook_runs_twice_unless_the_def_has_the_long_name() {
    let health_after = |actions: &str| {
        let thorn = def_file("Thorn", "pickup", &format!("actions {{\n{actions}\n}}"));
        with_lines("pickup Thorn 3 0 0", &[&thorn])
            .walk(3.0)
            .play
            .health()
    };
    let short = "on_collect {\ndamage 10\n}";
    let long = "on_pickup_collect {\ndamage 1\n}";
    assert_eq!(health_after(short), 80.0);
    assert_eq!(health_after(long), 99.0);
    assert_eq!(health_after(&format!("{short}\n{long}")), 89.0);
}

#[test]
fn a_hook_that_runs_twice_is_reported_and_its_fix_gives_it_the_long_name() {
    for (def_type, short, long) in [
        ("pickup", "on_collect", "on_pickup_collect"),
        ("pawn", "on_patrol", "on_entity_patrol"),
        ("pawn", "on_chase", "on_entity_chase"),
        ("pawn", "on_return", "on_entity_return"),
        ("pawn", "on_death", "on_entity_death"),
    ] {
        let def = def_file(
            "Imp",
            def_type,
            &format!("actions {{\n{short} {{\ngive_xp 5\n}}\n}}"),
        );
        let mut game = Game::with(&[&def]);
        assert_eq!(game.rules(), ["hook-runs-twice"]);

        let before = game.text("Imp.ozls");
        game.fix_all("hook-runs-twice");
        assert_eq!(game.text("Imp.ozls"), before.replace(short, long));
        assert_eq!(game.rules(), [""; 0]);
    }
}

#[test]
fn a_teleport_sets_the_eye_in_the_games_axes_with_no_lifting() {
    let run = Run::new("teleport -30 7 20", &[]).walk(10.0);
    assert_eq!(run.play.eye(), Vec3::new(-30.0, 20.0, 7.0));

    let mut sunk = Run::new("teleport -30 0 20", &[]).walk(10.0);
    sunk.steps(120, 5.0);
    assert_eq!(sunk.play.eye(), Vec3::new(-30.0, 20.0, 0.0));
    assert!(sunk.play.ending.unwrap().contains("stuck"));
}

#[test]
fn loading_a_world_sets_health_to_100_and_faces_the_player_as_its_start_does() {
    let run = Run::new(
        "damage 30",
        &["Worlds/Yard: playerstart 0 0 0 -> playerstart 0 0 0 135"],
    );
    let hurt = run.walk(12.0);
    assert_eq!(hurt.play.health(), 70.0);
    let arrived = hurt.walk(7.25);
    assert_eq!(arrived.world(), "Yard");
    assert_eq!(
        (arrived.play.health(), arrived.play.yaw_degrees),
        (100.0, 135.0)
    );
}

#[test]
fn a_zones_keys_set_the_air_its_script_wins_and_both_outlast_the_world() {
    let body = "fog_color = (0.1, 0.2, 0.3)\nambient_light = (0.5, 0.5, 0.5)\nactions {\n\
                on_enter {\nset_ambient 0.9 0.8 0.7\nset_fog 1 0 0 0.01\n}\n\
                on_exit {\nrestore_fog\nrestore_ambient\n}\n}";
    let mist = def_file("Mist", "skyzone", body);
    let inside = with_lines("zone reverb 2 -3 0 4 3 4 name=Mist", &[&mist]).walk(3.0);
    assert_eq!(
        inside.play.atmosphere().ambient,
        Some(Vec3::new(0.9, 0.8, 0.7))
    );
    assert_eq!(inside.play.atmosphere().fog, Some((Vec3::X, 0.01)));

    let beyond = inside.walk(16.25);
    assert_eq!(beyond.world(), "Yard");
    assert_eq!(beyond.play.atmosphere().ambient, Some(Vec3::splat(0.1)));
    assert_eq!(
        beyond.play.atmosphere().fog,
        Some((Vec3::new(0.1, 0.2, 0.3), 0.3))
    );
}
