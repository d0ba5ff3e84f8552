//! The one game loop that every instruction set runs.
//!
//! It serves any policy that narrows the legal moves to some *candidates* and plays one of those,
//! each as likely as the others. For one game at a time, the loop would be:
//!
//! ```text
//! for game in games:
//!     state = start                               Kernel::start
//!     dice = the dice of (seed, game)             LaneDice::begin
//!     repeat, at most once for each peg but one:
//!         count = how many candidates state has   Kernel::find_candidates
//!         if count == 0: break
//!         draw = one of 0..count                  LaneDice::draw
//!         state = state after candidate `draw`    Kernel::make_moves
//!     tally the pegs left, or a win               Survivors, Kernel::is_at_goal
//! ```
//!
//! [`Games::play`] is that loop for many games at once. A game lives in one *lane* of a vector. A
//! vector of games is a *group*, and [`GROUPS`] groups make a *round*: 128 games with AVX-512, 64
//! with AVX2 and 8 otherwise. The games of a round move in lockstep, which changes three things:
//!
//! - A lane cannot `break`. A game that is over stays where it is, with no candidates, until all
//!   of the round are over. Lanes that the last round does not need start as games that are over.
//! - All games are at the same move, so whatever depends on the move's number is decided once.
//! - No game need be looked at singly. Each move takes one peg, so the tally follows from how many
//!   games made each move: see [`Survivors`].

use std::ops::Range;

use super::Tally;
use super::draw::LaneDice;
use super::lanes::{GROUPS, Groups, Lanes};
use crate::bounds;
use crate::policy::Seed;

/// No board has more holes than this, so no game has as many moves.
const MOST_PEGS: usize = bounds::HOLES;

/// The lanes of the widest vector.
const MOST_LANES: usize = 16;

/// A policy compiled to play in lanes. Every method must be `#[inline(always)]`: see
/// [`Lanes::run`].
///
/// The two steps of a move take all groups at once, so that a kernel can cut a step into short
/// loops over the groups, whose turns the processor overlaps.
pub trait Kernel<L: Lanes> {
    /// The positions of one group, and whatever `find_candidates` leaves for `make_moves`.
    type State: Copy;

    /// The start in each lane that `is_used`, and a game that is over in the others.
    fn start(&self, lanes: L, is_used: L::Mask) -> Self::State;

    /// Finds each game's candidates for the move with this index, from 0, and sets `counts` to
    /// their number. A game has none exactly if it is over.
    fn find_candidates(
        &self,
        lanes: L,
        move_index: usize,
        states: &mut Groups<Self::State>,
        counts: &mut Groups<L::Words>,
    );

    /// Plays each game's drawn candidate, counted from 0 in the order of the legal moves. A game
    /// that is over has a count and a draw of 0, and must stay over.
    fn make_moves(
        &self,
        lanes: L,
        states: &mut Groups<Self::State>,
        counts: &Groups<L::Words>,
        draws: &Groups<L::Words>,
    );

    /// Whether a game that is down to one peg has it at the goal. For others, anything.
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask;
}

/// Some games to play, and the tally to add them to.
pub struct Games<'a> {
    pub seed: Seed,
    pub indices: Range<u64>,
    pub tally: &'a mut Tally,
    /// If they are wanted, room for the outcome of each game.
    pub outcomes: Option<&'a mut [u8]>,
}

impl Games<'_> {
    /// Notes how the game with this `index` ended.
    #[inline]
    pub fn end(&mut self, index: u64, outcome: usize) {
        self.tally.add_game(outcome);
        if let Some(outcomes) = &mut self.outcomes {
            outcomes[(index - self.indices.start) as usize] = outcome as u8;
        }
    }

    /// Plays them all with `kernel`, from a start of at least two pegs.
    #[inline(always)]
    pub fn play<L: Lanes, K: Kernel<L>>(self, lanes: L, kernel: &K) {
        lanes.run(
            #[inline(always)]
            || self.play_rounds(lanes, kernel),
        );
    }

    #[inline(always)]
    fn play_rounds<L: Lanes, K: Kernel<L>>(mut self, lanes: L, kernel: &K) {
        let start_pegs = self.tally.start_pegs();
        debug_assert!((2..=MOST_PEGS).contains(&start_pegs));
        let moves_to_win = start_pegs - 1;

        let mut survivors = Survivors::new(self.indices.end - self.indices.start);
        let mut dice = LaneDice::new(lanes, self.seed);
        let mut states = [kernel.start(lanes, lanes.first_lanes(0)); GROUPS];
        let mut counts = [lanes.splat(0); GROUPS];
        let mut draws = [lanes.splat(0); GROUPS];

        for first_of_round in self.indices.clone().step_by(GROUPS * L::COUNT) {
            for (group, state) in states.iter_mut().enumerate() {
                let first_game = first_of_round.saturating_add((group * L::COUNT) as u64);
                let games_left = self.indices.end.saturating_sub(first_game);
                *state = kernel.start(lanes, lanes.first_lanes(games_left));
                dice.begin(group, first_game);
            }
            let mut pegs = [lanes.splat(start_pegs as u64); GROUPS];
            for (move_index, made_move) in
                survivors.made_move[..moves_to_win].iter_mut().enumerate()
            {
                kernel.find_candidates(lanes, move_index, &mut states, &mut counts);
                let moving = count_moving(lanes, &counts);
                if moving == 0 {
                    break;
                }
                *made_move += moving;
                if self.outcomes.is_some() {
                    take_pegs(lanes, &mut pegs, &counts);
                }
                dice.draw(move_index, &counts, &mut draws);
                kernel.make_moves(lanes, &mut states, &counts, &draws);
            }
            survivors.wins += count_wins(lanes, kernel, &states, &counts);
            if let Some(outcomes) = &mut self.outcomes {
                let outcomes = &mut outcomes[(first_of_round - self.indices.start) as usize..];
                write_outcomes(lanes, kernel, &states, &pegs, outcomes);
            }
        }
        survivors.add_to(self.tally);
    }
}

/// Takes a peg from each game that has a move to make.
#[inline(always)]
fn take_pegs<L: Lanes>(lanes: L, pegs: &mut Groups<L::Words>, counts: &Groups<L::Words>) {
    for (pegs, &count) in pegs.iter_mut().zip(counts) {
        let taken = lanes.select(lanes.is_positive(count), lanes.splat(1), lanes.splat(0));
        *pegs = lanes.sub(*pegs, taken);
    }
}

/// Writes the outcomes of a finished round, as far as there is room for them.
#[inline(always)]
fn write_outcomes<L: Lanes, K: Kernel<L>>(
    lanes: L,
    kernel: &K,
    states: &Groups<K::State>,
    pegs: &Groups<L::Words>,
    outcomes: &mut [u8],
) {
    let mut all = [0; GROUPS * MOST_LANES];
    for group in 0..GROUPS {
        let is_at_goal = kernel.is_at_goal(lanes, &states[group]);
        let of_one_peg = lanes.select(is_at_goal, lanes.splat(Tally::WIN as u64), lanes.splat(1));
        let has_one_peg = lanes.less(pegs[group], lanes.splat(2));
        let outcome = lanes.select(has_one_peg, of_one_peg, pegs[group]);
        lanes.write_bytes(outcome, &mut all[group * L::COUNT..]);
    }
    let wanted = outcomes.len().min(GROUPS * L::COUNT);
    outcomes[..wanted].copy_from_slice(&all[..wanted]);
}

/// How many games of a round have a move to make.
#[inline(always)]
fn count_moving<L: Lanes>(lanes: L, counts: &Groups<L::Words>) -> u64 {
    let mut moving = 0;
    for &count in counts {
        moving += lanes.count_true(lanes.is_positive(count));
    }
    moving
}

/// How many games of a finished round are wins.
///
/// `last_counts` are those of the round's last turn of the loop. If that was the move that leaves
/// one peg, the games that had a candidate are down to one peg. If the round ended sooner, no game
/// had one.
#[inline(always)]
fn count_wins<L: Lanes, K: Kernel<L>>(
    lanes: L,
    kernel: &K,
    states: &Groups<K::State>,
    last_counts: &Groups<L::Words>,
) -> u64 {
    let mut wins = 0;
    for (state, &count) in states.iter().zip(last_counts) {
        let is_at_goal = kernel.is_at_goal(lanes, state);
        let count_if_at_goal = lanes.select(is_at_goal, count, lanes.splat(0));
        wins += lanes.count_true(lanes.is_positive(count_if_at_goal));
    }
    wins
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
