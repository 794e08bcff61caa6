//! Frames of the real window, with their OpenGL calls: crowds of NPCs, and worlds of many textures.

use std::path::PathBuf;
use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, ViewportCommand, pos2};
use image::{Rgb, RgbImage};
use ozforge::window::Editor;
use ozforge_tests::{Scratch, Screen};

use crate::measure::{ROUNDS, Table, median};

/// The argument that makes this program the editor, orbiting a world. Its config folder and the world follow.
pub const ORBIT: &str = "--orbit";
const WORLD: &str = "GameData/Worlds/Field/World.ozone";
/// The drag must have begun, and the driver compiled its shaders, before frames count.
const WARMING_FRAMES: usize = 5;

struct Orbiting {
    editor: Editor,
    started: Instant,
    /// When each frame began, from the first that showed everything.
    frames: Vec<Instant>,
}

impl eframe::App for Orbiting {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        let pos = pos2(800.0 + 10.0 * self.frames.len() as f32, 400.0);
        input.events.push(Event::PointerMoved(pos));
        if self.frames.len() == 1 {
            input.events.push(Event::PointerButton {
                pos,
                button: PointerButton::Middle,
                pressed: true,
                modifiers: Modifiers::NONE,
            });
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let has_loaded = ui.cumulative_frame_nr() > 2 && !ozforge_panels::is_waiting(ui.ctx());
        if has_loaded || !self.frames.is_empty() {
            self.frames.push(Instant::now());
        }
        if self.frames.len() == WARMING_FRAMES + ROUNDS + 1 {
            assert!(ui.ctx().dragged_id().is_some(), "the view is not turning");
            let intervals = self.frames[WARMING_FRAMES..].windows(2);
            let frame_secs = median(intervals.map(|it| (it[1] - it[0]).as_secs_f64()));
            let opening_secs = (self.frames[0] - self.started).as_secs_f64();
            println!("{opening_secs} {frame_secs}");
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        self.editor.ui(ui);
        ui.request_repaint();
    }
}

/// Prints the seconds that the world took to show whole, and those of a frame while the view turns.
pub fn orbit(config_folder: PathBuf, world: PathBuf) {
    let started = Instant::now();
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1600.0, 960.0]),
        persist_window: false,
        ..Default::default()
    };
    let create = move |context: &eframe::CreationContext<'_>| {
        let app: Box<dyn eframe::App> = Box::new(Orbiting {
            editor: Editor::new(&context.egui_ctx, config_folder, Some(world)),
            started,
            frames: Vec::new(),
        });
        Ok(app)
    };
    eframe::run_native("Orbit", options, Box::new(create)).unwrap();
}

struct Timing {
    opening_secs: f64,
    frame_secs: f64,
}

fn time(screen: &Screen, scratch: &Scratch) -> Timing {
    let mut command = screen.command(std::env::current_exe().unwrap());
    command.arg(ORBIT).arg(scratch.config_folder());
    let output = command.arg(scratch.path(WORLD)).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let printed = String::from_utf8(output.stdout).unwrap();
    let (opening, frame) = printed.trim().split_once(' ').unwrap();
    Timing {
        opening_secs: opening.parse().unwrap(),
        frame_secs: frame.parse().unwrap(),
    }
}

/// The starter game's monsters in turn, in a square on a floor that just holds them. All are in view.
fn crowd(count: usize) -> Scratch {
    let row = count.isqrt() + 1;
    let side = 5 * row;
    let middle = side / 2;
    let mut lines = format!("add box {middle} {middle} -1 {side} 2 {side} 0\nplayerstart 2 2 0\n");
    for (index, name) in (0..count).zip(["Prowler", "Warden", "Gloomwing"].iter().cycle()) {
        lines += &format!("npc {name} {} {} 0\n", index % row * 5, index / row * 5);
    }
    let scratch = Scratch::starter();
    scratch.write(WORLD, lines);
    scratch
}

/// A box for each of `count` pictures, which are 512 pixels square.
fn gallery(count: u32) -> Scratch {
    let line = |n| {
        format!(
            "add box {} {} 1 2 2 2 0 tex=t{n}.png\n",
            n % 15 * 3,
            n / 15 * 3
        )
    };
    let scratch = Scratch::with_files(&[(WORLD, (0..count).map(line).collect::<String>())]);
    for n in 0..count {
        let picture = RgbImage::from_fn(512, 512, |x, y| Rgb([x as u8, y as u8, n as u8]));
        let path = scratch.path(WORLD).with_file_name(format!("t{n}.png"));
        picture.save(path).unwrap();
    }
    scratch
}

pub fn run(table: &mut Table) {
    let screen = Screen::start();
    let [few, many] = [500, 5000].map(|count| time(&screen, &crowd(count)).frame_secs);
    table.ratio_at_most("A frame with 5,000 NPCs in view over 500", many, few, 4.0);

    let [few, many] = [20, 200].map(|count| time(&screen, &gallery(count)).opening_secs);
    table.ratio_at_most("Opening a world with 200 textures over 20", many, few, 12.0);
}
