//! The rows of the files of `train`.

use crate::render::Training;
use crate::table::cells::Cells;

pub fn curves(training: &Training) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (kind, run) in &training.runs {
        for point in &run.curve {
            let cells = Cells::new()
                .text(kind.name())
                .text(point.games)
                .estimate(Some(point.mean_pegs))
                .real(point.win_rate.value);
            rows.push(cells);
        }
    }
    rows
}

pub fn baselines(training: &Training) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (spec, evaluation) in &training.baselines {
        let cells = Cells::new()
            .text(spec)
            .real(evaluation.mean_pegs)
            .real(evaluation.win_rate);
        rows.push(cells);
    }
    rows
}
