//! No proof may come too early, whenever it is tried, and each must give the least period.

use fastrand::Rng;
use pilewise_budget::Budget;
use pilewise_heaps::{HeapGame, Outcomes, Period, Sequence};

use crate::naive;

/// The least period of the second half, and the least heap from which it holds.
fn spotted<T: PartialEq>(terms: &[T]) -> Option<Period> {
    let holds = |period: usize, heap: usize| terms[heap] == terms[heap + period];
    let half = terms.len() / 2;
    let period =
        (1..half / 2).find(|&period| (half..terms.len() - period).all(|heap| holds(period, heap)))?;
    let preperiod = (0..half).rfind(|&heap| !holds(period, heap)).map_or(0, |heap| heap + 1);
    Some(Period { preperiod: preperiod as u64, period: period as u64 })
}

#[test]
fn proofs_at_every_prefix_of_every_small_code() {
    let budget = Budget::ample();
    let mut proved = 0;
    for code in 0..2048u32 {
        let digits = [code >> 7 & 4, code >> 6 & 7, code >> 3 & 7, code & 7].map(|digit| digit as u8);
        let game = HeapGame { unequal: code >= 1024, ..HeapGame::octal(&digits) };
        let mut sequence = Sequence::new(game.clone(), &budget).unwrap();
        let proof = (1..220).find_map(|count| {
            sequence.extend(count, &budget).unwrap();
            sequence.try_proof(&budget).unwrap()
        });
        if let Some(period) = proof {
            assert_eq!(spotted(&naive::grundy(&game, 600)), Some(period), "{game:?}");
            proved += 1;
        }
    }
    assert!(proved > 500, "only {proved} periods were proved");
}

#[test]
fn published_periods() {
    let budget = Budget::ample();
    let cases: [(&[u8], u64, u64); _] = [
        (&[4], 1, 2),
        (&[0, 4], 54, 34),
        (&[0, 1, 3, 7], 52, 34),
        (&[0, 4, 5], 498, 20),
        (&[0, 1, 5, 6], 3479, 349),
        (&[0, 1, 6, 5], 5181, 1550),
        (&[0, 1, 6], 105_351, 149_459),
        (&[0, 5, 6], 326_640, 144),
    ];
    for (digits, preperiod, period) in cases {
        let mut sequence = Sequence::new(HeapGame::octal(digits), &budget).unwrap();
        sequence.extend(u64::MAX, &budget).unwrap();
        assert_eq!(sequence.period(), Some(Period { preperiod, period }), "{digits:?}");
    }
}

#[test]
fn periods_of_games_that_never_split() {
    let budget = Budget::ample();
    let mut random = Rng::with_seed(4);
    for round in 0..300 {
        let most = [8, 25, 130][round % 3];
        let mut game = HeapGame::subtraction(naive::amounts(&mut random, 3, most, 3));
        if round % 4 == 0 {
            game.leave_none = naive::amounts(&mut random, 3, most, 1);
        }
        let mut sequence = Sequence::new(game.clone(), &budget).unwrap();
        sequence.extend(u64::MAX, &budget).unwrap();
        let expected = spotted(&naive::grundy(&game, 5 * sequence.solved() as usize));
        assert_eq!(sequence.period(), expected, "{game:?}");

        let misere = random.bool();
        let mut outcomes = Outcomes::new(game.clone(), misere, &budget).unwrap();
        outcomes.extend(u64::MAX, &budget).unwrap();
        let expected = spotted(&naive::losing(&game, misere, 5 * outcomes.solved() as usize));
        assert_eq!(outcomes.period(), expected, "{game:?}, misère {misere}");
    }
}
