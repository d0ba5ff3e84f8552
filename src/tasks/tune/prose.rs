//! The best rules that a search has found.

use peglab_engine::game::Problem;
use peglab_engine::tune::{
    Coverage, Covered, Figures, Finalist, Objective, Over, Settings, Start, Test, Tuning,
};

use super::results::{Tuned, handicap_of, score_of, wants_ceilings};
use super::set::set_result;
use crate::plan::Plan;
use crate::render::Document;
use crate::render::merit::Metric;
use crate::render::words::{cell, chance, grouped, is_certain, plural};
use crate::tasks::ceilings::in_words;
use crate::tasks::run::prose::hopeless::name_hopeless;
use crate::tasks::score::Score;

const RANKS_ON_SCREEN: usize = 5;
/// Counts of combinations from here on are rounded.
const MOST_WRITTEN_IN_FULL: f64 = 1e15;

/// The screen has the best rule and one table; of several boards, a line for each.
pub fn of_tunings(plan: &Plan, tunings: &[Tuned]) -> Document {
    let mut screen = Document::default();
    if tunings.len() > 1 {
        list_boards(&mut screen, plan, tunings);
    }
    let mut details = Document::default();
    for tuned in tunings {
        let document = if tunings.len() > 1 {
            &mut details
        } else {
            &mut screen
        };
        describe_best(document, plan, tuned);
        add_details(&mut details, plan, tuned);
    }
    screen.add_details(details);
    screen
}

fn list_boards(document: &mut Document, plan: &Plan, tunings: &[Tuned]) {
    let row = |tuned: &Tuned| {
        let best = &tuned.tuning.finalists[0];
        let score = figure(tuned.tuning.settings.objective, best.score, &best.figures);
        let (wins, pegs) = match tuned.tuning.settings.objective {
            Objective::Wins => (score, String::new()),
            Objective::Pegs => (String::new(), score),
        };
        let share = share_of_ceiling(tuned, best);
        [title(plan, tuned), wins, share, pegs, best.spec.clone()]
    };
    document.text("The best rule for each board:");
    let header = ["tuned on", "wins", "of ceiling", "mean pegs", "policy"];
    document.table(header, tunings.iter().map(row));
}

/// The best rule, and the one table that says most of it.
fn describe_best(document: &mut Document, plan: &Plan, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let best = &tuning.finalists[0];
    document.heading(title(plan, tuned));
    if let Some(caveat) = of_hopeless_starts(tuning) {
        document.text(caveat);
    }
    document.text("The best rule:");
    document.drawing(format!("  {}", best.spec));
    document.text(&best.sentence);
    document.text(verdict(tuning, &tuning.settings));
    compare_with_ceiling(document, tuned);
    if plan.is_of_set() {
        let mut set = set_result(plan, tuned);
        set.policies.truncate(1);
        set.describe(document, 0, "tuning.csv");
    } else if tuning.best_by_terms().len() > 1 {
        list_by_terms(document, tuned);
    } else {
        list_runners_up(document, tuned);
    }
    say_how_to_play(document, tuning);
}

fn add_details(document: &mut Document, plan: &Plan, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    if let shorter @ [_, _, ..] = &tuning.best_by_terms()[..] {
        if plan.is_of_set() {
            list_by_terms(document, tuned);
        }
        for finalist in &shorter[..shorter.len() - 1] {
            let terms = plural(finalist.terms, "term");
            document.text(format!("{terms}. {}", finalist.sentence));
        }
    }
    if !plan.is_of_set() {
        document.text("The best rule, start by start:");
        list_starts(document, tuned);
    }
    document.text(introduce_finalists(tuning));
    list_finalists(document, tuned);
    describe_search(document, tuning);
}

fn title(plan: &Plan, tuned: &Tuned) -> String {
    if plan.is_of_set() {
        set_result(plan, tuned).heading()
    } else {
        heading(&tuned.tuning.starts)
    }
}

pub fn heading(starts: &[Start]) -> String {
    match starts {
        [start] => start.problem.to_string(),
        starts => {
            let board = starts[0].problem.board().name();
            format!("{board} from {} starts", starts.len())
        }
    }
}

/// Which of the starts that were asked for cannot be won, and what the search did about it.
fn of_hopeless_starts(tuning: &Tuning) -> Option<String> {
    let hopeless: Vec<&Problem> = tuning.hopeless.iter().collect();
    if hopeless.is_empty() {
        return None;
    }
    if tuning.is_hopeless() {
        let names = name_hopeless(&hopeless, hopeless.len());
        return Some(format!(
            "{names}, so the rules are scored by the pegs that they leave."
        ));
    }
    let names = name_hopeless(&hopeless, hopeless.len() + tuning.starts.len());
    Some(format!("{names}.\nThe rules are tuned on the rest."))
}

/// The best rule's score, in words.
fn verdict(tuning: &Tuning, settings: &Settings) -> String {
    let best = &tuning.finalists[0];
    let score = figure(settings.objective, best.score, &best.figures);
    let always_wins = best.figures.iter().all(|own| is_certain(own.win_rate));
    let is_exact = best.figures.iter().all(|own| own.is_exact());
    let starts = match (tuning.starts.len(), settings.over) {
        (1, _) => "",
        _ if is_exact && always_wins => " from any of the starts that it was tuned on",
        (_, Over::Mean) => ", as a mean over the starts that it was tuned on",
        (_, Over::Worst) => " from the worst of the starts that it was tuned on",
    };
    let subject = match settings.opening {
        _ if settings.slip > 0.0 => format!("With {} it", in_words(handicap_of(settings))),
        0 => "It".to_string(),
        moves => format!("After {} it", plural(moves, "random move")),
    };
    match settings.objective {
        _ if is_exact && always_wins => format!("{subject} never loses{starts}."),
        Objective::Pegs => format!("{subject} leaves {score} pegs{starts}."),
        Objective::Wins if best.score == 0.0 => format!(
            "{subject} wins no game{starts}, and nor does any other finalist, so it is only the \
             simplest. Tuning for the objective `pegs` would tell them apart."
        ),
        Objective::Wins => format!("{subject} wins {score}{starts}."),
    }
}

fn compare_with_ceiling(document: &mut Document, tuned: &Tuned) {
    let part = share_of_ceiling(tuned, &tuned.tuning.finalists[0]);
    if let Some(ceiling) = tuned.ceiling().filter(|_| !part.is_empty()) {
        document.text(format!(
            "That is {part} of the ceiling: no policy can win more than {}.",
            chance(ceiling)
        ));
    }
}

/// Empty without a ceiling.
fn share_of_ceiling(tuned: &Tuned, finalist: &Finalist) -> String {
    let score = Score {
        ceiling: tuned.ceiling(),
        ..as_score(finalist.score, &finalist.figures)
    };
    score.share_cell()
}

fn say_how_to_play(document: &mut Document, tuning: &Tuning) {
    let settings = &tuning.settings;
    if !wants_ceilings(settings) {
        return;
    }
    let mut flags = String::new();
    if settings.slip > 0.0 {
        flags += &format!(" --slip {}", settings.slip);
    }
    if settings.opening > 0 {
        flags += &format!(" --opening {}", settings.opening);
    }
    let policy = tuning.finalists[0].spec.replace('\'', r"'\''");
    document.text("To play it so, give `peglab run` the same board and starts, and:");
    document.drawing(format!("  --policy '{policy}'{flags}"));
}

fn list_by_terms(document: &mut Document, tuned: &Tuned) {
    document.text("The best rule for each number of terms, where one more term does better:");
    let best = tuned.tuning.best_by_terms().into_iter();
    list_rules(
        document,
        tuned,
        "terms",
        best.map(|rule| (rule.terms, rule)),
    );
}

fn list_runners_up(document: &mut Document, tuned: &Tuned) {
    let finalists = &tuned.tuning.finalists;
    if finalists.len() > 1 {
        list_rules(
            document,
            tuned,
            "rank",
            (1..=RANKS_ON_SCREEN).zip(finalists),
        );
    }
}

/// Each of the `rules` has a number, which the table calls `what`.
fn list_rules<'a>(
    document: &mut Document,
    tuned: &Tuned,
    what: &str,
    rules: impl Iterator<Item = (usize, &'a Finalist)>,
) {
    let row = |(number, rule): (usize, &Finalist)| {
        [
            number.to_string(),
            figure(tuned.tuning.settings.objective, rule.score, &rule.figures),
            share_of_ceiling(tuned, rule),
            rule.spec.clone(),
        ]
    };
    document.table([what, "score", "of ceiling", "policy"], rules.map(row));
}

/// The best rule from each start.
fn list_starts(document: &mut Document, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let best = &tuning.finalists[0];
    let groups = [
        ("yes", &tuning.starts, &best.figures),
        ("no", &tuning.other_starts, &best.from_other_starts.figures),
    ];
    let mut all_starts = tuning.starts.iter().chain(&tuning.other_starts);
    let first_goal = tuning.starts[0].problem.goal();
    let has_many_goals = all_starts.any(|start| start.problem.goal() != first_goal);
    // The starts that it was tuned on come first.
    let mut ceilings = tuned.ceilings.iter().copied();
    let mut rows = Vec::new();
    for (is_tuned_on, starts, figures) in groups {
        for (start, &own) in starts.iter().zip(figures) {
            let games = if own.is_exact() {
                String::new()
            } else {
                grouped(own.games)
            };
            let key = start.problem.key();
            let remark = if start.weight == 0.0 {
                "cannot be won"
            } else {
                ""
            };
            rows.push([
                key.start,
                if has_many_goals {
                    key.goal
                } else {
                    String::new()
                },
                is_tuned_on.to_string(),
                figure(Objective::Wins, own.win_rate, &[own]),
                cell(ceilings.next(), chance),
                figure(Objective::Pegs, own.mean_pegs, &[own]),
                games,
                remark.to_string(),
            ]);
        }
    }
    let header = [
        "start",
        "goal",
        "tuned on",
        "wins",
        "ceiling",
        "mean pegs",
        "games",
        "note",
    ];
    document.table(header, rows);
}

fn introduce_finalists(tuning: &Tuning) -> String {
    let settings = &tuning.settings;
    let figures = match settings.objective {
        Objective::Wins => "win rates",
        Objective::Pegs => "mean pegs left",
    };
    let over = match settings.over {
        Over::Mean => "a mean over the starts",
        Over::Worst => "that of the worst start",
    };
    let slips = if settings.slip > 0.0 {
        ", with the same slips"
    } else {
        ""
    };
    format!(
        "The finalists' {figures}. No two play alike; among equals the simpler rule is first.\n\
         Beside each score is what the rule was not tuned on{slips}: any other starts, and \
         openings of so many random moves.\n\
         Each figure is {over}. A ~ marks those from sampled games. The rest are exact."
    )
}

fn list_finalists(document: &mut Document, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let objective = tuning.settings.objective;
    let cell = |test: Option<&Test>| {
        let text = test.and_then(|test| Some(figure(objective, test.score?, &test.figures)));
        text.unwrap_or_default()
    };
    // There are at most three openings, and a column without cells is not shown.
    let titles = [0, 1, 2].map(|index| {
        let opening = tuning.other_openings.get(index);
        opening.map_or(String::new(), |moves| format!("after {moves}"))
    });
    let mut rows = Vec::new();
    for (rank, finalist) in (1usize..).zip(&tuning.finalists) {
        let after = |index: usize| cell(finalist.after_other_openings.get(index));
        rows.push([
            rank.to_string(),
            figure(objective, finalist.score, &finalist.figures),
            share_of_ceiling(tuned, finalist),
            cell(Some(&finalist.from_other_starts)),
            after(0),
            after(1),
            after(2),
            finalist.spec.clone(),
        ]);
    }
    let [first, second, third] = titles.each_ref().map(String::as_str);
    let header = [
        "rank",
        "score",
        "of ceiling",
        "other starts",
        first,
        second,
        third,
        "policy",
    ];
    document.table(header, rows);
}

fn describe_search(document: &mut Document, tuning: &Tuning) {
    let rules = plural(tuning.trials, "rule");
    let method = if tuning.has_sampled {
        "by games or exact odds, and then the finalists afresh"
    } else {
        "by exact odds"
    };
    let scored = format!("The search scored {rules} {method}");
    match &tuning.coverage {
        Coverage::Template { combinations } if *combinations == tuning.trials as f64 => {
            document.text(format!("{scored}: every combination of the sweeps."));
        }
        Coverage::Template { combinations } => {
            let count = if *combinations < MOST_WRITTEN_IN_FULL {
                grouped(combinations)
            } else {
                format!("{:.1e}", combinations.min(f64::MAX))
            };
            document.text(format!("{scored}. The sweeps have {count} combinations."));
        }
        Coverage::Sums(covered) => {
            document.text(format!(
                "{scored}.\nIt covered every sum with weights up to:"
            ));
            list_covered(document, covered);
        }
    }
}

fn list_covered(document: &mut Document, covered: &[Covered]) {
    let mut rows = Vec::new();
    for (terms, own) in (1usize..).zip(covered) {
        rows.push([
            terms.to_string(),
            own.board_wide.to_string(),
            own.local.min(own.board_wide).to_string(),
        ]);
    }
    document.table(["terms", "board-wide features", "all features"], rows);
}

/// A `value` of the objective, which comes from these `sources`.
fn figure(objective: Objective, value: f64, sources: &[Figures]) -> String {
    let metric = match objective {
        Objective::Wins => Metric::WinRate,
        Objective::Pegs => Metric::MeanPegs,
    };
    as_score(value, sources).cell(metric)
}

/// A `value` of either objective, which is known about as well as the mean of its `sources`.
fn as_score(value: f64, sources: &[Figures]) -> Score {
    Score {
        win_rate: Some(value),
        mean_pegs: Some(value),
        ..Score::mean(&Vec::from_iter(sources.iter().map(score_of)))
    }
}
