//! The proof of a linear law in SMT-LIB: the file asserts that something is wrong with it, which is unsat.
//!
//! Where there is a strategy, its moves stand in for "some move wins", so that no quantifier is needed.

use num_bigint::BigInt;
use pilewise_automata::{Formula, Linear};
use pilewise_rules::{Compare, Int, Player};

use super::plain_names;
use crate::explain::condition::{Condition, Family, Term, sign};
use crate::explain::fit::orders;
use crate::explain::play::{Play, Strategy};

fn apply(operator: &str, operands: impl IntoIterator<Item = impl ToString>) -> String {
    let operands = Vec::from_iter(operands.into_iter().map(|operand| operand.to_string()));
    match (operator, operands.as_slice()) {
        ("and", []) => "true".into(),
        ("or", []) => "false".into(),
        ("and" | "or" | "+", [only]) => only.clone(),
        _ => format!("({operator} {})", operands.join(" ")),
    }
}

fn number(number: &BigInt) -> String {
    if *number < BigInt::ZERO { format!("(- {})", -number) } else { number.to_string() }
}

fn sum(parts: impl Iterator<Item = (BigInt, String)>, constant: &BigInt) -> String {
    let mut items =
        Vec::from_iter(parts.map(|(weight, term)| {
            if weight == 1.into() { term } else { apply("*", [number(&weight), term]) }
        }));
    items.extend((items.is_empty() || *constant != BigInt::ZERO).then(|| number(constant)));
    apply("+", items)
}

fn sorted(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("({name} Int)"))).join(" ")
}

/// The names of the variables. Each method gives `None` for what is not linear.
struct Names(Vec<String>);

impl Names {
    fn var(&self, index: usize) -> String {
        self.0.get(index).cloned().unwrap_or_else(|| format!("choice{index}"))
    }

    fn linear(&self, term: &Linear) -> String {
        sum(term.terms().iter().map(|(var, weight)| (weight.clone(), self.var(var.0))), term.constant())
    }

    fn formula(&self, formula: &Formula) -> Option<String> {
        let all = |parts: &[Formula]| parts.iter().map(|part| self.formula(part)).collect::<Option<Vec<_>>>();
        Some(match formula {
            Formula::Bool(holds) => holds.to_string(),
            Formula::AtMostZero(term) => format!("(<= {} 0)", self.linear(term)),
            Formula::Zero(term) => format!("(= {} 0)", self.linear(term)),
            Formula::Divides(modulus, term) => format!("(= (mod {} {modulus}) 0)", self.linear(term)),
            Formula::Holds(..) => return None,
            Formula::Not(inner) => apply("not", [self.formula(inner)?]),
            Formula::And(parts) => apply("and", all(parts)?),
            Formula::Or(parts) => apply("or", all(parts)?),
            Formula::Exists(var, body) => {
                format!("(exists (({} Int)) {})", self.var(var.0), self.formula(body)?)
            }
        })
    }

    fn terms(&self, terms: &[Term]) -> Option<Vec<String>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&self, term: &Term) -> Option<String> {
        let constant = |value: &Int| number(&value.to_big());
        Some(match term {
            _ if !term.is_linear() => return None,
            Term::Number(value) => constant(value),
            Term::Coordinate(index) => self.var(*index),
            Term::Sum(parts, rest) => {
                let parts = parts.iter().map(|(weight, part)| Some((weight.to_big(), self.term(part)?)));
                sum(parts.collect::<Option<Vec<_>>>()?.into_iter(), &rest.to_big())
            }
            Term::Abs(inner) => apply("abs", [self.term(inner)?]),
            Term::Min(terms) => self.terms(terms)?.into_iter().reduce(|a, b| apply("lesser", [a, b]))?,
            Term::Max(terms) => self.terms(terms)?.into_iter().reduce(|a, b| apply("greater", [a, b]))?,
            Term::Mod(inner, modulus) => apply("mod", [self.term(inner)?, constant(modulus)]),
            Term::Div(inner, divisor) => apply("div", [self.term(inner)?, constant(divisor)]),
            Term::Xor(terms) => {
                let (operands, bits) = (self.terms(terms)?, term.most()?.bits());
                let place = |bit: u64| {
                    let worth = BigInt::from(1) << bit;
                    let is_set = |operand: &String| format!("(>= (mod {operand} {}) {worth})", &worth * 2);
                    format!("(ite {} {worth} 0)", apply("xor", operands.iter().map(is_set)))
                };
                apply("+", (0..bits.max(1)).map(place))
            }
            Term::Count(terms, wanted) => {
                let wanted = self.term(wanted)?;
                apply("+", self.terms(terms)?.iter().map(|term| format!("(ite (= {term} {wanted}) 1 0)")))
            }
            Term::Lookup(values, index) => {
                let index = self.term(index)?;
                let case = |later, (at, value): (usize, &Int)| {
                    format!("(ite (= {index} {at}) {} {later})", constant(value))
                };
                values.iter().enumerate().rfold("0".into(), case)
            }
            Term::If(test, pair) => {
                apply("ite", [self.condition(test)?, self.term(&pair[0])?, self.term(&pair[1])?])
            }
            Term::Product(_) | Term::Beatty(..) | Term::Lowest(..) | Term::Highest(..) => return None,
        })
    }

    fn condition(&self, condition: &Condition) -> Option<String> {
        let all =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part)).collect::<Option<Vec<_>>>();
        let signed = |text: String, inside: bool| if inside { text } else { apply("not", [text]) };
        Some(match condition {
            Condition::Always(holds) => holds.to_string(),
            Condition::Compare(op, left, right) => {
                let operator = match op {
                    Compare::Eq => "=",
                    Compare::Ne => "distinct",
                    _ => sign(*op),
                };
                apply(operator, [self.term(left)?, self.term(right)?])
            }
            Condition::In(term, Family::Runs(runs), inside) => {
                let term = self.term(term)?;
                let run = |(first, last): &(Int, Int)| {
                    if first == last {
                        format!("(= {term} {first})")
                    } else {
                        format!("(<= {first} {term} {last})")
                    }
                };
                signed(apply("or", runs.iter().map(run)), *inside)
            }
            Condition::In(..) => return None,
            Condition::At(terms, points, inside) => {
                let terms = self.terms(terms)?;
                let at = |point: &Vec<Int>| {
                    apply("and", terms.iter().zip(point).map(|(term, value)| format!("(= {term} {value})")))
                };
                signed(apply("or", points.iter().map(at)), *inside)
            }
            Condition::All(parts) => apply("and", all(parts)?),
            Condition::Any(parts) => apply("or", all(parts)?),
            Condition::If(parts) => apply("ite", all(&parts[..])?),
        })
    }
}

/// `formula` speaks of opening positions, and `laws` of all positions, one for each turn of the play.
pub(in crate::explain) fn smt(
    play: &Play,
    formula: &Condition,
    laws: &[Condition],
    strategies: &[Strategy],
    ranks: &[Term],
) -> Option<String> {
    let (game, layout) = (&play.game, play.subject.layout);
    let mut old = plain_names(&play.subject.names);
    old.extend(layout.has_turn.then(|| "turn".into()));
    let new = Vec::from_iter(old.iter().map(|name| format!("{name}.next")));
    let (names, piles) = (Names([&old[..], &new].concat()), &old[..layout.piles()]);
    let define = |about: &str, name: &str, over: &[String], body: String| {
        format!("; {about}\n(define-fun {name} ({}) Bool\n  {body})", sorted(over))
    };
    let mut parts = vec![
        HEADER.into(),
        define(
            "The law: the player who starts with these piles loses.",
            "lose",
            piles,
            names.condition(formula)?,
        ),
    ];
    let is_plain = piles.len() == old.len();
    let lost = |at: &[String]| apply(if is_plain { "lose" } else { "lost" }, at);
    let mut faults = Vec::new();
    if !is_plain {
        let by_turn = play.turns().into_iter().zip(laws).map(|(turn, law)| {
            Some(apply("and", is_turn(play, turn).into_iter().chain([names.condition(law)?])))
        });
        let body = apply("or", by_turn.collect::<Option<Vec<_>>>().filter(|_| !laws.is_empty())?);
        parts.push(define("The same for any position in play.", "lost", &old, body));
        let starts = apply(
            "and",
            is_turn(play, play.subject.starter).into_iter().chain([names.formula(game.opening.as_ref()?)?]),
        );
        let differ = apply("xor", [apply("lose", piles), lost(&old)]);
        faults.push((
            "an opening position is out of range, or the two laws differ there",
            format!("(and {starts} (or (not {}) {differ}))", apply("in-range", &old)),
        ));
    }
    let turn_range = layout.has_turn.then(|| "(<= 0 turn 1)".into());
    let in_range = apply("and", [names.formula(&play.covers(&play.here()))?].into_iter().chain(turn_range));
    parts.push(define("The positions that can arise.", "in-range", &old, in_range));
    let moves = game.moves.iter().map(|rule| {
        let kept = (0..old.len())
            .filter(|index| !rule.changed.contains(index))
            .map(|index| format!("(= {} {})", new[index], old[index]));
        Some(format!("\n    {}", apply("and", [names.formula(&game.legal(rule))?].into_iter().chain(kept))))
    });
    parts.push(define(
        "The legal moves.",
        "move",
        &names.0,
        apply("or", moves.collect::<Option<Vec<_>>>()?).replace(" \n", "\n").trim_start().into(),
    ));
    parts.push(define("There is no legal move.", "stuck", &old, names.formula(&game.at_rest())?));
    parts.push(define(
        "With no move left, the player to move has lost.",
        "beaten",
        &old,
        names.formula(&game.lost_at_rest())?,
    ));
    parts.push(Vec::from_iter(names.0.iter().map(|name| format!("(declare-const {name} Int)"))).join("\n"));
    parts.push(apply("assert", [apply("and", piles.iter().map(|pile| format!("(>= {pile} 0)")))]));

    let (moves, stuck) = (apply("move", &names.0), apply("stuck", &old));
    let after = Names(new.clone());
    let falls = ranks.iter().try_rfold("false".to_owned(), |later, rank| {
        let (before, after) = (names.term(rank)?, after.term(rank)?);
        let here = format!("(and (>= {before} 0) (< {after} {before}))");
        Some(if later == "false" { here } else { format!("(or {here} (and (<= {after} {before}) {later}))") })
    })?;
    let wins = |to: &[String]| format!("(and {} {})", apply("move", old.iter().chain(to)), lost(to));
    let can_win = match witnesses(play, strategies, &names) {
        Some(targets) => apply("or", targets.iter().map(|to| wins(to))),
        None => format!("(exists ({}) {})", sorted(&new), wins(&new)),
    };
    let in_range = |fault: String| format!("(and {} {fault})", apply("in-range", &old));
    faults.extend([
        (
            "a move leaves the range, or does not bring the end nearer",
            in_range(format!("{moves} (not (and {} {falls}))", apply("in-range", &new))),
        ),
        (
            "the law is wrong where play has ended",
            in_range(format!("{stuck} (xor {} {})", lost(&old), apply("beaten", &old))),
        ),
        (
            "a move leads from a lost position to a lost one",
            in_range(format!("{} {}", lost(&old), wins(&new))),
        ),
        (
            "a won position has no winning move",
            in_range(format!("(not {stuck}) (not {}) (not {can_win})", lost(&old))),
        ),
    ]);
    let faults = String::from_iter(faults.iter().map(|(about, fault)| format!("\n  ; {about}\n  {fault}")));
    parts.push(format!("; Something is wrong:\n(assert (or{faults}))\n(check-sat)\n"));
    Some(parts.join("\n\n"))
}

const HEADER: &str = "\
; In a game that ends, one set of positions has no move within it, has a move into it from every
; other position with a move, and agrees with the rules at the end: the lost ones.
; This file asserts that `lose` is not that set, so `unsat` proves the law.
(set-logic LIA)
(define-fun lesser ((x Int) (y Int)) Int (ite (< x y) x y))
(define-fun greater ((x Int) (y Int)) Int (ite (< x y) y x))";

fn is_turn(play: &Play, turn: Player) -> Option<String> {
    play.subject.layout.has_turn.then(|| format!("(= turn {})", turn as u8))
}

/// The positions to which the strategies may move, where they name every coordinate.
fn witnesses(play: &Play, strategies: &[Strategy], names: &Names) -> Option<Vec<Vec<String>>> {
    let count = play.words.piles;
    if strategies.is_empty() || play.words.coordinates > count {
        return None;
    }
    let mut targets = Vec::new();
    for strategy in strategies {
        let orders = if strategy.sorted { orders(count) } else { vec![(0..count).collect()] };
        for (order, recipe) in
            orders.iter().flat_map(|order| strategy.recipes.iter().map(move |recipe| (order, recipe)))
        {
            let terms = Names(order.iter().map(|&pile| names.var(pile)).collect()).terms(&recipe.0)?;
            let mut target = terms.clone();
            order.iter().zip(terms).for_each(|(&pile, term)| target[pile] = term);
            target.extend(play.subject.layout.has_turn.then(|| "(- 1 turn)".into()));
            targets.push(target);
        }
    }
    Some(targets)
}
