//! Random formulas, each with a plain reading to hold it against.

use fastrand::Rng;
use num_bigint::BigUint;
use pilewise_automata::{Formula, Linear, Numeration, Var};

pub type Truth = Box<dyn Fn(&[i64]) -> bool>;

pub fn numerations() -> Vec<Numeration> {
    let recurrences = [(2, 0), (3, 0), (4, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];
    recurrences.into_iter().map(|(a, b)| Numeration::new(a, b).unwrap()).collect()
}

pub fn naturals(numbers: &[i64]) -> Vec<BigUint> {
    numbers.iter().map(|&number| BigUint::try_from(number).unwrap()).collect()
}

/// A formula over the first `vars` variables, with up to `quantifiers` more bound inside it.
pub fn formula(rng: &mut Rng, vars: usize, depth: u32, quantifiers: u32) -> (Formula, Truth) {
    let kind = if depth == 0 { rng.u32(0..3) } else { rng.u32(2..6 + 2 * quantifiers.min(1)) };
    if kind < 3 {
        let weights: Vec<_> = (0..vars).map(|_| rng.i64(-2..=2)).collect();
        let (constant, modulus) = (rng.i64(-9..=9), rng.i64(2..5));
        let term = Linear::weighted(&weights) + constant;
        let value = move |x: &[i64]| weights.iter().zip(x).map(|(w, x)| w * x).sum::<i64>() + constant;
        return match kind {
            0 => (term.equals(0), Box::new(move |x| value(x) == 0)),
            1 => (Formula::divides(modulus, term), Box::new(move |x| value(x) % modulus == 0)),
            _ => (term.at_most(0), Box::new(move |x| value(x) <= 0)),
        };
    }
    if kind >= 6 {
        let (body, truth) = formula(rng, vars + 1, depth - 1, quantifiers - 1);
        let (bound, low) = (Linear::from(Var(vars)), rng.i64(-6..3));
        let body = Formula::and([bound.at_least(low), bound.at_most(Linear::from(Var(0)) + 4), body]);
        let truth = move |x: &[i64]| (low..=x[0] + 4).any(|y| truth(&[x, &[y]].concat()));
        return (Formula::exists(Var(vars), body), Box::new(truth));
    }
    let (left, l) = formula(rng, vars, depth - 1, quantifiers);
    let (right, r) = formula(rng, vars, depth - 1, quantifiers);
    match kind {
        3 => (Formula::and([left, right]), Box::new(move |x| l(x) && r(x))),
        4 => (Formula::or([left, right]), Box::new(move |x| l(x) || r(x))),
        _ => (!left, Box::new(move |x| !l(x))),
    }
}
