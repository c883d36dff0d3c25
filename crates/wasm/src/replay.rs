//! Brings a game against the solver to where the page says that it is.

use pilewise::{Error, Opener, Play, Solver, read_numbers};
use serde::Deserialize;
use serde_json::{Value, json};

/// The legal moves are offered as buttons if there are no more than these.
const MOST_CHOICES: usize = 8;

#[derive(Clone, Deserialize)]
pub struct Script {
    piles: String,
    second: bool,
    /// The user's moves so far, as typed.
    moves: Vec<String>,
    advice: Option<Advice>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Advice {
    Hint,
    Why,
}

pub struct Replay {
    play: Play,
    /// What has been played.
    script: Script,
}

pub fn follow(
    kept: &mut Option<Replay>,
    wanted: &Script,
    solver: impl FnOnce() -> Result<Solver, Error>,
) -> Result<Value, Error> {
    let Replay { play, script } = match kept.take() {
        Some(it) if it.script.piles == wanted.piles && it.script.second == wanted.second => kept.insert(it),
        other => {
            drop(other);
            let opener = if wanted.second { Opener::Solver } else { Opener::User };
            let play = solver()?.play(&read_numbers(&wanted.piles)?, opener)?;
            kept.insert(Replay { play, script: Script { moves: Vec::new(), ..wanted.clone() } })
        }
    };
    while !wanted.moves.starts_with(&script.moves) {
        play.undo();
        script.moves.pop();
    }
    for text in &wanted.moves[script.moves.len()..] {
        play.enter(text)?;
        script.moves.push(text.clone());
    }
    let advice = match wanted.advice {
        Some(Advice::Hint) => Some(play.hint()?),
        Some(Advice::Why) => Some(play.why(None)?),
        None => None,
    };
    let choices = Some(play.choices(MOST_CHOICES + 1)?).filter(|choices| choices.len() <= MOST_CHOICES);
    Ok(json!({
        "piles": play.piles().iter().map(ToString::to_string).collect::<Value>(),
        "position": play.to_string(),
        "moves": play.moves().collect::<Value>(),
        "choices": choices.unwrap_or_default(),
        "result": play.result(),
        "advice": advice,
    }))
}
