//! The icon and colour of each kind of world line.

use egui::{Color32, ImageSource, include_image};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::Kind;

use crate::theme::hue;

pub(super) struct Looks {
    /// For the viewport.
    pub image: ImageSource<'static>,
    /// For lists.
    pub glyph: &'static str,
    pub color: Color32,
}

macro_rules! looks {
    ($kind:expr; $($($name:ident)|+ => $file:literal $glyph:ident $color:ident,)*) => {
        match $kind {
            $($(Kind::$name)|+ => Looks {
                image: include_image!(concat!("../../../icons/", $file, ".svg")),
                glyph: icon::$glyph,
                color: hue::$color,
            },)*
        }
    };
}

pub(super) fn of(kind: Kind) -> Looks {
    looks! { kind;
        Box | Plane => "brush" CUBE GREY,
        Cylinder => "brush" CYLINDER GREY,
        Sphere => "brush" SPHERE GREY,
        Pyramid => "brush" TRIANGLE GREY,
        Skybox => "sky" CLOUD SKY,
        Heightmap => "terrain" MOUNTAINS GREY,
        PlayerStart => "playerstart" PERSON SKY,
        Npc => "npc" SKULL VERMILION,
        Pickup => "pickup" COINS GREEN,
        Trigger => "trigger" LIGHTNING ORANGE,
        Portal => "portal" SIGN_IN PURPLE,
        Zone => "zone" BOUNDING_BOX SKY,
        PointLight => "light" LIGHTBULB YELLOW,
        SpotLight => "spot" FLASHLIGHT YELLOW,
        Sun => "sun" SUN YELLOW,
        StaticMesh | SkeletalMesh => "mesh" TREE_EVERGREEN GREY,
        PathNode => "pathnode" PATH BLUE,
        LevelInfo => "level" INFO GREY,
        Weather | ParticleEmitter => "particles" SPARKLE PURPLE,
        WindZone => "wind" WIND GREEN,
        SoundEmitter => "sound" SPEAKER_HIGH BLUE,
        Door => "door" DOOR GREY,
    }
}

pub(super) fn color_of(kind: Kind) -> [u8; 3] {
    let [red, green, blue, _] = of(kind).color.to_array();
    [red, green, blue]
}
