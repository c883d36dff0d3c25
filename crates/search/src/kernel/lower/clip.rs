//! Narrows a range to the values that its linear conditions allow, so that the loop need not test them.

use pilewise_rules::{Compare, Logic};

use super::Lowering;
use super::loops::Binding;
use crate::kernel::affine::Affine;
use crate::kernel::program::Op;
use crate::machine::{Stage, Term};

/// Two linear sides, and an inequality between them that each useful value of the slot satisfies.
pub(super) struct Bound<'t>(Compare, &'t [Term; 2]);

/// Adds the bounds that make `condition` as `wanted`. Gives whether they say all that it does.
fn add_bounds<'t>(condition: &'t Term, wanted: bool, bounds: &mut Vec<Bound<'t>>) -> bool {
    let is_linear = |side: &Term| matches!(side, Term::Const(_) | Term::Offset(..) | Term::Linear(..));
    match condition {
        Term::Logic(op @ (Logic::And | Logic::Or), sides) if (*op == Logic::And) == wanted => {
            sides.iter().all(|side| add_bounds(side, wanted, bounds))
        }
        Term::Compare(op, sides) if sides.iter().all(is_linear) => {
            let is_inequality = !matches!(op, Compare::Eq | Compare::Ne);
            bounds.extend(is_inequality.then_some(Bound(if wanted { *op } else { op.opposite() }, sides)));
            true
        }
        _ => false,
    }
}

impl<'t> Binding<'t> {
    /// Only tests that come before anything that could fail count, so no error is skipped.
    pub fn bounds(self) -> Vec<Bound<'t>> {
        let guards = self
            .rest
            .iter()
            .map_while(|stage| if let Stage::Guard(guard) = stage { Some((guard, true)) } else { None });
        let mut bounds = Vec::new();
        for (condition, wanted) in self.until.map(|until| (until, false)).into_iter().chain(guards) {
            if !add_bounds(condition, wanted, &mut bounds) {
                break;
            }
        }
        bounds
    }
}

impl Lowering<'_, '_> {
    /// A form that is at least 0 just where the bound holds for this value of the slot.
    pub(super) fn slack(&mut self, &Bound(op, sides): &Bound, slot: usize, value: &Affine) -> Option<Affine> {
        let gap = self.with_slot(slot, value.clone(), |this| this.gap(sides))?;
        let sign = if matches!(op, Compare::Gt | Compare::Ge) { 1 } else { -1 };
        Affine::from(-i64::from(matches!(op, Compare::Gt | Compare::Lt))).plus(sign, &gap)
    }

    /// Moves one of the ends in. Gives whether the bound then holds all through the range.
    pub(super) fn clip(
        &mut self,
        bound: &Bound,
        slot: usize,
        (first, last): (&mut Affine, &mut Option<Affine>),
        step: &Affine,
    ) -> Option<bool> {
        let base = self.slack(bound, slot, &0.into())?;
        let slope = self.slack(bound, slot, &1.into())?.minus(&base)?.as_constant()?;
        if slope == 0 || slope > 0 && step.as_constant() != Some(1) {
            return Some(false);
        }
        let base = self.limited(base)?;
        let root = self.quotient(&base, &slope.abs().into())?;
        match (slope > 0, &*last) {
            (true, _) => *first = self.extreme(Op::Max, first, &root.times(-1)?)?,
            (false, Some(end)) => *last = Some(self.extreme(Op::Min, end, &root)?),
            (false, None) => *last = Some(root),
        }
        Some(true)
    }
}
