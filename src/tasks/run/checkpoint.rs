//! A run's part of a checkpoint: its games, its exact odds, its ceilings, its explanations and its counts.
//!
//! An estimate keeps here too the exact values that it is set beside, so that either can take them
//! over from the other.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use peglab_engine::error::Result;
use peglab_engine::exact::{Census, Explanation, Odds, WinCounts};
use peglab_engine::game::Problem;
use peglab_engine::sample::{GroupSums, Tally};
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::store::checkpoint::Header;
use crate::store::identity::{CaseKeys, Conduct, Key};
use crate::store::migrate::{self, Audit, StoredRow};
use crate::tasks::ceilings::Ceiling;

#[derive(Clone, Serialize, Deserialize)]
pub struct RunWork {
    /// By problem, then by policy.
    pub cases: Vec<Vec<PolicyWork>>,
    /// Under the keys of their problems.
    #[serde(default)]
    pub censuses: BTreeMap<Key, Census>,
    /// Under the keys of their problems.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    win_counts: BTreeMap<Key, WinCounts>,
    /// For each problem whose wins had too many positions to count, so many were allowed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    uncounted: BTreeMap<Key, u64>,
    /// Under the keys of their problems.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ceilings: BTreeMap<Key, Vec<Ceiling>>,
}

/// How far one policy has come on one problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct PolicyWork {
    #[serde(default)]
    pub conduct: Conduct,
    pub exact: ExactOdds,
    /// If there were too many positions, so many were allowed.
    #[serde(default)]
    pub positions_allowed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// By seed.
    pub played: Vec<Played>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExactOdds {
    Unknown,
    TooManyPositions,
    Odds(Odds),
}

/// Consecutive games of one row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    pub tally: Tally,
    /// For each round number of games that the row passed here: that number, and the wins so far.
    pub wins_after: Vec<(u64, u64)>,
    /// Of the first of these games, if the row is or may be compared with others.
    #[serde(default, skip_serializing_if = "GroupSums::is_empty")]
    pub groups: GroupSums,
}

impl RunWork {
    /// No work yet, with so many `rows` of games for each policy on each problem.
    pub fn none(plan: &Plan, rows: usize) -> Self {
        let mut cases = Vec::new();
        for case in &plan.cases {
            let no_work = PolicyWork::none(&case.problem, rows);
            cases.push(vec![no_work; case.policies.len()]);
        }
        Self {
            cases,
            censuses: BTreeMap::new(),
            win_counts: BTreeMap::new(),
            uncounted: BTreeMap::new(),
            ceilings: BTreeMap::new(),
        }
    }

    /// The wins of the `problem` with this key, if they have been counted.
    pub fn win_counts(&self, problem: &Key) -> Option<&WinCounts> {
        self.win_counts.get(problem)
    }

    pub fn keep_win_counts(&mut self, problem: &Key, counts: WinCounts) {
        self.uncounted.remove(problem);
        self.win_counts.insert(problem.clone(), counts);
    }

    /// Whether its wins are not counted, and might be with so many `positions` allowed.
    pub fn may_count_wins(&self, problem: &Key, positions: u64) -> bool {
        let allowed = self.uncounted.get(problem);
        self.win_counts(problem).is_none() && allowed.is_none_or(|&allowed| positions > allowed)
    }

    pub fn give_up_counting_wins(&mut self, problem: &Key, positions: u64) {
        self.uncounted.insert(problem.clone(), positions);
    }

    fn works(&self) -> impl Iterator<Item = &PolicyWork> {
        self.cases.iter().flatten()
    }

    /// The games that each row has played.
    pub fn games_by_row(&self) -> impl Iterator<Item = u64> {
        let rows = self.works().flat_map(|work| &work.played);
        rows.map(|played| played.tally.games())
    }

    pub fn most_games_in_a_row(&self) -> u64 {
        self.games_by_row().max().unwrap_or(0)
    }

    /// By problem, the pegs that each of its rows starts with.
    pub fn start_pegs(&self) -> Vec<Vec<usize>> {
        let of_case = |works: &Vec<PolicyWork>| {
            let rows = works.iter().flat_map(|work| &work.played);
            rows.map(|played| played.tally.start_pegs()).collect()
        };
        self.cases.iter().map(of_case).collect()
    }

    /// Whether any row has games or exact odds.
    pub fn has_figures(&self) -> bool {
        self.most_games_in_a_row() > 0 || self.works().any(|work| work.exact.known().is_some())
    }

    pub fn has_work(&self) -> bool {
        let has_explanation = self.works().any(|work| work.explanation.is_some());
        let has_counts = !self.censuses.is_empty() || !self.win_counts.is_empty();
        self.has_figures() || has_explanation || has_counts
    }

    /// Whether `other`, which has the same rows, is known to be the work of the same policies.
    pub fn has_policies_of(&self, other: &Self) -> bool {
        let mut pairs = self.works().zip(other.works());
        pairs.all(|(own, its)| own.conduct.agrees_with(&its.conduct))
    }

    /// Adds the games of the next shard of the same run.
    pub fn append(&mut self, shard: &Self) {
        for (work, next) in self.cases.iter_mut().flatten().zip(shard.works()) {
            work.conduct.join(&next.conduct);
            for (row, next) in work.played.iter_mut().zip(&next.played) {
                migrate::append_groups(&mut row.groups, row.tally.games(), &next.groups);
                row.append(&next.tally, &next.wins_after);
            }
        }
    }

    /// Takes whatever is done of the work that `header` describes from `earlier`, whose policies have
    /// these `keys`. Of its rows of games, those of these `seeds` can be carried on.
    pub fn take_over<M>(
        &mut self,
        header: &Header<M>,
        earlier: &Self,
        keys: &[CaseKeys],
        seeds: &[u64],
    ) {
        let keys = keys.iter().flat_map(|case| &case.policies);
        let works: HashMap<&Key, &PolicyWork> = keys.zip(earlier.works()).collect();
        let seeds: HashMap<&u64, usize> = seeds.iter().zip(0..).collect();
        let identity = &header.identity;
        let range = header.range();

        let own_keys = identity.keys.iter().flat_map(|case| &case.policies);
        for (key, work) in own_keys.zip(self.cases.iter_mut().flatten()) {
            let Some(done) = works.get(key) else {
                continue;
            };
            work.conduct.join(&done.conduct);
            work.exact = done.exact.clone();
            work.positions_allowed = done.positions_allowed;
            work.explanation = done.explanation.clone();
            for (seed, played) in identity.seeds.iter().zip(&mut work.played) {
                if let Some(row) = seeds.get(seed).and_then(|&index| done.played.get(index))
                    && (played.tally.games()..=range.end - range.start).contains(&row.tally.games())
                {
                    *played = row.clone();
                }
            }
        }
        for case in &identity.keys {
            if let Some(census) = earlier.censuses.get(&case.problem) {
                self.censuses.insert(case.problem.clone(), census.clone());
            }
            if let Some(counts) = earlier.win_counts.get(&case.problem) {
                self.win_counts.insert(case.problem.clone(), counts.clone());
            }
            if let Some(ceilings) = earlier.ceilings.get(&case.problem) {
                self.ceilings.insert(case.problem.clone(), ceilings.clone());
            }
            if let Some(&allowed) = earlier.uncounted.get(&case.problem) {
                self.uncounted.insert(case.problem.clone(), allowed);
            }
        }
    }
}

impl PolicyWork {
    fn none(problem: &Problem, rows: usize) -> Self {
        let no_games = Played {
            tally: Tally::empty(problem),
            wins_after: Vec::new(),
            groups: GroupSums::default(),
        };
        Self {
            conduct: Conduct::AsWritten,
            exact: ExactOdds::Unknown,
            positions_allowed: 0,
            explanation: None,
            played: vec![no_games; rows],
        }
    }

    /// Whether anything has been done or tried.
    pub fn is_begun(&self) -> bool {
        self.exact != ExactOdds::Unknown
            || self.explanation.is_some()
            || self.played.iter().any(|row| row.tally.games() > 0)
    }

    pub fn forget(&mut self, problem: &Problem) {
        *self = Self::none(problem, self.played.len());
    }

    /// Whether its odds are missing, and might be found with so many `positions` allowed.
    pub fn may_find_odds(&self, positions: u64) -> bool {
        match self.exact {
            ExactOdds::Unknown => true,
            ExactOdds::TooManyPositions => positions > self.positions_allowed,
            ExactOdds::Odds(_) => false,
        }
    }

    /// No positions count as allowed, so that a later run, which may have more memory, tries again.
    pub fn give_up_odds_for_memory(&mut self) {
        self.exact = ExactOdds::TooManyPositions;
        self.positions_allowed = 0;
    }

    pub fn lacked_memory(&self) -> bool {
        self.exact == ExactOdds::TooManyPositions && self.positions_allowed == 0
    }

    /// Whether the audited policy would have done this work, in a checkpoint with this `header`.
    pub fn passes<M>(&self, audit: &Audit<'_>, header: &Header<M>) -> Result<bool> {
        let mut rows = Vec::new();
        for (played, &seed) in self.played.iter().zip(&header.identity.seeds) {
            rows.push(StoredRow {
                seed,
                tally: &played.tally,
                wins_after: &played.wins_after,
                groups: &played.groups,
            });
        }
        let shards = header.shard.map_or(1, |shard| shard.of);
        if !audit.are_its_games(&rows, header.range().start, shards)? {
            return Ok(false);
        }
        if let Some(odds) = self.exact.known()
            && !audit.are_its_odds(odds)?
        {
            return Ok(false);
        }
        let explanation = self.explanation.as_ref();
        explanation.map_or(Ok(true), |stored| audit.is_its_explanation(stored))
    }
}

impl ExactOdds {
    pub fn known(&self) -> Option<&Odds> {
        match self {
            Self::Odds(odds) => Some(odds),
            Self::Unknown | Self::TooManyPositions => None,
        }
    }
}

impl Played {
    /// Adds the games that came next, with the wins among them at each round number.
    pub fn append(&mut self, tally: &Tally, wins_after: &[(u64, u64)]) {
        let earlier_wins = self.tally.wins();
        for &(games, wins) in wins_after {
            self.wins_after.push((games, earlier_wins + wins));
        }
        self.tally = self.tally.clone().plus(tally);
    }

    /// The games that are played, from the one with the index `first`, but missing from its groups.
    pub fn ungrouped(&self, first: u64) -> Range<u64> {
        let wanted = GroupSums::part_of(first..first + self.tally.games());
        wanted.start + self.groups.games()..wanted.end
    }
}
