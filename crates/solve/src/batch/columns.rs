//! Matches the names of columns with the names that a question uses.

use pilewise_rules::{Diagnostic, Input, Origin, Type, Var, parse_question, same_name};

use crate::error::Sources;
use crate::{Error, Game};

/// What stands above a column. It need not be a name of the language.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// Whether the column holds a list.
    pub is_list: bool,
}

/// The inputs that a question may use.
fn offered(game: &Game, headings: &[Heading]) -> Vec<Input> {
    let rules = &game.rules;
    let mut inputs: Vec<Input> = Vec::new();
    for Heading { name, is_list } in headings {
        let of_param = rules.param_named(name).map(|param| rules.params[param].default.ty);
        let input = Input {
            name: name.clone(),
            ty: if *is_list { Type::List } else { of_param.unwrap_or(Type::Number) },
        };
        // A column for a param or a memory must work or be refused; any other may be a remark.
        let is_meant =
            of_param.is_some() || rules.memories.iter().any(|memory| same_name(&memory.name, name));
        let is_new = !inputs.iter().any(|input| same_name(&input.name, name));
        if is_new && (is_meant || parse_question(rules, "0", std::slice::from_ref(&input)).is_ok()) {
            inputs.push(input);
        }
    }
    inputs
}

/// Whether a column of this name says who starts, unless the question uses it as a number.
pub(super) fn names_starter(game: &Game, name: &str) -> bool {
    same_name(name, "starter") && game.rules.tells_players_apart() && game.rules.param_named(name).is_none()
}

/// For each heading, the input that it gives the question, or `None` if the question has no use for it.
pub fn bind_columns(game: &Game, question: &str, headings: &[Heading]) -> Result<Vec<Option<Input>>, Error> {
    let inputs = offered(game, headings);
    let checked = parse_question(&game.rules, question, &inputs)
        .map_err(|diagnostic| Error::input(diagnostic, game.sources("question", question)))?;
    let used = checked.expr.free_vars();
    let bind = |heading: &Heading| {
        let is_named = |name: &str| same_name(name, &heading.name);
        let slot = inputs.iter().position(|input| is_named(&input.name));
        let input = match slot.filter(|slot| used.contains(&Var::Slot(*slot))) {
            Some(slot) => inputs[slot].clone(),
            None if names_starter(game, &heading.name) => {
                Input { name: heading.name.clone(), ty: Type::Text }
            }
            None => return Ok(None),
        };
        if headings.iter().filter(|other| is_named(&other.name)).count() > 1 {
            let diagnostic = Diagnostic::new(format!("two columns are named `{}`", heading.name));
            return Err(Error::input(
                diagnostic.help("rename one; letter case never matters"),
                Sources::default(),
            ));
        }
        Ok(Some(input))
    };
    headings.iter().map(bind).collect()
}

/// The name at which the question fails, if a column of that name would get it further.
pub fn missing_column<'a>(game: &Game, question: &'a str, headings: &[Heading]) -> Option<&'a str> {
    let failing_place =
        |headings: &[Heading]| parse_question(&game.rules, question, &offered(game, headings)).err()?.span;
    let place = failing_place(headings).filter(|place| place.origin == Origin::Question)?;
    let name = question.get(place.start as usize..place.end as usize)?;
    let mends = |is_list| {
        let more = [headings, &[Heading { name: name.into(), is_list }]].concat();
        failing_place(&more) != Some(place)
    };
    (mends(false) || mends(true)).then_some(name)
}

/// The params that the game does not set.
pub fn unset_params(game: &Game) -> Vec<&str> {
    let params = game.rules.params.iter().enumerate();
    params
        .filter(|(index, _)| game.settings.iter().all(|(set, _)| set != index))
        .map(|(_, param)| &*param.name)
        .collect()
}
