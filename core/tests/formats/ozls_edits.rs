//! Changes to a def: the text before, the edit, the text after.

use crate::{DEF, assert_edits, assert_refusals};

const HEADER: &str = "entity \"M\" : mission {";

/// Each row's texts follow a mission's header.
#[track_caller]
fn assert_bodies(rows: &[(&str, &str, &str)]) {
    let whole = |&(before, change, after)| {
        (
            format!("{HEADER}{before}"),
            change,
            format!("{HEADER}{after}"),
        )
    };
    assert_edits(DEF, &rows.iter().map(whole).collect::<Vec<_>>());
}

#[test]
fn a_value_changes_and_its_surroundings_stay() {
    assert_bodies(&[
        (
            "stats {\r\n\tnext  =\tA // why\r\n}}",
            "next=Docks",
            "stats {\r\n\tnext  =\tDocks // why\r\n}}",
        ),
        ("stats{next=A}}", "next=Café", "stats{next=Café}}"),
        ("stats { k = 1 k = 2 }}", "k=3", "stats { k = 1 k = 3 }}"),
        ("stats { k = 1.50 }}", "k=1.5", "stats { k = 1.50 }}"),
        (
            "stats { k = (1.0;2 ; 3) }}",
            "k=(1, 5, 3)",
            "stats { k = (1.0;5 ; 3) }}",
        ),
        (" icon = \"a.png\" }", "icon=b.png", " icon = \"b.png\" }"),
        (" icon = a.png }", "icon=b.png", " icon = b.png }"),
        (" icon = a.png }", "icon=b c.png", " icon = \"b c.png\" }"),
        (" anim_idle = 01 }", "anim_idle=1", " anim_idle = 1 }"),
        (
            " anim_speed = 1e2 }",
            "anim_speed=100",
            " anim_speed = 100 }",
        ),
    ]);
    let windows_1252: [(&[u8], _, &[u8]); 1] = [(
        b"\xEF\xBB\xBF// caf\xE9\nentity \"M\" : future { stats { k = 1 } } \x80",
        "k=2",
        b"\xEF\xBB\xBF// caf\xE9\nentity \"M\" : future { stats { k = 2 } } \x80",
    )];
    assert_edits(DEF, &windows_1252);
}

#[test]
fn a_new_key_takes_the_files_indentation_and_line_ending() {
    assert_bodies(&[
        (
            "\r\n\tstats {\r\n\t\tworld = W // here\r\n\t}\r\n}",
            "next=B",
            "\r\n\tstats {\r\n\t\tworld = W // here\r\n\t\tnext = B\r\n\t}\r\n}",
        ),
        (
            "\n  stats {}\n}\n",
            "next=B",
            "\n  stats {\n    next = B\n  }\n}\n",
        ),
        (
            " stats { world = W } }",
            "next=B",
            " stats { world = W next = B } }",
        ),
        (
            "}",
            "objectives=A,B",
            "\n    stats {\n        objectives = A,B\n    }\n}",
        ),
    ]);
}

#[test]
fn fog_keys_stay_after_the_stats_that_would_erase_them() {
    assert_bodies(&[
        (
            "\n  fog_density = 1\n}",
            "next=B",
            "\n  stats {\n    next = B\n  }\n  fog_density = 1\n}",
        ),
        (
            "\n  icon = a\n  stats {\n  }\n}",
            "fog_color=1,0.5,0",
            "\n  icon = a\n  stats {\n  }\n  fog_color = (1, 0.5, 0)\n}",
        ),
    ]);
}

#[test]
fn a_key_is_removed_with_its_repeats() {
    assert_bodies(&[
        (
            "\r\nstats {\r\n next = A\r\n k = 1\r\n next = B\r\n}}",
            "next",
            "\r\nstats {\r\n k = 1\r\n}}",
        ),
        (
            "\nstats {\n next = A // why\n}}",
            "next",
            "\nstats {\n // why\n}}",
        ),
        (
            "\nstats {\n k = 1 k = 2 j = 3\n}}",
            "k",
            "\nstats {\n j = 3\n}}",
        ),
        (" stats { k = 1 }}", "next", " stats { k = 1 }}"),
    ]);
}

#[test]
fn setting_a_broken_stat_mends_it_and_spares_its_neighbours() {
    assert_bodies(&[
        (
            "stats {\n next =\n world = W\n}}",
            "next=B",
            "stats {\n next = B\n world = W\n}}",
        ),
        (
            "stats {\n next =\n world = W\n}}",
            "next",
            "stats {\n world = W\n}}",
        ),
        ("stats {\n next =\n}}", "next=B", "stats {\n next = B\n}}"),
        (
            "stats {\n objectives = A, B // two\n}}",
            "objectives=A,B",
            "stats {\n objectives = A,B // two\n}}",
        ),
        (
            "stats {\n k = \"a b\"\n j = 1\n}}",
            "k=c",
            "stats {\n k = c\n j = 1\n}}",
        ),
        (
            "stats {\n k = (1, 2, 3, 4)\n}}",
            "k=(1,2,3)",
            "stats {\n k = (1, 2, 3)\n}}",
        ),
    ]);
}

#[test]
fn what_a_def_cannot_hold_is_refused() {
    let mission = "entity \"M\" : mission {\n stats {\n  next = A\n }\n}\n";
    assert_refusals(
        DEF,
        &[
            (mission, "next=Old Docks", "space"),
            (mission, "next=", "empty"),
            (mission, "next=007", "number"),
            (mission, "next=A,B", "','"),
            (mission, "next=\"A\"", "quotes"),
            (mission, "objectives=A, B", "space"),
            (mission, "k=a}", "`}`"),
            (mission, "k=#f00", "comment"),
            (mission, "k=a\nj=b", "line break"),
            (mission, "k=(1,2)", "3 numbers"),
            (mission, "=1", "key cannot be empty"),
            (mission, "my key=1", "key cannot hold"),
            (mission, "icon=a\"b", "quote"),
            ("entity M", "k=1", "header"),
            (
                "entity \"M\" : mission {\nstats {\nk = a b\nnext = A\n}}",
                "next=B",
                "line 3",
            ),
        ],
    );
}
