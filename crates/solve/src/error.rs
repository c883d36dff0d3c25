//! Errors as users see them.

use std::ops::Range;

use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Diagnostic, Fault, Fix, Level, Origin};

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, the question or some other input is wrong.
    Input,
    /// A limit was reached, or no method applies.
    Limit,
    /// The [`crate::Host`] asked to stop.
    Interrupted,
}

/// Its `Display` is the whole message: the place in the text, and the way to mend it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.rendered)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    is_out_of_memory: bool,
    diagnostic: Diagnostic,
    notes: Vec<Note>,
    rendered: String,
}

/// Something that was tried on the way to no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub text: String,
    /// A flag that may help. It is kept apart for the front ends that have no flags.
    pub advice: Option<&'static str>,
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, advice: None }
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

/// The texts that spans point into, each with the name to show for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sources<'a> {
    pub rules: (&'a str, &'a str),
    pub question: (&'a str, &'a str),
}

impl Sources<'_> {
    pub fn render(&self, level: Level, diagnostic: &Diagnostic) -> String {
        let in_question = diagnostic.span.is_some_and(|span| span.origin == Origin::Question);
        let (name, text) = if in_question { self.question } else { self.rules };
        diagnostic.render(level, name, text)
    }
}

impl Error {
    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.diagnostic.message
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.diagnostic.help.as_deref()
    }

    /// An edit of the rules that mends it, where one is sure to mean what was typed.
    ///
    /// ```
    /// # use pilewise_solve::Game;
    /// let mut rules = String::from("take a prime; last loses");
    /// let error = Game::parse(&rules).unwrap_err();
    /// let fix = error.fix().unwrap();
    /// rules.replace_range(fix.place.clone(), &fix.replacement);
    /// assert_eq!(rules, "take primes; last loses");
    /// ```
    pub fn fix(&self) -> Option<&Fix> {
        self.0.diagnostic.fix.as_ref()
    }

    /// What was tried, without the advice on flags.
    #[doc(hidden)]
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(|note| note.text.as_str())
    }

    /// The bytes of the rules that it points at, if it points into them.
    pub fn place_in_rules(&self) -> Option<Range<usize>> {
        self.place(Origin::Rules)
    }

    /// The bytes of the question that it points at, if it points into it.
    pub fn place_in_question(&self) -> Option<Range<usize>> {
        self.place(Origin::Question)
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.0.is_out_of_memory
    }

    fn place(&self, origin: Origin) -> Option<Range<usize>> {
        let span = self.0.diagnostic.span.filter(|span| span.origin == origin)?;
        Some(span.start as usize..span.end as usize)
    }

    pub(crate) fn input(diagnostic: Diagnostic, sources: Sources) -> Self {
        let rendered = sources.render(Level::Error, &diagnostic);
        Self(Box::new(Details {
            kind: ErrorKind::Input,
            is_out_of_memory: false,
            diagnostic,
            notes: Vec::new(),
            rendered,
        }))
    }

    /// `notes` say what was tried.
    pub(crate) fn from_fault(fault: Fault, sources: Sources, budget: &Budget, mut notes: Vec<Note>) -> Self {
        let limits = budget.limits();
        let is_out_of_memory = fault == Stop::Memory.into();
        let (kind, diagnostic) = match fault {
            Fault::Input(diagnostic) => return Self::input(*diagnostic, sources),
            Fault::Unknown(why) => {
                (ErrorKind::Limit, Diagnostic { message: format!("not known: {}", why.message), ..*why })
            }
            Fault::Stop(Stop::Interrupted) => (ErrorKind::Interrupted, Diagnostic::new("interrupted")),
            Fault::Stop(Stop::Memory) => {
                let message =
                    format!("not known: this needs more memory than the limit of {}", size(limits.bytes));
                (ErrorKind::Limit, Diagnostic::new(message).help("raise the limit with --memory"))
            }
            Fault::Stop(Stop::Time | Stop::Work) => (
                ErrorKind::Limit,
                match limits.seconds {
                    Some(seconds) => Diagnostic::new(format!(
                        "not known: this needs more time than the limit of {seconds} s"
                    ))
                    .help("raise the limit with --timeout, or lift it with --timeout none"),
                    None => Diagnostic::new("not known: this is more work than can ever be done")
                        .help("ask about less"),
                },
            ),
        };
        if let Some(progress) = budget.last_progress() {
            let of_total = progress
                .total
                .filter(|total| *total > progress.done)
                .map(|total| format!(" of {total}"))
                .unwrap_or_default();
            notes.push(format!("got as far as {}{of_total} {}", progress.done, progress.task).into());
        }
        let mut rendered = format!("error: {}", diagnostic.message);
        rendered.extend(notes.iter().map(|note| format!("\n  = note: {note}")));
        rendered.extend(diagnostic.help.iter().map(|help| format!("\n  = help: {help}")));
        Self(Box::new(Details { kind, is_out_of_memory, diagnostic, notes, rendered }))
    }
}

/// The error for what no limit stands in the way of.
pub fn not_known(reason: String) -> Error {
    let budget = crate::options::reading_budget();
    Error::from_fault(Fault::unknown(reason), Sources::default(), &budget, Vec::new())
}

fn size(bytes: u64) -> String {
    let unit = [(30, 'G'), (20, 'M'), (10, 'K')]
        .into_iter()
        .find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift);
    unit.map_or_else(|| format!("{bytes} bytes"), |(shift, letter)| format!("{}{letter}", bytes >> shift))
}
