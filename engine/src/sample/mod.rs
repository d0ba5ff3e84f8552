//! Playing seeded games in parallel.
//!
//! [`Sampler`] picks the fastest of five methods that suits a policy, and all play the very same
//! games. Three of them are *kernels*, which play many games at once in vector registers.
//!
//! | module | its job |
//! | --- | --- |
//! | `successors` | the kernel for any policy that reaches few positions |
//! | `rules` | the kernel for `random` and the `next-moves` rules, on any board |
//! | `formulas` | the kernel for policies that go by formulas |
//! | `row_dice`, `round_dice` | their dice, where every draw is among equals and where it is not |

mod first_win;
mod formulas;
mod groups;
mod kernel;
#[cfg(test)]
mod pinned_tests;
mod round_dice;
mod row_dice;
mod rules;
mod sampler;
mod successors;
mod tally;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use first_win::{FirstWin, first_win};
pub use groups::{GroupSums, PooledSums};
pub use sampler::Sampler;
pub use tally::Tally;

use crate::error::Result;
use crate::game::{Game, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Policy, PolicyPlayer, play_out};

/// Plays `games` games of `policy`. Game k depends on `seed` and k alone, so the tally is the same
/// on any machine and any number of threads.
///
/// ```
/// # use peglab_engine::{Problem, parse_policy, play};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let tally = play(&problem, &*random, 1000, 7)?;
/// assert_eq!(tally.games(), 1000);
/// assert_eq!(tally, play(&problem, &*random, 1000, 7)?);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the policy fails, gives bad weights, or chooses a move that there is not.
pub fn play(problem: &Problem, policy: &dyn Policy, games: u64, seed: u64) -> Result<Tally> {
    play_within(problem, policy, games, seed, &Limits::default())
}

/// [`play`] with budgets, progress and cancellation. The observer hears of one step for each game.
///
/// ```
/// # use peglab_engine::{Limits, Problem, parse_policy, play, play_within};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let limits = Limits::default().with_memory(1 << 20);
/// let tally = play_within(&problem, &*random, 1000, 7, &limits)?;
/// assert_eq!(tally, play(&problem, &*random, 1000, 7)?);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// As [`play`]; also if the policy cannot be prepared within `limits`, or the observer stops the
/// work.
pub fn play_within(
    problem: &Problem,
    policy: &dyn Policy,
    games: u64,
    seed: u64,
    limits: &Limits,
) -> Result<Tally> {
    policy.prepare(problem, limits)?;
    let sampler = Sampler::new(problem, policy, games, limits)?;
    limits.progress.begin(&format!("games, {problem}"), games);
    sampler.play_with_progress(seed, 0..games, &limits.progress)
}

/// The game with this `index`, from 0, among those that [`play`] plays with `seed`.
///
/// ```
/// # use peglab_engine::{Limits, Problem, parse_policy, play, sample_game};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let game = sample_game(&problem, &*random, 7, 0, &Limits::default())?;
/// let tally = play(&problem, &*random, 1, 7)?;
/// assert_eq!(tally.pegs_left(game.end.pegs()), 1);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// As [`play_within`].
pub fn sample_game(
    problem: &Problem,
    policy: &dyn Policy,
    seed: u64,
    index: u64,
    limits: &Limits,
) -> Result<Game> {
    policy.prepare(problem, limits)?;
    record_game(problem, policy, Dice::new(seed, index), limits)
}

/// Plays one game of a prepared policy, move by move.
pub fn record_game(
    problem: &Problem,
    policy: &dyn Policy,
    mut dice: Dice,
    limits: &Limits,
) -> Result<Game> {
    let mut player = PolicyPlayer::new(policy);
    let mut moves = Vec::new();
    play_out(problem, &mut player, &mut dice, limits, |jump| {
        moves.push(jump)
    })?;
    Ok(Game::new(problem, moves))
}
