//! What a world looks like, pixel by pixel, in the real window. A play fixes the camera.

mod light;
mod packed;
mod pictures;
mod play;
mod surfaces;

use std::time::{Duration, Instant};

use egui::{Key, Rect, vec2};
use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};
use ozforge_tests::{Driver, RealWindow, Scratch};

const WORLD: &str = "GameData/Worlds/Studio/World.ozone";
/// The eye is at 0 0 2 and faces -Y, over a floor that is not drawn.
const STAND: &str = "playerstart 0 0 0 0\nbox 0 0 -1 60 2 60 0 flags=32\n";
/// Where the middle of the view meets a [`wall`].
const AHEAD: Vec3 = vec3(0.0, -10.0, 2.0);
/// Keeps the default light away, and reaches nothing.
const FAR_LAMP: &str = "light point 500 0 0 255 255 255 1 5\n";
/// In steps of 1/255.
const TOLERANCE: f32 = 1.6;

/// A face 8 by 8 that is 10 from the eye.
fn wall(tail: &str) -> String {
    format!("box 0 -10.5 2 8 8 1 0 {tail}\n")
}

/// A zone around the player. `fog` is its colour, density, start and end.
fn air(fog: &str, ambient: f32) -> String {
    format!("zone reverb -5 -5 -5 5 5 5 1 {fog} 255 255 255 {ambient}\n")
}

fn clear_air(ambient: f32) -> String {
    air("0 0 0 0 10 100", ambient)
}

fn grey(value: f32) -> Vec3 {
    Vec3::splat(value)
}

fn gamma(linear: Vec3) -> Vec3 {
    linear.powf(1.0 / 2.2)
}

/// A project with the pictures `grey.png`, `black.png`, `white.png` and `veil.png`, which is white and a
/// quarter opaque.
fn project() -> Scratch {
    let scratch = Scratch::with_files(&[(WORLD, STAND)]);
    for (name, pixel) in [
        ("grey", [128, 128, 128, 255]),
        ("black", [0, 0, 0, 255]),
        ("white", [255; 4]),
        ("veil", [255, 255, 255, 64]),
    ] {
        save(
            &scratch,
            &format!("{name}.png"),
            &RgbaImage::from_pixel(2, 2, Rgba(pixel)),
        );
    }
    scratch
}

/// `name` is from `GameData`, and its extension tells the format.
fn save(scratch: &Scratch, name: &str, picture: &RgbaImage) {
    let path = scratch.path(format!("GameData/{name}"));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::DynamicImage::from(picture.clone())
        .save(path)
        .unwrap();
}

/// A play whose world is rewritten from outside for each case.
struct Studio {
    scratch: Scratch,
    editor: RealWindow,
    view: Rect,
}

impl Studio {
    /// With the grade off.
    fn open(scratch: Scratch) -> Self {
        let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
        editor.find("World viewport");
        editor.press(Key::F5);
        let view = editor.find("Play viewport").rect;
        editor.click("Apply the game's colour grade");
        Self {
            scratch,
            editor,
            view,
        }
    }

    /// The colour at which a point of the world shows, through a lens of 60°.
    fn color_at(&self, picture: &image::RgbImage, point: Vec3) -> Vec3 {
        let slope = vec2(point.x, 2.0 - point.z) / -point.y;
        let at = self.view.center() + slope / 30_f32.to_radians().tan() * self.view.height() / 2.0;
        Vec3::from(picture[(at.x as u32, at.y as u32)].0.map(f32::from)) / 255.0
    }

    /// What shows at each point, if any of them is not as expected.
    fn mismatch(&self, expected: &[(Vec3, Vec3)]) -> Option<Vec<Vec3>> {
        let picture = self.editor.picture();
        let seen: Vec<Vec3> = expected
            .iter()
            .map(|it| self.color_at(&picture, it.0))
            .collect();
        let is_near = |(seen, (_, color)): (&Vec3, &(Vec3, Vec3))| {
            seen.abs_diff_eq(color.min(Vec3::ONE), TOLERANCE / 255.0)
        };
        (!seen.iter().zip(expected).all(is_near)).then_some(seen)
    }

    /// Waits until each point has its colour.
    #[track_caller]
    fn expect(&mut self, what: &str, expected: &[(Vec3, Vec3)]) {
        let deadline = Instant::now() + RealWindow::PATIENCE;
        while let Some(seen) = self.mismatch(expected) {
            assert!(
                Instant::now() < deadline,
                "{what}: expected {expected:?}, saw {seen:?}"
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits until the point no longer has this colour.
    #[track_caller]
    fn expect_other(&mut self, what: &str, unexpected: (Vec3, Vec3)) {
        let deadline = Instant::now() + RealWindow::PATIENCE;
        while self.mismatch(&[unexpected]).is_none() {
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Makes `lines` the world, and waits until each point has its colour.
    #[track_caller]
    fn show(&mut self, what: &str, lines: &[&str], expected: &[(Vec3, Vec3)]) {
        assert!(
            self.mismatch(expected).is_some(),
            "{what} would pass on the case before it"
        );
        self.scratch
            .write(WORLD, format!("{STAND}{}", lines.concat()));
        self.expect(what, expected);
    }

    #[track_caller]
    fn show_ahead(&mut self, what: &str, lines: &[&str], color: Vec3) {
        self.show(what, lines, &[(AHEAD, color)]);
    }
}
