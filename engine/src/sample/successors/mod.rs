//! Any policy that reaches few positions, as a table of where each of its moves leads.
//!
//! | module | its job |
//! | --- | --- |
//! | `table`, `builder` | the table, and making it |
//! | `lockstep`, `weighted` | playing from it, where all moves are equally likely and where they are not |
//! | `opening` | a part of one, for a policy that reaches too many positions |

mod builder;
mod lockstep;
mod opening;
mod table;
mod weighted;

use builder::{Builder, is_too_large};
pub use opening::{Extent, Opening};
pub use table::SuccessorTable;
use weighted::Travellers;

use super::kernel::Games;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::limits::Limits;
use crate::policy::Schedule;

impl SuccessorTable {
    /// `None` if the policy reaches more than `most_positions`, or they do not fit in memory.
    pub fn new(
        schedule: &Schedule<'_>,
        most_positions: u64,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let limits = limits.clone().with_positions(most_positions);
        match Self::build(schedule, &limits) {
            Ok(table) => Ok(Some(table)),
            Err(error) if is_too_large(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn build(schedule: &Schedule<'_>, limits: &Limits) -> Result<Self> {
        let mut builder = Builder::new(schedule);
        let mut level = builder.first_level();
        while !level.is_empty() {
            level = builder.add_level(&level, limits)?;
        }
        Ok(builder.finish())
    }

    pub fn play(&self, cpu: Cpu, mut games: Games<'_>) {
        if self.running_weights.is_empty() {
            return cpu.run(
                #[inline(always)]
                || lockstep::play(self, games),
            );
        }
        let mut travellers = Travellers::new(self, games.seed, games.indices.clone());
        while !travellers.is_empty() {
            travellers.advance(cpu);
            for stop in travellers.stopped.drain(..) {
                games.end(stop.index, stop.outcome);
            }
        }
    }
}
