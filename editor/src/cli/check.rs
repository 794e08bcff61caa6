//! `ozforge check`: problems as a compiler shows them, or as JSON.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result, anyhow};
use ozforge_core::check::{Baseline, Finding, Report};
use ozforge_core::disk::{self, DiskError};
use ozforge_core::{Document, Format, Harm, Severity};
use ozforge_panels::widgets::counted;
use serde_json::{Value, json};

use super::{FOUND_ERRORS, Output};

/// How much of a line is shown on either side of where a problem starts.
const EXCERPT_REACH_BYTES: usize = 400;
const MAX_BASELINE_BYTES: usize = 64 << 20;

pub(super) fn run(path: &Path, as_json: bool, baseline: Option<&Path>) -> Result<Output> {
    let baseline = baseline.map(read_baseline).transpose()?;
    let (project, only) = disk::open(path)?;
    let files = project.files();
    if let Some(document) = only.and_then(|file| files.get(file))
        && document.format() == Format::Asset
        && !document.path().is_clip_file()
    {
        return Err(DiskError::UnknownFormat(path.to_owned()).into());
    }

    let report = Report::of(files);
    let findings = match only {
        Some(file) => report.in_file(file),
        None => report.all(),
    };
    let mut findings: Vec<(&Finding, &Document)> = findings
        .iter()
        .filter_map(|finding| Some((&**finding, &**files.get(finding.file)?)))
        .collect();
    let found = findings.len();
    if let Some(baseline) = &baseline {
        baseline.leave_out(&mut findings);
    }
    let counts = Severity::ALL.map(|severity| {
        findings
            .iter()
            .filter(|(finding, _)| finding.problem.rule.severity == severity)
            .count()
    });

    let mut output = if as_json {
        let problems = Value::from_iter(findings.iter().map(to_json));
        Output::json(&Value::from_iter([("problems", problems)]))
    } else {
        let checkable = files.iter().filter(|(_, it)| it.format() != Format::Asset);
        let checked = if only.is_some() { 1 } else { checkable.count() };
        findings.sort_by_key(|(it, _)| (it.problem.rule.harm, it.problem.rule.severity));
        let excerpts: String = findings
            .iter()
            .map(|(finding, document)| render(finding, document))
            .collect();
        let mut text = excerpts + &what_stops_the_game(&findings) + &summary(checked, counts);
        if baseline.is_some() {
            text += &format!(", besides {} in the baseline", found - findings.len());
        }
        Output::line(text)
    };
    if counts[Severity::Error as usize] > 0 {
        output.exit_code = FOUND_ERRORS;
    }
    Ok(output)
}

fn read_baseline(path: &Path) -> Result<Baseline> {
    let bytes = disk::read_at_most(path, MAX_BASELINE_BYTES)
        .with_context(|| format!("{}: the baseline cannot be read", path.display()))?;
    Baseline::read(&bytes).map_err(|error| {
        anyhow!(
            "{}:{}: the baseline cannot be used: {}",
            path.display(),
            error.line,
            error.cause
        )
    })
}

/// A terminal shows the end of a long list, so this says there what is at its top.
fn what_stops_the_game(findings: &[(&Finding, &Document)]) -> String {
    let stopping = findings
        .iter()
        .filter(|(it, _)| it.problem.rule.harm == Harm::Stops);
    match stopping.count() {
        0 => String::new(),
        1 => "The first problem stops the game.\n".to_owned(),
        count => format!("The first {count} problems stop the game.\n"),
    }
}

fn to_json((finding, document): &(&Finding, &Document)) -> Value {
    json!({
        "rule": finding.problem.rule.name,
        "severity": finding.problem.rule.severity.name(),
        "file": document.path().as_str(),
        "line": finding.line,
        "message": finding.problem.message,
        "harm": finding.problem.rule.harm.name(),
        "source": finding.source(document),
    })
}

fn summary(files: usize, [errors, warnings, notes]: [usize; 3]) -> String {
    let found = match errors + warnings + notes {
        0 => "no problems".to_owned(),
        _ => [
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(notes, "note"),
        ]
        .join(", "),
    };
    format!("Checked {}: {found}", counted(files, "file"))
}

fn render(finding: &Finding, document: &Document) -> String {
    let problem = &finding.problem;
    let path = document.path().as_str();
    let bytes = document.bytes();
    let level = match problem.rule.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let group = Group::with_title(level.primary_title(&problem.message).id(problem.rule.name));

    let group = match document.lines().span(bytes, finding.line) {
        Some(line) if document.is_text() => {
            let start = problem.span.start.clamp(line.start, line.end);
            let from = line.start.max(start.saturating_sub(EXCERPT_REACH_BYTES));
            let to = line.end.min(start + EXCERPT_REACH_BYTES);
            let end = problem.span.end.clamp(start, to);
            // Decoded piece by piece, since a replaced byte changes the offsets after it.
            let [before, marked, after] = [from..start, start..end, end..to]
                .map(|span| String::from_utf8_lossy(&bytes[span]));
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let source = Snippet::source([before, marked, after].concat());
            group.element(source.path(path).line_start(finding.line).annotation(mark))
        }
        _ => group.element(Origin::path(path)),
    };
    let group = group.element(Level::NOTE.message(problem.rule.effect));
    let harm = problem.rule.harm.title().to_lowercase();
    let group = group.element(Level::NOTE.with_name("harm").message(harm));
    Renderer::styled().render(&[group]) + "\n\n"
}
