//! A game as Python keeps it: plain data, which pickles and can be sent to another machine.

use std::sync::Arc;
use std::time::Duration;

use pilewise::{Error, Game, Host, Method, Options};
use pyo3::prelude::*;

use crate::convert::raised_by_rules;

/// The fields of `_recipe.Recipe`, which has checked them.
#[derive(FromPyObject)]
pub struct Recipe {
    /// What messages call the rules.
    name: String,
    rules: String,
    settings: Vec<(String, String)>,
    starter: Option<String>,
    timeout: Option<f64>,
    pub memory: u64,
    threads: Option<usize>,
    method: String,
    guess: bool,
}

impl Recipe {
    pub fn game(&self) -> Result<Game, Error> {
        let mut game = Game::from_file(&self.name, self.rules.as_bytes())?;
        for (param, value) in &self.settings {
            game = game.set(param, value)?;
        }
        match &self.starter {
            Some(player) => game.starter(player),
            None => Ok(game),
        }
    }

    /// As [`Self::game`], with Python's error.
    pub fn game_or_raise(&self) -> PyResult<Game> {
        self.game().map_err(|error| raised_by_rules(error, &self.rules))
    }

    pub fn sets_params(&self) -> bool {
        !self.settings.is_empty()
    }

    pub fn options(&self, host: Arc<dyn Host>) -> Options {
        let method = match self.method.as_str() {
            "search" => Method::Search,
            "law" => Method::Law,
            _ => Method::Auto,
        };
        // A time too long to hold is no limit.
        let timeout = self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let options = Options::default()
            .timeout(timeout)
            .memory(self.memory)
            .method(method)
            .guess(self.guess)
            .host(host);
        match self.threads {
            Some(threads) => options.threads(threads),
            None => options,
        }
    }
}
