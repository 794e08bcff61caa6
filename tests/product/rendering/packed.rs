//! Assets that exist only in packages.

use std::fs;

use glam::{Vec3, vec3};

use super::pictures::BOARD;
use super::{FAR_LAMP, Studio, clear_air, gamma, grey, project, wall};
use crate::packing::package;

#[test]
fn packed_pictures_materials_and_models_are_drawn_and_follow_a_new_build() {
    let scratch = project();
    let [grey_png, white_png, black_png] = ["grey", "white", "black"]
        .map(|name| fs::read(scratch.path(format!("GameData/{name}.png"))).unwrap());
    let packed = |rock: &[u8]| {
        let entries: [(_, &[u8]); 6] = [
            ("Chalk.ozmat", b"ozmat 1\nbaked Chalk/albedo.png - -\n"),
            ("Chalk/albedo.png", &white_png),
            (
                "Props/board.mtl",
                b"newmtl paint\nKd 1 0 0\nmap_Kd paint.png\n",
            ),
            ("Props/board.obj", BOARD.as_bytes()),
            ("Props/paint.png", &white_png),
            ("Stone/rock.png", rock),
        ];
        package(b"OPZK", &entries)
    };
    let path = "System/Data/environment.ozpak";
    scratch.write(path, packed(&grey_png));
    let mut studio = Studio::open(scratch);
    let night = &(clear_air(0.0) + FAR_LAMP);

    let rock = &wall("tex=GameData/Elsewhere/rock.png flags=2048");
    let unlit_grey = gamma(grey(128.0 / 255.0));
    studio.show_ahead("a picture", &[night, rock], unlit_grey);
    studio.scratch.write(path, packed(&black_png));
    studio.expect("the new build's picture", &[(super::AHEAD, Vec3::ZERO)]);

    let chalk = &wall("flags=2048 material=Chalk");
    studio.show_ahead("a material", &[night, chalk], Vec3::ONE);

    // White paint in an ambient light of 1 shows 0.33 of its material's colour.
    let board = "Mesh.Static GameData/Environment/Props/board.obj 0 -10 2 0\n";
    let red = gamma(vec3(0.33, 0.0, 0.0));
    studio.show_ahead("a model", &[&clear_air(1.0), FAR_LAMP, board], red);
}
