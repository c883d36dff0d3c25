//! Guesses how a sequence repeats.

use pilewise_proof::values::Stretch;

/// So many first values are simply listed.
const LISTED: usize = 48;
const MOST_STRETCHES: usize = 8;

/// How `values` would go on if their end is anything to go by, and stretches for what comes before it.
pub fn apparent_stretches(values: &[i64]) -> Option<Vec<Stretch>> {
    let mut stretches = vec![last_stretch(values)?];
    while let early @ [_, ..] = &values[..stretches[0].from as usize] {
        let is_worth_cutting = early.len() > LISTED && stretches.len() < MOST_STRETCHES;
        let repeating = is_worth_cutting
            .then(|| last_stretch(early))
            .flatten()
            .filter(|stretch| stretch.from as usize + LISTED / 2 <= early.len());
        stretches.insert(0, repeating.unwrap_or_else(|| Stretch { from: 0, cycle: early.to_vec(), rise: 0 }));
    }
    Some(stretches)
}

/// Values rise in a pattern just when their steps repeat. Of the periods that ends of growing lengths show, this
/// takes the one that holds furthest back.
fn last_stretch(values: &[i64]) -> Option<Stretch> {
    let steps = values.windows(2).map(|pair| pair[1].checked_sub(pair[0])).collect::<Option<Vec<_>>>()?;
    let ends = std::iter::successors(Some(steps.len()), |length| (*length > LISTED).then_some(length / 4));
    let reach = |length: usize| {
        let (_, period) = apparent_period(&steps[steps.len() - length..])?;
        Some((start_of(&steps, period), period))
    };
    let (from, period) = ends.filter_map(reach).min()?;
    let rise = values[from + period].checked_sub(values[from])?;
    Some(Stretch { from: from as u64, cycle: values[from..from + period].to_vec(), rise })
}

/// How far back `period` holds.
fn start_of(values: &[i64], period: usize) -> usize {
    (0..values.len() - period).rfind(|&heap| values[heap] != values[heap + period]).map_or(0, |heap| heap + 1)
}

/// The least period of the second half, if it comes twice there, and how far back it holds. Any
/// true period divides one that holds for ever, so it would show in that half too.
pub(crate) fn apparent_period(values: &[i64]) -> Option<(usize, usize)> {
    let tail = &values[values.len() / 2..];
    // The longest proper border of each prefix, as in Knuth–Morris–Pratt.
    let mut borders = vec![0; tail.len()];
    for index in 1..tail.len() {
        let mut border = borders[index - 1];
        while border > 0 && tail[index] != tail[border] {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(tail[index] == tail[border]);
    }
    let period = Some(tail.len() - borders.last()?).filter(|period| 2 * period <= tail.len())?;
    Some((start_of(values, period), period))
}
