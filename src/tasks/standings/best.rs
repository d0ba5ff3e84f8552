//! Which policy is best, in sentences.

use std::cmp::Reverse;

use peglab_engine::input::some_of;

use super::{Contest, Standings};
use crate::render::merit::{Leaders, Metric};
use crate::render::words::plural;
use crate::render::{Document, SCREEN_WIDTH};

/// More of the sentences on several contests would crowd the table off the screen.
const MOST_LINES: usize = 5;

/// What can be said of one contest, on one metric.
#[derive(PartialEq)]
enum Verdict {
    /// The names of the best, which are exactly level.
    Clear(String),
    /// The names of those that may be.
    Unclear(String),
    NoWin,
    NoWinSeen,
}

/// The contests that have the same verdict.
struct Finding<'a> {
    metric: Metric,
    verdict: Verdict,
    contests: Vec<&'a Contest>,
}

impl Standings {
    /// Says nothing unless some policies can be compared. Those that leave the fewest pegs are named
    /// in a lone contest, or if wins tell nothing.
    pub fn name_the_best(&self, document: &mut Document) {
        let [mut findings, of_pegs] = [0, 1].map(|place| self.findings(place));
        if let [only] = &findings[..]
            && matches!(only.verdict, Verdict::Clear(_))
        {
            document.headline(&self.sentence(only));
        }
        findings.sort_by_key(|finding| Reverse(finding.contests.len()));
        let has_no_win =
            |one: &Finding<'_>| matches!(one.verdict, Verdict::NoWin | Verdict::NoWinSeen);
        if self.contests.len() == 1 || findings.iter().all(has_no_win) {
            findings.extend(of_pegs);
        }
        let mut sentences = Vec::new();
        let mut lines = 0;
        let mut unsaid = 0;
        for finding in &findings {
            let sentence = self.sentence(finding);
            lines += sentence.chars().count().div_ceil(SCREEN_WIDTH);
            if lines <= MOST_LINES || sentences.is_empty() || self.contests.len() == 1 {
                sentences.push(sentence);
            } else if finding.metric == Metric::WinRate {
                unsaid += finding.contests.len();
            }
        }
        if unsaid > 0 {
            sentences.push(format!(
                "The verdict differs in {}.",
                plural(unsaid, "more case")
            ));
        }
        if !sentences.is_empty() {
            document.text(sentences.join("\n"));
        }
    }

    /// On the metric at this `place` in [`Metric::BOTH`].
    fn findings(&self, place: usize) -> Vec<Finding<'_>> {
        let metric = Metric::BOTH[place];
        let mut findings: Vec<Finding<'_>> = Vec::new();
        for contest in &self.contests {
            let judged = contest.scores.iter().filter_map(|own| own.estimate(metric));
            let Some(leaders) = contest.leaders[place]
                .as_ref()
                .filter(|_| judged.count() > 1)
            else {
                continue;
            };
            let verdict = self.verdict(contest, metric, leaders);
            match findings.iter_mut().find(|one| one.verdict == verdict) {
                Some(finding) => finding.contests.push(contest),
                None => findings.push(Finding {
                    metric,
                    verdict,
                    contests: vec![contest],
                }),
            }
        }
        findings
    }

    fn verdict(&self, contest: &Contest, metric: Metric, leaders: &Leaders) -> Verdict {
        let scores = &contest.scores;
        if metric == Metric::WinRate && scores[leaders.indices[0]].win_rate == Some(0.0) {
            let mut intervals = scores.iter().filter_map(|score| score.win_interval);
            return if intervals.any(|(_, high)| high > 0.0) {
                Verdict::NoWinSeen
            } else {
                Verdict::NoWin
            };
        }
        let name = |&index: &usize| format!("[{}]", self.names[index]);
        let names = some_of(&Vec::from_iter(leaders.indices.iter().map(name)));
        if leaders.are_exactly_level {
            Verdict::Clear(names)
        } else {
            Verdict::Unclear(names)
        }
    }

    fn sentence(&self, finding: &Finding<'_>) -> String {
        let skill = match finding.metric {
            Metric::WinRate => "winning",
            Metric::MeanPegs => "leaving few pegs",
        };
        let titles = finding.contests.iter().map(|one| one.title.clone());
        let place = match &Vec::from_iter(titles)[..] {
            [only] if only.is_empty() => String::new(),
            all @ [_, _, ..] if all.len() == self.contests.len() => " in every case".to_string(),
            some => format!(" {} {}", self.preposition, some_of(some)),
        };
        match &finding.verdict {
            Verdict::Clear(names) => {
                let figures = self.figures(finding.metric).unwrap_or_default();
                format!("Best at {skill}{place}: {names}{figures}.")
            }
            Verdict::Unclear(names) => {
                format!("No clear best at {skill}{place}: the samples cannot tell {names} apart.")
            }
            Verdict::NoWin => format!("No policy wins{place}."),
            Verdict::NoWinSeen => format!("No policy was seen to win{place}."),
        }
    }

    /// `, 0.4345 % exactly, against 0.1726 % for the baseline`. Several contests leave that to their table.
    fn figures(&self, metric: Metric) -> Option<String> {
        let [contest] = &self.contests[..] else {
            return None;
        };
        let [of_wins, of_pegs] = &contest.leaders;
        let (leaders, unit) = match metric {
            Metric::WinRate => (of_wins.as_ref()?, ""),
            Metric::MeanPegs => (of_pegs.as_ref()?, " pegs"),
        };
        let figure = |index: usize| contest.scores[index].figure(metric);
        let mut text = match figure(leaders.indices[0])? {
            (best, true) => format!(", about {best}{unit}"),
            (best, false) => format!(", {best}{unit} exactly"),
        };
        let is_behind = self.has_baseline && !leaders.indices.contains(&0);
        if let Some((baseline, is_sampled)) = figure(0).filter(|_| is_behind) {
            let about = if is_sampled { "about " } else { "" };
            text += &format!(", against {about}{baseline} for the baseline");
        }
        Some(text)
    }
}
