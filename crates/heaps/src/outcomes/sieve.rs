//! Where losing heaps are few: mark each sum of a losing heap and an amount, a cache-sized block
//! of heaps at a time.

use pilewise_budget::{Budget, Lease, Stop};

use crate::stratum::places;

pub(super) const BLOCK: usize = 1 << 15;
/// Members are looked up to within this distance.
const GRAIN: usize = 1 << 8;

#[derive(Debug)]
pub(super) struct Sieve {
    losers: Members,
    amounts: Members,
    /// 1 for each heap of the block that is known to win. The second half takes the sums that
    /// fall just outside the block, on either side, so that marking needs no test.
    marks: Box<[u8; 2 * BLOCK]>,
    lease: Lease,
}

/// An ascending list, indexed by value.
#[derive(Debug, Default)]
struct Members {
    all: Vec<usize>,
    /// The same modulo the length of the marks: less for the inner loop to read.
    short: Vec<u16>,
    /// How many members are below each multiple of the grain, up to the last member.
    below: Vec<usize>,
}

impl Members {
    fn push(&mut self, member: usize, lease: &mut Lease) -> Result<(), Stop> {
        let grains = member / GRAIN + 1;
        let more = grains - self.below.len();
        lease.make_room(&mut self.below, more)?;
        lease.make_room(&mut self.all, 1)?;
        lease.make_room(&mut self.short, 1)?;
        self.below.resize(grains, self.all.len());
        self.all.push(member);
        self.short.push(member as u16);
        Ok(())
    }

    /// The members from `from` to before `to`, and perhaps others less than a grain outside.
    fn around(&self, from: usize, to: usize) -> &[u16] {
        let rank = |grain: usize| self.below.get(grain).copied().unwrap_or(self.all.len());
        &self.short[rank(from / GRAIN)..rank(to.div_ceil(GRAIN))]
    }
}

impl Sieve {
    pub(super) fn new(budget: &Budget) -> Result<Self, Stop> {
        let lease = budget.lease(2 * BLOCK as u64)?;
        Ok(Self { losers: Members::default(), amounts: Members::default(), marks: Box::new([0; _]), lease })
    }

    /// Starts the block that follows the heaps in `losing`.
    pub(super) fn open(&mut self, losing: &[u64], amounts: &[usize], budget: &Budget) -> Result<(), Stop> {
        let start = 64 * losing.len();
        let unlisted = self.losers.all.last().map_or(0, |last| last + 1);
        for (number, &word) in losing.iter().enumerate().skip(unlisted / 64) {
            let heaps = places(word).map(|place| 64 * number + place);
            heaps
                .filter(|&heap| heap >= unlisted)
                .try_for_each(|heap| self.losers.push(heap, &mut self.lease))?;
        }
        for &amount in amounts[self.amounts.all.len()..].iter().take_while(|&&amount| amount < start + BLOCK)
        {
            self.amounts.push(amount, &mut self.lease)?;
        }

        let (losers, amounts) = (&self.losers, &self.amounts);
        let (few, many) =
            if losers.all.len() < amounts.all.len() { (losers, amounts) } else { (amounts, losers) };
        let marks = &mut *self.marks;
        marks[..BLOCK].fill(0);
        let mut work = 0;
        for &member in &few.all {
            let partners = many.around(start.saturating_sub(member), start + BLOCK - member);
            let shift = member.wrapping_sub(start) as u16;
            let mut mark = |partner: &u16| marks[usize::from(partner.wrapping_add(shift))] = 1;
            let (eights, rest) = partners.as_chunks::<8>();
            eights.iter().for_each(|eight| eight.iter().for_each(&mut mark));
            rest.iter().for_each(mark);
            work += 2 + partners.len() as u64 / 8;
        }
        budget.spend(work)
    }

    /// Marks what a new losing heap decides within its own block, and returns the work done.
    pub(super) fn add_loser(&mut self, heap: usize, amounts: &[usize]) -> usize {
        let later = &mut self.marks[heap % BLOCK..BLOCK];
        let usable = amounts.partition_point(|&amount| amount < later.len());
        amounts[..usable].iter().for_each(|&amount| later[amount] = 1);
        usable / 8
    }

    /// A bit for each marked heap of the 64 from `start` on.
    pub(super) fn wins(&self, start: usize) -> u64 {
        let groups = self.marks[start % BLOCK..][..64].as_chunks::<8>().0;
        // The product moves the lowest bit of each byte into the top byte.
        let pack = |group: &[u8; 8]| u64::from_le_bytes(*group).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        groups.iter().rev().fold(0, |word, group| word << 8 | pack(group))
    }
}
