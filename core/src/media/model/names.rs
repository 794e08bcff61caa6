//! Tells duplicate and missing names apart.

use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    uses: HashMap<String, usize>,
}

impl Names {
    pub fn unique(&mut self, name: Option<&str>, kind: &str, index: usize) -> String {
        let base = match name {
            Some(name) if !name.trim().is_empty() => name.to_owned(),
            _ => format!("{kind} {index}"),
        };

        let uses = self.uses.entry(base.clone()).or_insert(1);
        let mut name = base.clone();
        while self.taken.contains(&name) {
            *uses += 1;
            name = format!("{base} #{uses}");
        }
        self.taken.insert(name.clone());
        name
    }
}
