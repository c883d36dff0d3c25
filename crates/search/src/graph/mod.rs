//! Search from a position, for any game: a memo of the positions met, and two ways to walk them.

mod depth;
mod heaps;
mod keys;
mod memo;
mod retrograde;
mod space;

pub(crate) use keys::Node;
pub(crate) use memo::Memo;
pub(crate) use space::Space;
