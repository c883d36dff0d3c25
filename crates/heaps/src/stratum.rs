//! A set of heaps with no move between any two, as the losing heaps are, or those of one value.
//!
//! It grows by 64 heaps at a time. Earlier words rule some out, and then the first one left joins
//! and rules out others.

use pilewise_budget::{Lease, Stop};

use crate::Amounts;

/// Members of one parity are listed while there are no more than this.
const FEW: usize = 1024;
/// One look into the runs of amounts takes about as long as so many into the members.
const LOOK_UP_COST: usize = 16;
const LANES_BY_PARITY: [u64; 2] = [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa];

/// Single amounts, the even and the odd, each ascending.
#[derive(Debug)]
pub(crate) struct Steps([Vec<usize>; 2]);

impl Steps {
    pub(crate) fn new(amounts: impl Iterator<Item = usize>, lease: &mut Lease) -> Result<Self, Stop> {
        let mut lists = [Vec::new(), Vec::new()];
        for amount in amounts {
            lease.make_room(&mut lists[amount % 2], 1)?;
            lists[amount % 2].push(amount);
        }
        Ok(Self(lists))
    }
}

#[derive(Debug)]
pub(crate) struct Stratum {
    pub(crate) words: Vec<u64>,
    /// The even and the odd members, while they are few.
    few: [Option<Vec<usize>>; 2],
}

impl Stratum {
    pub(crate) fn new() -> Self {
        Self { words: Vec::new(), few: [Some(Vec::new()), Some(Vec::new())] }
    }

    pub(crate) fn push(&mut self, word: u64) {
        let start = 64 * self.words.len();
        self.words.push(word);
        for (few, lanes) in self.few.iter_mut().zip(LANES_BY_PARITY) {
            if let Some(members) = few {
                members.extend(places(word & lanes).map(|place| start + place));
            }
            few.take_if(|members| members.len() > FEW);
        }
    }

    /// Those of the next 64 heaps in `open` that have no move to an earlier word, and the work
    /// that took. `steps` are among `amounts`; moves by the other amounts may or may not be seen.
    ///
    /// Where nearly all members have one parity and nearly all amounts too, as with the primes,
    /// half the heaps are ruled out at once, and the other half have few moves that could matter.
    pub(crate) fn out_of_reach(&self, mut open: u64, steps: &Steps, amounts: &Amounts) -> (u64, usize) {
        let start = 64 * self.words.len();
        let usable = steps.0.each_ref().map(|list| &list[..list.partition_point(|&step| step < start + 64)]);
        let worth_listing =
            |members: &&Vec<usize>| (members.len() + 1) * LOOK_UP_COST < usable[0].len() + usable[1].len();
        let listed = self.few.each_ref().map(|few| few.as_ref().filter(worth_listing));
        let mut work = 0;
        for member in listed.iter().flatten().copied().flatten() {
            open &= !amounts.word((start - member) as u64);
            work += LOOK_UP_COST;
        }
        for (parity, steps) in usable.into_iter().enumerate() {
            let unlisted = (0..2).filter(|&source| listed[source].is_none());
            let in_doubt: u64 = unlisted.map(|source| LANES_BY_PARITY[source ^ parity]).sum();
            for &step in steps {
                if open & in_doubt == 0 {
                    break;
                }
                open &= !self.word_before(step);
                work += 1;
            }
        }
        (open, work)
    }

    /// Whether each of the next 64 heaps is `amount` above a member. It must be below the last of them.
    #[inline]
    pub(crate) fn word_before(&self, amount: usize) -> u64 {
        let from = 64 * self.words.len() + 64 - amount;
        let word = |place: usize| u128::from(self.words.get(place).copied().unwrap_or(0));
        ((word(from / 64) << 64 | word((from / 64).wrapping_sub(1))) >> (from % 64)) as u64
    }
}

/// Those of `open` that join, given the moves within the word. `near` has the amounts below 64.
pub(crate) fn settle(mut open: u64, near: u64) -> u64 {
    let mut members = 0;
    while open != 0 {
        let place = open.trailing_zeros();
        members |= 1 << place;
        open &= !((near | 1) << place);
    }
    members
}

/// The places of the set bits, ascending.
pub(crate) fn places(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
