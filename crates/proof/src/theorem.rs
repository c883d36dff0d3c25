//! Theorems, which only the checkers of this crate can make, and conjectures, which anyone can.

use std::ops::Deref;
use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_rules::{Core, Int, Player, Position, Result};

use crate::{Found, Warrant};

/// The positions that a statement speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    /// How many piles they have, or `None` for any number.
    pub piles: Option<usize>,
    /// Who is to move, or `None` for either player.
    pub turn: Option<Player>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Before the opening move, so with the memories at their first values.
    Opening,
    /// All that play can reach.
    InPlay,
}

impl Domain {
    pub const EVERYWHERE: Self = Self { piles: None, turn: None, stage: Stage::InPlay };

    pub fn covers_openings(&self, piles: usize, turn: Player) -> bool {
        self.piles.is_none_or(|own| own == piles) && self.turn.is_none_or(|own| own == turn)
    }

    pub fn covers(&self, core: &Core, position: &Position, budget: &Budget) -> Result<bool> {
        let is_opening = || -> Result<bool> {
            let piles: Vec<Int> = position.piles().cloned().collect();
            Ok(core.start(&piles, &[], position.turn, budget)? == *position)
        };
        Ok(self.covers_openings(position.piles().count(), position.turn)
            && (self.stage == Stage::InPlay || is_opening()?))
    }
}

/// A theorem or a conjecture, for those who can use either. Cheap to clone.
#[derive(Debug)]
pub struct Claim<S> {
    statement: Arc<S>,
    domain: Domain,
    basis: Warrant,
}

/// A statement that holds on its domain.
///
/// ```compile_fail
/// use pilewise_proof::{Domain, Theorem};
///
/// Theorem::new("the first player wins", Domain::EVERYWHERE);
/// ```
#[derive(Debug)]
pub struct Theorem<S>(Claim<S>);

impl<S> Theorem<S> {
    pub(crate) fn new(statement: S, domain: Domain) -> Self {
        Self(Claim { statement: statement.into(), domain, basis: Warrant::PROVED })
    }
}

impl<S> Claim<S> {
    pub fn conjecture(statement: S, domain: Domain) -> Self {
        Self { statement: statement.into(), domain, basis: Warrant::CONJECTURED }
    }

    /// What a checker has shown to follow from this, which is then as sure as this is.
    pub(crate) fn corollary<T>(&self, statement: T, domain: Domain) -> Claim<T> {
        Claim { statement: statement.into(), domain, basis: self.basis }
    }

    pub fn domain(&self) -> Domain {
        self.domain
    }

    pub fn basis(&self) -> Warrant {
        self.basis
    }

    pub fn as_theorem(&self) -> Option<Theorem<S>> {
        (self.basis == Warrant::PROVED).then(|| Theorem(self.clone()))
    }

    /// `value`, as something that was read off this.
    pub fn gives<T>(&self, value: T) -> Found<T> {
        Found { value, basis: self.basis }
    }
}

impl<S> From<Theorem<S>> for Claim<S> {
    fn from(theorem: Theorem<S>) -> Self {
        theorem.0
    }
}

impl<S> Clone for Claim<S> {
    fn clone(&self) -> Self {
        Self { statement: self.statement.clone(), ..*self }
    }
}

impl<S> Clone for Theorem<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S> Deref for Claim<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.statement
    }
}

impl<S> Deref for Theorem<S> {
    type Target = Claim<S>;

    fn deref(&self) -> &Claim<S> {
        &self.0
    }
}

/// What a checker says of a guess: it stands, or here is where it fails.
pub type Checked<T, Flaw = Vec<Int>> = std::result::Result<T, Flaw>;
