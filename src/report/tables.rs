//! The CSV files. `docs/files.md` gives their columns.

use crate::error::{Error, Result};
use crate::exact::Census;
use crate::experiment::{Files, Metric, Plan, PolicyResult, ProblemResult, Row};
use crate::game::Problem;
use crate::learn::{Evaluation, LearnerKind, TrainingRun};
use crate::policy::Formula;
use crate::stats::{Estimate, Rate};

/// Every table: those of `run`, of `enumerate`, of `explain` and of `train`.
pub const TABLES: [&str; 11] = [
    "summary.csv",
    "distribution.csv",
    "comparisons.csv",
    "convergence.csv",
    "starts.csv",
    "moves.csv",
    "outcomes.csv",
    "finishes.csv",
    "by-move.csv",
    "learning.csv",
    "baselines.csv",
];

/// The training of every kind of learner on one problem, and the policies that it is set beside.
pub struct Training {
    pub problem: Problem,
    pub courses: Vec<(LearnerKind, TrainingRun)>,
    pub baselines: Vec<(&'static str, Evaluation)>,
}

pub(super) fn names(plan: &Plan) -> Vec<&'static str> {
    let wanted = [
        (plan.has_rows(), 0..4),
        (plan.enumerate, 4..8),
        (plan.explain, 8..9),
    ];
    match plan.train {
        Some(_) => TABLES[9..].to_vec(),
        None => wanted
            .into_iter()
            .filter(|part| part.0)
            .flat_map(|part| TABLES[part.1].iter().copied())
            .collect(),
    }
}

type Line = Vec<String>;

macro_rules! cells {
    ($($cell:expr),+ $(,)?) => {
        vec![$($cell.to_string()),+]
    };
}

/// Twelve significant digits, or an empty cell.
fn real(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| value.is_finite()) {
        None => String::new(),
        Some(0.0) => "0".to_string(),
        Some(value) if (1e-4..1e6).contains(&value.abs()) => {
            format!(
                "{value:.*}",
                (11.0 - libm::log10(value.abs()).floor()) as usize
            )
        }
        Some(value) => format!("{value:.11e}"),
    }
}

/// The value, and the two ends of its interval.
fn estimate(estimate: Option<Estimate>) -> Line {
    let interval = estimate.and_then(|estimate| estimate.interval);
    cells![
        real(estimate.map(|estimate| estimate.value)),
        real(interval.map(|ends| ends.0)),
        real(interval.map(|ends| ends.1))
    ]
}

fn rate(hits: u64, trials: u64) -> Line {
    [
        cells![hits],
        estimate((trials > 0).then(|| Rate { hits, trials }.estimate())),
    ]
    .concat()
}

/// A file whose lines begin with their problem.
fn table<'a>(header: &str, lines: impl Iterator<Item = (&'a Problem, Line)>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(
            ["board", "start", "goal"]
                .into_iter()
                .chain(header.split(',')),
        )
        .map_err(Error::failed)?;
    for (problem, line) in lines {
        writer
            .write_record(
                {
                    let key = problem.key();
                    [key.board, key.start, key.goal]
                }
                .into_iter()
                .chain(line),
            )
            .map_err(Error::failed)?;
    }
    writer.into_inner().map_err(Error::failed)
}

/// The tables of a finished plan.
pub fn result_tables(plan: &Plan, groups: &[ProblemResult]) -> Result<Files> {
    let by_row = |header: &str, lines: &dyn Fn(&PolicyResult, usize) -> Vec<Line>| {
        row_table(plan, groups, header, |group| {
            group
                .policies
                .iter()
                .map(|result| {
                    (0..plan.seeds.len())
                        .map(|seed| lines(result, seed))
                        .collect()
                })
                .collect()
        })
    };
    let by_census = |header: &str, lines: fn(&Problem, &Census) -> Vec<Line>| {
        let censuses = groups
            .iter()
            .filter_map(|group| Some((&group.problem, group.census.as_ref()?)));
        table(
            header,
            censuses.flat_map(|(problem, census)| {
                lines(problem, census)
                    .into_iter()
                    .map(move |line| (problem, line))
            }),
        )
    };
    let write = |name: &str| match name {
        "summary.csv" => by_row(
            "games,wins,win_rate,win_low,win_high,exact_win_rate,mean_pegs,mean_pegs_low,mean_pegs_high,exact_mean_pegs,fit_p",
            &summary,
        ),
        "distribution.csv" => by_row(
            "pegs_left,count,share,share_low,share_high,exact_probability",
            &distribution,
        ),
        "comparisons.csv" => row_table(
            plan,
            groups,
            "baseline,metric,difference,difference_low,difference_high,verdict,exact_difference,exact_verdict",
            comparisons,
        ),
        "convergence.csv" => by_row(
            "games,wins,win_rate,win_low,win_high,exact_win_rate",
            &convergence,
        ),
        "starts.csv" => by_census(
            "games,wins,interior_wins,wins_at_start,shortest_game,shortest_games",
            starts,
        ),
        "moves.csv" => by_census(
            "move,pegs,positions,positions_up_to_symmetry,sequences,games_ending,winnable_positions",
            moves,
        ),
        "outcomes.csv" => by_census(
            "pegs_left,games,sequence_share,random_probability",
            outcomes,
        ),
        "finishes.csv" => by_census("hole,wins", finishes),
        _ => table(
            "spec,move,still_winnable,thrown_away",
            groups.iter().flat_map(by_move),
        ),
    };
    names(plan)
        .into_iter()
        .map(|name| Ok((name.to_string(), write(name)?)))
        .collect()
}

/// A file of rows. `lines` gives a group's lines by policy, then by seed.
fn row_table(
    plan: &Plan,
    groups: &[ProblemResult],
    header: &str,
    lines: impl Fn(&ProblemResult) -> Vec<Vec<Vec<Line>>>,
) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for group in groups {
        for (PolicyResult { variant, .. }, by_seed) in group.policies.iter().zip(lines(group)) {
            let value = |column: &String| {
                variant
                    .parameters
                    .iter()
                    .find(|(own, _)| own == column)
                    .map(|found| Formula::write_number(found.1))
            };
            let parameters: Line = plan
                .columns
                .iter()
                .map(|column| value(column).unwrap_or_default())
                .collect();
            for (seed, lines) in plan.seeds.iter().zip(by_seed) {
                let whole = |line| {
                    [
                        cells![variant.label, variant.spec, seed],
                        line,
                        parameters.clone(),
                    ]
                    .concat()
                };
                all.extend(lines.into_iter().map(|line| (&group.problem, whole(line))));
            }
        }
    }
    let columns: String = plan
        .columns
        .iter()
        .map(|column| format!(",{column}"))
        .collect();
    table(
        &format!("policy,spec,seed,{header}{columns}"),
        all.into_iter(),
    )
}

fn summary(result: &PolicyResult, seed: usize) -> Vec<Line> {
    let row = result.row(seed);
    let figures = Metric::BOTH.map(|metric| {
        [
            estimate(row.sampled(metric)),
            cells![real(row.exactly(metric))],
        ]
        .concat()
    });
    vec![
        [
            cells![row.tally.games(), row.tally.wins()],
            figures.concat(),
            cells![real(row.fit())],
        ]
        .concat(),
    ]
}

fn distribution(result: &PolicyResult, seed: usize) -> Vec<Line> {
    let Row { tally, exact } = result.row(seed);
    let chance = |pegs| exact.map(|odds| odds.pegs_left(pegs));
    let most = (1..tally.0.len())
        .rfind(|&pegs| tally.pegs_left(pegs) > 0 || chance(pegs) > Some(0.0))
        .unwrap_or(1);
    (1..=most)
        .map(|pegs| {
            [
                cells![pegs],
                rate(tally.pegs_left(pegs), tally.games()),
                cells![real(chance(pegs))],
            ]
            .concat()
        })
        .collect()
}

fn comparisons(group: &ProblemResult) -> Vec<Vec<Vec<Line>>> {
    let (baseline, others) = (&group.policies[0], &group.policies[1..]);
    let mut lines = vec![vec![Vec::new(); baseline.played.len()]; group.policies.len()];
    for (seed, metric) in
        (0..baseline.played.len()).flat_map(|seed| Metric::BOTH.map(|metric| (seed, metric)))
    {
        let rows: Vec<Row<'_>> = others.iter().map(|result| result.row(seed)).collect();
        for (lines, comparison) in lines[1..]
            .iter_mut()
            .zip(metric.compare(&rows, &baseline.row(seed)))
        {
            let ((difference, verdict), (exact, exact_verdict)) =
                (comparison.sampled.unzip(), comparison.exact.unzip());
            let [verdict, exact_verdict] = [verdict, exact_verdict]
                .map(|verdict| verdict.map_or("", |verdict| verdict.name()));
            lines[seed].push(
                [
                    cells![baseline.variant.name(), metric.name()],
                    estimate(difference),
                    cells![verdict, real(exact), exact_verdict],
                ]
                .concat(),
            );
        }
    }
    lines
}

fn convergence(result: &PolicyResult, seed: usize) -> Vec<Line> {
    let (played, exact) = (
        &result.played[seed],
        result.exact.as_ref().map(|odds| odds.win()),
    );
    let mut stops = played.wins_after.clone();
    stops.extend((played.tally.games() > 0).then(|| (played.tally.games(), played.tally.wins())));
    stops.dedup();
    stops
        .into_iter()
        .map(|(games, wins)| [cells![games], rate(wins, games), cells![real(exact)]].concat())
        .collect()
}

fn starts(_: &Problem, census: &Census) -> Vec<Line> {
    vec![cells![
        census.games,
        census.wins,
        census.interior_wins,
        census.wins_at_start,
        census.shortest_game,
        census.shortest_games
    ]]
}

fn moves(_: &Problem, census: &Census) -> Vec<Line> {
    let levels = census.levels.iter().enumerate();
    levels
        .map(|(made, at)| {
            cells![
                made,
                at.pegs,
                at.positions,
                at.up_to_symmetry,
                at.sequences,
                at.ending,
                at.winnable
            ]
        })
        .collect()
}

fn outcomes(_: &Problem, census: &Census) -> Vec<Line> {
    census
        .endings()
        .map(|level| {
            let (pegs, games, share) = (level.pegs, level.ending, census.sequence_share(level));
            cells![
                pegs,
                games,
                real(share),
                real(census.random.pegs_left(pegs))
            ]
        })
        .collect()
}

fn finishes(problem: &Problem, census: &Census) -> Vec<Line> {
    problem
        .board()
        .holes()
        .map(|hole| cells![hole, census.wins_in(hole)])
        .collect()
}

fn by_move(group: &ProblemResult) -> impl Iterator<Item = (&Problem, Line)> {
    group
        .explanations
        .iter()
        .flat_map(move |(spec, explanation)| {
            let moves = explanation.by_move.iter().enumerate();
            moves.map(move |(made, after)| {
                (
                    &group.problem,
                    cells![
                        spec,
                        made,
                        real(after.still_winnable),
                        real(after.thrown_away)
                    ],
                )
            })
        })
}

pub fn learning_tables(trainings: &[Training]) -> Result<Files> {
    let (mut curves, mut baselines) = (Vec::new(), Vec::new());
    for Training {
        problem,
        courses,
        baselines: marks,
    } in trainings
    {
        for (kind, point) in courses
            .iter()
            .flat_map(|(kind, course)| course.curve.iter().map(move |point| (kind, point)))
        {
            curves.push((
                problem,
                [
                    cells![kind.name(), point.games],
                    estimate(Some(point.mean_pegs)),
                    cells![real(point.win_rate.value)],
                ]
                .concat(),
            ));
        }
        baselines.extend(marks.iter().map(|(spec, mark)| {
            (
                problem,
                cells![spec, real(mark.mean_pegs), real(mark.win_rate)],
            )
        }));
    }
    let tables = [
        (
            "learning.csv",
            table(
                "learner,games_played,mean_pegs,mean_pegs_low,mean_pegs_high,win_rate",
                curves.into_iter(),
            )?,
        ),
        (
            "baselines.csv",
            table("spec,mean_pegs,win_rate", baselines.into_iter())?,
        ),
    ];
    Ok(tables.map(|(name, bytes)| (name.to_string(), bytes)).into())
}
