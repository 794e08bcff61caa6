//! Recognises a problem that was seen before, although its line may have moved since.

use std::collections::HashMap;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Finding;
use crate::format::Document;
use crate::format::settings::SilencedProblem;

/// Only so much of a line goes into the settings or a baseline.
const MAX_SOURCE_BYTES: usize = 240;

impl Finding {
    /// The words of its line, with one space between them. `document` is the file that it was found in.
    pub fn source(&self, document: &Document) -> String {
        let bytes = document.bytes();
        let Some(line) = document.lines().span(bytes, self.line) else {
            return String::new();
        };
        let mut source = Vec::new();
        for word in bytes[line].fields_with(|letter| letter.is_whitespace() || letter == '\u{FEFF}')
        {
            if !source.is_empty() {
                source.push(b' ');
            }
            source.extend(word.iter().take(MAX_SOURCE_BYTES));
            if source.len() >= MAX_SOURCE_BYTES {
                break;
            }
        }
        source.truncate(MAX_SOURCE_BYTES);
        source.to_str_lossy().into_owned()
    }

    pub(super) fn as_silenced(&self, document: &Document) -> SilencedProblem {
        SilencedProblem {
            rule: self.problem.rule.name.to_owned(),
            file: document.path().to_string(),
            source: self.source(document),
            message: without_line_numbers(&self.problem.message),
        }
    }
}

/// The message with each "line 12" as "line N".
pub(super) fn without_line_numbers(message: &str) -> String {
    let mut plain = String::new();
    let mut follows_line = false;
    for word in message.split_inclusive(' ') {
        let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if follows_line && rest.len() < word.len() {
            plain.push('N');
            plain.push_str(rest);
        } else {
            plain.push_str(word);
        }
        follows_line = word.trim_start_matches('(') == "line ";
    }
    plain
}

/// Takes out one of a file's findings for each of the `silenced` problems, which are all that file's.
pub(super) fn drop_silenced(
    findings: &mut Vec<Arc<Finding>>,
    document: &Document,
    silenced: &[&SilencedProblem],
) {
    let mut counts: HashMap<&SilencedProblem, usize> = HashMap::new();
    for &problem in silenced {
        *counts.entry(problem).or_default() += 1;
    }
    findings.retain(
        |finding| match counts.get_mut(&finding.as_silenced(document)) {
            Some(count) if *count > 0 => {
                *count -= 1;
                false
            }
            _ => true,
        },
    );
}
