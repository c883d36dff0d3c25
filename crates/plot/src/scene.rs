//! The few shapes that both SVG and PNG can draw. Lengths are in pixels, from the top left.

use super::paint::Paint;

/// No letter is wider than this in either format, on average.
pub(super) const LETTER: f64 = 7.0;

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub width: u32,
    pub height: u32,
    pub description: String,
    /// Where the positions are drawn, and how many sizes of each drawn pile it spans.
    pub frame: (Area, [u64; 2]),
    /// Later ones cover earlier ones.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Box(Area, Paint),
    Dots { centres: Vec<(f64, f64)>, radius: f64, paint: Paint },
    Cells(Area, Cells),
    Text(Text),
}

/// A grid that is stretched over an area.
#[derive(Clone, Debug)]
pub(super) struct Cells {
    pub columns: usize,
    /// Row by row, from the top. `None` lets what is behind show.
    pub paints: Vec<Option<Paint>>,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub text: String,
    pub x: f64,
    /// The middle of the line.
    pub y: f64,
    pub anchor: Anchor,
    pub paint: Paint,
    pub bold: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    Start = 0,
    Middle = 1,
    End = 2,
}

impl Cells {
    pub fn rows(&self) -> usize {
        self.paints.len() / self.columns
    }
}

pub(super) fn text_width(text: &str) -> f64 {
    // Scripts from here up are mostly twice as wide.
    text.chars().map(|letter| if letter >= '\u{2e80}' { 2.0 * LETTER } else { LETTER }).sum()
}
