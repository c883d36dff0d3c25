//! Internal to pilewise, with no stable API: the library as the playground's workers call it.
//!
//! Requests and replies are JSON, with the types in `web/src/protocol.ts`. Each request holds all
//! that it needs, so a worker can be ended and replaced at any time.

mod host;
mod outline;
mod picture;
mod problem;
mod replay;
mod setup;

use pilewise::{Error, Explanation, Language, Solver, catalogue, read_numbers};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use self::picture::Sight;
use self::replay::{Replay, Script};
use self::setup::Setup;

#[derive(Deserialize)]
struct Request {
    setup: Setup,
    task: Task,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Task {
    Catalogue {},
    Outline {},
    Ask { question: String },
    Explain { heaps: String },
    Export { heaps: String, format: Format },
    Plot(Sight),
    Solve { piles: String },
    Play(Script),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Text,
    Markdown,
    Latex,
    Python,
    Cpp,
    Certificate,
}

/// Keeps what was solved for as long as the setup stays the same.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workbench {
    setup: Setup,
    solver: Option<Solver>,
    /// The last one, and its `heaps`. What is exported is then what was shown.
    explained: Option<(String, Explanation)>,
    replay: Option<Replay>,
}

#[wasm_bindgen]
impl Workbench {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers with `{"value": ...}` or `{"problem": ...}`.
    pub fn handle(&mut self, request: &str) -> String {
        let Request { setup, task } = match serde_json::from_str(request) {
            Ok(request) => request,
            Err(error) => {
                return json!({ "problem": { "message": format!("bad request: {error}"), "notes": [] } })
                    .to_string();
            }
        };
        if self.setup != setup {
            *self = Self { setup, ..Self::default() };
        }
        let question = if let Task::Ask { question } = &task { question } else { "" };
        let reply = match self.run(&task) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "problem": problem::of_error(&error, &self.setup.rules, question) }),
        };
        reply.to_string()
    }
}

impl Workbench {
    fn run(&mut self, task: &Task) -> Result<Value, Error> {
        Ok(match task {
            Task::Catalogue {} => {
                catalogue().iter().map(|game| json!({ "name": game.name(), "rules": game.rules() })).collect()
            }
            Task::Outline {} => outline::of(&self.setup),
            Task::Play(script) => replay::follow(&mut self.replay, script, &self.setup)?,
            Task::Ask { question } => {
                let answer = self.solver()?.ask(question)?;
                json!({ "answer": answer, "warnings": answer.warnings() })
            }
            Task::Explain { heaps } => json!(self.explanation(heaps)?),
            Task::Export { heaps, format } => json!(self.export(heaps, format)?),
            Task::Plot(sight) => sight.draw(self.solver()?)?,
            Task::Solve { piles } => json!(self.solver()?.solve(&read_numbers(piles)?)?.to_string()),
        })
    }

    fn solver(&mut self) -> Result<&mut Solver, Error> {
        let solver = self.solver.take().map_or_else(|| self.setup.solver(), Ok)?;
        Ok(self.solver.insert(solver))
    }

    /// `heaps` is a number, `any`, or empty for the usual.
    fn explanation(&mut self, heaps: &str) -> Result<Explanation, Error> {
        let explanation = match self.explained.take() {
            Some((explained, explanation)) if explained == heaps => explanation,
            _ if heaps == "any" => self.solver()?.explain_any_heaps()?,
            _ => self.solver()?.explain(heaps.parse().ok())?,
        };
        self.explained = Some((heaps.into(), explanation.clone()));
        Ok(explanation)
    }

    fn export(&mut self, heaps: &str, format: &Format) -> Result<String, Error> {
        let explanation = self.explanation(heaps)?;
        match format {
            Format::Text => Ok(explanation.to_string()),
            Format::Markdown => Ok(explanation.markdown()),
            Format::Latex => Ok(explanation.latex()),
            Format::Python => self.solver()?.code(&explanation, Language::Python),
            Format::Cpp => self.solver()?.code(&explanation, Language::Cpp),
            Format::Certificate => self.solver()?.certificate_for(&explanation),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_placed_in_units_of_utf16() {
        for (line, fix) in [
            ("take a prime", json!({ "place": [5, 17], "replacement": "take primes" })),
            ("take sqares", json!({ "place": [10, 16], "replacement": "squares" })),
        ] {
            for (task, path) in [
                (json!({ "outline": {} }), "/value/marks/0/fix"),
                (json!({ "explain": { "heaps": "" } }), "/problem/fix"),
            ] {
                let request = json!({ "setup": { "rules": format!("# 🪨\n{line}") }, "task": task });
                let reply: Value =
                    serde_json::from_str(&Workbench::new().handle(&request.to_string())).unwrap();
                assert_eq!(reply.pointer(path), Some(&fix), "{reply}");
            }
        }
    }
}
