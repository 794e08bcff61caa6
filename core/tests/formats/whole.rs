//! A project of several files, and what the checks find in it.

use ozforge_core::check::{Finding, Report};
use ozforge_core::index::Symbol;
use ozforge_core::{Document, FileId, Project, Refusal, Target, refactor};
use proptest::test_runner::{Config, RngSeed};

/// Quick, and the same on every run.
pub fn seeded() -> Config {
    Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    }
}

pub struct Whole(pub Project);

impl Whole {
    pub fn new<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        crate::panics::forbid_product_panics();
        let files = files.iter().map(|(path, bytes)| (path, bytes.as_ref()));
        Self(Project::in_memory(files).unwrap())
    }

    pub fn file(&self, path: &str) -> FileId {
        self.0.files().find(path).expect(path)
    }

    pub fn document(&self, path: &str) -> &Document {
        self.0.files().get(self.file(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> &str {
        str::from_utf8(self.document(path).bytes()).unwrap()
    }

    pub fn path_of(&self, file: FileId) -> &str {
        self.0.files().get(file).unwrap().path().as_str()
    }

    /// The path of the file that `written` leads to from the file at `from`.
    pub fn found(&self, from: &str, written: &str) -> Option<&str> {
        let file = self.0.files().find_asset(self.document(from), written)?;
        Some(self.path_of(file))
    }

    /// Those of the rules that are about assets. The worlds here are too bare to pass the others.
    pub fn findings(&self) -> Vec<Finding> {
        let topics = [
            "asset",
            "clip",
            "material",
            "package",
            "baked",
            "unpacked",
            "not-read",
            "unreadable",
            "byte-order",
        ];
        let report = Report::of(self.0.files());
        let all = report.all().iter().map(|finding| (**finding).clone());
        all.filter(|it| {
            topics
                .iter()
                .any(|topic| it.problem.rule.name.contains(topic))
        })
        .collect()
    }

    pub fn rules(&self) -> Vec<&'static str> {
        self.findings()
            .iter()
            .map(|it| it.problem.rule.name)
            .collect()
    }

    /// Asserts that there is one finding, of this rule and with these words in it.
    #[track_caller]
    pub fn finds(&self, rule: &str, words: &str) -> Finding {
        let findings = self.findings();
        let [finding] = &findings[..] else {
            panic!("wanted one {rule}: {findings:#?}");
        };
        assert_eq!(finding.problem.rule.name, rule, "{finding:?}");
        assert!(finding.problem.message.contains(words), "{finding:?}");
        finding.clone()
    }

    #[track_caller]
    pub fn fix(&mut self, finding: &Finding) {
        let fix = finding.problem.fix.as_ref().expect("a fix");
        let fixed = self
            .0
            .edit("Fix", &[], |edit| fix.apply(edit, finding.file));
        fixed.unwrap();
    }

    pub fn symbol(&self, path: &str) -> Symbol {
        Symbol::defined_at(self.0.files(), Target::file(self.file(path))).unwrap()
    }

    pub fn rename(&mut self, path: &str, new: &str) -> Result<(), Refusal> {
        let symbol = self.symbol(path);
        let renamed = self
            .0
            .edit("Rename", &[], |edit| refactor::rename(edit, &symbol, new));
        renamed.map(drop)
    }
}

/// A picture of one pixel.
pub fn png(grey: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(1, 1, image::Luma([grey]))
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// The same text as other editors save it.
pub fn as_people_save(text: &str) -> [String; 5] {
    [
        format!("\u{FEFF}{text}"),
        text.replace('\n', "\r\n"),
        text.replace(' ', "\t"),
        text.trim_end().to_owned(),
        text.replace('\n', "  \n\n"),
    ]
}
