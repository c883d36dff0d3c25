//! The command, run as a process.

mod arguments;
mod batch;
mod batch_input;
mod checkpoint;
mod limits;
mod process;
mod table;
mod transcripts;
