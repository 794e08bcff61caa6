//! What a web export leaves behind.

use std::collections::BTreeSet;

use crate::format::monster::{MeshRole, Monster, Tier};
use crate::media::model::{Model, NOT_DRAWN};
use crate::monster::animate::{MonsterRig, Sampler};

/// One sentence for each. It decodes the pictures, so the first call can take long.
pub fn web_losses(rig: &MonsterRig) -> Vec<String> {
    let monster = rig.monster();
    let mut losses = Vec::new();
    if let Some(model) = monster.model() {
        let own = [unused_of(model, monster), unread_of(model)].concat();
        losses.extend(own.iter().map(|it| format!("The model: {it}")));
    }
    for (socket, _) in monster.attachments() {
        let Some(model) = monster.attached_model(socket) else {
            continue;
        };
        let mut own = unread_of(model);
        if !model.clips.is_empty() {
            own.push("its clips are left out, and it is held as it stands at rest".to_owned());
        }
        let id = &monster.rig.sockets[socket].id;
        losses.extend(
            own.iter()
                .map(|it| format!("The attachment on `{id}`: {it}")),
        );
    }
    losses.extend(undecoded_pictures(rig));

    for moveset in &monster.definition.movesets {
        if Sampler::new(&monster.definition, &moveset.id).is_err() {
            losses.push(format!(
                "The moveset `{}`: it cannot be played, and gets no fixtures",
                moveset.id
            ));
        }
    }
    losses
}

/// What the monster does without.
fn unused_of(model: &Model, monster: &Monster) -> Vec<String> {
    let animations = &monster.rig.animations;
    let is_played = |name: &str| animations.iter().any(|it| it.clip.as_deref() == Some(name));
    let clips = model.clips.iter().map(|clip| clip.name.as_str());
    let clips: Vec<&str> = clips.filter(|name| !is_played(name)).collect();

    let fit = monster.rig.model.for_model(model);
    let meshes = model
        .mesh_nodes()
        .into_iter()
        .map(|node| model.nodes[node].name.as_str());
    let meshes: Vec<&str> = meshes
        .filter(|name| fit.role_of(name) == MeshRole::Hidden)
        .collect();

    let mut losses = Vec::new();
    if !clips.is_empty() {
        losses.push(format!(
            "clips that no state or attack plays are left out: {}",
            listed(&clips)
        ));
    }
    if !meshes.is_empty() {
        losses.push(format!("hidden meshes are left out: {}", listed(&meshes)));
    }
    losses
}

/// What did not get past reading the file.
fn unread_of(model: &Model) -> Vec<String> {
    let notes = model
        .notes
        .iter()
        .filter(|it| !it.ends_with(NOT_DRAWN))
        .cloned();
    let missing = model.missing_pictures.iter().map(ToString::to_string);
    let outside = model.outside_pictures.iter();
    let outside =
        outside.map(|path| format!("the picture `{path}` is outside its folder, and is left out"));
    notes.chain(missing).chain(outside).collect()
}

fn undecoded_pictures(rig: &MonsterRig) -> BTreeSet<String> {
    let mut losses = BTreeSet::new();
    for drawn in &rig.lods().body(Tier::Near).meshes {
        let Some(model) = &drawn.model else {
            continue;
        };
        for image in drawn.material.images() {
            if let Err(cause) = model.any_image(image).pixels() {
                losses.insert(format!(
                    "A picture of the material `{}`: {cause}",
                    drawn.material.name
                ));
            }
        }
    }
    losses
}

/// The first few, and how many follow.
fn listed(names: &[&str]) -> String {
    const MAX_NAMES: usize = 6;
    let first = names.iter().take(MAX_NAMES).map(|name| format!("`{name}`"));
    let first = first.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MAX_NAMES) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
