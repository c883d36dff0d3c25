//! Subset sum at any size: the totals that each half of the runs can reach, as intervals, met in
//! the middle. Long runs and crowded amounts close up into few intervals.

use pilewise_budget::{Budget, Lease};
use pilewise_rules::{Int, Result};

use super::{Ladder, Pick};

/// Disjoint and ascending, with both ends included.
type Totals = Vec<(Int, Int)>;

/// The totals of the first 0, 1, 2, … runs.
struct Half<'a> {
    runs: Vec<&'a Ladder>,
    layers: Vec<Totals>,
    _lease: Lease,
}

pub(super) fn pick(runs: &[Ladder], cap: &Int, budget: &Budget) -> Result<Pick> {
    let low = Half::new(runs.iter().step_by(2).collect(), cap, budget)?;
    let high = Half::new(runs.iter().skip(1).step_by(2).collect(), cap, budget)?;
    let (mut best, mut meter) = ((Int::ZERO, Int::ZERO), budget.meter());
    for (from, to) in low.totals() {
        meter.tick(64)?;
        let room = cap - from;
        let (other_from, other_to) =
            &high.totals()[high.totals().partition_point(|(start, _)| *start <= room) - 1];
        let total = (to + other_to).min(cap.clone());
        let own = (&total - other_from).min(to.clone());
        best = best.max((total, own));
    }
    let (total, own) = best;
    let mut pick = Pick { total, runs: Vec::new() };
    high.retrace(&pick.total - &own, &mut pick, budget)?;
    low.retrace(own, &mut pick, budget)?;
    Ok(pick)
}

/// Where there are many amounts, the cap itself is usually a total, and nothing can beat it. This
/// looks for it greedily, keeping a few small runs in hand to close the gap.
pub(super) fn fill_exactly(runs: &[Ladder], cap: &Int, budget: &Budget) -> Result<Option<Pick>> {
    let whole = |runs: &[Ladder]| runs.iter().fold(Int::ZERO, |sum, run| sum + run.most(&run.count));
    let goal = whole(runs).min(cap.clone());
    for kept in [0, 16, 32, 40].into_iter().filter(|kept| *kept == 0 || kept + 4 < runs.len()) {
        let (in_hand, others) = runs.split_at(kept);
        let mut room = (&goal - &whole(in_hand).div_floor(&Int::new(2))).max(Int::ZERO);
        let mut taken = Pick { total: Int::ZERO, runs: Vec::new() };
        for run in others.iter().rev() {
            let (total, count) = run.best(&room, budget)?;
            taken.runs.extend(run.reaching(&total, &count));
            (room, taken.total) = (room - &total, taken.total + &total);
        }
        budget.spend(64 * runs.len() as u64)?;
        let rest = pick(in_hand, &(&goal - &taken.total), budget)?;
        if taken.total + rest.total == goal {
            return Ok(Some(Pick { total: goal, runs: [taken.runs, rest.runs].concat() }));
        }
    }
    Ok(None)
}

impl<'a> Half<'a> {
    fn new(runs: Vec<&'a Ladder>, cap: &Int, budget: &Budget) -> Result<Self> {
        let (mut lease, mut meter) = (budget.lease(0)?, budget.meter());
        let mut layers = vec![vec![(Int::ZERO, Int::ZERO)]];
        for run in &runs {
            let (own, before) = (totals_of(run, cap, budget, &mut lease)?, &layers[layers.len() - 1]);
            let (few, many) = if own.len() < before.len() { (&own, before) } else { (before, &own) };
            let mut after = Totals::new();
            for (from, to) in few {
                lease.make_room(&mut after, many.len())?;
                let shifted = many.iter().map(|(start, end)| (start + from, (end + to).min(cap.clone())));
                after.extend(shifted.take_while(|(start, _)| start <= cap));
                meter.tick(16 * after.len() as u64)?;
                let _scratch = budget.lease(size_of_val(after.as_slice()) as u64)?;
                close_up(&mut after);
            }
            layers.push(after);
        }
        Ok(Self { runs, layers, _lease: lease })
    }

    fn totals(&self) -> &Totals {
        &self.layers[self.runs.len()]
    }

    /// Adds amounts that make `total`, which this half reaches, to `pick`.
    fn retrace(&self, mut total: Int, pick: &mut Pick, budget: &Budget) -> Result<()> {
        for (run, before) in self.runs.iter().zip(&self.layers).rev() {
            let own = totals_of(run, &total, budget, &mut budget.lease(0)?)?;
            let share = own.iter().find_map(|(from, to)| {
                let most = &total - from;
                let (_, end) = &before[before.partition_point(|(start, _)| *start <= most) - 1];
                Some(&total - end.min(&most)).filter(|share| share <= to)
            });
            let share = share.expect("each total of a layer comes from the layer before it");
            pick.runs.extend(run.reaching(&share, &run.most_that_fit(&share)));
            total = total - share;
        }
        Ok(())
    }
}

/// The totals of one run that start at or below `cap`.
fn totals_of(run: &Ladder, cap: &Int, budget: &Budget, lease: &mut Lease) -> Result<Totals> {
    let (mut totals, mut j, mut meter) = (Totals::new(), Int::ZERO, budget.meter());
    while j <= run.count && run.least(&j) <= *cap {
        meter.tick(64)?;
        // The gaps are symmetric and narrow towards the middle, so once one closes, all do until its mirror.
        let mirror = &run.count - &j;
        let last = if j < mirror && run.most(&j) + 1 >= run.least(&(&j + 1)) { mirror } else { j.clone() };
        lease.make_room(&mut totals, 1)?;
        totals.push((run.least(&j), run.most(&last)));
        j = last + 1;
    }
    Ok(totals)
}

fn close_up(totals: &mut Totals) {
    totals.sort();
    pilewise_rules::join_touching(totals);
}
