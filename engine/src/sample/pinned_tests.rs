//! The games that a seed is promised to give, on every processor. The figures are release 2's.

use super::play;
use crate::{Problem, parse_policy};

/// The pegs left by so many `games` together.
fn pegs_left(board: &str, start: &str, text: &str, games: u64) -> u64 {
    let problem = Problem::parse(board, start, "any").unwrap();
    let policy = parse_policy(text, &problem).unwrap();
    let tally = play(&problem, &*policy, games, 2001).unwrap();
    let pegs = 1..=tally.start_pegs();
    pegs.map(|pegs| pegs as u64 * tally.pegs_left(pegs)).sum()
}

#[test]
fn a_seed_gives_the_pinned_games_of_rules() {
    assert_eq!(pegs_left("english", "17", "random", 2_000), 15_207);
    assert_eq!(pegs_left("english", "17", "max-next-moves", 200), 1_020);
    let text = "switch(30, min-next-moves, random)";
    assert_eq!(pegs_left("8x8", "4", text, 130), 4_965);
}

#[test]
fn a_seed_gives_the_pinned_games_of_formulas() {
    let text = "epsilon(0.1, maximize(moves - 2 * corners))";
    assert_eq!(pegs_left("english", "17", text, 130), 679);
    let text = "softmax(0.7 * moves - 1.3 * isolated, 0.5)";
    assert_eq!(pegs_left("english", "17", text, 130), 693);
    let text = "prefer(isolated == 0, pairs / pegs)";
    assert_eq!(pegs_left("english", "17", text, 130), 726);
    let text = "epsilon(0.1, lookahead(2))";
    assert_eq!(pegs_left("triangle", "1", text, 130), 302);
}

#[test]
fn a_seed_gives_the_pinned_games_of_tables_and_players() {
    assert_eq!(pegs_left("triangle4", "2", "random", 100_000), 219_844);
    assert_eq!(pegs_left("triangle", "1", "packages", 50), 106);
    assert_eq!(pegs_left("triangle", "1", "mcts(10)", 20), 37);
}
