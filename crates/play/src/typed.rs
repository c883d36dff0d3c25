//! Reads a move as users type it, into the piles that it may be meant to leave.

use std::ops::Range;

use pilewise_budget::Budget;
use pilewise_rules::{
    Core, Diagnostic, Effect, Evaluator, Fault, Int, Piles, Position, Result, Target, Type, parse_value,
    same_name,
};
use pilewise_solve::words;

/// Clauses that name no pile multiply the readings.
const MOST_READINGS: usize = 1000;

/// One thing that a text may mean.
#[derive(Clone)]
pub(super) struct Reading {
    /// The piles to leave.
    pub piles: Vec<Int>,
    /// The places of the piles that it says it changes. A position says nothing of the kind.
    pub changed: Vec<usize>,
    /// Whether it is a lone number, taken for a position and not for an amount.
    pub is_lone_number: bool,
}

impl Reading {
    fn of_position(piles: Vec<Int>) -> Self {
        Self { piles, changed: Vec::new(), is_lone_number: false }
    }

    fn with_change(&self, group: &[usize], change: &Int) -> Self {
        let mut reading = self.clone();
        group.iter().for_each(|&at| reading.piles[at] = &self.piles[at] + change);
        reading.changed.extend(group);
        reading
    }
}

/// There are several where the text doesn't say which piles it changes, or whether a number is an amount or a position.
pub(super) fn readings(core: &Core, from: &Position, text: &str, budget: &Budget) -> Result<Vec<Reading>> {
    let owners = from.places().map(|(_, pile)| pile).collect();
    let reader = Reader { core, piles: from.piles().cloned().collect(), owners, budget };
    let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
    match verb {
        "pass" if rest.is_empty() => Ok(vec![reader.unchanged()]),
        "to" | "leave" | "leaving" => Ok(vec![reader.position(rest)?]),
        "split" => reader.split(rest),
        "take" if let Some((take, pieces)) = text.split_once(" and split the rest into ") => {
            reader.take_and_split(take, pieces)
        }
        "take" | "add" => reader.changes(text),
        _ if text.contains(" from ") => reader.changes(&format!("take {text}")),
        _ => match reader.numbers(text)?.as_slice() {
            [only] => {
                let position = reader.position(text).ok().filter(|_| reader.piles.len() == 1);
                let changed = [-only, only.clone()].map(|change| reader.anywhere(&change));
                let amounts = changed.into_iter().flatten().filter(|_| only.is_positive());
                Ok(amounts.chain(position.map(|it| Reading { is_lone_number: true, ..it })).collect())
            }
            _ => Ok(vec![reader.position(text)?]),
        },
    }
}

fn unclear(message: String) -> Fault {
    Diagnostic::new(message).into()
}

struct Reader<'a> {
    core: &'a Core,
    piles: Vec<Int>,
    /// In a game of named piles, which one each of `piles` is, or has split off.
    owners: Vec<usize>,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn number(&self, text: &str) -> Result<Int> {
        let value = parse_value(text).map_err(Fault::from);
        match value.and_then(|expr| Evaluator::new(self.budget).number(&expr)) {
            Err(Fault::Input(_)) if text.trim().is_empty() => Err(unclear("a number is missing".into())),
            Err(Fault::Input(_)) => Err(unclear(format!("`{}` is not a number or a move", text.trim()))),
            other => other,
        }
    }

    fn unchanged(&self) -> Reading {
        Reading::of_position(self.piles.clone())
    }

    fn may_split(&self) -> bool {
        !self.core.rules.splitting_piles().is_empty()
    }

    /// Apart by commas, `and` or spaces, and perhaps in brackets.
    fn numbers(&self, text: &str) -> Result<Vec<Int>> {
        // A pile that has split is shown as a tuple within the position.
        if let Some(nested) =
            parse_value(text).ok().filter(|value| self.may_split() && value.ty == Type::List)
        {
            return Ok(Evaluator::new(self.budget).numbers(&[nested])?.into_vec());
        }
        let text = text.trim().replace(" and ", ",");
        let is_thousands =
            |group: &str| group.len() == 3 && group.starts_with('0') && group.parse::<u8>().is_ok();
        if text.split([',', ' ', ')', ']']).skip(1).any(is_thousands) {
            return Err(unclear(format!(
                "`{text}` could be one number or several: write one with no gaps, as in 1000"
            )));
        }
        let in_brackets = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
        let inner = [('(', ')'), ('[', ']')].into_iter().find_map(in_brackets).unwrap_or(&text);
        if inner.contains(',') {
            return inner.split(',').map(|item| self.number(item)).collect();
        }
        let apart: Result<Vec<Int>> = inner.split_whitespace().map(|item| self.number(item)).collect();
        apart.or_else(|_| Ok(vec![self.number(&text)?]))
    }

    fn position(&self, text: &str) -> Result<Reading> {
        let numbers = self.numbers(text)?;
        if text.trim().is_empty() {
            return Err(unclear("the piles to leave are missing".into()));
        }
        // One-pile games drop empty heaps when they compare, so any count of them will do.
        let has_split_heaps = self.may_split() && numbers.len() >= self.piles.len();
        if !self.core.rules.is_one_pile() && !has_split_heaps {
            self.core.rules.check_pile_count(numbers.len())?;
        }
        Ok(Reading::of_position(numbers))
    }

    /// `7 into 3 and 4`, `heap 2 into 3 and 4`, or just `3 4`.
    fn split(&self, text: &str) -> Result<Vec<Reading>> {
        let (heap, pieces) = text.rsplit_once("into ").unwrap_or(("", text));
        let pieces = self.numbers(pieces)?;
        let places = match heap.trim() {
            "" => self.heaps_of(&pieces.iter().sum())?,
            heap => self.pile_called(heap)?,
        };
        let before = places.into_iter().map(|at| Reading { changed: vec![at], ..self.unchanged() });
        split_into(before, &pieces)
    }

    fn take_and_split(&self, take: &str, pieces: &str) -> Result<Vec<Reading>> {
        let taken = self.changes(take)?.into_iter().filter(|reading| reading.changed.len() == 1);
        split_into(taken, &self.numbers(pieces)?)
    }

    fn heaps_of(&self, size: &Int) -> Result<Vec<usize>> {
        let places: Vec<usize> = (0..self.piles.len()).filter(|&at| self.piles[at] == *size).collect();
        if places.is_empty() { Err(unclear(format!("there is no heap of {size}"))) } else { Ok(places) }
    }

    /// `take 2 from a and b, add 1 to c`.
    fn changes(&self, text: &str) -> Result<Vec<Reading>> {
        let text =
            [", take ", ", add ", " and take ", " and add "].iter().fold(text.to_string(), |text, joint| {
                text.replace(joint, if joint.contains("take") { ";take " } else { ";add " })
            });
        let mut readings = vec![self.unchanged()];
        for clause in text.split(';') {
            let (verb, rest) = clause.split_once(' ').unwrap_or((clause, ""));
            let joint = if verb == "take" { " from " } else { " to " };
            let (amount, places) = rest.split_once(joint).map_or((rest, None), |(a, b)| (a, Some(b)));
            let amount = self.number(amount)?;
            if !amount.is_positive() {
                return Err(unclear(format!("an amount is at least 1, but this one is {amount}")));
            }
            let change = if verb == "take" { -&amount } else { amount };
            let groups = places.map_or_else(|| Ok(self.groups()), |places| self.places(places))?;
            if readings.len() > 1 && readings.len().saturating_mul(groups.len()) > MOST_READINGS {
                return Err(unclear("say which piles each amount is for".into()));
            }
            self.budget.spend((readings.len() * groups.len()) as u64 * self.piles.len() as u64)?;
            readings = (readings.iter())
                .flat_map(|reading| groups.iter().map(|group| reading.with_change(group, &change)))
                .collect();
        }
        Ok(readings)
    }

    fn anywhere(&self, change: &Int) -> Vec<Reading> {
        self.groups().iter().map(|group| self.unchanged().with_change(group, change)).collect()
    }

    /// The sets of piles that one amount may be meant for.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = (0..self.piles.len()).map(|pile| vec![pile]).collect();
        for rule in &self.core.moves {
            let Effect::Assign(assignments) = &rule.effect else { continue };
            let piles = assignments.iter().flat_map(|(target, _)| match target {
                Target::Pile(pile) => self.heaps_in(*pile),
                Target::Row => 0..self.piles.len(),
                _ => 0..0,
            });
            let group: Vec<usize> = piles.collect();
            if (assignments.len() > 1 || self.core.rules.pile_count().is_none())
                && group.len() > 1
                && !groups.contains(&group)
            {
                groups.push(group);
            }
        }
        groups
    }

    /// Where the heaps of a named pile stand among `piles`. In a one-pile game, that is the first.
    fn heaps_in(&self, pile: usize) -> Range<usize> {
        if self.core.rules.is_one_pile() {
            return 0..1;
        }
        self.owners.partition_point(|owner| *owner < pile)
            ..self.owners.partition_point(|owner| *owner <= pile)
    }

    /// The sets of piles that `both`, or a list such as `a and b`, may mean.
    fn places(&self, text: &str) -> Result<Vec<Vec<usize>>> {
        if matches!(text, "both" | "all" | "each") {
            return Ok(vec![(0..self.piles.len()).collect()]);
        }
        let names = text.replace(" and ", ",");
        let named: Vec<Vec<usize>> =
            names.split(',').map(|name| self.pile_called(name.trim())).collect::<Result<_>>()?;
        Ok(match named.as_slice() {
            [only] => only.iter().map(|&at| vec![at]).collect(),
            several => vec![several.concat()],
        })
    }

    /// The places that `a`, `h[2]`, `heap 2`, `the heap of 7` or `the heap of 7 in a` may mean.
    fn pile_called(&self, text: &str) -> Result<Vec<usize>> {
        let all = 0..self.piles.len();
        let names: Vec<String> = match &self.core.rules.piles {
            Piles::Named(names) if names.len() > 1 || all.len() == 1 && same_name(&names[0], text) => {
                names.iter().map(|name| name.to_string()).collect()
            }
            Piles::Named(_) => return self.heaps_called(text, all),
            Piles::Row(row) => all.clone().map(|cell| format!("{row}[{}]", cell + 1)).collect(),
        };
        let heaps_in = |name: &str| match names.iter().position(|known| same_name(known, name.trim())) {
            Some(pile) => Ok(self.heaps_in(pile)),
            None => Err(unclear(format!(
                "there is no pile `{}`, only {}",
                name.trim(),
                words::listed(&names, "and")
            ))),
        };
        match text.rsplit_once(" in ") {
            Some((heap, pile)) => self.heaps_called(heap, heaps_in(pile)?),
            None if ordinal(text).is_some() => self.heaps_called(text, all),
            None => heaps_in(text).map(Vec::from_iter),
        }
    }

    /// `heap 2` goes by its place among these heaps. `the heap of 7`, or just `7`, goes by its size.
    fn heaps_called(&self, text: &str, among: Range<usize>) -> Result<Vec<usize>> {
        if let Some(number) = ordinal(text) {
            let place = number.checked_sub(1).and_then(|skipped| among.clone().nth(skipped));
            let count = words::counted(among.len(), "heap");
            return Ok(vec![
                place.ok_or_else(|| unclear(format!("there is no heap {number} among {count}")))?,
            ]);
        }
        let size = self.number(text.trim_start_matches("the ").trim_start_matches("heap of "))?;
        Ok(self.heaps_of(&size)?.into_iter().filter(|at| among.contains(at)).collect())
    }
}

fn ordinal(text: &str) -> Option<usize> {
    text.strip_prefix("heap ").or_else(|| text.strip_prefix("pile "))?.parse().ok()
}

/// Puts the pieces in the place of the heap that each reading changes, where they add up to it.
fn split_into(readings: impl Iterator<Item = Reading>, pieces: &[Int]) -> Result<Vec<Reading>> {
    let total: Int = pieces.iter().sum();
    let mut readings = Vec::from_iter(readings.filter(|reading| reading.piles[reading.changed[0]] == total));
    for Reading { piles, changed, .. } in &mut readings {
        piles.splice(changed[0]..=changed[0], pieces.iter().cloned());
    }
    if readings.is_empty() {
        return Err(unclear(format!("the pieces add up to {total}, which is not what is left to split")));
    }
    Ok(readings)
}
