//! `pilewise play`.

use std::io::{self, BufRead, IsTerminal, Read};

use pilewise::{ErrorKind, Opener, Play, Solver};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::context::Context;
use crate::flags::{GameArgs, SolverArgs};
use crate::status::{Failure, Result, Status};
use crate::{console, flags};

const HELP: &str = "\
Type a move as the piles that it leaves (`3 5`, `to 6`), or as the amount (`4`, `take 2 from a and b`).
  hint       a best move
  why        whether your last move was good, and the reply that refutes it
  why MOVE   the same for a move that you have not made
  moves      the legal moves
  undo       take back your last move
  quit       stop";
const MOST_MOVES_LISTED: usize = 30;
const LONGEST_LINE: u64 = 1 << 20;

/// Play against a perfect opponent
#[derive(clap::Args)]
#[command(after_help = format!("{HELP}\n\nExample:\n  pilewise play wythoff 10 15"))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,

    /// The size of each pile, such as 21 or 10^18
    #[arg(value_name = "NUMBER", required = true, allow_negative_numbers = true)]
    piles: Vec<String>,

    /// Move second: the solver starts
    #[arg(long)]
    second: bool,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result {
        let solver = Solver::new(self.game.load()?, context.options(&self.solver));
        let opener = if self.second { Opener::Solver } else { Opener::User };
        let mut play = solver.play(&flags::position(&self.piles)?, opener)?;
        let mut editor =
            io::stdin().is_terminal().then(DefaultEditor::new).transpose().map_err(unreadable)?;
        if editor.is_some() {
            console::print("Type a move, or `hint`, `why`, `undo`, `help` or `quit`.")?;
        }
        tell_moves(&play, 0)?;
        let mut status = Status::Answered;
        loop {
            let prompt =
                if play.result().is_some() { "why, undo or quit> ".into() } else { format!("{play}> ") };
            let Some(line) = context.watch.rest(|| read(editor.as_mut(), &prompt))? else { break };
            match obey(&mut play, line.trim())? {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error.into()),
                Err(error) => {
                    console::tell(&error);
                    // An illegal move costs nothing, but one that the solver can't answer is a failure.
                    if error.kind() == ErrorKind::Limit {
                        status = Status::NotAnswered;
                    }
                }
            }
        }
        console::tell_basis(play.basis());
        Ok(status)
    }
}

/// The inner result is the solver's, and says whether to go on.
fn obey(play: &mut Play, line: &str) -> io::Result<std::result::Result<bool, pilewise::Error>> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let said = match (word.to_lowercase().as_str(), rest) {
        ("", _) => return Ok(Ok(true)),
        ("quit" | "exit" | "q", "") => return Ok(Ok(false)),
        ("help" | "?", "") => Ok(HELP.into()),
        ("hint", "") => play.hint(),
        ("why", _) => play.why(Some(rest).filter(|rest| !rest.is_empty())),
        ("moves", "") => legal_moves(play),
        ("undo", "") => Ok(if play.undo() { "Taken back." } else { "You have no move to take back." }.into()),
        _ => {
            let told = play.moves().len();
            return match play.enter(line) {
                Ok(()) => tell_moves(play, told).map(|()| Ok(true)),
                Err(error) => Ok(Err(error)),
            };
        }
    };
    match said {
        Ok(text) => console::print(text).map(|()| Ok(true)),
        Err(error) => Ok(Err(error)),
    }
}

fn legal_moves(play: &mut Play) -> std::result::Result<String, pilewise::Error> {
    let choices = play.choices(MOST_MOVES_LISTED, u64::MAX)?;
    let mut lines: Vec<String> = choices.listed.into_iter().map(|(words, _)| words).collect();
    lines.extend((!choices.is_all).then(|| "and more".into()));
    Ok(if lines.is_empty() { "There are none.".into() } else { lines.join("\n") })
}

fn tell_moves(play: &Play, told: usize) -> io::Result<()> {
    play.moves().skip(told).try_for_each(console::print)?;
    play.result().map_or(Ok(()), console::print)
}

/// `None` at the end of the input. Piped lines are echoed, so that the output reads as a game.
fn read(editor: Option<&mut DefaultEditor>, prompt: &str) -> Result<Option<String>> {
    let Some(editor) = editor else {
        let mut bytes = Vec::new();
        let length =
            io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(unreadable)?;
        if length as u64 == LONGEST_LINE {
            return Err(Failure::input("a line is over the limit of 1 MiB", "give one move a line"));
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_string();
        if length > 0 {
            console::print(format_args!("{prompt}{line}"))?;
        }
        return Ok((length > 0).then_some(line));
    };
    match editor.readline(prompt) {
        Ok(line) => editor.add_history_entry(&line).map(|_| Some(line)).map_err(unreadable),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Failure { status: Status::Interrupted, message: None }),
        Err(error) => Err(unreadable(error)),
    }
}

fn unreadable(error: impl std::fmt::Display) -> Failure {
    Failure::input(format!("can't read the input: {error}"), "type the moves, or pipe them in one a line")
}
