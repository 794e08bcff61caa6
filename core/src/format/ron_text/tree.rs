//! The syntax of a RON text, reduced to what editing needs.

use ron2::ast::{Expr, StructBody, StructField, TupleElement};

use crate::base::text::Span;
use crate::schema::{Problem, rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Number,
    /// A string, a truth value or a bare name.
    Atom,
    Tuple,
    List,
    Struct,
    Map,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(super) span: Span,
    pub(super) shape: Shape,
    /// An atom's text, a number's shortest spelling, or the name before the bracket.
    pub(super) head: String,
    /// Just after the opening bracket.
    pub(super) inside: usize,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// Empty in a list or tuple.
    pub key: String,
    /// Key and value.
    pub span: Span,
    pub value: Node,
    pub comma: Option<usize>,
}

fn bytes_of(span: &ron2::error::Span) -> Span {
    span.start_offset..span.end_offset
}

impl Entry {
    fn new(
        source: &str,
        key: Option<(&str, usize)>,
        value: &Expr,
        comma: Option<ron2::error::Span>,
    ) -> Self {
        let Span { start, end } = bytes_of(value.span());
        let (key, start) = key.unwrap_or(("", start));
        let comma = comma.map(|comma| comma.start_offset);
        Self {
            key: key.to_owned(),
            span: start..end,
            value: Node::new(source, value),
            comma,
        }
    }
}

impl Node {
    pub(super) const EMPTY_STRUCT: Self = Self {
        span: 0..0,
        shape: Shape::Struct,
        head: String::new(),
        inside: 0,
        entries: Vec::new(),
    };

    pub(crate) fn parse(source: &str) -> Result<Self, Problem> {
        let broken = |span, message: &str| Problem::new(&rules::RON_SYNTAX, span, message);
        let document = ron2::ast::parse_document(source)
            .map_err(|error| broken(bytes_of(error.span()), &error.kind().to_string()))?;
        let value = document
            .value
            .ok_or_else(|| broken(0..0, "the file holds no value"))?;
        Ok(Self::new(source, &value))
    }

    fn new(source: &str, expr: &Expr) -> Self {
        let span = bytes_of(expr.span());
        let node = |shape, head: &str, inside, entries| Self {
            span: span.clone(),
            shape,
            head: head.to_owned(),
            inside,
            entries,
        };
        let fields = |name, inside, fields: &[StructField]| {
            let entries = fields.iter().map(|field| {
                let key = (&*field.name.name, field.name.span.start_offset);
                Entry::new(source, Some(key), &field.value, field.comma)
            });
            node(Shape::Struct, name, inside, entries.collect())
        };
        let tuple = |name, inside, items: &[TupleElement]| {
            let entries = items
                .iter()
                .map(|item| Entry::new(source, None, &item.expr, item.comma));
            // `Name()` is a struct whose fields are all left out.
            let shape = if items.is_empty() {
                Shape::Struct
            } else {
                Shape::Tuple
            };
            node(shape, name, inside, entries.collect())
        };

        let written = source.get(span.clone()).unwrap_or_default();
        let inside = span.start + 1;
        match expr {
            Expr::Option(option) if let Some(some) = &option.value => Self::new(source, &some.expr),
            Expr::Number(_) => node(Shape::Number, &shortest(written), span.end, Vec::new()),
            Expr::Unit(_) => fields("", inside, &[]),
            Expr::AnonStruct(body) => fields("", inside, &body.fields),
            Expr::Tuple(body) => tuple("", inside, &body.elements),
            Expr::Struct(named) if let Some(body) = &named.body => match body {
                StructBody::Fields(body) => {
                    fields(&named.name.name, body.open_brace.end_offset, &body.fields)
                }
                StructBody::Tuple(body) => {
                    tuple(&named.name.name, body.open_paren.end_offset, &body.elements)
                }
            },
            Expr::Seq(list) => {
                let entries = list
                    .items
                    .iter()
                    .map(|item| Entry::new(source, None, &item.expr, item.comma));
                node(Shape::List, "", inside, entries.collect())
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| {
                    let key = bytes_of(entry.key.span());
                    let key = (source.get(key.clone()).unwrap_or_default(), key.start);
                    Entry::new(source, Some(key), &entry.value, entry.comma)
                });
                node(Shape::Map, "", inside, entries.collect())
            }
            _ => node(Shape::Atom, written, span.end, Vec::new()),
        }
    }

    pub(super) fn is_leaf(&self) -> bool {
        matches!(self.shape, Shape::Number | Shape::Atom)
    }

    pub(super) fn field(&self, key: &str) -> Option<&Self> {
        self.entries
            .iter()
            .find(|entry| entry.key == key)
            .map(|entry| &entry.value)
    }

    /// The number under `key`.
    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        self.field(key)?.head.parse().ok()
    }

    /// Whether both mean the same, wherever they are written.
    pub(super) fn same(&self, other: &Self) -> bool {
        let is_same_entry = |(a, b): (&Entry, &Entry)| a.key == b.key && a.value.same(&b.value);
        self.shape == other.shape
            && self.head == other.head
            && self.entries.len() == other.entries.len()
            && self.entries.iter().zip(&other.entries).all(is_same_entry)
    }

    /// Where a dotted path of keys and indexes is written, or else the start of what would hold it.
    pub(crate) fn span_of(&self, path: &str) -> Span {
        let mut node = self;
        let mut span = self.span.clone();
        for step in path.split('.') {
            let entry = match node.shape {
                Shape::List | Shape::Tuple => {
                    step.parse().ok().and_then(|at: usize| node.entries.get(at))
                }
                _ => node
                    .entries
                    .iter()
                    .find(|entry| entry.key.trim_matches('"') == step),
            };
            let Some(entry) = entry else {
                return span.start..node.inside;
            };
            node = &entry.value;
            span = entry.span.clone();
        }
        span
    }

    pub(super) fn for_each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        if self.is_leaf() {
            visit(self);
        }
        for entry in &self.entries {
            entry.value.for_each_leaf(visit);
        }
    }

    /// The numbers that not even an `f32` holds as a finite value.
    pub(crate) fn non_finite_numbers(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        self.for_each_leaf(&mut |leaf| {
            if leaf
                .head
                .parse::<f32>()
                .is_ok_and(|value| !value.is_finite())
            {
                spans.push(leaf.span.clone());
            }
        });
        spans
    }
}

fn shortest(number: &str) -> String {
    match number.replace('_', "").parse::<f64>() {
        // Adding zero turns -0 into 0. Whole numbers stay as they are: an `f64` cannot hold them all.
        Ok(value) if number.contains(['.', 'e', 'E']) => (value + 0.0).to_string(),
        _ => number.to_owned(),
    }
}
