//! A table of any measure, where the one move takes a divisor of the one pile. A sieve lists the
//! divisors of a block of piles at a time.

use pilewise_budget::{Lease, Meter};
use pilewise_rules::{Builtin, Effect, ExprKind, Int, Player, Result, Step, Target, Var};

use super::{Price, Table, price_of_cells, reserve};
use crate::machine::{Generator, gaps};
use crate::valuation::{Scan, Valuation};

/// The lists of a block this long stay in the cache.
const BLOCK: usize = 2048;
/// A pile has about half its logarithm in pairs, and lists keep the most that they ever held.
const BYTES_PER_LIST: u64 = 1024;

pub(crate) struct DivisorTable<V: Valuation> {
    tally: V,
    /// `[a, b, c]`: the divisor d of n may be taken only if `a·n + b·d + c ≥ 0`.
    bounds: Vec<[i64; 3]>,
    cells: Vec<V::Value>,
    /// For each pile of the block, its divisors in pairs.
    lists: Vec<Vec<[u32; 2]>>,
    lease: Option<Lease>,
}

impl<V: Valuation> DivisorTable<V> {
    pub fn recognise(tally: V, generator: &Generator) -> Option<Self> {
        let (heap, [rule]) = (Var::Pile(0), generator.core.moves.as_slice()) else { return None };
        let (Effect::Assign(assignments), [Step::Bind(binder), guards @ ..]) =
            (&rule.effect, rule.steps.as_slice())
        else {
            return None;
        };
        let ([(Target::Pile(0), rest)], ExprKind::Call(Builtin::Divisors, of)) =
            (assignments.as_slice(), &binder.domain.kind)
        else {
            return None;
        };
        let factors = |expr: &pilewise_rules::Expr| {
            let linear = expr.linear()?;
            let small = |number: Int| number.to_i64().filter(|number| number.unsigned_abs() < 1 << 24);
            Some([
                small(linear.coefficient(heap))?,
                small(linear.coefficient(Var::Slot(binder.slot)))?,
                small(linear.constant)?,
            ])
        };
        let is_plain = generator.core.rules.is_one_pile()
            && generator.layout().piles == 0
            && !generator.has_endings()
            && rule.score.is_none();
        (is_plain && factors(rest)? == [1, -1, 0] && factors(of.first()?)? == [1, 0, 0]).then_some(())?;
        let mut bounds = Vec::new();
        for step in guards {
            let Step::Guard(guard) = step else { return None };
            bounds.extend(gaps(guard)?.iter().map(factors).collect::<Option<Vec<_>>>()?);
        }
        Some(Self { tally, bounds, cells: Vec::new(), lists: Vec::new(), lease: None })
    }

    /// The least divisor that may be taken, and the greatest.
    #[inline]
    fn allowed(&self, pile: i64) -> (i64, i64) {
        self.bounds.iter().fold((1, pile), |(low, high), &[a, b, c]| match (a * pile + c, b) {
            (..0, 0) => (low, 0),
            (_, 0) => (low, high),
            (rest, 1..) => (low.max(-rest.div_euclid(b)), high),
            (rest, _) => (low, high.min(rest.div_euclid(-b))),
        })
    }

    fn sieve(&mut self, start: usize, end: usize) {
        self.lists.iter_mut().for_each(Vec::clear);
        for small in 1..=(end - 1).isqrt() {
            let mut large = start.div_ceil(small).max(small);
            while let Some(list) = self.lists[..end - start].get_mut(small * large - start) {
                list.push([small as u32, large as u32]);
                large += 1;
            }
        }
    }
}

impl<V: Valuation> Table<V::Value> for DivisorTable<V> {
    fn price(&self, corner: &[u64], _: &Generator) -> Price {
        let price = price_of_cells::<V::Value>(corner, 1, 12);
        Price { bytes: if corner[0] < 1 << 31 { price.bytes } else { f64::INFINITY }, ..price }
    }

    fn resize(&mut self, corner: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        (self.cells, self.lease) = (Vec::new(), None);
        let lists = BLOCK.max((corner[0] as usize).isqrt()).min(corner[0] as usize + 1);
        let mut lease = meter.budget().lease(lists as u64 * BYTES_PER_LIST)?;
        self.cells = reserve(self.price(corner, generator), &mut lease)?;
        (self.lists, self.lease) = (vec![Vec::new(); lists], Some(lease));
        Ok(true)
    }

    fn fill(&mut self, piles: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        while self.cells.len() <= piles[0] as usize {
            let start = self.cells.len();
            let end = (start + self.lists.len()).min(self.cells.capacity());
            self.sieve(start, end);
            for pile in start..end {
                let ((low, high), cells) = (self.allowed(pile as i64), self.cells.as_slice());
                let divisors = self.lists[pile - start]
                    .as_flattened()
                    .iter()
                    .filter(|&&divisor| (low..=high).contains(&divisor.into()));
                self.tally.clear();
                let value = match self
                    .tally
                    .add_all(divisors.map(|&divisor| (cells[pile - divisor as usize], 0)), generator.words())
                {
                    (Scan::Open, 0) => match generator.expand(&[pile as i64], meter) {
                        Ok(Some(end)) => V::ended(end),
                        Err(stop @ pilewise_rules::Fault::Stop(_)) => return Err(stop),
                        _ => return Ok(false),
                    },
                    _ => self.tally.value(std::iter::empty(), generator.words()),
                };
                self.cells.push(value);
            }
            meter.budget().report("positions solved", end as u64, Some(self.cells.capacity() as u64));
            meter.tick(16 * (end - start) as u64)?;
        }
        Ok(true)
    }

    fn value(&mut self, key: &[i64], _: &mut Meter) -> Result<Option<V::Value>> {
        Ok(self.cells.get(key[0] as usize).copied())
    }

    fn gather(&self, numbers: &[&[i64]], _: Player, out: &mut [i64]) -> bool {
        let cell = |pile: i64| self.cells.get(usize::try_from(pile).ok()?);
        out.iter_mut()
            .zip(numbers[0])
            .all(|(out, &pile)| cell(pile).map(|cell| *out = (*cell).into()).is_some())
    }

    fn solved(&self) -> u64 {
        self.cells.len() as u64
    }
}
