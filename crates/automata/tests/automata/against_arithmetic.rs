//! An automaton accepts just the tuples that satisfy its formula.

use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use pilewise_automata::{Dfa, Failure, Formula, Linear, Numeration, Var};
use pilewise_budget::{Budget, Stop};

use crate::random::{formula, naturals, numerations};

fn compile(formula: &Formula, tracks: usize, numeration: Numeration) -> Dfa {
    Dfa::compile(formula, tracks, numeration, &Budget::ample()).unwrap()
}

fn var(index: usize) -> Linear {
    Var(index).into()
}

#[test]
fn digits_are_greedy_and_read_back() {
    for numeration in numerations() {
        for number in (0..500u32).map(BigUint::from).chain([BigUint::from(10u8).pow(40)]) {
            let digits = numeration.digits(&number);
            assert_eq!(numeration.value(&digits), number);
            assert!(digits.windows(2).all(|pair| numeration.may_follow(pair[1].into(), pair[0].into())));
        }
    }
}

#[test]
fn comparisons_hold_near_their_boundary_at_every_size() {
    let mut rng = Rng::with_seed(1);
    for numeration in numerations() {
        for _ in 0..12 {
            let (p, q, c) = (rng.i64(1..5), rng.i64(1..5), rng.i64(-30..30));
            let term = Linear::weighted(&[p, -q]);
            let (at_most, equal) =
                (compile(&term.at_most(c), 2, numeration), compile(&term.equals(c), 2, numeration));
            for _ in 0..200 {
                let bits = rng.u32(1..40);
                let x = rng.i64(0..1 << bits);
                let y = ((p * x - c) / q + rng.i64(-2..=2)).max(0);
                assert_eq!(at_most.accepts(&naturals(&[x, y])), p * x - q * y <= c, "{numeration}");
                assert_eq!(equal.accepts(&naturals(&[x, y])), p * x - q * y == c, "{numeration}");
            }
        }
    }
}

#[test]
fn random_formulas_agree_with_their_plain_reading() {
    let (mut rng, mut compiled) = (Rng::with_seed(2), 0);
    for numeration in numerations() {
        for _ in 0..40 {
            let (formula, truth) = formula(&mut rng, 2, 3, 2);
            let dfa = match Dfa::compile(&formula, 2, numeration, &Budget::ample().with_work(5_000_000)) {
                Err(Failure::Stop(Stop::Work)) => continue,
                other => other.unwrap(),
            };
            compiled += 1;
            for _ in 0..100 {
                let point = [rng.i64(0..25), rng.i64(0..25)];
                assert_eq!(
                    dfa.accepts(&naturals(&point)),
                    truth(&point),
                    "{formula:?} at {point:?} in {numeration}"
                );
            }
            assert!(dfa.witness().is_none_or(|witness| dfa.accepts(&witness)));
            assert_eq!(dfa.witness().is_none(), dfa.is_empty());
        }
    }
    assert!(compiled > 250, "{compiled}");
}

#[test]
fn equal_sets_have_equal_automata() {
    for numeration in numerations() {
        let odd = compile(&!Formula::divides(2, var(0)), 1, numeration);
        let doubled = Formula::Exists(Var(1), Box::new(var(0).equals(var(1) * 2 + 1)));
        assert_eq!(compile(&doubled, 1, numeration), odd);
        assert_eq!(compile(&!Formula::accepted(Arc::new(odd.clone()), [var(0) + 3]), 1, numeration), odd);
        assert_ne!(compile(&Formula::divides(2, var(0)), 1, numeration), odd);
    }
}

#[test]
fn large_constants_are_exact() {
    let big = 1_000_000_007;
    for numeration in [Numeration::BINARY, Numeration::ZECKENDORF] {
        let dfa = compile(&var(0).at_most(big), 1, numeration);
        for x in [0, big / 2, big - 1, big, big + 1, 3 * big] {
            assert_eq!(dfa.accepts(&naturals(&[x])), x <= big);
        }
    }
}

#[test]
fn predicates_are_read_in_their_own_numerations() {
    let members = |formula: Formula, numeration| {
        let dfa = compile(&formula, 1, numeration);
        (0..100).filter(|&n| dfa.accepts(&naturals(&[n]))).collect::<Vec<_>>()
    };
    let base = |k| Numeration::base(k).unwrap();
    assert_eq!(members(Formula::power(4, var(0)), base(8)), [1, 4, 16, 64]);
    assert_eq!(members(Formula::power(3, var(0) - 1), base(9)), [2, 4, 10, 28, 82]);
    assert_eq!(
        members(Formula::fibonacci(var(0)), Numeration::ZECKENDORF),
        [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
    );
    let carry_free = (0..100).filter(|n| n ^ (2 * n) == 3 * n).collect::<Vec<_>>();
    assert_eq!(members(Formula::xor_is_zero([var(0), var(0) * 2, var(0) * 3]), base(4)), carry_free);
    let wrong = Dfa::compile(&Formula::power(2, var(0)), 1, base(3), &Budget::ample());
    assert_eq!(wrong, Err(Failure::WrongNumeration));
}

#[test]
fn substitution_captures_no_variable() {
    let above_a_power =
        Formula::exists(Var(1), Formula::and([Formula::power(2, var(1)), var(1).below(var(0))]));
    let dfa = compile(&above_a_power.at(&[var(1)]), 2, Numeration::BINARY);
    assert_eq!(dfa.witness(), Some(naturals(&[0, 2])));
}
