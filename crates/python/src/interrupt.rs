//! Runs work with the GIL released, and stops it on Ctrl-C.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use pilewise::{Error, ErrorKind, Host};
use pyo3::prelude::*;

use crate::convert::raised;

/// Most calls end sooner than this, and are spared the cost of a thread.
const QUICK: Duration = Duration::from_millis(10);
const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 64 << 20;

/// A host that interrupts the work from a moment that can be set.
pub struct Alarm {
    began: Instant,
    nanoseconds: AtomicU64,
}

impl Default for Alarm {
    fn default() -> Self {
        Self { began: Instant::now(), nanoseconds: AtomicU64::new(u64::MAX) }
    }
}

impl Alarm {
    fn ring_after(&self, time: Option<Duration>) {
        let moment = time.map_or(u64::MAX, |time| (self.began.elapsed() + time).as_nanos() as u64);
        self.nanoseconds.store(moment, Relaxed);
    }

    /// `work` uses this host. It may be stopped and run again, and then goes on from what it solved.
    /// Call this with the GIL released.
    pub fn run<T: Send>(&self, mut work: impl FnMut() -> Result<T, Error> + Send) -> PyResult<T> {
        self.ring_after(Some(QUICK));
        match work() {
            Err(error) if error.kind() == ErrorKind::Interrupted => self.ring_after(None),
            result => return result.map_err(raised),
        }
        // Python handles signals only on the thread that it called from, so that one must be free.
        std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let _alive = alive;
                    work()
                })?;
            while ended.recv_timeout(BETWEEN_SIGNAL_CHECKS) == Err(mpsc::RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| self.ring_after(Some(Duration::ZERO)))?;
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(raised)
        })
    }
}

impl Host for Alarm {
    fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    fn interrupted(&self) -> bool {
        let moment = self.nanoseconds.load(Relaxed);
        moment != u64::MAX && self.began.elapsed().as_nanos() as u64 >= moment
    }
}

/// Lets one thread stop the rows of a sweep on others.
#[pyclass(frozen, module = "pilewise._native")]
pub struct Stop(pub Arc<Alarm>);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }

    fn set(&self) {
        self.0.ring_after(Some(Duration::ZERO));
    }
}
