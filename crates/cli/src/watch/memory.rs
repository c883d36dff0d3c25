//! Measures the memory that the process really holds, which the engines' own accounts may miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The program itself needs some room, so a lower limit binds only the engines' accounts.
const LEAST_LIMIT: u64 = 24 << 20;
/// No machine fills fresh pages faster.
const BYTES_PER_SECOND: f64 = 8e9;

pub struct Gauge {
    limit: u64,
    /// At this resident size the engines are told to stop.
    full: u64,
    /// At this one the run is ended. It leaves room under the limit plus 20% for a nap's growth.
    overrun: u64,
    resident: AtomicU64,
}

impl Gauge {
    pub fn new(limit: u64) -> Self {
        let room = limit.max(LEAST_LIMIT);
        let (full, overrun) = (room.saturating_add(room / 16), room.saturating_add(room / 8));
        Self { limit, full, overrun, resident: AtomicU64::new(0) }
    }

    fn measure(&self) -> u64 {
        let bytes = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
        self.resident.store(bytes, Relaxed);
        bytes
    }

    /// For the engines, which hold it against the limit, and ask too often to measure each time.
    pub fn in_use(&self) -> u64 {
        let last = self.resident.load(Relaxed);
        // A table may just have been dropped, and nothing should fail on an old reading.
        let resident = if last > self.full { self.measure() } else { last };
        resident.saturating_sub(self.full - self.limit)
    }

    pub fn is_overrun(&self) -> bool {
        self.measure() > self.overrun
    }

    /// How long the next measurement can wait.
    pub fn time_to_fill(&self) -> Duration {
        let room = self.full.saturating_sub(self.resident.load(Relaxed));
        Duration::from_secs_f64((room as f64 / BYTES_PER_SECOND).max(0.001))
    }
}
