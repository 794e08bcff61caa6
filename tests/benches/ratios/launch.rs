//! Starting the editor, against a window that draws one lit cube. It reads `/proc`, so it needs Linux.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ozforge_tests::{Scratch, Screen};
use three_d::{
    AmbientLight, Camera, CpuMaterial, CpuMesh, DirectionalLight, Gm, Mesh, Object,
    PhysicalMaterial, Srgba, degrees, vec3,
};

use crate::measure::{Table, median};

/// The argument that makes this program the window with the cube.
pub const CUBE: &str = "--cube";
const ROUNDS: usize = 7;

pub fn show_cube() {
    let paint = |info: egui::PaintCallbackInfo, painter: &eframe::egui_glow::Painter| {
        let context = three_d::Context::from_gl_context(painter.gl().clone()).unwrap();
        let viewport =
            three_d::Viewport::new_at_origo(info.screen_size_px[0], info.screen_size_px[1]);
        let camera = Camera::new_perspective(
            viewport,
            vec3(3.0, 2.0, 4.0),
            vec3(0.0, 0.0, 0.0),
            vec3(0.0, 1.0, 0.0),
            degrees(45.0),
            0.1,
            99.0,
        );
        let cube = Gm::new(
            Mesh::new(&context, &CpuMesh::cube()),
            PhysicalMaterial::new_opaque(&context, &CpuMaterial::default()),
        );
        let sun = DirectionalLight::new(&context, 2.0, Srgba::WHITE, vec3(-1.0, -2.0, -3.0));
        cube.render(
            &camera,
            &[&sun, &AmbientLight::new(&context, 0.3, Srgba::WHITE)],
        );
    };
    let callback = Arc::new(eframe::egui_glow::CallbackFn::new(paint));
    let viewport = egui::ViewportBuilder::default().with_inner_size([1600.0, 960.0]);
    let options = eframe::NativeOptions {
        viewport,
        persist_window: false,
        ..Default::default()
    };
    let frame = move |ui: &mut egui::Ui, _: &mut eframe::Frame| {
        ui.painter().add(egui::PaintCallback {
            rect: ui.max_rect(),
            callback: callback.clone(),
        });
    };
    eframe::run_ui_native("Cube", options, frame).unwrap();
}

/// Seconds until the middle of the window shows, its peak memory once it has settled, and the milliseconds of CPU that it then uses.
fn launch(screen: &Screen, command: &mut Command, settle: Duration) -> [f64; 3] {
    let pause = || std::thread::sleep(Duration::from_millis(2));
    while screen.is_lit(800, 480) {
        pause();
    }
    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    while !screen.is_lit(800, 480) {
        assert!(child.try_wait().unwrap().is_none());
        pause();
    }
    let secs = started.elapsed().as_secs_f64();
    let read =
        |name: &str| std::fs::read_to_string(format!("/proc/{}/{name}", child.id())).unwrap();
    let milliseconds_used = || {
        std::thread::sleep(settle);
        let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap();
        let times = threads.flat_map(|it| std::fs::read_to_string(it?.path().join("schedstat")));
        let nanoseconds = times.map(|it| it.split(' ').next().unwrap().parse::<f64>().unwrap());
        nanoseconds.sum::<f64>() / 1e6
    };
    let before = milliseconds_used();
    let after = milliseconds_used();
    let status = read("status");
    let peak = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:")
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    [secs, peak, after - before]
}

pub fn run(table: &mut Table) {
    if !table.has_corpus("Launch") {
        return;
    }
    let scratch = Scratch::angels95();
    let screen = Screen::start();
    let mut cube = screen.command(std::env::current_exe().unwrap());
    cube.arg(CUBE);
    for (what, path, limit) in [
        ("the corpus", "", 1.5),
        (
            "a corpus world",
            "Worlds/Sektor_01_SilentPines/World.ozone",
            2.0,
        ),
    ] {
        let mut editor = screen.command(env!("CARGO_BIN_EXE_ozforge-under-test"));
        editor
            .arg(scratch.path("GameData").join(path))
            .env("OZFORGE_CONFIG", scratch.config_folder());
        let rounds = [(); ROUNDS].map(|()| {
            [&mut cube, &mut editor].map(|it| launch(&screen, it, Duration::from_millis(400)))
        });
        let ratio =
            |measure: usize| median(rounds.map(|[cube, editor]| editor[measure] / cube[measure]));
        table.at_most(
            &format!("Launch to the first frame of {what}, over a lit cube"),
            ratio(0),
            limit,
        );
        let secs = median(rounds.map(|[_, editor]| editor[0]));
        let kibibytes = median(rounds.map(|[_, editor]| editor[1]));
        println!("    {:.0} ms and {:.0} MiB", secs * 1e3, kibibytes / 1024.0);
        table.at_most("Peak memory of that, over the cube's", ratio(1), 1.5);
        table.at_most(
            "Milliseconds of CPU in 3 idle seconds",
            launch(&screen, &mut editor, Duration::from_secs(3))[2],
            10.0,
        );
    }
}
