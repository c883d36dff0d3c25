//! Each kind of table against search from the position, on boxes wide enough for every fast path.

use std::sync::Arc;

use fastrand::Rng;
use pilewise_budget::{Budget, Limits, Stop, SystemHost};
use pilewise_rules::{Fault, Int, Measure, Outcome, Player};

use super::{Asked, GeneralTable, LimitTable, Progress, RayTable, Shelf, Shortcut, Sweep, is_uniform};
use crate::graph::{Memo, Space};
use crate::kernel::Backend;
use crate::machine::Generator;
use crate::measure::Measured;
use crate::testing::{core, rounds, rules};
use crate::valuation::{Best, Lengths, Mex, Outcomes};
use crate::{Number, Search, Stripe};

/// For the rules and a number of piles, a shelf with one kind of table.
type Kind<V> = fn(&Generator, usize) -> Option<Shelf<V>>;

/// Goes on in small allowances.
fn reaches<V: Measured>(
    shelf: &mut Shelf<V>,
    asked: &Asked,
    generator: &mut Generator,
    budget: &Budget,
) -> bool {
    let allowances = std::iter::successors(Some(1 << 12), |allowance| Some(allowance + allowance / 4));
    let mut tries =
        allowances.map(|allowance| shelf.reach(asked, 1 << 21, generator, &budget.with_work(allowance)));
    matches!(
        tries.find(|progress| !matches!(progress, Err(Fault::Stop(Stop::Work)))).unwrap().unwrap(),
        Progress::Done
    )
}

/// How many values of search a table has, and how many it lacks.
#[derive(Default)]
struct Coverage {
    matched: usize,
    lacking: usize,
}

/// Whether the table suits the rules, and has a value wherever search does.
fn agrees<V: Measured>(text: &str, corner: &[i64], kind: Kind<V>) -> bool {
    compare(text, corner, kind).is_some_and(|coverage| coverage.lacking == 0)
}

/// Fills the table in two sizes, and asserts that its values are right. Gives nothing unless it suits the rules.
fn compare<V: Measured>(text: &str, corner: &[i64], kind: Kind<V>) -> Option<Coverage> {
    let budget = Budget::ample();
    let core = core(text, &budget).unwrap();
    let (generator, meter) = (&mut Generator::new(&core, &budget).unwrap(), &mut budget.meter());
    let mut shelf = kind(generator, corner.len())?;
    for high in [&[&[corner[0] / 2], &corner[1..]].concat(), corner] {
        if !reaches(&mut shelf, &Asked { low: &vec![0; high.len()], high, key: None }, generator, &budget) {
            return None;
        }
    }
    let (mut space, mut memo) =
        (Space::of_parts(&budget).unwrap(), Memo::new(V::blank(&core), &budget).unwrap());
    let (mut rng, mut key, mut coverage) = (Rng::with_seed(3), Vec::new(), Coverage::default());
    for turn in [Player::First, Player::Second, Player::First, Player::Second] {
        let (&last, outer) = corner.split_last().unwrap();
        let mut columns: Vec<Vec<i64>> =
            outer.iter().map(|most| vec![rng.i64(0..=*most); last as usize + 1]).collect();
        columns.push((0..=last).collect());
        let mut gathered = vec![0; last as usize + 1];
        let table = shelf.table()?;
        let is_gathered =
            table.gather(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), turn, &mut gathered);
        let (skipped, mut bits) = (rng.usize(..=last as usize), Vec::new());
        let first: Vec<i64> = columns.iter().map(|column| column[skipped]).collect();
        let stripe = Stripe { first: &first, pile: outer.len(), count: gathered.len() - skipped, turn };
        if V::MAY_DECIDE && table.wins_along(&stripe, &mut bits) {
            let lanes = (0..64 * bits.len()).map(|lane| (bits[lane / 64] >> (lane % 64) & 1) as i64);
            assert!(
                lanes.eq(gathered[skipped..].iter().copied().chain([0; 63]).take(64 * bits.len())),
                "{text}"
            );
        }
        for (lane, gathered) in gathered.into_iter().enumerate() {
            let piles = Vec::from_iter(columns.iter().map(|column| column[lane]));
            generator.open(piles.iter().copied(), turn, &mut key, meter).unwrap();
            if shelf.value(&key, &piles, meter).unwrap().is_none()
                && !reaches(
                    &mut shelf,
                    &Asked { low: &piles, high: &piles, key: Some(&key) },
                    generator,
                    &budget,
                )
            {
                return None;
            }
            let found = shelf.value(&key, &piles, meter).unwrap().unwrap();
            let root = space.node(&key, turn, generator, meter).unwrap();
            let expected =
                V::solve(&mut memo, root, &mut space, generator, &mut budget.with_work(1 << 26).meter());
            let expected: Option<i64> = expected.ok().and_then(Result::ok).map(Into::into);
            coverage.matched += usize::from(found != V::UNKNOWN);
            coverage.lacking += usize::from(found == V::UNKNOWN && expected.is_some());
            assert!(found == V::UNKNOWN || Some(found.into()) == expected, "{text} at {key:?}");
            assert!(!is_gathered || Some(gathered) == expected, "{text} at {key:?}");
            if expected.is_none() {
                break;
            }
        }
    }
    Some(coverage)
}

/// Most of the games must suit the table, or the test would show nothing.
fn check<V: Measured>(games: u64, corner: &[i64], moves: &[&str], extras: &[&str], kind: Kind<V>) {
    let texts = (0..rounds(games)).map(|seed| rules(&mut Rng::with_seed(seed), corner.len(), moves, extras));
    let unsuited = Vec::from_iter(texts.filter(|text| !agrees::<V>(text, corner, kind)));
    assert!(2 * unsuited.len() < rounds(games) as usize, "too many do not suit the table: {unsuited:#?}");
}

fn shortcut<V: Measured>(table: impl Shortcut<V::Value> + 'static) -> Shelf<V> {
    Shelf::new(vec![Box::new(table)], None)
}

fn sweep(generator: &Generator, _: usize) -> Option<Shelf<Outcomes>> {
    is_uniform(&generator.core).then(|| shortcut(Sweep::default()))
}

fn rays<V: Measured>(generator: &Generator, _: usize) -> Option<Shelf<V>> {
    is_uniform(&generator.core).then(|| shortcut(RayTable::new(V::blank(&generator.core))))
}

fn compiled<V: Measured>(generator: &Generator, piles: usize) -> Option<Shelf<V>> {
    let table = GeneralTable::new(V::blank(&generator.core), piles, Backend::Fastest, generator);
    Some(Shelf::new(Vec::new(), table))
}

/// Each kind of code gets its share of the games.
fn general<V: Measured>(generator: &Generator, piles: usize) -> Option<Shelf<V>> {
    let backend = [Backend::Fastest, Backend::Interpreter, Backend::Fastest, Backend::None]
        [generator.core.rules.text.len() % 4];
    Some(Shelf::new(Vec::new(), GeneralTable::new(V::blank(&generator.core), piles, backend, generator)))
}

/// With each measure. `extra` joins every game.
fn check_general(games: u64, corner: &[i64], moves: &[&str], extra: &str) {
    let with = |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| format!("{extra}; {line}")));
    let first = if extra.contains("h[]") { "h[1]" } else { "a" };
    let endings = with(&[
        "",
        "last loses",
        &format!("reaching {first} == 5 draws"),
        &format!("reaching {first} % 9 == 2: second wins"),
    ]);
    let goals = with(&[
        &format!("minimize moves until {first} % 5 == 1"),
        "maximize moves",
        &format!("minimize 50 * ({first} % 7)"),
    ]);
    let [endings, goals] = [&endings, &goals].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    check::<Outcomes>(games, corner, moves, &endings, general);
    check::<Lengths>(games, corner, moves, &endings, general);
    check::<Mex>(games, corner, moves, &[extra], general);
    check::<Best>(games / 2, corner, moves, &goals, general);
    let scored = Vec::from_iter(moves.iter().map(|line| format!("{line} score #^9 % 99 - {first}")));
    check::<Best>(games / 2, corner, &Vec::from_iter(scored.iter().map(String::as_str)), &[extra], general);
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
fn general_tables_agree_with_search_where_piles_shrink() {
    check_general(16, &[300], UNEVEN, "");
    check_general(12, &[30, 40], &[UNEVEN, TWO_PILES].concat(), "");
    check::<Mex>(12, &[300], UNEVEN, &["take 1..", "take 1..a / 2"], general);
    let splits = [
        "split",
        "take #, # may split",
        "take 1..",
        "leave 1, #, A - 9",
        "leave {} if A == #",
        "leave i, A - 2*i for i in 1..A if i % 3 > 0",
    ];
    check::<Mex>(16, &[100], &splits, &[""], general);
    check::<Best>(
        8,
        &[300],
        UNEVEN,
        &["move a -= k for k in 1..30 score k*2^50", "take 3 score a^7 % 10^12"],
        general,
    );
}

#[test]
fn general_tables_agree_with_search_on_guarded_divisors() {
    for guard in ["d > 0", "d < a", "1 < d < a", "3*d <= a + 2 and 2*d >= 5", "d == 2", "a - 7 > d"] {
        let text = format!("pile a; move a -= d for d in divisors(a) if {guard}");
        assert!(agrees::<Mex>(&text, &[5000], compiled), "{text}");
        assert!(agrees::<Lengths>(&format!("{text}; last loses"), &[300], compiled), "{text}");
        assert!(agrees::<Best>(&format!("{text}; maximize a"), &[300], compiled), "{text}");
    }
}

#[test]
fn tables_give_no_wrong_value_where_scores_outgrow_a_word() {
    let cases: [(_, Kind<Best>); 3] = [(ONE_PILE, rays), (ONE_PILE, compiled), (UNEVEN, general)];
    for (moves, kind) in cases {
        // Somewhere in this range each table stops taking the game.
        let texts = (40..=60).map(|power| {
            let scored = format!("move a -= k for k in 1..30 score k*2^{power}");
            rules(&mut Rng::with_seed(power), 1, moves, &[&scored])
        });
        let matched: usize =
            texts.filter_map(|text| compare(&text, &[250], kind)).map(|coverage| coverage.matched).sum();
        assert!(matched > 0, "no value was compared for {moves:?}");
    }
}

#[test]
fn general_tables_agree_with_search_in_races() {
    let moves = [
        "add 1..# to A if A < 150",
        "add # to A if A % 7 != # and A*A < 9000",
        "move A = 2*A + 1 if A < 80",
        "move A += d for d in digits(A) if d > 0 and A + d <= 120",
        "move A += k for k in 1..200 if k > A % 9 and 2*k + A < 100",
        "add 90 to A if A == 4#",
    ];
    check_general(12, &[60], &moves, "");
    check_general(6, &[9, 40], &moves, "");
}

#[test]
fn general_tables_agree_with_search_where_the_last_move_overshoots() {
    let moves = [
        "move A = 2*A + 1",
        "move A = k*A + # for k in 2..9",
        "add # to A",
        "move A += 1 + A*A if A % 3 == 1",
    ];
    let endings = [
        "reaching a + b >= 60 wins",
        "reaching a + b > 90 loses; reaching a + b >= 60 wins",
        "reaching a + b >= 60 and a % 5 == 0 draws; reaching a + b >= 60: second wins",
        "reaching a + b >= 60 and 9 / (a - 77) < 5 wins; reaching a + b >= 60 loses",
    ];
    let goals = ["minimize moves until a + b >= 60", "maximize 3*a - b until a + b >= 60"];
    check::<Outcomes>(24, &[20, 20], &moves, &endings, general);
    check::<Lengths>(24, &[20, 20], &moves, &endings, general);
    check::<Best>(16, &[20, 20], &moves, &goals, general);
}

#[test]
fn positions_that_only_end_a_race_take_no_memory() {
    let limits = Limits { seconds: None, bytes: 3 << 20, threads: 1 };
    let budget = Budget::new(limits, Arc::new(SystemHost::default()));
    let core = core("add 1; move n *= 50; reaching n >= 10^6 wins", &budget).unwrap();
    let generator = &mut Generator::new(&core, &budget).unwrap();
    let mut shelf =
        Shelf::new(Vec::new(), GeneralTable::new(Outcomes::default(), 1, Backend::Fastest, generator));
    assert!(reaches(&mut shelf, &Asked { low: &[1], high: &[1], key: Some(&[1]) }, generator, &budget));
    // From 20,000 on a move ends the game, and below that the players can only add 1.
    for (pile, outcome) in [(20_000, Outcome::Win), (19_999, Outcome::Lose), (19_998, Outcome::Win)] {
        assert_eq!(shelf.value(&[pile], &[pile], &mut budget.meter()), Ok(Some(outcome as u8)));
    }
}

#[test]
fn general_tables_agree_with_search_where_long_fans_give_way_to_short_ones() {
    let text = "pile a; take 1..a if a % 1500 < 1100; take 1, 3 if a % 7 > 0";
    assert!(agrees::<Mex>(text, &[3200], compiled));
}

#[test]
fn general_tables_agree_with_search_where_stones_pass_between_piles() {
    let moves = [
        TRANSFERS,
        &[
            "move A -= #, B += 1 if A % 5 != 2",
            "move A = B, B = A % B if 0 < B <= A",
            "move A -= 9, B += 8 if A == 2#",
        ],
    ]
    .concat();
    check_general(16, &[30, 40], &moves, "");
    check_general(6, &[5, 6, 9], &moves, "");
}

#[test]
fn general_tables_agree_with_search_with_memories_and_rows() {
    let moves = [
        "move A -= k, m = k for k in 1..#0 if k != m",
        "move A -= #, m = (m + A) % 5 - 2",
        "move A -= k, m = max(m, k) for k in 1..2*m",
        "move A -= #, m += 1",
        "move A -= 1, m = 30 if A == 1#",
    ];
    check_general(
        6,
        &[90],
        &["move A -= # + m, m = 1 - m", "move A -= #, m = A % 2"],
        "memory m = 0; move a -= 9, m = 1",
    );
    check_general(10, &[50], &moves, "memory m = 1");
    check_general(4, &[6, 20], &moves, "memory m = a / 2");
    let moves = [
        "take 1..#",
        "take # from each",
        "move h[i] -= #, h[i - 1] += 1 for i in 2..size(h)",
        "move h[h[1] % 3 + 1] -= 1, h[2] -= #",
        "move h[i] -= k for i in 1..size(h), k in 1..min(h) + 1 if h[(i + k) % 3 + 1] > #",
    ];
    check_general(10, &[5, 6, 9], &moves, "piles h[]");
    let padded_twice = "piles h[]; move h[i] -= i, h[1] -= 1 for i in 2..size(h) if h[i] % 5 > 0";
    assert!(agrees::<Mex>(padded_twice, &[3, 4, 12, 13], general));
}

#[test]
fn a_move_that_the_sample_missed_mends_the_table() {
    for text in [
        "pile a; add 1 if a < 2000; add 500 if a == 1777",
        "piles a, b; take 1; move b -= 1, a += 1 if a * b == 221",
        "pile a; memory m = 0; move a -= 1, m = 0; move a -= 1, m = 77 if a * a == 169",
    ] {
        let corner: &[i64] = if text.starts_with("piles") { &[40, 40] } else { &[400] };
        assert!(agrees::<Lengths>(text, corner, general), "{text}");
    }
}

#[test]
fn threads_change_neither_the_values_nor_the_work() {
    for (text, number, corner) in [
        (
            "piles a, b; take 1, 3 if (a + b) % 7 > 0; move a -= 1, b += 2 if b < 900",
            Number::Length,
            [2500, 1000],
        ),
        (
            "piles a, b; move a -= 1, b -= k for k in 0..9 if a * k % 5 < 3 score k * b % 99",
            Number::Best,
            [600, 900],
        ),
    ] {
        let piles = [&vec![corner[0] as i64; corner[1] as usize][..], &Vec::from_iter(0..corner[1] as i64)];
        let [alone, two, three] = [1, 2, 3].map(|threads| {
            let budget = Budget::ample().with_threads(threads);
            let (mut search, mut out) =
                (Search::new(core(text, &budget).unwrap()), [(); 2].map(|()| vec![0; piles[0].len()]));
            search.prepare_numbers(number, &corner, &budget).unwrap();
            assert!(search.gather_numbers(number, &piles, Player::First, &mut out[0], &budget).unwrap());
            search.prepare(Measure::Outcome, &corner, &budget).unwrap();
            search.column(Measure::Outcome, &piles, Player::First, &mut out[1], &budget).unwrap();
            (out, budget.spent())
        });
        assert!(alone == two && alone == three, "{text}");
    }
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
    let table: Kind<Outcomes> =
        |generator, _| LimitTable::recognise(&generator.core, &Budget::ample()).unwrap().map(shortcut);
    check::<Outcomes>(30, &[60], &moves, &extras, table);
    check::<Outcomes>(15, &[9, 14], &moves, &extras, table);
}

#[test]
fn ray_tables_agree_with_search() {
    let endings = ["take 1..", "last loses", "memory m = 0; move a -= k, m = k for k in 1..3 if k != m"];
    let goals = [
        "maximize moves",
        "minimize a % 7",
        "move a -= k for k in 2.. score 2",
        "move a -= k for k in 1..30 score k*2^40",
    ];
    for (corner, moves) in [(&[250][..], ONE_PILE), (&[24, 40], TWO_PILES), (&[9, 10, 11], TWO_PILES)] {
        check::<Lengths>(12, corner, moves, &endings, rays);
        check::<Mex>(12, corner, moves, &[endings[0], endings[2]], rays);
        check::<Best>(12, corner, moves, &goals, rays);
    }
}

#[test]
fn single_positions_agree_with_search_while_tables_grow_and_work_runs_out() {
    let (budget, mut tabled) = (Budget::ample(), 0);
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let core =
            core(&rules(rng, 2, [TWO_PILES, TRANSFERS, &UNEVEN[..8]][seed as usize % 3], ENDINGS), &budget)
                .unwrap();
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
