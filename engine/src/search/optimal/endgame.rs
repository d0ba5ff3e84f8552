//! The best outcome of one position, by trying its moves depth first.
//!
//! Position class tells the least outcome that could be hoped for: from the centre of the French
//! board that is two pegs. A position's other moves are not tried once one of them reaches it. So
//! every outcome that is found is exact, and can be kept.

use super::cache::Cache;
use crate::error::Result;
use crate::exact::WIN;
use crate::game::{ByteMap, Contact, Hole, LINES_PER_WORD, Lines, Position, Problem, WORDS, bits};
use crate::limits::Limits;

/// With so many pegs or fewer, a search takes about as long as looking the moves up in a tablebase.
const FEW_PEGS: usize = 9;
/// With fewer pegs than this, it takes less time than a look in the cache.
const FEWEST_CACHED: usize = 4;
/// The positions that are searched between two looks at the limits.
const POSITIONS_PER_LOOK: u64 = 1 << 12;
/// Searches of few pegs gain nothing from more slots than the processor's own cache holds.
const SLOTS_FOR_FEW_PEGS: u64 = 1 << 16;

/// What the searches on one board, for one goal, have in common.
pub struct Endgames {
    problem: Problem,
    /// By line, the holes that a jump along it flips.
    flips: Vec<u128>,
    classes: ByteMap<u128>,
    /// The class of the start, and the least outcome that it allows.
    class: u128,
    floor: usize,
}

/// What one thread keeps from search to search.
pub struct Notes {
    cache: Cache,
    searched: u64,
    /// Those of the positions that were met in searches of more than a few pegs.
    pub costly: u64,
}

impl Notes {
    pub fn new() -> Self {
        Self {
            cache: Cache::new(),
            searched: 0,
            costly: 0,
        }
    }
}

impl Endgames {
    pub fn new(problem: &Problem) -> Self {
        let board = problem.board();
        let class = board.class(problem.start());
        let class_of_peg = |index| board.class(Position::only(Hole::at(index)));
        let lone_pegs = board.holes().map(Position::only);
        let endings = lone_pegs.filter(|&last| board.class(last) == class);
        let lines = board.lines().jumps.iter().step_by(2);
        Self {
            problem: problem.clone(),
            flips: lines.map(|jump| jump.flips()).collect(),
            classes: ByteMap::new(board.size(), class_of_peg),
            class,
            floor: endings.map(|last| problem.outcome(last)).min().unwrap_or(2),
        }
    }

    /// The best outcome from `position`.
    pub fn best(&self, position: Position, notes: &mut Notes, limits: &Limits) -> Result<usize> {
        if let Some(outcome) = notes.cache.get(position) {
            return Ok(outcome);
        }
        let has_class_of_start = self.classes.get(position.bits()) == self.class;
        let lines = self.problem.board().lines();
        let mut search = Search {
            endgames: self,
            lines,
            floor: if has_class_of_start { self.floor } else { WIN },
            is_costly: position.pegs() > FEW_PEGS,
            notes,
            limits,
            stop: Ok(()),
        };
        let outcome = match lines.words::<WORDS>() {
            1 => search.begin::<1>(position),
            2 | 3 => search.begin::<3>(position),
            _ => search.begin::<WORDS>(position),
        };
        search.stop.map(|()| outcome)
    }
}

struct Search<'a> {
    endgames: &'a Endgames,
    lines: &'a Lines,
    /// No position of this search has a lower outcome.
    floor: usize,
    is_costly: bool,
    notes: &'a mut Notes,
    limits: &'a Limits,
    /// Once this is an error, every position gives the floor, so that the search ends at once.
    stop: Result<()>,
}

impl Search<'_> {
    fn begin<const W: usize>(&mut self, position: Position) -> usize {
        self.best(
            position,
            position.pegs(),
            &self.lines.contacts::<W>(position),
        )
    }

    /// The best outcome from `position`, which has so many `pegs` and these `contacts`.
    #[inline(always)]
    fn best<const W: usize>(
        &mut self,
        position: Position,
        pegs: usize,
        contacts: &[Contact; W],
    ) -> usize {
        if pegs == 1 {
            return self.endgames.problem.outcome(position);
        }
        let words = &contacts[..self.lines.words::<W>()];
        if words.iter().all(|contact| contact.legal() == 0) {
            return pegs;
        }
        if pegs >= FEWEST_CACHED
            && let Some(outcome) = self.notes.cache.get(position)
        {
            return outcome;
        }
        self.best_of_children(position, pegs, contacts)
    }

    fn best_of_children<const W: usize>(
        &mut self,
        position: Position,
        pegs: usize,
        contacts: &[Contact; W],
    ) -> usize {
        self.notes.searched += 1;
        self.notes.costly += u64::from(self.is_costly);
        if self.notes.searched.is_multiple_of(POSITIONS_PER_LOOK) && !self.goes_on() {
            return self.floor;
        }
        let mut best = pegs;
        'moves: for (word, contact) in contacts[..self.lines.words::<W>()].iter().enumerate() {
            for bit in bits(contact.legal()) {
                let line = LINES_PER_WORD * word + bit;
                let child = Position::from_bits(position.bits() ^ self.endgames.flips[line]);
                let mut after = *contacts;
                for (contact, &effect) in after.iter_mut().zip(self.lines.effect::<W>(line)) {
                    *contact = *contact ^ effect;
                }
                best = best.min(self.best(child, pegs - 1, &after));
                if best == self.floor {
                    break 'moves;
                }
            }
        }
        if pegs >= FEWEST_CACHED && self.stop.is_ok() {
            self.notes.cache.set(position, best);
        }
        best
    }

    /// Looks at the limits, and gives the cache room for the work so far.
    #[cold]
    fn goes_on(&mut self) -> bool {
        let notes = &mut *self.notes;
        let slots = notes.searched.min(SLOTS_FOR_FEW_PEGS).max(notes.costly);
        notes.cache.grow(slots, self.limits);
        self.stop = self.limits.progress.check_running();
        self.stop.is_ok()
    }
}
