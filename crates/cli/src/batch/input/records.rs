//! From lines to the text of rows: blank ones are dropped, and a quoted cell may span lines.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::cells::{MARKS, is_blank};
use super::lines::{Line, Lines};

/// A quote that stays open for longer is a stray one, and must not swallow the rows after it.
/// This is room for any cell of a spreadsheet, even one of nothing but line ends.
const MOST_BYTES_IN_QUOTES: usize = 4 << 20;

pub struct Records<R> {
    pub lines: Lines<R>,
    /// Lines that were read in search of a closing quote.
    ahead: VecDeque<Line>,
}

impl<R: Read> Records<R> {
    pub fn new(source: R) -> Self {
        Self { lines: Lines::new(source), ahead: VecDeque::new() }
    }

    /// Overwrites `record`, unless the input has ended. Calls `before_wait` when the input is dry.
    pub fn next(&mut self, record: &mut Line, before_wait: &mut dyn FnMut()) -> io::Result<bool> {
        loop {
            match self.ahead.pop_front() {
                Some(line) => *record = line,
                None if self.read(record, before_wait)? => {}
                None => return Ok(false),
            }
            if leaves_quote_open(&record.text, false) {
                self.close_quote(record, before_wait)?;
            }
            if record.is_cut || !is_blank(&record.text) {
                return Ok(true);
            }
        }
    }

    fn read(&mut self, line: &mut Line, before_wait: &mut dyn FnMut()) -> io::Result<bool> {
        if !self.lines.has_line() {
            before_wait();
        }
        self.lines.next(line)
    }

    fn close_quote(&mut self, record: &mut Line, before_wait: &mut dyn FnMut()) -> io::Result<()> {
        let (mut bytes, has_marks) = (0, record.text.contains(MARKS));
        for index in 0.. {
            if index == self.ahead.len() {
                let mut line = Line::default();
                if bytes > MOST_BYTES_IN_QUOTES || !self.read(&mut line, before_wait)? {
                    break;
                }
                self.ahead.push_back(line);
            }
            let Line { text, is_cut, .. } = &self.ahead[index];
            bytes += size_of::<Line>() + text.len();
            // A closing quote ends its cell. One with more text after it opens a cell of another row.
            let ends_cell = |after: &str| {
                let next = after.trim_start_matches(' ');
                next.is_empty() || next.starts_with(MARKS) || !has_marks && after.starts_with(' ')
            };
            if *is_cut || text.replace("\"\"", "").split_once('"').is_some_and(|(_, after)| !ends_cell(after))
            {
                break;
            }
            if !leaves_quote_open(text, true) {
                self.ahead.drain(..=index).for_each(|line| record.text.extend(["\n", &line.text]));
                break;
            }
        }
        Ok(())
    }
}

/// Whether a quoted cell is open at the end of `line`, given whether one was at its start.
fn leaves_quote_open(line: &str, mut is_open: bool) -> bool {
    let (mut outside, mut has_marks) = (0, false);
    for place in memchr::memchr_iter(b'"', line.as_bytes()) {
        let before = &line[outside..place];
        outside = place + 1;
        if std::mem::take(&mut is_open) {
            continue;
        }
        has_marks |= before.contains(MARKS);
        // A quote inside a cell, as in 5" disk, opens nothing. A doubled one reopens.
        let unpadded = before.trim_end_matches(' ');
        is_open = unpadded.is_empty() || unpadded.ends_with(MARKS) || !has_marks && before.ends_with(' ');
    }
    is_open
}
