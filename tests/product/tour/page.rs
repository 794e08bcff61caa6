//! A reader of `docs/tour.md`, who can neither skip a word nor read one that is not there.

use std::path::{Path, PathBuf};

use egui::{Rect, Vec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{RgbImage, imageops};
use ozforge_tests::{Driver, RealWindow};

const PAGE: &str = include_str!("../../../docs/tour.md");
/// With this set, the pictures replace those of the manual.
const WRITES_PICTURES: &str = "OZFORGE_WRITE_PICTURES";
/// Without the status bar, which can show a scratch folder's path.
const WINDOW_SIZE: Vec2 = Vec2::new(1600.0, 934.0);
/// The README shows its viewports side by side, so they have one shape.
const README_ASPECT: f32 = 1.5;

pub struct Reader {
    pub window: RealWindow,
    /// The rest of the page, with no headings and with single spaces.
    unread: String,
}

impl Reader {
    pub fn new(window: RealWindow) -> Self {
        let lines = PAGE.lines().filter(|line| !line.starts_with('#'));
        let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
        Self {
            window,
            unread: words.join(" "),
        }
    }

    /// Reads `words`, which must come next on the page, and returns the window to do them in.
    #[track_caller]
    pub fn read(&mut self, words: &str) -> &mut RealWindow {
        let Some(rest) = self.unread.strip_prefix(words) else {
            panic!(
                "the test expects:\n{words}\nthe tour has:\n{:.200}",
                self.unread
            );
        };
        self.unread = rest.trim_start().to_owned();
        &mut self.window
    }

    /// Takes the picture that comes next on the page.
    #[track_caller]
    pub fn picture(&mut self, name: &str) {
        assert!(self.unread.starts_with("!["), "{:.200}", self.unread);
        let (caption, _) = self.unread.split_once("](").unwrap();
        self.read(&format!("{caption}](images/{name}.png)"));
        self.keep(name, Rect::from_min_size(egui::Pos2::ZERO, WINDOW_SIZE));
    }

    /// Takes a picture of a viewport for the README, without the compass at its right and the hint below.
    pub fn close_up_of_viewport(&mut self, name: &str, label: &str) {
        let mut rect = self.window.find(label).rect;
        rect.max -= Vec2::new(72.0, 30.0);
        let size = Vec2::new(rect.width(), rect.width() / README_ASPECT);
        self.keep(name, Rect::from_center_size(rect.center(), size));
    }

    /// Takes a picture of the graph's sectors for the README, without the legend below.
    pub fn close_up_of_graph(&mut self, name: &str) {
        let widgets = self.window.widgets();
        let sectors = widgets.iter().filter(|it| it.label.starts_with("Sector "));
        let across = sectors.map(|it| it.rect).reduce(Rect::union).unwrap();
        let graph = self.window.find("Campaign graph").rect;
        let down = graph.top()..=graph.bottom() - 22.0;
        let rect = Rect::from_x_y_ranges(across.x_range().expand(20.0), down);
        self.keep(name, rect);
    }

    pub fn finish(self) {
        assert_eq!(self.unread, "", "the test leaves out the tour's end");
    }

    fn keep(&mut self, name: &str, rect: Rect) {
        // The pointer waits in the status bar, which no picture shows.
        self.window
            .move_to(egui::pos2(1200.0, WINDOW_SIZE.y + 14.0));

        let [x, y, width, height] =
            [rect.left(), rect.top(), rect.width(), rect.height()].map(|it| it as u32);
        let screen = self.window.picture();
        let picture = imageops::crop_imm(&screen, x, y, width, height).to_image();
        let file = format!("{name}.png");
        save(&picture, &picture_folder().join(file));
    }
}

fn picture_folder() -> PathBuf {
    if std::env::var_os(WRITES_PICTURES).is_some() {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/images")
    } else {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("tour")
    }
}

fn save(picture: &RgbImage, path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let file = std::io::BufWriter::new(std::fs::File::create(path).unwrap());
    let encoder =
        PngEncoder::new_with_quality(file, CompressionType::Default, FilterType::Adaptive);
    picture.write_with_encoder(encoder).unwrap();
}
