//! The positions after so many moves, with their weights: joining them and thinning them.

use std::hint::black_box;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Jump, Position, Problem};
use crate::limits::{Charged, Limits};
use crate::policy::{Dice, State};

/// Positions between two looks at whether to stop.
pub const BETWEEN_CHECKS: usize = 1 << 14;
/// The search for a threshold ends once a round leaves this share of it.
const STEADY_THRESHOLD: f64 = 0.98;
const FREE_SLOT: u32 = u32::MAX;
const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A position, with as much of the last move as the policy needs.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    /// Not within a [`State`], whose padding would make a node half as large again.
    pub last_move: Option<Jump>,
    /// The chance of coming here or to an image of here, or the number of ways.
    pub weight: f64,
}

impl Node {
    #[inline(always)]
    pub fn new(state: State, weight: f64) -> Self {
        Self {
            position: state.position,
            last_move: state.last_move,
            weight,
        }
    }

    #[inline(always)]
    pub fn state(&self) -> State {
        State {
            position: self.position,
            last_move: self.last_move,
        }
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let landing = self.last_move.map_or(0, |last| last.to.index() as u64 + 1);
        let word = self.position.digest() ^ landing.wrapping_mul(SCRAMBLER);
        let product = u128::from(word) * u128::from(SCRAMBLER);
        (product >> 64) as u32 ^ (product >> 32) as u32
    }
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
    /// The bits above an index are those of its node's hash, so a probe seldom reads another node.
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
        let is_won = |node: &&Node| problem.is_won(node.position);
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
            let (slot, tag) = self.slot_of(&self.nodes[index]);
            self.slots[slot] = tag | index as u32;
        }
        Ok(())
    }

    /// Fetches what adding these `nodes` will read. One by one, each would wait for the memory.
    pub fn warm_up(&self, nodes: &[Node]) {
        let first_slot = |node: &Node| self.slots[(node.hash() & self.mask()) as usize];
        black_box(nodes.iter().map(first_slot).fold(0, u32::wrapping_add));
    }

    /// The bits of a slot that hold an index.
    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    /// Adds the weight of `node` to its state, and returns the index of that.
    #[inline(always)]
    pub fn add(&mut self, node: &Node) -> u32 {
        let (slot, tag) = self.slot_of(node);
        if self.slots[slot] == FREE_SLOT {
            self.slots[slot] = tag | self.len() as u32;
            self.nodes.push(*node);
        } else {
            self.nodes[(self.slots[slot] ^ tag) as usize].weight += node.weight;
        }
        self.slots[slot] ^ tag
    }

    /// The slot that holds the state of `node`, or else the free one where it belongs; and the
    /// bits of its hash that go with it.
    #[inline(always)]
    fn slot_of(&self, node: &Node) -> (usize, u32) {
        let mask = self.mask();
        let tag = node.hash() & !mask;
        let mut slot = node.hash() & mask;
        loop {
            let held = self.slots[slot as usize];
            let is_own = || self.nodes[(held & mask) as usize].state() == node.state();
            if held == FREE_SLOT || (held & !mask == tag && is_own()) {
                return (slot as usize, tag);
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
