//! Counts, sums and order statistics, against listing the solutions one by one.

use fastrand::Rng;
use num_bigint::BigUint;
use pilewise_automata::{Formula, Greatest, Linear, Numeration, Solutions, Var};
use pilewise_budget::Budget;

use crate::random::{formula, naturals, numerations};

const VARS: [Var; 2] = [Var(0), Var(1)];

fn solve(parts: impl IntoIterator<Item = Formula>, numeration: Numeration) -> Solutions {
    Solutions::new(&Formula::and(parts), &VARS, numeration, &Budget::ample()).unwrap()
}

#[test]
fn bounded_solutions_agree_with_a_list() {
    let (mut rng, budget, [x, y]) = (Rng::with_seed(3), Budget::ample(), VARS.map(Linear::from));
    for numeration in numerations() {
        for _ in 0..15 {
            let (formula, truth) = formula(&mut rng, 2, 2, 0);
            let (width, height) = (rng.i64(0..140), rng.i64(0..20));
            let solutions = solve([formula, x.at_most(width), y.at_most(height)], numeration);
            let grid = (0..=width).flat_map(|x| (0..=height).map(move |y| [x, y]));
            let all: Vec<_> = grid.filter(|point| truth(point)).map(|point| naturals(&point)).collect();
            assert_eq!(solutions.count(&budget), Ok(Some(all.len().into())));
            let sums = (0..2).map(|track| all.iter().map(|point| &point[track]).sum()).collect();
            assert_eq!(solutions.sums(&budget), Ok(Some(sums)));
            for index in [0, all.len() / 3, all.len()] {
                assert_eq!(solutions.nth(&index.into(), &budget), Ok(all.get(index).cloned()));
            }
            assert_eq!(
                solutions.greatest(2, &budget),
                Ok(all.last().cloned().map_or(Greatest::NoSolution, Greatest::Tuple))
            );
            assert_eq!(solutions.list(&budget), Ok(Some(all)));
        }
    }
}

#[test]
fn endless_solutions_keep_their_order() {
    let (budget, [x, y]) = (Budget::ample(), VARS.map(Linear::from));
    let huge = BigUint::from(10u8).pow(30);
    for numeration in numerations() {
        let line = solve([y.equals(x.clone() * 2 + 1)], numeration);
        assert_eq!(line.count(&budget), Ok(None));
        assert_eq!(line.sums(&budget), Ok(None));
        assert_eq!(line.greatest(2, &budget), Ok(Greatest::Unbounded));
        assert_eq!(line.nth(&huge, &budget), Ok(Some(vec![huge.clone(), &huge * 2u8 + 1u8])));

        // Only the column x = 5 is endless.
        let columns = solve([x.at_most(9), Formula::or([x.equals(5), y.at_most(1)])], numeration);
        assert_eq!(columns.nth(&1000u32.into(), &budget), Ok(Some(naturals(&[5, 990]))));
        assert_eq!(columns.greatest(2, &budget), Ok(Greatest::Tuple(naturals(&[9, 1]))));
        assert_eq!(columns.list(&budget), Ok(None));

        let triangle = solve([x.at_most(y.clone()), y.below(huge.clone())], numeration);
        assert_eq!(triangle.count(&budget), Ok(Some(&huge * (&huge + 1u8) / 2u8)));
    }
}
