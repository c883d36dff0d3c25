//! What the surroundings supply: a clock, an interrupt and a place to show progress.

use std::time::Instant;

/// How far a long task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted, as a plural phrase such as "heaps solved".
    pub task: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are in all, if that is known.
    pub total: Option<u64>,
}

/// The program that the solver runs in. Its methods are called often, and from any thread.
pub trait Host: Send + Sync {
    /// Seconds since any fixed moment.
    fn seconds(&self) -> f64;

    /// Whether the user has asked to stop.
    fn interrupted(&self) -> bool {
        false
    }

    /// The bytes that the whole process holds, where the memory limit should cover them too.
    fn memory_in_use(&self) -> Option<u64> {
        None
    }

    /// Shows progress.
    fn report(&self, _progress: Progress) {}
}

/// The system clock, with no interrupt and no display.
#[derive(Debug)]
pub struct SystemHost(Instant);

impl Default for SystemHost {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Host for SystemHost {
    fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }
}
