//! The work of `pilewise batch`. One thread makes rows, several answer them, and the command's
//! own thread prints the answers in order.

pub mod input;
pub mod output;
pub mod pipeline;
mod queue;
pub mod rows;
mod solvers;
mod workers;
