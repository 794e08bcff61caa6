//! A line of a script, split into its words.

use super::{Action, Def, Opcode};
use crate::base::text::Span;

/// One statement, as spans of its file.
pub(crate) struct Statement {
    pub span: Span,
    /// The first word.
    pub head: Span,
    pub opcode: Option<Opcode>,
    pub arguments: Vec<Span>,
}

impl Statement {
    pub fn read(text: &[u8], span: Span) -> Self {
        let mut head = None;
        let mut arguments = Vec::new();
        let mut start = span.start;
        for word in text[span.clone()].split(u8::is_ascii_whitespace) {
            let word = start..start + word.len();
            start = word.end + 1;
            if word.is_empty() {
                continue;
            }
            if head.is_none() {
                head = Some(word);
            } else {
                arguments.push(word);
            }
        }

        let head = head.unwrap_or(span.start..span.start);
        let opcode = Opcode::named(&text[head.clone()]);
        Self {
            span,
            head,
            opcode,
            arguments,
        }
    }
}

impl Action {
    pub(crate) fn read_statements<'a>(
        &self,
        text: &'a [u8],
    ) -> impl Iterator<Item = Statement> + 'a {
        self.statements(text)
            .map(|span| Statement::read(text, span))
    }
}

impl Def {
    /// Those of all its actions, in file order.
    pub(crate) fn read_statements<'a>(
        &'a self,
        text: &'a [u8],
    ) -> impl Iterator<Item = Statement> + 'a {
        let actions = self.actions().iter();
        actions.flat_map(|action| action.read_statements(text))
    }
}
