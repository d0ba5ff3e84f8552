//! A player that thinks several moves ahead, and then plays them.

use super::{Dice, Player, Turn};
use crate::error::Result;
use crate::game::{Jump, Position};

/// Follows a plan for as long as the game does. It makes a new one when the plan runs out, or when
/// another player has moved in its place, as under `epsilon`.
pub struct Planner<F> {
    make_plan: F,
    /// The rest of the plan.
    moves_left: std::vec::IntoIter<Jump>,
    /// The position that the rest of the plan begins from.
    expected: Option<Position>,
}

impl<'a, F: Fn(&Turn<'_>, &mut Dice) -> Result<Vec<Jump>> + 'a> Planner<F> {
    /// `make_plan` gives one or more moves that are legal from the turn's position.
    pub fn boxed(make_plan: F) -> Box<dyn Player + 'a> {
        Box::new(Self {
            make_plan,
            moves_left: Vec::new().into_iter(),
            expected: None,
        })
    }
}

impl<F: Fn(&Turn<'_>, &mut Dice) -> Result<Vec<Jump>>> Player for Planner<F> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        let is_on_plan = self.moves_left.len() > 0 && self.expected == Some(turn.position);
        if !is_on_plan {
            self.moves_left = (self.make_plan)(turn, dice)?.into_iter();
        }
        let planned = self.moves_left.next().expect("a plan has a move");
        let choice = turn.moves.iter().position(|&jump| jump == planned);
        self.expected = Some(turn.position.after(planned));
        Ok(choice.expect("a plan holds legal moves"))
    }
}
