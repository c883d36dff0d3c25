//! Tests of the library as its users see it.

mod catalogue;
mod corpus;
mod forms;
