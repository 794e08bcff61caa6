//! A monster in the viewport: its skinned body, its volumes and the gizmo that moves them.

mod body;
mod finish;
mod gizmo;
mod ribbon;
mod trails;
mod volumes;

pub use body::{Bodies, element_under};
pub use gizmo::{Gizmo, GizmoMode, GizmoSetup, GizmoShape};
pub use ribbon::ribbon;
pub use trails::{Dot, Tracer, Trails};
pub use volumes::{fill, outline};
