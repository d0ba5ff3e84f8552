//! The search from one end of a game, level by level.

use rayon::prelude::*;

use super::level::{Buckets, Entry, Level};
use super::regions::Packer;
use super::terrain::{Direction, Terrain};
use crate::error::Result;
use crate::game::{Hole, Jump, Position};
use crate::pagoda::Pool;

/// Parents between two looks at whether to stop.
const PARENTS_AT_ONCE: usize = 1 << 10;
/// A level is shared out in so many tasks for each thread.
const TASKS_PER_THREAD: usize = 4;

pub struct Side<'a> {
    terrain: &'a Terrain<'a>,
    direction: Direction,
    /// By the number of jumps from its end.
    levels: Vec<Level>,
}

impl<'a> Side<'a> {
    pub fn new(terrain: &'a Terrain<'a>, direction: Direction) -> Result<Self> {
        let mut buckets = Buckets::for_children_of(0);
        for &position in terrain.origins(direction) {
            let entry = Entry {
                position,
                chains: 0,
                hinge: None,
            };
            terrain.add_least_image(entry, &mut buckets)?;
        }
        Ok(Self {
            terrain,
            direction,
            levels: vec![Level::gather(vec![buckets], terrain.limits)?],
        })
    }

    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn frontier(&self) -> &Level {
        &self.levels[self.depth()]
    }

    /// Adds a level, of the entries whose chains and lower bound come to `most_chains` at most.
    pub fn step(&mut self, most_chains: u8, pool: &mut Pool) -> Result<()> {
        let Terrain { cpu, limits, .. } = *self.terrain;
        let parents = self.frontier().entries();
        let nth = |place: u64| {
            self.terrain
                .as_played(self.direction, parents[place as usize].position)
        };
        pool.learn(parents.len() as u64, nth, limits)?;

        let tasks = TASKS_PER_THREAD * rayon::current_num_threads();
        let expand = |own: &[Entry]| {
            let mut packer = Packer::new(&self.terrain.regions);
            let mut buckets = Buckets::for_children_of(parents.len());
            for some in own.chunks(PARENTS_AT_ONCE) {
                limits.progress.check_running()?;
                cpu.run(
                    #[inline(always)]
                    || self.expand(some, most_chains, pool, &mut packer, &mut buckets),
                )?;
            }
            Ok(buckets)
        };
        let per_task = parents.len().div_ceil(tasks).max(PARENTS_AT_ONCE);
        let children = parents
            .par_chunks(per_task)
            .map(expand)
            .collect::<Result<_>>()?;
        self.levels.push(Level::gather(children, limits)?);
        Ok(())
    }

    #[inline(always)]
    fn expand(
        &self,
        parents: &[Entry],
        most_chains: u8,
        pool: &Pool,
        packer: &mut Packer<'_>,
        children: &mut Buckets,
    ) -> Result<()> {
        let Self {
            terrain, direction, ..
        } = *self;
        let is_last = self.depth() + 1 == terrain.length;
        for parent in parents {
            let played = terrain.as_played(direction, parent.position);
            for jump in terrain.board.moves(played) {
                let after = played.after(jump);
                let goes_on = parent.hinge == Some(direction.head(jump));
                let tail = direction.tail(jump);
                let child = Entry {
                    position: { parent.position }.after(jump),
                    chains: parent.chains + u8::from(!goes_on),
                    hinge: terrain.can_go_on(direction, after, tail).then_some(tail),
                };
                let bound = if is_last {
                    child.chains
                } else {
                    direction.counted(&child)
                        + terrain.still_needed(direction, &child, direction, packer)
                };
                if bound <= most_chains && pool.allows(after) {
                    terrain.add_least_image(child, children)?;
                }
            }
        }
        Ok(())
    }

    /// Whether every way through the frontier has more than a `surplus` of chains on this side of it,
    /// beyond those that the other side's lower bound allows for.
    pub fn has_more_than(&self, surplus: u8) -> bool {
        let Self {
            terrain, direction, ..
        } = *self;
        let has_more = |some: &[Entry]| {
            let mut packer = Packer::new(&terrain.regions);
            some.iter().all(|entry| {
                let allowed_for =
                    terrain.still_needed(direction.opposite(), entry, direction, &mut packer);
                direction.counted(entry) > allowed_for + surplus
            })
        };
        let entries = self.frontier().entries();
        !entries.is_empty() && entries.par_chunks(16 * PARENTS_AT_ONCE).all(has_more)
    }

    /// Keeps only so many entries of the frontier: those of the least `cost`, which is also told
    /// their chains and lower bound together.
    pub fn narrow(&mut self, width: usize, cost: impl Fn(&Entry, u8) -> i32 + Sync) -> Result<()> {
        let Self {
            terrain, direction, ..
        } = *self;
        let cost = |packer: &mut Packer<'_>, entry: &Entry| {
            let still_needed = terrain.still_needed(direction, entry, direction, packer);
            cost(entry, direction.counted(entry) + still_needed)
        };
        let entries = self
            .frontier()
            .entries()
            .par_iter()
            .with_min_len(16 * PARENTS_AT_ONCE);
        let costs: Vec<i32> = entries
            .map_init(|| Packer::new(&terrain.regions), cost)
            .collect();
        let depth = self.depth();
        self.levels[depth].narrow(width, &costs, terrain.limits)
    }

    /// The jumps from an `entry` of the frontier back to this side's end.
    pub fn trace_back(&self, mut entry: Entry) -> Vec<Jump> {
        let mut jumps = Vec::new();
        for level in self.levels[..self.depth()].iter().rev() {
            let with_parent = |&jump: &Jump| Some((jump, self.parent_by(jump, &entry, level)?));
            let found = self.terrain.board.jumps().iter().find_map(with_parent);
            let (jump, parent) = found.expect("every entry has a parent");
            jumps.push(jump);
            entry = parent;
        }
        jumps
    }

    /// The entry of `level` that leads by `jump` to `child`, with no more chains than that has.
    fn parent_by(&self, jump: Jump, child: &Entry, level: &Level) -> Option<Entry> {
        let position: Position = { child.position }.after(jump);
        let played = self.terrain.as_played(self.direction, position);
        let tail = self.direction.tail(jump);
        let has_other_hinge = child.hinge.is_some_and(|hinge| hinge != tail);
        if !played.allows(jump) || has_other_hinge {
            return None;
        }
        let symmetry = self.terrain.towards_least(position);
        let head = self.direction.head(jump);
        let stored = level.entries_of(symmetry.of(position));
        let chains = stored.first()?.chains;
        let goes_on = stored
            .iter()
            .any(|entry| entry.hinge == Some(symmetry.of_hole(head)));
        let hinge: Option<Hole> = goes_on.then_some(head);
        (chains + u8::from(!goes_on) <= child.chains).then_some(Entry {
            position,
            chains,
            hinge,
        })
    }
}
