//! One geometry on the GPU, kept in step page by page.

use std::sync::Arc;

use three_d::{BufferDataType, Context, Program, VertexBuffer};

use crate::{Geometry, Vertex};

/// Where a page lies in the buffers. Its spare capacity holds triangles of no size, which draw nothing.
struct Region {
    page: Arc<[Vertex]>,
    first: usize,
    capacity: usize,
}

pub(super) struct Buffers {
    regions: Vec<Region>,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    texels: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<[u8; 4]>,
    edges_and_cutoffs: VertexBuffer<[u8; 4]>,
    glows_and_shadings: VertexBuffer<[u16; 4]>,
    maps: VertexBuffer<[u16; 4]>,
    pans: VertexBuffer<[i16; 2]>,
    joints: VertexBuffer<[u16; 4]>,
    weights: VertexBuffer<[u8; 4]>,
}

/// Writes `regions` into the buffer. With `is_whole`, they replace all that it held.
fn upload<T: BufferDataType + Default>(
    buffer: &mut VertexBuffer<T>,
    regions: &[Region],
    is_whole: bool,
    read: impl Fn(&Vertex) -> T,
) {
    let mut data = Vec::with_capacity(regions.iter().map(|region| region.capacity).sum());
    for region in regions {
        let end = data.len() + region.capacity;
        data.extend(region.page.iter().map(&read));
        data.resize_with(end, T::default);
    }

    match regions.first() {
        // three-d takes this offset in bytes.
        Some(region) if !is_whole => {
            buffer.fill_subset((region.first * size_of::<T>()) as u32, &data)
        }
        _ => buffer.fill(&data),
    }
}

/// Puts the pages one after another.
fn lay_out(pages: &[Arc<[Vertex]>]) -> Vec<Region> {
    let mut regions = Vec::with_capacity(pages.len());
    let mut first = 0;
    for (index, page) in pages.iter().enumerate() {
        // The last of several pages is where new things go, so it gets room to grow.
        let may_grow = index > 0 && index + 1 == pages.len();
        let capacity = if may_grow { 2 * page.len() } else { page.len() };
        regions.push(Region {
            page: page.clone(),
            first,
            capacity,
        });
        first += capacity;
    }
    regions
}

impl Buffers {
    pub fn new(context: &Context) -> Self {
        Self {
            regions: Vec::new(),
            positions: VertexBuffer::new(context),
            normals: VertexBuffer::new(context),
            texels: VertexBuffer::new(context),
            colors: VertexBuffer::new(context),
            edges_and_cutoffs: VertexBuffer::new(context),
            glows_and_shadings: VertexBuffer::new(context),
            maps: VertexBuffer::new(context),
            pans: VertexBuffer::new(context),
            joints: VertexBuffer::new(context),
            weights: VertexBuffer::new(context),
        }
    }

    pub fn update(&mut self, geometry: &Geometry) {
        let pages = &geometry.pages;
        if !self.has_room_for(pages) {
            self.regions = lay_out(pages);
            self.upload(0..pages.len(), true);
            return;
        }

        for (index, page) in pages.iter().enumerate() {
            if !Arc::ptr_eq(page, &self.regions[index].page) {
                self.regions[index].page = page.clone();
                self.upload(index..index + 1, false);
            }
        }
    }

    fn has_room_for(&self, pages: &[Arc<[Vertex]>]) -> bool {
        let mut pairs = pages.iter().zip(&self.regions);
        pages.len() == self.regions.len()
            && pairs.all(|(page, region)| page.len() <= region.capacity)
    }

    fn upload(&mut self, range: std::ops::Range<usize>, is_whole: bool) {
        let regions = &self.regions[range];
        upload(&mut self.positions, regions, is_whole, |vertex| {
            vertex.position.to_array()
        });
        upload(&mut self.normals, regions, is_whole, |vertex| {
            vertex.normal.to_array()
        });
        upload(&mut self.texels, regions, is_whole, |vertex| {
            vertex.texel.to_array()
        });
        upload(&mut self.colors, regions, is_whole, |vertex| vertex.color);
        upload(&mut self.edges_and_cutoffs, regions, is_whole, |vertex| {
            let [a, b, c] = vertex.edges;
            [a, b, c, vertex.cutoff]
        });
        upload(&mut self.glows_and_shadings, regions, is_whole, |vertex| {
            let [red, green, blue] = vertex.glow;
            [red, green, blue, vertex.shading]
        });
        upload(
            &mut self.maps,
            regions,
            is_whole,
            |Vertex { maps, .. }| [maps.normal, maps.emissive, maps.normal_strength, 0],
        );
        upload(&mut self.pans, regions, is_whole, |vertex| vertex.pan);
        upload(&mut self.joints, regions, is_whole, |vertex| vertex.joints);
        upload(&mut self.weights, regions, is_whole, |vertex| {
            vertex.weights
        });
    }

    pub fn vertex_count(&self) -> u32 {
        self.regions
            .last()
            .map_or(0, |region| region.first + region.capacity) as u32
    }

    pub fn bind(&self, program: &Program) {
        bind(program, "position", &self.positions);
        bind(program, "normal", &self.normals);
        bind(program, "texel", &self.texels);
        bind(program, "color", &self.colors);
        bind(program, "edgesAndCutoff", &self.edges_and_cutoffs);
        bind(program, "glowAndShading", &self.glows_and_shadings);
        bind(program, "maps", &self.maps);
        bind(program, "pan", &self.pans);
        bind(program, "joints", &self.joints);
        bind(program, "weights", &self.weights);
    }
}

/// A driver drops the attributes that a program makes no use of.
fn bind<T: BufferDataType>(program: &Program, name: &str, buffer: &VertexBuffer<T>) {
    if program.requires_attribute(name) {
        program.use_vertex_attribute(name, buffer);
    }
}
