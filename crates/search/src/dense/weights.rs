//! Weighted sums of the piles, which moves that pass stones between piles may still lower.

use smallvec::SmallVec;

use crate::kernel::dot;

const MOST_WEIGHT: i64 = 64;

pub(super) type Vector = SmallVec<[i64; 4]>;

/// Positive weights, one of them 1, under which each of `losses` is positive.
pub(super) fn find_weights(piles: usize, losses: &[Vector]) -> Option<Vector> {
    let mut weights = Vector::from_elem(1, piles);
    while let Some(loss) = losses.iter().find(|loss| dot(&weights, *loss) <= 0) {
        let pile = (0..piles).filter(|&pile| loss[pile] > 0).max_by_key(|&pile| loss[pile])?;
        weights[pile] += 1;
        if weights[pile] > MOST_WEIGHT || !weights.contains(&1) {
            return None;
        }
    }
    Some(weights)
}
