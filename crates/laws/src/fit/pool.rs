//! Every simple test of the vocabulary, with the examples that pass it.

use fixedbitset::FixedBitSet as Bits;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::condition::{Condition, Term};
use pilewise_rules::{Compare, Int};
use rustc_hash::FxHashSet;

use super::{Example, Vocabulary};

pub(super) struct Test {
    pub condition: Condition,
    pub cost: usize,
    pub passed: Bits,
}

/// A remainder, and the examples that give each of its values.
pub(super) struct Classes {
    pub term: Term,
    pub cost: usize,
    pub members: Vec<Bits>,
}

pub(super) struct Pool<'a> {
    pub examples: &'a [Example],
    pub labelled_true: Bits,
    /// Cheapest first. No two pass the same examples, or just the others.
    pub tests: Vec<Test>,
    pub classes: Vec<Classes>,
}

impl<'a> Pool<'a> {
    pub fn new(words: &Vocabulary, examples: &'a [Example], budget: &Budget) -> Result<Self, Stop> {
        let count = examples.len();
        let column = |term: &Term| {
            budget.spend((8 * term.cost() * count) as u64)?;
            let value = term.reader();
            Ok(Vec::from_iter(examples.iter().map(|(point, _)| value(point))))
        };
        let mut tests = Vec::new();
        let largest_size = if words.coordinates == 1 { 40 } else { 8 };
        let sizes = words.sizes().into_iter().map(|size| (size, Term::from(0), -1..=largest_size));
        for (left, right, shifts) in
            sizes.chain(words.comparisons().into_iter().map(|(left, right)| (left, right, -3..=3)))
        {
            let gaps = column(&left.clone().plus(-1, right.clone()))?;
            let gaps = Vec::from_iter(gaps.iter().map(|gap| gap.to_f64()));
            budget.spend(40 * count as u64)?;
            // Of tests that agree the first is kept, so `n < 100` comes before `n <= 99`.
            if right != 0.into() {
                tests.push((
                    left.clone().is(Compare::Lt, right.clone()),
                    bits(count, |index| gaps[index] < 0.0),
                ));
            }
            for shift in shifts {
                let (other, gap) = (right.clone().plus(1, shift), shift as f64);
                tests.push((
                    left.clone().is(Compare::Eq, other.clone()),
                    bits(count, |index| gaps[index] == gap),
                ));
                tests.push((
                    left.clone().is(Compare::Le, other.clone()),
                    bits(count, |index| gaps[index] <= gap),
                ));
            }
        }
        for condition in words.special_tests() {
            budget.spend(30 * count as u64)?;
            let holds = condition.tester();
            let passed = bits(count, |index| holds(&examples[index].0));
            tests.push((condition, passed));
        }
        let (terms, largest_modulus) = words.remainders();
        let mut classes = Vec::new();
        for term in terms {
            let values = column(&term)?;
            budget.spend(4 * largest_modulus as u64 * count as u64)?;
            for modulus in 2..=largest_modulus {
                let mut members = vec![Bits::with_capacity(count); modulus as usize];
                for (index, value) in values.iter().enumerate() {
                    members[value.mod_floor(&Int::new(modulus)).to_usize().unwrap_or(0)].insert(index);
                }
                let term = term.clone().modulo(modulus);
                if modulus == 2 {
                    tests.push((term.is(Compare::Eq, 0), members.swap_remove(0)));
                } else {
                    classes.push(Classes { cost: term.cost(), term, members });
                }
            }
        }
        Ok(Self {
            examples,
            labelled_true: bits(count, |index| examples[index].1),
            tests: distinct(tests),
            classes,
        })
    }
}

fn bits(count: usize, is_set: impl Fn(usize) -> bool) -> Bits {
    let mut bits = Bits::with_capacity(count);
    bits.extend((0..count).filter(|&index| is_set(index)));
    bits
}

fn distinct(tests: Vec<(Condition, Bits)>) -> Vec<Test> {
    let mut tests = Vec::from_iter(tests.into_iter().map(|(condition, passed)| Test {
        cost: condition.cost(),
        condition,
        passed,
    }));
    tests.sort_by_key(|test| test.cost);
    let mut seen = FxHashSet::default();
    tests.retain(|test| {
        let mut side = test.passed.clone();
        if side.contains(0) {
            side.toggle_range(..);
        }
        !side.is_clear() && seen.insert(side)
    });
    tests
}
