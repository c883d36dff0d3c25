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
//! # Ok::<(), pilewise::Error>(())
//! ```
//!
//! What is documented here keeps working in later releases. Hidden items serve the project's own
//! front ends, and may change.

#![warn(missing_docs)]

mod answer;
#[doc(hidden)]
pub mod batch;
mod certificate;
mod checkpoint;
mod engines;
mod error;
mod explain;
mod game;
mod games;
mod options;
mod planner;
mod play;
mod plot;
mod questions;
mod session;
mod solution;
mod solver;
mod table;
mod typed;
mod words;

pub use answer::{Answer, Value};
pub use certificate::{Verification, verify};
pub use error::{Error, ErrorKind};
pub use explain::{Explanation, Language};
pub use game::Game;
pub use games::{CatalogueEntry, catalogue};
pub use num_bigint::BigInt;
pub use options::{Method, Options};
pub use pilewise_budget::{Host, Progress};
pub use pilewise_rules::Basis;
pub use solution::Solution;
pub use solver::Solver;

// For the command, the Python package and the playground, which are built with this crate.
#[doc(hidden)]
pub use {
    checkpoint::Checkpoint,
    play::{Opener, Play},
    plot::{Picture, View},
    table::{Quantity, Run, Table},
    typed::read_numbers,
};
