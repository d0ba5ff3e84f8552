//! How learners improved, and how the best of them play.

use peglab_engine::game::Problem;
use peglab_engine::learn::{self, CurvePoint, Evaluation};

use super::training::{BASELINES, Run, Training};
use crate::render::Document;
use crate::render::words::{
    cell, chance, chance_interval, flag_sampled, grouped, mean_pegs, mean_pegs_with_error,
    measured_chance, plural, true_interval,
};
use crate::tasks::run::prose::hopeless::name_hopeless;

const SAMPLED: &str =
    "A ~ marks figures from sampled games, where exact odds would have taken too many positions.";

/// The screen has the curves of one training, or a line for each model of several.
pub fn of_trainings(trainings: &[Training], settings: &learn::Settings) -> Document {
    let mut screen = Document::default();
    if let [only] = trainings {
        describe(&mut screen, only, settings);
        return screen;
    }
    compare_models(&mut screen, trainings);
    let mut details = Document::default();
    for training in trainings {
        describe(&mut details, training, settings);
    }
    screen.add_details(details);
    screen
}

fn describe(document: &mut Document, training: &Training, settings: &learn::Settings) {
    document.heading(learn::in_words(&training.problems));
    if !training.hopeless.is_empty() {
        document.text(of_hopeless(&training.hopeless, training.problems.len()) + ".");
    }
    for run in &training.runs {
        let own = &run.scores[0];
        document.text(format!(
            "On {}, with no random moves, {} leaves {} pegs and wins {}.",
            own.problem,
            run.model.name(),
            pegs(own.own),
            wins(own.own)
        ));
    }
    document.text(introduction(training, settings));
    if training.problems.len() == 1 {
        list_curves(document, training);
    } else {
        list_mean_curves(document, training);
    }
    list_baselines(document, training);
    for run in &training.runs {
        let mut details = Document::default();
        list_scores(&mut details, run);
        document.add_details(details);
    }
}

fn compare_models(document: &mut Document, trainings: &[Training]) {
    let line = |run: &Run| {
        let score = &run.scores[0];
        [
            score.problem.to_string(),
            run.model.name().to_string(),
            pegs(score.own),
            wins(score.own),
        ]
    };
    let runs = trainings.iter().flat_map(|training| &training.runs);
    let mut text = "The best models, with no random moves.".to_string();
    if runs.clone().any(|run| run.scores[0].own.is_sampled) {
        text = format!("{text}\n{SAMPLED}");
    }
    document.text(text);
    document.table(["problem", "model", "mean pegs", "wins"], runs.map(line));
}

/// Says which problems of one board are `hopeless`, of the `total` that it has. It lacks a full stop.
pub fn of_hopeless(hopeless: &[Problem], total: usize) -> String {
    let names = name_hopeless(&hopeless.iter().collect::<Vec<_>>(), total);
    format!("{names}. There a model can learn only to leave few pegs")
}

fn introduction(training: &Training, settings: &learn::Settings) -> String {
    let mut text = match settings.learners {
        1 => "How a learner plays as it learns".to_string(),
        many => format!("Means over {} learners of each kind", grouped(many)),
    };
    if training.problems.len() > 1 {
        text += ", from a random one of the starts";
    } else if settings.learners > 1 {
        text += ", with 95 % intervals";
    }
    match settings.opening.clone().into_inner() {
        (_, 0) => {}
        (fewest, most) if fewest == most => {
            text += &format!(", after {}", plural(most, "random move"));
        }
        (fewest, most) => text += &format!(", after {fewest} to {most} random moves"),
    }
    text += ".";
    if has_samples(training) {
        text = format!("{text}\n{SAMPLED}");
    }
    text
}

/// Among the figures that the screen shows.
fn has_samples(training: &Training) -> bool {
    let of_run = |run: &Run| {
        let mut points = run.curves.iter().flatten();
        run.scores[0].own.is_sampled || points.any(|point| point.is_sampled)
    };
    let mut baselines = training.baselines.iter().flatten();
    training.runs.iter().any(of_run) || baselines.any(|baseline| baseline.is_sampled)
}

fn list_curves(document: &mut Document, training: &Training) {
    let mut rows = Vec::new();
    for run in &training.runs {
        for point in &run.curves[0] {
            rows.push([
                run.kind.name().to_string(),
                grouped(point.games),
                flag_sampled(mean_pegs_with_error(point.mean_pegs), point.is_sampled),
                flag_sampled(measured_chance(point.win_rate), point.is_sampled),
                cell(true_interval(point.win_rate), chance_interval),
            ]);
        }
    }
    document.table(
        ["learner", "games played", "mean pegs", "wins", "interval"],
        rows,
    );
}

fn list_mean_curves(document: &mut Document, training: &Training) {
    let values = |point: &CurvePoint| Evaluation {
        mean_pegs: point.mean_pegs.value,
        win_rate: point.win_rate.value,
        is_sampled: point.is_sampled,
    };
    let mut rows = Vec::new();
    for run in &training.runs {
        for (index, point) in run.curves[0].iter().enumerate() {
            let by_start: Vec<_> = run.curves.iter().map(|own| values(&own[index])).collect();
            let mean = Evaluation::mean(&by_start);
            let name = run.kind.name().to_string();
            rows.push([name, grouped(point.games), pegs(mean), wins(mean)]);
        }
    }
    document.table(["learner", "games played", "mean pegs", "wins"], rows);
}

fn list_baselines(document: &mut Document, training: &Training) {
    let mut sentences = Vec::new();
    for (index, (spec, _)) in BASELINES.iter().enumerate() {
        let by_start: Vec<_> = training.baselines.iter().map(|all| all[index]).collect();
        let mean = Evaluation::mean(&by_start);
        sentences.push(format!(
            "For comparison, {spec} leaves {} pegs and wins {}.",
            pegs(mean),
            wins(mean)
        ));
    }
    document.text(sentences.join("\n"));
}

fn list_scores(document: &mut Document, run: &Run) {
    let name = run.model.name();
    document.text(format!(
        "{name} is the best {} learner's model. Its own wins after so many random moves, beside \
         those of the baselines and the ceiling, which is the best chance that any policy has:",
        run.kind.name()
    ));
    let mut rows = Vec::new();
    for score in &run.scores {
        let trained_on = if score.is_trained_on { "yes" } else { "no" };
        rows.push([
            score.problem.start_in_words(),
            score.opening.to_string(),
            trained_on.to_string(),
            pegs(score.own),
            wins(score.own),
            cell(score.ceiling, chance),
            wins(score.baselines[0]),
            wins(score.baselines[1]),
        ]);
    }
    let [(first, _), (second, _)] = BASELINES;
    let header = [
        "start",
        "opening",
        "trained on",
        "mean pegs",
        "wins",
        "ceiling",
        first,
        second,
    ];
    document.table(header, rows);
    if let Some(sampled) = run.scores.iter().find(|score| score.games > 0) {
        let games = plural(sampled.games, "game");
        document.text(format!("Each of its figures with a ~ is from {games}."));
    } else if run
        .scores
        .iter()
        .flat_map(|score| score.baselines)
        .any(|baseline| baseline.is_sampled)
    {
        document.text(SAMPLED);
    }
}

fn pegs(evaluation: Evaluation) -> String {
    flag_sampled(mean_pegs(evaluation.mean_pegs), evaluation.is_sampled)
}

fn wins(evaluation: Evaluation) -> String {
    flag_sampled(chance(evaluation.win_rate), evaluation.is_sampled)
}
