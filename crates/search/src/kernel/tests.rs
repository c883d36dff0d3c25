//! The compiled form of random expressions, against the plain evaluator.

use fastrand::Rng;
use pilewise_budget::Budget;
use pilewise_rules::{Evaluator, Fault, Int, Objective, Player};

use super::{Backend, Cells, Coding, Course, Frame, Halt, Kernel, Order, Quantity};
use crate::machine::Generator;
use crate::testing::{core, rounds};
use crate::valuation::{Best, Valuation};

const NUMBERS: &[&str] = &[
    "N + N",
    "N - N",
    "N * N",
    "N / N",
    "N % N",
    "N / #",
    "N % #",
    "N / 1#",
    "N % -#",
    "N % 8",
    "N / 4",
    "N % 1000000007",
    "(2^31 - 1 - a) / (2^31 - 9) + (2^31 - 1 - b) % #",
    "(2^31 - 5 + a) % #",
    "N ^ 2",
    "N ^ 3",
    "2 ^ N",
    "# ^ (N % 9)",
    "N xor N",
    "bit_and(N, N)",
    "bit_or(N, N)",
    "min(N, N)",
    "max(N, N)",
    "max(N, N, N)",
    "gcd(N, N)",
    "gcd(N, N, #)",
    "abs(N)",
    "isqrt(N)",
    "popcount(N)",
    "log2(N)",
    "twos(N)",
    "#*N - #",
    "if T then N else N",
    "v[N]",
    "v[N % 7 + 1]",
    "grid[N % 2 + 1][N % 4]",
    "digits(N)[#]",
    "digits(N, 3)[N % 3 + 1]",
    "size(digits(N))",
    "max(digits(N, N))",
    "size(divisors(N % 500))",
    "size({N, N, #})",
    "sum X in digits(N)",
    "sum N for X in N % 9..N % 30",
    "sum N for X in 1..#",
    "xor N for X in divisors(N % 90)",
    "count X in N % 5..20 by # where T",
    "largest N for X in v where T",
    "smallest N + X for X in 0..N % 4",
    "product N for X in {a, b, 2}",
    "sum N for X in -20..20 where 3*X < a and b - 9 <= 2*X",
    "sum X * N for X in {1, 2, 4, 5, 7, 8, 10, 11, 13, 14, 16, 17, 19, 20, 22, 23, 25, 26}",
];
const TRUTHS: &[&str] = &[
    "N < N",
    "N <= N",
    "N == N",
    "N != N",
    "N > #",
    "N >= 0",
    "a - b > #",
    "a + b != #",
    "T and T",
    "T or T",
    "not T",
    "T iff T",
    "N in {1, 5}",
    "N in {0, 2, 3, 7, 11, 64, 65}",
    "N in {-9, 1, 4, 6, 9, 10^9, 10^12}",
    "N % 999 in primes",
    "N % 99 in squares",
    "N in N..N",
    "N in #.. by N",
    "N in v",
    "N in digits(N)",
    "N in multiples(#)",
    "if T then T else T",
];
const LEAVES: &[&str] =
    &["a", "b", "a", "b", "a - #", "b - a", "#", "-#", "0", "1#", "a * 10^8 + #", "2^60 + b", "-(2^33)"];

/// `names` bound names are in scope.
fn expression(templates: &[&str], depth: u32, names: usize, rng: &mut Rng) -> String {
    let template = rng.choice(templates).unwrap();
    let binds = template.contains('X');
    let fill = |(place, symbol): (usize, char)| {
        let in_domain = template[..place].contains("X in") && !template[..place].contains("where");
        let names = names + usize::from(binds && !in_domain);
        match symbol {
            '#' => rng.u8(1..=7).to_string(),
            'X' => format!("x{}", names - usize::from(!in_domain)),
            'N' if names > 0 && rng.u8(..3) == 0 => format!("x{}", rng.usize(..names)),
            'N' if depth == 0 || rng.u8(..4) == 0 => expression(LEAVES, 0, names, rng),
            'N' => expression(NUMBERS, depth - 1, names, rng),
            'T' => expression(
                if depth == 0 { &TRUTHS[..8] } else { TRUTHS },
                depth.saturating_sub(1),
                names,
                rng,
            ),
            _ => symbol.to_string(),
        }
    };
    format!("({})", template.char_indices().map(fill).collect::<String>())
}

#[test]
fn the_padding_of_a_frame_is_skipped_and_nothing_else() {
    for seed in 0..rounds(60) {
        let rng = &mut Rng::with_seed(seed);
        let high = Vec::from_iter((0..rng.usize(1..6)).map(|word| rng.i64(0..[5, 40, 9, 6, 7][word])));
        let order = Order { level: None, words: (0..high.len()).map(|word| (word, Course::Up)).collect() };
        let frame = Frame::new(vec![0; high.len()], high, &order, Vec::new()).unwrap();
        let (mut next, mut key) = (frame.cells(), Vec::new());
        for index in (0..frame.cells()).rev() {
            next = if frame.read_key(index, &mut key) { index } else { next };
            assert_eq!(frame.first_from(index), next, "{frame:?}");
        }
    }
}

#[test]
fn compiled_expressions_have_the_plain_values_and_miss_no_error() {
    let (budget, mut values, mut errors, mut compiled) = (Budget::ample(), 0, 0, 0);
    let order = Order { level: None, words: vec![(0, Course::Up), (1, Course::Down)] };
    let frame = Frame::new(vec![0, 1], vec![9, 12], &order, Vec::new()).unwrap();
    let coding = Coding { quantity: Quantity::Best, bits: 61 };
    for seed in 0..rounds(1500) {
        let goal = expression(NUMBERS, 1 + seed as u32 % 3, 0, &mut Rng::with_seed(seed));
        let params = "param v = (5, -3, 0, 12, 5, 1, 40), grid = ((1, 2, 3), (4, -5, 6))";
        // A mistake among constants is found before play.
        let Ok(core) = core(&format!("{params}; piles a, b; take 99; maximize {goal}"), &budget) else {
            continue;
        };
        let Objective::Final(objective) = &core.goal.as_ref().unwrap().objective else { unreachable!() };
        let (generator, meter) = (&mut Generator::new(&core, &budget).unwrap(), &mut budget.meter());
        let tables = [Backend::Fastest, Backend::Interpreter].map(|backend| {
            let kernel = Kernel::new(generator, &frame, coding, backend, meter).unwrap()?;
            let (cells, mut worker) =
                (Cells::new(frame.cells(), coding, &budget).unwrap(), kernel.worker(&budget).unwrap());
            let halts = (0..frame.cells())
                .map(|index| kernel.run(&mut worker, &cells, index..index + 1, false, &budget).halt);
            Some(Vec::from_iter(halts.enumerate().map(|(index, halt)| (halt, cells.value::<Best>(index)))))
        });
        assert_eq!(tables[0], tables[1], "{goal}");
        compiled += u64::from(tables[0].is_some());
        for (index, &(halt, found)) in
            tables[0].iter().flatten().enumerate().skip(seed as usize % 3).step_by(3)
        {
            let mut key = Vec::new();
            assert!(frame.read_key(index, &mut key));
            let position =
                core.start(&[Int::new(key[0]), Int::new(key[1])], &[], Player::First, &budget).unwrap();
            let plain = Evaluator::new(&budget).with_part(&position.parts[0]).number(objective);
            let by_terms =
                generator.expand(&key, meter).map(|end| generator.words().number(end.unwrap().value));
            assert_eq!(by_terms.ok(), plain.clone().ok(), "{goal} at {key:?}");
            match (halt, plain) {
                (Halt::Declined | Halt::Narrow, _) => {}
                (_, Err(Fault::Input(_))) => {
                    assert_eq!(found, Best::UNKNOWN, "{goal} at {key:?}");
                    errors += 1;
                }
                // The extreme of no numbers is `none`, which a table leaves to search.
                _ if found == Best::UNKNOWN && goal.contains("est ") => {}
                (_, plain) => {
                    assert_eq!(Ok(Int::new(found)), plain, "{goal} at {key:?}");
                    values += 1;
                }
            }
        }
    }
    assert!(
        compiled > rounds(1000) && values > 20_000 && errors > 5000,
        "{compiled} programs, {values} values, {errors} errors"
    );
}
