//! Probes for how far a word of the key can go: a step is repeated, in leaps and then by bisection,
//! until no move takes the word further.

use pilewise_budget::Meter;
use pilewise_rules::{Compare, Core, ExprKind, Fault, Result, Step, Var};

use crate::machine::{Generator, KeyLayout};

/// No word of a key in a table is larger.
pub(super) const MOST_WORD: u64 = 1 << 50;

pub(super) type Key = Vec<i64>;

/// A word, and 1 for up or −1 for down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Heading(pub usize, pub i64);

/// The keys at the ends of each fan of moves. There are none where play has ended or the rules fail.
pub(super) fn successors(key: &[i64], generator: &mut Generator, meter: &mut Meter) -> Result<Vec<Key>> {
    match generator.expand(key, meter) {
        Ok(None) => {}
        Ok(Some(_)) | Err(Fault::Input(_)) => return Ok(Vec::new()),
        Err(fault) => return Err(fault),
    }
    let (batch, mut room, mut keys) = (generator.output().0, Vec::new(), Vec::new());
    // Of very many fans, some that are evenly spread will do.
    let spread = batch.fans.iter().step_by(1 + batch.fans.len() / 256).chain(batch.fans.last());
    for fan in spread.filter(|fan| fan.parts > 0) {
        for k in [fan.least, fan.most].into_iter().take(fan.count.min(2) as usize) {
            meter.tick(8 + fan.width as u64)?;
            keys.extend(
                batch
                    .successor(fan, k, &mut room)
                    .chunks((fan.width / fan.parts).max(1))
                    .map(<[i64]>::to_vec),
            );
        }
    }
    Ok(keys)
}

/// How many steps from `start` come before the first position at which two sides of an equation in the rules
/// agree. Leaps would miss it, and play may well end there.
fn steps_to_equation(core: &Core, layout: KeyLayout, start: &[i64], step: &[i64]) -> Option<i64> {
    let guards = core.moves.iter().flat_map(|rule| &rule.steps).filter_map(|step| match step {
        Step::Guard(guard) => Some(guard),
        Step::Bind(_) => None,
    });
    let until = core.goal.iter().filter_map(|goal| goal.until.as_ref());
    let mut roots = Vec::new();
    for condition in core.reaching.iter().map(|end| &end.condition).chain(until).chain(guards) {
        condition.any(&mut |part| {
            let ExprKind::Compare(Compare::Eq | Compare::Ne, left, right) = &part.kind else { return false };
            let root = || {
                let gap = left.linear()?.plus(&(-1).into(), &right.linear()?);
                let at = |key: &[i64]| {
                    gap.terms.iter().try_fold(0_i64, |sum, (var, factor)| match *var {
                        Var::Pile(pile) => {
                            sum.checked_add(factor.to_i64()?.checked_mul(key[layout.piles + pile])?)
                        }
                        Var::Memory(memory) => {
                            sum.checked_add(factor.to_i64()?.checked_mul(key[layout.memories + memory])?)
                        }
                        _ => None,
                    })
                };
                at(start)?.checked_add(gap.constant.to_i64()?)?.checked_neg()?.checked_div(at(step)?)
            };
            roots.extend(root().filter(|root| *root > 0));
            false
        });
    }
    roots.into_iter().min()
}

/// The keys `base + t·step`, for t from 0.
pub(super) struct Line<'a> {
    pub base: &'a [i64],
    pub step: &'a [i64],
    pub heading: Heading,
}

pub(super) enum Reach {
    /// The last key that has a move onward.
    Ends(Key),
    Endless,
    Short,
}

impl Line<'_> {
    fn key(&self, steps: i64) -> Key {
        self.base
            .iter()
            .zip(self.step)
            .map(|(base, step)| base.saturating_add(step.saturating_mul(steps)))
            .collect()
    }

    fn goes_on(&self, steps: i64, generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let (key, Heading(word, sign)) = (self.key(steps), self.heading);
        let is_legal = key[generator.layout().piles..].iter().all(|pile| *pile >= 0)
            && key.iter().all(|word| word.unsigned_abs() < MOST_WORD);
        let is_onward = |next: &Key| next.get(word).is_some_and(|next| next.cmp(&key[word]) as i64 == sign);
        Ok(is_legal && successors(&key, generator, meter)?.iter().any(is_onward))
    }

    /// Looks from `least` steps to `most`. The base has a move onward.
    pub fn last_onward(
        &self,
        least: i64,
        most: i64,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Reach> {
        if least > 0 && !self.goes_on(least, generator, meter)? {
            return Ok(Reach::Short);
        }
        let equation = steps_to_equation(&generator.core, generator.layout(), self.base, self.step);
        let mut inside = least.max(0);
        let mut outside = loop {
            let leap = (4 * inside + 1).min(equation.filter(|steps| *steps > inside).unwrap_or(i64::MAX));
            if !self.goes_on(leap, generator, meter)? {
                break leap;
            } else if leap > most {
                return Ok(Reach::Endless);
            }
            inside = leap;
        };
        while outside - inside > 1 {
            let middle = inside + (outside - inside) / 2;
            *if self.goes_on(middle, generator, meter)? { &mut inside } else { &mut outside } = middle;
        }
        Ok(Reach::Ends(self.key(inside)))
    }
}
