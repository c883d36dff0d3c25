//! Sets are equal, sorted and found by their members, however they are described.

use std::collections::BTreeSet;

use fastrand::Rng;
use pilewise_budget::Budget;
use pilewise_rules::{Evaluator, Fault, parse_value};

use crate::value;

/// The random sets differ below this, if at all.
const HORIZON: i64 = 40;

/// A set as it is typed, and its members below the horizon.
fn random_set(rng: &mut Rng, may_be_endless: bool) -> (String, BTreeSet<i64>) {
    let (mut items, mut members) = (Vec::new(), BTreeSet::new());
    for _ in 0..rng.u8(1..4) {
        let (first, step) = (rng.i64(1..4), rng.usize(1..4));
        let last = rng.i64(first..5);
        let (text, last) = match rng.u8(..if may_be_endless { 4 } else { 2 }) {
            0 => (first.to_string(), first),
            1 => (format!("{first}..{last} by {step}"), last),
            _ => (format!("{first}.. by {step}"), HORIZON),
        };
        items.push(format!("{{{text}}}"));
        members.extend((first..=last).step_by(step));
    }
    (format!("{{{}}}", items.join(", ")), members)
}

#[test]
fn random_sets_are_equal_just_when_their_members_are() {
    let (mut rng, mut described_differently) = (Rng::with_seed(1), 0);
    for round in 0..4000 {
        let is_finite = round % 2 == 0;
        let [(a, in_a), (b, in_b)] = [(); 2].map(|()| random_set(&mut rng, !is_finite));
        let mut claims = vec![
            format!("{a} == {b}"),
            format!("{a} in ({{0}}, {b})"),
            format!("(1, {a}) in ((2, {a}), (1, {b}))"),
            format!("multisets(2, {a}) == multisets(2, {b})"),
        ];
        if is_finite {
            claims.extend([
                format!("(1, {a}) in {{(0, {a}), (1, {b}), (1, 0..9)}}"),
                format!("size({{(1, {a}), (1, {b})}}) == 1"),
                format!("(1, tuples(2, {a})) in {{(1, tuples(2, {b}))}}"),
                format!("((1, {a}), (1, {b})) in multisets(2, {{(1, {b})}})"),
            ]);
            let least = if in_a <= in_b { &a } else { &b };
            assert_eq!(value(&format!("{{(1, {a}), (1, {b})}}[1] == (1, {least})")), "true", "{a}, {b}");
        }
        for claim in claims {
            assert_eq!(value(&claim), (in_a == in_b).to_string(), "{claim}");
        }
        described_differently += usize::from(in_a == in_b && value(&a) != value(&b));
    }
    assert!(described_differently > 100, "only {described_differently}");
}

#[test]
fn huge_and_endless_sets_are_compared_without_a_walk() {
    for (claim, expected) in [
        ("{0..10^30 by 2, 1..10^30 by 2} == 0..10^30", "true"),
        ("{1..10^30, 10^40} == 1..10^30", "false"),
        ("{1..10^30, 10^30 + 2..} == 1..", "false"),
        ("{7, primes} == primes", "true"),
        ("{10^30, primes} == primes", "false"),
        ("squares == powers(4)", "false"),
        ("tuples(1, 1..3) == multisets(1, {1, 2, 3})", "true"),
        ("(1, primes) in {(1, 2..10^30), (1, primes), (1, 2..)}", "true"),
        ("size({(1, 1..10^30), (1, 1..10^30 + 1), (1, 1..), (1, multiples(1))})", "3"),
        ("(1, 1..2) in {(1, (1, 2))}", "true"),
        ("(1, 1..2)[2] in partitions(3)", "true"),
    ] {
        assert_eq!(value(claim), expected, "{claim}");
    }
}

#[test]
fn what_no_argument_decides_is_not_known() {
    for claim in ["{powers(2), powers(4)} == powers(2)", "(1, {1, (2..)}) in {(1, 1..)}"] {
        let found = Evaluator::new(&Budget::ample()).value(&parse_value(claim).unwrap());
        assert!(matches!(found, Err(Fault::Unknown(_))), "{claim}: {found:?}");
    }
}
