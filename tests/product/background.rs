//! Checks, merges and fixes that run while the window goes on.

use egui::{Event, Key, Modifiers, PointerButton};
use ozforge_core::check::Report;
use ozforge_core::job::{Job, Progress};
use ozforge_core::outside::PreparedReload;
use ozforge_core::{Project, Target, disk, properties};
use ozforge_tests::{Driver, Scratch, Windowless};

const IMP: &str = "GameData/Imp.cfg";
const FIELD: &str = "GameData/Worlds/Field/World.ozone";

fn set(project: &mut Project, key: &str, value: &str) {
    let imp = Target::file(project.files().find(IMP).unwrap());
    let change = |edit: &mut ozforge_core::Edit<'_>| properties::set(edit, imp, key, Some(value));
    project.edit("Set", &[], change).unwrap();
}

fn text_of(project: &Project) -> &[u8] {
    let files = project.files();
    files.get(files.find(IMP).unwrap()).unwrap().bytes()
}

#[test]
fn a_prepared_edit_is_one_undo_step_and_never_overwrites_a_later_edit() {
    let mut project = Project::in_memory([(IMP, "name=Imp\n")]).unwrap();
    let imp = Target::file(project.files().find(IMP).unwrap());
    let prepare = |project: &Project| {
        let files = project.files();
        files
            .prepare("Hurt", &[], |edit| {
                properties::set(edit, imp, "damage", Some("3"))
            })
            .unwrap()
    };

    let stale = prepare(&project);
    set(&mut project, "speed", "2");
    assert!(project.commit(stale).is_err());
    assert_eq!(text_of(&project), b"name=Imp\nspeed=2\n");

    project.commit(prepare(&project)).unwrap();
    assert_eq!(text_of(&project), b"name=Imp\nspeed=2\ndamage=3\n");
    project.undo();
    assert_eq!(text_of(&project), b"name=Imp\nspeed=2\n");
}

#[test]
fn a_merge_that_was_overtaken_by_an_edit_is_dropped_and_made_again() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\n\n\ndamage=1\n")]);
    let (mut project, _) = disk::open(&scratch.root()).unwrap();
    scratch.write(IMP, "name=Imp\nspeed=1\n\n\ndamage=9\n");
    let prepare = |project: &Project| {
        PreparedReload::of(
            project.files().clone(),
            &[scratch.path(IMP)],
            &Progress::default(),
        )
        .unwrap()
    };

    let stale = prepare(&project);
    set(&mut project, "speed", "2");
    assert_eq!(stale.finish(&mut project).count, 0);
    assert_eq!(prepare(&project).finish(&mut project).count, 1);

    assert_eq!(text_of(&project), b"name=Imp\nspeed=2\n\n\ndamage=9\n");
}

#[test]
fn a_cancelled_check_stops() {
    let project = Project::in_memory([(IMP, "name=Imp\n")]).unwrap();
    let files = project.files().clone();
    let (go, wait) = std::sync::mpsc::channel::<()>();
    let (report, result) = std::sync::mpsc::channel();
    let check = move |progress: &Progress| {
        _ = wait.recv();
        report.send(Report::pending().updated(&files, progress).is_ok())
    };

    drop(Job::start(check, || {}));
    drop(go);

    assert_eq!(result.recv(), Ok(false));
}

#[test]
fn a_fix_that_is_clicked_before_the_checks_catch_up_lands_on_the_moved_text() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\nDamage=4\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "12345");
    editor.hover("Write `damage`");
    let pos = editor.find("Write `damage`").centre();

    // The undo moves the key, and the click arrives in the very next frame.
    let modifiers = Modifiers::COMMAND;
    editor.frame_with(Event::Key {
        key: Key::Z,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    });
    for pressed in [true, false] {
        editor.queue(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    editor.step(0.01);
    editor.catch_up();
    editor.save();

    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=1\ndamage=4\n");
}

#[test]
fn a_long_fix_shows_progress_and_cancelling_it_changes_nothing() {
    // Each fix checks the whole world again, so these would take many minutes.
    let line = |index| format!("trigger Gate {0} 0 0 {0}.5 1 1 team=1\n", index * 2);
    let scratch = Scratch::with_files(&[(FIELD, (0..3000).map(line).collect::<String>())]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.waits_for_jobs = false;

    editor.click("Fix all team-ignored");
    editor.find("Working out the changes…");
    editor.click("Apply the fixes");
    editor.click("Cancel");

    editor.wait_until("the dialog to close", |it| !it.shows("Apply the fixes"));
    editor.find("All saved");
}
