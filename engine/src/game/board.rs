//! A board of any shape: its holes, its jumps and its geometry.

use std::sync::Arc;

use super::lattice::{Cell, hole_at};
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
    lattice: Lattice,
    /// The cell of each hole: in reading order, from row 0 and column 0.
    cells: Vec<Cell>,
    neighbours: Vec<Position>,
    lines: Lines,
    group: Group,
    /// Every difference that jumps could make to a position; see `class`.
    span_of_lines: Span,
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

        let lines = find_lines(lattice, &cells);
        let mut span_of_lines = Span::default();
        for line in &lines {
            span_of_lines.insert(line.flips());
        }
        let shape = Shape {
            name: name.to_string(),
            lattice,
            neighbours: find_neighbours(lattice, &cells),
            lines: Lines::new(cells.len(), &lines),
            group: Group::of_cells(lattice, &cells),
            span_of_lines,
            cells,
        };
        Ok(Self {
            shape: Arc::new(shape),
        })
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
    /// right, down to the left. On each line the jump towards the later hole comes first, and its
    /// opposite next. [`Self::moves`] and the greeting of an `external` policy keep this order too.
    ///
    /// ```
    /// # let board = peglab_engine::Board::named("triangle")?;
    /// assert_eq!(board.jumps().len(), 36);
    /// assert_eq!(board.jumps()[0].to_string(), "1->4");
    /// assert_eq!(board.jumps()[1].to_string(), "4->1");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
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
    pub fn neighbours(&self, hole: Hole) -> Position {
        self.shape.neighbours[hole.index()]
    }

    /// The rotations and reflections that map the board onto itself, the identity first.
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
    pub fn size(&self) -> usize {
        self.shape.cells.len()
    }

    #[doc(hidden)]
    pub fn lattice(&self) -> Lattice {
        self.shape.lattice
    }

    #[doc(hidden)]
    pub fn lines(&self) -> &Lines {
        &self.shape.lines
    }

    /// The row of `hole` on its lattice, from 0 at the top.
    #[doc(hidden)]
    pub fn row(&self, hole: Hole) -> i32 {
        self.cell(hole).row
    }

    /// The column of `hole` on its lattice, from 0 at the left.
    pub(crate) fn column(&self, hole: Hole) -> i32 {
        self.cell(hole).column
    }

    /// Where `hole` stands on paper, in half steps to the right.
    pub(crate) fn across(&self, hole: Hole) -> i32 {
        self.lattice().across(self.cell(hole))
    }

    /// How far right and how far down a picture has `hole`, with neighbours one step apart.
    #[doc(hidden)]
    pub fn centre_on_paper(&self, hole: Hole) -> (f64, f64) {
        let row_height = match self.lattice() {
            // The height of an equilateral triangle.
            Lattice::Triangular => 3.0_f64.sqrt() / 2.0,
            Lattice::Square | Lattice::Diagonal => 1.0,
        };
        let right = f64::from(self.across(hole)) / 2.0;
        let down = f64::from(self.row(hole)) * row_height;
        (right, down)
    }

    pub(super) fn cell(&self, hole: Hole) -> Cell {
        self.shape.cells[hole.index()]
    }

    /// Whether `other` has the same holes on the same lattice, whatever its name.
    #[doc(hidden)]
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.lattice() == other.lattice() && self.shape.cells == other.shape.cells
    }

    /// A peg in every hole.
    pub(crate) fn full(&self) -> Position {
        Position::first_holes(self.size())
    }

    /// Pegs where `position` has none.
    #[doc(hidden)]
    pub fn complement(&self, position: Position) -> Position {
        self.full().without(position)
    }

    /// A number that is the same for all positions of one game.
    pub(crate) fn class(&self, position: Position) -> u128 {
        self.shape.span_of_lines.reduce(position.bits())
    }

    /// The holes that have every neighbour of their lattice.
    pub(crate) fn interior(&self) -> Position {
        let directions = self.lattice().steps().count();
        self.holes()
            .filter(|&hole| self.neighbours(hole).pegs() == directions)
            .collect()
    }

    /// The holes that cannot be jumped over.
    pub(crate) fn corners(&self) -> Position {
        let middles = self.jumps().iter().map(|jump| jump.over).collect();
        self.complement(middles)
    }

    /// The holes that are neither corner nor interior.
    pub(crate) fn edges(&self) -> Position {
        self.complement(self.corners().union(self.interior()))
    }

    /// The hole at the centre of gravity, if there is one.
    #[doc(hidden)]
    pub fn centre(&self) -> Option<Hole> {
        self.holes()
            .find(|&hole| self.squared_distance(hole, self.full()) == 0.0)
    }

    /// The square of the distance, in steps, from `hole` to the centre of gravity of `holes`.
    pub(crate) fn squared_distance(&self, hole: Hole, holes: Position) -> f64 {
        // Summing first and dividing last keeps all but one step in whole numbers.
        let cell = self.cell(hole);
        let mut total_offset = Cell::new(0, 0);
        for other in holes.holes() {
            total_offset = total_offset + (cell - self.cell(other));
        }
        self.lattice().squared_length(total_offset) as f64 / holes.pegs().pow(2) as f64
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
                lines.push(Jump { from, over, to });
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
