//! Threads that stay for as long as a budget does. A virtual machine can take milliseconds to give a new thread
//! a core of its own, which is longer than many a round of work.

use std::sync::{Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Where a budget keeps its threads between jobs.
#[derive(Debug, Default)]
pub(crate) struct Quarters(Mutex<Option<ThreadPool>>);

/// Threads that no one else can use until this is dropped. So all its jobs run at once, and may wait for each other.
pub struct Crew<'a> {
    pool: Option<ThreadPool>,
    home: &'a Quarters,
}

impl Quarters {
    pub fn call_up(&self, helpers: usize) -> Crew<'_> {
        if helpers == 0 || cfg!(target_family = "wasm") {
            return Crew { pool: None, home: self };
        }
        let resting = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        let pool = resting.filter(|pool| pool.current_num_threads() >= helpers);
        Crew { pool: pool.or_else(|| ThreadPoolBuilder::new().num_threads(helpers).build().ok()), home: self }
    }
}

impl Crew<'_> {
    /// Whether the threads could not be had, or none were wanted.
    pub fn is_empty(&self) -> bool {
        self.pool.is_none()
    }

    /// Runs `own` on this thread, beside the `jobs`, and waits for all. An empty crew drops the jobs.
    pub fn run<T>(&self, jobs: impl Iterator<Item = impl FnOnce() + Send>, own: impl FnOnce() -> T) -> T {
        let Some(pool) = self.pool.as_ref().filter(|_| !cfg!(target_family = "wasm")) else { return own() };
        pool.in_place_scope(|scope| {
            jobs.for_each(|job| scope.spawn(|_| job()));
            own()
        })
    }
}

impl Drop for Crew<'_> {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.take() {
            *self.home.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(pool);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use crate::Budget;

    #[test]
    fn all_jobs_run_at_once_as_a_crew_grows_and_shrinks() {
        let budget = Budget::ample().with_threads(4);
        for helpers in [1, 3, 0, 2] {
            let (meeting, met) = (Barrier::new(helpers + 1), AtomicUsize::new(0));
            let meet = || {
                meeting.wait();
                met.fetch_add(1, Relaxed);
            };
            budget.crew(helpers).run(std::iter::repeat_n(meet, helpers), meet);
            assert_eq!(met.into_inner(), helpers + 1);
        }
    }
}
