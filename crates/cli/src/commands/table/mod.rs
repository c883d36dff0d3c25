//! `pilewise table`.

mod checkpoint;
mod sheet;

use std::ops::ControlFlow;
use std::path::PathBuf;

use pilewise::{Solver, Table};

use self::checkpoint::CheckpointFile;
use self::sheet::{Format, Sheet};
use crate::context::Context;
use crate::flags::{GameArgs, QuantityName, SolverArgs};
use crate::status::{Result, Status};
use crate::{console, flags};

/// The text form looks at this many values before it prints, to align its columns. Going over
/// solved positions twice is cheaper than keeping them.
const VALUES_LOOKED_AHEAD: usize = 1 << 22;

/// Print the values from 0 to N: a sequence for one pile, a grid for two
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pilewise table kayles --to 99")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// The largest pile; give it twice for the rows and the columns of a grid
    #[arg(long, value_name = "N", required = true, allow_negative_numbers = true)]
    to: Vec<String>,

    /// What to print [default: the first of these that the game has]
    #[arg(long, value_enum, value_name = "VALUE", ignore_case = true)]
    of: Option<QuantityName>,

    /// How to print it; bfile is the form of the OEIS
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Keep the work in this file as it goes, and go on from it; for subtraction and octal games
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let game = self.game.load()?;
        let piles = game.piles().map(|names| names.into_iter().map(String::from).collect());
        let solver = context.solver(game, &self.solver);
        let format = if self.json { Format::Json } else { self.format };
        let corner = flags::corner(&self.to)?;
        let mut table = Table::to(&corner);
        if let Some(name) = self.of {
            table = table.of(name.into());
        }
        if format == Format::Bfile {
            table = table.by_antidiagonals();
        }
        let lock = |path| CheckpointFile::lock(path, self.game.claims()?);
        let checkpoint = self.checkpoint.as_deref().map(lock).transpose()?;
        if let Some(checkpoint) = &checkpoint {
            checkpoint.solve(solver, corner.iter().copied().max().unwrap_or(0), &context.watch)?;
        }
        print(solver, &table, format, piles)?;
        Ok(Status::Answered)
    }
}

fn print(solver: &mut Solver, table: &Table, format: Format, piles: Option<Vec<String>>) -> Result<()> {
    let mut sheet = Sheet::new(format, piles, console::out());
    if format == Format::Text {
        let mut seen = 0;
        solver.table(table, |run| {
            sheet.make_room(run);
            seen += run.values().len();
            if seen < VALUES_LOOKED_AHEAD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    }
    let mut written = Ok(());
    let basis = solver.table(table, |run| {
        written = sheet.write(run);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written?;
    sheet.finish(basis)?;
    console::tell_basis(basis);
    Ok(())
}
