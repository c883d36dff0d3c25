//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;

use pilewise::ErrorKind;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Answered = 0,
    /// A `check` or `verify` came out false.
    Refuted = 1,
    BadInput = 2,
    NotAnswered = 3,
    /// A panic, which has printed its own message.
    Bug = 101,
    Interrupted = 130,
}

/// Ends a command early. `?` makes one from a library error, or from a failed write to the output.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: Option<String>,
}

pub type Result<T = Status> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(message: impl Display, help: impl Display) -> Self {
        Self { status: Status::BadInput, message: Some(format!("error: {message}\n  = help: {help}")) }
    }

    pub fn interrupted() -> Self {
        Self { status: Status::Interrupted, message: Some("error: interrupted".into()) }
    }

    /// `action` is "read" or "write".
    pub fn file(action: &str, path: &Path, error: &io::Error) -> Self {
        let message = format!("error: can't {action} `{}`: {error}", path.display());
        Self { status: Status::BadInput, message: Some(message) }
    }
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Interrupted => Self::Interrupted,
            _ => Self::NotAnswered,
        }
    }
}

impl From<pilewise::Error> for Failure {
    fn from(error: pilewise::Error) -> Self {
        Self { status: error.kind().into(), message: Some(error.to_string()) }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader has all it wants, as with `| head`.
            io::ErrorKind::BrokenPipe => Self { status: Status::Answered, message: None },
            _ => Self {
                status: Status::BadInput,
                message: Some(format!("error: can't write the output: {error}")),
            },
        }
    }
}
