//! Turning what the engine never runs into what it does.

use bstr::ByteSlice;
use glam::{Vec2, Vec3};

use super::hooks;
use super::recipes::{Beat, Gateway, Grounds, Lock, Recipe};
use crate::base::text::{self, Span, Splice};
use crate::base::{FileId, ItemId, Refusal};
use crate::campaign::structure::create_def;
use crate::format::Document;
use crate::format::ozls::{Opcode, Statement, Topic, def_key};
use crate::format::ozone::{Entry, line_key};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::{DefType, NameKind};
use crate::values::actions::set_action;
use crate::world::ops::entry_of;

/// What an event's def has its statements in.
const EMIT_ACTION: &str = "on_emit";
/// Of the gate for a door that has no walls beside it.
const LONE_DOOR_WIDTH: f32 = 4.0;

/// Moves a mission's start action to `on_world_load` of the def that is named like its world.
pub(crate) fn start_on_world_load(edit: &mut Edit<'_>, mission: FileId) -> Result<(), Refusal> {
    let document = edit.require(mission)?.clone();
    let found = document.def().and_then(|def| {
        let start = hooks::action_for(def, Topic::MissionStart)?;
        Some((def, start, def.get(def_key::WORLD)?))
    });
    let Some((def, start, world)) = found else {
        refuse!("the mission no longer has a world and an `on_start`")
    };

    let [load_name, _] = Topic::actions_of(Topic::WorldLoad.name());
    if def.name() == world && hooks::action_for(def, Topic::WorldLoad).is_none() {
        let renaming = Splice::replace(start.name_span.clone(), load_name);
        return edit.splice(mission, vec![renaming]);
    }

    let world_file = edit.index().resolve(NameKind::World, world, None);
    let from = world_file
        .and_then(|file| edit.get(file))
        .unwrap_or(&document);
    let listener = match edit.index().any_def(world, from) {
        Some(file) => file,
        None => {
            let file = create_def(edit, DefType::Trigger, world)?;
            set_action(edit, file, "on_enter", None)?;
            file
        }
    };
    set_action(edit, mission, &start.name, None)?;
    hooks::run_on(
        edit,
        listener,
        Topic::WorldLoad,
        &start.script(document.bytes()),
    )
}

/// Each `emit_event` of a def, with the name that it gives.
pub(crate) fn emissions(document: &Document) -> Vec<(Span, String)> {
    let text = document.bytes();
    let actions = document.def().into_iter().flat_map(|def| def.actions());
    let statements = actions
        .flat_map(|action| action.statements(text))
        .map(|span| Statement::read(text, span));
    statements
        .filter(|statement| statement.opcode == Some(Opcode::EmitEvent))
        .filter_map(|statement| {
            let name = text[statement.arguments.first()?.clone()].to_str_lossy();
            Some((statement.span, name.trim_matches('"').to_owned()))
        })
        .collect()
}

/// The script of an event's def, if it would mean the same in the middle of another.
pub(crate) fn inlinable_script(event: &Document) -> Option<String> {
    let text = event.bytes();
    let action = event.def()?.action(EMIT_ACTION)?;
    let leaves = |span: Span| {
        let statement = Statement::read(text, span);
        let is_label = text[statement.head].ends_with(b":");
        let opcodes = [
            Opcode::Stop,
            Opcode::End,
            Opcode::Goto,
            Opcode::Jump,
            Opcode::EmitEvent,
        ];
        is_label || statement.opcode.is_some_and(|it| opcodes.contains(&it))
    };
    let is_plain = text[action.body.clone()].is_utf8() && !action.statements(text).any(leaves);
    let has_statements = action.statements(text).next().is_some();
    (is_plain && has_statements).then(|| action.script(text))
}

/// Puts the statements of the def `event` in place of the `emit_event` at `span`. The def goes with its last use.
pub(crate) fn inline_event(
    edit: &mut Edit<'_>,
    file: FileId,
    span: Span,
    event: FileId,
) -> Result<(), Refusal> {
    let event_document = edit.require(event)?.clone();
    let Some(script) = inlinable_script(&event_document) else {
        refuse!("the event's statements would mean something else here")
    };

    let bytes = edit.require(file)?.bytes();
    let indent = text::indentation(bytes, span.start).to_str_lossy();
    let line_break = format!("{}{indent}", text::line_ending(bytes));
    let mut inlined = script.lines().collect::<Vec<_>>().join(&line_break);
    // In an action that was one line, the closing brace now gets a line of its own.
    let is_line_shared = !bytes[span.end..text::line_end(bytes, span.end)]
        .trim_ascii()
        .is_empty();
    if is_line_shared && script.contains('\n') {
        inlined += &line_break;
    }
    edit.splice(file, vec![Splice::replace(span, inlined)])?;

    let is_emitted = |(_, document): (FileId, &std::sync::Arc<Document>)| {
        let mut emitted = emissions(document).into_iter();
        emitted.any(|(_, name)| name == event_document.title())
    };
    let has_more = event_document
        .def()
        .is_some_and(|def| def.actions().len() > 1);
    if has_more || event_document.path().is_packed() || edit.iter().any(is_emitted) {
        return Ok(());
    }
    edit.delete(event)
}

/// What a door's line says of its lock.
pub(crate) struct DoorLock {
    pub key: Option<String>,
    /// Of the `key=` and `locked=` words in the file, each with the space before it.
    spans: Vec<Span>,
}

impl DoorLock {
    /// `None` for a door that is not meant to be locked. The words count wherever they stand, as they do for
    /// their author.
    pub fn of(door: &Entry) -> Option<Self> {
        let line = door.item.line();
        let mut key = None;
        let mut is_locked = false;
        let mut spans = Vec::new();
        let mut start = door.start;
        for word in line.split(u8::is_ascii_whitespace) {
            let span = start.saturating_sub(1)..start + word.len();
            start = span.end + 1;
            if word.starts_with(b"#") {
                break;
            } else if let Some(name) = word.strip_prefix(b"key=") {
                let name = name.to_str_lossy().trim_matches('"').to_owned();
                key = Some(name).filter(|name| !name.is_empty());
                spans.push(span);
            } else if let Some(value) = word.strip_prefix(b"locked=") {
                is_locked = !matches!(value, b"" | b"0" | b"false");
                spans.push(span);
            }
        }
        (is_locked || key.is_some()).then_some(Self { key, spans })
    }
}

/// Puts a gate in a locked door's doorway, and takes the lock off its line. Unless the door names a pickup's def,
/// the gate gets a new key, which lies before it.
pub(crate) fn door_into_gate(
    edit: &mut Edit<'_>,
    file: FileId,
    door: ItemId,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let entry = entry_of(&document, door)?;
    let (Some(door_lock), Some(place)) = (DoorLock::of(entry), entry.item.location()) else {
        refuse!("the door is no longer locked")
    };

    let gateway = gateway_of_door(edit, file, place, entry.item.get(line_key::YAW))?;
    let has_def = |name: &String| {
        let def = edit
            .index()
            .resolve(NameKind::Pickup, name, Some(&document));
        def.is_some()
    };
    let before_it = gateway.near.eye - Vec3::Z * edit.settings().player.eye;
    let lock = door_lock
        .key
        .filter(has_def)
        .map_or(Lock::Key(before_it), Lock::Pickup);

    edit.splice(
        file,
        door_lock.spans.into_iter().map(Splice::remove).collect(),
    )?;
    let gateway = Box::new(gateway);
    Recipe::proposed(edit, file, Beat::Gate { gateway, lock }).apply(edit, file)
}

fn gateway_of_door(
    files: &Files,
    file: FileId,
    place: Vec3,
    yaw_degrees: f32,
) -> Result<Gateway, Refusal> {
    let grounds = Grounds::of(files, file)?;
    // The door's own cube is solid, and is not its floor.
    let beside_cube = place + Vec3::new(0.6, 0.6, 0.0);
    let floor = grounds.ground_at(beside_cube.truncate(), place.z + 0.4);
    let foot = place.with_z(floor.unwrap_or(place.z));

    let gateway = grounds.gate_at(foot).or_else(|_| {
        let half_width = Vec2::from_angle(-yaw_degrees.to_radians()) * LONE_DOOR_WIDTH / 2.0;
        let axis = half_width.abs().max_position();
        let arm = Vec3::AXES[axis] * LONE_DOOR_WIDTH / 2.0;
        grounds.gate_across(foot - arm, (foot + arm).truncate())
    })?;
    Ok(grounds.facing_the_player(gateway))
}
