//! Each kind of table against search from the position, on boxes wide enough for every fast path.

use std::sync::Arc;

use fastrand::Rng;
use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Core, Fault, Game, Int, Player, parse_rules};

use super::{
    DivisorTable, LimitTable, OffsetTable, OrderedTable, Sweep, Table, has_uniform_moves, is_uniform,
};
use crate::graph::{Memo, Space};
use crate::machine::Generator;
use crate::measure::Measured;
use crate::valuation::{Best, Lengths, Mex, Outcomes};
use crate::{Search, Stripe};

/// One to three of `moves`, with a digit for each `#`, and the names of the piles shuffled.
fn rules(rng: &mut Rng, corner: &[u64], moves: &[&str], extras: &[&str]) -> String {
    let mut names = ["a", "b", "c"][..corner.len()].to_vec();
    let mut lines = vec![format!("piles {}", names.join(", ")), rng.choice(extras).unwrap().to_string()];
    let is_partisan = rng.u8(..4) == 0 && !lines[1].contains("imize");
    for _ in 0..rng.usize(1..=3) {
        rng.shuffle(&mut names);
        let template = rng.choice(moves).unwrap();
        let fill = |symbol| match symbol {
            '#' => rng.u8(1..=4).to_string(),
            'A'..='C' => names[symbol as usize - 'A' as usize].to_string(),
            _ => symbol.to_string(),
        };
        let line: String = template.chars().map(fill).collect();
        lines.push(format!(
            "{}{line}",
            if is_partisan { rng.choice(["first: ", "second: ", ""]).unwrap() } else { "" }
        ));
    }
    lines.join("; ")
}

fn core(text: &str, budget: &Budget) -> Arc<Core> {
    let rules = Arc::new(parse_rules(text).unwrap_or_else(|error| panic!("{text}: {}", error.message)));
    Arc::new(Game::bind(&rules, [].iter(), budget).unwrap().core(budget).unwrap())
}

/// Fills the table in small allowances and in two sizes. Gives whether it suits the rules.
fn agrees<V: Measured>(
    text: &str,
    corner: &[u64],
    table: impl Fn(&Generator) -> Option<Box<dyn Table<V::Value>>>,
) -> bool {
    let budget = Budget::ample();
    let core = core(text, &budget);
    let (generator, meter) = (&mut Generator::new(&core, &budget).unwrap(), &mut budget.meter());
    let Some(mut table) = table(generator) else { return false };
    for corner in [&[&[corner[0] / 2], &corner[1..]].concat(), corner] {
        let mut suits = table.resize(corner, generator, meter);
        let mut allowance = 1 << 12;
        while suits == Ok(true) {
            allowance += allowance / 8;
            match table.fill(corner, generator, &mut budget.with_work(allowance).meter()) {
                Err(Fault::Stop(Stop::Work)) => {}
                Ok(true) => break,
                other => suits = other,
            }
        }
        if !suits.unwrap() {
            return false;
        }
    }
    let (mut space, mut memo) =
        (Space::of_parts(&budget).unwrap(), Memo::new(V::blank(&core), &budget).unwrap());
    let (mut rng, mut key) = (Rng::with_seed(3), Vec::new());
    for turn in [Player::First, Player::Second, Player::First, Player::Second] {
        let (last, outer) = corner.split_last().unwrap();
        let mut columns: Vec<Vec<i64>> =
            outer.iter().map(|most| vec![rng.i64(0..=*most as i64); *last as usize + 1]).collect();
        columns.push((0..=*last as i64).collect());
        let mut gathered = vec![0; *last as usize + 1];
        let is_gathered =
            table.gather(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), turn, &mut gathered);
        let (skipped, mut bits) = (rng.usize(..=*last as usize), Vec::new());
        let first: Vec<i64> = columns.iter().map(|column| column[skipped]).collect();
        if table.wins_along(
            &Stripe { first: &first, pile: outer.len(), count: gathered.len() - skipped, turn },
            &mut bits,
        ) {
            let lanes = (0..64 * bits.len()).map(|lane| (bits[lane / 64] >> (lane % 64) & 1) as i64);
            assert!(
                lanes.eq(gathered[skipped..].iter().copied().chain([0; 63]).take(64 * bits.len())),
                "{text}"
            );
        }
        for (lane, gathered) in gathered.into_iter().enumerate() {
            generator.open(columns.iter().map(|column| column[lane]), turn, &mut key, meter).unwrap();
            let found = table.value(&key, meter).unwrap().unwrap();
            if found != V::UNKNOWN {
                let root = space.node(&key, turn, generator, meter).unwrap();
                let expected: i64 =
                    V::solve(&mut memo, root, &mut space, generator, meter).unwrap().unwrap().into();
                assert_eq!(found.into(), expected, "{text} at {key:?}");
                assert!(!is_gathered || gathered == expected, "{text} at {key:?}");
            }
        }
    }
    true
}

/// Most of the games must suit the table, or the test would show nothing.
fn check<V: Measured>(
    games: u64,
    corner: &[u64],
    moves: &[&str],
    extras: &[&str],
    table: impl Fn(&Generator) -> Option<Box<dyn Table<V::Value>>>,
) {
    let games = games * std::env::var("PILEWISE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let suited = (0..games).filter(|&seed| {
        agrees::<V>(&rules(&mut Rng::with_seed(seed), corner, moves, extras), corner, &table)
    });
    assert!(2 * suited.count() as u64 > games, "too few of {moves:?} suit the table");
}

fn sweep(generator: &Generator) -> Option<Box<dyn Table<u8>>> {
    is_uniform(&generator.core).then(|| Box::new(Sweep::default()) as _)
}

fn ordered<V: Measured>(generator: &Generator) -> Option<Box<dyn Table<V::Value>>> {
    Some(Box::new(OrderedTable::new(V::blank(&generator.core), generator.layout())))
}

fn offsets<V: Measured>(generator: &Generator) -> Option<Box<dyn Table<V::Value>>> {
    has_uniform_moves(&generator.core).then(|| Box::new(OffsetTable::new(V::blank(&generator.core))) as _)
}

fn sieve<V: Measured>(generator: &Generator) -> Option<Box<dyn Table<V::Value>>> {
    Some(Box::new(DivisorTable::recognise(V::blank(&generator.core), generator)?))
}

const ENDINGS: &[&str] = &["last wins", "last loses"];
const ONE_PILE: &[&str] = &[
    "take #, #",
    "take #, 6#, 1##",
    "take squares",
    "take primes",
    "take #..#0",
    "take #.. by #",
    "take #0..##0 by 1#",
    "take ##.. by 7#",
    "move A -= k for k in 1..A if k % 5 == #",
];
const TWO_PILES: &[&str] = &[
    "take #",
    "take # from A and B",
    "take 1.. from A",
    "take #.. by # from A and B",
    "move A -= #*k, B -= #*k for k in #..",
    "take squares from A",
    "move A -= k, B -= j for k in 0..#, j in 1..#0",
    "move A -= k, B -= j for k in 1..9, j in 1.. if k - j < # and j - k < #",
    "move A -= k - 1, B -= k + # for k in 1..",
    "move A -= k, B -= 9 - k for k in 0..9",
    "move A -= #, B -= 6#",
];
const TRANSFERS: &[&str] = &[
    "move A -= 2*k, B += k for k in 1..",
    "move A -= 3, B += #",
    "take #.. from A",
    "take # from A and B",
    "move A -= 3*k, B += k for k in 2..9",
];
const UNEVEN: &[&str] = &[
    "take 1..A / # from A",
    "take divisors(A) from A",
    "take 1..A - # from A",
    "take #.. if A % 3 > 0",
    "move A = k for k in 0..A - # by #",
    "take #, #",
    "move A /= 2 if A > 0",
    "take multiples(A % 3 + 1)",
    "take squares if 9 / (A - 5#) < 9",
];

#[test]
fn sweeps_agree_with_search() {
    check::<Outcomes>(40, &[700], ONE_PILE, ENDINGS, sweep);
    check::<Outcomes>(40, &[20, 140], TWO_PILES, ENDINGS, sweep);
    check::<Outcomes>(10, &[140, 5], TWO_PILES, ENDINGS, sweep);
    check::<Outcomes>(15, &[6, 7, 70], TWO_PILES, ENDINGS, sweep);
}

#[test]
fn sweeps_with_transfers_agree_with_search() {
    check::<Outcomes>(25, &[30, 70], TRANSFERS, ENDINGS, sweep);
    check::<Outcomes>(15, &[5, 6, 9], TRANSFERS, ENDINGS, sweep);
}

#[test]
fn sweeps_with_memories_agree_with_search() {
    let moves = [
        "move A -= k, m = k for k in 1..5 if k != m",
        "move A -= #, m = (m + 1) % 3",
        "move A -= k, m = # for k in m + 1..",
        "take 1..3 once",
    ];
    let extras = ["memory m = 0; move a -= 7, m = 1", "memory m = 2; move a -= 9, m = 0; last loses"];
    check::<Outcomes>(15, &[200], &moves, &extras, sweep);
    check::<Outcomes>(10, &[9, 70], &moves, &extras, sweep);
}

#[test]
fn ordered_tables_agree_with_search() {
    let goals = [
        "minimize moves until a == 1",
        "maximize moves",
        "minimize a % 7",
        "move a -= k for k in 2.. score 2",
        "move a -= k for k in 1..30 score k*2^60",
    ];
    for corner in [&[300][..], &[30, 40]] {
        check::<Outcomes>(
            12,
            corner,
            UNEVEN,
            &["", "last loses", "reaching a == 5 draws"],
            ordered::<Outcomes>,
        );
        check::<Lengths>(
            12,
            corner,
            UNEVEN,
            &["", "last loses", "reaching a == 5 draws"],
            ordered::<Lengths>,
        );
        check::<Mex>(12, corner, UNEVEN, &["", "take 1.."], ordered::<Mex>);
        check::<Best>(12, corner, UNEVEN, &goals, ordered::<Best>);
    }
    check::<Mex>(
        12,
        &[100],
        &["split", "take #, # may split", "take 1..", "leave 1, #, A - 9", "leave {} if A == #"],
        &[""],
        ordered::<Mex>,
    );
}

#[test]
fn limit_tables_agree_with_search() {
    let moves = [
        "move A -= k, m = #*k for k in 1..m",
        "move A -= k, m = k + # for k in #..min(m, A)",
        "move A -= k, m = k*k for k in 1.. if k <= m",
        "move A -= #, m = #",
        "move A -= 2*k, m = A / 2 for k in 1..m by 2",
        "move A -= k, m = k for k in squares if m > k",
    ];
    let extras = ["memory m = a - 1", "memory m = 2; last loses", "memory m = a / 2; reaching a == 3 wins"];
    let table = |generator: &Generator| {
        Some(Box::new(LimitTable::recognise(&generator.core, &Budget::ample()).unwrap()?) as _)
    };
    check::<Outcomes>(30, &[60], &moves, &extras, table);
    check::<Outcomes>(15, &[9, 14], &moves, &extras, table);
}

#[test]
fn offset_tables_agree_with_search() {
    let endings = [
        "",
        "last loses",
        "reaching a == 5 draws; reaching a < 2 loses",
        "memory m = 0; move a -= k, m = k for k in 1..3 if k != m",
    ];
    let goals = [
        "minimize moves until a == 1",
        "maximize moves",
        "minimize a % 7",
        "move a -= k for k in 2.. score 2",
        "move a -= k for k in 1..30 score k*2^60",
    ];
    for (corner, moves) in [(&[250][..], ONE_PILE), (&[24, 40], TWO_PILES), (&[9, 10, 11], TWO_PILES)] {
        check::<Outcomes>(12, corner, moves, &endings, offsets::<Outcomes>);
        check::<Lengths>(12, corner, moves, &endings, offsets::<Lengths>);
        check::<Mex>(12, corner, moves, &["", "take 1..", endings[3]], offsets::<Mex>);
        check::<Best>(12, corner, moves, &goals, offsets::<Best>);
    }
}

#[test]
fn divisor_tables_agree_with_search() {
    for guard in ["d > 0", "d < a", "1 < d < a", "3*d <= a + 2 and 2*d >= 5", "d == 2", "a - 7 > d"] {
        let text = format!("pile a; move a -= d for d in divisors(a) if {guard}");
        assert!(agrees::<Mex>(&text, &[5000], sieve::<Mex>));
        assert!(agrees::<Lengths>(&format!("{text}; last loses"), &[300], sieve::<Lengths>));
        assert!(agrees::<Best>(&format!("{text}; maximize a"), &[300], sieve::<Best>));
    }
}

#[test]
fn single_positions_agree_with_search_while_tables_grow_and_work_runs_out() {
    let (budget, mut tabled) = (Budget::ample(), 0);
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let core = core(
            &rules(rng, &[0, 0], [TWO_PILES, TRANSFERS, &UNEVEN[..8]][seed as usize % 3], ENDINGS),
            &budget,
        );
        let (generator, meter) = (&mut Generator::new(&core, &budget).unwrap(), &mut budget.meter());
        let (mut space, mut memo) =
            (Space::of_parts(&budget).unwrap(), Memo::new(Outcomes::default(), &budget).unwrap());
        let (mut engine, mut key) = (Search::new(core.clone()), Vec::new());
        for most in 1..90 {
            let (piles, turn) =
                ([rng.i64(0..most), rng.i64(0..most)], rng.choice([Player::First, Player::Second]).unwrap());
            let position = core.start(&piles.map(Int::new), &[], turn, &budget).unwrap();
            let mut attempts = (0..).map(|round| engine.outcome(&position, &budget.with_work(1000 << round)));
            let found = attempts.find(|found| *found != Err(Fault::Stop(Stop::Work))).unwrap().unwrap();
            generator.open(piles.into_iter(), turn, &mut key, meter).unwrap();
            let root = space.node(&key, turn, generator, meter).unwrap();
            assert_eq!(Ok(found as u8), memo.with_loops(root, &mut space, generator, meter), "seed {seed}");
        }
        tabled += u32::from(engine.extent().contains("table"));
    }
    assert!(tabled > 12);
}
