//! `pilewise completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::console;
use crate::status::{Result, Status};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(pilewise completions bash)")]
pub struct Args {
    /// The shell that will run it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result {
        // The generator panics if it can't write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pilewise", &mut script);
        let mut out = console::out();
        out.write_all(&script)?;
        out.flush()?;
        Ok(Status::Answered)
    }
}
