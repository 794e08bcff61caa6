//! New names follow those that the project has.

use ozforge_core::campaign::name_pattern::{propose, propose_copy, propose_near};
use ozforge_core::campaign::structure;
use ozforge_core::index::NameKind;
use ozforge_core::ozls::DefType;
use ozforge_core::{Files, Project};

use crate::def;

fn project_of(def_type: DefType, names: &str) -> Project {
    let keyword = def_type.schema().keyword;
    let file = |name| (format!("GameData/{name}.ozls"), def(name, keyword, "", ""));
    Project::in_memory(names.split_whitespace().map(file)).unwrap()
}

#[test]
fn a_name_takes_the_prefix_numbering_case_and_separators_of_its_type() {
    for (names, words, expected) in [
        ("", "gate message", "GateMessage"),
        ("Trigger_Well", "gate message", "Trigger_GateMessage"),
        ("Trigger_Well Trigger_Gate", "gate", "Trigger_Gate_2"),
        ("Trigger_Well", "trigger: well", "Trigger_Well_2"),
        ("T_Old_Well T_Gate", "north gate", "T_North_Gate"),
        ("Act_08_Dam Act_09_OldMill", "the end", "Act_10_TheEnd"),
        ("Act_1_Dam Act_3_Mill Finale", "bog", "Act_4_Bog"),
        ("rifle_01 smg_01 flux_gun", "Rifle", "rifle_02"),
        ("rifle_01 smg_01 flux_gun", "Nail Gun", "nail_gun_01"),
        ("rifle_01 rifle_02 smg_01", "bow", "bow_01"),
        ("Level_01 Level_02", "Untitled", "Level_03"),
        ("old-well gate", "NorthGate", "north-gate"),
        ("OLD_WELL GATE", "north gate", "NORTH_GATE"),
        ("Kill_Imp Kill_Ogre", "collect Coin", "Collect_Coin"),
        ("OldWell GATE Moat", "gate", "Gate_2"),
        ("", "", "New"),
        ("", "12", "New12"),
        ("", "con", "NewCon"),
        ("", "key", "Key_2"),
    ] {
        let project = project_of(DefType::Trigger, names);
        let name = propose(project.files(), DefType::Trigger, words);
        assert_eq!(name, expected, "beside {names}");
    }
}

#[test]
fn a_name_takes_the_tag_of_its_world_and_the_numbering_of_its_sector() {
    let starter = ozforge_core::starter::game();
    let project =
        Project::in_memory(starter.iter().map(|(path, bytes)| (path.as_str(), bytes))).unwrap();
    let files: &Files = project.files();
    let near = |def_type, words, kind, place| {
        let near = files.index().resolve(kind, place, None).unwrap();
        propose_near(files, NameKind::Def(def_type), words, Some(near))
    };
    let mission = NameKind::Def(DefType::Mission);

    let pines = "Sektor_01_SilentPines";
    assert_eq!(
        near(DefType::Trigger, "old mill", NameKind::World, pines),
        "Trigger_Pines_OldMill"
    );
    assert_eq!(
        near(
            DefType::Objective,
            "kill Warden",
            mission,
            "AlShaddai_Metropolis"
        ),
        "Bazaar_KillWarden"
    );
    assert_eq!(
        near(DefType::Mission, "docks", mission, pines),
        "Sektor_04_Docks"
    );
    assert_eq!(propose(files, DefType::Sector, "moon"), "Sefirah_6_Moon");
}

#[test]
fn any_words_give_a_name_that_can_be_created_again_and_again() {
    let pieces = [
        "a",
        "Ünïcödé",
        "\"",
        "../",
        " ",
        "1e3",
        "nan",
        "{",
        "\n",
        "Watchtower",
        "語",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut project = project_of(DefType::Objective, "Objective_One Objective_Two");
    for _ in 0..40 {
        let count = random.usize(0..9);
        let words: String = (0..count)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        for _ in 0..3 {
            let name = propose(project.files(), DefType::Objective, &words);
            assert!(name.len() <= 31 && name.starts_with("Objective_"), "{name}");
            let made = project.edit("New", &[], |edit| {
                structure::create_def(edit, DefType::Objective, &name).map(drop)
            });
            assert!(made.is_ok(), "{name} from {words:?}");
        }
    }
}

#[test]
fn a_copy_keeps_the_width_of_its_number_and_the_limit_of_its_type() {
    let long = "Objective_CollectEveryLastRelic";
    let project = project_of(DefType::Objective, &format!("cull_01 cull_02 Gate {long}"));
    let copy = |name| propose_copy(project.files(), NameKind::Def(DefType::Objective), name);
    assert_eq!(copy("cull_01"), "cull_03");
    assert_eq!(copy("Gate"), "Gate_2");
    assert_eq!(copy(long), "Objective_CollectEveryLastRel_2");
}
