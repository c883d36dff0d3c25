//! Reads a cell as a value of the type that its column has.

use pilewise::batch::{Diagnostic, Type, Value, read_value};

use super::cells::{Brackets, Cells, OPENERS, Separator};
use super::number::{Read, is_numeric, number, quoted};

/// What programs write where a value is missing.
const PLACEHOLDERS: [&str; 11] =
    ["#N/A", "N/A", "NA", "<NA>", "NaN", "Inf", "null", "\\N", "nil", "none", "undefined"];

/// Whether a program wrote the cell for want of a value, as with `NA`, `#DIV/0!` or `#####`.
pub fn is_placeholder(cell: &str) -> bool {
    let is_error = cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell.ends_with("####"));
    is_error || PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether the cell is a list as pilewise prints one. `(5)` is not: accountants write -5 so.
pub fn is_list(cell: &str) -> bool {
    inside(cell, '[', ']').is_some() || inside(cell, '(', ')').is_some_and(|items| items.contains(", "))
}

fn inside(cell: &str, opener: char, closer: char) -> Option<&str> {
    cell.strip_prefix(opener)?.strip_suffix(closer)
}

/// The items of `[1, 4]` or `(1, 4)`, if they have no brackets of their own.
fn flat_items(cell: &str) -> Option<&str> {
    inside(cell, '[', ']').or(inside(cell, '(', ')')).filter(|items| !items.contains(OPENERS))
}

pub fn value(cell: &str, ty: Type, thousands: Option<char>) -> Read<Value> {
    let is_literal = || cell.starts_with(OPENERS) || cell.contains("..") || !is_numeric(cell);
    match ty {
        _ if cell.is_empty() => Err(Diagnostic::new("the cell is empty").help("give it a value")),
        Type::Number => number(cell, thousands),
        Type::Truth => read_value(cell),
        Type::Text => Ok(Value::Text(cell.into())),
        // Answers are printed in square brackets, which the language does not have.
        Type::Set if let Some(members) = inside(cell, '[', ']') => read_value(&format!("{{{members}}}")),
        Type::List if flat_items(cell).is_some() => list(&[cell], thousands).or_else(|_| read_value(cell)),
        _ if is_literal() => read_value(cell),
        _ => list(&items(cell), thousands),
    }
}

/// The numbers in these cells, or in the brackets of the only one.
pub fn list(cells: &[&str], thousands: Option<char>) -> Read<Value> {
    if let [cell] = cells
        && let Some(inner) = flat_items(cell)
    {
        return list(&items(inner), thousands);
    }
    let item = |cell: &&str| match cell.contains(char::is_whitespace) {
        true => Err(Diagnostic::new(format!("{} could be one number or several", quoted(cell)))
            .help("give each number a cell of its own, with no space in it")),
        false => value(cell, Type::Number, thousands),
    };
    Ok(Value::List(cells.iter().map(item).collect::<Read<_>>()?))
}

fn items(text: &str) -> Cells<'_> {
    Separator::of(text).split(text, Brackets::Split)
}
