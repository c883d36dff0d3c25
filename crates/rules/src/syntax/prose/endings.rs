//! Who wins, in words.

use super::quantity::STONE;
use super::words::Words;
use super::{Premise, Reading};

const WHOEVER: &[&str] = &["whoever", "the|a? first? player|one|person who|that|to?"];
const MOVES_LAST: &[&str] = &["move|moves|play|plays last", "make|makes|making the last|final move"];
const LAST_MOVER: &[&str] = &["the? last player|one|person to move|play", "the? last player|mover|move"];
const IS_STUCK: &[&str] = &[
    "cannot move|play",
    "cannot make a move",
    "can ' t move|play",
    "can not move|play",
    "is? unable to move|play",
    "has|with no legal|valid? move|moves left?",
];
const TAKES_THE_LAST: &str =
    "take|takes|taking|remove|removes|removing|pick|picks|picking up? the last|final";

/// Whom a sentence is about.
#[derive(PartialEq)]
enum Subject {
    LastMover,
    LastStoneTaker,
    StuckPlayer,
}

impl Words<'_> {
    pub fn ending(&mut self) -> Option<Reading> {
        if self.eat("misere|misère play|rules|game|convention?") {
            return self.is_done().then(|| Reading::plain("last loses"));
        }
        if self.eat("normal play|rules|game|convention?") {
            return self.is_done().then(|| Reading::plain("last wins"));
        }
        let subject = self.subject()?;
        let wins = self.eat_any(&["wins", "is the winner"]);
        (wins || self.eat_any(&["loses", "is the loser"])).then_some(())?;
        self.eat("the game");
        let line = if wins == (subject == Subject::StuckPlayer) { "last loses" } else { "last wins" };
        let premise = (subject == Subject::LastStoneTaker).then_some(Premise::PlayEndsEmpty);
        self.is_done().then(|| Reading { premise, ..Reading::plain(line) })
    }

    fn subject(&mut self) -> Option<Subject> {
        if self.eat_any(LAST_MOVER) {
            return Some(Subject::LastMover);
        }
        self.eat_any(WHOEVER);
        if self.eat_any(MOVES_LAST) {
            Some(Subject::LastMover)
        } else if self.eat_any(IS_STUCK) {
            Some(Subject::StuckPlayer)
        } else {
            self.expect(TAKES_THE_LAST).and(self.expect(STONE)).and(Some(Subject::LastStoneTaker))
        }
    }
}
