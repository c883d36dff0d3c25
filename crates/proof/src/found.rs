//! A value, with what it rests on.

use pilewise_rules::{Basis, Result};

/// A [`Basis`] that is `Proved` only if it came from a checker of this crate. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warrant(Basis);

impl Warrant {
    pub const COMPUTED: Self = Self(Basis::Computed);
    pub(crate) const PROVED: Self = Self(Basis::Proved);
    pub const CONJECTURED: Self = Self(Basis::Conjectured);
}

impl From<Warrant> for Basis {
    fn from(warrant: Warrant) -> Self {
        warrant.0
    }
}

impl PartialEq<Basis> for Warrant {
    fn eq(&self, basis: &Basis) -> bool {
        self.0 == *basis
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<T> {
    pub value: T,
    pub basis: Warrant,
}

/// `Ok(None)`: the method declines, and a more general one takes over.
pub type Attempt<T> = Result<Option<Found<T>>>;

impl<T> Found<T> {
    pub fn computed(value: T) -> Self {
        Self { value, basis: Warrant::COMPUTED }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        Found { value: change(self.value), basis: self.basis }
    }
}
