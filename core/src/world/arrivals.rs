//! Keeps the arrivals that were put on a world's player start with that start.

use std::sync::Arc;

use glam::Vec3;

use super::ops;
use crate::base::number::tidy;
use crate::base::{FileId, Refusal};
use crate::format::ozone::{Kind, World, line_key};
use crate::project::Edit;
use crate::schema::NameKind;

const SAME_PLACE: f32 = 0.01;

/// After an edit of the world `before`, moves such arrivals as far as its first start has moved.
pub(super) fn follow_start(
    edit: &mut Edit<'_>,
    file: FileId,
    before: &World,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let start_of = |world: &World| world.of_kind(Kind::PlayerStart).next()?.item.location();
    let (Some(old), Some(new)) = (start_of(before), document.world().and_then(start_of)) else {
        return Ok(());
    };
    let name = document.title();
    if old == new || edit.index().resolve(NameKind::World, name, None) != Some(file) {
        return Ok(());
    }

    let heights = -SAME_PLACE..=edit.settings().player.eye + SAME_PLACE;
    let is_on_start = |eye: &Vec3| {
        (*eye - old).truncate().length() < SAME_PLACE && heights.contains(&(eye.z - old.z))
    };
    let sources: Vec<FileId> = edit.index().mentioning(name).collect();
    for source in sources {
        let Some(world) = edit.get(source).and_then(|it| it.world()) else {
            continue;
        };
        let mut moved = Vec::new();
        for portal in world.of_kind(Kind::Portal) {
            let item = &portal.item;
            if item.get(line_key::WORLD).as_deref() == Some(name)
                && item.is_written(line_key::SPAWN.name())
                && let Some(eye) = item.get(line_key::SPAWN).filter(is_on_start)
            {
                let arrival = (eye - old + new).map(tidy);
                let item = item.with_vector(line_key::SPAWN.name(), arrival)?;
                moved.push((portal.id, Arc::new(item)));
            }
        }
        if !moved.is_empty() {
            ops::replace(edit, source, &moved)?;
        }
    }
    Ok(())
}
