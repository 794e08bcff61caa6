//! Makes fewer bones of too many, by handing a bone's vertices to a neighbour that moves like it.

use super::bones::Bone;

/// So many of the nearest bones are tried as a bone's heir.
const NEIGHBOURS: usize = 6;

/// Removes at least one bone, and at most `count`. Returns each old bone's place among those that are left.
pub(super) fn merge(bones: &mut Vec<Bone>, count: usize) -> Vec<usize> {
    let mut offers: Vec<Offer> = (0..bones.len())
        .filter_map(|bone| best_offer(bones, bone))
        .collect();
    offers.sort_by(|a, b| a.error.total_cmp(&b.error));
    // The dearer offers wait for another round, by when there may be better ones.
    offers.truncate(count.min(bones.len().div_ceil(4)));

    let mut heirs: Vec<usize> = (0..bones.len()).collect();
    let mut has_inherited = vec![false; bones.len()];
    for Offer { bone, heir, .. } in offers {
        if !has_inherited[bone] && heirs[heir] == heir {
            heirs[bone] = heir;
            has_inherited[heir] = true;
            bones[heir].bounds = bones[heir].bounds.union(bones[bone].bounds);
        }
    }

    let mut places = Vec::with_capacity(heirs.len());
    for (index, bone) in std::mem::take(bones).into_iter().enumerate() {
        places.push(bones.len());
        if heirs[index] == index {
            bones.push(bone);
        }
    }
    heirs.into_iter().map(|heir| places[heir]).collect()
}

struct Offer {
    bone: usize,
    heir: usize,
    /// How far the bone's vertices would stray.
    error: f32,
}

fn best_offer(bones: &[Bone], bone: usize) -> Option<Offer> {
    let own = &bones[bone];
    let distance = |other: usize| bones[other].bounds.centre().distance(own.bounds.centre());
    let others = (0..bones.len()).filter(|&other| other != bone);
    let mut nearest: Vec<(f32, usize)> = others.map(|it| (distance(it), it)).collect();
    if nearest.len() > NEIGHBOURS {
        nearest.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        nearest.truncate(NEIGHBOURS);
    }

    let probes = own.probes();
    let offer = |(_, heir): (f32, usize)| {
        let errors = probes
            .iter()
            .map(|&pose| own.distance(pose, bones[heir].motion[pose]));
        let error = errors.fold(0.0, f32::max);
        Offer { bone, heir, error }
    };
    let offers = nearest.into_iter().map(offer);
    offers.min_by(|a, b| a.error.total_cmp(&b.error))
}
