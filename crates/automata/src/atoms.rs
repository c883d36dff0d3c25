//! The automata of single constraints. What they do on words that are not greedy is left open.

use std::cmp::Ordering;

use pilewise_budget::{Budget, Stop};

use crate::{Alphabet, Numeration, Table};

/// The sum read so far: with m digits to come it is worth `now`·U(m) + `before`·b·U(m−1).
/// As b·U(−1) = 1, it ends as `now + before`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Partial {
    now: i64,
    before: i64,
}

impl Partial {
    fn then(self, digit_sum: i64, numeration: Numeration) -> Self {
        let (a, b) = numeration.recurrence();
        let now = i64::from(a) * self.now + i64::from(b) * self.before + digit_sum;
        Self { now, before: if b == 0 { 0 } else { self.now } }
    }

    fn end(self) -> i64 {
        self.now + self.before
    }

    /// Whether the sum must end above `bound`, when the negative coefficients add up to `-pull`.
    ///
    /// The m digits to come are worth less than U(m) on each track, so the sum ends at w(m) + `pull` or
    /// more, where w(m) = (`now` − `pull`)·U(m) + `before`·b·U(m−1). As w obeys the recurrence of U, it
    /// never falls below both w(0) and w(1) once those are not negative.
    fn must_exceed(self, bound: i64, pull: i64, numeration: Numeration) -> bool {
        let lead = self.now - pull;
        let second = lead * numeration.radix() as i64 + self.before * i64::from(numeration.recurrence().1);
        let least = second.min(lead + self.before);
        least >= 0 && least + pull > bound
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Comparing {
    Open(Partial),
    Settled(bool),
}

/// Σ `weights[i]`·xᵢ is at most `bound`, or equal to it if `exactly`.
pub(crate) fn comparison(
    alphabet: Alphabet,
    weights: &[i64],
    bound: i64,
    exactly: bool,
    budget: &Budget,
) -> Result<Table, Stop> {
    let numeration = alphabet.numeration();
    let pull = |sign: i64| weights.iter().map(|weight| (sign * weight).max(0)).sum::<i64>();
    let (down, up) = (pull(-1), pull(1));
    let settle = |sum: Partial| {
        let negated = Partial { now: -sum.now, before: -sum.before };
        if sum.must_exceed(bound, down, numeration) {
            Comparing::Settled(false)
        } else if negated.must_exceed(-bound, up, numeration) {
            Comparing::Settled(!exactly)
        } else {
            Comparing::Open(sum)
        }
    };
    let step = |state: &Comparing, &digit_sum: &i64, _: &mut u64| match *state {
        Comparing::Open(sum) => settle(sum.then(digit_sum, numeration)),
        settled => settled,
    };
    let accepts = |state: &Comparing| match *state {
        Comparing::Open(sum) => sum.end() == bound || !exactly && sum.end() < bound,
        Comparing::Settled(value) => value,
    };
    Table::explore(alphabet.weighted_sums(weights), settle(Partial::default()), step, accepts, budget)
}

/// `modulus` divides Σ `weights[i]`·xᵢ + `constant`.
pub(crate) fn congruence(
    alphabet: Alphabet,
    weights: &[i64],
    constant: i64,
    modulus: i64,
    budget: &Budget,
) -> Result<Table, Stop> {
    let sums = alphabet.weighted_sums(weights).into_iter().map(|sum| sum.rem_euclid(modulus));
    let step = |sum: &Partial, &digit_sum: &i64, _: &mut u64| {
        let next = sum.then(digit_sum, alphabet.numeration());
        Partial { now: next.now % modulus, ..next }
    };
    Table::explore(sums, Partial::default(), step, |sum| (sum.end() + constant) % modulus == 0, budget)
}

/// The digits on `track` are greedy.
pub(crate) fn greedy(alphabet: Alphabet, track: usize, budget: &Budget) -> Result<Table, Stop> {
    let step = |previous: &Option<usize>, &digit: &usize, _: &mut u64| {
        alphabet.numeration().may_follow((*previous)?, digit).then_some(digit)
    };
    Table::explore(alphabet.restrictions(&[track]), Some(0), step, Option::is_some, budget)
}

/// One track spells the number with these digits, least significant first.
pub(crate) fn constant(numeration: Numeration, digits: &[u8], budget: &Budget) -> Result<Table, Stop> {
    let step = |left: &Option<usize>, &digit: &usize, _: &mut u64| match (*left)? {
        left if left == digits.len() && digit == 0 => Some(left),
        left => left.checked_sub(1).filter(|&place| usize::from(digits[place]) == digit),
    };
    Table::explore(0..numeration.radix(), Some(digits.len()), step, |&left| left == Some(0), budget)
}

/// In a base that is a power of 2, xor works digit by digit.
pub(crate) fn xor_is_zero(alphabet: Alphabet, budget: &Budget) -> Result<Table, Stop> {
    let cancels =
        |letter| (0..alphabet.tracks()).fold(0, |xor, track| xor ^ alphabet.digit(letter, track)) == 0;
    Table::explore(
        (0..alphabet.letters()).map(cancels),
        true,
        |&so_far, &now, _| so_far && now,
        |&all| all,
        budget,
    )
}

/// The least r and the e with r^e = `number`, if r is small enough to be a base.
pub(crate) fn root(number: u64) -> Option<(u32, u32)> {
    (2..256).find_map(|root| {
        logarithm(number, root).filter(|&exponent| exponent > 0).map(|exponent| (root, exponent))
    })
}

fn logarithm(number: u64, base: u32) -> Option<u32> {
    number.checked_ilog(base.into()).filter(|&exponent| u64::from(base).pow(exponent) == number)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PowerOfRoot {
    Zero,
    Exponent(u32),
    Other,
}

/// One track spells `root`^e, with e a multiple of `period`, in a base that is a power of `root`.
/// With a root of 2 and a period of 1, it spells a place of the Zeckendorf numeration too.
pub(crate) fn power(radix: usize, root: u32, period: u32, budget: &Budget) -> Result<Table, Stop> {
    let per_digit = radix.ilog(root as usize);
    let step = |state: &PowerOfRoot, &digit: &usize, _: &mut u64| match (*state, digit.cmp(&0)) {
        (PowerOfRoot::Zero, Ordering::Equal) => PowerOfRoot::Zero,
        (PowerOfRoot::Zero, _) => {
            logarithm(digit as u64, root).map_or(PowerOfRoot::Other, |e| PowerOfRoot::Exponent(e % period))
        }
        (PowerOfRoot::Exponent(e), Ordering::Equal) => PowerOfRoot::Exponent((e + per_digit) % period),
        _ => PowerOfRoot::Other,
    };
    Table::explore(0..radix, PowerOfRoot::Zero, step, |&state| state == PowerOfRoot::Exponent(0), budget)
}
