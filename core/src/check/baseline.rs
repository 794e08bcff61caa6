//! The problems of an earlier `check --json`, which a later check leaves out.

use std::collections::HashMap;
use std::hash::Hash;

use serde::Deserialize;

use super::Finding;
use super::known::without_line_numbers;
use crate::base::text;
use crate::format::Document;

#[derive(Debug, Deserialize)]
#[serde(expecting = "an object with the key `problems`")]
pub struct Baseline {
    problems: Vec<Known>,
}

#[derive(Debug, Deserialize)]
#[serde(expecting = "a problem with `rule`, `file` and `message`")]
struct Known {
    rule: String,
    file: String,
    message: String,
    line: Option<usize>,
    /// The first release did not write it.
    source: Option<String>,
}

/// Why a file is no baseline.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BaselineError {
    pub line: usize,
    pub cause: String,
}

impl Baseline {
    pub fn read(bytes: &[u8]) -> Result<Self, BaselineError> {
        let body = &bytes[text::body_start(bytes)..];
        let refusal = |line, cause: &str| BaselineError {
            line,
            cause: cause.to_owned(),
        };
        if matches!(
            body,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'{', 0, ..] | [0, b'{', ..]
        ) {
            let cause = "it is UTF-16, as PowerShell's `>` writes; save it as UTF-8";
            return Err(refusal(1, cause));
        }
        if body.trim_ascii().is_empty() {
            return Err(refusal(
                1,
                "it is empty; write it with `ozforge check --json`",
            ));
        }

        let mut baseline: Self = serde_json::from_slice(body).map_err(|error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            let cause = error.to_string().replace(&place, "");
            let cause = format!("it is not the output of `ozforge check --json`: {cause}");
            refusal(error.line().max(1), &cause)
        })?;
        for known in &mut baseline.problems {
            known.message = without_line_numbers(&known.message);
        }
        Ok(baseline)
    }

    /// Takes out one finding for each problem of the baseline that has its rule, file and message.
    pub fn leave_out(&self, findings: &mut Vec<(&Finding, &Document)>) {
        let mut known: Vec<&Known> = self.problems.iter().collect();
        // Of several that read the same, the text of the line tells best which is the new one.
        pair_off(
            &mut known,
            findings,
            |it| it.source.clone(),
            |finding, document| Some(finding.source(document)),
        );
        pair_off(
            &mut known,
            findings,
            |it| it.line,
            |finding, _| Some(finding.line),
        );
        pair_off(&mut known, findings, |_| (), |_, _| ());
    }
}

/// Takes each pair that agrees in rule, file, message and one more detail out of both lists.
fn pair_off<'a, Detail: Eq + Hash>(
    known: &mut Vec<&'a Known>,
    findings: &mut Vec<(&Finding, &Document)>,
    detail_of_known: impl Fn(&Known) -> Detail,
    detail_of_finding: impl Fn(&Finding, &Document) -> Detail,
) {
    let mut unpaired: HashMap<([String; 3], Detail), Vec<&'a Known>> = HashMap::new();
    for problem in known.drain(..) {
        let texts = [&problem.rule, &problem.file, &problem.message].map(String::clone);
        let key = (texts, detail_of_known(problem));
        unpaired.entry(key).or_default().push(problem);
    }

    findings.retain(|&(finding, document)| {
        let texts = [
            finding.problem.rule.name.to_owned(),
            document.path().to_string(),
            without_line_numbers(&finding.problem.message),
        ];
        let alike = unpaired.get_mut(&(texts, detail_of_finding(finding, document)));
        alike.and_then(Vec::pop).is_none()
    });
    known.extend(unpaired.into_values().flatten());
}
