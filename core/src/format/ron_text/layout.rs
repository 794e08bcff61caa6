//! The house style: how new text is laid out.

use std::borrow::Cow;

use super::Node;
use super::tree::{Entry, Shape};
use crate::base::text;

/// A named struct that is wider than this gets a line for each field.
const MAX_INLINE_WIDTH: usize = 100;
/// A list's element stays on one line unless it nests others and has more fields than this.
const MAX_INLINE_FIELDS: usize = 6;
/// The `: ` and `, ` of one entry.
const SEPARATORS_WIDTH: usize = 4;

pub(super) struct Style<'a> {
    pub line_ending: &'static str,
    pub indent_unit: Cow<'a, str>,
}

impl<'a> Style<'a> {
    pub const DEFAULT: Self = Self {
        line_ending: "\n",
        indent_unit: Cow::Borrowed("    "),
    };

    pub fn of(text: &'a [u8]) -> Self {
        let indent_unit = String::from_utf8_lossy(text::indent_unit(text));
        Self {
            line_ending: text::line_ending(text),
            indent_unit,
        }
    }

    pub fn file(&self, root: &Node) -> String {
        self.laid_out(root, "", !root.entries.is_empty()) + self.line_ending
    }

    /// The text of `entry` on a line that is indented by `indent`.
    pub fn entry(&self, entry: &Entry, indent: &str) -> String {
        match entry.key.as_str() {
            "" => self.laid_out(&entry.value, indent, element_is_block(&entry.value)),
            key if is_path(key) && entry.value.shape == Shape::Struct => {
                let value = self.laid_out(&entry.value, indent, element_is_block(&entry.value));
                format!("{key}: {value}")
            }
            key => format!("{key}: {}", self.value(&entry.value, indent)),
        }
    }

    pub fn value(&self, node: &Node, indent: &str) -> String {
        self.laid_out(node, indent, is_block(node))
    }

    fn laid_out(&self, node: &Node, indent: &str, as_block: bool) -> String {
        let (open, close) = match node.shape {
            Shape::Number | Shape::Atom => return node.head.clone(),
            Shape::List => ('[', ']'),
            Shape::Map => ('{', '}'),
            Shape::Tuple | Shape::Struct => ('(', ')'),
        };
        let inside = if as_block {
            let deeper = format!("{indent}{}", self.indent_unit);
            let ending = self.line_ending;
            let line = |entry| format!("{ending}{deeper}{},", self.entry(entry, &deeper));
            node.entries.iter().map(line).collect::<String>() + ending + indent
        } else {
            node.entries
                .iter()
                .map(|entry| self.entry(entry, indent))
                .collect::<Vec<_>>()
                .join(", ")
        };
        format!("{}{open}{inside}{close}", node.head)
    }
}

/// A map's entries that have strings for keys are laid out as a list's elements are.
fn is_path(key: &str) -> bool {
    key.starts_with('"')
}

fn holds_structs(node: &Node) -> bool {
    node.entries
        .iter()
        .any(|entry| entry.value.shape == Shape::Struct || holds_structs(&entry.value))
}

/// About how wide the node is on one line.
fn width(node: &Node) -> usize {
    let entry_width = |entry: &Entry| entry.key.len() + SEPARATORS_WIDTH + width(&entry.value);
    node.head.len() + node.entries.iter().map(entry_width).sum::<usize>()
}

/// Whether a field's value gets a line for each of its entries.
pub(super) fn is_block(node: &Node) -> bool {
    match node.shape {
        Shape::Map if node.entries.iter().any(|entry| is_path(&entry.key)) => true,
        Shape::List | Shape::Struct | Shape::Map => {
            holds_structs(node) || width(node) > MAX_INLINE_WIDTH
        }
        _ => false,
    }
}

fn element_is_block(node: &Node) -> bool {
    node.entries.len() > MAX_INLINE_FIELDS && holds_structs(node)
}
