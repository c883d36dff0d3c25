//! Lays out what every picture has: a title, two axes and a legend.

use pilewise_rules::Basis;

use super::paint::{Paint, RAMP_STEPS};
use super::scene::{Anchor, Area, Cells, LETTER, Scene, Shape, Text, text_width};

const MARGIN: f64 = 14.0;
const LINE: f64 = 20.0;
const TOP: f64 = 84.0;
const RAMP_WIDTH: f64 = 2.0 * RAMP_STEPS as f64;

/// The whole numbers from `least`, each with an equal share of the length.
pub(super) struct Axis {
    pub name: String,
    pub least: i64,
    pub count: u64,
    pub ticks: Vec<(i64, String)>,
}

pub(super) enum Key {
    Swatch(Paint, String),
    /// The labels at its two ends.
    Ramp(String, String),
    Note(String),
}

pub(super) struct Chart {
    pub width: u32,
    pub title: String,
    pub frame: Area,
    pub across: Axis,
    pub up: Axis,
    pub is_grid: bool,
    pub marks: Vec<Shape>,
    pub legend: Vec<Key>,
}

impl Axis {
    /// Ticks at round numbers, at most `most` of them.
    pub fn numbers(name: String, least: i64, count: u64, most: f64) -> Self {
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
        let step =
            steps.into_iter().find(|&step| count as f64 <= step as f64 * most.max(2.0)).unwrap_or(i64::MAX);
        let first = least.saturating_add((-least).rem_euclid(step));
        let values = std::iter::successors(Some(first), |value| value.checked_add(step));
        let ticks = values.take_while(|value| value.abs_diff(least) < count);
        Self { name, least, count, ticks: ticks.map(|value| (value, grouped(value))).collect() }
    }

    /// The sizes of a pile, along `length` pixels.
    pub fn sizes(name: String, count: u64, length: f64) -> Self {
        Self::numbers(name, 0, count, length / (text_width(&grouped(count as i64)) + 26.0))
    }

    /// How far along the axis the share of `value` starts, from 0 to 1.
    pub fn start(&self, value: i64) -> f64 {
        value.abs_diff(self.least) as f64 / self.count as f64
    }

    pub fn middle(&self, value: i64) -> f64 {
        self.start(value) + 0.5 / self.count as f64
    }

    /// The room for a frame, in a picture of this width with this axis at the left.
    pub fn room_beside(&self, width: u32, height: f64) -> Area {
        let x = MARGIN + 8.0 + self.ticks.iter().map(|(_, label)| text_width(label)).fold(LETTER, f64::max);
        Area { x, y: TOP, width: f64::from(width) - x - MARGIN, height }
    }
}

pub(super) fn grouped(number: i64) -> String {
    fn in_threes(number: u64) -> String {
        if number < 1000 {
            number.to_string()
        } else {
            format!("{},{:03}", in_threes(number / 1000), number % 1000)
        }
    }
    if number.unsigned_abs() < 10_000 {
        return number.to_string();
    }
    format!("{}{}", if number < 0 { "-" } else { "" }, in_threes(number.unsigned_abs()))
}

/// Cuts a text that is wider than `room`.
fn fitted(text: &str, room: f64) -> String {
    if text_width(text) <= room {
        return text.into();
    }
    let ends = text.char_indices().map(|(at, _)| at);
    let end = ends.take_while(|&at| text_width(&text[..at]) + 3.0 * LETTER <= room).last();
    format!("{}...", &text[..end.unwrap_or(0)])
}

fn label(text: String, x: f64, y: f64, anchor: Anchor, paint: Paint) -> Shape {
    Shape::Text(Text { text, x, y, anchor, paint, bold: false })
}

impl Chart {
    pub fn into_scene(mut self, subtitle: &str, basis: Basis) -> Scene {
        let room = f64::from(self.width) - 2.0 * MARGIN;
        let (text, anchor) = (fitted(&self.title, room), Anchor::Start);
        let mut shapes = vec![
            Shape::Text(Text { text, x: MARGIN, y: 20.0, anchor, paint: Paint::Ink, bold: true }),
            label(fitted(subtitle, room), MARGIN, 40.0, anchor, Paint::Faint),
        ];
        shapes.append(&mut self.marks);
        self.draw_axes(&mut shapes);
        if basis == Basis::Conjectured {
            self.legend.push(Key::Note("Conjectured: from a law that is not proved.".into()));
        }
        let bottom = self.draw_legend(&mut shapes);
        Scene {
            width: self.width,
            height: (bottom + LINE) as u32,
            description: format!("{}: {}", self.title, fitted(subtitle, 400.0 * LETTER)),
            frame: (self.frame, [self.across.count, if self.is_grid { self.up.count } else { 0 }]),
            shapes,
        }
    }

    fn draw_axes(&self, shapes: &mut Vec<Shape>) {
        let Area { x, y, width, height } = self.frame;
        let line = |x, y, width, height| Shape::Box(Area { x, y, width, height }, Paint::Faint);
        shapes.extend([line(x - 1.0, y, 1.0, height + 1.0), line(x, y + height, width, 1.0)]);
        for (value, text) in &self.across.ticks {
            let at = x + width * self.across.middle(*value);
            let inside = at.min(f64::from(self.width) - text_width(text) / 2.0 - 2.0);
            shapes.push(line(at - 0.5, y + height, 1.0, 5.0));
            shapes.push(label(text.clone(), inside, y + height + 15.0, Anchor::Middle, Paint::Faint));
        }
        for (value, text) in &self.up.ticks {
            let at = y + height * (1.0 - self.up.middle(*value));
            shapes.push(line(x - 5.0, at - 0.5, 4.0, 1.0));
            shapes.push(label(text.clone(), x - 8.0, at, Anchor::End, Paint::Faint));
        }
        let (across, up) = (fitted(&self.across.name, width), fitted(&self.up.name, width));
        shapes.push(label(across, x + width / 2.0, y + height + 34.0, Anchor::Middle, Paint::Ink));
        shapes.push(label(up, MARGIN, y - 16.0, Anchor::Start, Paint::Ink));
    }

    /// Keys flow like words, and each note has lines of its own. Returns the middle of the last line.
    fn draw_legend(&self, shapes: &mut Vec<Shape>) -> f64 {
        let right = f64::from(self.width) - MARGIN;
        let (mut x, mut y) = (MARGIN, self.frame.y + self.frame.height + 60.0);
        let mut place = |width: f64| {
            if x > MARGIN && x + width > right {
                (x, y) = (MARGIN, y + LINE);
            }
            x += width + 18.0;
            (x - width - 18.0, y)
        };
        let ink = |text: &str, x, y| label(fitted(text, right - x), x, y, Anchor::Start, Paint::Ink);
        for key in &self.legend {
            match key {
                Key::Swatch(paint, text) => {
                    let (x, y) = place(18.0 + text_width(text));
                    shapes.push(Shape::Box(Area { x, y: y - 7.0, width: 13.0, height: 13.0 }, Paint::Rule));
                    shapes
                        .push(Shape::Box(Area { x: x + 1.0, y: y - 6.0, width: 11.0, height: 11.0 }, *paint));
                    shapes.push(ink(text, x + 18.0, y));
                }
                Key::Ramp(least, greatest) => {
                    let (x, y) = place(text_width(least) + RAMP_WIDTH + text_width(greatest) + 12.0);
                    let bar =
                        Area { x: x + text_width(least) + 6.0, y: y - 6.0, width: RAMP_WIDTH, height: 11.0 };
                    let paints = (0..RAMP_STEPS).map(|step| Some(Paint::Ramp(step))).collect();
                    shapes.push(Shape::Cells(bar, Cells { columns: RAMP_STEPS.into(), paints }));
                    shapes.extend([ink(least, x, y), ink(greatest, bar.x + RAMP_WIDTH + 6.0, y)]);
                }
                Key::Note(text) => {
                    for line in wrapped(text, right - MARGIN) {
                        let (x, y) = place(right);
                        shapes.push(label(line, x, y, Anchor::Start, Paint::Faint));
                    }
                }
            }
        }
        y
    }
}

fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| text_width(line) + LETTER + text_width(word) <= room) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
