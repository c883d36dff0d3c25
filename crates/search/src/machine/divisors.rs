//! Divisors from prime factors, which a sieve supplies once it has become worth building.

use pilewise_budget::{Lease, Meter, Stop};

/// Above this, trial division is too slow, and the evaluator's factoring takes over.
pub(crate) const MOST_FACTORED: i64 = 1 << 36;
/// No number up to [`MOST_FACTORED`] has more divisors.
pub(crate) const MOST_DIVISORS: usize = 1 << 12;
const MOST_SIEVED: u64 = 1 << 29;

#[derive(Default)]
pub(crate) struct Divisors {
    /// At i, the least prime factor of 2i + 1, or 0 if that is prime.
    factors: Vec<u16>,
    lease: Option<Lease>,
    /// The trial divisions made since the last sieve.
    trials: u64,
}

impl Divisors {
    /// Appends the divisors of `number`, which is positive, in no particular order.
    pub fn append(&mut self, number: u64, out: &mut Vec<i64>, meter: &mut Meter) -> Result<(), Stop> {
        let start = out.len();
        let mut rest = number >> number.trailing_zeros();
        out.extend((0..number.trailing_zeros() + 1).map(|exponent| 1_i64 << exponent));
        let (mut last_prime, mut block) = (1, 0);
        while rest > 1 {
            let prime = match usize::try_from(rest / 2).ok().and_then(|place| self.factors.get(place)) {
                Some(0) => rest,
                Some(&factor) => u64::from(factor),
                None => self.by_trial(rest, last_prime, meter)?,
            };
            rest = u32::try_from(rest).map_or_else(|_| rest / prime, |rest| u64::from(rest / prime as u32));
            // A repeated prime multiplies only the divisors that it made last time.
            if prime != last_prime {
                (last_prime, block) = (prime, out.len() - start);
            }
            for place in out.len() - block..out.len() {
                out.push(out[place] * prime as i64);
            }
        }
        meter.tick(8 + (out.len() - start) as u64)
    }

    /// The least prime factor of an odd number that has none below `floor`.
    #[cold]
    fn by_trial(&mut self, number: u64, floor: u64, meter: &mut Meter) -> Result<u64, Stop> {
        let root = number.isqrt();
        let factor = (floor.max(3)..=root).step_by(2).find(|factor| number.is_multiple_of(*factor));
        let trials = 4 + factor.unwrap_or(root);
        self.trials += trials;
        meter.tick(trials)?;
        if self.trials > number && number < MOST_SIEVED {
            self.trials = 0;
            self.sieve(number as usize + 64, meter)?;
        }
        Ok(factor.unwrap_or(number))
    }

    fn sieve(&mut self, places: usize, meter: &mut Meter) -> Result<(), Stop> {
        // The sieve only saves time, so it leaves most of the memory to others.
        if 8 * places as u64 > meter.budget().bytes_left() {
            return Ok(());
        }
        let lease = meter.budget().lease(2 * places as u64)?;
        let mut factors = vec![0_u16; places];
        for prime in (3..=(2 * places).isqrt()).step_by(2) {
            if factors[prime / 2] != 0 {
                continue;
            }
            for block in factors[(prime * prime / 2).min(places)..].chunks_mut(prime << 12) {
                meter.tick((block.len() / prime) as u64)?;
                for factor in block.iter_mut().step_by(prime) {
                    *factor = if *factor == 0 { prime as u16 } else { *factor };
                }
            }
        }
        (self.factors, self.lease) = (factors, Some(lease));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use pilewise_budget::Budget;

    use super::*;

    #[test]
    fn trial_and_sieve_both_give_every_divisor_once() {
        let (budget, mut divisors) = (Budget::ample(), Divisors::default());
        for number in [999_983 * 3, 720_720].into_iter().chain(1..3000) {
            let mut found = vec![0];
            divisors.append(number as u64, &mut found, &mut budget.meter()).unwrap();
            found.sort_unstable();
            assert_eq!(found[1..], (1..=number).filter(|d| number % d == 0).collect::<Vec<i64>>());
        }
        assert!(divisors.factors.len() > 1000);
    }
}
