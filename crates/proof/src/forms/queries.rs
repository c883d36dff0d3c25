//! `win`, `grundy` and their relatives as formulas, from what is known about the game.

use pilewise_automata::{Formula, Linear, Numeration};
use pilewise_rules::{Expr, Function, Measure, Outcome, Player, Query, Value};

use crate::values::Values;
use crate::{Claim, Law, Obstacle, Openings, Queries, Result, Translator, Warrant};

pub enum Source {
    /// With the player who starts.
    Law(Claim<Law>, Player),
    Openings(Claim<Openings>),
    Values(Claim<Values>),
}

/// Whoever finds the theorems on a game.
pub trait Knowledge {
    /// Whether its sources are values of heaps.
    fn has_values(&self) -> bool;

    /// What covers the opening positions of so many piles, with these params set. An automaton must be in
    /// `numeration`, if that is given.
    fn source(
        &mut self,
        settings: &[(usize, Value)],
        piles: usize,
        starter: Option<Player>,
        numeration: Option<Numeration>,
    ) -> Result<Option<Source>>;
}

/// Gives each query its source. All the automata of one form share a numeration.
pub(super) struct Citing<'a> {
    pub knowledge: &'a mut dyn Knowledge,

    pub numeration: Option<Numeration>,
    pub basis: Warrant,
    /// Without this, a placeholder stands for every query.
    pub looks_up: bool,
}

/// The opening position that a query asks about.
struct Asked {
    piles: Vec<Linear>,
    memories: Vec<(usize, Linear)>,
    source: Source,
}

impl Citing<'_> {
    /// `None` while nothing is looked up.
    fn asked(
        &mut self,
        query: &Query,
        translator: &mut Translator<'_>,
        place: &Expr,
    ) -> Result<Option<Asked>> {
        let not_linear = Obstacle::NotLinear(place.span);
        let piles = translator.flattened(&query.position)?;
        let memories = query.memories.iter().map(|(memory, value)| Ok((*memory, translator.number(value)?)));
        let memories = memories.collect::<Result<Vec<_>>>()?;
        let settings = query
            .settings
            .iter()
            .map(|(param, value)| Ok((*param, translator.constant(value)?.ok_or(not_linear.clone())?)));
        let settings = settings.collect::<Result<Vec<_>>>()?;
        if piles.is_empty() {
            return Err(not_linear);
        } else if !self.looks_up {
            return Ok(None);
        }
        let source = self
            .knowledge
            .source(&settings, piles.len(), query.starter, self.numeration)?
            .ok_or(not_linear.clone())?;
        let (basis, numeration) = match &source {
            Source::Law(law, _) => (law.basis(), Some(law.lost.numeration())),
            _ if !memories.is_empty() => return Err(not_linear),
            Source::Openings(openings) => (openings.basis(), Some(openings.lost.numeration())),
            Source::Values(values) => (values.basis(), self.numeration),
        };
        (self.basis, self.numeration) = (self.basis.max(basis), numeration);
        translator.hazard(Formula::or(piles.iter().map(|pile| pile.below(0))))?;
        Ok(Some(Asked { piles, memories, source }))
    }
}

impl Queries for Citing<'_> {
    fn truth(&mut self, query: &Query, translator: &mut Translator<'_>, place: &Expr) -> Result<Formula> {
        let not_linear = Obstacle::NotLinear(place.span);
        let wanted = query.function.outcome_asked().ok_or(not_linear.clone())?;
        let Some(Asked { piles, memories, source }) = self.asked(query, translator, place)? else {
            return Ok(Formula::divides(2, translator.fresh().into()));
        };
        let (lost, drawn) = match source {
            Source::Law(law, turn) => (law.lost_at_opening(&piles, &memories, turn, translator)?, None),
            Source::Openings(openings) => {
                (Formula::accepted(openings.lost.clone(), piles.clone()), openings.drawn.clone())
            }
            Source::Values(values) => {
                let lost = values.lost(piles.len()).ok_or(not_linear)?.expr();
                (translator.at_part(&piles, &[], |translator| translator.truth(&lost))?, None)
            }
        };
        let drawn = drawn.map_or(Formula::FALSE, |drawn| Formula::accepted(drawn, piles));
        Ok(match wanted {
            Outcome::Lose => lost,
            Outcome::Win => !Formula::or([lost, drawn]),
            Outcome::Draw => drawn,
        })
    }

    fn number(&mut self, query: &Query, translator: &mut Translator<'_>, place: &Expr) -> Result<Linear> {
        let not_linear = Obstacle::NotLinear(place.span);
        if query.function != Function::Grundy || !self.knowledge.has_values() {
            return Err(not_linear);
        }
        match self.asked(query, translator, place)? {
            None => Ok(translator.fresh().into()),
            Some(Asked { piles, source: Source::Values(values), .. })
                if values.measure == Measure::Grundy =>
            {
                let xor = values.pattern.xor(0..piles.len());
                translator.at_part(&piles, &[], |translator| translator.number(&xor.expr()))
            }
            Some(_) => Err(not_linear),
        }
    }
}
