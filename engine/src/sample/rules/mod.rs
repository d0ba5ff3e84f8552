//! The kernel for `random`, `max-next-moves`, `min-next-moves` and switches among them.
//!
//! It plays a *round* of 128 games in lockstep, and keeps them in [`Row`]s of a byte for each game.
//! So even a vector of 128 bits serves 16 games. The compiler makes the vector code, but for the
//! look-ups of a jump. One move is:
//!
//! | step | module |
//! | --- | --- |
//! | find the legal lines, which are the *candidates* | `line_bits` |
//! | unless the rule is `random`, keep those with the most replies, or the fewest | `replies` |
//! | draw one | `draw` |
//! | jump along it | `line_bits` |

mod draw;
mod line_bits;
mod replies;

use draw::Drawer;
use line_bits::{LineBits, Positions};
use replies::{Replies, Touches};

use super::Tally;
use super::kernel::Games;
use crate::cpu::Cpu;
use crate::formula::rows::{GAMES, Row, mask};
use crate::policy::{Mover, Rule, Schedule};

/// A policy all of whose moves are made by a [`Rule`], compiled for one problem.
pub struct RulePolicy {
    /// The rule for the move with each index.
    rules: Vec<Rule>,
    line_bits: LineBits,
    touches: Touches,
}

impl RulePolicy {
    /// `None` unless the start has at least two pegs, and a rule makes every move.
    pub fn new(schedule: &Schedule<'_>) -> Option<Self> {
        let rules: Vec<Rule> = schedule.moves().map(Mover::rule).collect::<Option<_>>()?;
        if rules.is_empty() {
            return None;
        }
        let effects = line_bits::effects(schedule.problem);
        Some(Self {
            rules,
            line_bits: LineBits::new(schedule.problem, &effects),
            touches: Touches::new(&effects),
        })
    }

    pub fn play(&self, cpu: Cpu, games: Games<'_>) {
        cpu.run(
            #[inline(always)]
            || self.play_rounds(cpu, games),
        );
    }

    #[inline(always)]
    fn play_rounds(&self, cpu: Cpu, mut games: Games<'_>) {
        let mut positions = Positions::new(&self.line_bits);
        let mut candidates = Row::table(self.line_bits.bytes());
        let mut replies = Replies::new(&self.touches);
        let mut drawer = Drawer::new(games.seed, candidates.len());

        for first in games.indices.clone().step_by(GAMES) {
            positions.start(games.round_from(first));
            drawer.dice.begin(first);
            let mut pegs = Row::splat(games.tally.start_pegs() as u8);
            for (move_index, rule) in self.rules.iter().enumerate() {
                positions.find_legal(&mut candidates);
                if !matches!(rule, Rule::Any) {
                    let wants_fewest = matches!(rule, Rule::FewestReplies);
                    replies.keep_best(&positions, wants_fewest, &mut candidates);
                }
                let counts = drawer.count(&candidates);
                if !counts.has_any() {
                    break;
                }
                pegs.subtract(|game| counts[game].min(1));
                let lines = drawer.draw(move_index, &candidates, &counts);
                positions.jump(cpu, &lines);
            }

            let is_goal_filled = positions.is_goal_filled();
            let outcomes = Row::of(|game| {
                let is_won = is_goal_filled[game] & mask(pegs[game] == 1) != 0;
                if is_won { Tally::WIN as u8 } else { pegs[game] }
            });
            games.end_round(first, &outcomes);
        }
    }
}
