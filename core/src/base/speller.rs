//! Finds the name that a slip most likely stands for, without comparing it with every name.

/// The names as a tree of letters that is never built: in sorted order, those with one beginning lie together.
#[derive(Default)]
pub(crate) struct Speller {
    names: Vec<Name>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    lower_case: Vec<char>,
    spelling: String,
}

fn lower_case(name: &str) -> Vec<char> {
    name.to_lowercase().chars().collect()
}

/// One slip is allowed in a short name, and two in a longer one.
pub(super) fn max_slips(typed: &str) -> usize {
    typed.len().div_ceil(5).min(2)
}

impl Speller {
    /// Nothing is guessed for a longer name, since a search costs the square of its length.
    const MAX_LETTERS: usize = 200;

    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let name = |spelling: &str| Name {
            lower_case: lower_case(spelling),
            spelling: spelling.to_owned(),
        };
        let mut names: Vec<Name> = names.into_iter().map(name).collect();
        names.sort();
        names.dedup();
        Self { names }
    }

    /// As [`closest`](super::naming::closest), among the names that are allowed.
    pub fn closest(&self, typed: &str, is_allowed: impl Fn(&str) -> bool) -> Option<&str> {
        let letters = lower_case(typed);
        if letters.len() > Self::MAX_LETTERS {
            return None;
        }
        // Far fewer names are one slip away than two, so the nearer search comes first.
        for slips in 0..=max_slips(typed) {
            let mut search = Search {
                typed: &letters,
                slips,
                is_allowed: &is_allowed,
                distances: (0..=letters.len()).collect(),
                found: Vec::new(),
            };
            search.visit(&self.names, 0);
            match search.found[..] {
                [] => {}
                [only] => return Some(only),
                _ => return None,
            }
        }
        None
    }
}

struct Search<'a, 'n> {
    typed: &'a [char],
    slips: usize,
    is_allowed: &'a dyn Fn(&str) -> bool,
    /// A row for each letter on the way down: the slips from there to each beginning of `typed`.
    distances: Vec<usize>,
    /// The search ends at two, which is a tie.
    found: Vec<&'n str>,
}

impl<'n> Search<'_, 'n> {
    /// All of `names` begin with the same `depth` letters.
    fn visit(&mut self, names: &'n [Name], depth: usize) {
        let (ending, mut longer) =
            names.split_at(names.partition_point(|it| it.lower_case.len() == depth));
        if self.distances.last().is_some_and(|&it| it <= self.slips) {
            let spellings = ending.iter().map(|it| it.spelling.as_str());
            let allowed = spellings.filter(|it| (self.is_allowed)(it));
            self.found.extend(allowed.take(2));
        }

        let row_end = self.distances.len();
        while let Some(first) = self.skip_hopeless(&mut longer, depth)
            && self.found.len() < 2
        {
            let beginning = &first.lower_case[..=depth];
            let is_in_branch = |name: &Name| name.lower_case[depth] == beginning[depth];
            let count = if longer.last().is_some_and(is_in_branch) {
                longer.len()
            } else {
                longer.partition_point(is_in_branch)
            };
            let (branch, rest) = longer.split_at(count);
            if self.add_row(beginning) <= self.slips {
                self.visit(branch, depth + 1);
            }
            self.distances.truncate(row_end);
            longer = rest;
        }
    }

    /// Returns the first name that is left. Once the slips are used up, a name can go on only with a
    /// letter that was typed near this place.
    fn skip_hopeless(&self, names: &mut &'n [Name], depth: usize) -> Option<&'n Name> {
        let row = &self.distances[self.distances.len() - self.typed.len() - 1..];
        if row.iter().any(|&distance| distance < self.slips) {
            return names.first();
        }
        let near = self.typed.iter().take(depth + self.slips + 1);
        let near = near.skip(depth.saturating_sub(self.slips + 1));
        loop {
            let letter = names.first()?.lower_case[depth];
            let &wanted = near.clone().filter(|&&it| it >= letter).min()?;
            if wanted == letter {
                return names.first();
            }
            *names = &names[names.partition_point(|it| it.lower_case[depth] < wanted)..];
        }
    }

    /// Returns the row's least distance. A slip is a letter too many, too few or wrong, or two that are swapped.
    fn add_row(&mut self, beginning: &[char]) -> usize {
        let width = self.typed.len() + 1;
        let length = beginning.len();
        let letter = beginning[length - 1];
        let mut least = length;
        let row_start = self.distances.len();
        self.distances.resize(row_start + width, self.slips + 1);
        self.distances[row_start] = length;
        // Beginnings whose lengths differ by more than the slips allow are too far apart anyway.
        let first_column = length.saturating_sub(self.slips).max(1);
        for column in first_column..width.min(length + self.slips + 1) {
            let at = row_start + column;
            let is_wrong = self.typed[column - 1] != letter;
            let mut distance = (self.distances[at - width - 1] + usize::from(is_wrong))
                .min(self.distances[at - width] + 1)
                .min(self.distances[at - 1] + 1);
            let is_swapped = length > 1
                && column > 1
                && self.typed[column - 2] == letter
                && self.typed[column - 1] == beginning[length - 2];
            if is_swapped {
                distance = distance.min(self.distances[at - 2 * width - 2] + 1);
            }
            self.distances[at] = distance;
            least = least.min(distance);
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::base::naming::closest;

    proptest! {
        #[test]
        fn it_finds_what_comparing_with_every_name_finds(
            names in prop::collection::vec("[abcA]{0,8}", 0..60),
            typed in "[abcA]{0,8}",
        ) {
            let names = || names.iter().map(String::as_str);
            let is_allowed = |name: &str| !name.ends_with('c');
            let speller = Speller::new(names());
            prop_assert_eq!(
                speller.closest(&typed, is_allowed),
                closest(&typed, names().filter(|it| is_allowed(it)))
            );
        }
    }

    #[test]
    fn only_names_that_are_near_are_looked_at() {
        let names: Vec<String> = (0..5000).map(|n| format!("Mission_{n:04}")).collect();
        let speller = Speller::new(names.iter().map(String::as_str));
        let looks = Cell::new(0);
        let counting = |_: &str| {
            looks.set(looks.get() + 1);
            true
        };

        let meant = speller.closest("mision_1234", counting);

        assert_eq!((meant, looks.get()), (Some("Mission_1234"), 1));
    }
}
