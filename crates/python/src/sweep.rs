//! Answers the rows of a sweep for one game. Python deals them out, to threads or to a cluster.

use std::time::Instant;

use pilewise::batch::{Batch, Heading, Input, Value, bind_columns, read_value};
use pilewise::{Answer, Error, ErrorKind};
use pyo3::prelude::*;

use crate::convert::{RulesError, object, raised};
use crate::interrupt::Stop;
use crate::recipe::Recipe;

/// The status, the answer, its basis, and the message if there is no answer.
type Outcome = (&'static str, Py<PyAny>, Option<String>, Option<String>);

fn values(literals: &[String]) -> PyResult<Vec<Value>> {
    let value = |text: &String| {
        read_value(text)
            .map_err(|problem| RulesError::new_err(format!("error: in `{text}`: {}", problem.message)))
    };
    literals.iter().map(value).collect()
}

/// Answers the first rows: at least one, and no more once `seconds` have passed. Each row has a
/// value for each of `names`, written in the language.
#[pyfunction]
pub fn answer_rows(
    py: Python,
    recipe: Recipe,
    question: &str,
    names: Vec<String>,
    rows: Vec<Vec<String>>,
    seconds: f64,
    stop: &Stop,
) -> PyResult<Vec<Outcome>> {
    let alarm = stop.0.clone();
    let results = py.detach(|| -> PyResult<Vec<Result<Answer, Error>>> {
        let (began, mut results) = (Instant::now(), Vec::new());
        let (mut batch, mut types) = (None, Vec::new());
        for row in &rows {
            let row = values(row)?;
            // The question is checked for the types of its inputs, and a grid may mix them.
            if !row.iter().map(Value::ty).eq(types.iter().copied()) {
                (batch, types) = (None, row.iter().map(Value::ty).collect());
            }
            let batch = batch.get_or_insert_with(|| {
                let inputs = names.iter().zip(&types).map(|(name, ty)| Input { name: name.clone(), ty: *ty });
                Batch::new(
                    recipe.game()?,
                    recipe.options(alarm.clone()).threads(1),
                    question,
                    &inputs.collect::<Vec<_>>(),
                )
            });
            match batch.as_mut().map_err(|error| error.clone()).and_then(|batch| batch.answer(&row)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => break,
                result => results.push(result),
            }
            if began.elapsed().as_secs_f64() > seconds {
                break;
            }
        }
        Ok(results)
    })?;
    let outcome = |result: &Result<Answer, Error>| match result {
        Ok(answer) => Ok(("ok", object(py, answer.value())?, Some(answer.basis().to_string()), None)),
        Err(error) => {
            let status = if error.kind() == ErrorKind::Input { "error" } else { "limit" };
            Ok((status, py.None(), None, Some(error.message().into())))
        }
    };
    results.iter().map(outcome).collect()
}

/// Checks the rules and the question for rows like `row`, and returns the names that play no part.
#[pyfunction]
pub fn unused_names(
    recipe: Recipe,
    question: &str,
    names: Vec<String>,
    row: Vec<String>,
) -> PyResult<Vec<String>> {
    let heading =
        |(name, value): (&String, Value)| Heading { name: name.clone(), is_list: value.members().is_some() };
    let headings: Vec<Heading> = names.iter().zip(values(&row)?).map(heading).collect();
    let inputs = bind_columns(&recipe.game_or_raise()?, question, &headings).map_err(raised)?;
    Ok(names.into_iter().zip(inputs).filter(|(_, input)| input.is_none()).map(|(name, _)| name).collect())
}
