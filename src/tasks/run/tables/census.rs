//! The rows of the files of `enumerate`.

use peglab_engine::exact::{Census, WinCounts};
use peglab_engine::game::Problem;

use crate::table::cells::Cells;

pub fn starts(_: &Problem, census: &Census) -> Vec<Cells> {
    let cells = Cells::new()
        .text(census.games)
        .text(census.wins)
        .text(census.interior_wins)
        .text(census.wins_at_start)
        .text(census.shortest_game)
        .text(census.shortest_games);
    vec![cells]
}

pub fn wins(counts: &WinCounts) -> Vec<Cells> {
    let cells = Cells::new()
        .text(counts.wins)
        .text(counts.winnable.iter().sum::<u64>())
        .real(counts.random_probability);
    vec![cells]
}

pub fn moves(_: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (moves_made, level) in census.levels.iter().enumerate() {
        let cells = Cells::new()
            .text(moves_made)
            .text(level.pegs)
            .text(level.positions)
            .text(level.up_to_symmetry)
            .text(level.sequences)
            .text(level.ending)
            .text(level.winnable);
        rows.push(cells);
    }
    rows
}

pub fn outcomes(_: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for level in census.endings() {
        let cells = Cells::new()
            .text(level.pegs)
            .text(level.ending)
            .real(census.sequence_share(level))
            .real(census.random.pegs_left(level.pegs));
        rows.push(cells);
    }
    rows
}

pub fn finishes(problem: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for hole in problem.board().holes() {
        rows.push(Cells::new().text(hole).text(census.wins_in(hole)));
    }
    rows
}
