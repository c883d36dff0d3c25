//! The JSON of a certificate, version 1. Numbers that can be large are decimal strings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) const FORMAT: &str = "pilewise certificate";
pub(super) const VERSION: u32 = 1;

/// What every version starts with, so that a later one is refused by name.
#[derive(Deserialize)]
pub(super) struct Header {
    pub format: String,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: String,
    pub version: u32,
    pub rules: String,
    pub params: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub law: Option<LawClaim>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<PeriodClaim>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grundy: Option<Vec<StretchText>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LawClaim {
    /// How many numbers make a position.
    pub heaps: usize,
    pub chart: Vec<AxisText>,
    pub numeration: Recurrence,
    /// Each rank is the greatest of its terms.
    pub order: Vec<Vec<Term>>,
    pub automaton: Automaton,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AxisText {
    UpFrom(String),
    DownFrom(String),
    Signed,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recurrence {
    pub a: u32,
    pub b: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    /// One for each track.
    pub weights: Vec<String>,
    pub constant: String,
}

/// It starts in state 0.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Automaton {
    pub accepting: Vec<u32>,
    /// For each state and letter, the next state.
    pub transitions: Vec<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PeriodClaim {
    pub of: Values,
    pub preperiod: String,
    pub period: String,
}

/// See [`crate::values::Stretch`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StretchText {
    pub from: u32,
    pub values: Vec<u32>,
    pub rise: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Values {
    Grundy,
    Outcomes,
}

impl From<pilewise_rules::Measure> for Values {
    fn from(measure: pilewise_rules::Measure) -> Self {
        if measure == pilewise_rules::Measure::Grundy { Self::Grundy } else { Self::Outcomes }
    }
}
