//! How keys, names and values must be spelled for the game to read them back.

use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Field, Value, ValueKind, XYZ};

pub(super) fn check_key(key: &str) -> Result<(), Refusal> {
    if key.is_empty() {
        refuse!("a key cannot be empty");
    }
    if let Some(bad) = key
        .chars()
        .find(|c| c.is_whitespace() || c.is_control() || "{}=:\"".contains(*c))
    {
        refuse!("a key cannot hold {bad:?}");
    }
    if key.starts_with('#') || key.starts_with("//") {
        refuse!("a key cannot start like a comment");
    }
    Ok(())
}

/// Why the game could not read a text back as a stat's value.
#[derive(Debug)]
pub(crate) enum StatFault {
    Empty,
    Space,
    Quotes,
    ClosingBrace,
    LikeCommentOrVector,
    /// These two are faults only in a name.
    Separator(char),
    Number(String),
}

impl StatFault {
    /// `subject` says what the text was meant as, such as "a stat".
    pub fn describe(&self, subject: &str) -> String {
        match self {
            Self::Empty => {
                format!("{subject} cannot be empty, or the game takes the next word as its value")
            }
            Self::Space => format!("{subject} cannot hold a space: the game ends the value there"),
            Self::Quotes => {
                format!("{subject} cannot hold quotes: the game keeps them as part of the value")
            }
            Self::ClosingBrace => {
                format!("{subject} cannot hold `}}`: the game ends the block there")
            }
            Self::LikeCommentOrVector => {
                format!("{subject} cannot start like a comment or a vector")
            }
            Self::Separator(bad) => format!("a name cannot hold {bad:?}"),
            Self::Number(name) => {
                format!("the game reads `{name}` as a number, so it cannot be a name")
            }
        }
    }
}

impl From<StatFault> for Refusal {
    fn from(fault: StatFault) -> Self {
        let text = fault.describe("a stat");
        match fault {
            StatFault::Empty => Self(format!("{text}; remove the key instead")),
            _ => Self(text),
        }
    }
}

/// Refuses a name that a stat or a world line could not refer to.
pub(crate) fn check_name(name: &str) -> Result<(), StatFault> {
    check_stat_text(name)?;
    if let Some(bad) = name.chars().find(|c| ",{".contains(*c) || c.is_control()) {
        return Err(StatFault::Separator(bad));
    }
    if number::whole_float(name.as_bytes()).is_some() {
        return Err(StatFault::Number(name.to_owned()));
    }
    Ok(())
}

fn check_stat_text(text: &str) -> Result<(), StatFault> {
    if text.is_empty() {
        Err(StatFault::Empty)
    } else if text.contains(char::is_whitespace) {
        Err(StatFault::Space)
    } else if text.contains('"') {
        Err(StatFault::Quotes)
    } else if text.contains('}') {
        Err(StatFault::ClosingBrace)
    } else if text.starts_with(['#', '(']) || text.starts_with("//") {
        Err(StatFault::LikeCommentOrVector)
    } else {
        Ok(())
    }
}

/// A typed value as it is written in a def. Only the body may quote it.
pub(super) fn spell(
    field: &Field,
    value: &str,
    in_stats: bool,
    prefer_quotes: bool,
) -> Result<String, Refusal> {
    let is_plain_vector = in_stats && field.key.is_empty() && value.starts_with('(');
    let kind = if is_plain_vector { XYZ } else { field.kind };
    if in_stats && value.is_empty() {
        check_stat_text(value)?;
    }
    Ok(match kind.parse(value)? {
        Value::Numbers(numbers) if numbers.len() == 3 => {
            format!("({})", kind.spell(&numbers, ", "))
        }
        Value::Numbers(numbers) => kind.spell(&numbers, ""),
        Value::Toggle(on) => u8::from(on).to_string(),
        Value::List(items) => {
            for item in &items {
                check_name(item)?;
            }
            let list = items.join(",");
            check_stat_text(&list)?;
            list
        }
        Value::Text(text) if in_stats => {
            if matches!(kind, ValueKind::Reference(_)) {
                check_name(&text)?
            } else {
                check_stat_text(&text)?
            }
            text
        }
        Value::Text(text) if text.contains('"') => {
            refuse!("a value cannot hold a quote: the format has no way to escape one")
        }
        Value::Text(text) if prefer_quotes || check_key(&text).is_err() => format!("\"{text}\""),
        Value::Text(text) => text,
    })
}
