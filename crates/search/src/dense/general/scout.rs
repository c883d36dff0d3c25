//! Guesses the box that play stays in, from a sample of moves. Nothing here needs to be right.
//!
//! Short walks show which words of a key can grow. Each of those is then pushed as far as it goes.

use std::collections::BTreeMap;

use pilewise_budget::Meter;
use pilewise_rules::{Fault, Player, Result};

use super::order;
use super::probe::{Heading, Key, Line, MOST_WORD, Reach, successors};
use crate::kernel::Frame;
use crate::machine::{Generator, KeyLayout};

/// A word that goes further than this has no end, as far as tables go.
const FAR: i64 = 1 << 40;
const WALKS: usize = 12;
const WALK_LENGTH: usize = 6;
/// No walk goes on once they have taken this much work together.
const WALKING_WORK: u64 = 1 << 15;
/// The changes that are kept for each pattern of signs.
const CHANGES_PER_PATTERN: usize = 16;
/// How often each word is pushed, as long as the box grows.
const PASSES: usize = 4;

/// A box. Both corners belong to it.
#[derive(Clone, PartialEq)]
pub(super) struct Region {
    pub low: Vec<i64>,
    pub high: Vec<i64>,
}

#[derive(Clone)]
pub(super) struct Scout {
    /// The piles that the table is for.
    pub asked: Region,
    layout: KeyLayout,
    reached: Region,
    /// The greatest words of the starts, and of the keys that have moves.
    in_play: Vec<i64>,
    omits_endings: bool,
    /// What moves add to a key, by their signs.
    changes: BTreeMap<Vec<i64>, Vec<Key>>,
    /// The key that lies furthest in each direction.
    outposts: BTreeMap<Heading, Key>,
    is_hopeless: bool,
}

impl Region {
    /// With each side that `other` passes moved out by at least `1 / share` of its distance from 0.
    pub fn stretched(&self, other: &Self, share: i64) -> Self {
        let moved = |(&old, &new): (&i64, &i64), sign: i64| match new.saturating_sub(old).saturating_mul(sign)
        {
            ..=0 => old,
            excess => {
                let leap = if sign < 0 && new >= 0 { old / share } else { old.saturating_abs() / share + 1 };
                old.saturating_add(sign * excess.max(leap))
            }
        };
        Self {
            low: self.low.iter().zip(&other.low).map(|ends| moved(ends, -1)).collect(),
            high: self.high.iter().zip(&other.high).map(|ends| moved(ends, 1)).collect(),
        }
    }

    fn of(key: &[i64]) -> Self {
        Self { low: key.to_vec(), high: key.to_vec() }
    }

    fn face(&self, Heading(word, sign): Heading) -> i64 {
        if sign > 0 { self.high[word] } else { self.low[word] }
    }
}

impl Scout {
    /// `None` if play goes too far, or changes the number of piles. `old` is the scout of a table that this one replaces.
    pub fn new(
        asked: Region,
        key: Option<&[i64]>,
        old: Option<&Self>,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let (layout, mut rng) = (generator.layout(), fastrand::Rng::with_seed(0));
        let mut starts = Vec::from_iter(key.map(<[i64]>::to_vec));
        if key.is_none() || asked.low != asked.high {
            starts.extend(openings(&asked, &mut rng, generator, meter)?);
        }
        let Some(first) = starts.first() else { return Ok(None) };
        let (changes, outposts) = (old.map(|old| old.changes.clone()).unwrap_or_default(), BTreeMap::new());
        let (reached, in_play) = (Region::of(first), first.clone());
        let mut scout = Self {
            reached,
            in_play,
            omits_endings: false,
            asked,
            layout,
            changes,
            outposts,
            is_hopeless: false,
        };
        starts.iter().for_each(|start| scout.include(start));
        scout.in_play.clone_from(&scout.reached.high);
        let mut work = 0;
        for (walk, start) in starts.iter().cycle().take(WALKS.max(starts.len())).enumerate() {
            let mut key = start.clone();
            for length in 0..WALK_LENGTH {
                if scout.is_hopeless || work > WALKING_WORK && (length > 0 || walk > 1) {
                    break;
                }
                let own = meter.budget().spent();
                let next = scout.explore(&key, generator, &mut meter.budget().meter())?;
                work += meter.budget().spent() - own;
                let Some(next) = rng.choice(next) else { break };
                key = next;
            }
        }
        scout.push_out(&starts[..starts.len().min(2)], generator, meter)?;
        scout.leave_out_endings(generator, meter)?;
        if let Some(old) = old {
            let memories = old.reached.stretched(&scout.reached, 1);
            scout.reached.low[..layout.piles].copy_from_slice(&memories.low[..layout.piles]);
            scout.reached.high[..layout.piles].copy_from_slice(&memories.high[..layout.piles]);
        }
        Ok((!scout.is_hopeless).then_some(scout))
    }

    /// Cuts back each pile that only a last move takes far beyond the rest of play, as a doubling does in a race.
    fn leave_out_endings(&mut self, generator: &mut Generator, meter: &mut Meter) -> Result<()> {
        for (&Heading(word, sign), outpost) in self.outposts.iter().filter(|_| !self.is_hopeless) {
            if sign > 0 && word >= self.layout.piles && 2 * outpost[word] > 3 * self.in_play[word] {
                match generator.has_stopped(outpost, meter) {
                    Ok(true) => (self.reached.high[word], self.omits_endings) = (self.in_play[word], true),
                    Ok(false) | Err(Fault::Input(_)) => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        Ok(())
    }

    pub fn changes(&self) -> impl Iterator<Item = &Key> + Clone {
        self.changes.values().flatten()
    }

    /// Takes in a move that `frame` did not allow for. Gives whether another frame may do better.
    pub fn allow_for(
        &mut self,
        from: &[i64],
        to: &[i64],
        frame: &Frame,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<bool> {
        if from.len() != to.len() || from == to {
            return Ok(false);
        }
        // However many are kept already, this one must count.
        let change = Vec::from_iter(to.iter().zip(from).map(|(new, old)| new.saturating_sub(*old)));
        let is_new = self.changes().all(|known| *known != change);
        self.changes.entry(change.iter().map(|word| word.signum()).collect()).or_default().push(change);
        let old = Region { low: frame.low.clone(), high: frame.high.clone() };
        let grown = old.stretched(&Region::of(to), 1);
        let has_grown = grown != old;
        if has_grown {
            self.reached = grown;
        }
        self.include(to);
        self.push_out(&[from.to_vec(), to.to_vec()], generator, meter)?;
        Ok(!self.is_hopeless && (is_new || has_grown))
    }

    /// `None` if the moves have no order, or the box is far too large.
    pub fn frame(&self) -> Option<Frame> {
        let (Region { mut low, mut high }, first_pile) = (self.reached.clone(), self.layout.piles);
        for word in self.layout.memories..low.len() {
            // The last move may overshoot what the sample shows.
            let margin = (high[word] - low[word]) / 64;
            if self.goes(Heading(word, 1)) {
                high[word] += margin + if word < first_pile { 0 } else { 2 };
            }
            if self.goes(Heading(word, -1)) {
                low[word] = if word >= first_pile || low[word] == 0 { 0 } else { low[word] - margin };
            }
        }
        if self.layout.has_turn {
            (low[0], high[0]) = (0, 1);
        }
        let changes = Vec::from_iter(self.changes().map(Vec::as_slice));
        let order = order::find(&changes, self.layout, low.len())?;
        let ceiling = |weights: Vec<i64>| {
            let ends = self.asked.low.iter().zip(&self.asked.high);
            let most = weights[first_pile..]
                .iter()
                .zip(ends)
                .map(|(weight, (low, high))| (weight * low).max(weight * high));
            let most = most.sum();
            (weights, most)
        };
        let falling =
            order.level.clone().or_else(|| order::conserved_total(&changes, self.layout, low.len()));
        let mut frame = Frame::new(low, high, &order, Vec::from_iter(falling.map(ceiling)))?;
        frame.omits_endings = self.omits_endings;
        Some(frame)
    }

    fn goes(&self, Heading(word, sign): Heading) -> bool {
        self.changes.keys().any(|signs| signs[word] == sign)
    }

    fn include(&mut self, key: &[i64]) {
        self.is_hopeless |=
            key.len() != self.reached.low.len() || key.iter().any(|word| word.unsigned_abs() > MOST_WORD);
        for (word, &value) in key.iter().enumerate().filter(|_| !self.is_hopeless) {
            for heading @ Heading(_, sign) in [Heading(word, -1), Heading(word, 1)] {
                if self.outposts.get(&heading).is_none_or(|outpost| sign * value > sign * outpost[word]) {
                    self.outposts.insert(heading, key.to_vec());
                }
            }
            self.reached.low[word] = self.reached.low[word].min(value);
            self.reached.high[word] = self.reached.high[word].max(value);
        }
    }

    /// Takes in the moves from a key, and gives where they lead.
    fn explore(&mut self, key: &[i64], generator: &mut Generator, meter: &mut Meter) -> Result<Vec<Key>> {
        let keys = successors(key, generator, meter)?;
        if !keys.is_empty() {
            self.in_play.iter_mut().zip(key).for_each(|(most, word)| *most = *word.max(most));
        }
        for next in &keys {
            self.include(next);
            if self.is_hopeless {
                return Ok(Vec::new());
            }
            let change = Vec::from_iter(next.iter().zip(key).map(|(new, old)| new - old));
            // A move to the same position leaves just that one blind.
            if next != key {
                let alike =
                    self.changes.entry(change.iter().map(|word| word.signum()).collect()).or_default();
                if alike.len() < CHANGES_PER_PATTERN && !alike.contains(&change) {
                    alike.push(change);
                }
            }
        }
        Ok(keys)
    }

    /// Pushes each word that can grow, from the starts and from the outposts. A pile that shrinks is taken to reach 0.
    fn push_out(&mut self, starts: &[Key], generator: &mut Generator, meter: &mut Meter) -> Result<()> {
        let mut pushed: BTreeMap<Heading, Vec<Key>> = BTreeMap::new();
        for _ in 0..PASSES {
            let before = self.reached.clone();
            let words = self.layout.memories..before.low.len();
            for heading in words.flat_map(|word| [Heading(word, 1), Heading(word, -1)]) {
                let is_to_zero = heading.1 < 0 && heading.0 >= self.layout.piles;
                let bases =
                    starts.iter().chain(self.outposts.values()).filter(|_| !is_to_zero && self.goes(heading));
                for base in Vec::from_iter(bases.cloned()) {
                    let done = pushed.entry(heading).or_default();
                    if !self.is_hopeless && !done.contains(&base) {
                        self.push(&base, heading, done.len() > 1, generator, meter)?;
                        done.push(base);
                    }
                }
            }
            if self.reached == before {
                break;
            }
        }
        Ok(())
    }

    /// Repeats the shortest and the longest move from `base` that goes this way. If `must_gain`, a line is
    /// followed only if it gets as far as the box does already.
    fn push(
        &mut self,
        base: &[i64],
        heading @ Heading(word, sign): Heading,
        must_gain: bool,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<()> {
        let keys = self.explore(base, generator, meter)?;
        let gain = |key: &&Key| sign * (key[word] - base[word]);
        let onward = || keys.iter().filter(|key| gain(key) > 0);
        // Other memories are more often set than added to.
        let step_to = |key: &Key| {
            Vec::from_iter((0..key.len()).map(|other| {
                i64::from(other == word || other >= self.layout.piles) * (key[other] - base[other])
            }))
        };
        let mut steps = Vec::from_iter(
            onward().min_by_key(gain).into_iter().chain(onward().max_by_key(gain)).map(step_to),
        );
        steps.dedup();
        for step in &steps {
            let least = if must_gain { (self.reached.face(heading) - base[word]) / step[word] } else { 0 };
            let line = Line { base, step, heading };
            match line.last_onward(least, FAR / step[word].abs(), generator, meter)? {
                Reach::Ends(key) => drop(self.explore(&key, generator, meter)?),
                Reach::Endless => self.is_hopeless = true,
                Reach::Short => {}
            }
        }
        // The word alone may go further than with the others, and by smaller steps. That counts if it ends soon.
        let step = Vec::from_iter((0..base.len()).map(|other| i64::from(other == word) * sign));
        let distance = sign * (self.reached.face(heading) - base[word]);
        if !steps.is_empty() && !steps.contains(&step) && !self.is_hopeless {
            let (line, least) = (Line { base, step: &step, heading }, if must_gain { distance } else { 0 });
            if let Reach::Ends(key) = line.last_onward(least, 4 * distance, generator, meter)? {
                self.explore(&key, generator, meter)?;
            }
        }
        Ok(())
    }
}

/// The two far corners of a box first, then others and some inner points, with either player to move.
fn openings(
    piles: &Region,
    rng: &mut fastrand::Rng,
    generator: &mut Generator,
    meter: &mut Meter,
) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    for place in 0..WALKS {
        let pick = |(&low, &high): (&i64, &i64)| match place {
            0 => high,
            1 => low,
            _ if place % 3 == 0 => [low, high][usize::from(rng.bool())],
            _ => rng.i64(low..=high),
        };
        let (mut key, turn) = (Vec::new(), [Player::First, Player::Second][place / 2 % 2]);
        match generator.open(piles.low.iter().zip(&piles.high).map(pick), turn, &mut key, meter) {
            Ok(()) => keys.push(key),
            Err(Fault::Input(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(keys)
}
