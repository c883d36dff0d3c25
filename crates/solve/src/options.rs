//! Limits and choices that apply to every call on a solver.

use std::sync::Arc;
use std::time::Duration;

use pilewise_budget::{Budget, Host, Limits, Stop, SystemHost};

use crate::Error;
use crate::error::Sources;

/// Which engines may answer, so that one can be checked against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Whichever gets there first.
    #[default]
    Auto,
    /// Exact search alone.
    Search,
    /// Only what is proved for all sizes.
    Law,
}

/// By default: 60 seconds a call, 4 GiB, every core, any method and no guessing.
#[derive(Clone)]
pub struct Options {
    timeout: Option<Duration>,
    memory: u64,
    threads: Option<usize>,
    host: Option<Arc<dyn Host>>,
    pub(crate) method: Method,
    pub(crate) guess: bool,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Some(Duration::from_secs(60));
        Self { timeout, memory: 4 << 30, threads: None, host: None, method: Method::Auto, guess: false }
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { timeout, memory, threads, method, guess, host: _ } = self;
        f.debug_tuple("Options")
            .field(timeout)
            .field(memory)
            .field(threads)
            .field(method)
            .field(guess)
            .finish()
    }
}

impl Options {
    /// The time for each call, or `None` for no limit.
    #[must_use]
    pub fn timeout(self, timeout: Option<Duration>) -> Self {
        Self { timeout, ..self }
    }

    /// The bytes that a solver may hold.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The most threads to use. Answers don't depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Which engines may answer.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Allows answers from a law that is not proved. Their basis says so.
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { guess, ..self }
    }

    /// Where the clock and interrupts come from, and where progress goes.
    #[must_use]
    pub fn host(self, host: Arc<dyn Host>) -> Self {
        Self { host: Some(host), ..self }
    }

    /// The error at the time limit, for a watchdog that ends the work from outside.
    #[doc(hidden)]
    pub fn out_of_time(&self) -> Error {
        Error::from_fault(Stop::Time.into(), Sources::default(), &self.budget(), Vec::new())
    }

    /// As [`Self::out_of_time`], at the memory limit.
    #[doc(hidden)]
    pub fn out_of_memory(&self) -> Error {
        Error::from_fault(Stop::Memory.into(), Sources::default(), &self.budget(), Vec::new())
    }

    pub(crate) fn budget(&self) -> Budget {
        let threads =
            self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let limits =
            Limits { seconds: self.timeout.map(|time| time.as_secs_f64()), bytes: self.memory, threads };
        Budget::new(limits, self.host_or_system())
    }

    pub(crate) fn host_or_system(&self) -> Arc<dyn Host> {
        self.host.clone().unwrap_or_else(|| Arc::new(SystemHost::default()))
    }
}

/// For reading rules and settings, which happens before any options apply: bounded by work, so
/// that it needs no clock.
pub(crate) fn reading_budget() -> Budget {
    Budget::timeless().with_work(50_000_000)
}
