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
        ("GameData/Imp.cfg", npc.as_bytes()),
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
