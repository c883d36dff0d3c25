//! Which move to make from each kind of won position: fitted to a sample, then proved for all sizes.

use fixedbitset::FixedBitSet as Bits;
use pilewise_automata::{Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_rules::Player;

use super::Play;
use super::recipes::{Recipe, Win, cover};
use crate::explain::Step;
use crate::explain::condition::{Condition, Dialect, Logic, Printer, Term};
use crate::explain::fit::{Point, Vocabulary, fit};
use crate::explain::page::Section;
use crate::explain::subject::shown;
use crate::words::{self, capitalised};

const MOST_ROUNDS: usize = 4;
/// A case that costs more than this to state is harder to use than the law itself.
const CASE_COST: usize = 28;

#[derive(Clone)]
pub(in crate::explain) struct Strategy {
    pub turn: Player,
    /// It speaks of ascending piles only, since the game treats all piles alike.
    pub sorted: bool,
    pub recipes: Vec<Recipe>,
    /// When to use each recipe: the first that holds. If there are none, one of the recipes wins.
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
        let mut wins = play
            .sample()
            .into_iter()
            .filter_map(|point| win_at(point).transpose())
            .collect::<Step<Vec<_>>>()?;
        let mut fallback = None;
        for _ in 0..MOST_ROUNDS {
            let Some(chosen) = cover(play, laws, sorted, &wins, budget)? else { break };
            let recipes = chosen.iter().map(|(recipe, _)| recipe.clone()).collect();
            let mut strategy = Self { turn, sorted, recipes, cases: Vec::new(), example: None };
            let mut flaw = strategy.refute(play, budget)?;
            if flaw.is_none() {
                fallback = Some(strategy.clone());
                let Some(cases) = crate::explain::optional(cases(play, &chosen, &wins, budget))? else {
                    break;
                };
                strategy.cases = cases;
                flaw = strategy.refute(play, budget)?;
            }
            let Some(point) = flaw else {
                fallback = Some(strategy);
                break;
            };
            wins.extend(win_at(point)?);
        }
        Ok(fallback.map(|strategy| Self { example: strategy.example(play, &wins), ..strategy }))
    }

    /// A won position, with a move left, at which it does not lead to a lost one.
    fn refute(&self, play: &Play, budget: &Budget) -> Step<Option<Point>> {
        let logic = Logic::new(budget);
        let mut wins = Vec::new();
        for Recipe(terms) in &self.recipes {
            wins.push(logic.with(&Vec::from_iter(terms), &|piles| {
                let leads = |to_lost: bool| {
                    play.some_move(|next| {
                        let lost = play.lost.at(next);
                        let ties = next.iter().zip(piles).map(|(new, wanted)| new.equals(wanted.clone()));
                        Formula::and(ties.chain([if to_lost { lost } else { !lost }]))
                    })
                };
                // With memories, two moves may leave the same piles, and then both must win.
                Ok(if play.words.coordinates > piles.len() {
                    Formula::and([leads(true), !leads(false)])
                } else {
                    leads(true)
                })
            })?);
        }
        let works = match self.cases.is_empty() {
            true => Formula::or(wins),
            false => self.cases.iter().zip(wins).try_rfold(Formula::FALSE, |later, (case, wins)| {
                Step::Ok(logic.formula(case)?.choose(wins, later))
            })?,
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
        let applies = |index: &usize| self.cases.get(*index).is_none_or(|case| case.holds(&win.point));
        let next = (0..self.recipes.len())
            .filter(applies)
            .map(|index| self.recipes[index].piles(&win.point))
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
        let moves = Vec::from_iter(self.recipes.iter().map(|recipe| recipe.in_words(printer)));
        let items = match (moves.as_slice(), self.cases.is_empty()) {
            ([], _) => return,
            ([only], _) => {
                lead.push(format!("{place}, {only}."));
                Vec::new()
            }
            (_, true) => {
                lead.push(format!(
                    "{place}, one of these moves is legal and leaves a lost one. The law tells which:"
                ));
                moves.iter().map(|text| capitalised(text) + ".").collect()
            }
            (_, false) => {
                lead.push(format!("{place}, use the first line that fits:"));
                let line = |(case, text): (&Condition, &String)| match case {
                    Condition::Always(_) => format!("Otherwise, {text}."),
                    _ => format!("If {}, {text}.", printer.clause(case)),
                };
                self.cases.iter().zip(&moves).map(line).collect()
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

/// A condition for each recipe, which holds only where it wins, unless an earlier one holds.
fn cases(
    play: &Play,
    chosen: &[(Recipe, Bits)],
    wins: &[Win],
    budget: &Budget,
) -> Step<Option<Vec<Condition>>> {
    let mut words: Vocabulary = play.words.clone();
    for (Recipe(terms), _) in chosen {
        for (pile, new) in terms.iter().enumerate() {
            // Whether the move takes anything: the pile against what it becomes, less what they share.
            let (parts, constant) = Term::Coordinate(pile).plus(-1, new.clone()).summands();
            let side = |negative: bool, start: Term| {
                let own = parts.iter().filter(|(weight, _)| weight.is_negative() == negative);
                own.fold(start, |sum, (weight, term)| sum.plus(weight.abs(), term.clone()))
            };
            words.comparisons.extend(
                (!parts.is_empty()).then(|| (side(false, 0.into()), side(true, (-&constant).into()))),
            );
        }
    }
    let (mut left, mut cases) = (Vec::from_iter(0..wins.len()), Vec::new());
    for (index, (_, serves)) in chosen.iter().enumerate() {
        let is_served_later = |win: usize| chosen[index + 1..].iter().any(|(_, later)| later.contains(win));
        let decided = left.iter().filter(|&&win| !(serves.contains(win) && is_served_later(win)));
        let examples = Vec::from_iter(decided.map(|&win| (wins[win].point.clone(), serves.contains(win))));
        let case = match index + 1 == chosen.len() {
            true => Condition::Always(true),
            false => match fit(&words, &examples, CASE_COST, budget)? {
                Some(Condition::Always(_)) | None => return Ok(None),
                Some(case) => case,
            },
        };
        left.retain(|&win| !case.holds(&wins[win].point));
        cases.push(case);
    }
    Ok(Some(cases))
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
