//! What is measured at a position, and what an answer rests on.

/// What an answer rests on. An answer from several sources has the greatest of their bases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// Every position that matters was solved.
    #[default]
    Computed,
    /// It rests on a theorem, or on a law that was proved for all sizes.
    Proved,
    /// It rests on a law that fits all that was computed, but is not proved.
    Conjectured,
}

/// What a table holds for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    /// `Outcome as i64`.
    Outcome,
    Grundy,
}

impl std::fmt::Display for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Computed => "computed",
            Self::Proved => "proved",
            Self::Conjectured => "conjectured",
        })
    }
}
