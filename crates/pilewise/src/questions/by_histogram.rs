//! The place of a fast path. It declines every form.

use pilewise_budget::Budget;
use pilewise_rules::{Attempt, Form, Reply};

use crate::session::Session;

pub(super) fn answer(_: &Form, _: &mut Session, _: &Budget) -> Attempt<Reply> {
    Ok(None)
}
