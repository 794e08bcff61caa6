//! Draws a [`DrawList`] with OpenGL, off screen, and lays the picture into the window.

mod atlas;
mod buffers;
mod grade;
mod passes;
mod places;
mod programs;
mod shadows;
mod staging;
mod uniforms;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ozforge_core::monster::MAX_BONES;
use three_d::context::HasContext;
use three_d::{
    ClearState, Context, CoreError, Interpolation, RenderTarget, RenderTargetMultisample,
    ScissorBox, Texture2D, TextureDataType, Viewport, Wrapping,
};

use crate::{Batch, DrawList, Layers};
use atlas::{Atlas, CoverAtlas};
use buffers::Buffers;
use grade::Grade;
use places::Places;
use programs::{Programs, Shader, ShaderFault};
use shadows::Shadows;
use staging::Staging;
use uniforms::use_vec3;

const SAMPLES_PER_PIXEL: u32 = 4;
/// Parts of the names of drivers that draw with no graphics card.
const SOFTWARE_DRIVERS: [&str; 3] = ["llvmpipe", "softpipe", "SwiftShader"];

pub struct Renderer {
    context: Context,
    is_software: bool,
    programs: Programs,
    joints: Texture2D,
    places: Places,
    /// Made when a stage is first drawn. Each picture of one fills it afresh.
    shadows: OnceCell<Shadows>,
    atlases: HashMap<Layers, Atlas>,
    covers: HashMap<u64, CoverAtlas>,
    buffers: HashMap<u64, Buffers>,
    /// By where they are in the window.
    canvases: HashMap<[i32; 4], Canvas>,
    frame: u64,
    is_rough: bool,
    draw_secs: Option<f32>,
}

/// The off-screen picture of one view.
struct Canvas {
    samples: RenderTargetMultisample<[u8; 4], f32>,
    picture: Texture2D,
    /// Made when the view is first graded.
    grade: Option<Grade>,
    /// What the picture shows. While that holds, a frame costs one textured triangle.
    list: Option<Arc<DrawList>>,
    /// The last frame that it was shown in.
    frame: u64,
}

impl Canvas {
    fn new(context: &Context, Viewport { width, height, .. }: Viewport, samples: u32) -> Self {
        Self {
            samples: RenderTargetMultisample::new(context, width, height, samples),
            picture: texture::<[u8; 4]>(context, width, height, Interpolation::Nearest),
            grade: None,
            list: None,
            frame: 0,
        }
    }
}

fn texture<T: TextureDataType>(
    context: &Context,
    width: u32,
    height: u32,
    filter: Interpolation,
) -> Texture2D {
    let clamp = Wrapping::ClampToEdge;
    Texture2D::new_empty::<T>(context, width, height, filter, filter, None, clamp, clamp)
}

impl Renderer {
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        // SAFETY: the context is current in a paint callback.
        let driver = unsafe { context.get_parameter_string(three_d::context::RENDERER) };
        Ok(Self {
            is_software: SOFTWARE_DRIVERS.iter().any(|name| driver.contains(name)),
            programs: Programs::new(&context),
            joints: texture::<[f32; 4]>(&context, 4 * MAX_BONES as u32, 1, Interpolation::Nearest),
            places: Places::new(&context),
            shadows: OnceCell::new(),
            atlases: HashMap::new(),
            covers: HashMap::new(),
            buffers: HashMap::new(),
            canvases: HashMap::new(),
            frame: 0,
            is_rough: false,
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
    ) -> Result<(), ShaderFault> {
        let [x, y, width, height] = area;
        let viewport = Viewport {
            x,
            y,
            width: width.max(1) as u32,
            height: height.max(1) as u32,
        };
        // In software, smooth edges double the cost of a frame, which a moving world cannot afford.
        let is_hurried = self.is_software && list.clock_secs > 0.0;
        let canvas = self.canvases.remove(&area);
        self.is_rough = self.is_software && canvas.is_none();
        let samples = if is_hurried || self.is_rough {
            0
        } else {
            SAMPLES_PER_PIXEL
        };
        let canvas = canvas.filter(|it| it.samples.number_of_samples() == samples);
        let mut canvas = canvas.unwrap_or_else(|| Canvas::new(&self.context, viewport, samples));
        let is_stale = canvas.list.as_ref() != Some(list);
        canvas.list = Some(list.clone());
        canvas.frame = self.frame;
        let redrawn = if is_stale {
            self.redraw(&mut canvas, list)
        } else {
            Ok(())
        };

        let [x, y, width, height] = clip;
        let scissor = ScissorBox {
            x,
            y,
            width: width.max(0) as u32,
            height: height.max(0) as u32,
        };
        // This comes even after a fault, since it binds the window again for what egui paints next.
        let window = RenderTarget::screen(&self.context, window_size[0], window_size[1]);
        window.write_partially(scissor, || {
            self.draw_over_background(&canvas.picture, list, viewport)
        })?;
        redrawn?;
        self.canvases.insert(area, canvas);
        Ok(())
    }

    fn redraw(&mut self, canvas: &mut Canvas, list: &DrawList) -> Result<(), ShaderFault> {
        self.upload(list);

        let started = std::time::Instant::now();
        let Canvas {
            samples,
            picture,
            grade,
            ..
        } = canvas;
        let viewport = Viewport::new_at_origo(picture.width(), picture.height());
        // The game has nothing but black where there is no sky.
        let alpha = if list.lighting.is_some() { 1.0 } else { 0.0 };
        samples.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, alpha, 1.0));
        if let Some(floor) = &list.floor {
            let shadows = self.shadows.get_or_init(|| Shadows::new(&self.context));
            let staging = Staging::new(list, floor, shadows);
            self.cast_shadows(staging)?;
            samples.write(|| self.draw_stage(staging, viewport))?;
        } else {
            samples.write(|| self.draw_scene(list, viewport))?;
        }

        if list.lighting.is_some() && list.is_graded {
            let grade = grade.get_or_insert_with(|| Grade::new(&self.context, viewport));
            samples.resolve_color_to(&grade.scene.as_color_target(None));
            grade.make_bloom(&self.programs)?;
            // It goes back over the scene's depth, behind which the marks are then hidden.
            samples.write(|| grade.draw(&self.programs, viewport))?;
        }
        samples.write(|| self.draw_marks(list, viewport))?;
        samples.resolve_color_to(&picture.as_color_target(None));

        self.draw_secs = None;
        if list.is_timed {
            // SAFETY: the context is current in a paint callback.
            unsafe { self.context.finish() };
            self.draw_secs = Some(started.elapsed().as_secs_f32());
        }
        Ok(())
    }

    fn draw_over_background(
        &self,
        picture: &Texture2D,
        list: &DrawList,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        let program = self.programs.get(Shader::Composite)?;
        let [top, bottom] = list.background;
        program.use_texture("picture", picture);
        use_vec3(program, "top", top);
        use_vec3(program, "bottom", bottom);
        self.programs.cover(program, viewport);
        Ok(())
    }

    /// Whether one more frame would smooth the edges of the view that was just drawn. In software a
    /// view that has just opened or changed its size goes without, so as to show sooner.
    pub fn is_rough(&self) -> bool {
        self.is_rough
    }

    /// How long the latest picture took, if its list was timed.
    pub fn draw_secs(&self) -> Option<f32> {
        self.draw_secs
    }

    /// Also frees the buffers and pictures of whatever no view draws any more.
    fn upload(&mut self, list: &DrawList) {
        let other_lists = self.canvases.values().filter_map(|it| it.list.as_deref());
        let drawn: Vec<&Batch> = other_lists
            .chain([list])
            .flat_map(|it| &it.batches)
            .collect();
        let geometries: HashSet<u64> = drawn.iter().map(|batch| batch.geometry.id()).collect();
        let pictures: HashSet<&Layers> = drawn.iter().map(|batch| &batch.pictures).collect();
        self.buffers.retain(|id, _| geometries.contains(id));
        self.atlases.retain(|layers, _| pictures.contains(layers));
        let covers: HashSet<u64> = drawn
            .iter()
            .filter_map(|it| Some(it.cover.as_ref()?.id))
            .collect();
        self.covers.retain(|id, _| covers.contains(id));

        for cover in list.batches.iter().filter_map(|it| it.cover.as_ref()) {
            self.covers
                .entry(cover.id)
                .or_insert_with(|| CoverAtlas::new(&self.context, cover))
                .update(&self.context, cover);
        }

        for Batch {
            geometry, pictures, ..
        } in &list.batches
        {
            self.atlases
                .entry(pictures.clone())
                .or_insert_with(|| Atlas::new(&self.context, pictures));
            self.buffers
                .entry(geometry.id())
                .or_insert_with(|| Buffers::new(&self.context))
                .update(geometry);
        }
    }
}
