//! The innermost loop of a move as one fan, where the effect is `base + k·slope` in its name k.
//! The legal values of k are then an interval, found with no loop.

use pilewise_budget::Meter;
use pilewise_rules::{Arith, Compare, Effect, Expr, ExprKind, Move, Step, Target, Type, Var};
use smallvec::SmallVec;

use super::batch::LONG;
use super::compile::{Compiler, is_number, size};
use super::domain::Domain;
use super::rule::Place;
use super::state::Machine;
use super::term::{Term, div_mod};
use super::words::LEAST_PLAIN;
use super::{Fan, FanValues};

/// Larger expressions are not split: a product doubles its other factor.
const MOST_SPLIT: u64 = 100;

/// The base and the slope.
type Sloped = [Term; 2];

pub(super) struct FanRule {
    slot: usize,
    domain: Domain,
    ascends: bool,
    /// Each must be at least 0.
    bounds: Vec<Sloped>,
    filters: Vec<Term>,
    cost: u64,
    assignments: Vec<(Place, Sloped)>,
    /// Where the move is a `leave`.
    heaps: Option<Vec<Sloped>>,
    score: Option<Sloped>,
}

fn split(expr: &Expr, name: Var) -> Option<[Expr; 2]> {
    let number = |number: i64| Expr::number(number, expr.span);
    if !expr.mentions(name) {
        return is_number(expr).then(|| [expr.clone(), number(0)]);
    }
    let ExprKind::Arith(op, left, right) = &expr.kind else {
        return expr.as_var().map(|_| [number(0), number(1)]);
    };
    match op {
        Arith::Add | Arith::Sub => {
            let ([base, slope], [other_base, other_slope]) = (split(left, name)?, split(right, name)?);
            Some([base.arith(*op, other_base), slope.arith(*op, other_slope)])
        }
        Arith::Mul => {
            let (factor, rest) = if left.mentions(name) { (right, left) } else { (left, right) };
            let parts = (!factor.mentions(name)).then(|| split(rest, name))??;
            Some(parts.map(|part| part.arith(Arith::Mul, Expr::clone(factor))))
        }
        _ => None,
    }
}

/// The differences that are at least 0 just where a comparison holds.
fn gaps(guard: &Expr) -> Option<Vec<Expr>> {
    let ExprKind::Compare(op, left, right) = &guard.kind else { return None };
    let gap = |greater: &Expr, lesser: &Expr, by: i64| {
        greater.clone().arith(Arith::Sub, lesser.clone()).arith(Arith::Sub, Expr::number(by, guard.span))
    };
    Some(match op {
        Compare::Lt => vec![gap(right, left, 1)],
        Compare::Le => vec![gap(right, left, 0)],
        Compare::Gt => vec![gap(left, right, 1)],
        Compare::Ge => vec![gap(left, right, 0)],
        Compare::Eq => vec![gap(left, right, 0), gap(right, left, 0)],
        Compare::Ne => return None,
    })
}

impl Compiler {
    /// Gives the number of steps that stay outside the fan.
    pub(super) fn fan(&mut self, rule: &Move, cost: u64) -> Option<(usize, FanRule)> {
        let outer = rule.steps.iter().rposition(|step| matches!(step, Step::Bind(_)))?;
        let (Step::Bind(binder), None) = (&rule.steps[outer], &rule.spends) else { return None };
        let name = Var::Slot(binder.slot);
        let sloped = |this: &mut Self, expr: &Expr| {
            Some(
                (size(expr, MOST_SPLIT) < MOST_SPLIT)
                    .then(|| split(expr, name))??
                    .map(|part| this.number(&part)),
            )
        };
        let (mut bounds, mut filters) = (Vec::new(), Vec::new());
        for step in &rule.steps[outer + 1..] {
            let Step::Guard(guard) = step else { continue };
            match gaps(guard)
                .and_then(|gaps| gaps.iter().map(|gap| sloped(self, gap)).collect::<Option<Vec<_>>>())
            {
                Some(gaps) => bounds.extend(gaps),
                // Filters see only the legal values, so one that could fail would lose its error.
                None => filters.push(guard.never_fails().then(|| self.truth(guard))?),
            }
        }
        let (mut assignments, mut heaps) = (Vec::new(), None);
        match &rule.effect {
            Effect::Leave(items) => {
                heaps = Some(items.iter().map(|item| sloped(self, item)).collect::<Option<_>>()?)
            }
            Effect::Assign(targets) => {
                for (target, value) in targets {
                    if matches!(target, Target::Cell(index) if index.mentions(name)) {
                        return None;
                    }
                    assignments.push((self.place(target)?, sloped(self, value)?));
                }
            }
        }
        let score = match &rule.score {
            Some(score) => Some(sloped(self, score)?),
            None => None,
        };
        let (domain, ascends) = (self.domain(&binder.domain), binder.domain.ty == Type::Set);
        Some((
            outer,
            FanRule { slot: binder.slot, domain, ascends, bounds, filters, cost, assignments, heaps, score },
        ))
    }
}

/// The values of k that are still allowed.
struct Interval {
    low: i64,
    high: i64,
}

impl Interval {
    /// Keeps those with `base + k·slope ≥ 0`.
    #[inline(always)]
    fn require(&mut self, [base, slope]: [i64; 2]) -> Option<()> {
        match slope {
            0 if base < 0 => *self = Self { low: i64::MAX, high: i64::MIN },
            0 => {}
            1.. => self.low = self.low.max(div_mod(base, slope)?.0.checked_neg()?),
            _ => self.high = self.high.min(div_mod(base, slope.checked_neg()?)?.0),
        }
        Some(())
    }
}

#[inline]
fn values([base, slope]: &Sloped, machine: &mut Machine, meter: &mut Meter) -> Option<[i64; 2]> {
    Some([base.value(machine, meter)?, slope.value(machine, meter)?])
}

#[inline]
fn plain_at(base: i64, slope: i64, k: i64) -> Option<i64> {
    slope.checked_mul(k)?.checked_add(base).filter(|word| *word >= LEAST_PLAIN)
}

impl FanRule {
    /// Adds a fan to the batch, if any move is legal.
    #[inline]
    pub fn write(&self, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let mut interval = Interval { low: i64::MIN, high: i64::MAX };
        for bound in &self.bounds {
            interval.require(values(bound, machine, meter)?)?;
        }
        let mut fan = self.write_effect(&mut interval, machine, meter)?;
        self.choose(&mut fan, interval, machine, meter)?;
        if fan.count == 0 {
            return Some(());
        }
        if let Some(score) = &self.score {
            [fan.score, fan.score_slope] = values(score, machine, meter)?;
            plain_at(fan.score, fan.score_slope, fan.least)?;
            plain_at(fan.score, fan.score_slope, fan.most)?;
        }
        let (bases, slopes) = machine.batch.words[fan.start..].split_at_mut(fan.width);
        for (base, &slope) in bases.iter_mut().zip(&*slopes).filter(|(_, slope)| **slope != 0) {
            let first = plain_at(*base, slope, fan.least)?;
            plain_at(*base, slope, fan.most)?;
            if fan.count == 1 {
                *base = first;
            }
        }
        machine.batch.fans.push(fan);
        Some(())
    }

    /// Writes the base and the slope, and rules out negative piles.
    #[inline(always)]
    fn write_effect(&self, interval: &mut Interval, machine: &mut Machine, meter: &mut Meter) -> Option<Fan> {
        let (start, head, width) = (machine.batch.words.len(), machine.layout.piles, machine.key().len());
        let parts = self.heaps.as_ref().map_or(1, Vec::len);
        let room = machine.reserve(2 * parts * width);
        machine.allow(room)?;
        for _ in 0..parts {
            machine.copy_key(width, meter)?;
        }
        let fan = Fan::single(start, parts * width, parts, 0);
        (0..fan.width).for_each(|_| machine.batch.words.push(0));
        let mut set = |machine: &mut Machine, place: usize, is_pile: bool, [base, slope]: [i64; 2]| {
            machine.batch.words[start + place] = base;
            machine.batch.words[start + fan.width + place] = slope;
            if is_pile { interval.require([base, slope]) } else { (base >= LEAST_PLAIN).then_some(()) }
        };
        let mut seen = SmallVec::new();
        for (place, value) in &self.assignments {
            let (place, value) = (place.find(&mut seen, machine, meter)?, values(value, machine, meter)?);
            set(machine, place, place >= head, value)?;
        }
        for (part, heap) in self.heaps.iter().flatten().enumerate() {
            let heap = values(heap, machine, meter)?;
            set(machine, part * width + head, true, heap)?;
        }
        Some(fan)
    }

    /// Gives the fan the members of the domain that lie in the interval and pass the filters.
    #[inline]
    fn choose(
        &self,
        fan: &mut Fan,
        Interval { low, high }: Interval,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Option<()> {
        fan.count = 0;
        match &self.domain {
            Domain::Range(range) => {
                let (mut first, last, step) = range.ends(machine, meter)?;
                let last = last.unwrap_or(i64::MAX).min(high);
                if first.max(low) > last {
                    return Some(());
                }
                if first < low {
                    first = low.checked_add(div_mod(first.checked_sub(low)?, step)?.1)?;
                }
                let (steps, beyond) = div_mod(last.checked_sub(first).filter(|_| last < i64::MAX)?, step)?;
                (fan.amounts, fan.least, fan.most) = (FanValues::Stride(step), first, last - beyond);
                fan.count = steps.checked_add(1)? as u64;
            }
            &Domain::Constant(list) => {
                while machine.batch.lists[list].last().is_none_or(|last| *last < high || high == i64::MAX)
                    && machine.sources[list].is_some()
                    && machine.extend_list(list, meter)?
                {}
                let members = &machine.batch.lists[list];
                let start = members.partition_point(|k| *k < low);
                let end = members.partition_point(|k| *k <= high);
                if start < end {
                    (fan.least, fan.most) = (members[start], members[end - 1]);
                    (fan.amounts, fan.count) = (FanValues::Listed { list, start }, (end - start) as u64);
                }
            }
            domain => {
                return machine.with_buffer(|machine, members| {
                    if matches!(domain, Domain::PlainMembers(_)) && self.ascends {
                        domain.each(machine, meter, &mut |machine, _, k| {
                            machine.push(members, k).map(|()| k <= high)
                        })?;
                    } else {
                        domain.gather(members, machine, meter)?;
                    }
                    let ends = members
                        .iter()
                        .fold((i64::MAX, i64::MIN), |(least, most), &k| (least.min(k), most.max(k)));
                    if self.filters.is_empty() && low <= ends.0 && ends.1 <= high {
                        let room = machine.lease.make_room(&mut machine.batch.lists[0], members.len());
                        fan.amounts = FanValues::Listed { list: 0, start: machine.batch.lists[0].len() };
                        (fan.count, (fan.least, fan.most)) = (members.len() as u64, ends);
                        return machine
                            .allow(room)
                            .map(|()| machine.batch.lists[0].extend_from_slice(members));
                    }
                    self.keep(
                        fan,
                        members.len() as u64,
                        |_, index| members[index as usize],
                        low..=high,
                        machine,
                        meter,
                    )
                });
            }
        }
        if !self.filters.is_empty() {
            let all = *fan;
            if all.count > LONG {
                machine.allow(meter.budget().afford(all.count as f64))?;
            }
            self.keep(
                fan,
                all.count,
                |machine, index| machine.batch.amount(&all, index),
                low..=high,
                machine,
                meter,
            )?;
        }
        Some(())
    }

    /// Lists the members that are allowed and pass the filters, as the fan's amounts.
    #[inline]
    fn keep(
        &self,
        fan: &mut Fan,
        count: u64,
        member: impl Fn(&Machine, u64) -> i64,
        allowed: std::ops::RangeInclusive<i64>,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Option<()> {
        let start = machine.batch.lists[0].len();
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        'members: for index in 0..count {
            let k = member(machine, index);
            if !allowed.contains(&k) {
                continue;
            }
            for filter in &self.filters {
                machine.registers[self.slot] = k;
                machine.tick(meter, self.cost)?;
                if !filter.holds(machine, meter)? {
                    continue 'members;
                }
            }
            let room = machine.lease.make_room(&mut machine.batch.lists[0], 1);
            machine.allow(room)?;
            machine.batch.lists[0].push(k);
            (least, most) = (least.min(k), most.max(k));
        }
        (fan.amounts, fan.least, fan.most) = (FanValues::Listed { list: 0, start }, least, most);
        fan.count = (machine.batch.lists[0].len() - start) as u64;
        Some(())
    }
}
