//! When to use each of a strategy's moves: conditions that fit a sample, still to be proved.

use pilewise_budget::{Budget, Stop};
use pilewise_proof::condition::{Condition, Term};
use pilewise_proof::{Point, Recipe};
use pilewise_rules::Compare;

use super::Play;
use super::recipes::{Served, Win};
use crate::fit::{Vocabulary, fit, orders, tidied};

/// A case that costs more than this to state is harder to use than the law itself.
const CASE_COST: usize = 28;
/// Every order of up to this many recipes is tried.
const FEW_RECIPES: usize = 3;

/// The first case that holds names the move.
pub(super) type Cases = Vec<(Condition, Recipe)>;

pub(super) fn cost(cases: &Cases) -> usize {
    cases.iter().map(|(case, recipe)| case.cost() + recipe.cost()).sum()
}

/// The cheapest cases, in which the last is "otherwise".
pub(super) fn cheapest(
    play: &Play,
    chosen: &[Served],
    wins: &[Win],
    budget: &Budget,
) -> Result<Option<Cases>, Stop> {
    let words = vocabulary(play, chosen);
    let orders =
        if chosen.len() <= FEW_RECIPES { orders(chosen.len()) } else { vec![(0..chosen.len()).collect()] };
    let mut best: Option<Cases> = None;
    for order in orders.into_iter().rev() {
        let chosen = Vec::from_iter(order.into_iter().map(|index| &chosen[index]));
        let bound = best.as_ref().map_or(usize::MAX, cost);
        best = in_order(&words, &chosen, wins, bound, budget)?.or(best);
    }
    Ok(best)
}

fn in_order(
    words: &Vocabulary,
    chosen: &[&Served],
    wins: &[Win],
    bound: usize,
    budget: &Budget,
) -> Result<Option<Cases>, Stop> {
    let (mut left, mut cases) = (Vec::from_iter(0..wins.len()), Cases::new());
    let recipes: usize = chosen.iter().map(|(recipe, _)| recipe.cost()).sum();
    let mut bound = bound.saturating_sub(recipes);
    for (index, (recipe, serves)) in chosen.iter().enumerate() {
        let later = &chosen[index + 1..];
        let is_free =
            |win: usize| serves.contains(win) && later.iter().any(|(_, serves)| serves.contains(win));
        let examples = Vec::from_iter(
            left.iter()
                .filter(|&&win| !is_free(win))
                .map(|&win| (wins[win].point.clone(), serves.contains(win))),
        );
        let case = match later.is_empty() {
            true => Condition::Always(true),
            false => match fit(words, &examples, bound.min(CASE_COST), budget)? {
                Some(Condition::Always(_)) | None => return Ok(None),
                Some(case) => case,
            },
        };
        let holds = case.tester();
        left.retain(|&win| !holds(&wins[win].point));
        bound = bound.saturating_sub(case.cost());
        cases.extend(case.branches().into_iter().map(|case| (tidied(case), recipe.clone())));
    }
    Ok(Some(cases))
}

/// Cases for just the recipes that win wherever they take anything.
pub(super) fn sure(chosen: &[Served], wins: &[Win]) -> Cases {
    let case = |(recipe, serves): &Served| {
        let (more, less) = recipe.changes().find_map(|(_, taken)| sides(taken))?;
        let case = more.is(Compare::Gt, less);
        let holds = case.tester();
        let is_sure = wins.iter().enumerate().all(|(index, win)| serves.contains(index) == holds(&win.point));
        is_sure.then(|| (case, recipe.clone()))
    };
    chosen.iter().filter_map(case).collect()
}

/// Cases that between them spell out just the won positions, which suits the remainders of one heap.
pub(super) fn exact(
    play: &Play,
    chosen: &[Served],
    wins: &[Win],
    lost: &[Point],
    budget: &Budget,
) -> Result<Option<Cases>, Stop> {
    let mut cases = Cases::new();
    for (recipe, serves) in chosen {
        let is_old =
            cases.iter().fold(Condition::Always(false), |any, (case, _)| any.or(case.clone())).tester();
        let won = wins
            .iter()
            .enumerate()
            .map(|(index, win)| (win.point.clone(), serves.contains(index) && !is_old(&win.point)));
        let examples = Vec::from_iter(won.chain(lost.iter().map(|point| (point.clone(), false))));
        let Some(case) = fit(&play.words, &examples, CASE_COST, budget)? else { return Ok(None) };
        cases.push((case, recipe.clone()));
    }
    Ok(Some(cases))
}

/// The words of the play, and a way to ask whether each recipe takes anything.
fn vocabulary(play: &Play, chosen: &[Served]) -> Vocabulary {
    let mut words = play.words.clone();
    words
        .comparisons
        .extend(chosen.iter().flat_map(|(recipe, _)| recipe.changes()).filter_map(|(_, taken)| sides(taken)));
    words
}

/// Two sums whose difference is `amount`, unless that is a constant.
fn sides(amount: Term) -> Option<(Term, Term)> {
    let (parts, constant) = amount.summands();
    let side = |negative: bool, start: Term| {
        let own = parts.iter().filter(|(weight, _)| weight.is_negative() == negative);
        own.fold(start, |sum, (weight, term)| sum.plus(weight.abs(), term.clone()))
    };
    (!parts.is_empty()).then(|| (side(false, 0.into()), side(true, (-&constant).into())))
}
