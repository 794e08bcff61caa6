//! Says what the run left out. The test runner only counts that, and for each test program by itself.

use std::path::Path;
use std::{env, fs, io};

use walkdir::WalkDir;

const TEST_FOLDERS: [&str; 2] = ["../../core/tests", "../product"];

fn main() -> io::Result<()> {
    let has_flag = |flag: &str| env::args().any(|argument| argument == flag);
    if has_flag("--list") {
        return Ok(());
    }

    let runs_ignored = has_flag("--include-ignored") || has_flag("--ignored");
    match env::var_os("OZFORGE_CORPUS").filter(|_| runs_ignored) {
        None => report_ignored()?,
        Some(corpus) if !Path::new(&corpus).join("../faults/models").is_dir() => {
            println!(
                "Skipped: the changed copies of the fox, since no `faults/models` is beside the corpus."
            );
        }
        Some(_) => {}
    }

    if !cfg!(target_os = "linux") {
        println!("Skipped: the tests that are written for Linux, such as those of sound.");
    }
    if env::var_os("OZFORGE_THOROUGH").is_none() {
        println!(
            "Shortened: the tests of many random rounds. OZFORGE_THOROUGH=1 runs all their rounds."
        );
    }
    Ok(())
}

fn report_ignored() -> io::Result<()> {
    let mut total = 0;
    let mut topics = Vec::new();
    for folder in TEST_FOLDERS {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_none_or(|it| it != "rs") {
                continue;
            }
            let source = fs::read_to_string(&path)?;
            let count = source
                .lines()
                .filter(|it| it.starts_with("#[ignore"))
                .count();
            if count > 0 {
                total += count;
                topics.push(format!(
                    "{} ({count})",
                    path.file_stem().unwrap_or_default().display()
                ));
            }
        }
    }

    println!(
        "Skipped: {total} tests of real game content, in {}.",
        topics.join(", ")
    );
    println!("         OZFORGE_CORPUS=FOLDER tests/run runs them; see docs/testing.md.");
    Ok(())
}
