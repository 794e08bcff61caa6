//! The shader programs. Each is compiled when it is first needed, since that takes long in software.

use std::cell::OnceCell;

use ozforge_core::ozone::lighting::MAX_LIGHTS;
use three_d::context::HasContext;
use three_d::{Context, DepthTest, Program, RenderStates, Viewport, WriteMask};

#[derive(Clone, Copy)]
pub(super) enum Shader {
    Even,
    EvenWithMaps,
    Game,
    GameWithMaps,
    Lit,
    LitWithPicture,
    LitWithMaps,
    Shadow,
    CutShadow,
    Penumbra,
    Floor,
    Grid,
    Bright,
    Blur,
    Grade,
    Composite,
}

impl Shader {
    const COUNT: usize = Self::Composite as usize + 1;

    /// The vertex shader's text, and the fragment shader's.
    fn sources(self) -> (&'static str, String) {
        let surface = |defines: &str, main: &str| {
            let shared = concat!(include_str!("atlas.glsl"), include_str!("inputs.glsl"));
            let fragment = format!("#define MAX_LIGHTS {MAX_LIGHTS}\n{defines}\n{shared}{main}");
            (include_str!("surface.vert"), fragment)
        };
        let screen = |fragment: &str| (include_str!("screen.vert"), fragment.to_owned());
        let lit = concat!(
            include_str!("coverage.glsl"),
            include_str!("lights.glsl"),
            include_str!("lit.frag")
        );
        let shadow = concat!(include_str!("coverage.glsl"), include_str!("shadow.frag"));
        match self {
            Self::Even => surface("", include_str!("even.frag")),
            Self::EvenWithMaps => surface("#define HAS_MAPS", include_str!("even.frag")),
            Self::Game => surface("", include_str!("game.frag")),
            Self::GameWithMaps => surface("#define HAS_MAPS", include_str!("game.frag")),
            Self::Lit => surface("", lit),
            Self::LitWithPicture => surface("#define HAS_PICTURE", lit),
            Self::LitWithMaps => surface("#define HAS_PICTURE\n#define HAS_MAPS", lit),
            Self::Shadow => surface("", shadow),
            Self::CutShadow => surface("#define HAS_PICTURE", shadow),
            Self::Penumbra => screen(include_str!("penumbra.frag")),
            Self::Floor => (
                include_str!("floor.vert"),
                include_str!("floor.frag").to_owned(),
            ),
            Self::Grid => (
                include_str!("grid.vert"),
                include_str!("grid.frag").to_owned(),
            ),
            Self::Bright => screen(include_str!("bright.frag")),
            Self::Blur => screen(include_str!("blur.frag")),
            Self::Grade => screen(include_str!("grade.frag")),
            Self::Composite => screen(include_str!("composite.frag")),
        }
    }
}

/// Why the driver would not compile a shader.
pub type ShaderFault = std::io::Error;

pub(super) struct Programs {
    context: Context,
    compiled: [OnceCell<Result<Program, String>>; Shader::COUNT],
}

impl Programs {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            compiled: Default::default(),
        }
    }

    pub fn get(&self, shader: Shader) -> Result<&Program, ShaderFault> {
        let compiled = self.compiled[shader as usize].get_or_init(|| {
            let (vertex, fragment) = shader.sources();
            Program::from_source(&self.context, vertex, &fragment)
                .map_err(|error| error.to_string())
        });
        compiled
            .as_ref()
            .map_err(|cause| ShaderFault::other(cause.clone()))
    }

    /// Runs a program of `screen.vert` on every pixel of the viewport.
    pub fn cover(&self, program: &Program, viewport: Viewport) {
        let states = RenderStates {
            depth_test: DepthTest::Always,
            write_mask: WriteMask::COLOR,
            ..RenderStates::default()
        };
        self.draw_unbuffered(program, states, viewport, 3);
    }

    /// For shaders that make their own vertices.
    pub fn draw_unbuffered(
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
