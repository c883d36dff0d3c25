//! Counts the words of the graph, with the digits of its first tracks pinned.

use num_bigint::BigUint;
use num_traits::Zero;
use pilewise_budget::{Budget, Lease, Meter, Stop};

use super::graph::{Edge, Graph};

/// A number of words for each node.
pub(super) type Counts = Vec<BigUint>;

/// The words whose first tracks spell `pinned`, with digits from the least significant.
pub(super) struct Paths<'a> {
    pub(super) graph: &'a Graph,
    pub(super) pinned: Vec<Vec<u8>>,
    pub(super) meter: Meter<'a>,
}

/// The ways to finish a word from each node, with 0, 1, 2, … places left.
pub(super) struct Endings {
    pub(super) counts: Vec<Counts>,
    lease: Lease,
}

/// The ways to reach each node. Where `endless` is set there are infinitely many.
pub(super) struct Beginnings {
    pub(super) counts: Counts,
    pub(super) endless: Vec<bool>,
}

impl Beginnings {
    /// How many words these begin, or `None` for infinitely many.
    pub(super) fn words(&self, endings: &Counts) -> Option<BigUint> {
        let useful = endings.iter().enumerate().filter(|(_, count)| !count.is_zero());
        useful.map(|(node, count)| (!self.endless[node]).then(|| &self.counts[node] * count)).sum()
    }
}

impl<'a> Paths<'a> {
    pub(super) fn new(graph: &'a Graph, budget: &'a Budget) -> Self {
        Self { graph, pinned: Vec::new(), meter: budget.meter() }
    }

    /// The places that the constants and the pinned numbers take up.
    pub(super) fn places(&self) -> usize {
        self.pinned.iter().map(Vec::len).fold(self.graph.places(), usize::max)
    }

    /// How many letters agree on the first `tracks` tracks. They are consecutive.
    fn span(&self, tracks: usize) -> u32 {
        let alphabet = self.graph.alphabet;
        tracks.checked_sub(1).map_or(alphabet.letters(), |track| alphabet.stride(track)) as u32
    }

    /// The letters allowed at `place`, with `digit` on the first track that is not pinned, if one is given.
    pub(super) fn letters(&self, place: usize, digit: Option<usize>) -> std::ops::Range<u32> {
        let pinned = self.pinned.iter().map(|digits| digits.get(place).map_or(0, |&digit| digit.into()));
        let first: usize =
            pinned.chain(digit).enumerate().map(|(t, digit)| digit * self.graph.alphabet.stride(t)).sum();
        first as u32..first as u32 + self.span(self.pinned.len() + usize::from(digit.is_some()))
    }

    pub(super) fn no_counts(&self) -> Counts {
        vec![BigUint::ZERO; self.graph.accepting.len()]
    }

    pub(super) fn last_endings(&self) -> Counts {
        self.graph.accepting.iter().map(|&accepting| u8::from(accepting).into()).collect()
    }

    /// The endings that start with `place`, from those that start after it.
    pub(super) fn step_back(&mut self, place: usize, later: &Counts) -> Result<Counts, Stop> {
        let (letters, mut counts) = (self.letters(place, None), self.no_counts());
        self.meter.tick(counts.len() as u64)?;
        for (node, edges) in self.graph.layer(place) {
            for edge in edges.iter().filter(|edge| letters.contains(&edge.letter)) {
                counts[node] += &later[edge.target as usize];
            }
            self.meter.tick(edges.len() as u64 * cost(&counts[node]))?;
        }
        Ok(counts)
    }

    pub(super) fn endings(&mut self, places: usize) -> Result<Endings, Stop> {
        let mut endings = Endings { counts: vec![self.last_endings()], lease: self.meter.budget().lease(0)? };
        self.extend(&mut endings, places)?;
        Ok(endings)
    }

    pub(super) fn extend(&mut self, endings: &mut Endings, places: usize) -> Result<(), Stop> {
        for place in endings.counts.len() - 1..places {
            let counts = self.step_back(place, &endings.counts[place])?;
            endings.lease.grow(counts.iter().map(|count| 40 + count.bits() / 8).sum())?;
            endings.counts.push(counts);
        }
        Ok(())
    }

    /// The head's edges from `node` with a letter below `letters`, less the loop on leading zeros.
    fn head_edges(&self, node: usize, letters: u32) -> impl Iterator<Item = &'a Edge> + use<'a> {
        let edges = self.graph.edges(self.graph.places(), node).iter();
        edges.filter(move |edge| edge.letter < letters && (node, edge.letter) != (0, 0))
    }

    /// The heads that have only zeros on the first `tracks` tracks.
    pub(super) fn heads(&mut self, tracks: usize) -> Result<Beginnings, Stop> {
        let letters = self.span(tracks);
        let (mut endless, order) =
            self.walk(&[0], |node| self.head_edges(node, letters).map(target).collect());
        let mut counts = self.no_counts();
        counts[0] = 1u8.into();
        for node in order {
            endless[node] = false;
            let count = counts[node].clone();
            self.meter.tick(u64::from(letters) * cost(&count))?;
            self.head_edges(node, letters).for_each(|edge| counts[target(edge)] += &count);
        }
        Ok(Beginnings { counts, endless })
    }

    /// The most places that any of the next `tracks` tracks takes up, and at least [`Self::places`];
    /// `None` if there is no most. `endings` are those for that many places.
    pub(super) fn width(&mut self, tracks: usize, endings: &Counts) -> Result<Option<usize>, Stop> {
        let (letters, zeros) = (self.span(self.pinned.len()), self.span(self.pinned.len() + tracks));
        let edges =
            |node| self.graph.edges(self.graph.places(), node).iter().filter(|edge| edge.letter < letters);
        let mut sources = vec![Vec::new(); endings.len()];
        for (node, _) in self.graph.layer(self.graph.places()) {
            edges(node).for_each(|edge| sources[target(edge)].push(node));
        }
        let ends: Vec<_> = (0..endings.len()).filter(|&node| !endings[node].is_zero()).collect();
        let (useful, _) = self.walk(&ends, |node| sources[node].clone());
        let (reached, _) = self.walk(&[0], |node| edges(node).map(target).collect());
        let begun = (0..endings.len())
            .filter(|&node| reached[node])
            .flat_map(edges)
            .filter(|edge| edge.letter >= zeros);
        let begun: Vec<_> = begun.map(target).filter(|&node| useful[node]).collect();
        let onward = |node| edges(node).map(target).filter(|&next| useful[next]).collect::<Vec<_>>();
        let (inside, order) = self.walk(&begun, onward);
        let mut depth = vec![1; endings.len()];
        for &node in &order {
            onward(node).into_iter().for_each(|next| depth[next] = depth[next].max(depth[node] + 1));
        }
        let is_finite = order.len() == inside.iter().filter(|&&inside| inside).count();
        self.meter.tick(8 * endings.len() as u64 * u64::from(letters))?;
        Ok(is_finite.then(|| self.places() + order.iter().map(|&node| depth[node]).max().unwrap_or(0)))
    }

    /// The nodes reached from `starts`, and in topological order those of them that no cycle leads to.
    fn walk(&self, starts: &[usize], next: impl Fn(usize) -> Vec<usize>) -> (Vec<bool>, Vec<usize>) {
        let nodes = self.graph.accepting.len();
        let (mut reached, mut incoming, mut stack) =
            (vec![false; nodes], vec![0usize; nodes], starts.to_vec());
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                stack.extend(next(node).into_iter().inspect(|&later| incoming[later] += 1));
            }
        }
        let mut order: Vec<_> = (0..nodes).filter(|&node| reached[node] && incoming[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            for later in next(node) {
                incoming[later] -= 1;
                if incoming[later] == 0 {
                    order.push(later);
                }
            }
            done += 1;
        }
        (reached, order)
    }

    /// The beginnings after `place`, where the first track that is not pinned has `digit` there.
    pub(super) fn step_on(
        &mut self,
        place: usize,
        digit: usize,
        earlier: &Beginnings,
    ) -> Result<Beginnings, Stop> {
        let letters = self.letters(place, Some(digit));
        let mut later = Beginnings { counts: self.no_counts(), endless: vec![false; earlier.endless.len()] };
        self.meter.tick(later.counts.len() as u64)?;
        for (node, edges) in self.graph.layer(place) {
            self.meter.tick(edges.len() as u64 * cost(&earlier.counts[node]))?;
            for edge in edges.iter().filter(|edge| letters.contains(&edge.letter)) {
                later.counts[target(edge)] += &earlier.counts[node];
                later.endless[target(edge)] |= earlier.endless[node];
            }
        }
        Ok(later)
    }
}

fn target(edge: &Edge) -> usize {
    edge.target as usize
}

/// The units of work in adding `number` to another.
pub(super) fn cost(number: &BigUint) -> u64 {
    3 + number.bits() / 256
}
