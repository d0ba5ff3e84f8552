//! `distribution`: the pegs left, as bars with intervals and exact marks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use peglab_engine::error::Result;

use super::pooling::{Games, contests, note_games};
use crate::render::charts::axis::{Axis, Unit, differ_by};
use crate::render::charts::figure::{Figure, INK, Mark, PALETTE, Panel, Symbol};
use crate::render::charts::group::{Group, group_by};
use crate::render::charts::reading::{MOST_PEGS, Reading, total};
use crate::render::charts::scope::Start;
use crate::render::charts::series::{Contest, Series};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Merit;
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::policies::DISTRIBUTION;

pub const LINEAR: ChartKind = ChartKind {
    design: Design {
        name: "distribution",
        table: DISTRIBUTION.schema.file,
        naming: Naming::Policy,
        figure: linear,
    },
    suits: any_plan,
};

pub const LOGARITHMIC: ChartKind = ChartKind {
    design: Design {
        name: "distribution-log",
        table: DISTRIBUTION.schema.file,
        naming: Naming::Policy,
        figure: logarithmic,
    },
    suits: any_plan,
};

/// The most panels of one policy each that several places share; with more, only the best policies are drawn.
const MOST_SMALL_PANELS: usize = 30;

/// Shares that differ by this factor also get a chart with a log axis.
const RARE_RATIO: f64 = 1e5;

/// The width of all the bars at one number of pegs.
const BARS_WIDTH: f64 = 0.8;

/// How one policy's games ended.
struct Distribution {
    name: String,
    caption: String,
    games: Games,
    /// Fewest pegs first.
    endings: Vec<Ending>,
}

struct Ending {
    pegs: f64,
    share: Reading,
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
}

#[derive(Clone, Copy, PartialEq)]
enum Arrangement {
    /// A small panel for each policy.
    PanelPerPolicy,
    /// The only problem in one wide panel, with its policies' bars side by side.
    OnePanel,
    /// Such a panel for each problem.
    PanelPerProblem,
}

fn linear(data: &Data<'_>) -> Result<Figure> {
    design(data, Scale::Linear)
}

/// Drawn only where a linear axis would hide the rare endings.
fn logarithmic(data: &Data<'_>) -> Result<Figure> {
    design(data, Scale::Log)
}

fn design(data: &Data<'_>, scale: Scale) -> Result<Figure> {
    let mut figure = Figure::new("Pegs left at the end of a game");
    let mut all = Vec::new();
    for contest in contests(data, data.places()?)? {
        all.push(
            contest
                .try_map(|series| Distribution::of(series, &data.scope.by_start(&series.rows)?))?,
        );
    }
    let arrangement = Arrangement::of(&all, data.top);
    keep_best(&mut figure, &mut all, arrangement, data.top);
    let shares: Vec<f64> = endings(&all)
        .flat_map(|ending| ending.share.values())
        .collect();
    if scale == Scale::Log && !differ_by(&shares, RARE_RATIO) {
        return Ok(figure);
    }
    let x = pegs_axis(&all, arrangement);
    let y = share_axis(&all, arrangement, scale);
    let panel = |title: &str, marks| Panel::new(x.clone(), y.clone(), marks).titled(title);

    let policies = all.iter().flat_map(|contest| &contest.policies);
    note_games(&mut figure, policies.map(|policy| &policy.games));
    let mut grids = Vec::new();
    let mut problem_panels = Vec::new();
    for contest in all {
        if arrangement == Arrangement::PanelPerPolicy {
            let mut panels = Vec::new();
            for policy in &contest.policies {
                panels.push(panel(&policy.caption, policy.bars(&mut figure, 0, 1)));
            }
            grids.push((contest.heading, panels));
        } else {
            let marks = bars_side_by_side(&mut figure, &contest.policies);
            problem_panels.push(panel(&contest.heading, marks));
        }
    }
    figure.add_grids(grids);
    figure.add_grid(None, problem_panels);
    // The policies' colours come first.
    figure
        .legend
        .sort_by_key(|key| !matches!(key.symbol, Symbol::Bar(_)));
    Ok(figure)
}

impl Arrangement {
    fn of(contests: &[Contest<Distribution>], top: usize) -> Self {
        let sizes = || contests.iter().map(|contest| contest.kept(top));
        let is_crowded = contests.len() > 1 && sizes().sum::<usize>() > MOST_SMALL_PANELS;
        let has_enough_colours = sizes().all(|size| size <= PALETTE.len());
        if !is_crowded && !has_enough_colours {
            Self::PanelPerPolicy
        } else if contests.len() == 1 {
            Self::OnePanel
        } else {
            Self::PanelPerProblem
        }
    }
}

/// Keeps the same policies from every start, so that a colour stands for one policy.
fn keep_best(
    figure: &mut Figure,
    contests: &mut [Contest<Distribution>],
    arrangement: Arrangement,
    top: usize,
) {
    let mut merits: HashMap<String, f64> = HashMap::new();
    for policy in contests.iter().flat_map(|contest| &contest.policies) {
        *merits.entry(policy.name.clone()).or_default() += policy.best_ending_share();
    }
    for contest in contests {
        let mut most = top;
        if arrangement != Arrangement::PanelPerPolicy {
            most = top.min(PALETTE.len() - usize::from(contest.baseline().is_some()));
        }
        contest.keep_best(figure, most, "", |policy| {
            Merit::of_wins(Some(merits[&policy.name]))
        });
    }
}

fn endings(contests: &[Contest<Distribution>]) -> impl Iterator<Item = &Ending> {
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    policies.flat_map(|policy| &policy.endings)
}

fn pegs_axis(contests: &[Contest<Distribution>], arrangement: Arrangement) -> Axis {
    let most_ticks = if arrangement == Arrangement::OnePanel {
        34
    } else {
        8
    };
    let pegs = endings(contests).map(|ending| ending.pegs);
    Axis::linear("pegs left", pegs, Unit::Whole, most_ticks)
}

fn share_axis(contests: &[Contest<Distribution>], arrangement: Arrangement, scale: Scale) -> Axis {
    let mut heights = vec![0.0];
    for ending in endings(contests) {
        heights.extend(ending.share.values());
        heights.extend(ending.share.bounds());
    }
    if scale == Scale::Linear {
        return Axis::linear("share of games", heights, Unit::Percent, 7);
    }
    let most_ticks = if arrangement == Arrangement::OnePanel {
        10
    } else {
        4
    };
    Axis::log("share", &heights, Unit::Percent, most_ticks)
}

fn bars_side_by_side(figure: &mut Figure, shown: &[Distribution]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (place, policy) in shown.iter().enumerate() {
        figure.add_key(Symbol::Bar(PALETTE[place]), &policy.caption);
        marks.extend(policy.bars(figure, place, shown.len()));
    }
    marks
}

/// How one policy's games ended from one start.
struct Shares {
    by_pegs: BTreeMap<u8, Reading>,
    /// That of an ending without a row, which never happens.
    otherwise: Reading,
}

impl Shares {
    fn of(start: &Start<'_>) -> Result<Self> {
        let games = total(&start.rows, "count")?;
        let exact = |row: &TableRow<'_>| row.optional_amount("exact_probability", 1.0);
        let pegs = |row: &TableRow<'_>| Ok(row.amount("pegs_left", MOST_PEGS)? as u8);
        let mut by_pegs = BTreeMap::new();
        for Group { key, items } in group_by(start.rows.iter().copied(), pegs)? {
            let count = total(&items, "count")?;
            by_pegs.insert(key, Reading::of_rate(count, games, exact(&items[0])?));
        }
        let otherwise = Reading::of_rate(0.0, games, exact(&start.rows[0])?.map(|_| 0.0));
        Ok(Self { by_pegs, otherwise })
    }

    fn get(&self, pegs: u8) -> Reading {
        self.by_pegs.get(&pegs).copied().unwrap_or(self.otherwise)
    }
}

impl Distribution {
    fn of(series: &Series<'_>, starts: &[Start<'_>]) -> Result<Self> {
        let all: Vec<Shares> = starts.iter().map(Shares::of).collect::<Result<_>>()?;
        let weights: Vec<usize> = starts.iter().map(|start| start.weight).collect();
        let all_pegs: BTreeSet<&u8> = all.iter().flat_map(|own| own.by_pegs.keys()).collect();
        let mut endings = Vec::new();
        for &pegs in all_pegs {
            let shares: Vec<Reading> = all.iter().map(|own| own.get(pegs)).collect();
            endings.push(Ending {
                pegs: f64::from(pegs),
                share: Reading::mean(&shares, &weights),
            });
        }
        Ok(Self {
            name: series.variant.name(),
            caption: series.caption.clone(),
            games: Games::of(starts, "count")?,
            endings,
        })
    }

    fn best_ending_share(&self) -> f64 {
        self.endings[0].share.value().unwrap_or(0.0)
    }

    /// Its marks, as the bars in `place` of so many `places` side by side.
    fn bars(&self, figure: &mut Figure, place: usize, places: usize) -> Vec<Mark> {
        let width = BARS_WIDTH / places as f64;
        let mut marks = Vec::new();
        for &Ending { pegs, share } in &self.endings {
            // That one peg is never left is worth showing; other empty bars are not.
            let happens = share.values().any(|value| value > 0.0);
            if !happens && pegs != 1.0 {
                continue;
            }
            let left = pegs - BARS_WIDTH / 2.0 + place as f64 * width;
            let at = |height| (left + width / 2.0, height);
            if let Some(height) = share.sampled.or(share.exact) {
                marks.push(Mark::Bar(
                    (left, 0.0),
                    (left + width, height),
                    PALETTE[place],
                ));
            }
            if let Some((low, high)) = share.interval {
                figure.add_key(Symbol::Line(INK), "95 % interval of the simulated bar");
                marks.push(Mark::Line(vec![at(low), at(high)], INK));
            }
            share.mark_exact(figure, &mut marks, at);
        }
        marks
    }
}
