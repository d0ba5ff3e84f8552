//! `optimal` against the whole tablebase, and where it does not fit.

use std::time::Duration;

use proptest::prelude::*;

use super::endgame::{Endgames, Notes};
use super::*;
use crate::exact::Tablebase;
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Board, Jump};
use crate::{ErrorKind, explain, hint, odds, play, replay};

fn triangle(start: &str, goal: &str) -> Problem {
    Problem::parse("triangle", start, goal).unwrap()
}

fn prepared(problem: &Problem) -> Optimal {
    let optimal = Optimal::new(problem);
    optimal.prepare(problem, &Limits::default()).unwrap();
    optimal
}

fn weigh_start(optimal: &Optimal, problem: &Problem) -> Result<()> {
    let moves: Vec<Jump> = problem.board().moves(problem.start()).collect();
    let turn = Turn::new(problem, problem.start(), &moves);
    optimal.weigh(&turn, &mut vec![0.0; moves.len()])
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, fix: &str) {
    let error = result.err().expect("it must be refused");
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains(fix), "{error}");
}

#[test]
fn another_goal_or_board_is_refused_wherever_it_is_used() {
    const FIX: &str = "parse the policy again";
    let limits = Limits::default();
    let optimal = prepared(&triangle("1", "any"));
    for other in [
        triangle("1", "13"),
        Problem::parse("triangle4", "2", "any").unwrap(),
    ] {
        assert_refused(optimal.prepare(&other, &limits), FIX);
        assert_refused(weigh_start(&optimal, &other), FIX);
        assert_refused(odds(&other, &optimal, &limits), FIX);
        assert_refused(explain(&other, &optimal, &limits), FIX);
        assert_refused(hint(&other, Some(&optimal), &limits), FIX);
        assert_refused(play(&other, &optimal, 10, 0), FIX);
    }
}

#[test]
fn a_batch_is_refused_for_one_foreign_turn() {
    let own = triangle("1", "any");
    let other = triangle("1", "13");
    let moves: Vec<Jump> = own.board().moves(own.start()).collect();
    let turns = [&own, &other].map(|problem| Turn::new(problem, own.start(), &moves));
    let mut weights = vec![0.0; 2 * moves.len()];
    let result = prepared(&own).weigh_all(&turns, &mut weights);
    assert_refused(result, "parse the policy again");
}

#[test]
fn it_must_be_prepared_before_it_weighs() {
    let problem = triangle("1", "any");
    assert_refused(weigh_start(&Optimal::new(&problem), &problem), "`prepare`");
}

#[test]
fn it_plays_a_later_position_as_a_fresh_one_would() {
    let limits = Limits::default();
    let problem = triangle("1", "13");
    let position = replay(&problem, "6->1, 13->6").unwrap().end;
    // A board that was built apart, as a caller's would be.
    let board = triangle("1", "any").board().clone();
    let later = Problem::new(board, position, problem.goal()).unwrap();

    let expected = odds(&later, &Optimal::new(&later), &limits).unwrap();
    for optimal in [prepared(&problem), Optimal::new(&problem)] {
        assert_eq!(odds(&later, &optimal, &limits).unwrap(), expected);
    }
    for advice in hint(&problem, Some(&prepared(&problem)), &limits).unwrap() {
        assert!((advice.win_after.unwrap() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn it_plays_a_start_that_its_table_does_not_reach() {
    let limits = Limits::default();
    let optimal = prepared(&triangle("1", "13"));
    for start in ["2", "4", "5"] {
        let other = triangle(start, "13");
        let expected = odds(&other, &Optimal::new(&other), &limits).unwrap();
        assert_eq!(odds(&other, &optimal, &limits).unwrap(), expected);
    }
}

/// Up to a dozen pegs in the last of 128 holes, which are joined in a ring with so many `strides`.
fn any_late_problem() -> impl Strategy<Value = Problem> {
    (1..=3usize, 1..1u128 << 12, prop::option::of(116..128usize)).prop_map(
        |(strides, pegs, goal)| {
            let from_hole =
                |hole| (1..=strides).map(move |by| vec![hole, hole + by, hole + 2 * by]);
            let around = |line: Vec<usize>| line.iter().map(|index| index % 128 + 1).collect();
            let lines: Vec<Vec<usize>> = (0..128).flat_map(from_hole).map(around).collect();
            let board = Board::from_lines("ring", &lines, None).unwrap();
            let goal = goal.and_then(|index| board.holes().nth(index));
            Problem::new(board, Position::from_bits(pegs << 116), goal).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_search_finds_what_the_whole_table_holds(
        problem in prop_oneof![3 => any_problem(4, 4), 3 => any_listed_problem(11), 1 => any_late_problem()],
        memory in prop_oneof![Just(0), Just(1 << 30)],
    ) {
        let tablebase = Tablebase::new(&problem, Limits::none()).unwrap();
        let endgames = Endgames::new(&problem);
        let limits = Limits::none().clone().with_memory(memory);
        let mut notes = Notes::new();
        for (position, best) in tablebase.select(|_, _| true, Limits::none()).unwrap() {
            prop_assert_eq!(endgames.best(position, &mut notes, &limits).unwrap(), best);
        }
    }
}

/// The English board, with so many pegs left by a game that keeps many moves open.
fn english_with(pegs: usize) -> Problem {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let board = problem.board();
    let mut position = problem.start();
    while position.pegs() > pegs {
        let children = board.moves(position).map(|jump| position.after(jump));
        position = children
            .max_by_key(|&child| board.count_moves(child))
            .unwrap();
    }
    Problem::new(board.clone(), position, board.holes().next()).unwrap()
}

#[test]
fn the_table_is_built_once_searches_have_cost_as_much() {
    let problem = english_with(18);
    let limits = Limits::default();
    let tablebase = Tablebase::new(&problem, &limits).unwrap();
    let solver = Solver::new(&problem);
    solver.prepare(3, &limits).unwrap();
    assert!(!solver.has_table());

    // With no memory for a cache, the same positions are searched again and again.
    let starved = limits.clone().with_memory(0);
    let stopped = limits.clone().with_time(Duration::ZERO);
    let solve = |solver: &Solver, limits: &Limits| {
        let check = |best| assert_eq!(Some(best), tablebase.best(problem.start()));
        solver.solve([problem.start()].into_iter(), limits, check)
    };
    let error = solve(&solver, &stopped).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    solve(&solver, &starved).unwrap();
    assert!(!solver.has_table());

    let solver = Solver::new(&problem);
    solver.prepare(3, &limits).unwrap();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3);
    let pool = threads.build().unwrap();
    let is_late = |position: Position, _| (10..=13).contains(&position.pegs());
    let late = tablebase.select(is_late, &limits).unwrap();
    for _ in 0..20 {
        pool.broadcast(|_| {
            for &(position, best) in &late {
                let check = |found| assert_eq!(found, best);
                solver
                    .solve([position].into_iter(), &limits, check)
                    .unwrap();
            }
        });
    }
    assert!(solver.has_table());
}

#[test]
fn the_table_is_built_first_for_many_pegs_or_for_a_large_level() {
    let problem = english_with(16);
    let limits = Limits::default();
    let solver = Solver::new(&problem);
    solver.prepare(2, &limits).unwrap();
    solver.expect_level(10, &limits).unwrap();
    assert!(!solver.has_table());
    solver.expect_level(1_000_000, &limits).unwrap();
    assert!(solver.has_table());

    let solver = Solver::new(&problem);
    solver.prepare(16, &limits).unwrap();
    assert!(solver.has_table());

    // A table that does not fit is done without.
    let solver = Solver::new(&problem);
    solver.prepare(16, &limits.with_memory(1000)).unwrap();
    assert!(!solver.has_table());
}
