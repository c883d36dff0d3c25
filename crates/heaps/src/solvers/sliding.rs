//! Any game, by keeping count of the options: best for long runs of amounts.
//!
//! From one heap to the next, each run of amounts gains the options of its least amount and loses
//! those of its greatest. So the cost depends on the number of runs, and not on their length.

use pilewise_budget::{Budget, Lease, Stop};

use crate::values::Values;
use crate::{HeapGame, clamp};

#[derive(Debug)]
pub(crate) struct Sliding {
    /// The heap whose options are counted, but for the move that takes it whole.
    heap: usize,
    options: Bag,
}

impl Sliding {
    pub(crate) fn new(game: &HeapGame, values: &Values, budget: &Budget) -> Result<Self, Stop> {
        let mut options = Bag { counts: Vec::new(), open: Vec::new(), lease: budget.lease(0)? };
        let heap = values.len() - 1;
        options.make_room((0..=heap).fold(0, |all, heap| all | values.get(heap)))?;
        let mut meter = budget.meter();
        for amount in game.leave_one.iter().map(clamp).take_while(|&amount| amount < heap) {
            options.add(values.get(heap - amount));
        }
        for amount in game.leave_two.iter().map(clamp).take_while(|&amount| amount < heap) {
            meter.tick(heap as u64 / 2)?;
            splits(game, values, heap - amount).for_each(|value| options.add(value));
        }
        Ok(Self { heap, options })
    }

    pub(crate) fn extend(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let mut work = 0;
        for heap in values.len()..end {
            meter.tick(work)?;
            self.options.make_room(values.get(heap - 1))?;
            // If the last push failed, the counts are there already.
            if self.heap < heap {
                work = self.slide(game, values);
            }
            let whole = game.leave_none.contains(heap as u64);
            if whole {
                self.options.add(0);
            }
            let value = self.options.least_missing();
            if whole {
                self.options.remove(0);
            }
            values.push(value)?;
        }
        Ok(())
    }

    /// Moves on to the next heap, and returns the work done.
    fn slide(&mut self, game: &HeapGame, values: &Values) -> u64 {
        self.heap += 1;
        let heap = self.heap as u64;
        // What is left by the amount that comes in, and by the one that goes out (0 for none).
        let ends = |&(first, last): &(u64, u64)| {
            (first < heap).then(|| ((heap - first) as usize, (heap - 1).saturating_sub(last) as usize))
        };
        let mut work = 2;
        for (gained, lost) in game.leave_one.runs().iter().map_while(ends) {
            self.options.add(values.get(gained));
            if lost > 0 {
                self.options.remove(values.get(lost));
            }
            work += 2;
        }
        for (gained, lost) in game.leave_two.runs().iter().map_while(ends) {
            splits(game, values, gained).for_each(|value| self.options.add(value));
            splits(game, values, lost).for_each(|value| self.options.remove(value));
            work += (gained + lost) as u64 / 2;
        }
        work
    }
}

fn splits<'a>(game: &HeapGame, values: &'a Values, rest: usize) -> impl Iterator<Item = u32> + 'a {
    (1..game.widest_split(rest) + 1).map(move |part| values.get(part) ^ values.get(rest - part))
}

/// A multiset of values that finds its least missing one in logarithmic time.
#[derive(Debug)]
struct Bag {
    counts: Vec<u64>,
    /// A 64-way tree, leaves first. A bit is set if some value below it has the count 0.
    open: Vec<Vec<u64>>,
    lease: Lease,
}

impl Bag {
    /// Makes room for the xor of `value` with any value given here before, and for one above that.
    fn make_room(&mut self, value: u32) -> Result<(), Stop> {
        if (value as usize) < self.counts.len() / 2 {
            return Ok(());
        }
        let size = (2 * (u64::from(value) + 1).next_power_of_two()).max(64);
        self.lease.resize(9 * size)?;
        self.counts.resize(clamp(size), 0);
        let mut level = pack(&self.counts, |count| count == 0);
        self.open.clear();
        while level.len() > 1 {
            let above = pack(&level, |word| word != 0);
            self.open.push(std::mem::replace(&mut level, above));
        }
        self.open.push(level);
        Ok(())
    }

    #[inline]
    fn add(&mut self, value: u32) {
        let mut place = value as usize;
        self.counts[place] += 1;
        if self.counts[place] == 1 {
            for level in &mut self.open {
                level[place / 64] &= !(1 << (place % 64));
                place /= 64;
                if level[place] != 0 {
                    break;
                }
            }
        }
    }

    #[inline]
    fn remove(&mut self, value: u32) {
        let mut place = value as usize;
        self.counts[place] -= 1;
        if self.counts[place] == 0 {
            for level in &mut self.open {
                level[place / 64] |= 1 << (place % 64);
                place /= 64;
            }
        }
    }

    fn least_missing(&self) -> u32 {
        self.open.iter().rev().fold(0, |place, level| 64 * place + level[place as usize].trailing_zeros())
    }
}

fn pack(items: &[u64], test: impl Fn(u64) -> bool) -> Vec<u64> {
    let word = |chunk: &[u64]| chunk.iter().rev().fold(0, |word, &item| word << 1 | u64::from(test(item)));
    items.chunks(64).map(word).collect()
}
