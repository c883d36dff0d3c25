//! What the page needs to know of rules as they are typed: their mistakes, and their kind.

use pilewise_rules::{Action, Diagnostic, Last, Line, Param, Piles, Rules, parse_rules};
use serde_json::{Value, json};

use crate::problem::{in_utf16, of_error};
use crate::setup::Setup;

/// `shape` is null where the rules can't be read. With an error in a param's value they can, and the page keeps its controls.
pub fn of(setup: &Setup) -> Value {
    let (text, rules) = (&setup.rules, parse_rules(&setup.rules).ok());
    let warning = |Diagnostic { message, span, help, .. }: &Diagnostic| {
        let place = span.and_then(|span| in_utf16(text, span.start as usize..span.end as usize));
        json!({ "severity": "warning", "message": message, "notes": help.as_slice(), "inRules": place })
    };
    let error = setup.game().and_then(|game| game.check()).err().map(|error| {
        let mut problem = of_error(&error, text, "");
        // Its help is for a question, as which a value is read.
        if error.place_in_question().is_some() {
            problem["notes"] = json!(["this is in the field of a param, not in the rules"]);
        }
        problem
    });
    let warnings = rules.iter().flat_map(|rules| &rules.warnings).map(warning);
    json!({
        "isValid": error.is_none(),
        "marks": error.into_iter().chain(warnings).collect::<Value>(),
        "shape": rules.as_ref().map(shape),
    })
}

fn shape(rules: &Rules) -> Value {
    let param = |param: &Param| json!({ "name": &*param.name, "usual": rules.quote(param.default.span) });
    let piles = match &rules.piles {
        Piles::Named(names) => Some(Vec::from_iter(names.iter().map(|name| &**name))),
        Piles::Row(_) => None,
    };
    let adds = |line: &Line| matches!(&line.action, Action::Amounts(amounts) if amounts.adds);
    json!({
        "piles": piles,
        "params": rules.params.iter().map(param).collect::<Value>(),
        "players": rules.tells_players_apart().then(|| rules.players.each_ref().map(|name| &**name)),
        "onePlayer": rules.goal.is_some(),
        "scored": rules.is_scored(),
        "grundy": rules.has_grundy_values(),
        "partisan": rules.is_partisan() && rules.has_game_values(),
        "misere": rules.last == Last::Loses,
        "splits": rules.lines.iter().any(Line::may_split),
        "isRace": rules.lines.iter().all(adds),
        "severalHeaps": rules.is_one_pile() && rules.check_several_heaps().is_ok(),
    })
}
