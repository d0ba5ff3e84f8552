//! Policies made of others: `switch` and `epsilon`.

use super::batch::weigh_checked;
use super::{Dice, Player, Policy, Seat, Shared, Turn, each_turn};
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
        self.part(turn.number()).weigh(turn, weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], mut weights: &mut [f64]) -> Result<()> {
        for run in turns.chunk_by(|a, b| (a.number() < self.at) == (b.number() < self.at)) {
            let (own, rest) = weights.split_at_mut(run.iter().map(|turn| turn.moves.len()).sum());
            self.part(run[0].number()).weigh_all(run, own)?;
            weights = rest;
        }
        Ok(())
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        let (before, after) = (Seat::new(&*self.before), Seat::new(&*self.after));
        let has_own = matches!(before, Seat::Own(_)) || matches!(after, Seat::Own(_));
        has_own.then(|| {
            Box::new(Relay {
                at: self.at,
                before,
                after,
            }) as Box<dyn Player>
        })
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.before.has_symmetry(symmetry) && self.after.has_symmetry(symmetry)
    }

    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.before.prepare(problem, limits)?;
        self.after.prepare(problem, limits)
    }

    fn delegate(&self, number: usize) -> Option<&dyn Policy> {
        Some(self.part(number))
    }
}

struct Relay<'a> {
    at: usize,
    before: Seat<'a>,
    after: Seat<'a>,
}

impl Player for Relay<'_> {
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
            let (by_chance, total) = (
                self.rate / weights.len() as f64,
                weights.iter().sum::<f64>(),
            );
            weights
                .iter_mut()
                .for_each(|weight| *weight = by_chance + (1.0 - self.rate) * *weight / total);
        }
        Ok(())
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(Careless {
            rate: self.rate,
            player: self.policy.player()?,
        }))
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.policy.has_symmetry(symmetry)
    }

    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.policy.prepare(problem, limits)
    }
}

struct Careless<'a> {
    rate: f64,
    player: Box<dyn Player + 'a>,
}

impl Player for Careless<'_> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        if dice.fraction() < self.rate {
            Ok(dice.below(turn.moves.len()))
        } else {
            self.player.choose(turn, dice)
        }
    }
}
