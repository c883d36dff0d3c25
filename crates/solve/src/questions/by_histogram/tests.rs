//! Each kind of draw, in each kind of game, against going through the positions.

use super::*;
use crate::{Game, Options};

/// The answer by histogram, and by enumeration if `plainly`.
fn answers(rules: &str, question: &str, plainly: bool) -> (Option<Value>, Option<Value>) {
    let (game, budget) = (Game::parse(rules).unwrap(), Budget::ample());
    let parsed = pilewise_rules::parse_question(&game.rules, question, &[]).unwrap();
    let ExprKind::Form(form) = &parsed.expr.kind else { panic!("{question} is not a form") };
    let form = super::super::close(form, &[], &[], &budget).unwrap();
    let mut session = Session::new(&game, &Options::default());
    let fast = answer(&form, &mut session, &budget).unwrap().map(|found| found.value.value);
    let plain =
        plainly.then(|| Evaluator::new(&budget).with_oracle(&mut session).enumerate(&form).unwrap().value);
    (fast, plain)
}

#[test]
fn counts_agree_with_enumeration() {
    let games = ["take 1..", "take 2, 5", "take 1, 2 may split", "take 1..n / 2", "take 1, 3, 4; last loses"];
    let questions = [
        "count h in tuples(3, 0..7) where lose(h)",
        "count h in multisets(4, {1, 2, 5, 9}) where win(h, 6)",
        "count h in partitions(11) where lose(h)",
        "count m in 1..7, h in partitions(m) where not win(h)",
        "count a in 3..40 by 3, b in 0..30 where lose(a, b)",
        "count a in 1..12, b in a..12, c in b..12 where lose(a, b, c)",
        "count a in 1..12, b in a + 1..12, c in 0..4 where lose(c, b, a)",
        "count a in 1..12, b in 1..a - 1, c in 1..b - 1 where lose(a, b, c)",
        "count a in 1..9, b in 1..9, c in 1..9 where a <= b <= c and lose(a, b, c)",
        "count a in 1..9, b in 1..9, c in 1..9 where a > b and lose(a, b, c)",
        "sum (if win(h) then 3 else 5) for h in tuples(2, 5..60)",
    ];
    for (rules, question) in games.iter().flat_map(|rules| questions.map(|question| (rules, question))) {
        let (fast, plain) = answers(rules, question, true);
        assert_eq!(fast, plain, "{rules}: {question}");
    }
    for rules in ["take 3..7", "take 3..7; last loses", "take 4..; last loses"] {
        let (fast, plain) = answers(rules, "count n in 2..95 where win(n)", true);
        assert_eq!(fast, plain, "{rules}");
    }
    let (fast, plain) = answers("piles a, b; take 1..3", "sum grundy(x, y) for x in 0..9, y in x..9", true);
    assert_eq!(fast, plain);
}

#[test]
fn what_is_not_a_draw_is_declined() {
    for (rules, question) in [
        ("take 1..", "count h in tuples(2, 1..4) where lose(h) and h[1] > 1"),
        ("take 1..", "count h in tuples(2, 1..4) where lose(h, h)"),
        ("take 1..", "count h in tuples(2, 1..4) where lose(h) or lose(h, 1)"),
        ("take 1..", "count a in 1..5, b in a..6 where lose(a, b)"),
        ("take 1..", "count h in tuples(2, 1..4) where length(h) > 2"),
        ("octal 0.4; last loses", "count h in tuples(2, 1..4) where lose(h)"),
        ("piles a, b; take 1; take 1 from both", "count x in 1..4, y in 1..4 where lose(x, y)"),
    ] {
        assert_eq!(answers(rules, question, false).0, None, "{rules}: {question}");
    }
}

#[test]
fn huge_ranges_use_the_period() {
    // In each five heaps the values 0 and 1 come twice and 2 once, so 9 pairs in 25 are equal.
    let (fast, _) =
        answers("take 1 or 4", "count a in 1..5 * 10^40, b in 1..5 * 10^40 where lose(a, b)", false);
    assert_eq!(fast, Some(Value::Int(Int::new(10).pow(80) * 9)));
}
