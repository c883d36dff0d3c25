//! Exact search from the rules alone, beside the program that a contestant would write for one game.
//!
//! Run `cargo bench -p pilewise --bench search`. A word after `--` picks the games with it in their name.

mod by_hand;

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
        name: "ends of a row",
        rules: "param v = (list x*x*x % 2003 - 1000 for x in 1..5000); piles i, j; \
            move i += 1 if i <= j score v[i]; move j -= 1 if i <= j score v[j]",
        question: "best(1, 5000)",
        by_hand: || by_hand::ends_of_a_row(black_box(5000)),
    },
    Case {
        name: "a race with a guard",
        rules: "add 1, 3, 4 if n % 1009 != 7; add 2 if n % 1009 == 7; reaching n >= 20000000 wins",
        question: "count n in 0..19999999 where lose(n)",
        by_hand: || by_hand::guarded_race(black_box(20_000_000)),
    },
    Case {
        name: "no repeat",
        rules: "memory p = 0; move n -= k, p = k for k in 1..40 if k != p and (n + k) % 97 != 0",
        question: "count n in 0..200000 where lose(n)",
        by_hand: || by_hand::no_repeat(black_box(200_000)),
    },
    Case {
        name: "inside a circle",
        rules: "piles a, b; add 1 to a if (a + 1)^2 + b^2 <= 5000^2; add 1 to b if a^2 + (b + 1)^2 <= 5000^2",
        question: "count a in 0..3000, b in 0..3000 where lose(a, b)",
        by_hand: || by_hand::inside_a_circle(black_box(5000), 3000),
    },
    Case {
        name: "two names",
        rules: "piles a, b; move a -= i, b -= j for i in 0..a, j in 0..b if i + j > 0 and (i*j + a) % 7 == 1",
        question: "sum grundy(a, b) for a in 0..150, b in 0..150",
        by_hand: || by_hand::two_names(black_box(150)),
    },
    Case {
        name: "four lines",
        rules: "piles a, b; take 1..; take 1.. from both; \
            move a -= k, b -= 3*k for k in 1..; move a -= 3*k, b -= k for k in 1..",
        question: "sum a + b for a in 0..30000, b in a..30000 where lose(a, b)",
        by_hand: || by_hand::four_lines(black_box(30_000)),
    },
    Case {
        name: "take a digit",
        rules: "move n -= d for d in digits(n) if d > 0",
        question: "count n in 0..20000000 where lose(n)",
        by_hand: || by_hand::take_a_digit(black_box(20_000_000)),
    },
    Case {
        name: "down to one",
        rules: "take 1; move n /= 2 if n % 2 == 0 and n > 0; move n /= 3 if n % 3 == 0 and n > 0; \
            minimize moves until n == 1",
        question: "sum best(n) for n in 1..20000000",
        by_hand: || by_hand::down_to_one(black_box(20_000_000)),
    },
    Case {
        name: "Wythoff to 2000 x 2000",
        rules: "piles a, b; take 1..; take 1.. from both",
        question: "count a in 0..2000, b in 0..2000 where lose(a, b)",
        by_hand: || by_hand::wythoff(black_box(2000)),
    },
    Case {
        name: "divisors to 10^6",
        rules: "take divisors(n)",
        question: "sum grundy(n) for n in 0..10^6",
        by_hand: || by_hand::divisors(black_box(1_000_000)),
    },
    Case {
        name: "Fibonacci Nim to 2000",
        rules: "memory limit = n - 1; move n -= k, limit = 2*k for k in 1..limit",
        question: "sum n in 1..2000 where lose(n)",
        by_hand: || by_hand::fibonacci_nim(black_box(2000)),
    },
    Case {
        name: "last coin to 5000 x 5000",
        rules: "piles a, b; take 1; take 1 from both; last loses",
        question: "count a in 1..5000, b in 1..5000 where lose(a, b)",
        by_hand: || by_hand::last_coin(black_box(5000)),
    },
    Case {
        name: "Project Euler 260",
        rules: "piles a, b, c; take 1..; take 1.. from a and b or a and c or b and c; take 1.. from all",
        question: "sum a + b + c for a in 0..1000, b in a..1000, c in b..1000 where lose(a, b, c)",
        by_hand: || by_hand::three_piles(black_box(1000)),
    },
    Case {
        name: "a line of 10^7 moves",
        rules: "add 1; reaching n == 10^7 wins",
        question: "length(0)",
        by_hand: || by_hand::race(black_box(10_000_000)),
    },
];

/// The answer, and the least time of as many runs as fit in two seconds.
fn timed(mut run: impl FnMut() -> String) -> (String, f64) {
    let (begun, mut least) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let answer = run();
        least = least.min(start.elapsed().as_secs_f64() * 1e3);
        if begun.elapsed() > Duration::from_secs(2) {
            return (answer, least);
        }
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!(
        "{:<28}{:>14}{:>14}{:>8}{:>18}",
        "game", "pilewise, ms", "by hand, ms", "ratio", "two threads, ms"
    );
    for case in CASES.iter().filter(|case| case.name.contains(&wanted)) {
        let (expected, theirs) = timed(|| (case.by_hand)().to_string());
        let [alone, paired] = [1, 2].map(|threads| {
            let (answer, time) = timed(|| {
                let options = Options::default().method(Method::Search).threads(threads);
                Solver::new(Game::parse(case.rules).unwrap(), options).ask(case.question).unwrap().to_string()
            });
            assert_eq!(answer, expected, "{}", case.name);
            time
        });
        println!("{:<28}{alone:>14.2}{theirs:>14.2}{:>8.2}{paired:>18.2}", case.name, alone / theirs);
    }
}
