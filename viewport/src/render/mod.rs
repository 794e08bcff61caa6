//! Draws a [`DrawList`] with OpenGL, off screen, and lays the picture into the window.

mod buffers;
mod uniforms;

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::sync::Arc;

use glam::{Mat3, Vec3};
use ozforge_core::monster::MAX_BONES;
use three_d::context::HasContext;
use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, CoreError, DepthTest,
    Interpolation, Program, RenderStates, RenderTarget, RenderTargetMultisample, ScissorBox,
    Texture2D, Texture2DArray, TextureDataType, Viewport, Wrapping, WriteMask,
};

use crate::{Batch, DrawList, Grid, Layers, Lens, Pass};
use buffers::Buffers;
use uniforms::{use_lens, use_lighting, use_mat4, use_vec3, use_vec4};

const SAMPLES_PER_PIXEL: u32 = 4;

const OVER: Blend = Blend::Enabled {
    source_rgb_multiplier: BlendMultiplierType::SrcAlpha,
    source_alpha_multiplier: BlendMultiplierType::One,
    destination_rgb_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
    destination_alpha_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
    rgb_equation: BlendEquationType::Add,
    alpha_equation: BlendEquationType::Add,
};

pub struct Renderer {
    context: Context,
    surface: Program,
    grid: Program,
    composite: Program,
    joints: Texture2D,
    /// The first is empty.
    pictures: Vec<Pictures>,
    buffers: HashMap<u64, Buffers>,
    /// By where they are in the window.
    canvases: HashMap<[i32; 4], Canvas>,
    frame: u64,
    draw_secs: Option<f32>,
}

/// A texture array, and the layers that it was filled from.
struct Pictures {
    array: Texture2DArray,
    layers: Layers,
}

/// The off-screen picture of one view.
struct Canvas {
    samples: RenderTargetMultisample<[u8; 4], f32>,
    picture: Texture2D,
    /// What the picture shows. While that holds, a frame costs one textured triangle.
    list: Option<Arc<DrawList>>,
    /// The last frame that it was shown in.
    frame: u64,
}

fn texture<T: TextureDataType>(context: &Context, width: u32, height: u32) -> Texture2D {
    let nearest = Interpolation::Nearest;
    let clamp = Wrapping::ClampToEdge;
    Texture2D::new_empty::<T>(context, width, height, nearest, nearest, None, clamp, clamp)
}

fn pictures(context: &Context, layers: &Layers) -> Pictures {
    let smooth = Interpolation::Linear;
    let repeat = Wrapping::Repeat;
    let depth = layers.0.len().max(1) as u32;
    let side = layers
        .0
        .first()
        .map_or(1, |pixels| pixels.len().isqrt() as u32);
    let mipmap = Some(three_d::Mipmap::default());
    let array = Texture2DArray::new_empty::<[u8; 4]>(
        context, side, side, depth, smooth, smooth, mipmap, repeat, repeat,
    );
    let texels: Vec<_> = layers.0.iter().map(|pixels| &pixels[..]).collect();
    array.fill(&texels);
    Pictures {
        array,
        layers: layers.clone(),
    }
}

fn states(pass: Pass) -> RenderStates {
    let depth_test = if pass == Pass::Hidden {
        DepthTest::Greater
    } else {
        DepthTest::LessOrEqual
    };
    match pass {
        Pass::Solid => RenderStates::default(),
        _ => RenderStates {
            write_mask: WriteMask::COLOR,
            blend: OVER,
            depth_test,
            ..RenderStates::default()
        },
    }
}

impl Renderer {
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        let program = |vertex, fragment| Program::from_source(&context, vertex, fragment);
        Ok(Self {
            surface: program(include_str!("surface.vert"), include_str!("surface.frag"))?,
            grid: program(include_str!("grid.vert"), include_str!("grid.frag"))?,
            composite: program(include_str!("screen.vert"), include_str!("composite.frag"))?,
            joints: texture::<[f32; 4]>(&context, 4 * MAX_BONES as u32, 1),
            pictures: vec![pictures(&context, &Layers::default())],
            buffers: HashMap::new(),
            canvases: HashMap::new(),
            frame: 0,
            draw_secs: None,
            context,
        })
    }

    /// Frees the pictures of the views that the frame before did not show.
    pub fn begin_frame(&mut self, frame: u64) {
        if frame != self.frame {
            self.canvases.retain(|_, canvas| canvas.frame == self.frame);
            self.frame = frame;
        }
    }

    /// `area` and `clip` are left, bottom, width and height, in the window's pixels.
    pub fn draw(
        &mut self,
        list: &Arc<DrawList>,
        area: [i32; 4],
        clip: [i32; 4],
        window_size: [u32; 2],
    ) {
        let [x, y, width, height] = area;
        let viewport = Viewport {
            x,
            y,
            width: width.max(1) as u32,
            height: height.max(1) as u32,
        };
        let mut canvas = self.canvases.remove(&area).unwrap_or_else(|| Canvas {
            samples: RenderTargetMultisample::new(
                &self.context,
                viewport.width,
                viewport.height,
                SAMPLES_PER_PIXEL,
            ),
            picture: texture::<[u8; 4]>(&self.context, viewport.width, viewport.height),
            list: None,
            frame: 0,
        });
        let is_stale = canvas.list.as_ref() != Some(list);
        canvas.list = Some(list.clone());
        canvas.frame = self.frame;

        if is_stale {
            self.redraw(
                &canvas,
                list,
                Viewport::new_at_origo(viewport.width, viewport.height),
            );
        }

        let [x, y, width, height] = clip;
        let scissor = ScissorBox {
            x,
            y,
            width: width.max(0) as u32,
            height: height.max(0) as u32,
        };
        let window = RenderTarget::screen(&self.context, window_size[0], window_size[1]);
        let Ok(_) = window.write_partially(scissor, || {
            self.draw_over_background(&canvas.picture, list, viewport);
            Ok::<_, Infallible>(())
        });
        self.canvases.insert(area, canvas);
    }

    fn redraw(&mut self, canvas: &Canvas, list: &DrawList, viewport: Viewport) {
        self.upload(list);

        let started = std::time::Instant::now();
        let transparent = ClearState::color_and_depth(0.0, 0.0, 0.0, 0.0, 1.0);
        let Ok(samples) = canvas.samples.clear(transparent).write(|| {
            self.draw_scene(list, viewport);
            Ok::<_, Infallible>(())
        });
        samples.resolve_color_to(&canvas.picture.as_color_target(None));

        self.draw_secs = None;
        if list.is_timed {
            // SAFETY: the context is current in a paint callback.
            unsafe { self.context.finish() };
            self.draw_secs = Some(started.elapsed().as_secs_f32());
        }
    }

    fn draw_over_background(&self, picture: &Texture2D, list: &DrawList, viewport: Viewport) {
        let program = &self.composite;
        let [top, bottom] = list.background;
        program.use_texture("picture", picture);
        use_vec3(program, "top", top);
        use_vec3(program, "bottom", bottom);

        let states = RenderStates {
            depth_test: DepthTest::Always,
            write_mask: WriteMask::COLOR,
            ..RenderStates::default()
        };
        self.draw_unbuffered(program, states, viewport, 3);
    }

    /// How long the latest picture took, if its list was timed.
    pub fn draw_secs(&self) -> Option<f32> {
        self.draw_secs
    }

    /// Also frees the buffers of whatever no view draws any more.
    fn upload(&mut self, list: &DrawList) {
        let other_lists = self.canvases.values().filter_map(|it| it.list.as_deref());
        let drawn: Vec<&Batch> = other_lists
            .chain([list])
            .flat_map(|it| &it.batches)
            .collect();
        let geometries: HashSet<u64> = drawn.iter().map(|batch| batch.geometry.id()).collect();
        self.buffers.retain(|id, _| geometries.contains(id));
        self.pictures.retain(|held| {
            held.layers.0.is_empty() || drawn.iter().any(|batch| batch.pictures == held.layers)
        });

        for batch in &list.batches {
            if self.pictures_of(batch).is_none() {
                self.pictures.push(pictures(&self.context, &batch.pictures));
            }
        }
        for Batch { geometry, .. } in &list.batches {
            self.buffers
                .entry(geometry.id())
                .or_insert_with(|| Buffers::new(&self.context))
                .update(geometry);
        }
    }

    fn pictures_of(&self, batch: &Batch) -> Option<&Pictures> {
        self.pictures.iter().find(|it| it.layers == batch.pictures)
    }

    fn draw_scene(&self, list: &DrawList, viewport: Viewport) {
        let draw_pass = |pass| {
            let batches = list.batches.iter().filter(|batch| batch.pass == pass);
            for batch in batches {
                self.draw_batch(batch, list, viewport);
            }
        };
        use_lighting(&self.surface, list);
        draw_pass(Pass::Solid);
        draw_pass(Pass::Sky);
        if let Some(grid) = &list.grid {
            self.draw_grid(grid, &list.lens, viewport);
        }
        draw_pass(Pass::Glass);
        draw_pass(Pass::Hidden);
    }

    fn draw_batch(&self, batch: &Batch, list: &DrawList, viewport: Viewport) {
        let Some(buffers) = self.buffers.get(&batch.geometry.id()) else {
            return;
        };
        if buffers.vertex_count() == 0 {
            return;
        }

        let program = &self.surface;
        let look = batch.look;
        let lens = &list.lens;
        if !batch.joints.is_empty() {
            let mut columns: Vec<[f32; 4]> = batch
                .joints
                .iter()
                .flat_map(|joint| joint.to_cols_array_2d())
                .collect();
            columns.resize(4 * MAX_BONES, [0.0; 4]);
            self.joints.fill(&columns);
        }

        use_lens(program, lens);
        let pictures = self.pictures_of(batch).unwrap_or(&self.pictures[0]);
        program.use_texture_array("pictures", &pictures.array);
        program.use_texture("jointMatrices", &self.joints);
        use_mat4(program, "place", batch.place);
        program.use_uniform("isSky", i32::from(batch.pass == Pass::Sky));
        program.use_uniform("isSkinned", i32::from(!batch.joints.is_empty()));

        // Translucent faces are lifted toward the eye, so that they do not flicker on solid ones.
        let is_solid = batch.pass <= Pass::Sky;
        let lift = if is_solid {
            0.0
        } else {
            0.002 * lens.camera.distance / lens.depth(lens.camera.pivot)
        };
        let edge_points = if is_solid { 1.1 } else { 1.25 };
        program.use_uniform("lift", lift);
        program.use_uniform(
            "edgePixels",
            edge_points * viewport.width as f32 / lens.size.x,
        );

        use_vec4(program, "tint", look.tint);
        program.use_uniform("edgeBrightness", look.edge_brightness);
        program.use_uniform("edgeAlpha", look.edge_alpha);
        program.use_uniform("metal", look.metal);
        program.use_uniform("glow", look.glow);

        buffers.bind(program);
        program.draw_arrays(states(batch.pass), viewport, buffers.vertex_count());
    }

    fn draw_grid(&self, grid: &Grid, lens: &Lens, viewport: Viewport) {
        let program = &self.grid;
        use_lens(program, lens);

        // The shader draws on Y = 0, so the axis that the grid faces is swapped with Y.
        let facing = if lens.camera.is_flat {
            lens.view.row(2).truncate().abs().max_position()
        } else {
            1
        };
        let axes = [[1, 0, 2], [0, 1, 2], [0, 2, 1]][facing];
        let plane = Mat3::from_cols(
            Vec3::AXES[axes[0]],
            Vec3::AXES[axes[1]],
            Vec3::AXES[axes[2]],
        );
        let mut eye = plane * lens.camera.eye();
        if lens.camera.is_flat {
            eye.y = 0.0;
        }

        program.use_uniform("plane", three_d::Mat3::from(plane.to_cols_array_2d()));
        use_vec3(program, "eye", eye);
        program.use_uniform("reach", grid.reach);
        program.use_uniform("spacing", grid.spacing);
        use_vec4(program, "color", grid.color);
        use_vec3(program, "xColor", grid.axis_colors[axes[0]]);
        use_vec3(program, "zColor", grid.axis_colors[axes[2]]);

        let depth_test = if lens.camera.is_flat {
            DepthTest::Always
        } else {
            DepthTest::LessOrEqual
        };
        let states = RenderStates {
            depth_test,
            ..states(Pass::Glass)
        };
        self.draw_unbuffered(program, states, viewport, 6);
    }

    /// For shaders that make their own vertices.
    fn draw_unbuffered(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        count: u32,
    ) {
        // OpenGL draws nothing without a vertex array, and three-d binds its own only for attributes.
        // SAFETY: the context is current in a paint callback, and the array is unbound before it is deleted.
        unsafe {
            let Ok(array) = self.context.create_vertex_array() else {
                return;
            };
            self.context.bind_vertex_array(Some(array));
            program.draw_arrays(states, viewport, count);
            self.context.delete_vertex_array(array);
        }
    }
}
