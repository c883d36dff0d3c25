//! What the tests of this crate share.

use std::sync::Arc;

use fastrand::Rng;
use pilewise_budget::Budget;
use pilewise_rules::{Core, Game, Result, parse_rules};

/// `PILEWISE_ROUNDS=20` tries 20 times as many.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("PILEWISE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub fn core(text: &str, budget: &Budget) -> Result<Arc<Core>> {
    Game::bind(&Arc::new(parse_rules(text)?), [].iter(), budget)?.core(budget).map(Arc::new)
}

/// One to three of `moves`, with a digit for each `#`, and the names of the piles shuffled.
pub fn rules(rng: &mut Rng, piles: usize, moves: &[&str], extras: &[&str]) -> String {
    let (mut names, extra) = (["a", "b", "c"][..piles].to_vec(), rng.choice(extras).unwrap());
    let mut lines =
        vec![if extra.contains("h[]") { String::new() } else { format!("piles {}", names.join(", ")) }];
    lines.push(extra.to_string());
    let is_partisan = rng.u8(..4) == 0 && !extra.contains("imize");
    for _ in 0..rng.usize(1..=3) {
        rng.shuffle(&mut names);
        let template = rng.choice(moves).unwrap();
        let fill = |symbol| match symbol {
            '#' => rng.u8(1..=4).to_string(),
            'A'..='C' => names[symbol as usize - 'A' as usize].to_string(),
            _ => symbol.to_string(),
        };
        let line: String = template.chars().map(fill).collect();
        lines.push(format!(
            "{}{line}",
            if is_partisan { rng.choice(["first: ", "second: ", ""]).unwrap() } else { "" }
        ));
    }
    lines.join("; ")
}
