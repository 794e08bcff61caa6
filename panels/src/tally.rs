//! Counts problems by severity, so that no number is shown in another severity's colour.

use std::fmt;

use ozforge_core::Severity;

use crate::widgets;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally([usize; 3]);

impl Tally {
    pub fn of(severities: impl IntoIterator<Item = Severity>) -> Self {
        let mut tally = Self::default();
        for severity in severities {
            tally.add(severity);
        }
        tally
    }

    pub fn add(&mut self, severity: Severity) {
        self.0[severity as usize] += 1;
    }

    pub fn count(self, severity: Severity) -> usize {
        self.0[severity as usize]
    }

    pub fn total(self) -> usize {
        self.0.iter().sum()
    }

    /// The severities that it has any of, the worst first.
    pub fn counts(self) -> impl Iterator<Item = (Severity, usize)> {
        let all = Severity::ALL.map(|severity| (severity, self.count(severity)));
        all.into_iter().filter(|&(_, count)| count > 0)
    }

    pub fn worst(self) -> Option<Severity> {
        self.counts().next().map(|(severity, _)| severity)
    }
}

/// As in "2 errors, 1 note".
impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_words = |(severity, count)| match severity {
            Severity::Info => widgets::counted(count, "note"),
            Severity::Error | Severity::Warning => widgets::counted(count, severity.name()),
        };
        let parts: Vec<String> = self.counts().map(in_words).collect();
        formatter.write_str(&parts.join(", "))
    }
}
