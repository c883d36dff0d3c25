//! Matches the names of columns with the names that a question uses.

use pilewise_rules::{Diagnostic, Input, Type, Var, parse_question, same_name};

use crate::error::Sources;
use crate::{Error, Game};

/// What stands above a column. It need not be a name of the language.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// Whether the column holds a list.
    pub is_list: bool,
}

/// For each heading, the input that it gives the question, or `None` if the question has no use for it.
pub fn bind_columns(game: &Game, question: &str, headings: &[Heading]) -> Result<Vec<Option<Input>>, Error> {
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
    let checked = parse_question(rules, question, &inputs)
        .map_err(|diagnostic| Error::input(diagnostic, game.sources("question", question)))?;
    let used = checked.expr.free_vars();
    let bind = |heading: &Heading| {
        let is_named = |name: &str| same_name(name, &heading.name);
        let slot = inputs.iter().position(|input| is_named(&input.name));
        let Some(slot) = slot.filter(|slot| used.contains(&Var::Slot(*slot))) else { return Ok(None) };
        if headings.iter().filter(|other| is_named(&other.name)).count() > 1 {
            let diagnostic = Diagnostic::new(format!("two columns are named `{}`", heading.name));
            return Err(Error::input(
                diagnostic.help("rename one; letter case never matters"),
                Sources::default(),
            ));
        }
        Ok(Some(inputs[slot].clone()))
    };
    headings.iter().map(bind).collect()
}

/// The params that keep their defaults, as neither the game nor a heading sets them.
pub fn unset_params<'a>(game: &'a Game, headings: &[Heading]) -> Vec<&'a str> {
    let params = game.rules.params.iter().enumerate();
    params
        .filter(|(index, _)| game.settings.iter().all(|(set, _)| set != index))
        .map(|(_, param)| &*param.name)
        .filter(|name| !headings.iter().any(|heading| same_name(&heading.name, name)))
        .collect()
}
