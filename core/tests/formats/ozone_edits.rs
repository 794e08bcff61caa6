//! Changes to a world: the text before, the edit, the text after.

use ozforge_core::ozone::{Item, ops};
use ozforge_core::{Edit, FileId, ItemId, Refusal};

use crate::{Sample, WORLD, assert_edits, assert_refusals};

#[test]
fn untouched_words_keep_their_spelling() {
    assert_edits(
        WORLD,
        &[
            (
                "add box  1.0\t+2 3e0 4 5 6",
                "position=1,2,7.5",
                "add box  1.0\t+2 7.5 4 5 6",
            ),
            ("box 1.0 2 3", "position=1,2,3", "box 1.0 2 3"),
            ("box 1 2 3", "position=1e-40,-0,1e3", "box 0 0 1000"),
            (
                "trigger T 3 7.0 5 -3 4 0 # gate",
                "max=4,7,5",
                "trigger T 4 7.0 5 -3 4 0 # gate",
            ),
            (
                "trigger \"T\" 0 0 0 1 1 1",
                "def=U",
                "trigger \"U\" 0 0 0 1 1 1",
            ),
            (
                "box 0 0 0 surfAlpha=1 surfAlpha=.5",
                "alpha=0.25",
                "box 0 0 0 surfAlpha=1 surfAlpha=0.25",
            ),
            (
                "box 0 0 0 glow=(1.0,.5,0)",
                "glow=1,0.5,1",
                "box 0 0 0 glow=(1.0,.5,1)",
            ),
            (
                "ParticleEmitter p 0 0 0 RATE=1 rate=2",
                "rate=3",
                "ParticleEmitter p 0 0 0 RATE=3 rate=2",
            ),
            (
                "\u{FEFF}npc Imp 1 2 3\r\n\r\n",
                "position=1,2,4",
                "\u{FEFF}npc Imp 1 2 4\r\n\r\n",
            ),
        ],
    );
    let windows_1252: [(&[u8], _, &[u8]); 1] = [(
        b"# caf\xE9\nnpc Imp 1 2 3 # \x80",
        "type=Orc",
        b"# caf\xE9\nnpc Orc 1 2 3 # \x80",
    )];
    assert_edits(WORLD, &windows_1252);
}

#[test]
fn a_new_value_goes_where_the_engine_reads_it() {
    assert_edits(
        WORLD,
        &[
            ("box 1 2 3 flags=8", "rot=45", "box 1 2 3 2 2 2 45 flags=8"),
            ("  box 1 2 3", "op=sub", "  sub box 1 2 3"),
            (
                "box 0 0 0 # wall",
                "tex=old brick.png",
                "box 0 0 0 tex=\"old brick.png\" # wall",
            ),
            (
                "box 0 0 0 facepy_tex=a",
                "alpha=0.5",
                "box 0 0 0 alpha=0.5 facepy_tex=a",
            ),
            (
                "box 0 0 0 tex=a",
                "facepy_tex=b",
                "box 0 0 0 tex=a facepy_tex=b",
            ),
            (
                "trigger T 0 0 0 1 1 1 # gate\r\n",
                "once=true",
                "trigger T 0 0 0 1 1 1 once # gate\r\n",
            ),
            (
                "trigger T 0 0 0 1 1 1 0",
                "once=true",
                "trigger T 0 0 0 1 1 1 1",
            ),
            (
                "trigger T 0 0 0 1 1 1 0",
                "team=2",
                "trigger T 0 0 0 1 1 1 0 2",
            ),
            (
                "portal W 0 0 1 2 4 6",
                "bidir=false",
                "portal W 0 0 1 2 4 6 1 2 1 0",
            ),
            ("portal W 0 0 1 2 4 6", "bidir=true", "portal W 0 0 1 2 4 6"),
            (
                "portal W 0 0 1 2 4 6 bidir",
                "spawn=7,8,9",
                "portal W 0 0 1 2 4 6 7 8 9 bidir",
            ),
            (
                "portal W 0 0 1 2 4 6 7 8 9 bidir",
                "bidir=false",
                "portal W 0 0 1 2 4 6 7 8 9 0",
            ),
            ("skybox s 0 0 0", "scale=2", "skybox s 0 0 0 512 scale=2"),
            (
                "Mesh.Static a 0 0 0 0 wind",
                "scale=2",
                "Mesh.Static a 0 0 0 0 scale=2 wind",
            ),
            ("door d 0 0 0 90", "key=Red", "door d 0 0 0 90 0 key=Red"),
            (
                "levelinfo 9 8",
                "gametype=ctf",
                "levelinfo 9 8 0 0 0 0 0 gametype=ctf",
            ),
            (
                "light point 0 0 0 1 1 1 1 5",
                "effect=torch",
                "light point 0 0 0 1 1 1 1 5 effect=2",
            ),
        ],
    );
}

#[test]
fn a_zones_first_environment_value_turns_on_only_its_own_effect() {
    for (change, fog, ambient) in [
        ("fogEnd=9", true, false),
        ("ambientColor=1,2,3", false, true),
        ("reverbMix=0.5", false, false),
    ] {
        let mut sample = Sample::new(WORLD, "zone reverb 0 0 0 1 1 1");
        sample.change(change).unwrap();
        let item = Item::read(&sample.text()).unwrap();
        assert_eq!(
            (item.is_on("applyFog"), item.is_on("applyAmbient")),
            (fog, ambient),
            "{change}"
        );
    }
}

#[test]
fn a_removed_value_leaves_the_others_in_their_places() {
    assert_edits(
        WORLD,
        &[
            (
                "trigger T 0 0 0 1 1 1 once team=1",
                "once=false",
                "trigger T 0 0 0 1 1 1 team=1",
            ),
            ("box 0 0 0 tex=a 4 texPath=\"b c\"", "tex", "box 0 0 0 4"),
            ("box 0 0 0 1 1 1 45", "rot", "box 0 0 0 1 1 1"),
            ("box 0 0 0 1 1 1 45", "size", "box 0 0 0 2 2 2 45"),
            ("sub box 0 0 0", "op", "box 0 0 0"),
            (
                "PathNode a 0 0 0 radius=2 loop",
                "radius",
                "PathNode a 0 0 0 loop",
            ),
        ],
    );
}

#[test]
fn what_a_line_cannot_hold_is_refused() {
    let trigger = "trigger T 0 0 0 1 1 1\n";
    assert_refusals(
        WORLD,
        &[
            (trigger, "def=Old Well", "space"),
            (trigger, "def=T\nbox 0 0 0", "line break"),
            (trigger, "def=", "empty"),
            (trigger, "def", "cannot be left out"),
            (trigger, "min=1,2", "3 numbers"),
            (trigger, "min=1,2,nan", "finite"),
            (trigger, "min=1,2,1e99", "finite"),
            (trigger, "once=maybe", "true or false"),
            (trigger, "colour=red", "it has def, min, max"),
            ("box 0 0 0", "tex=a\"b", "quote"),
            ("box 0 0 0", "flags=2147483648", "whole number"),
            ("box 0 0 0", "op=melt", "no longer read"),
            ("wibble 0 0 0", "position=1,2,3", "keyword"),
        ],
    );
}

fn ids(sample: &Sample) -> Vec<ItemId> {
    sample
        .targets()
        .iter()
        .filter_map(|target| target.item)
        .collect()
}

fn edited(
    text: &str,
    build: impl FnOnce(&mut Edit<'_>, FileId, &[ItemId]) -> Result<(), Refusal>,
) -> String {
    let mut sample = Sample::new(WORLD, text);
    let file = sample.file;
    let ids = ids(&sample);
    sample
        .project
        .edit("Edit", &[], |edit| build(edit, file, &ids))
        .unwrap();
    sample.text().to_string()
}

#[test]
fn a_new_line_follows_the_last_of_its_kind_in_the_files_style() {
    for (before, after) in [
        ("", "pickup Key 0 0 0\n"),
        ("box 0 0 0", "box 0 0 0\npickup Key 0 0 0"),
        ("box 0 0 0\r\n", "box 0 0 0\r\npickup Key 0 0 0\r\n"),
        (
            "pickup A 1 1 1\r\n\tpickup B 1 1 1\r\nbox 0 0 0",
            "pickup A 1 1 1\r\n\tpickup B 1 1 1\r\n\tpickup Key 0 0 0\r\nbox 0 0 0",
        ),
    ] {
        let key = [Item::read(b"pickup Key 0 0 0").unwrap()];
        assert_eq!(
            edited(before, |edit, file, _| ops::add(edit, file, &key)),
            after
        );
    }
}

#[test]
fn a_copy_renumbers_no_pickup() {
    let after = edited("pickup A 1.0 1 1\npickup B 2 2 2\n", |edit, file, ids| {
        ops::duplicate(edit, file, &ids[..1], [0.0, 0.5, 0.0].into())
    });
    assert_eq!(
        after,
        "pickup A 1.0 1 1\npickup B 2 2 2\npickup A 1.0 1.5 1\n"
    );
}

#[test]
fn deleting_takes_the_lines_and_nothing_else() {
    let text = "\u{FEFF}box 1\r\n# keep\r\nbox 2\r\nbox 3";
    assert_eq!(edited(text, ops::delete), "\u{FEFF}# keep");
}

#[test]
fn deleting_one_of_two_equal_lines_leaves_the_other_its_id() {
    let mut sample = Sample::new(WORLD, "box 0 0 0\nbox 0 0 0\n");
    let file = sample.file;
    let before = ids(&sample);
    sample
        .project
        .edit("Delete", &[], |edit| ops::delete(edit, file, &before[..1]))
        .unwrap();
    assert_eq!(ids(&sample), before[1..]);
}
