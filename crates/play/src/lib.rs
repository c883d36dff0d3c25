//! Internal to pilewise, with no stable API: a game in progress, between the user and a perfect opponent.

mod coach;
mod legal;
mod phrases;
mod pin;
mod referee;
#[cfg(test)]
mod tests;
mod typed;

use std::fmt;

use num_bigint::BigInt;
use pilewise_budget::Stop;
use pilewise_rules::{Basis, Diagnostic, Fault, Int, Player, Position, Result, Successor};
use pilewise_solve::{Error, Solver};

use self::coach::Coach;

/// Who makes the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opener {
    /// The user.
    User,
    /// The solver. In a one-player game this is an error.
    Solver,
}

/// When a lone number that is legal as a position, but not as an amount, is refused with a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caution {
    /// If it is at most twice the greatest legal amount.
    NearAmounts,
    Always,
}

/// Some of the user's legal moves.
pub struct Choices {
    /// Each in words, and as a text for [`Play::enter`].
    pub listed: Vec<(String, String)>,
    /// Whether there are known to be no others.
    pub is_all: bool,
}

/// A game against the solver, in which it is always the user's turn. A call that fails changes
/// nothing. Its `Display` is the present position.
pub struct Play {
    pub caution: Caution,
    solver: Solver,
    user: Player,
    basis: Basis,
    start: State,
    turns: Vec<Turn>,
    result: Option<String>,
}

#[derive(Clone)]
struct State {
    position: Position,
    /// Each player's points.
    totals: [Int; 2],
    /// How many moves were made.
    moves: usize,
}

struct Turn {
    next: Successor,
    after: State,
}

impl State {
    fn after(&self, next: &Successor) -> Self {
        let mut totals = self.totals.clone();
        totals[self.position.turn as usize] = self.total(self.position.turn) + &next.score;
        Self { position: next.position.clone(), totals, moves: self.moves + 1 }
    }

    fn total(&self, player: Player) -> &Int {
        &self.totals[player as usize]
    }
}

impl Play {
    /// Starts a game from these piles. Whoever opens takes the part of the game's starter.
    pub fn new(mut solver: Solver, piles: &[BigInt], opener: Opener) -> Result<Play, Error> {
        let numbers: Vec<Int> = piles.iter().map(Int::from).collect();
        let position = solver.run(|session, budget| {
            if opener == Opener::Solver && session.rules.goal.is_some() {
                let diagnostic = Diagnostic::new("a one-player game has no opponent who could start");
                return Err(diagnostic.help("make the first move yourself").into());
            }
            let starter = session.starter;
            let planner = session.planner(&[], budget)?;
            let start = planner.core().start(&numbers, &[], starter, budget)?;
            planner.follow_play(&start, budget).map(|()| start)
        })?;
        let user = if opener == Opener::User { position.turn } else { position.turn.other() };
        let start = State { position, totals: Default::default(), moves: 0 };
        let caution = Caution::NearAmounts;
        let mut play =
            Self { caution, solver, user, basis: Basis::Computed, start, turns: Vec::new(), result: None };
        play.advance(|coach, start| coach.check_solvable(start).map(|()| None))?;
        Ok(play)
    }

    /// Makes the user's move, and the solver's reply. A move is the new position (`3 5`, `to 6`),
    /// or the amount where that is clear (`4`, `take 2 from a and b`).
    pub fn enter(&mut self, text: &str) -> Result<(), Error> {
        self.check_goes_on()?;
        let caution = self.caution;
        self.advance(|coach, now| {
            referee::meant(coach.planner.core(), &now.position, text, caution, coach.budget).map(Some)
        })
    }

    /// The moves of both sides from the one with this index on, for [`Self::restore`].
    pub fn record(&mut self, first: usize) -> Result<Vec<String>, Error> {
        let turns = (first..self.turns.len())
            .map(|at| (self.before(at).position.clone(), self.turns[at].next.clone()));
        let turns = Vec::from_iter(turns);
        self.consult(|coach| {
            turns
                .iter()
                .map(|(from, next)| referee::as_typed(coach.planner.core(), from, next, coach.budget))
                .collect()
        })
    }

    /// Plays a record from the start, with the solver's replies as they were: among equal moves it might now choose others.
    pub fn restore(&mut self, record: &[String]) -> Result<(), Error> {
        let mut now = self.start.clone();
        let turns = self.consult(|coach| {
            let turn = |text: &String| {
                let next =
                    referee::meant(coach.planner.core(), &now.position, text, Caution::Always, coach.budget)?;
                now = now.after(&next);
                Ok(Turn { next, after: now.clone() })
            };
            record.iter().map(turn).collect()
        })?;
        let before = std::mem::replace(&mut self.turns, turns);
        self.advance(|_, _| Ok(None)).inspect_err(|_| self.turns = before)
    }

    /// Takes back the user's last move and the reply to it. False if the user has made none.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.last_users_turn() else { return false };
        self.turns.truncate(last);
        self.result = None;
        true
    }

    /// A best move, and what it leads to.
    pub fn hint(&mut self) -> Result<String, Error> {
        self.check_goes_on()?;
        let now = self.now().clone();
        self.consult(|coach| coach.hint(&now))
    }

    /// Judges a move that the user might make, or with `None` the last one made. Where it loses,
    /// this gives the reply that refutes it.
    pub fn why(&mut self, text: Option<&str>) -> Result<String, Error> {
        if let Some(text) = text {
            self.check_goes_on()?;
            let (now, caution) = (self.now().clone(), self.caution);
            return self.consult(|coach| {
                let next = referee::meant(coach.planner.core(), &now.position, text, caution, coach.budget)?;
                coach.judge(&now, &next)
            });
        }
        let last = self.last_users_turn().map(|at| (self.before(at).clone(), self.turns[at].next.clone()));
        self.consult(|coach| match &last {
            Some((before, next)) => coach.judge(before, next),
            None => Err(refusal("you have made no move yet", "name one to judge, as in `why take 1`")),
        })
    }

    /// Up to `most` of the user's legal moves, as far as `work` finds them.
    pub fn choices(&mut self, most: usize, work: u64) -> Result<Choices, Error> {
        let now = self.now().position.clone();
        self.consult(|coach| {
            let (core, budget, mut moves) = (coach.planner.core(), coach.budget, Vec::new());
            let is_all = match legal::sample_into(&mut moves, core, &now, most + 1, &budget.with_work(work)) {
                Err(Fault::Stop(Stop::Work)) => false,
                sampled => sampled.map(|()| moves.len() <= most)?,
            };
            let choice = |next: &Successor| {
                Ok((phrases::step(&core.rules, &now, next), referee::as_typed(core, &now, next, budget)?))
            };
            Ok(Choices { listed: moves.iter().take(most).map(choice).collect::<Result<_>>()?, is_all })
        })
    }

    /// The moves so far, each as a sentence.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = String> {
        let sentence = |(at, turn): (usize, &Turn)| {
            let from = &self.before(at).position;
            let mover = if from.turn == self.user { "You" } else { "I" };
            format!("{mover} {}.", phrases::step(self.solver.rules(), from, &turn.next))
        };
        self.turns.iter().enumerate().map(sentence)
    }

    /// The present piles.
    pub fn piles(&self) -> Vec<BigInt> {
        self.now().position.piles().map(Int::to_big).collect()
    }

    /// A name for each of the present piles, which [`Self::enter`] reads.
    pub fn pile_names(&self) -> Vec<String> {
        phrases::pile_names(self.solver.rules(), &self.now().position)
    }

    /// How the game came out, once it is over.
    pub fn result(&self) -> Option<&str> {
        self.result.as_deref()
    }

    /// What the solver's moves and advice so far rest on.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Makes the move that `choose` gives, if any, and then lets the solver move.
    fn advance(
        &mut self,
        choose: impl FnOnce(&mut Coach, &State) -> Result<Option<Successor>>,
    ) -> Result<(), Error> {
        let (start, mut now, mut turns) = (self.start.clone(), self.now().clone(), Vec::new());
        self.result = self.consult(|coach| {
            let mut make = |next: Option<Successor>, now: &mut State| {
                turns.extend(next.map(|next| {
                    *now = now.after(&next);
                    Turn { next, after: now.clone() }
                }));
            };
            make(choose(coach, &now)?, &mut now);
            if now.position.turn != coach.user {
                make(coach.best_move(&now.position)?, &mut now);
            }
            let goes_on = !legal::sample(coach.planner.core(), &now.position, 1, coach.budget)?.is_empty();
            if goes_on { Ok(None) } else { coach.result(&start, &now).map(Some) }
        })?;
        self.turns.extend(turns);
        Ok(())
    }

    fn consult<T>(&mut self, work: impl FnOnce(&mut Coach) -> Result<T>) -> Result<T, Error> {
        let (user, basis) = (self.user, &mut self.basis);
        self.solver.run(|session, budget| {
            work(&mut Coach { planner: session.planner(&[], budget)?, budget, user, basis })
        })
    }

    fn check_goes_on(&mut self) -> Result<(), Error> {
        match self.result {
            Some(_) => self.consult(|_| Err(refusal("the game is over", "`undo` takes back your last move"))),
            None => Ok(()),
        }
    }

    /// The state before the move with this index.
    fn before(&self, turn: usize) -> &State {
        turn.checked_sub(1).map_or(&self.start, |previous| &self.turns[previous].after)
    }

    fn now(&self) -> &State {
        self.before(self.turns.len())
    }

    fn last_users_turn(&self) -> Option<usize> {
        (0..self.turns.len()).rfind(|&at| self.before(at).position.turn == self.user)
    }
}

fn refusal(message: &str, help: &str) -> Fault {
    Diagnostic::new(message).help(help).into()
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, now) = (self.solver.rules(), self.now());
        f.write_str(&phrases::position(rules, &now.position))?;
        if rules.is_scored() {
            write!(f, "; you have {} and I have {}", now.total(self.user), now.total(self.user.other()))?;
        } else if rules.lines.iter().any(|line| line.score.is_some()) {
            write!(f, "; score {}", now.total(self.user))?;
        }
        if rules.tells_players_apart() {
            write!(f, "; you are {}", pilewise_solve::words::player(rules, self.user))?;
        }
        Ok(())
    }
}
