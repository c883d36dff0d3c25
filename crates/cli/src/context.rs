//! What a command is given to work with: solvers that run under the watchdog.

use std::sync::Arc;

use pilewise::{Game, Options, Solver};

use crate::flags::{LimitArgs, SolverArgs};
use crate::watch::Watch;

pub struct Context {
    pub watch: Arc<Watch>,
}

impl Context {
    /// The options that the flags ask for. From here on the watchdog holds the whole command to
    /// them; one that waits for the user says so with [`Watch::rest`].
    pub fn limits(&self, args: &LimitArgs) -> Options {
        let mut options = Options::default().timeout(args.timeout.0).memory(args.memory);
        if let Some(threads) = args.threads {
            options = options.threads(threads.into());
        }
        self.watch.enforce(args, &options);
        options.host(self.watch.clone())
    }

    /// As [`Self::limits`], with the choice of methods.
    pub fn options(&self, args: &SolverArgs) -> Options {
        self.limits(&args.limits).method(args.method.into()).guess(args.guess)
    }

    /// It is never dropped: the system frees large tables faster at exit.
    pub fn solver(&self, game: Game, args: &SolverArgs) -> &'static mut Solver {
        Box::leak(Box::new(Solver::new(game, self.options(args))))
    }
}
