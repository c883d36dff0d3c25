//! Huge input is read or refused by name, on a small stack, and never makes a deep tree.

use pilewise_rules::{Expr, Level, parse_question, parse_rules};

use crate::value;

fn depth(expr: &Expr) -> usize {
    1 + expr.children().into_iter().map(depth).max().unwrap_or(0)
}

/// The depth of the checked question, or the message that refuses it.
fn read(question: String) -> Result<usize, String> {
    let reader = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        let checked = parse_question(&parse_rules("take 1").unwrap(), &question, &[]);
        checked
            .map(|checked| depth(&checked.expr))
            .map_err(|error| error.render(Level::Error, "question", &question))
    });
    reader.unwrap().join().unwrap()
}

fn assert_refused(question: String, words: &str) {
    let message = read(question).unwrap_err();
    assert!(message.contains(words) && message.len() < 1000, "{message}");
}

fn nest(open: &str, core: &str, close: &str, times: usize) -> String {
    format!("{}{core}{}", open.repeat(times), close.repeat(times))
}

#[test]
fn brackets_nest_200_deep() {
    let shapes = [
        ("(", "1", ")"),
        ("{", "1", "}"),
        ("(1, ", "1", ")"),
        ("(1 + 2 * ", "1", ")"),
        ("grundy(-", "1", ")"),
        ("max(0, 1 + ", "1", ")"),
        ("(if 1 < ", "1", " then 1 else 2)"),
        ("(true and not ", "true", ")"),
        ("(sum x in 1..", "1", ")"),
    ];
    for (open, core, close) in shapes {
        assert!(read(nest(open, core, close, 200)).unwrap() <= 620, "{open}");
        assert_refused(nest(open, core, close, 201), "200");
    }
}

#[test]
fn long_chains_are_balanced() {
    for (first, link) in
        [("1", " + 1 - 1"), ("1", " * 1"), ("1", " xor 1"), ("true", " or true"), ("1", " <= 1")]
    {
        assert!(read(format!("{first}{}", link.repeat(20_000))).unwrap() < 30, "{link}");
    }
    assert_eq!(value(&format!("0{}", " + 2 - 1".repeat(20_000))), "20000");
}

#[test]
fn other_chains_are_refused_by_name() {
    let chains =
        [("", "1", " / 1"), ("", "2", " ^ 2"), ("-", "1", ""), ("not ", "true", ""), ("", "{}", "[1]")];
    for (before, core, after) in chains {
        assert_refused(nest(before, core, after, 20_000), "620 operations deep");
    }
    assert_refused(format!("({}1)", "if true then 1 else ".repeat(5000)), "620 operations deep");
    assert_refused(
        nest("(true or true and not 1 in 1..1 xor 1 + 1 * -", "1", ")", 199),
        "620 operations deep",
    );
}

#[test]
fn copies_do_not_blow_up() {
    assert_refused(nest("(if 0 < ", "1", " < 2 then 1 else 0)", 60), "1,000,000 parts");
    assert_refused(format!("({})", "1e99999, ".repeat(50)), "4,000,000 digits");
}

#[test]
fn sizes_are_limited() {
    assert_refused(" ".repeat((1 << 20) + 1), "1 MiB");
    assert_refused("9".repeat(100_001), "100,000 digits");
    let binders: String = (0..201).map(|index| format!(", x{index} in 1..2")).collect();
    assert_refused(format!("count {}", &binders[2..]), "200 names");
    let params: String = (1..300).map(|index| format!("param p{index} = (p{},);", index - 1)).collect();
    assert!(parse_rules(&format!("param p0 = 1; {params} take 1")).unwrap_err().message.contains("200 deep"));
}
