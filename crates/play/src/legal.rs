//! The legal moves that lead to given piles, and a sample of all the legal moves.

use std::ops::ControlFlow;

use pilewise_budget::Budget;
use pilewise_rules::{Core, Effect, Int, Move, Part, Position, Result, Successor, Target};

use super::pin;

/// Among the moves that leave the same piles, so many are told apart: the first of these that reaches the one wanted.
pub(super) const MOST_ALIKE: [usize; 4] = [20, 160, 1280, 10240];

/// Up to `most` moves that leave these piles. They differ in a memory, a score or an amount used. Heaps may
/// come in any order, and empty ones may be left out. A move among heaps must be made in each heap that is `named`.
pub(super) fn moves_to(
    core: &Core,
    from: &Position,
    piles: &[Int],
    named: &[usize],
    most: usize,
    budget: &Budget,
) -> Result<Vec<Successor>> {
    let mut found = Vec::new();
    for (index, part) in from.parts.iter().enumerate() {
        if core.rules.is_one_pile() && named.iter().any(|heap| *heap != index) {
            continue;
        }
        let Some(wanted) = replacement(core, from, index, piles) else { continue };
        for rule in core.moves.iter().filter(|rule| wanted.suits(rule)) {
            for next in moves_of_part(core, rule, part, from, &wanted, most, budget)? {
                let mut parts = from.parts.clone();
                parts.remove(index);
                parts.insert_many(index, next.position.parts);
                found.push(Successor { position: Position { parts, ..next.position }, part: index, ..next });
            }
        }
    }
    if found.iter().any(|next| next.position.piles().eq(piles)) {
        found.retain(|next| next.position.piles().eq(piles));
    }
    Ok(distinct(found, most))
}

/// The first `most` different moves, or all if there are fewer.
pub(super) fn sample(core: &Core, from: &Position, most: usize, budget: &Budget) -> Result<Vec<Successor>> {
    let mut moves = Vec::new();
    sample_into(&mut moves, core, from, most, budget).map(|()| moves)
}

/// Keeps what it has found if the budget stops it.
pub(super) fn sample_into(
    moves: &mut Vec<Successor>,
    core: &Core,
    from: &Position,
    most: usize,
    budget: &Budget,
) -> Result<()> {
    if most > 0 && !core.is_over(from, budget)? {
        core.successors(from, budget, &mut |next| {
            if !moves.iter().any(|known| is_same(known, &next)) {
                moves.push(next);
            }
            Ok(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
    }
    Ok(())
}

/// Keeps the first of the moves that come to the same.
pub(super) fn distinct(moves: Vec<Successor>, most: usize) -> Vec<Successor> {
    let mut kept: Vec<Successor> = Vec::new();
    for next in moves {
        if kept.len() < most && !kept.iter().any(|known| is_same(known, &next)) {
            kept.push(next);
        }
    }
    kept
}

pub(super) fn is_same(a: &Successor, b: &Successor) -> bool {
    fn sorted(next: &Successor) -> Vec<&Part> {
        let mut parts: Vec<&Part> = next.position.parts.iter().collect();
        parts.sort_unstable();
        parts
    }
    a.score == b.score && sorted(a) == sorted(b)
}

/// What a part must become.
enum Wanted {
    /// In a one-pile game: those that are not empty, ascending.
    Heaps(Vec<Int>),
    Piles(Vec<Int>),
    /// The two heaps that this named pile splits into, ascending.
    Split(usize, Vec<Int>),
}

impl Wanted {
    fn numbers(&self) -> &[Int] {
        let (Self::Heaps(numbers) | Self::Piles(numbers) | Self::Split(_, numbers)) = self;
        numbers
    }

    fn suits(&self, rule: &Move) -> bool {
        let splits = matches!(rule.effect, Effect::Leave(_));
        match self {
            Self::Heaps(_) => true,
            Self::Piles(_) => !splits,
            Self::Split(pile, _) => splits && rule.first_pile() == Some(*pile),
        }
    }

    fn is_met_by(&self, parts: &[Part]) -> bool {
        let piles = parts.iter().flat_map(|part| &part.piles);
        match self {
            Self::Heaps(wanted) => heaps(piles) == *wanted,
            Self::Piles(wanted) => piles.eq(wanted),
            Self::Split(pile, wanted) => parts.iter().map(|part| &part.piles[*pile]).eq(wanted),
        }
    }
}

/// What the part at `index` must become, if a move on it can leave `piles`.
fn replacement(core: &Core, from: &Position, index: usize, piles: &[Int]) -> Option<Wanted> {
    match core.rules.pile_count() {
        None => return Some(Wanted::Piles(piles.to_vec())),
        Some(2..) => return named_replacement(from, index, piles),
        Some(_) => {}
    }
    let mut rest = heaps(piles);
    for (_, heap) in from.piles().enumerate().filter(|(other, heap)| *other != index && !heap.is_zero()) {
        rest.remove(rest.binary_search(heap).ok()?);
    }
    Some(Wanted::Heaps(rest))
}

/// A move among named piles keeps their number, or splits one heap into two smaller ones in its place.
fn named_replacement(from: &Position, index: usize, piles: &[Int]) -> Option<Wanted> {
    let mut changed =
        from.places().zip(from.piles()).zip(piles).enumerate().filter(|(_, ((_, old), new))| old != new);
    if piles.len() == from.piles().count() {
        let mut wanted = from.parts[index].piles.to_vec();
        for (_, (((part, pile), _), new)) in changed {
            (part == index).then(|| wanted[pile] = new.clone())?;
        }
        return Some(Wanted::Piles(wanted));
    }
    let (at, (((part, pile), _), _)) = changed.next()?;
    let (pair, after) = piles[at..].split_at_checked(2)?;
    (part == index && from.piles().skip(at + 1).eq(after)).then(|| Wanted::Split(pile, heaps(pair)))
}

/// Those that are not empty, ascending.
fn heaps<'a>(piles: impl IntoIterator<Item = &'a Int>) -> Vec<Int> {
    let mut heaps: Vec<Int> = piles.into_iter().filter(|heap| !heap.is_zero()).cloned().collect();
    heaps.sort_unstable();
    heaps
}

/// The moves of one rule, played on `part` alone, that turn it into `wanted`.
fn moves_of_part(
    core: &Core,
    rule: &Move,
    part: &Part,
    from: &Position,
    wanted: &Wanted,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Successor>> {
    let alone = Position { parts: [part.clone()].into(), turn: from.turn };
    let narrow = Core { moves: pin::narrowed(rule, part, wanted.numbers(), budget)?, ..core.clone() };
    let sets_memory = matches!(&rule.effect, Effect::Assign(all)
        if all.iter().any(|(target, _)| matches!(target, Target::Memory(_))));
    let most = match rule.effect {
        Effect::Assign(_) if !sets_memory && rule.score.is_none() && rule.spends.is_none() => 1,
        _ => most,
    };
    let mut found: Vec<Successor> = Vec::new();
    narrow.successors(&alone, budget, &mut |next| {
        if wanted.is_met_by(&next.position.parts) && !found.contains(&next) {
            found.push(next);
        }
        Ok(if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(found)
}
