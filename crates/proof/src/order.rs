//! The proof that play ends.

use num_bigint::BigInt;
use pilewise_automata::{Formula, Linear};
use pilewise_budget::Budget;

use crate::{Result, TrackGame, TrackMove, example};

/// Each move must lower a rank that is not negative, and raise none before that one.
///
/// In endless play, take the first rank that is lowered in this way endlessly often. From some point on
/// nothing raises it, so it would fall for ever without going below zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub ranks: Vec<Rank>,
}

/// The greatest of some terms over the tracks. Most ranks have one term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rank {
    pub terms: Vec<Linear>,
}

impl Rank {
    /// `rule` lowers it by `least` or more.
    pub fn falls_by(&self, least: i32, rule: &TrackMove, tracks: usize) -> Formula {
        Formula::and(self.terms.iter().map(|term| {
            Formula::or(self.terms.iter().map(|old| old.at_least(rule.after(term, tracks) + least)))
        }))
    }
}

impl Order {
    /// The instances of `rule` that do not go down in this order.
    pub fn unsettled(&self, rule: &TrackMove, tracks: usize) -> Formula {
        let goes_down = self.ranks.iter().rfold(Formula::FALSE, |later, rank| {
            let is_natural = Formula::or(rank.terms.iter().map(|term| term.at_least(0)));
            let here = Formula::and([is_natural, rank.falls_by(1, rule, tracks)]);
            Formula::or([here, Formula::and([rank.falls_by(0, rule, tracks), later])])
        });
        Formula::and([rule.relation.clone(), !goes_down])
    }

    /// The tracks of a position with a move that does not go down, if there is one.
    pub fn exception(&self, game: &TrackGame, budget: &Budget) -> Result<Option<Vec<BigInt>>> {
        let unsettled = Formula::or(game.moves.iter().map(|rule| self.unsettled(rule, game.tracks)));
        Ok(example(&unsettled, 2 * game.tracks, budget)?.map(|both| both[..game.tracks].to_vec()))
    }
}
