//! Formulas for the best value of one-player `once` games.

use pilewise::Basis;

use super::{ask_search, explain, game};

#[test]
fn params_stay_symbols() {
    let explanation = explain("each-amount-once", None);
    assert_eq!(explanation.value_formula(), Some("max(a + b - m*(m + 1), abs(a - b))"));
    assert_eq!((explanation.formula(), explanation.basis()), (None, Basis::Proved));
}

#[test]
fn every_range_and_goal_agrees_with_search() {
    for amounts in ["1..m", "k..m", "2..m + 1", "k..", "1..", "2, 3, 4"] {
        for (from, goal) in [
            ("both", "minimize a + b"),
            ("both", "minimize 2*a + b + 1"),
            ("both", "maximize m - a - b"),
            ("both", "minimize max(a, b)"),
            ("a", "minimize a - 2*b"),
        ] {
            let text = format!("param k = 2, m = 3; piles a, b; take {amounts} from {from} once; {goal}");
            let explanation = explain(&text, None);
            let formula = explanation.value_formula().unwrap_or_else(|| panic!("no formula:\n{explanation}"));
            let question =
                format!("check best(a, b) == {formula} for k in 1..3, m in k..4, a in 0..12, b in {{3, 11}}");
            assert_eq!(ask_search(game(&text), &question), "true", "{text}");
        }
    }
}

#[test]
fn other_amounts_and_goals_get_no_formula() {
    for text in ["take 2, 5, 9 once; minimize n", "take 1..3 once; maximize n"] {
        let explanation = explain(text, None);
        assert_eq!((explanation.value_formula(), explanation.basis()), (None, Basis::Computed));
    }
}
