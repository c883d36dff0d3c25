//! The product of a formula's conjuncts, unrolled along the digits of its constants.

use std::ops::Range;

use pilewise_budget::{Budget, Lease, Meter, Stop};
use rustc_hash::FxHashMap;

use super::lift::Constants;
use crate::table::classify;
use crate::{Alphabet, Failure, Formula, State, Table, Var, atoms, compile_loosely};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) letter: u32,
    pub(super) target: u32,
}

/// A word is a head of any length, over which the constants' digits are zero, and then one letter for
/// each place of the longest constant. Node 0 starts, and stays put on a zero letter in the head.
#[derive(Debug)]
pub(super) struct Graph {
    pub(super) alphabet: Alphabet,
    /// Whether a word may end at each node.
    pub(super) accepting: Vec<bool>,
    /// The nodes that read each place, from the least significant; the last entry is the head.
    layers: Vec<Layer>,
    /// For each column of constants' digits and each node, its part of `edges`.
    rows: Vec<Vec<Option<Range<usize>>>>,
    edges: Vec<Edge>,
    _lease: Lease,
}

#[derive(Debug)]
struct Layer {
    column: usize,
    nodes: Vec<u32>,
}

/// One conjunct, whose letter is `letters[letter] + offsets[column]`.
struct Part {
    table: Table,
    dead: Option<State>,
    letters: Vec<usize>,
    offsets: Vec<usize>,
}

impl Graph {
    pub(super) fn new(
        formula: &Formula,
        vars: &[Var],
        alphabet: Alphabet,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let numeration = alphabet.numeration();
        let first = Var(vars.iter().map(|var| var.0 + 1).fold(formula.fresh_var().0, usize::max));
        let mut constants = Constants { first, values: Vec::new() };
        let formula = constants.lift(formula);
        let mut digits = Vec::new();
        for value in &constants.values {
            budget.spend(value.bits().pow(2) / 256)?;
            digits.push(numeration.digits(value));
        }
        let places = digits.iter().map(Vec::len).max().unwrap_or(0);
        let column =
            |place: usize| digits.iter().map(|row| row.get(place).map_or(0, |&d| d.into())).collect();
        let (column_of, columns): (_, Vec<Vec<usize>>) = classify((0..=places).map(column));

        let mut parts = Vec::new();
        for conjunct in formula.conjuncts() {
            let own: Vec<_> = conjunct.free_vars().into_iter().collect();
            let table = compile_loosely(conjunct, &own, numeration, budget)?;
            let own_alphabet = Alphabet::new(numeration, own.len())?;
            let stride =
                |var: Var| own.iter().position(|&other| other == var).map_or(0, |t| own_alphabet.stride(t));
            assert!(
                own.iter().all(|var| *var >= first || vars.contains(var)),
                "every free variable is solved for"
            );
            let weights: Vec<_> = vars.iter().map(|&var| stride(var) as i64).collect();
            let letters =
                alphabet.weighted_sums(&weights).into_iter().map(|letter| letter as usize).collect();
            let offset = |column: &Vec<usize>| {
                column.iter().enumerate().map(|(i, d)| d * stride(Var(first.0 + i))).sum()
            };
            parts.push(Part {
                dead: table.dead_state(),
                table,
                letters,
                offsets: columns.iter().map(offset).collect(),
            });
        }
        for track in (0..vars.len()).filter(|_| numeration.as_base().is_none()) {
            let table = atoms::greedy(alphabet, track, budget)?;
            let (letters, offsets) = ((0..alphabet.letters()).collect(), vec![0; columns.len()]);
            parts.push(Part { dead: table.dead_state(), table, letters, offsets });
        }
        let builder = Builder {
            letters: alphabet.letters(),
            numbers: FxHashMap::from_iter([(vec![0; parts.len()], 0)]),
            states: vec![0; parts.len()],
            parts,
            rows: vec![Vec::new(); columns.len()],
            edges: Vec::new(),
            lease: budget.lease(0)?,
            meter: budget.meter(),
        };
        Ok(builder.unroll(alphabet, &column_of)?)
    }

    /// How many places come after the head.
    pub(super) fn places(&self) -> usize {
        self.layers.len() - 1
    }

    /// The nodes that may read `place`, each with its edges. From [`Self::places`] on, this is the head.
    pub(super) fn layer(&self, place: usize) -> impl Iterator<Item = (usize, &[Edge])> {
        let nodes = &self.layers[place.min(self.places())].nodes;
        nodes.iter().map(move |&node| (node as usize, self.edges(place, node as usize)))
    }

    pub(super) fn edges(&self, place: usize, node: usize) -> &[Edge] {
        let row = self.rows[self.layers[place.min(self.places())].column].get(node);
        &self.edges[row.cloned().flatten().unwrap_or_default()]
    }
}

struct Builder<'a> {
    letters: usize,
    parts: Vec<Part>,
    numbers: FxHashMap<Vec<State>, u32>,
    /// The parts' states in each node, end to end.
    states: Vec<State>,
    rows: Vec<Vec<Option<Range<usize>>>>,
    edges: Vec<Edge>,
    lease: Lease,
    meter: Meter<'a>,
}

impl Builder<'_> {
    fn unroll(mut self, alphabet: Alphabet, column_of: &[u32]) -> Result<Graph, Stop> {
        let head_column = column_of[column_of.len() - 1] as usize;
        let mut head = 0;
        while head < self.numbers.len() {
            self.row(head_column, head)?;
            head += 1;
        }
        let mut nodes: Vec<_> = (0..head as u32).collect();
        let (mut layers, mut seen_at) = (Vec::new(), Vec::new());
        for (place, &column) in column_of.iter().enumerate().rev() {
            let mut reached = Vec::new();
            for &node in &nodes {
                let row = self.row(column as usize, node as usize)?;
                self.meter.tick(row.len() as u64 + 1)?;
                seen_at.resize(self.numbers.len(), usize::MAX);
                for edge in &self.edges[row] {
                    if std::mem::replace(&mut seen_at[edge.target as usize], place) != place {
                        reached.push(edge.target);
                    }
                }
            }
            self.lease.grow(4 * nodes.capacity() as u64 + 32)?;
            layers.push(Layer { column: column as usize, nodes: std::mem::replace(&mut nodes, reached) });
        }
        layers.reverse();
        let accepts = |node: usize| {
            let states = &self.states[node * self.parts.len()..];
            self.parts.iter().zip(states).all(|(part, &state)| part.table.is_accepting(state))
        };
        let accepting = (0..self.numbers.len()).map(accepts).collect();
        Ok(Graph { alphabet, accepting, layers, rows: self.rows, edges: self.edges, _lease: self.lease })
    }

    fn row(&mut self, column: usize, node: usize) -> Result<Range<usize>, Stop> {
        if let Some(Some(row)) = self.rows[column].get(node) {
            return Ok(row.clone());
        }
        let (start, width) = (self.edges.len(), self.parts.len());
        self.meter.tick((self.letters * (width + 6)) as u64)?;
        self.lease.make_room(&mut self.edges, self.letters)?;
        let mut next = vec![0; width];
        'letters: for letter in 0..self.letters {
            for (i, part) in self.parts.iter().enumerate() {
                next[i] = part
                    .table
                    .step(self.states[node * width + i], part.letters[letter] + part.offsets[column]);
                if Some(next[i]) == part.dead {
                    continue 'letters;
                }
            }
            let target = match self.numbers.get(&next) {
                Some(&target) => target,
                None => {
                    let target = u32::try_from(self.numbers.len()).map_err(|_| Stop::Memory)?;
                    self.lease.grow((96 + 12 * width + 48 * self.rows.len()) as u64)?;
                    self.states.extend(&next);
                    self.numbers.insert(next.clone(), target);
                    target
                }
            };
            self.edges.push(Edge { letter: letter as u32, target });
        }
        let rows = &mut self.rows[column];
        rows.resize(rows.len().max(node + 1), None);
        rows[node] = Some(start..self.edges.len());
        Ok(start..self.edges.len())
    }
}
