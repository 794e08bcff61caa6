//! What holds for any text and any sequence of edits.

use std::cell::Cell;

use ozforge_core::ozone::{Item, ops};
use ozforge_core::text::Splice;
use ozforge_core::{Refusal, Target, inspect, properties, refuse};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{DEF, PAWN, Sample, WORLD};

const WORLD_TEXT: &str = "OZONE 1\n# café\n\
    add box 0 0 -0.50 32 1 32 0 3 tex=\"old brick.png\" facepy_alpha=.5 # floor\n\
    sub cyl 1 2 3\n\tsph 1 2 3 4 glow=(1,0,0)\npyr 0 0 4 1 1 1\npln 0 0 0 0 0 1\n\n\
    skybox s.png 0 0 0\nheightmap h.png t.png 0 0 0 1 50 5\nplayerstart 0 0 0\n\
    npc Imp 1 2 3\nnpc Imp 1 2 3\npickup Coin 1 2 3 5\n\
    trigger T 3 7 5 -3 4 0 once team=1 # gate\ntrigger T 0 0 0 1 1 1 1\n\
    portal W 0 0 0 1 1 1\nportal W 0 0 0 1 1 1 4 5 6 bidir\n\
    zone sky 0 0 0 9 9 9 name=z\nzone water 0 0 0 9 9 9 1 2 3 4 0.1 5 50 6 7 8 1 0.5 2 jump=3\n\
    light point 0 0 0 1 2 3 1\nlight spot 0 0 5 0 0 0 1 2 3 1 9 0.9 0.8 2 flare=1\n\
    light directional 1 1 9 1 2 3 1\nMesh.Static a.glb 0 0 0 90 wind\n\
    Mesh.Skeletal \"b.glb\" 0 0 0 0 scale=2 anim=run\nPathNode a 0 0 0 next=b,c loop\n\
    levelinfo 9 8 5 0 10 50 0 cap.png\nparticles snow 1 2 3 4 5 6 7\n\
    ParticleEmitter p 0 0 0 5 6 RATE=7 g=1\nWindZone 0 0 0 1 1 1 1 0 0 2\nemitter music 0 0 0\n\
    door d.glb 0 0 0 90\n";

const DEF_TEXTS: [&str; 3] = [
    "// café\nentity \"M\" : mission {\n\ticon = \"a b.png\"\n\tstats {\n\t\tworld = W // why\n\
     \t\tobjectives = A,B\n\t\ttint = (1;2.0; 3)\n\t}\n\tactions {\n\t\ton_start { msg \"Go\" }\n\t}\n}\n",
    "entity \"Z\" : skyzone { fog_density = 0.50 music = m.ogg actions { on_enter { heal 1 } } }\n",
    "entity \"W\":weapon{stats{damage=1 damage=2 label=x}fog_color=(1,1,1)}\n",
];

const PAWN_TEXT: &str =
    "; café\nname = Imp\n\nspeed=1.50\nspeed=2\n\thover=yes\nanim_file=a\nmood=\n";

const VALUES: &[&str] = &[
    "0",
    "1",
    "-2.5",
    "7",
    "true",
    "false",
    "1,2",
    "1,2,3",
    "-9,0.5,40",
    "(4,5,6)",
    "Docks",
    "é",
    "sub",
    "a b",
    "",
    "a,b",
    "x=1",
    "#x",
    "//",
    "\"",
    "{",
    "}",
    "a:b",
    "a\nb",
    "once",
    "bidir",
    "1e99",
];

const FRAGMENTS: &[&[u8]] = &[
    b"",
    b"\n",
    b"\r\n",
    b"\r",
    b" ",
    b"#",
    b"\"",
    b"{",
    b"}",
    b"=",
    b"(",
    b",",
    b"7",
    b"nan",
    b"0x",
    b"\xE9",
    b"\xEF\xBB\xBF",
    b"box 1 2 3\n",
    b"npc Imp 1 2 3",
    b" scale=2",
    b" bidir",
    b" tex=\"",
    b"stats {",
    b"k = ",
];

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(95),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A well-formed file of any format, in any of the ways that editors save it.
fn file() -> impl Strategy<Value = (&'static str, String)> {
    let text = prop_oneof![
        3 => Just((WORLD, WORLD_TEXT)),
        2 => select(&DEF_TEXTS[..]).prop_map(|text| (DEF, text)),
        1 => Just((PAWN, PAWN_TEXT)),
    ];
    (text, any::<[bool; 3]>()).prop_map(|((name, text), [has_mark, is_crlf, is_cut])| {
        let text = if is_cut { text.trim_end() } else { text };
        let mark = if has_mark { "\u{FEFF}" } else { "" };
        (
            name,
            format!(
                "{mark}{}",
                text.replace('\n', if is_crlf { "\r\n" } else { "\n" })
            ),
        )
    })
}

#[derive(Clone, Debug)]
enum Step {
    Set(Setting),
    /// Where, how many bytes go, and what comes.
    Type(Vec<(Index, usize, &'static [u8])>),
    Add,
    Duplicate(Index),
    Delete(Index, Index),
}

#[derive(Clone, Debug)]
struct Setting {
    target: Index,
    key: Index,
    value: Option<&'static str>,
}

impl Setting {
    /// One of the target's own keys, or a new one.
    fn place(&self, sample: &Sample) -> Option<(Target, String)> {
        let targets = sample.targets();
        let target = *targets.get(self.target.index(targets.len().max(1)))?;
        let mut keys: Vec<String> = values(sample, target)
            .into_iter()
            .map(|(key, _)| key)
            .collect();
        keys.push(
            if target.item.is_some() {
                "facenx_tex"
            } else {
                "extra"
            }
            .to_owned(),
        );
        Some((target, self.key.get(&keys).clone()))
    }
}

fn setting() -> impl Strategy<Value = Setting> {
    (
        any::<[Index; 2]>(),
        prop::option::weighted(0.85, select(VALUES)),
    )
        .prop_map(|([target, key], value)| Setting { target, key, value })
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let splices = prop::collection::vec(
        (
            any::<Index>(),
            prop_oneof![0..3_usize, 0..40_usize],
            select(FRAGMENTS),
        ),
        1..4,
    );
    let step = prop_oneof![
        4 => setting().prop_map(Step::Set),
        4 => splices.prop_map(Step::Type),
        1 => Just(Step::Add),
        1 => any::<Index>().prop_map(Step::Duplicate),
        1 => any::<[Index; 2]>().prop_map(|[first, second]| Step::Delete(first, second)),
    ];
    prop::collection::vec(step, 1..24)
}

fn take(sample: &mut Sample, step: &Step) -> Result<(), Refusal> {
    let file = sample.file;
    let len = sample.text().len();
    let ids: Vec<_> = sample
        .targets()
        .iter()
        .filter_map(|target| target.item)
        .collect();
    let place = if let Step::Set(setting) = step {
        setting.place(sample)
    } else {
        None
    };
    let splice = |&(at, removed, bytes): &(Index, usize, &[u8])| {
        let start = at.index(len + 1);
        Splice::replace(start..len.min(start + removed), bytes)
    };
    let edited = sample
        .project
        .edit("Step", &[], |edit| match (step, place) {
            (Step::Set(setting), Some((target, key))) => {
                properties::set(edit, target, &key, setting.value)
            }
            (Step::Type(splices), _) => edit.splice(file, splices.iter().map(splice).collect()),
            (Step::Add, _) => ops::add(edit, file, &[Item::read(b"npc Imp 1 2 3").unwrap()]),
            _ if ids.is_empty() => refuse!("there is no item to work on"),
            (Step::Duplicate(which), _) => {
                ops::duplicate(edit, file, &[*which.get(&ids)], [1.0, 0.0, 0.0].into())
            }
            (Step::Delete(first, second), _) => {
                ops::delete(edit, file, &[*first.get(&ids), *second.get(&ids)])
            }
            (Step::Set(_), None) => Ok(()),
        });
    edited.map(drop)
}

fn values(sample: &Sample, target: Target) -> Vec<(String, String)> {
    let properties = properties::of(sample.project.files(), target, None);
    properties
        .iter()
        .map(|property| (property.key.clone(), property.effective().to_owned()))
        .collect()
}

/// Pairs of keys where the format makes the second follow the first.
fn follows(key: &str, other: &str) -> bool {
    let is_environment = ["fog", "ambient", "reverb"]
        .iter()
        .any(|prefix| key.starts_with(prefix));
    (matches!(key, "min" | "max") && matches!(other, "min" | "max" | "spawn"))
        || (is_environment && other.starts_with("apply"))
        || matches!(
            (key, other),
            ("mesh", "viewmodel_mesh")
                | ("texture", "viewmodel_texture")
                | ("fire_rate", "swing_speed" | "cooldown")
                | ("fog_color", "fog_density")
                | ("lifetime", "projectile_lifetime")
        )
}

#[test]
fn undo_and_redo_pass_through_the_same_bytes_and_ids() {
    let tried = Cell::new(0);
    let accepted = Cell::new(0);
    proptest!(config(), |((name, text) in file(), steps in steps())| {
        let mut sample = Sample::new(name, &text);
        let state = |sample: &Sample| (sample.text(), sample.targets());
        let mut states = vec![state(&sample)];
        for step in &steps {
            let revision = sample.document().revision();
            if take(&mut sample, step).is_err() || sample.document().revision() == revision {
                prop_assert_eq!(&state(&sample), states.last().unwrap());
            } else {
                states.push(state(&sample));
            }
        }
        tried.set(tried.get() + steps.len());
        accepted.set(accepted.get() + states.len() - 1);

        for expected in states.iter().rev().skip(1) {
            sample.project.undo().unwrap();
            prop_assert_eq!(&state(&sample), expected);
        }
        prop_assert_eq!(sample.text(), text);
        prop_assert_eq!(sample.project.files().unsaved().len(), 0);
        for expected in &states[1..] {
            sample.project.redo().unwrap();
            prop_assert_eq!(&state(&sample), expected);
        }
    });
    assert!(
        accepted.get() * 2 > tried.get(),
        "only {} of {} edits were accepted",
        accepted.get(),
        tried.get()
    );
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_world_read_again_in_part_equals_one_read_afresh(
        text in prop_oneof![Just(WORLD_TEXT), Just("\u{FEFF}box 1\r\nbox 1\n\nbox 2")],
        steps in steps(),
    ) {
        let lines = |sample: &Sample| {
            let entries = sample.document().world()?.entries().iter();
            Some(entries.map(|entry| (entry.start, entry.item.line().to_vec())).collect::<Vec<_>>())
        };
        let mut sample = Sample::new(WORLD, text);
        for step in &steps {
            let _ = take(&mut sample, step);
            if let Some(afresh) = lines(&Sample::new(WORLD, sample.text())) {
                prop_assert_eq!(lines(&sample).unwrap(), afresh);
            }
            let ids: std::collections::HashSet<Target> = sample.targets().into_iter().collect();
            prop_assert_eq!(ids.len(), sample.targets().len());
        }
    }

    #[test]
    fn setting_one_key_changes_no_other_value(
        (name, text) in file(),
        target in any::<Index>(),
        settings in prop::collection::vec(setting(), 1..40),
    ) {
        let mut sample = Sample::new(name, text);
        for setting in settings {
            let (target, key) = Setting { target, ..setting }.place(&sample).unwrap();
            let rest = |sample: &Sample| {
                let mut others = values(sample, target);
                others.retain(|(other, _)| *other != key && !follows(&key, other));
                others.sort();
                let mut rules = sample.rules();
                rules.retain(|rule| !["crlf-stats", "byte-order-mark"].contains(rule));
                let actions = sample.document().def().map(|_| sample.meaning()["actions"].take());
                (others, rules, actions, sample.targets())
            };
            let before = rest(&sample);
            let old_text = sample.text();
            let _ = sample.set(target, &key, setting.value);
            prop_assert_eq!(rest(&sample), before, "{}={:?}: {} became {}", key, setting.value, old_text, sample.text());
        }
    }

    #[test]
    fn any_bytes_are_kept_and_their_problems_lie_inside_them(
        name in select(&[WORLD, DEF, PAWN][..]),
        start in select(&["", "entity \"E\" : skyzone {", "entity \"E\" : mission { stats {", "zone sky "][..]),
        pieces in prop::collection::vec(
            prop_oneof![4 => select(FRAGMENTS).prop_map(<[u8]>::to_vec), 1 => prop::collection::vec(any::<u8>(), 0..4)],
            0..40,
        ),
        settings in prop::collection::vec(setting(), 8),
    ) {
        let bytes = [start.as_bytes(), &pieces.concat()].concat();
        let mut sample = Sample::new(name, &bytes);
        prop_assert_eq!(inspect::meaning(sample.document()).is_some(), sample.document().is_text());
        let file = sample.file;
        for problem in sample.document().problems() {
            prop_assert!(bytes.get(problem.span.clone()).is_some(), "{problem:?}");
            if let Some(fix) = problem.fix {
                prop_assert!(sample.project.files().after(|edit| fix.apply(edit, file)).is_ok());
            }
        }
        for setting in settings {
            let _ = take(&mut sample, &Step::Set(setting));
        }
        while sample.project.undo().is_some() {}
        prop_assert_eq!(sample.text(), bytes);
    }
}
