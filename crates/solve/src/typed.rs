//! Numbers that users type beside the rules, such as the piles of a position.

use num_bigint::BigInt;
use pilewise_rules::{Diagnostic, Evaluator, Fault, Value};

use crate::Error;
use crate::error::Sources;
use crate::options::reading_budget;

/// Reads a number such as `2024`, `1e18` or `10^100`, or several such as `3, 4` or `(3, 4)`.
pub fn read_numbers(text: &str) -> Result<Vec<BigInt>, Error> {
    let sources = Sources { question: ("number", text), ..Sources::default() };
    let value = read_value(text)
        .or_else(|diagnostic| read_bare_tuple(text).ok_or_else(|| Error::input(diagnostic, sources)))?;
    let items = value.as_list().unwrap_or(std::slice::from_ref(&value));
    items.iter().map(|item| Some(item.as_int()?.to_big())).collect::<Option<_>>().ok_or_else(|| {
        let diagnostic = Diagnostic::new(format!("`{text}` is {}, not a number", value.describe()));
        Error::input(diagnostic.help("write a whole number, such as `2024` or `10^18`"), sources)
    })
}

/// Reads `3, 4` but not `1,500`, which may be one number.
fn read_bare_tuple(text: &str) -> Option<Value> {
    let is_thousands = |after_comma: &str| after_comma.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_clear = text.contains(',') && !text.split(',').skip(1).any(is_thousands);
    read_value(&format!("({text})")).ok().filter(|_| is_clear)
}

/// The value of an expression that mentions no game.
pub fn read_value(text: &str) -> Result<Value, Diagnostic> {
    let expr = pilewise_rules::parse_value(text)?;
    Evaluator::new(&reading_budget()).value(&expr).map_err(|fault| match fault.or_at(expr.span) {
        Fault::Input(diagnostic) => *diagnostic,
        _ => Diagnostic::new("this value takes too long to work out").at(expr.span).help("write it out"),
    })
}
