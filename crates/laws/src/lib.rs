//! Internal to pilewise, with no stable API: learning the law of a game.
//!
//! A [`Learner`] solves boxes of positions, guesses an automaton from them, and hands the guess to the
//! verifier. Nothing here is trusted for a proof: a wrong guess is only refuted.

mod charting;
mod field;
pub mod fit;
mod lane;
mod learner;
mod memo;
mod merge;
mod period;
mod race;
mod ranking;
mod searched;
mod skew;
mod sweep;
mod trie;

pub use learner::Learner;
pub use period::apparent_period;
