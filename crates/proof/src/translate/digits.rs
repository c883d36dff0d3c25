//! Numbers that only the digits of one numeration tell: ⌊kα⌋, some square roots, and the places in use.

use std::sync::Arc;

use pilewise_automata::{Alphabet, Dfa, Failure, Formula, Linear, Numeration, State};
use pilewise_budget::Budget;
use pilewise_rules::{Arith, Builtin, Expr, ExprKind, Int};

use super::Translator;
use crate::Result;

/// The greatest t for which roots of t² + 4 are read.
const GREATEST_T: u32 = 9;

impl Translator<'_> {
    /// `None` for any other call.
    pub(super) fn by_digits(&mut self, builtin: Builtin, arguments: &[Expr]) -> Result<Option<Linear>> {
        let Some((last, others)) = arguments.split_last() else { return Ok(None) };
        let constants: Option<Vec<u32>> =
            others.iter().map(|other| other.as_int()?.to_u64()?.try_into().ok()).collect();
        match (builtin, constants.as_deref()) {
            (Builtin::Isqrt, Some([])) => self.root_of_square(last),
            (Builtin::Beatty, Some(&[t])) => {
                let k = self.number(last)?;
                self.either(k.at_least(0), |this| this.beatty(t, &k), |_| Ok(0.into())).map(Some)
            }
            (Builtin::LowestPlace | Builtin::HighestPlace, Some(&[a, b])) => {
                let numeration = Numeration::new(a, b).ok_or(Failure::TooLarge)?;
                let places = end_places(numeration, builtin == Builtin::LowestPlace, self.budget)?;
                let number = self.number(last)?;
                let place = |this: &mut Self| {
                    this.introduce(|_, place| Ok(Formula::accepted(places, [number.clone(), place])))
                };
                self.either(number.at_least(0), place, |_| Ok(0.into())).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `k` must not be negative.
    fn beatty(&mut self, t: u32, k: &Linear) -> Result<Linear> {
        let pairs = beatty_pairs(t, self.budget)?;
        self.introduce(|_, floor| Ok(Formula::accepted(pairs, [floor.clone(), k.clone() * t + floor])))
    }

    /// `dividend / 2`, where that is ⌊kα⌋ in the rule language: `(isqrt((t² + 4)*k^2) + (2 − t)*k) / 2`.
    /// Read as a whole, it takes fewer tracks than its parts do.
    pub(super) fn spelt_beatty(&mut self, dividend: &Expr) -> Result<Option<Linear>> {
        let (root, multiple, mut weight) = match &dividend.kind {
            ExprKind::Arith(Arith::Add, multiple, root) => (root, multiple, Int::ONE),
            ExprKind::Arith(Arith::Sub, root, multiple) => (root, multiple, Int::new(-1)),
            _ => return Ok(None),
        };
        let ExprKind::Call(Builtin::Isqrt, square) = &root.kind else { return Ok(None) };
        let (mut factor, mut sides) = (Int::ONE, Vec::new());
        factorise(multiple, &mut weight, &mut sides);
        let &[k] = sides.as_slice() else { return Ok(None) };
        square.iter().for_each(|square| factorise(square, &mut factor, &mut sides));
        let squares_to_k = |x: &Expr| k.is_same(x) || k.is_same(&Expr::call(Builtin::Abs, vec![x.clone()]));
        let fits = |t: &u32| factor == Int::from(t * t + 4) && weight == Int::new(2 - i64::from(*t));
        let (&[_, x, same], Some(t)) = (sides.as_slice(), (1..=GREATEST_T).find(fits)) else {
            return Ok(None);
        };
        if !x.is_same(same) || !squares_to_k(x) {
            return Ok(None);
        }
        let k = self.number(k)?;
        let below_zero = |this: &mut Self| Ok(this.beatty(t, &-k.clone())? + k.clone() * weight.to_big());
        self.either(k.at_least(0), |this| this.beatty(t, &k), below_zero).map(Some)
    }

    /// `isqrt(c*x^2)`, where 4c = m²(t² + 4). With k = m·|x|, the root is kα + k(t − 2) / 2, and the second part is whole.
    fn root_of_square(&mut self, square: &Expr) -> Result<Option<Linear>> {
        let (mut factor, mut sides) = (Int::ONE, Vec::new());
        factorise(square, &mut factor, &mut sides);
        let multiple = |t: u32| {
            let (ratio, rest) = (&factor * 4).div_mod(&Int::from(t * t + 4))?;
            let m = Some(ratio).filter(|ratio| rest.is_zero() && ratio.is_positive())?.isqrt();
            (&m * &m * i64::from(t * t + 4) == &factor * 4).then(|| (t, m.to_big()))
        };
        let ([x, same], Some((t, m))) = (sides.as_slice(), (1..=GREATEST_T).find_map(multiple)) else {
            return Ok(None);
        };
        if !x.is_same(same) {
            return Ok(None);
        }
        let size = self.number(&Expr::call(Builtin::Abs, vec![Expr::clone(x)]))?;
        let (pairs, whole) = (beatty_pairs(t, self.budget)?, &m * (i64::from(t) - 2) / 2);
        // The relation is compiled alone, which keeps its working tracks out of the formula around it.
        let [k, root] = [0, 1].map(|track| Linear::from(pilewise_automata::Var(track)));
        let floor = root - k.clone() * whole;
        let relation = Formula::accepted(pairs.clone(), [floor.clone(), k * (m * t) + floor]);
        let roots = Dfa::compile(&relation, 2, pairs.numeration(), self.budget)?;
        self.introduce(|_, root| Ok(Formula::accepted(roots.into(), [size, root]))).map(Some)
    }
}

/// Multiplies `factor` by the constants of a product, and adds its other factors to `sides`.
fn factorise<'a>(product: &'a Expr, factor: &mut Int, sides: &mut Vec<&'a Expr>) {
    match (&product.kind, product.as_int()) {
        (_, Some(constant)) => *factor = constant * &*factor,
        (ExprKind::Arith(Arith::Mul, left, right), _) => {
            [left, right].into_iter().for_each(|part| factorise(part, factor, sides))
        }
        (ExprKind::Arith(Arith::Pow, base, power), _) if power.as_int() == Some(&Int::new(2)) => {
            sides.extend([&**base; 2])
        }
        _ => sides.push(product),
    }
}

const REJECTED: State = State::MAX;

/// The pairs (⌊kα⌋, ⌊kα⌋ + tk). By Fraenkel's theorem, in the numeration with U(i+1) = t·U(i) + U(i−1)
/// the first numbers are those that end in an even number of zeros, and the second has one zero more.
fn beatty_pairs(t: u32, budget: &Budget) -> Result<Arc<Dfa>, Failure> {
    let alphabet = Alphabet::new(Numeration::new(t, 1).ok_or(Failure::TooLarge)?, 2)?;
    // A state holds the digit that the first track owes, and whether it has ended in an odd run of zeros.
    let step = |state: State, letter| {
        let (first, second) = (alphabet.digit(letter, 0) as State, alphabet.digit(letter, 1) as State);
        if state / 2 != first {
            REJECTED
        } else {
            2 * second + State::from(first == 0 && state.is_multiple_of(2))
        }
    };
    Ok(Dfa::from_steps(alphabet, step, |state| state == 0, budget)?.into())
}

/// The pairs of a number and its lowest, or highest, place in use.
fn end_places(numeration: Numeration, lowest: bool, budget: &Budget) -> Result<Arc<Dfa>, Failure> {
    let alphabet = Alphabet::new(numeration, 2)?;
    // State 0 is the start, 1 comes after a digit with no mark yet, and 2 after the mark.
    let step = |state, letter| match (state, alphabet.digit(letter, 0), alphabet.digit(letter, 1)) {
        (0 | 1, _, 0) if lowest => 1,
        (0 | 1, 1.., 1) | (2, 0, 0) => 2,
        (2, _, 0) if !lowest => 2,
        _ => REJECTED,
    };
    Ok(Dfa::from_steps(alphabet, step, |state| state == 0 || state == 2, budget)?.into())
}
