//! Numbers as the engine's C library reads them, and as we write them.

use super::Refusal;
use crate::refuse;

/// The longest prefix that C's `strtof` takes, and its length. Out of range is no number.
pub(crate) fn float_prefix(token: &[u8]) -> Option<(f32, usize)> {
    let unsigned = match token.first()? {
        b'+' | b'-' => &token[1..],
        _ => token,
    };
    let (value, len) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] if let Some((size, len)) = hex_prefix(digits) => {
            let value = if token[0] == b'-' { -size } else { size };
            (value, token.len() - digits.len() + len)
        }
        _ => fast_float2::parse_partial::<f32, _>(token).ok()?,
    };

    // `inf` and `nan` count when they are spelled out, but not as the result of an overflow.
    let in_range = value.is_normal()
        || unsigned[0].is_ascii_alphabetic()
        || (value == 0.0 && is_written_zero(&token[..len]));
    in_range.then_some((value, len))
}

/// Tells a true zero from a number that is too small to hold.
fn is_written_zero(number: &[u8]) -> bool {
    let is_exponent = |byte: &u8| matches!(byte, b'e' | b'E' | b'p' | b'P');
    let mut mantissa = number.iter().take_while(|byte| !is_exponent(byte));
    !mantissa.any(|byte| matches!(byte, b'1'..=b'9'))
}

fn hex_prefix(text: &[u8]) -> Option<(f32, usize)> {
    let mut value = 0.0_f64;
    let mut scale = 1.0_f64;
    let mut len = 0;
    let mut in_fraction = false;
    let mut has_digits = false;
    for &byte in text {
        match (byte as char).to_digit(16) {
            Some(digit) => {
                value = value * 16.0 + f64::from(digit);
                has_digits = true;
                if in_fraction {
                    scale *= 16.0;
                }
            }
            None if byte == b'.' && !in_fraction => in_fraction = true,
            None => break,
        }
        len += 1;
    }
    if !has_digits {
        return None;
    }

    if let [b'p' | b'P', exponent @ ..] = &text[len..]
        && let Some((power, digits)) = integer_prefix(exponent)
    {
        scale /= 2_f64.powi(power);
        len += 1 + digits;
    }
    Some(((value / scale) as f32, len))
}

/// A decimal `i32` prefix, and its length.
pub(crate) fn integer_prefix(token: &[u8]) -> Option<(i32, usize)> {
    let sign_len = if matches!(token.first()?, b'+' | b'-') {
        1
    } else {
        0
    };
    let digits = token[sign_len..]
        .iter()
        .take_while(|it| it.is_ascii_digit());
    let len = sign_len + digits.count();
    let value = str::from_utf8(&token[..len]).ok()?.parse().ok()?;
    Some((value, len))
}

/// The number, if `strtof` takes the whole token.
pub(crate) fn whole_float(token: &[u8]) -> Option<f32> {
    float_prefix(token)
        .filter(|&(_, len)| len == token.len())
        .map(|(value, _)| value)
}

/// The shortest decimal that reads back as `value`, with no exponent and no `-0`.
pub fn shortest(value: f32) -> String {
    if value.abs() < f32::MIN_POSITIVE {
        "0".to_owned()
    } else {
        value.to_string()
    }
}

/// A point for a message, rounded to a tenth.
pub(crate) fn spelled(point: glam::Vec3) -> String {
    point.to_array().map(|it| shortest(snap(it, 0.1))).join(" ")
}

/// Numbers joined by commas: the form in which properties take vectors.
pub fn joined(values: &[f32]) -> String {
    values
        .iter()
        .map(|&value| shortest(value))
        .collect::<Vec<_>>()
        .join(",")
}

/// Rounds away the noise that arithmetic leaves in a dragged value, to four decimals.
pub fn tidy(value: f32) -> f32 {
    // Adding zero turns -0 into 0.
    ((f64::from(value) * 1e4).round() / 1e4) as f32 + 0.0
}

/// The multiple of `step` nearest to `value`; a step of 0 only tidies.
pub fn snap(value: f32, step: f32) -> f32 {
    tidy(if step > 0.0 {
        (value / step).round() * step
    } else {
        value
    })
}

/// The `f64` that is spelled like `value`, so that JSON shows 0.1 and not 0.10000000149.
pub fn widen(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

/// A number that a person typed. It is finite, also as an `f32`.
pub fn typed(text: &str) -> Result<f64, Refusal> {
    match text.trim().parse::<f64>() {
        Ok(value) if (value as f32).is_finite() => Ok(value),
        Ok(_) => refuse!("`{text}` is not a finite number in range"),
        Err(_) if text.contains(',') => {
            refuse!("`{text}` is not one number; decimals take a point")
        }
        Err(_) => refuse!("`{text}` is not a number"),
    }
}

/// `count` typed numbers, separated by commas and optionally in parentheses.
pub fn typed_list(text: &str, count: usize) -> Result<Vec<f64>, Refusal> {
    let parts: Vec<&str> = text
        .trim()
        .trim_matches(['(', ')', '[', ']'])
        .split(',')
        .collect();
    if parts.len() != count {
        refuse!("`{text}` should be {count} numbers separated by commas");
    }
    parts.into_iter().map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_as_the_engine_reads_them() {
        let read = |token: &str| float_prefix(token.as_bytes()).map(|(value, _)| value);
        for (token, value) in [
            ("3m", 3.0),
            ("1,5", 1.0),
            (".5", 0.5),
            ("+1", 1.0),
            ("1e2", 100.0),
        ] {
            assert_eq!(read(token), Some(value), "{token}");
        }
        for (token, value) in [
            ("0x10", 16.0),
            ("-0x1.8p1", -3.0),
            ("0xg", 0.0),
            ("0e5", 0.0),
        ] {
            assert_eq!(read(token), Some(value), "{token}");
        }
        assert_eq!(read("Infill"), Some(f32::INFINITY));
        assert!(read("NaNa").is_some_and(f32::is_nan));
        for token in ["1e99", "1e-40", "1e-60", "name", "-", ".", "", "#3"] {
            assert_eq!(read(token), None, "{token}");
        }
    }

    #[test]
    fn integers_are_decimal_prefixes() {
        assert_eq!(integer_prefix(b"0x8"), Some((0, 1)));
        assert_eq!(integer_prefix(b"2147483647"), Some((i32::MAX, 10)));
        assert_eq!(integer_prefix(b"2147483648"), None);
    }

    #[test]
    fn written_numbers_are_short_and_plain() {
        assert_eq!(joined(&[1.0, -0.0, 1e-40, 0.1, 1e7]), "1,0,0,0.1,10000000");
        assert_eq!(shortest(snap(0.29, 0.1)), "0.3");
    }
}
