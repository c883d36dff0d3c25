//! Proves the period of single heaps from a law: one for a single heap, or for Grundy values, one for two.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use pilewise_automata::{Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_heaps::Period;
use pilewise_rules::{Core, Int, Measure, Part, Player, Position};

use super::{Argument, Pattern, Stretch, Values};
use crate::{
    Checked, Claim, Domain, Law, Obstacle, Result, Stage, Translator, check_harmless, counterexample,
};

impl Claim<Law> {
    /// Checks that the opening heaps repeat so, and works out the first of them. The flaw is a heap that does not.
    pub fn repeats(
        &self,
        period: Period,
        turn: Player,
        budget: &Budget,
    ) -> Result<Checked<Claim<Values>, Int>> {
        let measure = match self.layout.piles() {
            1 => Measure::Outcome,
            2 if self.core.rules.is_one_pile() && self.core.rules.has_grundy_values() => Measure::Grundy,
            _ => return Err(Obstacle::out_of_reach("the law does not tell the value of a heap")),
        };
        let heap = Linear::from(Var(0)) + period.preperiod;
        let later = heap.clone() + period.period;
        let mut translator = Translator::new(1, None, budget);
        let mut lost = |heaps: &[Linear]| translator.closing(|t| self.lost_at_opening(heaps, &[], turn, t));
        let agrees: Formula = match measure {
            // A game with a law has no draws.
            Measure::Outcome => lost(&[heap])?.iff(lost(&[later])?),
            // Two heaps lose together just when their Grundy values are equal.
            Measure::Grundy => lost(&[heap, later])?,
        };
        check_harmless(&translator.into_hazards(), 1, budget)?;
        if let Some(flaw) = counterexample(agrees, 1, self.lost.numeration(), budget)? {
            return Ok(Err(&flaw[0] + &period.preperiod.into()));
        }
        let (mut known, mut cycle) = (BTreeMap::new(), Vec::new());
        for heap in 0..period.preperiod + period.period {
            let position = self.core.start(&[heap.into()], &[], turn, budget)?;
            budget.spend(200)?;
            cycle.push(match measure {
                Measure::Grundy => grundy(&self.core, &position.parts[0], &mut known, budget)?,
                Measure::Outcome => self
                    .outcome(&position, budget)?
                    .ok_or_else(|| Obstacle::out_of_reach("the law is silent on a heap"))?
                    as i64,
            });
        }
        let tail =
            Stretch { from: period.preperiod, cycle: cycle.split_off(period.preperiod as usize), rise: 0 };
        let stretches = [Stretch { from: 0, cycle, rise: 0 }, tail]
            .into_iter()
            .filter(|stretch| !stretch.cycle.is_empty());
        let pattern = Pattern::Repeating(stretches.collect());
        let domain = Domain {
            piles: (measure == Measure::Outcome).then_some(1),
            turn: self.layout.has_turn.then_some(turn),
            stage: Stage::Opening,
        };
        Ok(Ok(self.corollary(
            Values { core: self.core.clone(), measure, pattern, argument: Argument::Law },
            domain,
        )))
    }
}

/// By the definition, with the plain generator of moves. `known` has `None` for the heaps that wait on others.
fn grundy(core: &Core, heap: &Part, known: &mut BTreeMap<Part, Option<i64>>, budget: &Budget) -> Result<i64> {
    let (mut pending, mut lease) = (vec![heap.clone()], budget.lease(0)?);
    while let Some(part) = pending.last().cloned() {
        if known.entry(part.clone()).or_default().is_some() {
            pending.pop();
            continue;
        }
        let (waiting, mut reached, mut loops) = (pending.len(), BTreeSet::new(), false);
        core.successors(
            &Position { parts: [part.clone()].into(), turn: Player::First },
            budget,
            &mut |next| {
                let mut xor = 0;
                for left in next.position.parts {
                    match known.get(&left) {
                        Some(Some(value)) => xor ^= value,
                        Some(None) => loops = true,
                        None => pending.push(left),
                    }
                }
                reached.insert(xor);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        lease.resize(256 * (known.len() + pending.len()) as u64)?;
        if loops {
            return Err(Obstacle::out_of_reach("play can go on for ever"));
        } else if pending.len() == waiting {
            known.insert(part, (0..).find(|value| !reached.contains(value)));
        }
    }
    Ok(known[heap].unwrap_or_default())
}
