//! Which numerations run in the race, and how the work is shared among them.
//!
//! A periodic law is an automaton in every numeration, so base 2, which has the fewest letters, leads.
//! Other numerations are for laws that scale: by k in base k, and by an irrational ratio in the rest.

use pilewise_automata::{Formula, Linear, Numeration, Var};
use pilewise_budget::Budget;
use pilewise_proof::{Result, TrackGame, example};

use crate::charting::largest_constant;

/// A lane waits until its share is worth starting with.
const LEAST_SHARE: u64 = 1 << 16;
/// A law that scales shows itself within about this much work, after which its lane's share shrinks.
const TRIAL: u64 = 1 << 22;
const SHRINKING: u64 = 16;

/// The number that a round's allowance is divided by for one lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share(u64);

impl Share {
    const WHOLE: Self = Self(1);

    pub(crate) fn smaller(self) -> Self {
        Self(4 * self.0)
    }

    pub(crate) fn of(self, allowance: u64) -> u64 {
        match allowance / self.0 {
            share if self.0 == 1 => share,
            ..LEAST_SHARE => 0,
            share => share.min(TRIAL).max(share / SHRINKING),
        }
    }
}

/// The numerations to race: `only` that one, if one is called for.
pub(crate) fn field(only: Option<Numeration>, has_long_moves: bool) -> Vec<(Numeration, Share)> {
    if let Some(only) = only {
        return vec![(only, Share::WHOLE)];
    }
    let mut recurrences = vec![(2, 0, 1)];
    if has_long_moves {
        recurrences.extend([(1, 1, 2), (3, 0, 4), (2, 1, 4), (3, 1, 8), (2, 2, 8)]);
        recurrences.extend([5, 6, 7, 10].map(|base| (base, 0, 16)));
        let pairs = (3..=9).flat_map(|a| (1..=a).map(move |b| (a, b))).filter(|&pair| pair != (3, 1));
        recurrences.extend(pairs.map(|(a, b)| (a, b, if a <= 5 { 16 } else { 1 << (a + 1) })));
    } else {
        recurrences.extend([(3, 0, 8), (5, 0, 32)]);
    }
    recurrences
        .into_iter()
        .filter_map(|(a, b, divisor)| Some((Numeration::new(a, b)?, Share(divisor))))
        .collect()
}

/// Whether some move changes a track by far more than the constants of the rules.
pub(crate) fn has_long_moves(game: &TrackGame, budget: &Budget) -> Result<bool> {
    let far = largest_constant(game.formulas()).unwrap_or_default() * 8u8 + 8u8;
    let long = game.moves.iter().flat_map(|rule| {
        rule.changed.iter().map(|&track| {
            let change = Linear::from(Var(game.tracks + track)) - Var(track);
            Formula::and([
                rule.relation.clone(),
                Formula::or([change.above(far.clone()), change.below(-&far)]),
            ])
        })
    });
    Ok(example(&Formula::or(long), 2 * game.tracks, budget)?.is_some())
}
