//! Clips that the game will not find, or will play wrongly.

use std::collections::HashSet;

use super::context::Context;
use crate::base::ItemId;
use crate::base::naming::closest;
use crate::base::text::Span;
use crate::format::ozls::BODY;
use crate::format::ozone::{Kind, line_key};
use crate::format::{Document, pawn, pawn_key};
use crate::media::asset::Asset;
use crate::media::vertex_clips::{ClipFile, named_clip, playing_clip};
use crate::project::clips::Animated;
use crate::schema::field::{Field, ValueKind};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, Rule, rules};

/// So many of a file's clips are named for jumping as they loop.
const MAX_JUMPS: usize = 10;

/// A value of an NPC type, a def or a mesh line.
struct Written {
    key: &'static str,
    value: String,
    span: Span,
    item: Option<ItemId>,
}

impl Written {
    /// `None` if it is not written, or is empty.
    fn of(document: &Document, item: Option<ItemId>, key: &'static str) -> Option<Self> {
        let span = if let Some(pawn) = document.pawn() {
            pawn.entry(key)?.value_span.clone()
        } else if let Some(def) = document.def() {
            def.entry(key, false)?.value_span.clone()
        } else {
            let line = document.world()?.entry(item?)?;
            let in_line = line.item.span_of(key)?;
            line.start + in_line.start..line.start + in_line.end
        };
        let text = String::from_utf8_lossy(&document.bytes()[span.clone()]);
        let value = text.trim_matches('"').to_owned();
        (!value.is_empty()).then_some(Self {
            key,
            value,
            span,
            item,
        })
    }

    fn problem(&self, rule: &'static Rule, message: String) -> Problem {
        Problem {
            item: self.item,
            ..Problem::new(rule, self.span.clone(), message)
        }
    }
}

pub(crate) fn check(context: &mut Context<'_>) {
    let document = context.document;
    let users: Vec<Option<ItemId>> = match document.world() {
        Some(world) => world
            .of_kind(Kind::SkeletalMesh)
            .map(|line| Some(line.id))
            .collect(),
        None => vec![None],
    };

    // What is wrong with a clip file on a model is reported only where the two first meet.
    let mut seen = HashSet::new();
    for item in users {
        let Some(animated) = Animated::of(document, item) else {
            continue;
        };
        wanted_clips(context, &animated, item);
        if animated.clip_file.is_some()
            && seen.insert((animated.clip_file.clone(), animated.model.clone()))
        {
            clip_file(context, &animated, item);
        }
    }
}

/// No view need be showing the asset, so nothing else would decode it.
fn load<'a>(context: &Context<'a>, path: Option<&str>) -> Option<&'a Asset> {
    let path = path?;
    let files = context.catalogue();
    let file = files.find_asset(context.document, path)?;
    _ = files.load(file);
    context.asset(file)?.as_ref().ok()
}

fn clip_keys(document: &Document) -> Vec<&'static str> {
    let among = |fields: &[Field]| {
        let clips = fields.iter().filter(|it| it.kind == ValueKind::Clip);
        clips.map(|field| field.key).collect()
    };
    if document.pawn().is_some() {
        among(pawn::FIELDS)
    } else if document.def().is_some() {
        among(BODY)
    } else {
        vec![line_key::ANIM.name()]
    }
}

fn wanted_clips(context: &mut Context<'_>, animated: &Animated, item: Option<ItemId>) {
    let document = context.document;
    let wanted: Vec<Written> = clip_keys(document)
        .into_iter()
        .filter_map(|key| Written::of(document, item, key))
        .collect();
    let Some(source) = animated.source_of_clips().filter(|_| !wanted.is_empty()) else {
        return;
    };
    let Some(asset) = load(context, Some(source)) else {
        return;
    };
    // A clip file with no clips has a rule of its own.
    if asset.clips().is_some_and(|file| file.clips.is_empty()) {
        return;
    }

    let names = asset.clip_names();
    for clip in wanted {
        if named_clip(names.iter().copied(), &clip.value).is_none() {
            context.report(missing_clip(source, &names, &clip));
        }
    }
}

fn missing_clip(source: &str, names: &[&str], wanted: &Written) -> Problem {
    let shown = |name: &str| excerpt(name.as_bytes());
    let mut message = format!("`{source}` has no clip `{}`", shown(&wanted.value));
    if let Some(fallback) = playing_clip(names.iter().copied(), &wanted.value) {
        message += &format!(", so the game plays `{}`", shown(names[fallback]));
    }
    let Some(meant) = closest(&wanted.value, names.iter().copied()) else {
        return wanted.problem(&rules::MISSING_CLIP, message);
    };

    message += &format!("; it has `{}`", shown(meant));
    let problem = wanted.problem(&rules::MISSING_CLIP, message);
    if meant.contains(char::is_whitespace) && wanted.item.is_some() {
        // A mesh line cannot hold such a name.
        return problem;
    }
    let label = format!("Write `{}`", shown(meant));
    problem.fixed_by_setting(label, wanted.key, Some(meant.to_owned()))
}

fn clip_file(context: &mut Context<'_>, animated: &Animated, item: Option<ItemId>) {
    // An NPC type and a mesh line spell this key alike.
    let Some(written) = Written::of(context.document, item, pawn_key::ANIMFILE.name()) else {
        return;
    };
    let path = &written.value;
    if animated.plays_own_clips {
        let message = format!("with `mesh_type=skeletal` the game ignores `{path}`");
        let problem = written.problem(&rules::CLIP_FILE_IGNORED, message);
        return context.report(problem.fixed_by_setting("Remove the clip file", written.key, None));
    }

    let Some(file) = load(context, animated.clip_file.as_deref()).and_then(Asset::clips) else {
        return;
    };
    if file.clips.is_empty() {
        let message = format!("`{path}` has no clip");
        return context.report(written.problem(&rules::EMPTY_CLIP_FILE, message));
    }
    if let Some(model) = load(context, animated.model.as_deref()).and_then(Asset::model) {
        vertex_numbers(context, &written, file, model.game_vertex_count());
    }
    loops(context, &written, file);
}

fn vertex_numbers(context: &mut Context<'_>, written: &Written, file: &ClipFile, count: usize) {
    let is_outside = |vertex: i32| usize::try_from(vertex).ok().is_none_or(|it| it >= count);
    let stray = file.clips.iter().find_map(|clip| {
        let vertex = clip
            .vertex_range()?
            .into_iter()
            .find(|&it| is_outside(it))?;
        Some((clip, vertex))
    });
    if let Some((clip, vertex)) = stray {
        let message = format!(
            "`{}` (line {} of `{}`) moves vertex {vertex}, and the model has {count} vertices",
            excerpt(clip.name.as_bytes()),
            clip.line,
            written.value
        );
        context.report(written.problem(&rules::CLIP_BEYOND_MODEL, message));
    }
}

fn loops(context: &mut Context<'_>, written: &Written, file: &ClipFile) {
    let describe = |index: usize| {
        let clip = &file.clips[index];
        let name = excerpt(clip.name.as_bytes());
        format!("`{name}` (line {} of `{}`)", clip.line, written.value)
    };

    let mut death_clip = None;
    if context.document.pawn().is_some()
        && let Some(death) = Written::of(context.document, None, pawn_key::ANIM_DEATH.name())
    {
        death_clip = named_clip(file.names(), &death.value);
        if let Some(index) = death_clip.filter(|&index| file.clips[index].loops) {
            let message = format!("the death clip {} needs `loop 0`", describe(index));
            context.report(death.problem(&rules::DEATH_CLIP_LOOPS, message));
        }
    }

    let jumps = |&index: &usize| file.clips[index].jumps_as_it_loops() && Some(index) != death_clip;
    for index in (0..file.clips.len()).filter(jumps).take(MAX_JUMPS) {
        let clip = describe(index);
        let message = format!("{clip} loops, but its last key is not like its first");
        context.report(written.problem(&rules::CLIP_LOOP_JUMPS, message));
    }
}

/// The problems of a clip file by itself, once it has been decoded.
pub(crate) fn check_file(context: &mut Context<'_>) {
    if !context.document.path().is_clip_file() {
        return;
    }
    match context.asset(context.file) {
        Some(Ok(asset)) => {
            if let Some(problem) = asset.clips().and_then(|file| file.problem()) {
                context.report(problem);
            }
        }
        Some(Err(cause)) => {
            let message = format!("the clips will not load: {cause}");
            context.report(Problem::new(&rules::UNLOADABLE_ASSET, 0..0, message));
        }
        None => {}
    }
}
