//! The search for a witness, one heap and one value at a time.

use fearless_simd::prelude::*;

use super::scan::Splits;
use super::window::Offset;
use super::{Classes, Table};

/// Witnesses are learnt among the parts up to this size.
pub(super) const REACH: usize = 1 << 14;
/// So many witnesses of one straggler are enough to learn from.
const ENOUGH: usize = 8;

/// The heap is larger than any amount.
#[inline(always)]
pub(super) fn has_option<S: Simd>(simd: S, table: &Table, heap: usize, value: u32) -> bool {
    table.moves.takes.iter().any(|amount| table.values.get(heap - amount) == value)
        || some_split(simd, table, heap, 1, value).is_some()
}

/// The smaller part, from `least` on, of a split of `heap` that has this value.
#[inline(always)]
pub(super) fn some_split<S: Simd>(
    simd: S,
    table: &Table,
    heap: usize,
    least: usize,
    value: u32,
) -> Option<usize> {
    // One amount may have a witness close by where another has none at all.
    let mut parts = least..least + 512;
    while parts.start <= heap / 2 {
        for rest in table.moves.rests(heap) {
            let end = parts.end.min(table.game.widest_split(rest) + 1);
            if let Some(part) = Splits::of(table.values, rest).find(simd, parts.start..end, value) {
                return Some(part);
            }
        }
        parts = parts.end..parts.end.saturating_mul(2) - 1;
    }
    None
}

/// Moves that give `heap` this rare value, and give every later heap a rare option too.
/// A part that is the smaller one here is so for all later heaps, so its splits stay unequal.
#[inline(always)]
pub(super) fn some_witnesses<S: Simd>(
    simd: S,
    table: &Table,
    classes: Classes,
    heap: usize,
    value: u32,
) -> Vec<Offset> {
    let Table { moves, game, values } = table;
    let takes =
        moves.takes.iter().filter(|&&take| !classes.keeps_class(take) && values.get(heap - take) == value);
    let mut found: Vec<Offset> = takes.map(|&distance| Offset { index: 0, distance }).collect();
    for amount in &moves.splits {
        let splits = Splits::of(values, heap - amount);
        let mut parts = 1..REACH.saturating_sub(*amount).min(game.widest_split(heap - amount) + 1);
        for _ in 0..ENOUGH.div_ceil(moves.splits.len()) {
            let Some(part) = splits.find(simd, parts.clone(), value) else { break };
            if classes.is_common(values.get(part), part) {
                found.push(Offset { index: classes.index(values.get(part)), distance: part + amount });
            }
            parts.start = part + 1;
        }
    }
    found
}
