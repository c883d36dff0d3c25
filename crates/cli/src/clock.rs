//! The time that counts against `--timeout`. It stands still while the work waits for whoever
//! reads the output, as in `| less`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

const RUNNING: u64 = u64::MAX;

static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
/// These two are in nanoseconds. Every thread reads the clock often, so it has no mutex.
static STOPPED_AT: AtomicU64 = AtomicU64::new(RUNNING);
static LEFT_OUT: AtomicU64 = AtomicU64::new(0);
static MAY_STOP: AtomicBool = AtomicBool::new(true);

fn now() -> u64 {
    BEGAN.elapsed().as_nanos() as u64
}

/// Since the clock was first used.
pub fn seconds() -> f64 {
    // Read in this order, the clock is never ahead while another thread starts it again.
    let shown = now().min(STOPPED_AT.load(SeqCst));
    shown.saturating_sub(LEFT_OUT.load(SeqCst)) as f64 / 1e9
}

/// Leaves out the time that `write` takes.
pub fn stop_for<T>(write: impl FnOnce() -> T) -> T {
    let began = now();
    let has_stopped =
        MAY_STOP.load(SeqCst) && STOPPED_AT.compare_exchange(RUNNING, began, SeqCst, SeqCst).is_ok();
    let result = write();
    if has_stopped {
        LEFT_OUT.fetch_add(now() - began, SeqCst);
        STOPPED_AT.store(RUNNING, SeqCst);
    }
    result
}

/// For a command whose work goes on while another thread prints.
pub fn never_stop() {
    MAY_STOP.store(false, SeqCst);
}
