//! Draws a scene as PNG, with a palette, which keeps the file small.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::paint::{Paint, mix};
use super::scene::{Area, Cells, Scene, Shape, Text};

/// Pixels of the file for each pixel of the scene.
const SCALE: f64 = 2.0;
const FONT: RasterHeight = RasterHeight::Size32;
/// The edges of letters have this many shades, so that all colours fit one palette of 256.
const EDGE_SHADES: u8 = 15;

struct Canvas {
    width: usize,
    /// The first is what the canvas starts as.
    palette: Vec<[u8; 3]>,
    pixels: Vec<u8>,
}

pub(super) fn render(scene: &Scene) -> Vec<u8> {
    let mut canvas = Canvas::new(scaled(scene.width.into()), scaled(scene.height.into()));
    for shape in &scene.shapes {
        match shape {
            Shape::Box(area, paint) => canvas.fill(area, *paint, |_, _| true),
            Shape::Dots { centres, radius, paint } => {
                for (x, y) in centres {
                    let area =
                        Area { x: x - radius, y: y - radius, width: 2.0 * radius, height: 2.0 * radius };
                    canvas.fill(&area, *paint, |across, down| across.hypot(down) <= radius * SCALE);
                }
            }
            Shape::Cells(area, cells) => canvas.stretch(area, cells),
            Shape::Text(text) => canvas.write(text),
        }
    }
    canvas.encoded(false)
}

/// One pixel for each cell, and clear where a cell has no paint.
pub(super) fn of_cells(cells: &Cells) -> Vec<u8> {
    let mut canvas = Canvas::new(cells.columns, cells.rows());
    let (width, height) = (cells.columns as f64 / SCALE, cells.rows() as f64 / SCALE);
    canvas.stretch(&Area { x: 0.0, y: 0.0, width, height }, cells);
    canvas.encoded(true)
}

fn scaled(length: f64) -> usize {
    (length * SCALE).round() as usize
}

impl Canvas {
    fn new(width: usize, height: usize) -> Self {
        Self { width, palette: vec![Paint::Paper.rgb()], pixels: vec![0; width * height] }
    }

    fn index(&mut self, colour: [u8; 3]) -> u8 {
        let known = self.palette.iter().position(|known| *known == colour);
        known.unwrap_or_else(|| {
            self.palette.push(colour);
            self.palette.len() - 1
        }) as u8
    }

    fn set(&mut self, x: usize, y: usize, index: u8) {
        if let Some(pixel) = self.pixels.get_mut(y * self.width + x).filter(|_| x < self.width) {
            *pixel = index;
        }
    }

    /// Paints the pixels of `area` that pass a test on their offset from its centre.
    fn fill(&mut self, area: &Area, paint: Paint, covers: impl Fn(f64, f64) -> bool) {
        let index = self.index(paint.rgb());
        let (left, top, width, height) =
            (scaled(area.x), scaled(area.y), scaled(area.width), scaled(area.height));
        let offset = |at: usize, length: usize| at as f64 + 0.5 - length as f64 / 2.0;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            if covers(offset(x, width), offset(y, height)) {
                self.set(left + x, top + y, index);
            }
        }
    }

    fn stretch(&mut self, area: &Area, cells: &Cells) {
        let indices: Vec<Option<u8>> =
            cells.paints.iter().map(|paint| paint.map(|paint| self.index(paint.rgb()))).collect();
        let (left, top, width, height) =
            (scaled(area.x), scaled(area.y), scaled(area.width), scaled(area.height));
        let columns: Vec<usize> = (0..width).map(|x| x * cells.columns / width).collect();
        for y in 0..height {
            let row = &indices[y * cells.rows() / height * cells.columns..];
            for (x, &column) in columns.iter().enumerate() {
                if let Some(index) = row[column] {
                    self.set(left + x, top + y, index);
                }
            }
        }
    }

    /// Text is only ever on paper. The font has the Latin scripts, and shows a mark for the rest.
    fn write(&mut self, text: &Text) {
        let weight = if text.bold { FontWeight::Bold } else { FontWeight::Regular };
        let advance = get_raster_width(weight, FONT).min(scaled(super::scene::LETTER));
        let letters: Vec<char> = text.text.chars().flat_map(spelt).collect();
        let left = scaled(text.x).saturating_sub(letters.len() * advance * text.anchor as usize / 2);
        let top = scaled(text.y).saturating_sub(FONT.val() / 2);
        for (place, letter) in letters.into_iter().enumerate() {
            let Some(glyph) = get_raster(letter, weight, FONT).or_else(|| get_raster('?', weight, FONT))
            else {
                continue;
            };
            for (y, row) in glyph.rows().enumerate() {
                for (x, cover) in row.iter().map(|cover| cover / (u8::MAX / EDGE_SHADES)).enumerate() {
                    if cover > 0 {
                        let share = f64::from(cover) / f64::from(EDGE_SHADES);
                        let index = self.index(mix(Paint::Paper.rgb(), text.paint.rgb(), share));
                        self.set(left + place * advance + x, top + y, index);
                    }
                }
            }
        }
    }

    fn encoded(&self, has_clear_paper: bool) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, self.width as u32, (self.pixels.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.as_flattened());
        encoder.set_filter(png::Filter::NoFilter);
        if has_clear_paper {
            encoder.set_trns(&[0][..]);
        }
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels));
        written.expect("a canvas is never empty, and memory takes any bytes");
        file
    }
}

/// The signs that rules may have and the font lacks, as they are typed in ASCII.
fn spelt(letter: char) -> Vec<char> {
    match letter {
        '≤' => vec!['<', '='],
        '≥' => vec!['>', '='],
        '≠' => vec!['!', '='],
        '…' => vec!['.', '.'],
        '−' | '–' => vec!['-'],
        _ if letter.is_whitespace() => vec![' '],
        _ => vec![letter],
    }
}
