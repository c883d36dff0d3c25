//! With no law: what was computed, and any pattern in it, marked as a conjecture.

use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Basis, Fault, Int, Measure, Outcome, Result};

use super::condition::{Condition, Dialect};
use super::export::Model;
use super::fit::{Point, Reach, Vocabulary, describe, grid, side};
use super::page::{Section, row};
use super::subject::{Subject, shown};
use super::{Explanation, allowance, editorial, once, optional, small_cases};
use crate::engines::once::SubsetSum;
use crate::planner::Planner;
use crate::questions::periods::apparent_period;
use crate::words::{capitalised, listed};

const TABLE_WORK: u64 = 150_000_000;
const MOST_POSITIONS: usize = 1 << 15;
/// A pattern in fewer positions than this may be chance.
const FEWEST_FOR_A_PATTERN: usize = 200;

/// The outcomes of all opening positions whose piles are below `side`, in lexicographic order.
struct Solved {
    side: usize,
    points: Vec<Point>,
    outcomes: Vec<i64>,
}

/// `None` where the work ran out. A mistake in the rules, at a position that is solved here, is an error.
fn within_limits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Fault::Stop(Stop::Work | Stop::Time | Stop::Memory) | Fault::Unknown(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Solved {
    /// The largest box that the allowance covers.
    fn new(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Result<Option<Self>> {
        let (piles, mut solved) = (subject.piles().len(), None::<Self>);
        for positions in (4..=MOST_POSITIONS.ilog2()).map(|bits| 1 << bits) {
            let side = side(positions, piles);
            if solved.as_ref().is_some_and(|solved| solved.side == side) {
                continue;
            }
            let points = grid(&vec![(0..side).map(Int::from).collect(); piles]);
            let column = |pile: usize| Vec::from_iter(points.iter().filter_map(|point| point[pile].to_i64()));
            let (columns, mut outcomes) = (Vec::from_iter((0..piles).map(column)), vec![0; points.len()]);
            let columns = Vec::from_iter(columns.iter().map(Vec::as_slice));
            let found = planner
                .prepare(Measure::Outcome, &vec![side as u64 - 1; piles], subject.starter, budget)
                .and_then(|()| {
                    planner.column(Measure::Outcome, &columns, subject.starter, &mut outcomes, budget)
                });
            match within_limits(found)? {
                Some(found) if found.basis != Basis::Conjectured => {
                    solved = Some(Self { side, points, outcomes })
                }
                _ => break,
            }
        }
        Ok(solved)
    }

    fn with(&self, outcome: Outcome) -> impl Iterator<Item = &Point> {
        self.points
            .iter()
            .zip(&self.outcomes)
            .filter(move |(_, own)| **own == outcome as i64)
            .map(|(point, _)| point)
    }

    fn is_lost(&self, piles: &[Int]) -> bool {
        let index = piles.iter().fold(0, |index, pile| index * self.side + pile.to_usize().unwrap_or(0));
        self.outcomes[index] == Outcome::Lose as i64
    }

    fn pattern(&self, piles: usize, budget: &Budget) -> Result<Option<Condition>, Stop> {
        if self.points.len() < FEWEST_FOR_A_PATTERN {
            return Ok(None);
        }
        let words = Vocabulary { piles, coordinates: piles, ..Vocabulary::default() };
        let sample = grid(&vec![words.axis(0, side(1000, piles).min(self.side)); piles]);
        let refute = |condition: &Condition| {
            budget.spend((10 * condition.cost() * self.points.len()) as u64)?;
            Ok(self.points.iter().find(|point| condition.holds(point) != self.is_lost(point)).cloned())
        };
        let reach = Reach { heaps: self.side, periodic_cost: 60, cost: 30 };
        optional(describe(&words, sample, |piles| self.is_lost(piles), refute, reach, budget))
    }
}

/// `reason` says why there is no law. With `guess`, a pattern is given as the formula.
pub(super) fn outcomes(
    explanation: &mut Explanation,
    subject: &Subject,
    reason: &str,
    guess: bool,
    planner: &mut Planner,
    budget: &Budget,
) -> Result<()> {
    let (share, piles) = (allowance(budget, TABLE_WORK), subject.piles().len());
    let mut outcome = |piles: &[Int]| Ok(planner.outcome(&subject.opening(piles, &share)?, &share)?.value);
    explanation.sections.extend(within_limits(small_cases::outcomes(subject, None, &mut outcome))?);
    let unknown = || {
        Fault::Unknown(
            format!("even small positions could not be solved, and there is no law: {reason}").into(),
        )
    };
    let solved = Solved::new(subject, planner, &allowance(budget, TABLE_WORK))?.ok_or_else(unknown)?;
    let mut section = Section::new("What was computed");
    section.say(format!("No law was proved: {reason}."));
    let (lost, drawn) = (solved.with(Outcome::Lose).count(), solved.with(Outcome::Draw).count());
    let mut sentences = vec![format!(
        "All {} positions with {} up to {} were solved. {} loses in {lost} of them{}.",
        solved.points.len(),
        if piles == 1 { "a pile of" } else { "piles of" },
        solved.side - 1,
        capitalised(&subject.mover()),
        if drawn > 0 { format!(", and {drawn} are drawn") } else { String::new() }
    )];
    if piles == 1 && lost > 0 {
        let first =
            listed(solved.with(Outcome::Lose).take(small_cases::ROW).map(|point| shown(point)), "and");
        sentences.push(format!("The first lost piles are {first}."));
    }
    section.say(sentences.join(" "));
    let mut conjecture = Section::new("A conjecture");
    if let Some(pattern) = solved.pattern(piles, &allowance(budget, TABLE_WORK))? {
        conjecture.say("This fits every position that was solved, but it is not proved.");
        editorial::state(&mut conjecture, subject, &capitalised(&subject.mover()), &pattern);
        explanation.conjecture = Some(subject.printer(Dialect::Rules).condition(&pattern));
        explanation.model = Err("the pattern is only a conjecture; --guess accepts it".into());
        if guess {
            (explanation.basis, explanation.formula) = (Basis::Conjectured, explanation.conjecture.clone());
            explanation.model = Ok(Model::formula(subject, &pattern));
        }
    }
    explanation.sections.extend([
        section,
        conjecture,
        strategy(subject, planner, &allowance(budget, TABLE_WORK))?,
    ]);
    Ok(())
}

fn strategy(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Result<Section> {
    let (mut section, rules) = (Section::new("The strategy"), subject.rules());
    section.say("From a won position, move to a lost one; `pilewise solve` finds such a move.");
    if rules.is_one_pile() && rules.has_grundy_values() && rules.check_several_heaps().is_ok() {
        let (heaps, mut values) = (Vec::from_iter(0..small_cases::ROW as i64), [0; small_cases::ROW]);
        let found = planner.column(Measure::Grundy, &[&heaps], subject.starter, &mut values, budget);
        if optional(found.map(Some).map_err(Into::into))?.is_some() {
            section.say("With several heaps, a position is lost exactly when the xor of their Grundy values is 0. The first are:");
            section.table(vec![row("heap", heaps), row("value", values)]);
        }
    }
    Ok(section)
}

/// For a game with a goal or a score.
pub(super) fn best_values(
    explanation: &mut Explanation,
    subject: &Subject,
    subset_sum: Option<&SubsetSum>,
    planner: &mut Planner,
    budget: &Budget,
) -> Result<()> {
    let share = allowance(budget, TABLE_WORK);
    let mut best = |piles: &[Int]| Ok(planner.best(&subject.opening(piles, &share)?, &share)?.value);
    let small = within_limits(small_cases::best_values(subject, &mut best))?;
    explanation.sections.extend(small.clone());
    if let Some(game) = subset_sum {
        return once::write(explanation, subject, game, budget);
    }
    small.ok_or_else(|| Fault::Unknown("even small positions could not be solved".into()))?;
    let (mut section, mut conjecture) = (Section::new("What was computed"), Section::new("A conjecture"));
    section.say("No formula is known for such rules. `pilewise solve` gives the best value of a position, and a line of play that reaches it.");
    if subject.piles().len() == 1 {
        let values = (0..=1000)
            .map(|heap| Ok(best(&[Int::new(heap)])?.and_then(|value| value.to_i64())))
            .collect::<Result<Option<Vec<_>>>>();
        let values = within_limits(values)?.flatten().unwrap_or_default();
        let steps = Vec::from_iter(values.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])));
        if let Some((start, period)) =
            Some(&steps).filter(|steps| !steps.is_empty()).and_then(|steps| apparent_period(steps))
        {
            let change = Int::new(values[start + period]) - Int::new(values[start]);
            let how = if change.is_zero() { "is the same".into() } else { format!("changes by {change}") };
            conjecture.say(format!("From a pile of {start} on, the value {how} for a pile {period} larger. This fits all piles up to 1000, but it is not proved."));
        }
    }
    explanation.sections.extend([section, conjecture]);
    Ok(())
}
