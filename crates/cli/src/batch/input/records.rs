//! From lines to the text of rows: blank ones are dropped, and a quoted cell may span lines.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::cells::{is_blank, leaves_quote_open};
use super::lines::{Line, Lines};

/// A quote that stays open for longer is a stray one, and must not swallow the rows after it.
const MOST_LINES_IN_QUOTES: usize = 100;
const MOST_BYTES_IN_QUOTES: usize = 1 << 16;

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
        let mut bytes = 0;
        for index in 0..MOST_LINES_IN_QUOTES {
            if index == self.ahead.len() {
                let mut line = Line::default();
                if bytes > MOST_BYTES_IN_QUOTES || !self.read(&mut line, before_wait)? {
                    break;
                }
                self.ahead.push_back(line);
            }
            let Line { text, is_cut, .. } = &self.ahead[index];
            bytes += text.len();
            // A closing quote ends its cell. One with more text after it opens a cell of another row.
            let after_quote = text.replace("\"\"", "").split_once('"').map(|(_, after)| after.chars().next());
            if *is_cut || after_quote.flatten().is_some_and(|letter| !"\t;|, ".contains(letter)) {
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
