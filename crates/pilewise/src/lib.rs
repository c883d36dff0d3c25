//! Solves take-away games from their rules: who wins, with which moves, and how that is known.
//!
//! ```
//! use pilewise::{Basis, Game, Options, Solver};
//!
//! let mut solver = Solver::new(Game::parse("take 1 or 4")?, Options::default());
//! assert_eq!(solver.ask("count n in 1..2024 where lose(n)")?.to_string(), "809");
//!
//! let far = solver.ask("takes(10^30 + 4)")?;
//! assert_eq!((far.to_string().as_str(), far.basis()), ("[4]", Basis::Proved));
//!
//! let certificate = solver.certificate(None)?;
//! assert!(pilewise::verify(certificate.as_bytes(), &Options::default())?.holds());
//! # Ok::<(), pilewise::Error>(())
//! ```
//!
//! What is documented here keeps working in later releases. Hidden items serve the project's own
//! front ends, and may change.

#![warn(missing_docs)]

mod solver;

pub use num_bigint::BigInt;
pub use pilewise_budget::{Host, Progress};
pub use pilewise_explain::{Explanation, Language};
pub use pilewise_rules::{Basis, Fix};
pub use pilewise_solve::{
    Answer, CatalogueEntry, Error, ErrorKind, Game, GameValue, Method, Options, Solution, Step, Value,
    Verification, catalogue, verify,
};
pub use solver::Solver;
// For the command, the Python package and the playground, which are built with this crate.
#[doc(hidden)]
pub use {
    pilewise_explain::export,
    pilewise_play::{Caution, Opener, Play},
    pilewise_plot::{Picture, View},
    pilewise_solve::{Checkpoint, Quantity, Run, Table, batch, read_numbers},
};
