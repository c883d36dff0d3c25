//! Splits a row into cells.

use smallvec::SmallVec;

pub type Cells<'a> = SmallVec<[&'a str; 8]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Mark(char),
    /// Runs of spaces and tabs.
    Blanks,
    /// Runs of any white space. A no-break space may also stand between the thousands of a number.
    WideBlanks,
}

impl Separator {
    /// The one that the row has outside its quotes and brackets. Commas and spaces also stand inside
    /// numbers, so they count only where there is no other.
    pub fn of(row: &str) -> Self {
        if row.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
            return Self::Blanks;
        }
        let (mut rest, mut seen) = (row.trim_end(), [false; MARKS.len()]);
        let mut at_start = true;
        while let Some(letter) = rest.chars().next() {
            let mark = MARKS.iter().position(|mark| *mark == letter);
            mark.into_iter().for_each(|mark| seen[mark] = true);
            rest = &rest[at_start.then(|| enclosed(rest)).flatten().unwrap_or(letter.len_utf8())..];
            at_start = mark.is_some() || letter == ' ';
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
    pub fn split(self, row: &str) -> Cells<'_> {
        let is_mark = matches!(self, Self::Mark(_));
        let is_padding = |letter: char| letter.is_whitespace() && !(is_mark && self.ends_cell(letter));
        let (mut cells, mut rest) = (Cells::new(), row);
        loop {
            rest = rest.trim_start_matches(is_padding);
            let skip = enclosed(rest).unwrap_or(0);
            let end = rest[skip..].find(|letter| self.ends_cell(letter)).map_or(rest.len(), |end| skip + end);
            let cell = rest[..end].trim_end();
            let is_quoted = cell.len() == skip && cell.starts_with('"');
            cells.push(if is_quoted { cell[1..skip - 1].trim() } else { cell });
            let Some(separator) = rest[end..].chars().next() else { break };
            rest = &rest[end + separator.len_utf8()..];
        }
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

const MARKS: [char; 4] = ['\t', ';', '|', ','];
/// A bracket that closes further on than this encloses nothing, which keeps splitting linear.
const LONGEST_BRACKET: usize = 1 << 12;

/// The length of the quoted or bracketed text that starts `text`, if it closes.
fn enclosed(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes.first()? {
        b'"' => {
            let mut end = 1;
            loop {
                end += memchr::memchr(b'"', &bytes[end..])? + 1;
                if bytes.get(end) != Some(&b'"') {
                    return Some(end);
                }
                end += 1;
            }
        }
        b'{' | b'[' | b'(' => {
            let closer = memchr::memchr3(b'}', b']', b')', &bytes[..bytes.len().min(LONGEST_BRACKET)]);
            closer.map(|end| end + 1)
        }
        _ => None,
    }
}

/// Whether a quoted cell is open at the end of `line`, given whether one was at its start.
pub fn leaves_quote_open(line: &str, mut is_open: bool) -> bool {
    let bytes = line.as_bytes();
    let mut closed_at = None;
    for place in memchr::memchr_iter(b'"', bytes) {
        if is_open {
            (is_open, closed_at) = (false, Some(place));
        } else {
            // A quote inside a cell, as in 5" disk, opens nothing. A doubled one reopens.
            is_open = place == 0 || b"\t;|, ".contains(&bytes[place - 1]) || closed_at == Some(place - 1);
        }
    }
    is_open
}

/// Nothing but separators and empty quotes, a ruled line, or the fence of a block of Markdown.
pub fn is_blank(row: &str) -> bool {
    if row.starts_with("```") {
        return true;
    }
    let is_rule = |letter| "-=+:".contains(letter) && (row.contains("---") || row.contains("==="));
    let mut letters = row.chars();
    !row.starts_with(|letter: char| letter.is_ascii_alphanumeric())
        && letters
            .clone()
            .all(|letter| letter.is_whitespace() || MARKS.contains(&letter) || "\"-=+:".contains(letter))
        && letters.find(|letter| "-=+:".contains(*letter)).is_none_or(is_rule)
}
