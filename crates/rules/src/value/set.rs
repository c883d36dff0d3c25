//! Sets, kept as descriptions so that huge and endless ones cost nothing until they are walked.

use std::fmt;

use pilewise_budget::{Budget, Meter};

use super::{numbers, write_items};
use crate::{Int, Result, Value};

/// Ranges up to this size are spelt out when they join a union.
const SPELT_OUT: i64 = 1 << 12;

/// The derived order and equality compare descriptions. Those of [`Value`] look at the members.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Set {
    /// Ascending, without repeats, and with no compound set inside. The empty set is always this.
    Listed(Vec<Value>),
    Range(Progression),
    Squares,
    Primes,
    Fibonacci,
    /// The base is at least 2.
    Powers(Int),
    /// At least two parts, none empty or itself a union. They may overlap.
    Union(Vec<Set>),
    /// The length is at least 1, and the set is not empty.
    Tuples(usize, Box<Set>),
    /// As `Tuples`, but each ascends.
    Multisets(usize, Box<Set>),
    /// Each partition ascends.
    Partitions(usize),
}

/// A range that is not empty. `step` is at least 1, and `last` is a member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progression {
    pub first: Int,
    pub last: Option<Int>,
    pub step: Int,
}

impl Progression {
    /// `None` if it is endless.
    pub fn size(&self) -> Option<Int> {
        Some((self.last.as_ref()? - &self.first).div_floor(&self.step) + 1)
    }

    pub fn contains(&self, number: &Int) -> bool {
        *number >= self.first
            && self.last.as_ref().is_none_or(|last| number <= last)
            && (number - &self.first).mod_floor(&self.step).is_zero()
    }
}

impl Set {
    pub const EMPTY: Self = Self::Listed(Vec::new());

    /// `step` must be at least 1.
    pub fn range(first: Int, bound: Option<Int>, step: Int) -> Self {
        let last = match bound {
            Some(bound) if bound < first => return Self::EMPTY,
            Some(bound) if step == Int::ONE => Some(bound),
            Some(bound) => Some(&bound - &(&bound - &first).mod_floor(&step)),
            None => None,
        };
        Self::Range(Progression { first, last, step })
    }

    /// The set `{items}`: an item that is a set is merged in.
    pub fn of(items: Vec<Value>, budget: &Budget) -> Result<Self> {
        if let [Value::Set(only)] = items.as_slice() {
            return Ok(Self::clone(only));
        }
        let (mut listed, mut parts) = (Vec::new(), Vec::new());
        let mut meter = budget.meter();
        for item in items {
            match item {
                Value::Set(set) => match &*set {
                    Self::Union(inner) => parts.extend(inner.iter().cloned()),
                    Self::Listed(members) => listed.extend(members.iter().cloned()),
                    other => parts.push(other.clone()),
                },
                member => listed.push(member.sortable(&mut meter)?.unwrap_or(member)),
            }
        }
        let mut parts = join_runs(parts);
        if parts.len() + listed.len() > 1 {
            let is_small = |part: &mut Self| match part {
                Self::Range(range) => range.size().is_some_and(|size| size <= Int::new(SPELT_OUT)),
                other => matches!(other, Self::Listed(_)),
            };
            for part in parts.extract_if(.., is_small) {
                budget.spend(SPELT_OUT as u64)?;
                listed.extend(part.members());
            }
        }
        budget.afford(listed.len() as f64)?;
        listed.sort_unstable();
        listed.dedup();
        if !listed.is_empty() || parts.is_empty() {
            parts.insert(0, Self::Listed(listed));
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Self::Union(parts) })
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Listed(members) if members.is_empty())
    }

    pub fn is_endless(&self) -> bool {
        match self {
            Self::Listed(_) | Self::Partitions(_) => false,
            Self::Range(range) => range.last.is_none(),
            Self::Squares | Self::Primes | Self::Fibonacci | Self::Powers(_) => true,
            Self::Union(parts) => parts.iter().any(Self::is_endless),
            Self::Tuples(_, set) | Self::Multisets(_, set) => set.is_endless(),
        }
    }

    pub fn least(&self) -> Option<Value> {
        match self {
            Self::Primes => Some(Int::new(2).into()),
            Self::Union(parts) => parts.iter().filter_map(Self::least).min(),
            _ => self.members().next(),
        }
    }

    /// `None` if it is empty, and `Infinite` if it is endless.
    pub fn greatest(&self) -> Option<Value> {
        match self {
            _ if self.is_endless() => Some(Value::Infinite),
            Self::Listed(members) => members.last().cloned(),
            Self::Range(range) => range.last.clone().map(Value::Int),
            Self::Union(parts) => parts.iter().filter_map(Self::greatest).max(),
            Self::Tuples(length, set) | Self::Multisets(length, set) => {
                Some(Value::Tuple(vec![set.greatest()?; *length].into()))
            }
            Self::Partitions(total @ 1..) => Some(Value::tuple_of(&[(*total).into()])),
            _ => self.least(),
        }
    }

    /// Roughly how many members there are, never too many: for refusing hopeless loops.
    pub fn size_at_least(&self) -> f64 {
        match self {
            _ if self.is_endless() => f64::INFINITY,
            Self::Listed(members) => members.len() as f64,
            Self::Range(range) => range.size().map_or(f64::INFINITY, |size| size.to_f64()),
            Self::Union(parts) => parts.iter().map(Self::size_at_least).fold(0.0, f64::max),
            Self::Tuples(length, set) => set.size_at_least().powf(*length as f64),
            Self::Multisets(length, set) => {
                let choices = set.size_at_least();
                (1..=*length).fold(1.0, |ways, i| ways * (choices + i as f64 - 1.0) / i as f64)
            }
            // p(n) ≥ e^(2√n) / 14 (Maróti).
            Self::Partitions(total) => (2.0 * (*total as f64).sqrt()).exp() / 14.0,
            _ => 0.0,
        }
    }

    /// `None` if it is endless.
    pub fn size(&self, meter: &mut Meter) -> Result<Option<Int>> {
        Ok(match self {
            _ if self.is_endless() => None,
            Self::Listed(members) => Some(members.len().into()),
            Self::Range(range) => range.size(),
            Self::Tuples(length, set) => {
                set.size(meter)?.map(|size| crate::eval::power(&size, &(*length).into())).transpose()?
            }
            Self::Multisets(length, set) => {
                set.size(meter)?.map(|size| numbers::multisets(&size, *length, meter)).transpose()?
            }
            Self::Partitions(total) => Some(numbers::partitions(*total, meter)?),
            _ => match self.runs() {
                Some(runs) => {
                    Some(runs.iter().fold(Int::ZERO, |size, (first, last)| size + (last - first) + 1))
                }
                None => {
                    meter.budget().afford(self.size_at_least())?;
                    let count =
                        self.members().try_fold(0_u64, |count, _| meter.tick(8).map(|()| count + 1))?;
                    Some(count.into())
                }
            },
        })
    }

    /// A finite set of numbers as ascending runs `first..last` that neither touch nor overlap.
    /// `None` for other sets, and where a stepped range would have to be spelt out.
    pub fn runs(&self) -> Option<Vec<(Int, Int)>> {
        let mut runs: Vec<(Int, Int)> = match self {
            Self::Listed(members) => members
                .iter()
                .map(|member| member.as_int().map(|n| (n.clone(), n.clone())))
                .collect::<Option<_>>()?,
            Self::Range(range) if range.step == Int::ONE => vec![(range.first.clone(), range.last.clone()?)],
            Self::Union(parts) => parts.iter().map(Self::runs).collect::<Option<Vec<_>>>()?.concat(),
            _ => return None,
        };
        runs.sort_unstable();
        join_touching(&mut runs);
        Some(runs)
    }

    pub fn contains(&self, value: &Value, meter: &mut Meter) -> Result<bool> {
        let sortable = value.sortable(meter)?;
        let value = sortable.as_ref().unwrap_or(value);
        Ok(match (self, value) {
            (Self::Listed(members), _) => {
                members.binary_search_by(|member| member.cmp_as_member(value)).is_ok()
            }
            (Self::Range(range), Value::Int(number)) => range.contains(number),
            (Self::Squares, Value::Int(number)) => number.is_positive() && numbers::is_square(number),
            (Self::Primes, Value::Int(number)) => numbers::is_prime(number, meter)?,
            (Self::Fibonacci, Value::Int(number)) => numbers::is_fibonacci(number),
            (Self::Powers(base), Value::Int(number)) => numbers::is_power(number, base, meter)?,
            (Self::Union(parts), _) => parts.iter().try_fold(false, |found, part| {
                Ok::<_, crate::Fault>(found || part.contains(value, meter)?)
            })?,
            // As for `==`, a set stands for the list of its members.
            (Self::Tuples(most, _) | Self::Multisets(most, _) | Self::Partitions(most), Value::Set(set)) => {
                meter.tick(*most as u64)?;
                self.contains(&Value::List(set.members().take(most + 1).collect()), meter)?
            }
            (
                Self::Tuples(length, set) | Self::Multisets(length, set),
                Value::List(items) | Value::Tuple(items),
            ) => {
                let ascends = || items.is_sorted_by(|a, b| a.cmp_as_member(b).is_le());
                let shaped = items.len() == *length && (matches!(self, Self::Tuples(..)) || ascends());
                items
                    .iter()
                    .try_fold(shaped, |all, item| Ok::<_, crate::Fault>(all && set.contains(item, meter)?))?
            }
            (Self::Partitions(total), Value::List(items) | Value::Tuple(items)) => {
                let parts: Option<Vec<&Int>> =
                    items.iter().map(|item| item.as_int().filter(|part| part.is_positive())).collect();
                items.is_sorted()
                    && parts.is_some_and(|parts| parts.into_iter().sum::<Int>() == (*total).into())
            }
            _ => false,
        })
    }
}

/// Merges sorted runs `first..last` that touch or overlap.
pub fn join_touching(runs: &mut Vec<(Int, Int)>) {
    runs.dedup_by(|next, run| {
        let joins = next.0 <= &run.1 + 1;
        if joins && next.1 > run.1 {
            run.1 = next.1.clone();
        }
        joins
    });
}

/// Merges the ranges of step 1 that touch, and drops repeated parts.
fn join_runs(mut parts: Vec<Set>) -> Vec<Set> {
    parts.sort_unstable();
    parts.dedup_by(|next, kept| match (next, kept) {
        (Set::Range(next), Set::Range(kept)) if next.step == Int::ONE && kept.step == Int::ONE => {
            let joins = kept.last.as_ref().is_none_or(|last| next.first <= last + 1);
            if joins {
                kept.last = kept.last.take().zip(next.last.take()).map(|(a, b)| a.max(b));
            }
            joins
        }
        (next, kept) => next == kept,
    });
    parts
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(members) => write_items(f, '{', members, '}'),
            Self::Range(Progression { first, last, step }) => {
                write!(f, "{first}..")?;
                last.iter().try_for_each(|last| last.fmt(f))?;
                if *step == Int::ONE { Ok(()) } else { write!(f, " by {step}") }
            }
            Self::Squares => f.write_str("squares"),
            Self::Primes => f.write_str("primes"),
            Self::Fibonacci => f.write_str("fibonacci"),
            Self::Powers(base) => write!(f, "powers({base})"),
            Self::Union(parts) => write_items(f, '{', parts, '}'),
            Self::Tuples(length, set) => write!(f, "tuples({length}, {set})"),
            Self::Multisets(length, set) => write!(f, "multisets({length}, {set})"),
            Self::Partitions(total) => write!(f, "partitions({total})"),
        }
    }
}
