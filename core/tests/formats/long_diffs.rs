//! Comparing texts that are too long for a search of the shortest difference.

use ozforge_core::Project;
use ozforge_core::changes::{self, Line, Mark};
use ozforge_core::text::Splice;

fn difference(old: &[String], new: &[String]) -> Vec<Line> {
    let [old, new] = [old, new].map(|lines| lines.join("\n") + "\n");
    let project = Project::in_memory([("World.ozone", &old)]).unwrap();
    let (file, _) = project.files().iter().next().unwrap();
    let all = vec![Splice::replace(0..old.len(), new)];
    let after = project
        .files()
        .after(|edit| edit.splice(file, all))
        .unwrap();
    let changes = changes::between(project.files(), &after).into_iter();
    changes.flat_map(|change| change.lines).collect()
}

#[test]
fn unique_and_repeated_lines_differ_by_no_more_than_was_changed() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let variety = [3, 40, 1_000_000][seed as usize % 3];
        let old: Vec<String> = (0..600)
            .map(|_| format!("# {}", random.u32(..variety)))
            .collect();
        let mut new = old.clone();
        let change_count = random.usize(..12);
        for change in 0..change_count {
            let place = random.usize(..new.len());
            match random.u8(..3) {
                0 => _ = new.remove(place),
                1 => new.insert(place, format!("# new {change}")),
                _ => new[place] = format!("# changed {change}"),
            }
        }

        let lines = difference(&old, &new);
        let marked = |mark| lines.iter().filter(move |line| line.mark == mark);
        let mut rebuilt = old.clone();
        for line in marked(Mark::Removed).rev() {
            assert_eq!(rebuilt.remove(line.number - 1), line.text);
        }
        for line in marked(Mark::Added) {
            rebuilt.insert(line.number - 1, line.text.clone());
        }
        assert_eq!(rebuilt, new, "seed {seed}");
        assert!(marked(Mark::Removed).count() <= change_count, "seed {seed}");
    }
}
