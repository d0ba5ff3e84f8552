//! Judging sums: exactly in a small game, and else in a race.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::breeding;
use super::columns::{Columns, LANES};
use super::ingredients::{Ingredients, Sum};
use crate::error::Result;
use crate::limits::Limits;
use crate::policy::Dice;
use crate::tune::contest::{Bar, Contest};
use crate::tune::course::{Course, Rubrics};
use crate::tune::race::race;
use crate::tune::space::{Complexity, Entry, Outcome, Space};
use crate::tune::{Figures, Objective};

/// The games of a sum that stays in its race. At first the bars are low, and many stay that are soon
/// outdone. So there is a game for every few sums that have been tried, within these limits.
const FEWEST_GAMES: u64 = 512;
const MOST_GAMES: u64 = 8192;
const TRIALS_PER_GAME: u64 = 8;
/// Below this chance of a win, a sum is dropped if it leaves more pegs than those that it must beat.
const RARE_WINS: f64 = 0.1;
/// Work is counted for each line of the board: so much to compile a sum, and so much for a move of a
/// round, besides the cost of its features.
const WORK_TO_COMPILE: u64 = 256;
const WORK_PER_MOVE: u64 = 4;
/// So many moves of a graph make a unit of work.
const GRAPH_MOVES_PER_WORK: u64 = 2;

pub struct Sums<'a> {
    pub contest: &'a Contest<'a>,
    pub ingredients: Ingredients,
    pub most_terms: usize,
    courses: Vec<Course<'a>>,
    /// In a small game, by course: for the sums that ignore the last move, and for those that use it.
    columns: [Vec<Columns>; 2],
    /// For the present batch.
    games: AtomicU64,
    limits: Limits,
}

impl<'a> Sums<'a> {
    pub fn new(contest: &'a Contest<'a>, most_terms: usize, limits: &Limits) -> Result<Self> {
        let limits = limits.without_progress();
        let courses = Course::all(contest);
        let ingredients = Ingredients::of(&courses, &limits)?;
        let mut columns = [Vec::new(), Vec::new()];
        if contest.is_small {
            for (recalls, own) in [false, true].into_iter().zip(&mut columns) {
                for (index, course) in courses.iter().enumerate() {
                    own.push(Columns::new(course, index, &ingredients, recalls, &limits)?);
                }
            }
        }
        Ok(Self {
            contest,
            ingredients,
            most_terms,
            courses,
            columns,
            games: AtomicU64::new(MOST_GAMES),
            limits,
        })
    }

    /// Sets the games of the batch that follows so many `trials`.
    pub fn begin_batch(&self, trials: u64) {
        let games = (trials / TRIALS_PER_GAME).clamp(FEWEST_GAMES, MOST_GAMES);
        self.games.store(games, Relaxed);
    }

    fn judge_exactly(&self, entries: &[Entry<'_, Sum>]) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); entries.len()];
        let mut worths = Vec::new();
        let mut figures = vec![vec![Figures::default(); self.contest.starts.len()]; LANES];
        for (recalls, columns) in [false, true].into_iter().zip(&self.columns) {
            let moves: usize = columns.iter().map(|own| own.graph.children.len()).sum();
            let is_own = |&at: &usize| self.ingredients.uses_last_move(entries[at].rule) == recalls;
            let places: Vec<usize> = (0..entries.len()).filter(is_own).collect();
            for places in places.chunks(LANES) {
                self.limits.progress.check_running()?;
                let sums: Vec<&Sum> = places.iter().map(|&place| entries[place].rule).collect();
                for (course, own) in self.courses.iter().zip(columns) {
                    own.score(course, &sums, &mut worths, &mut figures);
                }
                for (&place, figures) in places.iter().zip(&figures) {
                    let verdict = self.contest.verdict(figures);
                    outcomes[place] = Outcome {
                        verdict: (verdict.merit >= entries[place].bar.merit).then_some(verdict),
                        work: moves as u64 / GRAPH_MOVES_PER_WORK,
                        has_sampled: false,
                    };
                }
            }
        }
        Ok(outcomes)
    }

    pub fn judge_by_race(&self, entry: &Entry<'_, Sum>) -> Result<Outcome> {
        self.limits.progress.check_running()?;
        if entry.bar.merit > 1.0 {
            return Ok(Outcome::default());
        }
        let board = self.courses[0].problem.board();
        let mut rubrics = Vec::new();
        for (index, course) in self.courses.iter().enumerate() {
            let rubric = self.ingredients.rubric(entry.rule, index, board)?;
            rubrics.push(Rubrics::only(rubric, course));
        }
        let goes_by_pegs =
            self.contest.settings.objective == Objective::Pegs || entry.bar.merit < RARE_WINS;
        let bar = Bar {
            mean_pegs: entry.bar.mean_pegs.filter(|_| goes_by_pegs),
            ..entry.bar
        };
        // Sums of one term are few, and all come first.
        let games = match entry.rule.len() {
            1 => MOST_GAMES / 2,
            _ => self.games.load(Relaxed),
        };
        let raced = race(
            self.contest,
            &self.courses,
            &rubrics,
            games,
            bar,
            &self.limits,
        )?;
        let to_compile = WORK_TO_COMPILE * rubrics.len() as u64;
        let to_play = raced.moves * (WORK_PER_MOVE + self.ingredients.cost(entry.rule));
        Ok(Outcome {
            verdict: raced.verdict,
            work: (to_compile + to_play) * board.lines().count() as u64,
            has_sampled: true,
        })
    }
}

impl Space for Sums<'_> {
    type Rule = Sum;

    fn judge_each(
        &self,
        entries: &[Entry<'_, Sum>],
        on_outcome: &mut dyn FnMut(Outcome),
    ) -> Result<()> {
        if self.contest.is_small {
            self.judge_exactly(entries)?
                .into_iter()
                .for_each(on_outcome);
            return Ok(());
        }
        for entry in entries {
            on_outcome(self.judge_by_race(entry)?);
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
        breeding::draw(&self.ingredients, self.most_terms, dice)
    }

    fn breed(&self, parent: &Sum, other: &Sum, dice: &mut Dice) -> Sum {
        breeding::breed(&self.ingredients, [parent, other], self.most_terms, dice)
    }
}
