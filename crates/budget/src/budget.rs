//! The budget itself: a deadline, a memory account, an allowance of work and a number of threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::crew::Quarters;
use crate::memory::Account;
use crate::{Crew, Host, Lease, Meter, Progress, Stop, SystemHost};

/// No machine does more units than this in a second, so more work than that "plainly can't fit".
const FASTEST_UNITS_PER_SECOND: f64 = 4e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub seconds: Option<f64>,
    pub bytes: u64,
    pub threads: usize,
}

#[derive(Debug, Default)]
struct Tally {
    spent: AtomicU64,
    progress: Mutex<Option<Progress>>,
    /// These end with the call that the budget was renewed for, so a process can fork between calls.
    quarters: Quarters,
}

/// Clones share the memory account and the count of work.
#[derive(Clone)]
pub struct Budget {
    host: Arc<dyn Host>,
    account: Arc<Account>,
    tally: Arc<Tally>,
    limits: Limits,
    deadline: f64,
    work_limit: u64,
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.limits.fmt(f)
    }
}

impl Budget {
    /// A budget whose time runs from now.
    pub fn new(limits: Limits, host: Arc<dyn Host>) -> Self {
        Self {
            deadline: host.seconds() + limits.seconds.unwrap_or(f64::INFINITY),
            host,
            account: Arc::new(Account { limit: limits.bytes, leased: AtomicU64::new(0) }),
            tally: Arc::default(),
            limits: Limits { threads: limits.threads.max(1), ..limits },
            work_limit: u64::MAX,
        }
    }

    /// One thread, 4 GiB and no deadline, on the system clock: for tests and benchmarks.
    pub fn ample() -> Self {
        Self::new(Limits { seconds: None, bytes: 4 << 30, threads: 1 }, Arc::new(SystemHost::default()))
    }

    /// One thread and 64 MiB, for short work that is done where there may be no clock.
    pub fn timeless() -> Self {
        struct NoClock;
        impl Host for NoClock {
            fn seconds(&self) -> f64 {
                0.0
            }
        }
        Self::new(Limits { seconds: None, bytes: 64 << 20, threads: 1 }, Arc::new(NoClock))
    }

    /// The full time again, from now. Memory that is still leased stays counted.
    pub fn renewed(&self) -> Self {
        let deadline = self.host.seconds() + self.limits.seconds.unwrap_or(f64::INFINITY);
        Self { deadline, ..self.apart() }
    }

    /// The same deadline and memory, with a count of work of its own and no allowance.
    pub fn apart(&self) -> Self {
        Self {
            host: self.host.clone(),
            account: self.account.clone(),
            tally: Arc::default(),
            work_limit: u64::MAX,
            ..*self
        }
    }

    /// Stops with [`Stop::Work`] after `units` more. Unlike time, this is the same on every run.
    pub fn with_work(&self, units: u64) -> Self {
        Self { work_limit: self.work_limit.min(self.spent().saturating_add(units)), ..self.clone() }
    }

    /// Stops with [`Stop::Time`] after `seconds` at the latest.
    pub fn with_seconds(&self, seconds: f64) -> Self {
        Self { deadline: self.deadline.min(self.host.seconds() + seconds), ..self.clone() }
    }

    pub fn with_threads(&self, threads: usize) -> Self {
        Self { limits: Limits { threads: threads.max(1), ..self.limits }, ..self.clone() }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// How many threads may run. At 1 none may be spawned: that traps in a browser.
    pub fn threads(&self) -> usize {
        self.limits.threads
    }

    /// So many threads beside this one, which must be fewer than [`Self::threads`].
    pub fn crew(&self, helpers: usize) -> Crew<'_> {
        self.tally.quarters.call_up(helpers)
    }

    /// Seconds since any fixed moment.
    pub fn now(&self) -> f64 {
        self.host.seconds()
    }

    pub fn seconds_left(&self) -> f64 {
        (self.deadline - self.host.seconds()).max(0.0)
    }

    pub fn bytes_left(&self) -> u64 {
        self.account.limit.saturating_sub(self.account.leased.load(Relaxed))
    }

    pub fn spent(&self) -> u64 {
        self.tally.spent.load(Relaxed)
    }

    /// What is left of the allowance: close to `u64::MAX` where there is none.
    pub fn work_left(&self) -> u64 {
        self.work_limit.saturating_sub(self.spent())
    }

    /// Looks at every limit. It reads the clock, so inner loops use a [`Meter`].
    pub fn check(&self) -> Result<(), Stop> {
        if self.host.interrupted() {
            Err(Stop::Interrupted)
        } else if self.host.seconds() >= self.deadline {
            Err(Stop::Time)
        } else if self.host.memory_in_use().is_some_and(|bytes| bytes > self.account.limit) {
            Err(Stop::Memory)
        } else if self.spent() > self.work_limit {
            Err(Stop::Work)
        } else {
            Ok(())
        }
    }

    /// Counts work done, and checks. A unit is a few nanoseconds: one look at a table, say.
    pub fn spend(&self, units: u64) -> Result<(), Stop> {
        self.record(units);
        self.check()
    }

    pub(crate) fn record(&self, units: u64) {
        // The closure never declines.
        let _ = self.tally.spent.fetch_update(Relaxed, Relaxed, |spent| Some(spent.saturating_add(units)));
    }

    /// Refuses, before it starts, work that is known to need at least `units`. Spends nothing.
    pub fn afford(&self, units: f64) -> Result<(), Stop> {
        let fastest = FASTEST_UNITS_PER_SECOND * self.threads() as f64;
        if units >= u64::MAX as f64 || units > fastest * self.seconds_left() {
            Err(Stop::Time)
        } else if units > self.work_left() as f64 {
            Err(Stop::Work)
        } else {
            Ok(())
        }
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    /// Takes `bytes` of the memory limit, until the lease is dropped.
    pub fn lease(&self, bytes: u64) -> Result<Lease, Stop> {
        let mut lease = Lease::empty(self.account.clone());
        if bytes > 0 {
            lease.resize(bytes)?;
        }
        Ok(lease)
    }

    /// Shows progress, and keeps it for the message that says how far the work got.
    pub fn report(&self, task: &'static str, done: u64, total: Option<u64>) {
        let progress = Progress { task, done, total };
        *self.tally.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        self.host.report(progress);
    }

    pub fn last_progress(&self) -> Option<Progress> {
        *self.tally.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Clock(AtomicU64);

    impl Host for Clock {
        fn seconds(&self) -> f64 {
            self.0.load(Relaxed) as f64
        }
    }

    #[test]
    fn time_runs_out_and_is_renewed() {
        let clock = Arc::new(Clock(AtomicU64::new(0)));
        let budget = Budget::new(Limits { seconds: Some(5.0), bytes: 0, threads: 1 }, clock.clone());
        assert_eq!(budget.check(), Ok(()));
        assert_eq!(budget.afford(1e12), Err(Stop::Time));
        clock.0.store(6, Relaxed);
        assert_eq!(budget.check(), Err(Stop::Time));
        assert_eq!(budget.renewed().check(), Ok(()));
    }

    #[test]
    fn an_allowance_binds_only_its_holder() {
        let budget = Budget::ample();
        let part = budget.with_work(100);
        assert_eq!(part.afford(101.0), Err(Stop::Work));
        assert_eq!(part.spend(100), Ok(()));
        assert_eq!(part.spend(1), Err(Stop::Work));
        assert_eq!(budget.check(), Ok(()));
    }

    #[test]
    fn memory_comes_back_when_a_lease_is_dropped() {
        let budget = Budget::ample();
        let lease = budget.lease(3 << 30).unwrap();
        assert_eq!(budget.lease(2 << 30).unwrap_err(), Stop::Memory);
        drop(lease);
        assert_eq!(budget.bytes_left(), 4 << 30);
    }
}
