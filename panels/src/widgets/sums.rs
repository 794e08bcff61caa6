//! Works out what was typed in a number box: `0.4*0.75`, `1,5` or `+=2`.

use egui::emath::Numeric;
use egui::{Key, Modifiers, Response, Ui};

use super::decimals;

/// Bounds how deep brackets can nest.
const MAX_LENGTH: usize = 200;

/// The number that `typed` comes to, in a box that holds `old`. Anything that is not a sum is given
/// back as it is, for the file's own rules to take or refuse.
pub fn worked_out(typed: String, old: &str) -> String {
    let is_plain_number = typed.trim().parse::<f64>().is_ok();
    if is_plain_number || typed.len() > MAX_LENGTH {
        return typed;
    }
    match evaluate(&typed, old) {
        Some(value) => decimals(value, 6),
        None => typed,
    }
}

/// Like [`worked_out`], but `+=1+1` gives `+=2`.
pub(super) fn with_operand_worked_out(typed: String) -> String {
    match typed.trim().split_once('=') {
        Some((sign @ ("+" | "-" | "*" | "/"), operand)) => {
            format!("{sign}={}", worked_out(operand.trim().to_owned(), ""))
        }
        _ => worked_out(typed, ""),
    }
}

/// egui's own number box, taught the same sums.
pub fn number_box<N: Numeric + ToString>(value: &mut N) -> egui::DragValue<'_> {
    let old = value.to_string();
    egui::DragValue::new(value)
        .update_while_editing(false)
        .custom_parser(move |typed| worked_out(typed.to_owned(), &old).trim().parse().ok())
}

/// Shows a [`number_box`] under an accessible label. The key that ends its typing is its own, so a
/// dialog around it is neither confirmed nor closed.
pub fn add_number_box(ui: &mut Ui, label: &str, mut number_box: egui::DragValue<'_>) -> Response {
    // egui would take in the text that Esc has dropped one pass later.
    let was_escaped_id = ui.id().with((label, "was escaped"));
    if ui.data_mut(|data| data.remove_temp(was_escaped_id)) == Some(true) {
        number_box = number_box.custom_parser(|_| None);
    }

    let response = ui.add(number_box);
    super::name(&response, label);
    if response.lost_focus() {
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        take(Key::Enter);
        if take(Key::Escape) {
            ui.data_mut(|data| data.insert_temp(was_escaped_id, true));
        }
    }
    response
}

fn evaluate(typed: &str, old: &str) -> Option<f64> {
    let sum = typed.trim().replace(',', ".");
    let sum = match sum.split_once('=') {
        Some((sign @ ("+" | "-" | "*" | "/"), rest)) => format!("({old}){sign}({rest})"),
        _ => sum,
    };

    // Letters are left alone: `24f` is a count of frames, and `e` is no constant here.
    let is_arithmetic = |letter: char| letter.is_ascii_digit() || "+-*/(). ".contains(letter);
    if !sum.chars().all(is_arithmetic) {
        return None;
    }
    exmex::eval_str::<f64>(&sum)
        .ok()
        .filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_worked_out() {
        for (typed, expected) in [
            ("0.4*0.75", "0.3"),
            ("1,5", "1.5"),
            ("2 + 3*4", "14"),
            ("10-2-3", "5"),
            ("8/4*2", "4"),
            ("-(1+2)/4", "-0.75"),
            ("+=2", "-4"),
            ("-=1+1", "-8"),
            ("*=0,5", "-3"),
            ("/=4", "-1.5"),
        ] {
            assert_eq!(worked_out(typed.to_owned(), "-6"), expected, "{typed}");
        }
    }

    #[test]
    fn anything_else_stays_as_typed() {
        for typed in [
            "-2", "1.50", "1e3", "24f", "", "1/0", "2*", "(1", "1,2,3", "1,000.5", "1 2", "=3",
            "+=",
        ] {
            assert_eq!(worked_out(typed.to_owned(), "-6"), typed);
        }
    }

    #[test]
    fn every_short_text_gives_a_number_or_stays() {
        const LETTERS: &[u8] = b"1.-*/()= ";
        for seed in 0..LETTERS.len().pow(5) {
            let letter =
                |place| char::from(LETTERS[seed / LETTERS.len().pow(place) % LETTERS.len()]);
            let typed: String = (0..5).map(letter).collect();
            let result = worked_out(typed.clone(), "2");
            assert!(
                result == typed || result.parse().is_ok_and(f64::is_finite),
                "{typed}"
            );
        }
    }
}
