//! The best rules so far, no two of which play alike.
//!
//! A leader is a *champion* if every better one has more terms. Champions are never pushed out by
//! longer rules. If there were three places:
//!
//! | rule | terms | merit | |
//! | --- | --- | --- | --- |
//! | A | 3 | 0.7 | a champion |
//! | B | 3 | 0.6 | the last that is none, and so the bar for rules of three terms |
//! | C | 1 | 0.2 | a champion, and the bar for rules of one or two terms |

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::contest::{Bar, Verdict};
use super::sameness::Description;
use super::space::Complexity;
use crate::error::Result;

/// The rules that go on to the finals.
pub const FINALISTS: usize = 20;
/// Once so many rules in a row with a leader's very figures have played like some leader, the rest are
/// taken to. On a tiny board that is nearly every rule, and asking costs more than scoring.
const MOST_TWINS: u32 = 32;

#[derive(Clone)]
pub struct Scored<R> {
    pub rule: R,
    pub verdict: Verdict,
    pub complexity: Complexity,
}

pub struct Leader<R> {
    pub scored: Scored<R>,
    pub description: Description,
}

pub struct Leaders<R> {
    /// The best first.
    all: Vec<Leader<R>>,
    /// Each has fewer terms than the one before.
    champions: Vec<Scored<R>>,
    /// The next to lose its place, once all places are taken.
    last: Option<usize>,
    /// By their figures, the rules in a row that have played like a leader.
    twins: FxHashMap<[u64; 2], u32>,
}

impl<R: Ord> Scored<R> {
    pub fn best_first(&self, other: &Self) -> Ordering {
        let by_merit = other.verdict.merit.total_cmp(&self.verdict.merit);
        by_merit
            .then(self.complexity.order(&other.complexity))
            .then_with(|| self.rule.cmp(&other.rule))
    }

    /// Whether `other` adds nothing to this rule, if the two play alike.
    fn outdoes(&self, other: &Self) -> bool {
        self.best_first(other).is_le() && self.complexity.terms <= other.complexity.terms
    }

    fn figures(&self) -> [u64; 2] {
        [self.verdict.merit, self.verdict.mean_pegs].map(f64::to_bits)
    }

    /// A rule must pass this one, or equal it and be no more complex.
    fn merit_to_replace(&self, complexity: Complexity) -> f64 {
        if complexity > self.complexity {
            self.verdict.merit.next_up()
        } else {
            self.verdict.merit
        }
    }
}

impl<R: Clone + Ord> Leaders<R> {
    pub fn none() -> Self {
        Self {
            all: Vec::new(),
            champions: Vec::new(),
            last: None,
            twins: FxHashMap::default(),
        }
    }

    pub fn champions(&self) -> &[Scored<R>] {
        &self.champions
    }

    pub fn into_best_first(self) -> Vec<Leader<R>> {
        self.all
    }

    /// What a rule of this `complexity` must reach to get a place. Its pegs are those of the best
    /// leader with no more terms.
    pub fn bar(&self, complexity: Complexity) -> Bar {
        let mut champions = self.champions.iter();
        let champion = champions.find(|own| own.complexity.terms <= complexity.terms);
        let (Some(last), Some(champion)) = (self.last, champion) else {
            return Bar {
                merit: 0.0,
                mean_pegs: None,
            };
        };
        let to_lead = self.all[last].scored.merit_to_replace(complexity);
        Bar {
            merit: to_lead.min(champion.merit_to_replace(complexity)),
            mean_pegs: Some(champion.verdict.mean_pegs),
        }
    }

    /// Gives `scored` a place if it deserves one. Only then is it asked to `describe` itself.
    pub fn admit(
        &mut self,
        scored: &Scored<R>,
        describe: impl FnOnce() -> Result<Description>,
    ) -> Result<()> {
        if scored.verdict.merit < self.bar(scored.complexity).merit || self.is_surely_twin(scored) {
            return Ok(());
        }
        let description = describe()?;
        let plays_alike = |leader: &Leader<R>| leader.description.sameness == description.sameness;
        let twins = self.twins.entry(scored.figures()).or_default();
        let mut alike = self.all.iter().filter(|leader| plays_alike(leader));
        if alike.any(|leader| leader.scored.outdoes(scored)) {
            *twins += 1;
            return Ok(());
        }
        *twins = 0;
        self.all
            .retain(|leader| !(plays_alike(leader) && scored.outdoes(&leader.scored)));
        let is_better = |leader: &Leader<R>| leader.scored.best_first(scored).is_lt();
        let place = self.all.partition_point(is_better);
        let leader = Leader {
            scored: scored.clone(),
            description,
        };
        self.all.insert(place, leader);
        if self.all.len() > FINALISTS {
            self.all.remove(self.next_to_go());
        }
        self.last = (self.all.len() == FINALISTS).then(|| self.next_to_go());
        let champions = (0..self.all.len()).filter(|&place| self.is_champion(place));
        self.champions = champions.map(|at| self.all[at].scored.clone()).collect();
        Ok(())
    }

    fn is_surely_twin(&self, scored: &Scored<R>) -> bool {
        let figures = scored.figures();
        let has_many = (self.twins.get(&figures)).is_some_and(|&twins| twins >= MOST_TWINS);
        let mut leaders = self.all.iter().map(|leader| &leader.scored);
        has_many && leaders.any(|leader| leader.figures() == figures && leader.outdoes(scored))
    }

    fn is_champion(&self, place: usize) -> bool {
        let terms = |leader: &Leader<R>| leader.scored.complexity.terms;
        let mut better = self.all[..place].iter();
        better.all(|leader| terms(leader) > terms(&self.all[place]))
    }

    /// The place of the last leader that is no champion. If all are, the second goes, since a rule
    /// between the best and a shorter one is missed least.
    fn next_to_go(&self) -> usize {
        let mut places = 0..self.all.len();
        places.rfind(|&at| !self.is_champion(at)).unwrap_or(1)
    }
}
