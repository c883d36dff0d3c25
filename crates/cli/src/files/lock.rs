//! A lock file, which keeps other runs away from a file that is replaced again and again.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Held until it is dropped, or the process ends in any way.
pub struct Lock {
    path: PathBuf,
    file: Handle,
}

impl Lock {
    /// `None` if another run holds it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        loop {
            // One that another user left behind can still be read, and so locked.
            let file = File::options().append(true).create(true).open(path);
            let file = file.or_else(|error| File::open(path).map_err(|_| error))?;
            // A file system with no locks is no reason to refuse the work.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // The run before may have removed the file after it was opened here.
            let file = Handle::from_file(file)?;
            match Handle::from_path(path) {
                Ok(named) if named == file => return Ok(Some(Self { path: path.into(), file })),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file with something in it only happens to have this name.
        if self.file.as_file().metadata().is_ok_and(|about| about.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
