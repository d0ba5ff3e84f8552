//! How a policy does on one problem, or in the mean over some.

use peglab_engine::stats::{Estimate, Interval};

use super::ceilings::{share, write_share};
use crate::render::mean::Weighted;
use crate::render::merit::{Merit, Metric};
use crate::render::words::{
    cell, chance_interval, flag_sampled, flagged_chance, mean_pegs, measured_chance, measured_pegs,
    true_interval,
};

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub win_rate: Option<f64>,
    /// That of an exact figure is the figure twice.
    pub win_interval: Option<Interval>,
    pub mean_pegs: Option<f64>,
    pub pegs_interval: Option<Interval>,
    pub ceiling: Option<f64>,
    /// Whether every figure comes from exact odds alone.
    pub is_exact: bool,
}

impl Score {
    pub fn mean(scores: &[Self]) -> Self {
        Self::weighted_mean(scores, &vec![1; scores.len()])
    }

    /// A figure is missing if any of `scores` lacks it.
    pub fn weighted_mean(scores: &[Self], weights: &[usize]) -> Self {
        let all = Weighted {
            rows: scores,
            weights,
        };
        Self {
            win_rate: all.mean(|score| score.win_rate),
            win_interval: all.interval(|score| score.win_interval),
            mean_pegs: all.mean(|score| score.mean_pegs),
            pegs_interval: all.interval(|score| score.pegs_interval),
            ceiling: all.mean(|score| score.ceiling),
            is_exact: scores.iter().all(|score| score.is_exact),
        }
    }

    pub fn merit(&self) -> Merit {
        Merit {
            win_rate: self.win_rate,
            mean_pegs: self.mean_pegs,
        }
    }

    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        let (value, interval) = match metric {
            Metric::WinRate => (self.win_rate?, self.win_interval),
            Metric::MeanPegs => (self.mean_pegs?, self.pegs_interval),
        };
        Some(Estimate { value, interval })
    }

    /// A figure with the digits that it has, and whether it is sampled.
    pub fn figure(&self, metric: Metric) -> Option<(String, bool)> {
        let estimate = self.estimate(metric)?;
        Some(match metric {
            Metric::WinRate => (measured_chance(estimate), true_interval(estimate).is_some()),
            Metric::MeanPegs if self.is_exact => (mean_pegs(estimate.value), false),
            Metric::MeanPegs => (measured_pegs(estimate), true),
        })
    }

    /// The same, with a `~` if it is sampled.
    pub fn cell(&self, metric: Metric) -> String {
        cell(self.figure(metric), |(text, is_sampled)| {
            flag_sampled(text, is_sampled)
        })
    }

    /// The interval of the win rate, unless that is exact.
    pub fn interval_cell(&self) -> String {
        let wins = self.estimate(Metric::WinRate);
        cell(wins.and_then(true_interval), chance_interval)
    }

    /// The win rate as a share of the ceiling.
    pub fn share_cell(&self) -> String {
        let part = |rate| share(Some(rate), self.ceiling);
        let sampled = self.estimate(Metric::WinRate).and_then(true_interval);
        let interval = sampled.and_then(|(low, high)| part(low).zip(part(high)));
        cell(self.win_rate.and_then(part), |value| match interval {
            Some(_) => flagged_chance(Estimate {
                value: value.min(1.0),
                interval,
            }),
            None => write_share(value),
        })
    }
}

#[cfg(test)]
mod tests {
    use peglab_engine::policy::Dice;
    use peglab_engine::stats::{Rate, weighted_mean};

    use super::*;

    const GAMES: u64 = 60;
    const SEEDS: u64 = 400;
    const WEIGHTS: [usize; 4] = [3, 6, 3, 1];

    /// The last row is exact. Each other wins a game if its `draw`, from that game's dice, is below its rate.
    fn sampled_mean(rates: [f64; 4], seed: u64, draw: fn(f64, usize) -> f64) -> Score {
        let fractions = (0..GAMES).map(|game| Dice::new(seed, game).fraction());
        let fractions: Vec<f64> = fractions.collect();
        let score = |row: usize| {
            let wins = fractions.iter().filter(|&&own| draw(own, row) < rates[row]);
            let (hits, trials) = (wins.count() as u64, GAMES);
            let Estimate { value, interval } = Rate { hits, trials }.estimate();
            Score {
                win_rate: Some(value),
                win_interval: interval,
                ..Score::default()
            }
        };
        let exact = Score {
            win_rate: Some(rates[3]),
            win_interval: Some((rates[3], rates[3])),
            ..Score::default()
        };
        Score::weighted_mean(&[score(0), score(1), score(2), exact], &WEIGHTS)
    }

    /// How many seeds have an interval that holds the true mean.
    fn covering(rates: [f64; 4], draw: fn(f64, usize) -> f64) -> u64 {
        let truth = weighted_mean(rates, WEIGHTS.map(|weight| weight as f64));
        let covers = |&seed: &u64| {
            let (low, high) = sampled_mean(rates, seed, draw).win_interval.unwrap();
            (low..=high).contains(&truth)
        };
        (0..SEEDS).filter(covers).count() as u64
    }

    #[test]
    fn a_means_interval_covers_however_its_rows_move_together_and_however_few_win() {
        let together = |fraction, _| fraction;
        let apart = |fraction: f64, row| (fraction + row as f64 / 3.0).fract();
        let rare = [0.002, 0.01, 0.0, 0.3];
        for rates in [rare, [0.05; 4], [0.5; 4], [0.02, 0.6, 0.99, 1.0]] {
            // At 95 %, fewer than 366 cover about once in a thousand.
            assert!(covering(rates, together) >= 366, "{rates:?}");
            assert!(covering(rates, apart) >= 366, "{rates:?}");
        }
        // Rows that move as one leave nothing to spare.
        assert!(covering([0.5; 4], together) < SEEDS);
    }
}
