//! Builds a program from nested blocks. It works each value out once, outside every loop that
//! does not change it, and leaves out each test that the facts at hand decide.
//!
//! Jumps go only to the end of an open block, to the head of a loop, or out of the loops altogether.
//! So what a test shows holds to the end of its block.

use pilewise_rules::Compare;
use rustc_hash::FxHashMap;

use super::affine::{Affine, Span, Terms};
use super::program::{Area, Instr, Label, Op, Program, Reg, Source};

#[derive(Default)]
struct Block {
    code: Vec<Instr>,
    is_loop: bool,
    /// The values that are ready at the end of `code`.
    ready: FxHashMap<Source, Reg>,
    /// By the terms of a form whose first factor is positive, and 1 if it is the only one.
    facts: FxHashMap<Terms, Span>,
}

pub(super) struct Builder {
    /// The open blocks. Each joins the one before it when it is closed.
    blocks: Vec<Block>,
    /// For each register, the block that gives it its value.
    depths: Vec<usize>,
    literals: FxHashMap<i64, Reg>,
    /// The instructions so far.
    pub size: usize,
    pub program: Program,
}

/// The key of a form among the facts, and the factor that turns the key into the form's terms.
fn normal(terms: &Terms) -> (Terms, i64) {
    let factor = match terms[..] {
        [(_, factor)] => factor,
        _ => terms.first().map_or(1, |term| term.1.signum()),
    };
    (terms.iter().map(|&(reg, coefficient)| (reg, coefficient / factor)).collect(), factor)
}

/// Whether `gap` compares so with 0 throughout its span, or nowhere in it.
fn decided(op: Compare, gap: Span) -> Option<bool> {
    let [low, high] = [gap.low, gap.high].map(|end| op.holds(end.cmp(&0)));
    let holds_at_zero = op.holds(std::cmp::Ordering::Equal);
    (low == high && (gap.low > 0 || gap.high < 0 || holds_at_zero == low)).then_some(low)
}

impl Builder {
    pub fn new(ports: usize) -> Self {
        let (code, data, constants) = (Vec::new(), Vec::new(), vec![None; ports]);
        Self {
            blocks: vec![Block::default()],
            depths: vec![0; ports],
            literals: FxHashMap::default(),
            size: 0,
            program: Program { code, constants, ports, labels: 0, data, scratch: 0, cost: 0 },
        }
    }

    pub fn finish(mut self) -> Program {
        let code = std::mem::take(&mut self.blocks[0].code);
        let jumps_to_next = |place: usize, target: Label| {
            let mut labels = code[place + 1..].iter().take_while(|next| matches!(next, Instr::Label(_)));
            labels.any(|next| matches!(next, Instr::Label(label) if *label == target))
        };
        let is_needed = |&(place, instr): &(usize, &Instr)| match instr {
            Instr::Jump(target) => {
                !jumps_to_next(place, *target) && !matches!(code[..place], [.., Instr::Jump(_)])
            }
            _ => true,
        };
        Program {
            code: code.iter().enumerate().filter(is_needed).map(|(_, instr)| *instr).collect(),
            ..self.program
        }
    }

    pub fn label(&mut self) -> Label {
        self.program.labels += 1;
        Label(self.program.labels as u32 - 1)
    }

    fn register(&mut self, constant: Option<i64>, depth: usize) -> Reg {
        self.program.constants.push(constant);
        self.depths.push(depth);
        Reg(self.depths.len() as u32 - 1)
    }

    pub fn literal(&mut self, number: i64) -> Reg {
        if let Some(reg) = self.literals.get(&number) {
            return *reg;
        }
        let reg = self.register(Some(number), 0);
        self.literals.insert(number, reg);
        reg
    }

    /// A register that is set by [`Self::emit`]. It may be part of a form only from its last change on.
    pub fn variable(&mut self) -> Reg {
        self.register(None, self.blocks.len() - 1)
    }

    /// Forgets all about a variable that has just changed. Older forms that have it must not be used again.
    pub fn redefine(&mut self, variable: Reg) {
        self.depths[variable.0 as usize] = self.blocks.len() - 1;
        for block in &mut self.blocks {
            block.ready.retain(|source, _| !source.reads().contains(&variable));
            block.facts.retain(|terms, _| terms.iter().all(|term| term.0 != variable));
        }
    }

    pub fn scratch(&mut self, words: usize) -> Area {
        self.program.scratch += words;
        Area::Scratch((self.program.scratch - words) as i64)
    }

    pub fn emit(&mut self, instr: Instr) {
        self.emit_at(self.blocks.len() - 1, instr);
    }

    fn emit_at(&mut self, depth: usize, instr: Instr) {
        self.size += usize::from(!matches!(instr, Instr::Label(_)));
        self.blocks[depth].code.push(instr);
    }

    /// The place of the next instruction in the current block.
    pub fn mark(&self) -> usize {
        self.blocks[self.blocks.len() - 1].code.len()
    }

    pub fn insert(&mut self, mark: usize, instr: Instr) {
        let depth = self.blocks.len() - 1;
        self.blocks[depth].code.insert(mark, instr);
    }

    pub fn set(&mut self, variable: Reg, value: &Affine) {
        let value = self.reg(value);
        self.emit(Instr::Set(variable, Source::Copy(value)));
    }

    /// Joins a value into a variable.
    pub fn update(&mut self, variable: Reg, op: Op, value: &Affine) {
        let value = self.reg(value);
        self.emit(Instr::Set(variable, Source::Op(op, variable, value)));
    }

    /// A test of a variable, which teaches nothing.
    pub fn jump_if(&mut self, variable: Reg, op: Compare, value: &Affine, target: Label) {
        let value = self.reg(value);
        self.emit(Instr::Branch(op, variable, value, target));
    }

    /// Gives the label of the block's end, which [`Self::close`] takes.
    pub fn open(&mut self) -> Label {
        self.blocks.push(Block::default());
        self.label()
    }

    /// Gives the label of the head. `counter` changes only at the very end of a turn, so forms may have it.
    pub fn open_loop(&mut self, counter: Reg) -> Label {
        let head = self.label();
        self.blocks.push(Block { is_loop: true, code: vec![Instr::Label(head)], ..Block::default() });
        self.depths[counter.0 as usize] = self.blocks.len() - 1;
        head
    }

    pub fn close_loop(&mut self) {
        let (inner, depth) = (self.blocks.pop().unwrap_or_default(), self.blocks.len() - 1);
        self.blocks[depth].code.extend(inner.code);
    }

    pub fn close(&mut self, end: Label) {
        self.close_loop();
        self.emit(Instr::Label(end));
    }

    /// A register with the value of `source`, which must depend on its operands alone.
    pub fn value(&mut self, source: Source) -> Reg {
        if let Some(reg) = self.blocks.iter().find_map(|block| block.ready.get(&source)) {
            return *reg;
        }
        let needed = source.reads().iter().map(|reg| self.depths[reg.0 as usize]).max().unwrap_or(0);
        let first_loop = (needed + 1..self.blocks.len()).find(|&depth| self.blocks[depth].is_loop);
        let mut depth = first_loop.unwrap_or(self.blocks.len()) - 1;
        // What opens a block may as well come before it, where later blocks can use it too.
        while depth > needed && self.blocks[depth].code.is_empty() {
            depth -= 1;
        }
        let reg = self.register(None, depth);
        self.emit_at(depth, Instr::Set(reg, source));
        self.blocks[depth].ready.insert(source, reg);
        reg
    }

    pub fn op(&mut self, op: Op, left: Reg, right: Reg) -> Reg {
        match [left, right].map(|reg| self.program.constants[reg.0 as usize]) {
            [Some(left), Some(right)] => self.literal(op.apply(left, right)),
            [Some(0), _] if op == Op::Add => right,
            [Some(_), _] if matches!(op, Op::Add | Op::Mul | Op::Min | Op::Max) => self.op(op, right, left),
            _ => self.value(Source::Op(op, left, right)),
        }
    }

    /// The terms in the order in which loops change them, the steadiest first.
    fn by_depth(&self, form: &Affine) -> Terms {
        let mut terms = Terms::new();
        for &term in &form.terms {
            let depth = |term: &(Reg, i64)| self.depths[term.0.0 as usize];
            terms.insert(terms.partition_point(|other| depth(other) <= depth(&term)), term);
        }
        terms
    }

    /// The form modulo 2^64, which is the form itself if its span fits a word.
    pub fn reg(&mut self, form: &Affine) -> Reg {
        let mut sum = self.literal(form.constant);
        for (reg, factor) in self.by_depth(form) {
            sum = match factor {
                1 => self.op(Op::Add, sum, reg),
                -1 => self.op(Op::Sub, sum, reg),
                _ => {
                    let factor = self.literal(factor);
                    let product = self.op(Op::Mul, reg, factor);
                    self.op(Op::Add, sum, product)
                }
            };
        }
        sum
    }

    /// A register as a form, which is known to lie in `span` from here to the end of the block.
    pub fn known(&mut self, reg: Reg, span: Span) -> Affine {
        let form = self.program.constants[reg.0 as usize].map_or(reg.into(), Affine::from);
        self.assume(&form, span);
        form
    }

    fn fact(&self, terms: &Terms) -> Option<Span> {
        let (key, factor) = normal(terms);
        let span = self.blocks.iter().rev().find_map(|block| block.facts.get(&key))?;
        Some(span.times(Span::point(factor)))
    }

    pub fn span(&self, form: &Affine) -> Span {
        let of_term = |&(reg, factor): &(Reg, i64)| {
            self.fact(&Affine::from(reg).terms).unwrap_or(Span::WORD).times(Span::point(factor))
        };
        let by_terms = form.terms.iter().map(of_term).fold(Span::point(0), Span::plus);
        self.fact(&form.terms).map_or(by_terms, |fact| by_terms.meet(fact)).plus(Span::point(form.constant))
    }

    pub fn assume(&mut self, form: &Affine, span: Span) {
        let (key, factor) = normal(&form.terms);
        let of_terms = span.plus(Span::point(-form.constant)).times(Span::point(factor.signum()));
        let span = self.span(&Affine { constant: 0, terms: key.clone() }).meet(of_terms.over(factor.abs()));
        if let (false, Some(block)) = (key.is_empty(), self.blocks.last_mut()) {
            block.facts.insert(key, span);
        }
    }

    /// Goes on only if `gap` compares so with 0, and else jumps. The true value of `gap` must fit a word.
    pub fn require(&mut self, gap: &Affine, op: Compare, otherwise: Label) {
        match decided(op, self.span(gap)) {
            Some(true) => {}
            Some(false) => self.emit(Instr::Jump(otherwise)),
            None => self.branch(gap, op.opposite(), otherwise),
        }
        self.learn(gap, op);
    }

    /// Notes that `gap` compares so with 0, from here to the end of the block.
    pub fn learn(&mut self, gap: &Affine, op: Compare) {
        let span = self.span(gap);
        let (low, high) = match op {
            Compare::Eq => (0, 0),
            Compare::Lt => (span.low, -1),
            Compare::Le => (span.low, 0),
            Compare::Gt => (1, span.high),
            Compare::Ge => (0, span.high),
            Compare::Ne => (span.low + i128::from(span.low == 0), span.high - i128::from(span.high == 0)),
        };
        self.assume(gap, Span { low, high });
    }

    /// Compares the term that changes most often with the rest, which may then be worked out earlier.
    fn branch(&mut self, gap: &Affine, op: Compare, target: Label) {
        let apart = self.by_depth(gap).last().and_then(|&(reg, factor)| {
            let last = Affine::from(reg).times(factor.abs())?;
            let sides =
                if factor > 0 { [last.clone(), last.minus(gap)?] } else { [gap.plus(1, &last)?, last] };
            sides.iter().all(|side| self.span(side).lies_in(Span::WORD)).then_some(sides)
        });
        let [left, right] = apart.unwrap_or_else(|| [gap.clone(), 0.into()]).map(|side| self.reg(&side));
        self.emit(Instr::Branch(op, left, right, target));
    }

    /// Goes on only if the form lies from `low` to `high`.
    pub fn require_within(&mut self, form: &Affine, low: i64, high: i64, otherwise: Label) -> Option<()> {
        self.require(&form.shifted(-low)?, Compare::Ge, otherwise);
        self.require(&form.shifted(-high)?, Compare::Le, otherwise);
        Some(())
    }
}
