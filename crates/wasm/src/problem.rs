//! Errors as the page shows them.

use std::ops::Range;

use pilewise::{Error, ErrorKind};
use serde_json::{Value, json};

/// The message, what else there is to say, the place if it is in `question`, and any fix of `rules`.
pub fn of_error(error: &Error, rules: &str, question: &str) -> Value {
    let whole = error.to_string();
    let notes: Vec<&str> = match error.kind() {
        ErrorKind::Input => error.help().into_iter().collect(),
        // What was tried, without the advice on flags, which a page doesn't have.
        _ => whole
            .lines()
            .filter_map(|line| line.trim().strip_prefix("= note: ")?.split("; --").next())
            .collect(),
    };
    let place = error.place_in_question().and_then(|bytes| in_utf16(question, bytes));
    json!({ "message": error.message(), "notes": notes, "place": place, "fix": fix_of(error, rules) })
}

pub fn fix_of(error: &Error, rules: &str) -> Option<Value> {
    let fix = error.fix()?;
    Some(json!({ "place": in_utf16(rules, fix.place.clone())?, "replacement": fix.replacement }))
}

/// JavaScript counts a text in units of UTF-16.
pub fn in_utf16(text: &str, bytes: Range<usize>) -> Option<[usize; 2]> {
    let units = |end| Some(text.get(..end)?.encode_utf16().count());
    Some([units(bytes.start)?, units(bytes.end)?])
}
