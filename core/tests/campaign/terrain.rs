//! A heightmap's ground, and the brush that shapes it.

use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3, uvec2, vec2, vec3};
use image::{GrayImage, Luma};
use ozforge_core::ozone::terrain::{self, Effect, Ground, Pigment, Stroke};
use ozforge_core::picture::Raster;
use ozforge_core::space::Bounds;
use ozforge_core::walk::Level;
use ozforge_core::{FileId, Project, Refusal, changes};

const WORLD: &str = "GameData/Worlds/Moor/World.ozone";
const HEIGHTS: &str = "GameData/Worlds/Moor/h.png";
/// With 65 pixels a side, pixel 32 32 is at the origin, and each grey is 0.1 high.
const LINE: &str = "heightmap h.png c.png 0 0 0 1 64 25.5 64\n";

fn png(picture: &GrayImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn moor(line: &str, picture: &GrayImage, others: &[(&str, &[u8])]) -> (Project, FileId) {
    let heights = png(picture);
    let own = [(WORLD, line.as_bytes()), (HEIGHTS, &heights)];
    let project = Project::in_memory(own.into_iter().chain(others.iter().copied())).unwrap();
    let file = project.files().find(WORLD).unwrap();
    (project, file)
}

fn begin(project: &Project, file: FileId, effect: Effect) -> Result<Stroke, Refusal> {
    let id = project
        .files()
        .get(file)
        .unwrap()
        .world()
        .unwrap()
        .entries()[0]
        .id;
    Stroke::begin(project.files(), file, id, effect)
}

fn dab(project: &mut Project, file: FileId, effect: Effect, at: Vec2, radius: f32, count: usize) {
    let mut stroke = begin(project, file, effect).unwrap();
    for _ in 0..count {
        stroke.dab(at, radius, 1.0);
    }
    project
        .edit("Stroke", &[], |edit| stroke.commit(edit))
        .unwrap();
}

fn picture(project: &Project, path: &str) -> GrayImage {
    let files = project.files();
    let bytes = files.read(files.find(path).unwrap()).unwrap();
    image::load_from_memory(&bytes).unwrap().into_luma8()
}

fn noise(random: &mut fastrand::Rng) -> GrayImage {
    GrayImage::from_fn(65, 65, |_, _| Luma([random.u8(60..160)]))
}

#[test]
fn an_arriving_player_is_lifted_onto_a_single_pixel_of_a_large_picture() {
    let spike = GrayImage::from_fn(1025, 513, |x, y| {
        Luma([if (x, y) == (515, 250) { 200 } else { 0 }])
    });
    let line = "heightmap h.png c.png 0 0 0 1 1024 25.5 512\n";
    let (project, file) = moor(line, &spike, &[]);
    let document = project.files().get(file).unwrap();
    let world = document.world().unwrap();
    let body = Level::of(project.files(), document, world).arrive(vec3(3.0, -6.0, 0.0));
    assert!((body.feet.z - 20.0).abs() < 0.01, "{}", body.feet);
}

#[test]
fn a_ray_meets_the_ground_where_a_slow_walk_along_it_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let wave = |x: u32, y: u32| {
        [(120.0 + 50.0 * (x as f32 / 9.0).sin() * (y as f32 / 7.0).cos()) as u8; 4]
    };
    let ground = Ground {
        bounds: Bounds::between(vec3(-50.0, -30.0, -4.0), vec3(50.0, 30.0, 16.0)),
        heights: Arc::new(Raster::from_fn(uvec2(101, 61), wave)),
    };
    for round in 0..200 {
        let mut point = |z| vec3(random.f32() * 80.0 - 40.0, random.f32() * 40.0 - 20.0, z);
        let origin = point(60.0);
        let direction = if round % 4 == 0 {
            -Vec3::Z
        } else {
            (point(-4.0) - origin).normalize()
        };
        let is_under = |distance: &f32| {
            let at = origin + direction * *distance;
            ground.height_at(at.truncate()).is_some_and(|it| at.z <= it)
        };
        let walked = (0..).map(|step| step as f32 * 0.05).find(is_under).unwrap();
        let met = ground.meet(origin, direction).unwrap();
        assert!((met - walked).abs() < 0.06, "{met} {walked}");
    }
}

#[test]
fn a_stroke_stays_in_its_ring_goes_its_way_and_undoes_to_the_byte() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..24 {
        let before = noise(&mut random);
        let (mut project, file) = moor(LINE, &before, &[]);
        let effect = [
            Effect::Raise,
            Effect::Lower,
            Effect::Smooth,
            Effect::Flatten,
        ][round % 4];
        let centre = vec2(random.i8(-32..=32).into(), random.i8(-32..=32).into());
        let radius = 3.0 + 12.0 * random.f32();
        dab(&mut project, file, effect, centre, radius, 12);

        let after = picture(&project, HEIGHTS);
        let level = before[((centre.x + 32.0) as u32, (centre.y + 32.0) as u32)][0];
        assert_ne!(after, before);
        for (x, y, &Luma([new])) in after.enumerate_pixels() {
            let old = before[(x, y)][0];
            let share = (vec2(x as f32, y as f32) - 32.0).distance(centre) / radius;
            let is_right = match effect {
                _ if share >= 1.0 => new == old,
                Effect::Raise => new >= old,
                Effect::Lower => new <= old,
                Effect::Flatten if share < 0.7 => new == level,
                Effect::Smooth if share < 0.3 => (80..140).contains(&new),
                _ => (60..160).contains(&new),
            };
            assert!(is_right, "{effect:?} made {old} into {new} at {x} {y}");
        }

        project.undo().unwrap();
        let files = project.files();
        assert_eq!(
            *files.read(files.find(HEIGHTS).unwrap()).unwrap(),
            png(&before)
        );
    }
}

#[test]
fn a_picture_that_anything_else_uses_is_copied_and_not_changed() {
    let level = GrayImage::from_pixel(65, 65, Luma([100]));
    let other = format!("add box 0 0 0 1 1 1 0 tex={HEIGHTS}\n");
    let outside = "GameData/Environment/h.png";
    let bytes = png(&level);
    let cases = [
        (
            "h.png c.png",
            HEIGHTS,
            ("GameData/Worlds/Other/World.ozone", other.as_bytes()),
        ),
        ("h.png h.png", HEIGHTS, ("GameData/notes.txt", &b""[..])),
        (
            "GameData/Environment/h.png c.png",
            outside,
            (outside, &bytes[..]),
        ),
    ];
    for (pictures, shared, file) in cases {
        let (mut project, file) = moor(&LINE.replace("h.png c.png", pictures), &level, &[file]);
        for _ in 0..2 {
            dab(&mut project, file, Effect::Raise, Vec2::ZERO, 8.0, 1);
        }
        assert_eq!(picture(&project, shared), level);
        assert!(picture(&project, "GameData/Worlds/Moor/Models/terrain.png")[(32, 32)][0] > 115);
        let text = project.files().get(file).unwrap().bytes();
        assert!(text.starts_with(b"heightmap Models/terrain.png "));
    }
}

#[test]
fn a_missing_cover_is_made_and_a_broken_one_is_refused() {
    let level = GrayImage::new(9, 9);
    let white = Effect::Paint(Pigment::Color([255; 3]));
    let (mut project, file) = moor(LINE, &level, &[]);
    dab(&mut project, file, white, Vec2::ZERO, 8.0, 1);
    let cover = picture(&project, "GameData/Worlds/Moor/Models/terrain_cover.png");
    assert_eq!(cover[(cover.width() / 2, cover.height() / 2)][0], 255);

    let (project, file) = moor(LINE, &level, &[("GameData/Worlds/Moor/c.png", b"junk")]);
    assert!(begin(&project, file, white).is_err_and(|it| it.0.contains("will not load")));
}

#[test]
fn a_stroke_on_a_picture_that_has_changed_meanwhile_is_refused() {
    let (mut project, file) = moor(LINE, &GrayImage::new(65, 65), &[]);
    let mut late = begin(&project, file, Effect::Raise).unwrap();
    late.dab(Vec2::ZERO, 8.0, 1.0);
    dab(&mut project, file, Effect::Raise, vec2(20.0, 20.0), 8.0, 1);
    assert!(
        project
            .edit("Stroke", &[], |edit| late.commit(edit))
            .is_err()
    );
}

#[test]
fn a_second_heightmap_a_sliver_and_one_past_the_servers_grid_are_refused() {
    for (line, size) in [
        (LINE, vec2(9.0, 9.0)),
        ("", vec2(50.0, 1.0)),
        ("", vec2(9000.0, 50.0)),
    ] {
        let (mut project, file) = moor(line, &GrayImage::new(2, 2), &[]);
        let area = Bounds::between(Vec3::ZERO, size.extend(0.0));
        assert!(
            project
                .edit("Add", &[], |edit| terrain::add(edit, file, area))
                .is_err()
        );
        assert_eq!(project.files().iter().count(), 2);
    }
}

#[test]
fn a_painted_picture_is_one_change_and_reverts_as_one() {
    let level = GrayImage::new(65, 65);
    let (mut project, file) = moor(LINE, &level, &[]);
    for _ in 0..3 {
        dab(&mut project, file, Effect::Raise, Vec2::ZERO, 8.0, 1);
    }
    let [change] = &changes::unsaved(project.files())[..] else {
        panic!("one file has changed")
    };
    assert_eq!(change.old_path, change.new_path);
    project
        .edit("Revert", &[], |edit| changes::revert(edit, change.file))
        .unwrap();
    assert_eq!(project.files().unsaved().len(), 0);
    assert_eq!(picture(&project, HEIGHTS), level);
}
