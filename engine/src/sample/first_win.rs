//! Finding the first of a seed's games that is a win.

use super::Sampler;
use crate::error::Result;
use crate::exact::odds;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, cannot_repeat_games};

/// Exact odds that need no more positions than this are cheap enough to try before a search.
const CHEAP_POSITIONS: u64 = 200_000;
/// The search usually ends early, so the policy is compiled as if for this many games at most.
const EXPECTED_GAMES: u64 = 100_000;
/// The most games that are played between two looks at the tally.
const LONGEST_SPAN: u64 = 1 << 24;

/// What a search for the first win found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstWin {
    /// The index of the winning game, from 0.
    Found(u64),
    /// The policy never wins, whatever the seed.
    Impossible,
    /// None of the games searched is a win, but a later one may be.
    NotAmongThem,
}

/// Prepares `policy`, and looks for its first win among the first `most_games` games of `seed`.
pub fn first_win(
    problem: &Problem,
    policy: &dyn Policy,
    seed: u64,
    most_games: u64,
    limits: &Limits,
) -> Result<FirstWin> {
    if policy.rolls_own_dice() {
        return Err(cannot_repeat_games().help("give the number of a game, to see a new one"));
    }
    policy.prepare(problem, limits)?;
    if is_proved_never_to_win(problem, policy, limits) {
        return Ok(FirstWin::Impossible);
    }
    let sampler = Sampler::new(problem, policy, most_games.min(EXPECTED_GAMES), limits)?;
    match sampler.first_win(seed, most_games)? {
        Some(index) => Ok(FirstWin::Found(index)),
        None => Ok(FirstWin::NotAmongThem),
    }
}

/// Whether position class or cheap exact odds rule out a win.
fn is_proved_never_to_win(problem: &Problem, policy: &dyn Policy, limits: &Limits) -> bool {
    if problem.possible_finishes().is_empty() {
        return true;
    }
    // Odds that are too costly, or that the policy does not have, prove nothing.
    let cheaply = limits.clone().with_positions(CHEAP_POSITIONS);
    odds(problem, policy, &cheaply).is_ok_and(|odds| odds.win() == 0.0)
}

impl Sampler<'_> {
    /// The index of the first win among so many `games`.
    ///
    /// A tally does not say which game won. So this plays spans of doubling length until one holds
    /// a win, and then bisects that span.
    fn first_win(&self, seed: u64, games: u64) -> Result<Option<u64>> {
        self.limits.progress.begin("looking for a win", games);
        // No game before `first` is a win.
        let mut first = 0;
        let mut span = 1;
        let mut is_bisecting = false;
        while first < games {
            let end = games.min(first + span);
            if self.play(seed, first..end)?.wins() > 0 {
                if span == 1 {
                    return Ok(Some(first));
                }
                span /= 2;
                is_bisecting = true;
            } else {
                self.limits.progress.advance(end - first);
                first = end;
                if !is_bisecting {
                    span = (2 * span).min(LONGEST_SPAN);
                }
            }
        }
        Ok(None)
    }
}
