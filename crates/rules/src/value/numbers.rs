//! The number theory behind the named sets.

use num_bigint::BigInt;
use pilewise_budget::Meter;

use crate::{Fault, Int, Result, Value};

pub fn is_square(number: &Int) -> bool {
    let root = number.isqrt();
    &root * &root == *number
}

/// A positive n is a Fibonacci number iff 5n² + 4 or 5n² − 4 is a square (Gessel).
pub fn is_fibonacci(number: &Int) -> bool {
    number.is_positive() && [4, -4].into_iter().any(|shift| is_square(&(number * number * 5 + shift)))
}

pub fn is_power(number: &Int, base: &Int, meter: &mut Meter) -> Result<bool> {
    let mut power = Int::ONE;
    while power < *number {
        meter.tick(1 + power.bits() / 64)?;
        power = power * base;
    }
    Ok(power == *number)
}

/// Never "probably": a large number that no witness shows composite is not known.
pub fn is_prime(number: &Int, meter: &mut Meter) -> Result<bool> {
    /// Below this, Miller–Rabin with the primes to 41 makes no mistake (Sorenson and Webster).
    const CERTAIN_BELOW: u128 = 3_317_044_064_679_887_385_961_981;
    if number.is_negative() {
        return Ok(false);
    }
    meter.tick(32)?;
    if let Some(small) = number.to_u64() {
        return Ok(primal::is_prime(small));
    }
    let witnesses = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
    if witnesses.iter().any(|&prime| number.mod_floor(&Int::new(prime)).is_zero()) {
        return Ok(false);
    }
    let modulus = number.to_big();
    for witness in witnesses {
        if !passes_strong_test(&modulus, witness, meter)? {
            return Ok(false);
        }
    }
    match *number < CERTAIN_BELOW.into() {
        true => Ok(true),
        false => Err(Fault::unknown("primes over 3.3 × 10^24 can't be proved prime")),
    }
}

/// One round of Miller–Rabin, a bit at a time so that the budget can stop it.
fn passes_strong_test(modulus: &BigInt, witness: i64, meter: &mut Meter) -> Result<bool> {
    let minus_one: BigInt = modulus - 1;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let mut power = BigInt::from(1);
    for bit in (1..minus_one.bits()).rev() {
        meter.tick(modulus.bits())?;
        power = &power * &power * if minus_one.bit(bit) { witness } else { 1 } % modulus;
        if bit <= twos && (power == minus_one || bit == twos && power == BigInt::from(1)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Ascending; none for 0. `number` is not negative.
pub fn divisors(number: &Int, meter: &mut Meter) -> Result<Vec<Value>> {
    if number.is_zero() {
        return Ok(Vec::new());
    }
    let (mut found, mut rest, mut trial) = (vec![Int::ONE], number.clone(), Int::new(2));
    let mut lease = meter.budget().lease(0)?;
    while rest > Int::ONE {
        if rest.to_u64().is_some_and(primal::is_prime) {
            trial = rest.clone();
        }
        while !rest.mod_floor(&trial).is_zero() {
            meter.tick(4 + rest.bits() / 8)?;
            trial = &trial + if trial == Int::new(2) { 1 } else { 2 };
        }
        let coprime = found.len();
        while let Some((quotient, _)) = rest.div_mod(&trial).filter(|(_, remainder)| remainder.is_zero()) {
            rest = quotient;
            lease.make_room(&mut found, coprime)?;
            lease.grow(coprime as u64 * (size_of::<Value>() as u64 + number.bits() / 8))?;
            for index in found.len() - coprime..found.len() {
                meter.tick(32 + number.bits() / 64)?;
                found.push(&found[index] * &trial);
            }
        }
    }
    found.sort_unstable();
    Ok(found.into_iter().map(Value::Int).collect())
}

/// C(choices + length − 1, length).
pub fn multisets(choices: &Int, length: usize, meter: &mut Meter) -> Result<Int> {
    let mut ways = Int::ONE;
    for index in (1..=length).map(Int::from) {
        meter.tick(1 + ways.bits() / 16)?;
        ways = crate::eval::limited((ways * (choices + &index - 1)).div_floor(&index))?;
    }
    Ok(ways)
}

/// By Euler's pentagonal number theorem.
pub fn partitions(total: usize, meter: &mut Meter) -> Result<Int> {
    let mut counts = vec![Int::ONE];
    let mut lease = meter.budget().lease(0)?;
    for n in 1..=total {
        let mut count = Int::ZERO;
        let pentagonal = (1_usize..).flat_map(|k| [(k, k * (3 * k - 1) / 2), (k, k * (3 * k + 1) / 2)]);
        for (k, gap) in pentagonal.take_while(|(_, gap)| *gap <= n) {
            meter.tick(16)?;
            count = if k % 2 == 1 { count + &counts[n - gap] } else { count - &counts[n - gap] };
        }
        lease.grow(64 + count.bits() / 8)?;
        counts.push(count);
    }
    Ok(counts.swap_remove(total))
}

#[cfg(test)]
mod tests {
    use pilewise_budget::Budget;

    use super::*;

    #[test]
    fn divisors_are_those_that_divide() {
        let budget = Budget::ample();
        for number in 0..400 {
            let plain: Vec<Value> =
                (1..=number).filter(|d| number % d == 0).map(|d| Int::new(d).into()).collect();
            assert_eq!(divisors(&Int::new(number), &mut budget.meter()).unwrap(), plain);
        }
    }

    #[test]
    fn large_primes_are_proved_or_not_known() {
        let budget = Budget::ample();
        let test = |number: Int| is_prime(&number, &mut budget.meter());
        assert_eq!(test(Int::new(2).pow(64) + 13), Ok(true));
        assert_eq!(test(Int::new(2).pow(67) - 1), Ok(false));
        // A strong pseudoprime to every prime base up to 37.
        assert_eq!(test(318_665_857_834_031_151_167_461_u128.into()), Ok(false));
        assert!(matches!(test(Int::new(2).pow(127) - 1), Err(Fault::Unknown(_))));
    }
}
