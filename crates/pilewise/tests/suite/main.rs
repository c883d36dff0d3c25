//! Tests of the library as its users see it.

mod corpus;
mod forms;
