//! A player that thinks several moves ahead, and then plays them.

use super::{Dice, Player, Turn};
use crate::error::Result;
use crate::game::{Jump, Position};

/// Follows a plan for as long as the game does, and makes a new one when it ends or is upset.
pub struct Planner<F> {
    plan: F,
    steps: std::vec::IntoIter<Jump>,
    expected: Option<Position>,
}

impl<'a, F: Fn(&Turn<'_>, &mut Dice) -> Vec<Jump> + 'a> Planner<F> {
    /// `plan` gives one or more moves that are legal from the turn's position.
    pub fn boxed(plan: F) -> Box<dyn Player + 'a> {
        Box::new(Self {
            plan,
            steps: Vec::new().into_iter(),
            expected: None,
        })
    }
}

impl<F: Fn(&Turn<'_>, &mut Dice) -> Vec<Jump>> Player for Planner<F> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if self.steps.len() == 0 || self.expected != Some(turn.position) {
            self.steps = (self.plan)(turn, dice).into_iter();
        }
        let step = self.steps.next();
        let choice = turn
            .moves
            .iter()
            .position(|&jump| Some(jump) == step)
            .expect("a plan holds legal moves");
        self.expected = Some(turn.position.after(turn.moves[choice]));
        Ok(choice)
    }
}
