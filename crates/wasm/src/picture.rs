//! A picture as the page asks for it.

use pilewise::{Error, Quantity, Solver, View};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Sight {
    to: u64,
    /// Whether `to` is only a suggestion, which may give way to a period.
    grows: bool,
    /// A quantity's name, or empty for the usual one.
    of: String,
    rest: Vec<u64>,
    width: u32,
}

impl Sight {
    pub fn draw(&self, solver: &mut Solver) -> Result<Value, Error> {
        let view = View::to(self.to).rest(&self.rest).width(self.width).filling_width();
        let view = if self.grows { view.growing() } else { view };
        let named = [Quantity::Outcome, Quantity::Grundy].into_iter().find(|it| it.name() == self.of);
        let picture = solver.plot(&named.into_iter().fold(view, View::of))?;
        Ok(json!({ "svg": picture.svg(), "to": picture.last(), "of": picture.shows().name() }))
    }
}
