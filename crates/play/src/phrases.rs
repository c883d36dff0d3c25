//! How positions and moves are told during play.

use pilewise_rules::{Part, Piles, Position, Rules, Set, Successor, join_touching};
use pilewise_solve::words;

/// `take 4, leaving 6`, with the score and the memories where there are any.
pub(super) fn step(rules: &Rules, from: &Position, next: &Successor) -> String {
    let mut text = words::action(rules, from, next);
    if rules.lines.iter().any(|line| line.score.is_some()) {
        text += &format!(" for {}", words::counted(&next.score, "point"));
    }
    text += &match next.position.piles().next() {
        Some(_) => format!(", leaving {}", next.position.to_value()),
        None => ", leaving nothing".into(),
    };
    if let Some(part) = next.replacement(from).first().filter(|part| !part.memories.is_empty()) {
        let memories = rules.memories.iter().zip(&part.memories);
        let named = memories.map(|(memory, value)| format!("{} = {value}", memory.name));
        text += &format!(" with {}", words::listed(named, "and"));
    }
    text
}

/// `a = 3, b = 5`, or `heaps 3, 4, 5`, with all that is remembered.
pub(super) fn position(rules: &Rules, position: &Position) -> String {
    let parts = position.parts.as_slice();
    match parts {
        [] => "no heaps".into(),
        [only] => part(rules, only),
        [first, ..] if position.has_split_pile() => {
            with_used(rules.describe_with(&position.pile_values(), first), first)
        }
        _ if rules.memories.is_empty() && rules.once().is_none() => {
            format!("heaps {}", position.piles().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
        _ => parts.iter().map(|each| format!("({})", part(rules, each))).collect::<Vec<_>>().join(", "),
    }
}

/// `a`, `h[2]`, `heap 2` among several heaps, or `heap 2 in a` where a named pile has split.
pub(super) fn pile_names(rules: &Rules, position: &Position) -> Vec<String> {
    let owners = Vec::from_iter(position.places().map(|(_, pile)| pile));
    let heaps =
        owners.chunk_by(PartialEq::eq).flat_map(|same| (1..=same.len()).map(move |heap| (same, heap)));
    let name = |(same, heap): (&[usize], usize)| match &rules.piles {
        Piles::Row(row) => format!("{row}[{}]", same[0] + 1),
        Piles::Named(names) if same.len() == 1 => names[same[0]].to_string(),
        Piles::Named(names) if names.len() == 1 => format!("heap {heap}"),
        Piles::Named(names) => format!("heap {heap} in {}", names[same[0]]),
    };
    heaps.map(name).collect()
}

fn part(rules: &Rules, part: &Part) -> String {
    with_used(rules.describe(part), part)
}

fn with_used(described: String, part: &Part) -> String {
    let mut runs: Vec<_> = part.used.iter().map(|amount| (amount.clone(), amount.clone())).collect();
    join_touching(&mut runs);
    let used = runs.into_iter().map(|(first, last)| match first == last {
        true => first.to_string(),
        false => Set::range(first, Some(last), 1_i64.into()).to_string(),
    });
    match used.collect::<Vec<_>>().join(", ") {
        used if used.is_empty() => described,
        used => format!("{described}, used {{{used}}}"),
    }
}
