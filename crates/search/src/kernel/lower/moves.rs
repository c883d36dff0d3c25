//! The code for one position: its endings, and then each move, down to the cell that it leads to.

use pilewise_rules::{Compare, Effect, Expr, Move, Objective, Outcome, Player, Target};

use super::Lowering;
use super::loops::Repeats;
use super::tally::Tally;
use crate::kernel::Quantity;
use crate::kernel::affine::Affine;
use crate::kernel::program::{Instr, Label, Source};
use crate::machine::{Place, Term, is_number};

impl Lowering<'_, '_> {
    pub(super) fn position(&mut self, tally: &Tally) -> Option<()> {
        self.endings()?;
        for rule in &self.core.moves {
            self.block(|this, end| this.rule(rule, tally, end))?;
        }
        tally.finish(self)
    }

    fn endings(&mut self) -> Option<()> {
        let core = self.core;
        for end in &core.reaching {
            let outcomes = [Player::First, Player::Second].map(|turn| end.verdict.outcome_for(turn));
            self.ending(&end.condition, |this| this.end_with(outcomes))?;
        }
        if let Some(until) = core.goal.as_ref().and_then(|goal| goal.until.as_ref()) {
            self.ending(until, Self::end_with_objective)?;
        }
        Some(())
    }

    fn ending(&mut self, condition: &Expr, value: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let condition = self.compiler.truth(condition);
        let Term::Compare(op, sides) = &condition else {
            return self
                .block(|this, goes_on| this.require(&condition, true, goes_on).and_then(|()| value(this)));
        };
        let gap = self.gap(sides)?;
        self.block(|this, goes_on| {
            this.builder.require(&gap, *op, goes_on);
            value(this)
        })?;
        // The block never runs to its end, so the moves may count on this.
        self.builder.learn(&gap, op.opposite());
        Some(())
    }

    /// Ends play with an outcome for each player to move.
    pub(super) fn end_with(&mut self, outcomes: [Outcome; 2]) -> Option<()> {
        if self.coding.quantity == Quantity::Best {
            return self.end_with_objective();
        }
        let [first, second] = outcomes.map(|outcome| self.coding.of_ending(outcome));
        let code = match (first, second, self.compiler.layout.has_turn) {
            (Some(first), Some(second), true) => Affine::from(first).plus(second - first, &self.key()[0])?,
            (Some(first), Some(_), false) => first.into(),
            _ => return self.jump(self.exits.narrow),
        };
        self.builder.set(self.code, &code);
        self.jump(self.exits.solved)
    }

    /// Ends play with the value of the goal here.
    pub(super) fn end_with_objective(&mut self) -> Option<()> {
        let value = match self.core.goal.as_ref().map(|goal| &goal.objective) {
            Some(Objective::Final(value)) => self.expression(value)?,
            _ => 0.into(),
        };
        self.end_with_code(&value.shifted(self.coding.offset())?)
    }

    pub(super) fn end_with_code(&mut self, code: &Affine) -> Option<()> {
        self.builder.require_within(code, self.coding.least(), self.coding.most(), self.exits.narrow)?;
        self.builder.set(self.code, code);
        self.jump(self.exits.solved)
    }

    fn expression(&mut self, number: &Expr) -> Option<Affine> {
        let term = self.compiler.number(number);
        self.number(&term)
    }

    fn rule(&mut self, rule: &Move, tally: &Tally, end: Label) -> Option<()> {
        match (rule.player, self.compiler.layout.has_turn) {
            (Some(player), true) => {
                self.builder.require(&self.key()[0].shifted(-(player as i64))?, Compare::Eq, end)
            }
            (Some(Player::Second), false) => return Some(()),
            _ => {}
        }
        let stages = self.compiler.stages(&rule.steps, 0);
        self.walk(&stages, Repeats::Harmless, end, &mut |this, next| {
            let parts = this.successor(&rule.effect).filter(|_| rule.spends.is_none())?;
            for pile in parts.iter().flat_map(|key| &key[this.compiler.layout.piles..]) {
                this.builder.require(pile, Compare::Ge, next);
            }
            let score = rule.score.as_ref().map_or(Some(0.into()), |score| this.expression(score))?;
            match &parts[..] {
                [key] => this.read_successor(key).and_then(|()| tally.add(this, &score, next)),
                _ if this.coding.quantity == Quantity::Grundy => tally.add_heaps(this, &parts),
                _ => None,
            }
        })
    }

    /// The keys of the parts that a move leaves, whether or not it is legal.
    fn successor(&mut self, effect: &Effect) -> Option<Vec<Vec<Affine>>> {
        let (mut key, layout) = (self.key().to_vec(), self.compiler.layout);
        if layout.has_turn && self.core.goal.is_none() {
            key[0] = Affine::from(1).minus(&key[0])?;
        }
        match effect {
            Effect::Assign(assignments) => self.assign(assignments, &mut key).map(|()| vec![key]),
            Effect::Leave(heaps) => {
                let is_allowed = heaps.len() == 1 || self.core.rules.check_several_heaps().is_ok();
                let part = |heap: &Expr| {
                    let heap = (is_allowed && is_number(heap)).then(|| self.expression(heap))??;
                    Some([&key[..layout.piles], &[heap]].concat()).filter(|part| part.len() == key.len())
                };
                heaps.iter().map(part).collect()
            }
        }
    }

    fn assign(&mut self, assignments: &[(Target, Expr)], key: &mut [Affine]) -> Option<()> {
        let mut assigned: Vec<Affine> = Vec::new();
        for (target, value) in assignments {
            let (place, value) = (self.compiler.place(target)?, self.expression(value)?);
            let index = match place {
                Place::Word(word) => {
                    key[word] = value;
                    continue;
                }
                Place::Cell(index) => self.row_index(&index)?,
            };
            for other in &assigned {
                self.builder.require(&index.minus(other)?, Compare::Ne, self.exits.blind);
            }
            for (pile, place) in key[self.compiler.layout.piles..].iter_mut().zip(1..) {
                let gap = index.shifted(-place)?;
                *pile = match gap.as_constant() {
                    Some(0) => value.clone(),
                    Some(_) => continue,
                    None => self.choice(
                        |this, otherwise| {
                            this.builder.require(&gap, Compare::Eq, otherwise);
                            Some(value.clone())
                        },
                        |_| Some(pile.clone()),
                    )?,
                };
            }
            assigned.push(index);
        }
        Some(())
    }

    /// Puts the code of a successor in `self.code`.
    pub(super) fn read_successor(&mut self, key: &[Affine]) -> Option<()> {
        if !self.frame.omits_endings {
            return self.read_cell(key, self.exits.blind);
        }
        self.block(|this, is_read| {
            this.block(|this, outside| this.read_cell(key, outside).and_then(|()| this.jump(is_read)))?;
            let (names, exits) = (this.names.clone(), this.exits);
            this.names[this.core.slots..].clone_from_slice(key);
            this.exits.solved = is_read;
            this.endings()?;
            (this.names, this.exits) = (names, exits);
            this.jump(this.exits.blind)
        })
    }

    /// The key has a cell, so its index is at least 0; and that is below the position's own. So the read stays within the table.
    fn read_cell(&mut self, key: &[Affine], outside: Label) -> Option<()> {
        self.require_cell(key, outside)?;
        let mut offset = Affine::from(0);
        for ((new, old), &weight) in key.iter().zip(self.key()).zip(&self.frame.weights) {
            offset = offset.plus(weight, &new.minus(old)?)?;
        }
        let index = self.here.plus(1, &offset)?;
        let index = self.builder.reg(&index);
        if self.builder.span(&offset).high >= 0 {
            self.builder.jump_if(index, Compare::Ge, &self.here, self.exits.blind);
        }
        self.builder.emit(Instr::Set(self.code, Source::Cell(index)));
        Some(())
    }
}
