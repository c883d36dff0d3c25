//! Retrograde analysis of the positions nearest a root. It settles loops, and it finds every forced
//! win even where there are endlessly many positions, provided that the rules can't fail.

use pilewise_budget::{Lease, Meter, Stop};
use pilewise_rules::{Fault, Outcome, Result};

use super::keys::Node;
use super::memo::Values;
use super::space::Space;
use crate::machine::Generator;
use crate::valuation::Timed;

const NO_LINK: u32 = u32::MAX;

struct Place {
    node: Node,
    depth: u32,
    /// Its moves not yet known to be bad; 0 once it is settled.
    waiting: u32,
    /// The last of the links from its predecessors.
    link: u32,
}

struct Link {
    from: u32,
    before: u32,
}

#[derive(Clone, Copy)]
struct Settled {
    place: u32,
    moves: u32,
    outcome: Outcome,
}

pub(super) enum Survey {
    Settled,
    /// More positions must be seen.
    Short,
    /// All were seen, and the root depends on one with a number over the limit.
    Failed(Fault),
}

/// The positions in breadth-first order, with the moves between them reversed.
struct Region {
    places: Vec<Place>,
    links: Vec<Link>,
    ends: Vec<Settled>,
    /// The depth of the nearest position whose moves are not known.
    horizon: Option<u32>,
    is_cut_short: bool,
    fault: Option<Fault>,
    lease: Lease,
}

/// Looks at about `moves` moves from `root` outwards, and keeps every value that they prove.
pub(super) fn survey<V: Timed>(
    root: Node,
    moves: u64,
    values: &mut Values<V>,
    space: &mut Space,
    generator: &mut Generator,
    meter: &mut Meter,
) -> Result<Survey> {
    let mut region = Region {
        places: Vec::new(),
        links: Vec::new(),
        ends: Vec::new(),
        horizon: None,
        is_cut_short: false,
        fault: None,
        lease: meter.budget().lease(0)?,
    };
    region.place(root, 0, values)?;
    region.explore(moves, values, space, generator, meter)?;
    values.cover(space.len())?;
    if region.is_cut_short && generator.may_fail() {
        return Ok(Survey::Short);
    }
    region.settle(values, meter)?;
    Ok(match region.fault {
        _ if values.known(root).is_some() => Survey::Settled,
        Some(fault) if !region.is_cut_short => Survey::Failed(fault),
        // The length can't be proved least, however far the search goes.
        Some(fault) if V::COUNTS_MOVES && region.places[0].waiting == 0 => Survey::Failed(fault),
        _ => Survey::Short,
    })
}

impl Region {
    fn place<V: Timed>(&mut self, node: Node, depth: u32, values: &mut Values<V>) -> Result<usize, Stop> {
        let hint = values.place_hint(node)?;
        // Hints from earlier surveys are never cleared, so each is checked.
        if self.places.get(*hint as usize).is_none_or(|place| place.node != node) {
            self.lease.make_room(&mut self.places, 1)?;
            *hint = self.places.len() as u32;
            self.places.push(Place { node, depth, waiting: u32::MAX, link: NO_LINK });
        }
        Ok(*hint as usize)
    }

    fn explore<V: Timed>(
        &mut self,
        moves: u64,
        values: &mut Values<V>,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<()> {
        let mut index = 0;
        while let Some(&Place { node, depth, .. }) = self.places.get(index) {
            let (place, first_link) = (index as u32, self.links.len());
            index += 1;
            meter.tick(4)?;
            let expanded = match values.known(node) {
                Some(value) => Ok(Some(value)),
                None if first_link as u64 > moves => {
                    self.is_cut_short = true;
                    self.horizon.get_or_insert(depth);
                    continue;
                }
                None => {
                    let link = |nodes: &[Node], _| {
                        let to = self.place(nodes[0], depth + 1, values)?;
                        self.lease.make_room(&mut self.links, 1)?;
                        let link = u32::try_from(self.links.len() + 1).map_err(|_| Stop::Memory)? - 1;
                        self.links.push(Link {
                            from: place,
                            before: std::mem::replace(&mut self.places[to].link, link),
                        });
                        Ok(true)
                    };
                    space.expand(node, generator, meter, link).map(|end| end.map(V::ended))
                }
            };
            match expanded {
                Ok(None) => self.places[index - 1].waiting = (self.links.len() - first_link) as u32,
                Ok(Some(value)) => {
                    let (outcome, moves) = V::timing(value);
                    self.places[index - 1].waiting = 0;
                    self.lease.make_room(&mut self.ends, 1)?;
                    self.ends.push(Settled { place, moves, outcome });
                }
                Err(fault @ Fault::Input(_)) if !generator.may_fail() => {
                    self.fault.get_or_insert(fault);
                    self.horizon.get_or_insert(depth);
                }
                Err(fault) => return Err(fault),
            }
            if index % (1 << 16) == 0 {
                meter.budget().report("positions searched", space.len() as u64, None);
            }
        }
        Ok(())
    }

    /// Works back from the ends, the quickest first, so a win takes its shortest way and a loss its longest.
    fn settle<V: Timed>(&mut self, values: &mut Values<V>, meter: &mut Meter) -> Result<()> {
        let mut ends = std::mem::take(&mut self.ends);
        ends.sort_unstable_by_key(|end| end.moves);
        let (mut ends, mut queue, mut done) = (ends.into_iter().peekable(), Vec::<Settled>::new(), 0);
        loop {
            let queued = queue.get(done).copied();
            let end = ends.next_if(|end| queued.is_none_or(|queued| end.moves <= queued.moves));
            let Some(Settled { place, moves, outcome }) = end.or(queued) else { break };
            done += usize::from(end.is_none());
            meter.tick(4)?;
            let Place { node, depth, mut link, .. } = self.places[place as usize];
            // A shorter play would lie wholly inside the horizon, and so would have been found.
            if !V::COUNTS_MOVES
                || end.is_some()
                || self.horizon.is_none_or(|horizon| depth + moves <= horizon)
            {
                values.set(node, V::timed(outcome, moves));
            }
            while link != NO_LINK && outcome != Outcome::Draw {
                meter.tick(4)?;
                let Link { from, before } = self.links[link as usize];
                link = before;
                let (waiting, wins) =
                    (&mut self.places[from as usize].waiting, V::IS_SOLO || outcome == Outcome::Lose);
                if *waiting == 0 {
                    continue;
                }
                *waiting = if wins { 0 } else { *waiting - 1 };
                if *waiting == 0 {
                    self.lease.make_room(&mut queue, 1)?;
                    let outcome = if wins { Outcome::Win } else { Outcome::Lose };
                    queue.push(Settled { place: from, moves: moves + 1, outcome });
                }
            }
        }
        if self.horizon.is_none() {
            for place in self.places.iter().filter(|place| place.waiting > 0) {
                meter.tick(2)?;
                values.set(place.node, V::timed(Outcome::Draw, 0));
            }
        }
        Ok(())
    }
}
