//! The proof that play ends.

use num_bigint::BigInt;
use pilewise_automata::{Formula, Linear};
use pilewise_budget::Budget;

use crate::{Result, TrackGame, TrackMove, example};

/// Terms over the tracks. Each move must lower one that is not negative, and raise none before that one.
///
/// In endless play, take the first term that is lowered in this way endlessly often. From some point on
/// nothing raises it, so it would fall for ever without going below zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub terms: Vec<Linear>,
}

impl Order {
    /// The instances of `rule` that do not go down in this order.
    pub fn unsettled(&self, rule: &TrackMove, tracks: usize) -> Formula {
        let falls = self.terms.iter().rfold(Formula::FALSE, |later, term| {
            let new = rule.after(term, tracks);
            Formula::or([
                Formula::and([term.at_least(0), term.above(new.clone())]),
                Formula::and([term.at_least(new), later]),
            ])
        });
        Formula::and([rule.relation.clone(), !falls])
    }

    /// The tracks of a position with a move that does not go down, if there is one.
    pub fn exception(&self, game: &TrackGame, budget: &Budget) -> Result<Option<Vec<BigInt>>> {
        let unsettled = Formula::or(game.moves.iter().map(|rule| self.unsettled(rule, game.tracks)));
        Ok(example(&unsettled, 2 * game.tracks, budget)?.map(|both| both[..game.tracks].to_vec()))
    }
}
