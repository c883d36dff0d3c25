//! Weighted sums of the piles, which moves that pass stones between piles may still lower.

use smallvec::SmallVec;

const MOST_WEIGHT: i64 = 64;

pub(super) type Vector = SmallVec<[i64; 4]>;

pub(super) fn dot(left: &[i64], right: &[i64]) -> i128 {
    left.iter().zip(right).map(|(&a, &b)| i128::from(a) * i128::from(b)).sum()
}

/// Positive weights, one of them 1, under which each of `losses` is positive.
pub(super) fn find_weights(piles: usize, losses: &[Vector]) -> Option<Vector> {
    let mut weights = Vector::from_elem(1, piles);
    while let Some(loss) = losses.iter().find(|loss| dot(&weights, loss) <= 0) {
        let pile = (0..piles).filter(|&pile| loss[pile] > 0).max_by_key(|&pile| loss[pile])?;
        weights[pile] += 1;
        if weights[pile] > MOST_WEIGHT || !weights.contains(&1) {
            return None;
        }
    }
    Some(weights)
}
