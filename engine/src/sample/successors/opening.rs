//! A table of the likeliest positions, for a policy that reaches too many for a whole one.
//!
//! A rule with few slips keeps to narrow paths. So a small table takes most of its games a long way,
//! though each leaves it at a move of its own.

use std::hint::black_box;
use std::ops::Range;

use super::builder::{Builder, Met, is_too_large};
use super::table::SuccessorTable;
use super::weighted::Travellers;
use crate::error::Result;
use crate::game::{Jump, Position};
use crate::limits::{Charged, Limits};
use crate::policy::{Schedule, Seed, State};
use crate::sample::kernel::LiveGame;

/// Where a game leaves its table, the node holds the number of an exit in place of an outcome.
pub struct Opening {
    table: SuccessorTable,
    exits: Charged<Vec<Exit>>,
}

/// It holds the parts of a [`State`], so that two fill a line of the cache.
#[repr(align(32))]
struct Exit {
    position: Position,
    last_move: Option<Jump>,
    is_over: bool,
}

/// Which positions an [`Opening`] holds, as far as memory has room for them.
pub struct Extent {
    pub least_chance: f64,
    pub most_positions: u64,
    pub most_moves: usize,
}

impl Opening {
    pub fn new(schedule: &Schedule<'_>, extent: &Extent, limits: &Limits) -> Result<Self> {
        let limits = limits.clone().with_positions(extent.most_positions);
        let board = schedule.problem.board();
        let mut builder = Builder::new(schedule);
        let mut exits = Charged::<Vec<Exit>>::default();
        let mut level = builder.first_level();
        let mut moves_made = 0;
        while !level.is_empty() {
            let moves = |met: &Met| board.count_moves(met.state.position);
            let (likely, mut left): (Vec<Met>, Vec<Met>) = level.iter().partition(|met| {
                moves_made < extent.most_moves
                    && met.chance >= extent.least_chance
                    && moves(met) > 0
            });
            // There must be room for all of the next level to be exits.
            let most_exits = left.len() + likely.iter().map(moves).sum::<usize>();
            let room = exits.make_room(most_exits, &limits);
            level = match room.and_then(|()| builder.add_level(&likely, &limits)) {
                Err(error) if is_too_large(&error) => {
                    left.extend(likely);
                    Vec::new()
                }
                next => next?,
            };
            for met in &left {
                builder.stop_at(met, exits.len());
                exits.push(Exit {
                    position: met.state.position,
                    last_move: met.state.last_move,
                    is_over: moves(met) == 0,
                });
            }
            moves_made += 1;
        }
        let table = builder.finish();
        Ok(Self { table, exits })
    }

    /// The games with these `indices`, at the start.
    pub fn begin(&self, seed: Seed, indices: Range<u64>) -> Travellers<'_> {
        Travellers::new(&self.table, seed, indices)
    }

    /// Takes out the `games` that can go no further, until so `many` are `leaving`. It tells `on_end` the
    /// index and the last position of those that are over.
    pub fn let_out(
        &self,
        games: &mut Travellers<'_>,
        many: usize,
        leaving: &mut Vec<LiveGame>,
        on_end: &mut impl FnMut(u64, Position),
    ) {
        // This brings their exits into the cache all at once.
        let exits = games
            .stopped
            .iter()
            .rev()
            .take(many)
            .map(|own| &self.exits[own.outcome]);
        black_box(exits.fold(false, |all, exit| all ^ exit.is_over));
        while leaving.len() < many
            && let Some(stop) = games.stopped.pop()
        {
            let (index, dice) = (stop.index, stop.dice);
            let Exit {
                position,
                last_move,
                is_over,
            } = self.exits[stop.outcome];
            if is_over {
                on_end(index, position);
            } else {
                let state = State {
                    position,
                    last_move,
                };
                leaving.push(LiveGame { index, state, dice });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::{Problem, parse_policy};

    /// By move, how many of 1,000 English games leave an opening there.
    fn leaving_by_move(text: &str, most_positions: u64) -> Vec<usize> {
        let problem = Problem::parse("english", "centre", "any").unwrap();
        let policy = parse_policy(text, &problem).unwrap();
        let extent = Extent {
            least_chance: 0.001,
            most_positions,
            most_moves: 20,
        };
        let opening = Opening::new(&Schedule::new(&problem, &*policy), &extent, Limits::none());
        let (opening, cpu) = (opening.unwrap(), Cpu::chosen().unwrap());
        let mut games = opening.begin(Seed::new(0), 0..1000);
        let mut counts = Vec::new();
        while !games.is_empty() {
            let mut leaving = Vec::new();
            opening.let_out(&mut games, usize::MAX, &mut leaving, &mut |_, _| {});
            games.advance(cpu);
            assert!(
                leaving
                    .iter()
                    .all(|own| own.state.position.pegs() == 32 - counts.len())
            );
            counts.push(leaving.len());
        }
        counts
    }

    #[test]
    fn games_stay_for_as_long_as_they_keep_to_likely_positions() {
        let narrow = "prefer(moves, -spread, pairs, towards(1), towards(7))";
        assert_eq!(leaving_by_move(narrow, 10_000)[20], 1000);

        let with_slips = leaving_by_move(&format!("epsilon(0.05, {narrow})"), 10_000);
        assert!(with_slips[20] > 250 && with_slips[10] > 0, "{with_slips:?}");
        assert!(leaving_by_move("random", 10_000).len() < 10);
        // There is room for the start and the four positions after it.
        assert_eq!(leaving_by_move("random", 5), [0, 0, 1000]);
    }
}
