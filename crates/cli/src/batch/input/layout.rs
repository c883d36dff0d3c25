//! Which cell of a row gives which input of the question.

use pilewise::Game;
use pilewise::batch::{
    Diagnostic, Heading, Input, Type, Value, bind_columns, closest, read_value, same_name, unset_params,
};

use super::cells::{Cells, Separator};
use super::number::{Read, is_grouped, is_numeric, number, quoted};
use super::plain;
use crate::status::{Failure, Result};

/// A row with more cells than this is no header.
pub const MOST_COLUMNS: usize = 1000;

pub struct Layout {
    headings: Vec<Heading>,
    /// For each column, unless the question has no use for it.
    inputs: Vec<Option<Input>>,
    /// Whether the last column takes the rest of the row.
    has_rest: bool,
    /// A header's holds for the whole file. With no header, this is that of the row before.
    separator: Option<Separator>,
    has_header: bool,
    is_all_numbers: bool,
    thousands: Option<char>,
}

fn heading(cell: &str) -> Heading {
    let cell = cell.trim_start_matches('#').trim();
    let list = cell.strip_suffix("...").or_else(|| cell.strip_suffix('…'));
    Heading { name: list.unwrap_or(cell).trim_end().into(), is_list: list.is_some() }
}

/// The headings that a row would give as a header.
pub fn headings(row: &str) -> (Vec<Heading>, Separator) {
    let row = row.strip_prefix("# ").unwrap_or(row);
    let separator = match Separator::of(row) {
        Separator::Blanks => Separator::WideBlanks,
        separator => separator,
    };
    (separator.split(row).into_iter().take(MOST_COLUMNS).map(heading).collect(), separator)
}

impl Layout {
    /// `header` is the separator of the header row, if the headings come from one.
    pub fn new(
        game: &Game,
        question: &str,
        headings: Vec<Heading>,
        header: Option<Separator>,
    ) -> Result<Self> {
        if let Some(early) = headings.iter().rev().skip(1).find(|heading| heading.is_list) {
            let message =
                format!("{} takes the rest of the row, but is not the last column", quoted(&early.name));
            return Err(Failure::input(message, "put it last"));
        }
        let inputs = bind_columns(game, question, &headings).map_err(|error| {
            let place = error.place_in_question().unwrap_or_default();
            let is_call = question[place.end..].trim_start().starts_with('(');
            let name = &question[place];
            let is_name =
                name.starts_with(char::is_alphabetic) && error.message().contains("not a known name");
            let mut failure = Failure::from(error);
            if is_name
                && !is_call
                && let Some(message) = &mut failure.message
            {
                *message +=
                    &format!("\n  = note: no column is named `{name}`; a header row or --columns names them");
            }
            failure
        })?;
        let has_rest = headings.last().is_some_and(|last| last.is_list);
        let separator = header.filter(|separator| matches!(separator, Separator::Mark(_)));
        let is_all_numbers =
            inputs.iter().all(|input| input.as_ref().is_some_and(|input| input.ty == Type::Number));
        Ok(Self {
            headings,
            inputs,
            has_rest,
            separator,
            is_all_numbers,
            has_header: header.is_some(),
            thousands: None,
        })
    }

    pub fn with_thousands(self, thousands: Option<char>) -> Self {
        Self { thousands, ..self }
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.inputs.iter().flatten().cloned().collect()
    }

    /// A column that goes unused beside a param that goes unset may be a misspelling of it.
    pub fn warning(&self, game: &Game) -> Option<String> {
        let unset = unset_params(game, &self.headings);
        let unused = self.headings.iter().zip(&self.inputs).filter(|(_, input)| input.is_none());
        let unused: Vec<&str> =
            unused.map(|(heading, _)| &*heading.name).filter(|name| !["", "_"].contains(name)).collect();
        let near = unused.iter().find_map(|name| Some((name, closest(name, unset.iter().copied())?)));
        let (column, param) = near.or(unused.first().zip(unset.first().copied()))?;
        Some(format!(
            "warning: the column {} is not used, and the param `{param}` keeps its default\n  \
             = help: a column sets a param if it has the param's name",
            quoted(column)
        ))
    }

    /// Whether the row names the columns that are in use: in their places, or in others.
    pub fn is_named_by(&self, row: &str) -> Option<bool> {
        let (found, _) = headings(row);
        let used =
            self.inputs.iter().enumerate().filter_map(|(column, input)| Some((column, input.as_ref()?)));
        let places = used.map(|(column, input)| {
            found
                .iter()
                .position(|heading| same_name(&heading.name, &input.name))
                .map(|place| place == column)
        });
        let places: Vec<bool> = places.collect::<Option<_>>()?;
        let is_in_place = !places.contains(&false);
        (!places.is_empty() && (is_in_place || found.len() == self.headings.len())).then_some(is_in_place)
    }

    /// Whether the row is meant as data: it has a number where one is due, and does not read as a sentence.
    pub fn is_data(&self, row: &str) -> bool {
        let cells = self.split(row).1;
        let numbers = cells.iter().filter(|cell| is_numeric(cell)).count();
        let is_due =
            |column: usize| self.inputs.get(column).is_none_or(Option::is_some) || self.inputs().is_empty();
        let has_number = cells.iter().enumerate().any(|(column, cell)| is_due(column) && is_numeric(cell));
        has_number
            && !row.starts_with('#')
            && (2 * numbers >= cells.len() || self.has_header && self.fits(&cells))
    }

    fn fits(&self, cells: &Cells) -> bool {
        let width = self.headings.len();
        if self.has_rest {
            return cells.len() + 1 >= width;
        }
        // Where marks keep the cells in their places, unused ones at the end may be empty.
        let needed = self.inputs.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let least = if self.has_header && self.separator.is_some() { needed } else { width };
        (least..=width).contains(&cells.len())
    }

    fn split<'a>(&self, row: &'a str) -> (Separator, Cells<'a>) {
        let is_one_number = || {
            let is_alone = self.headings.len() == 1 && !self.has_rest;
            let text = row.trim();
            let splits_so = |separator| self.separator.is_none_or(|before| before == separator);
            !text.contains(' ') && is_grouped(text) && (is_alone || !splits_so(Separator::Mark(',')))
        };
        let fixed = self.separator.filter(|_| self.has_header);
        let separator = fixed.unwrap_or_else(|| match Separator::of(row) {
            Separator::Mark(',') if is_one_number() => Separator::Blanks,
            separator => separator,
        });
        let cells = separator.split(row);
        // Spaces may be mixed with tabs, and text that was pasted may have no-break spaces.
        let has_inner_blank =
            || cells.iter().any(|cell| cell.contains(char::is_whitespace) && !is_grouped(cell));
        let is_blank = matches!(separator, Separator::Blanks | Separator::Mark('\t'));
        let may_differ = separator != Separator::Blanks || !row.is_ascii();
        if is_blank && may_differ && fixed.is_none() {
            let has_gap = !self.has_rest && !self.fits(&cells) || cells.contains(&"") && self.has_rest;
            if has_gap || has_inner_blank() {
                let loose = Separator::WideBlanks.split(row);
                if self.fits(&loose) {
                    return (Separator::WideBlanks, loose);
                }
            }
        }
        (separator, cells)
    }

    /// The value of each input.
    pub fn read(&mut self, row: &str) -> Read<Vec<Value>> {
        // A row like the one before it can have no other reading.
        if self.is_all_numbers
            && let Some((values, separator)) = plain::numbers(row, self.inputs.len())
            && self
                .separator
                .map_or(self.has_header && separator == Separator::Blanks, |before| before == separator)
        {
            return Ok(values);
        }
        self.read_any(row)
    }

    fn read_any(&mut self, row: &str) -> Read<Vec<Value>> {
        let (separator, cells) = self.split(row);
        if !self.fits(&cells) {
            return Err(self.misfit(&cells));
        }
        if !self.has_header && cells.len() > 1 {
            self.separator = Some(separator);
        }
        if separator == Separator::Mark(',') || self.has_rest {
            refuse_split_number(&cells, row)?;
        }
        if let Some(label) =
            cells.iter().find(|cell| !cell.is_empty()).filter(|cell| is_label_of_totals(cell))
        {
            let message = format!("{} marks this as a row of totals", quoted(label));
            return Err(
                Diagnostic::new(message).help("remove it, or rename it if it is a row like the others")
            );
        }
        let mut values = Vec::with_capacity(self.inputs.len());
        for (column, input) in self.inputs.iter().enumerate() {
            let Some(Input { name, ty }) = input else { continue };
            let value = match self.headings[column].is_list {
                true => self.list(&cells[column..]),
                false => self.value(cells[column], *ty),
            };
            values.push(value.map_err(|problem| Diagnostic {
                message: format!("column `{name}`: {}", problem.message),
                ..problem
            })?);
        }
        Ok(values)
    }

    fn value(&self, cell: &str, ty: Type) -> Read<Value> {
        let is_literal = cell.starts_with(['{', '[', '(']) || cell.contains("..") || !is_numeric(cell);
        match ty {
            _ if cell.is_empty() => Err(Diagnostic::new("the cell is empty").help("give it a value")),
            Type::Number => number(cell, self.thousands),
            Type::Truth => read_value(cell),
            _ if is_literal => read_value(cell),
            _ => self.list(&Separator::of(cell).split(cell)),
        }
    }

    fn list(&self, cells: &[&str]) -> Read<Value> {
        if let [cell] = cells
            && let Some(inner) = cell.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']))
            && !inner.contains(['[', '('])
        {
            return self.list(&Separator::of(inner).split(inner));
        }
        let item = |cell: &&str| match cell.contains(char::is_whitespace) {
            true => Err(Diagnostic::new(format!("{} could be one number or several", quoted(cell)))
                .help("give each number a cell of its own, with no space in it")),
            false => self.value(cell, Type::Number),
        };
        Ok(Value::List(cells.iter().map(item).collect::<Read<_>>()?))
    }

    fn misfit(&self, cells: &Cells) -> Diagnostic {
        let names: Vec<&str> = self.headings.iter().map(|heading| &*heading.name).collect();
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let message = format!(
            "{} for the {} {}",
            count(cells.len(), "cell"),
            count(names.len(), "column"),
            quoted(&names.join(", "))
        );
        Diagnostic::new(message).help(match cells.len() {
            1 if self.separator.is_none() => "if the first line is the number of rows, pass --counted".into(),
            length if length < names.len() => format!("give a value for {}", quoted(names[length])),
            _ => "name each column, or end --columns with `heaps...` for the rest; write 1000, not 1,000"
                .into(),
        })
    }
}

fn is_label_of_totals(cell: &str) -> bool {
    let label = cell.trim_end_matches(':');
    ["total", "totals", "subtotal", "grand total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(label))
}

/// The cells of `1,000` are no pair of numbers.
fn refuse_split_number(cells: &[&str], row: &str) -> Read<()> {
    for pair in cells.windows(2).filter(|pair| pair[1].len() == 3 && pair[1].starts_with('0')) {
        let joined = [",", " "].map(|mark| pair.join(mark)).into_iter().find(|joined| row.contains(joined));
        if let Some(joined) = joined.filter(|joined| is_grouped(joined)) {
            let message = format!("{} could be one number or two", quoted(&joined));
            return Err(Diagnostic::new(message)
                .help(format!("write {}, or leave out the leading zeros", pair.concat())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_path_reads_as_the_general_one() {
        let (game, mut random) = (Game::parse("take 1").unwrap(), fastrand::Rng::with_seed(1));
        let cells = [
            "0",
            "7",
            "500",
            "000",
            "",
            "9223372036854775807",
            "9223372036854775808",
            "18446744073709551617",
        ];
        for header in [None, Some(Separator::WideBlanks), Some(Separator::Mark(','))] {
            let layout = || Layout::new(&game, "a + b", headings("a,b").0, header).unwrap();
            let (mut quick, mut general) = (layout(), layout());
            for _ in 0..20_000 {
                let row: Vec<&str> = (0..random.usize(1..4)).map(|_| random.choice(cells).unwrap()).collect();
                let row = row.join(random.choice([" ", " ", ",", ",", ";", "\t", "."]).unwrap());
                assert_eq!(quick.read(&row), general.read_any(&row), "{row:?}");
            }
        }
    }
}
