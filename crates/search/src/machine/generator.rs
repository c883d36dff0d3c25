//! The moves and endings of a key: by compiled code, or by the plain generator where that gives up.

use std::ops::ControlFlow;
use std::sync::Arc;

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{
    Core, Effect, Evaluator, Expr, Int, Last, Objective, Outcome, Player, Result, Span, Type,
};

use super::compile::{Compiler, size};
use super::divisors::Divisors;
use super::rule::Rule;
use super::state::Machine;
use super::term::Term;
use super::words::LEAST_PLAIN;
use super::{Batch, Fan, KeyLayout, NO_PLAY, Words};
use crate::alike::treats_piles_alike;

/// How play ends at a position, for the player to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub outcome: Outcome,
    /// The goal's value as a word, or [`NO_PLAY`]. It is 0 in a scored game.
    pub value: i64,
}

/// A compiled expression of the position, with its source for when the code gives up.
pub(crate) struct Formula(Term, Expr);

pub(crate) struct Generator {
    /// A move's score here is what it adds to the goal or the margin.
    pub core: Arc<Core>,
    rules: Vec<Rule>,
    /// The `reaching` lines in order, or the goal's `until`.
    endings: Vec<Formula>,
    objective: Option<Formula>,
    openings: Vec<Formula>,
    /// The work of one position, loops apart.
    cost: u64,
    /// Whether a move may leave several heaps, or none.
    splits: bool,
    may_fail: bool,
    sorts_rows: bool,
    machine: Machine,
}

fn with_goal_as_scores(core: &Arc<Core>) -> Arc<Core> {
    let score = match core.goal.as_ref().map(|goal| &goal.objective) {
        None | Some(Objective::Score) => return core.clone(),
        Some(Objective::Moves) => Some(Expr::number(1, Span::default())),
        Some(Objective::Final(_)) => None,
    };
    let mut core = Core::clone(core);
    core.moves.iter_mut().for_each(|rule| rule.score.clone_from(&score));
    Arc::new(core)
}

impl Generator {
    pub fn new(core: &Arc<Core>, budget: &Budget) -> Result<Self> {
        let (core, layout) = (with_goal_as_scores(core), KeyLayout::of(&core.rules));
        let mut compiler = Compiler::new(core.slots, layout);
        let mut rules = Vec::new();
        let mut meter = budget.meter();
        for rule in &core.moves {
            rules.push(compiler.rule(rule));
            meter.tick(rules.last().map_or(0, |rule| 100 * rule.cost))?;
        }
        let until = core.goal.as_ref().and_then(|goal| goal.until.as_ref());
        let endings = core.reaching.iter().map(|end| &end.condition).chain(until);
        let endings: Vec<_> = endings.map(|test| Formula(compiler.truth(test), test.clone())).collect();
        let mut number = |expr: &Expr| Formula(compiler.number(expr), expr.clone());
        let objective = core.goal.as_ref().and_then(|goal| match &goal.objective {
            Objective::Final(value) => Some(number(value)),
            _ => None,
        });
        let openings: Vec<_> = core.openings.iter().map(number).collect();
        let formulas =
            endings.iter().chain(&objective).chain(&openings).map(|formula| size(&formula.1, u64::MAX) / 3);
        let cost = 4 + rules.iter().map(|rule| rule.cost).chain(formulas).sum::<u64>();
        let machine = Machine {
            registers: vec![0; core.slots],
            slots: core.slots,
            layout,
            flips_turn: layout.has_turn && core.goal.is_none(),
            batch: Batch {
                fans: Vec::new(),
                words: Vec::new(),
                lists: vec![Vec::new(); compiler.sources.len()],
            },
            words: Words::default(),
            sources: compiler.sources,
            divisors: Divisors::default(),
            buffers: Vec::new(),
            lease: budget.lease(0)?,
            paid: 0,
            stop: None,
        };
        let splits = core.moves.iter().any(|rule| matches!(&rule.effect, Effect::Leave(items) if !matches!(&items[..], [only] if only.ty == Type::Number)));
        let may_fail = core.may_fail() || splits && core.rules.check_several_heaps().is_err();
        let sorts_rows = treats_piles_alike(&core);
        Ok(Self { sorts_rows, core, rules, endings, objective, openings, cost, splits, may_fail, machine })
    }

    pub fn layout(&self) -> KeyLayout {
        self.machine.layout
    }

    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether one heap can become a position of several.
    pub fn splits(&self) -> bool {
        self.splits && self.core.rules.check_several_heaps().is_ok()
    }

    /// Whether the rules may give an error at some position. A position then gets a value only once
    /// all its successors have one, so that no order of search hides the error.
    #[inline]
    pub fn may_fail(&self) -> bool {
        self.may_fail
    }

    /// Whether a row has the same values in any order.
    pub fn sorts_rows(&self) -> bool {
        self.sorts_rows
    }

    pub fn words(&mut self) -> &mut Words {
        &mut self.machine.words
    }

    /// The moves that were last generated.
    #[inline]
    pub fn output(&mut self) -> (&Batch, &mut Words) {
        (&self.machine.batch, &mut self.machine.words)
    }

    pub fn compile(&mut self, number: &Expr) -> Formula {
        let Machine { slots, layout, sources, batch, .. } = &mut self.machine;
        let mut compiler = Compiler { slots: *slots, layout: *layout, sources: std::mem::take(sources) };
        let term = compiler.number(number);
        batch.lists.resize(compiler.sources.len(), Vec::new());
        *sources = compiler.sources;
        Formula(term, number.clone())
    }

    /// It leaves the output as it is.
    #[inline]
    pub fn evaluate(&mut self, formula: &Formula, key: &[i64], meter: &mut Meter) -> Result<i64> {
        let is_plain = self.machine.load(key, self.cost, meter)?;
        formula.number(is_plain, &self.core, &mut self.machine, meter)
    }

    /// Writes the key of an opening position over `key`.
    pub fn open(
        &mut self,
        piles: impl Iterator<Item = i64>,
        turn: Player,
        key: &mut Vec<i64>,
        meter: &mut Meter,
    ) -> Result<()> {
        let layout = self.layout();
        key.clear();
        key.extend(layout.has_turn.then_some(turn as i64));
        key.resize(layout.piles, 0);
        key.extend(piles);
        for (memory, opening) in self.openings.iter().enumerate() {
            let is_plain = self.machine.load(key, self.cost, meter)?;
            key[layout.memories + memory] = opening.number(is_plain, &self.core, &mut self.machine, meter)?;
        }
        Ok(())
    }

    /// Leaves the moves in the output, even where play has stopped.
    pub fn moves(&mut self, key: &[i64], meter: &mut Meter) -> Result<()> {
        let is_plain = self.machine.load(key, self.cost, meter)?;
        self.loaded_moves(is_plain, meter)
    }

    #[inline(always)]
    fn loaded_ending(&mut self, is_plain: bool, meter: &mut Meter) -> Result<Option<End>> {
        for (index, ending) in self.endings.iter().enumerate() {
            if ending.holds(is_plain, &self.core, &mut self.machine, meter)? {
                let turn = self.layout().turn(self.machine.key());
                let outcome =
                    self.core.reaching.get(index).map_or(Outcome::Lose, |end| end.verdict.outcome_for(turn));
                return Ok(Some(End { outcome, value: self.objective(is_plain, meter)? }));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn loaded_moves(&mut self, is_plain: bool, meter: &mut Meter) -> Result<()> {
        let turn = self.layout().turn(self.machine.key());
        let mut rules = self.rules.iter().filter(|rule| rule.player.is_none_or(|player| player == turn));
        self.machine.batch.clear();
        if !(is_plain && rules.all(|rule| rule.generate(&mut self.machine, meter).is_some())) {
            self.expand_plainly(meter)?;
        }
        if self.splits && self.machine.batch.fans.iter().any(|fan| fan.parts != 1) {
            self.core.rules.check_several_heaps()?;
        }
        Ok(())
    }

    /// Whether a `reaching` line or an `until` stops play here.
    pub fn has_stopped(&mut self, key: &[i64], meter: &mut Meter) -> Result<bool> {
        let is_plain = self.machine.load(key, self.cost, meter)?;
        Ok(self.loaded_ending(is_plain, meter)?.is_some())
    }

    /// Gives the ending, or else leaves at least one move in the output.
    #[inline]
    pub fn expand(&mut self, key: &[i64], meter: &mut Meter) -> Result<Option<End>> {
        let is_plain = self.machine.load(key, self.cost, meter)?;
        if let Some(end) = self.loaded_ending(is_plain, meter)? {
            return Ok(Some(end));
        }
        self.loaded_moves(is_plain, meter)?;
        if !self.machine.batch.fans.is_empty() {
            return Ok(None);
        }
        let counts = self.core.goal.as_ref().is_none_or(|goal| goal.until.is_none());
        Ok(Some(End {
            value: if counts { self.objective(is_plain, meter)? } else { NO_PLAY },
            ..self.stuck()
        }))
    }

    /// The ending of a two-player game where no move is left.
    pub fn stuck(&self) -> End {
        End {
            outcome: if self.core.rules.last == Last::Wins { Outcome::Lose } else { Outcome::Win },
            value: 0,
        }
    }

    fn objective(&mut self, is_plain: bool, meter: &mut Meter) -> Result<i64> {
        self.objective
            .as_ref()
            .map_or(Ok(0), |value| value.number(is_plain, &self.core, &mut self.machine, meter))
    }

    #[cold]
    fn expand_plainly(&mut self, meter: &mut Meter) -> Result<()> {
        let machine = &mut self.machine;
        machine.recover()?;
        machine.batch.clear();
        let (layout, position) = (machine.layout, machine.layout.position(machine.key(), &machine.words));
        meter.tick(64 + position.piles().map(Int::bits).sum::<u64>() / 16)?;
        self.core.successors(&position, meter.budget(), &mut |successor| {
            let (start, parts) = (machine.batch.words.len(), &successor.position.parts);
            machine.reserve(parts.iter().map(|part| layout.piles + part.piles.len()).sum())?;
            for part in parts {
                layout.encode(part, successor.position.turn, &mut machine.words, &mut machine.batch.words);
            }
            let (width, score) = (machine.batch.words.len() - start, machine.words.word(&successor.score));
            machine.batch.fans.push(Fan::single(start, width, parts.len(), score));
            machine.pay_for_words()?;
            Ok(ControlFlow::Continue(()))
        })
    }
}

impl Machine {
    /// Puts a key in the registers. Gives whether compiled code can read it.
    #[inline]
    fn load(&mut self, key: &[i64], cost: u64, meter: &mut Meter) -> Result<bool> {
        meter.tick(cost + key.len() as u64 / 2)?;
        self.pay_for_words()?;
        self.registers.resize(self.slots + key.len(), 0);
        let mut is_plain = true;
        for (register, &word) in self.registers[self.slots..].iter_mut().zip(key) {
            *register = word;
            is_plain &= word >= LEAST_PLAIN;
        }
        Ok(is_plain)
    }

    /// Passes on the budget's reason, if that is why code gave up.
    fn recover(&mut self) -> Result<()> {
        self.stop.take().map_or(Ok(()), |stop| Err(stop.into()))
    }

    #[cold]
    fn plainly<T>(
        &mut self,
        core: &Core,
        meter: &mut Meter,
        ask: impl FnOnce(&mut Evaluator) -> Result<T>,
    ) -> Result<T> {
        self.recover()?;
        meter.tick(64)?;
        let part = self.layout.part(self.key(), &self.words);
        core.at(&part, ask(&mut Evaluator::new(meter.budget()).with_part(&part)))
    }
}

impl Formula {
    #[inline]
    fn holds(&self, is_plain: bool, core: &Core, machine: &mut Machine, meter: &mut Meter) -> Result<bool> {
        match is_plain.then(|| self.0.holds(machine, meter)).flatten() {
            Some(holds) => Ok(holds),
            None => machine.plainly(core, meter, |plain| plain.truth(&self.1)),
        }
    }

    #[inline]
    fn number(&self, is_plain: bool, core: &Core, machine: &mut Machine, meter: &mut Meter) -> Result<i64> {
        match is_plain.then(|| self.0.value(machine, meter)).flatten() {
            Some(word @ LEAST_PLAIN..) => Ok(word),
            _ => machine
                .plainly(core, meter, |plain| plain.number(&self.1))
                .map(|number| machine.words.word(&number)),
        }
    }
}
