//! The definitions, with no cleverness, and random games to try them on.

use fastrand::Rng;
use pilewise_heaps::{Amounts, HeapGame};

/// What is left of `heap` by the moves that don't split it.
fn smaller(game: &HeapGame, heap: usize) -> impl Iterator<Item = usize> {
    let amounts = game.leave_one.iter().take_while(move |&amount| amount < heap as u64);
    amounts
        .map(move |amount| heap - amount as usize)
        .chain(game.leave_none.contains(heap as u64).then_some(0))
}

pub fn grundy(game: &HeapGame, count: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    let mut bound = 2;
    for heap in 0..count {
        let mut is_option = vec![false; bound];
        smaller(game, heap).for_each(|left| is_option[values[left] as usize] = true);
        for rest in game.leave_two.iter().map_while(|amount| heap.checked_sub(amount as usize)) {
            for part in (1..=rest / 2).filter(|part| !game.unequal || 2 * part != rest) {
                is_option[(values[part] ^ values[rest - part]) as usize] = true;
            }
        }
        let value = is_option.iter().position(|is_option| !is_option).unwrap();
        bound = bound.max(2 * (value + 1).next_power_of_two());
        values.push(value as u32);
    }
    values
}

pub fn losing(game: &HeapGame, misere: bool, count: usize) -> Vec<bool> {
    let mut losing: Vec<bool> = Vec::new();
    for heap in 0..count {
        let stuck = smaller(game, heap).next().is_none();
        losing.push(if stuck { !misere } else { smaller(game, heap).all(|left| !losing[left]) });
    }
    losing
}

/// Up to `runs` runs, each starting at `most` or below and less than `length` long.
pub fn amounts(random: &mut Rng, runs: usize, most: u64, length: u64) -> Amounts {
    let count = random.usize(1..=runs);
    let run = |_| {
        let first = random.u64(1..=most);
        (first, first + random.u64(..length))
    };
    Amounts::from_runs((0..count).map(run).collect())
}

/// A game that never splits: few or many amounts, small or large, alone or in runs.
pub fn unsplit_game(random: &mut Rng) -> HeapGame {
    let shapes = [(3, 12, 1), (5, 200, 1), (90, 300, 1), (60, 1500, 2), (4, 400, 300), (300, 700, 2)];
    let (runs, most, length) = shapes[random.usize(..shapes.len())];
    let mut game = HeapGame::subtraction(amounts(random, runs, most, length));
    if random.u8(..3) == 0 {
        game.leave_none = amounts(random, runs, most, length);
    }
    game
}

pub fn squares(horizon: u64) -> HeapGame {
    let squares = (1..).map(|root| root * root).take_while(|&square| square < horizon);
    HeapGame { horizon: Some(horizon), ..HeapGame::subtraction(squares.collect()) }
}
