//! Finds out where a path leads.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub enum Place {
    StandardOutput,
    /// A device, a pipe, or a file that the shell has opened. A rename would not reach its reader.
    Stream,
    /// A regular file, or none yet, by a path with no links in it.
    File(PathBuf),
}

impl Place {
    /// Follows links, even to a file that is not there yet, so that they stay links.
    pub fn of(path: &Path) -> io::Result<Self> {
        // A loop of links is an error here, so the walk below ends.
        let is_special = match path.metadata() {
            Ok(about) if about.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(about) => !about.is_file(),
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            Err(error) => return Err(error),
        };
        let mut path = std::path::absolute(path)?;
        loop {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            if lists_descriptors(&folder) {
                return Ok(if name == "1" { Self::StandardOutput } else { Self::Stream });
            }
            match path.read_link() {
                Ok(next) => path = folder.join(next),
                Err(_) if is_special => return Ok(Self::Stream),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
    }
}

fn lists_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
}
