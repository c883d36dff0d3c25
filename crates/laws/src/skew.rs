//! A change of coordinates in which no move raises any track, so that a game can be swept.

use std::sync::Arc;

use pilewise_automata::{Dfa, Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_proof::{Result, TrackGame, TrackMove, example};

/// New track i is the sum of the old tracks with the weights `basis[i]`.
#[derive(Debug)]
pub(crate) struct Skew {
    sums: Vec<Linear>,
    pub(crate) game: TrackGame,
}

impl Skew {
    pub(crate) fn new(game: &TrackGame, basis: &[Vec<i64>], budget: &Budget) -> Result<Self> {
        let tracks = game.tracks;
        let sums: Vec<_> = basis.iter().map(|weights| Linear::weighted(weights)).collect();
        // The old tracks, before and after a move, move up to make room for the new ones.
        let old: Vec<Linear> = (2 * tracks..4 * tracks).map(|var| Var(var).into()).collect();
        let shifted = |term: &Linear| term.substitute(&|var| Some(old[var.0].clone()));
        let carry = |formula: &Formula, links: Vec<Formula>, changed: &[usize]| {
            let bound: Vec<_> = changed
                .iter()
                .map(|track| Var(3 * tracks + track))
                .chain((2 * tracks..3 * tracks).map(Var))
                .collect();
            let natural = bound.iter().map(|&var| Linear::from(var).at_least(0));
            let before = sums.iter().enumerate().map(|(track, sum)| shifted(sum).equals(Var(track)));
            Formula::exists_all(
                bound.clone(),
                Formula::and(before.chain(links).chain(natural).chain([formula.at(&old)])),
            )
        };
        let mut moves = Vec::new();
        for rule in &game.moves {
            let (mut changed, mut links) = (Vec::new(), Vec::new());
            for (track, sum) in sums.iter().enumerate() {
                let after = rule.after(sum, tracks);
                if example(
                    &Formula::and([rule.relation.clone(), after.below(sum.clone())]),
                    2 * tracks,
                    budget,
                )?
                .is_some()
                {
                    changed.push(track);
                }
                links.push(shifted(&after).equals(Var(if changed.contains(&track) {
                    tracks + track
                } else {
                    track
                })));
            }
            moves.push(TrackMove { relation: carry(&rule.relation, links, &rule.changed), changed });
        }
        let (domain, won) = (carry(&game.domain, Vec::new(), &[]), carry(&game.won, Vec::new(), &[]));
        Ok(Self { game: TrackGame { tracks, domain, won, moves }, sums })
    }

    /// The same positions as `skewed` accepts, on the old tracks.
    pub(crate) fn undo(&self, skewed: Arc<Dfa>, budget: &Budget) -> Result<Dfa> {
        let numeration = skewed.numeration();
        Ok(Dfa::compile(&Formula::accepted(skewed, self.sums.clone()), self.sums.len(), numeration, budget)?)
    }
}
