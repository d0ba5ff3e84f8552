//! What a plan would do, and how long that would take.

use std::path::Path;

use peglab_engine::stats::Precision;

use crate::plan::Plan;
use crate::render::Document;
use crate::render::words::{cell, chance, duration, grouped, plural};
use crate::tasks::run::Settings;
use crate::tasks::run::forecast::Forecast;

/// The precision that games are counted for, if the plan has none.
const USUAL_PRECISION: Precision = Precision::percent(10.0);

/// The report of a dry run, whose results would have gone to the folder `out`.
pub fn of_forecast(plan: &Plan, settings: &Settings, forecast: &Forecast, out: &Path) -> Document {
    let precision = plan.precision.unwrap_or(USUAL_PRECISION);
    let last_column = format!("games to see that within {}", precision.in_words());
    let header = ["policy", "spec", "time", "exact wins", &last_column];
    let mut document = Document::default();
    if plan.is_of_set() {
        document.text(conclusion(plan, settings, forecast, out));
        return document;
    }
    for (index, (case, forecasts)) in plan.cases.iter().zip(&forecast.rows).enumerate() {
        document.heading(&case.problem);
        let mut rows = Vec::new();
        for (policy, forecast) in case.policies.iter().zip(forecasts) {
            rows.push([
                policy.variant.label.clone(),
                policy.variant.spec.clone(),
                cell(forecast.seconds, |seconds| {
                    time(seconds, forecast.is_partial)
                }),
                cell(forecast.win, chance),
                cell(forecast.win, |win| games_needed(precision, win)),
            ]);
        }
        if !rows.is_empty() {
            document.table(header, rows);
        }
        if let Some(attempt) = forecast.ceilings.get(index) {
            let time = time(attempt.seconds, attempt.is_partial);
            document.text(format!("Time to find the ceiling: {time}."));
        }
        if let Some(census) = forecast.censuses.get(index) {
            let time = time(census.seconds, census.is_partial);
            document.text(format!("Time to enumerate: {time}."));
        }
    }
    document.text(conclusion(plan, settings, forecast, out));
    document
}

pub fn time(seconds: f64, is_lower_bound: bool) -> String {
    match is_lower_bound {
        true if seconds < 1.0 => "unknown".to_string(),
        true => format!("at least {}", duration(seconds)),
        false => duration(seconds),
    }
}

fn games_needed(precision: Precision, win_rate: f64) -> String {
    match precision.games_needed(win_rate) {
        Some(games) => grouped(games),
        None => "never wins".to_string(),
    }
}

fn conclusion(plan: &Plan, settings: &Settings, forecast: &Forecast, out: &Path) -> String {
    let work = if settings.has_rows() {
        let rows = plural(plan.rows(), "row");
        let games = plural(forecast.games, "game");
        match plan.precision {
            Some(_) if forecast.games < plan.games => format!("{rows} of about {games}"),
            Some(_) => format!("{rows} of at most {games}"),
            None => format!("{rows} of {games}"),
        }
    } else {
        plural(plan.cases.len(), "problem")
    };
    let mut time = time(forecast.seconds, forecast.is_lower_bound());
    if forecast.seconds_for_odds >= 1.0 {
        time += &format!(
            ", of which {} for exact odds",
            duration(forecast.seconds_for_odds)
        );
    }
    if forecast.is_partial && !forecast.is_lower_bound() {
        time += ", and more for the work that a short trial cannot time";
    }
    format!(
        "{work}. Estimated time: {time}.\n\
         This was a dry run; the results would go to {}.",
        out.display()
    )
}
