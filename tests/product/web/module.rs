//! The three.js module, as a game uses it.

use glam::Vec3;
use ozforge_tests::Scratch;
use ozforge_tests::models::Column;
use serde_json::{Value, json};

use super::{export, probe};
use crate::imports::imported;

fn corners(boxes: &Value) -> Vec<[Vec3; 2]> {
    serde_json::from_value(boxes.clone()).unwrap()
}

fn assert_serves_a_game(seen: &Value, attack: &str) {
    assert_eq!(seen["tiers"], json!(["near", "mid", "far"]));
    assert_eq!(
        seen["noContext"],
        json!({ "before": [], "during": [attack], "after": [] })
    );
    let landed = json!([
        ["once:0:0", "ann"],
        ["once:0:0", "bob"],
        ["once:0:0#1", "ann"],
        ["once:0:0#1", "bob"]
    ]);
    assert_eq!(seen["landed"], landed);
    assert_eq!(seen["afterUnknownTier"], json!(["mid"]));
    assert_eq!(
        seen["warnings"],
        json!(["there is no tier medium; the tiers are near, mid, far"])
    );
    assert_eq!(seen["rays"], json!([["near"], ["mid"], ["far"]]));

    let clone = &seen["clone"];
    assert_eq!(clone["copyPosed"], clone["posed"]);
    assert_eq!(clone["fresh"], clone["rest"]);
    assert_eq!(clone["hasAddition"], false);
    // Two monsters draw one geometry, which goes with the second of them.
    assert_eq!(clone["geometries"], json!([1, 1, 0]));
}

#[test]
fn states_restarts_tiers_rays_and_clones_work() {
    let scratch = imported(&Column::new(20));
    export(&scratch);
    let seen = probe(&scratch, "post", "rig", &Value::Null);
    let definition: Value = serde_json::from_str(&scratch.read("web/post.json")).unwrap();
    assert_serves_a_game(&seen, definition["attacks"][0]["id"].as_str().unwrap());

    // Each tier follows the skeleton: the column of 2 m bows its top half forward.
    for [_, max] in corners(&seen["clone"]["copyPosed"]) {
        assert!(max.z > 0.8 && max.y < 1.7, "{max}");
    }
    // And the morph target: 0.9 s into its idle, it has moved 9 cm to the side.
    for (before, after) in corners(&seen["idle"][0])
        .iter()
        .zip(corners(&seen["idle"][1]))
    {
        assert!(
            (after[1].x - before[1].x - 0.09).abs() < 0.005,
            "{before:?} {after:?}"
        );
    }
}

#[test]
fn an_export_of_the_first_release_runs_on_todays_module() {
    let scratch = Scratch::blank();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/released/b8089ed/project/web");
    for name in ["stump.glb", "stump.json"] {
        scratch.write(
            &format!("web/{name}"),
            std::fs::read(format!("{released}/{name}")).unwrap(),
        );
    }
    scratch.write(
        "web/ozforge-monster.js",
        include_str!("../../../web/ozforge-monster.js"),
    );
    assert_serves_a_game(&probe(&scratch, "stump", "rig", &Value::Null), "swipe");
}
