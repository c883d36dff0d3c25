//! Declares names, and finds what each one stands for.

use num_bigint::BigUint;

use super::Input;
use super::call::is_function;
use super::checker::{Checker, Context, Typed};
use super::ty::Ty;
use crate::syntax::ast::Name;
use crate::syntax::{Parsed, RESERVED, did_you_mean, fold_case, mistake};
use crate::{Diagnostic, Expr, ExprKind, Piles, Rules, Set, Span, Value, Var};

/// How many binders may be in scope. Each is one more nested loop.
const MAX_BOUND: usize = 200;

const BUILT_IN_SETS: [&str; 3] = ["squares", "primes", "fibonacci"];

#[derive(Clone)]
pub struct Entry {
    pub var: Var,
    /// `None` until its own definition has been checked, and where it has no value.
    pub ty: Option<Ty>,
}

impl Entry {
    pub fn new(var: Var, ty: Ty) -> Self {
        Self { var, ty: Some(ty) }
    }

    pub fn read(&self, span: Span) -> Option<Typed> {
        Some(Typed::new(ExprKind::Var(self.var), self.ty.clone()?, span))
    }
}

pub fn role(var: Var) -> &'static str {
    match var {
        Var::Param(_) => "a param",
        Var::Pile(_) => "a pile",
        Var::Row => "the row of piles",
        Var::Memory(_) => "a memory",
        Var::Slot(_) => "a bound name",
    }
}

impl<'a> Checker<'a> {
    pub fn for_question(text: &'a str, rules: &'a Rules, inputs: &[Input]) -> Parsed<Self> {
        let mut checker = Self::new(text, Context::Question(rules));
        for (index, param) in rules.params.iter().enumerate() {
            let ty = Ty::of(param.default.ty, members_of_default(&param.default));
            checker.names.insert(fold_case(&param.name), Entry::new(Var::Param(index), ty));
            let mut follows = BigUint::ZERO;
            for var in param.default.free_vars() {
                let Var::Param(earlier) = var else { continue };
                follows |= &checker.follows[earlier];
                follows.set_bit(earlier as u64, true);
            }
            checker.follows.push(follows);
        }
        for (index, memory) in rules.memories.iter().enumerate() {
            checker.names.insert(fold_case(&memory.name), Entry { var: Var::Memory(index), ty: None });
        }
        for input in inputs {
            let name =
                Name { text: input.name.as_str().into(), key: fold_case(&input.name), span: Span::default() };
            let placeless = |error: Box<Diagnostic>| Box::new(Diagnostic { span: None, ..*error });
            checker.bind(&name, Ty::of(input.ty, Ty::Number)).map_err(placeless)?;
            // Inputs stay in scope to the end, and nest no loops.
            checker.bound.clear();
        }
        Ok(checker)
    }

    pub fn declare(&mut self, name: &Name, entry: Entry) -> Parsed<()> {
        self.refuse_taken(name)?;
        self.names.insert(name.key.clone(), entry);
        Ok(())
    }

    fn refuse_taken(&self, name: &Name) -> Parsed<()> {
        let text = &name.text;
        if RESERVED.contains(&&*name.key) {
            return mistake(name.span, format!("`{text}` is a reserved word"), "choose another name");
        }
        let Some(entry) = self.names.get(&name.key) else { return Ok(()) };
        let help = match (self.context, entry.var) {
            (Context::Question(_), Var::Param(_)) => return Ok(()),
            (Context::Question(_), Var::Memory(_)) => {
                format!(
                    "choose another name; to set the memory, pass it by name, as in `lose(6, {text} = 3)`"
                )
            }
            (_, Var::Pile(0)) if name.key == "n" => {
                "choose another name: the pile is `n` unless a `pile` line names it, and case never matters"
                    .into()
            }
            _ => "choose another name; letter case never matters".into(),
        };
        mistake(name.span, format!("`{text}` is already {}", role(entry.var)), help)
    }

    /// Brings a binder into scope, in a new slot. In a question, a param's name sets that param.
    pub fn bind(&mut self, name: &Name, ty: Ty) -> Parsed<usize> {
        self.refuse_taken(name)?;
        if self.bound.len() == MAX_BOUND {
            let message = format!("over the limit of {MAX_BOUND} names are bound here");
            return mistake(name.span, message, "bind a list of them at once, as in `h in tuples(5, 1..9)`");
        }
        let slot = self.next_slot;
        self.next_slot += 1;
        let entry = Entry::new(Var::Slot(slot), ty.clone());
        let hidden = self.names.insert(name.key.clone(), entry.clone());
        if let Some(Entry { var: Var::Param(index), ty: Some(wanted) }) = &hidden {
            self.check_setting(name, wanted, &ty)?;
            self.settings.push((*index, entry));
        }
        self.bound.push((name.key.clone(), hidden));
        Ok(slot)
    }

    /// Takes the innermost `count` binders out of scope.
    pub fn unbind(&mut self, count: usize) {
        for (key, hidden) in self.bound.split_off(self.bound.len() - count) {
            self.names.remove(&key);
            if let Some(param) = hidden {
                self.settings.pop();
                self.names.insert(key, param);
            }
        }
    }

    /// A set param also takes a list, or one number.
    pub fn check_setting(&self, name: &Name, wanted: &Ty, given: &Ty) -> Parsed<()> {
        let widens = matches!((wanted, given), (Ty::Set(_), Ty::Number | Ty::List(_)));
        let unknown = matches!(wanted, Ty::Unknown(_)) || matches!(given, Ty::Unknown(_));
        if widens || unknown || wanted.plain() == given.plain() {
            return Ok(());
        }
        let (wanted, given) = (wanted.describe(), given.describe());
        let message = format!("the param `{}` is {wanted}, but this sets it to {given}", name.text);
        mistake(name.span, message, format!("give it {wanted}, or use another name"))
    }

    #[inline(never)]
    pub fn name(&mut self, name: &Name) -> Parsed<Typed> {
        let span = name.span;
        if let Some(entry) = self.names.get(&name.key) {
            return match (entry.read(span), entry.var) {
                (Some(typed), Var::Param(index)) if self.follows_setting(index) => {
                    self.param_query(index, typed)
                }
                (Some(typed), _) => Ok(typed),
                (None, var) => self.has_no_value(name, var),
            };
        }
        let (value, ty) = match &*name.key {
            "true" | "false" => (Value::Truth(name.key == "true"), Ty::Truth),
            "none" => (Value::None, Ty::None),
            "infinite" if matches!(self.context, Context::Question(_)) => (Value::Infinite, Ty::None),
            "squares" => (Set::Squares.into(), Ty::set(Ty::Number)),
            "primes" => (Set::Primes.into(), Ty::set(Ty::Number)),
            "fibonacci" => (Set::Fibonacci.into(), Ty::set(Ty::Number)),
            _ => {
                return mistake(
                    span,
                    format!("`{}` is not a known name", self.quote(span)),
                    self.meaning_of(name),
                );
            }
        };
        Ok(Typed::new(ExprKind::Const(value), ty, span))
    }

    /// Whether the default of this param depends on a param that is set in scope.
    fn follows_setting(&self, param: usize) -> bool {
        self.settings.iter().any(|(set, _)| self.follows[param].bit(*set as u64))
    }

    fn has_no_value(&self, name: &Name, var: Var) -> Parsed<Typed> {
        let text = &name.text;
        let help = match self.context {
            Context::Question(_) => format!("to set it, pass it by name, as in `lose(6, {text} = 3)`"),
            _ => "a param may use the params before it; a memory may use piles, params and the memories before it".into(),
        };
        mistake(name.span, format!("`{text}` is {}, which has no value here", role(var)), help)
    }

    /// The help for a name that nothing declares.
    fn meaning_of(&self, name: &Name) -> String {
        let (key, text) = (&*name.key, self.quote(name.span));
        let mut known: Vec<&str> = self.names.keys().map(String::as_str).collect();
        known.sort_unstable();
        let bind = format!("give a number, or bind it, as in `list win({text}) for {text} in 1..9`");
        match (key, self.context) {
            ("inf" | "infinity" | "infinite" | "oo", _) => {
                "leave the end of an endless range out, as in `1..`".into()
            }
            ("odd" | "odds", _) => "the odd numbers are `1.. by 2`, and `n % 2 == 1` tests for one".into(),
            ("even" | "evens", _) => "the even numbers are `2.. by 2`, and `n % 2 == 0` tests for one".into(),
            ("any", Context::Rules) => "any amount is `1..`".into(),
            ("all", Context::Rules) => "to take a whole pile, give its name, as in `take n`".into(),
            ("half", Context::Rules) => "write `n / 2`, which rounds down".into(),
            ("moves" | "score", Context::Rules) => {
                format!("`{key}` stands only alone, as in `minimize {key}`")
            }
            ("period" | "preperiod", _) => format!("write `{key}()`"),
            _ if is_function(key) => format!("`{key}` is a function, so write `{key}(...)`"),
            (_, Context::Question(rules)) if names_pile(rules, key) => {
                format!("a pile has no value in a question: {bind}")
            }
            (_, context) => {
                did_you_mean(key, known.iter().copied().chain(BUILT_IN_SETS)).unwrap_or(match context {
                    Context::Question(_) => bind,
                    Context::Value => "give a number such as `10^6`, or a set such as `{1, 4}`".into(),
                    Context::Rules if key == "n" => {
                        "the pile is called `n` only where no `piles` line names it".into()
                    }
                    Context::Rules => {
                        format!("declare it, as in `param {text} = 3`, or bind it with `for {text} in 1..3`")
                    }
                })
            }
        }
    }
}

fn names_pile(rules: &Rules, key: &str) -> bool {
    match &rules.piles {
        Piles::Named(names) => names.iter().any(|name| fold_case(name) == key),
        Piles::Row(name) => fold_case(name) == key,
    }
}

/// Checked rules keep only the outer type of a param, but these defaults show that they hold numbers.
fn members_of_default(default: &Expr) -> Ty {
    let is_number =
        |item: &Expr| item.ty == crate::Type::Number || matches!(item.kind, ExprKind::Range { .. });
    match &default.kind {
        ExprKind::Range { .. } | ExprKind::Const(_) => Ty::Number,
        ExprKind::SetOf(items) | ExprKind::Tuple(items)
            if !items.is_empty() && items.iter().all(is_number) =>
        {
            Ty::Number
        }
        _ => Ty::Unknown(0),
    }
}
