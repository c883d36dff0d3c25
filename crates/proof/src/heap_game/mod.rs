//! Rules read as a take-and-break game, which is what the heap engines solve.

mod equations;
pub mod family;
pub mod recognise;
mod shape;
