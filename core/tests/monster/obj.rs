//! OBJ files that are odd or damaged.

use ozforge_core::Refusal;
use ozforge_core::job::Progress;
use ozforge_core::model::Model;

const CORNERS: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nusemtl skin\n";

fn read(face: &str, materials: &str) -> Result<Model, Refusal> {
    let text = format!("{CORNERS}{face}\n");
    let mut beside = |_: &str| Ok(materials.as_bytes().into());
    Model::read("a.obj", text.as_bytes(), &mut beside, &Progress::default())
}

#[test]
fn a_colour_of_one_number_is_a_grey() {
    let model = read("f 1 2 3", "newmtl skin\nKa 0.1 0.2\nKs\nKd 0.5\n").unwrap();
    // 255 × 0.5^(1 / 2.2), since the file gives light and the model holds screen values.
    assert_eq!(model.materials[model.meshes[0].material].color, [186; 3]);
}

#[test]
fn a_colour_that_is_cut_short_is_drawn_plain() {
    let model = read("f 1 2 3", "newmtl skin\nKd 0.1 0.2\n").unwrap();
    assert_eq!(model.materials[model.meshes[0].material].color, [255; 3]);
}

#[test]
fn a_corner_may_count_back_as_far_as_the_first_vertex() {
    let model = read("f -3/-1/-1 -2/-1/-1 -1/-1/-1", "").unwrap();
    assert_eq!(model.triangle_count(), 1);
}

#[test]
fn a_corner_that_is_not_there_is_refused_with_its_line() {
    for corner in ["-4", "1/-3", "1/1/-3", "1/1/6148914691236517206"] {
        let Refusal(cause) = read(&format!("f {corner} 2 3"), "").unwrap_err();
        assert!(
            cause.starts_with("line 8: ") && cause.contains(corner),
            "{cause}"
        );
    }
}

#[test]
fn a_pictures_path_is_found_after_its_options() {
    for options in ["", "-s 1 1 1", "-o 0.5 -clamp on", "-mm 0 1 -bm 2"] {
        let library = format!("newmtl skin\nmap_Kd {options} old tile.png\n");
        let mut beside = |name: &str| match name {
            "a.mtl" => Ok(library.as_bytes().into()),
            _ => Ok(name.as_bytes().into()),
        };
        let text = format!("{CORNERS}f 1 2 3\n");
        let model = Model::read("a.obj", text.as_bytes(), &mut beside, &Progress::default());
        assert_eq!(
            *model.unwrap().images[0].bytes,
            *b"old tile.png",
            "{options}"
        );
    }
}
