//! The kernels at every vector level, and with helpers, against the plain solver.

use pilewise_budget::{Limits, SystemHost};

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

/// Made-up tables reach what small games don't: values of two bytes, a bound far above the values,
/// and values that only one split has.
#[test]
fn batches_and_single_heaps_go_on_from_any_table_as_the_plain_solver_does() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..60 {
        let mut amounts = |count| {
            let mut some = |_| if random.u8(..5) == 0 { random.u64(1..4000) } else { random.u64(1..6) };
            (0..count).map(&mut some).collect::<crate::Amounts>()
        };
        let game = HeapGame {
            leave_none: amounts(2),
            leave_one: if round % 8 == 7 { (1..200).collect() } else { amounts(round % 3) },
            leave_two: if round % 7 == 0 { [0].into_iter().collect() } else { amounts(1 + round % 4) },
            unequal: round % 5 < 2,
            horizon: None,
        };
        let greatest = [3, 60, 255, 300, 1023][random.usize(..5)];
        let mut table: Vec<u32> = (0..random.usize(1024..4000)).map(|_| random.u32(..=greatest)).collect();
        table[0] = 0;
        let (count, ample) = (table.len() + 300, Budget::ample());
        let from_table = || {
            let mut values = Values::new(&ample).unwrap();
            values.append(&table).unwrap();
            values
        };
        let mut expected = from_table();
        Sliding::new(&game, &expected, &ample).unwrap().extend(&game, &mut expected, count, &ample).unwrap();

        let no_memory = Limits { bytes: 0, ..ample.limits() };
        let no_memory = Budget::new(no_memory, std::sync::Arc::new(SystemHost::default()));
        let ways =
            [(Level::baseline(), &ample), (Level::new(), &ample.with_threads(3)), (Level::new(), &no_memory)];
        let work = ways.map(|(level, budget)| {
            let (mut values, mut solver, budget) =
                (from_table(), RareValues::new(&game, level), budget.apart());
            solver.allow(if round % 2 == 0 { 0 } else { 511 });
            solver.extend(&game, &mut values, count, &budget).unwrap();
            let wrong = (0..count).find(|&heap| values.get(heap) != expected.get(heap));
            assert_eq!(wrong, None, "round {round}: {game:?} at {level:?} with {budget:?}");
            budget.spent()
        });
        assert_eq!(work[0], work[1], "round {round}: the work depends on the level or the threads");
    }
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
