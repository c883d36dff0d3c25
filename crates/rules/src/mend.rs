//! Gives a mistake in the rules its fix, where the statement is in a textbook's words.

use std::ops::Range;
use std::sync::Arc;

use pilewise_budget::Budget;

use crate::syntax::prose::{Premise, Reading, read_statement};
use crate::{
    Action, Diagnostic, Evaluator, Expr, ExprKind, Fix, Game, Int, Line, Origin, Rules, Touched, Value,
    parse_rules,
};

/// To check one fix, this many other statements may be mended too.
const MOST_OTHERS: usize = 16;

impl Diagnostic {
    /// For an error from [`parse_rules`] on `text`. A fix is offered only if it leads to a valid game.
    pub fn with_fix_for(self, text: &str, budget: &Budget) -> Self {
        let Some((place, reading)) = statement_in_words(&self, text) else { return self };
        if !leads_to_a_game(text, place.clone(), &reading, budget) {
            return self;
        }
        let remark = reading.remark.map(|remark| format!("; {remark}")).unwrap_or_default();
        let help = format!("write `{}`{remark}", reading.line);
        Self { fix: Some(Fix { place, replacement: reading.line }), ..self.help(help) }
    }
}

fn statement_in_words(error: &Diagnostic, text: &str) -> Option<(Range<usize>, Reading)> {
    let span = error.span.filter(|span| span.origin == Origin::Rules)?;
    read_statement(text, span.start as usize).filter(|(place, reading)| text[place.clone()] != reading.line)
}

fn leads_to_a_game(text: &str, place: Range<usize>, reading: &Reading, budget: &Budget) -> bool {
    let (mut text, mut premises) = (text.to_string(), Vec::from_iter(reading.premise));
    text.replace_range(place, &reading.line);
    for _ in 0..=MOST_OTHERS {
        match parse_rules(&text).map_err(|error| statement_in_words(&error, &text)) {
            Ok(rules) => return is_game_with(&premises, reading, rules.into(), budget),
            Err(None) => return false,
            Err(Some((place, other))) => {
                text.replace_range(place, &other.line);
                premises.extend(other.premise);
            }
        }
    }
    false
}

fn is_game_with(premises: &[Premise], reading: &Reading, rules: Arc<Rules>, budget: &Budget) -> bool {
    let Ok(game) = Game::bind(&rules, [].iter(), budget) else { return false };
    let is_doubted =
        |warning: &Diagnostic| warning.span.is_some_and(|span| reading.line.contains(rules.quote(span)));
    let holds = |premise: &Premise| match premise {
        Premise::OnlyMove => rules.lines.len() == 1,
        Premise::PlayEndsEmpty => {
            let only_takes = |line: &Line| matches!(&line.action, Action::Amounts(amounts) if !amounts.adds);
            rules.lines.iter().all(only_takes)
                && rules.lines.iter().any(|line| always_takes_one(line, &game, budget))
        }
    };
    !rules.warnings.iter().any(is_doubted) && premises.iter().all(holds) && game.core(budget).is_ok()
}

/// Whether the line lets either player take one stone from whichever pile has any.
fn always_takes_one(line: &Line, game: &Game, budget: &Budget) -> bool {
    let Action::Amounts(amounts) = &line.action else { return false };
    let is_any_pile = match &amounts.piles {
        Touched::Groups(groups) => {
            (0..game.rules.pile_count().unwrap_or(0)).all(|pile| groups.contains(&vec![pile]))
        }
        Touched::AnyOfRow => true,
        Touched::AllOfRow => false,
    };
    let starts_at_one = |item: &Expr| {
        // Of the sets that depend on a param, only a range from 1 has 1 whatever its value.
        let is_from_one =
            matches!(&item.kind, ExprKind::Range { from, .. } if from.as_int() == Some(&Int::ONE));
        let params = if is_from_one { game.params.as_slice() } else { &[] };
        let value = Evaluator::new(budget).with_params(params).value(item).ok();
        value.and_then(|value| value.as_set().map_or(Some(value.clone()), |set| set.least()))
            == Some(Value::Int(Int::ONE))
    };
    let is_unconditional = line.player.is_none() && line.binders.is_empty() && line.condition.is_none();
    is_unconditional && is_any_pile && amounts.once.is_none() && amounts.items.iter().any(starts_at_one)
}
