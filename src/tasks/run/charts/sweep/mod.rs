//! `sweep`: results against one swept number as curves, or against two as a heat map.

mod curves;
mod heat_map;
mod parameter;

use std::collections::HashMap;

use curves::Curve;
use parameter::Sweep;
use peglab_engine::error::Result;

use super::pooling::{Summary, note_games, summaries};
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{Colour, Figure, LINE_COLOURS, Symbol};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::{Reading, metric_axis};
use crate::render::charts::series::Contest;
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::{Merit, Metric, best_first};
use crate::tasks::outputs::ChartKind;
use crate::tasks::run::tables::policies::SUMMARY;

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "sweep",
        table: SUMMARY.schema.file,
        naming: Naming::Policy,
        figure: design,
    },
    suits: |plan| !plan.columns.is_empty(),
};

/// What one strip shows: the curves of one place against the same quantity, or one heat map.
struct Sheaf<'a> {
    contest: &'a Contest<Summary>,
    /// There is at least one.
    sweeps: Vec<Sweep<'a>>,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Results across the sweep");
    let contests = summaries(data)?;
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    note_games(&mut figure, policies.map(|policy| &policy.games));
    let mut sheaves = sheaves(&contests)?;
    let colours = colours(&mut figure, &sheaves)?;
    for sheaf in sheaves.iter_mut().filter(|sheaf| sheaf.sweeps.len() > 1) {
        sheaf
            .sweeps
            .retain(|sweep| colours.contains_key(sweep.label));
    }
    sheaves.retain(|sheaf| !sheaf.sweeps.is_empty());

    let sweeps = sheaves.iter().flat_map(|sheaf| &sheaf.sweeps);
    let maps: Vec<&Sweep<'_>> = sweeps.filter(|sweep| !sweep.is_curve()).collect();
    let scales = Metric::BOTH.map(|metric| {
        (
            metric,
            curve_axis(&sheaves, metric),
            heat_map::colour_scale(&maps, metric),
        )
    });
    let height = if sheaves.len() == 1 { 440 } else { 330 };
    for Sheaf { contest, sweeps } in &sheaves {
        let mut curves = Vec::new();
        for sweep in sweeps {
            let colour = colours.get(sweep.label).copied();
            curves.push(Curve { sweep, colour });
        }
        let panels = scales.each_ref().map(|(metric, y, shades)| {
            if sweeps[0].is_curve() {
                curves::panel(&mut figure, &curves, contest.baseline(), *metric, y)
            } else {
                heat_map::panel(&mut figure, &sweeps[0], *metric, shades)
            }
        });
        let heading = match &sweeps[..] {
            [only] => format!("{}, {}", only.label, contest.heading),
            _ => contest.heading.clone(),
        };
        figure.add_strip(&heading, height, panels.into());
    }
    Ok(figure)
}

fn sheaves(contests: &[Contest<Summary>]) -> Result<Vec<Sheaf<'_>>> {
    let mut sheaves = Vec::new();
    for contest in contests {
        let policies = contest.policies.iter();
        let swept = policies.filter(|policy| !policy.variant.parameters.is_empty());
        // In an edited table, rows of one label may differ in how many parameters they have.
        let by_label = group_by(swept, |policy| {
            Ok((&policy.variant.label, policy.variant.parameters.len()))
        })?;
        let sweeps = by_label.into_iter().map(|group| Sweep::of(group.items));
        let by_quantity = group_by(sweeps, |sweep| {
            let own_map = (!sweep.is_curve()).then_some(sweep.label);
            Ok((sweep.parameters[0].label.clone(), own_map))
        })?;
        for group in by_quantity {
            let sweeps = group.items;
            sheaves.push(Sheaf { contest, sweeps });
        }
    }
    Ok(sheaves)
}

/// A colour and a key for each policy that shares a panel; or for those that win most, if they are too many.
fn colours<'a>(figure: &mut Figure, sheaves: &[Sheaf<'a>]) -> Result<HashMap<&'a str, Colour>> {
    let shared = sheaves.iter().filter(|sheaf| sheaf.sweeps.len() > 1);
    let policies = group_by(shared.flat_map(|sheaf| &sheaf.sweeps), |sweep| {
        Ok(sweep.label)
    })?;
    let mut best = best_first(policies.iter().map(|policy| {
        let variants = policy.items.iter().flat_map(|sweep| &sweep.variants);
        let rates = variants.filter_map(|variant| variant.merit().win_rate);
        Merit::of_wins(rates.reduce(f64::max))
    }));
    let most = LINE_COLOURS.len();
    if best.len() > most {
        figure.add_note(format!("Showing the best {most} of {} lines.", best.len()));
        best.truncate(most);
    }
    best.sort_unstable();
    let mut colours = HashMap::new();
    for (index, colour) in best.into_iter().zip(LINE_COLOURS) {
        let label = policies[index].key;
        figure.add_key(Symbol::Line(colour), label);
        colours.insert(label, colour);
    }
    Ok(colours)
}

/// One for all curves, so that they can be compared by eye.
fn curve_axis(sheaves: &[Sheaf<'_>], metric: Metric) -> Axis {
    let mut readings = Vec::new();
    for sheaf in sheaves.iter().filter(|sheaf| sheaf.sweeps[0].is_curve()) {
        let baseline = sheaf.contest.baseline();
        readings.push(Reading::only_exact(
            baseline.and_then(|own| own.reading(metric).value()),
        ));
        let variants = sheaf.sweeps.iter().flat_map(|sweep| &sweep.variants);
        readings.extend(variants.flat_map(|variant| variant.on_axis(metric)));
    }
    metric_axis(metric, &readings, 8)
}
