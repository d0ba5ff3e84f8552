//! A set of puzzles in one table: the policies down, and the grades across.

use std::collections::HashSet;

use super::scores::SetResult;
use crate::render::Document;
use crate::render::merit::best_first;
use crate::render::words::{cell, chance, flag_sampled, grouped, mean_pegs, plural};
use crate::tasks::score::Score;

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

    /// Lists the first policy and the `top` best of the others, the best first. The `file` has each puzzle.
    pub fn describe(&self, document: &mut Document, top: usize, file: &str) {
        let policies = self.policies.iter();
        let means: Vec<Score> = policies.map(|own| Score::mean(&own.scores)).collect();
        let mut shown = best_first(means.iter().map(Score::merit));
        let mut others = 0;
        shown.retain(|&index| {
            others += usize::from(index > 0);
            index == 0 || others <= top
        });
        let mut grades = self.grades();
        if grades.len() > MOST_GRADES {
            grades.clear();
        }

        let mut header = ["", "mean wins", "ceiling", "mean pegs"]
            .map(String::from)
            .to_vec();
        header.extend(grades.iter().map(|grade| format!("grade {grade}")));
        let mut rows = Vec::new();
        for &index in &shown {
            let (policy, mean) = (&self.policies[index], means[index]);
            let mut row = vec![
                policy.variant.name(),
                wins(mean),
                cell(mean.ceiling, chance),
                cell(mean.mean_pegs, |pegs| {
                    flag_sampled(mean_pegs(pegs), !mean.is_exact)
                }),
            ];
            let of_grade = |&grade: &u8| wins(Score::mean(&self.scores(policy, Some(grade))));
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
        document.grid(&Vec::from_iter(header.iter().map(String::as_str)), &rows);

        let mut legend = if means.iter().all(|mean| mean.is_exact) {
            "The figures are exact means over the puzzles.".to_string()
        } else {
            "The figures are means over the puzzles. A ~ marks those that rest on samples."
                .to_string()
        };
        if means.iter().any(|mean| mean.win_rate.is_none()) {
            legend += " A policy has none if a puzzle lacks both games and exact odds.";
        }
        if shown.len() < means.len() {
            let left_out = grouped(means.len() - shown.len());
            legend += &format!(" set.csv has {left_out} more.");
        }
        document.text(format!("{legend} Each puzzle is in {file}."));
    }
}

fn wins(score: Score) -> String {
    cell(score.win_rate, |rate| {
        flag_sampled(chance(rate), !score.is_exact)
    })
}
