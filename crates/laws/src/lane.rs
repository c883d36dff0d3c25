//! One runner of the race: a numeration and a source of tables. It guesses, tests, and adds a digit.

use std::sync::Arc;

use num_traits::ToPrimitive;
use pilewise_automata::Alphabet;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Arena, Claim, Domain, Ending, Law, Obstacle, Result, Stage, Theorem, Verifier};

use crate::least_sample_side;
use crate::merge::{Draft, draft};
use crate::searched::{Board, Searched};
use crate::skew::Skew;
use crate::sweep::Sweep;
use crate::trie::{Node, Trie};

/// The longest table, in digits. The sweep recurses this deep.
const MOST_DIGITS: usize = 400;
/// A step that can't be resumed may overdraw by this factor, so that little is lost by starting it again.
const OVERDRAFT: u64 = 3;
/// A conjecture must hold for this many digits beyond those it was learnt from, on this many positions.
const TESTED_DIGITS: usize = 2;
const TESTED_POSITIONS: u32 = 1 << 15;

/// What all lanes share.
pub(crate) struct Course {
    pub(crate) board: Board,
    /// The proof that play ends. Without it, a guess that lasts is a conjecture.
    pub(crate) ending: Option<Theorem<Ending>>,
    /// The coordinates to sweep in, where the game's own tracks can rise.
    pub(crate) skew: Option<Skew>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Sweep,
    Search,
}

enum Source {
    Sweep(Box<Sweep>),
    Search(Box<Searched>),
}

/// The lost positions of a box, with `roots[m]` for those of m digits.
struct Table {
    trie: Trie,
    roots: Vec<Node>,
    source: Source,
}

struct Guess {
    draft: Draft,
    /// How many more digits have given the same draft.
    age: usize,
    is_refuted: bool,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Extend,
    Merge,
    Test,
}

pub(crate) struct Lane {
    alphabet: Alphabet,
    method: Method,
    pub(crate) spent: u64,
    table: Option<Table>,
    verifier: Option<Verifier>,
    guess: Option<Guess>,
    next: Step,
}

impl Lane {
    pub(crate) fn new(alphabet: Alphabet, method: Method) -> Self {
        Self { alphabet, method, spent: 0, table: None, verifier: None, guess: None, next: Step::Extend }
    }

    /// How many digits its table has.
    pub(crate) fn digits(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.roots.len().saturating_sub(1))
    }

    /// Works until it has spent `share` units in all, or `whole` while its guess outlasts a digit. The
    /// allowance of `budget` plays no part, so what happens depends on these two alone.
    pub(crate) fn run(
        &mut self,
        course: &Course,
        share: u64,
        whole: u64,
        budget: &Budget,
    ) -> Result<Option<Claim<Law>>> {
        loop {
            let target = if self.is_promising() { whole } else { share };
            if self.spent >= target {
                return Ok(None);
            }
            let resumes =
                matches!(self.next, Step::Extend) && self.table.is_some() && self.method == Method::Sweep;
            let allowance = if resumes { target - self.spent } else { target.saturating_mul(OVERDRAFT) };
            let budget = budget.apart().with_threads(1).with_work(allowance);
            let result = self.step(course, &budget);
            self.spent += budget.spent() + 1;
            match result {
                Ok(None) => {}
                // Work that is refused before it starts spends nothing.
                Err(Obstacle::Stop(Stop::Work)) => self.spent = self.spent.max(target),
                other => return other,
            }
        }
    }

    fn is_promising(&self) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.age > 0 && !guess.is_refuted)
    }

    fn step(&mut self, course: &Course, budget: &Budget) -> Result<Option<Claim<Law>>> {
        let Some(table) = &mut self.table else {
            self.table = Some(self.empty_table(course, budget)?);
            return Ok(None);
        };
        match self.next {
            Step::Extend => {
                table.extend(self.alphabet, budget)?;
                self.next = Step::Merge;
            }
            Step::Merge => {
                self.guess = match (draft(&table.trie, &table.roots, budget)?, self.guess.take()) {
                    (Some(draft), Some(old)) if draft == old.draft => Some(Guess { age: old.age + 1, ..old }),
                    (draft, _) => draft.map(|draft| Guess { draft, age: 0, is_refuted: false }),
                };
                self.next = Step::Test;
            }
            Step::Test => {
                // A test that runs out of work is tried again after one more digit, which may refute the guess.
                self.next = Step::Extend;
                if self.is_ripe(course) {
                    let lost = self.test(course, budget)?;
                    self.guess.iter_mut().for_each(|guess| guess.is_refuted = lost.is_none());
                    return Ok(lost);
                }
            }
        }
        Ok(None)
    }

    fn empty_table(&mut self, course: &Course, budget: &Budget) -> Result<Table> {
        let source = match (self.method, &course.ending, &course.skew) {
            (Method::Sweep, _, Some(skew)) => Source::Sweep(
                Sweep::new(Arena::new(&skew.game, self.alphabet.numeration(), budget)?.into(), budget)?
                    .into(),
            ),
            (Method::Sweep, Some(ending), _) => {
                Source::Sweep(Sweep::new(self.verifier(ending, budget)?.arena().clone(), budget)?.into())
            }
            _ => Source::Search(Searched::new(course.board.clone()).into()),
        };
        Ok(Table { trie: Trie::new(self.alphabet.letters(), budget)?, roots: Vec::new(), source })
    }

    fn verifier(&mut self, ending: &Theorem<Ending>, budget: &Budget) -> Result<&Verifier> {
        Ok(match &mut self.verifier {
            Some(verifier) => verifier,
            none => none.insert(Verifier::new(ending, self.alphabet.numeration(), budget)?),
        })
    }

    /// Whether the guess has lasted long enough to be tested.
    fn is_ripe(&self, course: &Course) -> bool {
        let Some(Guess { age, is_refuted: false, .. }) = self.guess else { return false };
        if course.ending.is_some() {
            // A sweep's next digit is a far cheaper test than the verifier, and most wrong guesses fail it.
            return age > 0 || self.method == Method::Search;
        }
        let side = self.alphabet.numeration().places().nth(self.digits()).expect("places never end");
        let is_past_constants =
            side.to_f64().is_some_and(|side| side >= least_sample_side(&course.board.core));
        age >= TESTED_DIGITS
            && is_past_constants
            && side.pow(course.board.layout.piles().max(1) as u32) >= TESTED_POSITIONS.into()
    }

    /// The guess on the game's own tracks, if it fits the table and, where there is a game, is proved in it.
    fn test(&mut self, course: &Course, budget: &Budget) -> Result<Option<Claim<Law>>> {
        let (Some(guess), Some(table)) = (&self.guess, &mut self.table) else { return Ok(None) };
        let Some(dfa) = guess.draft.finish(self.alphabet, &mut table.trie, &table.roots, budget)? else {
            return Ok(None);
        };
        let lost = Arc::new(match (&course.skew, self.method) {
            (Some(skew), Method::Sweep) => skew.undo(dfa.into(), budget)?,
            _ => dfa,
        });
        if let Some(ending) = &course.ending {
            return Ok(self.verifier(ending, budget)?.check(lost, budget)?.ok().map(Into::into));
        }
        let Board { core, layout, chart } = course.board.clone();
        let stage = if core.openings.is_empty() && core.rules.once().is_none() {
            Stage::InPlay
        } else {
            Stage::Opening
        };
        let domain = Domain { piles: Some(layout.piles()), turn: None, stage };
        Ok(Some(Claim::conjecture(Law { core, layout, chart, lost, ending: None }, domain)))
    }
}

impl Table {
    fn extend(&mut self, alphabet: Alphabet, budget: &Budget) -> Result<()> {
        let length = self.roots.len();
        if length > MOST_DIGITS {
            return Err(Obstacle::out_of_reach("no automaton fits the lost positions"));
        }
        self.roots.push(match &mut self.source {
            Source::Sweep(sweep) => sweep.lost(length, &mut self.trie, budget)?,
            Source::Search(searched) => searched.lost(alphabet, length, &mut self.trie, budget)?,
        });
        Ok(())
    }
}
