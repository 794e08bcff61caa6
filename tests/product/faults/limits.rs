//! No number that a person can type takes the program down, or keeps it busy for ever.

use std::process::Stdio;
use std::time::{Duration, Instant};

use ozforge_core::Project;
use ozforge_core::ozone::ops;
use ozforge_core::text::Splice;
use ozforge_tests::{Driver, Scratch, Windowless};

use super::{STUMP, STUMP_TEXT, WORLD, edit};
use crate::command::{command, ozforge};

#[test]
fn an_edit_that_would_make_a_file_too_long_to_open_is_refused() {
    let text = format!("{}box 0 0 0 1 1 1\n", "\n".repeat(249_999));
    let mut project = Project::in_memory([(WORLD, &text)]).unwrap();
    let brush = project
        .files()
        .iter()
        .next()
        .unwrap()
        .1
        .world()
        .unwrap()
        .entries()[0]
        .id;

    let refusal = edit(&mut project, WORLD, |edit, file| {
        ops::duplicate(edit, file, &[brush], glam::Vec3::X)
    });
    assert!(refusal.unwrap_err().0.contains("limit of 250,000 lines"));

    let long_line = Splice::insert(0, "#".repeat((1 << 20) + 1));
    let refusal = edit(&mut project, WORLD, |edit, file| {
        edit.splice(file, vec![long_line])
    });
    assert!(refusal.unwrap_err().0.contains("limit of 1 MiB"));
    assert_eq!(project.files().unsaved().len(), 0);
}

#[test]
fn a_size_past_the_limit_is_refused_and_one_that_is_in_the_file_can_be_mended() {
    let scratch =
        Scratch::with_files(&[(STUMP, STUMP_TEXT.replace("shape: sphere", "shape: sweep"))]);
    ozforge(
        &scratch,
        &["set", STUMP, "attacks.swipe.contact.size=1e20,1,0"],
    )
    .refuses(&["`size`", "10000"]);

    scratch.write(
        STUMP,
        scratch.read(STUMP).replace("(0.4, 0, 0)", "(1e20, 1, 0)"),
    );
    let report = ozforge(&scratch, &["check", ".", "--json"]).exits(1);
    assert!(
        report.stdout.contains("`size` cannot be above 10000"),
        "{report:#?}"
    );
    Windowless::open(&scratch, Some(scratch.path(STUMP))).find("Joint body");
    ozforge(
        &scratch,
        &["set", STUMP, "attacks.swipe.contact.size=0.4,1,0"],
    )
    .exits(0);
}

#[test]
fn an_export_of_a_long_attack_ends_or_is_refused() {
    for (startup, exit_code) in [("300", 0), ("5000", 2)] {
        let scratch = Scratch::starter();
        let warden = "GameData/Monsters/warden.monster.ron";
        ozforge(
            &scratch,
            &["set", warden, &format!("attacks.cleave.startup={startup}")],
        )
        .exits(0);
        let mut export = command(&scratch, &["export", warden, "--to", "web", "--out", "web"]);
        let mut export = export
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();

        // Not a measure of speed: it only keeps an endless loop from hanging the test.
        let deadline = Instant::now() + Duration::from_secs(240);
        while export.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(50));
        }
        export.kill().unwrap();
        let output = export.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "{output:?}");
        assert_eq!(
            String::from_utf8_lossy(&output.stderr)
                .contains("limit for an exported clip is 3600 s"),
            exit_code == 2
        );
    }
}
