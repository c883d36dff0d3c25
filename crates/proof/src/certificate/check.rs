//! Checks a certificate from its own text, with no learning and no search.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use pilewise_automata::{Alphabet, Dfa, State};
use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Core, Fault};

use super::format::{Automaton, LawClaim, PeriodClaim, Values};
use super::read::{self, malformed};
use crate::values::{HeapMoves, Stretch};
use crate::{Chart, Ending, Flaw, LinearGame, Obstacle, Order, Recurrence, Result, Verifier};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub holds: bool,
    /// What was proved, or why the proof fails, as a clause.
    pub reason: String,
    /// The rules that it is about, with any params as `NAME = VALUE`.
    pub rules: String,
    pub params: Vec<String>,
}

/// A malformed certificate is a [`Fault::Input`].
pub fn verify(text: &str, budget: &Budget) -> Result<Verdict, Fault> {
    let _lease = budget.lease(8 * text.len() as u64)?;
    let file = read::file(text)?;
    let core = Arc::new(read::core(&file, budget)?);
    let proved = match (&file.law, &file.period, &file.grundy) {
        (Some(claim), None, None) => {
            let (chart, order, alphabet) = read::law(claim)?;
            check_law(&core, claim, chart, order, alphabet, budget)
        }
        (None, None, Some(claim)) => check_values(&core, read::stretches(claim)?, budget),
        (None, Some(claim), None) => {
            let [preperiod, period] = [&claim.preperiod, &claim.period].map(|number| read::integer(number));
            match (preperiod?.to_biguint(), period?.to_biguint().filter(|period| *period != BigUint::ZERO)) {
                (Some(preperiod), Some(period)) => check_period(&core, claim, &preperiod, &period, budget),
                _ => return Err(malformed("its period must be at least 1, and its preperiod at least 0")),
            }
        }
        _ => return Err(malformed("it needs just one of `law`, `period` and `grundy`")),
    };
    let (holds, reason) = match proved {
        Ok(statement) => (true, statement),
        Err(obstacle) => (false, obstacle.reason(&core.rules)?),
    };
    let params =
        core.rules.params.iter().zip(&core.params).map(|(param, value)| format!("{} = {value}", param.name));
    Ok(Verdict { holds, reason, rules: file.rules, params: params.collect() })
}

fn fails<T>(reason: impl Into<Box<str>>) -> Result<T> {
    Err(Obstacle::out_of_reach(reason))
}

fn check_period(
    core: &Core,
    claim: &PeriodClaim,
    preperiod: &BigUint,
    period: &BigUint,
    budget: &Budget,
) -> Result<String> {
    let recurrence = Recurrence::new(core, budget)?;
    let values = match (claim.of, Values::from(recurrence.measure())) {
        (Values::Grundy, Values::Grundy) => "the Grundy values",
        (Values::Outcomes, Values::Outcomes) => "the outcomes of single heaps",
        (Values::Grundy, _) => return fails("the game has no Grundy values"),
        (Values::Outcomes, _) => return fails("the game has Grundy values, so its period is theirs"),
    };
    let size = |number: &BigUint| usize::try_from(number).map_err(|_| Stop::Memory);
    match recurrence.refute(size(preperiod)?, size(period)?, budget)? {
        Some(reason) => fails(reason),
        None => Ok(format!("{values} have period {period} from heap {preperiod} on")),
    }
}

fn check_values(core: &Arc<Core>, stretches: Vec<Stretch>, budget: &Budget) -> Result<String> {
    match HeapMoves::new(core, budget)?.check(stretches, budget)? {
        Ok(values) => Ok(format!(
            "play always ends, and the Grundy values are those given, which {}",
            values.pattern.in_words()
        )),
        Err(heap) => fails(format!("the value of heap {heap} is not the least that no move from it leaves")),
    }
}

fn check_law(
    core: &Arc<Core>,
    claim: &LawClaim,
    chart: Chart,
    order: Order,
    alphabet: Alphabet,
    budget: &Budget,
) -> Result<String> {
    let ending = Ending::check(LinearGame::new(core, claim.heaps, budget)?.into(), chart, order, budget)?;
    let lost = automaton(&claim.automaton, alphabet, budget)?;
    let (tracks, trouble) = match Verifier::new(&ending, alphabet.numeration(), budget)?
        .check(lost, budget)?
    {
        Ok(law) => {
            let names = law.layout.names(&core.rules).join(", ");
            return Ok(format!(
                "from any opening play ends, and on its chart the automaton accepts just the lost positions ({names})"
            ));
        }
        Err(Flaw::NotOpen(tracks)) => (tracks, "lost, but the endings or the chart say otherwise"),
        Err(Flaw::HasWinningMove(tracks)) => {
            (tracks, "lost, but a move leads from there to another that it calls lost")
        }
        Err(Flaw::HasNoWinningMove(tracks)) => {
            (tracks, "won, but no move leads from there to one that it calls lost")
        }
    };
    let place =
        ending.game.describe(&ending.chart.read(&Vec::from_iter(tracks.into_iter().map(BigInt::from))));
    fails(format!("it calls the position {place} {trouble}"))
}

/// The set of positions that `written` accepts, provided that it accepts nothing else.
fn automaton(written: &Automaton, alphabet: Alphabet, budget: &Budget) -> Result<Arc<Dfa>> {
    let mut accepting = vec![false; written.transitions.len()];
    written.accepting.iter().for_each(|&state| accepting[state as usize] = true);
    let step = |state: State, letter: usize| written.transitions[state as usize][letter];
    let dfa = Dfa::from_steps(alphabet, step, |state| accepting[state as usize], budget)?;
    // As `dfa` is minimal, the two accept the same words just when each state maps to one of its states.
    let (mut images, mut pending) = (vec![None; accepting.len()], vec![(0, 0)]);
    while let Some((state, image)) = pending.pop() {
        match images[state as usize].replace(image) {
            Some(known) if known == image => {}
            None if accepting[state as usize] == dfa.table().is_accepting(image) => {
                budget.spend(alphabet.letters() as u64)?;
                pending.extend(
                    (0..alphabet.letters())
                        .map(|letter| (step(state, letter), dfa.table().step(image, letter))),
                );
            }
            _ => return fails("its automaton heeds leading zeros, or accepts digits that are not greedy"),
        }
    }
    Ok(dfa.into())
}
