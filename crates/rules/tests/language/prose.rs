//! Rules in a textbook's words get the lines that they mean, or no fix at all.

use pilewise_budget::Budget;
use pilewise_rules::{Diagnostic, parse_rules};

fn refusal(text: &str) -> Option<Diagnostic> {
    parse_rules(text).err().map(|error| error.with_fix_for(text, &Budget::ample()))
}

/// The text after every fix, as an editor would apply them.
fn mended(typed: &str) -> Result<String, String> {
    let mut text = typed.to_string();
    while let Some(error) = refusal(&text) {
        let fix = error.fix.ok_or_else(|| text.clone())?;
        assert!(error.help.unwrap().contains(&fix.replacement));
        text.replace_range(fix.place, &fix.replacement);
    }
    Ok(text)
}

fn cases(heading: &str) -> impl Iterator<Item = &'static str> {
    let mut sections = include_str!("prose.txt").split("\n\n");
    sections.find_map(|section| section.strip_prefix(heading)).unwrap().trim().lines()
}

#[test]
fn fixes_give_the_lines_that_the_words_mean() {
    let pairs = cases("# Mended").map(|case| case.split_once(" => ").unwrap());
    let wrong: Vec<_> = pairs
        .map(|(typed, meant)| (mended(typed), meant))
        .filter(|(found, meant)| found.as_deref() != Ok(meant))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn unclear_words_get_no_fix() {
    let fixed: Vec<_> =
        cases("# Left alone").filter_map(|typed| Some((typed, refusal(typed).expect(typed).fix?))).collect();
    assert!(fixed.is_empty(), "{fixed:#?}");
}

#[test]
fn a_fix_keeps_comments_and_other_lines() {
    let text = "# é; take two\r\n  Take a prime.  # really\r\nlast loses";
    assert_eq!(mended(text).unwrap(), "# é; take two\r\n  take primes  # really\r\nlast loses");
}

#[test]
fn any_jumble_of_the_words_ends_in_valid_rules_or_no_fix() {
    let words: Vec<&str> = include_str!("prose.txt").split_whitespace().chain(["’", "²", "·", "…"]).collect();
    let (mut rng, mut fixed) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..20_000 {
        let jumble: Vec<&str> = (0..rng.u8(1..4)).filter_map(|_| rng.choice(&words).copied()).collect();
        let typed = format!("take {}", jumble.join(" "));
        match mended(&typed) {
            Ok(text) => fixed += usize::from(text != typed),
            Err(text) => assert_eq!(text, typed),
        }
    }
    assert!(fixed > 200, "only {fixed}");
}
