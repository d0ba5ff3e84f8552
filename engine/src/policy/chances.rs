//! The chance of each move of many positions, for the exact walk and the thinned walk.

use super::batch::Batch;
use super::contract::Policy;
use super::flows::Flows;
use super::judge::Judge;
use super::recall::State;
use super::rubric::Rubric;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::Positions;
use crate::game::Problem;
use crate::limits::Limits;

pub struct Chances<'a>(Source<'a>);

enum Source<'a> {
    Rubric {
        judge: Box<Judge<'a>>,
        positions: Box<Positions>,
        noise: f64,
    },
    Policy(&'a dyn Policy, Batch),
}

impl<'a> Chances<'a> {
    pub fn by_rubric(rubric: &'a Rubric, noise: f64, cpu: Cpu) -> Self {
        Self(Source::Rubric {
            judge: Box::new(Judge::new(rubric, cpu)),
            positions: Box::new(Positions::new(rubric.geometry())),
            noise,
        })
    }

    pub fn by_asking(policy: &'a dyn Policy) -> Self {
        Self(Source::Policy(policy, Batch::for_odds()))
    }

    /// A quicker way than [`Self::each`] to hand masses on, which only a rubric has.
    pub fn flows(&mut self) -> Option<Flows<'_, 'a>> {
        match &mut self.0 {
            Source::Rubric {
                judge,
                positions,
                noise,
            } => Some(Flows::new(judge, positions, *noise)),
            Source::Policy(..) => None,
        }
    }

    /// Tells `on_position` the index of each of `states` in turn, the indices of its legal jumps, and
    /// the chance of each, which may be 0.
    pub fn each(
        &mut self,
        problem: &Problem,
        states: &[State],
        limits: &Limits,
        mut on_position: impl FnMut(usize, &[u16], &[f64]) -> Result<()>,
    ) -> Result<()> {
        match &mut self.0 {
            Source::Rubric {
                judge,
                positions,
                noise,
            } => judge.weigh_each(states, positions, Some(*noise), limits, on_position),
            Source::Policy(policy, batch) => {
                let mut chances = Vec::new();
                for (index, weighed) in batch.weigh(*policy, problem, states, limits)?.enumerate() {
                    chances.clear();
                    chances.extend(weighed.chances());
                    on_position(index, weighed.indices, &chances)?;
                }
                Ok(())
            }
        }
    }
}
