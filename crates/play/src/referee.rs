//! Decides which legal move a text means, or says why it means none.

use pilewise_budget::Budget;
use pilewise_rules::{Core, Diagnostic, Fault, Int, Position, Result, Successor};
use pilewise_solve::words;

use super::typed::{self, Reading};
use super::{Caution, legal, phrases};

/// An illegal move is answered with all the legal ones, if there are no more than these.
const MOST_LISTED: usize = 8;
/// So many moves are looked through for one whose description is the text.
const MOST_DESCRIBED: usize = 200;

pub(super) fn meant(
    core: &Core,
    from: &Position,
    text: &str,
    caution: Caution,
    budget: &Budget,
) -> Result<Successor> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, pick) = match text.rsplit_once(" #") {
        Some((text, pick)) => (text, Some(pick)),
        None => (text.as_str(), None),
    };
    let most = most_alike(pick.and_then(|pick| pick.parse().ok()).unwrap_or(1));
    let (mut moves, mistake) = match typed::readings(core, from, text, budget) {
        Ok(readings) => {
            let moves = legal_among(core, from, &readings, most, budget)?;
            check_lone_number(core, from, &readings, &moves, caution, budget)?;
            (moves, why_not(core, from, text, &readings))
        }
        Err(Fault::Input(diagnostic)) => (Vec::new(), diagnostic.message),
        Err(fault) => return Err(fault),
    };
    if moves.is_empty() {
        moves = legal::sample(core, from, MOST_DESCRIBED, budget)?;
        moves.retain(|next| {
            [words::action(&core.rules, from, next), phrases::step(&core.rules, from, next)]
                .iter()
                .any(|description| description.to_lowercase() == text)
        });
    }
    let picked = pick.map(|pick| pick.parse::<usize>().ok().filter(|pick| (1..=moves.len()).contains(pick)));
    match (moves.len(), picked) {
        (0, _) => Err(Diagnostic::new(mistake).help(what_is_legal(core, from, budget)?).into()),
        (_, Some(Some(pick))) => Ok(moves.swap_remove(pick - 1)),
        (1, None) => Ok(moves.swap_remove(0)),
        _ => {
            let mut help = String::from("type one of these:");
            for next in &moves {
                let (typed, step) =
                    (as_typed(core, from, next, budget)?, phrases::step(&core.rules, from, next));
                help += &format!("\n`{typed}` to {step}");
            }
            Err(Diagnostic::new(format!("`{text}` doesn't say which move is meant")).help(help).into())
        }
    }
}

/// Refuses a lone number that is legal only as a position, if it may have been meant as an amount.
fn check_lone_number(
    core: &Core,
    from: &Position,
    readings: &[Reading],
    moves: &[Successor],
    caution: Caution,
    budget: &Budget,
) -> Result<()> {
    let ([amounts @ .., Reading { piles, is_lone_number: true, .. }], [next, ..]) = (readings, moves) else {
        return Ok(());
    };
    let (number, total) = (&piles[0], |position: &Position| position.piles().sum::<Int>());
    if !legal_among(core, from, amounts, 1, budget)?.is_empty() {
        return Ok(());
    } else if caution == Caution::NearAmounts {
        let sample = legal::sample(core, from, MOST_DESCRIBED, budget)?;
        let amounts = sample.iter().chain([next]).map(|other| (total(&other.position) - total(from)).abs());
        if amounts.max().is_some_and(|most| number.is_zero() || *number > &most + &most) {
            return Ok(());
        }
    }
    let help = format!("if you mean to {}, type `to {number}`", phrases::step(&core.rules, from, next));
    Err(Diagnostic::new(format!("{number} is not a legal amount here")).help(help).into())
}

/// A text that means this move and no other.
pub(super) fn as_typed(core: &Core, from: &Position, next: &Successor, budget: &Budget) -> Result<String> {
    let piles: Vec<Int> = next.position.piles().cloned().collect();
    let text = format!("to {}", next.position.to_value());
    for most in legal::MOST_ALIKE {
        let alike = legal::moves_to(core, from, &piles, &[], most, budget)?;
        match alike.iter().position(|other| legal::is_same(other, next)) {
            Some(_) if alike.len() == 1 => return Ok(text),
            Some(place) if most_alike(place + 1) == most => return Ok(format!("{text} #{}", place + 1)),
            _ => {}
        }
    }
    Err(Fault::unknown(format!("too many moves lead {text} to tell them apart")))
}

/// How many alike moves are listed when the one with this number is picked.
fn most_alike(pick: usize) -> usize {
    legal::MOST_ALIKE.into_iter().find(|most| *most >= pick).unwrap_or(legal::MOST_ALIKE[0])
}

fn legal_among(
    core: &Core,
    from: &Position,
    readings: &[Reading],
    most: usize,
    budget: &Budget,
) -> Result<Vec<Successor>> {
    let mut moves = Vec::new();
    for Reading { piles, changed, .. } in readings.iter().filter(|it| !it.piles.iter().any(Int::is_negative))
    {
        moves.extend(legal::moves_to(core, from, piles, changed, most, budget)?);
    }
    Ok(legal::distinct(moves, most))
}

fn why_not(core: &Core, from: &Position, text: &str, readings: &[Reading]) -> String {
    let names_several = |Reading { changed, .. }: &Reading| changed.iter().any(|heap| *heap != changed[0]);
    let takes_used = |Reading { piles, .. }: &Reading| {
        let mut taken = from.piles().zip(piles).map(|(old, new)| (old - new).abs());
        taken.find(|amount| from.parts.iter().any(|part| part.used.contains(amount)))
    };
    if !readings.is_empty() && core.rules.is_one_pile() && readings.iter().all(names_several) {
        format!("`{text}` is not legal: a move is made in one heap")
    } else if !readings.is_empty() && readings.iter().all(|it| it.piles.iter().any(Int::is_negative)) {
        format!("`{text}` is not legal: a pile can't go below 0")
    } else if let Some(amount) = readings.first().and_then(takes_used) {
        format!("`{text}` is not legal: the amount {amount} has been used")
    } else {
        format!("`{text}` is not legal: no move of the rules does that from {}", from.to_value())
    }
}

fn what_is_legal(core: &Core, from: &Position, budget: &Budget) -> Result<String> {
    let (rules, moves) = (&core.rules, legal::sample(core, from, MOST_LISTED + 1, budget)?);
    let mut steps = moves.iter().map(|next| phrases::step(rules, from, next));
    if moves.len() <= MOST_LISTED {
        return Ok(steps.fold("you can:".into(), |help, step| format!("{help}\n{step}")));
    }
    let own = rules.lines.iter().filter(|line| line.player.is_none_or(|player| player == from.turn));
    let lines = words::listed(own.map(|line| format!("`{}`", rules.quote(line.span))), "or");
    Ok(format!("the rules allow {lines}\nfor instance, {}", steps.next().unwrap_or_default()))
}
