//! Opening and saving real folders.

use std::fs;

use ozforge_core::disk::{self, DiskError};
use ozforge_core::text::Splice;
use ozforge_core::{Edit, FileId, FilePath, Project, Refusal, Target, properties};
use tempfile::TempDir;

const IMP: &str = "GameData/Pawn/Imp.cfg";
const ORC: &str = "GameData/Pawn/Orc.cfg";
const TEXTURE: &str = "GameData/Tex/a.png";
const PACKAGE: &str = "GameData/Worlds/W/World.ozone";
const WIDE: &str = "GameData/Wide.ozls";
const FILES: [(&str, &[u8]); 5] = [
    (IMP, b"name=Imp\nspeed=1\n"),
    (ORC, b"name=Orc\n"),
    (TEXTURE, b"\x89PNG"),
    (WIDE, b"\xFF\xFEe\0n\0"),
    (PACKAGE, b"OZWN\x01\0\0\0"),
];

struct Game {
    folder: TempDir,
    project: Project,
}

fn path(path: &str) -> FilePath {
    FilePath::new(path).unwrap()
}

fn original() -> Vec<(String, Vec<u8>)> {
    FILES
        .iter()
        .map(|&(path, bytes)| (path.to_owned(), bytes.to_vec()))
        .collect()
}

impl Game {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        disk::create(
            folder.path(),
            &FILES.map(|(name, bytes)| (path(name), bytes.to_vec())),
        )
        .unwrap();
        Self {
            project: disk::open(folder.path()).unwrap().0,
            folder,
        }
    }

    fn at(&self, path: &str) -> std::path::PathBuf {
        self.folder.path().join(path)
    }

    fn on_disk(&self) -> Vec<(String, Vec<u8>)> {
        (walkdir::WalkDir::new(self.folder.path())
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap))
        .filter(|entry| entry.path().is_file())
        .map(|entry| {
            let name = entry
                .path()
                .strip_prefix(self.folder.path())
                .unwrap()
                .to_string_lossy();
            (name.replace('\\', "/"), fs::read(entry.path()).unwrap())
        })
        .collect()
    }

    fn edit(
        &mut self,
        path: &str,
        build: impl FnOnce(&mut Edit<'_>, FileId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let file = self.project.files().find(path).unwrap();
        self.project
            .edit("Edit", &[], |edit| build(edit, file))
            .map(drop)
    }

    fn speed_up(&mut self, path: &str) {
        self.edit(path, |edit, file| {
            properties::set(edit, Target::file(file), "speed", Some("2"))
        })
        .unwrap();
    }

    fn save(&mut self) -> Result<usize, DiskError> {
        disk::save(&mut self.project)
    }
}

#[test]
fn a_project_is_found_from_any_path_in_it() {
    let game = Game::new();
    for (start, is_file) in [
        ("", false),
        ("GameData", false),
        ("GameData/Tex/../Pawn", false),
        (IMP, true),
    ] {
        let (project, file) = disk::open(&game.at(start)).unwrap();
        assert_eq!(project.files().iter().count(), FILES.len());
        assert_eq!(file, project.files().find(IMP).filter(|_| is_file));
    }
    fs::write(game.at("Loose.cfg"), "name=Loose").unwrap();
    assert_eq!(
        disk::open(&game.at("Loose.cfg"))
            .unwrap()
            .0
            .files()
            .iter()
            .count(),
        1
    );
}

#[test]
fn only_changed_files_are_replaced_and_each_in_one_step() {
    let mut game = Game::new();
    // A hard link sees a write in place, and parts from a file that is replaced.
    fs::hard_link(game.at(IMP), game.at("imp")).unwrap();
    fs::hard_link(game.at(ORC), game.at("orc")).unwrap();
    game.speed_up(IMP);
    game.speed_up(ORC);
    game.project.undo().unwrap();
    assert_eq!(game.save().unwrap(), 1);
    assert_eq!(fs::read(game.at(IMP)).unwrap(), b"name=Imp\nspeed=2\n");
    assert_eq!(fs::read(game.at("imp")).unwrap(), b"name=Imp\nspeed=1\n");
    assert!(same_file::is_same_file(game.at(ORC), game.at("orc")).unwrap());
    assert_eq!(game.on_disk().len(), FILES.len() + 2);
    assert_eq!(game.save().unwrap(), 0);
}

#[test]
fn files_are_created_moved_and_deleted_only_by_a_save_and_undo_brings_them_back() {
    let mut game = Game::new();
    game.edit(TEXTURE, |edit, file| {
        edit.move_file(file, path("GameData/Art/b.png"))
    })
    .unwrap();
    game.edit(PACKAGE, |edit, file| edit.delete(file)).unwrap();
    game.edit(IMP, |edit, _| {
        edit.create(path("GameData/New.cfg"), b"name=New").map(drop)
    })
    .unwrap();
    assert_eq!(game.on_disk(), original());
    assert_eq!(game.save().unwrap(), 3);
    let names: Vec<String> = game.on_disk().into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        names,
        ["GameData/Art/b.png", "GameData/New.cfg", IMP, ORC, WIDE]
    );
    while game.project.undo().is_some() {}
    game.save().unwrap();
    assert_eq!(game.on_disk(), original());
}

#[test]
fn two_files_can_trade_places() {
    let mut game = Game::new();
    game.edit(IMP, |edit, file| {
        edit.move_file(file, path("GameData/Aside.cfg"))
    })
    .unwrap();
    game.edit(ORC, |edit, file| edit.move_file(file, path(IMP)))
        .unwrap();
    game.edit("GameData/Aside.cfg", |edit, file| {
        edit.move_file(file, path(ORC))
    })
    .unwrap();
    game.save().unwrap();
    assert_eq!(
        [IMP, ORC].map(|name| fs::read(game.at(name)).unwrap()),
        [FILES[1].1, FILES[0].1]
    );
}

#[test]
fn a_refused_edit_takes_back_its_earlier_changes() {
    let mut game = Game::new();
    let refusal = game.edit(IMP, |edit, file| {
        edit.delete(file)?;
        edit.create(path("GameData/Pawn/ORC.cfg"), b"").map(drop)
    });
    assert_eq!(refusal.unwrap_err().0, format!("{ORC} already exists"));
    assert_eq!(
        (
            game.project.files().unsaved().len(),
            game.project.undo_label()
        ),
        (0, None)
    );
}

#[test]
fn an_outside_change_stops_the_whole_save_unless_told_otherwise() {
    let mut game = Game::new();
    game.speed_up(IMP);
    game.speed_up(ORC);
    fs::write(game.at(ORC), "name=Ogre\n").unwrap();
    let before = game.on_disk();
    assert!(matches!(game.save(), Err(DiskError::ChangedOutside(found)) if found == path(ORC)));
    assert_eq!(game.on_disk(), before);
}

#[test]
fn packaged_and_utf16_files_are_named_and_never_overwritten() {
    let mut game = Game::new();
    for (name, reason) in [(PACKAGE, "packaged"), (WIDE, "UTF-16")] {
        let refusal = game
            .edit(name, |edit, file| {
                edit.splice(file, vec![Splice::insert(0, "x")])
            })
            .unwrap_err();
        assert!(
            refusal.0.contains(name) && refusal.0.contains(reason),
            "{refusal}"
        );
    }
    game.speed_up(IMP);
    fs::write(game.at(IMP), b"\xFF\xFEn\0").unwrap();
    let before = game.on_disk();
    let error = disk::save(&mut game.project).unwrap_err();
    assert!(error.to_string().contains("UTF-16"), "{error}");
    assert_eq!(game.on_disk(), before);
}

#[test]
fn a_file_past_the_limit_is_named_and_left_unread() {
    let game = Game::new();
    fs::File::create(game.at(IMP))
        .unwrap()
        .set_len((4 << 20) + 1)
        .unwrap();
    let (project, file) = disk::open_alone(&game.at(IMP)).unwrap();
    assert!(
        project
            .files()
            .get(file)
            .unwrap()
            .why_locked()
            .unwrap()
            .contains("4 MiB")
    );
}

#[test]
fn a_new_path_cannot_leave_the_project() {
    for name in [
        "../a.cfg",
        "/etc/a.cfg",
        "GameData/../../a.cfg",
        "GameData\\a.cfg",
        "C:/a.cfg",
        "GameData/NUL.cfg",
    ] {
        assert!(FilePath::new(name).is_err(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_modes_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut game = Game::new();
    fs::rename(game.at(IMP), game.at("real.cfg")).unwrap();
    symlink(game.at("real.cfg"), game.at(IMP)).unwrap();
    fs::set_permissions(game.at(IMP), fs::Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(game.at(ORC), fs::Permissions::from_mode(0o444)).unwrap();
    game.speed_up(IMP);
    game.speed_up(ORC);
    assert!(game.save().unwrap_err().to_string().contains("read-only"));
    assert_eq!(
        fs::read(game.at("real.cfg")).unwrap(),
        b"name=Imp\nspeed=1\n"
    );
    assert_eq!(fs::read(game.at(ORC)).unwrap(), b"name=Orc\n");
    assert_eq!(game.project.files().unsaved().len(), 2);

    game.project.undo().unwrap();
    game.save().unwrap();
    assert_eq!(
        fs::read(game.at("real.cfg")).unwrap(),
        b"name=Imp\nspeed=2\n"
    );
    assert_eq!(
        fs::metadata(game.at(IMP)).unwrap().permissions().mode() & 0o777,
        0o640
    );
}
