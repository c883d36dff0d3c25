//! The file behind `table --checkpoint`. It is only ever replaced whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use pilewise::{Checkpoint, Solver};

use crate::context::Context;
use crate::status::{Failure, Result};

/// Solves the heaps up to `last`, going on from the file if there is one.
pub fn solve(solver: &mut Solver, last: u64, path: &Path, context: &Context) -> Result<()> {
    let mut stored = match File::open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(Failure::file("read", path, &error)),
    };
    // A link stays a link, and what it points to is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut written = Ok(());
    let solved = solver.solve_heaps(last, stored.as_mut().map(|file| file as &mut dyn Read), |checkpoint| {
        written = context.watch.save(|| replace(&target, &checkpoint));
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written.map_err(|error| Failure::file("write", path, &error))?;
    Ok(solved?)
}

/// Writes beside the file and then renames, so that a kill at any moment leaves the old or the new.
fn replace(path: &Path, checkpoint: &Checkpoint) -> io::Result<()> {
    let mut partial = PathBuf::from(path);
    // Always the same name, so that what a killed run left is used again.
    partial.as_mut_os_string().push(".partial");
    let file = File::options().write(true).create(true).truncate(false).open(&partial)?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another run is writing to it"));
    }
    let write = || {
        file.set_len(0)?;
        checkpoint.write_to(&file)?;
        file.sync_all()?;
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}
