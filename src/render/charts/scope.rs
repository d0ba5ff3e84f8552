//! Which problems a chart draws, and which of them it takes together.
//!
//! A board is drawn once, as the mean over its starts, unless the user names starts. What has no mean,
//! such as a count of positions, is drawn start by start, without mirror images.

use std::collections::{HashMap, HashSet};

use peglab_engine::error::Result;
use peglab_engine::game::{Board, ProblemKey};
use peglab_engine::input::unknown;

use super::figure::Figure;
use super::group::group_by;
use super::images::{Shape, weights};
use super::options::Context;
use super::reading::Reading;
use crate::table::{Table, TableRow};

pub struct Scope {
    chosen: HashSet<ProblemKey>,
    /// Those of them that a symmetry of the board takes to an earlier one.
    images: HashSet<ProblemKey>,
    /// How many starts each stands for. One without a weight is in no mean.
    weights: HashMap<ProblemKey, usize>,
}

/// The rows about one problem, or about all the problems of a board.
pub struct Place<'a> {
    pub heading: String,
    /// There is at least one.
    pub rows: Vec<TableRow<'a>>,
}

/// The rows about one problem of a mean.
pub struct Start<'a> {
    pub problem: ProblemKey,
    pub weight: usize,
    pub rows: Vec<TableRow<'a>>,
}

impl Scope {
    /// Each board and each start that `context` names must be in the `tables`.
    pub fn of(tables: &[&Table], context: &Context) -> Result<Self> {
        let mut seen = HashSet::new();
        let mut problems = Vec::new();
        for row in tables.iter().flat_map(|table| table.rows()) {
            let problem = row.problem()?;
            if seen.insert(problem.clone()) {
                problems.push(problem);
            }
        }
        let mut boards = HashMap::new();
        for ProblemKey { board, .. } in &problems {
            let find = || context.board(board);
            boards.entry(board.clone()).or_insert_with(find);
        }
        let board_of = |problem: &ProblemKey| boards[&problem.board].as_ref();
        keep(
            "board",
            &mut problems,
            &context.only_boards,
            |own| &own.board,
            names_board,
        )?;
        keep(
            "start",
            &mut problems,
            &context.only_starts,
            |own| &own.start,
            |text, own| board_of(own).is_some_and(|board| names_start(text, own, board)),
        )?;

        let mut scope = Self {
            chosen: problems.iter().cloned().collect(),
            images: HashSet::new(),
            weights: HashMap::new(),
        };
        if context.only_starts.is_empty() {
            for of_board in group_by(problems, |problem| Ok(problem.board.clone()))? {
                if let Some(board) = &boards[&of_board.key] {
                    scope.add_board(board, &of_board.items, context.joinable.as_deref());
                }
            }
        }
        Ok(scope)
    }

    fn add_board(&mut self, board: &Board, played: &[ProblemKey], joinable: Option<&[ProblemKey]>) {
        let mut seen = HashSet::new();
        for problem in played {
            let Some(shape) = Shape::of(board, problem) else {
                continue;
            };
            if seen.contains(&shape) {
                self.images.insert(problem.clone());
            } else {
                seen.extend(board.symmetries().iter().map(|turn| shape.under(turn)));
            }
        }
        if let Some(weights) = joinable.and_then(|joinable| weights(board, played, joinable)) {
            self.weights.extend(played.iter().cloned().zip(weights));
        }
    }

    /// The rows of the problems that the user has asked to see.
    pub fn rows<'a>(&self, table: &'a Table) -> Vec<TableRow<'a>> {
        let is_chosen = |problem| self.chosen.contains(&problem);
        let rows = table.rows();
        rows.filter(|row| row.problem().is_ok_and(is_chosen))
            .collect()
    }

    /// A place for each board, or for each problem that is in no mean.
    pub fn together<'a>(&self, table: &'a Table) -> Result<Vec<Place<'a>>> {
        let groups = group_by(self.by_start(&self.rows(table))?, |start| {
            let is_alone = !self.weights.contains_key(&start.problem);
            let alone = is_alone.then(|| start.problem.clone());
            Ok((start.problem.board.clone(), alone))
        })?;
        let places = groups.into_iter().map(|group| Place::of(group.items));
        Ok(places.collect())
    }

    /// A place for each problem that is no mirror image. If any is, `figure` says so.
    pub fn apart<'a>(&self, figure: &mut Figure, table: &'a Table) -> Result<Vec<Place<'a>>> {
        let mut places = Vec::new();
        for start in self.by_start(&self.rows(table))? {
            if self.images.contains(&start.problem) {
                figure.add_note("Mirror images of these starts are left out.");
            } else {
                places.push(Place::of(vec![start]));
            }
        }
        Ok(places)
    }

    pub fn by_start<'a>(&self, rows: &[TableRow<'a>]) -> Result<Vec<Start<'a>>> {
        let mut starts = Vec::new();
        for group in group_by(rows.iter().copied(), TableRow::problem)? {
            starts.push(Start {
                weight: self.weights.get(&group.key).copied().unwrap_or(1),
                problem: group.key,
                rows: group.items,
            });
        }
        Ok(starts)
    }

    /// The mean of what `read` gives for the `rows` of each start.
    pub fn mean<'a>(
        &self,
        rows: &[TableRow<'a>],
        read: impl Fn(&[TableRow<'a>]) -> Result<Reading>,
    ) -> Result<Reading> {
        mean_over(&self.by_start(rows)?, |start| read(&start.rows))
    }
}

/// The mean of what `read` gives for each of `starts`.
pub fn mean_over<'a>(
    starts: &[Start<'a>],
    read: impl Fn(&Start<'a>) -> Result<Reading>,
) -> Result<Reading> {
    let readings: Vec<Reading> = starts.iter().map(read).collect::<Result<_>>()?;
    let weights: Vec<usize> = starts.iter().map(|start| start.weight).collect();
    Ok(Reading::mean(&readings, &weights))
}

impl<'a> Place<'a> {
    fn of(starts: Vec<Start<'a>>) -> Self {
        Self {
            heading: heading(&starts),
            rows: starts.into_iter().flat_map(|start| start.rows).collect(),
        }
    }
}

fn heading(starts: &[Start<'_>]) -> String {
    let first = &starts[0].problem;
    if starts.len() == 1 {
        return first.to_string();
    }
    let mut problems = starts.iter().map(|start| &start.problem);
    let what = if problems.clone().all(|problem| problem.goal == "any") {
        "starts".to_string()
    } else if problems.clone().all(|problem| problem.goal == first.goal) {
        format!("starts, to hole {}", first.goal)
    } else if problems.all(|problem| problem.goal == problem.start) {
        "starts, each to its own hole".to_string()
    } else {
        "pairs of a start and a goal".to_string()
    };
    let count: usize = starts.iter().map(|start| start.weight).sum();
    format!("{}, mean of {count} {what}", first.board)
}

/// Whether `text` is another name of the built-in board of `problem`.
fn names_board(text: &str, problem: &ProblemKey) -> bool {
    Board::named(text).is_ok_and(|board| board.name() == problem.board)
}

/// Whether `text`, read as `run` reads a start, includes that of `problem`.
fn names_start(text: &str, problem: &ProblemKey, board: &Board) -> bool {
    match (board.starts(text), board.hole_set(&problem.start)) {
        (Ok(named), Ok(own)) => named.contains(&own),
        _ => false,
    }
}

/// Keeps the problems whose `cell` is one of the `wanted` texts, or that one of those `names`.
fn keep(
    what: &str,
    problems: &mut Vec<ProblemKey>,
    wanted: &[String],
    cell: fn(&ProblemKey) -> &str,
    names: impl Fn(&str, &ProblemKey) -> bool,
) -> Result<()> {
    let fits = |text: &str, problem: &ProblemKey| cell(problem) == text || names(text, problem);
    for text in wanted {
        if !problems.iter().any(|problem| fits(text, problem)) {
            let mut listed = HashSet::new();
            let cells = problems.iter().map(cell);
            return Err(unknown(what, text, cells.filter(|&own| listed.insert(own))));
        }
    }
    problems.retain(|problem| wanted.is_empty() || wanted.iter().any(|text| fits(text, problem)));
    Ok(())
}
