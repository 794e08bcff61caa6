//! The stats of items, spells, skills and the other defs outside the campaign.

use ozforge_core::check::Report;
use ozforge_core::{Project, Target, properties};

fn def(name: &str, def_type: &str, stats: &str) -> Project {
    let text =
        format!("entity \"{name}\" : {def_type} {{\n    stats {{\n        {stats}\n    }}\n}}\n");
    Project::in_memory([("GameData/Environment/Thing.ozls", text)]).unwrap()
}

fn thing(project: &Project) -> Target {
    Target::file(project.files().iter().next().unwrap().0)
}

fn rules_of(project: &Project) -> Vec<&'static str> {
    let report = Report::of(project.files());
    let names = report.all().iter().map(|finding| finding.problem.rule.name);
    names
        .filter(|name| !matches!(*name, "missing-asset" | "game-count"))
        .collect()
}

fn value_of(project: &Project, key: &str) -> String {
    let properties = properties::of(project.files(), thing(project), None);
    properties
        .iter()
        .find(|it| it.key == key)
        .expect(key)
        .effective()
        .to_owned()
}

#[test]
fn each_type_has_the_games_defaults() {
    for (name, def_type, key, default) in [
        ("Gun", "weapon", "fire_rate", "0.25"),
        ("Gun", "weapon", "projectile_speed", "20"),
        ("Gun", "weapon", "viewmodel_offset", "0.22,-0.18,0.45"),
        ("Gun", "weapon", "equip_pitch", "1"),
        ("Bolt", "spell", "projectile_speed", "30"),
        ("Bolt", "spell", "projectile_color", "0.65,0.5,1"),
        ("Bolt", "spell", "element", "arcane"),
        ("Might", "skill", "tier", "1"),
        ("Cap", "armor", "defense", "0"),
        ("Pie", "consumable", "mesh_scale", "1"),
        ("Player", "upgrade", "xp_to_next", "100"),
        ("Player", "upgrade", "movement_speed", "1"),
        ("GameUI", "GameUI", "hud_width_pct", "0.42"),
    ] {
        assert_eq!(
            value_of(&def(name, def_type, ""), key),
            default,
            "{def_type} {key}"
        );
    }
}

#[test]
fn the_value_shown_is_the_one_that_the_game_falls_back_on() {
    for (def_type, stat, key, value) in [
        ("weapon", "", "swing_speed", "0.25"),
        ("weapon", "fire_rate = 2", "swing_speed", "2"),
        ("weapon", "lifetime = 7", "projectile_lifetime", "7"),
        ("spell", "", "cooldown", "0.5"),
        ("spell", "fire_rate = 2", "cooldown", "2"),
        ("spell", "targets_self = true", "targets_self", "false"),
        (
            "spell",
            "projectile_color = 3",
            "projectile_color",
            "0.65,0.5,1",
        ),
        ("skyzone", "fog_color = (1, 1, 1)", "fog_density", "0.3"),
    ] {
        assert_eq!(
            value_of(&def("Thing", def_type, stat), key),
            value,
            "{stat}"
        );
    }
}

#[test]
fn a_slip_or_a_wrong_kind_is_reported_and_a_stat_of_ones_own_is_not() {
    for (def_type, stat, expected) in [
        ("weapon", "damge = 4", Some("unknown-key")),
        ("weapon", "fireRate = 1", Some("unknown-key")),
        ("weapon", "ammo = 4", None),
        ("skill", "cool = 4", None),
        ("weapon", "damage = high", Some("bad-number")),
        ("weapon", "damage = (1, 2, 3)", Some("wrong-kind-of-value")),
        (
            "weapon",
            "projectile_color = 1",
            Some("wrong-kind-of-value"),
        ),
        (
            "weapon",
            "viewmodel_rot = 1,2,3",
            Some("wrong-kind-of-value"),
        ),
        ("spell", "element = 3", Some("wrong-kind-of-value")),
        ("spell", "element = flame", None),
        ("spell", "element = plasma", Some("unknown-word")),
        ("armor", "equip_slot = \"Helmet\"", None),
        ("armor", "equip_slot = \"hat\"", Some("unknown-word")),
        ("weapon", "mesh = a.glb", Some("unknown-key")),
        ("skyzone", "fog_density = 0.1", None),
        ("skill", "requires = Nobody", Some("unknown-def")),
        ("weapon", "hit_sound = \"a.wav\"", None),
        ("weapon", "fire_sound = \"a.wav\"", Some("quoted-stat")),
        ("armor", "equip_slot = \"helmet\"", None),
        ("pickup", "pickup_category = \"coin\"", Some("quoted-stat")),
        ("GameUI", "slot_rects = \"1,2,3,4\"", None),
    ] {
        assert_eq!(
            rules_of(&def("Thing", def_type, stat)),
            Vec::from_iter(expected),
            "{stat}"
        );
    }
}

#[test]
fn fixes_write_what_the_game_reads() {
    for (def_type, stat, key, value) in [
        ("weapon", "damge = 4", "damage", "4"),
        ("spell", "targets_self = true", "targets_self", "true"),
        ("light", "effect = torch", "effect", "2"),
        ("pickup", "pickup_category = con", "pickup_category", "coin"),
    ] {
        let mut project = def("Thing", def_type, stat);
        let report = Report::of(project.files());
        let fix = report
            .all()
            .iter()
            .find_map(|it| it.problem.fix.clone())
            .expect(stat);
        let file = thing(&project).file;
        project
            .edit("Fix", &[], |edit| fix.apply(edit, file))
            .unwrap();

        assert_eq!(value_of(&project, key), value);
        assert_eq!(rules_of(&project), [""; 0]);
    }
}

#[test]
fn a_quotable_value_shows_without_its_quotes_and_a_vector_is_set_with_or_without_brackets() {
    assert_eq!(
        value_of(&def("Cap", "armor", "equip_slot = \"boots\""), "equip_slot"),
        "boots"
    );

    for typed in ["1,2,3", "(1, 2, 3)"] {
        let mut project = def("Gun", "weapon", "damage = 1");
        let target = thing(&project);
        project
            .edit("Set", &[], |edit| {
                properties::set(edit, target, "viewmodel_rot", Some(typed))
            })
            .unwrap();
        assert_eq!(value_of(&project, "viewmodel_rot"), "(1, 2, 3)");
    }
}

#[test]
fn the_roster_of_characters_is_no_npc_type() {
    let roster = "[Roster]\nOrder=imp\n\n[imp]\nname=Imp\nmesh_type=skeletal\n";
    let project = Project::in_memory([
        ("GameData/Pawn/Player/characters.cfg", roster),
        ("GameData/Worlds/Pit/World.ozone", "npc Imp 0 0 0\n"),
    ])
    .unwrap();

    let rules = rules_of(&project);
    assert!(
        rules.contains(&"unknown-npc") && !rules.contains(&"unknown-key"),
        "{rules:?}"
    );
}

#[test]
fn a_path_node_is_lost_only_where_no_npc_can_come_within_its_radius() {
    let room = "add box 0 0 -2 80 4 80 0\nadd box 20 0 3 6 6 6 0\nadd box -20 0 9 8 2 8 0\nnpc Imp 0 9 0\n";
    for (node, is_lost) in [
        ("0 0 -1", false),
        ("-20 0 9", false),
        ("20 0 1", true),
        ("20 0 -1", true),
        ("22.5 0 1", false),
        ("20 0 1 radius=4", false),
    ] {
        let world = format!("{room}PathNode a {node}\n");
        let project = Project::in_memory([("GameData/Worlds/Pit/World.ozone", world)]).unwrap();
        assert_eq!(
            rules_of(&project).contains(&"entity-in-solid"),
            is_lost,
            "{node}"
        );
    }
}
