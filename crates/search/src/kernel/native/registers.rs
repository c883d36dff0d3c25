//! Gives the processor's registers to the busiest registers of a program. The others stay in memory.

use std::cmp::Reverse;
use std::ops::Range;

use super::assembler::{Gpr, RDI, RSI};
use crate::kernel::program::{Instr, Program, Reg, Source};

/// A call leaves these as they are.
pub(super) const KEPT: [Gpr; 4] = [Gpr(12), Gpr(13), Gpr(14), Gpr(15)];
const LOST_IN_CALLS: [Gpr; 6] = [RSI, RDI, Gpr(8), Gpr(9), Gpr(10), Gpr(11)];
/// How many turns a loop is taken to have.
const TURNS: u64 = 8;

pub(super) struct Allocation {
    pub gprs: Vec<Option<Gpr>>,
    /// For each register, from the time of its first instruction to that of its last. The instruction at i has the time i + 1.
    lives: Vec<Range<usize>>,
    loops: Vec<Range<usize>>,
}

fn mentions(instr: Instr) -> Vec<Reg> {
    match instr {
        Instr::Label(_) | Instr::Jump(_) | Instr::Halt(_) => Vec::new(),
        Instr::Branch(_, one, other, _) | Instr::SetCell(one, other) | Instr::Divisors(one, other, _) => {
            vec![one, other]
        }
        Instr::Spend(fuel, ..) => vec![fuel],
        Instr::SetData(address, value) => vec![address.index, value],
        Instr::Set(target, source) => {
            let mut regs = [[target].as_slice(), &source.reads()].concat();
            regs.dedup();
            regs
        }
    }
}

/// The times of each loop, from its head to just after the jump back. Inner loops come first.
fn loops(program: &Program) -> Vec<Range<usize>> {
    let (mut heads, mut loops) = (vec![None; program.labels], Vec::new());
    for (instr, time) in program.code.iter().zip(1..) {
        match instr {
            Instr::Label(label) => heads[label.0 as usize] = Some(time),
            Instr::Jump(target) | Instr::Branch(.., target) => {
                loops.extend(heads[target.0 as usize].map(|head| head..time + 1));
            }
            _ => {}
        }
    }
    loops
}

impl Allocation {
    pub fn new(program: &Program, reserved: Option<Gpr>) -> Self {
        let (count, loops) = (program.constants.len(), loops(program));
        let (mut lives, mut uses, mut calls) = (vec![0..0; count], vec![0_u64; count], Vec::new());
        for (&instr, time) in program.code.iter().zip(1..) {
            let weight =
                TURNS.saturating_pow(loops.iter().filter(|turns| turns.contains(&time)).count() as u32);
            for reg in mentions(instr).into_iter().map(|reg| reg.0 as usize) {
                lives[reg] = if uses[reg] == 0 { time } else { lives[reg].start }..time;
                uses[reg] = uses[reg].saturating_add(weight);
            }
            if matches!(instr, Instr::Set(_, Source::Call(..)) | Instr::Divisors(..)) {
                calls.push(time);
            }
        }
        lives[..program.ports].fill(0..program.code.len() + 1);
        // A value from before a loop is needed in every turn.
        for turns in &loops {
            for life in lives.iter_mut().filter(|life| life.start < turns.start && turns.contains(&life.end))
            {
                life.end = turns.end;
            }
        }
        let is_variable = |reg: &usize| program.constants[*reg].is_none() && uses[*reg] > 0;
        let busiest: std::collections::BTreeSet<_> =
            (0..count).filter(is_variable).map(|reg| (Reverse(uses[reg]), reg)).collect();
        let (mut gprs, mut taken) = (vec![None; count], vec![Vec::<Range<usize>>::new(); 16]);
        for (_, reg) in busiest {
            let life = &lives[reg];
            let mut choices = [LOST_IN_CALLS.as_slice(), &KEPT];
            if calls.iter().any(|&call| life.start < call && call < life.end) {
                choices.reverse();
            }
            // An instruction may write to the register of an operand that it reads for the last time.
            let is_free = |gpr: &Gpr| {
                taken[gpr.0 as usize].iter().all(|other| other.end <= life.start || life.end <= other.start)
            };
            gprs[reg] = choices.concat().into_iter().filter(|gpr| Some(*gpr) != reserved).find(is_free);
            gprs[reg].inspect(|gpr| taken[gpr.0 as usize].push(life.clone()));
        }
        Self { gprs, lives, loops }
    }

    /// Whether the head of a loop with no other inside it has this time.
    pub fn starts_inner_loop(&self, time: usize) -> bool {
        let holds_none = |outer: &Range<usize>| {
            self.loops.iter().all(|other| other.start == time || !outer.contains(&other.start))
        };
        self.loops.iter().any(|turns| turns.start == time && holds_none(turns))
    }

    /// The registers that a call at this time would spoil.
    pub fn at_risk(&self, time: usize) -> Vec<(Reg, Gpr)> {
        let held = self.gprs.iter().zip(&self.lives).zip(0..).filter_map(|((gpr, life), reg)| {
            gpr.filter(|gpr| !KEPT.contains(gpr) && life.start < time && time < life.end)
                .map(|gpr| (Reg(reg), gpr))
        });
        held.collect()
    }
}
