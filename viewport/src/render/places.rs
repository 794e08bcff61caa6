//! The places of one batch's copies, on the GPU.

use std::cell::RefCell;

use three_d::{Context, InstanceBuffer, Program};

use crate::Batch;

/// As `surface.vert` has them.
const COLUMN_NAMES: [&str; 4] = ["placeX", "placeY", "placeZ", "placeW"];

pub(super) struct Places {
    columns: RefCell<[InstanceBuffer<[f32; 4]>; 4]>,
}

impl Places {
    pub fn new(context: &Context) -> Self {
        Self {
            columns: RefCell::new(COLUMN_NAMES.map(|_| InstanceBuffer::new(context))),
        }
    }

    pub fn bind(&self, program: &Program, batch: &Batch) {
        for (index, buffer) in self.columns.borrow_mut().iter_mut().enumerate() {
            let column: Vec<[f32; 4]> = batch.places().map(|it| it.col(index).into()).collect();
            buffer.fill(&column);
            program.use_instance_attribute(COLUMN_NAMES[index], buffer);
        }
    }
}
