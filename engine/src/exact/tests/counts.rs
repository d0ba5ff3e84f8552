//! Counts, the tablebase, chains and explanations, against playing out every game.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::naive::{self, Survey};
use super::sprawling;
use crate::exact::{
    Census, Finish, Tablebase, WIN, any_win, count_wins, enumerate, explain, shortest_game,
};
use crate::game::sparse::any_sparse_problem;
use crate::game::testing::{any_listed_problem, any_problem, seeded};
use crate::game::{Jump, Position, Problem, Puzzle};
use crate::limits::Limits;
use crate::parse_policy;
use crate::stats::are_equal;

fn check_everything(problem: &Problem) {
    let survey = Survey::new(problem);
    let census = enumerate(problem, &Limits::default()).unwrap();
    check_census(problem, &census, &survey);
    check_tablebase(problem, &survey);
    check_games(problem, &census, &survey);
    check_explanation(problem, &survey);
}

fn winnable(survey: &Survey, moves_made: usize) -> Vec<Position> {
    let Some(level) = survey.levels.get(moves_made) else {
        return Vec::new();
    };
    let positions = level.positions.iter().copied();
    positions
        .filter(|position| survey.best_outcomes[position] == WIN)
        .collect()
}

fn least_image(problem: &Problem, position: Position) -> Position {
    let symmetries = problem.board().symmetries().iter();
    let keeping_start = symmetries.filter(|symmetry| symmetry.keeps(problem.start()));
    let images = keeping_start.map(|symmetry| symmetry.of(position));
    images.min().unwrap()
}

fn check_census(problem: &Problem, census: &Census, survey: &Survey) {
    assert_eq!(census.levels.len(), survey.levels.len());
    for (moves_made, expected) in survey.levels.iter().enumerate() {
        let found = &census.levels[moves_made];
        let orbits: BTreeSet<Position> = (expected.positions.iter())
            .map(|&position| least_image(problem, position))
            .collect();
        assert_eq!(found.positions, expected.positions.len() as u64);
        assert_eq!(found.up_to_symmetry, orbits.len() as u64);
        assert_eq!(found.sequences, expected.sequences);
        assert_eq!(found.ending, expected.ending);
        assert_eq!(found.winnable, winnable(survey, moves_made).len() as u64);
    }

    let by_hole = survey.wins_by_hole.iter();
    let finishes: Vec<Finish> = by_hole
        .map(|(&hole, &wins)| Finish { hole, wins })
        .collect();
    assert_eq!(census.finishes, finishes);

    let fraction = census.random_fraction.unwrap();
    let chance = *fraction.numer() as f64 / *fraction.denom() as f64;
    assert!(are_equal(chance, census.random.win()));
}

fn check_tablebase(problem: &Problem, survey: &Survey) {
    let tablebase = Tablebase::new(problem, &Limits::default()).unwrap();
    for (&position, &best) in &survey.best_outcomes {
        assert_eq!(tablebase.best(position), Some(best), "pegs in {position}");
    }
}

/// Where `moves` lead, which must be legal.
fn end_of(problem: &Problem, moves: &[Jump]) -> Position {
    let mut position = problem.start();
    for &jump in moves {
        assert!(position.allows(jump));
        position = position.after(jump);
    }
    position
}

fn check_games(problem: &Problem, census: &Census, survey: &Survey) {
    let limits = Limits::default();
    let puzzle = Puzzle::from(problem.clone());
    let fewest = puzzle
        .solve(crate::Aim::FewestChains, &limits)
        .game
        .map(|game| game.moves);
    let any = any_win(&puzzle, &limits).unwrap();
    assert_eq!(
        fewest.as_deref().map(naive::count_chains),
        survey.fewest_chains
    );
    assert_eq!(any.is_some(), survey.fewest_chains.is_some());
    for win in [fewest, any].into_iter().flatten() {
        assert!(problem.is_won(end_of(problem, &win)));
    }

    let counts = count_wins(problem, &limits).unwrap();
    let winnable: Vec<u64> = census.levels.iter().map(|level| level.winnable).collect();
    assert_eq!(counts.wins, census.wins);
    assert_eq!(counts.winnable[..winnable.len()], winnable);
    assert!(are_equal(counts.random_probability, census.random.win()));

    let shortest = shortest_game(problem, &limits).unwrap();
    assert_eq!(shortest.len(), census.shortest_game);
    assert_eq!(problem.board().count_moves(end_of(problem, &shortest)), 0);
}

fn check_explanation(problem: &Problem, survey: &Survey) {
    let policy = parse_policy("softmax(moves)", problem).unwrap();
    let chances = naive::chances(problem, &*policy);
    let explanation = explain(problem, &*policy, &Limits::default()).unwrap();
    for (moves_made, survival) in explanation.by_move.iter().enumerate() {
        let positions = winnable(survey, moves_made);
        let expected = positions.iter().map(|position| chances[position]).sum();
        assert!(are_equal(survival.still_winnable, expected));
    }
    for pair in explanation.by_move.windows(2) {
        let accounted_for = pair[1].still_winnable + pair[1].thrown_away;
        assert!(are_equal(accounted_for, pair[0].still_winnable));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn all_agree_with_naive_recursion_on_small_boards(problem in any_problem(3, 4)) {
        check_everything(&problem);
    }
}

#[test]
#[ignore = "takes seconds"]
fn all_agree_with_naive_recursion_across_blocks() {
    sprawling::for_each_problem(check_everything);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes seconds")]
fn the_english_centre_has_its_published_winnable_positions_up_to_symmetry() {
    let problem = Problem::parse("english", "centre", "centre").unwrap();
    let tablebase = Tablebase::new(&problem, &Limits::default()).unwrap();
    let outcomes = tablebase.levels.iter().flat_map(|level| level.values());
    let winnable = outcomes.filter(|&outcome| usize::from(outcome) == WIN);
    // OEIS A112738.
    assert_eq!(winnable.count(), 1_679_072);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn all_agrees_with_playing_every_game_without_a_lattice(problem in any_listed_problem(8)) {
        // On a dense graph even six pegs have millions of games.
        prop_assume!(problem.start().pegs() * problem.board().jumps().len() < 150);
        check_everything(&problem);
    }
}

proptest! {
    #![proptest_config(seeded(15))]

    #[test]
    fn all_agrees_with_playing_every_game_on_the_highest_holes(problem in any_sparse_problem()) {
        check_everything(&problem);
    }
}
