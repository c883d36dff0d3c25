//! A box of keys, laid out so that the index of a cell is linear in its key.

use std::borrow::Borrow;

use super::CELLS_PER_WORD;

/// Rows of at least this many cells start at a word, so that threads can share them out.
const LONG_ROW: usize = 4 * CELLS_PER_WORD;
/// No word of a key, and no sum of them, is larger.
const MOST_SIZE: i128 = 1 << 60;

/// The way in which a word of the key runs from each cell to the next along its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Course {
    Up,
    Down,
}

/// An order of keys in which moves are expected to go back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    /// Weights for a sum of the words, which is compared first. The one word that `words` lacks has the weight ±1.
    pub level: Option<Vec<i64>>,
    /// The words that are compared next.
    pub words: Vec<(usize, Course)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub side: usize,
    pub stride: usize,
    /// What a step along it adds to each word.
    pub step: Vec<i64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub low: Vec<i64>,
    pub high: Vec<i64>,
    /// Weights and a bound: a key whose weighted sum is greater has no cell.
    pub ceilings: Vec<(Vec<i64>, i64)>,
    /// The key at the index 0, which may lie outside the box.
    pub origin: Vec<i64>,
    /// How far one more in each word moves the index.
    pub weights: Vec<i64>,
    /// Whether moves are expected to leave the box for keys where play has stopped, which need no cell.
    pub omits_endings: bool,
    /// From the outside in. There is at least one.
    axes: Vec<Axis>,
}

impl Course {
    fn sign(self) -> i64 {
        if self == Self::Up { 1 } else { -1 }
    }
}

pub(crate) fn dot(weights: &[i64], key: impl IntoIterator<Item: Borrow<i64>>) -> i128 {
    weights.iter().zip(key).map(|(&weight, word)| i128::from(weight) * i128::from(*word.borrow())).sum()
}

/// The corner of a box with the least weighted sum.
fn lowest_corner(weights: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
    weights
        .iter()
        .zip(low)
        .zip(high)
        .map(|((weight, &low), &high)| if *weight < 0 { high } else { low })
        .collect()
}

impl Frame {
    /// The weights of a level must be among the `ceilings`. `None` if there are too many cells for any memory.
    pub fn new(low: Vec<i64>, high: Vec<i64>, order: &Order, ceilings: Vec<(Vec<i64>, i64)>) -> Option<Self> {
        let width = low.len();
        let sizes =
            || low.iter().zip(&high).map(|(low, high)| low.saturating_abs().max(high.saturating_abs()));
        let is_modest = |weights: &[i64]| {
            dot(&Vec::from_iter(weights.iter().map(|weight| weight.abs())), sizes()) <= MOST_SIZE
        };
        if !is_modest(&vec![1; width]) || !ceilings.iter().all(|(weights, _)| is_modest(weights)) {
            return None;
        }
        let unit =
            |word: usize, sign: i64| Vec::from_iter((0..width).map(|other| i64::from(other == word) * sign));
        // For each coordinate: its weights, its number of values, and its step.
        let mut coordinates = Vec::new();
        let mut origin = low.clone();
        for &(word, course) in &order.words {
            origin[word] = if course == Course::Up { low[word] } else { high[word] };
            coordinates.push((
                unit(word, course.sign()),
                high[word] - low[word] + 1,
                unit(word, course.sign()),
            ));
        }
        if let Some(level) = &order.level {
            let derived = (0..width).find(|word| order.words.iter().all(|(other, _)| other != word))?;
            let least = dot(level, lowest_corner(level, &low, &high)) as i64;
            let most = ceilings.iter().find(|(weights, _)| weights == level)?.1;
            // The derived word makes up for the others, so that a step along them keeps the level.
            for (.., step) in &mut coordinates {
                step[derived] = -level[derived] * dot(level, step.iter().copied()) as i64;
            }
            origin[derived] += level[derived] * (least - dot(level, origin.iter().copied()) as i64);
            coordinates.insert(0, (level.clone(), most - least + 1, unit(derived, level[derived])));
        }
        let (mut axes, mut weights, mut stride) = (Vec::new(), vec![0_i64; width], 1_usize);
        for (own, side, step) in coordinates.into_iter().rev().filter(|(_, side, _)| *side > 1) {
            if stride >= LONG_ROW {
                // With an odd number of words, the cells of a column do not crowd into a few sets of the cache.
                stride = (stride.div_ceil(CELLS_PER_WORD) | 1).checked_mul(CELLS_PER_WORD)?;
            }
            let side = usize::try_from(side).ok()?;
            axes.insert(0, Axis { side, stride, step });
            let size = stride.checked_mul(side).filter(|size| (*size as u64) < 1 << 48)?;
            weights.iter_mut().zip(own).for_each(|(weight, own)| *weight += own * stride as i64);
            stride = size;
        }
        if axes.is_empty() {
            axes.push(Axis { side: 1, stride: 1, step: vec![0; width] });
        }
        Some(Self { low, high, ceilings, origin, weights, omits_endings: false, axes })
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn cells(&self) -> usize {
        self.axes[0].side * self.axes[0].stride
    }

    /// `None` if the key has no cell.
    #[inline]
    pub fn index(&self, key: impl ExactSizeIterator<Item = i64> + Clone) -> Option<usize> {
        let (mut index, mut is_inside) = (0_i64, key.len() == self.low.len());
        for (place, word) in key.clone().enumerate().take(self.low.len()) {
            is_inside &= self.low[place] <= word && word <= self.high[place];
            index =
                index.wrapping_add(self.weights[place].wrapping_mul(word.wrapping_sub(self.origin[place])));
        }
        let is_under = |(weights, most): &(Vec<i64>, i64)| dot(weights, key.clone()) <= (*most).into();
        (is_inside && self.ceilings.iter().all(is_under)).then_some(index as usize)
    }

    /// How far the index moves when the key does, in wrapping arithmetic.
    #[inline]
    pub fn offset(&self, change: &[i64]) -> usize {
        dot(&self.weights, change.iter().copied()) as usize
    }

    /// An index after that of each key of a box, if all of them have cells.
    pub fn end_of(&self, low: &[i64], high: &[i64]) -> Option<usize> {
        let highest = |weights: &[i64]| self.index(lowest_corner(weights, high, low).into_iter());
        let corners = [low, high].map(|corner| self.index(corner.iter().copied()));
        let mut tests = corners.into_iter().chain(self.ceilings.iter().map(|(weights, _)| highest(weights)));
        tests.all(|index| index.is_some()).then(|| Some(highest(&self.weights)? + 1))?
    }

    pub fn coordinates(&self, mut index: usize) -> impl Iterator<Item = i64> {
        self.axes.iter().map(move |axis| {
            let coordinate = index / axis.stride;
            index -= coordinate * axis.stride;
            coordinate as i64
        })
    }

    /// The first index from this one on that is not in the padding after a row.
    pub fn first_from(&self, index: usize) -> usize {
        let mut rest = index % self.axes[0].stride;
        for (outer, inner) in self.axes.iter().zip(&self.axes[1..]) {
            if rest >= inner.side * inner.stride {
                return self.first_from(index - rest + outer.stride);
            }
            rest %= inner.stride;
        }
        index
    }

    /// Writes the key of a cell over `key`. Gives false if the cell has none.
    pub fn read_key(&self, index: usize, key: &mut Vec<i64>) -> bool {
        key.clone_from(&self.origin);
        for (coordinate, axis) in self.coordinates(index).zip(&self.axes) {
            key.iter_mut().zip(&axis.step).for_each(|(word, step)| *word += coordinate * step);
        }
        self.index(key.iter().copied()) == Some(index)
    }

    /// Whether this frame only adds cells to those of `other`, and all at its end.
    pub fn extends(&self, other: &Self) -> bool {
        let (own, others) = (&self.axes[1..], &other.axes[1..]);
        (&self.origin, &self.weights) == (&other.origin, &other.weights)
            && self.ceilings.is_empty()
            && other.ceilings.is_empty()
            && own.iter().map(|axis| axis.side).eq(others.iter().map(|axis| axis.side))
            && self.cells() >= other.cells()
    }
}
