//! Two piles, as a grid. Where positions outnumber pixels, a pixel stands for a square block, and
//! one losing position is enough to colour it.

use pilewise_rules::{Outcome, Result};
use pilewise_solve::{Quantity, Run};

use super::chart::{Axis, Chart, Key, grouped};
use super::paint::{CLASSES, LOSE, Paint, RAMP_STEPS};
use super::sample::Sampler;
use super::scene::{Area, Cells, Shape};

const LARGEST_CELL: f64 = 48.0;
/// Cells at least this large have lines between them.
const LINED_CELL: f64 = 8.0;

#[derive(Clone, Copy, Default)]
struct Block {
    positions: u32,
    losing: u32,
    /// Draws, or positions with no best value.
    odd: u32,
    sum: f64,
    /// How many are of each outcome class.
    classes: [u32; 4],
}

pub(super) fn chart(sampler: &mut Sampler) -> Result<Chart> {
    let (side, shows) = (sampler.side, sampler.shows);
    let room = Axis::sizes(String::new(), side, f64::from(sampler.width)).room_beside(sampler.width, 0.0);
    let block = side.div_ceil(room.width as u64);
    let columns = side.div_ceil(block) as usize;
    let cell = (room.width.floor() / columns as f64).min(LARGEST_CELL);
    let cell = if sampler.fills_width { cell } else { cell.floor() };
    let length = cell * columns as f64;
    let frame = Area { width: length, height: length, ..room };

    let _lease = sampler.budget.lease((columns * columns * 48) as u64 + 4 * side)?;
    let mut blocks = vec![Block::default(); columns * columns];
    let block_of: Vec<u32> = (0..side).map(|size| (size / block) as u32).collect();
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    sampler.each(|across, up, value| {
        let (column, row) = (block_of[across as usize] as usize, block_of[up as usize] as usize);
        let block = &mut blocks[(columns - 1 - row) * columns + column];
        block.positions += 1;
        if shows == Quantity::Class && value != Run::NONE {
            block.classes[value as usize] += 1;
        } else if value == 0 && shows != Quantity::Best {
            block.losing += 1;
        } else if value == Run::NONE || shows == Quantity::Outcome && value == Outcome::Draw as i64 {
            block.odd += 1;
        } else {
            block.sum += value as f64;
            (least, greatest) = (least.min(value), greatest.max(value));
        }
    })?;

    let paint = |tally: &Block| match shows {
        Quantity::Class if tally.odd == tally.positions => Paint::Win,
        Quantity::Class => CLASSES[(0..4).max_by_key(|class| tally.classes[*class]).unwrap_or(0)],
        _ if tally.losing > 0 && block == 1 => LOSE,
        _ if tally.losing == tally.positions => Paint::Lose(2),
        _ if tally.losing > 0 => Paint::Lose(u8::from(tally.losing * 2 >= tally.positions)),
        Quantity::Outcome if tally.odd > 0 => Paint::Draw,
        Quantity::Outcome => Paint::Win,
        _ if tally.odd == tally.positions => Paint::Rule,
        _ => {
            let mean = tally.sum / f64::from(tally.positions - tally.odd);
            let share = (mean - least as f64) / (greatest.abs_diff(least) as f64).max(1.0);
            Paint::Ramp((share.clamp(0.0, 1.0) * f64::from(RAMP_STEPS - 1)).round() as u8)
        }
    };
    let paints: Vec<Option<Paint>> =
        blocks.iter().map(|tally| Some(paint(tally)).filter(|paint| *paint != Paint::Win)).collect();
    let legend = match shows {
        Quantity::Class => legend_of_classes(sampler.class_names(), block, &paints),
        _ => legend(shows, block, &paints, (least, greatest)),
    };
    let mut marks = vec![Shape::Box(frame, Paint::Win), Shape::Cells(frame, Cells { columns, paints })];
    for line in (1..columns).filter(|_| cell >= LINED_CELL) {
        let offset = line as f64 * cell - 0.5;
        marks.push(Shape::Box(Area { x: frame.x + offset, width: 1.0, ..frame }, Paint::Paper));
        marks.push(Shape::Box(Area { y: frame.y + offset, height: 1.0, ..frame }, Paint::Paper));
    }
    let axis = |pile| {
        let axis = Axis::sizes(sampler.pile_name(pile), side, length);
        Axis { count: columns as u64 * block, ..axis }
    };
    let (across, up) = (axis(0), axis(1));
    let width = sampler.width;
    Ok(Chart { width, title: sampler.title(), frame, across, up, is_grid: true, marks, legend })
}

fn legend_of_classes(names: [String; 4], block: u64, paints: &[Option<Paint>]) -> Vec<Key> {
    let used = CLASSES.into_iter().zip(names).filter(|(paint, _)| paints.contains(&Some(*paint)));
    let draws = paints.contains(&None).then(|| Key::Swatch(Paint::Win, "a starter draws".into()));
    let note = format!("A pixel stands for {block} by {block} positions, and shows their commonest class.");
    used.map(|(paint, text)| Key::Swatch(paint, text))
        .chain(draws)
        .chain((block > 1).then_some(Key::Note(note)))
        .collect()
}

fn legend(shows: Quantity, block: u64, paints: &[Option<Paint>], (least, greatest): (i64, i64)) -> Vec<Key> {
    let loses = if shows == Quantity::Grundy { "loses (0)" } else { "loses" };
    let swatches = match block {
        1 => vec![(LOSE, loses), (Paint::Draw, "draws")],
        _ => vec![
            (Paint::Lose(0), "some lose"),
            (Paint::Lose(1), "half or more lose"),
            (Paint::Lose(2), "all lose"),
            (Paint::Draw, "none lose, some draw"),
        ],
    };
    let swatches = swatches.into_iter().chain([(Paint::Rule, "no play counts")]);
    let used = swatches.filter(|(paint, _)| paints.contains(&Some(*paint)));
    let mut legend: Vec<Key> = used.map(|(paint, text)| Key::Swatch(paint, text.into())).collect();
    if shows == Quantity::Outcome {
        legend.push(Key::Swatch(Paint::Win, if block == 1 { "wins" } else { "all win" }.into()));
    } else if least <= greatest {
        legend.push(Key::Ramp(grouped(least), grouped(greatest)));
    }
    if block > 1 {
        let mean = match shows {
            Quantity::Outcome | Quantity::Class | Quantity::Value => "",
            Quantity::Grundy => " Where none loses, it shows their mean.",
            Quantity::Best => " It shows their mean.",
        };
        legend.push(Key::Note(format!("A pixel stands for {block} by {block} positions.{mean}")));
    }
    legend
}
