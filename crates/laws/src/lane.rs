//! One runner of the race: a numeration and a source of tables. It guesses, tests, and adds a digit.

use std::sync::Arc;

use pilewise_automata::{Alphabet, Dfa, Numeration};
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Arena, Obstacle, Result, TrackGame, find_flaw};

use crate::merge;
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
    /// The game to prove guesses in. Without it, a guess that lasts is a conjecture.
    pub(crate) game: Option<TrackGame>,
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
pub(crate) struct Table {
    pub(crate) trie: Trie,
    pub(crate) roots: Vec<Node>,
    source: Source,
}

struct Guess {
    dfa: Arc<Dfa>,
    /// How many digits the table had when it was made.
    digits: usize,
    /// Whether it has foretold a digit.
    has_lasted: bool,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Extend,
    Merge,
    Test,
}

pub(crate) struct Lane {
    pub(crate) alphabet: Alphabet,
    pub(crate) method: Method,
    pub(crate) spent: u64,
    pub(crate) table: Option<Table>,
    arena: Option<Arc<Arena>>,
    guess: Option<Guess>,
    next: Step,
}

impl Lane {
    pub(crate) fn new(alphabet: Alphabet, method: Method) -> Self {
        Self { alphabet, method, spent: 0, table: None, arena: None, guess: None, next: Step::Extend }
    }

    pub(crate) fn numeration(&self) -> Numeration {
        self.alphabet.numeration()
    }

    /// Works until it has spent `share` units in all, or `whole` while its guess outlasts a digit. The
    /// allowance of `budget` plays no part, so what happens depends on these two alone.
    pub(crate) fn run(
        &mut self,
        course: &Course,
        share: u64,
        whole: u64,
        budget: &Budget,
    ) -> Result<Option<Arc<Dfa>>> {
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
        self.guess.as_ref().is_some_and(|guess| guess.has_lasted)
    }

    fn step(&mut self, course: &Course, budget: &Budget) -> Result<Option<Arc<Dfa>>> {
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
                let stands = |guess: &Guess| merge::fits(&guess.dfa, &mut table.trie, &table.roots, budget);
                if self.guess.as_ref().map(stands).transpose()? != Some(true) {
                    let dfa = merge::guess(self.alphabet, &mut table.trie, &table.roots, budget)?;
                    self.guess = dfa.map(|dfa| Guess {
                        dfa: dfa.into(),
                        digits: table.roots.len() - 1,
                        has_lasted: false,
                    });
                } else if let Some(guess) = &mut self.guess {
                    guess.has_lasted = true;
                }
                self.next = Step::Test;
            }
            Step::Test => {
                // A test that runs out of work is tried again after one more digit, which may refute the guess.
                self.next = Step::Extend;
                let digits = table.roots.len() - 1;
                return self.test(course, digits, budget);
            }
        }
        Ok(None)
    }

    fn empty_table(&mut self, course: &Course, budget: &Budget) -> Result<Table> {
        let source = match (self.method, &course.game, &course.skew) {
            (Method::Sweep, _, Some(skew)) => Source::Sweep(
                Sweep::new(Arena::new(&skew.game, self.numeration(), budget)?.into(), budget)?.into(),
            ),
            (Method::Sweep, Some(game), _) => {
                Source::Sweep(Sweep::new(self.arena(game, budget)?, budget)?.into())
            }
            _ => Source::Search(Searched::new(course.board.clone()).into()),
        };
        Ok(Table { trie: Trie::new(self.alphabet.letters(), budget)?, roots: Vec::new(), source })
    }

    fn arena(&mut self, game: &TrackGame, budget: &Budget) -> Result<Arc<Arena>> {
        let arena = match self.arena.take() {
            Some(arena) => arena,
            None => Arena::new(game, self.numeration(), budget)?.into(),
        };
        Ok(self.arena.insert(arena).clone())
    }

    /// The guess on the game's own tracks, if it is proved or, with no game to prove it in, has lasted.
    fn test(&mut self, course: &Course, digits: usize, budget: &Budget) -> Result<Option<Arc<Dfa>>> {
        let Some(guess) = &self.guess else { return Ok(None) };
        let Some(game) = &course.game else {
            let side = self.numeration().places().nth(digits).expect("places never end");
            let is_tested = digits >= guess.digits + TESTED_DIGITS
                && side.pow(course.board.layout.piles().max(1) as u32) >= TESTED_POSITIONS.into();
            return Ok(is_tested.then(|| guess.dfa.clone()));
        };
        // A sweep's next digit is a far cheaper test than the verifier, and most wrong guesses fail it.
        if self.method == Method::Sweep && !guess.has_lasted {
            return Ok(None);
        }
        let lost = match (&course.skew, self.method) {
            (Some(skew), Method::Sweep) => skew.undo(guess.dfa.clone(), budget)?.into(),
            _ => guess.dfa.clone(),
        };
        if find_flaw(&*self.arena(game, budget)?, &lost, budget)?.is_none() {
            return Ok(Some(lost));
        }
        self.guess = None;
        Ok(None)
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
