//! Coordinates in which every move goes back to an earlier row, or earlier in its own row.
//!
//! Where piles only shrink, they are the coordinates. Where stones pass between piles, a weighted
//! sum that every move lowers comes first, in place of a pile of weight 1.

use pilewise_budget::Stop;

use crate::dense::weights::Vector;
use crate::kernel::dot;

#[derive(Default)]
pub(super) struct Frame {
    /// The pile of each coordinate. The last runs along a row.
    axes: Vec<usize>,
    pub weights: Option<Vector>,
    /// The greatest value of each pile.
    pub corner: Vector,
    /// The number of values of each coordinate.
    pub sides: Vector,
}

/// Rows run along the last pile, unless they would be mostly padding.
pub(super) fn along_rows(corner: &[u64]) -> usize {
    let last = corner.len() - 1;
    if corner[last] >= 32 { last } else { (0..=last).max_by_key(|&pile| corner[pile]).unwrap_or(last) }
}

impl Frame {
    pub fn plain(corner: &[u64]) -> Self {
        let inner = along_rows(corner);
        let axes: Vec<usize> = (0..corner.len()).filter(|&pile| pile != inner).chain([inner]).collect();
        let sides = axes.iter().map(|&pile| corner[pile] as i64 + 1).collect();
        Self { axes, weights: None, corner: corner.iter().map(|&most| most as i64).collect(), sides }
    }

    /// All that play from the box can reach.
    pub fn weighted(corner: &[u64], weights: Vector) -> Result<Self, Stop> {
        let total = i32::try_from(dot(&weights, &Self::plain(corner).corner)).map_err(|_| Stop::Memory)?;
        let corner: Vector = weights.iter().map(|weight| i64::from(total) / weight).collect();
        let first = weights.iter().position(|weight| *weight == 1).unwrap_or(0);
        let axes: Vec<usize> =
            [first].into_iter().chain((0..corner.len()).filter(|&pile| pile != first)).collect();
        let sides = axes.iter().map(|&pile| corner[pile] + 1).collect();
        Ok(Self { axes, weights: Some(weights), corner, sides })
    }

    pub fn row_words(&self) -> f64 {
        (self.sides[self.sides.len() - 1] as f64 / 64.0).ceil()
    }

    pub fn rows(&self) -> f64 {
        self.sides[..self.sides.len() - 1].iter().map(|&side| side as f64).product()
    }

    /// The coordinates of a position, or of the difference of two.
    pub fn coordinates(&self, piles: &[i64]) -> Vector {
        let mut coordinates: Vector = self.axes.iter().map(|&pile| piles[pile]).collect();
        if let Some(weights) = &self.weights {
            coordinates[0] = dot(weights, piles) as i64;
        }
        coordinates
    }

    /// The number of a row, or how far apart two are.
    pub fn row(&self, outer: &[i64]) -> i64 {
        outer.iter().zip(&self.sides).fold(0, |row, (coordinate, side)| row * side + coordinate)
    }

    /// Whether the row at `outer + sign·offset` exists.
    #[inline]
    pub fn has_row(&self, outer: &[i64], sign: i64, offset: &[i64]) -> bool {
        outer
            .iter()
            .zip(offset)
            .zip(&self.sides)
            .all(|((at, offset), side)| (0..*side).contains(&(at + sign * offset)))
    }

    /// The first and last places in a row at which the piles are at least `floor`.
    pub fn span(&self, outer: &[i64], floor: &[i64]) -> (i64, i64) {
        let (inner, skipped) = (self.axes[outer.len()], usize::from(self.weights.is_some()));
        let others = outer.iter().zip(&self.axes).skip(skipped);
        let last = match &self.weights {
            _ if others.clone().any(|(at, &pile)| *at < floor[pile]) => -1,
            None => self.corner[inner],
            Some(weights) => {
                let rest = outer[0]
                    - floor[self.axes[0]]
                    - others.map(|(at, &pile)| at * weights[pile]).sum::<i64>();
                rest.div_euclid(weights[inner])
            }
        };
        (floor[inner], last)
    }
}
