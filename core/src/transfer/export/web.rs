//! A monster for three.js: its GLB, its definition, frozen fixtures and the module that runs them.

use serde_json::{Map, Value, json};

use super::web_glb::glb;
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::path::check_file_name;
use crate::monster::animate::{MonsterRig, Sampler};

pub(super) const MODULE: &str = include_str!("../../../../web/ozforge-monster.js");

/// The files that are particular to one monster.
pub(super) struct WebExport {
    pub glb: Vec<u8>,
    pub definition: Vec<u8>,
    pub fixtures: Vec<u8>,
}

pub(super) fn export(rig: &MonsterRig, progress: &Progress) -> Result<WebExport, Refusal> {
    let monster = rig.monster();
    check_file_name(&monster.definition.id)?;
    monster.require_models()?;

    let text = |value: Value| format!("{value:#}\n").into_bytes();
    Ok(WebExport {
        glb: glb(&rig.at_rest(), progress)?,
        definition: text(monster.to_exported_json()),
        fixtures: text(fixtures(rig)),
    })
}

/// For each moveset that compiles: samples of every phase, with where the sockets are.
fn fixtures(rig: &MonsterRig) -> Value {
    let definition = &rig.monster().definition;
    let mut rig = rig.clone();
    let mut by_moveset = Map::new();
    for moveset in &definition.movesets {
        let Ok(sampler) = Sampler::new(definition, &moveset.id) else {
            continue;
        };
        let mut samples = Vec::new();
        for secs in sampler.fixture_times_secs() {
            samples.extend(fixture_at(&mut rig, &sampler, secs));
        }
        by_moveset.insert(moveset.id.clone(), samples.into());
    }
    by_moveset.into()
}

fn fixture_at(rig: &mut MonsterRig, sampler: &Sampler, secs: f64) -> Option<Value> {
    let sample = sampler.sample(secs).ok()?;
    let (state, elapsed_secs, context) = sampler.pose_at(secs).ok()?;
    rig.set_state(state, elapsed_secs, &context);

    let mut sockets = Map::new();
    for socket in &rig.monster().rig.sockets {
        if let Some(frame) = rig.socket(&socket.id) {
            sockets.insert(socket.id.clone(), json!(frame.w_axis.truncate()));
        }
    }
    Some(json!({ "elapsed": secs, "sample": sample, "sockets": sockets }))
}
