//! Exact search from the rules alone, beside the program that a contestant would write for one game.
//!
//! Run `cargo bench -p pilewise --bench search`. A word after `--` picks the games with it in their name.

use std::hint::black_box;
use std::time::{Duration, Instant};

use pilewise::{Game, Method, Options, Solver};

struct Case {
    name: &'static str,
    rules: &'static str,
    question: &'static str,
    by_hand: fn() -> u64,
}

const CASES: &[Case] = &[
    Case {
        name: "Wythoff to 2000 x 2000",
        rules: "piles a, b; take 1..; take 1.. from both",
        question: "count a in 0..2000, b in 0..2000 where lose(a, b)",
        by_hand: || wythoff(black_box(2000)),
    },
    Case {
        name: "divisors to 10^6",
        rules: "take divisors(n)",
        question: "sum grundy(n) for n in 0..10^6",
        by_hand: || divisors(black_box(1_000_000)),
    },
    Case {
        name: "Fibonacci Nim to 2000",
        rules: "memory limit = n - 1; move n -= k, limit = 2*k for k in 1..limit",
        question: "sum n in 1..2000 where lose(n)",
        by_hand: || fibonacci_nim(black_box(2000)),
    },
    Case {
        name: "last coin to 5000 x 5000",
        rules: "piles a, b; take 1; take 1 from both; last loses",
        question: "count a in 1..5000, b in 1..5000 where lose(a, b)",
        by_hand: || last_coin(black_box(5000)),
    },
    Case {
        name: "Project Euler 260",
        rules: "piles a, b, c; take 1..; take 1.. from a and b or a and c or b and c; take 1.. from all",
        question: "sum a + b + c for a in 0..1000, b in a..1000, c in b..1000 where lose(a, b, c)",
        by_hand: || three_piles(black_box(1000)),
    },
    Case {
        name: "a line of 10^7 moves",
        rules: "add 1; reaching n == 10^7 wins",
        question: "length(0)",
        by_hand: || race(black_box(10_000_000)),
    },
];

/// A flag for each row, column and diagonal that has a losing position.
fn wythoff(most: usize) -> u64 {
    let (mut rows, mut columns, mut diagonals) =
        (vec![false; most + 1], vec![false; most + 1], vec![false; 2 * most + 1]);
    let mut count = 0;
    for a in 0..=most {
        for b in 0..=most {
            if !(rows[a] || columns[b] || diagonals[a + most - b]) {
                (rows[a], columns[b], diagonals[a + most - b]) = (true, true, true);
                count += 1;
            }
        }
    }
    count
}

/// A divisor sieve, in blocks that stay in the cache.
fn divisors(most: usize) -> u64 {
    const BLOCK: usize = 2048;
    let (mut grundy, mut lists) = (vec![0_u8; most + 1], vec![Vec::new(); BLOCK]);
    for start in (1..=most).step_by(BLOCK) {
        let end = (start + BLOCK).min(most + 1);
        for small in (1..).take_while(|small| small * small < end) {
            for large in start.div_ceil(small).max(small)..end.div_ceil(small) {
                lists[small * large - start].push([small as u32, large as u32]);
            }
        }
        for (n, pairs) in (start..end).zip(&mut lists) {
            let seen = pairs
                .drain(..)
                .flatten()
                .fold(0_u64, |seen, divisor| seen | 1 << grundy[n - divisor as usize]);
            grundy[n] = seen.trailing_ones() as u8;
        }
    }
    grundy.iter().map(|&value| u64::from(value)).sum()
}

/// A table by heap and limit, in which each limit adds one move to the last.
fn fibonacci_nim(most: usize) -> u64 {
    let mut wins = vec![vec![false; most + 1]; most + 1];
    for n in 1..=most {
        for limit in 1..=n {
            wins[n][limit] = wins[n][limit - 1] || !wins[n - limit][(2 * limit).min(n - limit)];
        }
    }
    (1..=most).filter(|&n| !wins[n][n - 1]).sum::<usize>() as u64
}

/// Two rows of the table at a time.
fn last_coin(most: usize) -> u64 {
    let (mut above, mut count) = (vec![true; most + 1], 0);
    let mut row = above.clone();
    for a in 0..=most {
        row[0] = a == 0 || !above[0];
        for b in 1..=most {
            row[b] = !(row[b - 1] & above[b] & above[b - 1]);
            count += u64::from(a > 0 && !row[b]);
        }
        std::mem::swap(&mut above, &mut row);
    }
    count
}

/// Sorted piles, with a flag for each line along which one, two or three piles shrink.
fn three_piles(most: usize) -> u64 {
    let side = most + 1;
    let [mut one, mut two, mut three] = [(); 3].map(|()| vec![false; side * side]);
    let mut sum = 0;
    for a in 0..side {
        for b in a..side {
            for c in b..side {
                let ones = [a * side + b, a * side + c, b * side + c];
                let twos = [(b - a) * side + c, (c - a) * side + b, (c - b) * side + a];
                let all = (b - a) * side + c - a;
                if !(ones.iter().any(|&line| one[line]) || twos.iter().any(|&line| two[line]) || three[all]) {
                    ones.iter().for_each(|&line| one[line] = true);
                    twos.iter().for_each(|&line| two[line] = true);
                    three[all] = true;
                    sum += (a + b + c) as u64;
                }
            }
        }
    }
    sum
}

/// A table of lengths, from the target down.
fn race(target: usize) -> u64 {
    let mut lengths = vec![0_u32; target + 1];
    for n in (0..target).rev() {
        lengths[n] = lengths[n + 1] + 1;
    }
    black_box(lengths)[0].into()
}

/// The answer, and the least time of as many runs as fit in half a second.
fn timed(mut run: impl FnMut() -> String) -> (String, f64) {
    let (begun, mut least) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let answer = run();
        least = least.min(start.elapsed().as_secs_f64() * 1e3);
        if begun.elapsed() > Duration::from_millis(500) {
            return (answer, least);
        }
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:<28}{:>14}{:>14}{:>8}", "game", "pilewise, ms", "by hand, ms", "ratio");
    for case in CASES.iter().filter(|case| case.name.contains(&wanted)) {
        let (answer, ours) = timed(|| {
            let options = Options::default().method(Method::Search).threads(1);
            Solver::new(Game::parse(case.rules).unwrap(), options).ask(case.question).unwrap().to_string()
        });
        let (expected, theirs) = timed(|| (case.by_hand)().to_string());
        assert_eq!(answer, expected, "{}", case.name);
        println!("{:<28}{ours:>14.2}{theirs:>14.2}{:>8.2}", case.name, ours / theirs);
    }
}
