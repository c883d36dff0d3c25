//! A stretch of amounts in words: "between 2 and 5", "at least one but less than half".

use super::quantity::Quantity;
use super::words::Words;

const AT_MOST: &[&str] =
    &["at most", "up to", "no|not more|greater|larger than", "not exceeding", "a maximum of"];
const AT_LEAST: &[&str] = &["at least", "no|not less|fewer|smaller than", "a minimum of"];
const BELOW: &[&str] = &["strictly? less|fewer|smaller than", "below|under"];
const ABOVE: &[&str] = &["strictly? more|greater|larger than", "above|over"];

/// Both ends are included.
#[derive(Default)]
pub(super) struct Bounds {
    pub least: Option<String>,
    pub most: Option<Most>,
}

pub(super) enum Most {
    Amount(String),
    /// This many times what the move before took.
    Previous(u64),
}

/// The piles that the words of one move may speak of.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    /// The pile that is taken from, where that is clear.
    pub pile: Option<&'a str>,
    /// Whether "to" before the name of a pile says where stones go.
    pub may_transfer: bool,
}

impl Words<'_> {
    pub fn bounds(&mut self, setting: Setting) -> Option<Bounds> {
        self.attempt(|words| words.limits(setting)).or_else(|| self.attempt(|words| words.stretch(setting)))
    }

    /// One or two limits, each with its own phrase.
    fn limits(&mut self, setting: Setting) -> Option<Bounds> {
        let first = self.limit(setting)?;
        let second = self.attempt(|words| words.expect(",? and|but").and_then(|()| words.limit(setting)));
        match second {
            None => Some(first),
            Some(second) if first.least.is_some() == second.least.is_some() => None,
            Some(second) => {
                Some(Bounds { least: first.least.or(second.least), most: first.most.or(second.most) })
            }
        }
    }

    fn limit(&mut self, Setting { pile, .. }: Setting) -> Option<Bounds> {
        let (mut least, mut most) = (None, None);
        if self.eat_any(AT_MOST) {
            most = Some(self.most(pile)?);
        } else if self.eat_any(AT_LEAST) {
            least = Some(self.quantity(pile)?.rounded_up());
        } else if self.eat_any(BELOW) {
            most = Some(Most::Amount(self.quantity(pile)?.next_below()));
        } else if self.eat_any(ABOVE) {
            least = Some(self.quantity(pile)?.next_above());
        } else {
            self.expect("not").and(self.everything())?;
            most = Some(Most::Amount(Quantity::Typed(pile?.into()).next_below()));
        }
        Some(Bounds { least, most })
    }

    pub fn everything(&mut self) -> Option<()> {
        if self.sees("the whole|entire") {
            return self.the_pile();
        }
        self.expect("all|everything")?;
        self.attempt(|words| words.expect("of?").and(words.the_pile()));
        Some(())
    }

    /// A quantity, and then where the stretch goes from it.
    fn stretch(&mut self, setting: Setting) -> Option<Bounds> {
        let joint = if self.eat("between") { "and" } else { "to|through|.." };
        let names_pile =
            |mut words: Self, joint| setting.may_transfer && words.eat(joint) && words.next_pile().is_some();
        if names_pile(*self, "from") {
            return None;
        }
        self.eat("anywhere? from");
        let first = self.quantity(setting.pile).filter(|_| !names_pile(*self, "to"))?;
        let least = Some(first.rounded_up());
        let bounds = if self.eat(joint) {
            Bounds { least, most: Some(self.most(setting.pile)?) }
        } else if self.eat("or more") {
            Bounds { least, most: None }
        } else {
            self.expect("or less|fewer")?;
            Bounds { least: None, most: Some(Most::Amount(first.rounded_down())) }
        };
        self.eat_stones();
        self.eat_any(&[",? inclusive", "( inclusive )"]);
        (!self.sees("than")).then_some(bounds)
    }

    fn most(&mut self, pile: Option<&str>) -> Option<Most> {
        self.attempt(Self::previous)
            .map(Most::Previous)
            .or_else(|| {
                self.attempt(|words| words.everything().and(pile)).map(|pile| Most::Amount(pile.into()))
            })
            .or_else(|| self.quantity(pile).map(|most| Most::Amount(most.rounded_down())))
    }

    /// "twice the previous move", and the like. Gives the factor.
    fn previous(&mut self) -> Option<u64> {
        let factor = self.attempt(|words| {
            let factor = words.spelt_number().or_else(|| words.digits()?.parse().ok())?;
            words.expect("*|times").and(Some(factor))
        });
        let factor = factor.unwrap_or_else(|| if self.eat("twice|double") { 2 } else { 1 });
        self.eat_any(&["as many|much as", "what"]);
        let is_previous = self.eat_any(&[
            "the|your opponent just? took",
            "the previous|last player just? took",
            "the? previous|prev|last move|amount|take|turn?",
        ]);
        is_previous.then_some(factor)
    }
}
