//! Conditions as source text, in the rule language, Python or C++.

mod spoken;

use pilewise_proof::condition::{Condition, Family, Term};
use pilewise_rules::{Compare, Int};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Rules,
    /// The rule language, with the signs that a reader of mathematics expects for ⌊kφ⌋.
    Prose,
    Python,
    Cpp,
}

/// How tightly a piece of text binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Xor,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub dialect: Dialect,
    /// One for each coordinate.
    pub names: &'a [String],
    /// A name that nothing else has.
    pub spare: &'a str,
}

impl Printer<'_> {
    pub fn condition(&self, condition: &Condition) -> String {
        let is_cpp = self.dialect == Dialect::Cpp;
        match condition {
            Condition::Always(holds) if self.dialect == Dialect::Python => {
                if *holds { "True" } else { "False" }.into()
            }
            Condition::Always(holds) => holds.to_string(),
            Condition::Compare(op, left, right) => {
                let side = |term| self.binding(term, if is_cpp { Binding::Sum } else { Binding::Xor });
                format!("{} {} {}", side(left), sign(*op), side(right))
            }
            Condition::In(term, family, inside) => self.membership(term, family, *inside),
            Condition::At(terms, points, inside) if is_cpp => {
                let at = |point: &Vec<Int>| {
                    Condition::All(
                        terms
                            .iter()
                            .zip(point)
                            .map(|(term, at)| term.clone().is(Compare::Eq, at.clone()))
                            .collect(),
                    )
                };
                let listed = Condition::Any(points.iter().map(at).collect());
                format!("{}({})", if *inside { "" } else { "!" }, self.condition(&listed))
            }
            Condition::At(terms, points, inside) => {
                let tuples: Vec<_> = points.iter().map(|point| format!("({})", commas(point))).collect();
                let relation = match (tuples.as_slice(), inside) {
                    ([only], true) => format!("== {only}"),
                    ([only], false) => format!("!= {only}"),
                    _ => format!("{}in {{{}}}", if *inside { "" } else { "not " }, commas(tuples)),
                };
                format!("({}) {relation}", self.terms(terms))
            }
            Condition::All(parts) => self.joined(parts, if is_cpp { " && " } else { " and " }),
            Condition::Any(parts) => self.joined(parts, if is_cpp { " || " } else { " or " }),
            Condition::If(parts) => {
                self.choice(&parts[0], self.condition(&parts[1]), self.condition(&parts[2]))
            }
        }
    }

    fn joined(&self, parts: &[Condition], joint: &str) -> String {
        let part = |part| match part {
            &Condition::All(_) | &Condition::Any(_) => format!("({})", self.condition(part)),
            _ => self.condition(part),
        };
        parts.iter().map(part).collect::<Vec<_>>().join(joint)
    }

    fn choice(&self, test: &Condition, then: String, otherwise: String) -> String {
        let test = self.condition(test);
        match self.dialect {
            Dialect::Rules | Dialect::Prose => format!("(if {test} then {then} else {otherwise})"),
            Dialect::Python => format!("({then} if {test} else {otherwise})"),
            Dialect::Cpp => format!("({test} ? {then} : {otherwise})"),
        }
    }

    fn membership(&self, term: &Term, family: &Family, inside: bool) -> String {
        let (value, not) = (self.binding(term, Binding::Sum), if inside { "" } else { "not " });
        let test = match (self.dialect, family) {
            (Dialect::Rules | Dialect::Prose, _) => {
                let set = match family {
                    Family::Runs(runs) => format!("{{{}}}", commas(spelt(runs, ".."))),
                    Family::Powers(base) => format!("powers({base})"),
                    Family::Fibonacci => "fibonacci".into(),
                };
                return format!("{value} {not}in {set}");
            }
            (Dialect::Python, Family::Runs(runs)) if runs.iter().all(is_short) => {
                return format!("{value} {not}in {{{}}}", commas(spelt(runs, "")));
            }
            (_, Family::Runs(runs)) => {
                let (open, close) = if self.dialect == Dialect::Cpp { ('{', '}') } else { ('[', ']') };
                let pairs = runs.iter().map(|(first, last)| format!("{open}{first}, {last}{close}"));
                format!("in_runs({value}, {open}{}{close})", commas(pairs))
            }
            (_, Family::Powers(base)) => format!("is_power({value}, {base})"),
            (_, Family::Fibonacci) => format!("is_fibonacci({value})"),
        };
        format!("{}{test}", if self.dialect == Dialect::Cpp && !inside { "!" } else { not })
    }

    pub fn term(&self, term: &Term) -> String {
        self.binding(term, Binding::Xor)
    }

    pub(super) fn terms(&self, terms: &[Term]) -> String {
        commas(terms.iter().map(|term| self.term(term)))
    }

    /// In brackets, unless it binds at least as tightly as `needed`.
    pub(super) fn binding(&self, term: &Term, needed: Binding) -> String {
        match self.bare(term) {
            (text, binds) if binds >= needed => text,
            (text, _) => format!("({text})"),
        }
    }

    fn bare(&self, term: &Term) -> (String, Binding) {
        let (is_cpp, is_python) = (self.dialect == Dialect::Cpp, self.dialect == Dialect::Python);
        let atom = |term| self.binding(term, Binding::Atom);
        let text = match term {
            Term::Number(number) if number.is_negative() => return (number.to_string(), Binding::Sum),
            Term::Number(number) => number.to_string(),
            Term::Coordinate(index) => self.names[*index].clone(),
            Term::Sum(parts, constant) => return (self.sum(parts, constant), Binding::Sum),
            Term::Product(pair) if pair[0] == pair[1] && !is_cpp && !is_python => {
                return (format!("{}^2", atom(&pair[0])), Binding::Product);
            }
            Term::Product(pair) => {
                return (format!("{}*{}", atom(&pair[0]), atom(&pair[1])), Binding::Product);
            }
            Term::Abs(inner) => format!("{}({})", if is_cpp { "magnitude" } else { "abs" }, self.term(inner)),
            Term::Min(terms) | Term::Max(terms) => {
                let (name, terms) =
                    (if matches!(term, Term::Min(_)) { "min" } else { "max" }, self.terms(terms));
                if is_cpp { format!("std::{name}<Wide>({{{terms}}})") } else { format!("{name}({terms})") }
            }
            Term::Mod(inner, modulus) if is_cpp => format!("floor_mod({}, {modulus})", self.term(inner)),
            Term::Div(inner, divisor) if is_cpp => format!("floor_div({}, {divisor})", self.term(inner)),
            Term::Mod(inner, modulus) => return (format!("{} % {modulus}", atom(inner)), Binding::Product),
            Term::Div(inner, divisor) => {
                return (
                    format!("{} {} {divisor}", atom(inner), if is_python { "//" } else { "/" }),
                    Binding::Product,
                );
            }
            Term::Xor(terms) => {
                let joint = if is_cpp || is_python { " ^ " } else { " xor " };
                return (terms.iter().map(atom).collect::<Vec<_>>().join(joint), Binding::Xor);
            }
            Term::Beatty(t, index) => return self.beatty(*t, index),
            Term::Count(terms, wanted) if is_cpp || is_python => {
                format!(
                    "({})",
                    Vec::from_iter(terms.iter().map(|term| format!("({} == {})", atom(term), atom(wanted))))
                        .join(" + ")
                )
            }
            Term::Count(terms, wanted) => {
                format!(
                    "(count {0} in ({1}) where {0} == {2})",
                    self.spare,
                    self.terms(terms),
                    self.term(wanted)
                )
            }
            Term::Lookup(values, index) if is_cpp => {
                format!("lookup({{{}}}, {})", commas(values), self.term(index))
            }
            Term::Lookup(values, index) => {
                let place = if is_python { (**index).clone() } else { (**index).clone().plus(1, 1) };
                format!(
                    "({}{})[{}]",
                    commas(values),
                    if values.len() == 1 { "," } else { "" },
                    self.term(&place)
                )
            }
            Term::If(test, pair) => self.choice(test, self.term(&pair[0]), self.term(&pair[1])),
            Term::Lowest(_, inner) => format!("low({})", self.term(inner)),
            Term::Highest(_, inner) => format!("top({})", self.term(inner)),
        };
        (text, Binding::Atom)
    }

    /// What is added comes before what is taken away.
    fn sum(&self, parts: &[(Int, Term)], constant: &Int) -> String {
        let multiple = |(weight, term): &(Int, Term)| match weight.abs() {
            size if size == Int::ONE => (weight.is_negative(), self.binding(term, Binding::Product)),
            size => (weight.is_negative(), format!("{size}*{}", self.binding(term, Binding::Atom))),
        };
        let mut items: Vec<_> = parts.iter().map(multiple).collect();
        items.sort_by_key(|(is_negative, _)| *is_negative);
        if !constant.is_zero() || items[0].0 {
            let place = if items[0].0 { 0 } else { items.len() };
            items.insert(place, (constant.is_negative(), constant.abs().to_string()));
        }
        let signed = |(index, (is_negative, text)): (usize, (bool, String))| match (index, is_negative) {
            (0, false) => text,
            (0, true) => format!("-{text}"),
            (_, false) => format!(" + {text}"),
            (_, true) => format!(" - {text}"),
        };
        items.into_iter().enumerate().map(signed).collect()
    }

    fn beatty(&self, t: u32, index: &Term) -> (String, Binding) {
        let (k, square) = (self.binding(index, Binding::Atom), t * t + 4);
        match self.dialect {
            Dialect::Prose => (format!("⌊{k}·{}⌋", if t == 1 { 'φ' } else { 'α' }), Binding::Atom),
            Dialect::Python | Dialect::Cpp => (format!("beatty({t}, {})", self.term(index)), Binding::Atom),
            Dialect::Rules => {
                let squared = if let Term::Abs(inner) = index { inner } else { index };
                let root = format!("isqrt({square}*{}^2)", self.binding(squared, Binding::Atom));
                let text = match t {
                    1 => format!("({k} + {root}) / 2"),
                    2 => format!("{root} / 2"),
                    3 => format!("({root} - {k}) / 2"),
                    _ => format!("({root} - {}*{k}) / 2", t - 2),
                };
                (text, Binding::Product)
            }
        }
    }
}

pub(crate) fn sign(op: Compare) -> &'static str {
    match op {
        Compare::Eq => "==",
        Compare::Ne => "!=",
        Compare::Lt => "<",
        Compare::Le => "<=",
        Compare::Gt => ">",
        Compare::Ge => ">=",
    }
}

pub(crate) fn commas<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn is_short((first, last): &(Int, Int)) -> bool {
    last - first <= Int::new(2)
}

/// The members of short runs, and the ends of long ones with `joint` between them.
pub(super) fn spelt(runs: &[(Int, Int)], joint: &str) -> Vec<String> {
    let items = |run: &(Int, Int)| match is_short(run) {
        true => (0..3)
            .map(|step| &run.0 + step)
            .filter(|member| *member <= run.1)
            .map(|member| member.to_string())
            .collect(),
        false => vec![format!("{}{joint}{}", run.0, run.1)],
    };
    runs.iter().flat_map(items).collect()
}
