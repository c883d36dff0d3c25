//! What a program leaves to Rust. Each function is defined for all arguments, so that a call may be made early.

use pilewise_budget::Meter;

use super::affine::LIMIT;
use crate::machine::{Divisors, MOST_DIVISORS, MOST_FACTORED, digit, div_mod, gcd};

/// In place of a result that does not exist, or is beyond [`LIMIT`].
pub(super) const FAILED: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Function {
    Product,
    Power,
    Quotient,
    Remainder,
    Gcd,
    /// These three ignore the second argument.
    Isqrt,
    Popcount,
    Log2,
    /// Of a number, and its base and place as `64·base + place`.
    Digit,
}

#[derive(Default)]
pub(super) struct Factoring {
    divisors: Divisors,
    listed: Vec<i64>,
}

/// What a running program can reach, beside the cells.
pub(super) struct Context<'a> {
    pub memory: &'a mut [i64],
    pub factoring: &'a mut Factoring,
    pub meter: Meter<'a>,
}

/// Defines the functions with the one calling convention that compiled code uses.
macro_rules! functions {
    ($name:ident $($rest:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        functions! { "sysv64": $name $($rest)* }
        #[cfg(not(target_arch = "x86_64"))]
        functions! { "C": $name $($rest)* }
    };
    ($abi:literal: $($name:ident => |$left:pat_param, $right:pat_param| $result:expr,)*) => {
        impl Function {
            #[inline]
            pub fn apply(self, left: i64, right: i64) -> i64 {
                let result: Option<i64> = match self {
                    $(Self::$name => {
                        let ($left, $right) = (left, right);
                        $result
                    })*
                };
                result.filter(|result| (-LIMIT..=LIMIT).contains(result)).unwrap_or(FAILED)
            }

            #[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "browser")))]
            pub fn entry(self) -> extern $abi fn(i64, i64) -> i64 {
                match self {
                    $(Self::$name => {
                        extern $abi fn entry(left: i64, right: i64) -> i64 {
                            Function::$name.apply(left, right)
                        }
                        entry
                    })*
                }
            }
        }
    };
}

functions! {
    Product => |left, right| left.checked_mul(right),
    Power => |base, exponent| u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)),
    Quotient => |left, right| div_mod(left, right).map(|both| both.0),
    Remainder => |left, right| div_mod(left, right).map(|both| both.1),
    Gcd => |left, right| gcd(left, right),
    Isqrt => |number, _| isqrt(number),
    Popcount => |number, _| Some(number.count_ones().into()),
    Log2 => |number, _| number.checked_ilog2().map(i64::from),
    Digit => |number, both| (both >= 128).then(|| digit(number, both / 64, both % 64)).flatten(),
}

impl Function {
    /// About how many instructions take as long as a call.
    pub fn cost(self) -> usize {
        match self {
            Self::Gcd | Self::Digit => 64,
            Self::Power | Self::Quotient | Self::Remainder | Self::Isqrt => 24,
            Self::Product | Self::Popcount | Self::Log2 => 8,
        }
    }
}

#[inline]
fn isqrt(number: i64) -> Option<i64> {
    // Below 2^52 the root of a float never rounds up to the next integer.
    if (0..1 << 52).contains(&number) { Some((number as f64).sqrt() as i64) } else { number.checked_isqrt() }
}

impl Context<'_> {
    /// See [`super::program::Instr::Divisors`].
    pub fn list_divisors(&mut self, number: i64, start: usize) -> i64 {
        let Factoring { divisors, listed } = self.factoring;
        listed.clear();
        let is_listed = match number {
            0 => true,
            1..=MOST_FACTORED => divisors.append(number as u64, listed, &mut self.meter).is_ok(),
            _ => false,
        };
        if !is_listed || listed.len() > MOST_DIVISORS {
            return -1;
        }
        self.memory[start..][..listed.len()].copy_from_slice(listed);
        listed.len() as i64
    }
}
