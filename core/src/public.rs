//! The public face of the crate. Programs outside rely on these paths, so they stay as they are
//! wherever the code behind them moves.

pub use crate::base::identity::unique;
pub use crate::base::{FileId, FilePath, ItemId, Refusal, Target};
pub use crate::format::document::why_not_text;
pub use crate::format::{Document, Format};
pub use crate::project::{Clash, Direction, Edit, Files, PreparedEdit, Project};
pub use crate::schema::{Fix, Harm, Problem, Rule, Severity};

pub mod alike {
    pub use crate::values::alike::{counterparts, preview_typed, resolve, set_on_peers};
}

pub mod asset {
    pub use crate::media::asset::Asset;
}

pub mod budget {
    pub use crate::base::budget::Meter;
}

pub mod changes {
    pub use crate::project::changes::{FileChange, Line, Mark, between, revert, unsaved};
}

pub mod clips {
    pub use crate::media::vertex_clips::{ClipFile, VertexClip, playing_clip};
}

pub mod complete {
    pub use crate::project::complete::{Completions, at, clips, values};
}

pub mod disk {
    pub use crate::project::disk::{
        DiskError, count_found_in, create, hold_unsaved, is_missing, locate, open, open_alone,
        read_at_most, read_package, relocate, save, save_as, unsaved_paths, write,
    };
}

pub mod draft {
    pub use crate::campaign::draft::{Draft, DraftSlot};
}

pub mod field {
    pub use crate::schema::field::{Field, Property, ValueKind, list_items};
}

pub mod folders {
    pub use crate::schema::folders::{GAME_DATA, MONSTERS, PACKAGES, monster_file, shortened};
}

pub mod highlight {
    pub use crate::format::highlight::{Role, line};
}

pub mod index {
    pub use crate::base::naming::unused_name;
    pub use crate::format::Reference;
    pub use crate::project::index::{Definition, Index, Symbol};
    pub use crate::schema::{NameKind, Namespace};
}

pub mod inspect {
    pub use crate::values::inspect::{blocker, losses, meaning};
}

pub mod job {
    pub use crate::base::job::{Job, Progress, contain};
}

pub mod library {
    pub use crate::campaign::library::{Shelf, check_folder, import, move_to, new_folder};
    pub use crate::project::disk::Incoming;
}

pub mod material {
    pub use crate::format::material::SurfaceMaterial;
    pub use crate::project::materials::BakedMaterial;
}

pub mod merge {
    pub use crate::base::merge::Side;
}

pub mod model {
    pub use crate::media::model::{
        Beside, Bone, Channel, Image, Mesh, Model, ModelClip, ModelMaterial, ModelPose, Node, Pbr,
        Transform, Wrap,
    };
}

pub mod number {
    pub use crate::base::number::{joined, shortest, snap, tidy, typed, typed_list, widen};
}

pub mod outside {
    pub use crate::project::outside::{
        Conflict, ConflictKind, PreparedReload, Reloaded, can_take_back, deleted_outside, reload,
        take_back,
    };
}

pub mod ozls {
    pub use crate::format::ozls::{Action, Def, DefSchema, MODES, def_key};
    pub use crate::schema::DefType;
    pub use crate::values::actions::set_action;
}

pub mod ozone {
    pub use crate::format::ozone::{
        Changes, Entry, Item, KINDS, Kind, LineKind, Snapshot, World, line_key,
    };

    pub mod arranging {
        pub use crate::world::arranging::{
            Array, Edge, Lines, aligned, distributed, extent, fitted, mirrored, moved, pivot,
            turned,
        };
    }

    pub mod building {
        pub use crate::world::alignment::Coverage;
        pub use crate::world::building::{Measures, Plan, Site, Spot};
    }

    pub mod carrying {
        pub use crate::world::carrying::{carried, portable, settled};
    }

    pub mod collision {
        pub use crate::world::collision::{overlap, solids};
    }

    pub mod effects {
        pub use crate::world::particles::{Particle, Particles};
        pub use crate::world::wind::Wind;
    }

    pub mod flags {
        pub use crate::format::ozone::flags::{
            AMBIENT_ONLY, BACKDROP, COLLISION_ONLY, FOGLESS, GLOW, MASKED, MULTIPLY, NO_COLLISION,
            PAN_U, PAN_V, SEE_THROUGH, SKY_WINDOW, TWO_SIDED, UNDRAWN, UNLIT,
        };
    }

    pub mod geometry {
        pub use crate::world::geometry::{Brush, Corner, Polygon, Solid};
    }

    pub mod grouping {
        pub use crate::format::ozone::{Group, Heading, Instance, Opening, Unit};
        pub use crate::world::grouping::{
            Gathering, add_group, group_of, group_with, rename, sound_world, ungroup,
        };
    }

    pub mod lighting {
        pub use crate::world::lighting::{
            Flare, Light, Lighting, MAX_LIGHTS, MAX_LIGHTS as MOST_LIGHTS, WorldLights,
        };
    }

    pub mod ops {
        pub use crate::world::ops::{
            add, as_text, delete, duplicate, items_in, paste, paste_moved, repeat, replace,
            set_alike, toggle_link,
        };
    }

    pub mod placing {
        pub use crate::campaign::painting::paint;
        pub use crate::campaign::placing::{is_drawn, likely_name, name_key, new_item, place};
    }

    pub mod prefabs {
        pub use crate::world::prefabs::{
            boxes, check_name, delete, instance_counts, instance_of, name_of, place, rename, reset,
            save, side_effect_of_update, thumbnail, untie, update_all,
        };
    }

    pub mod props {
        pub use crate::world::props::{
            Scatter, ScatterSettings, meshes_showing, rub_out, shape_collision,
        };
    }

    pub mod scenery {
        pub use crate::campaign::placing::fit_collision;
        pub use crate::world::animation::{Animation, Posture};
        pub use crate::world::scenery::{Activity, MaterialLayers, NpcLook, PickupLook, Scenery};
        pub use crate::world::textures::Textures;
    }

    pub mod surfacing {
        pub use crate::world::alignment::Mapping;
        pub use crate::world::painter::{Paint, Treated, Treatment, treat};
        pub use crate::world::pictures::picture_for;
        pub use crate::world::replacing::{Replacement, showing};
    }

    pub mod tileset {
        pub use crate::campaign::tileset::{
            add_copy, bare_name, remove, rename, reorder, replace, start,
        };
    }

    pub mod terrain {
        pub use crate::world::terrain::{
            BARE_COLOR, Effect, Ground, GroundPictures, Pigment, Stroke, Terrain, add, box_for,
            brightness,
        };
    }

    pub mod texturing {
        pub use crate::world::texturing::{Finish, Picture, Skin, paint, tileset};
    }
}

pub mod package {
    pub use crate::format::package::Package;
}

pub mod pawn {
    pub use crate::format::pawn::Pawn;
}

pub mod picture {
    pub use crate::media::picture::{Pixels, SIDE, multiply, pixel_at};
    pub use crate::media::raster::{Area, Raster};
    pub use crate::media::texture::{Level, Texture};
}

pub mod preview {
    pub use crate::values::preview::{Pending, Preview};
}

pub mod properties {
    pub use crate::values::properties::{line_of, of, preview, set};
}

pub mod recovery {
    pub use crate::project::recovery::{Abandoned, Recovery};
}

pub mod refactor {
    pub use crate::campaign::refactor::{
        delete, duplicate, finish_world_renames, rename, side_effects_of_rename,
    };
}

pub mod ron_text {
    pub use crate::format::ron_text::{Reading, read, rewrite, write};
}

pub mod rules {
    pub use crate::schema::rules::ALL;
}

pub mod scripting {
    pub use crate::campaign::scripting::binding::Binding;
    pub use crate::campaign::scripting::places::{NewPlace, PlaceId, PlaceKind, ScriptPlace};
    pub use crate::campaign::scripting::runners::{Runner, runners, world_running};
    pub use crate::campaign::scripting::statements::add_example;
    pub use crate::check::scripts::{Argument, Guide, TypedScript};
    pub use crate::project::script_offers::opcodes;
}

pub mod settings {
    pub use crate::format::settings::{Moved, PATH, Player, Settings, SilencedProblem, Sparring};
    pub use crate::project::settings::change;
}

pub mod space {
    pub use crate::base::space::{Bounds, to_file, to_view};
}

pub mod starter {
    pub use crate::campaign::new_world::empty;
    pub use crate::project::starter::game;
}

pub mod text {
    pub use crate::base::text::{
        LineIndex, Span, Splice, body_start, indent_unit, indentation, line_end, line_ending,
        line_start, lines, next_line_start,
    };
}

pub mod walk {
    pub use crate::play::walk::{
        Body, Controls, Exploration, Goal, Level, Move, Reach, Search, Trap, TrapKind, WayBack,
    };
}

/// What `ozforge_core::monster` holds besides its own. That name is also a layer's, which takes these in.
pub(crate) mod of_monster {
    pub use crate::check::monster::{Conformance, Failure, Verdict};
    pub use crate::format::monster::{
        Anatomy, Animation, Area, Asset, AssetKind, Attachment, Attack, Budgets, Collider,
        ColliderLayer, Contact, ContactShape, ContractError, Definition, Easing, Element,
        Exception, FacingLock, Interruptible, Joint, Key, Linked, Locomotion, Lod, MAX_BONES,
        MAX_BONES as MOST_BONES, Material, MeshRole, ModelFit, Monster, MonsterFile, MoveSet, Part,
        PartShape, Primitive, PrimitiveShape, Projectile, Rig, Socket, State, Stats, Step, Sway,
        Tier, VERSION,
    };
    pub use crate::format::monster::{BORROWED_CLIP, Difference};
    pub use crate::format::monster::{Channel, Cue, CueKind, Handles};
    pub use crate::monster::animate::reel::{frames_before, frames_to_micros};
    pub use crate::monster::animate::strip::Strip;
    pub use crate::monster::animate::{
        ActionId, AnimationHook, Clip, CueEvent, KeySpot, Layer, Moment, MonsterRig, Phase,
        PoseContext, Reel, Sample, SampleError, Sampler, Volume, VolumeShape,
    };
    pub use crate::monster::body::distant::DistantTier;
    pub use crate::monster::body::limbs::{Limb, LimbKind};
    pub use crate::monster::body::popping::{Lineup, Screen, SilhouetteErrors};
    pub use crate::monster::body::{Body, BodyMesh, Lods};
    pub use crate::monster::combat::escape::{Agility, Escape, EscapeMap, Evasion, Threat, WayOut};
    pub use crate::monster::combat::{Dummy, Flight, Swing, Touch};
    pub use crate::monster::edit::building::{Growth, Physique, Piece, Segment, Site};
    pub use crate::monster::edit::key_moves::KeyMove;
    pub use crate::monster::edit::swings::propose_marks;
    pub use crate::monster::edit::symmetry::symmetrically;
    pub use crate::monster::edit::{
        Addition, Marks, Nudge, Placed, Pose, PoseChannel, PoseValue, Posing, attach,
    };
    pub use crate::monster::frames::rotation_of;
    pub use crate::monster::generate::{Motion, Strike, StrikeKind, Style};

    pub mod arena {
        pub use crate::monster::combat::arena::{
            Arena, AttackRecord, Blow, Bot, Bout, BoutRecord, Challenger, DRAW_SECS, Event,
            Fighter, Happening, MAX_BOUTS, MAX_MONSTERS, Outcome, Record, Recording, Rules,
            Snapshot, Spar, Steering, Throw, Weapon,
        };
    }

    pub mod borrow {
        pub use crate::transfer::borrow::{Lender, Loan};
    }

    pub mod export {
        pub use crate::project::lookup::pawn_of;
        pub use crate::transfer::export::renewing::{is_export, npc_showing, renew_all};
        pub use crate::transfer::export::{to_engine, to_web_folder, web_losses};
    }

    pub mod import {
        pub use crate::transfer::import::{Plan, Source, from_pawn, joints_of};
    }

    pub mod variants {
        pub use crate::monster::edit::variants::{revert, source};
    }

    pub mod templates {
        pub use crate::monster::edit::templates::{ANATOMIES, check_free, create, import, text};
    }
}
