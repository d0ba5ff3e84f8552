//! Knowing a rule by what it does.
//!
//! A rule plays a few seeded games from the starts, with their opening and their slips, and the chance
//! that it gives each legal move on the way goes into one hash. Rules that choose alike meet the same
//! positions, and so come to the same hash. These three do, though no algebra would join the last:
//!
//! ```text
//! maximize(moves - corners)      maximize(2 * moves + 2 * edges + 2 * interior)
//! maximize(9 * moves - 9 * corners + over(corners))
//! ```
//!
//! Rules with different hashes are sure to differ. Rules with one hash differ seldom, if ever.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::task::Task;
use crate::error::Result;
use crate::game::{Jump, Problem};
use crate::limits::Limits;
use crate::policy::{Batch, Dice, Policy, State, Weighed, states_weights};
use crate::spec::{Compiled, Compiler, Template};

/// From all the starts together, and the fewest from one.
const GAMES: usize = 128;
const FEWEST_GAMES: usize = 2;
/// Chances count to one part in so many, so that those equal on paper are equal.
const CHANCE_PARTS: f64 = 1e9;
/// The sides of the die that stands for a number from 0 to 1.
const SIDES: usize = 1 << 15;

#[derive(Clone)]
pub struct Description {
    /// As a person would write it.
    pub spec: String,
    /// Rules for which this is equal play alike.
    pub sameness: u64,
}

struct Game {
    state: State,
    dice: Dice,
}

impl Description {
    /// Of the policy with this `text`. One that states no weights is known only by its `spec`.
    pub fn of(text: &str, task: &Task<'_>, limits: &Limits) -> Result<Self> {
        let template = Template::parse(text)?;
        let mut sources = task.sources.clone();
        let mut hasher = DefaultHasher::new();
        let mut tidy_spec = String::new();
        for (index, start) in task.starts.iter().enumerate() {
            let problem = &start.problem;
            let mut compiler = Compiler::new(problem, &mut sources).tidying();
            let Compiled { policy, spec, .. } = compiler.compile(&template, &[])?;
            if states_weights(&*policy) {
                hash_choices(task, index, &*policy, &mut hasher, limits)?;
            } else {
                spec.hash(&mut hasher);
            }
            tidy_spec = spec;
        }
        Ok(Self {
            spec: tidy_spec,
            sameness: hasher.finish(),
        })
    }
}

/// Plays the games from the start with this index, all a move at a time.
fn hash_choices(
    task: &Task<'_>,
    start: usize,
    policy: &dyn Policy,
    hasher: &mut DefaultHasher,
    limits: &Limits,
) -> Result<()> {
    let problem = &task.starts[start].problem;
    let count = (GAMES / task.starts.len()).max(FEWEST_GAMES);
    let opened = |game| {
        Game::opened(
            problem,
            task.settings.opening,
            Dice::new(start as u64, game),
        )
    };
    let mut games: Vec<Game> = (0..count as u64).map(opened).collect();
    policy.prepare_from(task.settings.opening + 1, problem, limits)?;
    let mut batch = Batch::default();
    while !games.is_empty() {
        let states: Vec<State> = games.iter().map(|game| game.state).collect();
        let turns = batch.weigh(policy, problem, &states, limits)?;
        let mut going_on = Vec::new();
        for (mut game, turn) in games.into_iter().zip(turns) {
            for chance in turn.chances() {
                hasher.write_u32((chance * CHANCE_PARTS).round() as u32);
            }
            if !turn.moves.is_empty() {
                game.play(&turn, task.settings.slip);
                going_on.push(game);
            }
        }
        games = going_on;
    }
    Ok(())
}

impl Game {
    /// A game after so many random moves, or as many as it lasts.
    fn opened(problem: &Problem, opening: usize, mut dice: Dice) -> Self {
        let mut state = State {
            position: problem.start(),
            last_move: problem.last_move(),
        };
        for _ in 0..opening {
            let moves: Vec<Jump> = problem.board().moves(state.position).collect();
            if moves.is_empty() {
                break;
            }
            state = state.after(moves[dice.below(moves.len())]);
        }
        Self { state, dice }
    }

    fn play(&mut self, turn: &Weighed<'_>, slip: f64) {
        let mut left = (self.dice.below(SIDES) as f64 + 0.5) / SIDES as f64;
        let by_slip = slip / turn.moves.len() as f64;
        let place = turn.chances().position(|chance| {
            left -= by_slip + (1.0 - slip) * chance;
            left < 0.0
        });
        self.state = self.state.after(turn.moves[place.unwrap_or_default()]);
    }
}
