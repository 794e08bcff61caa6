//! Every rule that a problem can name.

use super::Harm;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Info];

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One kind of problem. Its name never changes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub harm: Harm,
    /// What happens in the game if the problem stays.
    pub effect: &'static str,
}

macro_rules! harm {
    ($severity:ident) => {
        Harm::usual_for(Severity::$severity)
    };
    ($severity:ident $harm:ident) => {
        Harm::$harm
    };
}

/// A rule names a harm after its severity only if that severity's usual one does not fit.
macro_rules! rules {
    ($($constant:ident $name:literal $severity:ident $($harm:ident)? $effect:literal)*) => {
        $(pub(crate) static $constant: Rule = Rule {
            name: $name,
            severity: Severity::$severity,
            harm: harm!($severity $($harm)?),
            effect: $effect,
        };)*
        /// All rules, in the order that the manual lists them.
        pub static ALL: &[&Rule] = &[$(&$constant),*];
    };
}

rules! {
    UNREADABLE_FILE "unreadable-file" Error "The editor cannot read the file as text, and never overwrites it."
    CONFLICT_MARKERS "conflict-markers" Error "The game reads both versions of the lines, or stumbles on the markers."
    CHECK_FAILED "check-failed" Error "A fault in Ozforge stopped some checks of the file, so it may have problems that are not listed."
    PACKAGED_WORLD "packaged-world" Info "The game loads the archive; edit the text that it was packed from."
    BYTE_ORDER_MARK "byte-order-mark" Warning Breaks "The game misreads the first word: it drops a def whole, and any other file's first line."

    DUPLICATE_NAME "duplicate-name" Error "The game silently uses whichever of the two it reads last."
    UNUSABLE_NAME "unusable-name" Error "References to the name match nothing."
    GAME_COUNT "game-count" Error Stops "The game needs exactly one `game` and one `campaign`; of several it uses the last read."
    MISSING_DEF "missing-def" Error Stops "The campaign stops or skips here, and an unknown objective can never be met."
    MISSING_WORLD "missing-world" Error Stops "The mission starts in an empty world."
    SHARED_WORLD "shared-world" Error Stops "The world belongs to the first mission that names it, so the other is never played."
    NEXT_CYCLE "next-cycle" Error Stops "Players go round the same missions, and never reach the end."
    NEXT_WITHOUT_PORTAL "next-without-portal" Error Stops "The mission can never be completed."
    MISSING_TARGET_WORLD "missing-target-world" Error Stops "The player lands in an empty world."
    OBJECTIVE_NAME_TOO_LONG "objective-name-too-long" Error "Co-op clients get the name cut short, and show no progress."
    BAD_COUNT "bad-count" Error "The objective does not complete when it should, or ever."
    MISSING_TRIGGER_DEF "missing-trigger-def" Error "Nothing runs when the player enters."
    UNKNOWN_NPC "unknown-npc" Error "The client spawns nothing, or the server gives the NPC another's stats."
    UNREACHABLE_MISSION "unreachable-mission" Warning Stops "No player gets there by playing the campaign."
    EXTRA_ENDING "extra-ending" Warning Stops "The campaign stops at this mission, which never completes."
    NEXT_OUT_OF_ORDER "next-out-of-order" Warning "Missions are played in another order than the menu lists them."
    SECTOR_MISMATCH "sector-mismatch" Warning "The menu shows the mission in the wrong sector, twice, or not at all."
    EMPTY_SECTOR "empty-sector" Warning "The sector has no way in."
    SECTOR_NOT_IN_CAMPAIGN "sector-not-in-campaign" Warning "The campaign menu leaves the sector out."
    WRONG_GAME "wrong-game" Warning Slight "Nothing in play; the key names a game that is not this one."
    NO_OBJECTIVES "no-objectives" Warning "Co-op joiners pass over the mission."
    REPEATED_OBJECTIVE "repeated-objective" Warning "The objective is set up twice."
    NO_PLAYERSTART "no-playerstart" Warning "A player who starts this mission appears at the origin."
    OBJECTIVE_TYPE "objective-type" Warning Breaks "The objective never advances, or only on the server."
    OBJECTIVE_SHORT_OF_TARGETS "objective-short-of-targets" Warning Breaks "The objective cannot be completed, respawns aside."
    UNKNOWN_MODE "unknown-mode" Warning "The game takes it as `singleplayer`."
    MODE_NOT_IN_GAME "mode-not-in-game" Warning "The level picker files the mission under a mode that the game does not offer."
    ONCE_TRIGGER_HOLDS_SPAWN "once-trigger-holds-spawn" Warning Breaks "The trigger fires as the world loads, and never when the player walks in."
    PORTAL_HOLDS_SPAWN "portal-holds-spawn" Warning Stops "The player is sent on before taking a step."
    ONCE_NOT_ON_LINE "once-not-on-line" Warning "The trigger fires every time the player enters."
    UNKNOWN_OBJECTIVE "unknown-objective" Warning Breaks "The game silently makes a new objective of that name."
    MISSION_NAME_TOO_LONG "mission-name-too-long" Warning "Co-op clients may get the name cut short."
    DUPLICATE_FILE_NAME "duplicate-file-name" Warning Breaks "In a packaged game only the first file of that name is read."
    DEF_DIRECTLY_IN_GAME "def-directly-in-game" Warning Breaks "The file is left out of every game's package."
    MISSING_ASSET "missing-asset" Warning Cosmetic "The game shows a stand-in, or nothing."
    UNLOADABLE_ASSET "unloadable-asset" Error Cosmetic "The picture, model or clip is not shown."
    GAME_CANNOT_LOAD "game-cannot-load" Error "The game crashes on the model, or shows it broken or not at all."
    MISSING_CLIP "missing-clip" Warning Cosmetic "The model plays another clip, or none."
    UNMAPPED_CLIP "unmapped-clip" Warning Cosmetic "The clip moves nothing of the monster."
    FOLDER_NAME "folder-name" Warning "Paths through the folder cannot be written in stats or on world lines."
    HOOK_RUNS_TWICE "hook-runs-twice" Warning "All that the action does happens twice."
    START_AFTER_PORTAL "start-after-portal" Warning "The action runs only for a player who begins at this mission."
    EMIT_RUNS_NOTHING "emit-runs-nothing" Warning Breaks "No script runs."
    DOOR_LOCK_IGNORED "door-lock-ignored" Warning Breaks "The door stops nobody, and the key opens nothing."
    UNUSED_DEF "unused-def" Info "The def has no effect."
    EVENT_NEVER_RUNS "event-never-runs" Info "The def's actions have no effect."
    PAWN_DEF_WITHOUT_CFG "pawn-def-without-cfg" Info "No NPC runs the def's actions."
    PAWN_DEF_STATS "pawn-def-stats" Info "The stats have no effect."

    GROUP_MARKER "group-marker" Warning Slight "The game skips the marker, but the world's groups cannot be edited while it stands."
    UNKNOWN_KEYWORD "unknown-keyword" Warning "The game skips the line."
    TOO_FEW_NUMBERS "too-few-numbers" Error "The game drops the line."
    BOUNDS_MISSING "bounds-missing" Error "The game drops a trigger or portal that has under six bounds."
    LINE_CUT_SHORT "line-cut-short" Warning "The game ignores the line from that word on."
    IGNORED_WORD "ignored-word" Warning "The game passes over the word."
    PARTIAL_NUMBER "partial-number" Warning "The game reads only the start of the word as the number."
    NOT_FINITE "not-finite" Error "The item has no usable place or size."
    INDENTED_COMMENT "indented-comment" Info "The game skips the line but prints a warning."

    WORLD_WITHOUT_START "world-without-start" Error Alters "The player appears at the origin."
    START_IN_SOLID "start-in-solid" Error Stops "The player starts stuck."
    ZONE_WITHOUT_NAME "zone-without-name" Error Alters "The zone's made-up name, and so its def, changes when zones are reordered."
    MESH_SCALE "mesh-scale" Error Cosmetic "The mesh is invisible or inside out."
    MISSING_WORLD_ASSET "missing-world-asset" Error Cosmetic "The brush, mesh or emitter gets a stand-in, or is not drawn."
    MESH_TINY "mesh-tiny" Error Cosmetic "The mesh is too small to be seen; its units are likely not the world's."
    MESH_SMALL "mesh-small" Warning Cosmetic "The mesh is smaller than the player, which may not be meant."
    EXTRA_START "extra-start" Warning "The game uses only the first."
    EXTRA_LEVELINFO "extra-levelinfo" Warning "The client uses the last and the server the first."
    NOTHING_PLACED "nothing-placed" Warning "The server makes up 10 NPCs and 40 pickups."
    WORLD_OVER_BUDGET "world-over-budget" Warning "The world runs slowly, or the game drops what is over."
    BEYOND_SERVER_GRID "beyond-server-grid" Warning "The server keeps no track of what is out there."
    COMMENT_IS_READ "comment-is-read" Warning "Words in the comment become the line's values."
    CARVES_COLLISION_ONLY "carves-collision-only" Warning "Players walk through what looks solid, and only where the solid comes earlier in the file."
    INTERSECT_ERASES "intersect-erases" Warning Breaks "All earlier collision outside the brush is gone."
    TURNED_COLLISION "turned-collision" Warning "Players bump into thin air beside the brush."
    SOLID_PLANE "solid-plane" Warning "The plane collides as a block."
    ZERO_SIZE "zero-size" Warning "The brush is flat but still solid."
    REPEATED_LINE "repeated-line" Warning "The game makes both, so a surface flickers or a thing counts twice."
    FLICKERING_TOPS "flickering-tops" Warning Cosmetic "The two surfaces flicker."
    LOW_HEADROOM "low-headroom" Warning "A player who jumps there jams."
    SLOT_BEYOND_TILESET "slot-beyond-tileset" Warning Cosmetic "The brush gets the default look."
    INERT_SURFACE_VALUE "inert-surface-value" Warning Cosmetic "The value or the flag has no effect."
    BRUSH_KEY_AFTER_FACE "brush-key-after-face" Warning Cosmetic "Faces that were named earlier do not get the value."
    NEWER_KEY_NAME "newer-key-name" Info "Older builds of the game ignore the value."
    BACKDROP_WITHOUT_SKY "backdrop-without-sky" Warning Cosmetic "The brush is never drawn."
    UNKNOWN_ZONE_TYPE "unknown-zone-type" Warning "The zone is water."
    ZONE_ENVIRONMENT_SHORT "zone-environment-short" Warning Cosmetic "The game ignores the fog and ambient numbers."
    OPAQUE_FOG "opaque-fog" Warning "The player sees nothing but fog."
    ZONE_NAME_REPEATED "zone-name-repeated" Warning "The zones cannot have a script each."
    ZONE_WITHOUT_DEF "zone-without-def" Warning Cosmetic "The sky zone has no sky of its own, and runs no script."
    TRIGGER_HOLDS_START "trigger-holds-start" Warning "The trigger fires as the world loads."
    TRIGGER_TOO_LOW "trigger-too-low" Warning Breaks "A standing player never enters the trigger."
    TEAM_IGNORED "team-ignored" Warning "The trigger fires for every team."
    PORTAL_WITHOUT_ARRIVAL "portal-without-arrival" Warning "The player arrives at the portal's own coordinates, in the other world."
    PORTAL_TWO_WAY_UNSAID "portal-two-way-unsaid" Warning "The portal is two-way."
    ARRIVAL_IN_SOLID "arrival-in-solid" Error Stops "The player arrives frozen: nothing lifts them onto the floor, or pushes them out of a solid."
    ARRIVAL_CUT_OFF "arrival-cut-off" Error Stops "The player cannot go on from there."
    SOUND_ZONE_SCRIPT "sound-zone-script" Warning Breaks "A sound zone runs no script."
    TRIGGER_CORNER_IN_WALKWAY "trigger-corner-in-walkway" Info "The game puts a solid cube there."
    NEITHER_STEP_NOR_COVER "neither-step-nor-cover" Info "Players must jump onto it, and cannot hide behind it."
    LOW_DOORWAY "low-doorway" Info "A player who jumps through it jams."
    ENTITY_IN_SOLID "entity-in-solid" Warning "Nothing can reach it."
    LIGHT_IN_SOLID "light-in-solid" Warning Cosmetic "The light is buried."
    SUN_PLACE "sun-place" Warning Cosmetic "The ground stays dark."
    LIGHT_WITHOUT_RADIUS "light-without-radius" Info "The light reaches everywhere."
    LIGHT_VALUE_RANGE "light-value-range" Warning Cosmetic "The beam is wrong, or the colour wraps round."
    MESH_WITHOUT_YAW "mesh-without-yaw" Warning Cosmetic "The scale is read as the yaw."
    MESH_OUTSIDE_ZONES "mesh-outside-zones" Warning Cosmetic "The mesh has likely strayed out of the level."
    WIND_ALWAYS_ON "wind-always-on" Warning Cosmetic "The mesh sways."
    STRONG_WIND "strong-wind" Warning Cosmetic "Foliage lies flat."
    EMITTER_WITHOUT_DIRECTION "emitter-without-direction" Warning Cosmetic "The particles blow sideways, along +Y."
    MISSING_PATH_NODE "missing-path-node" Warning "The patrol stops there, or takes the next link."
    PATH_NODE_REPEATED "path-node-repeated" Warning "Links lead to the first node of that name."
    PATROL_AT_START "patrol-at-start" Warning "The player is attacked on arrival."
    HANGS_UNDERGROUND "hangs-underground" Info "The brush is likely out of sight."
    SLOT_KEY_ON_PLAIN_BRUSH "slot-key-on-plain-brush" Info "The game seems not to apply it; the slot number after the size always works."
    TEXTURE_REPEATS "texture-repeats" Info "The texture repeats too finely to be seen."

    BAD_HEADER "bad-header" Error "The game does not register the def."
    UNEXPECTED_TOKEN "unexpected-token" Error "The game eats the token and misreads what follows."
    STAT_WITHOUT_VALUE "stat-without-value" Error "The game takes the next word as the value, and loses the stats after it."
    STAT_WITHOUT_EQUALS "stat-without-equals" Error "The game ends the stats there, and usually loses the actions after them."
    BAD_VECTOR "bad-vector" Warning "The game drops the key, or keeps only its first three numbers."
    BAD_NUMBER "bad-number" Warning "The game does not read the number as written."
    UNKNOWN_KEY "unknown-key" Warning "The value has no effect."
    STATS_ERASED "stats-erased" Warning "The game forgets the values written before the block."
    ENDS_EARLY "ends-early" Warning Breaks "The game keeps only what it had read by the end of the file."
    TEXT_AFTER_ENTITY "text-after-entity" Warning "The game ignores all text after the entity's closing brace."
    SECOND_ENTITY "second-entity" Error "The game reads one entity from a file, so this one does not exist."
    CRLF_STATS "crlf-stats" Warning Breaks "The carriage return joins each value: numbers become text and names stop matching."
    UNKNOWN_DEF "unknown-def" Warning "The game finds no weapon or skill of that name."
    WRONG_KIND_OF_VALUE "wrong-kind-of-value" Warning "The game does not find the value, and uses its default."
    UNKNOWN_WORD "unknown-word" Warning "The game does as if the stat were not written."
    QUOTED_STAT "quoted-stat" Warning "The game keeps the quotes as part of the value, so it matches nothing."
    BAD_ACTION_NAME "bad-action-name" Warning Breaks "The game never runs the action."
    UNKNOWN_OPCODE "unknown-opcode" Warning "The game skips the line."
    MISREAD_STATEMENT "misread-statement" Warning "The statement does not do what it seems to say."
    BAD_ARGUMENT "bad-argument" Warning "The statement does nothing, or not what was meant."
    UNKNOWN_ITEM "unknown-item" Warning "The player does not get the item that was meant."
    UNKNOWN_VARIABLE "unknown-variable" Warning "The game reads it as 0."
    FLAG_NEVER_SET "flag-never-set" Warning Breaks "Whatever waits for the flag never happens."
    FLAG_NEVER_READ "flag-never-read" Warning Slight "Setting the flag has no effect."
    TELEPORT_IN_SOLID "teleport-in-solid" Error Stops "The player is frozen: nothing lifts them onto the floor, or pushes them out of a solid."
    TELEPORT_WITHOUT_GROUND "teleport-without-ground" Warning Breaks "The player falls out of the world."
    BRACE_STYLE_IF "brace-style-if" Warning Breaks "A false condition skips the rest of the action, and a true one also runs the `else`."
    EMPTY_ELSE "empty-else" Warning "A false condition ends the whole action."
    UNBALANCED_IF "unbalanced-if" Warning Breaks "The wrong lines are skipped, up to the end of the action."
    LABEL_ENDS_ACTION "label-ends-action" Warning "Nothing after the label runs."
    STRAY_BRACE "stray-brace" Warning Breaks "The action ends too early, or swallows what follows it."
    TOO_MANY_STEPS "too-many-steps" Warning "The end of the action never runs."

    PAWN_WITHOUT_NAME "pawn-without-name" Error "No `npc` line can use the file."
    CFG_MISREAD_VALUE "cfg-misread-value" Warning "The game takes the whole value exactly as it is written."
    CFG_NOT_A_NUMBER "cfg-not-a-number" Error Stops "The game's client throws while reading the file."

    BAD_MATERIAL "bad-material" Error Cosmetic "The game rejects the whole material."
    MISSING_MATERIAL "missing-material" Warning Cosmetic "The surface keeps its texture."
    MATERIAL_NOT_BAKED "material-not-baked" Warning Cosmetic "The game does not register the material, so surfaces keep their textures."
    STALE_MATERIAL "stale-material" Warning Cosmetic "The game goes on drawing the old pictures."
    EMPTY_CLIP_FILE "empty-clip-file" Warning Cosmetic "The model stands still."
    CLIP_FILE_IGNORED "clip-file-ignored" Warning Cosmetic "The NPC plays only its model's own clips."
    CLIP_BEYOND_MODEL "clip-beyond-model" Warning Cosmetic "The clips were made for another export of the model, and likely tear this one."
    CLIP_LOOP_JUMPS "clip-loop-jumps" Warning Cosmetic "The model jerks each time that the clip starts again."
    DEATH_CLIP_LOOPS "death-clip-loops" Warning Cosmetic "The NPC dies over and over."
    SKIPPED_CLIP_LINE "skipped-clip-line" Warning Cosmetic "The clip lacks what the line says."
    FILE_NOT_READ "file-not-read" Warning Breaks "Nothing can use what the file defines."
    UNPACKED_FOLDER "unpacked-folder" Warning "The file is missing from a packaged game."
    CLASHING_ASSET_NAME "clashing-asset-name" Warning Cosmetic "A packaged game finds assets by file name alone, and takes one for the other."
    CLASHING_BAKED_NAME "clashing-baked-name" Info "A packaged game that has no loose copies draws one material's picture for all."
    DAMAGED_PACKAGE "damaged-package" Error "Nothing in the package can be found."
    SKIPPED_PACKAGE_ENTRY "skipped-package-entry" Warning "The editor leaves the entry out; the game may misread it."

    RON_SYNTAX "ron-syntax" Error "The file cannot be used until it parses."
    NEWER_VERSION "newer-version" Error "A newer Ozforge wrote the file; this one leaves it alone."
    NOT_UTF8 "not-utf8" Warning Slight "Each such byte reads as a question mark."
    DUPLICATE_ID "duplicate-id" Error "Only the first of the two can be referred to."
    DANGLING_ID "dangling-id" Error "Whatever depends on the reference is left out."
    JOINT_CYCLE "joint-cycle" Error "The joints have no place in the rig."
    MISSING_BASE "missing-base" Error "The variant cannot be shown, checked or exported."
    VARIANT_CYCLE "variant-cycle" Error "None of the variants has a base to start from."
    STALE_CHANGE "stale-change" Warning "The variant does without the change."
    BAD_VALUE "bad-value" Error "A runtime cannot use the value."

    MISSING_JOINT "missing-joint" Error "A runtime that looks the joint up finds nothing."
    BROKEN_CHAIN "broken-chain" Error "The joint does not follow the one that should carry it."
    MISSING_SOCKET "missing-socket" Error "Lock-on or effects have no place on the monster."
    UNSTABLE_SOCKET "unstable-socket" Error Cosmetic "Shadows and ground effects float or sink."
    ATTACK_SOCKET_NAME "attack-socket-name" Warning "A runtime does not find the contact's origin among the attack sockets."
    MISSING_BONE "missing-bone" Error "The joint, and all that hangs on it, no longer follows the model."
    MISSING_MESH "missing-mesh" Warning Cosmetic "The mesh is not hidden or used for its tier; under a new name it shows."
    MISSING_LAYER "missing-layer" Error "The monster cannot block, be hurt, strike or notice, whichever the layer is for."
    MISSING_STATE "missing-state" Error Cosmetic "The monster stands at rest in that state."
    MISSING_MOVESET "missing-moveset" Warning Breaks "The monster never does anything."
    UNREACHABLE_ATTACK "unreachable-attack" Warning "The attack is never used."
    EMPTY_CONTACT "empty-contact" Error "The attack cannot be relied on to hit."
    EMPTY_TIER "empty-tier" Error Cosmetic "The monster vanishes at that distance."
    UNSOUND_POSE "unsound-pose" Error "Sockets and volumes end up in unpredictable places."
    OVER_BUDGET "over-budget" Error "An encounter costs more to draw than was planned."
    BUDGET_NEEDS_TAG "budget-needs-tag" Error Slight "The contract allows a larger budget only for a boss or a hero."
    ATTACK_SHORT_OF_RANGE "attack-short-of-range" Warning "The monster attacks from distances at which it cannot hit."
    ACTIVE_UNDER_ONE_STEP "active-under-one-step" Warning "The game can step over the whole active window."
    ATTACK_PAST_RANGE "attack-past-range" Warning "The attack hits players who seem to be out of its range."
    UNFAIR_ATTACK "unfair-attack" Warning "A player who reacts as fast as people do is hit all the same."
    MOVESET_OUT_OF_REACH "moveset-out-of-reach" Warning "The monster swings at the air."
    RANGE_NOT_COVERED "range-not-covered" Warning "The monster never attacks a player who keeps that distance."
    STALE_EXPORT "stale-export" Warning "The game has the monster as it was when it was exported."
    FOOT_SLIDE "foot-slide" Info Cosmetic "A planted foot skates over the ground while the monster pursues at `moveSpeed`."
    THROUGH_THE_FLOOR "through-the-floor" Info Cosmetic "A part of the body sinks into the ground."
    LOOP_POPS "loop-pops" Info Cosmetic "The pose jumps each time that the loop starts again."
}
