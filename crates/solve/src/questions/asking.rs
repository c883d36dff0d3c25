//! Answers the calls in a column of lanes, from the tables of a session's planners.

use pilewise_budget::Budget;
use pilewise_rules::{Arguments, Evaluator, Expr, Fault, Int, Oracle, Query, Setback, Surroundings, Value};

use crate::session::Session;

pub(super) struct Asking<'a> {
    pub session: &'a mut Session,
    pub budget: &'a Budget,
    /// The values of the names outside.
    pub slots: &'a [Value],
}

impl Asking<'_> {
    /// Lengths or best values: from a table if one has them all, and else one by one.
    fn numbers(
        &mut self,
        query: &Query,
        mut arguments: Arguments,
        piles: &[&[i64]],
        out: &mut [i64],
    ) -> Result<(), Setback> {
        let turn = query.starter.unwrap_or(self.session.starter);
        if self.session.subset_sum.is_none()
            && self.session.planner(&arguments.settings, self.budget)?.gather_numbers(
                query.function,
                piles,
                turn,
                out,
                self.budget,
            )?
        {
            return Ok(());
        }
        for (lane, number) in out.iter_mut().enumerate() {
            arguments.numbers = piles.iter().map(|column| Int::new(column[lane])).collect();
            let value = self.session.query(query, &arguments, self.budget)?;
            *number = value.as_int().and_then(Int::to_i64).ok_or(Setback::Unsuited)?;
        }
        Ok(())
    }
}

impl Surroundings for Asking<'_> {
    fn plainly(&mut self, expr: &Expr) -> Result<Value, Fault> {
        Evaluator::new(self.budget).with_slots(self.slots).with_oracle(self.session).value(expr)
    }

    fn query(&mut self, query: &Query, numbers: &[&[i64]], lanes: usize) -> Result<Vec<i64>, Setback> {
        let mut settings = Vec::new();
        for (param, value) in &query.settings {
            settings.push((*param, self.plainly(value)?));
        }
        let signs = numbers.iter().map(|column| column.iter().fold(0, |signs, number| signs | number));
        if signs.into_iter().any(i64::is_negative)
            || self.session.rules.check_pile_count(numbers.len()).is_err()
        {
            return Err(Setback::Unsuited);
        }
        let (turn, mut out) = (query.starter.unwrap_or(self.session.starter), vec![0; lanes]);
        let Some(measure) = query.tabled() else {
            self.numbers(
                query,
                Arguments { settings: settings.into(), ..Arguments::default() },
                numbers,
                &mut out,
            )?;
            return Ok(out);
        };
        let planner = self.session.planner(&settings, self.budget)?;
        let found = planner.column(measure, numbers, turn, &mut out, self.budget)?;
        self.session.rely_on(found);
        if let Some(asked) = query.function.outcome_asked() {
            out.iter_mut().for_each(|outcome| *outcome = (*outcome == asked as i64).into());
        }
        Ok(out)
    }
}
