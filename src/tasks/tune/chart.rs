//! `tuning`: the finalists of a search, on what they were tuned on and on what they were not.

use peglab_engine::error::Result;

use super::tables::{OPENINGS, TUNING};
use crate::render::charts::figure::{
    BLUE, Colour, Figure, GREEN, GREY, Mark, ORANGE, PALE, PINK, Panel, RED, Symbol,
};
use crate::render::charts::group::{Group, group_by};
use crate::render::charts::reading::{MOST_PEGS, Reading, metric_axis};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Metric;
use crate::table::TableRow;
use crate::tasks::ceilings::Stored;
use crate::tasks::outputs::{ChartKind, any_plan};

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "tuning",
        table: TUNING.schema.file,
        naming: Naming::Column("spec"),
        figure: design,
    },
    suits: any_plan,
};

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_RULE: i32 = 27;

/// Longer rules would be cut short beyond recognition, so they go by their ranks alone.
const MOST_LETTERS: usize = 70;

const OPENING_COLOURS: [Colour; 3] = [GREEN, PINK, GREY];
/// The kinds of dot of one rule lie so far apart, in rows, that none hides another.
const STAGGER: f64 = 0.16;

/// One kind of dot.
struct Series<'a> {
    meaning: String,
    colour: Colour,
    rows: Vec<TableRow<'a>>,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The best rules");
    figure.add_note("The best is at the top. Each dot is for one start.");
    for board in group_by(data.scope.rows(data.table), |row| row.text("board"))? {
        let rules = group_by(board.items.iter(), |row| row.text("spec"))?;
        let ranked: Vec<&str> = rules.iter().map(|rule| rule.key).collect();
        let mut specs = ranked.clone();
        specs.retain(|spec| data.selection.has_spec(spec));
        if specs.is_empty() {
            continue;
        }
        if specs.len() > data.top {
            specs.truncate(data.top);
            figure.add_note(format!("Showing the first {} rules.", data.top));
        }
        if !have_room(&specs) {
            figure.add_note("The report spells out the rule of each rank.");
        }
        let series = series_of(data, &board)?;
        for one in &series {
            figure.add_key(Symbol::Dot(one.colour), &one.meaning);
        }
        let ceilings = ceilings_of(data, &board)?;
        if !ceilings.is_empty() {
            figure.add_key(
                Symbol::Dashes(RED),
                "the ceiling of a start that was tuned on",
            );
        }
        let mut panels = Vec::new();
        for metric in Metric::BOTH {
            let ceilings = match metric {
                Metric::WinRate => &ceilings[..],
                Metric::MeanPegs => &[],
            };
            panels.push(panel(
                &mut figure,
                &specs,
                &ranked,
                &series,
                ceilings,
                metric,
            )?);
        }
        let height = HEIGHT_OF_AXES + HEIGHT_PER_RULE * specs.len() as i32;
        figure.add_strip(board.key, height, panels);
    }
    Ok(figure)
}

fn series_of<'a>(data: &Data<'a>, board: &Group<&str, TableRow<'a>>) -> Result<Vec<Series<'a>>> {
    let mut series = Vec::new();
    for group in group_by(board.items.iter().copied(), |row| {
        row.is_true("is_tuned_on")
    })? {
        let (meaning, colour) = if group.key {
            ("tuned on", BLUE)
        } else {
            ("from another start", ORANGE)
        };
        series.push(Series {
            meaning: meaning.to_string(),
            colour,
            rows: group.items,
        });
    }
    let openings = data.all_tables.get(OPENINGS.schema.file);
    let rows = openings.iter().flat_map(|table| data.scope.rows(table));
    let own_rows = rows.filter(|row| row.text("board").is_ok_and(|name| name == board.key));
    let groups = group_by(own_rows, |row| row.text("opening"))?;
    for (group, colour) in groups.into_iter().zip(OPENING_COLOURS) {
        series.push(Series {
            meaning: format!("after an opening of {}", group.key),
            colour,
            rows: group.items,
        });
    }
    Ok(series)
}

/// Those of the starts that the rules of a `board` were tuned on.
fn ceilings_of(data: &Data<'_>, board: &Group<&str, TableRow<'_>>) -> Result<Vec<f64>> {
    let stored = Stored::read(data.all_tables)?;
    let mut ceilings = Vec::new();
    for row in &board.items {
        if row.is_true("is_tuned_on")? {
            let own = stored.of_problem(&row.problem()?);
            ceilings.extend(own.iter().map(|ceiling| ceiling.win_rate));
        }
    }
    ceilings.sort_by(f64::total_cmp);
    ceilings.dedup();
    Ok(ceilings)
}

/// `specs` are the rules to show, of all those that are `ranked`.
fn panel(
    figure: &mut Figure,
    specs: &[&str],
    ranked: &[&str],
    series: &[Series<'_>],
    ceilings: &[f64],
    metric: Metric,
) -> Result<Panel> {
    let mut marks = Vec::new();
    for place in 1..specs.len() {
        marks.push(Mark::horizontal_rule(0.5 - place as f64, PALE));
    }
    let rows = series.iter().flat_map(|one| &one.rows);
    let are_exact: Vec<bool> = rows
        .map(|row| row.is_true("is_exact"))
        .collect::<Result<_>>()?;
    let has_sampled = are_exact.contains(&false);
    if has_sampled {
        figure.add_note("A dot without a diamond rests on sampled games.");
    }
    let mut readings = Vec::new();
    for &ceiling in ceilings {
        let ends = vec![(ceiling, 0.5), (ceiling, 0.5 - specs.len() as f64)];
        marks.push(Mark::Dashes(ends, RED));
        readings.push(Reading::only_exact(Some(ceiling)));
    }
    let middle = (series.len() as f64 - 1.0) / 2.0;
    for (index, one) in series.iter().enumerate() {
        for row in &one.rows {
            let spec = row.text("spec")?;
            let Some(place) = specs.iter().position(|&own| own == spec) else {
                continue;
            };
            let value = match metric {
                Metric::WinRate => row.amount("win_rate", 1.0)?,
                Metric::MeanPegs => row.amount("mean_pegs", MOST_PEGS)?,
            };
            let height = STAGGER * (middle - index as f64) - place as f64;
            marks.push(Mark::Dot((value, height), one.colour));
            let reading = Reading::only_exact(Some(value));
            if has_sampled && row.is_true("is_exact")? {
                reading.mark_exact(figure, &mut marks, |value| (value, height));
            }
            readings.push(reading);
        }
    }
    let x = metric_axis(metric, &readings, 5);
    let ranks = (1..).zip(ranked).filter(|(_, spec)| specs.contains(spec));
    // Only the left panel names the rules.
    let names = ranks.map(|(rank, spec)| match metric {
        Metric::WinRate if have_room(specs) => format!("#{rank}: {}", shortened(spec)),
        Metric::WinRate => format!("#{rank}"),
        Metric::MeanPegs => String::new(),
    });
    Ok(Panel::of_list(x, names, marks))
}

fn have_room(specs: &[&str]) -> bool {
    specs
        .iter()
        .all(|spec| shortened(spec).len() <= MOST_LETTERS)
}

/// `2 moves - corners` for `maximize(score = 2 * moves - corners)`, since a label has little room.
fn shortened(spec: &str) -> String {
    let formula_of = |name: &str| {
        let rest = spec.strip_prefix(name)?.strip_prefix("(score = ")?;
        rest.strip_suffix(')')
    };
    let lowest = || Some(format!("lowest {}", formula_of("minimize")?));
    let formula = formula_of("maximize").map(str::to_string).or_else(lowest);
    formula
        .unwrap_or_else(|| spec.to_string())
        .replace(" * ", " ")
        .replace(", ", ",")
}
