//! The moves that keep the win, as far as they can be proved.
//!
//! One search of all the moves is quickest, but tells nothing until it ends. So it takes turns with
//! a search of each move alone, and every turn gets more time.

use std::time::Duration;

use peglab::{Aim, Jump, Picture, Puzzle};
use serde_json::{Value, json};
use web_time::Instant;

use crate::holes::jumps;
use crate::watcher::{limits, tell};

const FIRST_TURN: Duration = Duration::from_secs(1);
const GROWTH: u32 = 4;
/// A move alone gets a turn's time divided by this.
const SHARES: u32 = 4;
/// The moves that are open after so long stay so.
const MOST_TIME: Duration = Duration::from_secs(60);

/// Tells the page of each move that is settled on the way.
pub fn prove(puzzle: &Puzzle) -> Value {
    let began = Instant::now();
    let time_left = || MOST_TIME.saturating_sub(began.elapsed());
    let mut winning = Vec::new();
    let mut open: Vec<Jump> = puzzle.board().moves(puzzle.start()).collect();
    let mut turn = FIRST_TURN;
    while !open.is_empty() && !time_left().is_zero() {
        if let Ok(all) = puzzle.winning_moves(&limits(turn.min(time_left()))) {
            return show(puzzle, &all, &[]);
        }
        tell(&json!({ "marks": show(puzzle, &winning, &open) }));
        for jump in open.clone() {
            if let Some(wins) = keeps_win(puzzle, jump, (turn / SHARES).min(time_left())) {
                open.retain(|&other| other != jump);
                winning.extend(wins.then_some(jump));
                tell(&json!({ "marks": show(puzzle, &winning, &open) }));
            }
        }
        turn = turn.saturating_mul(GROWTH);
    }
    show(puzzle, &winning, &open)
}

/// `None` if it cannot be told in that `time`, or in a browser's memory.
fn keeps_win(puzzle: &Puzzle, jump: Jump, time: Duration) -> Option<bool> {
    let answer = puzzle.after(&[jump]).ok()?.solve(Aim::Win, &limits(time));
    answer.gave_up.is_none().then_some(answer.proof.is_none())
}

fn show(puzzle: &Puzzle, winning: &[Jump], open: &[Jump]) -> Value {
    let picture = Picture::bare(puzzle.board(), puzzle.start(), &[], winning);
    json!({"svg": picture.svg(), "winning": jumps(winning), "open": open.len()})
}
