//! Runs a task on a share of the work, and tells that share's end from the caller's own limit.

use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Fault, Result};

/// `None` if the task needs more than `units`.
pub(crate) fn within<T>(
    units: u64,
    budget: &Budget,
    task: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<T>> {
    let is_binding = units < budget.work_left();
    match task(&budget.with_work(units)) {
        Err(Fault::Stop(Stop::Work)) if is_binding => Ok(None),
        result => result.map(Some),
    }
}
