//! The condition for a set of heap sizes that repeats.

use pilewise_heaps::Period;
use pilewise_rules::{Compare, Int};

use crate::condition::{Condition, Term};

/// `members` says which sizes from 0 are in the set, and ends with one whole period.
pub fn periodic(members: &[bool], period: usize) -> Condition {
    let (heap, start) = (Term::Coordinate(0), members.len() - period);
    let cycle = &members[start..];
    let known = Period { preperiod: 0, period: period as u64 };
    let period = known.tightened(|place| cycle[place as usize % period]).period as usize;
    let in_the_end = |size: usize| cycle[(size + period - start % period) % period];
    let sizes = |keep: &dyn Fn(usize) -> bool| {
        Condition::among(heap.clone(), (0..start).filter(|&size| keep(size)).map(Int::from))
    };
    let residues = |inside: bool| {
        Condition::among(
            heap.clone().modulo(period),
            (0..period).filter(|&rest| in_the_end(rest) == inside).map(Int::from),
        )
    };
    let rule = std::cmp::min_by_key(residues(true), !residues(false), Condition::cost);
    let extra = sizes(&|size| members[size] && !in_the_end(size));
    let missing = sizes(&|size| !members[size] && in_the_end(size));
    let from = (0..start).rfind(|&size| members[size] != in_the_end(size)).map_or(0, |size| size + 1);
    let in_two_parts =
        sizes(&|size| size < from && members[size]).or(heap.clone().is(Compare::Ge, from).and(rule.clone()));
    std::cmp::min_by_key(extra.or(rule.and(!missing)), in_two_parts, Condition::cost)
}
