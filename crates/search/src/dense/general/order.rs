//! An order of keys in which each of a sample of moves goes back. A move is given by what it adds to the key.

use crate::dense::weights::{Vector, find_weights};
use crate::kernel::{Course, Order, dot};
use crate::machine::KeyLayout;

/// Word by word if that will do, and else after a weighted sum of the piles.
pub(super) fn find(changes: &[&[i64]], layout: KeyLayout, width: usize) -> Option<Order> {
    // Piles go first, so that those of one position lie together.
    let words = || (layout.piles..width).chain((0..layout.piles).rev());
    if let Some(words) = word_by_word(changes.to_vec(), words().collect()) {
        return Some(Order { level: None, words });
    }
    let with_sign = |sign: i64| {
        let losses =
            changes.iter().map(|change| change[layout.piles..].iter().map(|pile| -sign * pile).collect());
        let losses = Vec::from_iter(losses.filter(|loss: &Vector| loss.iter().any(|pile| *pile != 0)));
        let weights =
            [Some(Vector::from_elem(1, width - layout.piles)), find_weights(width - layout.piles, &losses)];
        weights
            .into_iter()
            .flatten()
            .map(move |weights| on_piles(weights.iter().map(|weight| sign * weight), layout))
    };
    let falling = |level: &Vec<i64>| changes.iter().all(|change| dot(level, *change) <= 0);
    with_sign(1).chain(with_sign(-1)).filter(falling).find_map(|level| {
        let within = Vec::from_iter(changes.iter().copied().filter(|change| dot(&level, *change) == 0));
        let mut derived = (layout.piles..width).filter(|&pile| level[pile].abs() == 1);
        let words = derived
            .find_map(|pile| word_by_word(within.clone(), words().filter(|word| *word != pile).collect()))?;
        Some(Order { level: Some(level), words })
    })
}

/// The weights of the total of the piles, where stones pass between them and the total never rises.
pub(super) fn conserved_total(changes: &[&[i64]], layout: KeyLayout, width: usize) -> Option<Vec<i64>> {
    let total = on_piles((layout.piles..width).map(|_| 1), layout);
    let passes = changes.iter().any(|change| change[layout.piles..].iter().any(|pile| *pile > 0));
    (passes && changes.iter().all(|change| dot(&total, *change) <= 0)).then_some(total)
}

fn on_piles(weights: impl Iterator<Item = i64>, layout: KeyLayout) -> Vec<i64> {
    std::iter::repeat_n(0, layout.piles).chain(weights).collect()
}

/// A word that no move takes both ways can always go next, and settles the moves that change it.
fn word_by_word(mut changes: Vec<&[i64]>, mut words: Vec<usize>) -> Option<Vec<(usize, Course)>> {
    let mut order = Vec::new();
    while !words.is_empty() {
        let course = |word: usize| match [1, -1]
            .map(|sign| changes.iter().any(|change| change[word].signum() == sign))
        {
            [false, _] => Some(Course::Up),
            [true, false] => Some(Course::Down),
            [true, true] => None,
        };
        let (place, course) =
            words.iter().enumerate().find_map(|(place, &word)| Some((place, course(word)?)))?;
        let word = words.remove(place);
        changes.retain(|change| change[word] == 0);
        order.push((word, course));
    }
    changes.is_empty().then_some(order)
}
