//! The file behind `table --checkpoint`.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use pilewise::Solver;

use crate::files::{Claims, Lock, Output};
use crate::status::{Failure, Result};
use crate::watch::Watch;

/// No other run can use the file for as long as this lives.
pub struct CheckpointFile {
    path: PathBuf,
    output: Output,
    _lock: Option<Lock>,
}

impl CheckpointFile {
    pub fn lock(path: &Path, mut claims: Claims) -> Result<Self> {
        let output = claims.output("the checkpoint", path)?;
        let Some((partial, lock)) = output.beside("partial").zip(output.beside("lock")) else {
            let message = format!("`{}` can't hold a checkpoint", path.display());
            return Err(Failure::input(message, "name a regular file"));
        };
        claims.output("the next checkpoint", &partial)?;
        let lock = match Lock::take(&lock) {
            Ok(None) => {
                let message = format!("another run is using the checkpoint `{}`", path.display());
                return Err(Failure::input(message, "wait for it or stop it, or work on a copy of the file"));
            }
            Ok(held) => held,
            // Nothing can be saved in such a folder either, but what it has may be enough.
            Err(error)
                if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                None
            }
            Err(error) => return Err(Failure::file("write", &lock, &error)),
        };
        Ok(Self { path: path.into(), output: output.by_way_of(partial), _lock: lock })
    }

    /// Solves the heaps up to `last`, going on from the file if there is one.
    pub fn solve(&self, solver: &mut Solver, last: u64, watch: &Watch) -> Result<()> {
        let stored = match File::open(&self.path) {
            Ok(file) => Some(file),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Failure::file("read", &self.path, &error)),
        };
        let mut written = Ok(());
        let solved = solver.solve_heaps(last, stored, |checkpoint| {
            written = self.output.write_with(watch, |out| checkpoint.write_to(out));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        Ok(solved?)
    }
}
