//! `pilewise ask`.

use crate::console;
use crate::context::Context;
use crate::flags::{GameArgs, SolverArgs};
use crate::status::{Result, Status};

/// Answer questions about a game, each on a line
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pilewise ask 'take 1 or 4' 'win(2024)' 'count n in 1..2024 where lose(n)'"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// A question, such as 'win(20)' or 'smallest n in 100.. where lose(n)'
    #[arg(value_name = "QUESTION", required = true, allow_negative_numbers = true)]
    questions: Vec<String>,

    /// Print a JSON object for each question, with the answer and its basis
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let solver = context.solver(self.game.load()?, &self.solver);
        let mut status = Status::Answered;
        for question in &self.questions {
            let answer = solver.ask(question)?;
            answer.warnings().iter().for_each(console::tell);
            console::show(&answer, self.json)?;
            console::tell_basis(answer.basis());
            if let Some(counterexample) = answer.counterexample() {
                console::tell(format_args!("counterexample: {counterexample}"));
            }
            if answer.refuted() {
                status = Status::Refuted;
            }
        }
        Ok(status)
    }
}
