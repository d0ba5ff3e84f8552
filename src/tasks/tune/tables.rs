//! The rows of the files of `tune`.

use peglab_engine::game::Problem;
use peglab_engine::tune::{Figures, Tuning};

use crate::table::cells::Cells;

/// A row, which unlike those of other files cannot come in the order of the problems.
pub struct Line<'a> {
    pub problem: &'a Problem,
    pub cells: Cells,
}

pub fn finalists(tuning: &Tuning) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (rank, finalist) in (1..).zip(&tuning.finalists) {
        let groups = [
            (true, &tuning.starts, &finalist.figures),
            (
                false,
                &tuning.other_starts,
                &finalist.from_other_starts.figures,
            ),
        ];
        for (is_tuned_on, starts, figures) in groups {
            for (start, &figures) in starts.iter().zip(figures) {
                let cells = Cells::new()
                    .text(rank)
                    .text(&finalist.spec)
                    .real(finalist.score)
                    .text(is_tuned_on);
                lines.push(line(&start.problem, cells, figures));
            }
        }
    }
    lines
}

pub fn openings(tuning: &Tuning) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (rank, finalist) in (1..).zip(&tuning.finalists) {
        let tests = &finalist.after_other_openings;
        for (opening, test) in tuning.other_openings.iter().zip(tests) {
            for (start, &figures) in tuning.starts.iter().zip(&test.figures) {
                let cells = Cells::new().text(rank).text(&finalist.spec).text(opening);
                lines.push(line(&start.problem, cells, figures));
            }
        }
    }
    lines
}

fn line(problem: &Problem, first_cells: Cells, figures: Figures) -> Line<'_> {
    let cells = first_cells
        .real(figures.win_rate)
        .real(figures.mean_pegs)
        .text(figures.is_exact());
    Line { problem, cells }
}
