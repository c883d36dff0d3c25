//! The rules compiled to machine words.
//!
//! Compiled code never reports an error. Where it overflows or meets a mistake it gives up, with
//! `None`, and the plain generator redoes that position: so both always mean the same.

mod batch;
mod compile;
mod divisors;
mod domain;
mod fan;
mod generator;
mod layout;
mod rule;
mod state;
mod term;
mod words;

pub(crate) use batch::{Batch, Fan, FanValues};
pub(crate) use compile::{Compiler, is_number};
pub(crate) use divisors::{Divisors, MOST_DIVISORS, MOST_FACTORED};
pub(crate) use domain::{Domain, Range, Stage};
pub(crate) use generator::{End, Formula, Generator};
pub(crate) use layout::KeyLayout;
pub(crate) use rule::Place;
pub(crate) use term::{Array, Combine, Term, digit, div_mod, gcd};
pub(crate) use words::{LEAST_PLAIN, NO_PLAY, OPEN, UNKNOWN, Words};
