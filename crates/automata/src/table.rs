//! Transition tables, and the products and projections of the languages that they accept.

use std::hash::Hash;

use pilewise_budget::{Budget, Stop};
use rustc_hash::FxHashMap;

pub type State = u32;

/// A minimal deterministic automaton that starts in state 0.
///
/// Letters that no state tells apart share a class, and so a column. States and classes are numbered
/// in the order in which they are first met, so tables are equal just when their languages are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub(crate) class_of: Vec<u32>,
    pub(crate) classes: usize,
    pub(crate) next: Vec<State>,
    pub(crate) accepting: Vec<bool>,
}

/// Numbers the distinct keys as they come. Gives the number of each key, and the distinct ones.
pub(crate) fn classify<K: Hash + Eq + Clone>(keys: impl IntoIterator<Item = K>) -> (Vec<u32>, Vec<K>) {
    let (mut numbers, mut distinct) = (FxHashMap::default(), Vec::new());
    let number = |key: K| {
        *numbers.entry(key).or_insert_with_key(|key| {
            distinct.push(key.clone());
            distinct.len() as u32 - 1
        })
    };
    (keys.into_iter().map(number).collect(), distinct)
}

impl Table {
    /// The automaton of all that `step` reaches from `start`. It sees each letter only as its key,
    /// and adds to its last argument any work beyond a few steps.
    pub(crate) fn explore<K: Hash + Eq + Clone, S: Hash + Eq + Clone>(
        keys: impl IntoIterator<Item = K>,
        start: S,
        mut step: impl FnMut(&S, &K, &mut u64) -> S,
        accepts: impl Fn(&S) -> bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (class_of, keys) = classify(keys);
        let (mut meter, mut lease) = (budget.meter(), budget.lease(0)?);
        meter.tick(4 * class_of.len() as u64 + 200)?;
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let (mut states, mut next, mut done) = (vec![start], Vec::new(), 0);
        while let Some(state) = states.get(done).cloned() {
            lease.make_room(&mut next, keys.len())?;
            let (mut extra, known) = (0, states.len());
            for key in &keys {
                let target = *numbers.entry(step(&state, key, &mut extra)).or_insert_with_key(|target| {
                    states.push(target.clone());
                    states.len() - 1
                });
                next.push(State::try_from(target).map_err(|_| Stop::Memory)?);
            }
            let state_bytes = 4 * size_of::<S>() as u64 + 8 * extra / keys.len() as u64;
            lease.grow((states.len() - known) as u64 * state_bytes)?;
            meter.tick(4 * keys.len() as u64 + extra)?;
            done += 1;
        }
        let accepting = states.iter().map(accepts).collect();
        drop((numbers, states));
        Self { class_of, classes: keys.len(), next, accepting }.minimised(&mut meter)
    }

    pub(crate) fn constant(letters: usize, value: bool) -> Self {
        Self { class_of: vec![0; letters], classes: 1, next: vec![0], accepting: vec![value] }
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    #[inline]
    pub fn step(&self, state: State, letter: usize) -> State {
        self.row(state)[self.class_of[letter] as usize]
    }

    #[inline]
    pub fn is_accepting(&self, state: State) -> bool {
        self.accepting[state as usize]
    }

    /// The state from which nothing is accepted, if there is one.
    pub fn dead_state(&self) -> Option<State> {
        self.sink(false)
    }

    /// For each state, the others that accept every word that it does. The work is quadratic.
    pub fn wider_states(&self, budget: &Budget) -> Result<Vec<Vec<State>>, Stop> {
        let (states, mut meter) = (self.states(), budget.meter());
        let mut included: Vec<_> = self
            .accepting
            .iter()
            .flat_map(|&narrow| self.accepting.iter().map(move |&wide| wide || !narrow))
            .collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            // Later states are nearer the ends of words, so going backwards takes fewer passes.
            for index in (0..included.len()).rev() {
                if included[index] {
                    meter.tick(1 + self.classes as u64 / 4)?;
                    let mut steps =
                        self.row((index / states) as State).iter().zip(self.row((index % states) as State));
                    included[index] =
                        steps.all(|(&narrow, &wide)| included[narrow as usize * states + wide as usize]);
                    changed |= !included[index];
                }
            }
        }
        let wider = |narrow| {
            (0..states)
                .filter(|&wide| wide != narrow && included[narrow * states + wide])
                .map(|wide| wide as State)
                .collect()
        };
        Ok((0..states).map(wider).collect())
    }

    fn sink(&self, accepting: bool) -> Option<State> {
        (0..self.states() as State).find(|&state| {
            self.is_accepting(state) == accepting && self.row(state).iter().all(|&to| to == state)
        })
    }

    #[inline]
    pub(crate) fn row(&self, state: State) -> &[State] {
        &self.next[state as usize * self.classes..][..self.classes]
    }

    pub(crate) fn complement(mut self) -> Self {
        self.accepting.iter_mut().for_each(|accepting| *accepting = !*accepting);
        self
    }

    /// Reads each letter of a new alphabet as the old letter `letters[new]`.
    pub(crate) fn reading(&self, letters: &[usize], budget: &Budget) -> Result<Self, Stop> {
        let classes = letters.iter().map(|&letter| self.class_of[letter] as usize);
        Self::explore(
            classes,
            0,
            |&state, &class, _| self.row(state)[class],
            |&state| self.is_accepting(state),
            budget,
        )
    }

    /// The intersection if `both`, else the union. Each side reads the letters as in [`Self::reading`].
    pub(crate) fn product(sides: [(&Self, &[usize]); 2], both: bool, budget: &Budget) -> Result<Self, Stop> {
        let [(left, left_letters), (right, right_letters)] = sides;
        let classes =
            left_letters.iter().zip(right_letters).map(|(&l, &r)| (left.class_of[l], right.class_of[r]));
        let deciding = (left.sink(!both), right.sink(!both));
        // `None` is the state in which one side has settled the result.
        let step = |pair: &Option<(State, State)>, classes: &(u32, u32), _: &mut u64| {
            let (l, r) = (*pair)?;
            let (l, r) = (left.row(l)[classes.0 as usize], right.row(r)[classes.1 as usize]);
            (Some(l) != deciding.0 && Some(r) != deciding.1).then_some((l, r))
        };
        let accepts = |pair: &Option<(State, State)>| match *pair {
            None => !both,
            Some((l, r)) if both => left.is_accepting(l) && right.is_accepting(r),
            Some((l, r)) => left.is_accepting(l) || right.is_accepting(r),
        };
        Self::explore(classes, Some((0, 0)), step, accepts, budget)
    }

    /// Forgets a track. `images[old]` is what is left of each old letter, one of `letters` new ones.
    pub(crate) fn project(&self, images: &[usize], letters: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut choices = vec![Vec::new(); letters];
        for (&image, &class) in images.iter().zip(&self.class_of) {
            choices[image].push(class);
        }
        for classes in &mut choices {
            classes.sort_unstable();
            classes.dedup();
        }
        let (dead, full) = (self.sink(false), self.sink(true));
        let step = |set: &Vec<State>, classes: &Vec<u32>, work: &mut u64| {
            let targets =
                set.iter().flat_map(|&state| classes.iter().map(move |&c| self.row(state)[c as usize]));
            let mut targets: Vec<_> = targets.filter(|&target| Some(target) != dead).collect();
            *work += 10 + 2 * (set.len() * classes.len()) as u64;
            if let Some(full) = full.filter(|full| targets.contains(full)) {
                return vec![full];
            }
            targets.sort_unstable();
            targets.dedup();
            targets
        };
        // The forgotten number may be longer than the rest, so start from all that their leading zeros
        // reach. The sets only grow, because state 0 stays put on the zero letter.
        let mut start = vec![0];
        loop {
            let mut work = 0;
            let wider = step(&start, &choices[0], &mut work);
            budget.spend(work)?;
            if wider == start {
                break;
            }
            start = wider;
        }
        Self::explore(choices, start, step, |set| set.iter().any(|&state| self.is_accepting(state)), budget)
    }
}
