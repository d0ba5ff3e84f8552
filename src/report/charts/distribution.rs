//! `distribution`: the pegs left, as bars with intervals and exact marks.

use super::axis::{Axis, Unit, spans};
use super::figure::{Colour, Figure, INK, KEY, MOST_PANELS, Mark, PALETTE, Panel};
use super::rows::{Reading, Series, baseline_and_best, note_games, series, total};
use super::{Data, grouped_by};
use crate::error::Result;

/// The most panels of one policy each; with more, only the best policies are drawn.
const MOST_SMALL_PANELS: usize = 64;

struct Distribution {
    name: String,
    games: f64,
    /// By the pegs left.
    shares: Vec<(f64, Reading)>,
}

pub(super) fn linear(data: &Data<'_>) -> Result<Option<Figure>> {
    chart(data, false)
}

/// Drawn only where a linear axis would hide the rare endings.
pub(super) fn logarithmic(data: &Data<'_>) -> Result<Option<Figure>> {
    chart(data, true)
}

fn chart(data: &Data<'_>, is_log: bool) -> Result<Option<Figure>> {
    let mut figure = Figure::new("Pegs left at the end of a game");
    let mut problems = Vec::new();
    for (problem, policies) in figure.first_of(series(data)?, MOST_PANELS, "starts") {
        problems.push((
            problem,
            policies
                .iter()
                .map(Distribution::of)
                .collect::<Result<Vec<_>>>()?,
        ));
    }
    let shares = || {
        problems
            .iter()
            .flat_map(|(_, all)| all)
            .flat_map(|distribution| &distribution.shares)
    };
    let values: Vec<f64> = shares().flat_map(|(_, share)| share.values()).collect();
    if is_log && !spans(&values, 1e5) {
        return Ok(None);
    }
    let is_crowded = problems.iter().map(|(_, all)| all.len()).sum::<usize>() > MOST_SMALL_PANELS;
    let is_grouped = is_crowded || problems.iter().all(|(_, all)| all.len() <= PALETTE.len());
    let is_wide = is_grouped && problems.len() == 1;
    let x = Axis::linear(
        "pegs left",
        shares().map(|share| share.0),
        Unit::Whole,
        if is_wide { 34 } else { 8 },
    );
    let heights: Vec<f64> = shares()
        .flat_map(|(_, share)| share.bounds())
        .chain(values)
        .chain([0.0])
        .collect();
    let y = if is_log {
        Axis::log(
            "share",
            &heights,
            Unit::Percent,
            if is_wide { 10 } else { 4 },
        )
    } else {
        Axis::linear("share of games", heights, Unit::Percent, 7)
    };

    let mut grouped = Vec::new();
    for (problem, all) in problems {
        note_games(&mut figure, all[0].games);
        let panel = |title: String, marks| Panel {
            title,
            x: x.clone(),
            y: y.clone(),
            marks,
            ..Panel::default()
        };
        if is_grouped {
            let shown = baseline_and_best(&mut figure, all, PALETTE.len(), |distribution| {
                distribution.shares[0].1.value().unwrap_or(0.0)
            });
            let mut marks = Vec::new();
            for (index, distribution) in shown.iter().enumerate() {
                // Where the best differ from start to start, a colour can only stand for a place.
                let name = if is_crowded && !is_wide && index > 0 {
                    format!("best other {index} of that start")
                } else {
                    distribution.name.clone()
                };
                figure.key(Mark::Bar(KEY, KEY, PALETTE[index]), &name);
                marks.extend(distribution.bars(&mut figure, index, shown.len(), PALETTE[index]));
            }
            grouped.push(panel(problem, marks));
        } else {
            let panels = all
                .iter()
                .map(|distribution| {
                    panel(
                        distribution.name.clone(),
                        distribution.bars(&mut figure, 0, 1, PALETTE[0]),
                    )
                })
                .collect();
            figure.grid(Some(problem), panels);
        }
    }
    figure
        .legend
        .sort_by_key(|(sample, _)| !matches!(sample, Mark::Bar(..)));
    figure.grid(None, grouped);
    Ok(Some(figure))
}

impl Distribution {
    fn of(Series { variant, lines }: &Series<'_>) -> Result<Self> {
        let games = total(lines, "count")?;
        let mut shares = Vec::new();
        for (pegs, lines) in grouped_by(lines.iter().copied(), |line| {
            Ok(line.amount("pegs_left", 64.0)? as u8)
        })? {
            let exact = lines[0].bounded("exact_probability", 1.0)?;
            shares.push((
                f64::from(pegs),
                Reading::of_rate(total(&lines, "count")?, games, exact),
            ));
        }
        shares.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self {
            name: variant.name(),
            games,
            shares,
        })
    }

    /// Its marks, as the bars in `place` of so many `places` side by side.
    fn bars(&self, figure: &mut Figure, place: usize, places: usize, colour: Colour) -> Vec<Mark> {
        let (width, mut marks) = (0.8 / places as f64, Vec::new());
        for &(pegs, share) in self
            .shares
            .iter()
            .filter(|(pegs, share)| *pegs == 1.0 || share.values().any(|value| value > 0.0))
        {
            let left = pegs - 0.4 + place as f64 * width;
            let at = |value| (left + width / 2.0, value);
            marks.extend(
                share
                    .sampled
                    .or(share.exact)
                    .map(|height| Mark::Bar((left, 0.0), (left + width, height), colour)),
            );
            if let Some((low, high)) = share.interval {
                figure.key(
                    Mark::Line(Vec::new(), INK),
                    "95 % interval of the simulated bar",
                );
                marks.push(Mark::Line(vec![at(low), at(high)], INK));
            }
            marks.extend(share.diamond(figure, at));
        }
        marks
    }
}
