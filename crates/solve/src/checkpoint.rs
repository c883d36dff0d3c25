//! Long runs over single heaps that can be stopped and taken up again. The caller keeps the file.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use pilewise_budget::{Budget, Stop};
use pilewise_heaps::{CheckpointError, Sequence};
use pilewise_rules::{Diagnostic, Fault, Result};

use crate::engines::heaps::HeapEngine;
use crate::{Error, Solver};

/// The seconds to the first save. Each later stretch is twice as long, up to a limit.
const FIRST_STRETCH: f64 = 0.125;

/// The Grundy values solved so far, ready to be stored.
#[derive(Debug)]
pub struct Checkpoint<'a>(&'a Sequence);

impl Checkpoint<'_> {
    /// Writes it with a version, the game's moves and a checksum.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        self.0.save(&mut out)
    }
}

impl Solver {
    /// Solves the single heaps up to `last` in a subtraction or octal game, so that later calls
    /// find them ready. It goes on from `stored`, which a [`Checkpoint`] of the same game wrote
    /// and which is closed before the first save.
    ///
    /// `save` gets a checkpoint now and then, at the end, and when a limit is reached. If it
    /// breaks, the work stops there.
    pub fn solve_heaps(
        &mut self,
        last: u64,
        stored: Option<impl Read>,
        mut save: impl FnMut(Checkpoint) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.run(|session, budget| {
            let engine = session
                .planner(&[], budget)?
                .heaps()
                .filter(|engine| engine.rules().adds_up)
                .ok_or_else(unsuited)?;
            let mut saved = stored.map_or(Ok(0), |mut stored| resume(engine, &mut stored, budget))?;
            let mut seconds = FIRST_STRETCH;
            loop {
                let ending = engine.solve_to(last, &budget.with_seconds(seconds));
                let sequence = engine.sequence().filter(|sequence| sequence.solved() > saved);
                // Saving should take a small share of the time, and a stretch must get somewhere.
                let longest =
                    sequence.map_or(f64::INFINITY, |sequence| 16.0 + sequence.solved() as f64 / 1e7);
                seconds = (2.0 * seconds).min(longest);
                if let Some(sequence) = sequence {
                    saved = sequence.solved();
                    if save(Checkpoint(sequence)).is_break() {
                        return Ok(());
                    }
                }
                match ending {
                    Ok(true) => return Ok(()),
                    Ok(false) => return Err(unsuited()),
                    Err(Fault::Stop(Stop::Time)) => budget.check()?,
                    Err(fault) => return Err(fault),
                }
            }
        })
    }
}

fn unsuited() -> Fault {
    Diagnostic::new(
        "a checkpoint holds the Grundy values of a subtraction or octal game, and they are not used here",
    )
    .help("leave out --checkpoint, or --method search if you gave that")
    .into()
}

/// Returns how many heaps were stored.
fn resume(engine: &mut HeapEngine, stored: &mut dyn Read, budget: &Budget) -> Result<u64> {
    let checkpoint = pilewise_heaps::Checkpoint::read(stored, budget).map_err(refusal)?;
    let heaps = checkpoint.heaps();
    let game = engine.game_below(heaps, budget)?.ok_or_else(unsuited)?;
    engine.adopt(checkpoint.resume(game).map_err(refusal)?);
    Ok(heaps)
}

fn refusal(error: CheckpointError) -> Fault {
    let message = match error {
        CheckpointError::Stop(stop) => return stop.into(),
        CheckpointError::NotACheckpoint => "the file is not a checkpoint".into(),
        CheckpointError::Version(version) => {
            format!("the checkpoint has version {version}, which this release can't read")
        }
        CheckpointError::Damaged => "the checkpoint is damaged".into(),
        CheckpointError::OtherGame => "the checkpoint belongs to another game".into(),
        CheckpointError::Io(error) => format!("can't read the checkpoint: {error}"),
    };
    Diagnostic::new(message)
        .help("it was left as it is; to start afresh, name a file that does not exist yet")
        .into()
}
