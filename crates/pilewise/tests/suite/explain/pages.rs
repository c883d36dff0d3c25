//! The formats in which an explanation is set.

use super::explain;

const AWKWARD: &str = "\
piles my_pile, _other_  # `$x` \\end{document} <b>
players Ann_1, Борис
Ann_1: take 1 if (my_pile % 2 == 0  # a comment | with `ticks` \\input{x}
  or _other_ > 1)
Борис: take 1 or 2";

#[test]
fn names_and_comments_stay_text() {
    let explanation = explain(AWKWARD, None);
    let (markdown, latex) = (explanation.markdown(), explanation.latex());
    assert!(
        markdown.contains("Ann\\_1 and Борис") && markdown.contains("`my_pile % 2 == 0 or _other_ > 1`"),
        "{markdown}"
    );
    assert!(latex.contains("\\texttt{my\\_pile \\% 2 == 0 or \\_other\\_ $>$ 1}"), "{latex}");
    assert_eq!(latex.matches('_').count(), latex.matches("\\_").count());
    assert!([markdown, latex, explanation.to_string()].iter().all(|page| !page.contains("ticks")));
}

#[test]
fn a_law_with_no_formula_is_drawn() {
    let explanation = explain("take 1; move n = n / 2 if n > 0", None);
    assert_eq!(explanation.formula(), None);
    assert!(explanation.to_string().contains("start ->"), "{explanation}");
    assert!(
        explanation.markdown().contains("```mermaid") && explanation.latex().contains("\\begin{tikzpicture}")
    );
}

#[test]
fn json_holds_the_sections_as_plain_text() {
    let json = serde_json::to_value(explain("one-or-four", None)).unwrap();
    assert_eq!((&json["basis"], &json["formula"]), (&"proved".into(), &"n % 5 in {0, 2}".into()));
    assert_eq!(
        json["sections"][2]["blocks"][1],
        serde_json::json!({ "kind": "formula", "text": "n % 5 in {0, 2}" })
    );
    assert!(!json.to_string().contains('`'));
}
