//! Guesses how a sequence repeats.

/// The least period of the second half, if it comes twice there, and how far back it holds. Any
/// true period divides one that holds for ever, so it would show in that half too.
pub fn apparent_period(values: &[i64]) -> Option<(usize, usize)> {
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
    let last_miss = (0..values.len() - period).rfind(|&heap| values[heap] != values[heap + period]);
    Some((last_miss.map_or(0, |heap| heap + 1), period))
}
