//! Writes certificates.

use std::collections::BTreeMap;
use std::fmt::Write;

use pilewise_automata::{Linear, State, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Core, Fault, Measure, Result, Value};
use serde_json::Value as Json;

use super::format::{
    Automaton, AxisText, FORMAT, File, LawClaim, PeriodClaim, Recurrence, StretchText, Term, VERSION,
};
use super::read;
use crate::values::{Argument, Pattern, Stretch, Values};
use crate::{Axis, Law, Period};

/// The fields that say what a file is come first, and the long ones last.
const FIELD_ORDER: [&str; 12] = [
    "format",
    "version",
    "rules",
    "params",
    "law",
    "period",
    "grundy",
    "heaps",
    "chart",
    "numeration",
    "order",
    "automaton",
];

/// Fails for a conjecture.
pub fn law_certificate(law: &Law, budget: &Budget) -> Result<String> {
    let ending = law.ending.as_ref().ok_or_else(|| Fault::unknown("a conjecture has no certificate"))?;
    let (table, (a, b)) = (law.lost.table(), law.lost.numeration().recurrence());
    let (states, letters) = (0..table.states() as State, law.lost.alphabet().letters());
    let _lease = budget.lease(48 * table.states() as u64 * letters as u64)?;
    let axis = |axis: &Axis| match axis {
        Axis::UpFrom(least) => AxisText::UpFrom(least.to_string()),
        Axis::DownFrom(most) => AxisText::DownFrom(most.to_string()),
        Axis::Signed => AxisText::Signed,
    };
    let term = |term: &Linear| Term {
        weights: (0..law.chart.tracks()).map(|track| term.coefficient(Var(track)).to_string()).collect(),
        constant: term.constant().to_string(),
    };
    let claim = LawClaim {
        heaps: law.layout.piles(),
        chart: law.chart.axes.iter().map(axis).collect(),
        numeration: Recurrence { a, b },
        order: ending.order.ranks.iter().map(|rank| rank.terms.iter().map(term).collect()).collect(),
        automaton: Automaton {
            accepting: states.clone().filter(|&state| table.is_accepting(state)).collect(),
            transitions: states
                .map(|state| (0..letters).map(|letter| table.step(state, letter)).collect())
                .collect(),
        },
    };
    Ok(text(&File { law: Some(claim), ..file(&law.core, budget)? }))
}

pub fn period_certificate(core: &Core, measure: Measure, period: &Period, budget: &Budget) -> Result<String> {
    let claim = PeriodClaim {
        of: measure.into(),
        preperiod: period.preperiod.to_string(),
        period: period.period.to_string(),
    };
    Ok(text(&File { period: Some(claim), ..file(core, budget)? }))
}

/// `None` unless the values were proved by induction.
pub fn values_certificate(values: &Values, budget: &Budget) -> Result<Option<String>> {
    let (Argument::Induction(_), Pattern::Repeating(stretches)) = (&values.argument, &values.pattern) else {
        return Ok(None);
    };
    let written = |stretch: &Stretch| {
        let values = stretch.cycle.iter().map(|&value| value.try_into().ok()).collect::<Option<_>>()?;
        Some(StretchText { from: stretch.from.try_into().ok()?, values, rise: stretch.rise.try_into().ok()? })
    };
    let Some(claim) = stretches.iter().map(written).collect() else { return Ok(None) };
    Ok(Some(text(&File { grundy: Some(claim), ..file(&values.core, budget)? })))
}

fn file(core: &Core, budget: &Budget) -> Result<File> {
    let named = core.rules.params.iter().zip(&core.params);
    let params: BTreeMap<_, _> =
        named.map(|(param, value)| (param.name.to_string(), as_typed(value))).collect();
    let file = File {
        format: FORMAT.into(),
        version: VERSION,
        rules: core.rules.text.to_string(),
        params,
        law: None,
        period: None,
        grundy: None,
    };
    match read::core(&file, budget) {
        Ok(again) if again.params == core.params => Ok(file),
        Err(stop @ Fault::Stop(_)) => Err(stop),
        _ => Err(Fault::unknown("a param has a value that a certificate can't hold")),
    }
}

/// Lists print in square brackets, which the language does not read.
fn as_typed(value: &Value) -> String {
    match value.as_list() {
        Some([]) => "(list x for x in {})".into(),
        Some([only]) => format!("(list {} for x in {{0}})", as_typed(only)),
        Some(items) => format!("({})", items.iter().map(as_typed).collect::<Vec<_>>().join(", ")),
        None => value.to_string(),
    }
}

fn text(file: &File) -> String {
    let mut text = String::new();
    lay_out(&serde_json::to_value(file).expect("the format has only strings for keys"), 0, &mut text);
    text + "\n"
}

/// Indents as usual, but keeps a list of numbers on one line, so that a state is one line.
fn lay_out(json: &Json, depth: usize, text: &mut String) {
    let is_nested = |item: &Json| item.is_array() || item.is_object();
    let (brackets, entries): (_, Vec<(Option<&String>, _)>) = match json {
        Json::Array(items) if items.iter().any(is_nested) => {
            (['[', ']'], items.iter().map(|item| (None, item)).collect())
        }
        Json::Object(fields) if fields.values().any(is_nested) => {
            let mut entries: Vec<_> = fields.iter().map(|(key, value)| (Some(key), value)).collect();
            entries.sort_by_key(|(key, _)| {
                FIELD_ORDER.iter().position(|field| key.is_some_and(|key| key == field))
            });
            (['{', '}'], entries)
        }
        flat => return text.push_str(&flat.to_string()),
    };
    text.push(brackets[0]);
    for (index, (key, value)) in entries.into_iter().enumerate() {
        let key = key.map(|key| format!("{}: ", Json::from(key.as_str()))).unwrap_or_default();
        let _ = write!(text, "{}\n{}{key}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1));
        lay_out(value, depth + 1, text);
    }
    let _ = write!(text, "\n{}{}", "  ".repeat(depth), brackets[1]);
}
