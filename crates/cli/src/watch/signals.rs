//! Ctrl-C and SIGTERM. They ask the work to stop and save, and only then end the process.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::status::Status;

/// The number of the last signal, or 0.
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn catch() -> Self {
        let last = Arc::<AtomicUsize>::default();
        for signal in [SIGINT, SIGTERM] {
            // Where this fails, the signal keeps its usual effect.
            let _ = signal_hook::flag::register_usize(signal, last.clone(), signal as usize);
        }
        Self(last)
    }

    pub fn received(&self) -> Option<c_int> {
        Some(self.0.load(Relaxed) as c_int).filter(|signal| *signal != 0)
    }

    /// The exit status, unless a signal came. Then the process dies of it, because a shell goes on
    /// with its loop after a program that merely exits.
    pub fn pass_on(&self, status: Status) -> u8 {
        // At the prompt of `play`, Ctrl-C comes as a key.
        let typed = (status == Status::Interrupted).then_some(SIGINT);
        let Some(signal) = self.received().or(typed) else { return status as u8 };
        // The first process of a container can't die of its own signal.
        if cfg!(unix) && std::process::id() != 1 {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        128 + signal as u8
    }
}
