//! What each word of a line is, for colouring source text.

use bstr::ByteSlice;

use super::Format;
use crate::base::number;
use crate::base::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Comment,
    Keyword,
    Key,
    Number,
    Quoted,
    Punctuation,
}

/// The parts of one line that have a role, in order.
pub fn line(format: Format, line: &[u8]) -> Vec<(Span, Role)> {
    let marks: &[u8] = match format {
        Format::World | Format::Pawn => b"=,()",
        Format::Material => b"",
        Format::Def | Format::Monster | Format::Settings | Format::Asset | Format::Package => {
            b"={}:,()[]"
        }
    };
    let ends_word = |byte: &u8| byte.is_ascii_whitespace() || marks.contains(byte);
    let keywords = leading_keywords(format, line);

    let mut parts = Vec::new();
    let mut at = 0;
    let mut words = 0;
    loop {
        let rest = line[at..].trim_ascii_start();
        let start = line.len() - rest.len();
        let (len, role) = match rest {
            [] => return parts,
            _ if starts_comment(format, rest, at == 0) => (rest.len(), Some(Role::Comment)),
            [b'"', quoted @ ..] => {
                let len = quoted.find_byte(b'"').map_or(rest.len(), |end| end + 2);
                (len, Some(Role::Quoted))
            }
            [mark, ..] if marks.contains(mark) => (1, Some(Role::Punctuation)),
            _ => {
                let len = rest.iter().position(ends_word).unwrap_or(rest.len());
                let (word, after) = rest.split_at(len);
                words += 1;
                (len, word_role(format, word, after, words <= keywords))
            }
        };

        at = start + len;
        if let Some(role) = role {
            parts.push((start..at, role));
        }
    }
}

fn starts_comment(format: Format, rest: &[u8], is_first: bool) -> bool {
    match format {
        Format::World => rest.starts_with(b"#"),
        Format::Pawn => is_first && matches!(rest[0], b'#' | b';'),
        Format::Material => rest.starts_with(b"//") || is_first && matches!(rest[0], b'#' | b';'),
        Format::Def => rest.starts_with(b"#") || rest.starts_with(b"//"),
        Format::Monster | Format::Settings | Format::Asset | Format::Package => {
            rest.starts_with(b"//") || rest.starts_with(b"/*")
        }
    }
}

/// How many of the line's first words are keywords because of their place.
fn leading_keywords(format: Format, line: &[u8]) -> usize {
    const FIRST_OF_TWO: [&str; 5] = ["add", "sub", "intersect", "deresc", "light"];
    let starts_line = |word: &&str| line.trim_ascii_start().starts_with(word.as_bytes());
    match format {
        Format::World if FIRST_OF_TWO.iter().any(starts_line) => 2,
        Format::World | Format::Def | Format::Material => 1,
        Format::Pawn | Format::Monster | Format::Settings | Format::Asset | Format::Package => 0,
    }
}

fn word_role(format: Format, word: &[u8], after: &[u8], is_leading: bool) -> Option<Role> {
    let next = after.trim_ascii_start().first().copied();
    let is_ron = matches!(format, Format::Monster | Format::Settings);
    let is_key = next == Some(b'=') || (is_ron && next == Some(b':'));
    let opens_block = format == Format::Def && next == Some(b'{');

    if number::whole_float(word).is_some() {
        Some(Role::Number)
    } else if is_key {
        Some(Role::Key)
    } else if is_leading || opens_block || format == Format::Monster {
        Some(Role::Keyword)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    fn roles(format: Format, text: &str) -> Vec<(&str, Role)> {
        line(format, text.as_bytes())
            .into_iter()
            .filter(|part| part.1 != Punctuation)
            .map(|(span, role)| (&text[span], role))
            .collect()
    }

    #[test]
    fn each_format_has_its_own_comments_and_keys() {
        let brush = [
            ("add", Keyword),
            ("box", Keyword),
            ("-1.5", Number),
            ("tex", Key),
            ("\"a b\"", Quoted),
            ("# é", Comment),
        ];
        assert_eq!(roles(Format::World, "add box -1.5 tex=\"a b\" # é"), brush);
        assert_eq!(
            roles(Format::Def, "\tnext = a#b // c"),
            [("next", Key), ("// c", Comment)]
        );
        assert_eq!(roles(Format::Pawn, "name=a ;b"), [("name", Key)]);
        assert_eq!(
            roles(Format::Monster, "(state: idle)"),
            [("state", Key), ("idle", Keyword)]
        );
    }
}
