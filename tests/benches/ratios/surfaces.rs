//! Painting every brush of a small world and of a large one.

use ozforge_core::Project;
use ozforge_core::ozone::surfacing::{Paint, Treatment, treat};

use crate::measure::{Table, secs};

const WORLD: &str = "GameData/Worlds/Field/World.ozone";
const TILE: &str = "GameData/Worlds/Field/oztex/tileset/floor.png";

pub fn run(table: &mut Table) {
    let [few, many] = [2000, 20_000].map(|count| {
        let text = crate::generated::brushes(count);
        let tile = include_bytes!("../../../core/tileset/01_floor.png");
        let project = Project::in_memory([(WORLD, text.as_bytes()), (TILE, &tile[..])]).unwrap();
        let files = project.files();
        let [world, tile] = [WORLD, TILE].map(|path| files.find(path).unwrap());
        let entries = files.get(world).unwrap().world().unwrap().entries();
        let ids: Vec<_> = entries.iter().map(|entry| entry.id).collect();
        secs(|| treat(files, world, &ids, Treatment::Paint(Paint::of(tile), None)).unwrap())
    });
    table.at_most("Painting 20,000 brushes over 2,000", many / few, 13.0);
}
