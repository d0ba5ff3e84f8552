//! A set of puzzles in one table: the policies down, and the grades across.

use std::collections::HashSet;

use super::scores::SetResult;
use crate::render::Document;
use crate::render::merit::{Metric, Placed, shortlisted};
use crate::render::words::{cell, chance, grouped, plural};
use crate::tasks::score::Score;
use crate::tasks::standings::{Contest, Standings};

/// With more grades than this, only the CSV file has them.
const MOST_GRADES: usize = 10;

impl SetResult<'_> {
    /// As in `50 puzzles on english`.
    pub fn heading(&self) -> String {
        let boards = self.puzzles.iter().map(|case| case.problem.board().name());
        let boards: HashSet<&str> = boards.collect();
        let place = match boards.len() {
            1 => self.key().board,
            count => plural(count, "board"),
        };
        format!("{} on {place}", plural(self.puzzles.len(), "puzzle"))
    }

    pub fn name_the_best(&self, document: &mut Document) {
        let contest = Contest::new("the puzzles".to_string(), &self.means());
        let variants = self.policies.iter().map(|policy| &policy.variant);
        Standings::new(variants, "over", vec![contest]).name_the_best(document);
    }

    fn means(&self) -> Vec<Score> {
        let policies = self.policies.iter();
        policies.map(|own| Score::mean(&own.scores)).collect()
    }

    /// Lists the baseline and the `top` best of the others, the best first. The `file` has each puzzle.
    pub fn describe(&self, document: &mut Document, top: usize, file: &str) {
        let means = self.means();
        let has_baseline = self.policies[0].variant.can_be_baseline();
        let shown = shortlisted(means.iter().map(Score::merit), top, has_baseline);
        let mut grades = self.grades();
        if grades.len() > MOST_GRADES {
            grades.clear();
        }

        let mut header = ["policy", "mean wins", "interval", "ceiling", "mean pegs"]
            .map(String::from)
            .to_vec();
        header.extend(grades.iter().map(|grade| format!("grade {grade}")));
        let mut rows = Vec::new();
        for &Placed { index, .. } in &shown {
            let (policy, mean) = (&self.policies[index], means[index]);
            let mut row = vec![
                policy.variant.name(),
                mean.cell(Metric::WinRate),
                mean.interval_cell(),
                cell(mean.ceiling, chance),
                mean.cell(Metric::MeanPegs),
            ];
            let of_grade =
                |&grade: &u8| Score::mean(&self.scores(policy, Some(grade))).cell(Metric::WinRate);
            row.extend(grades.iter().map(of_grade));
            rows.push(row);
        }
        if !grades.is_empty() {
            let mut row = vec![String::new(); header.len() - grades.len()];
            row[0] = "puzzles".to_string();
            row[1] = grouped(self.puzzles.len());
            let count = |&grade: &u8| grouped(self.scores(&self.policies[0], Some(grade)).len());
            row.extend(grades.iter().map(count));
            rows.push(row);
        }
        document.grid(&header, &rows);

        let mut legend = if means.iter().all(|mean| mean.is_exact) {
            "The figures are exact means over the puzzles.".to_string()
        } else {
            "The figures are means over the puzzles.\nA ~ marks those that rest on samples. Intervals are 95 % or wider."
                .to_string()
        };
        if means.iter().any(|mean| mean.win_rate.is_none()) {
            legend += "\nA policy has none if a puzzle lacks both games and exact odds.";
        }
        if shown.len() < means.len() {
            let left_out = grouped(means.len() - shown.len());
            legend += &format!("\nset.csv has {left_out} more.");
        }
        document.text(format!("{legend}\nEach puzzle is in {file}."));
    }
}
