//! Makes certificates of laws and periods, and checks them.

use std::fmt;

use pilewise_budget::Budget;
use pilewise_proof::{
    Obstacle, Recurrence, Verdict, law_certificate, period_certificate, values_certificate,
};
use pilewise_rules::{Basis, Diagnostic, Fault, Player, Result};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::Sources;
use crate::planner::{Effort, Planner};
use crate::{Error, Options, Solver};

impl Solver {
    /// A proof of the game's law for all sizes, as JSON that [`verify`] checks. `heaps` says how many heaps,
    /// or how long a row. Without it, a subtraction or octal game gets a proof of its period.
    pub fn certificate(&mut self, heaps: Option<usize>) -> Result<String, Error> {
        self.run(|session, budget| {
            let planner = session.planner(&[], budget)?;
            if heaps.is_none()
                && let Some(certificate) = of_period(planner, budget)?
            {
                return Ok(certificate);
            }
            let core = planner.core().clone();
            let numbers = heaps.or(core.rules.pile_count()).ok_or_else(|| {
                Diagnostic::new("a law is for rows of one length").help("give the length, as in `--heaps 3`")
            })?;
            core.rules.check_pile_count(numbers)?;
            if let Some(law) = planner.law(numbers, None, budget)? {
                return law_certificate(&law, budget);
            }
            let values =
                if planner.may_have_pattern() { planner.values(Effort::Thorough, budget)? } else { None };
            let certificate = values.map(|values| values_certificate(&values, budget)).transpose()?;
            certificate.flatten().ok_or_else(|| Fault::unknown("no law was found"))
        })
    }
}

/// `None` where the heap engines or the checker have no theorem for the game.
fn of_period(planner: &mut Planner, budget: &Budget) -> Result<Option<String>> {
    let core = planner.core().clone();
    let measure = match Recurrence::new(&core, budget) {
        Ok(recurrence) => recurrence.measure(),
        Err(Obstacle::Stop(stop)) => return Err(stop.into()),
        Err(_) => return Ok(None),
    };
    let period =
        planner.period_at_hand(measure, Player::First, budget)?.filter(|found| found.basis == Basis::Proved);
    period.map(|found| period_certificate(&core, measure, &found.value, budget)).transpose()
}

/// Whether a certificate holds. Its `Display` says what was proved, or where the proof fails.
#[derive(Clone, Debug)]
pub struct Verification(Verdict);

/// Checks a certificate from its own text, with no search. One that is malformed is an error of the kind
/// [`crate::ErrorKind::Input`]; one that is no proof is not an error.
pub fn verify(certificate: &[u8], options: &Options) -> Result<Verification, Error> {
    let budget = options.budget();
    // The limit on the size of rules is no limit on a certificate, so only a byte-order mark is forgiven.
    let text =
        std::str::from_utf8(certificate).map(|text| text.trim_start_matches('\u{feff}')).map_err(|_| {
            Fault::from(
                Diagnostic::new("this is not a valid certificate: it is not UTF-8 text")
                    .help("save it as UTF-8"),
            )
        });
    let verdict = text.and_then(|text| pilewise_proof::verify(text, &budget));
    verdict
        .map(Verification)
        .map_err(|fault| Error::from_fault(fault, Sources::default(), &budget, Vec::new()))
}

impl Verification {
    /// Whether the certificate proves its claim.
    pub fn holds(&self) -> bool {
        self.0.holds
    }

    /// What was proved, or where the proof fails, as a clause.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The rules that the certificate is about, as they were typed.
    pub fn rules(&self) -> &str {
        &self.0.rules
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict { holds, reason, rules, params } = &self.0;
        writeln!(f, "The certificate {}: {reason}.", if *holds { "holds" } else { "is no proof" })?;
        write!(f, "It is about these rules")?;
        if !params.is_empty() {
            write!(f, ", with {}", params.join(", "))?;
        }
        write!(f, ":")?;
        // A certificate comes from someone else, and its comments must not steer the terminal.
        let printable = |line: &str| line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        rules.lines().try_for_each(|line| write!(f, "\n  {}", printable(line)))
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(4))?;
        map.serialize_entry("holds", &self.0.holds)?;
        map.serialize_entry("reason", &self.0.reason)?;
        map.serialize_entry("rules", &self.0.rules)?;
        map.serialize_entry("params", &self.0.params)?;
        map.end()
    }
}
