//! Walking the members of a set in ascending order.

use std::iter::{Peekable, from_fn, successors};

use crate::{Int, Progression, Set, Value};

pub enum Members<'a> {
    Listed(std::slice::Iter<'a, Value>),
    Range(Int, &'a Progression),
    Other(Box<dyn Iterator<Item = Value> + 'a>),
}

impl Iterator for Members<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Listed(members) => members.next().cloned(),
            Self::Range(next, range) => {
                if range.last.as_ref().is_some_and(|last| *next > *last) {
                    return None;
                }
                let after = &*next + &range.step;
                Some(Value::Int(std::mem::replace(next, after)))
            }
            Self::Other(members) => members.next(),
        }
    }
}

impl Set {
    pub fn members(&self) -> Members<'_> {
        fn numbers<'a>(numbers: impl Iterator<Item = Int> + 'a) -> Members<'a> {
            Members::Other(Box::new(numbers.map(Value::Int)))
        }
        match self {
            Self::Listed(members) => Members::Listed(members.iter()),
            Self::Range(range) => Members::Range(range.first.clone(), range),
            Self::Squares => numbers((1_u128..).map(|root| (root * root).into())),
            Self::Primes => numbers(primal::Primes::all().map(Int::from)),
            Self::Fibonacci => {
                let pairs = successors(Some((Int::ONE, Int::new(2))), |(a, b)| Some((b.clone(), a + b)));
                numbers(pairs.map(|(number, _)| number))
            }
            Self::Powers(base) => numbers(successors(Some(Int::ONE), move |power| Some(power * base))),
            Self::Union(parts) => Members::Other(Box::new(merged(parts))),
            Self::Tuples(length, set) => Members::Other(Box::new(tuples(*length, set, false))),
            Self::Multisets(length, set) => Members::Other(Box::new(tuples(*length, set, true))),
            Self::Partitions(total) => Members::Other(Box::new(partitions(*total))),
        }
    }

    /// The members from the greatest down, for the finite sets where that is cheap.
    pub fn members_descending(&self) -> Option<Members<'_>> {
        Some(Members::Other(match self {
            Self::Listed(members) => Box::new(members.iter().rev().cloned()),
            Self::Range(Progression { first, last: Some(last), step }) => {
                let down =
                    successors(Some(last.clone()), move |number| (number > first).then(|| number - step));
                Box::new(down.map(Value::Int))
            }
            _ => return None,
        }))
    }
}

fn merged(parts: &[Set]) -> impl Iterator<Item = Value> {
    let mut heads: Vec<Peekable<Members>> = parts.iter().map(|part| part.members().peekable()).collect();
    from_fn(move || {
        let least = heads.iter_mut().filter_map(Peekable::peek).min()?.clone();
        for head in &mut heads {
            head.next_if_eq(&least);
        }
        Some(least)
    })
}

/// An odometer over the members, which are fetched only as far as it has turned.
fn tuples(length: usize, set: &Set, ascending: bool) -> impl Iterator<Item = Value> {
    let mut source = set.members().fuse();
    let mut seen: Vec<Value> = source.next().into_iter().collect();
    let mut wheels = Some(vec![0; length]);
    from_fn(move || {
        let places = wheels.as_mut()?;
        let tuple = places.iter().map(|&place| seen[place].clone()).collect();
        if places.last() == Some(&(seen.len() - 1)) {
            seen.extend(source.next());
        }
        match places.iter().rposition(|place| place + 1 < seen.len()) {
            Some(wheel) => {
                places[wheel] += 1;
                let restart = if ascending { places[wheel] } else { 0 };
                places[wheel + 1..].fill(restart);
            }
            None => wheels = None,
        }
        Some(Value::Tuple(tuple))
    })
}

/// The next partition raises the last part but one, and spreads the rest as thinly as it can.
fn partitions(total: usize) -> impl Iterator<Item = Value> {
    let all = successors(Some(vec![1; total]), |parts: &Vec<usize>| {
        let [kept @ .., raised, last] = parts.as_slice() else { return None };
        let (mut next, part, mut rest) = (kept.to_vec(), raised + 1, raised + last);
        while rest >= 2 * part {
            next.push(part);
            rest -= part;
        }
        next.push(rest);
        Some(next)
    });
    all.map(|parts| Value::Tuple(parts.into_iter().map(|part| Value::Int(part.into())).collect()))
}

#[cfg(test)]
mod tests {
    use pilewise_budget::Budget;

    use super::*;

    #[test]
    fn members_ascend_and_agree_with_every_other_view_of_the_set() {
        let budget = Budget::ample();
        let range = |first, last, step| Set::range(Int::new(first), Some(Int::new(last)), Int::new(step));
        let union = |parts: Vec<Set>| Set::of(parts.into_iter().map(Value::from).collect(), &budget).unwrap();
        let cases = [
            (range(2, 11, 4), 3),
            (union(vec![range(1, 5000, 1), range(4000, 9000, 1), range(-3, -2, 1), range(7, 7, 1)]), 9002),
            (union(vec![range(0, 20_000, 2), range(0, 20_000, 3)]), 13_334),
            (Set::Tuples(3, range(1, 4, 1).into()), 64),
            (Set::Multisets(3, range(1, 4, 1).into()), 20),
            (Set::Partitions(0), 1),
            (Set::Partitions(12), 77),
        ];
        for (set, size) in cases {
            let members: Vec<Value> = set.members().collect();
            assert_eq!(members.len(), size, "{set}");
            assert!(members.is_sorted_by(|a, b| a < b), "{set}");
            assert_eq!(set.size(&mut budget.meter()), Ok(Some(size.into())));
            assert!(set.size_at_least() <= size as f64);
            assert_eq!((set.least(), set.greatest()), (members.first().cloned(), members.last().cloned()));
            assert!(members.iter().all(|member| set.contains(member, &mut budget.meter()).unwrap()));
        }
    }

    #[test]
    fn endless_sets_contain_just_their_members() {
        let budget = Budget::ample();
        for set in [Set::Squares, Set::Primes, Set::Fibonacci, Set::Powers(Int::new(3))] {
            let numbers = (-5..2000).map(|number| Value::Int(Int::new(number)));
            let contained: Vec<Value> =
                numbers.filter(|n| set.contains(n, &mut budget.meter()).unwrap()).collect();
            let walked: Vec<Value> = set.members().take_while(|n| *n < Value::Int(Int::new(2000))).collect();
            assert_eq!(contained, walked, "{set}");
        }
    }
}
