//! The engine against exact search, on games typed in many ways.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use pilewise_rules::{Core, Game, parse_rules};
use pilewise_search::Search;

use super::*;

fn core(text: &str) -> Arc<Core> {
    let budget = Budget::ample();
    let rules = Arc::new(parse_rules(text).unwrap_or_else(|error| panic!("{text}: {error:?}")));
    Arc::new(Game::bind(&rules, [].iter(), &budget).unwrap().core(&budget).unwrap())
}

fn start(core: &Core, numbers: &[Int]) -> Position {
    core.start(numbers, &[], Player::First, &Budget::ample()).unwrap()
}

/// The first of each different move, as the planner keeps them.
fn distinct(from: &Position, mut moves: Vec<Change>) -> BTreeSet<Position> {
    let mut seen = BTreeSet::new();
    moves.retain(|change| seen.insert(change.identity()));
    moves.into_iter().map(|change| change.successor(from).position).collect()
}

/// Returns whether the game was recognised.
fn agrees_with_search(text: &str) -> bool {
    let (core, budget) = (core(text), Budget::ample());
    let Some(mut engine) = HeapRules::recognise(&core).map(HeapEngine::new) else { return false };
    let mut search = Search::new(core.clone());
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..50 {
        let heaps = core.rules.pile_count().filter(|&piles| piles > 1).unwrap_or(1 + round / 40 * 2);
        let numbers: Vec<i64> =
            (0..heaps).map(|_| if heaps == 1 { round as i64 } else { random.i64(0..9) }).collect();
        let position = start(&core, &numbers.iter().copied().map(Int::new).collect::<Vec<_>>());
        let Some(found) = engine.outcome(&position, &budget).unwrap() else {
            assert!(!engine.rules().adds_up, "{text} declined {numbers:?}");
            continue;
        };
        assert_eq!(found.value, search.outcome(&position, &budget).unwrap(), "{text}: {numbers:?}");
        let (columns, mut out) = (numbers.chunks(1).collect::<Vec<_>>(), [0]);
        engine.column(Measure::Outcome, &columns, Player::First, &mut out, &budget).unwrap().unwrap();
        assert_eq!(out, [found.value as i64], "{text}: {numbers:?}");

        let mut winning = Vec::new();
        let mut try_one = |next: pilewise_rules::Successor| {
            if search.outcome(&next.position, &budget)? == Outcome::Lose {
                winning.push(Change::of(&next, &position));
            }
            Ok(ControlFlow::Continue(()))
        };
        core.successors(&position, &budget, &mut try_one).unwrap();
        let moves =
            engine.winning_moves(&position, Wanted::AtLeast(usize::MAX), &budget).unwrap().unwrap().value;
        assert_eq!(distinct(&position, moves), distinct(&position, winning), "{text}: {numbers:?}");
        if core.rules.has_grundy_values() && round % 16 > 11 {
            let expected = search.grundy(&position, &budget).unwrap();
            assert_eq!(
                engine.grundy(&position, &budget).unwrap().unwrap().value,
                expected,
                "{text}: {numbers:?}"
            );
        }
    }
    true
}

#[test]
fn every_way_to_type_a_heap_game_is_recognised() {
    let unsplit = [
        "take 1 or 4",
        "take 2..5",
        "take 3..",
        "take 1..n",
        "take 1..3; take 4..10^30",
        "take 2, 5, 10^30",
        "take 2; take 7..",
        "take 1.. by 3",
        "take squares",
        "take p - 1 for p in primes",
        "take 2^k + 1 for k in 0..3",
        "take a + b for a in {1, 5}, b in {0, 2}",
        "move n -= k * k for k in 1.. if k * k <= n",
        "move n -= k for k in 1..9 if k % 3 != 0",
        "move n -= k for k in 1..n if k in primes",
        "move n -= 2 if n > 2; move n -= 3 if n == 3",
        "move n = m for m in 0..n - 2",
        "move n = 0 if n in {1, 4}; take 3",
        "leave n - 1; leave n - 4",
        "octal 0.1203",
        "piles a, b, c; take 1..",
        "piles a, b; take 1, 3, 4",
        "piles a, b; take 1, 2 from a; move b -= 1; move b -= 2",
        "piles a, b; move a -= k for k in 1..a; take 1.. from b",
        "piles a, b; move a -= k * k for k in 1..; move b -= k * k for k in 1..",
        "piles h[]; take 2, 3",
        "piles h[]; move h[i] -= k for i in 1..size(h), k in 1..h[i]",
    ];
    let splitting = [
        "take 1, 2 may split",
        "take 1..; split",
        "take squares may split",
        "split unequal",
        "octal 0.137",
        "octal 4.07",
        "leave i, n - i for i in 1..n - 1",
        "leave n - i, i for i in 1..n - 1 if 2 * i != n",
        "leave i, n - i for i in 1.. if i < n - i",
        "leave i, n - 2 - i for i in 0..n - 2",
        "leave i, n - k - i for k in {1, 2}, i in 0..(n - k) / 2",
        "leave i, j for i in 1..n, j in 0..n if i + j < n",
        "leave i - 1, n - i for i in 1..n",
    ];
    let misere = unsplit.map(|text| format!("{text}; last loses"));
    for text in unsplit.into_iter().chain(splitting).chain(misere.iter().map(String::as_str)) {
        assert!(agrees_with_search(text), "{text} was not recognised");
    }
}

#[test]
fn near_misses_are_declined() {
    for text in [
        "take 1..n / 2",
        "take 1, 2 if n % 3 != 0",
        "take 2 if n > 5; take 1",
        "take divisors(n)",
        "add 1 if n < 9",
        "move n -= k for k in 0..2",
        "leave i, n - i for i in 0..n",
        "leave i, n - i for i in 2..n - 2",
        "leave i, n - i for i in 1..n - 1 if i <= 7",
        "leave n - 1, n - 1",
        "split unequal; take 1 may split",
        "split; last loses",
        "piles a, b; take 1 from a; take 2 from b",
        "piles a, b; take 1..a",
        "piles a, b; take 1; take 1 from both",
        "piles h[]; move h[i] -= 1 for i in 2..size(h)",
        "piles h[]; take 1..size(h)",
    ] {
        assert!(HeapRules::recognise(&core(text)).map(HeapEngine::new).is_none(), "{text}");
    }
}

#[test]
fn random_leave_lines_are_declined_or_right() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut recognised = 0;
    for _ in 0..400 {
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let amounts = pick(&["{1}", "1..2", "{2, 3}", "1..n", "{1, 4, 9}"]);
        let items = pick(&["i, n - k - i", "n - k - i, i", "i - 1, n - k - i + 1", "n - k - i", "0, n - k"]);
        let (from, to) =
            (pick(&["0", "1", "2", "(n - k) / 2"]), pick(&["n - k", "n - k - 1", "(n - k) / 2", "n"]));
        let guard =
            pick(&["true", "true", "2 * i != n - k", "i > 0 or n == k", "not (i < n - k - i)", "k != 2"]);
        let text = format!("leave {items} for k in {amounts}, i in {from}..{to} if {guard}");
        recognised += usize::from(agrees_with_search(&text));
    }
    assert!(recognised > 40, "only {recognised} were recognised");
}

#[test]
fn moves_from_a_huge_heap_mirror_those_a_period_lower() {
    let (core, budget) = (core("take 1, 2 may split"), Budget::ample());
    let mut engine = HeapRules::recognise(&core).map(HeapEngine::new).unwrap();
    let mut amounts = |heap: Int| -> BTreeSet<Int> {
        let position = start(&core, &[heap.clone(), Int::new(5)]);
        let moves = engine.winning_moves(&position, Wanted::EachAmount, &budget).unwrap().unwrap().value;
        for next in &moves {
            assert_eq!(
                engine.outcome(&next.clone().successor(&position).position, &budget).unwrap().unwrap().value,
                Outcome::Lose
            );
        }
        moves.iter().map(|next| next.taken(&position)).collect()
    };
    for heap in 400..412 {
        assert_eq!(amounts(Int::new(12).pow(50) + heap), amounts(Int::new(heap)));
    }
}
