//! A line of a script, split into its words.

use super::Opcode;
use crate::base::text::Span;

/// One statement, as spans of its file.
pub(crate) struct Statement {
    pub span: Span,
    pub head: Span,
    pub opcode: Option<Opcode>,
    pub arguments: Vec<Span>,
}

impl Statement {
    pub fn read(text: &[u8], span: Span) -> Self {
        let mut start = span.start;
        let mut words = text[span.clone()]
            .split(u8::is_ascii_whitespace)
            .filter_map(|word| {
                let word = start..start + word.len();
                start = word.end + 1;
                (!word.is_empty()).then_some(word)
            });
        let head = words.next().unwrap_or(span.start..span.start);
        let opcode = Opcode::named(&text[head.clone()]);
        Self {
            span,
            head,
            opcode,
            arguments: words.collect(),
        }
    }
}
