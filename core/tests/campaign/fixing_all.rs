//! Fix all on many problems of one file.

use ozforge_core::Project;
use ozforge_core::check::fix_all;

const WORLD: &str = "GameData/Worlds/Field/World.ozone";

fn lines(line: impl Fn(usize) -> String) -> String {
    (0..50).map(|n| line(n * 9) + "\n").collect()
}

/// The world's text after the fixes. One undo must bring back what it was.
fn fixed(text: &str, rule: &str) -> String {
    let mut project = Project::in_memory([(WORLD, text), ("GameData/Art/wall.png", "")]).unwrap();
    let text_of = |project: &Project| {
        let document = project.files().get(project.files().find(WORLD).unwrap());
        String::from_utf8(document.unwrap().bytes().to_vec()).unwrap()
    };
    project
        .edit("Fix", &[], |edit| fix_all(edit, crate::rules::rule(rule)))
        .unwrap();
    let after = text_of(&project);
    project.undo();
    assert_eq!(text_of(&project), text);
    after
}

#[test]
fn each_line_gets_its_own_value() {
    let text = lines(|x| format!("add cyl {x} 0 0 1 1 {}", x + 5));
    let stood = lines(|x| format!("add cyl {x} 0 {0} 1 1 {0}", x + 5));
    assert_eq!(fixed(&text, "hangs-underground"), stood);
}

#[test]
fn fixes_that_meet_are_made_one_after_the_other() {
    let text = lines(|_| "add box 0 0 0 1 1 1".to_owned());
    assert_eq!(
        fixed(text.trim_end(), "repeated-line"),
        "add box 0 0 0 1 1 1"
    );
}

#[test]
fn no_two_zones_get_one_name() {
    let named = "zone sky 0 0 0 1 1 1 name=zone_sky_0\nzone sky 2 0 0 3 1 1 name=zone_sky_1\n";
    let text = format!(
        "{named}{}",
        lines(|x| format!("zone sky {x} 5 0 {} 9 9", x + 1))
    );
    let after = fixed(&text, "zone-without-name");
    let names = after
        .lines()
        .map(|line| line.split_once("name=").unwrap().1);
    assert_eq!(names.collect::<std::collections::BTreeSet<_>>().len(), 52);
}

#[test]
fn a_path_is_respelled_on_every_line_that_has_it() {
    let with = |path: &str| lines(|x| format!("add box {x} 0 0 1 1 1 0 tex={path}"));
    assert_eq!(
        fixed(&with("GameData/Art/WALL.png"), "missing-world-asset"),
        with("GameData/Art/wall.png")
    );
}
