//! A set of amounts, kept as runs so that `1..10^9` costs no more than `1`.

/// Runs `(first, last)`, ascending, with a gap between each and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts(Vec<(u64, u64)>);

impl Amounts {
    /// The runs may overlap, be empty and come in any order.
    pub fn from_runs(mut runs: Vec<(u64, u64)>) -> Self {
        runs.retain(|(first, last)| first <= last);
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let touches = next.0 <= run.1.saturating_add(1);
            if touches {
                run.1 = run.1.max(next.1);
            }
            touches
        });
        Self(runs)
    }

    pub fn runs(&self) -> &[(u64, u64)] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().fold(0, |count, (first, last)| count.saturating_add(last - first).saturating_add(1))
    }

    pub fn least(&self) -> Option<u64> {
        self.0.first().map(|run| run.0)
    }

    pub fn greatest(&self) -> Option<u64> {
        self.0.last().map(|run| run.1)
    }

    pub fn contains(&self, amount: u64) -> bool {
        self.runs_from(amount).first().is_some_and(|run| run.0 <= amount)
    }

    /// The members that are less than `end`.
    pub fn below(&self, end: u64) -> Self {
        let runs = self.0.iter().take_while(|run| run.0 < end);
        Self(runs.map(|&(first, last)| (first, last.min(end - 1))).collect())
    }

    /// Bit i tells whether `start + i` is a member.
    pub(crate) fn word(&self, start: u64) -> u64 {
        let runs = self.runs_from(start).iter().take_while(|run| run.0 < start + 64);
        runs.fold(0, |word, &(first, last)| {
            word | (u64::MAX << first.saturating_sub(start)) & (u64::MAX >> (63 - (last - start).min(63)))
        })
    }

    fn runs_from(&self, amount: u64) -> &[(u64, u64)] {
        &self.0[self.0.partition_point(|run| run.1 < amount)..]
    }
}

impl FromIterator<u64> for Amounts {
    fn from_iter<I: IntoIterator<Item = u64>>(amounts: I) -> Self {
        Self::from_runs(amounts.into_iter().map(|amount| (amount, amount)).collect())
    }
}
