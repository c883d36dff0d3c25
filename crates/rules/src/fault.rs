//! What can go wrong, and where in the user's text.

use pilewise_budget::Stop;

/// Which text a span points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    #[default]
    Rules,
    /// The question, or whatever else was typed beside the rules, such as a param's value.
    Question,
}

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub origin: Origin,
    pub start: u32,
    pub end: u32,
}

/// A mistake in the input, with the place and the way to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Option<Span>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

/// An edit that mends a mistake in the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes of the rules to replace.
    pub place: std::ops::Range<usize>,
    /// The text to put there.
    pub replacement: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: None, fix: None }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Bad input.
    Input(Box<Diagnostic>),
    /// The budget ran out.
    Stop(Stop),
    /// No method applies, whatever the budget. It says why, and perhaps what might work.
    Unknown(Box<Diagnostic>),
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown(Diagnostic::new(reason).into())
    }

    /// Gives a place to a mistake that has none yet.
    pub fn or_at(mut self, span: Span) -> Self {
        if let Self::Input(diagnostic) = &mut self {
            diagnostic.span.get_or_insert(span);
        }
        self
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(Box::new(diagnostic))
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}
