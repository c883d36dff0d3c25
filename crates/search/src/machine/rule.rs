//! A compiled move: its loops, and the effect that writes each successor to the batch.

use pilewise_budget::Meter;
use pilewise_rules::{Effect, Expr, Move, Player, Step, Target};
use smallvec::SmallVec;

use super::Fan;
use super::compile::{Compiler, size};
use super::domain::{Domain, Stage, walk};
use super::fan::FanRule;
use super::state::Machine;
use super::term::Term;
use super::words::LEAST_PLAIN;

/// Where an assignment writes.
pub(crate) enum Place {
    Word(usize),
    Cell(Term),
}

enum Change {
    Assign(Vec<(Place, Term)>, Option<Domain>),
    Leave(Domain),
}

struct Single {
    spends: Option<Term>,
    change: Change,
    score: Term,
}

enum Body {
    Single(Single),
    /// It stands for the innermost loop too.
    Fan(FanRule),
}

pub(super) struct Rule {
    pub player: Option<Player>,
    /// The work of one pass through all its expressions.
    pub cost: u64,
    stages: Vec<Stage>,
    body: Body,
}

fn cost(rule: &Move) -> u64 {
    let steps = rule.steps.iter().map(|step| match step {
        Step::Bind(binder) => &binder.domain,
        Step::Guard(guard) => guard,
    });
    let effects: Vec<&Expr> = match &rule.effect {
        Effect::Assign(assignments) => assignments.iter().map(|(_, value)| value).collect(),
        Effect::Leave(items) => items.iter().collect(),
    };
    2 + steps.chain(effects).chain(&rule.score).map(|expr| size(expr, u64::MAX)).sum::<u64>() / 3
}

impl Compiler {
    pub(super) fn rule(&mut self, rule: &Move) -> Rule {
        let cost = cost(rule);
        let (outer, body) = match self.fan(rule, cost) {
            Some((outer, fan)) => (outer, Body::Fan(fan)),
            None => (rule.steps.len(), Body::Single(self.single(rule))),
        };
        Rule { player: rule.player, cost, stages: self.stages(&rule.steps[..outer], cost), body }
    }

    /// `None` for the whole row.
    pub fn place(&mut self, target: &Target) -> Option<Place> {
        match target {
            Target::Pile(pile) => Some(Place::Word(self.layout.piles + pile)),
            Target::Memory(memory) => Some(Place::Word(self.layout.memories + memory)),
            Target::Cell(index) => Some(Place::Cell(self.number(index))),
            Target::Row => None,
        }
    }

    fn single(&mut self, rule: &Move) -> Single {
        let change = match &rule.effect {
            Effect::Leave(items) => {
                Change::Leave(Domain::Chain(items.iter().map(|item| self.numbers(item)).collect()))
            }
            Effect::Assign(assignments) => {
                let (mut words, mut row) = (Vec::new(), None);
                for (target, value) in assignments {
                    match self.place(target) {
                        Some(place) => words.push((place, self.number(value))),
                        None => row = Some(self.numbers(value)),
                    }
                }
                Change::Assign(words, row)
            }
        };
        let score = rule.score.as_ref().map_or(Term::Const(0), |score| self.number(score));
        Single { spends: rule.spends.as_ref().map(|amount| self.number(amount)), change, score }
    }
}

impl Place {
    /// Its place in the key. It gives up on a cell that is out of range or among `seen`.
    #[inline(always)]
    pub fn find(
        &self,
        seen: &mut SmallVec<[usize; 4]>,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Option<usize> {
        match self {
            Self::Word(place) => Some(*place),
            Self::Cell(index) => {
                let cell = usize::try_from(index.value(machine, meter)?).ok()?.checked_sub(1)?;
                (cell < machine.piles().len() && !seen.contains(&cell)).then(|| {
                    seen.push(cell);
                    machine.layout.piles + cell
                })
            }
        }
    }
}

impl Machine {
    /// Appends the first `width` words of the key to the batch, with the turn of the successors.
    #[inline(always)]
    pub(super) fn copy_key(&mut self, width: usize, meter: &mut Meter) -> Option<usize> {
        let room = self.reserve(2 * width + 1).and_then(|()| meter.tick(1 + width as u64 / 4));
        self.allow(room)?;
        let start = self.batch.words.len();
        for &word in &self.registers[self.slots..][..width] {
            self.batch.words.push(word);
        }
        if self.flips_turn {
            self.batch.words[start] ^= 1;
        }
        Some(start)
    }
}

impl Rule {
    #[inline]
    pub fn generate(&self, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let mut bottom = |machine: &mut Machine, meter: &mut Meter| {
            let (start, fans) = (machine.batch.words.len(), machine.batch.fans.len());
            match &self.body {
                Body::Single(single) => single.write(machine, meter)?,
                Body::Fan(fan) => fan.write(machine, meter)?,
            }
            if machine.batch.fans.len() == fans {
                machine.batch.words.truncate(start);
            }
            Some(())
        };
        if self.stages.is_empty() {
            bottom(machine, meter)
        } else {
            walk(&self.stages, machine, meter, &mut bottom)
        }
    }
}

impl Single {
    /// Adds a fan to the batch, if the move is legal.
    #[inline]
    fn write(&self, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let (start, head) = (machine.batch.words.len(), machine.layout.piles);
        let mut spent = None;
        if let (Some(amount), Some(place)) = (&self.spends, machine.layout.used) {
            let amount = amount.value(machine, meter)?;
            if machine.words.is_used(machine.key()[place], amount) {
                return Some(());
            }
            spent = Some((place, amount));
        }
        let (mut parts, mut is_legal) = (1, true);
        match &self.change {
            Change::Assign(assignments, row) => {
                machine.copy_key(if row.is_some() { head } else { machine.key().len() }, meter)?;
                let mut seen = SmallVec::new();
                for (place, value) in assignments {
                    let place = place.find(&mut seen, machine, meter)?;
                    let value = value.value(machine, meter).filter(|value| *value >= LEAST_PLAIN)?;
                    is_legal &= value >= 0 || place < head;
                    *machine.batch.words.get_mut(start + place)? = value;
                }
                if let Some(row) = row {
                    row.each(machine, meter, &mut |machine, _, pile| {
                        let room = machine.reserve(1);
                        machine.allow(room)?;
                        machine.batch.words.push(pile);
                        is_legal &= pile >= 0;
                        Some(true)
                    })?;
                }
            }
            Change::Leave(heaps) => {
                parts = 0;
                let room = machine.reserve(0);
                machine.allow(room)?;
                heaps.each(machine, meter, &mut |machine, meter, heap| {
                    machine.copy_key(head, meter)?;
                    machine.batch.words.push(heap);
                    parts += 1;
                    is_legal &= heap >= 0;
                    Some(true)
                })?;
            }
        }
        if !is_legal {
            return Some(());
        }
        if let Some((place, amount)) = spent {
            let old = machine.key()[place];
            let used = machine.words.spend(old, amount);
            if used < 0 {
                let paid = machine
                    .pay_for_words()
                    .and_then(|()| meter.tick(64 + 8 * machine.words.set_size(used) as u64));
                machine.allow(paid)?;
            }
            (0..parts).for_each(|part| machine.batch.words[start + part * (head + 1) + place] = used);
        }
        let score = self.score.value(machine, meter).filter(|score| *score >= LEAST_PLAIN)?;
        machine.batch.fans.push(Fan::single(start, machine.batch.words.len() - start, parts, score));
        Some(())
    }
}
