//! `pilewise man`.

use std::io::Write;

use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;
use crate::console;
use crate::status::{Result, Status};

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pilewise man | man -l -")]
pub struct Args {}

impl Args {
    /// One page, with a section for each command.
    pub fn run(self) -> Result {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let (page, mut out) = (Man::new(root.clone()), console::out());
        page.render_title(&mut out)?;
        page.render_name_section(&mut out)?;
        page.render_synopsis_section(&mut out)?;
        for command in root.get_subcommands() {
            let (part, mut text) = (Man::new(command.clone()), Vec::new());
            part.render_synopsis_section(&mut text)?;
            part.render_description_section(&mut text)?;
            part.render_options_section(&mut text)?;
            writeln!(out, ".SH {}", command.get_name().to_uppercase())?;
            out.write_all(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").as_bytes())?;
            write_verbatim(command, &mut out)?;
        }
        writeln!(out, ".SH NOTES")?;
        write_verbatim(&root, &mut out)?;
        out.flush()?;
        Ok(Status::Answered)
    }
}

/// The examples under a command's help, in a form that can be copied.
fn write_verbatim(command: &clap::Command, out: &mut impl Write) -> std::io::Result<()> {
    let Some(text) = command.get_after_help() else { return Ok(()) };
    let escaped = text.to_string().replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
    writeln!(out, ".PP\n.nf\n{escaped}\n.fi")
}
