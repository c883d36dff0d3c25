//! `pilewise batch`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pilewise::batch::{Batch, Choices};
use pilewise::{Game, Options};

use crate::batch::input::{Reader, Shape};
use crate::batch::output::{Format, Printer};
use crate::batch::pipeline;
use crate::batch::rows::{Content, Row};
use crate::console;
use crate::context::Context;
use crate::files::Claims;
use crate::flags::{GameArgs, SolverArgs};
use crate::status::{Failure, Result};

const AFTER_HELP: &str = "\
The timeout counts for each row. A row with no answer prints `error` or `limit`.

Examples:
  pilewise batch each-amount-once 'best(a, b)' --columns a,b,m --counted < input.txt
  pilewise batch 'param k = 2; take 1, k' 'period()' --for 'k in 2..20' --format csv";

/// Answer one question for each row of a file, or for each choice of some names
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// A question about the columns; one that has a param's name sets it
    question: String,

    /// The rows [default: standard input]
    file: Option<PathBuf>,

    /// Print answers alone, or each with its row and its basis
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    #[command(flatten)]
    shape: Shape,

    /// Make the rows from binders, as in 'a in 1..9, b in a..9 where a != b'
    #[arg(long = "for", value_name = "BINDERS", help_heading = "Rows")]
    #[arg(conflicts_with_all = ["file", "columns", "counted", "thousands"])]
    binders: Option<String>,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let (game, options) = (self.game.load()?, context.options(&self.solver));
        let format = if self.json { Format::Json } else { self.format };
        match &self.binders {
            Some(binders) => self.sweep(binders, game, options, format, context),
            None => self.read(game, options, format, context),
        }
    }

    fn read(&self, game: Game, options: Options, format: Format, context: &Context) -> Result {
        let (path, source, size): (&Path, Box<dyn Read + Send>, _) = match self.file.as_deref() {
            Some(path) if path != Path::new("-") => {
                // Answers that are added to the file would be read as rows, without end.
                Claims::reading("the file of rows", path)?;
                let file = context
                    .watch
                    .rest(|| File::open(path))
                    .map_err(|error| Failure::file("read", path, &error))?;
                let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
                (path, Box::new(file), size)
            }
            _ => (Path::new("standard input"), Box::new(io::stdin()), None),
        };
        let rows = context
            .watch
            .rest(|| Reader::new(path.into(), source).start(&game, &self.question, &self.shape))?;
        let inputs = rows.inputs();
        let batch = Batch::new(game, options, &self.question, &inputs)?;
        batch.params_at_default().iter().for_each(|param| console::tell(rows.remark_on_default(param)));
        pipeline::run(batch, Printer { format, inputs }, &context.watch, true, move |sink| {
            rows.pour(size, sink)
        })
    }

    fn sweep(
        &self,
        binders: &str,
        game: Game,
        options: Options,
        format: Format,
        context: &Context,
    ) -> Result {
        let choices = Choices::new(game.clone(), binders)?;
        let inputs = choices.inputs();
        let batch = Batch::new(game, options.clone(), &self.question, &inputs)?;
        let shows_progress = context.watch.shows_progress();
        pipeline::run(batch, Printer { format, inputs }, &context.watch, false, move |sink| {
            let total = shows_progress.then(|| choices.count()).flatten();
            let (mut made, mut flushed) = (0, Instant::now());
            Ok(choices.each(options, |values| {
                let flow = sink.push(Row { line: None, content: Content::Values(values) });
                made += 1_u64;
                // A condition may take long to let the next row through.
                if made <= 1024 || flushed.elapsed() > Duration::from_millis(2) {
                    sink.flush(total);
                    flushed = Instant::now();
                }
                flow
            })?)
        })
    }
}
