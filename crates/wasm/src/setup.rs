//! The rules with the user's settings: all that an answer depends on, but for the task.

use std::sync::Arc;
use std::time::Duration;

use pilewise::{Error, Game, Options, Solver};
use pilewise_rules::parse_rules;
use serde::Deserialize;

use crate::host::Worker;

/// A browser gives a worker at most 4 GiB, a phone far less, and freed memory is never returned.
const MEMORY: u64 = 512 << 20;

#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Setup {
    pub rules: String,
    /// Names and values. Like a starter, one that the rules don't have is left out: the page shows no control for it.
    pub params: Vec<(String, String)>,
    starter: Starter,
    guess: bool,
    /// The time for each call on the solver.
    seconds: Option<u64>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Starter {
    #[default]
    First,
    Second,
}

impl Setup {
    pub fn game(&self) -> Result<Game, Error> {
        let mut game = Game::parse(&self.rules)?;
        let Ok(rules) = parse_rules(&self.rules) else { return Ok(game) };
        for (name, value) in
            self.params.iter().filter(|(name, _)| rules.params.iter().any(|it| *it.name == **name))
        {
            game = game.set(name, value)?;
        }
        match self.starter {
            Starter::Second if rules.tells_players_apart() => game.starter(&rules.players[1]),
            _ => Ok(game),
        }
    }

    pub fn solver(&self) -> Result<Solver, Error> {
        let options = Options::default().threads(1).memory(MEMORY).host(Arc::new(Worker::default()));
        Ok(Solver::new(
            self.game()?,
            options.guess(self.guess).timeout(self.seconds.map(Duration::from_secs)),
        ))
    }
}
