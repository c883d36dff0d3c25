//! Every method against the definitions.

mod checkpoints;
mod closed;
mod counting;
mod naive;
mod periods;
mod sequences;
