//! The nondeterministic automaton of the positions that have a move into a set L.

use pilewise_automata::{Dfa, State};
use pilewise_budget::{Budget, Lease, Stop};
use rustc_hash::FxHashMap;

use crate::Arena;

/// The number of a state: a move automaton's state, paired with the state of L on the position moved to.
pub(crate) type Pair = u32;

/// Pairs from which nothing is accepted are left out of the steps.
pub(crate) struct Pairs {
    letters: usize,
    accepting: Vec<bool>,
    start: Vec<Pair>,
    wider: Vec<Vec<Pair>>,
    /// Where the targets of each pair and letter begin.
    offsets: Vec<usize>,
    targets: Vec<Pair>,
    _lease: Lease,
}

impl Pairs {
    pub(crate) fn new(arena: &Arena, lost: &Dfa, budget: &Budget) -> Result<Self, Stop> {
        let (table, dead, letters) = (lost.table(), lost.table().dead_state(), arena.alphabet.letters());
        let (mut meter, mut lease) = (budget.meter(), budget.lease(0)?);
        let mut pairs: Vec<(usize, State, State)> = (0..arena.moves.len()).map(|rule| (rule, 0, 0)).collect();
        let mut numbers: FxHashMap<_, _> = pairs.iter().copied().zip(0..).collect();
        let (mut offsets, mut targets, mut row) = (vec![0], Vec::new(), Vec::new());
        let mut done = 0;
        while let Some(&(rule, state, lost_state)) = pairs.get(done) {
            row.clear();
            for new in (0..letters).filter(|&new| Some(table.step(lost_state, new)) != dead) {
                meter.tick(arena.moves[rule].choices() as u64)?;
                for (old, next) in arena.moves[rule].sources(state, new) {
                    let pair = *numbers.entry((rule, next, table.step(lost_state, new))).or_insert_with_key(
                        |&pair| {
                            pairs.push(pair);
                            pairs.len() - 1
                        },
                    );
                    row.push((old, Pair::try_from(pair).map_err(|_| Stop::Memory)?));
                }
            }
            meter.tick((2 * letters + 10 * row.len()) as u64)?;
            row.sort_unstable();
            row.dedup();
            lease.grow(96 + 4 * row.len() as u64)?;
            lease.make_room(&mut offsets, letters)?;
            lease.make_room(&mut targets, row.len())?;
            offsets.extend(
                (0..letters).map(|letter| targets.len() + row.partition_point(|&(old, _)| old <= letter)),
            );
            targets.extend(row.iter().map(|&(_, pair)| pair));
            done += 1;
        }
        let accepts = |&(rule, state, lost_state): &(usize, _, _)| {
            arena.moves[rule].is_accepting(state) && table.is_accepting(lost_state)
        };
        let accepting = pairs.iter().map(accepts).collect();
        let wider_states =
            arena.moves.iter().map(|rule| rule.wider_states(budget)).collect::<Result<Vec<_>, _>>()?;
        let mut wider = Vec::new();
        for &(rule, state, lost_state) in &pairs {
            let states = &wider_states[rule][state as usize];
            meter.tick(20 + 4 * states.len() as u64)?;
            lease.grow(4 * states.len() as u64)?;
            wider.push(
                states
                    .iter()
                    .filter_map(|&wide| Some(*numbers.get(&(rule, wide, lost_state))? as Pair))
                    .collect(),
            );
        }
        let mut whole =
            Self { letters, accepting, start: Vec::new(), wider, offsets, targets, _lease: lease };
        whole.drop_useless();
        whole.start_after_zeros(arena.moves.len());
        Ok(whole)
    }

    fn drop_useless(&mut self) {
        let mut sources = vec![Vec::new(); self.count()];
        for pair in 0..self.count() {
            for &target in
                &self.targets[self.offsets[pair * self.letters]..self.offsets[(pair + 1) * self.letters]]
            {
                if sources[target as usize].last() != Some(&(pair as Pair)) {
                    sources[target as usize].push(pair as Pair);
                }
            }
        }
        let useful =
            reach((0..self.count() as Pair).filter(|&pair| self.is_accepting(pair)), self.count(), |pair| {
                &sources[pair as usize]
            });
        let (mut kept, mut read) = (0, 0);
        for end in &mut self.offsets[1..] {
            for index in std::mem::replace(&mut read, *end)..*end {
                self.targets[kept] = self.targets[index];
                kept += usize::from(useful[self.targets[index] as usize]);
            }
            *end = kept;
        }
        self.targets.truncate(kept);
    }

    /// The position moved to may be the longer one, so reading starts from all that leading zeros reach.
    fn start_after_zeros(&mut self, moves: usize) {
        let reached = reach(0..moves as Pair, self.count(), |pair| self.step(pair, 0));
        self.start = (0..self.count() as Pair).filter(|&pair| reached[pair as usize]).collect();
    }

    pub(crate) fn count(&self) -> usize {
        self.accepting.len()
    }

    pub(crate) fn letters(&self) -> usize {
        self.letters
    }

    pub(crate) fn start(&self) -> &[Pair] {
        &self.start
    }

    pub(crate) fn is_accepting(&self, pair: Pair) -> bool {
        self.accepting[pair as usize]
    }

    /// Pairs that accept all that this one does. No pair is wider than itself, even by way of others.
    pub(crate) fn wider(&self, pair: Pair) -> &[Pair] {
        &self.wider[pair as usize]
    }

    #[inline]
    pub(crate) fn step(&self, pair: Pair, letter: usize) -> &[Pair] {
        let index = pair as usize * self.letters + letter;
        &self.targets[self.offsets[index]..self.offsets[index + 1]]
    }
}

/// Which of `count` pairs can be reached from `starts`.
fn reach<'a>(
    starts: impl Iterator<Item = Pair>,
    count: usize,
    next: impl Fn(Pair) -> &'a [Pair],
) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; count], Vec::from_iter(starts));
    while let Some(pair) = stack.pop() {
        if !std::mem::replace(&mut reached[pair as usize], true) {
            stack.extend(next(pair));
        }
    }
    reached
}
