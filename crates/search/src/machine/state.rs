//! What compiled code works on: registers, scratch space and the output.

use std::sync::Arc;

use pilewise_budget::{Lease, Meter, Stop};
use pilewise_rules::{Evaluator, Fault, Int, Result, Set, Value};

use super::divisors::Divisors;
use super::{Batch, KeyLayout, Words};

pub(crate) struct Machine {
    /// The slots, then the key.
    pub registers: Vec<i64>,
    pub slots: usize,
    pub layout: KeyLayout,
    pub flips_turn: bool,
    pub batch: Batch,
    pub words: Words,
    /// For each list of the batch, the set that still has more members for it.
    pub sources: Vec<Option<Arc<Set>>>,
    pub divisors: Divisors,
    /// Spare buffers, which the lease covers.
    pub buffers: Vec<Vec<i64>>,
    pub lease: Lease,
    /// How many of the bytes of `words` the lease covers.
    pub paid: u64,
    /// Set where code gave up because of the budget.
    pub stop: Option<Stop>,
}

impl Machine {
    #[inline]
    pub fn key(&self) -> &[i64] {
        &self.registers[self.slots..]
    }

    #[inline]
    pub fn piles(&self) -> &[i64] {
        &self.registers[self.slots + self.layout.piles..]
    }

    #[inline]
    pub fn allow(&mut self, result: Result<(), Stop>) -> Option<()> {
        result.map_err(|stop| self.stop = Some(stop)).ok()
    }

    #[inline]
    pub fn tick(&mut self, meter: &mut Meter, units: u64) -> Option<()> {
        self.allow(meter.tick(units))
    }

    /// Lends an empty buffer.
    #[inline]
    pub fn with_buffer<T>(&mut self, task: impl FnOnce(&mut Self, &mut Vec<i64>) -> T) -> T {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        buffer.clear();
        let result = task(self, &mut buffer);
        self.buffers.push(buffer);
        result
    }

    #[inline]
    pub fn push(&mut self, buffer: &mut Vec<i64>, member: i64) -> Option<()> {
        let room = self.lease.make_room(buffer, 1);
        self.allow(room).map(|()| buffer.push(member))
    }

    /// Makes room for one more fan, and for `words` more words.
    #[inline(always)]
    pub fn reserve(&mut self, words: usize) -> Result<(), Stop> {
        let Batch { fans, words: written, .. } = &self.batch;
        if fans.len() < fans.capacity() && written.capacity() - written.len() >= words {
            Ok(())
        } else {
            self.grow_batch(words)
        }
    }

    #[cold]
    fn grow_batch(&mut self, words: usize) -> Result<(), Stop> {
        self.lease.make_room(&mut self.batch.fans, 1)?;
        self.lease.make_room(&mut self.batch.words, words)
    }

    /// Adds the wide numbers and large sets that were made to the lease.
    #[inline]
    pub fn pay_for_words(&mut self) -> Result<(), Stop> {
        if self.words.bytes() > self.paid {
            self.lease.grow(self.words.bytes() - self.paid)?;
            self.paid = self.words.bytes();
        }
        Ok(())
    }

    /// Asks the plain evaluator, for what has no compiled form.
    pub fn evaluate<T>(
        &mut self,
        meter: &mut Meter,
        ask: impl FnOnce(&mut Evaluator) -> Result<T>,
    ) -> Option<T> {
        self.tick(meter, 32 + 2 * self.registers.len() as u64)?;
        let part = self.layout.part(self.key(), &self.words);
        let mut evaluator = Evaluator::new(meter.budget()).with_part(&part);
        for (slot, &value) in self.registers[..self.slots].iter().enumerate() {
            evaluator.set_slot(slot, Value::Int(Int::new(value)));
        }
        self.settle(ask(&mut evaluator))
    }

    pub fn settle<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(Fault::Stop(stop)) = result {
            self.stop = Some(stop);
        }
        result.ok()
    }

    /// Lists more members of a constant set. `Some(false)` if it has no more.
    #[cold]
    pub fn extend_list(&mut self, list: usize, meter: &mut Meter) -> Option<bool> {
        let Some(set) = self.sources[list].clone() else { return Some(false) };
        let known = self.batch.lists[list].len();
        let wanted = known.max(16);
        let room = self.lease.make_room(&mut self.batch.lists[list], wanted);
        self.allow(room)?;
        for (index, member) in set.members().take(known + wanted).enumerate() {
            self.tick(meter, 8)?;
            match member.as_int().and_then(Int::to_i64) {
                Some(member) if index >= known => self.batch.lists[list].push(member),
                Some(_) => {}
                None => return (index > known).then_some(true),
            }
        }
        if self.batch.lists[list].len() < known + wanted {
            self.sources[list] = None;
        }
        Some(self.batch.lists[list].len() > known)
    }
}
