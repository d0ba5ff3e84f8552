//! How a jump changes `moves`, `isolated` and `pairs`.

use crate::game::{Board, Jump, Position, WORDS};

/// A feature whose change depends on the pegs around the jump. Arrays of three are in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Moves,
    Isolated,
    Pairs,
}

impl Count {
    pub const ALL: [Self; 3] = [Self::Moves, Self::Isolated, Self::Pairs];
}

/// The holes whose pegs a jump can isolate, or give a neighbour.
///
/// ```text
///     1 1 +
///   1 o o . +      the jump goes to the right
///     1 1 +
/// ```
///
/// A peg at a 1 is isolated afterwards if it has one neighbour now, and one at a + is not, though
/// it may be now. The peg that lands is isolated if its only neighbour is the one that it takes.
/// Without a lattice, the hole that it leaves may be its neighbour too.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The holes that lose one neighbour, and gain none.
    pub losing_one: Position,
    /// Those that lose two, as they can on a lattice with diagonals.
    pub losing_two: Position,
    /// Those that gain a neighbour, and lose none.
    pub gaining: Position,
    /// Whether the jump's two ends are neighbours.
    pub do_ends_touch: bool,
}

impl Surroundings {
    pub fn of_each_jump(board: &Board) -> Vec<Self> {
        let jumps = board.jumps().iter();
        jumps.map(|&jump| Self::of(board, jump)).collect()
    }

    #[inline]
    pub fn of(board: &Board, jump: Jump) -> Self {
        let own_holes: Position = [jump.from, jump.over, jump.to].into_iter().collect();
        let beside = |hole| board.neighbours(hole).without(own_holes);
        let losing = beside(jump.from).union(beside(jump.over));
        let losing_two = beside(jump.from).intersection(beside(jump.over));
        Self {
            losing_one: losing.without(losing_two).without(beside(jump.to)),
            losing_two: losing_two.without(beside(jump.to)),
            gaining: beside(jump.to).without(losing),
            do_ends_touch: board.neighbours(jump.to).has_peg(jump.from),
        }
    }
}

/// The holes of one position, by how many pegs are next to them.
#[derive(Clone, Copy)]
pub struct Company {
    position: Position,
    /// The holes with at least one peg next to them, two, and three.
    at_least: [Position; 3],
}

impl Company {
    pub const UNKNOWN: Self = Self {
        position: Position::EMPTY,
        at_least: [Position::EMPTY; 3],
    };

    #[inline(always)]
    pub fn of(board: &Board, position: Position) -> Self {
        let [mut one, mut two, mut three] = [Position::EMPTY; 3];
        for hole in position.holes() {
            let neighbours = board.neighbours(hole);
            three = three.union(two.intersection(neighbours));
            two = two.union(one.intersection(neighbours));
            one = one.union(neighbours);
        }
        let at_least = [one, two, three];
        Self { position, at_least }
    }

    /// The value of `isolated` before any jump.
    #[inline(always)]
    pub fn isolated(&self) -> i32 {
        self.position.without(self.at_least[0]).pegs() as i32
    }

    /// How a legal `jump`, with its `surroundings`, changes `isolated`.
    #[inline(always)]
    pub fn change_of_isolated(&self, jump: Jump, surroundings: &Surroundings) -> i32 {
        let [one, two, three] = self.at_least;
        let pegs_in = |holes: Position| holes.intersection(self.position).pegs() as i32;
        let by_one = surroundings.losing_one.without(two);
        let by_two = surroundings.losing_two.without(three);
        let with_company = if surroundings.do_ends_touch {
            three
        } else {
            two
        };
        let lands_alone = !with_company.has_peg(jump.to);
        pegs_in(by_one.union(by_two)) + i32::from(lands_alone)
            - pegs_in(surroundings.gaining.without(one))
    }
}

/// How a legal `jump` changes `pairs`. Two of the pairs that are counted here do not change it:
/// the jumping peg and the taken one are counted twice, and the landing hole meets no taken peg.
#[inline(always)]
pub fn change_of_pairs(board: &Board, position: Position, jump: Jump) -> i32 {
    let pegs_beside = |hole| board.neighbours(hole).intersection(position).pegs() as i32;
    let do_ends_touch = board.neighbours(jump.to).has_peg(jump.from);
    let gained = pegs_beside(jump.to) - i32::from(do_ends_touch);
    gained - pegs_beside(jump.from) - pegs_beside(jump.over)
}

/// For each count, a bound on how far one jump can change it, up or down.
pub fn largest_changes(board: &Board, surroundings: &[Surroundings]) -> [i32; 3] {
    let mut moves = 0;
    for line in 0..board.lines().count() {
        let effect = board.lines().effect::<WORDS>(line);
        let touched = effect.iter().map(|word| word.middles | word.ends);
        moves = moves.max(touched.map(u64::count_ones).sum::<u32>() as usize);
    }
    let mut isolated = 0;
    let mut pairs = 0;
    for (jump, around) in board.jumps().iter().zip(surroundings) {
        let losing = around.losing_one.union(around.losing_two);
        isolated = isolated.max(losing.pegs() + 1).max(around.gaining.pegs());
        let neighbours = |hole| board.neighbours(hole).pegs();
        pairs = pairs.max(neighbours(jump.from) + neighbours(jump.over));
    }
    [moves, isolated, pairs].map(|bound| bound as i32)
}
