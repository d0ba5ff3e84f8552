//! The search from one end of a game, level by level.

use rayon::prelude::*;

use super::entry::{Entry, Word};
use super::level::{Buckets, Level};
use super::rank::Rank;
use super::regions::Packer;
use super::sieve::Sieve;
use super::terrain::{Direction, Terrain};
use crate::error::Result;
use crate::game::{Hole, Jump};
use crate::pagoda::Pool;

/// Parents between two looks at whether to stop.
const PARENTS_AT_ONCE: usize = 1 << 10;
/// A level is shared out in so many tasks for each thread.
const TASKS_PER_THREAD: usize = 4;
/// A beam makes so many children for each that it keeps, since many are the same.
const CHILDREN_PER_KEPT: usize = 3;

pub struct Side<'a, W: Word> {
    terrain: &'a Terrain<'a>,
    direction: Direction,
    /// By the number of jumps from its end.
    levels: Vec<Level<W>>,
}

impl<'a, W: Word> Side<'a, W> {
    pub fn new(terrain: &'a Terrain<'a>, direction: Direction) -> Result<Self> {
        let mut buckets = Buckets::for_children_of(0);
        for &position in terrain.origins(direction) {
            terrain.add_least_image(Entry::new(position, 0, None), &mut buckets)?;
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

    pub fn frontier(&self) -> &Level<W> {
        &self.levels[self.depth()]
    }

    /// Adds a level, of the entries whose chains and lower bound come to `most_chains` at most.
    pub fn step(&mut self, most_chains: u8, pool: &mut Pool) -> Result<()> {
        self.teach(pool)?;
        let Self {
            terrain, direction, ..
        } = *self;
        let lines = terrain.board.lines();
        let is_last = self.depth() + 1 == terrain.length;
        let level = self.next_level(
            || Packer::new(&terrain.regions),
            #[inline(always)]
            |packer, parent, children| {
                let played = terrain.as_played(direction, parent.position());
                for index in lines.legal(W::fitted(played)) {
                    let child = terrain.child(direction, parent, index);
                    let bound = if is_last {
                        child.chains
                    } else {
                        direction.counted(&child)
                            + terrain.still_needed(direction, &child, direction, packer)
                    };
                    if bound <= most_chains
                        && pool.allows(W::fitted(lines.after_jump(index, played)))
                    {
                        terrain.add_least_image(child, children)?;
                    }
                }
                Ok(())
            },
        )?;
        self.levels.push(level);
        Ok(())
    }

    /// As [`Self::step`], but keeps at most `width` entries: those that cost least by `rank`. The
    /// step must not be the last of the game.
    pub fn step_narrowly(
        &mut self,
        most_chains: u8,
        pool: &mut Pool,
        rank: &Rank<'_>,
        width: usize,
    ) -> Result<()> {
        self.teach(pool)?;
        let Self {
            terrain, direction, ..
        } = *self;
        let mut sieve = Sieve {
            terrain,
            direction,
            rank,
            pool,
            most_chains,
            most_cost: i32::MAX,
        };
        sieve.tighten(self.frontier().entries(), CHILDREN_PER_KEPT * width);
        let mut level = self.next_level(
            || (),
            #[inline(always)]
            |(), parent, children| {
                sieve.for_children(
                    parent,
                    #[inline(always)]
                    |child, _| terrain.add_least_image(child, children),
                )
            },
        )?;
        let mut costs = vec![0; level.entries().len()];
        let _memory = terrain.limits.reserve(size_of_val(&costs[..]))?;
        let entries = level.entries().par_chunks(PARENTS_AT_ONCE);
        let parts = entries.zip(costs.par_chunks_mut(PARENTS_AT_ONCE));
        parts.for_each(|(entries, costs)| sieve.write_costs(entries, costs));
        level.narrow(width, &costs, terrain.limits)?;
        self.levels.push(level);
        Ok(())
    }

    fn teach(&self, pool: &mut Pool) -> Result<()> {
        let parents = self.frontier().entries();
        let nth = |place: u64| {
            self.terrain
                .as_played(self.direction, parents[place as usize].position())
        };
        pool.learn(parents.len() as u64, nth, self.terrain.limits)
    }

    /// The children that `expand` adds for each entry of the frontier. Each task has its own `tool`.
    fn next_level<T>(
        &self,
        tool: impl Fn() -> T + Sync,
        expand: impl Fn(&mut T, &Entry<W>, &mut Buckets<W>) -> Result<()> + Sync,
    ) -> Result<Level<W>> {
        let Terrain { cpu, limits, .. } = *self.terrain;
        let parents = self.frontier().entries();
        let task = |own: &[Entry<W>]| {
            let mut tool = tool();
            let mut buckets = Buckets::for_children_of(parents.len());
            for some in own.chunks(PARENTS_AT_ONCE) {
                limits.progress.check_running()?;
                cpu.run(
                    #[inline(always)]
                    || -> Result<()> {
                        for parent in some {
                            expand(&mut tool, parent, &mut buckets)?;
                        }
                        Ok(())
                    },
                )?;
            }
            Ok(buckets)
        };
        let tasks = TASKS_PER_THREAD * rayon::current_num_threads();
        let per_task = parents.len().div_ceil(tasks).max(PARENTS_AT_ONCE);
        let children = parents.par_chunks(per_task).map(task);
        Level::gather(children.collect::<Result<_>>()?, limits)
    }

    /// Whether every way through the frontier has more than a `surplus` of chains on this side of it,
    /// beyond those that the other side's lower bound allows for.
    pub fn has_more_than(&self, surplus: u8) -> bool {
        let Self {
            terrain, direction, ..
        } = *self;
        let has_more = |some: &[Entry<W>]| {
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

    /// The jumps from an `entry` of the frontier back to this side's end.
    pub fn trace_back(&self, mut entry: Entry<W>) -> Vec<Jump> {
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
    fn parent_by(&self, jump: Jump, child: &Entry<W>, level: &Level<W>) -> Option<Entry<W>> {
        let position = child.position().after(jump);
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
        (chains + u8::from(!goes_on) <= child.chains).then_some(Entry::new(position, chains, hinge))
    }
}
