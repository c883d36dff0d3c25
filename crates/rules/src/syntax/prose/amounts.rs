//! A `take` or an `add` in words.

use super::bounds::{Bounds, Most, Setting};
use super::words::Words;
use super::{Premise, Reading};

const NAMED_SETS: &[(&str, &str)] = &[
    ("odd", "1.. by 2"),
    ("even", "2.. by 2"),
    ("prime|primes", "primes"),
    ("perfect? square|squares", "squares"),
    ("fibonacci", "fibonacci"),
];
const NUMBER: &str = "number|numbers|amount|amounts|quantity";
const ANY_PILE: &[&str] = &["any? one? of the piles|heaps", "the|a|any|either? one|single? pile|heap"];
const THE_SAME: &str = "the|an|any same|equal";
const CLAUSES: &str = "from|to|once|may|for|if|where|score";

/// One item of the list of amounts.
enum Choice {
    One(String),
    /// Every number within the bounds.
    Stretch(Bounds),
    /// The members of a set that lie within the bounds.
    Members {
        set: String,
        bounds: Option<Bounds>,
    },
}

/// A move with its parts in the language.
struct Sentence<'a> {
    verb: &'static str,
    choices: Vec<Choice>,
    /// `from a`, or nothing. It starts with a space.
    piles: String,
    /// The clauses that were typed in the language.
    clauses: &'a str,
}

impl Choice {
    /// Whether "or 3" after it could go on with its last number, as in "powers of 2 or 3".
    fn is_open(&self) -> bool {
        match self {
            Self::One(_) => false,
            Self::Stretch(_) => true,
            Self::Members { set, bounds } => {
                bounds.is_some() || NAMED_SETS.iter().all(|(_, named)| named != set)
            }
        }
    }

    /// `None` if it needs a line of its own.
    fn as_item(&self) -> Option<String> {
        match self {
            Self::One(item) | Self::Members { set: item, bounds: None } => Some(item.clone()),
            Self::Stretch(Bounds { least, most }) => {
                let most = match most {
                    Some(Most::Previous(_)) => return None,
                    Some(Most::Amount(most)) => most,
                    None => "",
                };
                Some(format!("{}..{most}", least.as_deref().unwrap_or("1")))
            }
            Self::Members { .. } => None,
        }
    }
}

impl<'a> Words<'a> {
    pub fn take_or_add(&mut self) -> Option<Reading> {
        let sentence = self.sentence()?;
        let Sentence { verb, choices, piles, clauses } = &sentence;
        let Some(mut items) = choices.iter().map(Choice::as_item).collect::<Option<Vec<_>>>() else {
            return self.with_bound_amount(&sentence);
        };
        let last = items.pop()?;
        let items = if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) };
        Some(Reading::plain(format!("{verb} {items}{piles} {clauses}").trim_end()))
    }

    /// The lines for a choice that is no set of the language.
    fn with_bound_amount(&self, Sentence { verb, choices, piles, clauses }: &Sentence) -> Option<Reading> {
        let k = self.names.unused("k");
        match (choices.as_slice(), self.names.piles.as_slice()) {
            _ if !clauses.is_empty() => None,
            ([Choice::Members { set, bounds: Some(Bounds { least, most }) }], _) => {
                let most = match most {
                    Some(Most::Previous(_)) => return None,
                    Some(Most::Amount(most)) => format!(" <= {most}"),
                    None => String::new(),
                };
                let least = least.as_ref().map(|least| format!("{least} <= ")).unwrap_or_default();
                Some(Reading::plain(&format!("{verb} {k}{piles} for {k} in {set} if {least}{k}{most}")))
            }
            ([Choice::Stretch(Bounds { least, most: Some(Most::Previous(factor)) })], [n])
                if *verb == "take" =>
            {
                let (limit, least) = (self.names.unused("limit"), least.as_deref().unwrap_or("1"));
                let next = if *factor == 1 { k.clone() } else { format!("{factor}*{k}") };
                Some(Reading {
                    line: format!(
                        "memory {limit} = {n}; move {n} -= {k}, {limit} = {next} for {k} in {least}..{limit}"
                    ),
                    premise: Some(Premise::OnlyMove),
                    remark: Some(format!(
                        "start from `{limit} = {n} - 1` if the opening move may not take all"
                    )),
                })
            }
            _ => None,
        }
    }

    fn sentence(&mut self) -> Option<Sentence<'a>> {
        let adds = self.eat("add|adds");
        if !adds {
            self.expect("take|takes|remove|removes|subtract|subtracts|pick|picks|eat|eats away?")?;
            if !self.sees("up to") {
                self.eat("up");
            }
        }
        let pile = if adds { None } else { self.pile_played() };
        let setting = Setting { pile, may_transfer: adds || self.names.piles.len() != 1 };
        let says_same = self.sees(THE_SAME);
        self.eat("either");
        let mut choices = vec![self.choice(setting)?];
        while self.eat_any(&[",? or", ","]) {
            let next = self.choice(setting)?;
            if matches!(next, Choice::One(_)) && choices.last()?.is_open() {
                return None;
            }
            choices.push(next);
        }
        let is_same = says_same || matches!(choices.as_slice(), [Choice::One(_)]);
        let piles =
            self.attempt(|words| words.piles(if adds { "to" } else { "from" }, is_same)).unwrap_or_default();
        if says_same && !(piles.ends_with(" both") || piles.ends_with(" each")) {
            return None;
        }
        self.eat_any(&["on|in? each|every|per|a|one|your|their turn|move", "at a time"]);
        let verb = if adds { "add" } else { "take" };
        (self.is_done() || self.sees(CLAUSES)).then(|| Sentence {
            verb,
            choices,
            piles,
            clauses: self.typed(),
        })
    }

    /// The only pile, or the only one that this move takes from.
    fn pile_played(mut self) -> Option<&'a str> {
        if let [only] = self.names.piles.as_slice() {
            return Some(only);
        }
        loop {
            if let Some(pile) = self.attempt(|words| words.expect("from").and_then(|()| words.one_pile())) {
                return Some(pile);
            }
            self.next_if(|_| true)?;
        }
    }

    fn one_pile(&mut self) -> Option<&'a str> {
        self.eat("pile|heap");
        self.next_pile().filter(|_| !self.sees("and|or|pile|heap|single"))
    }

    /// "Any number from both piles" doesn't say that they lose the same, so that needs `is_same`.
    fn piles(&mut self, joint: &str, is_same: bool) -> Option<String> {
        self.expect(joint)?;
        if let Some(pile) = self.attempt(Self::one_pile) {
            Some(format!(" {joint} {pile}"))
        } else if self.eat_any(ANY_PILE) {
            Some(String::new())
        } else {
            let which = if self.eat("both piles|heaps") {
                "both"
            } else {
                self.expect("each|every pile|heap").and(Some("each"))?
            };
            is_same.then(|| format!(" {joint} {which}"))
        }
    }

    fn choice(&mut self, setting: Setting) -> Option<Choice> {
        self.attempt(|words| words.kind_of_number(setting))
            .or_else(|| self.bounds(setting).map(Choice::Stretch))
            .or_else(|| {
                self.attempt(|words| words.everything().and(setting.pile))
                    .map(|pile| Choice::One(pile.into()))
            })
            .or_else(|| self.expect("exactly?").and(self.quantity(setting.pile))?.exact().map(Choice::One))
    }

    /// "any number", "a prime number of stones", "an odd number up to 9".
    fn kind_of_number(&mut self, setting: Setting) -> Option<Choice> {
        if self.eat("as many") {
            self.eat_stones();
            return self.expect("as you|they like|want|wish").map(|()| Choice::Stretch(Bounds::default()));
        }
        let has_article = self.eat_any(&[THE_SAME, "a|an|any|some"]);
        self.eat_any(&["positive|nonzero", "non - zero"]);
        let is_proper = self.eat("proper");
        let set = self.attempt(|words| words.set(setting.pile));
        let has_noun = self.eat(NUMBER);
        self.attempt(|words| (words.eat("of") && words.eat_stones()).then_some(()));
        self.eat_stones();
        let bounds = self.attempt(|words| words.expect(",? but?").and_then(|()| words.bounds(setting)));
        match set {
            Some((set, Some(whole))) if is_proper && bounds.is_none() => {
                let most = Some(Most::Amount(format!("{whole} - 1")));
                Some(Choice::Members { set, bounds: Some(Bounds { least: None, most }) })
            }
            _ if is_proper => None,
            Some((set, _)) => Some(Choice::Members { set, bounds }),
            None => (has_article && has_noun).then(|| Choice::Stretch(bounds.unwrap_or_default())),
        }
    }

    /// A set, and for divisors the number that they divide.
    fn set(&mut self, pile: Option<&str>) -> Option<(String, Option<String>)> {
        if let Some((_, set)) = NAMED_SETS.iter().find(|(phrase, _)| self.eat(phrase)) {
            return Some((set.to_string(), None));
        }
        if self.eat("divisor|divisors|factor|factors") {
            let whole = if self.eat("of") { self.argument(pile)? } else { pile?.into() };
            return Some((format!("divisors({whole})"), Some(whole)));
        }
        let function = if self.eat("power|powers of") {
            "powers"
        } else {
            self.expect("multiple|multiples of").and(Some("multiples"))?
        };
        Some((format!("{function}({})", self.argument(pile)?), None))
    }

    /// One number or name: in "powers of 2 + 1", the sum could be taken either way.
    fn argument(&mut self, pile: Option<&str>) -> Option<String> {
        self.quantity(pile)?.exact().filter(|text| super::words::split(text).len() == 1)
    }
}
