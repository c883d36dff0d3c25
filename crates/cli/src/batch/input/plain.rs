//! A quick path for the rows that judges write: digits, with one and the same mark between them.

use pilewise::batch::{Int, Value};

use super::cells::Separator;

/// The row's numbers and their separator, if it has exactly `width` (two or more) and each fits a
/// word. A leading zero may be part of `1,000`, and is left to the general reader.
pub fn numbers(row: &str, width: usize) -> Option<(Vec<Value>, Separator)> {
    let (mut values, mut rest, mut mark) = (Vec::with_capacity(width), row.as_bytes(), None);
    loop {
        let (mut number, mut length) = (0_u64, 0);
        while let Some(digit) = rest.get(length).filter(|byte| byte.is_ascii_digit()) {
            // Nineteen digits can't wrap, and more are refused below.
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            length += 1;
        }
        if !(1..=19).contains(&length) || length > 1 && rest[0] == b'0' || values.len() == width {
            return None;
        }
        values.push(Value::Int(Int::new(number.try_into().ok()?)));
        match &rest[length..] {
            [] => break,
            [next, more @ ..] if *mark.get_or_insert(*next) == *next => rest = more,
            _ => return None,
        }
    }
    let separator = match mark? {
        b' ' => Separator::Blanks,
        mark @ (b'\t' | b',' | b';') => Separator::Mark(mark.into()),
        _ => return None,
    };
    (values.len() == width).then_some((values, separator))
}
