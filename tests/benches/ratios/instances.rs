//! Refusing a GLB that draws one large mesh thousands of times.

use ozforge_core::job::Progress;
use ozforge_core::model::Model;
use ozforge_tests::models::Column;

use crate::measure::{Table, peak_bytes, secs};

/// Ten rings make 1,000 triangles and 34 kB.
fn glb(rings: usize, instances: usize) -> Vec<u8> {
    let mut column = Column::new(rings);
    column.draw_many_times(instances);
    column.glb()
}

fn refuse(glb: &[u8]) {
    let mut beside = |name: &str| panic!("it asks for {name}");
    let refusal = Model::read("a.glb", glb, &mut beside, &Progress::default()).unwrap_err();
    assert!(
        refusal.0.contains("limit of 5000000 triangles"),
        "{refusal}"
    );
}

pub fn run(table: &mut Table) {
    let [small, large] = [glb(110, 1900), glb(1100, 19_000)];
    table.ratio_at_most(
        "Refusing a 4 MB GLB of 19,000 instances, over a tenth of both",
        secs(|| refuse(&large)),
        secs(|| refuse(&small)),
        12.0,
    );
    table.at_most(
        "Its peak heap, over the size of the file",
        peak_bytes(|| refuse(&large)) as f64 / large.len() as f64,
        6.0,
    );
}
