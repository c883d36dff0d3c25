//! Keeps a command from using one file for two purposes.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::output::Output;
use super::place::Place;
use crate::status::{Failure, Result};

/// The files in use, each with its purpose. It holds them open, so drop it before writing.
pub struct Claims(Vec<(&'static str, Identity)>);

/// The same for every path to a file.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    New(PathBuf),
}

impl Identity {
    /// Only for a regular file: opening a pipe may wait for ever, and a device has nothing to lose.
    fn existing(path: &Path) -> Option<Self> {
        path.is_file().then(|| Handle::from_path(path).ok()).flatten().map(Self::Existing)
    }
}

impl Claims {
    /// For a command that reads `input`, if there is such a file, and prints.
    pub fn reading(purpose: &'static str, input: &Path) -> Result<Self> {
        let printed = Handle::stdout().map(|handle| ("standard output", Identity::Existing(handle)));
        let mut claims = Self(printed.into_iter().collect());
        claims.add(purpose, input, Identity::existing(input))?;
        Ok(claims)
    }

    pub fn output(&mut self, purpose: &'static str, path: &Path) -> Result<Output> {
        let place = Place::of(path).map_err(|error| Failure::file("write", path, &error))?;
        let identity = match &place {
            Place::StandardOutput => None,
            Place::Stream => Identity::existing(path),
            Place::File(file) => Identity::existing(file).or(Some(Identity::New(file.clone()))),
        };
        self.add(purpose, path, identity)?;
        Ok(Output::new(path, place))
    }

    fn add(&mut self, purpose: &'static str, path: &Path, identity: Option<Identity>) -> Result<()> {
        let Some(identity) = identity else { return Ok(()) };
        if let Some((other, _)) = self.0.iter().find(|(_, claimed)| *claimed == identity) {
            let message = format!("`{}` would be both {other} and {purpose}", path.display());
            return Err(Failure::input(message, "give each a file of its own"));
        }
        self.0.push((purpose, identity));
        Ok(())
    }
}
