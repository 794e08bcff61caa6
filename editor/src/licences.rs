//! The licences of the program and of all that it embeds, as `packaging/licences/generate` wrote them.

const OURS: &str = include_str!("../../LICENSE");
const OTHERS: &str = include_str!("../../THIRD-PARTY-LICENSES.txt");
/// Each licence is this and its name, a line for each work under it, an empty line, and its text.
const LICENCE_START: &str = "\n======== ";

/// A crate, a library inside one or a font, under one licence. One with several is listed for each.
pub(crate) struct Work {
    /// With the version, if it is a crate.
    pub name: &'static str,
    /// Who made it, or where its source is.
    pub origin: &'static str,
    pub licence: &'static str,
    pub text: &'static str,
}

/// Ozforge first, and the others by name.
pub(crate) fn works() -> Vec<Work> {
    let mut others: Vec<Work> = OTHERS
        .split(LICENCE_START)
        .skip(1)
        .flat_map(works_in)
        .collect();
    others.sort_by_cached_key(|work| work.name.to_lowercase());

    let ours = Work {
        name: "Ozforge",
        origin: "The editor, its starter game, its icons and the three.js module",
        licence: "MIT License",
        text: OURS,
    };
    std::iter::once(ours).chain(others).collect()
}

fn works_in(section: &'static str) -> impl Iterator<Item = Work> {
    let (heading, text) = section.split_once("\n\n").unwrap_or_default();
    let mut lines = heading.lines();
    let licence = lines.next().unwrap_or_default();
    lines.map(move |line| {
        let (name, origin) = line.split_once(':').unwrap_or((line, ""));
        Work {
            name,
            origin: origin.trim(),
            licence,
            text: text.trim_matches('\n'),
        }
    })
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const ADVICE: &str = "run packaging/licences/generate";

    /// For this system, as `name version`.
    fn shipped_crates() -> Vec<String> {
        let tree = Command::new(env!("CARGO"))
            .args(["tree", "--frozen", "--package=ozforge"])
            .args(["--edges=normal", "--prefix=none", "--color=never"])
            .output()
            .expect("cargo should run");
        assert!(tree.status.success(), "{tree:?}");

        let tree = String::from_utf8_lossy(&tree.stdout);
        let others = tree.lines().filter(|line| !line.starts_with("ozforge"));
        let name_and_version = |line: &str| {
            let (name, rest) = line.split_once(" v")?;
            Some(format!("{name} {}", rest.split(' ').next()?))
        };
        others.filter_map(name_and_version).collect()
    }

    #[test]
    fn every_crate_that_ships_has_its_licence() {
        let works = works();
        let mut crates = shipped_crates();
        assert!(crates.iter().any(|it| it.starts_with("egui ")));

        crates.retain(|name| !works.iter().any(|work| work.name == name));
        assert!(crates.is_empty(), "{crates:?} have none; {ADVICE}");
    }

    /// This also notices a new version of a crate that only another system uses.
    #[test]
    fn every_listed_crate_is_in_the_lock_file() {
        let lock = include_str!("../../Cargo.lock").replace('\r', "");
        for work in works() {
            if let Some((name, version)) = work.name.split_once(' ')
                && version.starts_with(|letter: char| letter.is_ascii_digit())
            {
                let entry = format!("name = \"{name}\"\nversion = \"{version}\"");
                assert!(lock.contains(&entry), "{} is gone; {ADVICE}", work.name);
            }
        }
    }

    #[test]
    fn fonts_icons_and_code_inside_crates_have_their_own_notices() {
        let works = works();
        for (name, notice) in [
            ("Inter font", "The Inter Project Authors"),
            ("Phosphor icons", "Phosphor Icons"),
            ("Hack font", "Source Foundry"),
            ("Ubuntu font", "UBUNTU FONT LICENCE"),
            ("Noto Emoji font", "SIL OPEN FONT LICENSE"),
            ("emoji-icon-font", "John Slegers"),
            ("meshoptimizer", "Arseny Kapoulkine"),
            ("Rust standard library", "Apache License"),
        ] {
            let has_notice = |work: &Work| work.name == name && work.text.contains(notice);
            assert!(works.iter().any(has_notice), "{name}");
        }
        for work in works {
            assert!(work.text.len() > 200, "{} has no text", work.name);
        }
    }
}
