//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::place::Place;
use crate::status::{Failure, Result};
use crate::watch::Watch;
use crate::{clock, console};

pub struct Output {
    /// As the user gave it.
    path: PathBuf,
    place: Place,
    /// Where the file is written before it is renamed. By default a name that nothing has.
    partial: Option<PathBuf>,
}

impl Output {
    pub(super) fn new(path: &Path, place: Place) -> Self {
        Self { path: path.into(), place, partial: None }
    }

    pub fn standard() -> Self {
        Self::new(Path::new("-"), Place::StandardOutput)
    }

    /// The file's own path with `ending` added, unless this is a stream.
    pub fn beside(&self, ending: &str) -> Option<PathBuf> {
        let Place::File(file) = &self.place else { return None };
        Some(file.with_added_extension(ending))
    }

    /// Always writes to `partial` first, so that killed runs leave one such file at most.
    pub fn by_way_of(self, partial: PathBuf) -> Self {
        Self { partial: Some(partial), ..self }
    }

    pub fn write(&self, bytes: &[u8], watch: &Watch) -> Result<()> {
        self.write_with(watch, |out| out.write_all(bytes))
    }

    pub fn write_with(
        &self,
        watch: &Watch,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = match &self.place {
            Place::StandardOutput => {
                let mut out = console::out();
                return Ok(fill(&mut out).and_then(|()| out.flush())?);
            }
            Place::Stream => clock::stop_for(|| fill(&mut File::options().append(true).open(&self.path)?)),
            Place::File(file) => watch.save(|| self.replace(file, fill)),
        };
        written.map_err(|error| Failure::file("write", &self.path, &error))
    }

    /// A failure or a kill at any moment leaves the old file or the new one.
    fn replace(&self, file: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        // A rename alone would also replace a file that is protected from writing.
        let old = match File::options().write(true).open(file) {
            Ok(old) => Some(old.metadata()?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let folder = file.parent().unwrap_or(file);
        let (mut new, partial) = self.create_partial(folder)?.into_parts();
        if let Some(old) = old {
            take_on_rights(&new, &old);
        }
        fill(&mut new)?;
        new.sync_all()?;
        drop(new);
        partial.persist(file)?;
        sync_folder(folder)
    }

    /// The file is removed when it is dropped.
    fn create_partial(&self, folder: &Path) -> io::Result<tempfile::NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        match &self.partial {
            Some(partial) => {
                // If something stays in the way, creating the file says so.
                let _ = fs::remove_file(partial);
                builder.prefix(partial.file_name().unwrap_or_default()).rand_bytes(0)
            }
            None => builder.prefix("pilewise-").suffix(".partial"),
        };
        // The builder's own files are for their owner alone.
        builder.make_in(folder, |path| File::create_new(path))
    }
}

/// As far as the user and the file system allow.
fn take_on_rights(new: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    let _ = new.set_permissions(old.permissions());
}

/// Makes a rename outlast a loss of power, on the systems that can.
fn sync_folder(folder: &Path) -> io::Result<()> {
    let Ok(folder) = File::open(folder) else { return Ok(()) };
    folder.sync_all().or_else(|error| match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(error),
    })
}
