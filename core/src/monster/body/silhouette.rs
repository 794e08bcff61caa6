//! What triangles cover when seen from one side, and how far two such shapes are from each other.

use glam::Vec2;

/// How many lines a silhouette is cut into. Along a line it is exact.
const LINES: usize = 512;

/// Evenly spaced level lines, the same for all silhouettes that are compared.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    lowest: f32,
    spacing: f32,
    /// How far apart the points are that are tried along a line.
    stride: f32,
}

impl Lines {
    pub fn across(points: impl Iterator<Item = Vec2>) -> Self {
        let mut min = Vec2::MAX;
        let mut max = Vec2::MIN;
        for point in points.filter(|it| it.is_finite()) {
            min = min.min(point);
            max = max.max(point);
        }
        let cell = ((max - min) / LINES as f32).max(Vec2::splat(1e-6));
        Self {
            lowest: min.y + cell.y / 2.0,
            spacing: cell.y,
            stride: cell.max_element(),
        }
    }
}

/// From where to where a line is covered.
#[derive(Clone, Copy)]
struct Run {
    start: f32,
    end: f32,
}

pub(super) struct Silhouette {
    lines: Lines,
    /// For each line, in order and apart from each other.
    runs: Vec<Vec<Run>>,
}

impl Silhouette {
    pub fn of(points: &[Vec2], triangles: &[[u32; 3]], lines: Lines) -> Self {
        let mut silhouette = Self {
            lines,
            runs: vec![Vec::new(); LINES],
        };
        for triangle in triangles {
            let corners = triangle.map(|at| points[at as usize]);
            if corners.iter().all(|it| it.is_finite()) {
                silhouette.cover(corners);
            }
        }
        silhouette
    }

    fn cover(&mut self, mut corners: [Vec2; 3]) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [low, middle, high] = corners;
        let Lines {
            lowest, spacing, ..
        } = self.lines;
        let first_line_from = |y: f32| (((y - lowest) / spacing).ceil() as usize).min(LINES);

        for line in first_line_from(low.y)..first_line_from(high.y) {
            let y = lowest + line as f32 * spacing;
            let long_side = crossing(low, high, y);
            let short_side = if y < middle.y {
                crossing(low, middle, y)
            } else {
                crossing(middle, high, y)
            };
            let run = Run {
                start: long_side.min(short_side),
                end: long_side.max(short_side),
            };
            add_run(&mut self.runs[line], run);
        }
    }

    /// The farthest that a point of either lies from the other, which is their Hausdorff distance.
    /// It is infinite if just one of them is empty.
    pub fn distance(&self, other: &Self) -> f32 {
        self.farthest_from(other).max(other.farthest_from(self))
    }

    fn farthest_from(&self, other: &Self) -> f32 {
        let mut farthest: f32 = 0.0;
        for (line, runs) in self.runs.iter().enumerate() {
            for run in runs {
                let mut x = run.start;
                loop {
                    farthest = farthest.max(other.distance_from(line, x, farthest));
                    if x >= run.end || farthest.is_infinite() {
                        break;
                    }
                    // What the other covers too is passed over.
                    let covered_to = run_from(&other.runs[line], x).filter(|it| it.start <= x);
                    let next = covered_to.map_or(x, |it| it.end) + self.lines.stride;
                    x = next.max(x.next_up()).min(run.end);
                }
            }
        }
        farthest
    }

    /// How far a point on a line is from the silhouette. The search ends once that is known to be within `enough`.
    fn distance_from(&self, line: usize, x: f32, enough: f32) -> f32 {
        let mut nearest = f32::INFINITY;
        for step in 0..LINES {
            let across = step as f32 * self.lines.spacing;
            if across >= nearest || nearest <= enough {
                break;
            }
            for other_line in [line.wrapping_sub(step), line + step] {
                if let Some(runs) = self.runs.get(other_line) {
                    nearest = nearest.min(across.hypot(gap_to(runs, x)));
                }
            }
        }
        nearest
    }
}

/// Where the edge from `low` to `high` is at the height `y`.
fn crossing(low: Vec2, high: Vec2, y: f32) -> f32 {
    let share = (y - low.y) / (high.y - low.y).max(f32::MIN_POSITIVE);
    low.x + (high.x - low.x) * share.clamp(0.0, 1.0)
}

fn add_run(runs: &mut Vec<Run>, mut run: Run) {
    let first = runs.partition_point(|it| it.end < run.start);
    let mut past = first;
    while let Some(touched) = runs.get(past).filter(|it| it.start <= run.end) {
        run.start = run.start.min(touched.start);
        run.end = run.end.max(touched.end);
        past += 1;
    }
    if past == first {
        runs.insert(first, run);
    } else {
        runs[first] = run;
        runs.drain(first + 1..past);
    }
}

/// The first run that does not end before `x`.
fn run_from(runs: &[Run], x: f32) -> Option<&Run> {
    runs.get(runs.partition_point(|run| run.end < x))
}

/// How far along its line `x` is from the nearest run.
fn gap_to(runs: &[Run], x: f32) -> f32 {
    let next = runs.partition_point(|run| run.end < x);
    let ahead = runs.get(next).map_or(f32::INFINITY, |run| run.start - x);
    let behind = runs[..next].last().map_or(f32::INFINITY, |run| x - run.end);
    ahead.min(behind).max(0.0)
}
