//! Lends each worker a solver for a turn, and writes off one that is not given back in time.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pilewise::batch::Batch;

use super::queue::Stretch;
use crate::watch::locked;

/// A stuck thread can't be stopped, and takes time from the others until its long step ends.
/// Beyond this many, the batch waits.
const MOST_WRITTEN_OFF: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Shared,
    /// With the tables of all other rows dropped, so that what fits does not depend on the threads.
    Whole,
}

pub struct Turn {
    pub worker: usize,
    pub stretch: Stretch,
    pub memory: Memory,
    pub began: Instant,
    /// The place in the stretch of the row at hand.
    pub row: AtomicUsize,
}

impl Turn {
    /// The first solver may have more threads than the others.
    fn slot(&self) -> usize {
        if self.memory == Memory::Whole { 0 } else { self.worker }
    }
}

enum Slot {
    Idle(Box<Batch>),
    Lent(Arc<Turn>),
}

struct State {
    /// One for each worker.
    slots: Vec<Slot>,
    /// What replacements are forked from.
    blank: Batch,
    /// Whether a turn has the whole memory, or waits for it.
    is_reserved: bool,
    written_off: usize,
}

pub struct Solvers {
    state: Mutex<State>,
    changed: Condvar,
}

impl Solvers {
    pub fn new(solvers: Vec<Batch>) -> Self {
        let blank = solvers[0].fork();
        let slots = solvers.into_iter().map(|solver| Slot::Idle(solver.into())).collect();
        let state = State { slots, blank, is_reserved: false, written_off: 0 };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn when(&self, is_ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(locked(&self.state), |state| !is_ready(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lend(&self, worker: usize, stretch: Stretch, memory: Memory) -> (Arc<Turn>, Box<Batch>) {
        let mut state = self.when(|state| !state.is_reserved);
        if memory == Memory::Whole {
            state.is_reserved = true;
            drop(state);
            state = self.when(|state| state.slots.iter().all(|slot| matches!(slot, Slot::Idle(_))));
            for slot in &mut state.slots {
                if let Slot::Idle(solver) = slot {
                    solver.forget();
                }
            }
        }
        let turn =
            Arc::new(Turn { worker, stretch, memory, began: Instant::now(), row: AtomicUsize::new(0) });
        match std::mem::replace(&mut state.slots[turn.slot()], Slot::Lent(turn.clone())) {
            Slot::Idle(solver) => (turn, solver),
            Slot::Lent(_) => unreachable!("a worker takes one turn at a time"),
        }
    }

    /// Returns false if the turn was written off.
    pub fn take_back(&self, turn: &Arc<Turn>, solver: Box<Batch>) -> bool {
        let mut state = locked(&self.state);
        let is_in_time = matches!(&state.slots[turn.slot()], Slot::Lent(lent) if Arc::ptr_eq(lent, turn));
        if is_in_time {
            self.end(turn, solver, &mut state);
        } else {
            state.written_off -= 1;
        }
        is_in_time
    }

    /// Ends a turn that has gone on for longer than `patience`, if there is one.
    pub fn write_off(&self, patience: Duration) -> Option<Arc<Turn>> {
        let mut state = Some(locked(&self.state)).filter(|state| state.written_off < MOST_WRITTEN_OFF)?;
        let turn = state.slots.iter().find_map(|slot| match slot {
            Slot::Lent(turn) if turn.began.elapsed() > patience => Some(turn.clone()),
            _ => None,
        })?;
        state.written_off += 1;
        self.end(&turn, state.blank.fork().into(), &mut state);
        Some(turn)
    }

    fn end(&self, turn: &Turn, solver: Box<Batch>, state: &mut State) {
        state.slots[turn.slot()] = Slot::Idle(solver);
        if state.is_reserved {
            state.is_reserved = turn.memory == Memory::Shared;
            self.changed.notify_all();
        }
    }
}
