//! The policies on one board, from its one start or over all its starts.

use super::differences;
use super::hopeless::name_hopeless;
use super::shortlist::Shortlist;
use super::start;
use crate::plan::Plan;
use crate::render::Document;
use crate::render::mean::Weighted;
use crate::render::merit::Metric;
use crate::render::words::{cell, chance, grouped, plural};
use crate::tasks::run::overall::BoardResult;
use crate::tasks::run::results::ProblemResult;
use crate::tasks::score::Score;
use crate::tasks::standings::{Contest, Room, Standings};

/// In a run of more problems than this, each start gets a line in place of a table of its own.
const MOST_PROBLEMS_IN_FULL: usize = 4;

const HEADER: [&str; 6] = [
    "mean wins",
    "interval",
    "ceiling",
    "of ceiling",
    "worst wins",
    "mean pegs",
];

/// Which policy is best, and one table.
pub fn describe(document: &mut Document, plan: &Plan, board: &BoardResult<'_>) {
    let shortlist = Shortlist::new(board, plan.top);
    document.heading(heading(board));
    // Rows with different handicaps are no rivals.
    if plan.handicaps.each().len() == 1 {
        standings(board, &shortlist).name_the_best(document);
    }
    match board.starts {
        [only] => start::tabulate(document, only, &shortlist),
        _ => tabulate(document, board, &shortlist),
    }
    tell_of_hopeless_starts(document, board);
}

/// The differences from the baseline, and each of several starts.
pub fn add_details(document: &mut Document, plan: &Plan, board: &BoardResult<'_>) {
    let shortlist = Shortlist::new(board, plan.top);
    differences::describe(document, board, &shortlist);
    if board.starts.len() == 1 || plan.handicaps.each().len() > 1 {
        return;
    }
    if plan.cases.len() > MOST_PROBLEMS_IN_FULL || !shortlist.is_whole() {
        return list_starts(document, board, plan.top);
    }
    for result in board.starts {
        document.heading(&result.problem);
        start::tabulate(document, result, &shortlist);
    }
}

pub fn heading(board: &BoardResult<'_>) -> String {
    if let [only] = board.starts {
        return only.problem.to_string();
    }
    let key = board.key();
    let goal = match key.goal.as_str() {
        "any" => String::new(),
        "start" => ", back to the start".to_string(),
        "all" => {
            let pairs = board.starts.len();
            return format!("{}, {pairs} pairs of a start and a goal", key.board);
        }
        hole => format!(" to hole {hole}"),
    };
    format!("{} from {} starts{goal}", key.board, board.starts.len())
}

fn standings(board: &BoardResult<'_>, shortlist: &Shortlist<'_>) -> Standings {
    let title = if board.starts.len() > 1 {
        "the starts"
    } else {
        ""
    };
    let policies: Vec<usize> = (0..board.variants().count()).collect();
    let contest = board.contest(title.to_string(), &policies);
    Standings {
        names: board.variants().map(|own| shortlist.name(own)).collect(),
        ..Standings::new(board.variants(), "over", vec![contest])
    }
}

fn tabulate(document: &mut Document, board: &BoardResult<'_>, shortlist: &Shortlist<'_>) {
    let cells = |index: usize| {
        let score = board.score(index);
        [
            score.cell(Metric::WinRate),
            score.interval_cell(),
            cell(score.ceiling, chance),
            score.share_cell(),
            cell(board.worst(index), |worst| worst.cell(Metric::WinRate)),
            score.cell(Metric::MeanPegs),
        ]
    };
    shortlist.table(document, HEADER, cells, "overall.csv");
    document.text(legend(board));
}

fn legend(board: &BoardResult<'_>) -> String {
    let mut sentences = Vec::new();
    let images: usize = board.weights.iter().sum();
    if images > board.starts.len() {
        let images = grouped(images);
        sentences.push(format!(
            "Each start is weighed by its images, {images} in all."
        ));
    }
    let scores = || (0..board.variants().count()).map(|index| board.score(index));
    if scores().any(|score| !score.is_exact && score.mean_pegs.is_some()) {
        let games = board.starts[0].policies[0].pooled().tally.games();
        let games = plural(games, "game");
        sentences.push(format!(
            "A ~ marks figures that rest on {games} from a start. Intervals are 95 % or wider."
        ));
    } else if scores().any(|score| score.win_rate.is_none()) {
        sentences
            .push("The figures are exact. A policy without exact odds needs games.".to_string());
    } else {
        sentences.push("The figures are exact.".to_string());
    }
    sentences.join("\n")
}

fn tell_of_hopeless_starts(document: &mut Document, board: &BoardResult<'_>) {
    let hopeless = board.starts.iter().filter(|start| start.is_hopeless);
    let hopeless = Vec::from_iter(hopeless.map(|start| &start.problem));
    if hopeless.is_empty() {
        return;
    }
    let mut text = name_hopeless(&hopeless, board.starts.len()) + ".";
    if hopeless.len() < board.starts.len() {
        let starts = Weighted {
            rows: board.starts,
            weights: &board.weights,
        };
        let ceiling = cell(
            starts.mean(|start| Some(f64::from(!start.is_hopeless))),
            chance,
        );
        text += &format!(
            "\nSo every policy's worst win rate is 0, and no mean can be above {ceiling}."
        );
    }
    document.text(text);
}

fn list_starts(document: &mut Document, board: &BoardResult<'_>, top: usize) {
    let has_many_goals = board.key().goal == "all";
    let contest = |start: &ProblemResult| {
        let mut title = start.problem.start_in_words();
        if let Some(goal) = start.problem.goal().filter(|_| has_many_goals) {
            title += &format!(" to hole {goal}");
        }
        let scores = (0..start.policies.len()).map(|index| start.score(index));
        Contest::new(title, &scores.collect::<Vec<Score>>())
    };
    let contests = board.starts.iter().map(contest).collect();
    let room = Room {
        subject: "start",
        top,
        most_lines: peglab_engine::bounds::HOLES,
        file: "summary.csv",
    };
    document.text("Win rates, start by start:");
    Standings::new(board.variants(), "from", contests).tabulate(document, room);
}
