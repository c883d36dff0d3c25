//! A cursor over the words of one statement. Unlike the lexer, it accepts any text.

use crate::syntax::fold_case;
use crate::syntax::token::{starts_word, symbol, word_length};

pub(super) struct Word<'a> {
    /// In lower case, or a symbol in ASCII.
    pub key: String,
    pub typed: &'a str,
    start: usize,
}

/// What the rules declare, as far as their text shows.
#[derive(Default)]
pub(super) struct Names {
    /// None for a row.
    pub piles: Vec<String>,
    pub all: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    text: &'a str,
    rest: &'a [Word<'a>],
    pub names: &'a Names,
}

/// Any comma or point between digits stays in the number, for the lexer to judge.
fn number_length(text: &str) -> usize {
    let length = word_length(text);
    let after = &text[length..];
    let group =
        after.strip_prefix(',').filter(|digits| digits.bytes().take_while(u8::is_ascii_digit).count() == 3);
    match group.or(after.strip_prefix('.')) {
        Some(more) if more.starts_with(|letter: char| letter.is_ascii_digit()) => {
            length + 1 + word_length(more)
        }
        _ => length,
    }
}

pub(super) fn split(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while let Some(letter) = rest.chars().next() {
        let as_typed = |length: usize| (fold_case(&rest[..length]).replace('’', "'"), length);
        let (key, length) = match symbol(rest) {
            Some((key, length)) => (key.into(), length),
            None if letter.is_ascii_digit() => as_typed(number_length(rest)),
            None if starts_word(letter) => as_typed(word_length(rest).max(letter.len_utf8())),
            None => as_typed(letter.len_utf8()),
        };
        words.push(Word { key, typed: &rest[..length], start: text.len() - rest.len() });
        rest = rest[length..].trim_start();
    }
    words
}

impl Names {
    pub fn of<'a>(statements: impl Iterator<Item = &'a str>) -> Self {
        let (mut piles, mut all) = (vec!["n".to_string()], Vec::new());
        for words in statements.map(split) {
            let is_name = |word: &&Word| word.key.starts_with(starts_word);
            if let [first, named @ ..] = words.as_slice()
                && matches!(&*first.key, "pile" | "piles")
            {
                let is_row = named.iter().any(|word| word.key == "[");
                piles = named
                    .iter()
                    .filter(|word| is_name(word) && !is_row)
                    .map(|word| word.key.clone())
                    .collect();
                all.extend(named.iter().filter(is_name).map(|word| word.key.clone()));
            }
            let defined =
                words.windows(2).filter(|pair| matches!(&*pair[1].key, "=" | "in")).map(|pair| &pair[0]);
            all.extend(defined.filter(is_name).map(|word| word.key.clone()));
        }
        all.extend(piles.iter().cloned());
        all.sort_unstable();
        Self { piles, all }
    }

    pub fn has(&self, key: &str) -> bool {
        self.all.binary_search_by(|name| name.as_str().cmp(key)).is_ok()
    }

    pub fn unused(&self, stem: &str) -> String {
        let mut name = stem.to_string();
        while self.has(&name) {
            name.push('_');
        }
        name
    }
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, words: &'a [Word<'a>], names: &'a Names) -> Self {
        Self { text, rest: words, names }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn next_if(&mut self, test: impl FnOnce(&Word) -> bool) -> Option<&'a Word<'a>> {
        let (word, rest) = self.rest.split_first().filter(|(word, _)| test(word))?;
        self.rest = rest;
        Some(word)
    }

    pub fn next_pile(&mut self) -> Option<&'a str> {
        let piles = &self.names.piles;
        self.next_if(|word| piles.contains(&word.key)).map(|word| word.typed)
    }

    /// The cursor moves only if `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        read(&mut copy).inspect(|_| *self = copy)
    }

    /// In a phrase, `|` parts the choices for one word, and `?` makes it optional. A word that the
    /// rules declare is a name and no English, save for the article.
    pub fn expect(&mut self, phrase: &str) -> Option<()> {
        let names = self.names;
        self.attempt(|words| {
            phrase.split(' ').try_for_each(|choices| {
                let optional = choices.strip_suffix('?');
                let fits = |word: &Word| {
                    optional.unwrap_or(choices).split('|').any(|choice| choice == word.key)
                        && (word.key == "a" || !names.has(&word.key))
                };
                (words.next_if(fits).is_some() || optional.is_some()).then_some(())
            })
        })
    }

    pub fn eat(&mut self, phrase: &str) -> bool {
        self.expect(phrase).is_some()
    }

    pub fn eat_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat(phrase))
    }

    pub fn sees(mut self, phrase: &str) -> bool {
        self.eat(phrase)
    }

    /// The text from the next word on.
    pub fn typed(&self) -> &'a str {
        self.rest.first().map_or("", |word| &self.text[word.start..])
    }

    /// The text of the words that were read since `earlier`.
    pub fn typed_since(&self, earlier: Self) -> &'a str {
        earlier.typed()[..earlier.typed().len() - self.typed().len()].trim_end()
    }
}
