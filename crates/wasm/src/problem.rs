//! Errors as the page shows them.

use std::ops::Range;

use pilewise::{Error, ErrorKind, Game};
use serde_json::{Value, json};

/// The message, what else there is to say, its place in `question` or in `rules`, and any fix of `rules`.
pub fn of_error(error: &Error, rules: &str, question: &str) -> Value {
    let notes: Vec<&str> = match error.kind() {
        ErrorKind::Input => error.help().into_iter().collect(),
        // The help for a limit is about flags, which a page doesn't have.
        _ => error.notes().collect(),
    };
    let fix = error
        .fix()
        .map(|fix| (fix.place.clone(), fix.replacement.as_str()))
        .or_else(|| respelling(error, rules));
    json!({
        "message": error.message(),
        "notes": notes,
        "inQuestion": error.place_in_question().and_then(|bytes| in_utf16(question, bytes)),
        "inRules": error.place_in_rules().and_then(|bytes| in_utf16(rules, bytes)),
        "fix": fix.and_then(|(place, text)| Some(json!({ "place": in_utf16(rules, place)?, "replacement": text }))),
    })
}

/// The word that the help suggests, if the rules are valid with it.
fn respelling<'a>(error: &'a Error, rules: &str) -> Option<(Range<usize>, &'a str)> {
    let (place, word) =
        (error.place_in_rules()?, error.help()?.strip_prefix("did you mean `")?.strip_suffix("`?")?);
    let mended = [rules.get(..place.start)?, word, rules.get(place.end..)?].concat();
    Game::parse(&mended).is_ok().then_some((place, word))
}

/// JavaScript counts a text in units of UTF-16.
pub fn in_utf16(text: &str, bytes: Range<usize>) -> Option<[usize; 2]> {
    let units = |end| Some(text.get(..end)?.encode_utf16().count());
    Some([units(bytes.start)?, units(bytes.end)?])
}

#[cfg(test)]
mod tests {
    use pilewise::{Method, Options, Solver};

    use super::*;

    #[test]
    fn notes_say_what_was_tried_and_name_no_flag() {
        let (rules, question) = ("take 1..isqrt(n * n * n)", "win(10^30)");
        let mut solver = Solver::new(Game::parse(rules).unwrap(), Options::default().method(Method::Law));
        let error = solver.ask(question).unwrap_err();
        let notes = of_error(&error, rules, question)["notes"].to_string();
        assert!(error.to_string().contains("--guess"), "{error}");
        assert!(notes.contains("no law: ") && !notes.contains("--"), "{notes}");
    }
}
