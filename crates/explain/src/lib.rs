//! Internal to pilewise, with no stable API: a game explained as an editorial would, with its rules, small cases,
//! law, strategy and proof.
//!
//! It puts theorems into words, and takes its basis from them. What no checker has accepted is left out, or is called
//! a conjecture.

mod advice;
mod automaton;
mod classes;
mod computed;
mod draws;
mod editorial;
pub mod export;
mod finding;
mod general;
mod given;
mod grundy;
mod heaps;
mod numbers;
mod once;
mod page;
mod play;
mod print;
mod proof;
mod restate;
mod small_cases;
mod statement;
mod subject;
pub mod typeset;

use std::fmt;

pub use export::Language;
use export::{Model, Playbook, Smt};
use finding::NoLaw;
pub use general::Heaps;
use grundy::Grundy;
use page::Section;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Obstacle, optional};
use pilewise_rules::{Basis, Fault, Result};
use pilewise_solve::planner::{Planner, Quest};
use pilewise_solve::session::Session;
use pilewise_solve::{Error, Game, Method, Options, Solver};
use serde::Serialize;
use subject::Subject;

/// A step that may be out of reach, and that the explanation can do without.
type Step<T> = std::result::Result<T, Obstacle>;

/// Its `Display` is what `pilewise explain` prints, and it serializes to what `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    #[serde(serialize_with = "pilewise_solve::as_text")]
    basis: Basis,
    piles: Vec<String>,
    formula: Option<String>,
    given: Option<String>,
    value_formula: Option<String>,
    grundy_formula: Option<String>,
    conjecture: Option<String>,
    sections: Vec<Section>,
    /// The law as code can state it, or why there is none.
    #[serde(skip)]
    model: std::result::Result<Model, String>,
    #[serde(skip)]
    smt: std::result::Result<Smt, String>,
    #[serde(skip)]
    playbook: Option<Playbook>,
    #[serde(skip)]
    heaps: Heaps,
    /// What it was made from, for the exports that are worked out only on demand.
    #[serde(skip)]
    origin: Option<(Game, Options)>,
}

/// Explains the game on `heaps` heaps, or a row of that length.
pub fn explain(heaps: Heaps, session: &mut Session, budget: &Budget) -> Result<Explanation> {
    let count = if let Heaps::Fixed(count) = heaps { count } else { None };
    let by_classes = if heaps == Heaps::Any { for_any_heaps_by_classes(session, budget)? } else { None };
    let mut explanation =
        match by_classes.map_or_else(|| general::explain(heaps, session, budget), |it| Ok(Ok(it)))? {
            Ok(explanation) => explanation,
            Err(None) => for_fixed_numbers(count, session, budget)?,
            Err(Some(reason)) => {
                let mut explanation = for_fixed_numbers(count, session, budget)?;
                if heaps != Heaps::Any || !general::by_values_at_hand(&mut explanation, session) {
                    if session.method == Method::Law {
                        return Err(Fault::unknown(format!("no formula was found: {reason}")));
                    }
                    explanation.sections[0].say(general::apology(heaps, &reason, session));
                }
                explanation
            }
        };
    explanation.heaps = heaps;
    explanation.sections.retain(|section| !section.is_empty());
    Ok(explanation)
}

/// Where heaps split, this is all there is to say. Where they don't, a formula for rows may do better than a part of a table.
fn for_any_heaps_by_classes(session: &mut Session, budget: &Budget) -> Result<Option<Explanation>> {
    let (starter, method, is_fixed) =
        (session.starter, session.method, session.symbolic_family().game.open.is_empty());
    let may_have_formula = session.as_row().is_some();
    let planner = session.planner(&[], budget)?;
    if !is_fixed || !planner.has_classes() {
        return Ok(None);
    }
    let subject = Subject::new(planner.core().clone(), None, starter)?;
    let names = vec![general::list_name(subject.rules())];
    let shape = restate::Shape { piles: &names, is_any_number: true, symbols: &[], settings: &[] };
    let mut explanation = Explanation::new(names.clone(), restate::rules(&subject.core, starter, shape));
    let needs_proof = method == Method::Law || may_have_formula && !subject.core.splits();
    Ok(classes::write(&mut explanation, &subject, method, needs_proof, planner, budget)?
        .then_some(explanation))
}

fn for_fixed_numbers(heaps: Option<usize>, session: &mut Session, budget: &Budget) -> Result<Explanation> {
    let guess = session.guess;
    let (starter, method) = (session.starter, session.method);
    let planner = session.planner(&[], budget)?;
    let subject = Subject::new(planner.core().clone(), heaps, starter)?;
    let shape = restate::Shape { piles: subject.piles(), is_any_number: false, symbols: &[], settings: &[] };
    let mut explanation =
        Explanation::new(subject.piles().to_vec(), restate::rules(&subject.core, starter, shape));
    given::remark(&mut explanation.sections[0], &subject, budget)?;
    if subject.rules().goal.is_some() || subject.rules().is_scored() {
        let reason = "the game is played for a value, and no position is lost";
        explanation.model = Err(reason.into());
        explanation.smt = Err(reason.into());
        computed::best_values(&mut explanation, &subject, method, planner, budget)?;
    } else if subject.core.splits()
        && planner.has_classes()
        && classes::write(&mut explanation, &subject, method, method == Method::Law, planner, budget)?
    {
        return Ok(explanation);
    } else {
        outcomes(&mut explanation, &subject, method, guess, planner, budget)?;
        if method != Method::Search {
            classes::aside(&mut explanation, &subject, planner, budget)?;
            numbers::length(&mut explanation, &subject, planner, budget)?;
        }
    }
    if method == Method::Law && explanation.basis == Basis::Computed {
        return Err(Fault::unknown("no formula was found for the best value"));
    }
    if method == Method::Auto && explanation.basis != Basis::Proved {
        general::add_conjecture(&mut explanation, &subject, session, budget)?;
    }
    Ok(explanation)
}

/// Says who wins, by the first of these that serves: the values of heaps, those of parts, a law, or a table.
fn outcomes(
    explanation: &mut Explanation,
    subject: &Subject,
    method: Method,
    guess: bool,
    planner: &mut Planner,
    budget: &Budget,
) -> Result<()> {
    let by_values = match method {
        Method::Search => Err(NoLaw::NotSought),
        _ => finding::by_values(subject, planner, method, budget)?,
    };
    let (by_law, grundy) = match by_values {
        Ok(Some(finding)) => return editorial::write(explanation, subject, &finding, budget),
        Err(reason) => (Err(reason), None),
        Ok(None) if planner.has_drawn_endings() => {
            let law = planner.draw_law(
                subject.piles().len(),
                None,
                &finding::share(method, finding::LAW_WORK, budget),
            );
            match (within_limits(law)?.flatten(), planner.quests()) {
                (Some(law), _) if draws::write(explanation, subject, &law, budget)? => return Ok(()),
                (None, [Quest::Refused(reason), ..]) => (Err(NoLaw::refused(reason)), None),
                _ => (Err(NoLaw::NotYet("no automaton for every opening position turned up")), None),
            }
        }
        Ok(None) => {
            let grundy = Grundy::find(subject, planner, budget)?;
            // Proved values explain the game by themselves, so a law is then worth only a short search.
            let (method, work) = match grundy.as_ref().map(Grundy::basis) {
                Some(Basis::Proved) => (Method::Auto, finding::LAW_WORK / 8),
                _ => (method, finding::LAW_WORK),
            };
            (finding::by_law(subject, planner, method, work, budget)?, grundy)
        }
    };
    match (by_law, &grundy) {
        (Ok(finding), Some(grundy)) if grundy.is_the_point(subject) => {
            if finding.basis() == Basis::Proved {
                editorial::exports(explanation, subject, &finding, budget)?;
            }
            return grundy::write(explanation, subject, grundy, planner, budget);
        }
        (Err(_), Some(grundy)) if grundy.basis() == Basis::Proved => {
            return grundy::write(explanation, subject, grundy, planner, budget);
        }
        (Ok(finding), Some(grundy))
            if subject.rules().is_one_pile()
                && finding.has_few_lost_heaps()
                && grundy.basis() == Basis::Proved
                && finding.basis() == Basis::Proved =>
        {
            editorial::write(explanation, subject, &finding, budget)?;
            return grundy::headline(explanation, subject, grundy, planner, budget);
        }
        (Ok(finding), _) => editorial::write(explanation, subject, &finding, budget)?,
        (Err(reason), _) if method == Method::Law => return Err(Fault::unknown(reason.to_string())),
        (Err(reason), _) => {
            computed::outcomes(explanation, subject, &reason, method, guess, planner, budget)?
        }
    }
    grundy.map_or(Ok(()), |grundy| grundy::aside(explanation, subject, &grundy, planner, budget))
}

/// `None` where the work ran out. A mistake in the rules, at a position that is solved here, is an error.
fn within_limits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Fault::Stop(Stop::Work | Stop::Time | Stop::Memory) | Fault::Unknown(_)) => Ok(None),
        result => result.map(Some),
    }
}

/// A share of work with a count of its own, which leaves time to write down what was found.
fn allowance(budget: &Budget, units: u64) -> Budget {
    budget.apart().with_work(units).with_seconds(budget.seconds_left() * 0.6)
}

impl Explanation {
    fn new(piles: Vec<String>, rules: Section) -> Self {
        Self {
            basis: Basis::Computed,
            piles,
            formula: None,
            given: None,
            value_formula: None,
            grundy_formula: None,
            conjecture: None,
            sections: vec![rules],
            model: Err("no law was found that says who loses".into()),
            smt: Err("no law was proved that says who loses".into()),
            playbook: None,
            heaps: Heaps::Fixed(None),
            origin: None,
        }
    }

    /// Lets [`Self::code`] and [`Self::lean`] go back to the game.
    #[doc(hidden)]
    #[must_use]
    pub fn made_from(self, origin: (Game, Options)) -> Self {
        Self { origin: Some(origin), ..self }
    }

    #[doc(hidden)]
    pub fn heaps(&self) -> Heaps {
        self.heaps
    }

    fn on_demand<T>(&self, work: impl FnOnce(&mut Session, &Budget) -> Result<T>) -> Result<T, Error> {
        let (game, options) =
            self.origin.clone().ok_or_else(|| unavailable("export", "the game is not at hand"))?;
        Solver::new(game, options).run(work)
    }

    /// `Proved` with a law; `Computed` with only solved positions; `Conjectured` only where guessing is allowed.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The names that the formulas use for the piles.
    pub fn piles(&self) -> &[String] {
        &self.piles
    }

    /// A condition in the rule language that holds at just the opening positions that the starter loses, among
    /// those that [`Self::given`] allows.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    /// The Grundy value of an opening position, as an expression of its piles.
    pub fn grundy_formula(&self) -> Option<&str> {
        self.grundy_formula.as_deref()
    }

    /// The best value of a game with a goal or a score, or the length of play in any other, as an expression of its piles
    /// and params.
    pub fn value_formula(&self) -> Option<&str> {
        self.value_formula.as_deref()
    }

    /// As Markdown.
    pub fn markdown(&self) -> String {
        page::markdown(&self.sections)
    }

    /// As LaTeX, for the body of a document.
    pub fn latex(&self) -> String {
        page::latex(&self.sections)
    }

    /// A model solution: a function `lose` that takes the piles and then any params that are symbols, with `grundy`,
    /// `winning_move` and `best` where they are known. This looks for those laws, under the solver's options.
    pub fn code(&self, language: Language) -> Result<String, Error> {
        self.on_demand(|session, budget| export::code(self, language, session, budget))?
    }

    /// The proof of a linear formula for Lean 4, which needs no library.
    pub fn lean(&self) -> Result<String, Error> {
        self.on_demand(|session, budget| export::lean(self, session, budget))?
    }

    /// The proof of a linear formula in SMT-LIB. A solver answers `unsat` just if the formula is right.
    pub fn smt(&self) -> Result<String, Error> {
        self.smt.as_ref().map(Smt::text).map_err(|reason| unavailable("SMT-LIB proof", reason))
    }
}

fn unavailable(what: &str, reason: &str) -> Error {
    pilewise_solve::not_known(format!("there is no {what}, because {reason}"))
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&page::text(&self.sections))
    }
}
