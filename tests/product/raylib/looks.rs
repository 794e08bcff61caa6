//! Exports as raylib draws them, with a shader that takes from a material only what the game's does.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use ozforge_tests::Screen;
use serde_json::json;

use super::player::{Export, VERSIONS, play};
use super::shapes::{Ribbon, empty_game};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BACKGROUND: [u8; 3] = [60; 3];

/// Red at the ribbon's foot and blue at its top, as V runs from 0 to 1.
fn two_tone(alpha_of_blue: u8) -> DynamicImage {
    let pixel = |_, y| {
        Rgba(if y < 8 {
            [255, 0, 0, 255]
        } else {
            [0, 0, 255, alpha_of_blue]
        })
    };
    RgbaImage::from_fn(16, 16, pixel).into()
}

fn textured(picture: &DynamicImage, format: ImageFormat, v_at_top: f32) -> Ribbon {
    let mut ribbon = Ribbon::new(2, 2);
    ribbon.attribute("TEXCOORD_0", |across, up| [across, up * v_at_top]);
    let texture = ribbon.picture(picture, format);
    ribbon.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
    ribbon
}

struct Case {
    id: &'static str,
    ribbon: Ribbon,
    /// Of the lower and the upper half, from the front.
    colors: [[u8; 3]; 2],
    /// Among what the export lists as lost.
    loss: &'static str,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |id, ribbon, colors, loss| {
        cases.push(Case {
            id,
            ribbon,
            colors,
            loss,
        })
    };

    add("one-sided", Ribbon::new(2, 2), [WHITE; 2], "");
    let mut wing = Ribbon::new(2, 2);
    wing.json["materials"][0]["doubleSided"] = true.into();
    add("two-sided", wing, [WHITE; 2], "");
    let mut mirrored = Ribbon::new(2, 2);
    mirrored.json["nodes"][2] = json!({ "mesh": 0, "scale": [-1, 1, 1] });
    mirrored.primitive()["attributes"] = json!({ "POSITION": 0 });
    add("mirrored", mirrored, [WHITE; 2], "");

    let photo = two_tone(255).into_rgb8().into();
    add(
        "jpeg",
        textured(&photo, ImageFormat::Jpeg, 1.0),
        [RED, BLUE],
        "",
    );
    add(
        "opaque",
        textured(&two_tone(0), ImageFormat::Png, 1.0),
        [RED, BLUE],
        "",
    );
    let mut masked = textured(&two_tone(100), ImageFormat::Png, 1.0);
    masked.json["materials"][0]["alphaMode"] = "MASK".into();
    add("masked", masked, [RED, BACKGROUND], "");
    // The upper half is looked at where V is 1.25, and a picture that repeats is red.
    for (id, wrap) in [("clamped", 33071), ("reflected", 33648)] {
        let mut ribbon = textured(&photo, ImageFormat::Png, 1.25 / 0.8);
        ribbon.json["samplers"] = json!([{ "wrapT": wrap }]);
        ribbon.json["textures"][0]["sampler"] = 0.into();
        add(id, ribbon, [RED, BLUE], "");
    }

    let mut painted = Ribbon::new(2, 5);
    painted.attribute("COLOR_0", |_, up| {
        if up < 0.4 {
            [0.0, 1.0, 0.0]
        } else {
            [0.0, 0.0, 1.0]
        }
    });
    add("painted", painted, [GREEN, BLUE], "");
    let mut tinted = textured(&photo, ImageFormat::Png, 1.0);
    tinted.attribute("COLOR_0", |_, _| [1.0, 0.0, 0.0]);
    add("tinted", tinted, [RED, [0; 3]], "");

    let ember = json!({ "name": "ember", "emissiveFactor": [1, 0, 1], "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] } });
    let mut glowing = Ribbon::new(2, 2);
    glowing.json["materials"][0] = ember.clone();
    add(
        "glowing",
        glowing,
        [[255, 0, 255]; 2],
        "brighter colour, of `ember`",
    );
    let mut runes = textured(&photo, ImageFormat::Png, 1.0);
    runes.json["materials"][0] = ember;
    runes.json["materials"][0]["emissiveTexture"] = json!({ "index": 0 });
    add("runes", runes, [RED, BLUE], "brighter colour, of `ember`");
    let mut ghost = Ribbon::new(2, 2);
    ghost.json["materials"][0]["alphaMode"] = "BLEND".into();
    ghost.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 1, 0, 0.3]);
    add("ghost", ghost, [GREEN; 2], "The transparency of `cloth`");
    cases
}

#[test]
fn colours_pictures_glow_and_both_sides_arrive() {
    let scratch = empty_game();
    let mut expected = Vec::new();
    for Case {
        id,
        ribbon,
        colors,
        loss,
    } in cases()
    {
        ribbon.write(&scratch, "art", id);
        let export = Export::of_art(&scratch, id);
        assert!(export.printed.contains(loss), "{id}: {}", export.printed);
        // These builds read JPEG, but a default one does not.
        let images = gltf::Gltf::open(&export.glb)
            .unwrap()
            .document
            .into_json()
            .images;
        assert!(
            images
                .into_iter()
                .all(|it| it.mime_type.unwrap().0 == "image/png")
        );
        expected.push((id, export.glb, colors));
    }

    let screen = Screen::start();
    let folder = scratch.path("art");
    let options = ["--load-only", "--pictures", folder.to_str().unwrap()];
    let models: Vec<_> = expected.iter().map(|it| it.1.as_path()).collect();
    for version in VERSIONS {
        let run = play(&screen, version, &options, &models);
        assert!(
            !run.has_crashed && run.warnings.is_empty(),
            "{:?} {}",
            run.warnings,
            run.stderr
        );

        for (id, glb, colors) in &expected {
            let stem = glb.file_stem().unwrap().display();
            let assert_shows = |side: &str, colors: [[u8; 3]; 2]| {
                let picture = image::open(folder.join(format!("{stem}-{side}.png")))
                    .unwrap()
                    .into_rgb8();
                // The ribbon fills rows 19 to 181, so these are a fifth and four fifths of the way up.
                for (row, color) in [148, 52].into_iter().zip(colors) {
                    let seen = picture.get_pixel(100, row).0;
                    let is_near = seen.into_iter().zip(color).all(|(a, b)| a.abs_diff(b) < 45);
                    assert!(
                        is_near,
                        "{id} in {version} from the {side}: {seen:?}, not {color:?}"
                    );
                }
            };
            assert_shows("front", *colors);
            assert_shows(
                "back",
                if *id == "two-sided" {
                    *colors
                } else {
                    [BACKGROUND; 2]
                },
            );
        }
    }
}
