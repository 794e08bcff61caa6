//! What must hold for any bytes: nothing panics, and undoing every edit gives the bytes back.

use ozforge_core::check::Report;
use ozforge_core::monster::import;
use ozforge_core::text::Splice;
use ozforge_core::{Project, Target, inspect, properties};

const SEPARATOR: u8 = 0x1E;

/// The input is a file and then its edits, each after a separator: a kind, a place, a choice and a text.
pub fn read_edit_and_undo(path: &str, input: &[u8]) {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let text = parts.next().unwrap_or_default();
    let mut project = Project::in_memory([(path, text)]).expect("the path is a sound one");
    let file = project.files().find(path).expect("the file was just added");
    let mut report = Report::of(project.files());
    for step in parts.take(4) {
        let [kind, place, choice, typed @ ..] = step else {
            continue;
        };
        let document = project
            .files()
            .get(file)
            .expect("no edit deletes it")
            .clone();
        let (length, choice) = (document.bytes().len(), usize::from(*choice));
        let at = length * usize::from(*place) / 255;
        let target = Target {
            file,
            item: document.item_at(at),
        };
        let (keys, problems) = (
            properties::of(project.files(), target, None),
            document.problems(),
        );
        let key = keys
            .get(choice % keys.len().max(1))
            .map_or("extra", |property| &property.key);
        let fix = problems
            .get(choice % problems.len().max(1))
            .and_then(|problem| problem.fix.clone());
        let _refused = project.edit("Edit", &[], |edit| match (kind % 4, fix) {
            (0, _) => properties::set(edit, target, key, Some(&String::from_utf8_lossy(typed))),
            (1, _) => properties::set(edit, target, key, None),
            (2, Some(fix)) => fix.apply(edit, file),
            _ => edit.splice(
                file,
                vec![Splice::replace(at..length.min(at + choice % 16), typed)],
            ),
        });
        report.update(project.files());
    }
    let document = project.files().get(file).expect("no edit deletes it");
    assert!(inspect::meaning(document).is_none() || document.is_text());
    assert!(
        document
            .problems()
            .iter()
            .all(|problem| document.bytes().get(problem.span.clone()).is_some())
    );
    while project.undo().is_some() {}
    assert_eq!(
        project.files().get(file).map(|document| document.bytes()),
        Some(text)
    );
}

/// Reads a model and makes a monster of it, which fits shapes to it, poses it and simplifies it.
/// An OBJ's materials follow it after a separator.
pub fn read_and_import(extension: &str, input: &[u8]) {
    let separator = input
        .iter()
        .position(|&byte| byte == SEPARATOR)
        .filter(|_| extension == "obj");
    let (bytes, materials) =
        separator.map_or((input, &[][..]), |at| (&input[..at], &input[at + 1..]));
    let path = format!("GameData/model.{extension}");
    let npc = format!("name=Imp\nmodel_path={path}\n");
    let files = [
        (path.as_str(), bytes),
        ("GameData/model.mtl", materials),
        ("GameData/Pawn/PawnDefs/Imp.cfg", npc.as_bytes()),
    ];
    let mut project = Project::in_memory(files).expect("the paths are sound ones");
    let [file, npc] =
        [files[0].0, files[2].0].map(|path| project.files().find(path).expect("it was just added"));

    let Some(model) = project
        .files()
        .load(file)
        .ok()
        .and_then(|asset| asset.model())
    else {
        return;
    };
    assert_eq!(model.thumbnail(8, 0.0, |_| true).len(), 64);
    let _refused = project.edit("Import", &[], |edit| {
        import::from_pawn(edit, npc, "imp").map(drop)
    });
    Report::of(project.files());
}

/// Reads a clip file, checks an NPC type that plays it, and poses a model by each clip.
pub fn read_and_play_clips(input: &[u8]) {
    let npc = "name=Imp\nmodel_path=m.obj\nanimfile=m.ozanim\nanim_idle=Idle\nanim_death=Death\n";
    let files = [
        ("m.ozanim", input),
        ("m.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("GameData/Pawn/PawnDefs/Imp.cfg", npc.as_bytes()),
    ];
    let project = Project::in_memory(files).expect("the paths are sound ones");
    let [clips, model] = [files[0].0, files[1].0].map(|path| {
        let file = project.files().find(path).expect("it was just added");
        project.files().load(file).ok()
    });
    let model = model.and_then(|it| it.model()).expect("it is a sound one");

    for clip in clips
        .and_then(|it| it.clips())
        .iter()
        .flat_map(|it| &it.clips)
    {
        for secs in [0.0, 0.3, clip.length_secs(), 1e9] {
            assert_eq!(clip.positions_at(secs, model)[0].len(), 3);
        }
    }
    Report::of(project.files());
}

/// Opens a project that has this package, and unpacks every entry.
pub fn read_and_unpack(input: &[u8]) {
    let path = "System/Data/a.ozpak";
    let world = "box 0 0 0 tex=a.png material=Moss\n";
    let files = [
        (path, input),
        ("GameData/Worlds/W/World.ozone", world.as_bytes()),
    ];
    let project = Project::in_memory(files).expect("the paths are sound ones");
    let files = project.files();
    let package = files.find(path).expect("it was just added");

    let document = files.get(package).expect("nothing deletes it");
    for (name, _) in document.package().iter().flat_map(|it| it.listing()) {
        assert!(!name.starts_with('/') && name.split(['/', '\\']).all(|it| it != ".."));
        let _damaged = files.entry_named(package, name).map(|it| files.read(it));
    }
    assert_eq!(files.unsaved().len(), 0);
    Report::of(files);
}
