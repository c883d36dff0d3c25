//! Internal to pilewise, with no stable API: limits on time, memory and work.
//!
//! One [`Budget`] is passed to every long loop. Running out is a [`Stop`] value, never a panic.
//! The clock comes from a [`Host`], because `Instant::now` traps in a browser.

mod budget;
mod crew;
mod host;
mod memory;
mod meter;

pub use budget::{Budget, Limits};
pub use crew::Crew;
pub use host::{Host, Progress, SystemHost};
pub use memory::Lease;
pub use meter::Meter;

/// Why work ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The time is up, or the work plainly can't be done in the time left.
    Time,
    /// The memory limit was reached, or would be.
    Memory,
    /// The user asked to stop.
    Interrupted,
    /// The allowance of [`Budget::with_work`] is spent. Whoever set it handles this.
    Work,
}
