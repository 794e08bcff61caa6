//! Statements that a later one replaces: of some opcodes, a run keeps only the last.

use crate::format::ozls::{Opcode, Statement};
use crate::schema::{Problem, rules};

/// What comes after a place in an action. Each set has one bit for an opcode.
#[derive(Clone, Copy, Default)]
struct Later {
    /// These run, whichever way the conditions go.
    surely: u64,
    /// These stand further on in the same branch, or under an `if` inside it.
    in_branch: u64,
}

/// An `if` whose `endif` has been passed, going backward.
struct Branching {
    after: Later,
    else_branch: Option<Later>,
}

pub(super) fn problems(text: &[u8], statements: &[Statement]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut later = Later::default();
    let mut open: Vec<Branching> = Vec::new();
    let at_end_of_branch = |after: Later| Later {
        surely: after.surely,
        in_branch: 0,
    };

    for statement in statements.iter().rev() {
        match statement.opcode {
            Some(Opcode::EndIf) => {
                open.push(Branching {
                    after: later,
                    else_branch: None,
                });
                later = at_end_of_branch(later);
            }
            Some(Opcode::Else) if let Some(branching) = open.last_mut() => {
                branching.else_branch = Some(later);
                later = at_end_of_branch(branching.after);
            }
            Some(Opcode::If) if let Some(Branching { after, else_branch }) = open.pop() => {
                let otherwise = else_branch.unwrap_or(after);
                later.surely &= otherwise.surely;
                later.in_branch |= otherwise.in_branch | after.in_branch;
            }
            None if statement.is_assignment(text) => {}
            // A line with no opcode may be a label or a misspelt `if`.
            None
            | Some(
                Opcode::If
                | Opcode::Else
                | Opcode::Stop
                | Opcode::End
                | Opcode::Goto
                | Opcode::Jump,
            ) => later = Later::default(),
            Some(opcode) if opcode.keeps_only_the_last() => {
                problems.extend(problem(statement, opcode, later));
                later.surely |= bit(opcode);
                later.in_branch |= bit(opcode);
            }
            Some(_) => {}
        }
    }
    problems.reverse();
    problems
}

fn bit(opcode: Opcode) -> u64 {
    const _: () = assert!(Opcode::ALL.len() <= u64::BITS as usize);
    1 << opcode as u32
}

/// A message or a fog that a branch replaces is a fair default. A spawn is always meant to add.
fn problem(statement: &Statement, opcode: Opcode, later: Later) -> Option<Problem> {
    let is_spawn = matches!(opcode, Opcode::SpawnPawn | Opcode::SpawnPickup);
    let outcome = if later.surely & bit(opcode) != 0 {
        "so this one never does"
    } else if is_spawn && later.in_branch & bit(opcode) != 0 {
        "so this one is lost whenever a later one runs"
    } else {
        return None;
    };
    let name = opcode.name();
    let message = format!("only the last `{name}` of a run takes effect, {outcome}");
    let span = statement.span.clone();
    Some(Problem::new(&rules::MISREAD_STATEMENT, span, message))
}
