//! Boxes of positions solved by exact search: tables to learn from, and the guard on every law.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use pilewise_automata::Alphabet;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Chart, Law, Layout, Obstacle, Result};
use pilewise_rules::{Core, Engine, Int, Outcome, Position};
use pilewise_search::Search;

use crate::trie::{EMPTY, Node, Trie};

/// The guard looks at about this many positions, and at fewer if they are slow to solve.
const GUARDED_POSITIONS: f64 = 256.0;
const GUARD_WORK: u64 = 2_000_000;

/// A game's positions, by their tracks.
#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) core: Arc<Core>,
    pub(crate) layout: Layout,
    pub(crate) chart: Chart,
}

impl Board {
    /// `None` where the tracks show no position.
    fn position(&self, tracks: &[u64], budget: &Budget) -> Result<Option<Position>> {
        let coordinates = self.chart.read(&tracks.iter().map(|&track| track.into()).collect::<Vec<BigInt>>());
        let is_proper = self
            .chart
            .place(&coordinates)
            .is_some_and(|placed| placed.into_iter().eq(tracks.iter().map(|&t| t.into())));
        let piles = &coordinates[..self.layout.piles()];
        if !is_proper
            || piles.iter().any(Signed::is_negative)
            || self.layout.turn().is_some_and(|turn| coordinates[turn] > 1.into())
        {
            return Ok(None);
        }
        let position = self.layout.position(&coordinates);
        if self.layout.memories_per_part == self.core.openings.len() {
            return Ok(Some(position));
        }
        Ok(Some(self.core.start(
            &piles.iter().map(Int::from).collect::<Vec<_>>(),
            &[],
            position.turn,
            budget,
        )?))
    }
}

pub(crate) struct Searched {
    board: Board,
    search: Search,
}

impl Searched {
    pub(crate) fn new(board: Board) -> Self {
        Self { search: Search::new(board.core.clone()), board }
    }

    /// `None` where the tracks show no position.
    fn is_lost(&mut self, tracks: &[u64], budget: &Budget) -> Result<Option<bool>> {
        budget.spend(100 * tracks.len() as u64)?;
        let Some(position) = self.board.position(tracks, budget)? else { return Ok(None) };
        match self.search.outcome(&position, budget)?.map(|found| found.value) {
            None => Ok(None),
            Some(Outcome::Draw) => Err(Obstacle::out_of_reach("play can go on for ever")),
            Some(outcome) => Ok(Some(outcome == Outcome::Lose)),
        }
    }

    /// The lost positions with `length` digits.
    pub(crate) fn lost(
        &mut self,
        alphabet: Alphabet,
        length: usize,
        trie: &mut Trie,
        budget: &Budget,
    ) -> Result<Node> {
        let places: Option<Vec<_>> =
            alphabet.numeration().places().take(length + 1).map(|place| place.to_u64()).collect();
        let places = places.ok_or(Stop::Memory)?;
        let mut block = Block { table: self, alphabet, trie, budget };
        block.solve(&places[..length], &vec![0; alphabet.tracks()], 0)
    }
}

struct Block<'a> {
    table: &'a mut Searched,
    alphabet: Alphabet,
    trie: &'a mut Trie,
    budget: &'a Budget,
}

impl Block<'_> {
    /// The block with `places` still to read, whose least position is `corner`, after the letter `previous`.
    fn solve(&mut self, places: &[u64], corner: &[u64], previous: usize) -> Result<Node> {
        let Some((place, later)) = places.split_last() else {
            return Ok(Node::from(self.table.is_lost(corner, self.budget)? == Some(true)));
        };
        let (alphabet, tracks) = (self.alphabet, 0..corner.len());
        let mut children = vec![EMPTY; alphabet.letters()];
        for (letter, child) in children.iter_mut().enumerate() {
            if tracks.clone().all(|t| {
                alphabet.numeration().may_follow(alphabet.digit(previous, t), alphabet.digit(letter, t))
            }) {
                let inner: Vec<_> =
                    tracks.clone().map(|t| corner[t] + place * alphabet.digit(letter, t) as u64).collect();
                *child = self.solve(later, &inner, letter)?;
            }
        }
        Ok(self.trie.node(&children)?)
    }
}

/// Compares a law with exact search on a small box. The proof rests on the translation of the rules into
/// formulas, and this guards that translation.
pub(crate) fn guard(law: &Law, board: &Board, budget: &Budget) -> Result<()> {
    let count = board.chart.tracks();
    let side = (GUARDED_POSITIONS.powf(1.0 / count.max(1) as f64).round() as u64).max(2);
    let (mut searched, budget) = (Searched::new(board.clone()), budget.apart().with_work(GUARD_WORK));
    for index in 0..side.pow(count as u32) {
        let tracks: Vec<_> = (0..count).map(|track| index / side.pow(track as u32) % side).collect();
        match searched.is_lost(&tracks, &budget) {
            Err(Obstacle::Stop(Stop::Work)) => break,
            Ok(Some(lost))
                if lost
                    != law.lost.accepts(&tracks.iter().map(|&track| track.into()).collect::<Vec<_>>()) =>
            {
                return Err(Obstacle::out_of_reach(
                    "the law that was found disagrees with search, which is a bug in pilewise",
                ));
            }
            other => other?,
        };
    }
    Ok(())
}
