//! Stretches a bone with joints that cannot stretch. Four of them follow the corners of a
//! tetrahedron around its vertices, and a vertex's weights are its place between those corners.

use glam::{DMat4, DVec4, Mat4, Vec3};

use crate::base::space::Bounds;

pub(super) const CORNERS: usize = 4;
/// As many as raylib reads for a vertex.
const MAX_INFLUENCES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Cage {
    pub bounds: Bounds,
    /// The other corners' joints follow it.
    pub first_joint: usize,
    pub most_stretched_pose: usize,
}

impl Cage {
    /// From the first corner to the others. At three times a box's sides, they enclose it.
    fn edges(&self) -> Vec3 {
        3.0 * self.bounds.size().max(Vec3::splat(1e-4))
    }

    pub fn corners(&self) -> [Vec3; CORNERS] {
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| self.bounds.min + axis * self.edges())
    }

    fn shares(&self, at: Vec3) -> [f32; CORNERS] {
        let along = (at - self.bounds.min) / self.edges();
        [1.0 - along.element_sum(), along.x, along.y, along.z]
    }
}

/// Turns the weights of bones into those of joints.
pub(super) struct Weighing {
    /// For each bone.
    pub cages: Vec<Option<Cage>>,
    /// The first bone's own joint. Those of the others follow it.
    pub first_bone: usize,
    /// The joints' matrices in some poses.
    pub poses: Vec<Vec<Mat4>>,
}

impl Weighing {
    /// Each joint comes once, and a slot with no weight has joint 0, as glTF asks.
    pub fn of(&self, at: Vec3, bones: impl Iterator<Item = (usize, f32)>) -> ([u16; 4], [f32; 4]) {
        let mut pulls: Vec<(usize, f32)> = Vec::new();
        let mut pull = |joint: usize, weight: f32| match pulls.iter_mut().find(|it| it.0 == joint) {
            Some(known) => known.1 += weight,
            None => pulls.push((joint, weight)),
        };
        for (bone, weight) in bones {
            let Some(cage) = &self.cages[bone] else {
                pull(self.first_bone + bone, weight);
                continue;
            };
            // The bone's own joint may stand in for corners that there is no room for.
            pull(self.first_bone + bone, 0.0);
            for (corner, share) in cage.shares(at).into_iter().enumerate() {
                pull(cage.first_joint + corner, weight * share);
            }
        }

        if pulls.iter().filter(|it| it.1 > 0.0).count() > MAX_INFLUENCES {
            pulls = self.nearest_blend(at, &pulls);
        }
        let mut joints = [0; 4];
        let mut weights = [0.0; 4];
        for (slot, &(joint, weight)) in pulls.iter().filter(|it| it.1 > 0.0).enumerate() {
            joints[slot] = joint as u16;
            weights[slot] = weight;
        }
        (joints, weights)
    }

    /// Four of the joints at most, weighted so that the vertex goes nearly where all would take it.
    fn nearest_blend(&self, at: Vec3, pulls: &[(usize, f32)]) -> Vec<(usize, f32)> {
        // For each joint, how far it alone would miss in each pose.
        let mut misses = vec![Vec::new(); pulls.len()];
        for pose in &self.poses {
            let place = |joint: usize| pose[joint].transform_point3(at);
            let exact: Vec3 = pulls.iter().map(|&(it, weight)| place(it) * weight).sum();
            for (misses, &(joint, _)) in misses.iter_mut().zip(pulls) {
                misses.push((place(joint) - exact).as_dvec3());
            }
        }
        let product = |a: usize, b: usize| {
            let pairs = misses[a].iter().zip(&misses[b]);
            pairs.map(|(a, b)| a.dot(*b)).sum::<f64>()
        };
        let all = 0..pulls.len();
        let row = |a| all.clone().map(|b| product(a, b)).collect();
        let products: Vec<Vec<f64>> = all.clone().map(row).collect();

        // Each slot in turn takes the joint that helps most, and then gets a second try.
        let mut best = Blend::default();
        for slot in (0..MAX_INFLUENCES).cycle().take(2 * MAX_INFLUENCES) {
            let mut others = best.chosen.clone();
            if others.len() == MAX_INFLUENCES {
                others.remove(slot);
            }
            for candidate in all.clone().filter(|it| !others.contains(it)) {
                let mut chosen = others.clone();
                chosen.insert(slot.min(others.len()), candidate);
                if let Some(blend) = Blend::of(chosen, &products)
                    && (best.chosen.is_empty() || blend.error < best.error)
                {
                    best = blend;
                }
            }
        }
        let joints = best.chosen.iter().map(|&it| pulls[it].0);
        joints.zip(best.weights.as_vec4().to_array()).collect()
    }
}

#[derive(Default)]
struct Blend {
    /// Places among the candidates.
    chosen: Vec<usize>,
    weights: DVec4,
    /// The sum of the squared misses.
    error: f64,
}

impl Blend {
    /// By least squares, with weights that sum to one. `None` if one would be negative.
    fn of(chosen: Vec<usize>, products: &[Vec<f64>]) -> Option<Self> {
        /// Keeps the matrix invertible when two joints move alike.
        const DAMPING: f64 = 1e-9;

        let mut matrix = DMat4::IDENTITY;
        let mut ones = DVec4::ZERO;
        for (column, &a) in chosen.iter().enumerate() {
            for (row, &b) in chosen.iter().enumerate() {
                matrix.col_mut(column)[row] = products[a][b];
            }
            matrix.col_mut(column)[column] += DAMPING * (1.0 + products[a][a]);
            ones[column] = 1.0;
        }
        let solution = matrix.inverse() * ones;
        let weights = solution / solution.element_sum();
        (weights.is_finite() && weights.min_element() >= 0.0).then(|| Self {
            error: weights.dot(matrix * weights),
            chosen,
            weights,
        })
    }
}
