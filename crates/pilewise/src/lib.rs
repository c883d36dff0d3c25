//! Solves take-away games from their rules, with proofs for all sizes.
