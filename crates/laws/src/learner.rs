//! From the rules to a law: what is in reach, which lanes run, and when a conjecture will do.

use std::sync::Arc;

use pilewise_automata::{Dfa, Failure, Numeration};
use pilewise_budget::Budget;
use pilewise_proof::{
    Axis, Chart, Law, Layout, LinearGame, Obstacle, Proof, Result, TrackGame, check_has_no_draws,
    needed_numeration,
};
use pilewise_rules::Core;

use crate::charting::find_chart;
use crate::field::{field, has_long_moves};
use crate::lane::{Course, Method};
use crate::race::Race;
use crate::ranking::{find_falling_basis, find_order};
use crate::searched::{Board, guard};
use crate::skew::Skew;

/// The race for a proof runs alone until its allowance is this large: about a second.
const PROOFS_HEAD_START: u64 = 1 << 26;

/// Looks for the law of one game on positions of one size.
pub struct Learner {
    core: Arc<Core>,
    numbers: usize,
    numeration: Option<Numeration>,
    guess: bool,
    /// `None` until the rules are read. An error is for good.
    proving: Option<Result<(Race, Proof)>>,
    guessing: Option<Result<Race>>,
    /// The winner, and whether the guard has passed it.
    found: Option<(Arc<Law>, bool)>,
}

impl Learner {
    /// For positions typed as `numbers` numbers. With `guess`, a conjecture will do where no proof comes.
    pub fn new(core: Arc<Core>, numbers: usize, guess: bool) -> Self {
        Self { core, numbers, numeration: None, guess, proving: None, guessing: None, found: None }
    }

    /// Looks in this numeration alone.
    pub fn in_numeration(self, numeration: Option<Numeration>) -> Self {
        Self { numeration, ..self }
    }

    /// The law, if it has been found.
    pub fn found(&self) -> Option<&Arc<Law>> {
        self.found.as_ref().filter(|(_, is_guarded)| *is_guarded).map(|(law, _)| law)
    }

    /// Works until it has the law or is stopped. After a stop, it goes on from where it was.
    pub fn law(&mut self, budget: &Budget) -> Result<Arc<Law>> {
        loop {
            match &mut self.found {
                Some((law, true)) => return Ok(law.clone()),
                Some((law, is_guarded)) => {
                    guard(
                        law,
                        &Board { core: self.core.clone(), layout: law.layout, chart: law.chart.clone() },
                        budget,
                    )?;
                    *is_guarded = true;
                    (self.proving, self.guessing) = (None, None);
                }
                None => self.found = self.round(budget)?.map(|law| (law.into(), false)),
            }
        }
    }

    fn round(&mut self, budget: &Budget) -> Result<Option<Law>> {
        if self.proving.is_none() {
            self.proving = Some(for_good(proving_race(&self.core, self.numbers, self.numeration, budget))?);
        }
        if self.guess && self.guessing.is_none() {
            self.guessing = Some(for_good(guessing_race(&self.core, self.numbers, self.numeration))?);
        }
        let proofs = self.proving.as_mut().expect("it was just set");
        let lead = proofs.as_ref().map_or(u64::MAX, |(race, _)| race.allowance());
        match (&mut self.guessing, proofs) {
            (Some(Ok(race)), _) if lead > PROOFS_HEAD_START && race.allowance() < lead => match race.end() {
                None => return Ok(race.round(budget)?.map(|lost| law(race, lost, None))),
                Some(obstacle) => self.guessing = Some(Err(obstacle)),
            },
            (_, Ok((race, proof))) => match race.end() {
                None => return Ok(race.round(budget)?.map(|lost| law(race, lost, Some(proof.clone())))),
                Some(obstacle) => self.proving = Some(Err(obstacle)),
            },
            (Some(Err(obstacle)), _) | (_, Err(obstacle)) => return Err(obstacle.clone()),
        }
        Ok(None)
    }
}

/// Passes a stop on, since a later call may get past it, and keeps any other obstacle as a result.
fn for_good<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(stop @ Obstacle::Stop(_)) => Err(stop),
        other => Ok(other),
    }
}

fn law(race: &Race, lost: Arc<Dfa>, proof: Option<Proof>) -> Law {
    let Board { layout, chart, .. } = race.course.board.clone();
    Law { layout, chart, lost, proof }
}

fn proving_race(
    core: &Arc<Core>,
    numbers: usize,
    asked: Option<Numeration>,
    budget: &Budget,
) -> Result<(Race, Proof)> {
    let linear = Arc::new(LinearGame::new(core, numbers, budget)?);
    let layout = linear.layout;
    let mut chart = find_chart(&linear, &core.rules, true, budget)?;
    let mut game = TrackGame::new(&linear, &chart);
    let mut basis = find_falling_basis(&game, budget)?;
    // Search knows no piles below zero, so a race that counts down can only be swept.
    let counts_down = |chart: &Chart| chart.axes.iter().any(|axis| matches!(axis, Axis::DownFrom(_)));
    if basis.is_none() && counts_down(&chart) {
        chart = find_chart(&linear, &core.rules, false, budget)?;
        game = TrackGame::new(&linear, &chart);
    }
    let order = find_order(&game, budget)?
        .ok_or_else(|| Obstacle::out_of_reach("no proof was found that play always ends"))?;
    let needed = needed_numeration(game.formulas())?;
    if asked.is_some() && needed.is_some() && asked != needed {
        return Err(Failure::WrongNumeration.into());
    }
    let is_plain = |basis: &mut Vec<Vec<i64>>| basis.iter().all(|weights| weights.iter().sum::<i64>() == 1);
    let (methods, skew): (&[_], _) = match (basis.take_if(is_plain), basis) {
        (Some(_), _) => (&[Method::Sweep], None),
        (_, None) => (&[Method::Search], None),
        (_, Some(basis)) if counts_down(&chart) => {
            (&[Method::Sweep], Some(Skew::new(&game, &basis, budget)?))
        }
        (_, Some(basis)) => (&[Method::Sweep, Method::Search], Some(Skew::new(&game, &basis, budget)?)),
    };
    let field = field(asked.or(needed), has_long_moves(&game, budget)?);
    let course = Course { board: Board { core: core.clone(), layout, chart }, game: Some(game), skew };
    Ok((Race::new(course, methods, field), Proof { game: linear, order }))
}

fn guessing_race(core: &Arc<Core>, numbers: usize, asked: Option<Numeration>) -> Result<Race> {
    check_has_no_draws(core)?;
    let layout = Layout { memories_per_part: 0, ..Layout::new(&core.rules, numbers) };
    let board = Board { core: core.clone(), layout, chart: Chart::plain(layout.coordinates()) };
    Ok(Race::new(Course { board, game: None, skew: None }, &[Method::Search], field(asked, true)))
}
