//! What the page needs to know of rules as they are typed: their mistakes, and their kind.

use pilewise::Game;
use pilewise_rules::{Diagnostic, parse_rules};
use serde_json::{Value, json};

use crate::problem::{fix_of, in_utf16};

/// `shape` is null where the rules have an error.
pub fn of(text: &str) -> Value {
    let mark = |severity: &str, message: &str, help: Option<&str>, bytes: Option<_>| {
        let place = bytes.and_then(|bytes| in_utf16(text, bytes));
        json!({ "severity": severity, "message": message, "notes": help.as_slice(), "place": place })
    };
    let checked = Game::parse(text).and_then(|game| game.check().map(|()| game));
    let (Ok(game), Ok(rules)) = (&checked, parse_rules(text)) else {
        let error = checked.err().map(|error| {
            let mut marked = mark("error", error.message(), error.help(), error.place_in_rules());
            marked["fix"] = json!(fix_of(&error, text));
            marked
        });
        return json!({ "marks": error.as_slice(), "shape": null });
    };
    let warning = |Diagnostic { message, span, help, .. }: &Diagnostic| {
        mark("warning", message, help.as_deref(), span.map(|span| span.start as usize..span.end as usize))
    };
    json!({
        "marks": rules.warnings.iter().map(warning).collect::<Value>(),
        "shape": {
            "piles": game.piles(),
            "onePlayer": rules.goal.is_some(),
            "scored": rules.is_scored(),
            "grundy": rules.has_grundy_values(),
            "severalHeaps": rules.is_one_pile() && rules.check_several_heaps().is_ok(),
        },
    })
}
