//! One number in words: "four", "k + 1", "half of the pile".

use super::words::Words;

pub(super) const STONE: &str =
    "stone|coin|token|counter|chip|match|matchstick|stick|pebble|marble|object|item|card|bean";
const STONES: &str =
    "stones|coins|tokens|counters|chips|matches|matchsticks|sticks|pebbles|marbles|objects|items|cards|beans";

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                     fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SHARES: [(&str, u64); 4] = [("half", 2), ("third", 3), ("quarter|fourth", 4), ("fifth", 5)];

pub(super) enum Quantity {
    Literal(u64),
    /// An expression that binds at least as tightly as `+`.
    Typed(String),
    /// A name over a number, which may not divide it.
    Share(String, u64),
}

impl Quantity {
    pub fn exact(&self) -> Option<String> {
        (!matches!(self, Self::Share(..))).then(|| self.rounded_down())
    }

    pub fn rounded_down(&self) -> String {
        match self {
            Self::Literal(number) => number.to_string(),
            Self::Typed(text) => text.clone(),
            Self::Share(name, parts) => format!("{name} / {parts}"),
        }
    }

    pub fn rounded_up(&self) -> String {
        match self {
            Self::Share(name, parts) => format!("({name} + {}) / {parts}", parts - 1),
            _ => self.rounded_down(),
        }
    }

    pub fn next_below(&self) -> String {
        match self {
            Self::Literal(number) => (i128::from(*number) - 1).to_string(),
            Self::Typed(text) => format!("{text} - 1"),
            Self::Share(name, parts) => format!("({name} - 1) / {parts}"),
        }
    }

    pub fn next_above(&self) -> String {
        match self {
            Self::Literal(number) => (i128::from(*number) + 1).to_string(),
            _ => format!("{} + 1", self.rounded_down()),
        }
    }
}

impl<'a> Words<'a> {
    pub fn eat_stones(&mut self) -> bool {
        self.eat_any(&[STONE, STONES])
    }

    /// `pile` is the pile that is played, where that is clear.
    pub fn quantity(&mut self, pile: Option<&str>) -> Option<Quantity> {
        let quantity = self
            .attempt(|words| words.share(pile))
            .or_else(|| {
                self.attempt(|words| words.expect("a single?").and(words.expect(STONE)))
                    .map(|()| Quantity::Literal(1))
            })
            .or_else(|| self.spelt_number().map(Quantity::Literal))
            .or_else(|| self.attempt(Self::arithmetic))
            .or_else(|| {
                self.attempt(|words| words.the_pile().and(pile)).map(|pile| Quantity::Typed(pile.into()))
            })?;
        self.eat_stones();
        Some(quantity)
    }

    pub fn the_pile(&mut self) -> Option<()> {
        self.attempt(|words| {
            words.eat_any(&["the size of", "the number of"]);
            if words.eat_any(&[
                "the|a? whole|entire|current? pile|heap",
                "what remains",
                "what is left",
                "them",
            ]) {
                words.eat_any(&["' s size", "size"]);
                return Some(());
            }
            words.expect("the? remaining?").and(words.expect(STONES))?;
            words.eat_any(&["left|remaining", "in the pile|heap"]);
            Some(())
        })
    }

    fn share(&mut self, pile: Option<&str>) -> Option<Quantity> {
        self.eat("a|one -?");
        let (_, parts) = SHARES.iter().find(|(word, _)| self.eat(word))?;
        let has_of = self.eat("of");
        let whole = match self.the_pile() {
            None if has_of => self.name()?,
            _ => pile?,
        };
        let share = Quantity::Share(whole.into(), *parts);
        Some(if self.eat(",? rounded down") {
            Quantity::Typed(share.rounded_down())
        } else if self.eat(",? rounded up") {
            Quantity::Typed(share.rounded_up())
        } else {
            share
        })
    }

    pub fn spelt_number(&mut self) -> Option<u64> {
        let Some(tens) = TENS.split(' ').position(|word| self.eat(word)) else {
            return UNITS.split(' ').position(|word| self.eat(word)).map(|number| number as u64);
        };
        let units = (1..10).zip(UNITS.split(' ').skip(1)).find(|(_, word)| self.eat(&format!("-? {word}")));
        Some(10 * (tens as u64 + 2) + units.map_or(0, |(units, _)| units))
    }

    fn name(&mut self) -> Option<&'a str> {
        let names = self.names;
        self.next_if(|word| names.has(&word.key)).map(|word| word.typed)
    }

    pub fn digits(&mut self) -> Option<&'a str> {
        self.next_if(|word| word.key.starts_with(|letter: char| letter.is_ascii_digit()))
            .map(|word| word.typed)
    }

    /// Numbers and names with operators between them, as they were typed.
    fn arithmetic(&mut self) -> Option<Quantity> {
        let start = *self;
        match self.digits() {
            // The dash may be meant for a range.
            Some(_) if self.sees("-") => return None,
            Some(_) => {}
            None => self.name().map(drop)?,
        }
        while self.eat("+|-|*|/|^") {
            self.digits().or_else(|| self.name())?;
        }
        let typed = self.typed_since(start);
        Some(typed.parse().map_or_else(|_| Quantity::Typed(typed.into()), Quantity::Literal))
    }
}
