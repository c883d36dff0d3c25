//! Subset sum with a bit for each total, for small caps.

use pilewise_budget::Budget;
use pilewise_rules::{Int, Progression, Result};

use super::{Ladder, Pick};

const LARGEST_CAP: usize = 1 << 26;
const MOST_WORDS: f64 = 2e9;

/// Declines where the table would be too large, or where there are few enough subsets to pair off.
pub(super) fn pick(runs: &[Ladder], cap: &Int, budget: &Budget) -> Result<Option<Pick>> {
    let count: f64 = runs.iter().map(|run| run.count.to_f64()).sum();
    let pairing = (count / 2.0).exp2() * 64.0 + 1e6;
    let fits = |cap: &usize| *cap <= LARGEST_CAP && count * *cap as f64 / 64.0 <= MOST_WORDS.min(pairing);
    let Some(cap) = cap.to_usize().filter(fits) else { return Ok(None) };
    let Ok(_lease) = budget.lease(5 * cap as u64) else { return Ok(None) };
    let mut reached = vec![0_u64; cap / 64 + 1];
    reached[0] = 1;
    // The amount that first reached each total. What is left was reached by smaller ones.
    let mut reached_by = vec![0_u32; reached.len() * 64];
    let spans = runs.iter().filter_map(|run| Some((run.first.to_usize()?, run.count.to_usize()?)));
    for amount in spans.flat_map(|(first, count)| first..first + count) {
        budget.spend(reached.len() as u64)?;
        let (words, bits) = (amount / 64, amount % 64);
        for index in (words..reached.len()).rev() {
            let below = if index > words { reached[index - words - 1] >> 1 >> (63 - bits) } else { 0 };
            let mut fresh = (reached[index - words] << bits | below) & !reached[index];
            reached[index] |= fresh;
            while fresh != 0 {
                reached_by[index * 64 + fresh.trailing_zeros() as usize] = amount as u32;
                fresh &= fresh - 1;
            }
        }
    }
    let total = (1..=cap).rfind(|&total| reached_by[total] != 0).unwrap_or(0);
    let (mut rest, mut taken) = (total, Vec::new());
    while rest > 0 {
        let amount = Int::from(reached_by[rest]);
        rest -= reached_by[rest] as usize;
        taken.push(Progression { first: amount.clone(), last: Some(amount), step: Int::ONE });
    }
    Ok(Some(Pick { total: total.into(), runs: taken }))
}
