//! Values and outcomes, however the work is cut up.

use fastrand::Rng;
use pilewise_budget::{Budget, Limits, Stop, SystemHost};
use pilewise_heaps::{Amounts, HeapGame, Outcomes, Sequence};

use crate::naive;

/// Runs `work` under small allowances that grow, as the planner does.
fn in_instalments(mut work: impl FnMut(&Budget) -> Result<(), Stop>) {
    let mut allowance = 100;
    while let Err(stop) = work(&Budget::ample().with_work(allowance)) {
        assert_eq!(stop, Stop::Work);
        allowance += allowance / 4;
    }
}

fn check_values(game: &HeapGame, count: usize) {
    let mut sequence = Sequence::new(game.clone(), &Budget::ample()).unwrap();
    in_instalments(|budget| sequence.extend(count as u64, budget));
    for (heap, value) in (0..).zip(naive::grundy(game, count)) {
        assert_eq!(sequence.get(heap), Some(value), "heap {heap} of {game:?}");
    }
}

fn check_outcomes(game: &HeapGame, misere: bool, count: usize) {
    let mut outcomes = Outcomes::new(game.clone(), misere, &Budget::ample()).unwrap();
    in_instalments(|budget| outcomes.extend(count as u64, budget));
    let expected = naive::losing(game, misere, count);
    for (heap, &loses) in (0..).zip(&expected) {
        assert_eq!(outcomes.loses(heap), Some(loses), "heap {heap} of {game:?}, misère {misere}");
    }
}

#[test]
fn games_that_never_split() {
    let mut random = Rng::with_seed(1);
    for _ in 0..60 {
        let game = naive::unsplit_game(&mut random);
        check_values(&game, 8000);
        check_outcomes(&game, random.bool(), 8000);
    }
}

#[test]
fn games_that_split() {
    let mut random = Rng::with_seed(2);
    for round in 0..40 {
        let (most, length, count) = [(4, 1, 2500), (300, 2, 1500), (30, 120, 400)][round % 3];
        let mut some = || naive::amounts(&mut random, 2, most, length);
        let (leave_none, leave_one, leave_two) = (some(), some(), some());
        check_values(
            &HeapGame { leave_none, leave_one, leave_two, unequal: round % 4 == 0, horizon: None },
            count,
        );
    }
}

#[test]
fn officers_sum_as_the_definition_gives() {
    for threads in [1, 2] {
        let budget = Budget::ample().with_threads(threads);
        let mut sequence = Sequence::new(HeapGame::octal(&[0, 6]), &budget).unwrap();
        sequence.extend(1 << 15, &budget).unwrap();
        assert_eq!((0..1 << 15).map(|heap| sequence.get(heap).unwrap()).sum::<u32>(), 3_298_833);
    }
}

#[test]
fn the_sieve_spans_blocks() {
    for misere in [false, true] {
        check_outcomes(&naive::squares(120_000), misere, 120_000);
    }
    // More amounts than losing heaps, and a long run beside them.
    let mut runs: Vec<_> = naive::amounts(&mut Rng::with_seed(3), 1500, 70_000, 2).runs().to_vec();
    runs.push((1, 190));
    check_outcomes(&HeapGame::subtraction(Amounts::from_runs(runs)), false, 100_000);
}

#[test]
fn amounts_of_mostly_one_parity() {
    let is_prime = |number: &u64| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    let mut random = Rng::with_seed(9);
    let mut sets: Vec<Vec<u64>> =
        vec![(2..14_000).filter(is_prime).collect(), (1..120).map(|root| root * root).collect()];
    for parity in [0, 1, 1] {
        let most = (0..300).map(|_| 2 * random.u64(1..1500) + parity).collect::<Vec<_>>();
        sets.push([most, vec![random.u64(1..200), random.u64(1..200)]].concat());
    }
    for amounts in sets {
        // A far amount keeps the game from the solver for amounts close together.
        let game = HeapGame::subtraction(amounts.into_iter().chain([1 << 20]).collect());
        check_values(&game, 14_000);
        check_outcomes(&game, random.bool(), 14_000);
    }
}

#[test]
fn endless_amounts_stop_at_the_horizon_and_go_on_from_it() {
    let budget = Budget::ample();
    let mut sequence = Sequence::new(naive::squares(2000), &budget).unwrap();
    sequence.extend(5000, &budget).unwrap();
    assert_eq!((sequence.solved(), sequence.period(), sequence.get(2000)), (2000, None, None));
    sequence.see_further(naive::squares(5000));
    sequence.extend(5000, &budget).unwrap();
    let values: Vec<u32> = (0..5000).map(|heap| sequence.get(heap).unwrap()).collect();
    assert_eq!(values, naive::grundy(&naive::squares(5000), 5000));
}

#[test]
fn values_may_pass_two_bytes() {
    let budget = Budget::ample();
    let game = HeapGame::subtraction(Amounts::from_runs(vec![(1, 70_000)]));
    let mut sequence = Sequence::new(game, &budget).unwrap();
    sequence.extend(u64::MAX, &budget).unwrap();
    assert!((0..300_000).all(|heap| sequence.get(heap) == Some(heap as u32 % 70_001)));
}

#[test]
fn a_byte_a_heap_is_enough_for_small_values() {
    let limits = Limits { seconds: None, bytes: 1 << 20, threads: 1 };
    let budget = Budget::new(limits, std::sync::Arc::new(SystemHost::default()));
    let mut sequence =
        Sequence::new(HeapGame::subtraction([1, 1 << 40].into_iter().collect()), &budget).unwrap();
    assert_eq!(sequence.extend(u64::MAX, &budget), Err(Stop::Memory));
    assert!(sequence.solved() > 800_000);
    assert_eq!(sequence.get(799_999), Some(1));
}
