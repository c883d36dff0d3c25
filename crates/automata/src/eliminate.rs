//! Removes a quantifier by algebra where that is exact, which saves a track and a determinisation.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::{Formula, Linear, Var};

/// Caps on how much a formula may grow for the sake of one quantifier.
const MOST_BOUND_PAIRS: usize = 16;
const MOST_COPIED_SIZE: usize = 2000;

pub(crate) fn exists(var: Var, body: Formula) -> Formula {
    if let Formula::Or(parts) = body {
        return Formula::or(parts.into_iter().map(|part| exists(var, part)));
    }
    let (inside, mut outside): (Vec<_>, Vec<_>) =
        body.conjuncts().iter().cloned().partition(|part| part.free_vars().contains(&var));
    let solved =
        by_equation(var, &inside).or_else(|| by_bounds(var, &inside)).or_else(|| by_cases(var, &inside));
    outside.push(solved.unwrap_or_else(|| Formula::Exists(var, Box::new(Formula::and(inside)))));
    Formula::and(outside)
}

/// Uses an equation c·var = t among the parts.
fn by_equation(var: Var, parts: &[Formula]) -> Option<Formula> {
    let equations =
        parts.iter().filter_map(|part| if let Formula::Zero(term) = part { Some(term) } else { None });
    let equation = equations.min_by_key(|term| term.coefficient(var).abs())?;
    let coefficient = equation.coefficient(var);
    let (factor, multiple) = (coefficient.abs(), equation.without(var) * -coefficient.signum());
    let whole = Formula::and(parts.iter().cloned());
    if factor.is_one() {
        return Some(whole.substitute(&|other| (other == var).then(|| multiple.clone())));
    }
    Some(Formula::and([scaled(&whole, var, &factor, &multiple)?, Formula::divides(factor, multiple)]))
}

/// `formula` with `multiple / factor` for `var`, each atom being multiplied through by `factor`.
fn scaled(formula: &Formula, var: Var, factor: &BigInt, multiple: &Linear) -> Option<Formula> {
    let term = |old: &Linear| old.without(var) * factor.clone() + multiple.clone() * old.coefficient(var);
    let all = |parts: &[Formula]| -> Option<Vec<_>> {
        parts.iter().map(|part| scaled(part, var, factor, multiple)).collect()
    };
    Some(match formula {
        _ if !formula.free_vars().contains(&var) => formula.clone(),
        Formula::AtMostZero(old) => Formula::at_most_zero(term(old)),
        Formula::Zero(old) => Formula::zero(term(old)),
        Formula::Divides(modulus, old) => Formula::divides(modulus * factor, term(old)),
        Formula::Not(inner) => !scaled(inner, var, factor, multiple)?,
        Formula::And(parts) => Formula::and(all(parts)?),
        Formula::Or(parts) => Formula::or(all(parts)?),
        Formula::Bool(_) | Formula::Holds(..) | Formula::Exists(..) => return None,
    })
}

/// Fourier–Motzkin, which is exact over the integers when each pair of bounds has a unit coefficient.
fn by_bounds(var: Var, parts: &[Formula]) -> Option<Formula> {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for part in parts {
        let Formula::AtMostZero(term) = part else { return None };
        let coefficient = term.coefficient(var);
        if coefficient.is_negative() { &mut lower } else { &mut upper }.push((coefficient.abs(), term));
    }
    let all_unit = |bounds: &[(BigInt, &Linear)]| bounds.iter().all(|(coefficient, _)| coefficient.is_one());
    if lower.len() * upper.len() > MOST_BOUND_PAIRS || !(all_unit(&lower) || all_unit(&upper)) {
        return None;
    }
    Some(Formula::and(lower.iter().flat_map(|(down, low)| {
        upper.iter().map(|(up, high)| {
            Formula::at_most_zero((*low).clone() * up.clone() + (*high).clone() * down.clone())
        })
    })))
}

/// Splits on a disjunction each of whose cases has an equation for `var`.
fn by_cases(var: Var, parts: &[Formula]) -> Option<Formula> {
    let settles = |case: &Formula| {
        case.conjuncts()
            .iter()
            .any(|part| matches!(part, Formula::Zero(term) if !term.coefficient(var).is_zero()))
    };
    let (index, cases) = parts.iter().enumerate().find_map(|(index, part)| match part {
        Formula::Or(cases) if cases.iter().all(settles) => Some((index, cases)),
        _ => None,
    })?;
    let rest = Formula::and(parts[..index].iter().chain(&parts[index + 1..]).cloned());
    (rest.size() * cases.len() <= MOST_COPIED_SIZE).then(|| {
        Formula::or(cases.iter().map(|case| exists(var, Formula::and([case.clone(), rest.clone()]))))
    })
}
