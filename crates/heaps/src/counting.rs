//! How many positions of several heaps have each xor, without listing any.
//!
//! The Walsh–Hadamard transform turns xor-convolution into a product. At each mask every value is
//! just a sign, so what is left is a count of signed choices, which generating functions give.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{One, Zero};
use pilewise_budget::{Budget, Meter, Stop};

/// How heaps are drawn from one set of sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// In order, with repeats.
    Tuple,
    /// In no order, with repeats.
    Multiset,
    /// In no order, all different.
    Subset,
}

/// Some of a position's heaps, drawn independently of the others.
#[derive(Clone, Debug)]
pub struct Group {
    /// How many of the sizes have each Grundy value.
    pub histogram: Vec<BigInt>,
    pub draw: Draw,
    pub heaps: u32,
}

/// In place and unscaled: done twice, it multiplies by the length, which is a power of two.
pub(crate) fn walsh_hadamard<T>(
    items: &mut [T],
    mut sum_and_difference: impl FnMut(&mut T, &mut T) -> Result<(), Stop>,
) -> Result<(), Stop> {
    for half in (0..items.len().ilog2()).map(|level| 1 << level) {
        for block in items.chunks_exact_mut(2 * half) {
            let (lower, upper) = block.split_at_mut(half);
            lower.iter_mut().zip(upper).try_for_each(|(a, b)| sum_and_difference(a, b))?;
        }
    }
    Ok(())
}

fn transform(items: &mut [BigInt], meter: &mut Meter) -> Result<(), Stop> {
    walsh_hadamard(items, |a, b| {
        *b = &*a - &*b;
        *a <<= 1;
        *a -= &*b;
        meter.tick(16 + a.bits() / 64)
    })
}

fn transform_back(mut items: Vec<BigInt>, meter: &mut Meter) -> Result<Vec<BigInt>, Stop> {
    transform(&mut items, meter)?;
    let doublings = items.len().ilog2();
    Ok(items.into_iter().map(|item| item >> doublings).collect())
}

/// Entry x is the number of ways to draw all groups so that the xor of the values is x.
pub fn count_by_xor(groups: &[Group], budget: &Budget) -> Result<Vec<BigInt>, Stop> {
    let size = groups.iter().map(|group| group.histogram.len()).max().unwrap_or(1).next_power_of_two();
    let bits = groups.iter().fold(0u64, |bits, group| bits.saturating_add(group.most_bits()));
    let _lease = budget.lease((size as u64).saturating_mul(3 * (64 + bits / 8)))?;
    let mut meter = budget.meter();
    let mut product = vec![BigInt::one(); size];
    for group in groups {
        let mut balances = group.histogram.clone();
        balances.resize(size, BigInt::zero());
        transform(&mut balances, &mut meter)?;
        let mut known = HashMap::new();
        for (product, balance) in product.iter_mut().zip(&balances) {
            if !known.contains_key(balance) {
                known.insert(balance, group.signed_ways(&balances[0], balance, &mut meter)?);
            }
            *product *= &known[balance];
            meter.tick(16 + product.bits() / 8)?;
        }
    }
    transform_back(product, &mut meter)
}

impl Group {
    /// No count of draws from this group has more bits.
    pub fn most_bits(&self) -> u64 {
        let (sizes, heaps) = (self.histogram.iter().sum::<BigInt>(), u64::from(self.heaps));
        let ordered = (&sizes - 1u32).bits().saturating_mul(heaps);
        // An unordered draw is also told by how often it has each size.
        let by_size = u64::try_from(sizes).map_or(u64::MAX, |sizes| sizes.saturating_mul(33));
        1 + if self.draw == Draw::Tuple { ordered } else { ordered.min(by_size) }
    }

    /// The sum over all draws of the product of their signs, where a sizes have the sign + and b
    /// the sign -; `total` is a + b and `balance` a - b. For multisets it is the coefficient of
    /// x^heaps in (1 - x)^-a (1 + x)^-b, and for subsets in (1 + x)^a (1 - x)^b. Differentiating
    /// these gives the recurrence.
    fn signed_ways(&self, total: &BigInt, balance: &BigInt, meter: &mut Meter) -> Result<BigInt, Stop> {
        if self.draw == Draw::Tuple {
            meter.tick(balance.bits() * u64::from(self.heaps))?;
            return Ok(balance.pow(self.heaps));
        }
        let (mut before, mut ways) = (BigInt::zero(), BigInt::one());
        for drawn in 0..i64::from(self.heaps) {
            meter.tick(64 + ways.bits() / 16)?;
            let weight = if self.draw == Draw::Multiset { total + (drawn - 1) } else { (drawn - 1) - total };
            let next = (balance * &ways + weight * before) / (drawn + 1);
            before = std::mem::replace(&mut ways, next);
        }
        Ok(ways)
    }
}

/// Entry x is the number of partitions of `values.len()` whose parts have the xor x, where a
/// part of size k has the value `values[k - 1]`, or is not allowed.
pub fn count_partitions_by_xor(values: &[Option<u32>], budget: &Budget) -> Result<Vec<BigInt>, Stop> {
    let total = values.len();
    let size = (values.iter().flatten().max().map_or(0, |&most| most as usize) + 1).next_power_of_two();
    budget.afford(size as f64 * (total as f64).powi(2))?;
    // The number of partitions of n has fewer than 4 sqrt(n) bits.
    let _lease = budget.lease((total + size) as u64 * (64 + total.isqrt() as u64))?;
    let mut meter = budget.meter();
    let mut signed = Vec::with_capacity(size);
    for mask in 0..size as u32 {
        let mut ways = vec![BigInt::zero(); total + 1];
        ways[0] = BigInt::one();
        for (part, value) in (1..).zip(values) {
            let Some(value) = value else { continue };
            let negative = (value & mask).count_ones() % 2 == 1;
            for sum in part..=total {
                let (smaller, from_sum) = ways.split_at_mut(sum);
                if negative {
                    from_sum[0] -= &smaller[sum - part]
                } else {
                    from_sum[0] += &smaller[sum - part]
                }
            }
            meter.tick(4 * (total - part) as u64)?;
        }
        signed.push(ways.swap_remove(total));
    }
    transform_back(signed, &mut meter)
}
