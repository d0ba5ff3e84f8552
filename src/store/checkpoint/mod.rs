//! The work that a job has done so far.

mod audit;
mod file;
mod reuse;
mod vetting;

use std::collections::BTreeMap;
use std::ops::Range;

use peglab_engine::exact::{Census, Explanation, Odds, WinCounts};
use peglab_engine::game::Problem;
use peglab_engine::input::digest;
use peglab_engine::sample::{GroupSums, Tally};
use serde::{Deserialize, Serialize};

use super::identity::{Conduct, Identity, Key, Phrases};
use crate::plan::Plan;
use crate::plan::record::Files;
use crate::plan::shard::Shard;
use crate::tasks::Kind;
use crate::tasks::estimate::checkpoint::Walked;
use crate::tasks::estimate::results::Estimand;

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub identity: Identity,
    /// For each row of the whole run. In an estimate they are walks.
    pub games: u64,
    pub shard: Option<Shard>,
    /// Spent on the work, in all sittings.
    pub seconds: u64,
    /// Whether the files beside it are the results of this work.
    #[serde(default)]
    pub is_finished: bool,
    /// If so, the digest of each.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// By problem, then by policy.
    pub cases: Vec<Vec<PolicyWork>>,
    /// Under the keys of their problems.
    #[serde(default)]
    censuses: BTreeMap<Key, Census>,
    /// Under the keys of their problems.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    win_counts: BTreeMap<Key, WinCounts>,
    /// For each problem whose wins had too many positions to count, so many were allowed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    uncounted: BTreeMap<Key, u64>,
    /// For each row of an estimate that has anything to walk for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub walks: BTreeMap<Key, Walked>,
    /// The identity as it stood in the file, if that had format 1.
    #[serde(skip)]
    pub phrases: Option<Phrases>,
}

/// How far one policy has come on one problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct PolicyWork {
    #[serde(default)]
    conduct: Conduct,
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
    /// Of the first of these games, if the row is compared with others. Format 1 has none.
    #[serde(default, skip_serializing_if = "GroupSums::is_empty")]
    pub groups: GroupSums,
}

impl Checkpoint {
    /// No work done yet.
    pub fn new(plan: &Plan, shard: Option<Shard>) -> Self {
        let identity = plan.identity();
        let mut walks = BTreeMap::new();
        for estimand in plan.estimands() {
            if !estimand.is_ruled_out(plan) {
                walks.insert(identity.key_of_walks(estimand), Walked::default());
            }
        }
        let mut cases = Vec::new();
        for case in &plan.cases {
            let no_work = PolicyWork::none(plan, &case.problem);
            cases.push(vec![no_work; case.policies.len()]);
        }
        Self {
            identity,
            games: plan.games,
            shard,
            seconds: 0,
            is_finished: false,
            files: BTreeMap::new(),
            cases,
            censuses: BTreeMap::new(),
            win_counts: BTreeMap::new(),
            uncounted: BTreeMap::new(),
            walks,
            phrases: None,
        }
    }

    /// Adds the games of the next shard of the same run.
    pub fn append(&mut self, shard: &Self) {
        let works = self.cases.iter_mut().flatten();
        for (work, next) in works.zip(shard.cases.iter().flatten()) {
            work.conduct.join(&next.conduct);
        }
        let works = self.cases.iter_mut().flatten();
        let rows = works.flat_map(|work| &mut work.played);
        for (row, next) in rows.zip(shard.rows()) {
            // Groups must have no gap, and a shard of format 1 leaves one.
            let has_gap = !row.ungrouped(0).is_empty();
            row.append(&next.tally, &next.wins_after);
            if !has_gap {
                row.groups.add(&next.groups);
            }
        }
        self.append_walks(shard);
        self.seconds += shard.seconds;
    }

    /// The census of the problem with this index, if it has been taken.
    pub fn census(&self, case: usize) -> Option<&Census> {
        self.censuses.get(&self.identity.keys[case].problem)
    }

    pub fn keep_census(&mut self, case: usize, census: Census) {
        let key = self.identity.keys[case].problem.clone();
        self.censuses.insert(key, census);
    }

    /// The wins of the problem with this index, if they have been counted.
    pub fn win_counts(&self, case: usize) -> Option<&WinCounts> {
        self.win_counts.get(&self.identity.keys[case].problem)
    }

    pub fn keep_win_counts(&mut self, case: usize, counts: WinCounts) {
        let key = self.identity.keys[case].problem.clone();
        self.uncounted.remove(&key);
        self.win_counts.insert(key, counts);
    }

    /// Whether its wins are not counted, and might be with so many `positions` allowed.
    pub fn may_count_wins(&self, case: usize, positions: u64) -> bool {
        let allowed = self.uncounted.get(&self.identity.keys[case].problem);
        self.win_counts(case).is_none() && allowed.is_none_or(|&allowed| positions > allowed)
    }

    pub fn give_up_counting_wins(&mut self, case: usize, positions: u64) {
        let key = self.identity.keys[case].problem.clone();
        self.uncounted.insert(key, positions);
    }

    /// The indices of the games that each row is to play.
    pub fn range(&self) -> Range<u64> {
        Shard::games_of(self.shard, self.games)
    }

    /// The key of an experiment that sets its [`games`](Self::games).
    pub fn key_of_length(&self) -> &'static str {
        if self.identity.estimate.is_some() {
            "walks"
        } else {
            "games"
        }
    }

    /// By seed, those of the policy with this `index`.
    fn keys_of_walks(&self, case: usize, index: usize) -> Vec<Key> {
        let policy = Some(index);
        let key_of = |&seed: &u64| self.identity.key_of_walks(Estimand { case, policy, seed });
        self.identity.seeds.iter().map(key_of).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &Played> {
        self.cases.iter().flatten().flat_map(|work| &work.played)
    }

    /// Or the walks that are made.
    pub fn games_played(&self) -> u64 {
        let games = self.rows().map(|played| played.tally.games());
        games.chain(self.walks.values().map(Walked::count)).sum()
    }

    /// Whether any row has games or exact odds.
    pub fn has_figures(&self) -> bool {
        let mut works = self.cases.iter().flatten();
        self.games_played() > 0 || works.any(|work| work.exact.known().is_some())
    }

    pub fn has_work(&self) -> bool {
        let mut works = self.cases.iter().flatten();
        let has_explanation = works.any(|work| work.explanation.is_some());
        let has_design = self.walks.values().any(|walked| walked.design.is_some());
        let has_counts = !self.censuses.is_empty() || !self.win_counts.is_empty();
        self.has_figures() || has_explanation || has_design || has_counts
    }

    /// This work, as it stands beside the `files` of its results.
    pub fn finished_with(&self, files: &Files) -> Self {
        let mut finished = self.clone();
        finished.is_finished = true;
        for (name, bytes) in files {
            finished.files.insert(name.clone(), digest([&bytes[..]]));
        }
        finished
    }

    pub fn has_all_games(&self) -> bool {
        let range = self.range();
        let games = range.end - range.start;
        self.rows().all(|played| played.tally.games() == games)
            && self.walks.values().all(|walked| walked.has(games))
    }
}

impl PolicyWork {
    fn none(plan: &Plan, problem: &Problem) -> Self {
        let seeds_to_play = if plan.task.kind() == Kind::Run {
            plan.seeds.len()
        } else {
            0
        };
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
            played: vec![no_games; seeds_to_play],
        }
    }

    /// Whether its odds are missing, and might be found with so many `positions` allowed.
    pub fn may_find_odds(&self, positions: u64) -> bool {
        match self.exact {
            ExactOdds::Unknown => true,
            ExactOdds::TooManyPositions => positions > self.positions_allowed,
            ExactOdds::Odds(_) => false,
        }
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
