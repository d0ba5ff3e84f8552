//! What the results say, in tables and sentences.

use std::path::Path;

use super::words::{chance, duration, grouped, plural};
use super::{Document, Training};
use crate::exact::{Blunder, Census, Explanation, JudgedMove, LevelCounts, Survival};
use crate::experiment::{Forecast, Metric, Plan, PolicyResult, ProblemResult, Row};
use crate::game::Problem;
use crate::input::some_of;
use crate::stats::{self, Estimate};

pub fn of_groups(groups: &[ProblemResult]) -> Document {
    let mut document = Document::default();
    for group in groups {
        document.heading(&group.problem);
        if !group.policies.is_empty() {
            contest(&mut document, &group.policies);
        }
        if let Some(counts) = &group.census {
            census(
                &mut document,
                counts,
                groups.len() == 1 && group.policies.is_empty(),
            );
        }
        for (spec, found) in &group.explanations {
            explanation(&mut document, &group.problem, spec, found);
        }
    }
    if groups.len() > 1 && groups[0].census.is_some() {
        starts(&mut document, groups);
    }
    misfits(groups)
        .into_iter()
        .for_each(|warning| document.text(warning));
    document
}

/// A warning for each row whose games do not fit its exact odds.
pub fn misfits(groups: &[ProblemResult]) -> Vec<String> {
    let policies = groups
        .iter()
        .flat_map(|group| group.policies.iter().map(move |result| (group, result)));
    let fits = policies.flat_map(|(group, result)| {
        (0..result.played.len())
            .filter_map(move |seed| Some((group, result, result.row(seed).fit()?)))
    });
    let fits: Vec<_> = fits.collect();
    let warn = |(group, result, p): &(&ProblemResult, &PolicyResult, f64)| {
        format!(
            "WARNING: the games of {} on {} DO NOT FIT its exact odds (p = {p:.1e}). Trust neither figure: \
             the policy's weights must depend on the position alone.",
            result.variant.name(),
            group.problem
        )
    };
    fits.iter()
        .filter(|fit| stats::is_misfit(fit.2, fits.len()))
        .map(warn)
        .collect()
}

fn show(metric: Metric, value: f64) -> String {
    if metric == Metric::WinRate {
        chance(value)
    } else {
        format!("{value:.3}")
    }
}

fn margin(Estimate { value, interval }: Estimate) -> String {
    format!("{value:.3}")
        + &interval.map_or(String::new(), |(_, high)| format!(" ±{:.3}", high - value))
}

fn contest(document: &mut Document, policies: &[PolicyResult]) {
    let rows: Vec<Row<'_>> = policies.iter().map(PolicyResult::pooled).collect();
    let (games, seeds) = (rows[0].tally.games(), policies[0].played.len());
    if games > 0 {
        let pooled = if seeds > 1 {
            format!(", pooled over {seeds} seeds")
        } else {
            String::new()
        };
        document.text(format!(
            "{} for each policy{pooled}. Intervals are 95 %.",
            plural(games, "game")
        ));
    }
    let verdicts = Metric::BOTH.map(|metric| metric.compare(&rows[1..], &rows[0]));
    let line = |(index, (result, row)): (usize, (&PolicyResult, &Row<'_>))| {
        let (wins, pegs) = (row.sampled(Metric::WinRate), row.sampled(Metric::MeanPegs));
        let [exact_wins, exact_pegs] =
            Metric::BOTH.map(|metric| row.exactly(metric).map(|value| show(metric, value)));
        let against = verdicts.each_ref().map(|verdicts| {
            verdicts[index.checked_sub(1)?]
                .verdict()
                .map(|verdict| verdict.name())
        });
        [
            Some(result.variant.name()),
            wins.map(|wins| chance(wins.value)),
            wins.and_then(|wins| wins.interval)
                .map(|(low, high)| format!("{} to {}", chance(low), chance(high))),
            exact_wins,
            pegs.map(margin),
            exact_pegs,
            row.fit().map(|p| format!("{p:.2}")),
            against[0]
                .zip(against[1])
                .map(|(wins, pegs)| format!("{wins}, {pegs}")),
            coverage(result)
                .filter(|_| seeds > 1)
                .map(|covering| format!("{covering} of {seeds}")),
        ]
        .map(Option::unwrap_or_default)
    };
    let header = [
        "policy",
        "wins",
        "interval",
        "exact wins",
        "mean pegs",
        "exact pegs",
        "fit p",
        "vs first: wins, pegs",
        "seeds covering",
    ];
    document.table(header, policies.iter().zip(&rows).enumerate().map(line));
    let judged = rows
        .iter()
        .filter(|row| row.figure(Metric::WinRate).is_some())
        .count();
    if judged > 1 {
        let exact = rows.iter().filter(|row| row.exact.is_some()).count();
        let basis = match exact {
            0 => "Verdicts go by the games played.",
            _ if judged < rows.len() => {
                "Verdicts go by exact odds, and leave out the policies that have none."
            }
            _ if exact < rows.len() => {
                "Verdicts go by exact odds where both policies have them, else by the games played."
            }
            _ => "Verdicts go by exact odds.",
        };
        let bests = Metric::BOTH
            .iter()
            .filter_map(|&metric| best(policies, &rows, metric));
        document.text(
            [basis.to_string()]
                .into_iter()
                .chain(bests)
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
}

/// How many seeds have an interval that covers the exact win rate.
fn coverage(result: &PolicyResult) -> Option<usize> {
    let exact = result.exact.as_ref()?.win();
    let intervals =
        (0..result.played.len()).map(|seed| result.row(seed).sampled(Metric::WinRate)?.interval);
    Some(
        intervals
            .collect::<Option<Vec<_>>>()?
            .iter()
            .filter(|(low, high)| (*low..=*high).contains(&exact))
            .count(),
    )
}

fn best(policies: &[PolicyResult], rows: &[Row<'_>], metric: Metric) -> Option<String> {
    let (leaders, are_level) = metric.leaders(rows);
    let top = &rows[*leaders.first()?];
    let figure = top.figure(metric)?;
    let names = some_of(
        &leaders
            .iter()
            .map(|&index| format!("[{}]", policies[index].variant.name()))
            .collect::<Vec<_>>(),
    );
    let (what, unit) = if metric == Metric::WinRate {
        ("winning", "")
    } else {
        ("leaving few pegs", " pegs")
    };
    let source = if top.exact.is_some() {
        "exactly"
    } else {
        "in the games played"
    };
    let base = rows[0].figure(metric).filter(|_| !leaders.contains(&0));
    let against = base.map_or(String::new(), |base| {
        format!(", against {} for the baseline", show(metric, base))
    });
    Some(match are_level {
        _ if figure == 0.0 => format!(
            "No policy wins{}.",
            if rows
                .iter()
                .all(|row| row.exact.is_some() || row.tally.games() == 0)
            {
                ""
            } else {
                " in the games played"
            }
        ),
        true => format!(
            "Best at {what}: {names}, {}{unit} {source}{against}.",
            show(metric, figure)
        ),
        false => format!("No clear best at {what}: these games cannot tell {names} apart."),
    })
}

fn census(document: &mut Document, census: &Census, with_moves: bool) {
    let (shortest, so_short) = (census.shortest_game, census.shortest_games);
    let total =
        |count: fn(&LevelCounts) -> u64| grouped(census.levels.iter().map(count).sum::<u64>());
    let finishes: Vec<String> = census
        .finishes
        .iter()
        .map(|finish| format!("hole {} ({})", finish.hole, grouped(finish.wins)))
        .collect();
    let fraction = census
        .random_fraction
        .filter(|fraction| !fraction.is_integer());
    let lines = [
        format!(
            "{}, through {} positions ({} up to symmetry).",
            plural(census.games, "possible game"),
            total(|at| at.positions),
            total(|at| at.up_to_symmetry)
        ),
        if finishes.is_empty() {
            "None is a win.".to_string()
        } else {
            format!("Wins end in {}.", finishes.join(", "))
        },
        format!(
            "The shortest has {}; there are {} so short.",
            plural(shortest, "move"),
            grouped(so_short)
        ),
        format!(
            "Random play wins with probability {}{}.",
            fraction.map_or(String::new(), |fraction| format!("{fraction} = ")),
            chance(census.random.win())
        ),
    ];
    document.text(lines.join("\n"));
    let outcome = |level: &LevelCounts| {
        let (pegs, games, share) = (level.pegs, level.ending, census.sequence_share(level));
        [
            pegs.to_string(),
            grouped(games),
            chance(share),
            chance(census.random.pegs_left(pegs)),
        ]
    };
    document.table(
        [
            "pegs left",
            "games",
            "sequence share",
            "probability in random play",
        ],
        census.endings().map(outcome),
    );
    if with_moves {
        let levels = census.levels.iter().enumerate().map(|(made, at)| {
            [
                made as u128,
                at.pegs as u128,
                at.positions.into(),
                at.up_to_symmetry.into(),
                at.sequences,
                at.ending,
                at.winnable.into(),
            ]
            .map(grouped)
        });
        document.table(
            [
                "move",
                "pegs",
                "positions",
                "up to symmetry",
                "sequences",
                "games ending",
                "winnable",
            ],
            levels,
        );
    }
}

fn starts(document: &mut Document, groups: &[ProblemResult]) {
    let censuses = || {
        groups
            .iter()
            .filter_map(|group| Some((&group.problem, group.census.as_ref()?)))
    };
    let line = |(problem, census): (&Problem, &Census)| {
        let [wins, interior, at_start] =
            [census.wins, census.interior_wins, census.wins_at_start].map(grouped);
        [
            problem.to_string(),
            grouped(census.games),
            wins,
            interior,
            at_start,
            grouped(census.shortest_game),
        ]
    };
    document.heading("All starts");
    document.table(
        [
            "start",
            "games",
            "wins",
            "in an interior hole",
            "in the start hole",
            "shortest game",
        ],
        censuses().map(line),
    );
    if let Some(games) =
        censuses().try_fold(0u128, |sum, (_, census)| sum.checked_add(census.games))
    {
        let wins: u128 = censuses().map(|(_, census)| census.wins).sum();
        document.text(format!(
            "In all: {} and {}.",
            plural(games, "game"),
            plural(wins, "win")
        ));
    }
}

fn explanation(
    document: &mut Document,
    problem: &Problem,
    spec: &str,
    Explanation { by_move, blunders }: &Explanation,
) {
    if by_move[0].still_winnable == 0.0 {
        return document.text(format!(
            "This start cannot be won, so {spec} has no win to throw away."
        ));
    }
    document.text(format!(
        "The policy {spec} wins with probability {}.",
        chance(by_move[by_move.len() - 1].still_winnable)
    ));
    let line = |(
        made,
        &Survival {
            still_winnable: still,
            thrown_away: lost,
        },
    ): (usize, &Survival)| { [made.to_string(), chance(still), chance(lost)] };
    document.table(
        ["move", "still winnable", "thrown away"],
        by_move.iter().enumerate().map(line),
    );
    for Blunder {
        position,
        reached,
        lost,
        moves,
    } in blunders
    {
        let number = problem.move_number(position.pegs());
        document.text(format!(
            "At move {number}, {} of all games come here or to a mirror image, and {} are lost here:",
            chance(*reached),
            chance(*lost)
        ));
        document.drawing(problem.board().draw_numbered(*position));
        let lines = moves.iter().map(
            |&JudgedMove {
                 jump,
                 chance: p,
                 keeps_win: keeps,
             }| {
                [
                    jump.to_string(),
                    chance(p),
                    if keeps { "keeps it" } else { "loses it" }.to_string(),
                ]
            },
        );
        document.table(["move", "probability", "the win"], lines);
    }
}

pub fn of_courses(trainings: &[Training], learners: usize) -> Document {
    let about = |is_sampled: bool, figure: String| {
        if is_sampled {
            format!("~{figure}")
        } else {
            figure
        }
    };
    let mut document = Document::default();
    for Training {
        problem,
        courses,
        baselines,
    } in trainings
    {
        document.heading(problem);
        document.text(format!(
            "Means over {} of each kind, with 95 % intervals. A ~ marks figures from sampled games, where \
             exact odds would have taken too many positions.",
            plural(learners, "learner")
        ));
        let points = courses.iter().flat_map(|(kind, course)| {
            course.curve.iter().map(|point| {
                [
                    kind.name().to_string(),
                    grouped(point.games),
                    about(point.is_sampled, margin(point.mean_pegs)),
                    about(point.is_sampled, chance(point.win_rate.value)),
                    point
                        .win_rate
                        .interval
                        .filter(|(low, high)| low < high)
                        .map_or(String::new(), |(low, high)| {
                            format!("{} to {}", chance(low.max(0.0)), chance(high.min(1.0)))
                        }),
                ]
            })
        });
        document.table(
            ["learner", "games played", "mean pegs", "wins", "interval"],
            points,
        );
        let compared = baselines.iter().map(|(spec, mark)| {
            format!(
                "For comparison, {spec} leaves {} pegs and wins {}.",
                about(mark.is_sampled, format!("{:.3}", mark.mean_pegs)),
                about(mark.is_sampled, chance(mark.win_rate))
            )
        });
        document.text(compared.collect::<Vec<_>>().join("\n"));
    }
    document
}

/// What a plan would do, for `--dry-run`.
pub fn of_forecast(plan: &Plan, forecast: &Forecast, out: &Path) -> Document {
    let mut document = Document::default();
    for (case, rows) in plan.cases.iter().zip(&forecast.rows) {
        document.heading(&case.problem);
        let lines = case.policies.iter().zip(rows).map(
            |(crate::experiment::PlannedPolicy { variant, .. }, row)| {
                let needed = row
                    .win
                    .map(|win| stats::games_needed(win).map_or("never wins".to_string(), grouped));
                [
                    Some(variant.label.clone()),
                    Some(variant.spec.clone()),
                    row.seconds.map(|seconds| {
                        duration(seconds) + if row.is_partial { " or more" } else { "" }
                    }),
                    row.win.map(chance),
                    needed,
                ]
                .map(Option::unwrap_or_default)
            },
        );
        if !case.policies.is_empty() {
            document.table(
                [
                    "policy",
                    "spec",
                    "time",
                    "exact wins",
                    "games to see that within 10 %",
                ],
                lines,
            );
        }
    }
    let (rows, games) = (plural(plan.rows(), "row"), plural(plan.games, "game"));
    let partial = if forecast.is_partial {
        ", and more for the work that a short trial cannot time"
    } else {
        ""
    };
    document.text(format!(
        "{rows} of {games}. Estimated time: {}{partial}.\nThis was a dry run; the results would go to {}.",
        duration(forecast.seconds),
        out.display()
    ));
    document
}
