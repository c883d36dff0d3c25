//! `pilewise solve`.

use crate::context::Context;
use crate::flags::{GameArgs, SolverArgs};
use crate::status::{Result, Status};
use crate::{console, flags};

/// Say who wins a position and with which moves, or give the best value and a line of play
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pilewise solve wythoff 10 15")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// The size of each pile, such as 2024 or 10^18
    #[arg(value_name = "NUMBER", required = true, allow_negative_numbers = true)]
    piles: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let solver = context.solver(self.game.load()?, &self.solver);
        let solution = solver.solve(&flags::position(&self.piles)?)?;
        solution.warnings().iter().for_each(console::tell);
        console::show(&solution, self.json)?;
        console::tell_basis(solution.basis());
        Ok(Status::Answered)
    }
}
