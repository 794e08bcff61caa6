//! `.ozmat`: reading, finding by name, checks and renaming. The hashes were worked out by a separate
//! program, from the game's description of them.

use ozforge_core::{complete, inspect, refactor};
use proptest::prelude::*;
use serde_json::json;

use crate::whole::{Whole, as_people_save, png, seeded};

const MOSS: &str = "GameData/Materials/Moss.ozmat";
const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const ALBEDO: &str = "GameData/Materials/Moss/albedo.png";
const NORMAL: &str = "GameData/Materials/Moss/normal.png";
const TEXT: &str = "ozmat 1
; by hand
material \"Moss\"
node rock texture \"GameData/Worlds/Pit/rock.png\"
node tint constant 0.25 1.0 0.00001 1
node mix multiply rock tint
node bump normal rock 2.5f
pos nowhere 3 4
output diffuse mix
output alpha rock.A
output normal bump
output emissive none
bake 64 9000 extra
hash e347178c6618ebe2
baked \"GameData/Materials/Moss/albedo.png\" Moss/normal.png -
";
const LINES: &str =
    "box 0 0 0 material=Moss facepy_material=Moss\ncyl 9 0 0 surfMaterial=\"Moss\"\n";

fn project(text: &str, more: &[(&str, &str)]) -> Whole {
    let mut files = vec![
        (MOSS, text.into()),
        (WORLD, LINES.into()),
        ("GameData/Worlds/Pit/rock.png", png(1)),
        (ALBEDO, png(2)),
        (NORMAL, png(3)),
    ];
    files.extend(more.iter().map(|&(path, text)| (path, text.into())));
    Whole::new(&files)
}

#[test]
fn a_name_leads_to_the_baked_pictures_and_the_normal_strength() {
    let whole = project(TEXT, &[]);
    assert!(whole.rules().is_empty(), "{:?}", whole.findings());
    let baked = whole.0.files().material("Moss").unwrap();
    let pictures = [baked.diffuse, baked.normal, baked.emissive];
    assert_eq!(
        pictures,
        [Some(whole.file(ALBEDO)), Some(whole.file(NORMAL)), None]
    );
    assert_eq!(baked.normal_strength, 2.5);
    assert_eq!(whole.0.files().material("moss"), None);

    let flat = project(&format!("{TEXT}node last normal mix -3\n"), &[]);
    assert_eq!(
        flat.0.files().material("Moss").unwrap().normal_strength,
        1.0
    );
}

#[test]
fn the_last_name_line_counts_and_else_the_files_stem() {
    for (lines, name) in [
        ("material A\nmaterial \"B c\" // or D", "B c"),
        ("material \"B //c\"", "B"),
        ("material a//b", "a//b"),
        ("material A\nmaterial \"\"", "Moss"),
        ("# material A", "Moss"),
    ] {
        let whole = project(&format!("ozmat 2\n{lines}"), &[]);
        assert_eq!(
            inspect::meaning(whole.document(MOSS)).unwrap()["name"],
            name,
            "{lines}"
        );
    }
}

#[test]
fn a_later_file_replaces_an_earlier_one_unless_the_game_cannot_use_it() {
    let later = "GameData/Materials/Z.ozmat";
    let winner = |path, text: &str| {
        let whole = project(TEXT, &[(path, text)]);
        whole
            .path_of(whole.0.files().material("Moss").unwrap().file)
            .to_owned()
    };
    assert_eq!(winner(later, TEXT), later);
    assert_eq!(winner("GameData/Materials/A.ozmat", TEXT), MOSS);
    assert_eq!(winner(later, &format!("{TEXT}junk\n")), MOSS);
    assert_eq!(winner(later, &TEXT.replace(".png", ".gone")), MOSS);
    assert_eq!(winner("GameData/Materials/Z.OZMAT", TEXT), MOSS);
    assert_eq!(winner("GameData/Materials/Z/Z.ozmat", TEXT), MOSS);
}

#[test]
fn any_error_rejects_the_file_and_is_named_with_its_line() {
    for (old, new, line, words) in [
        ("ozmat 1\n", "", 2, "must begin with"),
        ("ozmat 1", "ozmat 0", 1, "1 or more"),
        ("pos nowhere", "place nowhere", 8, "`place`"),
        ("nowhere 3 4", "nowhere 3", 8, "too short"),
        ("multiply", "add", 6, "`add` is none of"),
        ("output normal", "output bump", 11, "`bump` is none of"),
        ("output normal", "output diffuse", 11, "already set"),
        ("0.00001 1", "0.00001", 5, "too short"),
        ("2.5f", "strong", 7, "`strong` is not a number"),
        ("bake 64", "bake wide", 13, "not a whole number"),
        ("\"GameData/Worlds/Pit/rock.png\"", "\"\"", 4, "empty"),
        (
            "pos nowhere 3 4",
            "node mix constant 1 1 1 1",
            8,
            "already a node `mix`",
        ),
        ("rock tint", "rock tin", 6, "no node `tin`"),
        ("rock.A", "rock.x", 10, "no node `rock.x`"),
        ("rock tint", "rock mix", 6, "made from itself"),
    ] {
        let whole = project(&TEXT.replacen(old, new, 1), &[]);
        assert_eq!(whole.finds("bad-material", words).line, line, "{new}");
        assert_eq!(whole.0.files().material("Moss"), None, "{new}");
    }
}

#[test]
fn a_node_may_use_a_later_one_through_a_chain_of_any_length() {
    let chain: String = (0..50_000)
        .map(|n| format!("node n{n} multiply n{0} n{0}\n", n + 1))
        .collect();
    let rejects = |last: &str| {
        let whole = project(&format!("ozmat 1\n{chain}node n50000 {last}\n"), &[]);
        whole.document(MOSS).material().unwrap().is_rejected()
    };
    assert!(!rejects("constant 1 1 1 1"));
    assert!(rejects("normal n7"));
}

#[test]
fn what_is_missing_or_out_of_date_is_found() {
    project(&TEXT.replace("0.25", "0.26"), &[])
        .finds("stale-material", "changed since it was baked");
    project(&TEXT.replace("Moss/normal", "Moss/gone"), &[]).finds("missing-asset", "Moss/gone.png");
    project(&TEXT.replace("baked", "// baked"), &[])
        .finds("material-not-baked", "no baked picture");

    let other = "GameData/Worlds/Well/World.ozone";
    let mut slip = project(TEXT, &[(other, "box 0 0 0 facenx_material=moss\n")]);
    let finding = slip.finds("missing-material", "no material `moss`");
    slip.fix(&finding);
    assert_eq!(slip.text(other), "box 0 0 0 facenx_material=Moss\n");

    let stray = format!("ozmat 1\nbaked {ALBEDO} - -\n");
    let mut astray = project(TEXT, &[("GameData/Materials/Wet/Mud.ozmat", &stray)]);
    let finding = astray.finds("file-not-read", "directly in `Materials`");
    astray.fix(&finding);
    assert!(astray.0.files().material("Mud").is_some());
}

#[test]
fn a_rename_reaches_every_use_and_keeps_a_current_hash_current() {
    let mut whole = project(TEXT, &[]);
    assert_eq!(whole.symbol(MOSS).uses(whole.0.files()).len(), 3);
    whole.rename(MOSS, "Lichen").unwrap();
    let renamed = "GameData/Materials/Lichen.ozmat";
    let text = TEXT.replace("\"Moss\"", "\"Lichen\"");
    assert_eq!(whole.text(WORLD), LINES.replace("Moss", "Lichen"));
    assert_eq!(
        whole.text(renamed),
        text.replace("e347178c6618ebe2", "66f2801bae254a0d")
    );

    whole.rename(WORLD, "Well").unwrap();
    let text = text.replace("Pit", "Well");
    assert_eq!(
        whole.text(renamed),
        text.replace("e347178c6618ebe2", "485cda4bd261f400")
    );
    assert!(whole.rules().is_empty());

    let mut stale = project(&TEXT.replace("0.25", "0.26"), &[]);
    stale.rename(MOSS, "Lichen").unwrap();
    stale.finds("stale-material", "");
}

#[test]
fn deleting_a_material_takes_it_off_the_brushes_and_leaves_those() {
    let mut whole = project(TEXT, &[]);
    let symbol = whole.symbol(MOSS);
    whole
        .0
        .edit("Delete", &[], |edit| refactor::delete(edit, &symbol, true))
        .unwrap();
    assert_eq!(whole.text(WORLD), "box 0 0 0\ncyl 9 0 0\n");
}

#[test]
fn names_and_nodes_are_completed() {
    let whole = project(TEXT, &[]);
    let offers = |path, after: &str| {
        let offset = whole.text(path).find(after).unwrap() + after.len();
        let offered = complete::at(whole.0.files(), whole.document(path), offset).offers;
        offered
            .into_iter()
            .map(|(word, _)| word)
            .collect::<Vec<_>>()
    };
    assert_eq!(offers(WORLD, "facepy_material=M"), ["Moss"]);
    assert_eq!(offers(MOSS, "output diffuse m"), ["mix", "bump"]);
}

#[test]
fn a_material_reads_the_same_however_it_was_saved() {
    let baked = json!({ "diffuse": ALBEDO, "normal": "Moss/normal.png", "emissive": null });
    for text in as_people_save(TEXT) {
        let whole = project(&text, &[]);
        let meaning = inspect::meaning(whole.document(MOSS)).unwrap();
        assert_eq!(
            (&meaning["name"], &meaning["baked"]),
            (&json!("Moss"), &baked)
        );
        let has_mark = text.starts_with('\u{FEFF}');
        assert_eq!(
            whole.rules(),
            Vec::from_iter(has_mark.then_some("byte-order-mark"))
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_is_accepted_or_rejected_with_a_place(
        lines in "((material|node a|node b|output|bake|hash|baked) ((texture|constant|multiply|normal|diffuse|a|b\\.r|-|1e9|nan|\"|//|é) ){0,5}\r?\n){0,6}",
    ) {
        let text = format!("ozmat 1\n{lines}");
        let whole = project(&text, &[]);
        let document = whole.document(MOSS);
        let problems = document.problems();
        prop_assert!(problems.iter().all(|it| text.get(it.span.clone()).is_some()));
        let has_error = problems.iter().any(|it| it.rule.name == "bad-material");
        prop_assert_eq!(inspect::meaning(document).is_none(), has_error);
        whole.rules();
    }
}
