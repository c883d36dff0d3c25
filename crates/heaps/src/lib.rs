//! Internal to pilewise, with no stable API: Grundy sequences and period proofs.
