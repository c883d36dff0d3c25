//! The pilewise command.
