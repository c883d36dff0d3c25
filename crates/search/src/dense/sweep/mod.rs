//! Outcomes of uniform games, 64 positions at a time: each losing position marks, as won, all that
//! can move to it. The turn and a few states of memory are layers of the same table.

mod bits;
mod board;
mod frame;
mod pattern;
mod plan;

use pilewise_budget::Meter;
use pilewise_rules::{Last, Player, Result};

use self::board::Board;
use self::frame::Frame;
use super::losses::{Survey, shrinks};
use super::weights::{Vector, find_weights};
use super::{Lookup, Price, Shortcut};
use crate::Stripe;
use crate::kernel::dot;
use crate::machine::Generator;
use crate::valuation::{Outcomes, Valuation};

/// A wider frame can show moves that call for other weights; it is tried this many times.
const MOST_FRAMES: usize = 4;
/// The lanes that are tested together for being neighbours in a row.
const BLOCK: usize = 64;

#[derive(Default)]
pub(crate) struct Sweep {
    board: Option<Board>,
    /// For each pile, its greatest value and how far one more moves the bit.
    axes: Vec<(i64, u64)>,
    has_turn: bool,
}

impl Sweep {
    fn frame(
        corner: &[u64],
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Option<(Frame, Survey)>> {
        let mut frame = Frame::plain(corner);
        for _ in 0..MOST_FRAMES {
            let Some(survey) = Survey::at(&frame.corner, generator, meter)? else { break };
            let goes_back = |loss: &Vector| match &frame.weights {
                Some(weights) => dot(weights, loss) > 0,
                None => shrinks(loss),
            };
            let mut ends = survey.losses.iter().flat_map(|losses| losses.ends());
            // With no change of sign along a series, its ends speak for all of it.
            if ends.clone().all(|loss| goes_back(&loss)) {
                return Ok(Some((frame, survey)));
            }
            let mut signs = rustc_hash::FxHashSet::default();
            let samples: Vec<Vector> = ends
                .by_ref()
                .filter(|loss| loss.iter().any(|change| *change <= 0) && signs.insert(loss.clone()))
                .take(1 << 12)
                .collect();
            let Some(weights) = find_weights(corner.len(), &samples).filter(|_| corner.len() > 1) else {
                break;
            };
            frame = Frame::weighted(corner, weights)?;
        }
        Ok(None)
    }

    /// The bit of one lane in the first layer, if it is solved.
    #[inline]
    fn bit(&self, numbers: &[&[i64]], lane: usize, solved: u64) -> Option<u64> {
        let mut bit = 0;
        for (column, &(most, stride)) in numbers.iter().zip(&self.axes) {
            bit += stride * (column[lane] <= most).then_some(column[lane] as u64)?;
        }
        (bit < solved).then_some(bit)
    }

    /// Whether the lanes of a block are consecutive bits.
    #[inline]
    fn are_neighbours(&self, numbers: &[&[i64]], start: usize) -> bool {
        numbers.iter().zip(&self.axes).all(|(column, &(_, stride))| {
            let (block, step) = (&column[start..][..BLOCK], i64::from(stride == 1));
            block[1..].iter().zip(block).fold(0, |odd, (next, lane)| odd | (next.wrapping_sub(*lane) ^ step))
                == 0
        })
    }
}

impl Shortcut<u8> for Sweep {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price {
        let frame = Frame::plain(&corner.iter().map(|most| (*most).min(1 << 62)).collect::<Vec<_>>());
        let rows = frame.rows() * generator.layout().turns() as f64;
        Price { units: rows * (8.0 + frame.row_words()), bytes: 8.0 * rows * frame.row_words() }
    }

    fn resize(&mut self, corner: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        self.board = None;
        let Some((frame, survey)) = Self::frame(corner, generator, meter)? else { return Ok(false) };
        let board = Board::new(frame, survey, generator.core.rules.last == Last::Loses, meter)?;
        let unit = |pile| (0..corner.len()).map(|other| i64::from(other == pile)).collect::<Vector>();
        self.axes =
            corner.iter().enumerate().map(|(pile, &most)| (most as i64, board.bit(&unit(pile)))).collect();
        (self.board, self.has_turn) = (Some(board), generator.layout().has_turn);
        Ok(true)
    }

    fn fill(&mut self, piles: &[u64], _: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let Some(board) = &mut self.board else { return Ok(false) };
        let bit: u64 = piles.iter().zip(&self.axes).map(|(pile, axis)| pile * axis.1).sum();
        while board.rows as u64 * board.row_bits() <= bit {
            board.solve_row(meter)?;
        }
        Ok(true)
    }
}

impl Lookup<u8> for Sweep {
    fn value(&mut self, key: &[i64], _: &mut Meter) -> Result<Option<u8>> {
        let Some(board) = &self.board else { return Ok(None) };
        let (head, piles) = key.split_at(key.len() - self.axes.len());
        let Some(layer) = board.layers.iter().position(|layer| layer == head) else {
            return Ok(Some(Outcomes::UNKNOWN));
        };
        let bit: u64 = piles.iter().zip(&self.axes).map(|(&pile, axis)| pile as u64 * axis.1).sum();
        let is_solved = bit < board.rows as u64 * board.row_bits();
        Ok(is_solved.then(|| (board.wins[layer * board.width + (bit / 64) as usize] >> (bit % 64) & 1) as u8))
    }

    fn gather(&self, numbers: &[&[i64]], turn: Player, out: &mut [i64]) -> bool {
        let Some(board) = &self.board else { return false };
        let wins = &board.wins[if self.has_turn { turn as usize * board.width } else { 0 }..];
        let solved = board.rows as u64 * board.row_bits();
        out.chunks_mut(BLOCK).zip((0..).step_by(BLOCK)).all(|(out, start)| {
            if out.len() == BLOCK
                && let (Some(first), Some(last)) =
                    (self.bit(numbers, start, solved), self.bit(numbers, start + BLOCK - 1, solved))
                && last.wrapping_sub(first) == BLOCK as u64 - 1
                && self.are_neighbours(numbers, start)
            {
                let both =
                    u128::from(wins[(last / 64) as usize]) << 64 | u128::from(wins[(first / 64) as usize]);
                spread((both >> (first % 64)) as u64, out);
                return true;
            }
            out.iter_mut().zip(start..).all(|(out, lane)| {
                self.bit(numbers, lane, solved)
                    .map(|bit| *out = (wins[(bit / 64) as usize] >> (bit % 64) & 1) as i64)
                    .is_some()
            })
        })
    }

    fn wins_along(&self, &Stripe { first, pile, count, turn }: &Stripe, out: &mut Vec<u64>) -> bool {
        let (Some(board), (most, 1)) = (&self.board, self.axes[pile]) else { return false };
        let piles = || first.iter().zip(&self.axes);
        if piles().any(|(pile, axis)| !(0..=axis.0).contains(pile)) || count as i64 > most - first[pile] + 1 {
            return false;
        }
        let bit: u64 = piles().map(|(&pile, axis)| pile as u64 * axis.1).sum();
        let start = if self.has_turn { turn as usize * board.width } else { 0 } + (bit / 64) as usize;
        out.clear();
        out.resize(count.div_ceil(64), 0);
        bits::or_shifted(out, &board.wins[start..], -((bit % 64) as i64));
        out.iter_mut()
            .enumerate()
            .next_back()
            .into_iter()
            .for_each(|(index, word)| *word &= bits::up_to(count as i64 - 1, index));
        bit < board.rows as u64 * board.row_bits()
    }

    fn solved(&self) -> u64 {
        self.board.as_ref().map_or(0, |board| {
            board.rows as u64
                * board.layers.len() as u64
                * board.frame.sides[board.frame.sides.len() - 1] as u64
        })
    }
}

/// Writes each bit to a lane of its own, four at a time.
#[inline]
fn spread(word: u64, out: &mut [i64]) {
    const NIBBLES: [[i64; 4]; 16] = {
        let (mut nibbles, mut place) = ([[0; 4]; 16], 0);
        while place < 64 {
            nibbles[place / 4][place % 4] = ((place / 4) >> (place % 4) & 1) as i64;
            place += 1;
        }
        nibbles
    };
    for (place, lanes) in out.as_chunks_mut().0.iter_mut().enumerate() {
        *lanes = NIBBLES[(word >> (4 * place) & 15) as usize];
    }
}
