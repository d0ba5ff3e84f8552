//! Scoring a template's rules from many starts at once, where they go by formulas.

use super::Figures;
use super::contest::{Bar, Contest};
use super::course::{Course, Rubrics};
use super::graph::Graph;
use super::race::race;
use super::space::Outcome;
use crate::error::Result;
use crate::game::{Group, Problem};
use crate::limits::Limits;
use crate::policy::Shared;
use crate::spec::Compiled;

pub struct Shortcut<'a> {
    contest: &'a Contest<'a>,
    courses: Vec<Course<'a>>,
    /// By course, in a small game.
    graphs: Vec<Graphs>,
    /// The most games of a race.
    games: u64,
}

struct Graphs {
    /// The symmetries that a rule must have.
    group: Group,
    /// For the rules that ignore the last move, and for those that use it.
    by_recall: [Graph; 2],
}

impl<'a> Shortcut<'a> {
    /// For rules like the `sample`. `None` if that does not go by formulas, or if the game is large and
    /// has no slips, since a rule may then have cheap exact odds.
    pub fn new(
        contest: &'a Contest<'a>,
        sample: &dyn Fn(&Problem) -> Result<Compiled>,
        games: u64,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        if !contest.is_small && contest.settings.slip == 0.0 {
            return Ok(None);
        }
        // The set `start` makes a rule another from each start.
        let courses = if sample(&contest.starts[0].problem)?.spec.contains("start") {
            Course::one_for_each_start(contest)
        } else {
            Course::all(contest)
        };
        let mut graphs = Vec::new();
        for course in &courses {
            let policy = sample(course.problem)?.policy;
            if Rubrics::of(&*policy, course).is_none() {
                return Ok(None);
            }
            if contest.is_small {
                let group = course.group().subgroup(|own| policy.has_symmetry(own));
                let graph = |recalls| Graph::new(course, &group, recalls, limits);
                let by_recall = [graph(false)?, graph(true)?];
                graphs.push(Graphs { group, by_recall });
            }
        }
        Ok(Some(Self {
            contest,
            courses,
            graphs,
            games,
        }))
    }

    /// `None` if this rule needs the ordinary engines.
    pub fn judge(
        &self,
        make_policy: &dyn Fn(&Problem) -> Result<Shared>,
        bar: Bar,
        limits: &Limits,
    ) -> Result<Option<Outcome>> {
        let mut outcome = Outcome::default();
        if bar.merit > 1.0 {
            return Ok(Some(outcome));
        }
        let mut figures = vec![Figures::default(); self.contest.starts.len()];
        let mut to_race = Vec::new();
        for (index, course) in self.courses.iter().enumerate() {
            let policy = make_policy(course.problem)?;
            policy.prepare(course.problem, limits)?;
            let Some(rubrics) = Rubrics::of(&*policy, course) else {
                return Ok(None);
            };
            if let Some(Graphs { group, by_recall }) = self.graphs.get(index) {
                if !group.others().iter().all(|own| policy.has_symmetry(own)) {
                    return Ok(None);
                }
                let graph = &by_recall[usize::from(policy.uses_last_move())];
                graph.score(course, &rubrics, &mut figures, limits)?;
            } else if rubrics.parts.iter().any(|part| part.rubric.is_softmax) {
                return Ok(None);
            } else {
                to_race.push(rubrics);
            }
        }
        if self.contest.is_small {
            let verdict = self.contest.verdict(&figures);
            outcome.verdict = (verdict.merit >= bar.merit).then_some(verdict);
        } else {
            let raced = race(
                self.contest,
                &self.courses,
                &to_race,
                self.games,
                bar,
                limits,
            )?;
            outcome.verdict = raced.verdict;
            outcome.has_sampled = true;
        }
        Ok(Some(outcome))
    }
}
