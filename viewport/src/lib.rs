//! Cameras, picking, drags and drawing. Everything but the [`Renderer`] runs with no window: a panel
//! handles input, and hands the paint callback a plain [`DrawList`].

mod camera;
mod cover;
mod draw;
mod model;
pub mod monster;
mod render;
mod stage;
pub mod world;

pub use camera::{Camera, FIELD_OF_VIEW, GAME_FIELD_OF_VIEW, Lens, Ray};
pub use cover::Cover;
pub use draw::{Batch, DrawList, Geometry, Grid, Layers, Look, Maps, Pass, Vertex};
pub use render::Renderer;
pub use stage::{Floor, Material};
