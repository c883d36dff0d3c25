//! The ways to extend a Grundy sequence, and the choice between them.

mod direct;
mod layers;
mod sliding;
mod strata;

use fearless_simd::Level;
use pilewise_budget::{Budget, Stop};

use crate::HeapGame;
use crate::rare::RareValues;
use crate::values::Values;
use direct::Direct;
use layers::Layers;
pub(crate) use sliding::Sliding;
use strata::Strata;

#[derive(Debug)]
pub(crate) enum Solver {
    Direct(Direct),
    Layers(Layers),
    Sliding(Sliding),
    Strata(Strata),
    Rare(Box<RareValues>),
}

#[derive(PartialEq)]
enum Kind {
    Direct,
    Layers,
    Sliding,
    Strata,
    Rare,
}

/// The cheapest method for the next heap, by rough counts of cycles.
fn best_kind(game: &HeapGame, values: &Values) -> Kind {
    let amounts = game.leave_one.count();
    if game.splits() {
        let few_splits = game.leave_two.count() <= 24 * game.leave_two.runs().len() as u64;
        let few_takes = amounts <= 4096.max(8 * game.leave_one.runs().len() as u64);
        return if few_splits && few_takes && RareValues::can_read(values) {
            Kind::Rare
        } else {
            Kind::Sliding
        };
    }
    let (direct, sliding) = (amounts.saturating_mul(2), 16 * game.leave_one.runs().len() as u64);
    let most = game.most_taken();
    let layered = most <= Layers::MOST_TAKEN && values.len() as u64 > most.max(1024);
    match direct.min(sliding) {
        least if layered && most / 128 + amounts / 8 < least => Kind::Layers,
        least if least == direct && amounts > 64 && most > Layers::MOST_TAKEN && Strata::can_hold(values) => {
            Kind::Strata
        }
        least if least == direct => Kind::Direct,
        _ => Kind::Sliding,
    }
}

impl Solver {
    pub(crate) fn choose(game: &HeapGame, values: &Values, budget: &Budget) -> Result<Self, Stop> {
        Ok(match best_kind(game, values) {
            Kind::Direct => Self::Direct(Direct::new(game, budget)?),
            Kind::Layers => Self::Layers(Layers::new(game, values, budget)?),
            Kind::Sliding => Self::Sliding(Sliding::new(game, values, budget)?),
            Kind::Strata => Self::Strata(Strata::new(game, values, budget)?),
            Kind::Rare => Self::Rare(Box::new(RareValues::new(game, Level::new()))),
        })
    }

    /// Whether to go on with this solver.
    pub(crate) fn suits(&self, game: &HeapGame, values: &Values) -> bool {
        match self {
            Self::Rare(_) => RareValues::can_read(values),
            Self::Layers(_) => true,
            Self::Strata(strata) => strata.has_room(),
            _ => game.most_taken() > Layers::MOST_TAKEN || best_kind(game, values) != Kind::Layers,
        }
    }

    /// Solves heaps until there are `end` or a few more, or the solver no longer suits.
    pub(crate) fn extend(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        match self {
            Self::Direct(solver) => solver.extend(game, values, end, budget),
            Self::Layers(solver) => solver.extend(values, end, budget),
            Self::Sliding(solver) => solver.extend(game, values, end, budget),
            Self::Strata(solver) => solver.extend(game, values, end, budget),
            Self::Rare(solver) => solver.extend(game, values, end, budget),
        }
    }
}
