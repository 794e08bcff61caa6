//! A panic costs its own result and shows a message.

use ozforge_core::job::Job;
use ozforge_core::text::Splice;
use ozforge_core::{Project, Refusal};
use ozforge_panels::Guarded;
use ozforge_tests::{Driver, Windowless};

#[test]
fn an_edit_that_panics_is_refused_and_taken_back() {
    let mut project = Project::in_memory([("a.cfg", "name=Imp\n")]).unwrap();
    let file = project.files().find("a.cfg").unwrap();

    let refusal = project.edit("Edit", &[], |edit| {
        edit.splice(file, vec![Splice::insert(0, "; half\n")])?;
        panic!("halfway");
    });

    assert_eq!(
        refusal.unwrap_err().0,
        "Ozforge ran into a fault of its own: halfway"
    );
    assert_eq!(project.files().get(file).unwrap().bytes(), b"name=Imp\n");
}

#[test]
fn a_job_that_panics_wakes_its_owner_with_the_fault() {
    let (wake, woken) = std::sync::mpsc::channel();
    let mut job: Option<Job<()>> = Some(Job::start(
        |_| panic!("no luck"),
        move || wake.send(()).unwrap(),
    ));
    woken.recv().unwrap();
    assert_eq!(
        Job::outcome(&mut job),
        Some(Err(Refusal(
            "Ozforge ran into a fault of its own: no luck".to_owned()
        )))
    );
    assert!(job.is_none());
}

#[test]
fn a_panel_that_panics_says_so_and_starts_afresh_on_request() {
    let mut driver = Windowless::of(|ctx| {
        ozforge_panels::theme::install(ctx);
        let mut counter = Guarded::<u8>::default();
        move |ui: &mut egui::Ui| {
            counter.show(ui, |count, ui| {
                ui.horizontal(|ui| {
                    *count += u8::from(ui.button(format!("Count {count}")).clicked())
                });
                ui.horizontal(|_| assert!(*count < 2, "too many"));
            });
            ui.label("Neighbour");
        }
    });
    driver.click("Count 0");
    driver.click("Count 1");

    driver.find_containing("a fault of its own: too many");
    assert!(driver.shows("Neighbour"));
    driver.click("Try again");
    driver.find("Count 0");
}
