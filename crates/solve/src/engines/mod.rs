//! The engines that serve one kind of game each. Exact search, which serves all, is a crate.

pub mod heaps;
pub mod law;
pub mod once;
