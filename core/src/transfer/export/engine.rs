//! A monster as the game can run it: an NPC type, and a GLB with one skin and five clips.

use glam::Mat4;
use serde_json::{Value, json};

use super::glb::{Track, Writer, used_bones};
use super::provenance;
use crate::base::naming::unused_name;
use crate::base::number::{shortest, snap, whole_float};
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::monster::{Monster, State, Tier};
use crate::format::ozls::check_name;
use crate::media::model::{Mesh, Transform};
use crate::monster::animate::{MonsterRig, PoseContext};
use crate::project::index::Definition;
use crate::project::lookup::pawn_of;
use crate::project::{Edit, Files, disk};
use crate::refuse;
use crate::schema::{Namespace, folders};
use crate::values::properties;

/// Each `.cfg` key, the clip that it names, and the state that the clip shows.
pub(crate) const PAWN_CLIPS: [(&str, &str, State); 5] = [
    ("anim_idle", "Idle", State::Idle),
    ("anim_patrol", "Patrol", State::Investigate),
    ("anim_chase", "Chase", State::Pursue),
    ("anim_return", "Return", State::Reposition),
    ("anim_death", "Death", State::Defeated),
];
const KEYS_A_SECOND: f32 = 30.0;
const MAX_KEYS: f32 = 3600.0;

/// Where the GLB goes: over an earlier export, but never over an artist's model or one that a monster is made of.
fn model_path(files: &Files, monster: &Monster) -> Result<FilePath, Refusal> {
    let source_of = |(_, definition): (&str, &Definition)| {
        let document = files.get(definition.file)?;
        document.monster()?.monster()?.model_file(files, document)
    };
    let sources: Vec<FileId> = files
        .index()
        .all(Namespace::Monster)
        .filter_map(source_of)
        .collect();
    let is_taken = |stem: &str| {
        files
            .find(&format!("{}/{stem}.glb", folders::NPC_ASSETS))
            .is_some_and(|file| {
                sources.contains(&file)
                    || !disk::read_asset(files, file)
                        .is_ok_and(|bytes| provenance::is_our_glb(&bytes))
            })
    };
    let stem = unused_name(
        &format!("{}_monster", monster.name_from_id()),
        "_",
        is_taken,
    );
    FilePath::named(folders::NPC_ASSETS, &format!("{stem}.glb"))
}

/// Writes the GLB, and writes or patches the `.cfg`. Returns what the game has no place for.
pub fn to_engine(edit: &mut Edit<'_>, file: FileId) -> Result<Vec<String>, Refusal> {
    let document = edit.require(file)?.clone();
    let Some(monster) = document.monster() else {
        refuse!("{} is not a monster", document.path())
    };
    let rig = MonsterRig::new(monster.current()?.linked(edit, &document));
    let monster = rig.monster();
    let per_metre = edit.settings().units_per_metre;
    monster.model_failure().cloned().map_or(Ok(()), Err)?;
    let name = monster.npc_name();
    let model = model_path(edit, monster)?;
    edit.put(model.clone(), &glb(&rig)?)?;
    let pawn = match pawn_of(edit, monster) {
        Some((_, pawn)) => pawn,
        None => {
            check_name(&name)?;
            let path = FilePath::named(folders::NPC_TYPES, &format!("{name}.cfg"))?;
            edit.create(path, format!("name={name}\n").as_bytes())?
        }
    };
    let definition = &monster.definition;
    let filed = edit.require(pawn)?.clone();
    // A length that the monster took from the `.cfg`, to the millimetre, goes back as it was written.
    let units = |key: &str, metres: f64| {
        let written = filed
            .pawn()
            .and_then(|pawn| pawn.entry(key))
            .map(|entry| entry.value.clone());
        let is_same = |text: &String| {
            whole_float(text.as_bytes())
                .is_some_and(|units| (units / per_metre - metres as f32).abs() < 0.0006)
        };
        written
            .filter(is_same)
            .unwrap_or_else(|| shortest(snap(metres as f32 * per_metre, 0.01)))
    };
    let main = definition.attacks.first();
    let numbers = [
        ("maxHealth", Some(definition.stats.max_health.to_string())),
        ("speed", Some(units("speed", definition.stats.move_speed))),
        (
            "aggroRange",
            monster
                .rig
                .sight()
                .map(|metres| units("aggroRange", metres)),
        ),
        (
            "attackRange",
            main.map(|attack| units("attackRange", attack.range[1])),
        ),
        ("damage", main.map(|attack| attack.damage.to_string())),
        ("model_scale", Some(shortest(per_metre))),
    ];
    let texts = [("model_path", model.as_str()), ("mesh_type", "skeletal")]
        .into_iter()
        .chain(PAWN_CLIPS.map(|(key, clip, _)| (key, clip)));
    for (key, value) in numbers
        .iter()
        .filter_map(|(key, value)| Some((*key, value.as_deref()?)))
        .chain(texts)
    {
        properties::set(edit, Target::file(pawn), key, Some(value))?;
    }
    // These were meant for the model that it had before.
    for (key, plain) in [
        ("model_texture", ""),
        ("model_y_offset", "0"),
        ("anim_speed", "1"),
    ] {
        if edit
            .require(pawn)?
            .pawn()
            .is_some_and(|it| it.entry(key).is_some())
        {
            properties::set(edit, Target::file(pawn), key, Some(plain))?;
        }
    }
    Ok(left_behind(&rig))
}

fn left_behind(rig: &MonsterRig) -> Vec<String> {
    let definition = &rig.monster().definition;
    let attacks = definition
        .attacks
        .iter()
        .enumerate()
        .map(|(index, attack)| match index {
            0 => format!(
                "The timing, contact and animation of `{}`; its damage and range are the NPC's",
                attack.id
            ),
            _ => format!("The attack `{}`", attack.id),
        });
    let movesets = definition
        .movesets
        .iter()
        .map(|moveset| format!("The moveset `{}`", moveset.id));
    let has_morphs = rig
        .lods()
        .body(Tier::Near)
        .meshes
        .iter()
        .any(|it| !it.mesh.morphs.is_empty());
    let always = [
        "Posture, stagger and turn rate",
        "Sockets and colliders",
        "The mid and far tiers",
    ];
    attacks
        .chain(movesets)
        .chain(
            always
                .into_iter()
                .chain(has_morphs.then_some("Morph targets"))
                .map(str::to_owned),
        )
        .collect()
}

/// The meshes stand at rest and the bones side by side, so that a simple loader needs no hierarchy.
fn glb(rest: &MonsterRig) -> Result<Vec<u8>, Refusal> {
    let monster = rest.monster();
    let body = rest.lods().body(Tier::Near);
    let at_rest = rest.bone_matrices();
    let joint_of = used_bones(body.meshes.iter().map(|it| &*it.mesh));
    if joint_of.is_empty() {
        refuse!("the monster has no body to export");
    }
    let mut writer = Writer::default();
    let mut tops = vec![writer.node("skeleton", None, Transform::IDENTITY, Value::Null)];
    let bones: Vec<(usize, usize, Mat4)> = (joint_of.keys().map(|&bone| usize::from(bone)))
        .map(|bone| {
            let pivot = Mat4::from_translation(
                (at_rest[bone] * rest.bone(bone).1.inverse())
                    .w_axis
                    .truncate(),
            );
            (
                bone,
                writer.node(
                    &format!("bone{bone}"),
                    Some(tops[0]),
                    Transform::of(pivot),
                    Value::Null,
                ),
                pivot,
            )
        })
        .collect();
    writer.skin(
        &bones
            .iter()
            .map(|&(_, node, pivot)| (node, pivot.inverse()))
            .collect::<Vec<_>>(),
    );
    for (index, part) in body.meshes.iter().enumerate() {
        let normal = |at: usize| {
            part.mesh
                .skinning(at, &at_rest)
                .transform_vector3(part.mesh.normals[at])
        };
        let positions = part.mesh.skinned(&at_rest).collect();
        let normals = (0..part.mesh.normals.len()).map(normal).collect();
        tops.push(writer.node(
            &format!("mesh{index}"),
            None,
            Transform::IDENTITY,
            Value::Null,
        ));
        let mesh = Mesh {
            positions,
            normals,
            ..Mesh::clone(&part.mesh)
        };
        writer.mesh(
            tops[index + 1],
            &mesh,
            &part.material,
            monster.model().map(AsRef::as_ref),
            &joint_of,
            &[],
        );
    }
    let mut rig = rest.clone();
    for (_, name, state) in PAWN_CLIPS {
        let length = rest
            .animation_hook(state, None)
            .map_or(1.0, |hook| hook.length_secs)
            .max(0.01);
        let steps = (length * KEYS_A_SECOND).ceil().min(MAX_KEYS);
        let times: Vec<f32> = (0..=steps as u32)
            .map(|step| length * step as f32 / steps)
            .collect();
        let mut pose_at = |&secs: &f32| {
            rig.set_state(
                state,
                secs.into(),
                &PoseContext {
                    clock_secs: secs.into(),
                    ..PoseContext::default()
                },
            );
            rig.bone_matrices()
        };
        let poses: Vec<Vec<Mat4>> = times.iter().map(&mut pose_at).collect();
        if !poses
            .iter()
            .flatten()
            .zip(at_rest.iter().cycle())
            .all(|(posed, rest)| posed.is_finite() && rest.is_finite())
        {
            refuse!("a pose of `{}` is not finite", state.name());
        }
        let tracks = bones.iter().flat_map(|&(bone, node, pivot)| {
            let unbind = Some(at_rest[bone].inverse())
                .filter(Mat4::is_finite)
                .unwrap_or_default()
                * pivot;
            // Rounded, so that the dust of the arithmetic does not make a still track a moving one.
            let moved = |pose: &Vec<Mat4>| {
                let exact = Transform::of(pose[bone] * unbind);
                Transform {
                    scale: exact.scale.map(|it| snap(it, 0.001)),
                    ..exact
                }
            };
            Track::of_transforms(node, &poses.iter().map(moved).collect::<Vec<_>>())
        });
        writer.clip(name, &times, tracks.collect(), json!({}));
    }
    writer.finish(&tops, &monster.definition.asset.license)
}
