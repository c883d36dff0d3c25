//! Splits a row into cells.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use smallvec::SmallVec;

pub type Cells<'a> = SmallVec<[&'a str; 8]>;

pub const MARKS: [char; 4] = ['\t', ';', '|', ','];
pub const OPENERS: [char; 3] = ['{', '[', '('];
pub const CLOSERS: [char; 3] = ['}', ']', ')'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Mark(char),
    /// Runs of spaces and tabs.
    Blanks,
    /// Runs of any white space. A no-break space may also stand between the thousands of a number.
    WideBlanks,
}

/// What a separator does between brackets.
#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    /// It ends a cell, as it does anywhere outside quotes.
    Split,
    /// It is part of the cell, as in `{1, 4}`.
    Joined,
}

impl Brackets {
    /// The length of the bracketed text that starts `text` and is joined, or 0.
    fn length(&mut self, text: &str) -> usize {
        if *self == Self::Split || !text.starts_with(OPENERS) {
            return 0;
        }
        let mut depth = 0;
        let end = text.find(|letter| {
            depth += i32::from(OPENERS.contains(&letter)) - i32::from(CLOSERS.contains(&letter));
            depth == 0
        });
        if end.is_none() {
            // To look again for each later bracket would take quadratic time.
            *self = Self::Split;
        }
        end.map_or(0, |end| end + 1)
    }
}

impl Separator {
    /// The one that the row has outside its quotes and brackets. Commas and spaces also stand inside
    /// numbers, so they count only where there is no other.
    pub fn of(row: &str) -> Self {
        if row.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
            return Self::Blanks;
        }
        let (mut rest, mut seen) = (row.trim_end(), [false; MARKS.len()]);
        let (mut at_start, mut brackets) = (true, Brackets::Joined);
        while let Some(letter) = rest.chars().next() {
            let mark = MARKS.iter().position(|mark| *mark == letter);
            mark.into_iter().for_each(|mark| seen[mark] = true);
            let enclosed = match letter {
                _ if !at_start => 0,
                '"' => rest[1..].find('"').map_or(0, |inner| inner + 2),
                _ => brackets.length(rest),
            };
            rest = &rest[enclosed.max(letter.len_utf8())..];
            // A doubled quote goes on with the quoted text.
            at_start = mark.is_some() || letter == ' ' || enclosed > 0;
        }
        seen.iter().position(|seen| *seen).map_or(Self::Blanks, |mark| Self::Mark(MARKS[mark]))
    }

    fn ends_cell(self, letter: char) -> bool {
        match self {
            Self::Mark(mark) => letter == mark,
            Self::Blanks => letter.is_ascii_whitespace(),
            Self::WideBlanks => letter.is_whitespace(),
        }
    }

    /// The cells without their quotes and padding. Empty ones at the end are left out.
    pub fn split(self, row: &str, brackets: Brackets) -> Cells<'_> {
        let mut cells = self.split_to_the_end(row, brackets);
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }

    /// As [`Self::split`], with the empty cells at the end.
    pub fn split_to_the_end(self, row: &str, mut brackets: Brackets) -> Cells<'_> {
        let is_mark = matches!(self, Self::Mark(_));
        let is_padding = |letter: char| letter.is_whitespace() && !(is_mark && self.ends_cell(letter));
        let (mut cells, mut rest) = (Cells::new(), row);
        loop {
            rest = rest.trim_start_matches(is_padding);
            let end = if rest.starts_with('"') {
                self.end_of_quoted_cell(rest)
            } else {
                let joined = brackets.length(rest);
                rest[joined..].find(|letter| self.ends_cell(letter)).map_or(rest.len(), |end| joined + end)
            };
            let cell = rest[..end].trim_end();
            let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            cells.push(unquoted.map_or(cell, str::trim));
            let Some(separator) = rest[end..].chars().next() else { return cells };
            rest = &rest[end + separator.len_utf8()..];
        }
    }

    /// The CSV parser gets one cell at a time, since it allows no padding before a quote. What it
    /// makes of the cell is not used: it would read `"12"3` as 123.
    fn end_of_quoted_cell(self, text: &str) -> usize {
        thread_local! {
            // A parser takes far longer to build than a row to read.
            static PARSER: RefCell<Option<(Separator, csv_core::Reader)>> = const { RefCell::new(None) };
        }
        PARSER.with_borrow_mut(|last| {
            last.take_if(|(separator, _)| *separator != self);
            let (_, parser) = last.get_or_insert_with(|| (self, self.parser()));
            parser.reset();
            let (mut end, mut unused) = (0, [0; 128]);
            while end < text.len() {
                let (result, length, _) = parser.read_field(&text.as_bytes()[end..], &mut unused);
                end += length;
                if matches!(result, ReadFieldResult::Field { .. }) {
                    return end - 1;
                }
            }
            end
        })
    }

    fn parser(self) -> csv_core::Reader {
        let (delimiter, terminator) = match self {
            Self::Mark(mark) => (mark as u8, b'\n'),
            Self::Blanks | Self::WideBlanks => (b' ', b'\t'),
        };
        ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(terminator)).build()
    }
}

/// Nothing but separators and empty quotes, a ruled line, or the fence of a block of Markdown.
pub fn is_blank(row: &str) -> bool {
    if row.starts_with("```") {
        return true;
    }
    // This is how CSV tells a missing value in a single column from a blank line.
    if row.starts_with(|letter: char| letter.is_ascii_alphanumeric()) || row.trim() == "\"\"" {
        return false;
    }
    let is_rule = |letter| "-=+:".contains(letter) && (row.contains("---") || row.contains("==="));
    let mut letters = row.chars();
    letters
        .clone()
        .all(|letter| letter.is_whitespace() || MARKS.contains(&letter) || "\"-=+:".contains(letter))
        && letters.find(|letter| "-=+:".contains(*letter)).is_none_or(is_rule)
}
