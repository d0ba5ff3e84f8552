//! Playing many games at once from a table whose moves are all equally likely.
//!
//! The 128 games of a *round* move in lockstep. One that is over stays where it is until all are.

use super::table::{COUNT_BITS, COUNT_MASK, MOST_ENTRIES, SuccessorTable};
use crate::formula::rows::{GAMES, Row};
use crate::policy::Dice;
use crate::sample::kernel::Games;
use crate::sample::row_dice::RowDice;

#[inline(always)]
pub fn play(table: &SuccessorTable, mut games: Games<'_>) {
    let mut dice = RowDice::new(games.seed);
    for first in games.indices.clone().step_by(GAMES) {
        let mut nodes = Row::splat(table.start.pack());
        dice.begin(first);
        let mut move_index = 0;
        while nodes.0.iter().fold(0, |all, node| all | node) & COUNT_MASK != 0 {
            let drawn = draw_entries(&nodes, &mut dice, move_index);
            look_up(&table.entries, &drawn, &mut nodes);
            move_index += 1;
        }
        games.end_round(first, &Row::of(|game| (nodes[game] >> COUNT_BITS) as u8));
    }
}

/// The length of `entries` is a power of two, so the mask changes no index, and spares a check of each.
#[inline(always)]
fn look_up(entries: &[u32], indices: &Row<u32>, found: &mut Row<u32>) {
    let last = ((entries.len() - 1) % MOST_ENTRIES) as u32;
    let entries = &entries[..last as usize + 1];
    found.set(|game| entries[(indices[game] & last) as usize]);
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
