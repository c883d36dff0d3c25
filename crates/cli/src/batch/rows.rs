//! Rows on their way from the input to the workers.

use pilewise::batch::{Diagnostic, Value};

pub struct Row {
    /// Its line in the input, if it has one.
    pub line: Option<u64>,
    pub content: Content,
}

pub enum Content {
    /// One for each input of the question.
    Values(Vec<Value>),
    Bad(Box<Diagnostic>),
    /// A line that is passed over, and what it was taken for.
    Skipped(&'static str),
}

impl Row {
    /// Roughly.
    pub fn bytes(&self) -> usize {
        let held = match &self.content {
            Content::Values(values) => {
                values.iter().map(|value| size_of::<Value>() + value.heap_bytes() as usize).sum()
            }
            _ => 256,
        };
        size_of::<Self>() + held
    }
}
