//! What stays the same throughout a search for the fewest chains.

use super::captures::Prey;
use super::entry::{Entry, Word};
use super::images::Images;
use super::level::Buckets;
use super::regions::{Packer, RegionSet, Regions};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Board, Group, Hole, Jump, Position, Puzzle, Symmetry};
use crate::limits::Limits;
use crate::pagoda::Pool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    /// From the goal, undoing jumps.
    Backwards,
}

impl Direction {
    pub fn opposite(self) -> Self {
        match self {
            Self::Forwards => Self::Backwards,
            Self::Backwards => Self::Forwards,
        }
    }

    /// Where the peg of `jump` is before the search makes or undoes it.
    #[inline(always)]
    pub fn head(self, jump: Jump) -> Hole {
        self.opposite().tail(jump)
    }

    /// And where it is afterwards.
    #[inline(always)]
    pub fn tail(self, jump: Jump) -> Hole {
        match self {
            Self::Forwards => jump.to,
            Self::Backwards => jump.from,
        }
    }

    /// The chains of `entry` that are sure to *begin* on its own side of the position.
    #[inline(always)]
    pub fn counted<W: Word>(self, entry: &Entry<W>) -> u8 {
        entry.chains - u8::from(self == Self::Backwards && entry.hinge.is_some())
    }
}

/// A type of pegs, and how many of them the two ends of the game have.
struct Hunt {
    prey: Prey,
    at_start: usize,
    most_at_end: usize,
}

/// The holes of a jump, worked out once.
struct Pattern {
    flips: u128,
    takes: u128,
}

pub struct Terrain<'a> {
    pub board: &'a Board,
    pub regions: Regions,
    /// The jumps in a win.
    pub length: usize,
    pub cpu: Cpu,
    pub limits: &'a Limits,
    start: [Position; 1],
    /// Empty if they are too many to list.
    ends: Vec<Position>,
    /// The symmetries that keep the start and the ends.
    group: Group,
    images: Images,
    full_at_start: RegionSet,
    /// The regions that must be opened after any time that they are full.
    to_be_opened: RegionSet,
    hunts: Vec<Hunt>,
    /// By direction and hole, the jumps whose head it is.
    onward: [Vec<Vec<Pattern>>; 2],
}

impl<'a> Terrain<'a> {
    pub fn new(puzzle: &'a Puzzle, limits: &'a Limits) -> Result<Self> {
        let board = puzzle.board();
        let regions = Regions::new(board);
        let ends = puzzle.ends().unwrap_or_default();
        // A last peg in a corner has landed there, so that corner was open too.
        let to_be_opened = match (puzzle.pegs_at_end(), &ends[..]) {
            (1, _) => RegionSet::MAX,
            (_, []) => 0,
            (_, ends) => !ends.iter().fold(0, |full, &end| full | regions.full(end)),
        };
        let keeps = |symmetry: &Symmetry| {
            symmetry.keeps(puzzle.start())
                && ends.iter().all(|&end| puzzle.is_won(symmetry.of(end)))
        };
        let onward = |direction: Direction| {
            let jumps = || board.jumps().iter().copied();
            let from = |hole| {
                jumps()
                    .filter(|&jump| direction.head(jump) == hole)
                    .map(|jump| Pattern {
                        flips: jump.flips(),
                        takes: jump.takes(),
                    })
                    .collect()
            };
            board.holes().map(from).collect()
        };
        let hunt = |prey: Prey| Hunt {
            at_start: prey.count(puzzle.start()),
            most_at_end: ends
                .iter()
                .map(|&end| prey.count(end))
                .max()
                .unwrap_or(puzzle.pegs_at_end()),
            prey,
        };
        let group = board.group().subgroup(keeps);
        Ok(Self {
            hunts: Prey::all(board, &regions).into_iter().map(hunt).collect(),
            board,
            length: puzzle.start().pegs() - puzzle.pegs_at_end(),
            cpu: Cpu::chosen()?,
            limits,
            start: [puzzle.start()],
            images: Images::new(board, &group),
            group,
            full_at_start: regions.full(puzzle.start()),
            to_be_opened,
            onward: [Direction::Forwards, Direction::Backwards].map(onward),
            regions,
            ends,
        })
    }

    /// Where a search in this `direction` begins.
    pub fn origins(&self, direction: Direction) -> &[Position] {
        match direction {
            Direction::Forwards => &self.start,
            Direction::Backwards => &self.ends,
        }
    }

    /// A pool for a search in this `direction`, of positions [`Self::as_played`].
    pub fn pool(&self, direction: Direction) -> Pool {
        let played = |&position: &Position| self.as_played(direction, position);
        let origin = self
            .origins(direction)
            .first()
            .map_or(Position::EMPTY, played);
        let targets = self.origins(direction.opposite()).iter().map(played);
        Pool::new(self.board, origin, targets.collect())
    }

    /// The position whose legal moves are the jumps that the search can make or undo.
    #[inline(always)]
    pub fn as_played(&self, direction: Direction, position: Position) -> Position {
        match direction {
            Direction::Forwards => position,
            Direction::Backwards => self.board.complement(position),
        }
    }

    /// Where a search in this `direction` comes to from `parent`, if it makes or undoes the
    /// board's jump with this `index`.
    #[inline(always)]
    pub fn child<W: Word>(
        &self,
        direction: Direction,
        parent: &Entry<W>,
        index: usize,
    ) -> Entry<W> {
        let lines = self.board.lines();
        let jump = lines.jumps[index];
        let position = W::fitted(lines.after_jump(index, parent.position()));
        let goes_on = parent.hinge == Some(direction.head(jump));
        let tail = direction.tail(jump);
        let played = self.as_played(direction, position);
        let hinge = self.can_go_on::<W>(direction, played, tail).then_some(tail);
        Entry::new(position, parent.chains + u8::from(!goes_on), hinge)
    }

    /// Whether the chain of the peg in `hole` can go on, in a position that is `played`.
    #[inline(always)]
    fn can_go_on<W: Word>(&self, direction: Direction, played: Position, hole: Hole) -> bool {
        let jumps = self.onward[direction as usize][hole.index()].iter();
        let word = |bits| W::of(Position::from_bits(bits));
        let allows = |jump: &Pattern| word(played.bits() & jump.flips) == word(jump.takes);
        jumps.fold(false, |any, jump| any | allows(jump))
    }

    /// The regions in which a chain must begin beyond `entry`, for a search in this `direction`.
    #[inline(always)]
    pub fn to_open<W: Word>(&self, direction: Direction, entry: &Entry<W>) -> RegionSet {
        let full = self.regions.full(entry.at_rest());
        match direction {
            Direction::Forwards => full & self.to_be_opened,
            Direction::Backwards => self.full_at_start & !full,
        }
    }

    /// The fewest chains that must begin beyond `entry`, for a search in this `direction`. The entry
    /// is of the search that goes `entry_direction`.
    #[inline(always)]
    pub fn still_needed<W: Word>(
        &self,
        direction: Direction,
        entry: &Entry<W>,
        entry_direction: Direction,
        packer: &mut Packer<'_>,
    ) -> u8 {
        let regions = self.to_open(direction, entry);
        let for_captures = self.needed_for_captures(direction, entry, entry_direction, regions);
        packer.most(regions).max(for_captures)
    }

    /// The part of [`Self::still_needed`] that comes from the types of pegs.
    #[inline(always)]
    pub fn needed_for_captures<W: Word>(
        &self,
        direction: Direction,
        entry: &Entry<W>,
        entry_direction: Direction,
        regions: RegionSet,
    ) -> u8 {
        // What a chain goes on to take belongs to the side where it began.
        let hunter = entry
            .hinge
            .filter(|_| entry_direction == Direction::Forwards);
        let mut needed = 0;
        for Hunt {
            prey,
            at_start,
            most_at_end,
        } in &self.hunts
        {
            let left = prey
                .count(entry.position())
                .saturating_sub(prey.within_reach(hunter));
            let to_take = match direction {
                Direction::Forwards => left.saturating_sub(*most_at_end),
                Direction::Backwards => at_start.saturating_sub(left),
            };
            let openings = (regions & prey.aside).count_ones() as u8;
            needed = needed.max(prey.chains_to_take(to_take) + openings);
        }
        needed
    }

    /// A symmetry that takes `position` to its least image, which stands for all of them.
    pub fn towards_least(&self, position: Position) -> &Symmetry {
        &self.group.members()[self.group.towards_least(position).symmetry]
    }

    /// Adds the least image of `entry`. If its position is symmetric, that has several hinges.
    #[inline(always)]
    pub fn add_least_image<W: Word>(
        &self,
        entry: Entry<W>,
        buckets: &mut Buckets<W>,
    ) -> Result<()> {
        let (least, hinges) = self.images.least(&entry);
        let mut hinges = hinges.holes();
        let with = |hinge| Entry::new(least, entry.chains, hinge);
        buckets.push(with(hinges.next()), self.limits)?;
        for hinge in hinges {
            buckets.push(with(Some(hinge)), self.limits)?;
        }
        Ok(())
    }
}
