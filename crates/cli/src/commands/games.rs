//! `pilewise games`.

use pilewise::{CatalogueEntry, Game, catalogue};

use crate::console;
use crate::status::{Result, Status};

/// List the built-in games, or print the rules of one
#[derive(clap::Args)]
pub struct Args {
    /// The game whose rules to print
    name: Option<String>,

    /// Print a JSON object for each game, with its name, summary and rules
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let chosen = self.name.as_deref().map(Game::named).transpose()?;
        let is_chosen =
            |entry: &&CatalogueEntry| chosen.as_ref().is_none_or(|game| game.rules() == entry.rules());
        let width = catalogue().iter().map(|entry| entry.name().len()).max().unwrap_or(0);
        for entry in catalogue().iter().filter(is_chosen) {
            let (name, summary, rules) = (entry.name(), entry.summary(), entry.rules());
            if self.json {
                console::print(serde_json::json!({ "name": name, "summary": summary, "rules": rules }))?;
            } else if chosen.is_some() {
                console::print(rules.trim_end())?;
            } else {
                console::print(format_args!("{name:width$}  {summary}"))?;
            }
        }
        Ok(Status::Answered)
    }
}
