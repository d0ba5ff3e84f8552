//! Playing many games at once from a table whose moves are all equally likely.
//!
//! A game lives in one *lane* of a vector. A vector of games is a *group*, and [`GROUPS`] groups make
//! a *round*: 128 games with AVX-512, 64 with AVX2 and 8 otherwise. The games of a round move in
//! lockstep, which changes two things:
//!
//! - A game that is over stays where it is, with no moves, until all of the round are over. Lanes
//!   that the last round does not need start as games that are lost.
//! - No game need be looked at singly. Each move takes one peg, so the tally follows from how many
//!   games made each move: see [`Survivors`].

use super::draw::LaneDice;
use super::{COUNT_BITS, COUNT_MASK, Node, SuccessorTable};
use crate::bounds;
use crate::sample::Tally;
use crate::sample::dispatch::WorkInLanes;
use crate::sample::kernel::Games;
use crate::sample::lanes::{GROUPS, Groups, Lanes};

/// No board has more holes than this, so no game has as many moves.
const MOST_PEGS: usize = bounds::HOLES;

/// The lanes of the widest vector.
const MOST_LANES: usize = 16;

impl WorkInLanes<Games<'_>> for SuccessorTable {
    fn work_in<L: Lanes>(&self, lanes: L, games: Games<'_>) {
        lanes.run(
            #[inline(always)]
            || play_rounds(lanes, self, games),
        );
    }
}

/// The start must have a move.
#[inline(always)]
fn play_rounds<L: Lanes>(lanes: L, table: &SuccessorTable, mut games: Games<'_>) {
    let moves_to_win = games.tally.start_pegs() - 1;
    let start = lanes.splat(table.start.pack().into());
    let lost = lanes.splat(Node::ending(1).pack().into());

    let mut survivors = Survivors::new(games.indices.end - games.indices.start);
    let mut dice = LaneDice::new(lanes, games.seed);
    let mut nodes = [lost; GROUPS];
    let mut counts = [lanes.splat(0); GROUPS];
    let mut draws = [lanes.splat(0); GROUPS];

    for first_of_round in games.indices.clone().step_by(GROUPS * L::COUNT) {
        for (group, node) in nodes.iter_mut().enumerate() {
            let first_game = first_of_round.saturating_add((group * L::COUNT) as u64);
            let games_left = games.indices.end.saturating_sub(first_game);
            *node = lanes.select(lanes.first_lanes(games_left), start, lost);
            dice.begin(group, first_game);
        }
        for (move_index, made_move) in survivors.made_move[..moves_to_win].iter_mut().enumerate() {
            let mut moving = 0;
            for (&node, count) in nodes.iter().zip(&mut counts) {
                *count = lanes.and(node, lanes.splat(COUNT_MASK.into()));
                moving += lanes.count_true(lanes.is_positive(*count));
            }
            if moving == 0 {
                break;
            }
            *made_move += moving;
            dice.draw(move_index, &counts, &mut draws);
            for (node, &draw) in nodes.iter_mut().zip(&draws) {
                let first = lanes.shift_down(*node, COUNT_BITS);
                *node = lanes.gather(&table.entries, lanes.add(first, draw));
            }
        }
        for &node in &nodes {
            // A win is the lowest outcome.
            survivors.wins += lanes.count_true(lanes.less(node, lost));
        }
        if let Some(outcomes) = &mut games.outcomes {
            let outcomes = &mut outcomes[(first_of_round - games.indices.start) as usize..];
            write_outcomes(lanes, &nodes, outcomes);
        }
    }
    survivors.add_to(games.tally);
}

/// Writes the outcomes of a finished round, as far as there is room for them.
#[inline(always)]
fn write_outcomes<L: Lanes>(lanes: L, nodes: &Groups<L::Words>, outcomes: &mut [u8]) {
    let mut all = [0; GROUPS * MOST_LANES];
    for (group, &node) in nodes.iter().enumerate() {
        let outcome = lanes.shift_down(node, COUNT_BITS);
        lanes.write_bytes(outcome, &mut all[group * L::COUNT..]);
    }
    let wanted = outcomes.len().min(GROUPS * L::COUNT);
    outcomes[..wanted].copy_from_slice(&all[..wanted]);
}

/// How many games got how far.
///
/// Say 10 games start with 4 pegs, `made_move` is 10, 7, 2 and `wins` is 1. Then 10 − 10 = 0 games
/// ended with 4 pegs, 10 − 7 = 3 with 3 pegs, 7 − 2 = 5 with 2, and 2 − 1 = 1 with one peg that is
/// not at the goal.
struct Survivors {
    games: u64,
    /// The games that made the move with each index.
    made_move: [u64; MOST_PEGS],
    wins: u64,
}

impl Survivors {
    #[inline(always)]
    fn new(games: u64) -> Self {
        Self {
            games,
            made_move: [0; MOST_PEGS],
            wins: 0,
        }
    }

    #[inline(always)]
    fn add_to(&self, tally: &mut Tally) {
        // The games that got down to `pegs`.
        let mut reached = self.games;
        for (pegs, &went_on) in (2..=tally.start_pegs()).rev().zip(&self.made_move) {
            debug_assert!(went_on <= reached, "a game that is over stays over");
            tally.add_losses(pegs, reached - went_on);
            reached = went_on;
        }
        tally.add_losses(1, reached - self.wins);
        tally.add_wins(self.wins);
    }
}
