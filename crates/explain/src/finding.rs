//! Looks for the lost opening positions of a two-player game, by each method in turn.

use std::sync::Arc;

use pilewise_automata::{Dfa, Formula, Linear, Var};
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Axis, Law, Period, Proof, counterexample};
use pilewise_rules::{Fault, Int, Last, Measure, Outcome, Result};

use super::heaps::Values;
use super::subject::Subject;
use super::{Step, allowance, optional};
use pilewise_laws::fit::{Point, Reach, Vocabulary, describe, grid, side};
use pilewise_proof::condition::{Condition, Logic, periodic};
use pilewise_solve::Method;
use pilewise_solve::planner::Planner;

/// What each way to a law may spend unless a law is demanded: a second or two.
const LAW_WORK: u64 = 400_000_000;
const FORMULA_WORK: u64 = 200_000_000;
/// A formula that costs more is of no use to a reader, nor to a compiler.
const LONGEST_FORMULA: usize = 5000;

pub(super) struct Finding {
    pub ground: Ground,
    /// Holds at just the lost opening positions, on the same ground.
    pub condition: Option<Condition>,
    pub words: Vocabulary,
}

pub(super) enum Ground {
    Values(Values),
    /// The outcomes of one heap repeat.
    Period(Period),
    /// A law, and the automaton of its lost opening positions.
    Law(Arc<Law>, Arc<Dfa>),
}

impl Finding {
    pub fn is_lost(&self, piles: &[Int]) -> Option<bool> {
        match &self.ground {
            Ground::Law(_, lost) => Some(accepts(lost, piles)),
            _ => Some(self.condition.as_ref()?.tester()(piles)),
        }
    }

    /// The condition, unless it is too long to print.
    pub fn formula(&self) -> Option<&Condition> {
        self.condition.as_ref().filter(|condition| condition.cost() <= LONGEST_FORMULA)
    }
}

fn accepts(dfa: &Dfa, piles: &[Int]) -> bool {
    dfa.accepts(&Vec::from_iter(piles.iter().map(|pile| pile.to_big().into_parts().1)))
}

/// The inner error says why there is no law, as a clause.
pub(super) fn find(
    subject: &Subject,
    planner: &mut Planner,
    method: Method,
    budget: &Budget,
) -> Result<Result<Finding, String>> {
    if method == Method::Search {
        return Ok(Err("none was looked for under --method search".into()));
    }
    let share = || if method == Method::Law { budget.clone() } else { allowance(budget, LAW_WORK) };
    let count = subject.piles().len();
    let words = Vocabulary { piles: count, coordinates: count, ..Vocabulary::default() };
    let for_heaps = share();
    if let Some(values) = Values::find(subject, planner, &for_heaps)? {
        let condition = Some(values.lost(count, subject.rules().last == Last::Loses));
        return Ok(Ok(Finding { ground: Ground::Values(values), condition, words }));
    }
    let splits = subject.splits();
    if splits && planner.heaps().is_some() && (for_heaps.check().is_err() || for_heaps.spent() > LAW_WORK / 8)
    {
        budget.check()?;
        return Ok(Err(format!("the Grundy values did not start to repeat {LONGER}")));
    }
    if count == 1
        && !splits
        && let Some((period, condition)) = optional(by_period(subject, planner, &share()))?
    {
        return Ok(Ok(Finding { ground: Ground::Period(period), condition: Some(condition), words }));
    }
    let law = match planner.law().law(count, None, &share()) {
        Ok(Some(law)) => law,
        Ok(None) => return Ok(Err(planner.law().refusal().unwrap_or_default())),
        Err(Fault::Stop(Stop::Work | Stop::Time | Stop::Memory)) if method != Method::Law => {
            return Ok(Err(format!("no automaton for the lost positions turned up {LONGER}")));
        }
        Err(fault) => return Err(fault),
    };
    let Some(lost) = optional(lost_openings(subject, &law, &share()))? else {
        return Ok(Err("the law that was found does not cover every opening position".into()));
    };
    let goals = law.chart.axes[..count].iter().enumerate().filter_map(|(pile, axis)| match axis {
        Axis::DownFrom(last) => Some((pile, Int::from(last))),
        _ => None,
    });
    let goals = goals.map(|(pile, last)| (pile, goal_after(subject, pile, last, budget))).collect();
    let words = Vocabulary { numeration: Some(lost.numeration()), goals, ..words };
    let condition = optional(formula(&lost, &words, &allowance(budget, FORMULA_WORK)))?;
    let condition = condition.filter(|condition| subject.can_state(condition, budget));
    Ok(Ok(Finding { ground: Ground::Law(law, lost), condition, words }))
}

const LONGER: &str = "in a short search; --method law keeps looking until --timeout";

/// The number at which a race is over, which is at or before `last`, the end of its chart.
fn goal_after(subject: &Subject, pile: usize, last: Int, budget: &Budget) -> Int {
    let is_over = |size: &Int| {
        let mut piles = vec![Int::ZERO; subject.piles().len()];
        piles[pile] = size.clone();
        subject
            .opening(&piles, budget)
            .and_then(|start| subject.core.reached(&start, budget))
            .is_ok_and(|end| end.is_some())
    };
    (0..1000).map(|back| &last + 1 - Int::new(back)).take_while(is_over).last().unwrap_or(last)
}

fn by_period(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Step<Option<(Period, Condition)>> {
    let Some(period) = planner.period(Measure::Outcome, subject.starter, budget)?.map(|found| found.value)
    else {
        return Ok(None);
    };
    let Some((count, length)) = (&period.preperiod + &period.period).to_usize().zip(period.period.to_usize())
    else {
        return Ok(None);
    };
    budget.afford(count as f64 * 20.0)?;
    let _lease = budget.lease(64 * count as u64)?;
    let (heaps, mut outcomes) = (Vec::from_iter(0..count as i64), vec![0; count]);
    planner.column(Measure::Outcome, &[&heaps], subject.starter, &mut outcomes, budget)?;
    let lost = Vec::from_iter(outcomes.into_iter().map(|outcome| outcome == Outcome::Lose as i64));
    Ok(Some((period, periodic(&lost, length))))
}

/// Where a position is lost, and where that is not known. The rules decide where play is over.
pub(super) fn lost_and_unknown(law: &Law, coordinates: &[Linear]) -> (Formula, Formula) {
    let (lost, silent) = law.lost_and_unknown(coordinates);
    let Some(Proof { game, .. }) = &law.proof else { return (lost, silent) };
    let is_over = Formula::and([game.at_rest(), !Formula::or(game.hazards.clone())]).at(coordinates);
    let is_beaten = Formula::and([silent.clone(), is_over.clone(), game.lost_at_rest().at(coordinates)]);
    (Formula::or([lost, is_beaten]), Formula::and([silent, !is_over]))
}

/// `None` if the law is silent on some opening position.
fn lost_openings(subject: &Subject, law: &Law, budget: &Budget) -> Step<Option<Arc<Dfa>>> {
    let (layout, numeration) = (law.layout, law.lost.numeration());
    let mut coordinates = Vec::from_iter((0..layout.coordinates()).map(|index| Linear::from(Var(index))));
    if let Some(turn) = layout.turn() {
        coordinates[turn] = (subject.starter as usize).into();
    }
    let opening = match &law.proof {
        Some(proof) => proof.game.opening.clone(),
        None => Some(Formula::TRUE),
    };
    let Some(opening) = opening else { return Ok(None) };
    let memories = || (0..layout.parts).flat_map(|part| layout.memories_of(part)).map(Var);
    let at_opening = |claim| Formula::exists_all(memories(), Formula::and([opening.clone(), claim]));
    let (lost, unknown) = lost_and_unknown(law, &coordinates);
    if counterexample(at_opening(!unknown), layout.piles(), numeration, budget)?.is_some() {
        return Ok(None);
    }
    Ok(Some(Dfa::compile(&at_opening(lost), layout.piles(), numeration, budget)?.into()))
}

/// A condition that is proved to hold just where `lost` accepts.
fn formula(lost: &Arc<Dfa>, words: &Vocabulary, budget: &Budget) -> Step<Option<Condition>> {
    let accepted = Formula::accepted(lost.clone(), (0..words.piles).map(|pile| Var(pile).into()));
    let logic = Logic::new(words.piles, budget);
    let refute = |condition: &Condition| {
        Ok(counterexample(
            logic.formula(condition)?.iff(accepted.clone()),
            words.piles,
            lost.numeration(),
            budget,
        )?)
    };
    describe(words, sample(words), |piles| accepts(lost, piles), refute, Reach::PROVABLE, budget)
}

/// A box of small positions, and some scattered further out.
fn sample(words: &Vocabulary) -> Vec<Point> {
    let side = side(1300, words.piles).min(400);
    let mut points = grid(&Vec::from_iter((0..words.piles).map(|pile| words.axis(pile, side))));
    // The multiples of an irrational number spread evenly, and with no period.
    let scattered = |index: usize, pile: usize| {
        let step = ((pile * pile + 2 * pile + 2) as f64).sqrt();
        Int::new(((index as f64 * step).fract() * 4.0 * side as f64) as i64)
    };
    points.extend((1..200).map(|index| (0..words.piles).map(|pile| scattered(index, pile)).collect()));
    points
}
