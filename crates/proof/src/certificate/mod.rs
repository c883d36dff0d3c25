//! Certificates: a law, a period or a pattern of Grundy values, with all that it takes to check it again.

mod check;
mod format;
mod read;
mod write;

pub use check::{Verdict, verify};
pub use write::{law_certificate, period_certificate, values_certificate};
