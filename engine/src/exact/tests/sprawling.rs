//! Problems with few pegs on large boards. On a small board every hole is inner, so that a level is
//! one block and no route ever changes block or applies a symmetry.

use crate::exact::walk::Walk;
use crate::game::{Board, Hole, Jump, Lattice, Position, Problem};
use crate::limits::Limits;
use crate::policy::Dice;

const CASES: u64 = 120;

/// Calls `check` with many such problems, and asserts that they are as hard as they are meant to be.
pub fn for_each_problem(mut check: impl FnMut(&Problem)) {
    let mut with_many_blocks = 0;
    let mut with_mirrored_routes = 0;
    let mut winnable_with_many_blocks = 0;
    for case in 0..CASES {
        let is_winnable = case % 2 == 0;
        let problem = problem(&mut Dice::new(0, case), is_winnable);
        check(&problem);

        let reach = Reach::of(&problem);
        with_many_blocks += u64::from(reach.has_many_blocks);
        with_mirrored_routes += u64::from(reach.has_mirrored_route);
        winnable_with_many_blocks += u64::from(is_winnable && reach.has_many_blocks);
    }
    assert!(with_many_blocks >= CASES / 2, "{with_many_blocks}");
    assert!(with_mirrored_routes >= CASES / 10, "{with_mirrored_routes}");
    assert!(
        winnable_with_many_blocks >= CASES / 4,
        "{winnable_with_many_blocks}"
    );
}

/// A start that can be won, or else one that has a symmetry of its board.
fn problem(dice: &mut Dice, is_winnable: bool) -> Problem {
    let board = board(dice);
    let holes: Vec<Hole> = board.holes().collect();
    let last_peg = holes[dice.below(holes.len())];
    let start = if is_winnable {
        unplay(&board, last_peg, 6, dice)
    } else {
        let half = unplay(&board, last_peg, 2, dice);
        let symmetries = board.symmetries();
        let mirrors: Vec<_> = symmetries[1..]
            .iter()
            .filter(|symmetry| symmetry.of(symmetry.of(half)) == half)
            .collect();
        half.union(mirrors[dice.below(mirrors.len())].of(half))
    };
    let goal = [None, None, Some(last_peg)][dice.below(3)];
    Problem::new(board, start, goal).unwrap()
}

/// A built-in board, or a rectangle on any lattice. Each has a symmetry that is its own inverse.
fn board(dice: &mut Dice) -> Board {
    const NAMES: [&str; 3] = ["english", "french", "triangle8"];
    if dice.below(2) == 0 {
        return Board::named(NAMES[dice.below(NAMES.len())]).unwrap();
    }
    let lattice = Lattice::ALL[dice.below(Lattice::ALL.len())];
    let rows = 6 + dice.below(3) as i32;
    let columns = 6 + dice.below(3) as i32;
    let cells = (0..rows * columns).map(|cell| (cell / columns, cell % columns));
    Board::new("rectangle", lattice, cells).unwrap()
}

/// A position from which up to so many moves leave one peg, in `last_peg`.
fn unplay(board: &Board, last_peg: Hole, moves: usize, dice: &mut Dice) -> Position {
    let mut position = Position::only(last_peg);
    for _ in 0..moves {
        // The jumps that can be undone are those that the empty holes could make.
        let undoable: Vec<Jump> = board.moves(board.complement(position)).collect();
        if let Some(&jump) = undoable.get(dice.below(undoable.len())) {
            position = position.after(jump);
        }
    }
    position
}

/// Which parts of the engine the tablebase's walk of a problem uses.
#[derive(Default)]
struct Reach {
    has_many_blocks: bool,
    has_mirrored_route: bool,
}

impl Reach {
    fn of(problem: &Problem) -> Self {
        let limits = Limits::default();
        let walk = Walk::new(problem, &limits, |symmetry| problem.goal_has(symmetry)).unwrap();
        let mut reach = Self::default();
        let mut level = walk.first_level(()).unwrap();
        while !level.is_empty() {
            let blocks: usize = level.pages.iter().map(|page| page.blocks.len()).sum();
            reach.has_many_blocks |= blocks > 1;
            for task in walk.legal_moves(&level).unwrap().routes.tasks() {
                for route in task {
                    reach.has_mirrored_route |= route.inner_map(&walk.layout).is_some();
                }
            }
            level = walk.step_copying(&level, 0).unwrap();
        }
        reach
    }
}
