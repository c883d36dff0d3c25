//! The kernels at every vector level, and with helpers, against the plain solver.

use super::*;
use crate::solvers::Sliding;

fn plain(game: &HeapGame, count: usize) -> Values {
    let budget = Budget::ample();
    let mut values = Values::new(&budget).unwrap();
    values.push(0).unwrap();
    Sliding::new(game, &values, &budget).unwrap().extend(game, &mut values, count, &budget).unwrap();
    values
}

/// Returns the values, and how many were solved in blocks. Blocks are set up whenever they can
/// be, so that rare heaps often fall inside them.
fn eager(game: &HeapGame, count: usize, level: Level, threads: usize) -> (Values, usize) {
    let budget = Budget::ample().with_threads(threads);
    let mut values = Values::new(&budget).unwrap();
    values.push(0).unwrap();
    let mut solver = RareValues::new(game, level);
    let mut in_blocks = 0;
    while values.len() < count {
        let before = values.len();
        solver.rent = if before.is_multiple_of(64) { u64::MAX / 2 } else { 0 };
        let step = if solver.blocks.is_some() { 8 * BLOCK } else { 1 };
        solver.extend(game, &mut values, before + step, &budget).unwrap();
        in_blocks += if solver.blocks.is_some() { values.len() - before } else { 0 };
    }
    (values, in_blocks)
}

#[test]
fn every_level_and_thread_count_gives_the_plain_values() {
    let mut random = fastrand::Rng::with_seed(5);
    let known: [&[u8]; _] = [&[0, 6], &[0, 1, 0, 4], &[0, 3, 5, 4], &[0, 3, 7, 6], &[0, 1, 6], &[0, 0, 0, 7]];
    let mut games: Vec<HeapGame> = known.into_iter().map(HeapGame::octal).collect();
    games.push(HeapGame { unequal: true, ..HeapGame::octal(&[4]) });
    for _ in 0..24 {
        let mut digits: Vec<u8> = (0..random.usize(2..6)).map(|_| random.u8(..8)).collect();
        digits[0] &= 4 * u8::from(random.u8(..4) == 0);
        digits[1] |= 4 * u8::from(digits.iter().all(|digit| digit & 4 == 0));
        games.push(HeapGame { unequal: random.u8(..4) == 0, ..HeapGame::octal(&digits) });
    }
    let mut in_blocks = 0;
    for (number, game) in games.iter().enumerate() {
        let count = if number < known.len() + 1 { 9000 } else { 3000 };
        let expected = plain(game, count);
        for (level, threads) in [(Level::baseline(), 1), (Level::new(), 1), (Level::new(), 3)] {
            let (values, blocked) = eager(game, count, level, threads);
            let wrong = (0..count).find(|&heap| values.get(heap) != expected.get(heap));
            assert_eq!(wrong, None, "{game:?} at {level:?} on {threads} threads");
            in_blocks += blocked;
        }
    }
    assert!(in_blocks > 100_000, "only {in_blocks} heaps were solved in blocks");
}

#[test]
fn the_kernels_give_way_when_a_value_passes_two_bytes() {
    let budget = Budget::ample();
    let game = HeapGame::octal(&[0, 7, 7]);
    let mut values = Values::new(&budget).unwrap();
    values.append(&[0, 1, 1 << 16]).unwrap();
    RareValues::new(&game, Level::new()).extend(&game, &mut values, 10, &budget).unwrap();
    assert_eq!(values.len(), 3);
    let mut sequence = crate::Sequence::from_values(game, values);
    sequence.extend(5, &budget).unwrap();
    // Heap 3 has the options 2^16, 1 and 0; heap 4 has 2, 2^16, 2^16 + 1 and 0.
    assert_eq!((sequence.get(3), sequence.get(4)), (Some(2), Some(1)));
}
