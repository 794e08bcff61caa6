//! Splits one line into the parts that the engine would see, quirks included.

use bstr::ByteSlice;
use smallvec::SmallVec;

use super::kinds::{BRUSH, FALLBACK_TEXTURE_NAME};
use super::line_kind::{LEVEL_INFO_NUMBERS, LineField, Place, Tail};
use super::{KINDS, LineKind, line_key};
use crate::base::number::float_prefix;
use crate::base::text::Span;

/// A range of bytes within a line. Half the size of a [`Span`], since a world holds so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Token {
    start: u32,
    end: u32,
}

impl Token {
    fn new(span: Span) -> Self {
        Self {
            start: span.start as u32,
            end: span.end as u32,
        }
    }

    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }

    fn skipping(self, bytes: usize) -> Self {
        Self {
            start: self.start + bytes as u32,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub value: f32,
    /// For `scale=2`, only the `2`.
    pub token: Token,
}

/// The faces of a brush, in the engine's axes: `py` is the top.
pub(crate) const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Kwarg {
    pub field: &'static LineField,
    /// Which of the field's names it goes by.
    pub name: u8,
    /// An index into [`FACES`].
    pub face: Option<u8>,
    pub token: Token,
    pub value: Token,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    pub operation: Option<Token>,
    pub keyword: Token,
    /// The leading words, then any tail words.
    pub words: SmallVec<[Token; 2]>,
    pub numbers: SmallVec<[Number; 8]>,
    /// Flags are here too, with an empty value.
    pub kwargs: Vec<Kwarg>,
    /// Words that the engine passes over, outside a trailing comment.
    pub skipped: Vec<Token>,
    /// The word at which the engine stops reading, or a brush's `#`.
    pub stop: Option<Token>,
    /// The end of the keywords and leading words.
    pub head_end: usize,
    /// The end of the last word before `stop`.
    pub end: usize,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

struct Tokens<'a> {
    line: &'a [u8],
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let spaces = self.line[self.at..]
            .iter()
            .position(|&byte| !is_space(byte))?;
        let start = self.at + spaces;
        let rest = &self.line[start..];
        let len = rest.iter().position(|&byte| is_space(byte));
        self.at = start + len.unwrap_or(rest.len());
        Some(Token::new(start..self.at))
    }
}

/// `None` for a blank line, a comment or a header. No schema means an unknown keyword.
pub(crate) fn scan(line: &[u8]) -> Option<(Option<&'static LineKind>, Scan)> {
    if line.starts_with(b"#") || line.starts_with(b"OZONE") || line.starts_with(b"brushes") {
        return None;
    }

    let mut tokens = Tokens { line, at: 0 };
    let mut scan = Scan {
        keyword: tokens.next()?,
        ..Scan::default()
    };
    let first_word = &line[scan.keyword.span()];
    let is_operation = matches!(first_word, b"add" | b"sub" | b"intersect" | b"deresc");
    if is_operation && let Some(keyword) = tokens.next() {
        scan.operation = Some(scan.keyword);
        scan.keyword = keyword;
    }

    let keyword = &line[scan.keyword.span()];
    let mut schema = KINDS.iter().find(|kind| kind.keyword.as_bytes() == keyword);
    if schema.is_some_and(|kind| !kind.variant.is_empty()) {
        let variant = tokens.next().map_or(&[][..], |token| &line[token.span()]);
        schema = KINDS
            .iter()
            .find(|kind| kind.keyword.as_bytes() == keyword && kind.variant.as_bytes() == variant);
        scan.keyword.end = tokens.at as u32;
    }

    if let Some(schema) = schema {
        scan.words.extend(tokens.by_ref().take(schema.words));
        scan.head_end = tokens.at;
        scan.end = tokens.at;
        scan.read_tail(schema, tokens);
    }
    Some((schema, scan))
}

impl Scan {
    fn read_tail(&mut self, schema: &'static LineKind, mut tokens: Tokens<'_>) {
        let line = tokens.line;
        while let Some(token) = tokens.next() {
            let word = &line[token.span()];
            let number = float_prefix(word).map(|(value, _)| value);
            if schema.tail == Tail::LevelInfo && self.numbers.len() < LEVEL_INFO_NUMBERS {
                self.numbers.push(Number {
                    value: number.unwrap_or(0.0),
                    token,
                });
            } else if schema.tail != Tail::LevelInfo
                && let Some(value) = number
            {
                self.numbers.push(Number { value, token });
            } else if !self.read_named(schema, token, &mut tokens) {
                match schema.tail {
                    Tail::LevelInfo => self.words.push(token),
                    Tail::Brush if self.stop.is_some() => {}
                    Tail::Brush if word.starts_with(b"#") => self.stop = Some(token),
                    Tail::Brush => self.skipped.push(token),
                    Tail::Emitter if word.contains(&b'=') && !word.starts_with(b"#") => {
                        self.skipped.push(token)
                    }
                    _ => {
                        self.stop = Some(token);
                        return;
                    }
                }
            }
            if self.stop.is_none() {
                self.end = tokens.at;
            }
        }
    }

    /// Reads a kwarg or a flag, if the schema knows the token as one.
    fn read_named(
        &mut self,
        schema: &'static LineKind,
        mut token: Token,
        tokens: &mut Tokens<'_>,
    ) -> bool {
        let line = tokens.line;
        let word = &line[token.span()];
        let equals = word.find_byte(b'=');
        let key = &word[..equals.unwrap_or(word.len())];
        let mut value = token.skipping(equals.map_or(word.len(), |at| at + 1));
        if matches!(schema.tail, Tail::KwargsAfter(count) if self.numbers.len() < count) {
            return false;
        }

        let (face, key) = if schema.is_brush() {
            split_face(key)
        } else {
            (None, key)
        };
        let is_key = |name: &str| match schema.tail {
            Tail::Emitter if name != line_key::TEX.name() => {
                name.as_bytes().eq_ignore_ascii_case(key)
            }
            _ => name.as_bytes() == key && !(face.is_some() && name == FALLBACK_TEXTURE_NAME),
        };

        let fields = if schema.is_brush() {
            BRUSH
        } else {
            schema.own_fields
        };
        for field in fields {
            let name = match (field.place, equals) {
                (Place::Kwarg(names) | Place::NumbersOrKwargs(_, names), Some(_)) => {
                    names.iter().position(|name| is_key(name))
                }
                // Any `wind=...` turns wind on; other flags are bare words only.
                (Place::Flag(name, _), _)
                    if is_key(name) && (equals.is_none() || name == line_key::WIND.name()) =>
                {
                    Some(0)
                }
                (Place::Appended(_, name), Some(_)) if is_key(name) => {
                    let Some((number, _)) = float_prefix(&line[value.span()]) else {
                        return false;
                    };
                    self.numbers.push(Number {
                        value: number,
                        token: value,
                    });
                    return true;
                }
                (Place::One(_, name), None) if is_key(name) => {
                    self.numbers.push(Number { value: 1.0, token });
                    return true;
                }
                _ => None,
            };
            let Some(name) = name else { continue };

            // On a brush, a quoted value runs over spaces to its closing quote.
            if schema.is_brush() && line[value.span()].starts_with(b"\"") {
                while !line[value.skipping(1).span()].ends_with(b"\"")
                    && let Some(next) = tokens.next()
                {
                    token.end = next.end;
                    value.end = next.end;
                }
            }
            self.kwargs.push(Kwarg {
                field,
                name: name as u8,
                face,
                token,
                value,
            });
            return true;
        }
        false
    }
}

/// Splits `facepy_tex` into the face and `tex`. The face may also be spelled `+y` or `-Y`.
pub(crate) fn split_face(key: &[u8]) -> (Option<u8>, &[u8]) {
    let split = || {
        let [sign, axis, b'_', rest @ ..] = key.strip_prefix(b"face")? else {
            return None;
        };
        let negative = match sign {
            b'p' | b'+' => 0,
            b'n' | b'-' => 1,
            _ => return None,
        };
        let axis = b"xyz"
            .iter()
            .position(|name| name.eq_ignore_ascii_case(axis))?;
        Some((Some(axis as u8 * 2 + negative), rest))
    };
    split().unwrap_or((None, key))
}
