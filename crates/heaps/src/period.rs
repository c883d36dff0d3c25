//! Finds periods that the checker in `proof` will accept. Each of its theorems asks that the last so many
//! values also occur earlier, from heap 1 on.
//!
//! Let t be the most that a move removes.
//! - Without splits, a value is a function of the t before it, so a window of t that comes again
//!   repeats for ever. Heap 0 stays out of it, as taking a whole heap is a move of its own.
//! - With splits, g(n + p) = g(n) for q ≤ n < 2q + p + t, with q ≥ 1, proves it for all n ≥ q
//!   (Guy and Smith): the larger part of any later split lies in the periodic stretch.
//! - With unequal splits, taking p from the larger part must not make the parts equal, so the
//!   test runs to 2q + 2p + t.
//!
//! Every period is a multiple of the least, and has the same preperiod. So the least shift that
//! passes is the least period.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};
use pilewise_budget::{Meter, Stop};

use crate::values::Values;
use crate::{HeapGame, clamp};

/// The value at heap n + period is that at heap n, for all n ≥ preperiod. Both are least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period<N = u64> {
    pub preperiod: N,
    pub period: N,
}

impl Period {
    /// The same in a type that holds heaps of any size.
    pub fn widened<N: From<u64>>(self) -> Period<N> {
        Period { preperiod: self.preperiod.into(), period: self.period.into() }
    }

    /// The least period and preperiod of `term`, which is known to have these.
    pub fn tightened<T: PartialEq>(self, term: impl Fn(u64) -> T) -> Self {
        let repeats = |heap, shift| term(heap) == term(heap + shift);
        let is_period = |shift: &u64| {
            self.period.is_multiple_of(*shift)
                && (self.preperiod..self.preperiod + self.period).all(|heap| repeats(heap, *shift))
        };
        let period = (1..=self.period / 2).find(is_period).unwrap_or(self.period);
        Self {
            period,
            preperiod: (0..self.preperiod).rfind(|&heap| !repeats(heap, period)).map_or(0, |heap| heap + 1),
        }
    }

    /// The least heap that must have the same value as `heap`.
    pub fn fold(self, heap: u64) -> u64 {
        heap.checked_sub(self.preperiod).map_or(heap, |past| self.preperiod + past % self.period)
    }
}

/// The values of the heaps from 0 on.
pub(crate) trait Terms {
    fn count(&self) -> usize;

    fn term(&self, heap: usize) -> u32;

    /// How many of the last terms equal those `shift` earlier.
    fn agreement(&self, shift: usize) -> usize {
        (shift..self.count()).rev().take_while(|&heap| self.term(heap) == self.term(heap - shift)).count()
    }

    /// The least shift at which the last `window` terms occur earlier, from heap 1 on.
    fn least_shift(&self, window: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        least_shift_by_hash(self, window, meter)
    }
}

pub(crate) fn prove(game: &HeapGame, terms: &impl Terms, meter: &mut Meter) -> Result<Option<Period>, Stop> {
    let (count, most) = (terms.count(), clamp(game.most_taken()));
    if game.horizon.is_some() || count < most.saturating_add(3) {
        return Ok(None);
    }
    // Guy–Smith needs count ≥ 2(q + p) + t, and compares the heaps from q + p on.
    let window = if game.splits() { count - (count - most) / 2 } else { most.max(1) };
    let Some(period) = terms.least_shift(window, meter)? else { return Ok(None) };
    let preperiod = count - period - terms.agreement(period);
    let (preperiod, period) = (preperiod as u64, period as u64);
    let too_short = game.unequal && (count as u64) < 2 * preperiod.max(1) + 3 * period + most as u64;
    Ok((!too_short).then_some(Period { preperiod, period }))
}

/// Rabin–Karp: linear time and constant space. A match of hashes is then compared in full.
fn least_shift_by_hash<T: Terms + ?Sized>(
    terms: &T,
    window: usize,
    meter: &mut Meter,
) -> Result<Option<usize>, Stop> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let start = terms.count() - window;
    let (mut wanted, mut top) = (0u64, 1u64);
    for heap in (start..terms.count()).rev() {
        meter.tick(1)?;
        wanted = wanted.wrapping_mul(BASE).wrapping_add(terms.term(heap).into());
        top = top.wrapping_mul(BASE);
    }
    let mut hash = wanted;
    for heap in (1..start).rev() {
        meter.tick(1)?;
        let change =
            u64::from(terms.term(heap)).wrapping_sub(top.wrapping_mul(terms.term(heap + window).into()));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        if hash == wanted {
            let agreement = terms.agreement(start - heap);
            if agreement >= window {
                return Ok(Some(start - heap));
            }
            meter.tick(agreement as u64)?;
        }
    }
    Ok(None)
}

impl Terms for Values {
    fn count(&self) -> usize {
        self.len()
    }

    fn term(&self, heap: usize) -> u32 {
        self.get(heap)
    }

    fn agreement(&self, shift: usize) -> usize {
        self.slices().iter().fold(self.len() - shift, |most, slice| {
            let (late, early) = (&slice[slice.len() - most..], &slice[..slice.len() - shift]);
            let whole =
                late.rchunks_exact(32).zip(early.rchunks_exact(32)).take_while(|(a, b)| a == b).count();
            let rest = late.iter().rev().zip(early.iter().rev()).skip(32 * whole);
            32 * whole + rest.take_while(|(a, b)| a == b).count()
        })
    }

    /// Sifts 32 shifts at a time, and leaves it to the hash if too many nearly fit.
    fn least_shift(&self, window: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        let end = self.len() - window;
        let mut probes = std::array::from_fn(|k| self.len() - 1 - k * (window / PROBES));
        let (mut shift, mut compared) = (1, 0);
        loop {
            shift = dispatch!(Level::new(), simd => sift(simd, &self.slices()[0], &probes, shift, end));
            if shift >= end {
                return meter.tick(end as u64 / 32).map(|()| None);
            }
            let agreement = self.agreement(shift);
            if agreement >= window {
                return Ok(Some(shift));
            }
            compared += 8 + agreement / 32;
            if compared > self.len() / 4 {
                return least_shift_by_hash(self, window, meter);
            }
            // A heap that broke one shift tends to break the next.
            probes.rotate_right(1);
            probes[0] = self.len() - 1 - agreement;
            // A shift within the agreeing stretch would carry the mismatch into it (Fine and Wilf).
            shift = shift.max(agreement) + 1;
        }
    }
}

const PROBES: usize = 6;

/// The first shift from `shift` on that the bytes at `probes` don't rule out. No probe is below `end`.
#[inline(always)]
fn sift<S: Simd>(simd: S, bytes: &[u8], probes: &[usize; PROBES], mut shift: usize, end: usize) -> usize {
    while shift + 32 <= end {
        let mut differences = u8x32::splat(simd, 0);
        for &probe in probes {
            differences |= u8x32::from_slice(simd, &bytes[probe - shift - 31..][..32]) ^ bytes[probe];
        }
        let fitting = differences.simd_eq(0).to_bitmask() as u32;
        if fitting != 0 {
            return shift + fitting.leading_zeros() as usize;
        }
        shift += 32;
    }
    shift
}
