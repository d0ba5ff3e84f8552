//! A board of any shape: its holes, its jumps and its symmetries.

use std::sync::Arc;

use super::lattice::{Cell, hole_at};
use super::listed::{Listed, Listing, Network, Symmetries};
use super::steps::Steps;
use super::{Group, Hole, Jump, Lattice, Lines, Position, Span, Symmetry};
use crate::bounds;
use crate::error::{Error, Result};
use crate::input::quote;

/// A board of up to 128 holes. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Board {
    shape: Arc<Shape>,
}

#[derive(Debug)]
struct Shape {
    name: String,
    geometry: Geometry,
    neighbours: Vec<Position>,
    steps: Steps,
    lines: Lines,
    group: Group,
    /// Every difference that jumps could make to a position; see `class`.
    span_of_lines: Span,
}

#[derive(Debug)]
pub(super) enum Geometry {
    Grid {
        lattice: Lattice,
        /// The cell of each hole: in reading order, from row 0 and column 0.
        cells: Vec<Cell>,
    },
    Listed(Listed),
}

impl Board {
    #[doc(hidden)]
    pub fn new(
        name: &str,
        lattice: Lattice,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Result<Self> {
        let cells = cells.into_iter().map(Into::into);
        let mut cells: Vec<Cell> = cells.take(bounds::HOLES + 1).collect();
        if cells.is_empty() || cells.len() > bounds::HOLES {
            let count = if cells.is_empty() { "no" } else { "too many" };
            let message = format!("the board {} has {count} holes", quote(name));
            let fix = format!("a board has from 1 to {} holes", bounds::HOLES);
            return Err(Error::input(message).help(fix));
        }
        cells.sort_unstable();
        move_to_top_left(&mut cells);

        let network = Network {
            neighbours: find_neighbours(lattice, &cells),
            lines: find_lines(lattice, &cells),
        };
        let steps = Steps::new(&network.neighbours);
        let group = Group::of_cells(lattice, &cells);
        let geometry = Geometry::Grid { lattice, cells };
        Ok(Self::assemble(name, network, steps, group, geometry))
    }

    /// A board without a lattice, on which any three holes in a row of a line allow a jump, either
    /// way. Holes are numbered from 1, and a ring repeats its first two holes at its end. `places`
    /// say how far right and how far down each hole is drawn.
    ///
    /// ```
    /// let ring = peglab_engine::Board::from_lines("ring", &[vec![1, 2, 3, 4, 5, 1, 2]], None)?;
    /// assert_eq!((ring.holes().len(), ring.jumps().len()), (5, 10));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn from_lines(
        name: &str,
        lines: &[Vec<usize>],
        places: Option<&[[f64; 2]]>,
    ) -> Result<Self> {
        Self::from_listing(name, Listing::Lines(lines.to_vec()), places)
    }

    /// A graph, on which a peg jumps along any two edges that meet. The rest is as in
    /// [`Self::from_lines`].
    ///
    /// ```
    /// let star = peglab_engine::Board::from_edges("star", &[[1, 2], [1, 3], [1, 4]], None)?;
    /// assert_eq!((star.jumps().len(), star.symmetries().len()), (6, 6));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn from_edges(
        name: &str,
        edges: &[[usize; 2]],
        places: Option<&[[f64; 2]]>,
    ) -> Result<Self> {
        Self::from_listing(name, Listing::Edges(edges.to_vec()), places)
    }

    #[doc(hidden)]
    pub fn from_listing(name: &str, listing: Listing, places: Option<&[[f64; 2]]>) -> Result<Self> {
        let network = listing.network()?;
        let steps = Steps::new(&network.neighbours);
        let symmetries = Symmetries::find(&network.lines, &steps);
        let group = Group::of_permutations(symmetries.group);
        let geometry = Geometry::Listed(Listed::new(listing, places, symmetries.orbits)?);
        Ok(Self::assemble(name, network, steps, group, geometry))
    }

    fn assemble(
        name: &str,
        network: Network,
        steps: Steps,
        group: Group,
        geometry: Geometry,
    ) -> Self {
        let Network { neighbours, lines } = network;
        let mut span_of_lines = Span::default();
        for line in &lines {
            span_of_lines.insert(line.flips());
        }
        let shape = Shape {
            name: name.to_string(),
            geometry,
            lines: Lines::new(neighbours.len(), &lines),
            neighbours,
            steps,
            group,
            span_of_lines,
        };
        Self {
            shape: Arc::new(shape),
        }
    }

    /// The board's name, as the CSV files give it.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// assert_eq!(peglab::Board::named("European")?.name(), "french");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn name(&self) -> &str {
        &self.shape.name
    }

    /// All holes, in reading order.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// assert_eq!(peglab::Board::named("english")?.holes().len(), 33);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn holes(&self) -> impl ExactSizeIterator<Item = Hole> + use<> {
        (0..self.size()).map(Hole::at)
    }

    /// Every jump that some position allows, in an order that never changes.
    ///
    /// Jumps go by the hole jumped over, then by axis: along the row, down the column, down to the
    /// right, down to the left. Without a lattice, the earlier end and then the later one take the
    /// place of the axis. On each line the jump towards the later hole comes first, and its
    /// opposite next. [`Self::moves`] and the greeting of an `external` policy keep this order too.
    ///
    /// ```
    /// # let board = peglab_engine::Board::named("triangle")?;
    /// assert_eq!(board.jumps().len(), 36);
    /// assert_eq!(board.jumps()[0].to_string(), "1->4");
    /// assert_eq!(board.jumps()[1].to_string(), "4->1");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn jumps(&self) -> &[Jump] {
        &self.lines().jumps
    }

    /// The index of `jump` in [`Self::jumps`], or `None` if this board has no such jump.
    pub(crate) fn jump_index(&self, jump: Jump) -> Option<usize> {
        self.jumps().iter().position(|&own| own == jump)
    }

    /// The legal moves in `position`, in the fixed order that policies see them in.
    ///
    /// ```
    /// # let problem = peglab_engine::Problem::parse("triangle", "1", "any")?;
    /// # let board = problem.board();
    /// let moves: Vec<_> = board.moves(problem.start()).map(|jump| jump.to_string()).collect();
    /// assert_eq!(moves, ["4->1", "6->1"]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn moves(&self, position: Position) -> impl Iterator<Item = Jump> {
        self.lines()
            .legal(position)
            .map(|index| self.lines().jumps[index])
    }

    /// The number of legal moves in `position`.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// assert_eq!(board.count_moves(position), 1);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn count_moves(&self, position: Position) -> usize {
        self.lines().count_legal(position)
    }

    /// The position after `jump`. Unlike [`Position::after`], this checks the move.
    ///
    /// # Errors
    /// If the move is illegal, or if the jump or the position does not fit this board.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// let jump = board.jumps()[0];
    /// let next = board.after(position, jump)?;
    /// assert_eq!(next.to_string(), "3, 4");
    ///
    /// let error = board.after(next, jump).unwrap_err();
    /// assert!(error.to_string().contains("hole 1 has no peg to move"));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn after(&self, position: Position, jump: Jump) -> Result<Position> {
        let name = self.name();
        if self.jump_index(jump).is_none() {
            let message = format!("{name} has no jump {jump} over hole {}", jump.over);
            return Err(
                Error::input(message).help("take the jump from this board's `moves` or `jumps`")
            );
        }
        if let Some(hole) = position.without(self.full()).holes().next() {
            let message = format!("the position has a peg in hole {hole}, which {name} lacks");
            return Err(Error::input(message).help("give a position of this board"));
        }
        if let Some(reason) = position.why_illegal(jump) {
            let message = format!("the move {jump} is illegal: {reason}");
            let fix = format!("the pegs are in {position}; choose one of the board's `moves`");
            return Err(Error::input(message).help(fix));
        }
        Ok(position.after(jump))
    }

    /// The holes one step from `hole`, as a position with pegs in them.
    ///
    /// ```
    /// # let board = peglab_engine::Board::named("triangle")?;
    /// assert_eq!(board.neighbours(board.hole("1")?).to_string(), "2, 3");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn neighbours(&self, hole: Hole) -> Position {
        self.shape.neighbours[hole.index()]
    }

    /// The rotations and reflections that map the board onto itself, the identity first. Without a
    /// lattice, the ways to renumber the holes that keep all lines and neighbours; if those are
    /// very many, a subgroup of them.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// assert_eq!(peglab::Board::named("english")?.symmetries().len(), 8);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn symmetries(&self) -> &[Symmetry] {
        self.group().members()
    }

    pub(crate) fn group(&self) -> &Group {
        &self.shape.group
    }

    /// The number of holes.
    #[doc(hidden)]
    #[inline]
    pub fn size(&self) -> usize {
        self.shape.neighbours.len()
    }

    pub(super) fn geometry(&self) -> &Geometry {
        &self.shape.geometry
    }

    /// The steps between every two holes.
    pub(crate) fn steps(&self) -> &Steps {
        &self.shape.steps
    }

    #[doc(hidden)]
    #[inline]
    pub fn lines(&self) -> &Lines {
        &self.shape.lines
    }

    /// A peg in every hole.
    #[inline]
    pub(crate) fn full(&self) -> Position {
        Position::first_holes(self.size())
    }

    /// Pegs where `position` has none.
    #[doc(hidden)]
    #[inline]
    pub fn complement(&self, position: Position) -> Position {
        self.full().without(position)
    }

    /// A number that is the same for all positions of one game.
    pub(crate) fn class(&self, position: Position) -> u128 {
        self.shape.span_of_lines.reduce(position.bits())
    }
}

/// Shifts `cells` so that their first row and their first column are 0.
fn move_to_top_left(cells: &mut [Cell]) {
    let top = cells.iter().map(|cell| cell.row).min().unwrap_or(0);
    let left = cells.iter().map(|cell| cell.column).min().unwrap_or(0);
    for cell in cells {
        *cell = *cell - Cell::new(top, left);
    }
}

/// Each line of three holes, as its jump towards the later hole.
fn find_lines(lattice: Lattice, cells: &[Cell]) -> Vec<Jump> {
    let mut lines = Vec::new();
    for (index, &middle) in cells.iter().enumerate() {
        let over = Hole::at(index);
        for &axis in lattice.axes() {
            if let Some(from) = hole_at(cells, middle - axis)
                && let Some(to) = hole_at(cells, middle + axis)
            {
                lines.push(Jump::new(from, over, to));
            }
        }
    }
    lines
}

fn find_neighbours(lattice: Lattice, cells: &[Cell]) -> Vec<Position> {
    let mut neighbours = Vec::new();
    for &cell in cells {
        let beside = lattice
            .steps()
            .filter_map(|step| hole_at(cells, cell + step));
        neighbours.push(beside.collect());
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::ErrorKind;
    use crate::game::testing::{any_problem, naive_moves, seeded};
    use crate::game::{Board, Jump, Position};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn moves_are_those_of_a_naive_generator(problem in any_problem(8, 8)) {
            let board = problem.board();
            let position = problem.start();
            let mut moves: Vec<_> = board.moves(position).collect();
            moves.sort();
            prop_assert_eq!(board.count_moves(position), moves.len());
            prop_assert_eq!(moves, naive_moves(board, position));
        }

        #[test]
        fn the_checked_move_takes_just_the_legal_jumps_in_order(problem in any_problem(5, 5)) {
            let board = problem.board();
            let position = problem.start();
            let mut accepted = Vec::new();
            for (index, &jump) in board.jumps().iter().enumerate() {
                prop_assert_eq!(board.jump_index(jump), Some(index));
                if let Ok(after) = board.after(position, jump) {
                    prop_assert_eq!(after, position.after(jump));
                    accepted.push(jump);
                }
            }
            prop_assert_eq!(accepted, board.moves(position).collect::<Vec<_>>());
        }

        #[test]
        fn jumps_keep_the_class_and_symmetries_keep_the_moves(problem in any_problem(5, 5)) {
            let board = problem.board();
            let position = problem.start();
            for jump in board.moves(position) {
                let child = position.after(jump);
                prop_assert_eq!(board.class(child), board.class(position));
                for symmetry in board.symmetries() {
                    let image = symmetry.of(position);
                    let mut children = board.moves(image).map(|other| image.after(other));
                    prop_assert!(children.any(|other| other == symmetry.of(child)));
                }
            }
        }
    }

    #[test]
    fn the_order_of_moves_is_pinned() {
        let board = Board::named("triangle").unwrap();
        let start = board.complement(Position::only(board.hole("4").unwrap()));
        let moves: Vec<_> = board.moves(start).map(|jump| jump.to_string()).collect();
        assert_eq!(moves, ["1->4", "6->4", "11->4", "13->4"]);
    }

    #[test]
    fn the_order_of_jumps_is_pinned() {
        let cases = [
            ("triangular", "o\noo\nooo", "1->4 4->1 1->6 6->1 4->6 6->4"),
            (
                "diagonal",
                "ooo\nooo\nooo",
                "1->3 3->1 1->7 7->1 4->6 6->4 2->8 8->2 1->9 9->1 3->7 7->3 3->9 9->3 7->9 9->7",
            ),
        ];
        for (lattice, drawing, expected) in cases {
            let (board, _) = Board::from_drawing("b", lattice, drawing).unwrap();
            let jumps: Vec<String> = board.jumps().iter().map(Jump::to_string).collect();
            assert_eq!(jumps.join(" "), expected);
        }
    }

    #[test]
    fn the_checked_move_says_why_it_refuses() {
        let triangle = Board::named("triangle").unwrap();
        let english = Board::named("english").unwrap();
        let own = triangle.jumps()[0];
        let foreign = english.jumps()[0];
        let cases = [
            ("2", own, "1->4 is illegal: hole 1 has no peg to move"),
            ("1", own, "hole 2 has no peg to jump over"),
            ("1+2+4", own, "hole 4 is not empty"),
            ("1+2", foreign, "triangle5 has no jump 1->3 over hole 2"),
            ("1+2+33", own, "hole 33, which triangle5 lacks"),
        ];
        for (pegs, jump, expected) in cases {
            let error = triangle
                .after(english.hole_set(pegs).unwrap(), jump)
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Input);
            assert!(error.message().contains(expected), "{error}");
        }
    }
}
