//! Typed keys. A key is made from its format's table while the program compiles, so one that is
//! mistyped, or read as the wrong kind of value, is an error and not a silent 0.

use std::marker::PhantomData;

use super::field::{Field, ValueKind};

/// A key of a `Source`, whose value is read as a `T`.
pub struct Key<Source, T> {
    name: &'static str,
    types: PhantomData<(Source, T)>,
}

impl<Source, T> Key<Source, T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self {
            name,
            types: PhantomData,
        }
    }

    pub const fn name(&self) -> &'static str {
        self.name
    }
}

// Deriving these would ask the same of `Source` and `T`.
impl<Source, T> Clone for Key<Source, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Source, T> Copy for Key<Source, T> {}

pub struct Number;
pub struct Integer;
pub struct Toggle;
pub struct Vector;
pub struct Text;
pub struct List;

/// How a format reads one of the types above.
pub trait ReadFrom<Source> {
    const SHAPE: Shape;
    type Value<'a>
    where
        Source: 'a;

    fn read<'a>(source: &'a Source, key: &'static str) -> Self::Value<'a>;
}

/// What a field must hold for a key to read it.
#[derive(Clone, Copy)]
pub enum Shape {
    OneNumber,
    ThreeNumbers,
    Text,
    List,
}

impl Field {
    pub(crate) const fn is_among(fields: &[Self], key: &str, shape: Shape) -> bool {
        match fields {
            [] => false,
            [first, rest @ ..] => first.declares(key, shape) || Self::is_among(rest, key, shape),
        }
    }

    pub(crate) const fn declares(&self, key: &str, shape: Shape) -> bool {
        is_same(self.key, key) && shape.fits(self.kind)
    }
}

impl Shape {
    const fn fits(self, kind: ValueKind) -> bool {
        match self {
            Self::OneNumber => kind.width() == 1 || matches!(kind, ValueKind::Toggle),
            Self::ThreeNumbers => kind.width() == 3,
            Self::Text => kind.width() == 0 && !matches!(kind, ValueKind::Toggle),
            Self::List => matches!(kind, ValueKind::List(_)),
        }
    }
}

/// `==` on text is not available while compiling.
const fn is_same(left: &str, right: &str) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut index = 0;
    while index < left.len() {
        if left.as_bytes()[index] != right.as_bytes()[index] {
            return false;
        }
        index += 1;
    }
    true
}
