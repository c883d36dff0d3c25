//! The threads that answer rows, each with a solver of its own and all within one memory limit.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use pilewise::batch::{Batch, Value};
use pilewise::{Answer, Error, ErrorKind, Host};

use super::output::{Piece, Printer};
use super::queue::Queue;
use super::rows::{Content, Row};
use crate::status::Failure;
use crate::watch::{Watch, locked};

/// A worker hands in what it has after this long, so that answers appear as they are found.
const TURN: Duration = Duration::from_millis(5);
const MOST_ROWS_A_TURN: usize = 2048;
/// Where all rows are about one game, tables beyond this size are not worth a copy for each thread.
const MOST_BYTES_COPIED: u64 = 16 << 20;

pub struct Workers {
    pub queue: Queue,
    pub printer: Printer,
    pub watch: Arc<Watch>,
    solvers: Vec<Mutex<Batch>>,
    is_one_game: bool,
    /// Held for writing by a row that needs all the memory.
    alone: RwLock<()>,
}

impl Workers {
    pub fn new(batch: Batch, printer: Printer, watch: Arc<Watch>) -> Self {
        let is_one_game = !batch.sets_params();
        let mut solvers: Vec<Batch> = (0..batch.threads()).map(|_| batch.fork()).collect();
        if is_one_game {
            // This one keeps all the threads, for a table that every row reads.
            solvers[0] = batch;
        }
        let solvers = solvers.into_iter().map(Mutex::new).collect();
        Self { queue: Queue::default(), printer, watch, solvers, is_one_game, alone: RwLock::new(()) }
    }

    pub fn count(&self) -> usize {
        self.solvers.len()
    }

    /// Answers rows until there are no more, or until it is of no more help.
    pub fn work(&self, worker: usize) {
        let is_spare = self.is_one_game && worker > 0;
        // Rows may be slow, so it starts with one, and takes more only while they prove quick.
        let mut most = 1;
        while let Some(stretch) = self.queue.claim(most, u64::from(is_spare)) {
            let mut piece = Piece::default();
            if is_spare && locked(&self.solvers[worker]).bytes_held() > MOST_BYTES_COPIED {
                self.queue.finish(stretch, 0, piece);
                return locked(&self.solvers[worker]).forget();
            }
            let began = Instant::now();
            let (count, was_interrupted) = self.turn(worker, stretch.rows(), began, &mut piece);
            most = if began.elapsed() < TURN / 2 { 2 * most } else { count }.clamp(1, MOST_ROWS_A_TURN);
            self.queue.finish(stretch, count, piece);
            if was_interrupted || self.watch.interrupted() {
                return self.queue.close(Err(Failure::interrupted()));
            }
        }
    }

    /// Returns how many rows it got through, and whether it was interrupted.
    fn turn(&self, worker: usize, rows: &[Row], began: Instant, piece: &mut Piece) -> (usize, bool) {
        let beside_others = self.alone.read();
        let mut solver = locked(&self.solvers[worker]);
        for (done, row) in rows.iter().enumerate() {
            if done > 0 && began.elapsed() > TURN {
                return (done, false);
            }
            match &row.content {
                Content::Skipped(what) => self.printer.skipped(row, what, piece),
                Content::Bad(problem) => self.printer.bad(row, problem, piece),
                Content::Values(values) => match solver.answer(values) {
                    Err(error) if solver.is_out_of_memory(&error) => {
                        drop((solver, beside_others));
                        let was_interrupted = self.print(row, self.answer_alone(values), piece).is_break();
                        return (done + usize::from(!was_interrupted), was_interrupted);
                    }
                    result => {
                        if self.print(row, result, piece).is_break() {
                            return (done, true);
                        }
                    }
                },
            }
        }
        (rows.len(), false)
    }

    /// With the tables of all other rows dropped, so that what fits does not depend on the threads.
    fn answer_alone(&self, values: &[Value]) -> Result<Answer, Error> {
        self.watch.restart();
        let _alone = self.alone.write();
        self.watch.restart();
        self.solvers.iter().for_each(|solver| locked(solver).forget());
        let mut solver = locked(&self.solvers[0]);
        let result = solver.answer(values).inspect_err(|_| solver.forget());
        self.watch.restart();
        result
    }

    fn print(&self, row: &Row, result: Result<Answer, Error>, piece: &mut Piece) -> ControlFlow<()> {
        match result {
            Ok(answer) => self.printer.answer(row, &answer, piece),
            Err(error) if error.kind() == ErrorKind::Interrupted => return ControlFlow::Break(()),
            Err(error) => self.printer.error(row, &error, piece),
        }
        ControlFlow::Continue(())
    }
}
