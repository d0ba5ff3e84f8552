//! The counts of `enumerate`.

use std::collections::HashSet;

use peglab_engine::exact::Census;

use crate::plan::Case;
use crate::render::Document;
use crate::render::words::{chance, grouped, plural};
use crate::tasks::run::results::ProblemResult;

/// The totals of one problem, and how its games end.
pub fn describe(document: &mut Document, census: &Census) {
    let sentences = [
        totals(census),
        finishes(census),
        shortest_games(census),
        random_play(census),
    ];
    document.text(sentences.join("\n"));

    let header = [
        "pegs left",
        "games",
        "sequence share",
        "probability in random play",
    ];
    let mut rows = Vec::new();
    for level in census.endings() {
        rows.push([
            level.pegs.to_string(),
            grouped(level.ending),
            chance(census.sequence_share(level)),
            chance(census.random.pegs_left(level.pegs)),
        ]);
    }
    document.table(header, rows);
}

fn totals(census: &Census) -> String {
    let positions: u64 = census.levels.iter().map(|level| level.positions).sum();
    let up_to_symmetry: u64 = census.levels.iter().map(|level| level.up_to_symmetry).sum();
    format!(
        "{}, through {} positions ({} up to symmetry).",
        plural(census.games, "possible game"),
        grouped(positions),
        grouped(up_to_symmetry)
    )
}

fn finishes(census: &Census) -> String {
    if census.finishes.is_empty() {
        return "None is a win.".to_string();
    }
    let mut holes = Vec::new();
    for finish in &census.finishes {
        holes.push(format!("hole {} ({})", finish.hole, grouped(finish.wins)));
    }
    format!("Wins end in {}.", holes.join(", "))
}

fn shortest_games(census: &Census) -> String {
    format!(
        "The shortest game, won or lost, has {}. Games so short: {}.",
        plural(census.shortest_game, "move"),
        grouped(census.shortest_games)
    )
}

fn random_play(census: &Census) -> String {
    let decimal = chance(census.random.win());
    match census.random_fraction {
        Some(fraction) if !fraction.is_integer() => {
            format!("Random play wins with probability {fraction} = {decimal}.")
        }
        _ => format!("Random play wins with probability {decimal}."),
    }
}

/// The counts after each move.
pub fn list_levels(document: &mut Document, census: &Census) {
    let header = [
        "move",
        "pegs",
        "positions",
        "up to symmetry",
        "sequences",
        "games ending",
        "winnable",
    ];
    let mut rows = Vec::new();
    for (moves_made, level) in census.levels.iter().enumerate() {
        rows.push([
            moves_made.to_string(),
            level.pegs.to_string(),
            grouped(level.positions),
            grouped(level.up_to_symmetry),
            grouped(level.sequences),
            grouped(level.ending),
            grouped(level.winnable),
        ]);
    }
    document.table(header, rows);
}

/// A section with a row for each problem.
pub fn compare_starts(document: &mut Document, cases: &[Case], results: &[ProblemResult]) {
    let header = [
        "start",
        "games",
        "wins",
        "in an interior hole",
        "in the start hole",
        "shortest game",
    ];
    let mut rows = Vec::new();
    for result in results {
        if let Some(census) = &result.census {
            rows.push([
                result.problem.to_string(),
                grouped(census.games),
                grouped(census.wins),
                grouped(census.interior_wins),
                grouped(census.wins_at_start),
                grouped(census.shortest_game),
            ]);
        }
    }
    document.heading("All starts");
    document.table(header, rows);
    if let Some(sentence) = grand_total(cases, results) {
        document.text(sentence);
    }
}

/// Over all the starts that the `cases` stand for. There is none if the sum overflows.
fn grand_total(cases: &[Case], results: &[ProblemResult]) -> Option<String> {
    let mut games: u128 = 0;
    let mut wins: u128 = 0;
    let mut starts = HashSet::new();
    for (case, result) in cases.iter().zip(results) {
        let census = result.census.as_ref()?;
        for &start in &case.stands_for {
            // The goals of one start share its games.
            if starts.insert((result.problem.board().name(), start)) {
                games = games.checked_add(census.games)?;
            }
            wins += census.wins;
        }
    }
    let has_images = cases.iter().any(|case| case.stands_for.len() > 1);
    let scope = if has_images {
        ", with their images"
    } else {
        ""
    };
    Some(format!(
        "In all{scope}: {} and {}.",
        plural(games, "game"),
        plural(wins, "win")
    ))
}
