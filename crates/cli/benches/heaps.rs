//! Long heap sequences, timed as whole processes and checked, beside ogsolve if its path is given:
//!
//! `cargo bench --bench heaps -- [--peer PATH] [--threads N] [ROW...]`

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use clap::Parser;

#[derive(Parser)]
struct Args {
    /// The ogsolve binary, by its absolute path
    #[arg(long)]
    peer: Option<PathBuf>,
    #[arg(long, default_value = "1")]
    threads: String,
    /// Cargo passes this
    #[arg(long = "bench", hide = true)]
    _bench: bool,
    /// The rows to run [default: all]
    rows: Vec<String>,
}

struct Row {
    name: &'static str,
    game: String,
    question: String,
    answer: &'static str,
    /// The peer's game, last heap and best method, where it can play the game.
    peer: Option<(String, u64, &'static str)>,
}

fn rows() -> Vec<Row> {
    let sum_to = |last| format!("sum grundy(n) for n in 0..{last}");
    let octal = |name: &'static str, question: String, answer, last, method| Row {
        name,
        game: name.into(),
        question,
        answer,
        peer: Some((name.into(), last, method)),
    };
    let sum = |code, bits: u32, answer, method| {
        octal(code, sum_to((1 << bits) - 1), answer, (1 << bits) - 1, method)
    };
    let period = |code, answer, last| octal(code, "(preperiod(), period())".into(), answer, last, "rcs");
    let alone = |name, game: &str, question: &str, answer| Row {
        name,
        game: game.into(),
        question: question.into(),
        answer,
        peer: None,
    };
    let digit = |amount| if (1..=100).any(|k| k * k % 251 == amount) { '3' } else { '0' };
    let hundred_moves = Row {
        name: "100-moves",
        game: "take k * k % 251 for k in 1..100".into(),
        question: sum_to(10_000_000),
        answer: "176094853",
        peer: Some(("0.".chars().chain((1..250).map(digit)).collect(), 10_000_000, "naive")),
    };
    vec![
        sum("0.6", 21, "239105514", "rcs"),
        sum("0.014", 19, "59601474", "rcs"),
        sum("0.104", 24, "84373449", "rc2"),
        sum("0.007", 17, "37362938", "rcs"),
        period("0.354", "(10061916, 1180)", 20_200_000),
        period("0.376", "(2268248, 4)", 4_600_000),
        hundred_moves,
        alone("grundys-game", "split unequal", "largest grundy(n) for n in 0..2^21 - 1", "231"),
        alone("squares", "take squares", "count n in 0..10^8 where lose(n)", "346814"),
    ]
}

/// The seconds that it took, and what it printed.
fn timed(command: &mut Command) -> (f64, String) {
    let began = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).trim().into())
}

fn main() {
    let args = Args::parse();
    let mut ratios = Vec::new();
    for row in
        rows().iter().filter(|row| args.rows.is_empty() || args.rows.iter().any(|name| name == row.name))
    {
        let ask = ["ask", &row.game, &row.question, "--threads", &args.threads, "--timeout", "none"];
        let (ours, answer) = timed(Command::new(env!("CARGO_BIN_EXE_pilewise")).args(ask));
        assert_eq!(answer, row.answer, "{}", row.name);
        print!("{:13} {ours:6.2} s", row.name);
        if let (Some(peer), Some((game, last, method))) = (&args.peer, &row.peer) {
            let (theirs, _) = timed(Command::new(peer).args([game, "-n", &last.to_string(), "-m", method]));
            print!("  ogsolve {theirs:6.2} s  {:5.1}x", theirs / ours);
            ratios.push(theirs / ours);
        }
        println!();
    }
    if !ratios.is_empty() {
        println!("geometric mean {:.1}x", ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64));
    }
}
