//! Brings a game against the solver to where the page says that it is, and does one thing there.

use pilewise::{Caution, Error, Opener, Play, read_numbers};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::setup::Setup;

/// So many legal moves are offered as buttons, if so much work finds them.
const MOST_CHOICES: usize = 100;
const CHOICE_WORK: u64 = 2_000_000;

#[derive(Deserialize)]
pub struct Script {
    piles: String,
    second: bool,
    /// The moves of both sides so far.
    record: Vec<String>,
    action: Option<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Enter(String),
    Undo,
    Hint,
    /// A move to judge, or else the last one.
    Why(Option<String>),
}

pub struct Replay {
    start: (String, bool),
    play: Play,
    /// The record of `play`, unless a task broke off.
    record: Option<Vec<String>>,
}

impl Replay {
    fn new(script: &Script, setup: &Setup) -> Result<Self, Error> {
        let opener = if script.second { Opener::Solver } else { Opener::User };
        let mut play = setup.solver()?.play(&read_numbers(&script.piles)?, opener)?;
        play.caution = Caution::Always;
        Ok(Self { start: (script.piles.clone(), script.second), play, record: None })
    }
}

pub fn follow(kept: &mut Option<Replay>, script: &Script, setup: &Setup) -> Result<Value, Error> {
    let same = kept.take().filter(|it| it.start.0 == script.piles && it.start.1 == script.second);
    let Replay { play, record: known, .. } =
        kept.insert(same.map_or_else(|| Replay::new(script, setup), Ok)?);
    let mut record = script.record.clone();
    if known.take().as_ref() != Some(&record) {
        play.restore(&record)?;
    }
    let mut advice = None;
    match &script.action {
        Some(Action::Enter(text)) => play.enter(text)?,
        Some(Action::Undo) => advice = (!play.undo()).then(|| "You have no move to take back.".into()),
        Some(Action::Hint) => advice = Some(play.hint()?),
        Some(Action::Why(text)) => advice = Some(play.why(text.as_deref())?),
        None => {}
    }
    record.truncate(play.moves().len());
    record.extend(play.record(record.len())?);
    *known = Some(record);
    let choices = play.choices(MOST_CHOICES, CHOICE_WORK)?;
    let pile = |(name, size): (String, _)| json!({ "name": name, "size": format!("{size}") });
    Ok(json!({
        "record": known,
        "piles": play.pile_names().into_iter().zip(play.piles()).map(pile).collect::<Value>(),
        "position": play.to_string(),
        "moves": play.moves().collect::<Value>(),
        "choices": choices.listed,
        "hasAllChoices": choices.is_all,
        "result": play.result(),
        "advice": advice,
        "basis": play.basis().to_string(),
    }))
}
