//! Which pairs of heaps (x, y) a move may leave, where 0 stands for no heap.
//!
//! Only tests that compare x, y, x + y or x - y with a number up to 3 are let in. They can't tell
//! larger pairs from those of a small grid, so the grid settles everything.

use pilewise_rules::Int;

const SIDE: i64 = 11;
const GREATEST_CONSTANT: i64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(u128);

impl Shape {
    pub(super) fn where_(test: impl Fn(i64, i64) -> bool) -> Self {
        Self(
            (0..SIDE * SIDE)
                .fold(0, |cells, cell| cells | u128::from(test(cell / SIDE, cell % SIDE)) << cell),
        )
    }

    /// Where a x + b y + c >= 0.
    pub(super) fn half_plane(a: i64, b: i64, c: i64) -> Option<Self> {
        let unit = a.checked_abs()?.max(b.checked_abs()?).max(1);
        let is_simple = a % unit == 0 && b % unit == 0;
        let (a, b, c) = (a / unit, b / unit, c.div_euclid(unit));
        (is_simple && (-GREATEST_CONSTANT..=GREATEST_CONSTANT).contains(&c))
            .then(|| Self::where_(|x, y| a * x + b * y + c >= 0))
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(super) fn not(self) -> Self {
        Self(!self.0)
    }

    fn has(self, x: i64, y: i64) -> bool {
        self.0 >> (x * SIDE + y) & 1 == 1
    }

    fn has_in_some_order(self, x: i64, y: i64) -> bool {
        self.has(x, y) || self.has(y, x)
    }

    pub fn allows(self, x: &Int, y: &Int) -> bool {
        let clamp = |number: &Int| number.to_i64().unwrap_or(i64::MAX).min(GREATEST_CONSTANT + 1);
        let (small, gap) = (clamp(x.min(y)), clamp(&(x - y).abs()));
        if x <= y { self.has(small, small + gap) } else { self.has(small + gap, small) }
    }

    pub fn leaves_none(self) -> bool {
        self.has(0, 0)
    }

    pub fn leaves_one(self) -> bool {
        self.has_in_some_order(0, 1)
    }

    /// If it can leave two heaps: whether they must be unequal.
    pub fn splits(self) -> Option<bool> {
        self.has_in_some_order(1, 2).then(|| !self.has(1, 1))
    }

    /// Whether the three answers above hold for heaps of every size.
    pub(super) fn is_regular(self) -> bool {
        let expected = |x, y| match x {
            0 if y == 0 => self.leaves_none(),
            0 => self.leaves_one(),
            _ => self.splits().is_some_and(|unequal| !unequal || x != y),
        };
        (0..SIDE).all(|y| (0..=y).all(|x| self.has_in_some_order(x, y) == expected(x, y)))
    }
}
