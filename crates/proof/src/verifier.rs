//! The checker of laws: first that play ends and stays in view, and then that an automaton fits.

use std::sync::Arc;

use pilewise_automata::{Dfa, Numeration};
use pilewise_budget::Budget;

use crate::kernel::find_flaw;
use crate::{
    Arena, Chart, Checked, Domain, Flaw, Law, LinearGame, Misfit, Obstacle, Order, Result, Stage, Theorem,
    TrackGame,
};

/// Play from any opening position stays on the chart, meets no error, and goes down in the order.
#[derive(Debug)]
pub struct Ending {
    pub game: Arc<LinearGame>,
    pub chart: Chart,
    pub order: Order,
    /// The same game, on the chart's tracks.
    pub tracks: TrackGame,
}

impl Ending {
    /// The obstacle says where it fails.
    pub fn check(
        game: Arc<LinearGame>,
        chart: Chart,
        order: Order,
        budget: &Budget,
    ) -> Result<Theorem<Self>> {
        let fails = |reason: String| Err(Obstacle::out_of_reach(reason));
        let names = game.layout.names(&game.core.rules);
        if chart.axes.len() != game.layout.coordinates() {
            return fails(format!("its chart needs one axis for each of {}", names.join(", ")));
        }
        match chart.misfit(&game, budget)? {
            Some(Misfit::Escapes(coordinate)) => {
                return fails(format!(
                    "an opening position or a move may take `{}` off its axis",
                    names[coordinate]
                ));
            }
            Some(Misfit::Hazard(place)) => {
                return fails(format!(
                    "the rules are not linear, or give an error, at {}",
                    game.describe(&place)
                ));
            }
            None => {}
        }
        let tracks = TrackGame::new(&game, &chart);
        if let Some(from) = order.exception(&tracks, budget)? {
            let place = game.describe(&chart.read(&from));
            return fails(format!("a move from {place} does not go down in its order, so play may not end"));
        }
        let domain = Domain { piles: Some(game.layout.piles()), turn: None, stage: Stage::InPlay };
        Ok(Theorem::new(Self { game, chart, order, tracks }, domain))
    }
}

/// Checks one automaton after another, in one numeration.
#[derive(Debug)]
pub struct Verifier {
    ending: Theorem<Ending>,
    arena: Arc<Arena>,
}

impl Verifier {
    pub fn new(ending: &Theorem<Ending>, numeration: Numeration, budget: &Budget) -> Result<Self> {
        Ok(Self { arena: Arena::new(&ending.tracks, numeration, budget)?.into(), ending: ending.clone() })
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.arena
    }

    /// `lost` must have the arena's alphabet.
    pub fn check(&self, lost: Arc<Dfa>, budget: &Budget) -> Result<Checked<Theorem<Law>, Flaw>> {
        if let Some(flaw) = find_flaw(&self.arena, &lost, budget)? {
            return Ok(Err(flaw));
        }
        let Ending { game, chart, .. } = &**self.ending;
        let (core, ending) = (game.core.clone(), Some(self.ending.clone()));
        Ok(Ok(Theorem::new(
            Law { core, layout: game.layout, chart: chart.clone(), lost, ending },
            self.ending.domain(),
        )))
    }
}
