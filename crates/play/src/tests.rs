//! Solving for the bound names must find just the moves that the plain generator makes.

use std::ops::ControlFlow;

use pilewise_budget::Budget;
use pilewise_rules::{Core, Game, Int, Player, Position, Successor, parse_rules};

use super::{Caution, legal, phrases, referee};

const AWKWARD: [&str; 14] = [
    "take k*k for k in 1..",
    "move n /= k for k in 2..40",
    "take 2^k for k in 0..",
    "take k*j for k in 2.., j in 1..3",
    "take abs(k - 5) for k in 1..9",
    "take n / k for k in 0..9 if k > 0",
    "piles a, b; move a -= k + j, b -= k - j for k in 1..20, j in 0..k",
    "piles h[]; move h[i] -= k, h[i - 1] += k for k in 1..9, i in 2..size(h)",
    "piles h[]; take 1.. from all; move h = (list x - k for x in h where x > k) for k in 1..9",
    "memory m = 0 per heap; move n -= 1, m = k for k in 0..2",
    "leave i, j, n - i - j for i in 0..n - 1, j in 1..n - i - 1",
    "take k for k in 1..3 score k; take 2 score 7",
    "piles a, b, c; take 1..3 from a or c may split; take 1.. from b",
    "move n -= 1 for k in 1..25 score k",
];

fn all_moves(core: &Core, from: &Position, budget: &Budget) -> Vec<Successor> {
    let mut moves = Vec::new();
    let mut keep = |next| {
        moves.push(next);
        Ok(ControlFlow::Continue(()))
    };
    core.successors(from, budget, &mut keep).unwrap();
    moves
}

#[test]
fn every_legal_move_can_be_typed_and_no_other() {
    let (budget, mut random) = (Budget::ample(), fastrand::Rng::with_seed(6));
    for text in pilewise_solve::catalogue().iter().map(|entry| entry.rules()).chain(AWKWARD) {
        let rules = parse_rules(text).unwrap().into();
        let core = Game::bind(&rules, [].iter(), &budget).unwrap().core(&budget).unwrap();
        for round in 0..6 {
            let count = match rules.pile_count() {
                Some(1) if rules.check_several_heaps().is_ok() => 1 + round % 2,
                count => count.unwrap_or(3),
            };
            let mut piles = || (0..count).map(|_| Int::new(random.i64(0..13))).collect::<Vec<_>>();
            let mut from = core.start(&piles(), &[], Player::First, &budget).unwrap();
            for _ in 0..round * usize::from(!rules.splitting_piles().is_empty()) {
                let splits = all_moves(&core, &from, &budget).into_iter().map(|next| next.position);
                from = splits.max_by_key(|next| next.parts.len()).unwrap_or(from);
            }
            let moves = all_moves(&core, &from, &budget);
            for next in &moves {
                let typed = referee::as_typed(&core, &from, next, &budget).unwrap();
                let read = referee::meant(&core, &from, &typed, Caution::Always, &budget).unwrap();
                assert!(legal::is_same(&read, next), "{text}: `{typed}` from {from:?}");
            }
            let old = Vec::from_iter(from.piles().cloned());
            for (at, name) in phrases::pile_names(&rules, &from).iter().enumerate() {
                for amount in 1..4 {
                    let mut wanted = old.clone();
                    wanted[at] = &old[at] - &Int::new(amount);
                    let is_wanted = |next: &Successor| {
                        let mut piles = wanted.iter().filter(|pile| !rules.is_one_pile() || !pile.is_zero());
                        let mut left =
                            next.position.piles().filter(|pile| !rules.is_one_pile() || !pile.is_zero());
                        (!rules.is_one_pile() || next.part == at)
                            && left.all(|pile| piles.next() == Some(pile))
                            && piles.next().is_none()
                    };
                    let typed = format!("take {amount} from {name} #1");
                    let read = referee::meant(&core, &from, &typed, Caution::Always, &budget).ok();
                    assert_eq!(
                        read.as_ref().map(is_wanted),
                        moves.iter().any(is_wanted).then_some(true),
                        "{text}: `{typed}` from {from:?}"
                    );
                }
            }
            for _ in 0..20 {
                for found in legal::moves_to(&core, &from, &piles(), &[], 20, &budget).unwrap() {
                    assert!(moves.contains(&found), "{text}: {found:?} from {from:?}");
                }
            }
        }
    }
}

#[test]
fn checking_a_move_takes_little_work_at_any_size() {
    let cases: [(&str, &[i64], &str, &str); 10] = [
        ("take 1..", &[1 << 60, 1 << 59], "2^59 2^59", "5 7^9"),
        ("take primes", &[1 << 60], "take 10^9 + 7", "take 10^9 + 8"),
        (AWKWARD[0], &[1 << 60], "take 10^18", "take 10^17"),
        (AWKWARD[2], &[1 << 60], "take 2^59", "take 3^30"),
        (AWKWARD[3], &[1 << 60], "take 10^17", "take 1"),
        (
            "piles a, b; move a -= k + j, b -= k - j for k in 1..a, j in 0..k",
            &[1 << 60, 1 << 60],
            "0 2",
            "0 1",
        ),
        (
            "piles h[]; take 1..; take 1.. from all",
            &[1 << 60, 1 << 59, 1 << 58],
            "take 2^58 from all",
            "1 2 3",
        ),
        (AWKWARD[12], &[1 << 60, 5, 9], "((2^60 - 9, 7), 5, 9)", "((2^60 - 9, 7), 4, 9)"),
        ("split unequal", &[1 << 60], "split 2^58 3*2^58", "2^59 2^59"),
        ("piles a, b; move a -= k*b for k in 1.. if b > 0", &[1 << 60, 3], "1 3", "2 3"),
    ];
    for (text, piles, legal, illegal) in cases {
        let (budget, rules) = (Budget::ample().with_work(5_000_000), parse_rules(text).unwrap().into());
        let core = Game::bind(&rules, [].iter(), &budget).unwrap().core(&budget).unwrap();
        let piles: Vec<Int> = piles.iter().copied().map(Int::new).collect();
        let from = core.start(&piles, &[], Player::First, &budget).unwrap();
        assert!(referee::meant(&core, &from, legal, Caution::Always, &budget).is_ok(), "{text}: {legal}");
        let refusal = referee::meant(&core, &from, illegal, Caution::Always, &budget);
        assert!(matches!(refusal, Err(pilewise_rules::Fault::Input(_))), "{text}: {refusal:?}");
    }
}
