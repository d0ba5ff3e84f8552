//! How learners improved.

use super::training::Training;
use crate::render::Document;
use crate::render::words::{
    cell, chance, chance_interval, flag_sampled, grouped, mean_pegs, mean_pegs_with_error, plural,
    true_interval,
};

/// The report of a training with so many `learners` of each kind.
pub fn of_trainings(trainings: &[Training], learners: usize) -> Document {
    let mut document = Document::default();
    for training in trainings {
        document.heading(&training.problem);
        document.text(format!(
            "Means over {} of each kind, with 95 % intervals. A ~ marks figures from sampled \
             games, where exact odds would have taken too many positions.",
            plural(learners, "learner")
        ));
        list_curves(&mut document, training);
        list_baselines(&mut document, training);
    }
    document
}

fn list_curves(document: &mut Document, training: &Training) {
    let mut rows = Vec::new();
    for (kind, run) in &training.runs {
        for point in &run.curve {
            rows.push([
                kind.name().to_string(),
                grouped(point.games),
                flag_sampled(mean_pegs_with_error(point.mean_pegs), point.is_sampled),
                flag_sampled(chance(point.win_rate.value), point.is_sampled),
                cell(true_interval(point.win_rate), chance_interval),
            ]);
        }
    }
    document.table(
        ["learner", "games played", "mean pegs", "wins", "interval"],
        rows,
    );
}

fn list_baselines(document: &mut Document, training: &Training) {
    let mut sentences = Vec::new();
    for (spec, evaluation) in &training.baselines {
        let pegs = flag_sampled(mean_pegs(evaluation.mean_pegs), evaluation.is_sampled);
        let wins = flag_sampled(chance(evaluation.win_rate), evaluation.is_sampled);
        sentences.push(format!(
            "For comparison, {spec} leaves {pegs} pegs and wins {wins}."
        ));
    }
    document.text(sentences.join("\n"));
}
