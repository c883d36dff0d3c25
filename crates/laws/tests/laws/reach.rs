//! Which kinds of rules get a law, and which must not.

use pilewise_budget::Budget;
use pilewise_laws::Learner;
use pilewise_rules::Basis;

use crate::{assert_agrees_with_search, core};

#[test]
fn each_kind_of_linear_rule_is_proved() {
    for (rules, numbers, side, recurrence) in [
        ("take 1..", 4, 9, (2, 0)),
        ("take 1..; last loses", 3, 12, (2, 0)),
        ("take powers(3)", 1, 300, (3, 0)),
        ("take 1, 2; move n = n / 3 if n > 0", 1, 3000, (3, 0)),
        ("take 1; move n = n - (n xor 1) % 4 if n % 4 > 1", 1, 300, (2, 0)),
        ("piles a, b; take 1..; take 1.. from both", 2, 100, (1, 1)),
        ("piles a, b; take 1..; move a -= k, b -= j for k in 1.., j in 1.. if abs(k - j) < 2", 2, 30, (2, 1)),
        ("memory limit = n - 1; move n -= k, limit = 2*k for k in 1..limit", 1, 100, (1, 1)),
        ("memory m = 30; move n -= 1, m -= 1; move n -= 2 if m < 0", 1, 200, (2, 0)),
        ("memory p = 0 per heap; move n -= k, p = k for k in 1..2 if k != p", 2, 20, (2, 0)),
        ("first: take 2 or 4; first: move n = n if n == 1; second: take 1 or 3", 1, 200, (2, 0)),
        ("add 1..10; reaching n >= 100 wins", 1, 140, (2, 0)),
        ("first: add 1, 4; second: add 2, 3; reaching n >= 50 loses", 1, 70, (2, 0)),
        ("piles a, b; add 1..3; reaching a + b >= 30 wins", 2, 35, (2, 0)),
        ("move n += k for k in 1..4 if n + k <= 60", 1, 80, (2, 0)),
        ("add 1; move n *= 2 if n > 0; reaching n >= 77 wins", 1, 200, (2, 0)),
        (
            "piles h[]; move h[1] -= k for k in 1..; move h[i] -= k, h[i - 1] += k for i in 2..size(h), k in 1..",
            3,
            9,
            (2, 0),
        ),
        (
            "piles a, b; move a = k, b -= k for k in 1..b - 1; move b = k, a -= k for k in 1..a - 1",
            2,
            40,
            (2, 0),
        ),
    ] {
        let core = core(rules);
        let law = Learner::new(core.clone(), numbers, false).law(&Budget::ample().with_work(300_000_000));
        let law = law.unwrap_or_else(|obstacle| panic!("{rules}: {obstacle:?}"));
        assert_eq!(
            (law.basis().into(), law.lost.numeration().recurrence()),
            (Basis::Proved, recurrence),
            "{rules}"
        );
        assert_agrees_with_search(&law, &core, side);
    }
}

#[test]
fn a_game_that_can_loop_gets_no_law() {
    for (rules, numbers) in [
        ("take 1; add 1", 1),
        ("add 1", 1),
        ("take 1; move n = n if n == 5", 1),
        ("take 1; add 1 if n == 10^12", 1),
        ("piles a, b; take 1; move a = b, b = a", 2),
        ("piles a, b; take 1; move a -= 1, b += 1; move b -= 1, a += 1 if a > 1000", 2),
        ("memory m = 0; take 1; move m -= 1", 1),
        ("first: add 1; second: take 1", 1),
    ] {
        let core = core(rules);
        let obstacle = Learner::new(core.clone(), numbers, false).law(&Budget::ample()).unwrap_err();
        assert_eq!(
            obstacle.reason(&core.rules).unwrap(),
            "no proof was found that play always ends",
            "{rules}"
        );
    }
}

#[test]
fn rules_that_are_not_linear_get_only_a_conjecture() {
    let euclid =
        core("piles a, b; take multiples(a) from b if 0 < a <= b; take multiples(b) from a if 0 < b <= a");
    assert!(Learner::new(euclid.clone(), 2, false).law(&Budget::ample()).is_err());
    let law = Learner::new(euclid.clone(), 2, true).law(&Budget::ample()).unwrap();
    assert_eq!(law.basis(), Basis::Conjectured);
    assert_agrees_with_search(&law, &euclid, 3000);
}
