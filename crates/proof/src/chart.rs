//! How a position's integer coordinates are laid on tracks, which hold natural numbers.

use num_bigint::{BigInt, BigUint};
use pilewise_automata::{Formula, Linear, Var};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The coordinate is this number plus its track.
    UpFrom(BigInt),
    /// The coordinate is this number minus its track, which turns a race into a game that counts down.
    DownFrom(BigInt),
    /// The coordinate is its first track minus its second, and one of the two is 0.
    Signed,
}

/// One axis for each coordinate. The positions that it can show are *on* the chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    pub axes: Vec<Axis>,
}

impl Axis {
    pub const NATURAL: Self = Self::UpFrom(BigInt::ZERO);

    fn tracks(&self) -> usize {
        if *self == Self::Signed { 2 } else { 1 }
    }

    /// Whether it can show the coordinate `value`.
    pub fn covers(&self, value: &Linear) -> Formula {
        match self {
            Self::UpFrom(least) => value.at_least(least.clone()),
            Self::DownFrom(most) => value.at_most(most.clone()),
            Self::Signed => Formula::TRUE,
        }
    }
}

impl Chart {
    /// Each coordinate is its own track.
    pub fn plain(coordinates: usize) -> Self {
        Self { axes: vec![Axis::NATURAL; coordinates] }
    }

    pub fn tracks(&self) -> usize {
        self.axes.iter().map(Axis::tracks).sum()
    }

    pub fn tracks_of(&self, coordinate: usize) -> std::ops::Range<usize> {
        let first = self.axes[..coordinate].iter().map(Axis::tracks).sum();
        first..first + self.axes[coordinate].tracks()
    }

    /// The coordinates as terms, with `Var(offset + i)` for track i.
    pub fn coordinates(&self, offset: usize) -> Vec<Linear> {
        let term = |(coordinate, axis): (usize, &Axis)| {
            let track = offset + self.tracks_of(coordinate).start;
            match axis {
                Axis::UpFrom(least) => Linear::from(least.clone()) + Var(track),
                Axis::DownFrom(most) => Linear::from(most.clone()) - Var(track),
                Axis::Signed => Linear::from(Var(track)) - Var(track + 1),
            }
        };
        self.axes.iter().enumerate().map(term).collect()
    }

    /// The tracks of `coordinate`, from `Var(offset)` on, are the one way to show it.
    pub(crate) fn is_proper(&self, coordinate: usize, offset: usize) -> Formula {
        match self.axes[coordinate] {
            Axis::Signed => {
                Formula::or(self.tracks_of(coordinate).map(|track| Formula::zero(Var(offset + track).into())))
            }
            _ => Formula::TRUE,
        }
    }

    pub fn covers(&self, coordinates: &[Linear]) -> Formula {
        Formula::and(self.axes.iter().zip(coordinates).map(|(axis, value)| axis.covers(value)))
    }

    /// The tracks that show `coordinates`: in cases, one for each choice of signs, each with its condition.
    pub fn placements(&self, coordinates: &[Linear]) -> Vec<(Formula, Vec<Linear>)> {
        let mut cases = vec![(self.covers(coordinates), Vec::new())];
        for (axis, value) in self.axes.iter().zip(coordinates) {
            let choices = match axis {
                Axis::UpFrom(least) => vec![(Formula::TRUE, vec![value.clone() - least.clone()])],
                Axis::DownFrom(most) => vec![(Formula::TRUE, vec![-value.clone() + most.clone()])],
                Axis::Signed => {
                    vec![
                        (value.at_least(0), vec![value.clone(), 0.into()]),
                        (value.below(0), vec![0.into(), -value.clone()]),
                    ]
                }
            };
            let longer = cases.iter().flat_map(|(so_far, tracks)| {
                let extend = |(sign, more): &(Formula, Vec<Linear>)| {
                    (Formula::and([so_far.clone(), sign.clone()]), [tracks.as_slice(), more].concat())
                };
                choices.iter().map(extend)
            });
            cases = longer.filter(|(condition, _)| *condition != Formula::FALSE).collect();
        }
        cases
    }

    /// The tracks of a position, unless it is off the chart.
    pub fn place(&self, coordinates: &[BigInt]) -> Option<Vec<BigUint>> {
        let mut tracks = Vec::new();
        for (axis, value) in self.axes.iter().zip(coordinates) {
            match axis {
                Axis::UpFrom(least) => tracks.push((value - least).to_biguint()?),
                Axis::DownFrom(most) => tracks.push((most - value).to_biguint()?),
                Axis::Signed => {
                    tracks.extend([value.clone(), -value].map(|side| side.to_biguint().unwrap_or_default()))
                }
            }
        }
        Some(tracks)
    }

    /// The coordinates that `tracks` show.
    pub fn read(&self, tracks: &[BigInt]) -> Vec<BigInt> {
        self.coordinates(0).iter().map(|term| term.value(tracks)).collect()
    }
}
