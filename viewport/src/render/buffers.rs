//! One geometry on the GPU, kept in step page by page.

use std::sync::Arc;

use three_d::{BufferDataType, Context, Program, VertexBuffer};

use crate::{Geometry, Vertex};

/// Where a page lies in the buffers. What it does not fill is triangles of no size.
struct Place {
    page: Arc<[Vertex]>,
    first: usize,
    room: usize,
}

pub(super) struct Buffers {
    places: Vec<Place>,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    texels: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<[u8; 4]>,
    edges_and_cutoffs: VertexBuffer<[u8; 4]>,
    glows_and_shadings: VertexBuffer<[u8; 4]>,
    pans: VertexBuffer<[i16; 2]>,
    joints: VertexBuffer<[u16; 4]>,
    weights: VertexBuffer<[u8; 4]>,
}

/// Fills the whole buffer from `places`, or only their part of it if they are not `all`.
fn upload<T: BufferDataType + Default>(
    buffer: &mut VertexBuffer<T>,
    places: &[Place],
    all: bool,
    read: impl Fn(&Vertex) -> T,
) {
    let mut data = Vec::with_capacity(places.iter().map(|place| place.room).sum());
    for place in places {
        let end = data.len() + place.room;
        data.extend(place.page.iter().map(&read));
        data.resize_with(end, T::default);
    }
    match places.first().filter(|_| !all) {
        // three-d takes this offset in bytes.
        Some(place) => buffer.fill_subset((place.first * size_of::<T>()) as u32, &data),
        None => buffer.fill(&data),
    }
}

impl Buffers {
    pub fn new(context: &Context) -> Self {
        Self {
            places: Vec::new(),
            positions: VertexBuffer::new(context),
            normals: VertexBuffer::new(context),
            texels: VertexBuffer::new(context),
            colors: VertexBuffer::new(context),
            edges_and_cutoffs: VertexBuffer::new(context),
            glows_and_shadings: VertexBuffer::new(context),
            pans: VertexBuffer::new(context),
            joints: VertexBuffer::new(context),
            weights: VertexBuffer::new(context),
        }
    }

    pub fn update(&mut self, geometry: &Geometry) {
        let pages = &geometry.pages;
        if pages.len() == self.places.len()
            && pages
                .iter()
                .zip(&self.places)
                .all(|(page, place)| page.len() <= place.room)
        {
            for (index, page) in pages.iter().enumerate() {
                if !Arc::ptr_eq(page, &self.places[index].page) {
                    self.places[index].page = page.clone();
                    self.upload(index..index + 1, false);
                }
            }
            return;
        }
        let mut end = 0;
        let place = |(index, page): (usize, &Arc<[Vertex]>)| {
            // The last page is where new things go, so it gets room to grow.
            let room = page.len()
                * if index + 1 == pages.len() && index > 0 {
                    2
                } else {
                    1
                };
            end += room;
            Place {
                page: page.clone(),
                first: end - room,
                room,
            }
        };
        self.places = pages.iter().enumerate().map(place).collect();
        self.upload(0..pages.len(), true);
    }

    fn upload(&mut self, range: std::ops::Range<usize>, all: bool) {
        let places = &self.places[range];
        upload(&mut self.positions, places, all, |vertex| {
            vertex.position.to_array()
        });
        upload(&mut self.normals, places, all, |vertex| {
            vertex.normal.to_array()
        });
        upload(&mut self.texels, places, all, |vertex| {
            vertex.texel.to_array()
        });
        upload(&mut self.colors, places, all, |vertex| vertex.color);
        upload(
            &mut self.edges_and_cutoffs,
            places,
            all,
            |&Vertex {
                 edges: [a, b, c],
                 cutoff,
                 ..
             }| { [a, b, c, cutoff] },
        );
        upload(
            &mut self.glows_and_shadings,
            places,
            all,
            |&Vertex {
                 glow: [r, g, b],
                 shading,
                 ..
             }| { [r, g, b, shading] },
        );
        upload(&mut self.pans, places, all, |vertex| vertex.pan);
        upload(&mut self.joints, places, all, |vertex| vertex.joints);
        upload(&mut self.weights, places, all, |vertex| vertex.weights);
    }

    pub fn vertex_count(&self) -> u32 {
        self.places
            .last()
            .map_or(0, |place| place.first + place.room) as u32
    }

    pub fn bind(&self, program: &Program) {
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("normal", &self.normals);
        program.use_vertex_attribute("texel", &self.texels);
        program.use_vertex_attribute("color", &self.colors);
        program.use_vertex_attribute("edgesAndCutoff", &self.edges_and_cutoffs);
        program.use_vertex_attribute("glowAndShading", &self.glows_and_shadings);
        program.use_vertex_attribute("pan", &self.pans);
        program.use_vertex_attribute("joints", &self.joints);
        program.use_vertex_attribute("weights", &self.weights);
    }
}
