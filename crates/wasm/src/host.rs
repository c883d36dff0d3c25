//! The clock and the progress display, from the worker's scope.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pilewise::{Host, Progress};
use wasm_bindgen::prelude::wasm_bindgen;

const MILLISECONDS_BETWEEN_REPORTS: u64 = 100;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(task: &str, done: f64, total: Option<f64>);
}

#[derive(Default)]
pub struct Worker {
    next_report: AtomicU64,
}

impl Host for Worker {
    fn seconds(&self) -> f64 {
        now() / 1000.0
    }

    fn report(&self, progress: Progress) {
        let now = now() as u64;
        if now >= self.next_report.load(Relaxed) {
            self.next_report.store(now + MILLISECONDS_BETWEEN_REPORTS, Relaxed);
            report_progress(progress.task, progress.done as f64, progress.total.map(|total| total as f64));
        }
    }
}
