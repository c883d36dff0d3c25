//! How a position's code follows from those of its successors. `valuation` has the plain form of each rule.

use pilewise_rules::{Compare, Last, Outcome, Verdict};

use super::Lowering;
use crate::kernel::affine::{Affine, Span};
use crate::kernel::cells::NO_NUMBER;
use crate::kernel::program::{Address, Area, Instr, Label, Op, Reg, Source};
use crate::kernel::{BLIND, Quantity};

/// Above the code of every length.
const LONG: i64 = 1 << 40;

pub(super) enum Tally {
    /// A bit for each code among the successors. It is left out where a lost one is all that matters.
    Outcomes { seen: Option<Reg>, stops_at_loss: bool },
    /// A bit for each Grundy value below 64.
    SmallValues(Reg),
    /// For each Grundy value, one more than the index of the last position with a move to it.
    Marks(Area),
    /// The least code with [`LONG`] added to those of wins, and the greatest, which is `LONG` for a draw.
    Lengths { quickest: Reg, slowest: Reg },
    /// The best code so far, or `none`.
    Best { best: Reg, none: i64 },
}

fn has_draws(lowering: &Lowering) -> bool {
    lowering.core.reaching.iter().any(|end| end.verdict == Verdict::Draws)
}

impl Lowering<'_, '_> {
    fn variable_from(&mut self, start: i64) -> Reg {
        let variable = self.builder.variable();
        self.builder.set(variable, &start.into());
        variable
    }

    /// Leaves the position if the successor has no value. Gives its code, as a form that holds until the next read.
    fn solved_code(&mut self) -> Affine {
        self.builder.jump_if(self.code, Compare::Le, &(BLIND as i64).into(), self.exits.unsolved);
        self.builder.redefine(self.code);
        self.builder.known(self.code, Span::new(NO_NUMBER as i64, self.coding.most()))
    }

    fn outcome_code(&self, outcome: Outcome) -> i64 {
        self.coding.offset() + outcome as i64
    }

    /// Ends play with `outcome` unless `gap` compares so with 0.
    fn end_unless(&mut self, gap: &Affine, op: Compare, outcome: Outcome) -> Option<()> {
        self.block(|this, goes_on| {
            this.builder.require(gap, op.opposite(), goes_on);
            this.end_with([outcome; 2])
        })
    }

    fn stuck_outcome(&self) -> Outcome {
        Outcome::of_loss(self.core.rules.last == Last::Wins)
    }
}

impl Tally {
    pub fn new(lowering: &mut Lowering) -> Self {
        match lowering.coding.quantity {
            Quantity::Outcome => {
                let is_plain =
                    !lowering.may_fail && !has_draws(lowering) && lowering.core.rules.last == Last::Wins;
                Self::Outcomes {
                    seen: (!is_plain).then(|| lowering.variable_from(0)),
                    stops_at_loss: !lowering.may_fail,
                }
            }
            Quantity::Grundy if lowering.coding.bits <= 6 => Self::SmallValues(lowering.variable_from(0)),
            Quantity::Grundy => Self::Marks(lowering.builder.scratch((1 << lowering.coding.bits) + 1)),
            Quantity::Length => {
                Self::Lengths { quickest: lowering.variable_from(LONG), slowest: lowering.variable_from(0) }
            }
            Quantity::Best => {
                let maximizes = lowering.core.goal.as_ref().is_none_or(|goal| goal.maximize);
                let none = if maximizes { i64::MIN } else { i64::MAX };
                Self::Best { best: lowering.variable_from(none), none }
            }
        }
    }

    /// Adds the successor whose cell has just been read. The next move starts at `next`.
    pub fn add(&self, lowering: &mut Lowering, score: &Affine, next: Label) -> Option<()> {
        if let Self::Outcomes { seen, stops_at_loss: true } = self {
            let lost = lowering.outcome_code(Outcome::Lose);
            lowering.builder.jump_if(lowering.code, Compare::Le, &lost.into(), lowering.exits.unsolved);
            if seen.is_none() {
                return Some(());
            }
        }
        let code = lowering.solved_code();
        match *self {
            Self::Outcomes { seen, .. } => {
                let bit = lowering.apply(Op::ShiftLeft, &1.into(), &code, Span::WORD);
                lowering.builder.update(seen?, Op::Or, &bit);
            }
            Self::SmallValues(_) | Self::Marks(_) => {
                self.mark(lowering, &code.shifted(-lowering.coding.offset())?)?
            }
            Self::Lengths { quickest, slowest } => {
                if has_draws(lowering) {
                    lowering.block(|this, has_length| {
                        this.builder.require(&code.shifted(-(NO_NUMBER as i64))?, Compare::Eq, has_length);
                        this.builder.set(slowest, &LONG.into());
                        this.jump(next)
                    })?;
                }
                let is_won = lowering.apply(Op::And, &code, &1.into(), Span::new(0, 1));
                let delay =
                    lowering.apply(Op::ShiftLeft, &is_won, &i64::from(LONG.ilog2()).into(), Span::WORD);
                lowering.builder.update(quickest, Op::Min, &code.plus(1, &delay)?);
                lowering.builder.update(slowest, Op::Max, &code);
            }
            Self::Best { best, none } => {
                if lowering.core.goal.as_ref().is_some_and(|goal| goal.until.is_some()) {
                    lowering.builder.require(&code.shifted(-(NO_NUMBER as i64))?, Compare::Ne, next);
                }
                let total = match lowering.core.goal {
                    Some(_) => score.plus(1, &code)?,
                    None => score.minus(&code)?.shifted(2 * lowering.coding.offset())?,
                };
                lowering.builder.update(best, if none < 0 { Op::Max } else { Op::Min }, &total);
            }
        }
        Some(())
    }

    /// Adds a move that leaves any number of heaps, by the Sprague–Grundy theorem.
    pub fn add_heaps(&self, lowering: &mut Lowering, keys: &[Vec<Affine>]) -> Option<()> {
        let mut sum = None;
        for key in keys {
            lowering.read_successor(key)?;
            let value = lowering.solved_code().shifted(-lowering.coding.offset())?;
            let value = lowering.builder.reg(&value);
            sum = Some(sum.map_or(value, |sum| lowering.builder.op(Op::Xor, sum, value)));
        }
        self.mark(lowering, &sum.map_or(0.into(), Affine::from))
    }

    fn mark(&self, lowering: &mut Lowering, value: &Affine) -> Option<()> {
        match *self {
            Self::SmallValues(seen) => {
                let bit = lowering.apply(Op::ShiftLeft, &1.into(), value, Span::WORD);
                lowering.builder.update(seen, Op::Or, &bit);
            }
            Self::Marks(area) => {
                // A start that is moved by the form's constant saves the subtraction.
                let (area, index) =
                    (area.moved(value.constant), lowering.builder.reg(&value.shifted(-value.constant)?));
                let mark = lowering.builder.reg(&lowering.here.shifted(1)?);
                lowering.builder.emit(Instr::SetData(Address { area, index }, mark));
            }
            _ => return None,
        }
        Some(())
    }

    /// Comes first where a successor has ended the scan, which may be because it is lost.
    pub fn settle_early(&self, lowering: &mut Lowering) {
        if let Self::Outcomes { stops_at_loss: true, .. } = self {
            let (unsolved, lost) = (lowering.builder.label(), lowering.outcome_code(Outcome::Lose));
            lowering.builder.jump_if(lowering.code, Compare::Ne, &lost.into(), unsolved);
            lowering.builder.set(lowering.code, &lowering.outcome_code(Outcome::Win).into());
            lowering.builder.emit(Instr::Jump(lowering.exits.solved));
            lowering.builder.emit(Instr::Label(unsolved));
        }
    }

    /// Ends the position, after all its moves.
    pub fn finish(&self, lowering: &mut Lowering) -> Option<()> {
        let offset = lowering.coding.offset();
        match *self {
            Self::Outcomes { seen: None, .. } => lowering.end_with([Outcome::Lose; 2]),
            Self::Outcomes { seen: Some(seen), .. } => {
                lowering.end_unless(&seen.into(), Compare::Ne, lowering.stuck_outcome())?;
                for (successor, outcome) in [(Outcome::Lose, Outcome::Win), (Outcome::Draw, Outcome::Draw)] {
                    let bit = 1 << lowering.outcome_code(successor);
                    let is_seen = lowering.apply(Op::And, &seen.into(), &bit.into(), Span::new(0, bit));
                    lowering.end_unless(&is_seen, Compare::Eq, outcome)?;
                }
                lowering.end_with([Outcome::Lose; 2])
            }
            Self::SmallValues(seen) => {
                let [seen, ones] = [seen, lowering.builder.literal(-1)];
                let missing = lowering.builder.op(Op::Xor, seen, ones);
                let least = lowering.builder.value(Source::TrailingZeros(missing));
                let least = lowering.builder.known(least, Span::new(0, 64));
                lowering.end_with_code(&least.shifted(offset)?)
            }
            Self::Marks(area) => {
                // The last mark is never set, so the scan ends there at the latest.
                let (least, mark, again) =
                    (lowering.variable_from(-1), lowering.builder.variable(), lowering.builder.label());
                let own = lowering.builder.reg(&lowering.here.shifted(1)?);
                lowering.builder.emit(Instr::Label(again));
                lowering.builder.update(least, Op::Add, &1.into());
                lowering.builder.emit(Instr::Set(mark, Source::Data(Address { area, index: least })));
                lowering.builder.emit(Instr::Branch(Compare::Eq, mark, own, again));
                let least = lowering.builder.known(least, Span::new(0, 1 << lowering.coding.bits));
                lowering.end_with_code(&least.shifted(offset)?)
            }
            Self::Lengths { quickest, slowest } => {
                let [quickest, slowest] =
                    [quickest, slowest].map(|code| lowering.builder.known(code, Span::new(0, LONG)));
                lowering.block(|this, has_no_win| {
                    this.builder.require(&quickest.shifted(-LONG)?, Compare::Lt, has_no_win);
                    this.end_with_code(&quickest.shifted(3)?)
                })?;
                lowering.end_unless(&slowest, Compare::Ne, lowering.stuck_outcome())?;
                lowering.end_unless(&slowest.shifted(-LONG)?, Compare::Ne, Outcome::Draw)?;
                lowering.end_with_code(&slowest.shifted(1)?)
            }
            Self::Best { best, none } => {
                lowering.block(|this, stuck| {
                    this.builder.jump_if(best, Compare::Eq, &none.into(), stuck);
                    this.end_with_code(&best.into())
                })?;
                if lowering.core.goal.as_ref().is_none_or(|goal| goal.until.is_none()) {
                    return lowering.end_with_objective();
                }
                lowering.builder.set(lowering.code, &(NO_NUMBER as i64).into());
                lowering.jump(lowering.exits.solved)
            }
        }
    }
}
