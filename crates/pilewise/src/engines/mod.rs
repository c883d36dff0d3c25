//! The engines that serve one kind of game each. Exact search, which serves all, is a crate.

pub(crate) mod heaps;
pub(crate) mod law;
pub(crate) mod once;
