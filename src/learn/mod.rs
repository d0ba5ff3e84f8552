//! Learners and their models.
//!
//! A learner sees only the games that it plays. The exact engine evaluates its work in `curve`, and
//! nothing flows back.

mod curve;
mod file;
mod genetic;
mod model;
mod net;
mod network;
mod settings;
mod table;

use std::ops::Range;

pub use curve::{Evaluation, TrainingRun, train};
pub use model::Model;
use model::{Learned, View};
pub use settings::{LearnerKind, Settings};

use crate::error::Result;
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Seed, weigh_highest};

/// Something that gets better by playing.
trait Learner: Send {
    /// Plays the games with these indices, and learns from them.
    fn learn_from(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()>;

    fn learned(&self) -> Learned;
}

/// What one learner plays under.
struct Environment<'a> {
    problem: &'a Problem,
    settings: &'a Settings,
    view: &'a View,
    limits: &'a Limits,
    seed: Seed,
    /// The games that it will have played at the end.
    games: u64,
}

/// A position that the learner met after the opening.
struct Visit {
    position: Position,
    /// The highest value among its children, unless the game ended here.
    best_child: Option<f32>,
    /// Whether the move made from it had that value.
    was_best: bool,
}

/// One game of training.
struct Episode {
    visits: Vec<Visit>,
    /// 1 for a win, and falling geometrically with the pegs left.
    reward: f32,
}

impl Environment<'_> {
    /// Dice for the learner's own use, apart from those of its games.
    fn private_dice(&self) -> Dice {
        self.seed.dice(u64::MAX)
    }

    /// Tells of games played, and hears whether to stop.
    fn report(&self, games: u64) -> Result<()> {
        self.limits.progress.advance(games);
        self.limits.progress.check_running()
    }

    /// Plays a game: a random opening, then the child of highest `value`, or by chance any.
    #[inline(always)]
    fn play(&self, game: u64, explore: f64, mut value: impl FnMut(Position) -> f32) -> Episode {
        let (board, mut dice) = (self.problem.board(), self.seed.dice(game));
        let opening = &self.settings.opening;
        let mut position = self.problem.start();
        for _ in 0..opening.start() + dice.below(opening.clone().count()) {
            let jump = board
                .moves(position)
                .nth(dice.below(board.count_moves(position)));
            position = jump.map_or(position, |jump| position.after(jump));
        }
        let (mut visits, mut children, mut values, mut weights) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        loop {
            children.clear();
            children.extend(board.moves(position).map(|jump| position.after(jump)));
            values.clear();
            for &child in &children {
                values.push(value(child));
            }
            let best_child = values.iter().copied().reduce(f32::max);
            if best_child.is_none() {
                visits.push(Visit {
                    position,
                    best_child,
                    was_best: true,
                });
                break;
            }
            weights.resize(values.len(), 0.0);
            weigh_highest(values.iter().map(|&value| value.into()), &mut weights);
            let choice = if dice.fraction() < explore {
                dice.below(children.len())
            } else {
                dice.pick(&weights)
            };
            visits.push(Visit {
                position,
                best_child,
                was_best: weights[choice] > 0.0,
            });
            position = children[choice];
        }
        let misses = position.pegs()
            - usize::from(self.problem.is_won(position) || self.problem.goal().is_none());
        Episode {
            visits,
            reward: libm::pow(self.settings.decay, misses as f64) as f32,
        }
    }
}
