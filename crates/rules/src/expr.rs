//! Typed expressions, with every name resolved to an index.

use std::sync::Arc;

use crate::{Int, Measure, Outcome, Player, Span, Value};

/// What an expression gives, as far as the text shows. A `Number` may still turn out `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Truth,
    Text,
    List,
    Set,
    /// Known only when it is evaluated.
    Any,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// A name. Slots are numbered within one [`crate::Rules`] or one [`Question`], and a binder's
/// slot is above those of all the binders in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Var {
    Param(usize),
    Pile(usize),
    /// The whole row of `piles h[]`.
    Row,
    Memory(usize),
    Slot(usize),
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Const(Value),
    Var(Var),
    Not(Box<Expr>),
    /// `-x` is `0 - x`.
    Arith(Arith, Box<Expr>, Box<Expr>),
    Compare(Compare, Box<Expr>, Box<Expr>),
    /// `and` and `or` go left to right, and stop once the answer is known.
    Logic(Logic, Box<Expr>, Box<Expr>),
    /// A member, and a set or list.
    In(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Range {
        from: Box<Expr>,
        to: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    /// `{..}`: an item that is a set is merged in, and any other is one member.
    SetOf(Vec<Expr>),
    Tuple(Vec<Expr>),
    /// A list or set, and a place in it from 1.
    Index(Box<Expr>, Box<Expr>),
    Call(Builtin, Vec<Expr>),
    Form(Box<Form>),
    Query(Box<Query>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Has the divisor's sign.
    Mod,
    Pow,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Iff,
}

/// `squares`, `primes` and `fibonacci` are constants, not calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `Min`, `Max` and `Gcd` run over all the numbers and members given.
    Min,
    Max,
    Gcd,
    Abs,
    Isqrt,
    Popcount,
    /// As for `xor`, a negative number is in two's complement.
    BitAnd,
    BitOr,
    Log2,
    /// How many times 2 divides it.
    Twos,
    Size,
    Sorted,
    Set,
    Mex,
    Join,
    /// `digits(n)`, or `digits(n, base)`: most significant first.
    Digits,
    Powers,
    Multiples,
    Divisors,
    Tuples,
    Multisets,
    Partitions,
    /// The next three have no spelling, and only laws use them. Each is 0 where its last argument is negative.
    ///
    /// Of t and k: ⌊kα⌋ for α = (2 − t + √(t² + 4)) / 2, which is the golden ratio at t = 1.
    Beatty,
    /// Of a, b and x: the least and the greatest place that greedy digits for x use, or 0 if there is none.
    /// The places are 1, then a (or a + 1, unless b is 0), and then a times the last plus b times the one before.
    LowestPlace,
    HighestPlace,
    /// What the operators mean where an operand is the value of a game.
    OfGames(GameOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameOp {
    /// Of values, and of the members of lists.
    Sum,
    /// Of two numbers, with no rounding.
    Fraction,
    /// Of a number and a value.
    Multiple,
    /// Only `!=` holds between two that are confused.
    Compare(Compare),
}

/// `NAME in DOMAIN`, over a set or a list.
#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Arc<str>,
    pub slot: usize,
    pub domain: Expr,
    /// Derived, never typed. The domain ascends; from the first member for which this holds, no
    /// member gives a legal move (or passes the filter). It only says when to stop looking, so a
    /// symbolic reading of the rules may ignore it.
    pub until: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum FormKind {
    Count,
    Sum,
    Product,
    Xor,
    Smallest,
    Largest,
    List,
    Nth(Expr),
    Check,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub kind: FormKind,
    pub binders: Vec<Binder>,
    pub filter: Option<Expr>,
    /// EXPR, or the claim of a `check`. Where none was typed: the bound name, or the tuple of them.
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Win,
    Lose,
    Draw,
    Grundy,
    WinningMoves,
    Options,
    Takes,
    Length,
    Best,
    Period,
    Preperiod,
    ArithmeticPeriod,
    OutcomePeriod,
    MisereGrundy,
    Genus,
    /// Its position, if it has one, is the greatest heap.
    QuotientSize,
    QuotientPeriod,
    Value,
    Temperature,
    Mean,
    /// A checked question has tests of `Win` and `Lose` in its place.
    OutcomeClass,
    /// A param's value under the query's settings: its default may follow a param that the
    /// question binds.
    Param(usize),
}

/// A call that asks about the game.
#[derive(Clone, Debug)]
pub struct Query {
    pub function: Function,
    /// Each gives a number, or a list or set of them.
    pub position: Vec<Expr>,
    /// Params by index, ascending, each once: those passed by name, and those that a binder or a
    /// column in scope sets.
    pub settings: Vec<(usize, Expr)>,
    pub memories: Vec<(usize, Expr)>,
    pub starter: Option<Player>,
}

/// A checked question. Its inputs (the columns of a batch) are the first slots.
#[derive(Clone, Debug)]
pub struct Question {
    pub expr: Expr,
    pub warnings: Vec<crate::Diagnostic>,
}

impl Compare {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }

    /// The comparison that holds just where this one fails.
    pub fn opposite(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    #[inline]
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }
}

impl Function {
    /// Whether it asks how single heaps repeat, and so takes no position.
    pub fn is_period(self) -> bool {
        matches!(
            self,
            Self::Period
                | Self::Preperiod
                | Self::ArithmeticPeriod
                | Self::OutcomePeriod
                | Self::QuotientPeriod
        )
    }

    /// Whether it is worked out from the value of a partisan game, and gives such a value.
    pub fn gives_game(self) -> bool {
        matches!(self, Self::Value | Self::Temperature | Self::Mean)
    }

    /// The outcome for which it is true.
    pub fn outcome_asked(self) -> Option<Outcome> {
        match self {
            Self::Win => Some(Outcome::Win),
            Self::Lose => Some(Outcome::Lose),
            Self::Draw => Some(Outcome::Draw),
            _ => None,
        }
    }
}

impl Query {
    /// What a table would hold to answer it, if it asks only about an opening position.
    pub fn tabled(&self) -> Option<Measure> {
        let measure = match self.function {
            Function::Grundy => Measure::Grundy,
            function => function.outcome_asked().map(|_| Measure::Outcome)?,
        };
        self.memories.is_empty().then_some(measure)
    }

    /// Whether many opening positions can be asked about at once.
    pub fn has_columns(&self) -> bool {
        self.tabled().is_some()
            || matches!(self.function, Function::Length | Function::Best) && self.memories.is_empty()
    }

    pub fn constant_settings(&self) -> Option<Vec<(usize, Value)>> {
        self.settings.iter().map(|(param, value)| Some((*param, value.as_const()?.clone()))).collect()
    }
}

impl Form {
    /// Whether the body is just the bound names, in order.
    pub fn yields_names(&self) -> bool {
        let items = match &self.body.kind {
            ExprKind::Tuple(items) => items.as_slice(),
            _ => std::slice::from_ref(&self.body),
        };
        items.iter().map(Expr::as_var).eq(self.binders.iter().map(|binder| Some(Var::Slot(binder.slot))))
    }
}

impl Expr {
    pub fn constant(value: Value, span: Span) -> Self {
        Self { ty: value.ty(), kind: ExprKind::Const(value), span }
    }

    pub fn number(number: impl Into<Int>, span: Span) -> Self {
        Self::constant(Value::Int(number.into()), span)
    }

    /// A name that holds a number.
    pub fn var(var: Var, span: Span) -> Self {
        Self { kind: ExprKind::Var(var), ty: Type::Number, span }
    }

    pub fn arith(self, op: Arith, right: Self) -> Self {
        Self { span: self.span, kind: ExprKind::Arith(op, self.into(), right.into()), ty: Type::Number }
    }

    pub fn compare(self, op: Compare, right: Self) -> Self {
        Self { span: self.span, kind: ExprKind::Compare(op, self.into(), right.into()), ty: Type::Truth }
    }

    pub fn logic(self, op: Logic, right: Self) -> Self {
        Self { span: self.span, kind: ExprKind::Logic(op, self.into(), right.into()), ty: Type::Truth }
    }

    /// A call that gives a number.
    pub fn call(builtin: Builtin, arguments: Vec<Self>) -> Self {
        let span = arguments.first().map(|first| first.span).unwrap_or_default();
        Self { kind: ExprKind::Call(builtin, arguments), ty: Type::Number, span }
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self { span: self.span, ty: then.ty, kind: ExprKind::If(self.into(), then.into(), otherwise.into()) }
    }

    pub fn negated(self) -> Self {
        Self { span: self.span, kind: ExprKind::Not(self.into()), ty: Type::Truth }
    }

    pub fn up_to(self, last: Self) -> Self {
        let span = self.span;
        Self {
            kind: ExprKind::Range { from: self.into(), to: Some(last.into()), step: None },
            ty: Type::Set,
            span,
        }
    }

    pub fn as_const(&self) -> Option<&Value> {
        match &self.kind {
            ExprKind::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<&Int> {
        self.as_const()?.as_int()
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.kind {
            ExprKind::Var(var) => Some(var),
            _ => None,
        }
    }

    /// The parts of a chain of `and`, in order.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Logic(Logic::And, left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }
}
