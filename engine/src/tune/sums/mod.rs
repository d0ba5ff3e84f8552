//! Searching the sums of a few features with small whole weights.
//!
//! Most of the budget goes to trying every sum of the smallest `shells`. The rest goes to breeding
//! from the best, among all the sums that were left. In a large game some breeding also comes first,
//! since the shells begin with poor rules, which only a high bar drops cheaply. A [`Scorer`] judges them.

mod graph;
mod ingredients;
mod measures;
mod shells;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

use graph::Graph;
use ingredients::{Ingredients, Sum, Term};
use rustc_hash::FxHashSet;
use shells::{HEAVIEST, Shell, common_factor, largest_weight};

use super::contest::{Bar, Contest, Round};
use super::engines::ByEngines;
use super::search::{Budget, Found, Search};
use super::space::{Complexity, Entry, Outcome, Space};
use super::{Coverage, Covered, Objective, Task};
use crate::error::Result;
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::Dice;
use crate::spec::parse_policy;

/// Unless the user gives the trials. The work is in positions.
const USUAL_BUDGET: Budget = Budget {
    trials: 2_000_000,
    work: 100_000_000,
};
/// The parts of a budget, in percent, that are spent when each stage ends.
const FIRST_BREEDING: Budget = Budget {
    trials: 5,
    work: 25,
};
const UNTIL_LAST_BREEDING: Budget = Budget {
    trials: 95,
    work: 70,
};
/// Below this chance of a win, a sum is dropped if it leaves so many more pegs than any leader.
const RARE_WINS: f64 = 0.1;
const SPARE_PEGS: f64 = 0.25;

/// In a large game: the games, over all starts, before exact odds are tried, and in the end.
const FEW_GAMES: u64 = 32;
const MOST_GAMES: u64 = 4096;
/// The positions from one start for which exact odds are cheap.
const CHEAP_POSITIONS: u64 = 500;

/// On a larger board, the games of one sum with `chain` can take minutes.
const MOST_HOLES_FOR_CHAIN: usize = 64;

/// An opening that ends in more positions than this leaves the graph too little to share.
const SCATTERED_POSITIONS: usize = 1000;
/// The kernel's games from each start in the first round, and from all in the last.
const FIRST_KERNEL_GAMES: u64 = 512;
const MOST_KERNEL_GAMES: u64 = 1 << 17;
/// What the kernel's games cost, beside a position of the graph.
const KERNEL_GAMES_PER_WORK: u64 = 3;
const WORK_PER_SAMPLER: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scorer {
    /// Exact odds on the graph, in a small game.
    ExactGraph,
    /// Games on the graph, and exact odds for the sums that meet few positions.
    Graph,
    /// The sampler's kernel, once an opening has scattered the games. It cannot play `chain`.
    Kernel,
}

struct Sums<'a> {
    contest: &'a Contest<'a>,
    ingredients: Ingredients,
    most_terms: usize,
    scorer: Scorer,
    rounds: Vec<Round>,
    graphs: Vec<Mutex<Graph<'a>>>,
    limits: Limits,
}

pub fn search(
    task: &Task<'_>,
    contest: &Contest<'_>,
    most_terms: usize,
    limits: &Limits,
) -> Result<Found> {
    let space = Sums::new(contest, most_terms, limits);
    let budget = match task.settings.trials {
        Some(trials) => Budget {
            trials,
            work: u64::MAX,
        },
        None => USUAL_BUDGET,
    };
    let mut search = Search::begin(&space, task, budget, limits);
    let mut dice = contest.private_dice();
    if !contest.is_small {
        search.evolve(&mut dice, part_of(budget, FIRST_BREEDING), |_| false)?;
    }
    let for_shells = part_of(budget, UNTIL_LAST_BREEDING);
    let mut covered = vec![Covered::default(); most_terms];
    for shell in Shell::all(most_terms, &space.ingredients) {
        let simplest = Complexity {
            terms: shell.terms,
            largest_weight: shell.weight.into(),
            total_weight: 0.0,
        };
        let sums = shell.sums(&space.ingredients);
        if search.has_use_for(simplest) && !search.try_each(sums, for_shells)? {
            let is_known = |sum: &Sum| space.is_among(sum, &covered);
            search.evolve(&mut dice, budget, is_known)?;
            break;
        }
        let own = &mut covered[shell.terms - 1];
        if shell.is_local {
            own.local = shell.weight;
        } else {
            own.board_wide = shell.weight;
        }
    }
    Ok(search.finish(Coverage::Sums(covered)))
}

fn part_of(budget: Budget, percent: Budget) -> Budget {
    let part = |whole: u64, percent: u64| whole - whole / 100 * (100 - percent);
    Budget {
        trials: part(budget.trials, percent.trials),
        work: part(budget.work, percent.work),
    }
}

/// Whether the opening ends in so many positions that few games would share any.
fn scatters(contest: &Contest<'_>) -> bool {
    let board = contest.longest_problem().board();
    let starts = contest.starts.iter();
    let mut level: FxHashSet<Position> = starts.map(|start| start.problem.start()).collect();
    for _ in 0..contest.settings.opening {
        let children = |&parent: &Position| board.moves(parent).map(move |jump| parent.after(jump));
        level = level.iter().flat_map(children).collect();
        if level.len() > SCATTERED_POSITIONS {
            return true;
        }
    }
    false
}

impl Scorer {
    fn rounds(self, starts: u64) -> Vec<Round> {
        match self {
            Self::ExactGraph => vec![Round::Exact(u64::MAX)],
            Self::Graph => {
                let few_games = FEW_GAMES.div_ceil(starts);
                let most_games = MOST_GAMES.div_ceil(starts).max(2 * few_games);
                let mut rounds: Vec<Round> = Round::doubling(1, few_games).collect();
                rounds.push(Round::Exact(CHEAP_POSITIONS));
                rounds.extend(Round::doubling(2 * few_games, most_games));
                rounds
            }
            Self::Kernel => {
                let last = MOST_KERNEL_GAMES.div_ceil(starts);
                Round::doubling(FIRST_KERNEL_GAMES, last).collect()
            }
        }
    }
}

impl<'a> Sums<'a> {
    fn new(contest: &'a Contest<'a>, most_terms: usize, limits: &Limits) -> Self {
        let scorer = if contest.is_small {
            Scorer::ExactGraph
        } else if scatters(contest) {
            Scorer::Kernel
        } else {
            Scorer::Graph
        };
        let board = contest.longest_problem().board();
        let limits = limits.without_progress();
        let graphs = Graph::for_threads(contest, &limits);
        let has_chain = scorer != Scorer::Kernel && board.size() <= MOST_HOLES_FOR_CHAIN;
        Self {
            contest,
            ingredients: Ingredients::of(board, has_chain),
            most_terms,
            scorer,
            rounds: scorer.rounds(contest.starts.len() as u64),
            graphs: graphs.into_iter().map(Mutex::new).collect(),
            limits,
        }
    }

    fn judge_on_graph(&self, entry: &Entry<'_, Sum>) -> Result<Outcome> {
        let graph = &mut *self.graph();
        let jumps = self.contest.longest_problem().board().jumps().len();
        graph.begin_sum();
        self.ingredients
            .set_points(entry.rule, jumps, &mut graph.points);
        let are_wins_rare =
            self.contest.settings.objective == Objective::Wins && entry.bar.merit < RARE_WINS;
        let most_pegs = entry.bar.mean_pegs.filter(|_| are_wins_rare);
        let bar = Bar {
            mean_pegs: most_pegs.map(|pegs| pegs + SPARE_PEGS),
            ..entry.bar
        };
        Ok(Outcome {
            verdict: self.contest.judge(graph, &self.rounds, bar)?,
            work: graph.work,
            has_sampled: graph.has_sampled,
        })
    }

    fn judge_by_kernel(&self, entry: &Entry<'_, Sum>) -> Result<Outcome> {
        let text = self.ingredients.policy(entry.rule);
        let make = |problem: &Problem| parse_policy(&text, problem);
        let mut entrant = ByEngines::new(self.contest, make, &self.limits);
        let bar = Bar {
            mean_pegs: None,
            ..entry.bar
        };
        Ok(Outcome {
            verdict: self.contest.judge(&mut entrant, &self.rounds, bar)?,
            work: entrant.games / KERNEL_GAMES_PER_WORK + entrant.samplers * WORK_PER_SAMPLER,
            has_sampled: true,
        })
    }

    /// That of this thread, which others may share.
    fn graph(&self) -> MutexGuard<'_, Graph<'a>> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let graph = &self.graphs[thread % self.graphs.len()];
        graph.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_among(&self, sum: &Sum, covered: &[Covered]) -> bool {
        let own = covered[sum.len() - 1];
        let is_local = |term: &Term| usize::from(term.ingredient) >= self.ingredients.board_wide;
        if sum.iter().any(is_local) {
            largest_weight(sum) <= own.local
        } else {
            largest_weight(sum) <= own.board_wide
        }
    }

    /// Half the terms are board-wide, and light weights are the more likely.
    fn draw_term(&self, dice: &mut Dice) -> Term {
        let choices = if dice.below(2) == 0 {
            self.ingredients.board_wide
        } else {
            self.ingredients.len()
        };
        let heaviest = 1 + dice.below(HEAVIEST as usize);
        let size = 1 + dice.below(heaviest) as i8;
        Term {
            ingredient: dice.below(choices) as u16,
            weight: size * either_sign(dice),
        }
    }

    /// Changes `sum` in one way, which may leave it untidy.
    fn mutate(&self, sum: &mut Sum, other: &Sum, dice: &mut Dice) {
        let place = dice.below(sum.len());
        let new_term = match dice.below(8) {
            0..=2 => {
                sum[place].weight += either_sign(dice);
                return;
            }
            // Larger weights allow finer ratios, and smaller ones make a simpler rule.
            3 => {
                let heaviest = 1 + dice.below(HEAVIEST as usize);
                let scale = heaviest as f64 / f64::from(largest_weight(sum).max(1));
                for term in sum {
                    term.weight = (f64::from(term.weight) * scale).round() as i8;
                }
                return;
            }
            4 => other[dice.below(other.len())],
            _ => self.draw_term(dice),
        };
        if sum.len() < self.most_terms && dice.below(2) == 0 {
            sum.push(new_term);
        } else {
            sum[place] = new_term;
        }
    }
}

fn either_sign(dice: &mut Dice) -> i8 {
    if dice.below(2) == 0 { 1 } else { -1 }
}

/// `sum` as a shell would list it, or `None` if nothing is left of it.
fn tidied(mut sum: Sum) -> Option<Sum> {
    sum.retain(|term| (1..=HEAVIEST).contains(&term.weight.abs()));
    sum.sort_by_key(|term| term.ingredient);
    sum.dedup_by_key(|term| term.ingredient);
    let factor = common_factor(&sum);
    for term in &mut sum {
        term.weight /= factor;
    }
    (!sum.is_empty()).then_some(sum)
}

impl Space for Sums<'_> {
    type Rule = Sum;

    fn judge_each(
        &self,
        entries: &[Entry<'_, Sum>],
        on_outcome: &mut dyn FnMut(Outcome),
    ) -> Result<()> {
        for entry in entries {
            self.limits.progress.check_running()?;
            on_outcome(match self.scorer {
                Scorer::ExactGraph | Scorer::Graph => self.judge_on_graph(entry)?,
                Scorer::Kernel => self.judge_by_kernel(entry)?,
            });
        }
        Ok(())
    }

    fn complexity(&self, sum: &Sum) -> Complexity {
        Complexity::of(sum.iter().map(|term| term.weight.into()))
    }

    fn spec(&self, sum: &Sum) -> Result<String> {
        Ok(self.ingredients.policy(sum))
    }

    fn draw(&self, dice: &mut Dice) -> Sum {
        let terms = (0..self.most_terms).map(|_| self.draw_term(dice));
        tidied(terms.collect()).expect("every term that is drawn has a weight")
    }

    fn breed(&self, parent: &Sum, other: &Sum, dice: &mut Dice) -> Sum {
        let mut child = parent.clone();
        for _ in 0..=dice.below(3) {
            self.mutate(&mut child, other, dice);
        }
        tidied(child).unwrap_or_else(|| self.draw(dice))
    }
}
