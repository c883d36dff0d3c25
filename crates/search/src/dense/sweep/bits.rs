//! Rows of bits. Whatever falls outside a row is dropped.

/// `target |= source << shift`, with a shift of either sign.
#[inline]
pub(super) fn or_shifted(target: &mut [u64], source: &[u64], shift: i64) {
    let (words, bits) = (shift >> 6, (shift & 63) as u32);
    overlay(target, source, words, |word| word << bits);
    if bits > 0 {
        overlay(target, source, words + 1, |word| word >> (64 - bits));
    }
}

#[inline]
fn overlay(target: &mut [u64], source: &[u64], words: i64, part: impl Fn(u64) -> u64) {
    let skipped = |words: i64, length: usize| words.clamp(0, length as i64) as usize;
    let (start, source) = (skipped(words, target.len()), &source[skipped(-words, source.len())..]);
    target[start..].iter_mut().zip(source).for_each(|(target, &word)| *target |= part(word));
}

#[inline]
pub(super) fn set(row: &mut [u64], place: i64) {
    if let Some(word) = usize::try_from(place >> 6).ok().and_then(|word| row.get_mut(word)) {
        *word |= 1 << (place & 63);
    }
}

/// The bits of the word at `index` whose places in the row are at most `last`.
#[inline]
pub(super) fn up_to(last: i64, index: usize) -> u64 {
    match last - 64 * index as i64 {
        ..0 => 0,
        last => u64::MAX >> (63 - last.min(63)),
    }
}

/// Sets `first`, `first + step` and so on up to `last`.
pub(super) fn set_run(row: &mut [u64], first: i64, last: i64, step: i64) {
    let first = if first < 0 { first.rem_euclid(step) } else { first };
    let last = last.min(64 * row.len() as i64 - 1);
    if step > 16 || last - first < 2 * step {
        let places = std::iter::successors(Some(first), |place| Some(place + step));
        return places.take_while(|place| *place <= last).for_each(|place| set(row, place));
    }
    let (mut comb, mut period) = (1_u64, step);
    while period < 64 {
        (comb, period) = (comb | comb << period, 2 * period);
    }
    let (start, end, slip) = ((first >> 6) as usize, (last >> 6) as usize, 64 % step);
    let beyond = row[end] & !up_to(last, end);
    row[start] |= comb << (first & 63);
    let mut phase = (first & 63) % step;
    for word in &mut row[start + 1..=end] {
        phase = if phase < slip { phase + step - slip } else { phase - slip };
        *word |= comb << phase;
    }
    row[end] = row[end] & up_to(last, end) | beyond;
}

/// The places of the bits in the word at `index`, ascending.
#[inline]
pub(super) fn places(mut word: u64, index: usize) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| 64 * index as i64 + i64::from(word.trailing_zeros()));
        word &= word.wrapping_sub(1);
        place
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_and_runs_agree_with_setting_one_bit_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let [source, start] =
                [(); 2].map(|()| (0..rng.usize(0..5)).map(|_| rng.u64(..) & rng.u64(..)).collect::<Vec<_>>());
            let (mut quick, mut slow) = (start.clone(), start);
            let (shift, first, last, step) =
                (rng.i64(-300..300), rng.i64(-99..300), rng.i64(-9..400), rng.i64(1..24));
            or_shifted(&mut quick, &source, shift);
            set_run(&mut quick, first, last, step);
            let shifted = source
                .iter()
                .enumerate()
                .flat_map(|(index, word)| places(*word, index))
                .map(|place| place + shift);
            shifted.chain((first..=last).step_by(step as usize)).for_each(|place| set(&mut slow, place));
            assert_eq!(quick, slow);
        }
    }
}
