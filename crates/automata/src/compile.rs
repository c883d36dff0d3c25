//! From a formula to an automaton, one connective at a time.

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, ToPrimitive};
use pilewise_budget::Budget;

use crate::{Alphabet, Failure, Formula, Linear, Numeration, Predicate, Table, Var, atoms};

/// An atom has about as many states as its largest coefficient or modulus.
const LARGEST_COEFFICIENT: i64 = 1 << 22;
/// The same goes for its constant, so a larger one is spelt out on a track of its own.
const LARGEST_PLAIN_CONSTANT: i64 = 1 << 10;

/// An automaton for `formula`, with one track for each of `vars`, which must include its free variables.
///
/// It is right on greedy digits and may do anything on others, which makes it smaller than a
/// [`Dfa`](crate::Dfa). Leading zeros leave it in state 0.
pub fn compile_loosely(
    formula: &Formula,
    vars: &[Var],
    numeration: Numeration,
    budget: &Budget,
) -> Result<Table, Failure> {
    let compiler = Compiler { numeration, budget };
    let relation = compiler.formula(formula)?;
    if relation.vars == vars {
        return Ok(relation.table);
    }
    Ok(relation.table.reading(&compiler.letters(vars, &relation.vars)?, budget)?)
}

/// Rejects the words whose digits on `track` are not greedy.
pub(crate) fn keep_greedy(
    table: Table,
    alphabet: Alphabet,
    track: usize,
    budget: &Budget,
) -> Result<Table, Failure> {
    if alphabet.numeration().as_base().is_some() {
        return Ok(table);
    }
    let same: Vec<_> = (0..alphabet.letters()).collect();
    Ok(Table::product([(&table, &same), (&atoms::greedy(alphabet, track, budget)?, &same)], true, budget)?)
}

/// A loose automaton and the variables on its tracks.
struct Relation {
    vars: Vec<Var>,
    table: Table,
}

struct Compiler<'a> {
    numeration: Numeration,
    budget: &'a Budget,
}

impl Compiler<'_> {
    fn formula(&self, formula: &Formula) -> Result<Relation, Failure> {
        match formula {
            Formula::Bool(value) => Ok(Relation { vars: Vec::new(), table: Table::constant(1, *value) }),
            Formula::AtMostZero(term) => self.comparison(term, false),
            Formula::Zero(term) => self.comparison(term, true),
            Formula::Divides(modulus, term) => {
                let (vars, alphabet, weights) = self.tracks_of(term)?;
                let (constant, modulus) = (small(term.constant())?, small(modulus)?);
                Ok(Relation {
                    vars,
                    table: atoms::congruence(alphabet, &weights, constant, modulus, self.budget)?,
                })
            }
            Formula::Holds(predicate, terms) => self.holds(predicate, terms, formula.fresh_var()),
            Formula::Not(inner) => self
                .formula(inner)
                .map(|Relation { vars, table }| Relation { vars, table: table.complement() }),
            Formula::And(parts) => self.all(parts, true),
            Formula::Or(parts) => self.all(parts, false),
            Formula::Exists(var, body) => {
                let natural = self.forget(self.formula(body)?, *var)?;
                if is_never_negative(*var, body) {
                    return Ok(natural);
                }
                let mirrored = body.substitute(&|other| (other == *var).then(|| -Linear::from(other)));
                self.join(&natural, &self.forget(self.formula(&mirrored)?, *var)?, false)
            }
        }
    }

    fn all(&self, parts: &[Formula], both: bool) -> Result<Relation, Failure> {
        match parts {
            [] => self.formula(&Formula::Bool(both)),
            [only] => self.formula(only),
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                self.join(&self.all(left, both)?, &self.all(right, both)?, both)
            }
        }
    }

    fn tracks_of(&self, term: &Linear) -> Result<(Vec<Var>, Alphabet, Vec<i64>), Failure> {
        let weights = term.terms().iter().map(|(_, weight)| small(weight)).collect::<Result<Vec<_>, _>>()?;
        let vars = term.terms().iter().map(|(var, _)| *var).collect();
        Ok((vars, Alphabet::new(self.numeration, weights.len())?, weights))
    }

    fn comparison(&self, term: &Linear, exactly: bool) -> Result<Relation, Failure> {
        let constant = term.constant();
        if let Some(constant) =
            constant.to_i64().filter(|c| c.unsigned_abs() <= LARGEST_PLAIN_CONSTANT as u64)
        {
            let (vars, alphabet, weights) = self.tracks_of(term)?;
            return Ok(Relation {
                vars,
                table: atoms::comparison(alphabet, &weights, -constant, exactly, self.budget)?,
            });
        }
        let spelt = Var(term.terms().last().map_or(0, |(var, _)| var.0 + 1));
        let digits = self.numeration.digits(constant.magnitude());
        let fixed =
            Relation { vars: vec![spelt], table: atoms::constant(self.numeration, &digits, self.budget)? };
        let open = self.comparison(
            &(term.clone() - constant.clone() + Linear::from(spelt) * constant.signum()),
            exactly,
        )?;
        self.forget(self.join(&open, &fixed, true)?, spelt)
    }

    fn holds(&self, predicate: &Predicate, terms: &[Linear], fresh: Var) -> Result<Relation, Failure> {
        if !predicate.is_readable_in(self.numeration) {
            return Err(Failure::WrongNumeration);
        }
        let alphabet = Alphabet::new(self.numeration, terms.len())?;
        let table = match predicate {
            Predicate::XorIsZero => &atoms::xor_is_zero(alphabet, self.budget)?,
            Predicate::Power(base) => {
                let (root, exponent) = atoms::root(*base).ok_or(Failure::WrongNumeration)?;
                &atoms::power(self.numeration.radix(), root, exponent, self.budget)?
            }
            Predicate::Fibonacci => &atoms::power(2, 2, 1, self.budget)?,
            Predicate::Automaton(dfa) => dfa.table(),
        };
        assert_eq!(table.class_of.len(), alphabet.letters(), "a predicate takes one argument a track");
        // An argument that is more than a variable gets a track, which an equation then ties to it.
        let arguments: Vec<_> =
            terms.iter().enumerate().map(|(i, term)| term.as_var().unwrap_or(Var(fresh.0 + i))).collect();
        let vars = union(&arguments, &[]);
        let mut relation =
            Relation { table: table.reading(&self.letters(&vars, &arguments)?, self.budget)?, vars };
        for (term, &var) in terms.iter().zip(&arguments).filter(|(_, var)| **var >= fresh) {
            relation = self.forget(self.join(&relation, &self.formula(&term.equals(var))?, true)?, var)?;
        }
        Ok(relation)
    }

    /// For each letter over `vars`, the letter over `picked` that it holds.
    fn letters(&self, vars: &[Var], picked: &[Var]) -> Result<Vec<usize>, Failure> {
        let track =
            |var| vars.iter().position(|other| other == var).expect("every free variable has a track");
        Ok(Alphabet::new(self.numeration, vars.len())?
            .restrictions(&picked.iter().map(track).collect::<Vec<_>>()))
    }

    fn join(&self, left: &Relation, right: &Relation, both: bool) -> Result<Relation, Failure> {
        let vars = union(&left.vars, &right.vars);
        let letters = (self.letters(&vars, &left.vars)?, self.letters(&vars, &right.vars)?);
        let table =
            Table::product([(&left.table, &letters.0), (&right.table, &letters.1)], both, self.budget)?;
        Ok(Relation { vars, table })
    }

    /// Some natural number `var` satisfies the relation.
    fn forget(&self, relation: Relation, var: Var) -> Result<Relation, Failure> {
        let Some(track) = relation.vars.iter().position(|&other| other == var) else { return Ok(relation) };
        let alphabet = Alphabet::new(self.numeration, relation.vars.len())?;
        let table = keep_greedy(relation.table, alphabet, track, self.budget)?;
        let vars: Vec<_> = relation.vars.iter().copied().filter(|&other| other != var).collect();
        let letters = alphabet.letters() / self.numeration.radix();
        Ok(Relation {
            table: table.project(&self.letters(&relation.vars, &vars)?, letters, self.budget)?,
            vars,
        })
    }
}

fn small(number: &BigInt) -> Result<i64, Failure> {
    number
        .to_i64()
        .filter(|number| number.unsigned_abs() <= LARGEST_COEFFICIENT as u64)
        .ok_or(Failure::TooLarge)
}

fn union(left: &[Var], right: &[Var]) -> Vec<Var> {
    let mut vars = [left, right].concat();
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// Whether `body` plainly fails for a negative `var`, given that its other free variables are natural.
fn is_never_negative(var: Var, body: &Formula) -> bool {
    let forces = |term: &Linear| {
        let (coefficient, rest) = (term.coefficient(var), term.without(var));
        coefficient.sign() == Sign::Minus && rest.is_rising() && *rest.constant() > coefficient
    };
    body.conjuncts().iter().any(|part| match part {
        Formula::AtMostZero(term) => forces(term),
        Formula::Zero(term) => forces(term) || forces(&-term.clone()),
        Formula::Holds(_, terms) => terms.iter().any(|term| term.as_var() == Some(var)),
        _ => false,
    })
}
