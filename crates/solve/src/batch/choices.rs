//! Rows that are made from binders such as `a in 1..9, b in a..9 where a != 5`.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use pilewise_budget::Host;
use pilewise_rules::{Evaluator, Expr, ExprKind, Form, Input, Type, Value, Var};

use crate::options::reading_budget;
use crate::{Error, Game, Options, Solver};

pub struct Choices {
    game: Game,
    text: String,
    form: Form,
}

impl Choices {
    pub fn new(game: Game, text: &str) -> Result<Self, Error> {
        let form = pilewise_rules::parse_binders(&game.rules, text)
            .map_err(|diagnostic| Error::input(diagnostic, game.sources("--for", text)))?;
        Ok(Self { game, text: text.into(), form })
    }

    /// One for each binder.
    pub fn inputs(&self) -> Vec<Input> {
        let input = |binder: &pilewise_rules::Binder| {
            let mut ty = Type::Any;
            self.form.body.any(&mut |part| {
                let is_bound = part.as_var() == Some(Var::Slot(binder.slot));
                if is_bound {
                    ty = part.ty;
                }
                is_bound
            });
            Input { name: binder.name.to_string(), ty }
        };
        self.form.binders.iter().map(input).collect()
    }

    /// How many rows there are, if that is quickly told with no position solved.
    pub fn count(&self) -> Option<u64> {
        if self.mentions(|part| matches!(part.kind, ExprKind::Query(_))) {
            return None;
        }
        let (budget, mut count) = (reading_budget().with_work(20_000_000), 0);
        let game = pilewise_rules::Game::bind(&self.game.rules, self.game.settings.iter(), &budget).ok()?;
        let counted = Evaluator::new(&budget).with_params(&game.params).each_choice(&self.form, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        counted.ok().map(|()| count)
    }

    /// Gives `visit` each row in order, until it breaks. The timeout counts from one to the next.
    pub fn each(
        &self,
        options: Options,
        mut visit: impl FnMut(Vec<Value>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let clock = Arc::new(LapClock { host: options.host_or_system(), lap: AtomicU64::new(0) });
        clock.start_lap();
        let mut solver = Solver::new(self.game.clone(), options.host(clock.clone()));
        solver.run_beside(&self.text, |session, budget| {
            let params = match self.mentions(|part| matches!(part.as_var(), Some(Var::Param(_)))) {
                true => session.bind(&[], budget)?.params,
                false => Default::default(),
            };
            Evaluator::new(budget).with_params(&params).with_oracle(session).each_choice(
                &self.form,
                &mut |row| {
                    let flow = visit(row);
                    clock.start_lap();
                    flow
                },
            )
        })
    }

    fn mentions(&self, mut test: impl FnMut(&Expr) -> bool) -> bool {
        let domains = self.form.binders.iter().map(|binder| &binder.domain);
        domains.chain(&self.form.filter).any(|expr| expr.any(&mut test))
    }
}

/// Goes back to 0 with each row, so that one long evaluation gets its time afresh.
struct LapClock {
    host: Arc<dyn Host>,
    /// The bits of the host's time when the lap began.
    lap: AtomicU64,
}

impl LapClock {
    fn start_lap(&self) {
        self.lap.store(self.host.seconds().to_bits(), Relaxed);
    }
}

impl Host for LapClock {
    fn seconds(&self) -> f64 {
        self.host.seconds() - f64::from_bits(self.lap.load(Relaxed))
    }

    fn interrupted(&self) -> bool {
        self.host.interrupted()
    }

    fn memory_in_use(&self) -> Option<u64> {
        self.host.memory_in_use()
    }
}
