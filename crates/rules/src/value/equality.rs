//! Whether two values have the same members, however their sets are described.

use pilewise_budget::Meter;

use crate::{Fault, Int, Progression, Result, Set, Value};

/// Two endless sets that no argument tells apart are compared on this many members.
const MOST_ENDLESS_MEMBERS: usize = 1 << 12;

/// Whether one set lies within another. A later answer overrules an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    Yes,
    Unclear,
    No,
}

impl Value {
    /// The `==` of the language. A set equals the list of its members, since both print alike.
    pub(crate) fn equals(&self, other: &Self, meter: &mut Meter) -> Result<bool> {
        meter.tick(2)?;
        match (self.as_set(), other.as_set()) {
            (Some(a), Some(b)) => a.equals(b, meter),
            _ => match (self.members(), other.members()) {
                (Some(lefts), Some(rights)) => are_equal_in_turn(lefts, rights, meter),
                _ => Ok(self == other),
            },
        }
    }

    pub(crate) fn is_among(&self, items: &[Self], meter: &mut Meter) -> Result<bool> {
        if self.as_int().is_some() {
            meter.tick(items.len() as u64)?;
            return Ok(items.contains(self));
        }
        for item in items {
            if self.equals(item, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn are_equal_in_turn(
    mut lefts: impl Iterator<Item = Value>,
    mut rights: impl Iterator<Item = Value>,
    meter: &mut Meter,
) -> Result<bool> {
    loop {
        match (lefts.next(), rights.next()) {
            (Some(a), Some(b)) if a.equals(&b, meter)? => {}
            (a, b) => return Ok(a.is_none() && b.is_none()),
        }
    }
}

impl Set {
    fn equals(&self, other: &Self, meter: &mut Meter) -> Result<bool> {
        match (self, other) {
            _ if self.is_endless() != other.is_endless() => return Ok(false),
            (Self::Listed(a), Self::Listed(b)) => return Ok(meter.tick(a.len() as u64).map(|()| a == b)?),
            (Self::Tuples(a_length, a), Self::Tuples(b_length, b))
            | (Self::Multisets(a_length, a), Self::Multisets(b_length, b)) => {
                return Ok(a_length == b_length && a.equals(b, meter)?);
            }
            _ => {}
        }
        match self.lies_within(other, meter)?.max(other.lies_within(self, meter)?) {
            Within::Yes => Ok(true),
            Within::No => Ok(false),
            Within::Unclear if self.is_endless() => {
                let [lefts, rights] = [self, other].map(|set| set.members().take(MOST_ENDLESS_MEMBERS));
                if are_equal_in_turn(lefts, rights, meter)? {
                    let reason = format!("whether `{self}` and `{other}` have the same members");
                    return Err(Fault::unknown(reason));
                }
                Ok(false)
            }
            Within::Unclear => are_equal_in_turn(self.members(), other.members(), meter),
        }
    }

    fn parts(&self) -> &[Self] {
        if let Self::Union(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    fn lies_within(&self, other: &Self, meter: &mut Meter) -> Result<Within> {
        let mut verdict = Within::Yes;
        for part in self.parts().iter().filter(|part| !other.parts().contains(part)) {
            verdict = verdict.max(match part {
                Self::Listed(members) => other.holds_each(members, meter)?,
                Self::Range(range) => other.holds_range(range, meter)?,
                _ => Within::Unclear,
            });
            if verdict == Within::No {
                break;
            }
        }
        Ok(verdict)
    }

    fn holds_each(&self, members: &[Value], meter: &mut Meter) -> Result<Within> {
        for member in members {
            meter.tick(self.parts().len() as u64)?;
            if !self.contains(member, meter)? {
                return Ok(Within::No);
            }
        }
        Ok(Within::Yes)
    }

    /// Between the places where a range or a listed number starts or ends, these cover the numbers
    /// periodically. So one period from each such place speaks for the whole stretch.
    fn holds_range(&self, range: &Progression, meter: &mut Meter) -> Result<Within> {
        let is_periodic = |part: &&Self| matches!(part, Self::Listed(_) | Self::Range(_));
        let periodic = Self::Union(self.parts().iter().filter(is_periodic).cloned().collect());
        let (mut starts, mut period) = (vec![range.first.clone()], range.step.clone());
        for part in periodic.parts() {
            if let Self::Range(other) = part {
                starts.extend(other.last.iter().map(|last| last + 1).chain([other.first.clone()]));
                period = period.lcm(&other.step);
            } else {
                let numbers = part.members().filter_map(|member| member.as_int().cloned());
                starts.extend(numbers.flat_map(|number| [&number + 1, number]));
            }
        }
        starts.retain(|start| *start >= range.first);
        starts.sort_unstable();
        starts.dedup();
        for (index, start) in starts.iter().enumerate() {
            let end = starts.get(index + 1).cloned().into_iter().fold(start + &period, Int::min);
            let last = range.last.iter().cloned().fold(end - 1, Int::min);
            let first = (&range.first - start).mod_floor(&range.step) + start;
            for member in Self::range(first, Some(last), range.step.clone()).members() {
                if periodic.holds_each(std::slice::from_ref(&member), meter)? == Within::No {
                    return Ok(if self.contains(&member, meter)? { Within::Unclear } else { Within::No });
                }
            }
        }
        Ok(Within::Yes)
    }
}
