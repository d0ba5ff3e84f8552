//! The games that a learner plays, and their rewards.

use std::sync::Arc;

use super::{Settings, StateSpace};
use crate::cpu::Cpu;
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Seed, weigh_highest};

/// What one learner plays under.
pub struct Environment<'a> {
    /// They differ only in their starts.
    pub problems: &'a [Problem],
    pub settings: &'a Settings,
    pub states: Arc<StateSpace>,
    pub cpu: Cpu,
    pub limits: &'a Limits,
    pub seed: Seed,
    /// The games that it will have played at the end.
    pub total_games: u64,
}

/// A position that the learner met after the opening.
pub struct Visit {
    pub position: Position,
    /// The highest value among its children, unless the game ended here.
    pub best_value: Option<f32>,
    /// Whether the move made from it led to a child of that value.
    pub was_greedy: bool,
}

/// One game of training.
pub struct Episode {
    pub visits: Vec<Visit>,
    /// 1 for a win, and falling geometrically with the pegs left.
    pub reward: f32,
}

impl Environment<'_> {
    /// Dice for the learner's own use. No game has this index, so none shares them.
    pub fn private_dice(&self) -> Dice {
        self.seed.dice(u64::MAX)
    }

    /// Plays a random opening and then an ε-greedy game: any move with the chance `explore`, and
    /// otherwise one to a child of highest value.
    ///
    /// It is inlined so that a network's `value_of` is compiled for the caller's instruction set.
    #[inline(always)]
    pub fn play(
        &self,
        game: u64,
        explore: f64,
        mut value_of: impl FnMut(Position) -> f32,
    ) -> Episode {
        let board = &self.states.board;
        let mut dice = self.seed.dice(game);
        let mut position = self.play_opening(&mut dice);
        let mut visits = Vec::new();
        let mut children = Vec::new();
        let mut values = Vec::new();
        let mut greedy_weights = Vec::new();
        loop {
            children.clear();
            children.extend(board.moves(position).map(|jump| position.after(jump)));
            if children.is_empty() {
                break;
            }
            values.clear();
            for &child in &children {
                values.push(value_of(child));
            }
            greedy_weights.resize(values.len(), 0.0);
            weigh_highest(values.iter().copied().map(f64::from), &mut greedy_weights);
            let choice = if dice.fraction() < explore {
                dice.below(children.len())
            } else {
                dice.pick(&greedy_weights)
            };
            visits.push(Visit {
                position,
                best_value: values.iter().copied().reduce(f32::max),
                was_greedy: greedy_weights[choice] > 0.0,
            });
            position = children[choice];
        }
        visits.push(Visit {
            position,
            best_value: None,
            was_greedy: true,
        });
        let reward = self.reward(position);
        Episode { visits, reward }
    }

    /// A single start takes nothing from the dice.
    fn draw_start(&self, dice: &mut Dice) -> Position {
        match self.problems {
            [only] => only.start(),
            several => several[dice.below(several.len())].start(),
        }
    }

    /// The position after a random number of random moves, or the end if that comes first.
    fn play_opening(&self, dice: &mut Dice) -> Position {
        let board = &self.states.board;
        let lengths = &self.settings.opening;
        let length = lengths.start() + dice.below(lengths.clone().count());
        let mut position = self.draw_start(dice);
        for _ in 0..length {
            let choice = dice.below(board.count_moves(position));
            if let Some(jump) = board.moves(position).nth(choice) {
                position = position.after(jump);
            }
        }
        position
    }

    /// A factor of `decay` for each peg too many. With a goal, a loss has no peg that is right.
    fn reward(&self, end: Position) -> f32 {
        let may_keep_one = self.problems[0].is_won(end) || self.states.goal.is_none();
        let extra_pegs = if may_keep_one {
            end.pegs() - 1
        } else {
            end.pegs()
        };
        // Unlike the standard library's power, this one is the same on every machine.
        libm::pow(self.settings.decay, extra_pegs as f64) as f32
    }
}
