//! Reads a statement in a textbook's words, only to say how it should be typed.
//!
//! Every word must be accounted for, and words that could mean two things get no reading.

mod amounts;
mod bounds;
mod endings;
mod quantity;
mod words;

use std::ops::Range;

use self::words::{Names, Words};
use super::lexer::ends_line;

/// No sentence of a rule is longer than this many bytes.
const LONGEST: usize = 400;

/// A statement in the language.
pub(crate) struct Reading {
    pub line: String,
    pub premise: Option<Premise>,
    /// What the words left open.
    pub remark: Option<String>,
}

/// What the other statements must be like for a line to mean what its words say.
#[derive(Clone, Copy)]
pub(crate) enum Premise {
    /// No other move has to set the line's memory.
    OnlyMove,
    /// The last move is the one that takes the last stone.
    PlayEndsEmpty,
}

impl Reading {
    fn plain(line: &str) -> Self {
        Self { line: line.into(), premise: None, remark: None }
    }
}

/// The places of the statements, with no comments and no space around them.
fn statements(text: &str) -> impl Iterator<Item = Range<usize>> {
    let uncommented = text.split(ends_line).filter_map(|line| line.split('#').next());
    uncommented.flat_map(|line| line.split([';', '；'])).map(str::trim).map(|statement| {
        let start = statement.as_ptr().addr() - text.as_ptr().addr();
        start..start + statement.len()
    })
}

/// The place of the statement that the byte `at` is in, and its reading.
pub(crate) fn read_statement(text: &str, at: usize) -> Option<(Range<usize>, Reading)> {
    let place = statements(text).find(|place| place.start <= at && at <= place.end)?;
    let typed = Some(&text[place.clone()]).filter(|typed| typed.len() <= LONGEST)?;
    let sentence = typed.strip_suffix(['.', '!']).filter(|rest| !rest.ends_with('.')).unwrap_or(typed);
    let (names, all) = (Names::of(statements(text).map(|place| &text[place])), words::split(sentence));
    let mut words = Words::new(sentence, &all, &names);
    let reading = words.attempt(Words::ending).or_else(|| words.a_move())?;
    Some((place, reading))
}

impl Words<'_> {
    fn a_move(&mut self) -> Option<Reading> {
        let player = self.attempt(|words| words.next_if(|_| true).filter(|_| words.eat(":")));
        self.eat("on|in? each|every|a|your|their turn|move ,?");
        self.eat_any(&["players take turns to", "each|a|the player", "players|you"]);
        self.eat("may|can|must");
        let mut reading = self.attempt(Self::split).or_else(|| self.take_or_add())?;
        if let Some(player) = player {
            reading.premise.is_none().then_some(())?;
            reading.line = format!("{}: {}", player.typed, reading.line);
        }
        Some(reading)
    }

    fn split(&mut self) -> Option<Reading> {
        self.expect("split|splits|divide|divides|break|breaks")?;
        self.eat("a|the|any|one pile|heap");
        self.expect("in|into two|2 smaller?")?;
        self.eat_any(&["nonempty", "non - empty"]);
        let is_unequal = self.eat("unequal");
        self.eat("piles|heaps|parts");
        let is_unequal = is_unequal || self.eat("of different|unequal size|sizes");
        self.is_done().then(|| Reading::plain(if is_unequal { "split unequal" } else { "split" }))
    }
}
