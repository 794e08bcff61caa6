//! Arguments that are not what their opcode takes.

use bstr::ByteSlice;

use super::condition;
use crate::base::FilePath;
use crate::base::naming::closest;
use crate::base::number::{integer_prefix, shortest, snap, whole_float};
use crate::base::text::{Span, Splice};
use crate::format::ozls::signature::{INSTANCE_FLAG_COUNT, Signature};
use crate::format::ozls::{ArgumentKind, Opcode, PLAYER_STATS, Statement};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// What people write for an operator.
const OPERATOR_SLIPS: [(&str, &[&str]); 5] = [
    ("=", &["set", "to", "is", "==", ":="]),
    ("+=", &["add", "plus", "inc", "increase", "+", "=+"]),
    ("-=", &["sub", "subtract", "minus", "dec", "decrease", "-"]),
    ("*=", &["mul", "multiply", "times", "*"]),
    ("/=", &["div", "divide", "/"]),
];

/// The statement's first fault. Where only its punctuation is wrong, the fix rewrites that.
pub(super) fn problem(text: &[u8], statement: &Statement) -> Option<Problem> {
    let problem = first_fault(text, statement)?;
    let Some(line) = repunctuated(text, statement) else {
        return Some(problem);
    };
    let label = format!("Write `{}`", excerpt(line.as_bytes()));
    Some(problem.fixed_by_splices(label, vec![Splice::replace(statement.span.clone(), line)]))
}

/// The statement without commas and parentheses, and with spaces round its operator, if that makes it sound.
fn repunctuated(text: &[u8], statement: &Statement) -> Option<String> {
    let parameters = statement.signature(text)?.parameters;
    let line = text[statement.span.clone()].to_str().ok()?;
    let is_prose = parameters.iter().any(|it| it.kind.takes_rest_of_line());
    // `1,5` may be a decimal, unless the statement is short of numbers.
    let has_decimal_comma = |word: &Span| {
        let word = &text[word.clone()];
        word.contains(&b',') && !word.ends_with(b",")
    };
    let is_complete = statement.arguments.len() >= statement.signature(text)?.required_count();
    if is_prose || is_complete && statement.arguments.iter().any(has_decimal_comma) {
        return None;
    }

    let mut spaced = line.replace([',', '(', ')'], " ");
    if let Some(equals) = spaced.find('=') {
        let is_compound = spaced[..equals].ends_with(['+', '-', '*', '/']);
        spaced.insert(equals + 1, ' ');
        spaced.insert(if is_compound { equals - 1 } else { equals }, ' ');
    }
    let mended = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let reread = Statement::read(mended.as_bytes(), 0..mended.len());
    let is_sound = first_fault(mended.as_bytes(), &reread).is_none();
    is_sound.then_some(mended)
}

fn first_fault(text: &[u8], statement: &Statement) -> Option<Problem> {
    let signature = statement.signature(text)?;
    let values = statement.values(text);
    // Arithmetic needs both its operator and its second operand.
    let is_half_a_sum = statement.is_assignment(text) && values.len() == 3;
    if values.len() < signature.required_count() || is_half_a_sum {
        let message = format!("this needs more: `{}`", form(statement, signature));
        let whole = statement.span.clone();
        return Some(Problem::new(&rules::MISREAD_STATEMENT, whole, message));
    }

    for (parameter, span) in signature.parameters.iter().zip(&values) {
        let argument = Argument {
            text,
            span: span.clone(),
            statement,
        };
        if let Some(problem) = argument.fault(parameter.kind) {
            return Some(problem);
        }
    }

    if let Some(extra) = values.get(signature.parameters.len()) {
        let message = format!(
            "`{}` is more than `{}` takes",
            excerpt(&text[extra.clone()]),
            form(statement, signature)
        );
        return Some(Problem::new(&rules::BAD_ARGUMENT, extra.clone(), message));
    }
    if statement.opcode == Some(Opcode::GrantItem) {
        return ignored_count(text, &values);
    }
    None
}

fn form(statement: &Statement, signature: Signature) -> String {
    let head = statement.opcode.map_or("$x", Opcode::name);
    let usage = signature.usage();
    format!("{head} {usage}").trim_end().to_owned()
}

fn ignored_count(text: &[u8], values: &[Span]) -> Option<Problem> {
    let [item, count] = values else { return None };
    if whole_integer(&text[count.clone()]) == Some(1) {
        return None;
    }
    let message = "the game ignores the count, and gives one";
    let removal = Splice::remove(item.end..count.end);
    let problem = Problem::new(&rules::BAD_ARGUMENT, count.clone(), message);
    Some(problem.fixed_by_splices("Remove the count", vec![removal]))
}

fn whole_integer(word: &[u8]) -> Option<i32> {
    let (value, len) = integer_prefix(word)?;
    (len == word.len()).then_some(value)
}

pub(super) fn is_number(word: &[u8]) -> bool {
    whole_float(word).is_some_and(f32::is_finite)
}

pub(super) fn is_variable(word: &[u8]) -> bool {
    word.strip_prefix(b"$").is_some_and(|name| !name.is_empty())
}

/// The number or the variable that a bare word stands for, if that is clear.
pub(super) fn meant_operand(word: &[u8]) -> Option<String> {
    let word = word.to_str().ok()?;
    if word == "result" || PLAYER_STATS.contains(&word) {
        Some(format!("${word}"))
    } else {
        meant_number(word).map(str::to_owned)
    }
}

fn meant_number(word: &str) -> Option<&str> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" => Some("1"),
        "false" | "off" | "no" => Some("0"),
        _ => Some(word.trim_matches('"')).filter(|bare| is_number(bare.as_bytes())),
    }
}

/// Gives the problem a fix that writes `meant` in place of its span.
pub(super) fn respelled(problem: Problem, meant: Option<impl AsRef<str>>) -> Problem {
    let Some(meant) = meant else { return problem };
    let meant = meant.as_ref();
    let splice = Splice::replace(problem.span.clone(), meant);
    problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice])
}

struct Argument<'a> {
    text: &'a [u8],
    span: Span,
    statement: &'a Statement,
}

impl Argument<'_> {
    fn word(&self) -> &[u8] {
        &self.text[self.span.clone()]
    }

    /// `fault` follows the argument's own text.
    fn bad(&self, fault: &str) -> Problem {
        let message = format!("`{}` {fault}", excerpt(self.word()));
        Problem::new(&rules::BAD_ARGUMENT, self.span.clone(), message)
    }

    fn fault(&self, kind: ArgumentKind) -> Option<Problem> {
        let word = self.word();
        match kind {
            ArgumentKind::Text => self.comment_after_quotes(),
            ArgumentKind::Sound => self.comment_after_quotes().or_else(|| self.not_a_sound()),
            ArgumentKind::Condition => condition::problem(self.text, self.span.clone()),
            ArgumentKind::Name => self.quoted_id().or_else(|| self.split_name()),
            ArgumentKind::Topic | ArgumentKind::Clip | ArgumentKind::Sky => self.split_name(),
            ArgumentKind::PlayerStat => self.quoted_id().or_else(|| self.not_a_stat()),
            ArgumentKind::Operator(allowed) => self.not_an_operator(allowed),
            ArgumentKind::Number => self.not_a_number(),
            ArgumentKind::Integer => self.not_an_integer(),
            ArgumentKind::Channel => self.not_a_number().or_else(|| self.not_a_channel()),
            ArgumentKind::FlagIndex => self.not_a_flag_index(),
            ArgumentKind::NumberOrVariable if is_number(word) || is_variable(word) => None,
            ArgumentKind::NumberOrVariable => {
                let problem = self.bad("is neither a number nor a `$variable`");
                Some(respelled(problem, meant_operand(word)))
            }
            ArgumentKind::NewVariable => {
                let bare = word.strip_prefix(b"$")?.to_str().ok();
                let problem = self.bad("takes no `$` where it is made");
                Some(respelled(problem, bare.filter(|it| !it.is_empty())))
            }
            // Whether it leads anywhere depends on the def's other lines.
            ArgumentKind::Label => None,
        }
    }

    fn comment_after_quotes(&self) -> Option<Problem> {
        let quoted = self.word().strip_prefix(b"\"")?;
        let rest = quoted[quoted.rfind_byte(b'"')? + 1..].trim_ascii_start();
        if !rest.starts_with(b"//") && !rest.starts_with(b"#") {
            return None;
        }
        let comment = self.span.end - rest.len()..self.span.end;
        let message = "this comment becomes part of the text; give it a line of its own";
        Some(Problem::new(&rules::MISREAD_STATEMENT, comment, message))
    }

    fn not_a_sound(&self) -> Option<Problem> {
        let path = self.word().trim_with(|letter| letter == '"');
        let path = FilePath::moved(&path.to_str_lossy());
        let is_other_media = path.is_picture() || path.is_model();
        is_other_media.then(|| self.bad("is not a sound"))
    }

    fn quoted_id(&self) -> Option<Problem> {
        let is_id = matches!(
            self.statement.opcode?,
            Opcode::Objective | Opcode::SetWorldFlag | Opcode::GetWorldFlag | Opcode::PlayerStat
        );
        let inside = self.word().strip_prefix(b"\"").filter(|_| is_id)?;
        let bare = inside.strip_suffix(b"\"").and_then(|it| it.to_str().ok());
        let message = "an id keeps its quotes; write it bare";
        let problem = Problem::new(&rules::MISREAD_STATEMENT, self.span.clone(), message);
        Some(respelled(problem, bare.filter(|it| !it.is_empty())))
    }

    fn split_name(&self) -> Option<Problem> {
        let is_open = !self.word().strip_prefix(b"\"")?.ends_with(b"\"");
        is_open.then(|| self.bad("is all that the game reads: quotes do not protect a space"))
    }

    fn not_a_stat(&self) -> Option<Problem> {
        let word = self.word().to_str_lossy();
        if PLAYER_STATS.contains(&&*word) {
            return None;
        }
        let problem = self.bad(&format!("is no player stat: use {}", listed(PLAYER_STATS)));
        let meant = closest(word.trim_start_matches('$'), PLAYER_STATS.iter().copied());
        Some(respelled(problem, meant))
    }

    fn not_an_operator(&self, allowed: &[&str]) -> Option<Problem> {
        let word = self.word().to_str_lossy().to_lowercase();
        if allowed.contains(&word.as_str()) {
            return None;
        }
        let slip = OPERATOR_SLIPS
            .iter()
            .find(|(meant, slips)| allowed.contains(meant) && slips.contains(&word.as_str()));
        let problem = self.bad(&format!("is no operator here: use {}", listed(allowed)));
        Some(respelled(problem, slip.map(|(meant, _)| meant)))
    }

    fn not_a_number(&self) -> Option<Problem> {
        let word = self.word();
        if is_number(word) {
            None
        } else if is_variable(word) {
            Some(self.bad("is a variable, and only a plain number works here"))
        } else {
            let meant = word.to_str().ok().and_then(meant_number);
            Some(respelled(self.bad("is not a number"), meant))
        }
    }

    fn not_an_integer(&self) -> Option<Problem> {
        if whole_integer(self.word()).is_some() {
            return None;
        }
        self.not_a_number().or_else(|| {
            let value = whole_float(self.word())?;
            let is_plain = value.fract() == 0.0 && value.abs() < 1e9;
            let problem = self.bad("is not written as a whole number");
            Some(respelled(problem, is_plain.then(|| shortest(value))))
        })
    }

    fn not_a_flag_index(&self) -> Option<Problem> {
        let index = whole_integer(self.word());
        if index.is_some_and(|index| (0..INSTANCE_FLAG_COUNT).contains(&index)) {
            return None;
        }
        Some(self.bad("is no flag's number, from 0 to 63; only a world flag has a name"))
    }

    /// The fix takes all three channels as running to 255, as they do on a world's lines.
    fn not_a_channel(&self) -> Option<Problem> {
        if (0.0..=1.0).contains(&whole_float(self.word())?) {
            return None;
        }
        let problem = self.bad("is no share of a colour: in a script those run from 0 to 1");
        let scaled = |span: &Span| {
            let byte = u8::try_from(whole_integer(&self.text[span.clone()])?).ok()?;
            let share = shortest(snap(f32::from(byte) / 255.0, 0.001));
            Some(Splice::replace(span.clone(), share))
        };
        let channels = self.statement.arguments.iter().take(3);
        Some(match channels.map(scaled).collect() {
            Some(splices) => problem.fixed_by_splices("Divide the colour by 255", splices),
            None => problem,
        })
    }
}

/// "`a`, `b` or `c`".
fn listed(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => {
            format!("`{}` or `{last}`", others.join("`, `"))
        }
        _ => format!("`{}`", words.concat()),
    }
}
