//! The tuples that satisfy a formula: how many, their sums, and their lexicographic order.

mod graph;
mod lift;
mod paths;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use pilewise_budget::{Budget, Stop};

use self::graph::Graph;
use self::paths::{Beginnings, Counts, Paths, cost};
use crate::{Alphabet, Failure, Formula, Numeration, Var};

/// The tuples of natural numbers that satisfy a formula. There may be infinitely many.
#[derive(Debug)]
pub struct Solutions {
    graph: Graph,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Greatest {
    NoSolution,
    Tuple(Vec<BigUint>),
    Unbounded,
}

impl Solutions {
    /// Solves for `vars`, which must include the free variables of `formula`.
    pub fn new(
        formula: &Formula,
        vars: &[Var],
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        Ok(Self { graph: Graph::new(formula, vars, Alphabet::new(numeration, vars.len())?, budget)? })
    }

    /// How many there are, or `None` for infinitely many.
    pub fn count(&self, budget: &Budget) -> Result<Option<BigUint>, Stop> {
        let mut paths = Paths::new(&self.graph, budget);
        let endings = whole_endings(&mut paths)?;
        Ok(paths.heads(0)?.words(&endings))
    }

    pub fn is_empty(&self, budget: &Budget) -> Result<bool, Stop> {
        Ok(self.count(budget)?.is_some_and(|count| count.is_zero()))
    }

    /// The sum of each variable over all solutions, or `None` if there are infinitely many.
    pub fn sums(&self, budget: &Budget) -> Result<Option<Vec<BigUint>>, Stop> {
        let (mut paths, alphabet) = (Paths::new(&self.graph, budget), self.graph.alphabet);
        let Some(width) = self.width(&mut paths)? else { return Ok(None) };
        let mut counts = paths.last_endings();
        let mut sums = vec![paths.no_counts(); alphabet.tracks()];
        for (place, worth) in alphabet.numeration().places().take(width).enumerate() {
            for (track, later) in sums.iter_mut().enumerate() {
                let mut earlier = paths.step_back(place, later)?;
                for (node, edges) in self.graph.layer(place) {
                    let digit_sum: BigUint = edges
                        .iter()
                        .map(|e| &counts[e.target as usize] * alphabet.digit(e.letter as usize, track))
                        .sum();
                    paths.meter.tick(cost(&digit_sum) * (4 * edges.len() as u64 + cost(&worth)))?;
                    earlier[node] += digit_sum * &worth;
                }
                *later = earlier;
            }
            counts = paths.step_back(place, &counts)?;
        }
        Ok(Some(sums.into_iter().map(|mut sums| sums.swap_remove(0)).collect()))
    }

    pub fn least(&self, budget: &Budget) -> Result<Option<Vec<BigUint>>, Stop> {
        self.nth(&BigUint::ZERO, budget)
    }

    /// The solution that has `index` others before it.
    pub fn nth(&self, index: &BigUint, budget: &Budget) -> Result<Option<Vec<BigUint>>, Stop> {
        let reaches = |count: Option<BigUint>, index: &BigUint| count.is_none_or(|count| count > *index);
        if !reaches(self.count(budget)?, index) {
            return Ok(None);
        }
        let (mut paths, mut index) = (Paths::new(&self.graph, budget), index.clone());
        for track in 0..self.graph.alphabet.tracks() {
            let (heads, mut width) = (paths.heads(track + 1)?, paths.places());
            let mut endings = paths.endings(width)?;
            while !reaches(heads.words(&endings.counts[width]), &index) {
                width += 1;
                paths.extend(&mut endings, width)?;
            }
            pin_next(&mut paths, heads, &endings.counts, false, &mut index)?;
        }
        Ok(Some(self.numbers(&paths)))
    }

    /// The greatest values that the first `tracks` variables take together.
    pub fn greatest(&self, tracks: usize, budget: &Budget) -> Result<Greatest, Stop> {
        if self.is_empty(budget)? {
            return Ok(Greatest::NoSolution);
        }
        let mut paths = Paths::new(&self.graph, budget);
        for track in 0..tracks {
            let places = paths.places();
            let mut endings = paths.endings(places)?;
            let Some(width) = paths.width(1, &endings.counts[places])? else {
                return Ok(Greatest::Unbounded);
            };
            paths.extend(&mut endings, width)?;
            let heads = paths.heads(track + 1)?;
            pin_next(&mut paths, heads, &endings.counts, true, &mut BigUint::zero())?;
        }
        Ok(Greatest::Tuple(self.numbers(&paths)))
    }

    /// All solutions in order, or `None` if there are infinitely many.
    pub fn list(&self, budget: &Budget) -> Result<Option<Vec<Vec<BigUint>>>, Stop> {
        let (mut paths, alphabet) = (Paths::new(&self.graph, budget), self.graph.alphabet);
        let Some(width) = self.width(&mut paths)? else { return Ok(None) };
        let endings = paths.endings(width)?;
        let count = endings.counts[width][0].to_u64().ok_or(Stop::Memory)?;
        let _lease = budget.lease(count.saturating_mul(((64 + width) * (alphabet.tracks() + 1)) as u64))?;
        let worths: Vec<_> = alphabet.numeration().places().take(width).collect();
        let (mut found, mut stack) = (Vec::new(), Vec::new());
        stack.extend((count > 0).then(|| (width, 0, vec![BigUint::ZERO; alphabet.tracks()])));
        while let Some((left, node, numbers)) = stack.pop() {
            let Some(place) = left.checked_sub(1) else {
                found.push(numbers);
                continue;
            };
            let edges = self.graph.edges(place, node).iter();
            for edge in edges.filter(|edge| !endings.counts[place][edge.target as usize].is_zero()) {
                paths.meter.tick((20 + cost(&worths[place])) * (numbers.len() as u64 + 1))?;
                let add =
                    |(track, number)| &worths[place] * alphabet.digit(edge.letter as usize, track) + number;
                stack.push((place, edge.target as usize, numbers.iter().enumerate().map(add).collect()));
            }
        }
        found.sort_unstable();
        Ok(Some(found))
    }

    /// A number of places that holds every solution.
    fn width(&self, paths: &mut Paths<'_>) -> Result<Option<usize>, Stop> {
        let endings = whole_endings(paths)?;
        paths.width(self.graph.alphabet.tracks(), &endings)
    }

    fn numbers(&self, paths: &Paths<'_>) -> Vec<BigUint> {
        paths.pinned.iter().map(|digits| self.graph.alphabet.numeration().value(digits)).collect()
    }
}

/// The ways to finish a word once its head is read.
fn whole_endings(paths: &mut Paths<'_>) -> Result<Counts, Stop> {
    (0..paths.places()).try_fold(paths.last_endings(), |later, place| paths.step_back(place, &later))
}

/// Pins the next track, digit by digit, to that of the solution with `index` others before it (or after
/// it, if `descending`). What is left of `index` counts among the solutions that share the track.
fn pin_next(
    paths: &mut Paths<'_>,
    mut beginnings: Beginnings,
    endings: &[Counts],
    descending: bool,
    index: &mut BigUint,
) -> Result<(), Stop> {
    let radix = paths.graph.alphabet.numeration().radix();
    let mut digits = vec![0; endings.len() - 1];
    for place in (0..digits.len()).rev() {
        for digit in (0..radix).map(|digit| if descending { radix - 1 - digit } else { digit }) {
            let later = paths.step_on(place, digit, &beginnings)?;
            match later.words(&endings[place]) {
                Some(words) if words <= *index => *index -= words,
                _ => {
                    (digits[place], beginnings) = (digit as u8, later);
                    break;
                }
            }
        }
    }
    paths.pinned.push(digits);
    Ok(())
}
