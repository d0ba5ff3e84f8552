//! The difference between two rows that played with the same random numbers, game for game.
//!
//! What decides its interval is how much the difference varies from one game to the next. That is
//! less than for independent rows if the two move together, and more if they move apart.
//!
//! The games are not kept singly, but summed in groups. A group of k games has k times the variance
//! of one, so the groups show that variance as the games would, with a degree of freedom for each.

use super::mean::OddGames;
use super::{Difference, Estimate, Mean, Rate, Z, student_estimate, two_sided_p_value};

/// One row's sum over a group of games, less the other row's.
#[derive(Clone, Copy)]
pub struct GroupDifference {
    /// At least one.
    pub games: f64,
    pub difference: f64,
}

/// The differences between two rows in their first games, which may be all of them.
pub struct Pairs {
    groups: Vec<GroupDifference>,
    games: f64,
    /// Of one game's difference.
    mean: f64,
}

impl Pairs {
    pub fn new(groups: Vec<GroupDifference>) -> Self {
        let games: f64 = groups.iter().map(|group| group.games).sum();
        let sum: f64 = groups.iter().map(|group| group.difference).sum();
        Self {
            groups,
            games,
            mean: sum / games,
        }
    }

    fn freedom(&self) -> f64 {
        self.groups.len() as f64 - 1.0
    }

    /// An estimate of the sum, over single games, of the square of the difference less `centre`.
    fn squares_about(&self, centre: f64) -> f64 {
        let mut of_groups = 0.0;
        for group in &self.groups {
            let excess = group.difference - group.games * self.mean;
            of_groups += excess * excess / group.games;
        }
        let variance = of_groups / self.freedom().max(1.0);
        variance * (self.games - 1.0) + self.games * (self.mean - centre) * (self.mean - centre)
    }

    /// `own` less `other`, for pairs of wins: Bonett and Price's interval, and McNemar's test with a
    /// continuity correction. Both go by the games that only one of the rows won.
    pub fn of_rates(&self, own: Rate, other: Rate) -> Difference {
        let games = own.trials as f64;
        let lead = own.hits as f64 - other.hits as f64;
        let mut split = self.squares_about(0.0);
        if self.games < games {
            // The later games may hold a kind of split game that the first have not shown.
            split = (split + Z * Z) * games / self.games;
        }
        let wins = own.hits as f64 + other.hits as f64;
        let split = split.min(wins).min(2.0 * games - wins).max(lead.abs());

        // The interval is that of two more games, of which each row wins one.
        let centre = lead / (games + 2.0);
        let variance = ((split + 2.0) / (games + 2.0) - centre * centre) / (games + 2.0);
        let radius = Z * variance.sqrt();
        Difference {
            estimate: Estimate {
                value: own.value() - other.value(),
                interval: Some(((centre - radius).max(-1.0), (centre + radius).min(1.0))),
            },
            p_value: two_sided_p_value(lead.abs() - 1.0, split.sqrt(), f64::INFINITY),
        }
    }

    /// `own` less `other`, for pairs of pegs left: Student's paired interval and test.
    pub fn of_means(&self, own: Mean, other: Mean) -> Difference {
        let granted = self
            .odd_games()
            .granted_squares(self.games, own.unseen_step);
        let of_one_game = (self.squares_about(self.mean) + granted) / (self.games - 1.0).max(1.0);
        let mut variance = of_one_game / own.size;
        if self.games < own.size {
            // All the games show each row's own spread, and that bounds the spread between them.
            let errors = [own.variance.sqrt(), other.variance.sqrt()];
            let least = errors[0] - errors[1];
            let most = errors[0] + errors[1];
            variance = variance.clamp(least * least, most * most);
        }
        let value = own.value - other.value;
        let freedom = self.freedom();
        let p_value = if freedom < 1.0 {
            1.0
        } else {
            two_sided_p_value(value.abs(), variance.sqrt(), freedom)
        };
        Difference {
            estimate: student_estimate(value, variance, freedom),
            p_value,
        }
    }

    /// The games whose difference is not the usual one. While they are few, each has its own group.
    fn odd_games(&self) -> OddGames {
        let about = |usual: f64| {
            let is_odd = |group: &&GroupDifference| group.difference != usual * group.games;
            OddGames {
                count: self.groups.iter().filter(is_odd).count() as f64,
                squares: self.squares_about(usual),
            }
        };
        let [level, apart] = [about(0.0), about(self.mean.round())];
        if level.count <= apart.count {
            level
        } else {
            apart
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::significant;

    /// Single games, from each difference and how often it came.
    fn pairs(counted: &[(f64, usize)]) -> Pairs {
        let mut groups = Vec::new();
        for &(difference, count) in counted {
            let games = 1.0;
            groups.extend(vec![GroupDifference { games, difference }; count]);
        }
        Pairs::new(groups)
    }

    fn assert_interval(difference: Difference, low: f64, high: f64) {
        let found = difference.estimate.interval.unwrap();
        assert!(
            (found.0 - low).abs() + (found.1 - high).abs() < 2e-4,
            "{found:?}"
        );
    }

    #[test]
    fn rates_go_by_the_games_that_only_one_row_won() {
        let rate = |hits| Rate { hits, trials: 98 };
        let split = pairs(&[(1.0, 19), (-1.0, 9), (0.0, 70)]);
        // 20 and 10 of 100: 0.1 ± 1.96 √((0.3 − 0.01) / 100), and McNemar's z is 9 / √28.
        let difference = split.of_rates(rate(50), rate(40));
        assert_interval(difference, -0.00555, 0.20555);
        assert!((difference.p_value - 0.0890).abs() < 1e-4);
        assert_eq!(pairs(&[(0.0, 98)]).of_rates(rate(7), rate(7)).p_value, 1.0);
    }

    #[test]
    fn means_have_students_paired_interval() {
        let own = Mean::of_pegs(&[0, 1, 1, 0, 1]);
        let other = Mean::of_pegs(&[2, 1, 0, 0, 0]);
        let difference = pairs(&[(1.0, 1), (2.0, 1), (3.0, 1)]).of_means(own, other);
        assert_interval(difference, -0.4841, 4.4841);
    }

    #[test]
    fn two_games_decide_nothing_and_many_alike_do() {
        for (games, is_real) in [(2, false), (50, true)] {
            let own = Mean::of_pegs(&[0, games, 0, 0, 0, 0]);
            let other = Mean::of_pegs(&[0, 0, 0, games, 0, 0]);
            let difference = pairs(&[(-2.0, games as usize)]).of_means(own, other);
            assert_eq!(significant(&[difference]), [is_real]);
        }
    }

    #[test]
    fn rare_wins_after_the_paired_games_count_as_split() {
        let rate = |hits| Rate {
            hits,
            trials: 1_000_000,
        };
        let difference = pairs(&[(0.0, 1000)]).of_rates(rate(60), rate(38));
        // 22 ± 1.96 √100, in a million.
        let (low, high) = difference.estimate.interval.unwrap();
        assert!((low * 1e6 - 2.4).abs() + (high * 1e6 - 41.6).abs() < 0.01);
    }
}
