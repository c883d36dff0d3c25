//! Arithmetic. Each operand lies within [`LIMIT`], and so does each result, or the position is declined.

use pilewise_rules::{Arith, Builtin, Compare};

use super::Lowering;
use crate::kernel::affine::{Affine, LIMIT, Span};
use crate::kernel::calls::{FAILED, Function};
use crate::kernel::program::{Label, Op, Source};

/// Higher powers are left to a call.
const MOST_FACTORS: i64 = 6;
/// Numbers below this are divided with a product of one word.
const SMALL: i64 = 1 << 31;

impl Lowering<'_, '_> {
    /// The form's true value must lie within three times the limit.
    pub(super) fn limited(&mut self, form: Affine) -> Option<Affine> {
        self.builder.require_within(&form, -LIMIT, LIMIT, self.exits.declined)?;
        if self.builder.span(&form).lies_in(Span::LIMITED) {
            return Some(form);
        }
        // The tests can't both pass, so nothing after them runs.
        self.jump(self.exits.declined).map(|()| 0.into())
    }

    /// `span` must hold the result wherever the code gets here.
    pub(super) fn apply(&mut self, op: Op, left: &Affine, right: &Affine, span: Span) -> Affine {
        let [left, right] = [left, right].map(|side| self.builder.reg(side));
        let result = self.builder.op(op, left, right);
        self.builder.known(result, span)
    }

    /// Jumps to `failed`, if there is one, where the function fails.
    pub(super) fn call(
        &mut self,
        function: Function,
        arguments: [&Affine; 2],
        span: Span,
        failed: Option<Label>,
    ) -> Affine {
        let [left, right] = arguments.map(|side| self.builder.reg(side));
        let result = self.builder.value(Source::Call(function, left, right));
        self.builder.size += function.cost();
        if let Some(failed) = failed {
            self.builder.jump_if(result, Compare::Eq, &FAILED.into(), failed);
        }
        self.builder.known(result, Span::LIMITED.meet(span))
    }

    pub(super) fn arith(&mut self, op: Arith, left: &Affine, right: &Affine) -> Option<Affine> {
        match op {
            Arith::Add => self.limited(left.plus(1, right)?),
            Arith::Sub => self.limited(left.minus(right)?),
            Arith::Mul => self.product(left, right),
            Arith::Div => self.quotient(left, right),
            Arith::Mod => self.remainder(left, right),
            Arith::Pow => self.power(left, right),
            Arith::Xor => self.bitwise(Op::Xor, left, right),
        }
    }

    pub(super) fn product(&mut self, left: &Affine, right: &Affine) -> Option<Affine> {
        let span = self.builder.span(left).times(self.builder.span(right));
        if !span.lies_in(Span::LIMITED) {
            return Some(self.call(Function::Product, [left, right], span, Some(self.exits.declined)));
        }
        let product = match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => right.times(factor)?,
            (_, Some(factor)) => left.times(factor)?,
            _ if left == right => self.apply(Op::Mul, left, right, Span { low: 0, ..span }),
            _ => self.apply(Op::Mul, left, right, span),
        };
        self.builder.assume(&product, span);
        Some(product)
    }

    fn power(&mut self, base: &Affine, exponent: &Affine) -> Option<Affine> {
        match exponent.as_constant() {
            Some(factors @ 0..=MOST_FACTORS) => {
                (0..factors).try_fold(Affine::from(1), |power, _| self.product(&power, base))
            }
            _ => {
                self.builder.require(exponent, Compare::Ge, self.exits.blind);
                let exponents = self.builder.span(exponent);
                if base.as_constant() == Some(2) && exponents.lies_in(Span::new(0, 61)) {
                    return Some(self.apply(
                        Op::ShiftLeft,
                        &1.into(),
                        exponent,
                        Span::new(1, 1 << exponents.high),
                    ));
                }
                let span = if self.builder.span(base).low >= 0 { Span::new(0, LIMIT) } else { Span::LIMITED };
                Some(self.call(Function::Power, [base, exponent], span, Some(self.exits.declined)))
            }
        }
    }

    pub(super) fn quotient(&mut self, dividend: &Affine, divisor: &Affine) -> Option<Affine> {
        if let Some(divisor @ 1..) = divisor.as_constant() {
            return self.quotient_by(dividend, divisor);
        }
        self.builder.require(divisor, Compare::Ne, self.exits.blind);
        let (span, by) = (self.builder.span(dividend), self.builder.span(divisor));
        let span = match by.low {
            1.. => Span { low: span.low.min(0), high: span.high.max(0) / by.low },
            _ => Span { low: -span.size(), high: span.size() },
        };
        Some(self.call(Function::Quotient, [dividend, divisor], span, None))
    }

    /// Granlund and Montgomery: for 0 ≤ x < 2^N and 2^(b−1) < d < 2^b, ⌊x/d⌋ = ⌊x·⌈2^(N+b)/d⌉ / 2^(N+b)⌋.
    /// The factor is below 2^(N+1), so with N = 31 the product fits a word. Otherwise N is 63.
    fn quotient_by(&mut self, dividend: &Affine, divisor: i64) -> Option<Affine> {
        let of_dividend = self.builder.span(dividend);
        let [low, high] = [of_dividend.low, of_dividend.high].map(|end| end.div_euclid(divisor.into()));
        let whole_bits = Affine::from(i64::from(divisor.ilog2()));
        if low == high {
            return Some((low as i64).into());
        } else if divisor == 1 {
            return Some(dividend.clone());
        } else if divisor.count_ones() == 1 {
            return Some(self.apply(Op::ShiftRight, dividend, &whole_bits, Span { low, high }));
        }
        let lift = -low.min(0);
        let lifted = dividend.shifted(i64::try_from(lift).ok()?.checked_mul(divisor)?)?;
        let (op, digits, shift) = match self.is_small(&lifted) && divisor < SMALL {
            true => (Op::Mul, 31, whole_bits.shifted(32)?),
            false => (Op::MulHigh, 63, whole_bits),
        };
        let factor = (1_u128 << (digits + 1 + divisor.ilog2())).div_ceil(divisor as u128) as i64;
        let product = self.apply(op, &lifted, &factor.into(), Span::WORD);
        let span = Span { low: low + lift, high: high + lift };
        self.apply(Op::ShiftRight, &product, &shift, span).shifted(-lift as i64)
    }

    fn is_small(&self, number: &Affine) -> bool {
        self.builder.span(number).lies_in(Span::new(0, SMALL - 1))
    }

    pub(super) fn remainder(&mut self, dividend: &Affine, divisor: &Affine) -> Option<Affine> {
        self.builder.require(divisor, Compare::Ne, self.exits.blind);
        let (of_dividend, by) = (self.builder.span(dividend), self.builder.span(divisor));
        let mut span = Span { low: (by.low + 1).min(0), high: (by.high - 1).max(0) };
        if of_dividend.low >= 0 {
            span.high = span.high.min(of_dividend.high);
        }
        Some(match divisor.as_constant() {
            Some(divisor @ 1..) if divisor.count_ones() == 1 => {
                self.apply(Op::And, dividend, &(divisor - 1).into(), span)
            }
            Some(divisor @ 1..) => {
                let quotient = self.quotient_by(dividend, divisor)?;
                let remainder = self.builder.reg(&dividend.plus(-divisor, &quotient)?);
                self.builder.known(remainder, span)
            }
            _ => self.call(Function::Remainder, [dividend, divisor], span, None),
        })
    }

    pub(super) fn bitwise(&mut self, op: Op, left: &Affine, right: &Affine) -> Option<Affine> {
        let spans = [left, right].map(|side| self.builder.span(side));
        let mut span = spans[0].hull(spans[1]).of_bits();
        for mask in spans.iter().filter(|mask| op == Op::And && mask.low >= 0) {
            span = span.meet(Span { low: 0, high: mask.high });
        }
        let result = self.apply(op, left, right, span);
        self.limited(result)
    }

    /// The lesser or the greater.
    pub(super) fn extreme(&mut self, op: Op, left: &Affine, right: &Affine) -> Option<Affine> {
        let (gap, wants_least) = (self.builder.span(&left.minus(right)?), op == Op::Min);
        if gap.high <= 0 || gap.low >= 0 {
            return Some(if (gap.high <= 0) == wants_least { left } else { right }.clone());
        }
        let [one, other] = [left, right].map(|side| self.builder.span(side));
        let pick = if wants_least { i128::min } else { i128::max };
        let span = Span { low: pick(one.low, other.low), high: pick(one.high, other.high) };
        let extreme = self.apply(op, left, right, span);
        let beside = if wants_least { Span { high: 0, ..Span::WORD } } else { Span { low: 0, ..Span::WORD } };
        for side in [left, right] {
            self.builder.assume(&extreme.minus(side)?, beside);
        }
        Some(extreme)
    }

    pub(super) fn gcd(&mut self, left: &Affine, right: &Affine) -> Affine {
        let [one, other] = [left, right].map(|side| self.builder.span(side));
        let low = (one.low > 0 || other.low > 0).into();
        self.call(Function::Gcd, [left, right], Span { low, high: one.hull(other).size() }, None)
    }

    pub(super) fn unary(&mut self, builtin: Builtin, number: &Affine) -> Option<Affine> {
        let sign = match builtin {
            Builtin::Abs => {
                let size = self.extreme(Op::Max, number, &number.times(-1)?)?;
                self.builder.assume(&size, Span::new(0, LIMIT));
                return Some(size);
            }
            Builtin::Isqrt | Builtin::Popcount => Compare::Ge,
            _ => Compare::Gt,
        };
        self.builder.require(number, sign, self.exits.blind);
        let span = self.builder.span(number);
        let bits = Span::new(0, span.high.max(1).ilog2().into());
        let (function, span) = match builtin {
            Builtin::Isqrt => {
                (Function::Isqrt, Span { low: span.low.max(0).isqrt(), high: span.high.max(0).isqrt() })
            }
            Builtin::Popcount => (Function::Popcount, Span { high: bits.high + 1, ..bits }),
            Builtin::Log2 => (Function::Log2, bits),
            Builtin::Twos => {
                let number = self.builder.reg(number);
                let zeros = self.builder.value(Source::TrailingZeros(number));
                return Some(self.builder.known(zeros, bits));
            }
            _ => return None,
        };
        Some(self.call(function, [number, number], span, None))
    }
}
