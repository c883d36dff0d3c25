//! `pilewise explain`.

use std::path::PathBuf;

use pilewise::Language;

use crate::console;
use crate::context::Context;
use crate::files::Output;
use crate::flags::{GameArgs, SolverArgs};
use crate::status::{Result, Status};

/// Find the law of a game, and give it with the strategy and the proof
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pilewise explain 'take 1 or 4'
  pilewise explain nim --heaps 3 --code python
  pilewise explain staircase-nim --heaps any
  pilewise explain 'param k = 3; take 1..k; given k >= 1'

If no law turns up in a few seconds, it explains what was computed. With --method law it looks
until --timeout, and then fails.")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// How many heaps there are [default: 1], or how long a row is [default: 3]; `any` for a law on their list
    #[arg(long, value_name = "K", value_parser = heaps)]
    heaps: Option<Heaps>,

    /// How to set the explanation
    #[arg(long, value_enum, default_value_t = Format::Text, group = "output")]
    format: Format,

    /// Print only a model solution: `lose`, and `grundy`, `winning_move` or `best` where known
    #[arg(long, value_enum, value_name = "LANGUAGE", group = "output")]
    code: Option<Code>,

    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,

    /// Also write a proof that `pilewise verify` checks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    /// Also write the proof of a linear formula in SMT-LIB, on which a solver prints `unsat`
    #[arg(long, value_name = "FILE")]
    smt: Option<PathBuf>,

    /// Also write the proof of a linear formula for Lean 4, params included
    #[arg(long, value_name = "FILE")]
    lean: Option<PathBuf>,

    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Clone, Copy)]
enum Heaps {
    Count(usize),
    Any,
}

fn heaps(text: &str) -> std::result::Result<Heaps, &'static str> {
    match text.parse() {
        Ok(count) => Ok(Heaps::Count(count)),
        Err(_) if text.eq_ignore_ascii_case("any") => Ok(Heaps::Any),
        Err(_) => Err("give a number, or `any`"),
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Code {
    #[value(alias = "py")]
    Python,
    #[value(alias = "c++")]
    Cpp,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let solver = context.solver(self.game.load()?, &self.solver);
        let [certificate, smt, lean] = self.outputs()?;
        let explanation = match self.heaps {
            None => solver.explain(None)?,
            Some(Heaps::Count(count)) => solver.explain(Some(count))?,
            Some(Heaps::Any) => solver.explain_any_heaps()?,
        };
        // The files come first, since a reader of the output may close it early. One that can't be
        // made does not cost the user the rest.
        let write = |output: Output, text: std::result::Result<String, pilewise::Error>| {
            output.write(text?.as_bytes(), &context.watch)
        };
        let certificate = certificate.map(|output| write(output, solver.certificate_for(&explanation)));
        let smt = smt.map(|output| write(output, explanation.smt()));
        let lean = lean.map(|output| write(output, solver.lean(&explanation)));
        match (self.code, self.format) {
            (Some(Code::Python), _) => console::print(solver.code(&explanation, Language::Python)?)?,
            (Some(Code::Cpp), _) => console::print(solver.code(&explanation, Language::Cpp)?)?,
            (None, Format::Markdown) => console::print(explanation.markdown())?,
            (None, Format::Latex) => console::print(explanation.latex())?,
            (None, Format::Text) => console::show(&explanation, self.json)?,
        }
        if self.code.is_none() && !self.json {
            explanation.advice().iter().for_each(|note| console::tell(format!("note: {note}")));
        }
        console::tell_basis(explanation.basis());
        certificate.into_iter().chain(smt).chain(lean).collect::<Result<()>>()?;
        Ok(Status::Answered)
    }

    /// For the certificate, the SMT-LIB file and the Lean file.
    fn outputs(&self) -> Result<[Option<Output>; 3]> {
        let mut claims = self.game.claims()?;
        let mut claim = |purpose, path: &Option<PathBuf>| {
            path.as_ref().map(|path| claims.output(purpose, path)).transpose()
        };
        Ok([
            claim("the certificate", &self.certificate)?,
            claim("the SMT-LIB file", &self.smt)?,
            claim("the Lean file", &self.lean)?,
        ])
    }
}
