//! Starts that a rule can be scored on together, and a rule that is compiled for them.

use std::sync::Arc;

use super::contest::Contest;
use crate::game::{Group, Problem};
use crate::policy::{Policy, Rubric, Schedule};

/// A deeper lookahead costs too much to ask about positions that it may never meet.
const DEEPEST: usize = 2;

/// Starts with the same goal and as many pegs, so that a position is worth the same from each.
pub struct Course<'a> {
    pub contest: &'a Contest<'a>,
    /// Indices among the starts of the contest.
    pub starts: Vec<usize>,
    /// That of the first start.
    pub problem: &'a Problem,
}

/// A rule that goes by formulas.
pub struct Rubrics {
    pub parts: Vec<Part>,
    /// For the move with each index, the index of the part that makes it.
    pub by_move: Vec<usize>,
}

/// What makes some of a rule's moves.
pub struct Part {
    pub rubric: Arc<Rubric>,
    /// The chance of a random move that the rule itself asks for.
    pub noise: f64,
}

impl<'a> Course<'a> {
    /// As few as can be.
    pub fn all(contest: &'a Contest<'a>) -> Vec<Self> {
        let key = |problem: &Problem| {
            let pegs = problem.start().pegs();
            (problem.goal(), pegs, problem.move_number(pegs))
        };
        let mut courses: Vec<Self> = Vec::new();
        for alone in Self::one_for_each_start(contest) {
            let is_alike = |course: &&mut Self| key(course.problem) == key(alone.problem);
            match courses.iter_mut().find(is_alike) {
                Some(course) => course.starts.extend(alone.starts),
                None => courses.push(alone),
            }
        }
        courses
    }

    pub fn one_for_each_start(contest: &'a Contest<'a>) -> Vec<Self> {
        let alone = |start: usize| Self {
            contest,
            starts: vec![start],
            problem: &contest.starts[start].problem,
        };
        (0..contest.starts.len()).map(alone).collect()
    }

    /// The symmetries that keep the goal.
    pub fn group(&self) -> Group {
        let all = self.problem.board().group();
        all.subgroup(|symmetry| self.problem.goal_has(symmetry))
    }

    /// The pegs of each start.
    pub fn pegs(&self) -> usize {
        self.problem.start().pegs()
    }

    /// The chance that the opening or a slip makes the move from a position of so many `pegs`.
    pub fn noise(&self, pegs: usize) -> f64 {
        let settings = self.contest.settings;
        if self.problem.move_number(pegs) <= settings.opening {
            1.0
        } else {
            settings.slip
        }
    }
}

impl Rubrics {
    /// `rubric` at every move.
    pub fn only(rubric: Rubric, course: &Course<'_>) -> Self {
        let rubric = Arc::new(rubric);
        Self {
            parts: vec![Part { rubric, noise: 0.0 }],
            by_move: vec![0; course.pegs().saturating_sub(1)],
        }
    }

    /// `None` unless every move of the prepared `policy` can be played in rows.
    pub fn of(policy: &dyn Policy, course: &Course<'_>) -> Option<Self> {
        let schedule = Schedule::new(course.problem, policy);
        let mut parts: Vec<Part> = Vec::new();
        let mut by_move = Vec::new();
        for mover in schedule.moves() {
            mover.recipe.filter(|own| own.depth <= DEEPEST)?;
            let noise = mover.noise();
            let rubric = Arc::clone(mover.rubric(course.problem.board())?);
            let goes_on = |last: &Part| Arc::ptr_eq(&last.rubric, &rubric) && last.noise == noise;
            if !parts.last().is_some_and(goes_on) {
                parts.push(Part { rubric, noise });
            }
            by_move.push(parts.len() - 1);
        }
        (!parts.is_empty()).then_some(Self { parts, by_move })
    }
}
