//! Proves that rules give no error at any position, so that a search may skip positions.

mod facts;
mod scope;

use self::facts::{constant, length, linear, row_size};
use self::scope::{Scope, Sure, require};
use crate::{Core, Effect, Expr, Move, Objective, Step, Target};

/// A move with more cells than this is not proved to keep them apart.
const MOST_CELLS: usize = 32;

impl Core {
    /// False only if no position that a move leads to has an error in its moves or its ending, short
    /// of the limit on digits. Where it is true, an answer must visit all that play can reach.
    pub fn may_fail(&self) -> bool {
        self.prove_safe().is_none()
    }

    fn prove_safe(&self) -> Option<()> {
        let mut scope = Scope::default();
        if self.moves.iter().all(|rule| self.spares_the_row(rule)) {
            scope.facts.note_at_most(&constant(1), &row_size());
        }
        for end in &self.reaching {
            scope.pass(&end.condition, false)?;
        }
        if let Some(goal) = &self.goal {
            if let Objective::Final(value) = &goal.objective {
                scope.expect(value, Sure::Number)?;
            }
            goal.until.iter().try_for_each(|until| scope.pass(until, false))?;
        }
        self.moves.iter().try_for_each(|rule| prove_move_safe(rule, scope.clone()))
    }

    /// Whether the move leads to an empty row only from that very position.
    fn spares_the_row(&self, rule: &Move) -> bool {
        let Effect::Assign(assignments) = &rule.effect else { return false };
        match assignments.as_slice() {
            [(Target::Row, row)] => self.openings.is_empty() && length(row) == Some(row_size()),
            _ => cells(assignments).next().is_some(),
        }
    }
}

fn cells(assignments: &[(Target, Expr)]) -> impl Iterator<Item = &Expr> {
    assignments
        .iter()
        .filter_map(|(target, _)| if let Target::Cell(index) = target { Some(index) } else { None })
}

fn prove_move_safe(rule: &Move, mut scope: Scope) -> Option<()> {
    for step in &rule.steps {
        match step {
            Step::Bind(binder) => scope.bind(binder)?,
            Step::Guard(guard) => scope.pass(guard, true)?,
        }
    }
    rule.spends.iter().chain(&rule.score).try_for_each(|number| scope.expect(number, Sure::Number))?;
    let assignments = match &rule.effect {
        Effect::Leave(items) => return items.iter().try_for_each(|item| scope.flattens(item)),
        Effect::Assign(assignments) => assignments,
    };
    for (target, value) in assignments {
        match target {
            Target::Row => scope.flattens(value)?,
            _ => scope.expect(value, Sure::Number)?,
        }
    }
    let mut assigned = Vec::new();
    for index in cells(assignments) {
        scope.indexes(index, &row_size())?;
        let index = linear(index)?;
        require(
            assigned.len() < MOST_CELLS && assigned.iter().all(|other| scope.facts.differ(&index, other)),
        )?;
        assigned.push(index);
    }
    Some(())
}
