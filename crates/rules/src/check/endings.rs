//! Checks how a game ends, and that its endings, goal and scores agree.

use super::checker::Checker;
use super::declarations::player;
use crate::syntax::ast::{self, Program};
use crate::syntax::{Parsed, mistake};
use crate::{Goal, Objective, Reaching, Rules, Verdict};

impl Checker<'_> {
    pub fn reaching(&mut self, rules: &Rules, end: &ast::Reaching) -> Parsed<Reaching> {
        let condition = self.truth(&end.condition)?;
        let named = end.player.as_ref().map(|name| player(&rules.players, name)).transpose()?;
        let verdict = match (named, end.verdict) {
            (Some(player), Verdict::Wins) => Verdict::Winner(player),
            (Some(player), Verdict::Loses) => Verdict::Winner(player.other()),
            (_, verdict) => verdict,
        };
        Ok(Reaching { condition, verdict })
    }

    pub fn goal(&mut self, goal: &ast::Goal) -> Parsed<Goal> {
        let word = goal.objective.as_name().filter(|name| matches!(&*name.key, "moves" | "score"));
        let objective = match word.map(|name| (&*name.key, self.names.contains_key(&name.key))) {
            Some(("moves", false)) => Objective::Moves,
            Some((_, false)) => Objective::Score,
            Some((word, true)) if !goal.objective.bracketed => {
                let message =
                    format!("`{word}` could be the name declared here, or the {word} of the whole play");
                let help = format!("write `({word})` for its final value, or rename it");
                return mistake(goal.objective.span, message, help);
            }
            _ => Objective::Final(self.number(&goal.objective)?),
        };
        let until = goal.until.as_ref().map(|node| self.truth(node)).transpose()?;
        Ok(Goal { maximize: goal.maximize, objective, until, span: goal.span })
    }
}

pub fn check_agreement(rules: &Rules, program: &Program) -> Parsed<()> {
    let last = program.last.map(|(_, span)| ("last", span));
    let ending = last.or(program.reaching.first().map(|end| ("reaching", end.span)));
    let score = rules.lines.iter().find_map(|line| line.score.as_ref());
    let Some(goal) = &rules.goal else {
        let (Some((word, span)), Some(_)) = (ending, score) else { return Ok(()) };
        let help = format!("remove `{word}` to let the higher total win, or remove `score`");
        return mistake(span, format!("`{word}` and `score` both say who wins"), help);
    };
    let one_player = "a game with `minimize` or `maximize` has one player";
    if let Some((word, span)) = ending {
        let help = format!("{one_player}; to stop play early, write `minimize moves until n == 0`");
        return mistake(span, format!("`{word}` needs two players"), help);
    }
    let declared = program.players.iter().flatten();
    if let Some(name) = declared.chain(program.lines.iter().filter_map(|line| line.player.as_ref())).next() {
        let help =
            "remove the players' names; or, for two players who collect points, use `score` with no goal";
        return mistake(name.span, one_player, help);
    }
    match (&goal.objective, score) {
        (Objective::Score, None) => {
            mistake(goal.span, "no move has a score", "end a move with one, as in `take 1 score 5`")
        }
        (Objective::Moves | Objective::Final(_), Some(score)) => mistake(
            score.span,
            "the goal does not use this score",
            "write `maximize score` or `minimize score`, or remove it",
        ),
        _ => Ok(()),
    }
}
