//! The mean of a sample, and its interval.
//!
//! Student's interval goes by the spread of the sample. If 100 games all leave one peg there is no
//! spread, although one game in 30 could still leave more. So where few games are *odd*, that is,
//! end otherwise than most, the spread is granted Z² more of them. That is what Wilson's interval
//! does for a rate.

use super::{Estimate, Z, student_estimate};

/// Odd games are few if there are fewer than this,
const MANY_ODD: f64 = 100.0;
/// and they are at most this share of all.
const COMMON_SHARE: f64 = 0.2;
/// Until one is seen, an odd game is taken to be off by this share of the pegs, which is about what
/// random play leaves.
const UNSEEN_STEP: f64 = 0.25;

/// The mean of a sample of at least one value.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub(super) value: f64,
    pub(super) size: f64,
    /// Of the mean, not of the sample.
    pub(super) variance: f64,
    /// How far off an odd game is taken to be, until one is seen.
    pub(super) unseen_step: f64,
    /// If odd games were granted, the most pegs that a game can leave.
    most_pegs: Option<f64>,
}

/// The games of a sample that end otherwise than most.
pub(super) struct OddGames {
    pub count: f64,
    /// The sum of the squares of how far off they are.
    pub squares: f64,
}

impl OddGames {
    /// What to add to the sum of squares of so many `games`.
    pub fn granted_squares(&self, games: f64, unseen_step: f64) -> f64 {
        if self.count >= MANY_ODD || self.count > COMMON_SHARE * games {
            return 0.0;
        }
        Z * Z * (self.squares + unseen_step * unseen_step) / (self.count + 1.0)
    }
}

impl Mean {
    /// From each value and how often it came.
    pub fn of(counted: impl Iterator<Item = (f64, u64)> + Clone) -> Self {
        let mut size = 0.0;
        let mut sum = 0.0;
        for (value, count) in counted.clone() {
            size += count as f64;
            sum += value * count as f64;
        }
        let mean = sum / size;
        let sample_variance = squares_about(mean, counted) / (size - 1.0).max(1.0);
        Self {
            value: mean,
            size,
            variance: sample_variance / size,
            unseen_step: 0.0,
            most_pegs: None,
        }
    }

    /// From the games that left one peg, two, and so on up to the pegs of the start.
    pub fn of_pegs(games: &[u64]) -> Self {
        let counted = (1..).map(f64::from).zip(games.iter().copied());
        let mut mean = Self::of(counted.clone());
        let most_pegs = games.len() as f64;
        mean.unseen_step = (UNSEEN_STEP * most_pegs).max(1.0);

        let commonest = counted.clone().max_by_key(|&(_, count)| count);
        let (usual_pegs, usual_games) = commonest.unwrap_or_default();
        let odd = OddGames {
            count: mean.size - usual_games as f64,
            squares: squares_about(usual_pegs, counted),
        };
        let granted = odd.granted_squares(mean.size, mean.unseen_step);
        if granted > 0.0 {
            mean.variance += granted / (mean.size * mean.size);
            mean.most_pegs = Some(most_pegs);
        }
        mean
    }

    /// With Student's interval.
    pub fn estimate(self) -> Estimate {
        let mut estimate = student_estimate(self.value, self.variance, self.size - 1.0);
        if let (Some((low, high)), Some(most_pegs)) = (estimate.interval, self.most_pegs) {
            estimate.interval = Some((low.max(1.0), high.min(most_pegs)));
        }
        estimate
    }
}

fn squares_about(centre: f64, counted: impl Iterator<Item = (f64, u64)>) -> f64 {
    let mut squares = 0.0;
    for (value, count) in counted {
        squares += (value - centre) * (value - centre) * count as f64;
    }
    squares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_all_end_alike_leave_room_for_odd_ones() {
        let mut games = [0; 12];
        games[0] = 100;
        let (low, high) = Mean::of_pegs(&games).estimate().interval.unwrap();
        // Wilson's interval allows 3.7 % of odd games, and each is taken to leave 3 pegs more.
        assert_eq!(low, 1.0);
        assert!((high - 1.117).abs() < 1e-3, "{high}");
    }

    #[test]
    fn a_sample_with_many_odd_games_has_students_interval() {
        let plain = Mean::of([(2.0, 30), (3.0, 50), (4.0, 20)].into_iter());
        let of_pegs = Mean::of_pegs(&[0, 30, 50, 20, 0]);
        assert_eq!(of_pegs.estimate(), plain.estimate());
    }
}
