//! A value, with what it rests on.

use pilewise_rules::{Basis, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<T> {
    pub value: T,
    pub basis: Basis,
}

/// `Ok(None)`: the engine declines, and a more general one takes over.
pub type Attempt<T> = Result<Option<Found<T>>>;

impl<T> Found<T> {
    pub fn computed(value: T) -> Self {
        Self { value, basis: Basis::Computed }
    }

    pub fn proved(value: T) -> Self {
        Self { value, basis: Basis::Proved }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        Found { value: change(self.value), basis: self.basis }
    }
}
