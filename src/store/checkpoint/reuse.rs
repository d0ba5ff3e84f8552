//! Going on from the work of an earlier sitting, which may have had other settings.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Checkpoint, PolicyWork};
use crate::store::identity::Key;

impl Checkpoint {
    /// What keeps `wanted` from going on from all of this checkpoint, if anything does.
    pub fn obstacle(&self, wanted: &Self) -> Option<String> {
        let wanted = &*self.counterpart_in(wanted);
        if let Some(difference) = wanted.identity.difference(&self.identity) {
            return Some(difference);
        }
        let was = self.games;
        let now = wanted.games;
        let most = self.most_games_in_a_row();
        if self.shard != wanted.shard {
            let was = self.extent();
            let now = wanted.extent();
            Some(format!("it was {was} and is now {now}"))
        } else if self.shard.is_some() && now != was {
            let key = self.key_of_length();
            Some(format!(
                "`{key}` was {was} and is now {now}, and only a merged run can change its length"
            ))
        } else if now < most {
            Some(format!(
                "`games` is now only {now}, and must be at least the {most} that a row has played"
            ))
        } else if self.identity.keys.is_empty() && !self.has_rows_of(wanted) {
            Some("its rows differ".to_string())
        } else {
            self.clash_of_designs(wanted)
        }
    }

    /// Takes whatever `earlier` has done of this work. It is then to be vetted.
    pub fn take_over(&mut self, earlier: &Self) {
        let works = earlier.works_by_key(self);
        let seeds: HashMap<&u64, usize> = earlier.identity.seeds.iter().zip(0..).collect();
        let range = self.range();
        let has_same_start = earlier.shard == self.shard && earlier.range().start == range.start;

        let keys = self.identity.keys.iter().flat_map(|case| &case.policies);
        for (key, work) in keys.zip(self.cases.iter_mut().flatten()) {
            let Some(done) = works.get(key) else {
                continue;
            };
            work.conduct.join(&done.conduct);
            work.exact = done.exact.clone();
            work.positions_allowed = done.positions_allowed;
            work.explanation = done.explanation.clone();
            for (seed, played) in self.identity.seeds.iter().zip(&mut work.played) {
                if let Some(row) = seeds.get(seed).and_then(|&index| done.played.get(index))
                    && has_same_start
                    && (played.tally.games()..=range.end - range.start).contains(&row.tally.games())
                {
                    *played = row.clone();
                }
            }
        }
        self.borrow_designs(earlier);
        if has_same_start {
            self.take_over_walks(earlier);
        }
        for case in &self.identity.keys {
            if let Some(census) = earlier.censuses.get(&case.problem) {
                self.censuses.insert(case.problem.clone(), census.clone());
            }
            if let Some(counts) = earlier.win_counts.get(&case.problem) {
                self.win_counts.insert(case.problem.clone(), counts.clone());
            }
            if let Some(&allowed) = earlier.uncounted.get(&case.problem) {
                self.uncounted.insert(case.problem.clone(), allowed);
            }
        }
        if self.has_work() {
            self.seconds = self.seconds.max(earlier.seconds);
        }
    }

    /// Format 1 has no keys. It borrows those of `wanted` if that is the same experiment.
    fn works_by_key(&self, wanted: &Self) -> HashMap<Key, &PolicyWork> {
        let wanted = &*self.counterpart_in(wanted);
        let mut cases = &self.identity.keys;
        if cases.is_empty()
            && wanted.identity.difference(&self.identity).is_none()
            && self.has_rows_of(wanted)
        {
            cases = &wanted.identity.keys;
        }
        let keys = cases.iter().flat_map(|case| &case.policies).cloned();
        keys.zip(self.cases.iter().flatten()).collect()
    }

    /// The part of `wanted` that this checkpoint is to be compared with. Under `distinct`, releases 1
    /// and 2 had no rows for the problems that are split off, and those are simply still to do.
    fn counterpart_in<'a>(&self, wanted: &'a Self) -> Cow<'a, Self> {
        let identity = &wanted.identity;
        if !identity.split_off.contains(&true) || self.cases.len() >= wanted.cases.len() {
            return Cow::Borrowed(wanted);
        }
        Cow::Owned(Self {
            identity: identity.unsplit(),
            cases: identity.not_split_off(&wanted.cases),
            ..wanted.clone()
        })
    }

    pub fn most_games_in_a_row(&self) -> u64 {
        let games = self.rows().map(|played| played.tally.games());
        games.max().unwrap_or(0)
    }

    fn extent(&self) -> String {
        match self.shard {
            Some(shard) => format!("shard {shard}"),
            None => "a whole run".to_string(),
        }
    }

    fn has_rows_of(&self, other: &Self) -> bool {
        let own = self.rows().map(|played| played.tally.start_pegs());
        own.eq(other.rows().map(|played| played.tally.start_pegs()))
    }
}
