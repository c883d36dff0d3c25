//! The values of whole positions, from those of their parts where a theorem allows.

use std::sync::Arc;

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{Core, Diagnostic, Int, Measure, Outcome, Player, Position, Result};

use crate::machine::{Generator, NO_PLAY};
use crate::measure::{Looping, Measured};
use crate::store::{Store, Valued};
use crate::valuation::{Best, Lengths, Mex, Outcomes, Timed};
use crate::{Number, Stripe};

/// A position as words: the keys of its parts, side by side.
#[derive(Default)]
pub(crate) struct Keyed {
    words: Vec<i64>,
    parts: usize,
    turn: Player,
}

pub(crate) struct Game {
    generator: Generator,
    outcomes: Store<Outcomes>,
    grundy: Store<Mex>,
    lengths: Store<Lengths>,
    best: Store<Best>,
    has_grundy_values: bool,
    is_scored: bool,
    splits: bool,
}

fn repeats(what: &str, looping: &Looping, help: &str) -> Diagnostic {
    Diagnostic::new(format!("play can repeat a position, so there is no {what}: {looping}")).help(help)
}

impl Keyed {
    fn value<V: Measured>(
        &self,
        store: &mut Store<V>,
        splits: bool,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<V> {
        if self.parts == 1 && !splits {
            store.part(&self.words, generator, meter)
        } else {
            store.sum(&self.words, self.turn, generator, meter)
        }
    }
}

impl Game {
    pub fn new(core: &Arc<Core>, budget: &Budget) -> Result<Self> {
        let generator = Generator::new(core, budget)?;
        Ok(Self {
            outcomes: Store::default(),
            grundy: Store::default(),
            lengths: Store::default(),
            best: Store::default(),
            has_grundy_values: core.rules.has_grundy_values(),
            is_scored: core.rules.is_scored(),
            splits: generator.splits(),
            generator,
        })
    }

    /// How many positions were searched, and how many are in tables.
    pub fn sizes(&self) -> [u64; 2] {
        let sizes = [self.outcomes.sizes(), self.grundy.sizes(), self.lengths.sizes(), self.best.sizes()];
        [0, 1].map(|kind| sizes.iter().map(|sizes| sizes[kind]).sum())
    }

    pub fn keyed(&mut self, position: &Position) -> Keyed {
        let (layout, mut words) = (self.generator.layout(), Vec::new());
        for part in &position.parts {
            layout.encode(part, position.turn, self.generator.words(), &mut words);
        }
        Keyed { words, parts: position.parts.len(), turn: position.turn }
    }

    /// By the Sprague–Grundy theorem, the xor of the parts' values.
    fn xor(&mut self, position: &Keyed, meter: &mut Meter) -> Valued<Mex> {
        let (width, mut sum) = (position.words.len() / position.parts.max(1), 0);
        for part in 0..position.parts {
            match self.grundy.part(&position.words[part * width..][..width], &mut self.generator, meter)? {
                Ok(value) => sum ^= value,
                looping => return Ok(looping),
            }
        }
        Ok(Ok(sum))
    }

    pub fn grundy(&mut self, position: &Keyed, meter: &mut Meter) -> Result<u32> {
        let help = "ask `win`, `lose` or `draw`, which allow for endless play";
        Ok(self.xor(position, meter)?.map_err(|looping| repeats("Grundy value", &looping, help))?)
    }

    pub fn outcome(&mut self, position: &Keyed, meter: &mut Meter) -> Result<Outcome> {
        if self.is_scored {
            let margin = self.best(position, meter)?.unwrap_or_default();
            return Ok(match margin.cmp(&Int::ZERO) {
                std::cmp::Ordering::Greater => Outcome::Win,
                std::cmp::Ordering::Less => Outcome::Lose,
                std::cmp::Ordering::Equal => Outcome::Draw,
            });
        }
        if self.adds_heaps(position.parts)
            && let Ok(sum) = self.xor(position, meter)?
        {
            return Ok(if sum == 0 { Outcome::Lose } else { Outcome::Win });
        }
        let value = position.value(&mut self.outcomes, self.splits, &mut self.generator, meter)?;
        Ok(value.map_or(Outcome::Draw, |value| Outcomes::timing(value).0))
    }

    pub fn length(&mut self, position: &Keyed, meter: &mut Meter) -> Result<Option<u32>> {
        let value = position.value(&mut self.lengths, self.splits, &mut self.generator, meter)?;
        Ok(value
            .ok()
            .map(Lengths::timing)
            .filter(|(outcome, _)| *outcome != Outcome::Draw)
            .map(|(_, moves)| moves))
    }

    pub fn best(&mut self, position: &Keyed, meter: &mut Meter) -> Result<Option<Int>> {
        let help = "make every move use something up; of the goals, only `minimize moves until` allows loops";
        let value = position.value(&mut self.best, self.splits, &mut self.generator, meter)?;
        let word = value.map_err(|looping| repeats("best value", &looping, help))?;
        Ok((word != NO_PLAY).then(|| self.generator.words().number(word)))
    }

    /// Whether the outcome of this many parts is best found through Grundy values.
    fn adds_heaps(&self, parts: usize) -> bool {
        self.has_grundy_values && (parts != 1 || self.splits)
    }

    fn parts(&self, numbers: usize) -> usize {
        if self.generator.core.rules.is_one_pile() { numbers } else { 1 }
    }

    pub fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<()> {
        let (parts, largest) = (self.parts(corner.len()), [corner.iter().copied().max().unwrap_or(0)]);
        if measure == Measure::Grundy || self.adds_heaps(parts) {
            self.grundy.prepare(if parts == 1 { corner } else { &largest }, &mut self.generator, budget)
        } else if parts != 1 || self.splits {
            Ok(())
        } else if self.is_scored {
            self.best.prepare(corner, &mut self.generator, budget)
        } else {
            self.outcomes.prepare(corner, &mut self.generator, budget)
        }
    }

    pub fn column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<()> {
        let mut meter = budget.meter();
        if self.gather(measure, numbers, turn, out, budget)? {
            return Ok(meter.tick((out.len() * numbers.len()) as u64 / 8)?);
        }
        let parts = self.parts(numbers.len());
        let (mut position, mut key, width) =
            (Keyed { words: Vec::new(), parts, turn }, Vec::new(), numbers.len() / parts.max(1));
        for (lane, out) in out.iter_mut().enumerate() {
            meter.tick(4 + numbers.len() as u64)?;
            position.words.clear();
            for part in 0..parts {
                let piles = numbers[part * width..][..width].iter().map(|column| column[lane]);
                self.generator.open(piles, turn, &mut key, &mut meter)?;
                position.words.extend(&key);
            }
            *out = match measure {
                Measure::Outcome => self.outcome(&position, &mut meter)? as i64,
                Measure::Grundy => self.grundy(&position, &mut meter)?.into(),
            };
        }
        Ok(())
    }

    /// As [`Self::prepare`], for positions that are one part.
    pub fn prepare_numbers(&mut self, number: Number, corner: &[u64], budget: &Budget) -> Result<()> {
        match number {
            _ if self.parts(corner.len()) != 1 || self.splits => Ok(()),
            Number::Length => self.lengths.prepare(corner, &mut self.generator, budget),
            Number::Best => self.best.prepare(corner, &mut self.generator, budget),
        }
    }

    /// Gives whether a table had a number for each position.
    pub fn gather_numbers(
        &mut self,
        number: Number,
        piles: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<bool> {
        let is_whole = self.parts(piles.len()) == 1 && !self.splits;
        Ok(is_whole
            && match number {
                Number::Best => {
                    self.best.gather(piles, turn, out, &mut self.generator, budget)?
                        && !out.contains(&NO_PLAY)
                }
                Number::Length => {
                    self.lengths.gather(piles, turn, out, &mut self.generator, budget)?
                        && out.iter_mut().fold(true, |all_end, value| {
                            let (outcome, moves) = Lengths::timing(*value as u32);
                            *value = moves.into();
                            all_end & (outcome != Outcome::Draw)
                        })
                }
            })
    }

    pub fn wins_along(&self, stripe: &Stripe, out: &mut Vec<u64>) -> bool {
        self.outcomes.table(stripe.first.len()).is_some_and(|table| table.wins_along(stripe, out))
    }

    /// Gives whether tables had the whole column.
    fn gather(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<bool> {
        let (parts, generator) = (self.parts(numbers.len()), &mut self.generator);
        if measure == Measure::Outcome && !(self.has_grundy_values && (parts != 1 || self.splits)) {
            return Ok(parts == 1
                && !self.splits
                && !self.is_scored
                && self.outcomes.gather(numbers, turn, out, generator, budget)?);
        }
        let (first, others) = numbers.split_at(if parts > 1 { 1 } else { numbers.len() });
        if !self.grundy.gather(first, turn, out, generator, budget)? {
            return Ok(false);
        }
        let mut values = vec![0; if others.is_empty() { 0 } else { out.len() }];
        for heap in others.chunks(1) {
            if !self.grundy.gather(heap, turn, &mut values, generator, budget)? {
                return Ok(false);
            }
            out.iter_mut().zip(&values).for_each(|(sum, value)| *sum ^= value);
        }
        if measure == Measure::Outcome {
            out.iter_mut().for_each(|sum| *sum = i64::from(*sum != 0));
        }
        Ok(true)
    }
}
