//! The watchdog. The command works on a thread of its own, while the main thread shows progress,
//! measures memory, and ends the run if the work fails to stop at a limit or on a signal.

mod memory;
mod progress;
mod signals;

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use pilewise::{Error, Host, Options, Progress};

use self::memory::Gauge;
use self::progress::{Count, Tracker};
use self::signals::Signals;
use crate::context::Context;
use crate::flags::LimitArgs;
use crate::status::{Failure, Result, Status};
use crate::{clock, console};

/// Expressions are read and evaluated by recursion. Only the pages that are touched count.
const STACK_BYTES: usize = 64 << 20;
/// The time that the work gets to stop by itself, with its better message.
const GRACE: Duration = Duration::from_millis(500);
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// The [`Host`] of every solver, and what the two threads know of each other.
pub struct Watch {
    signals: Signals,
    limits: OnceLock<Limits>,
    state: Mutex<State>,
    /// Only where standard error is a terminal.
    progress: Option<Mutex<Tracker>>,
}

struct Limits {
    seconds: f64,
    memory: Gauge,
    options: Options,
}

#[derive(Clone, Copy)]
enum State {
    Working { since: f64 },
    Delegating,
    Waiting,
    Resting,
    Saving,
}

impl Watch {
    /// Holds the command to these limits. Its time runs from the start of the process.
    pub fn enforce(&self, args: &LimitArgs, options: &Options) {
        let seconds = args.timeout.0.map_or(f64::INFINITY, |time| time.as_secs_f64());
        self.limits.get_or_init(|| Limits {
            seconds,
            memory: Gauge::new(args.memory),
            options: options.clone(),
        });
    }

    /// Runs `wait`, which waits for the user, with no deadline and no progress line. Ctrl-C ends
    /// the run at once. Afterwards the command has its full time again.
    pub fn rest<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.during(State::Resting, wait)
    }

    /// Runs `wait`, which waits for a stream while work goes on, with no deadline. Afterwards the
    /// command has its full time again.
    pub fn wait<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.during(State::Waiting, wait)
    }

    /// Runs `wait`, which waits for work that is held to the timeout elsewhere. Progress is shown.
    pub fn delegate<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.during(State::Delegating, wait)
    }

    /// How long work may go on before it counts as stuck, and the error that it then gets.
    pub fn patience(&self) -> Option<(Duration, Error)> {
        let Limits { seconds, options, .. } = self.limits.get()?;
        Some((Duration::try_from_secs_f64(*seconds).ok()?.checked_add(GRACE)?, options.out_of_time()))
    }

    pub fn shows_progress(&self) -> bool {
        self.progress.is_some()
    }

    /// Shows the command's own progress, in place of that of the engines.
    pub fn count(&self, task: &'static str, done: u64, total: Option<u64>) {
        if let Some(tracker) = &self.progress {
            locked(tracker).lead(Count { task, done, total }, self.seconds());
        }
    }

    /// Runs `save`, which writes a file, to its end whatever the limits, and even after Ctrl-C.
    pub fn save<T>(&self, save: impl FnOnce() -> T) -> T {
        self.during(State::Saving, save)
    }

    fn during<T>(&self, state: State, action: impl FnOnce() -> T) -> T {
        let before = std::mem::replace(&mut *locked(&self.state), state);
        if matches!(state, State::Resting) {
            self.progress.iter().for_each(|tracker| *locked(tracker) = Tracker::default());
            drop(console::clear_progress());
        }
        let result = action();
        let now = self.seconds();
        let since = match (state, before, self.limits.get()) {
            // A save gives no more time, but leaves the grace to say how the run ended.
            (State::Saving, State::Working { since }, Some(limits)) => since.max(now - limits.seconds),
            _ => now,
        };
        *locked(&self.state) = State::Working { since };
        result
    }

    /// Why the run must end now, if it must. `last_call` is when a signal stops waiting for the work.
    fn overrun(&self, last_call: &mut Instant) -> Option<Failure> {
        let (now, state) = (self.seconds(), *locked(&self.state));
        if !self.interrupted() || matches!(state, State::Saving) {
            *last_call = Instant::now() + GRACE;
        } else if Instant::now() > *last_call || matches!(state, State::Resting) {
            return Some(Failure::interrupted());
        }
        let since = match state {
            State::Working { since } => since,
            State::Delegating | State::Waiting => now,
            State::Resting | State::Saving => return None,
        };
        if let (State::Working { .. } | State::Delegating, Some(tracker)) = (state, &self.progress)
            && let Some(line) = locked(tracker).line(now)
        {
            console::show_progress(&line);
        }
        let limits = self.limits.get()?;
        if limits.memory.is_overrun() {
            Some(limits.options.out_of_memory().into())
        } else {
            (now > since + limits.seconds + GRACE.as_secs_f64()).then(|| limits.options.out_of_time().into())
        }
    }

    fn nap(&self) -> Duration {
        self.limits
            .get()
            .map_or(Duration::from_millis(2), |limits| limits.memory.time_to_fill().min(LONGEST_NAP))
    }
}

impl Host for Watch {
    fn seconds(&self) -> f64 {
        clock::seconds()
    }

    fn interrupted(&self) -> bool {
        self.signals.received().is_some()
    }

    fn memory_in_use(&self) -> Option<u64> {
        self.limits.get().map(|limits| limits.memory.in_use())
    }

    fn report(&self, progress: Progress) {
        if let Some(Ok(mut tracker)) = self.progress.as_ref().map(Mutex::try_lock) {
            let Progress { task, done, total, .. } = progress;
            tracker.follow(Count { task, done, total }, self.seconds());
        }
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread with a stack fit for solving.
pub fn spawn(job: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(job).map(drop).map_err(|error| Failure {
        status: Status::NotAnswered,
        message: Some(format!("error: can't start a thread: {error}")),
    })
}

/// Runs a command under watch, prints how it failed, and returns the exit status.
pub fn supervise(command: impl FnOnce(&Context) -> Result + Send + 'static) -> u8 {
    let watch = Arc::new(Watch {
        signals: Signals::catch(),
        limits: OnceLock::new(),
        state: Mutex::new(State::Working { since: clock::seconds() }),
        progress: std::io::stderr().is_terminal().then(Mutex::default),
    });
    let (sender, receiver) = mpsc::channel();
    let context = Context { watch: watch.clone() };
    let ending = spawn(move || drop(sender.send(command(&context)))).and_then(|()| {
        let mut last_call = Instant::now() + GRACE;
        loop {
            match receiver.recv_timeout(watch.nap()) {
                Ok(ending) => return ending,
                Err(RecvTimeoutError::Disconnected) => return Ok(Status::Bug),
                Err(RecvTimeoutError::Timeout) => watch.overrun(&mut last_call).map_or(Ok(()), Err)?,
            }
        }
    });
    drop(console::clear_progress());
    let status = ending.unwrap_or_else(|Failure { status, message }| {
        message.iter().for_each(console::tell);
        status
    });
    watch.signals.pass_on(status)
}
