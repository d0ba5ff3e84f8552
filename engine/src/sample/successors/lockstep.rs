//! Playing many games at once from a table whose moves are all equally likely.
//!
//! The 128 games of a *round* move in lockstep, which changes two things:
//!
//! - A game that is over stays where it is, with no moves, until all of the round are over. Places
//!   that the last round does not need start as games that are lost.
//! - No game need be looked at singly. Each move takes one peg, so the tally follows from how many
//!   games made each move: see [`Survivors`].

use super::table::{COUNT_BITS, COUNT_MASK, MOST_ENTRIES, Node, SuccessorTable};
use crate::bounds;
use crate::formula::rows::{GAMES, Row};
use crate::policy::Dice;
use crate::sample::Tally;
use crate::sample::kernel::Games;
use crate::sample::row_dice::RowDice;

/// No board has more holes than this, so no game has as many moves.
const MOST_PEGS: usize = bounds::HOLES;

/// The start must have a move.
#[inline(always)]
pub fn play(table: &SuccessorTable, mut games: Games<'_>) {
    let moves_to_win = games.tally.start_pegs() - 1;
    let (start, lost) = (table.start.pack(), Node::ending(1).pack());
    let mut survivors = Survivors::new(games.indices.end - games.indices.start);
    let mut dice = RowDice::new(games.seed);

    for first in games.indices.clone().step_by(GAMES) {
        let wanted = (games.indices.end - first).min(GAMES as u64) as usize;
        let mut nodes = Row::splat(start);
        nodes.0[wanted..].fill(lost);
        dice.begin(first);
        for (move_index, made_move) in survivors.made_move[..moves_to_win].iter_mut().enumerate() {
            let moving = count(&nodes, |node| node & COUNT_MASK > 0);
            if moving == 0 {
                break;
            }
            *made_move += moving;
            let drawn = draw_entries(&nodes, &mut dice, move_index);
            look_up(&table.entries, &drawn, &mut nodes);
        }
        // A win is the lowest outcome.
        survivors.wins += count(&nodes, |node| node < lost);
        if let Some(outcomes) = &mut games.outcomes {
            let own = Row::of(|game| (nodes[game] >> COUNT_BITS) as u8);
            let place = (first - games.indices.start) as usize;
            outcomes[place..][..wanted].copy_from_slice(&own.0[..wanted]);
        }
    }
    survivors.add_to(games.tally);
}

/// The length of `entries` is a power of two, so the mask changes no index, and spares a check of each.
#[inline(always)]
fn look_up(entries: &[u32], indices: &Row<u32>, found: &mut Row<u32>) {
    let last = ((entries.len() - 1) % MOST_ENTRIES) as u32;
    let entries = &entries[..last as usize + 1];
    found.set(|game| entries[(indices[game] & last) as usize]);
}

/// How many of the packed `nodes` pass a `test`.
#[inline(always)]
fn count(nodes: &Row<u32>, test: impl Fn(u32) -> bool) -> u64 {
    let mut count: u32 = 0;
    for game in 0..GAMES {
        count = count.wrapping_add(test(nodes[game]).into());
    }
    count.into()
}

/// One entry of each of the packed `nodes`.
#[inline(always)]
fn draw_entries(nodes: &Row<u32>, dice: &mut RowDice, move_index: usize) -> Row<u32> {
    let bits = dice.roll(move_index);
    let first = |game: usize| nodes[game] >> COUNT_BITS;
    let count = |game: usize| nodes[game] & COUNT_MASK;
    let product = |game: usize| (bits[game] % Dice::RANGE).wrapping_mul(count(game));
    // It is negative where the product may be biased.
    let leeway = Row::of(|game| (product(game) % Dice::RANGE).wrapping_sub(count(game)) as i32);
    let mut entries = Row::of(|game| first(game).wrapping_add(product(game) >> Dice::BITS));
    if leeway.0.iter().fold(0, |signs, own| signs | own) < 0 {
        for game in (0..GAMES).filter(|&game| leeway[game] < 0) {
            entries[game] = first(game) + dice.draw_singly(game, count(game));
        }
    }
    entries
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
