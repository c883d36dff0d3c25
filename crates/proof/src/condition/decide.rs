//! Conditions as formulas that automata decide, for all sizes at once.

use std::cell::Cell;
use std::sync::Arc;

use num_bigint::BigInt;
use pilewise_automata::{Alphabet, Dfa, Failure, Formula, Linear, Numeration, State, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Compare, Int};

use super::{Condition, Family, Term};

/// Above every variable that a game's own formulas leave free.
const FIRST_BOUND_VAR: usize = 1 << 10;
/// A xor of values below this is spelt out case by case, which any numeration can read.
const SPELT_OUT_XOR: i64 = 16;

type Result<T = Formula> = std::result::Result<T, Failure>;

/// Translates conditions, with `Var(i)` for coordinate i.
pub struct Logic<'a> {
    budget: &'a Budget,
    next_var: Cell<usize>,
}

/// A shortest tuple of `vars` natural numbers for which `claim` fails, if there is one.
pub fn counterexample(
    claim: Formula,
    vars: usize,
    numeration: Numeration,
    budget: &Budget,
) -> Result<Option<Vec<Int>>> {
    let failures = Dfa::compile(&!claim, vars, numeration, budget)?;
    Ok(failures.witness().map(|point| point.into_iter().map(|number| BigInt::from(number).into()).collect()))
}

impl<'a> Logic<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, next_var: Cell::new(FIRST_BOUND_VAR) }
    }

    pub fn formula(&self, condition: &Condition) -> Result {
        let all =
            |parts: &[Condition]| parts.iter().map(|part| self.formula(part)).collect::<Result<Vec<_>>>();
        let signed = |formula: Formula, inside: bool| if inside { formula } else { !formula };
        Ok(match condition {
            Condition::Always(holds) => Formula::Bool(*holds),
            Condition::Compare(op, left, right) => self.with(&[left, right], &|sides| {
                let (left, right) = (&sides[0], sides[1].clone());
                Ok(match op {
                    Compare::Eq => left.equals(right),
                    Compare::Ne => !left.equals(right),
                    Compare::Lt => left.below(right),
                    Compare::Le => left.at_most(right),
                    Compare::Gt => left.above(right),
                    Compare::Ge => left.at_least(right),
                })
            })?,
            Condition::In(term, family, inside) => {
                signed(self.with(&[term], &|value| Ok(member(&value[0], family)))?, *inside)
            }
            Condition::At(terms, points, inside) => {
                let is_listed = self.with(&Vec::from_iter(terms), &|values| {
                    Ok(Formula::or(points.iter().map(|point| {
                        Formula::and(values.iter().zip(point).map(|(value, at)| value.equals(at.to_big())))
                    })))
                })?;
                signed(is_listed, *inside)
            }
            Condition::All(parts) => Formula::and(all(parts)?),
            Condition::Any(parts) => Formula::or(all(parts)?),
            Condition::If(parts) => {
                self.formula(&parts[0])?.choose(self.formula(&parts[1])?, self.formula(&parts[2])?)
            }
        })
    }

    /// What `claim` says about the values of `terms`.
    pub fn with(&self, terms: &[&Term], claim: &dyn Fn(&[Linear]) -> Result) -> Result {
        self.budget.spend(2000)?;
        let mut definitions = Vec::new();
        let values =
            terms.iter().map(|term| self.linear(term, &mut definitions)).collect::<Result<Vec<_>>>()?;
        let bind = |body, (_, var, definition)| Formula::exists(var, Formula::and([definition, body]));
        Ok(definitions.into_iter().rfold(claim(&values)?, bind))
    }

    /// Each part of `term` that is not linear gets a new variable, which its definition fixes.
    fn linear(&self, term: &Term, definitions: &mut Vec<(Term, Var, Formula)>) -> Result<Linear> {
        match term {
            Term::Number(number) => Ok(number.to_big().into()),
            Term::Coordinate(index) => Ok(Var(*index).into()),
            Term::Sum(parts, constant) => {
                parts.iter().try_fold(Linear::from(constant.to_big()), |sum, (weight, part)| {
                    Ok(sum + self.linear(part, definitions)? * weight.to_big())
                })
            }
            _ => {
                if let Some((_, var, _)) = definitions.iter().find(|(known, ..)| known == term) {
                    return Ok((*var).into());
                }
                let var = self.fresh();
                definitions.push((term.clone(), var, self.defining(term, &var.into())?));
                Ok(var.into())
            }
        }
    }

    fn fresh(&self) -> Var {
        Var(self.next_var.replace(self.next_var.get() + 1))
    }

    /// `term` has the value `result`.
    fn defining(&self, term: &Term, result: &Linear) -> Result {
        let is = |value: &Linear| result.equals(value.clone());
        let of = |operand: &Term, claim: &dyn Fn(&Linear) -> Formula| {
            self.with(&[operand], &|values| Ok(claim(&values[0])))
        };
        let is_remainder =
            |rest: Linear, divisor: &Int| Formula::and([rest.at_least(0), rest.below(divisor.to_big())]);
        match term {
            Term::Number(_) | Term::Coordinate(_) | Term::Sum(..) => of(term, &is),
            Term::Product(_) => Err(Failure::WrongNumeration),
            Term::Abs(inner) => of(inner, &|value| value.at_least(0).choose(is(value), is(&-value.clone()))),
            Term::Min(terms) | Term::Max(terms) => self.with(&Vec::from_iter(terms), &|values| {
                let sign = if matches!(term, Term::Min(_)) { 1 } else { -1 };
                let beats = |a: &Linear, b: &Linear| ((a.clone() - b.clone()) * sign).at_most(0);
                Ok(Formula::or(values.iter().map(|best| {
                    Formula::and(values.iter().map(|other| beats(best, other)).chain([is(best)]))
                })))
            }),
            Term::Mod(inner, modulus) => of(inner, &|value| {
                let divides = Formula::divides(modulus.to_big(), value.clone() - result.clone());
                Formula::and([is_remainder(result.clone(), modulus), divides])
            }),
            Term::Div(inner, divisor) => {
                of(inner, &|value| is_remainder(value.clone() - result.clone() * divisor.to_big(), divisor))
            }
            Term::Xor(terms) => match term.most().and_then(|most| most.to_i64()) {
                Some(most) if most < SPELT_OUT_XOR => self.small_xor(terms, most, result),
                _ => self.with(&Vec::from_iter(terms), &|values| {
                    Ok(Formula::xor_is_zero(values.iter().chain([result]).cloned()))
                }),
            },
            Term::Beatty(t, index) => {
                let pairs = beatty_pairs(*t, self.budget)?;
                of(index, &|k| {
                    Formula::accepted(pairs.clone(), [result.clone(), k.clone() * *t + result.clone()])
                })
            }
            Term::Count(terms, wanted) => {
                let one_if = |term: &Term| {
                    Term::If(
                        term.clone().is(Compare::Eq, (**wanted).clone()).into(),
                        [1.into(), 0.into()].into(),
                    )
                };
                of(&Term::total(&terms.iter().map(one_if).collect::<Vec<_>>()), &is)
            }
            Term::Lookup(values, index) => of(index, &|index| {
                let case =
                    |(at, value): (usize, &Int)| Formula::and([index.equals(at), is(&value.to_big().into())]);
                Formula::or(values.iter().enumerate().map(case))
            }),
            Term::If(test, branches) => {
                Ok(self.formula(test)?.choose(of(&branches[0], &is)?, of(&branches[1], &is)?))
            }
            Term::Lowest(numeration, inner) | Term::Highest(numeration, inner) => {
                let places = end_places(*numeration, matches!(term, Term::Lowest(..)), self.budget)?;
                of(inner, &|value| Formula::accepted(places.clone(), [value.clone(), result.clone()]))
            }
        }
    }

    /// No operand, and no xor of them, is above `most`.
    fn small_xor(&self, terms: &[Term], most: i64, result: &Linear) -> Result {
        let mut so_far: Vec<_> = (0..=most).map(|xor| Formula::Bool(xor == 0)).collect();
        for term in terms {
            let top = term.most().and_then(|top| top.to_i64()).unwrap_or(most);
            let cases =
                (0..=top).map(|value| self.defining(term, &value.into())).collect::<Result<Vec<_>>>()?;
            self.budget
                .spend(200 * (cases.len() * so_far.iter().map(Formula::size).sum::<usize>()) as u64)?;
            let ways = |xor: usize| {
                let way = |(value, case): (usize, &Formula)| {
                    Formula::and([so_far[xor ^ value].clone(), case.clone()])
                };
                Formula::or(cases.iter().enumerate().map(way))
            };
            so_far = (0..so_far.len()).map(ways).collect();
        }
        Ok(Formula::or(
            so_far.into_iter().enumerate().map(|(xor, ways)| Formula::and([result.equals(xor), ways])),
        ))
    }
}

fn member(value: &Linear, family: &Family) -> Formula {
    match family {
        Family::Runs(runs) => Formula::or(runs.iter().map(|(first, last)| match first == last {
            true => value.equals(first.to_big()),
            false => Formula::and([value.at_least(first.to_big()), value.at_most(last.to_big())]),
        })),
        Family::Powers(base) => Formula::power((*base).into(), value.clone()),
        Family::Fibonacci => Formula::fibonacci(value.clone()),
    }
}

const REJECTED: State = State::MAX;

/// The pairs (⌊kα⌋, ⌊kα⌋ + tk). By Fraenkel's theorem, in the numeration with U(i+1) = t·U(i) + U(i−1)
/// the first numbers are those that end in an even number of zeros, and the second has one zero more.
fn beatty_pairs(t: u32, budget: &Budget) -> Result<Arc<Dfa>> {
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
fn end_places(numeration: Numeration, lowest: bool, budget: &Budget) -> Result<Arc<Dfa>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The automaton of `term == c` must accept what arithmetic does.
    fn assert_decided(term: Term, numeration: Numeration) {
        let budget = Budget::ample();
        let condition = term.is(Compare::Eq, Term::Coordinate(2));
        let formula = Logic::new(&budget).formula(&condition).unwrap();
        let dfa = Dfa::compile(&formula, 3, numeration, &budget).unwrap();
        let Condition::Compare(_, term, _) = &condition else { unreachable!() };
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let size = [4, 30, 1_000_000_000_000][round % 3];
            let (a, b) = (random.u64(..size), random.u64(..size));
            let value = term.value(&[a.into(), b.into()]).to_u64().unwrap();
            for c in value.saturating_sub(2)..value + 3 {
                assert_eq!(dfa.accepts(&[a.into(), b.into(), c.into()]), c == value, "{term:?} {a} {b} {c}");
            }
        }
    }

    #[test]
    fn every_kind_of_term_means_the_same_to_automata() {
        let (a, b, both) = (Term::Coordinate(0), Term::Coordinate(1), Term::coordinates(2));
        let gap = a.clone().plus(-1, b.clone());
        let table = Term::Lookup([3, 0, 1].map(Int::new).into(), a.clone().modulo(3).into());
        for term in [
            Term::Abs(gap.clone().into()).divided(3),
            gap.modulo(5).plus(2, Term::Min(both.clone())),
            Term::Xor(both.clone()),
            Term::Xor(vec![table, b.clone().modulo(5)]),
            Term::Count(both.clone(), Term::Max(both).into()),
        ] {
            assert_decided(term, Numeration::BINARY);
        }
        for t in 1..=4 {
            let numeration = Numeration::new(t, 1).unwrap();
            assert_decided(Term::Beatty(t, a.clone().into()), numeration);
            assert_decided(Term::Lowest(numeration, a.clone().into()), numeration);
            assert_decided(Term::Highest(numeration, b.clone().into()), numeration);
        }
    }
}
