//! What is wrong in a file, where, and how to mend it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::rules::{BYTE_ORDER_MARK, Rule};
use crate::base::ItemId;
use crate::base::text::{BOM, Span, Splice};

/// A quick fix. It holds for the revision of the file that its problem was found in.
#[derive(Clone)]
pub struct Fix {
    pub label: String,
    pub(crate) remedy: Remedy,
}

/// What a fix does. `check/fixes.rs` carries it out.
#[derive(Clone)]
pub(crate) enum Remedy {
    Splices(Vec<Splice>),
    /// Splices that are worked out from the file's bytes only when they are wanted.
    Rewrite(fn(&[u8]) -> Vec<Splice>),
    /// Any edit of the project. Its type is hidden, since this layer knows nothing of projects.
    Edit(Arc<dyn Any + Send + Sync>),
}

impl fmt::Debug for Fix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.label)
    }
}

/// A problem within one file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: &'static Rule,
    pub span: Span,
    pub message: String,
    pub item: Option<ItemId>,
    pub fix: Option<Fix>,
    /// Counted from 1, in a file whose text is not held, where a span would mean nothing.
    pub(crate) line: Option<u32>,
}

impl Problem {
    pub(crate) fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            span,
            message: message.into(),
            item: None,
            fix: None,
            line: None,
        }
    }

    pub(crate) fn fixed_by_splices(self, label: impl Into<String>, splices: Vec<Splice>) -> Self {
        self.with_remedy(label, Remedy::Splices(splices))
    }

    pub(crate) fn with_remedy(self, label: impl Into<String>, remedy: Remedy) -> Self {
        Self {
            fix: Some(Fix {
                label: label.into(),
                remedy,
            }),
            ..self
        }
    }

    pub(crate) fn byte_order_mark(message: &str) -> Self {
        let mark = 0..BOM.len();
        Self::new(&BYTE_ORDER_MARK, mark.clone(), message)
            .fixed_by_splices("Remove the byte order mark", vec![Splice::remove(mark)])
    }
}

/// File text for a message: lossy, on one line, and cut short.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const MAX_CHARS: usize = 48;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_CHARS * 4 + 4)]);
    let mut shown: String = text
        .chars()
        .take(MAX_CHARS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    if text.chars().count() > MAX_CHARS {
        shown.push('…');
    }
    shown
}
