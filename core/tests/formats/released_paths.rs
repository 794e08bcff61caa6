//! Every public path of the release b8089ed. This compiles only while they all lead somewhere.

#![allow(unused_imports)]

mod root {
    use ozforge_core::{
        Document, Edit, FileId, FilePath, Files, Fix, Format, ItemId, Problem, Project, Refusal,
        Rule, Severity, Target, asset, budget, campaign, changes, check, complete, disk, field,
        highlight, index, inspect, job, merge, model, monster, number, outside, ozls, ozone, pawn,
        picture, play, preview, properties, recovery, refactor, refuse, ron_text, rules, settings,
        space, starter, text, unique, walk, why_not_text,
    };
}

mod asset {
    use ozforge_core::asset::Asset;
}

mod budget {
    use ozforge_core::budget::Meter;
}

mod campaign {
    use ozforge_core::campaign::{Campaign, Goal, Mission, Sector, census, structure};
}

mod campaign_structure {
    use ozforge_core::campaign::structure::{
        change_list, create_def, create_npc, create_world, insert_mission, move_mission,
        move_sector, sectors_of, world_of,
    };
}

mod changes {
    use ozforge_core::changes::{FileChange, Line, Mark, between, revert, unsaved};
}

mod check {
    use ozforge_core::check::{Finding, Report, fix_all, live};
}

mod check_live {
    use ozforge_core::check::live::among;
}

mod complete {
    use ozforge_core::complete::{Completions, at, values};
}

mod disk {
    use ozforge_core::disk::{
        DiskError, create, hold_unsaved, locate, open, open_alone, read_at_most, save,
        unsaved_paths, write,
    };
}

mod field {
    use ozforge_core::field::{Field, Property, ValueKind, list_items};
}

mod highlight {
    use ozforge_core::highlight::{Role, line};
}

mod index {
    use ozforge_core::index::{
        Definition, Index, NameKind, Namespace, Reference, Symbol, unused_name,
    };
}

mod inspect {
    use ozforge_core::inspect::{blocker, losses, meaning};
}

mod job {
    use ozforge_core::job::{Job, Progress};
}

mod merge {
    use ozforge_core::merge::Side;
}

mod model {
    use ozforge_core::model::{
        Beside, Bone, Channel, Image, Mesh, Model, ModelClip, ModelMaterial, ModelPose, Node,
        Transform,
    };
}

mod monster {
    use ozforge_core::monster::{
        ActionId, Addition, Anatomy, Animation, AnimationHook, Asset, AssetKind, Attack, Body,
        BodyMesh, Budgets, Clip, Collider, ColliderLayer, Conformance, Contact, ContactShape,
        ContractError, Definition, Dummy, Easing, Element, Exception, FacingLock, Failure,
        Interruptible, Joint, Key, KeySpot, Layer, Linked, Locomotion, Lod, Lods, MOST_BONES,
        Marks, Material, MeshRole, ModelFit, Moment, Monster, MonsterFile, MonsterRig, MoveSet,
        Nudge, Part, PartShape, Phase, Placed, Pose, PoseContext, Primitive, PrimitiveShape, Reel,
        Rig, Sample, SampleError, Sampler, Socket, State, Stats, Step, Sway, Swing, Tier, Touch,
        VERSION, Verdict, Volume, VolumeShape, arena, change, export, frames_before,
        frames_to_micros, import, propose_marks, replace, rotation_of, templates,
    };
}

mod monster_arena {
    use ozforge_core::monster::arena::{Arena, Blow, Steering};
}

mod monster_export {
    use ozforge_core::monster::export::{pawn_of, to_engine, to_web_folder};
}

mod monster_import {
    use ozforge_core::monster::import::{Plan, Source, from_pawn, joints_of};
}

mod monster_templates {
    use ozforge_core::monster::templates::{ANATOMIES, check_free, create, import, text};
}

mod number {
    use ozforge_core::number::{joined, shortest, snap, tidy, typed, typed_list, widen};
}

mod outside {
    use ozforge_core::outside::{Conflict, Reloaded, reload};
}

mod ozls {
    use ozforge_core::ozls::{Action, Def, DefSchema, DefType, MODES, set_action};
}

mod ozone {
    use ozforge_core::ozone::{
        Entry, Item, KINDS, Kind, LineKind, World, collision, flags, geometry, lighting, ops,
        placing, scenery, terrain, texturing,
    };
}

mod ozone_collision {
    use ozforge_core::ozone::collision::{overlap, solids};
}

mod ozone_flags {
    use ozforge_core::ozone::flags::{
        AMBIENT_ONLY, BACKDROP, COLLISION_ONLY, FOGLESS, GLOW, MASKED, MULTIPLY, NO_COLLISION,
        PAN_U, PAN_V, SEE_THROUGH, SKY_WINDOW, UNDRAWN, UNLIT,
    };
}

mod ozone_geometry {
    use ozforge_core::ozone::geometry::{Brush, Corner, Polygon, Solid};
}

mod ozone_lighting {
    use ozforge_core::ozone::lighting::{Light, Lighting, MOST_LIGHTS};
}

mod ozone_ops {
    use ozforge_core::ozone::ops::{
        add, as_text, delete, duplicate, paste, replace, set_alike, toggle_link,
    };
}

mod ozone_placing {
    use ozforge_core::ozone::placing::{is_drawn, likely_name, name_key, new_item, place};
}

mod ozone_scenery {
    use ozforge_core::ozone::scenery::{NpcLook, Scenery, fit_collision};
}

mod ozone_terrain {
    use ozforge_core::ozone::terrain::{Terrain, brightness};
}

mod ozone_texturing {
    use ozforge_core::ozone::texturing::{Finish, Picture, Skin, paint, tileset};
}

mod pawn {
    use ozforge_core::pawn::Pawn;
}

mod picture {
    use ozforge_core::picture::{Pixels, SIDE, multiply, pixel_at};
}

mod play {
    use ozforge_core::play::{Input, Line, Logged, Mood, Npc, Objective, Play, Visit, proof};
}

mod play_proof {
    use ozforge_core::play::proof::{Proof, campaign};
}

mod preview {
    use ozforge_core::preview::{Pending, Preview};
}

mod properties {
    use ozforge_core::properties::{line_of, of, preview, set};
}

mod recovery {
    use ozforge_core::recovery::{Abandoned, Recovery};
}

mod refactor {
    use ozforge_core::refactor::{delete, duplicate, rename};
}

mod ron_text {
    use ozforge_core::ron_text::{Reading, read, rewrite, write};
}

mod rules {
    use ozforge_core::rules::ALL;
}

mod settings {
    use ozforge_core::settings::{Moved, PATH, Player, Settings, Sparring, change};
}

mod space {
    use ozforge_core::space::{Bounds, to_file, to_view};
}

mod starter {
    use ozforge_core::starter::{empty, game};
}

mod text {
    use ozforge_core::text::{
        LineIndex, Span, Splice, body_start, indent_unit, indentation, line_end, line_ending,
        line_start, lines, next_line_start,
    };
}

mod walk {
    use ozforge_core::walk::{
        Body, Controls, Exploration, Goal, Level, Move, Reach, Search, WayBack,
    };
}
