//! `pilewise verify`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::console;
use crate::context::Context;
use crate::flags::LimitArgs;
use crate::status::{Failure, Result, Status};

/// Check a certificate again, with no search
#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `pilewise explain --certificate`
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let options = context.limits(&self.limits);
        let (mut bytes, most) = (Vec::new(), self.limits.memory / 2);
        File::open(&self.file)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|error| Failure::file("read", &self.file, &error))?;
        if bytes.len() as u64 == most {
            return Err(options.out_of_memory().into());
        }
        let verification = pilewise::verify(&bytes, &options)?;
        console::show(&verification, self.json)?;
        Ok(if verification.holds() { Status::Answered } else { Status::Refuted })
    }
}
