//! Importing a model, and scrubbing through its clips.

use std::hint::black_box;
use std::path::Path;

use egui::Key;
use ozforge_core::job::Progress;
use ozforge_core::monster::import::{Plan, Source};
use ozforge_core::{Project, disk, starter};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

fn import(project: &mut Project, path: &Path) {
    let source = Source::read(path, &Progress::default()).unwrap();
    let plan = Plan::propose(&source.model, source.file_name());
    project
        .edit("Import", &[], |edit| source.import(edit, &plan).map(drop))
        .unwrap();
}

fn read_every_accessor(path: &Path) {
    use gltf::accessor::{Item, Iter};
    fn read<T: Item>(accessor: gltf::Accessor<'_>, blob: Option<&[u8]>) {
        black_box(
            Iter::<T>::new(accessor, |_| blob)
                .unwrap()
                .collect::<Vec<_>>(),
        );
    }
    let model = gltf::Gltf::from_slice(&std::fs::read(path).unwrap()).unwrap();
    for accessor in model.accessors() {
        let read = match accessor.size() {
            2 => read::<u16>,
            4 => read::<f32>,
            8 => read::<[f32; 2]>,
            12 => read::<[f32; 3]>,
            16 => read::<[f32; 4]>,
            _ => read::<[[f32; 4]; 4]>,
        };
        read(accessor, model.blob.as_deref());
    }
}

pub fn run(table: &mut Table) {
    let [few, many] = [50, 500].map(|rings| {
        let scratch = Scratch::blank();
        let mut column = Column::new(rings);
        column.json["animations"]
            .as_array_mut()
            .unwrap()
            .truncate(1);
        disk::create(&scratch.root(), &starter::empty()).unwrap();
        column.write(&scratch, "art");
        let mut project = disk::open(&scratch.root()).unwrap().0;
        import(&mut project, &scratch.path("art/column.gltf"));
        disk::save(&mut project).unwrap();
        let mut editor = Windowless::open(
            &scratch,
            Some(scratch.path("GameData/Monsters/column.monster.ron")),
        );
        editor.find(&format!("Near triangles: {} of 50000", rings * 100));
        secs(|| editor.press(Key::Period))
    });
    table.at_most(
        "A scrubbed frame at 50,000 triangles over 5,000",
        many / few,
        2.0,
    );
    if table.has_corpus("Importing Knight") {
        let knight = ozforge_tests::corpus().join("models/Knight.glb");
        let ratio = secs(|| import(&mut Project::default(), &knight))
            / secs(|| read_every_accessor(&knight));
        table.at_most(
            "Importing Knight over reading it with the gltf crate",
            ratio,
            3.0,
        );
    }
}
