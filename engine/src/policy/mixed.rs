//! Policies made of others: `switch` and `epsilon`.

use std::borrow::Cow;

use super::batch::weigh_checked;
use super::weights::add_noise;
use super::{Description, Dice, Player, Policy, PolicyPlayer, Shared, Turn, each_turn};
use crate::error::Result;
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;

/// `before`, then `after` from move `at` on.
pub struct Switch {
    pub at: usize,
    pub before: Shared,
    pub after: Shared,
}

impl Switch {
    /// The policy that makes move `number`.
    fn part(&self, number: usize) -> &dyn Policy {
        if number < self.at {
            &*self.before
        } else {
            &*self.after
        }
    }
}

impl Policy for Switch {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let part = self.part(turn.number());
        if turn.last_move.is_some() && !part.uses_last_move() {
            return part.weigh(&turn.without_last_move(), weights);
        }
        part.weigh(turn, weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        // Each part is asked about as many turns at once as their order allows.
        let have_same_part =
            |a: &Turn<'_>, b: &Turn<'_>| (a.number() < self.at) == (b.number() < self.at);
        for turns in turns.chunk_by(have_same_part) {
            let moves = turns.iter().map(|turn| turn.moves.len()).sum();
            let (own_weights, later_weights) = weights.split_at_mut(moves);
            let part = self.part(turns[0].number());
            part.weigh_all(&as_seen_by(part, turns), own_weights)?;
            weights = later_weights;
        }
        Ok(())
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        let before = PolicyPlayer::new(&*self.before);
        let after = PolicyPlayer::new(&*self.after);
        if before.is_weighted() && after.is_weighted() {
            return None;
        }
        Some(Box::new(SwitchPlayer {
            at: self.at,
            before,
            after,
        }))
    }

    fn rolls_own_dice(&self) -> bool {
        self.before.rolls_own_dice() || self.after.rolls_own_dice()
    }

    fn uses_last_move(&self) -> bool {
        self.before.uses_last_move() || self.after.uses_last_move()
    }

    /// A player's symmetry holds only for games that it plays to their end.
    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.before.player().is_none()
            && self.before.has_symmetry(symmetry)
            && self.after.has_symmetry(symmetry)
    }

    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        self.before.prepare_from(number, problem, limits)?;
        self.after
            .prepare_from(number.max(self.at), problem, limits)
    }

    fn describe_move(&self, number: usize) -> Description<'_> {
        Description::Delegated(self.part(number))
    }
}

/// `turns`, without their last moves unless `part` uses them. The other part of its switch may.
fn as_seen_by<'t, 'a>(part: &dyn Policy, turns: &'t [Turn<'a>]) -> Cow<'t, [Turn<'a>]> {
    let has_last_move = turns.iter().any(|turn| turn.last_move.is_some());
    if has_last_move && !part.uses_last_move() {
        turns.iter().map(Turn::without_last_move).collect()
    } else {
        Cow::Borrowed(turns)
    }
}

/// Plays a [`Switch`] of which a part does not state its weights.
struct SwitchPlayer<'a> {
    at: usize,
    before: PolicyPlayer<'a>,
    after: PolicyPlayer<'a>,
}

impl Player for SwitchPlayer<'_> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if turn.number() < self.at {
            self.before.choose(turn, dice)
        } else {
            self.after.choose(turn, dice)
        }
    }
}

/// At each move, any move with chance `rate`, else `policy`'s.
pub struct Epsilon {
    pub rate: f64,
    pub policy: Shared,
}

impl Policy for Epsilon {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.weigh_all(std::slice::from_ref(turn), weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        weigh_checked(&*self.policy, turns, weights)?;
        for (_, weights) in each_turn(turns, weights) {
            add_noise(self.rate, weights);
        }
        Ok(())
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(EpsilonPlayer {
            rate: self.rate,
            player: self.policy.player()?,
        }))
    }

    fn rolls_own_dice(&self) -> bool {
        self.policy.rolls_own_dice()
    }

    fn uses_last_move(&self) -> bool {
        self.policy.uses_last_move()
    }

    /// A player's symmetry holds only for games that it plays to their end.
    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.policy.player().is_none() && self.policy.has_symmetry(symmetry)
    }

    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        self.policy.prepare_from(number, problem, limits)
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Noisy {
            rate: self.rate,
            policy: &*self.policy,
        }
    }
}

/// Plays an [`Epsilon`] of a policy that does not state its weights.
struct EpsilonPlayer<'a> {
    rate: f64,
    player: Box<dyn Player + 'a>,
}

impl Player for EpsilonPlayer<'_> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if dice.fraction() < self.rate {
            Ok(dice.below(turn.moves.len()))
        } else {
            self.player.choose(turn, dice)
        }
    }
}
