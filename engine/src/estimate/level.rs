//! The positions after so many moves, with their weights: joining them and thinning them.

use std::hash::BuildHasher;
use std::hint::black_box;

use rustc_hash::FxBuildHasher;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Problem;
use crate::limits::{Charged, Limits};
use crate::policy::{Dice, State};

/// Positions between two looks at whether to stop.
pub const BETWEEN_CHECKS: usize = 1 << 14;
/// The search for a threshold ends once a round leaves this share of it.
const STEADY_THRESHOLD: f64 = 0.98;
const FREE_SLOT: u32 = u32::MAX;

/// A position, with as much of the last move as the policy needs.
#[derive(Clone, Copy)]
pub struct Node {
    pub state: State,
    /// The chance of coming here or to an image of here, or the number of ways.
    pub weight: f64,
}

/// A node that outlasts a thinning.
#[derive(Clone, Copy)]
pub struct Kept {
    pub index: u32,
    pub chance: f64,
}

/// Its nodes are in the order in which they were first reached, so no sum depends on a hash.
#[derive(Default)]
pub struct Level {
    pub pegs: usize,
    pub nodes: Charged<Vec<Node>>,
    /// A hash table of indices into `nodes`, with linear probing. It is at most half full.
    slots: Charged<Vec<u32>>,
}

impl Level {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether a move may still be made.
    pub fn goes_on(&self) -> bool {
        self.pegs > 1 && !self.nodes.is_empty()
    }

    /// The weight of the positions that are won.
    pub fn won(&self, problem: &Problem) -> f64 {
        let is_won = |node: &&Node| problem.is_won(node.state.position);
        let wins = self.nodes.iter().filter(is_won);
        wins.fold(0.0, |sum, node| sum + node.weight)
    }

    /// Empties the level for positions of so many `pegs`, and keeps its memory.
    pub fn begin(&mut self, pegs: usize) {
        self.pegs = pegs;
        self.nodes.clear();
        self.slots.fill(FREE_SLOT);
    }

    /// Makes sure that `more` nodes can be added.
    pub fn make_room(&mut self, more: usize, limits: &Limits) -> Result<()> {
        let needed = self.len() + more;
        if needed >= FREE_SLOT as usize / 2 {
            let message = "a level of this walk has too many positions";
            return Err(Error::new(ErrorKind::TooManyPositions, message).help("lower the width"));
        }
        self.nodes.make_room(more, limits)?;
        if 2 * needed <= self.slots.len() {
            return Ok(());
        }
        let size = (2 * needed).next_power_of_two();
        self.slots = Charged::default();
        self.slots.make_room(size, limits)?;
        self.slots.resize(size, FREE_SLOT);
        for index in 0..self.len() {
            if index % BETWEEN_CHECKS == 0 {
                limits.progress.check_running()?;
            }
            let slot = self.slot_of(self.nodes[index].state);
            self.slots[slot] = index as u32;
        }
        Ok(())
    }

    /// Fetches what adding these `states` will read. One by one, each would wait for the memory.
    pub fn warm_up(&self, states: &[State]) {
        let slots = states
            .iter()
            .map(|&state| self.slots[self.first_slot(state)]);
        black_box(slots.fold(0, u32::wrapping_add));
    }

    #[inline(always)]
    fn first_slot(&self, state: State) -> usize {
        FxBuildHasher.hash_one(state) as usize & (self.slots.len() - 1)
    }

    /// Adds the weight of `node` to its state, and returns the index of that.
    #[inline(always)]
    pub fn add(&mut self, node: Node) -> u32 {
        let slot = self.slot_of(node.state);
        let index = self.slots[slot];
        if index == FREE_SLOT {
            self.slots[slot] = self.len() as u32;
            self.nodes.push(node);
        } else {
            self.nodes[index as usize].weight += node.weight;
        }
        self.slots[slot]
    }

    /// The slot that holds `state`, or else the free one where it belongs.
    #[inline(always)]
    fn slot_of(&self, state: State) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = self.first_slot(state);
        loop {
            let index = self.slots[slot];
            if index == FREE_SLOT || self.nodes[index as usize].state == state {
                return slot;
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Chooses at most `width` nodes by systematic sampling: their chances are laid end to end, and
    /// those are kept that lie under the teeth of a comb. Nodes with the same forebears lie side by
    /// side, so each family gets its fair share.
    pub fn choose(
        &self,
        width: u64,
        merits: impl FnOnce() -> Result<Charged<Vec<f64>>>,
        dice: &mut Dice,
        limits: &Limits,
    ) -> Result<Charged<Vec<Kept>>> {
        let mut kept = Charged::<Vec<Kept>>::default();
        if self.len() as u64 <= width {
            kept.make_room(self.len(), limits)?;
            kept.extend((0..self.len() as u32).map(|index| Kept { index, chance: 1.0 }));
            return Ok(kept);
        }
        let merits = merits()?;
        let threshold = threshold(&merits, width, limits)?;

        // Rounding may let in one more.
        kept.make_room(width as usize + 1, limits)?;
        let mut since_tooth = dice.fraction();
        for (index, merit) in (0..).zip(merits.iter()) {
            let chance = (merit / threshold).min(1.0);
            since_tooth += chance;
            if since_tooth >= 1.0 {
                since_tooth -= 1.0;
                kept.push(Kept { index, chance });
            }
        }
        Ok(kept)
    }

    /// Drops all other nodes, and makes up for them. Nothing can be added afterwards.
    pub fn keep(&mut self, kept: &[Kept]) {
        for (place, kept) in kept.iter().enumerate() {
            self.nodes[place] = self.nodes[kept.index as usize];
            self.nodes[place].weight /= kept.chance;
        }
        self.nodes.truncate(kept.len());
    }
}

/// The merit from which a node is sure to be kept, such that the chances add up to `width` or a
/// little less. Each round shares out again what the sure nodes cannot use.
fn threshold(merits: &[f64], width: u64, limits: &Limits) -> Result<f64> {
    let mut threshold = f64::INFINITY;
    loop {
        limits.progress.check_running()?;
        let mut sure = 0;
        let mut rest = 0.0;
        for &merit in merits {
            let is_sure = merit >= threshold;
            sure += u64::from(is_sure);
            rest += if is_sure { 0.0 } else { merit };
        }
        // Only rounding can fill every place while other nodes wait, and they must keep a chance.
        if sure >= width {
            return Ok(threshold);
        }
        let lower = rest / (width - sure) as f64;
        if lower >= STEADY_THRESHOLD * threshold {
            return Ok(lower);
        }
        threshold = lower;
    }
}
