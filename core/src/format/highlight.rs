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
        _ => b"={}:,()[]",
    };
    let mut parts: Vec<(Span, Role)> = Vec::new();
    let mut at = 0;
    let mut words = 0;
    while let Some(skipped) = line[at..]
        .iter()
        .position(|byte| !byte.is_ascii_whitespace())
    {
        let start = at + skipped;
        let rest = &line[start..];
        let (len, role) = match rest {
            _ if starts_comment(format, rest, at == 0) => (rest.len(), Some(Role::Comment)),
            [b'"', quoted @ ..] => (
                quoted.find_byte(b'"').map_or(rest.len(), |end| end + 2),
                Some(Role::Quoted),
            ),
            [mark, ..] if marks.contains(mark) => (1, Some(Role::Punctuation)),
            _ => {
                let len = rest
                    .iter()
                    .take_while(|byte| !byte.is_ascii_whitespace() && !marks.contains(byte))
                    .count();
                words += 1;
                (
                    len,
                    word_role(
                        format,
                        &rest[..len],
                        rest[len..].trim_ascii_start(),
                        words,
                        line.trim_ascii_start(),
                    ),
                )
            }
        };
        at = start + len;
        parts.extend(role.map(|role| (start..at, role)));
    }
    parts
}

fn starts_comment(format: Format, rest: &[u8], is_first: bool) -> bool {
    match format {
        Format::World => rest.starts_with(b"#"),
        Format::Pawn => is_first && matches!(rest[0], b'#' | b';'),
        Format::Def => rest.starts_with(b"#") || rest.starts_with(b"//"),
        _ => rest.starts_with(b"//") || rest.starts_with(b"/*"),
    }
}

/// `place` counts the line's words from 1.
fn word_role(format: Format, word: &[u8], after: &[u8], place: usize, line: &[u8]) -> Option<Role> {
    let has_two_keywords = ["add", "sub", "intersect", "deresc", "light"]
        .iter()
        .any(|first| line.starts_with(first.as_bytes()));
    match (format, after.first()) {
        _ if number::whole_float(word).is_some() => Some(Role::Number),
        (_, Some(b'=')) | (Format::Monster | Format::Settings, Some(b':')) => Some(Role::Key),
        (Format::World, _) => (place <= 1 + usize::from(has_two_keywords)).then_some(Role::Keyword),
        (Format::Def, Some(b'{')) | (Format::Monster, _) => Some(Role::Keyword),
        (Format::Def, _) => (place == 1).then_some(Role::Keyword),
        _ => None,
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
