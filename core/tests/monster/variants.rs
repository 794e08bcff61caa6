//! Monsters that name a base and hold only their differences.

use std::sync::Arc;

use ozforge_core::check::Report;
use ozforge_core::monster::{
    self, Addition, Anatomy, Dummy, Element, Key, Monster, MonsterRig, PoseContext, State, Swing,
    templates, variants,
};
use ozforge_core::{Edit, FileId, Project, Refusal, Target, properties};

use crate::{SMALL, panics};

const ELITE: &str = r#"(
    version: 1,
    id: "elite",
    base: "m",
    factors: (size: 1.2, speed: 1.25),
)
"#;

/// A project of monsters, each in a file that is named after it.
struct Family(Project);

impl Family {
    fn new(members: &[(&str, &str)]) -> Self {
        panics::forbid_product_panics();
        let files = members.iter().map(|(id, text)| (path_of(id), text));
        Self(Project::in_memory(files).unwrap())
    }

    fn file(&self, id: &str) -> FileId {
        self.0.files().find(&path_of(id)).unwrap()
    }

    fn text(&self, id: &str) -> String {
        String::from_utf8_lossy(self.0.files().get(self.file(id)).unwrap().bytes()).into_owned()
    }

    fn monster(&self, id: &str) -> Arc<Monster> {
        let document = self.0.files().get(self.file(id)).unwrap();
        document.monster().unwrap().current().unwrap().clone()
    }

    fn edit(
        &mut self,
        id: &str,
        build: impl FnOnce(&mut Edit<'_>, FileId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let file = self.file(id);
        self.0.edit("Edit", &[], |edit| build(edit, file)).map(drop)
    }

    fn set(&mut self, id: &str, key: &str, value: &str) -> Result<(), Refusal> {
        self.edit(id, |edit, file| {
            properties::set(edit, Target::file(file), key, Some(value))
        })
    }

    /// Each problem's rule and line.
    fn problems(&self, id: &str) -> Vec<(&'static str, usize)> {
        let document = self.0.files().get(self.file(id)).unwrap();
        let problems = document.problems().into_iter();
        problems
            .map(|it| (it.rule.name, document.lines().line_of(it.span.start)))
            .collect()
    }
}

fn path_of(id: &str) -> String {
    format!("GameData/Monsters/{id}.monster.ron")
}

/// The changes start on line 6.
fn variant(id: &str, base: &str, changes: &[&str]) -> String {
    let lines: String = changes.iter().map(|it| format!("        {it}\n")).collect();
    let header = format!("    version: 1,\n    id: \"{id}\",\n    base: \"{base}\",\n");
    format!("(\n{header}    changes: {{\n{lines}    }},\n)\n")
}

fn biped_and_elite() -> Family {
    let elite = ELITE.replace("\"m\"", "\"biped\"");
    Family::new(&[
        ("biped", templates::text(Anatomy::Biped)),
        ("elite", &elite),
    ])
}

#[test]
fn factors_scale_lengths_durations_and_stats() {
    let text = ELITE.replace("1.25", "1.25, health: 2, posture: 3");
    let elite = Family::new(&[("elite", &text), ("m", SMALL)]).monster("elite");

    let definition = &elite.definition;
    let jab = &definition.attacks[0];
    assert_eq!(definition.id, "elite");
    assert_eq!([jab.startup, jab.active, jab.recovery], [0.16, 0.08, 0.32]);
    assert_eq!(jab.contact.size, [0.12, 1.2, 0.0]);
    assert_eq!(definition.movesets[0].loop_delay, 0.16);
    let stats = definition.stats;
    assert_eq!(
        [stats.max_health, stats.posture, stats.move_speed],
        [200.0, 150.0, 3.75]
    );
    assert_eq!(definition.locomotion.height, 2.4);
    assert_eq!(elite.rig.joints[1].position.y, 1.2);
}

#[test]
fn an_attachment_grows_with_the_body_and_stays_the_bases_to_name() {
    let held = r#"attachment: (model: "axe.glb", position: (0, 0.5, 0))"#;
    let base = SMALL.replace("position: (0, 0, 1)", held);
    let family = Family::new(&[("m", &base), ("elite", ELITE)]);

    let elite = family.monster("elite");
    let (_, attachment) = elite.attachments().next().unwrap();
    assert_eq!((attachment.scale, attachment.position.y), (1.2, 0.6));
    let document = family.0.files().get(family.file("elite")).unwrap();
    assert!(document.references().iter().all(|it| it.name != "axe.glb"));
}

#[test]
fn an_elite_strides_as_its_base_does_over_the_ground_and_reaches_farther() {
    let family = biped_and_elite();
    let [mut base, mut elite] = ["biped", "elite"].map(|id| MonsterRig::new(family.monster(id)));

    // After the same share of its own size in ground, each has its foot at the same share of it.
    let foot_after = |rig: &mut MonsterRig, metres: f64| {
        let secs = metres / rig.monster().definition.stats.move_speed;
        rig.set_state(State::Pursue, secs, &PoseContext::default());
        rig.joint("foot-l").unwrap().w_axis.truncate()
    };
    for step in 0..40 {
        let metres = f64::from(step) * 0.13;
        let wanted = foot_after(&mut base, metres) * 1.2;
        assert!(foot_after(&mut elite, metres * 1.2).distance(wanted) < 0.001);
    }

    let dummy = Dummy::of(family.0.files().settings());
    let [base_far, elite_far] = [&base, &elite].map(|rig| {
        let attack = &rig.monster().definition.attacks[0];
        let [_, far] = Swing::of(&rig.at_rest(), attack, 60).reach(dummy).unwrap();
        assert!(f64::from(far) > attack.range[1] - 0.05);
        (far, attack.range[1])
    });
    assert!(elite_far.0 > base_far.0 * 1.1 && elite_far.1 > base_far.1 * 1.1);
}

#[test]
fn each_form_of_change_does_what_the_manual_says() {
    let changes = [
        r#""attacks.jab.damage": 40,"#,
        r#""attacks.jab.interruptible": None,"#,
        r#""budgets.maxTextures": 3,"#,
        r#""movesets.m.steps.0.duration": 2,"#,
        r#""rig.joints.tail before arm": (id: "tail", parent: "root"),"#,
        r#""rig.sockets.tip": (id: "tip", joint: "tail"),"#,
        r#""rig.sockets": ["tip"],"#,
    ];
    let family = Family::new(&[("m", SMALL), ("v", &variant("v", "m", &changes))]);
    let monster = family.monster("v");

    assert_eq!(family.problems("v"), []);
    let jab = &monster.definition.attacks[0];
    assert_eq!((jab.damage, jab.interruptible.startup), (40.0, false));
    assert_eq!(monster.definition.budgets.max_textures, 3);
    assert!(format!("{:?}", monster.definition.movesets[0].steps[0]).contains("duration: 2.0"));
    let joints: Vec<_> = monster.rig.joints.iter().map(|it| &it.id).collect();
    assert_eq!(joints, ["root", "tail", "arm"]);
    assert_eq!(monster.rig.sockets[0].id, "tip");
}

#[test]
fn an_edit_is_one_line_that_goes_when_the_value_is_the_bases_again() {
    let mut family = Family::new(&[("m", SMALL), ("elite", ELITE)]);
    let with_change = |secs: &str| {
        let changes =
            format!("    changes: {{\n        \"attacks.jab.startup\": {secs},\n    }},\n)\n");
        ELITE.strip_suffix(")\n").unwrap().to_owned() + &changes
    };
    for secs in ["0.5", "0.7"] {
        family.set("elite", "attacks.jab.startup", secs).unwrap();
        assert_eq!(family.text("elite"), with_change(secs));
    }
    family.set("elite", "attacks.jab.startup", "0.16").unwrap();
    assert_eq!(family.text("elite"), ELITE);

    family.0.undo();
    let revert = |edit: &mut Edit<'_>, file| variants::revert(edit, file, "attacks.jab.startup");
    family.edit("elite", revert).unwrap();
    assert_eq!(
        (family.text("elite"), family.text("m")),
        (ELITE.to_owned(), SMALL.to_owned())
    );
}

#[test]
fn an_edit_keeps_comments_unknown_keys_and_changes_that_lead_nowhere() {
    let changes = [
        r#""stats.maxHealth": 1e2, // pinned"#,
        r#""attacks.gone.damage": 5,"#,
        r#""rig.joints.tail": (id: "tail", mine: 1.50, position: (0.10, 0, 0)),"#,
    ];
    let text = variant("v", "m", &changes);
    let mut family = Family::new(&[("m", SMALL), ("v", &text)]);
    assert_eq!(
        family.problems("v"),
        [("stale-change", 7), ("unknown-key", 8)]
    );

    family
        .set("v", "rig.joints.tail.position", "0.1,2,0")
        .unwrap();
    assert_eq!(family.text("v"), text.replace("0.10, 0, 0", "0.10, 2, 0"));
}

#[test]
fn a_chain_follows_its_base_through_edits_and_undo_and_is_checked_again() {
    let below = variant("boss", "elite", &[r#""stats.posture": 9,"#]);
    let mut family = Family::new(&[("boss", &below), ("elite", ELITE), ("m", SMALL)]);
    let mut report = Report::of(family.0.files());
    let messages = |report: &Report, file| -> Vec<String> {
        report
            .in_file(file)
            .iter()
            .map(|it| it.problem.message.clone())
            .collect()
    };
    let before = messages(&report, family.file("boss"));

    family.set("m", "attacks.jab.startup", "1").unwrap();
    family.set("m", "attacks.jab.range", "0,30").unwrap();
    assert_eq!(family.monster("boss").definition.attacks[0].startup, 0.8);
    assert_eq!(family.0.files().unsaved().len(), 1);
    report.update(family.0.files());
    let after = messages(&report, family.file("boss"));
    assert_ne!(after, before);
    assert_eq!(
        after,
        messages(&Report::of(family.0.files()), family.file("boss"))
    );

    family.0.undo();
    family.0.undo();
    assert_eq!(family.monster("boss").definition.attacks[0].startup, 0.16);
}

#[test]
fn renames_in_a_base_reach_all_the_variants_below_it_in_one_step() {
    let child = variant(
        "v",
        "m",
        &[r#""rig.joints.claw": (id: "claw", parent: "arm"),"#],
    );
    let grandchild = variant("w", "v", &[r#""rig.joints.arm.scale": (2, 2, 2),"#]);
    let mut family = Family::new(&[("m", SMALL), ("v", &child), ("w", &grandchild)]);

    family.set("m", "rig.joints.arm.id", "limb").unwrap();
    assert_eq!(family.text("v"), child.replace("arm", "limb"));
    assert_eq!(family.text("w"), grandchild.replace("arm", "limb"));
    family.0.undo();
    assert_eq!(
        (family.text("v"), family.text("w")),
        (child.clone(), grandchild)
    );
    assert_eq!(family.problems("w"), []);

    family.set("m", "id", "n").unwrap();
    assert_eq!(family.text("v"), child.replace("\"m\"", "\"n\""));
    assert_eq!(family.problems("w"), []);
}

#[test]
fn a_copy_of_a_base_takes_none_of_its_variants() {
    let mut family = Family::new(&[("m", SMALL), ("elite", ELITE)]);
    let copy = |edit: &mut Edit<'_>, _| templates::create(edit, "a", SMALL.as_bytes()).map(drop);
    family.edit("m", copy).unwrap();

    family.set("m", "stats.maxHealth", "7").unwrap();
    assert_eq!(family.text("elite"), ELITE);
    assert_eq!(family.monster("elite").definition.stats.max_health, 7.0);
}

#[test]
fn setting_a_factor_scales_the_changes_along() {
    let claw = r#""rig.joints.claw": (id: "claw", parent: "arm", position: (0, 0, 0.5)),"#;
    let mut family = Family::new(&[("m", SMALL), ("v", &variant("v", "m", &[claw]))]);
    family.set("v", "factors.size", "2").unwrap();

    let wanted = variant("v", "m", &[&claw.replace("0.5", "1")]);
    assert_eq!(
        family.text("v"),
        wanted.replace("    changes", "    factors: (size: 2),\n    changes")
    );
    assert!(family.set("v", "factors.size", "0").is_err());
    assert!(
        family
            .set("v", "base", "v")
            .unwrap_err()
            .0
            .contains("cycle")
    );
    assert!(family.set("v", "base", "nobody").is_err());
}

#[test]
fn bad_variants_are_reported_with_their_lines() {
    let deep = format!("\"{}\": 1,", ["a"; 20_000].join("."));
    let family = Family::new(&[
        ("m", SMALL),
        ("a", &variant("a", "b", &[])),
        ("b", &variant("b", "a", &[])),
        ("below", &variant("below", "a", &[])),
        ("orphan", &variant("orphan", "nobody", &[])),
        ("elite", &ELITE.replace("1.25", "-1")),
        (
            "typo",
            &variant(
                "typo",
                "m",
                &[r#""tags": [],"#, r#""stats.posture": "high","#],
            ),
        ),
        (
            "flaw",
            &variant(
                "flaw",
                "m",
                &[r#""tags": [],"#, r#""attacks.jab.active": 0,"#],
            ),
        ),
        ("deep", &variant("deep", "m", &[&deep])),
    ]);
    for (id, problem) in [
        ("a", ("variant-cycle", 4)),
        ("b", ("variant-cycle", 4)),
        ("below", ("missing-base", 4)),
        ("orphan", ("missing-base", 4)),
        ("elite", ("bad-value", 5)),
        ("typo", ("bad-value", 7)),
        ("flaw", ("bad-value", 7)),
        ("deep", ("stale-change", 6)),
    ] {
        assert_eq!(family.problems(id), [problem], "{id}");
    }
}

#[test]
fn deleting_a_base_breaks_its_variant_until_that_is_undone() {
    let mut family = Family::new(&[("m", SMALL), ("elite", ELITE)]);
    family.edit("m", |edit, file| edit.delete(file)).unwrap();
    assert_eq!(family.problems("elite"), [("missing-base", 4)]);
    family.0.undo();
    assert_eq!(family.problems("elite"), []);
}

fn change_at_random(monster: &mut Monster, rng: &mut fastrand::Rng) {
    let joint = rng.usize(..monster.rig.joints.len());
    let part = rng.usize(..monster.rig.parts.len());
    let animation = rng.usize(..monster.rig.animations.len());
    let time = f32::from(rng.u8(..=20)) / 20.0;
    let keys = &mut monster.rig.animations[animation].keys;
    let key = rng.usize(..=keys.len());
    match rng.u8(..10) {
        0 => keys.insert(key, Key::new(&monster.rig.joints[joint].id, time)),
        1 if key < keys.len() => keys[key].time = time,
        2 if key < keys.len() => keys[key].rotation.x = time,
        3 => keys.truncate(key),
        4 => monster.rig.parts[part].size.x += 0.5,
        5 => monster.rig.parts.swap(0, part),
        6 => _ = monster.rig.parts.remove(part),
        7 => _ = monster.add(&Addition::Joint, Some(Element::Joint(joint))),
        8 => _ = monster.add(&Addition::Attack, None),
        _ => monster.rig.joints[joint].sway.degrees.y = time,
    }
}

#[test]
fn any_edit_of_a_variant_reads_back_as_it_was_made() {
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut family = biped_and_elite();
        for step in 0..15 {
            let mut new = Monster::clone(&family.monster("elite"));
            change_at_random(&mut new, &mut rng);
            let outcome = family.edit("elite", |edit, file| monster::replace(edit, file, &new));

            let context = format!("seed {seed}, step {step}: {}", family.text("elite"));
            assert_eq!(outcome, Ok(()), "{context}");
            assert!(*family.monster("elite") == new, "{context}");
            assert_eq!(family.problems("elite"), [], "{context}");
        }
        assert_eq!(family.text("biped"), templates::text(Anatomy::Biped));
    }
}
