//! Internal to pilewise, with no stable API: pictures of a game: values against the size of one pile, or a grid for two.

mod chart;
mod grid;
mod paint;
mod png;
mod sample;
mod scene;
mod sequence;
mod svg;

use pilewise_budget::Budget;
use pilewise_rules::{Basis, Diagnostic, Fault, Result};
use pilewise_solve::Quantity;
use pilewise_solve::session::Session;

use self::sample::Sampler;
use self::scene::Scene;

/// What [`plot`] draws.
#[derive(Clone, Debug)]
pub struct View {
    to: u64,
    shows: Option<Quantity>,
    heaps: Option<usize>,
    rest: Vec<u64>,
    width: u32,
    fills_width: bool,
    grows: bool,
}

/// A finished picture, with axes and a legend.
#[derive(Clone, Debug)]
pub struct Picture {
    scene: Scene,
    basis: Basis,
    last: u64,
    shows: Quantity,
}

impl View {
    /// The piles from 0 to `last`, 800 pixels wide. One pile shows Grundy values where the game has
    /// them, and two show outcomes. A game with a goal or a score shows its best values.
    pub fn to(last: u64) -> Self {
        Self {
            to: last,
            shows: None,
            heaps: None,
            rest: Vec::new(),
            width: 800,
            fills_width: false,
            grows: false,
        }
    }

    /// Shows another quantity than the usual one.
    #[must_use]
    pub fn of(self, quantity: Quantity) -> Self {
        Self { shows: Some(quantity), ..self }
    }

    /// How many heaps there are, or how long the row is. The first two are drawn.
    #[must_use]
    pub fn heaps(self, count: usize) -> Self {
        Self { heaps: Some(count), ..self }
    }

    /// The piles after the first two, which are otherwise 0.
    #[must_use]
    pub fn rest(self, piles: &[u64]) -> Self {
        Self { rest: piles.into(), ..self }
    }

    /// The width in pixels, from 300 to 4200.
    #[must_use]
    pub fn width(self, pixels: u32) -> Self {
        Self { width: pixels, ..self }
    }

    /// Lets the cells of a grid be a fraction of a pixel larger, to fill the width. That suits SVG, and not PNG.
    #[must_use]
    pub fn filling_width(self) -> Self {
        Self { fills_width: true, ..self }
    }

    /// Lets one pile go further, to show three repeats of a proved period.
    #[must_use]
    pub fn growing(self) -> Self {
        Self { grows: true, ..self }
    }
}

/// Solves the positions in view, and draws them.
pub fn plot(view: &View, session: &mut Session, budget: &Budget) -> Result<Picture> {
    if !(300..=4200).contains(&view.width) {
        let diagnostic = Diagnostic::new(format!("a picture can't be {} pixels wide", view.width));
        return Err(diagnostic.help("give a width from 300 to 4200").into());
    }
    let mut draw = |shows| {
        let mut sampler = Sampler::new(view, shows, session, budget)?;
        if view.grows {
            sampler.grow_to_period()?;
        }
        let chart = if sampler.is_grid() { grid::chart(&mut sampler) } else { sequence::chart(&mut sampler) };
        let (basis, last, shows) = (sampler.basis, sampler.side - 1, sampler.shows);
        Ok(Picture { scene: chart?.into_scene(&sampler.subtitle(), basis), basis, last, shows })
    };
    match draw(view.shows) {
        // Only solving shows that play can repeat, so that there are no Grundy values.
        Err(fault @ Fault::Input(_)) if view.shows.is_none() => draw(Some(Quantity::Outcome)).or(Err(fault)),
        drawn => drawn,
    }
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        svg::render(&self.scene)
    }

    /// The picture as a PNG file, with two pixels for each of the view's.
    pub fn png(&self) -> Vec<u8> {
        png::render(&self.scene)
    }

    /// The largest pile that is drawn.
    pub fn last(&self) -> u64 {
        self.last
    }

    pub fn shows(&self) -> Quantity {
        self.shows
    }

    /// What its values rest on.
    pub fn basis(&self) -> Basis {
        self.basis
    }
}
