//! From the rules to a count up to 10^30, for each generated game in the corpus, with 10 s for each.
//!
//! Run `cargo bench -p pilewise --bench laws`. A word after `--` picks the games with it in their name.

use std::time::{Duration, Instant};

use pilewise::{Game, Options, Solver};

const LIMIT: Duration = Duration::from_secs(10);
/// Quicker games are only counted.
const WORTH_A_LINE: Duration = Duration::from_millis(250);

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let corpus: toml::Table =
        include_str!("../tests/corpus/families.toml").parse().expect("the corpus is TOML");
    let text =
        |table: &toml::Value, key: &str| table.get(key).and_then(toml::Value::as_str).map(str::to_string);
    let (mut times, mut proved) = (Vec::new(), 0);
    for game in corpus["game"].as_array().expect("the corpus lists games") {
        let case = game["cases"].as_array().and_then(|cases| cases.last()).expect("a game has cases");
        let [name, rules, question] =
            [(game, "name"), (game, "rules"), (case, "ask")].map(|(table, key)| text(table, key).expect(key));
        if !name.contains(&word) {
            continue;
        }
        let start = Instant::now();
        let answer = Solver::new(
            Game::parse(&rules).expect("the rules parse"),
            Options::default().timeout(Some(LIMIT)),
        )
        .ask(&question);
        let took = start.elapsed();
        if let (Ok(answer), Some(known)) = (&answer, text(case, "answer")) {
            assert_eq!(answer.to_string(), known, "{name}");
        }
        if answer.is_err() || took > WORTH_A_LINE || !word.is_empty() {
            println!(
                "{name:<20} {:>7.3} s  {}",
                took.as_secs_f64(),
                if answer.is_ok() { "proved" } else { "not known" }
            );
        }
        proved += usize::from(answer.is_ok());
        times.push(took);
    }
    times.sort();
    if let Some(median) = times.get(times.len() / 2) {
        println!("{proved} of {} proved; median {:.4} s", times.len(), median.as_secs_f64());
    }
}
