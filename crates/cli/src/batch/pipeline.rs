//! Starts the threads of a batch, and prints what they come to.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pilewise::batch::Batch;

use super::input::Sink;
use super::output::{Printer, Tally, placed};
use super::queue::Next;
use super::rows::Row;
use super::workers::Workers;
use crate::console;
use crate::status::{Failure, Result, Status};
use crate::watch::{self, Watch};

const BLOCK_BYTES: usize = 256 << 10;

/// Answers the rows that `pour` makes. `may_wait` says that it reads an input, which takes as
/// long as it takes.
pub fn run(
    batch: Batch,
    printer: Printer,
    watch: &Arc<Watch>,
    may_wait: bool,
    pour: impl FnOnce(&mut dyn Sink) -> Result<()> + Send + 'static,
) -> Result {
    batch.warnings().iter().for_each(console::tell);
    let workers: &'static Workers = Box::leak(Box::new(Workers::new(batch, printer, watch.clone())));
    spawn(workers, move || {
        let mut feeder =
            Feeder { workers, block: Vec::new(), bytes: 0, total: None, flow: ControlFlow::Continue(()) };
        let ending = pour(&mut feeder);
        feeder.flush(None);
        workers.queue.end_input(ending);
    })?;
    (0..workers.count()).try_for_each(|worker| spawn(workers, move || workers.work(worker)))?;

    let mut tally = Tally::default();
    let ending = print(workers, may_wait, &mut tally);
    workers.queue.close(Ok(()));
    if tally.bad + tally.limited > 0 {
        let Tally { rows, bad, limited, .. } = tally;
        console::tell(format_args!(
            "note: no answer for {} of {rows} rows: {bad} bad, {limited} at a limit",
            bad + limited
        ));
    }
    ending?;
    if tally.rows == 0 {
        console::tell("warning: there are no rows");
    }
    Ok(tally.status())
}

/// The thread is not joined: it may be waiting for input, or in a row that nobody needs any more.
fn spawn(workers: &'static Workers, job: impl FnOnce() + Send + 'static) -> Result<()> {
    watch::spawn(move || {
        if catch_unwind(AssertUnwindSafe(job)).is_err() {
            workers.queue.close(Err(Failure { status: Status::Bug, message: None }));
        }
    })
}

fn print(workers: &Workers, may_wait: bool, tally: &mut Tally) -> Result<()> {
    let Workers { queue, printer, watch, .. } = workers;
    let (mut out, mut warned) = (console::out(), HashSet::new());
    out.write_all(printer.header().as_bytes())?;
    out.flush()?;
    loop {
        if may_wait {
            watch.wait(|| queue.wait_for_input());
        } else {
            queue.wait_for_input();
        }
        // The earliest open row starts about now at the latest, and has the full time.
        watch.restart();
        watch.count("rows answered", tally.rows, queue.total());
        let piece = match queue.next() {
            Next::Piece(piece) => piece,
            Next::End(ending) => return ending,
        };
        tally.add(piece.tally);
        watch.wait(|| {
            out.write_all(piece.text.as_bytes()).and_then(|()| out.flush())?;
            piece.messages.iter().for_each(console::tell);
            for (warning, place) in piece.warnings {
                if warned.insert(warning.clone()) {
                    console::tell(placed(&warning, &place));
                }
            }
            std::io::Result::Ok(())
        })?;
    }
}

/// Gathers rows into blocks for the queue.
struct Feeder {
    workers: &'static Workers,
    block: Vec<Row>,
    bytes: usize,
    total: Option<u64>,
    flow: ControlFlow<()>,
}

impl Sink for Feeder {
    fn push(&mut self, row: Row) -> ControlFlow<()> {
        self.bytes += row.bytes();
        self.block.push(row);
        if self.bytes >= BLOCK_BYTES {
            self.flush(None);
        }
        self.flow
    }

    fn flush(&mut self, total: Option<u64>) {
        self.total = total.or(self.total);
        self.flow = self.workers.queue.add(
            std::mem::take(&mut self.block),
            std::mem::take(&mut self.bytes),
            self.total,
        );
    }
}
