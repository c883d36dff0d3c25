//! The search for a witness, one heap and one value at a time. The heap is larger than any amount.

use fearless_simd::prelude::*;

use super::scan::Splits;
use super::window::Offset;
use super::{Classes, Table};

/// Witnesses are learnt among the parts up to this size.
pub(super) const REACH: usize = 1 << 14;
/// So many witnesses of one straggler are enough to learn from.
const ENOUGH: usize = 16;

#[inline(always)]
pub(super) fn has_option<S: Simd>(simd: S, table: &Table, heap: usize, value: u32) -> bool {
    for amount in &table.moves.takes {
        if table.values.get(heap - amount) == value {
            return true;
        }
    }
    // One amount may have a witness close by where another has none at all.
    let mut parts = 1..513;
    while parts.start <= heap / 2 {
        for amount in &table.moves.splits {
            let end = parts.end.min(table.game.widest_split(heap - amount) + 1);
            if Splits::of(table.values, heap - amount).find(simd, parts.start..end, value).is_some() {
                return true;
            }
        }
        parts = parts.end..parts.end.saturating_mul(2) - 1;
    }
    false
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
