//! Purges, in the manner of Conway's packages.
//!
//! A purge is a short run of moves whose only net effect is to remove pegs: every hole that was
//! empty before it is empty after it. No shorter start of the run is itself a purge.
//!
//! This one takes three pegs in a column, and leaves the peg that it borrows where it was:
//!
//! ```text
//! o o .      . . o      . o o      o . .
//!   o    ->    o    ->    .    ->    .
//!   o          o          .          .
//! ```

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Arrangement, Places};
use crate::error::Result;
use crate::game::{Board, Jump, Position};
use crate::limits::{Charged, Limits};

/// A move empties two holes, so it can undo no more than this many that a run has filled.
const EMPTIED_BY_A_MOVE: usize = 2;
/// The moves in the longest purge that can be asked for.
pub const MOST_PURGE_MOVES: usize = 4;

/// What a run of moves needs and what it does, whatever the rest of the board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pattern {
    /// The holes that any of the moves uses.
    touched: Position,
    /// Those of them that hold pegs before the run.
    before: Position,
    /// Those that hold pegs after it.
    after: Position,
}

impl Pattern {
    const OF_NO_MOVES: Self = Self {
        touched: Position::EMPTY,
        before: Position::EMPTY,
        after: Position::EMPTY,
    };

    /// The pattern of this run and then `jump`, if some position allows that.
    #[inline]
    fn then(self, jump: Jump) -> Option<Self> {
        let emptied = Position::only(jump.from).union(Position::only(jump.over));
        let landing = Position::only(jump.to);
        let used = emptied.union(landing);
        // Holes that the run has touched must suit the jump. Others can be whatever it needs.
        if self.after.intersection(used) != emptied.intersection(self.touched) {
            return None;
        }
        Some(Self {
            touched: self.touched.union(used),
            before: self.before.union(emptied.without(self.touched)),
            after: self.after.without(emptied).union(landing),
        })
    }

    /// Whether the run can be played from `position`.
    fn fits(self, position: Position) -> bool {
        position.intersection(self.touched) == self.before
    }

    /// What a position must hold for the run to be played.
    fn needs(self) -> Arrangement {
        Arrangement {
            pegs: self.before,
            empty: self.touched.without(self.before),
        }
    }

    /// The holes that were empty before the run, and are not after it. A purge has none.
    fn filled(self) -> Position {
        self.after.without(self.before)
    }

    /// The holes that held pegs before the run, and do not after it.
    fn cleared(self) -> Position {
        self.before.without(self.after)
    }
}

/// One move or more, one after another. A dense board has millions, so they are kept small.
#[derive(Clone, Copy)]
pub struct Sequence {
    /// Those past `length` mean nothing.
    jumps: [Jump; MOST_PURGE_MOVES],
    length: u8,
    pattern: Pattern,
}

impl Sequence {
    fn of(jump: Jump) -> Self {
        let pattern = Pattern::OF_NO_MOVES.then(jump);
        Self {
            jumps: [jump; MOST_PURGE_MOVES],
            length: 1,
            pattern: pattern.expect("some position allows any one jump"),
        }
    }

    /// These moves and then `jump`, if some position allows that.
    #[inline]
    fn then(mut self, jump: Jump) -> Option<Self> {
        self.pattern = self.pattern.then(jump)?;
        self.jumps[usize::from(self.length)] = jump;
        self.length += 1;
        Some(self)
    }

    pub fn moves(&self) -> &[Jump] {
        &self.jumps[..usize::from(self.length)]
    }
}

type Sequences = Charged<Vec<Sequence>>;

/// All purges of a board, up to some length. They are found when they are first needed.
pub struct Purges {
    board: Board,
    longest: usize,
    /// In the order of the board's jumps.
    by_first_jump: OnceLock<Vec<Sequences>>,
    places: OnceLock<Places>,
}

impl fmt::Debug for Purges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "purges of up to {} moves", self.longest)
    }
}

/// They are compared only within one board.
impl PartialEq for Purges {
    fn eq(&self, other: &Self) -> bool {
        self.longest == other.longest
    }
}

impl Purges {
    pub fn new(board: &Board, longest: usize) -> Self {
        Self {
            board: board.clone(),
            longest,
            by_first_jump: OnceLock::new(),
            places: OnceLock::new(),
        }
    }

    /// Finds the purges within `limits`, unless they are known.
    pub fn prepare(&self, limits: &Limits) -> Result<()> {
        if self.by_first_jump.get().is_none() {
            let found = self.find(limits)?;
            self.by_first_jump.get_or_init(|| found);
        }
        Ok(())
    }

    /// A place for each set of pegs that a purge removes, found within `limits` unless it is known.
    pub fn places(&self, limits: &Limits) -> Result<&Places> {
        if let Some(places) = self.places.get() {
            return Ok(places);
        }
        self.prepare(limits)?;
        let mut patterns = Charged::<Vec<Pattern>>::default();
        for purges in self.by_first_jump() {
            patterns.make_room(purges.len(), limits)?;
            patterns.extend(purges.iter().map(|purge| purge.pattern));
        }
        patterns.sort_unstable_by_key(|pattern| pattern.cleared());
        let mut places = Places::default();
        for alike in patterns.chunk_by(|one, other| one.cleared() == other.cleared()) {
            limits.progress.check_running()?;
            places.push(
                alike.iter().map(|pattern| pattern.needs()).collect(),
                limits,
            )?;
        }
        Ok(self.places.get_or_init(|| places))
    }

    /// The purges that begin with each jump, shortest first. Of runs of one length with the same
    /// pattern, only the first is kept.
    fn find(&self, limits: &Limits) -> Result<Vec<Sequences>> {
        let jumps = &self.board.lines().jumps;
        let mut by_first_jump: FxHashMap<Jump, Sequences> = FxHashMap::default();
        let mut unfinished = Sequences::default();
        unfinished.make_room(jumps.len(), limits)?;
        unfinished.extend(jumps.iter().copied().map(Sequence::of));
        for moves_left in (0..self.longest - 1).rev() {
            let mut seen = Charged::<FxHashSet<Pattern>>::default();
            for run in std::mem::take(&mut unfinished).iter() {
                limits.progress.check_running()?;
                seen.make_room(jumps.len(), limits)?;
                for longer in jumps.iter().filter_map(|&jump| run.then(jump)) {
                    let filled = longer.pattern.filled().pegs();
                    let can_finish = filled <= EMPTIED_BY_A_MOVE * moves_left;
                    if !(can_finish && seen.insert(longer.pattern)) {
                        continue;
                    }
                    let list = match filled {
                        0 => by_first_jump.entry(longer.jumps[0]).or_default(),
                        _ => &mut unfinished,
                    };
                    list.make_room(1, limits)?;
                    list.push(longer);
                }
            }
        }
        let of_jump = |jump| by_first_jump.remove(jump).unwrap_or_default();
        Ok(jumps.iter().map(of_jump).collect())
    }

    fn by_first_jump(&self) -> &[Sequences] {
        // Only a caller that skips `prepare` comes here first.
        let find = || self.find(Limits::none()).expect("nothing limits it");
        self.by_first_jump.get_or_init(find)
    }

    /// One purge for each set of pegs that can be removed from `position`.
    pub fn available(&self, board: &Board, position: Position) -> Vec<&Sequence> {
        let by_first_jump = self.by_first_jump();
        let mut available: Vec<&Sequence> = Vec::new();
        for index in board.lines().legal(position) {
            for purge in by_first_jump[index].iter() {
                let is_alike =
                    |other: &&Sequence| other.pattern.cleared() == purge.pattern.cleared();
                if purge.pattern.fits(position) && !available.iter().any(is_alike) {
                    available.push(purge);
                }
            }
        }
        available
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Problem, parse_policy};

    #[test]
    fn purges_are_found_within_the_budget_of_memory() {
        let drawing = format!(".ooooooo\n{}", "oooooooo\n".repeat(7));
        let (board, start) = Board::from_drawing("dense", "diagonal", &drawing).unwrap();
        let dense = Problem::new(board, start, None).unwrap();
        let triangle = Problem::parse("triangle", "1", "any").unwrap();
        let limits = Limits::default().with_memory(2 << 20);
        for text in [
            "packages(moves, 4)",
            "softmax(-purges)",
            "lookahead(1, purges)",
        ] {
            let prepare = |problem| parse_policy(text, problem)?.prepare(problem, &limits);
            let error = prepare(&dense).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{text}");
            prepare(&triangle).unwrap();
        }
    }

    #[test]
    fn conways_three_purge_is_found() {
        let (board, position) = Board::from_drawing("l", "square", "oo.\n o\n o").unwrap();
        let purges = Purges::new(&board, 3);
        let removed: Vec<_> = purges
            .available(&board, position)
            .iter()
            .map(|purge| purge.pattern.cleared().to_string())
            .collect();
        assert_eq!(removed, ["2, 4, 5"]);
        assert!(
            Purges::new(&board, 2)
                .available(&board, position)
                .is_empty()
        );
    }

    #[test]
    fn every_purge_is_legal_and_only_removes_pegs() {
        let board = Board::named("english").unwrap();
        let purges = Purges::new(&board, 4);
        assert!(purges.by_first_jump().iter().any(|list| !list.is_empty()));
        for purge in purges.by_first_jump().iter().flat_map(|list| list.iter()) {
            let mut position = purge.pattern.before;
            for &jump in purge.moves() {
                assert!(position.allows(jump));
                position = position.after(jump);
            }
            assert_eq!(position, purge.pattern.after);
            assert!(position.without(purge.pattern.before).is_empty());
        }
    }
}
