//! What a policy must do, and what it may tell of itself.

use std::sync::Arc;

use super::{Player, Recipe, Turn, each_turn};
use crate::error::{Error, Result};
use crate::game::{Position, Problem, Symmetry};
use crate::limits::Limits;

/// A policy that several others, or several rows of an experiment, can hold.
pub type Shared = Arc<dyn Policy>;

/// A way to choose moves.
///
/// Implement [`weigh`](Self::weigh), and the policy can be both sampled and scored exactly. One
/// that searches at random or remembers implements [`player`](Self::player) instead, and can only
/// be sampled.
pub trait Policy: Send + Sync {
    /// Sets a weight for each of `turn.moves`; a move is played in proportion to its weight.
    ///
    /// The weights come in as zeros. They must end finite, not negative and not all zero, and
    /// depend on the turn alone.
    ///
    /// ```
    /// # use peglab_engine::{Error, Limits, Policy, Problem, Turn, odds, play};
    /// struct FirstMove;
    ///
    /// impl Policy for FirstMove {
    ///     fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
    ///         weights[0] = 1.0;
    ///         Ok(())
    ///     }
    /// }
    ///
    /// // It leaves nothing to chance, so one game shows its exact mean.
    /// let problem = Problem::parse("triangle", "5", "any")?;
    /// let exact = odds(&problem, &FirstMove, &Limits::default())?;
    /// let tally = play(&problem, &FirstMove, 1, 0)?;
    /// assert_eq!(tally.mean_pegs(), Some(exact.mean_pegs()));
    /// # Ok::<(), Error>(())
    /// ```
    fn weigh(&self, _turn: &Turn<'_>, _weights: &mut [f64]) -> Result<()> {
        Err(has_no_weights())
    }

    /// Weighs many turns at once, for a policy to which each call is costly. `weights` holds the
    /// weights of one turn after those of another.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Turn, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let moves: Vec<_> = problem.board().moves(problem.start()).collect();
    /// let turn = Turn::new(&problem, problem.start(), &moves);
    ///
    /// // Two turns of two moves each.
    /// let mut weights = [0.0; 4];
    /// parse_policy("random", &problem)?.weigh_all(&[turn, turn], &mut weights)?;
    /// assert_eq!(weights, [1.0; 4]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        for (turn, weights) in each_turn(turns, weights) {
            turn.check_running()?;
            self.weigh(turn, weights)?;
        }
        Ok(())
    }

    /// A fresh player for one game, if the policy cannot state its weights. [`Player::choose`]
    /// shows how to write one.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// assert!(parse_policy("mcts(10)", &problem)?.player().is_some());
    /// assert!(parse_policy("random", &problem)?.player().is_none());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        None
    }

    /// Whether chance or memory that no seed fixes goes into its moves. It is then asked afresh for
    /// each move of each game, from one thread, and has no exact odds. A [`Player`] of such a policy
    /// ends its game before the next begins.
    ///
    /// ```
    /// # use std::time::SystemTime;
    /// # use peglab_engine::{Error, Limits, Policy, Problem, Turn, odds, play};
    /// struct ByTheClock;
    ///
    /// impl Policy for ByTheClock {
    ///     fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
    ///         let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    ///         weights[now.subsec_micros() as usize % weights.len()] = 1.0;
    ///         Ok(())
    ///     }
    ///
    ///     fn rolls_own_dice(&self) -> bool {
    ///         true
    ///     }
    /// }
    ///
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// assert_eq!(play(&problem, &ByTheClock, 100, 0)?.games(), 100);
    /// assert!(odds(&problem, &ByTheClock, &Limits::default()).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    fn rolls_own_dice(&self) -> bool {
        false
    }

    /// Whether the policy looks at [`Turn::last_move`]. Unless it says so, that is always `None`.
    /// Exact odds must then keep the ways into a position apart, which takes several times as long.
    ///
    /// ```
    /// # use peglab_engine::{Error, Limits, Policy, Problem, Turn, odds, parse_policy};
    /// /// Is twice as likely to jump on with the same peg as to make any other move.
    /// struct Onward;
    ///
    /// impl Policy for Onward {
    ///     fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
    ///         let landing = turn.last_move.map(|last| last.to);
    ///         for (weight, jump) in weights.iter_mut().zip(turn.moves) {
    ///             *weight = if Some(jump.from) == landing { 2.0 } else { 1.0 };
    ///         }
    ///         Ok(())
    ///     }
    ///
    ///     fn uses_last_move(&self) -> bool {
    ///         true
    ///     }
    /// }
    ///
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let alike = parse_policy(&format!("softmax({} * same_peg)", 2f64.ln()), &problem)?;
    /// assert!(alike.uses_last_move());
    /// let limits = Limits::default();
    /// let difference =
    ///     odds(&problem, &Onward, &limits)?.win() - odds(&problem, &*alike, &limits)?.win();
    /// assert!(difference.abs() < 1e-12);
    /// # Ok::<(), Error>(())
    /// ```
    fn uses_last_move(&self) -> bool {
        false
    }

    /// Whether the policy gives the images of a position's moves the same weights as the moves.
    /// Exact odds then take a fraction of the time. One that looks at the goal lacks any symmetry
    /// that moves the goal. The last move, if it is used, is mirrored or turned with the position.
    /// A [`Player`] has a symmetry if the image of a position and its goal gives it the images of
    /// its endings, with the same chances.
    ///
    /// The start `distinct` joins starts only by the symmetries that every policy has.
    ///
    /// ```
    /// # use peglab_engine::{Error, Limits, Policy, Problem, Symmetry, Turn, odds, parse_policy};
    /// struct AnyMove;
    ///
    /// impl Policy for AnyMove {
    ///     fn weigh(&self, _: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
    ///         weights.fill(1.0);
    ///         Ok(())
    ///     }
    ///
    ///     fn has_symmetry(&self, _: &Symmetry) -> bool {
    ///         true
    ///     }
    /// }
    ///
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let limits = Limits::default();
    /// let difference =
    ///     odds(&problem, &AnyMove, &limits)?.win() - odds(&problem, &*random, &limits)?.win();
    /// assert!(difference.abs() < 1e-12);
    /// # Ok::<(), Error>(())
    /// ```
    fn has_symmetry(&self, _symmetry: &Symmetry) -> bool {
        false
    }

    /// Does any costly work that playing `problem` needs, before the first turn. Functions such as
    /// [`play`](crate::play) call it; call it yourself only to ask for weights directly.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, Turn, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let optimal = parse_policy("optimal", &problem)?;
    /// optimal.prepare(&problem, &Limits::default())?;
    ///
    /// let moves: Vec<_> = problem.board().moves(problem.start()).collect();
    /// let mut weights = [0.0; 2];
    /// optimal.weigh(&Turn::new(&problem, problem.start(), &moves), &mut weights)?;
    /// assert_eq!(weights, [1.0, 1.0]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    fn prepare(&self, _problem: &Problem, _limits: &Limits) -> Result<()> {
        Ok(())
    }

    /// As [`Self::prepare`], for a policy that will make no move before move `number`.
    #[doc(hidden)]
    fn prepare_from(&self, _number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare(problem, limits)
    }

    /// How it makes move `number`. The engines learn of that through a `Schedule`.
    #[doc(hidden)]
    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Opaque
    }
}

/// How a policy makes one move.
pub enum Description<'a> {
    /// It can only be asked.
    Opaque,
    Formulas(Recipe<'a>),
    /// It must be asked, but knows how its games end.
    Foreseeing(&'a dyn Oracle),
    /// Another policy makes the move in its place.
    Delegated(&'a dyn Policy),
    /// Any move with chance `rate`, else that of `policy`.
    Noisy {
        rate: f64,
        policy: &'a dyn Policy,
    },
}

/// A policy that knows how its games end.
pub trait Oracle: Sync {
    /// How every game that it plays from `position` to the end is sure to end: 0 for a win, else
    /// the pegs left.
    fn sure_outcome(&self, position: Position, limits: &Limits) -> Result<usize>;

    /// Hears that it is about to be asked about a level of so many `positions`.
    fn expect_level(&self, positions: u64, limits: &Limits) -> Result<()>;
}

/// Whether `policy` has weights that hold for every game, and so has exact odds.
pub fn states_weights(policy: &dyn Policy) -> bool {
    policy.player().is_none() && !policy.rolls_own_dice()
}

/// The error for asking a policy that rolls its own dice for a game that it has played before.
pub fn cannot_repeat_games() -> Error {
    Error::input("this policy rolls its own dice, so none of its games can be played again")
}

/// The error for asking the weights of a policy that does not state them.
pub fn has_no_weights() -> Error {
    Error::input("this policy searches at random or remembers, so it has no exact odds")
        .help("sample its games with `run`, or choose a policy that states its weights")
}
