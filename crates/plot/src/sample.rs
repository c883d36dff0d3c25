//! Gets the values of the positions in view, a run at a time, so that no copy of them is held.

use std::ops::ControlFlow;

use pilewise_budget::Budget;
use pilewise_proof::Period;
use pilewise_rules::{Basis, Diagnostic, Int, Measure, Objective, Piles, Player, Result, Rules};
use pilewise_solve::session::Session;
use pilewise_solve::table::{Table, Walk};
use pilewise_solve::{Quantity, Run};

use super::View;

const MOST_PILES: usize = 1000;
/// The work that a proof of the period may take, beyond that of the values.
const PERIOD_WORK: u64 = 30_000_000;
/// A view grows no further than this for the sake of a period.
const LONGEST_GROWN: u64 = 2000;

pub(super) struct Sampler<'a> {
    session: &'a mut Session,
    pub budget: &'a Budget,
    pub shows: Quantity,
    /// How many sizes each drawn pile takes.
    pub side: u64,
    pub width: u32,
    pub fills_width: bool,
    /// The last position in view.
    corner: Vec<u64>,
    pub basis: Basis,
}

impl<'a> Sampler<'a> {
    pub fn new(
        view: &View,
        shows: Option<Quantity>,
        session: &'a mut Session,
        budget: &'a Budget,
    ) -> Result<Self> {
        let rules = session.rules.clone();
        let corner = corner(view, &rules)?;
        let table = Table::to(&corner);
        let shows = match shows {
            Some(Quantity::Value) => {
                let error = Diagnostic::new("canonical forms can't be drawn");
                return Err(error
                    .help("draw their outcome classes with `class`, or list them with `table`")
                    .into());
            }
            Some(shows) => table.of(shows).quantity(&rules)?,
            None => match table.quantity(&rules)? {
                Quantity::Grundy if corner.len() > 1 => Quantity::Outcome,
                Quantity::Outcome if rules.is_partisan() && session.starter == Player::First => {
                    Quantity::Class
                }
                usual => usual,
            },
        };
        budget.afford((view.to as f64 + 1.0).powi(corner.len().min(2) as i32) * 4.0)?;
        Ok(Self {
            session,
            budget,
            shows,
            side: view.to + 1,
            width: view.width,
            fills_width: view.fills_width,
            corner,
            basis: Basis::Computed,
        })
    }

    pub fn is_grid(&self) -> bool {
        self.corner.len() > 1
    }

    /// Calls `visit(first pile, second pile, value)` for each position in view.
    pub fn each(&mut self, mut visit: impl FnMut(u64, u64, i64)) -> Result<()> {
        let (turn, is_grid) = (self.session.starter, self.is_grid());
        let (drawn, rest) = self.corner.split_at(self.corner.len().min(2));
        let mut walk =
            Walk::new(self.session.planner(&[], self.budget)?, self.budget, turn, drawn.into(), rest);
        self.basis = walk.over(self.shows, &mut |run| {
            for (along, &value) in (run.offset()..).zip(run.values()) {
                if is_grid { visit(run.row(), along, value) } else { visit(along, 0, value) }
            }
            ControlFlow::Continue(())
        })?;
        Ok(())
    }

    /// The proved period of what is shown, if the proof is about as cheap as the picture.
    pub fn period(&mut self) -> Result<Option<Period>> {
        let measure = if self.shows == Quantity::Grundy { Measure::Grundy } else { Measure::Outcome };
        let (rules, turn) = (&self.session.rules, self.session.starter);
        if !rules.is_one_pile() || self.shows == Quantity::Best {
            return Ok(None);
        }
        let budget = self.budget.with_work(PERIOD_WORK).with_seconds(self.budget.seconds_left() / 2.0);
        let is_usual = rules.has_grundy_values() == (measure == Measure::Grundy);
        let turns =
            if self.shows == Quantity::Class { vec![Player::First, Player::Second] } else { vec![turn] };
        let period = |turn| {
            let found = self.session.planner(&[], &budget).and_then(|planner| match is_usual {
                true => planner.period(turn, &budget).map(Some),
                false => planner.period_at_hand(measure, turn, &budget),
            });
            found.ok().flatten().filter(|found| found.basis != Basis::Conjectured).map(|found| found.value)
        };
        let periods: Option<Vec<Period>> = turns.into_iter().map(period).collect();
        self.budget.check()?;
        let both = |a: Period, b: Period| Period {
            preperiod: a.preperiod.max(b.preperiod),
            period: a.period.lcm(&b.period),
        };
        Ok(periods.into_iter().flatten().reduce(both))
    }

    pub fn grow_to_period(&mut self) -> Result<()> {
        let period = if self.is_grid() { None } else { self.period()? };
        let wanted =
            period.and_then(|it| u64::try_from((it.preperiod + it.period * Int::new(3)).to_i64()?).ok());
        if let Some(last) = wanted.filter(|last| (self.side..=LONGEST_GROWN).contains(last)) {
            (self.side, self.corner[0]) = (last + 1, last);
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        let rules = &self.session.rules;
        let title = match (self.shows, rules.goal.as_ref()) {
            (Quantity::Outcome, _) => "Outcomes".into(),
            (Quantity::Class | Quantity::Value, _) => return "Outcome classes".into(),
            (Quantity::Grundy, _) => "Grundy values".into(),
            (Quantity::Best, None) => "Margins".into(),
            (Quantity::Best, Some(goal)) => {
                let measured = match &goal.objective {
                    Objective::Moves => "number of moves",
                    Objective::Score => "score",
                    Objective::Final(value) => rules.quote(value.span),
                };
                return format!("{} {measured}", if goal.maximize { "Greatest" } else { "Least" });
            }
        };
        match (rules.tells_players_apart(), self.shows) {
            (_, Quantity::Grundy) => title,
            (true, _) => {
                format!("{title} for {}, to move", pilewise_solve::words::player(rules, self.session.starter))
            }
            (false, _) => format!("{title} for the player to move"),
        }
    }

    /// What each outcome class means, in the order of their numbers.
    pub fn class_names(&self) -> [String; 4] {
        let wins = |player| format!("{} wins", pilewise_solve::words::player(&self.session.rules, player));
        let meanings = [
            "the starter loses".into(),
            wins(Player::First),
            wins(Player::Second),
            "the starter wins".into(),
        ];
        std::array::from_fn(|class| format!("{}: {}", Run::CLASSES[class], meanings[class]))
    }

    /// The rules on one line, after the piles and params that are held fixed.
    pub fn subtitle(&mut self) -> String {
        let fixed = self.corner.iter().enumerate().skip(2);
        let mut items: Vec<String> =
            fixed.map(|(at, pile)| format!("{} = {pile}", self.pile_name(at))).collect();
        let rules = self.session.rules.clone();
        if let Ok(game) = self.session.bind(&[], self.budget) {
            let params = rules.params.iter().zip(&game.params);
            items.extend(params.map(|(param, value)| format!("{} = {value}", param.name)));
        }
        let statements =
            rules.text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';'));
        let is_declaration = |statement: &str| {
            let word = statement.split_whitespace().next().unwrap_or_default().to_lowercase();
            ["", "param", "pile", "piles", "players", "pilewise"].contains(&word.as_str())
        };
        items.extend(statements.filter(|text| !is_declaration(text)).map(|text| text.trim().to_string()));
        items.join("; ")
    }

    pub fn pile_name(&self, pile: usize) -> String {
        match &self.session.rules.piles {
            Piles::Named(names) if names.len() == self.corner.len() => names[pile].to_string(),
            Piles::Named(_) => format!("heap {}", pile + 1),
            Piles::Row(row) => format!("{row}[{}]", pile + 1),
        }
    }
}

fn corner(view: &View, rules: &Rules) -> Result<Vec<u64>> {
    let count = view.heaps.unwrap_or(match rules.pile_count() {
        Some(count) if count > 1 || view.rest.is_empty() => count,
        _ => 2 + view.rest.len(),
    });
    if !(1..=MOST_PILES).contains(&count) {
        let help = format!("ask for 1 to {MOST_PILES}");
        return Err(Diagnostic::new(format!("a picture can't have {count} piles")).help(help).into());
    }
    rules.check_pile_count(count)?;
    let (drawn, others) = (count.min(2), count.saturating_sub(2));
    if !view.rest.is_empty() && view.rest.len() != others {
        let message = format!(
            "{} after the first two, but the rest is given as {}",
            pilewise_solve::words::counted(others, "pile"),
            pilewise_solve::words::counted(view.rest.len(), "number")
        );
        return Err(Diagnostic::new(format!("the game has {message}"))
            .help("give one number for each")
            .into());
    }
    if view.rest.iter().any(|&pile| i64::try_from(pile).is_err()) {
        return Err(Diagnostic::new("a pile is too large to draw").help("keep it below 2^63").into());
    }
    let mut corner = [&vec![view.to; drawn][..], &view.rest].concat();
    corner.resize(count, 0);
    Ok(corner)
}
