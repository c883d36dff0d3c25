//! Winning moves, conjectures and certificates, as a user of the library meets them.

use pilewise::{Basis, ErrorKind, Game, Method, Options, Solver, verify};

fn solver(rules: &str, options: Options) -> Solver {
    Solver::new(Game::parse(rules).unwrap(), options)
}

#[test]
fn winning_moves_come_at_any_size() {
    for (rules, question, answer) in [
        (
            "piles a, b; take 1..; take 1.. from both",
            "winning_moves(16180339887498948487, 26180339887498948487)",
            "[(16180339887498948482, 26180339887498948482), (16180339887498948485, 26180339887498948487), (16180339887498948487, 10000000000000000003)]",
        ),
        (
            "memory limit = n - 1; move n -= k, limit = 2*k for k in 1..limit",
            "takes(1100087778366101931 + 10^6)",
            "[55, 199, 46567, 167960, 1000000]",
        ),
        ("take 1..n / 2", "winning_moves(2^100 + 2^98)", "[1267650600228229401496703205375]"),
        ("piles a, b; add 1..3; reaching a + b >= 10^18 wins", "winning_moves(7, 30)", "[(7, 33), (10, 30)]"),
        ("add 1..10^3; reaching n >= 1001 * 10^20 + 7 wins", "takes(0)", "[7]"),
    ] {
        let found = solver(rules, Options::default().method(Method::Law)).ask(question).unwrap();
        assert_eq!((found.to_string().as_str(), found.basis()), (answer, Basis::Proved), "{rules}");
    }
}

#[test]
fn a_conjecture_needs_leave_and_says_what_it_is() {
    let rules = "piles a, b; take multiples(a) from b if 0 < a <= b; take multiples(b) from a if 0 < b <= a";
    let by_law = || Options::default().method(Method::Law);
    let refusal = solver(rules, by_law()).ask("win(10^30, 2 * 10^30)").unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    assert!(refusal.to_string().contains("`multiples(a)` is not linear; --guess"), "{refusal}");

    let mut guessing = solver(rules, by_law().guess(true));
    assert_eq!(guessing.ask("win(10^30, 2 * 10^30)").unwrap().basis(), Basis::Conjectured);
    assert_eq!(guessing.certificate(None).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn certificates_hold_and_name_their_claim() {
    for (rules, heaps, claim) in [
        ("take 1, 2 may split", None, "the Grundy values have period 12 from heap 71 on"),
        ("take 2, 5, 7; last loses", None, "the outcomes of single heaps have period"),
        ("first: take 1, 3; second: take 2, 3", None, "the lost positions (n, turn)"),
        ("take 1..", Some(3), "the lost positions (n1, n2, n3)"),
        ("take 1..n / 2", None, "the lost positions (n)"),
        ("take 1..; split", None, "rise by 4 every 4 heaps from heap 1 on"),
        (
            "param steps = (1, 3), top = 4; piles h[]; take steps, top",
            Some(2),
            "the lost positions (h[1], h[2])",
        ),
    ] {
        let certificate = solver(rules, Options::default()).certificate(heaps).unwrap();
        let verification = verify(certificate.as_bytes(), &Options::default()).unwrap();
        assert!(verification.holds() && verification.reason().contains(claim), "{verification}");
    }
    assert_eq!(
        solver("piles h[]; take 1", Options::default()).certificate(None).unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(verify(b"\xff", &Options::default()).unwrap_err().kind(), ErrorKind::Input);
}
