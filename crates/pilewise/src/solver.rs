//! The entry point, which hands each call to the crate whose job it is.

use std::io::Read;
use std::ops::ControlFlow;

use pilewise_explain::{Heaps, Language, export};

use crate::{
    Answer, Basis, BigInt, Checkpoint, Error, Explanation, Game, Opener, Options, Picture, Play, Run,
    Solution, Table, View, batch,
};

/// Answers questions about one game. Later calls reuse what earlier ones solved and proved.
pub struct Solver(pilewise_solve::Solver, (Game, Options));

impl Solver {
    /// Does no work until it is asked something.
    pub fn new(game: Game, options: Options) -> Self {
        Self(pilewise_solve::Solver::new(game.clone(), options.clone()), (game, options))
    }

    /// Answers a question such as `count n in 1..2024 where lose(n)`.
    pub fn ask(&mut self, question: &str) -> Result<Answer, Error> {
        self.0.ask(question)
    }

    /// Solves the position with these piles.
    pub fn solve(&mut self, piles: &[BigInt]) -> Result<Solution, Error> {
        self.0.solve(piles)
    }

    /// Finds the law of the game, with its strategy and proof. `heaps` fixes how many heaps there are (by
    /// default 1), or how long a row is (by default 3).
    ///
    /// If no law comes within a few seconds, it explains what was computed. With [`Method::Law`](crate::Method::Law) it
    /// looks until the time is up, and then fails.
    ///
    /// ```
    /// use pilewise::{Basis, Game, Options, Solver};
    ///
    /// let explanation = Solver::new(Game::parse("take 1 or 4")?, Options::default()).explain(None)?;
    /// assert_eq!((explanation.formula(), explanation.basis()), (Some("n % 5 in {0, 2}"), Basis::Proved));
    /// # Ok::<(), pilewise::Error>(())
    /// ```
    pub fn explain(&mut self, heaps: Option<usize>) -> Result<Explanation, Error> {
        self.explain_on(Heaps::Fixed(heaps))
    }

    /// As [`Self::explain`], for any number of heaps or a row of any length. The formula is a condition on their list.
    ///
    /// ```
    /// use pilewise::{Game, Options, Solver};
    ///
    /// let game = Game::parse("param k = 3; take 1..k; given k >= 1")?;
    /// let explanation = Solver::new(game, Options::default()).explain_any_heaps()?;
    /// assert_eq!(explanation.formula(), Some("(xor n % (k + 1) for n in h) == 0"));
    /// # Ok::<(), pilewise::Error>(())
    /// ```
    pub fn explain_any_heaps(&mut self) -> Result<Explanation, Error> {
        self.explain_on(Heaps::Any)
    }

    fn explain_on(&mut self, heaps: Heaps) -> Result<Explanation, Error> {
        let explanation = self.0.run(|session, budget| pilewise_explain::explain(heaps, session, budget))?;
        Ok(explanation.made_from(self.1.clone()))
    }

    /// [`Explanation::code`], with the help of what this solver found in making `explanation`.
    #[doc(hidden)]
    pub fn code(&mut self, explanation: &Explanation, language: Language) -> Result<String, Error> {
        self.0.run(|session, budget| export::code(explanation, language, session, budget))?
    }

    /// As [`Self::code`], for [`Explanation::lean`].
    #[doc(hidden)]
    pub fn lean(&mut self, explanation: &Explanation) -> Result<String, Error> {
        self.0.run(|session, budget| export::lean(explanation, session, budget))?
    }

    /// The certificate for the piles that `explanation` speaks of.
    #[doc(hidden)]
    pub fn certificate_for(&mut self, explanation: &Explanation) -> Result<String, Error> {
        match (explanation.heaps(), explanation.piles().len()) {
            (Heaps::Any, _) => self.certificate_for_any_heaps(),
            (Heaps::Fixed(Some(count)), _) | (Heaps::Fixed(None), count @ 2..) => {
                self.certificate(Some(count))
            }
            (Heaps::Fixed(None), _) => self.certificate(None),
        }
    }

    #[doc(hidden)]
    pub fn model_solution(&mut self, wish: &export::Wish) -> Result<export::ModelSolution, Error> {
        self.0.run(|session, budget| export::model_solution(wish, session, budget))
    }

    /// As [`Self::certificate`], for any number of heaps or a row of any length.
    pub fn certificate_for_any_heaps(&mut self) -> Result<String, Error> {
        self.0.certificate_for_any_heaps()
    }

    /// A proof of the game's law for all sizes, as JSON that [`verify`](crate::verify) checks. `heaps` says how many
    /// heaps, or how long a row. Without it, a subtraction or octal game gets a proof of its period.
    pub fn certificate(&mut self, heaps: Option<usize>) -> Result<String, Error> {
        self.0.certificate(heaps)
    }

    #[doc(hidden)]
    pub fn ask_with(
        &mut self,
        question: &str,
        inputs: &[batch::Input],
        values: &[batch::Value],
    ) -> Result<Answer, Error> {
        self.0.ask_with(question, inputs, values)
    }

    #[doc(hidden)]
    pub fn table(
        &mut self,
        table: &Table,
        visit: impl FnMut(Run) -> ControlFlow<()>,
    ) -> Result<Basis, Error> {
        self.0.table(table, visit)
    }

    #[doc(hidden)]
    pub fn solve_heaps(
        &mut self,
        last: u64,
        stored: Option<impl Read>,
        save: impl FnMut(Checkpoint) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.0.solve_heaps(last, stored, save)
    }

    #[doc(hidden)]
    pub fn plot(&mut self, view: &View) -> Result<Picture, Error> {
        self.0.run(|session, budget| pilewise_plot::plot(view, session, budget))
    }

    #[doc(hidden)]
    pub fn play(self, piles: &[BigInt], opener: Opener) -> Result<Play, Error> {
        Play::new(self.0, piles, opener)
    }
}
