//! Pictures at their own size, in each format, and in any number.

use glam::{Vec3, vec3};
use image::{Rgb, RgbImage, Rgba, RgbaImage};

use super::{AHEAD, FAR_LAMP, Studio, clear_air, gamma, grey, project, save};

/// A square of side 4 that faces +Z, with the whole picture on it.
pub const BOARD: &str = "mtllib board.mtl\nusemtl paint\nv -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\n\
                         vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);

/// Six places side by side, 10 from the eye.
fn place(index: usize) -> Vec3 {
    AHEAD + Vec3::X * (index as f32 * 1.5 - 3.75)
}

fn tile(at: Vec3, name: &str) -> String {
    format!(
        "box {} {} {} 1 1 1 0 flags=2048 tex=GameData/{name}\n",
        at.x,
        at.y - 0.5,
        at.z
    )
}

#[test]
fn pictures_keep_their_pixels_in_every_format_and_number() {
    let scratch = project();
    let stripes = RgbaImage::from_fn(1024, 3, |x, _| {
        Rgba([[128, 128, 128, 255], [255; 4]][x as usize % 2])
    });
    save(&scratch, "stripes.png", &stripes);
    let names = ["a.png", "a.bmp", "a.tga", "a.gif", "a.jpg", "bmp.png"];
    for name in &names[..4] {
        save(&scratch, name, &RgbaImage::from_pixel(5, 3, BLUE));
    }
    let white = RgbImage::from_pixel(5, 3, Rgb([255; 3]));
    white.save(scratch.path("GameData/a.jpg")).unwrap();
    std::fs::copy(
        scratch.path("GameData/a.bmp"),
        scratch.path("GameData/bmp.png"),
    )
    .unwrap();
    for index in 0..300 {
        let color = if index % 2 == 0 { RED } else { BLUE };
        let picture = RgbaImage::from_pixel(1 + index % 23, 1 + index / 23, color);
        save(&scratch, &format!("many/{index:03}.png"), &picture);
    }
    let mut studio = Studio::open(scratch);
    let clear = &clear_air(0.0);

    // Each face shows the middle of one of the 1,024 columns.
    let column = |index: usize| {
        let offset = (index as f32 + 500.5) / 1024.0;
        tile(
            place(index),
            &format!("stripes.png uvScaleU=0 uvOffsetU={offset}"),
        )
    };
    let alternating = |colors: [Vec3; 2]| {
        (0..6)
            .map(|index| (place(index), colors[index % 2]))
            .collect::<Vec<_>>()
    };
    let columns: String = (0..6).map(column).collect();
    studio.show(
        "single columns",
        &[clear, &columns],
        &alternating([grey(0.731), grey(1.0)]),
    );

    let far = "box 0 -10.5 2 9 8 1 0 flags=2048 tex=GameData/stripes.png\n";
    studio.show_ahead("stripes too fine to see", &[clear, far], gamma(grey(0.751)));

    let tiles: String = (0..6)
        .map(|index| tile(place(index), names[index]))
        .collect();
    let mut colors: Vec<_> = (0..6).map(|index| (place(index), Vec3::Z)).collect();
    colors[4].1 = Vec3::ONE;
    studio.show("each format", &[clear, &tiles], &colors);

    // The last six are in view, and the others behind the player.
    let spot = |index: usize| index.checked_sub(294).map_or(vec3(0.0, 20.0, 2.0), place);
    let tiles: String = (0..300)
        .map(|index| tile(spot(index), &format!("many/{index:03}.png")))
        .collect();
    studio.show(
        "300 pictures of 300 sizes",
        &[clear, &tiles],
        &alternating([Vec3::X, Vec3::Z]),
    );
}

#[test]
fn a_models_picture_is_sampled_with_no_filter() {
    let scratch = project();
    let corners = RgbaImage::from_fn(2, 2, |x, y| if (x, y) == (0, 0) { RED } else { BLUE });
    save(&scratch, "two words.tga", &corners);
    scratch.write("GameData/board.obj", BOARD);
    scratch.write(
        "GameData/board.mtl",
        "newmtl paint\nKd 0.5 0.5 1\nmap_Kd -s 1 1 1 -clamp on two words.tga\n",
    );
    let mut studio = Studio::open(scratch);

    // This ambient light times 0.33 is 1, which leaves the picture times the material's colour.
    let set = &(clear_air(1.0 / 0.33) + FAR_LAMP);
    let near_the_middle = |x: f32, z: f32| AHEAD + vec3(x, 0.0, z) * 0.1;
    let expected = [
        (near_the_middle(-1.0, 1.0), Vec3::X * 0.73),
        (near_the_middle(1.0, 1.0), Vec3::Z),
        (near_the_middle(-1.0, -1.0), Vec3::Z),
    ];
    let board = |yaw: i32| format!("Mesh.Static GameData/board.obj 0 -10 2 {yaw}\n");
    studio.show("from the front", &[set, &board(0)], &expected);
    studio.show_ahead("from behind", &[set, &board(180)], Vec3::ZERO);
}
