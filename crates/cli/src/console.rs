//! The standard streams. Everything printed goes through here, so that it never lands in the
//! middle of the progress line, and a closed stream is an error and not a panic.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pilewise::Basis;
use serde::Serialize;

use crate::clock;

/// The width of the progress line that is on the screen, or 0.
static SHOWN: Mutex<usize> = Mutex::new(0);

/// Standard output, with no buffer.
pub struct Out {
    is_terminal: bool,
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _screen = self.is_terminal.then(clear_progress);
        let mut out = io::stdout().lock();
        clock::stop_for(|| out.write_all(bytes).and_then(|()| out.flush())).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard output, for long results. Flush it at the end.
pub fn out() -> BufWriter<Out> {
    BufWriter::with_capacity(1 << 16, Out { is_terminal: io::stdout().is_terminal() })
}

/// Prints a result and a line end.
pub fn print(result: impl Display) -> io::Result<()> {
    let mut out = out();
    writeln!(out, "{result}")?;
    out.flush()
}

/// Prints a result as text, or as one line of JSON.
pub fn show(result: &(impl Display + Serialize), json: bool) -> io::Result<()> {
    if json { print(serde_json::to_string(result)?) } else { print(result) }
}

/// Prints a whole message on standard error.
pub fn tell(message: impl Display) {
    let _screen = clear_progress();
    // With the stream closed, there is nobody to tell.
    let _ = clock::stop_for(|| io::stderr().write_all(format!("{message}\n").as_bytes()));
}

/// Says so, if a result is only a guess.
pub fn tell_basis(basis: Basis) {
    if basis == Basis::Conjectured {
        tell("warning: conjectured: this rests on a law that fits all that was computed, but is not proved");
    }
}

/// Replaces the progress line, unless something else is being printed.
pub fn show_progress(line: &str) {
    if let Ok(mut shown) = SHOWN.try_lock() {
        let width = line.len().max(*shown);
        let _ = io::stderr().write_all(format!("\r{line:width$}").as_bytes());
        *shown = width;
    }
}

/// The progress line stays away for as long as the guard lives.
pub fn clear_progress() -> MutexGuard<'static, usize> {
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let width = std::mem::take(&mut *shown);
    if width > 0 {
        let _ = io::stderr().write_all(format!("\r{:width$}\r", "").as_bytes());
    }
    shown
}
