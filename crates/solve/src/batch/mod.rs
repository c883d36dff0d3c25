//! For the front ends, with no stable API: one question, answered for many rows of values.

mod choices;
mod columns;

pub use choices::Choices;
pub use columns::{Heading, bind_columns, unset_params};
use pilewise_rules::ExprKind;
pub use pilewise_rules::{Diagnostic, Input, Int, MAX_DIGITS, Type, Value, closest, same_name};

use crate::solver::Prepared;
pub use crate::typed::read_value;
use crate::{Answer, Error, Game, Options, Solver};

/// A checked question with a solver of its own. The timeout counts for each row.
pub struct Batch {
    solver: Solver,
    prepared: Prepared,
}

impl Batch {
    pub fn new(game: Game, options: Options, question: &str, inputs: &[Input]) -> Result<Self, Error> {
        let solver = Solver::new(game, options);
        let batch = Self { prepared: solver.question(question, inputs)?, solver };
        if !batch.sets_params() {
            batch.solver.game.check()?;
        }
        Ok(batch)
    }

    /// `row` has one value for each input.
    pub fn answer(&mut self, row: &[Value]) -> Result<Answer, Error> {
        self.solver.answer(&self.prepared, row)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.solver.warnings(&self.prepared)
    }

    /// A batch for another thread. It has solved nothing, and shares this one's memory limit.
    pub fn fork(&self) -> Self {
        Self { solver: self.solver.fork(), prepared: self.prepared.clone() }
    }

    /// Drops all that was solved.
    pub fn forget(&mut self) {
        self.solver.forget();
    }

    pub fn threads(&self) -> usize {
        self.solver.threads()
    }

    /// Whether rows may be about different games, and so share no tables.
    pub fn sets_params(&self) -> bool {
        let expr = &self.prepared.question.expr;
        expr.any(&mut |part| matches!(&part.kind, ExprKind::Query(query) if !query.settings.is_empty()))
    }

    /// The bytes in the tables of this batch and of all its forks.
    pub fn bytes_held(&mut self) -> u64 {
        self.solver.run(|_, budget| Ok(budget.limits().bytes - budget.bytes_left())).unwrap_or(0)
    }

    pub fn is_out_of_memory(&self, error: &Error) -> bool {
        error.message() == self.solver.options.out_of_memory().message()
    }
}
