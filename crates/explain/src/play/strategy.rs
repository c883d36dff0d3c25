//! Which move to make from each kind of won position: fitted to a sample, then proved for all sizes.

use pilewise_automata::{Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_rules::Player;

use super::Play;
use super::cases::{self, Cases};
use super::recipes::{Recipe, Served, Win, amounts, cover};
use crate::page::Section;
use crate::print::{Dialect, Printer};
use crate::subject::shown;
use crate::{Step, optional};
use pilewise_laws::fit::Point;
use pilewise_proof::condition::{Condition, Logic, Term};
use pilewise_solve::words::{self, capitalised};

const MOST_ROUNDS: usize = 4;
/// Cases that cost more than this in all are no help to a reader.
const LONGEST_CASES: usize = 75;

#[derive(Clone)]
pub(crate) struct Strategy {
    pub turn: Player,
    /// It speaks of ascending piles only, since the game treats all piles alike.
    pub sorted: bool,
    pub recipes: Vec<Recipe>,
    /// When to use the first recipes. In a chain the first that holds counts, and else any that holds.
    /// Where none holds, one of the recipes that have no case wins.
    cases: Vec<Condition>,
    example: Option<String>,
}

impl Strategy {
    /// `laws` lend their terms. With `may_sort`, the piles of a symmetric game are taken to ascend.
    pub fn find(
        play: &Play,
        turn: Player,
        laws: &[Condition],
        may_sort: bool,
        budget: &Budget,
    ) -> Step<Option<Self>> {
        let sorted = may_sort && is_symmetric(play, budget)?;
        let (is_lost, leaves_lost) = (play.judge(turn, budget)?, play.judge(turn.other(), budget)?);
        let piles = play.words.piles;
        let win_at = |point: Point| -> Step<Option<Win>> {
            if is_lost(&point) || sorted && !point.is_sorted() {
                return Ok(None);
            }
            let next = play.successors(&point, turn, budget)?;
            let moves = Vec::from_iter(
                next.iter().filter(|next| leaves_lost(next)).map(|next| next[..piles].to_vec()),
            );
            Ok((!moves.is_empty()).then_some(Win { point, moves }))
        };
        let (lost, won): (Vec<_>, Vec<_>) = play.sample().into_iter().partition(|point| is_lost(point));
        let mut wins =
            won.into_iter().filter_map(|point| win_at(point).transpose()).collect::<Step<Vec<_>>>()?;
        let (amounts, mut proved) = (amounts(play, laws, sorted), None);
        for _ in 0..MOST_ROUNDS {
            let Some(chosen) = optional(cover(play, &amounts, &wins, budget).map_err(Into::into))? else {
                break;
            };
            let with = |cases, recipes| Self { turn, sorted, recipes, cases, example: None };
            let bare = with(Vec::new(), chosen.iter().map(|(recipe, _)| recipe.clone()).collect());
            let Some(mut flaw) = optional(bare.refute(play, budget).map(Some))? else { break };
            if flaw.is_none() {
                // A list of fixed moves, with no word on which to pick, says no more than the rules.
                proved = Some(bare)
                    .filter(|bare| bare.recipes.len() == 1 || !bare.recipes.iter().all(Recipe::is_fixed));
                let best = optional(best_cases(play, &chosen, &wins, &lost, budget))?;
                let (is_whole, cases) = (best.is_some(), best.unwrap_or_else(|| cases::sure(&chosen, &wins)));
                let (cases, mut recipes): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
                if cases.is_empty() {
                    break;
                }
                let others = chosen
                    .iter()
                    .map(|(recipe, _)| recipe)
                    .filter(|recipe| !is_whole && !recipes.contains(recipe));
                recipes.extend(Vec::from_iter(others.cloned()));
                let full = with(cases, recipes);
                let Some(found) = optional(full.refute(play, budget).map(Some))? else { break };
                flaw = found;
                proved = if flaw.is_none() { Some(full) } else { proved };
            }
            let Some(point) = flaw else { break };
            wins.extend(optional(win_at(point))?);
        }
        Ok(proved.map(|strategy| Self { example: strategy.example(play, &wins), ..strategy }))
    }

    /// Whether the order of its cases matters.
    fn is_chain(&self) -> bool {
        self.cases.len() < self.recipes.len() || matches!(self.cases.last(), Some(Condition::Always(_)))
    }

    /// A won position, with a move left, at which it does not lead to a lost one.
    fn refute(&self, play: &Play, budget: &Budget) -> Step<Option<Point>> {
        let logic = Logic::new(play.words.piles, budget);
        let mut wins = Vec::new();
        for Recipe(terms) in &self.recipes {
            wins.push(logic.with(terms, |piles| {
                let leads = |to_lost: bool| {
                    play.some_move(|next| {
                        let lost = play.lost.at(next);
                        let ties = next.iter().zip(piles).map(|(new, wanted)| new.equals(wanted.clone()));
                        Formula::and(ties.chain([if to_lost { lost } else { !lost }]))
                    })
                };
                // With memories, two moves may leave the same piles, and then both must win.
                if play.words.coordinates > piles.len() {
                    Formula::and([leads(true), !leads(false)])
                } else {
                    leads(true)
                }
            })?);
        }
        let cases = self.cases.iter().map(|case| logic.formula(case)).collect::<Result<Vec<_>, _>>()?;
        let lines = || cases.iter().cloned().zip(wins.iter().cloned());
        let works = match self.is_chain() {
            true => lines().rfold(Formula::or(wins[cases.len()..].to_vec()), |later, (case, wins)| {
                case.choose(wins, later)
            }),
            false => Formula::and(
                lines().map(|(case, wins)| case.implies(wins)).chain([Formula::or(cases.clone())]),
            ),
        };
        let here = play.here();
        let ascending = here.windows(2).filter(|_| self.sorted).map(|pair| pair[0].at_most(pair[1].clone()));
        let applies = Formula::and(ascending.chain([!play.lost.clone(), !play.game.at_rest()]));
        play.refute(self.turn, applies.implies(works), budget)
    }

    fn example(&self, play: &Play, wins: &[Win]) -> Option<String> {
        let has_memories = play.words.coordinates > play.words.piles;
        let is_plain = |win: &&Win| {
            win.point[..play.words.piles].iter().all(|pile| *pile >= (20 / play.words.piles.pow(2)).into())
        };
        let win = wins
            .iter()
            .filter(is_plain)
            .find(|win| win.point.windows(2).all(|pair| pair[0] != pair[1]))
            .filter(|_| !has_memories)?;
        let applies = |index: &usize| self.cases.get(*index).is_none_or(|case| case.tester()(&win.point));
        let next = (0..self.recipes.len())
            .filter(applies)
            .map(|index| self.recipes[index].reader()(&win.point))
            .find(|next| win.moves.contains(next))?;
        Some(format!("For example, from {} move to {}.", shown(&win.point), shown(&next)))
    }

    pub fn write(&self, play: &Play, section: &mut Section) {
        let (subject, printer) = (&play.subject, play.subject.printer(Dialect::Prose));
        let mut lead = Vec::new();
        if self.sorted {
            lead.push(format!(
                "The rules treat the piles alike, so name them such that `{}`.",
                subject.piles().join(" <= ")
            ));
        }
        let place = match subject.layout.has_turn {
            true => format!("From a position that is won for {}", words::player(subject.rules(), self.turn)),
            false => "From a won position".into(),
        };
        let moves = Vec::from_iter(self.recipes.iter().map(|recipe| recipe.in_words(&printer)));
        let items = match (moves.as_slice(), self.cases.is_empty()) {
            ([], _) => return,
            ([only], _) => {
                lead.push(format!("{place}, {only}."));
                Vec::new()
            }
            (_, true) => {
                lead.push(format!(
                    "{place}, one of these moves is legal and leaves a lost one. Try each against the law:"
                ));
                moves.iter().map(|text| capitalised(text) + ".").collect()
            }
            (_, false) => {
                lead.push(format!(
                    "{place}{}:",
                    if self.is_chain() { ", use the first line that fits" } else { "" }
                ));
                let line = |(case, text): (&Condition, &String)| match case {
                    Condition::Always(_) => format!("Otherwise, {text}."),
                    _ => format!("If {}, {text}.", printer.clause(case)),
                };
                let others = match &moves[self.cases.len()..] {
                    [] => None,
                    [only] => Some(format!("Otherwise, {only}.")),
                    others => Some(format!(
                        "Otherwise, {}: whichever leaves a lost position.",
                        others.join(", or ")
                    )),
                };
                self.cases.iter().zip(&moves).map(line).chain(others).collect()
            }
        };
        let terms = self.recipes.iter().flat_map(|recipe| &recipe.0).flat_map(Term::terms);
        let mut notes = Printer::glossary(terms.filter(|term| matches!(term, Term::Highest(..))));
        notes.extend(self.example.clone());
        if items.is_empty() {
            return section.say([lead, notes].concat().join(" "));
        }
        section.say(lead.join(" "));
        section.list(items);
        if !notes.is_empty() {
            section.say(notes.join(" "));
        }
    }
}

/// Cases for the recipes in `chosen`, or for fixed amounts where those read better.
fn best_cases(
    play: &Play,
    chosen: &[Served],
    wins: &[Win],
    lost: &[Point],
    budget: &Budget,
) -> Step<Option<Cases>> {
    // Which of the two Beatty sequences holds a number is no simpler to tell than the law.
    let mut terms = chosen.iter().flat_map(|(recipe, _)| &recipe.0).flat_map(Term::terms);
    if terms.any(|term| matches!(term, Term::Beatty(..))) {
        return Ok(None);
    }
    let mut choices = Vec::new();
    if chosen.len() > 1
        && play.words.piles == 1
        && let Some(mut fixed) = cover(play, &[], wins, budget)?
    {
        fixed.sort_by_key(|(recipe, _)| std::cmp::Reverse(recipe.reader()(&wins[0].point)));
        if play.words.coordinates == 1
            && fixed.len() <= 2 * chosen.len()
            && let Some(cases) = cases::exact(play, &fixed, wins, lost, budget)?
        {
            return Ok(Some(cases));
        }
        choices.extend(cases::cheapest(play, &fixed, wins, budget)?);
    }
    choices.extend(cases::cheapest(play, chosen, wins, budget)?);
    Ok(choices.into_iter().min_by_key(cases::cost).filter(|best| cases::cost(best) <= LONGEST_CASES))
}

/// Whether swapping neighbouring piles keeps the law, and turns legal moves into legal moves.
fn is_symmetric(play: &Play, budget: &Budget) -> Step<bool> {
    let (here, count) = (play.here(), play.words.piles);
    if count == 1 || here.len() > count {
        return Ok(false);
    }
    // The piles after a move are variables beyond those that `some_move` binds.
    let there = Vec::from_iter((2 * count..3 * count).map(|index| Linear::from(Var(index))));
    let leads = play.some_move(|next| {
        Formula::and(next.iter().zip(&there).map(|(new, there)| new.equals(there.clone())))
    });
    for first in 0..count - 1 {
        let mut swapped = Vec::from_iter((0..3 * count).map(|index| Linear::from(Var(index))));
        swapped.swap(first, first + 1);
        swapped.swap(2 * count + first, 2 * count + first + 1);
        let vars = (2 * count..3 * count).map(Var);
        let loses_a_move = Formula::exists_all(vars, Formula::and([leads.clone(), !leads.at(&swapped)]));
        if !play.always(play.lost.clone().iff(play.lost.at(&swapped)), budget)?
            || !play.always(!loses_a_move, budget)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}
