//! Searching the values of a template's sweeps.

use super::contender::Effort;
use super::contest::{Bar, Contest, Round};
use super::engines::ByEngines;
use super::search::{Budget, Found, Search};
use super::shortcut::Shortcut;
use super::space::{Complexity, Entry, Outcome, Space};
use super::{Coverage, Task};
use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Dice, states_weights};
use crate::spec::{Compiled, Compiler, Template};

/// The rules to score where all have cheap exact odds, unless the user says.
const SMALL_GAME_TRIALS: u64 = 50_000;
/// A search may cost about as much as confirming so many finalists.
const EFFORT_IN_FINALISTS: u64 = 500;
/// The games of the first round, and the fewest in the last.
const FIRST_GAMES: u64 = 32;
const FEWEST_GAMES: u64 = 512;
/// The fewest from all starts for a rule that stays in a race.
const RACED_GAMES: u64 = 8192;

/// A rule is the index of a value for each sweep.
type Choice = Vec<usize>;

struct Sweeps<'a> {
    task: &'a Task<'a>,
    contest: &'a Contest<'a>,
    template: &'a Template,
    /// Of each sweep, in rising order.
    values: Vec<Vec<f64>>,
    shortcut: Option<Shortcut<'a>>,
    /// For the rules that it cannot score.
    rounds: Vec<Round>,
    limits: Limits,
}

pub fn search(
    task: &Task<'_>,
    contest: &Contest<'_>,
    template: &Template,
    limits: &Limits,
) -> Result<Found> {
    let mut space = Sweeps {
        task,
        contest,
        template,
        values: template.values().map(in_rising_order).collect(),
        shortcut: None,
        rounds: Vec::new(),
        limits: limits.without_progress(),
    };
    let combinations: f64 = space.values.iter().map(|own| own.len() as f64).product();

    // The highest values switch on every term, and make the deepest search.
    let problem = &task.starts[0].problem;
    let highest: Choice = space.values.iter().map(|own| own.len() - 1).collect();
    let sample = space.compile(&highest, problem)?.policy;
    let effort = Effort::of(problem, &sample);
    let is_all_exact = contest.is_small && states_weights(&*sample);
    let usual_trials = if is_all_exact {
        SMALL_GAME_TRIALS
    } else {
        effort.trials
    };
    let trials = task.settings.trials.unwrap_or(usual_trials);
    let budget = Budget {
        trials: trials.min(combinations as u64),
        work: u64::MAX,
    };
    // The more trials, the less for each.
    let rows = budget.trials.saturating_mul(task.starts.len() as u64);
    let thrift = rows.div_ceil(EFFORT_IN_FINALISTS);
    let games = task.games.unwrap_or(effort.games);
    let games = (games / thrift).max(FEWEST_GAMES.min(games));
    let raced_games = games.saturating_mul(task.starts.len() as u64);
    let sample = |problem: &Problem| space.compile(&highest, problem);
    space.shortcut = Shortcut::new(
        contest,
        &sample,
        raced_games.max(RACED_GAMES),
        &space.limits,
    )?;
    space.rounds = if is_all_exact {
        vec![Round::Exact(u64::MAX), Round::Games(effort.games)]
    } else {
        // Slips lead every rule to all the positions of a large game.
        let positions = (effort.positions / thrift).max(FEWEST_GAMES);
        rounds(games, (task.settings.slip == 0.0).then_some(positions))
    };

    let mut search = Search::begin(&space, task, budget, limits);
    if combinations <= trials as f64 {
        search.try_each(space.every_choice(budget.trials), budget)?;
    } else {
        search.evolve(&mut contest.private_dice(), budget, |_| false)?;
    }
    Ok(search.finish(Coverage::Template { combinations }))
}

fn in_rising_order(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

/// A few games drop the poor rules. The rest get exact odds within so many `positions`, and failing
/// that so many `games`.
fn rounds(games: u64, positions: Option<u64>) -> Vec<Round> {
    let few_games = games.min(FEWEST_GAMES / 2);

    let mut rounds: Vec<Round> = Round::doubling(FIRST_GAMES, few_games).collect();
    rounds.extend(positions.map(Round::Exact));
    if games > few_games {
        rounds.extend(Round::doubling(2 * few_games, games));
    }
    rounds
}

impl Sweeps<'_> {
    fn values_of<'c>(&'c self, choice: &'c Choice) -> impl Iterator<Item = f64> + 'c {
        let pairs = self.values.iter().zip(choice);
        pairs.map(|(values, &index)| values[index])
    }

    fn compile(&self, choice: &Choice, problem: &Problem) -> Result<Compiled> {
        let values: Vec<f64> = self.values_of(choice).collect();
        let mut sources = self.task.sources.clone();
        Compiler::new(problem, &mut sources).compile(self.template, &values)
    }

    /// All `count` choices. They come in strides, since neighbours are much alike, and the sooner a
    /// good one is met the sooner poor ones can be dropped.
    fn every_choice(&self, count: u64) -> impl Iterator<Item = Choice> {
        let bits = count.next_power_of_two().trailing_zeros().max(1);
        let reversed = (0..1u64 << bits).map(move |n| n.reverse_bits() >> (u64::BITS - bits));
        reversed.filter(move |&n| n < count).map(|mut number| {
            let mut choice = Vec::new();
            for values in &self.values {
                choice.push((number % values.len() as u64) as usize);
                number /= values.len() as u64;
            }
            choice
        })
    }

    /// Another value of a sweep: mostly a near one, and now and then 0, which drops a term.
    fn vary(&self, sweep: usize, index: usize, dice: &mut Dice) -> usize {
        let values = &self.values[sweep];
        if dice.below(8) == 0
            && let Some(zero) = values.iter().position(|&value| value == 0.0)
        {
            return zero;
        }
        // Steps of every size, from 1 to the whole sweep, are about as likely.
        let reach = 1 << dice.below(values.len().ilog2() as usize + 1);
        let step = 1 + dice.below(reach);
        if dice.below(2) == 0 {
            index.saturating_sub(step)
        } else {
            (index + step).min(values.len() - 1)
        }
    }
}

impl Space for Sweeps<'_> {
    type Rule = Choice;

    fn judge_each(
        &self,
        entries: &[Entry<'_, Choice>],
        on_outcome: &mut dyn FnMut(Outcome),
    ) -> Result<()> {
        for entry in entries {
            self.limits.progress.check_running()?;
            let make = |problem: &Problem| Ok(self.compile(entry.rule, problem)?.policy);
            // Among a template's rules the most wins may well come with the most pegs.
            let bar = Bar {
                mean_pegs: None,
                ..entry.bar
            };
            if let Some(shortcut) = &self.shortcut
                && let Some(outcome) = shortcut.judge(&make, bar, &self.limits)?
            {
                on_outcome(outcome);
                continue;
            }
            let mut candidate = ByEngines::new(self.contest, make, &self.limits);
            on_outcome(Outcome {
                verdict: self.contest.judge(&mut candidate, &self.rounds, bar)?,
                work: 0,
                has_sampled: candidate.games > 0,
            });
        }
        Ok(())
    }

    fn complexity(&self, choice: &Choice) -> Complexity {
        Complexity::of(self.values_of(choice))
    }

    fn spec(&self, choice: &Choice) -> Result<String> {
        Ok(self.compile(choice, self.contest.longest_problem())?.spec)
    }

    fn draw(&self, dice: &mut Dice) -> Choice {
        let sweeps = self.values.iter();
        sweeps.map(|values| dice.below(values.len())).collect()
    }

    fn breed(&self, parent: &Choice, other: &Choice, dice: &mut Dice) -> Choice {
        let mut child = parent.clone();
        if dice.below(4) == 0 {
            for (own, &others) in child.iter_mut().zip(other) {
                if dice.below(2) == 0 {
                    *own = others;
                }
            }
        }
        loop {
            let sweep = dice.below(child.len());
            child[sweep] = self.vary(sweep, child[sweep], dice);
            if dice.below(2) == 0 {
                return child;
            }
        }
    }
}
